/* Making a prefab's nodes. They become consecutive rows, so their transforms are one copy. */
#include "scene/scene.h"

bool vela_scene_furnish(vela_scene *scene, uint32_t row, const vela_prefab_node *source,
                        vela_error *error)
{
    vela_graph *graph = scene->graph;
    vela_node node = graph->vertices[row];
    vela_affine remainder;
    if (source->shear &&
        vela_split_shear(source->shear, vela_scene_transform_at(scene, row), &remainder) &&
        !vela_scene_set_shear(scene, row, &remainder, error))
        return false;
    return (!source->mesh.id || vela_component_set(graph, node, scene->builtins.mesh,
                                                   &(vela_mesh_instance){source->mesh}, error)) &&
           (!source->camera ||
            vela_component_set(graph, node, scene->builtins.camera, source->camera, error)) &&
           (!source->light ||
            vela_component_set(graph, node, scene->builtins.light, source->light, error));
}

bool vela_scene_spawn(vela_scene *scene, vela_asset prefab, vela_node parent, vela_error *error)
{
    const vela_prefab *source = scene->assets ? vela_asset_prefab(scene->assets, prefab) : NULL;
    if (!source)
        return vela_fail(error, VELA_ERROR_HANDLE,
                         "`prefab` is not a loaded prefab of the scene's assets");
    uint32_t first = scene->graph->row_count, count = source->node_count;
    if (!vela_vertices_add(scene->graph,
                           &(vela_vertices_desc){count, parent, source->parents, source->names},
                           error))
        return false;
    if (count)
        memcpy(vela_scene_transform_at(scene, first), source->transforms,
               count * sizeof *source->transforms);
    for (uint32_t i = 0; i < count; i++) {
        if (!vela_scene_furnish(scene, first + i, &source->nodes[i], error)) {
            vela_graph_truncate(scene->graph, first);
            return false;
        }
    }
    if (vela_rig_spawn(scene, parent, prefab, source, scene->graph->vertices + first, error))
        return true;
    vela_graph_truncate(scene->graph, first);
    return false;
}
