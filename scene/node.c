/* Making, finding and destroying nodes. */
#include <vela/path.h>

#include "assets/loading/use/client.h"
#include "scene/scene.h"

static vela_transform transform_of(const vela_node_desc *desc)
{
    vela_quat q = desc->rotation;
    vela_vec3 s = desc->scale;
    return (vela_transform){
        .position = desc->position,
        .rotation = q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0 ? vela_quat_identity() : q,
        .scale = s.x == 0 && s.y == 0 && s.z == 0 ? (vela_vec3){1, 1, 1} : s,
    };
}

static bool attach_mesh(vela_scene *scene, vela_node node, const vela_node_desc *desc,
                        vela_error *error)
{
    if (!desc->mesh.id)
        return !desc->material.id ||
               vela_fail(error, VELA_ERROR_ARGUMENT, "it has a material but no mesh");
    if (!scene->assets || !vela_asset_can_be(scene->assets, desc->mesh, VELA_ASSET_MESH))
        return vela_fail(error, VELA_ERROR_HANDLE, "`mesh` is not a mesh of the scene's assets");
    if (desc->material.id && !vela_asset_can_be(scene->assets, desc->material, VELA_ASSET_MATERIAL))
        return vela_fail(error, VELA_ERROR_HANDLE,
                         "`material` is not a material of the scene's assets");
    return vela_component_set(scene->graph, node, scene->builtins.mesh,
                              &(vela_mesh_instance){desc->mesh, desc->material}, error);
}

vela_node vela_node_create(vela_scene *scene, const vela_node_desc *desc, vela_error *error)
{
    vela_graph *graph = scene->graph;
    if (!desc)
        return vela_vertex_add(graph, NULL, error);
    uint32_t row = graph->row_count;
    vela_node node =
        vela_vertex_add(graph, &(vela_vertex_desc){desc->name, desc->parent, desc->uuid}, error);
    if (node.id) {
        *vela_scene_transform_at(scene, row) = transform_of(desc);
        if (attach_mesh(scene, node, desc, error) &&
            (!desc->camera ||
             vela_component_set(graph, node, scene->builtins.camera, desc->camera, error)) &&
            (!desc->light ||
             vela_component_set(graph, node, scene->builtins.light, desc->light, error)) &&
            (!desc->prefab.id || vela_scene_instantiate(scene, node, desc->prefab, error)))
            return node;
    }
    vela_error_prefix(error, "cannot create node '%s'", desc->name ? desc->name : "");
    vela_graph_truncate(graph, row);
    return (vela_node){0};
}

bool vela_node_destroy(vela_scene *scene, vela_node node, vela_error *error)
{
    return vela_vertex_remove(scene->graph, node, error);
}

vela_node vela_scene_find(const vela_scene *scene, const char *path)
{
    return vela_graph_find(scene->graph, (vela_node){0}, path);
}

vela_camera *vela_node_camera(vela_scene *scene, vela_node node)
{
    return vela_component_edit(scene->graph, node, scene->builtins.camera);
}

vela_light *vela_node_light(vela_scene *scene, vela_node node)
{
    return vela_component_edit(scene->graph, node, scene->builtins.light);
}
