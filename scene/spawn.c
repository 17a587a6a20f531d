/* Making a prefab's nodes. They become consecutive rows, so their transforms are one copy. */
#include "scene/prefab/values.h"

static bool furnish(vela_scene *scene, uint32_t row, const vela_prefab_node *source,
                    vela_error *error)
{
    vela_graph *graph = scene->graph;
    vela_node node = graph->vertices[row];
    vela_affine remainder;
    if (source->shear &&
        vela_split_shear(source->shear, vela_scene_transform_at(scene, row), &remainder) &&
        !vela_scene_set_shear(scene, row, &remainder, error))
        return false;
    return (!source->ignores_parent || vela_node_ignore_parent(scene, node, true, error)) &&
           (!source->mesh.id || vela_component_set(graph, node, scene->builtins.mesh,
                                                   &(vela_mesh_instance){source->mesh}, error)) &&
           (!source->camera ||
            vela_component_set(graph, node, scene->builtins.camera, source->camera, error)) &&
           (!source->light ||
            vela_component_set(graph, node, scene->builtins.light, source->light, error));
}

bool vela_scene_copy_prefab(vela_scene *scene, vela_asset asset, const vela_prefab *prefab,
                            vela_node parent, vela_error *error)
{
    uint32_t first = scene->graph->row_count, count = prefab->node_count;
    const vela_node *nodes = vela_vertices_add(
        scene->graph, &(vela_vertices_desc){count, parent, prefab->parents, prefab->names}, error);
    if (!nodes)
        return false;
    if (count)
        memcpy(vela_scene_transform_at(scene, first), prefab->transforms,
               count * sizeof *prefab->transforms);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = furnish(scene, first + i, &prefab->nodes[i], error);
    if (ok && vela_scene_give_columns(scene, prefab, nodes, error) &&
        vela_scene_furnish_models(scene, prefab, nodes, false, error) &&
        vela_rig_spawn(scene, parent, asset, prefab, nodes, error))
        return true;
    vela_graph_truncate(scene->graph, first);
    return false;
}

bool vela_scene_spawn(vela_scene *scene, vela_asset prefab, vela_node parent, vela_error *error)
{
    const vela_prefab *source = scene->assets ? vela_asset_prefab(scene->assets, prefab) : NULL;
    return source ? vela_scene_copy_prefab(scene, prefab, source, parent, error)
                  : vela_fail(error, VELA_ERROR_HANDLE,
                              "`prefab` is not a loaded prefab of the scene's assets");
}
