/* Making one node what its prim says. */
#include "scene/usd/live.h"

bool vela_live_read(vela_live_stage *live, vela_prim prim, vela_node blamed, vela_usd_node *read,
                    vela_node_state *state, vela_error *error)
{
    vela_usd_reader *reader = &live->session.reader;
    reader->saw_nothing = false;
    *read = vela_usd_read_node(reader, prim, false);
    if (!vela_usd_reader_verdict(reader, error))
        return false;
    for (uint32_t i = 0; i < read->value_count; i++) {
        int32_t *target = (int32_t *)read->values[i].value;
        if (read->values[i].type == VELA_FIELD_VERTEX &&
            ((uint32_t)*target >= live->nodes.count ||
             !vela_vertex_exists(live->scene->graph, live->nodes.items[*target])))
            *target = -1;
    }
    vela_arena_reset(&live->scratch);
    vela_state_source source = {&read->content, read->values, read->value_count, live->nodes.items,
                                blamed};
    return vela_state_make(live->scene, &live->scratch, &source, state) || vela_fail_memory(error);
}

static bool set_pose(vela_scene *scene, vela_node node, const vela_usd_pose *pose,
                     vela_error *error)
{
    return (pose->is_sheared ? vela_node_set_matrix(scene, node, &pose->matrix, error)
                             : vela_node_set_transform(scene, node, &pose->transform)) &&
           vela_node_ignore_parent(scene, node, pose->ignores_parent, error);
}

/* Components that the game added stay. */
static void take_back(vela_scene *scene, vela_live_prim *entry, vela_node node,
                      const vela_node_state *state)
{
    uint64_t given[VELA_COUNT_OF(entry->given)] = {0};
    const uint32_t most = 64 * VELA_COUNT_OF(given);
    for (const vela_given *has = state->components; has; has = has->next) {
        uint32_t place = (uint32_t)has->store->id.id - 1;
        if (has->withheld)
            vela_component_remove(scene->graph, node, has->store->id, NULL);
        else if (place < most)
            vela_bits_set(given, place);
    }
    for (uint32_t word = 0; word < most / 64; word++) {
        for (uint64_t gone = entry->given[word] & ~given[word]; gone;) {
            const vela_store *store =
                scene->graph->components.all.items[word * 64 + vela_bits_pop(&gone)];
            if (vela_store_is_dense(store))
                vela_component_set(scene->graph, node, store->id, NULL, NULL);
            else
                vela_component_remove(scene->graph, node, store->id, NULL);
        }
        entry->given[word] = given[word];
    }
}

static void mark_prototypes(vela_live_stage *live, vela_prim instancer)
{
    vela_usd_value paths = {0};
    vela_prim_targets(live->stage, instancer, "prototypes", &paths,
                      vela_usd_error(&live->session.reader));
    for (uint32_t i = 0; i < paths.count; i++) {
        vela_prim top = vela_stage_find(live->stage, paths.texts[i]);
        for (vela_prim prim = top; prim.id; prim = vela_usd_next_prim(live->stage, prim, top))
            if (vela_prim_index(prim) < live->prims.count)
                live->prims.items[vela_prim_index(prim)].is_in_prototype = true;
    }
}

static bool make_instances(vela_live_stage *live, vela_live_prim *entry, vela_node node,
                           vela_error *error)
{
    vela_scene *scene = live->scene;
    vela_usd_reader *reader = &live->session.reader;
    vela_node_destroy(scene, entry->instances, NULL);
    if (!entry->is_instancer)
        return true;
    mark_prototypes(live, entry->prim);
    const vela_prefab *prefab = vela_usd_read_instancer(reader, entry->prim);
    return vela_usd_reader_verdict(reader, error) &&
           (entry->instances = vela_node_create(scene, &(vela_node_desc){.parent = node}, error))
               .id &&
           vela_scene_copy_prefab(scene, prefab, entry->instances, error);
}

static uint32_t hash_legacy(vela_live_stage *live, const vela_live_prim *entry)
{
    static const char *const bindings[] = {"material:binding", "material:binding:preview"};
    vela_usd_reader *reader = &live->session.reader;
    vela_uuid key = {0, entry->is_instancer};
    if (!vela_prim_first_child(live->stage, entry->prim).id)
        return 0;
    for (int i = 0; i < 2; i++) {
        key.low = key.low * 3 + vela_usd_target(reader, entry->prim, bindings[i], NULL).id;
        key = vela_usd_key_value(
            reader, key, vela_prim_field(live->stage, entry->prim, bindings[i], "bindMaterialAs"));
    }
    key =
        vela_usd_key_value(reader, key, vela_usd_get(reader, entry->prim, "primvars:displayColor"));
    key = vela_usd_key_value(reader, key,
                             vela_usd_get(reader, entry->prim, "primvars:displayOpacity"));
    return key.low ? (uint32_t)vela_usd_key(key, NULL, 0).low : 0;
}

bool vela_live_refresh(vela_live_stage *live, uint32_t index, bool *legacy_changed,
                       vela_error *error)
{
    vela_scene *scene = live->scene;
    vela_live_prim *entry = &live->prims.items[index];
    vela_node node = live->nodes.items[index];
    vela_usd_node read;
    vela_node_state state;
    entry->mark = 0;
    if (!vela_live_read(live, entry->prim, node, &read, &state, error) ||
        !set_pose(scene, node, &read.pose, error) || !vela_state_impose(scene, node, &state, error))
        return false;
    take_back(scene, entry, node, &state);
    entry->owner = vela_prim_index(read.material);
    entry->is_animated = read.pose.is_animated;
    entry->is_instancer = read.is_instancer;
    entry->is_model = read.is_model;
    entry->has_many_looks =
        read.is_instancer ||
        (read.content.mesh.id && vela_prim_first_child(live->stage, entry->prim).id);
    entry->has_links = live->session.reader.saw_nothing;
    for (uint32_t i = 0; i < read.value_count; i++)
        entry->has_links |= read.values[i].type == VELA_FIELD_VERTEX;
    uint32_t legacy = hash_legacy(live, entry);
    *legacy_changed = legacy != entry->legacy;
    entry->legacy = legacy;
    return make_instances(live, entry, node, error);
}

bool vela_live_rig(vela_live_stage *live, uint32_t index, vela_error *error)
{
    vela_usd_reader *reader = &live->session.reader;
    vela_prim top = live->prims.items[index].prim;
    vela_asset model = vela_usd_link(reader, top, VELA_USD_MODEL, 0, VELA_ASSET_PREFAB);
    const vela_prefab *prefab = vela_asset_prefab(live->scene->assets, model);
    if (!prefab)
        return vela_usd_reader_verdict(reader, error);
    vela_arena_reset(&live->scratch);
    vela_node *nodes =
        vela_arena_allocate_zeroed(&live->scratch, prefab->node_count, sizeof *nodes);
    if (!nodes)
        return vela_fail_memory(error);
    for (vela_prim prim = top; (prim = vela_prim_next(live->stage, prim, top)).id;) {
        vela_prim above = vela_prim_parent(live->stage, prim);
        while (!live->prims.items[vela_prim_index(above)].is_model)
            above = vela_prim_parent(live->stage, above);
        uint32_t position =
            above.id == top.id ? (uint32_t)vela_usd_model_position(reader, top, prim) : UINT32_MAX;
        if (position < prefab->node_count)
            nodes[position] = vela_live_stage_node(live, prim);
    }
    return vela_scene_furnish_model(live->scene, live->nodes.items[index], model, nodes,
                                    prefab->node_count, true, error);
}
