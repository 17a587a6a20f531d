/* Rigs, skins and morph weights, which own arrays and so are no plain components: those of models
 * within a prefab, and those that a saved scene has as values. */
#include "scene/prefab/values.h"

bool vela_scene_furnish_model(vela_scene *scene, vela_node top, vela_asset asset,
                              const vela_node *nodes, uint32_t count, bool had, vela_error *error)
{
    /* They differ for a moment when both files are reloading. */
    const vela_prefab *model = vela_asset_prefab(scene->assets, asset);
    return !model || model->node_count != count || !top.id ||
           vela_rig_furnish(scene, top, asset, had ? model : NULL, model, nodes, error);
}

bool vela_scene_furnish_models(vela_scene *scene, const vela_prefab *prefab, const vela_node *nodes,
                               bool had, vela_error *error)
{
    const vela_allocator *allocator = &scene->graph->allocator;
    bool ok = true;
    for (uint32_t i = 0; ok && i < prefab->model_count; i++) {
        const vela_prefab_model *model = &prefab->models[i];
        vela_node *own = vela_allocate(allocator, model->node_count, sizeof *own);
        for (uint32_t at = 0; own && at < model->node_count; at++)
            own[at] = model->nodes[at] < 0 ? (vela_node){0} : nodes[model->nodes[at]];
        ok = own ? vela_scene_furnish_model(scene, nodes[model->top], model->prefab, own,
                                            model->node_count, had, error)
                 : vela_fail_memory(error);
        vela_free(allocator, own);
    }
    return ok;
}

typedef struct restoring {
    vela_scene *scene;
    const vela_node *nodes;
    vela_node node;
    const vela_prefab_value *values, *end; /* The node's. */
    VELA_ARRAY(vela_node) table;
} restoring;

static const vela_prefab_value *find(const restoring *work, const char *name, vela_field_type type)
{
    for (const vela_prefab_value *value = work->values; value < work->end; value++)
        if (value->type == type && value->length && strcmp(value->name, name) == 0)
            return value;
    return NULL;
}

static vela_asset asset_named(const restoring *work, const char *name)
{
    const vela_prefab_value *value = find(work, name, VELA_FIELD_ASSET);
    return value ? *(const vela_asset *)value->value : (vela_asset){0};
}

/* Puts link `i` of a list at `places[i]` of a table of `count` nodes, or else at `i`. */
static bool fill_table(restoring *work, const char *name, const uint32_t *places, uint32_t links,
                       uint32_t count, vela_error *error)
{
    if (!vela_array_reserve(&work->scene->graph->allocator, &work->table, (size_t)count + 1))
        return vela_fail_memory(error);
    memset(work->table.items, 0, count * sizeof *work->table.items);
    for (const vela_prefab_value *value = work->values; value < work->end; value++) {
        if (value->type != VELA_FIELD_VERTEX || !value->length || value->first >= links ||
            strcmp(value->name, name) != 0)
            continue;
        int32_t target = *(const int32_t *)value->value;
        if (target >= 0)
            work->table.items[places ? places[value->first] : value->first] = work->nodes[target];
    }
    return true;
}

static bool restore_rig(restoring *work, vela_error *error)
{
    vela_asset asset = asset_named(work, VELA_VALUE_RIG_PREFAB);
    const vela_prefab_value *size = find(work, VELA_VALUE_RIG_SIZE, VELA_FIELD_UINT32);
    uint32_t count =
        size ? VELA_MIN(*(const uint32_t *)size->value, work->scene->graph->row_count + UINT16_MAX)
             : 0;
    return !size || (fill_table(work, VELA_VALUE_RIG_NODES, NULL, count, count, error) &&
                     (asset.id ? vela_scene_furnish_model(work->scene, work->node, asset,
                                                          work->table.items, count, false, error)
                               : vela_node_set_rig(work->scene, work->node, work->table.items,
                                                   count, error)));
}

static bool restore_deformation(restoring *work, vela_error *error)
{
    vela_asset asset = asset_named(work, VELA_VALUE_SKIN);
    const vela_skin *skin = vela_asset_skin(work->scene->assets, asset);
    const vela_prefab_value *weights = find(work, VELA_VALUE_WEIGHTS, VELA_FIELD_FLOAT);
    uint32_t count = 0;
    for (uint32_t i = 0; skin && i < skin->joint_count; i++)
        count = VELA_MAX(count, VELA_MIN(skin->joints[i], UINT32_MAX - 1) + 1);
    return (!skin || (fill_table(work, VELA_VALUE_SKIN_JOINTS, skin->joints, skin->joint_count,
                                 count, error) &&
                      vela_node_set_skin(work->scene, work->node, asset, work->table.items, count,
                                         error))) &&
           (!weights ||
            vela_node_set_weights(work->scene, work->node, weights->value, weights->length, error));
}

bool vela_scene_restore_rigs(vela_scene *scene, const vela_prefab *prefab, const vela_node *nodes,
                             vela_error *error)
{
    vela_arena arena = {scene->graph->allocator};
    vela_node_properties properties;
    restoring work = {scene, nodes};
    bool ok = vela_properties_by_node(&arena, prefab, &properties) || vela_fail_memory(error);
    /* A rig gives its nodes their model's skins and weights, so what they had comes after. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; ok && i < prefab->node_count; i++) {
            work.node = nodes[i];
            work.values = properties.items + properties.starts[i];
            work.end = properties.items + properties.starts[i + 1];
            ok = pass ? restore_deformation(&work, error) : restore_rig(&work, error);
        }
    }
    vela_array_free(&arena.allocator, &work.table);
    vela_arena_free(&arena);
    return ok;
}
