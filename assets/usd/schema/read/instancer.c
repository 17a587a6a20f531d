/* The instances of a PointInstancer. */
#include "assets/usd/schema/read/reader.h"

#include <stdlib.h>

static int compare_ids(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* In order, for searching. */
static vela_usd_value hidden_ids(vela_usd_reader *reader, vela_prim prim)
{
    vela_usd_value lists[2] = {vela_usd_get(reader, prim, "invisibleIds")};
    vela_prim_metadata(reader->stage, prim, NULL, "inactiveIds", &lists[1], vela_usd_error(reader));
    int64_t *ids = vela_usd_scratch(reader, (size_t)lists[0].count + lists[1].count, sizeof *ids);
    uint32_t count = 0;
    for (int list = 0; ids && list < 2; list++)
        for (uint32_t i = 0; lists[list].type == VELA_USD_INT64 && i < lists[list].count; i++)
            ids[count++] = lists[list].int64s[i];
    if (count)
        qsort(ids, count, sizeof *ids, compare_ids);
    return vela_usd_array(VELA_USD_INT64, ids, count);
}

static vela_prim *read_prototypes(vela_usd_reader *reader, vela_prim prim, uint32_t *count)
{
    vela_usd_value paths = {0};
    vela_prim_targets(reader->stage, prim, "prototypes", &paths, vela_usd_error(reader));
    vela_prim *prototypes = vela_usd_scratch(reader, paths.count, sizeof *prototypes);
    *count = prototypes ? paths.count : 0;
    for (uint32_t i = 0; i < *count; i++)
        if (!(prototypes[i] = vela_stage_find(reader->stage, paths.texts[i])).id)
            vela_usd_warn(reader, prim, "its prototype %s is not there", paths.texts[i]);
    return prototypes;
}

static vela_quat rotation_at(vela_usd_value rotations, size_t i)
{
    return vela_quat_normalize((vela_quat){(float)vela_usd_number(rotations, 4 * i + 1, 0),
                                           (float)vela_usd_number(rotations, 4 * i + 2, 0),
                                           (float)vela_usd_number(rotations, 4 * i + 3, 0),
                                           (float)vela_usd_number(rotations, 4 * i, 1)});
}

uint32_t vela_usd_read_instances(vela_usd_reader *reader, vela_prim prim,
                                 vela_usd_instances *instances)
{
    vela_usd_value kinds = vela_usd_get(reader, prim, "protoIndices"),
                   ids = vela_usd_get(reader, prim, "ids");
    vela_usd_value positions = vela_usd_get(reader, prim, "positions"),
                   scales = vela_usd_get(reader, prim, "scales");
    vela_usd_value rotations = vela_usd_get(reader, prim, "orientationsf"),
                   hidden = hidden_ids(reader, prim);
    rotations = rotations.count ? rotations : vela_usd_get(reader, prim, "orientations");
    uint32_t count = kinds.count, kind_count;
    const vela_prim *prototypes = read_prototypes(reader, prim, &kind_count);
    bool sound = !count || (kinds.type == VELA_USD_INT && positions.count == count &&
                            (!scales.count || scales.count == count) &&
                            (!rotations.count || rotations.count == count));
    for (uint32_t i = 0; sound && i < count; i++)
        sound = kinds.uints[i] < kind_count;
    if (!sound)
        vela_usd_warn(reader, prim,
                      "its instances are left out: its arrays differ in length, or one of "
                      "protoIndices is not that of a prototype");
    if (!sound ||
        !vela_usd_need(reader, vela_array_reserve(&reader->import->allocator, instances, count)))
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t id = ids.type == VELA_USD_INT64 && i < ids.count ? ids.int64s[i] : i;
        if (!prototypes[kinds.uints[i]].id ||
            (hidden.count && bsearch(&id, hidden.data, hidden.count, sizeof id, compare_ids)))
            continue;
        instances->items[instances->count++] = (vela_usd_instance){
            prototypes[kinds.uints[i]],
            kinds.uints[i],
            {vela_usd_vec3(positions, i, (vela_vec3){0}), rotation_at(rotations, i),
             vela_usd_vec3(scales, i, (vela_vec3){1, 1, 1})}};
    }
    return kind_count;
}
