#include "render/content/versions.h"

#include "render/detail/looks.h"

#include <math.h>

void vela_version_free(const vela_catalog *catalog, const vela_mesh_version *version)
{
    for (const vela_piece *at = version->pieces; at && at < version->pieces + version->piece_count;
         at++) {
        vela_free(&catalog->allocator, at->authored ? NULL : at->reach);
        vela_free(&catalog->allocator, at->levels);
    }
    vela_free(&catalog->allocator, version->reach);
    vela_free(&catalog->allocator, version->pieces);
}

bool vela_catalog_take_words(vela_catalog *catalog, uint64_t count, vela_range *words,
                             vela_error *error)
{
    return (vela_array_reserve(&catalog->allocator, &catalog->retired,
                               catalog->geometry.taken + 1) ||
            vela_fail_memory(error)) &&
           vela_ranges_take(&catalog->allocator, &catalog->geometry, count, words, error);
}

void vela_catalog_retire_words(vela_catalog *catalog, vela_range words)
{
    if (words.count)
        catalog->retired.items[catalog->retired.count++] = words;
}

void vela_version_retire(vela_catalog *catalog, vela_mesh_version *version)
{
    vela_catalog_retire_words(catalog, version->words);
    for (uint32_t i = 0; i < version->piece_count; i++)
        vela_catalog_retire_words(catalog, version->pieces[i].level_words);
    vela_version_free(catalog, version);
    *version = (vela_mesh_version){0};
}

static uint32_t word_of(const vela_piece *piece, uint32_t index)
{
    uint32_t own = piece->part.index_count;
    return index < own ? piece->part.first_index + index : piece->level_words.first + index - own;
}

bool vela_catalog_give_levels(vela_catalog *catalog, vela_piece *piece, const vela_detail *detail,
                              vela_range words)
{
    piece->levels = vela_allocate(&catalog->allocator, 1,
                                  sizeof(vela_level) * VELA_FINISH_COUNT * detail->level_count +
                                      detail->cluster_count * sizeof(vela_cluster));
    if (!piece->levels)
        return false;
    vela_cluster *clusters =
        (vela_cluster *)(piece->levels + (size_t)VELA_FINISH_COUNT * detail->level_count);
    piece->level_words = words;
    piece->level_count = detail->level_count;
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
        piece->limits[finish][0] = vela_detail_limits(detail, finish, false);
        piece->limits[finish][1] = vela_detail_limits(detail, finish, true);
    }
    piece->cluster_count = detail->cluster_count;
    for (uint32_t i = 0; i < detail->level_count; i++) {
        vela_level level = piece->levels[i] = detail->levels[i];
        piece->levels[i].first_index = word_of(piece, level.first_index);
        piece->levels[i].first_shape_index =
            word_of(piece, level.first_shape_index ? level.first_shape_index : level.first_index);
        piece->levels[i].first_vertex =
            (level.first_vertex ? vela_distant_place(detail, words.first) : piece->part)
                .first_vertex;
        for (size_t finish = 1; finish < VELA_FINISH_COUNT; finish++) {
            vela_level *stricter = &piece->levels[finish * detail->level_count + i];
            *stricter = piece->levels[i];
            stricter->error = fmaxf(stricter->error, detail->errors[finish][i]);
        }
    }
    for (uint32_t i = 0; i < detail->cluster_count; i++) {
        clusters[i] = detail->clusters[i];
        clusters[i].first_index = word_of(piece, detail->clusters[i].first_index);
    }
    catalog->content.shifted = catalog->has_levels = true;
    return true;
}

/* All the pieces of a mesh have the same bounds and errors, and so change level together. Each has
 * indices only in its own. */
static bool give_authored_levels(vela_catalog *catalog, const vela_mesh *mesh, uint32_t own,
                                 vela_piece *piece)
{
    vela_level levels[VELA_MAX_LEVELS];
    vela_detail detail = {mesh->primitives[vela_mesh_total(mesh) - 1].level + 1, .levels = levels};
    for (uint32_t i = 0; i < detail.level_count; i++)
        levels[i] = (vela_level){0, i == own ? piece->part.index_count : 0, mesh->level_errors[i]};
    piece->bounds = mesh->bounds;
    piece->ordered = true;
    return vela_catalog_give_levels(catalog, piece, &detail, (vela_range){0});
}

bool vela_version_place(vela_catalog *catalog, const vela_mesh *mesh, vela_mesh_version *version,
                        vela_error *error)
{
    const vela_allocator *allocator = &catalog->allocator;
    uint32_t count = vela_mesh_total(mesh), targets = mesh->target_count;
    if (!(version->pieces = vela_allocate(allocator, count, sizeof *version->pieces)) ||
        (mesh->coarse_count &&
         !(version->reach = vela_reach_create(allocator, mesh->primitives, count, targets))))
        return vela_fail_memory(error);
    if (!vela_catalog_take_words(catalog, vela_mesh_words(mesh), &version->words, error))
        return false;
    uint32_t next = version->words.first;
    for (const vela_primitive *at = mesh->primitives; at < mesh->primitives + count; at++) {
        vela_piece *piece = &version->pieces[version->piece_count++];
        *piece = (vela_piece){vela_primitive_place(at, targets, next), at->topology, at->material,
                              at->bounds, .authored = mesh->coarse_count};
        if (((at->influence_count || targets) &&
             !(piece->reach = piece->authored ? version->reach
                                              : vela_reach_create(allocator, at, 1, targets))) ||
            (piece->authored && !give_authored_levels(catalog, mesh, at->level, piece)))
            return vela_fail_memory(error);
        next = vela_part_end(&piece->part);
    }
    return true;
}
