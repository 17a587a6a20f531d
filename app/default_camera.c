#include "app/default_camera.h"

#include "render/view/shots.h"

#include <vela/camera.h>
#include <vela/orbit.h>

static bool scene_has_another(const vela_default_camera *camera, const vela_scene *scene)
{
    for (vela_run run = vela_query_begin(camera->cameras); vela_run_next(&run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            vela_node node = run.vertices[i];
            const vela_camera *found = (const vela_camera *)run.columns[0] + i;
            if (node.id != camera->node.id && vela_camera_is_ground(found) &&
                vela_node_is_enabled(scene, node))
                return true;
        }
    }
    return false;
}

/* The scene is measured once, when it first has something to show: a camera that kept following
 * would hide the motion of a lone object. */
static bool place(vela_default_camera *camera, vela_scene *scene, float aspect, vela_error *error)
{
    if (!vela_vertex_exists(vela_scene_graph(scene), camera->node)) {
        camera->has_framed = false;
        camera->framed = vela_box_empty();
        camera->aspect = 0;
        camera->node = vela_node_create(scene, &(vela_node_desc){.name = "DefaultCamera"}, error);
        if (!camera->node.id)
            return false;
    }
    const vela_graph *graph = vela_scene_graph(scene);
    if (!camera->has_framed && vela_component_count(graph, vela_scene_builtins(scene)->mesh)) {
        camera->framed =
            vela_scene_measure_layers(scene, vela_shots_open_layers(camera->cameras)).bounds;
        camera->has_framed = !vela_box_is_empty(camera->framed);
        camera->aspect = camera->has_framed ? 0 : camera->aspect;
    }
    if (camera->aspect == aspect) /* The game may have moved it since. */
        return true;
    vela_orbit orbit = vela_orbit_frame(camera->framed, aspect);
    camera->aspect = vela_orbit_apply(&orbit, scene, camera->node, error) ? aspect : 0;
    return camera->aspect != 0;
}

/* What the game hung on the camera stays in the scene. */
static bool take_away(vela_default_camera *camera, vela_scene *scene, vela_error *error)
{
    const vela_graph *graph = vela_scene_graph(scene);
    for (vela_node child; (child = vela_vertex_first_child(graph, camera->node)).id;)
        if (!vela_node_set_parent(scene, child, (vela_node){0}, VELA_KEEP_WORLD, error))
            return false;
    vela_node_destroy(scene, camera->node, NULL);
    camera->node = (vela_node){0};
    return true;
}

bool vela_default_camera_update(vela_default_camera *camera, vela_scene *scene,
                                const vela_view *view, vela_error *error)
{
    if (!camera->cameras) {
        vela_query_desc desc = {{{vela_scene_builtins(scene)->camera}}, .ungrouped = true};
        camera->cameras = vela_query_create(vela_scene_graph(scene), &desc, error);
        if (!camera->cameras)
            return false;
    }
    if (!scene_has_another(camera, scene))
        return place(camera, scene, (float)view->width / (float)view->height, error);
    return !camera->node.id || take_away(camera, scene, error);
}
