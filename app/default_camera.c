#include "app/default_camera.h"

#include <vela/orbit.h>

static bool scene_has_another(const vela_default_camera *camera, const vela_scene *scene)
{
    for (vela_run run = vela_query_begin(camera->cameras); vela_run_next(&run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            vela_node node = run.vertices[i];
            if (node.id != camera->node.id && vela_node_is_enabled(scene, node))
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
        camera->node = vela_node_create(scene, &(vela_node_desc){.name = "DefaultCamera"}, error);
        if (!camera->node.id)
            return false;
    }
    if (!camera->has_framed) {
        camera->framed = vela_node_measure(scene, (vela_node){0}).bounds;
        camera->has_framed = !vela_box_is_empty(camera->framed);
    }
    vela_orbit orbit = vela_orbit_frame(camera->framed, aspect);
    return vela_orbit_apply(&orbit, scene, camera->node, error);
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
    if (camera->node.id)
        vela_node_destroy(scene, camera->node, NULL);
    camera->node = (vela_node){0};
    return true;
}
