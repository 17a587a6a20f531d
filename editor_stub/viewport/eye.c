#include "editor_stub/viewport/eye.h"

#define RADIANS_PER_POINT 0.004f
#define SPEED 0.8f     /* The orbit's distances in a second. */
#define FLATNESS 1e-3f /* Of height to width. */

/* Without its flat parts, if it has others: a sea or a floor would leave them a speck. */
static vela_box scene_bounds(const vela_scene *scene)
{
    const vela_graph *graph = vela_scene_graph(scene);
    vela_node top = {0};
    const vela_component generated = vela_scene_builtins(scene)->generated;
    vela_box standing = vela_box_empty();
    uint32_t tops = 0;
    for (vela_node node = vela_vertex_first_child(graph, (vela_node){0}); node.id;
         node = vela_vertex_next_sibling(graph, node))
        if (!vela_component_get(graph, node, generated))
            top = tops++ ? (vela_node){0} : node;
    if (vela_component_get(graph, top, vela_scene_builtins(scene)->mesh))
        top = (vela_node){0};
    for (vela_node node = vela_vertex_first_child(graph, top); node.id;
         node = vela_vertex_next_sibling(graph, node)) {
        vela_box own = vela_node_measure(scene, node).bounds;
        if (own.max.y - own.min.y > FLATNESS * fmaxf(own.max.x - own.min.x, 0))
            standing = vela_box_union(standing, own);
    }
    return vela_box_is_empty(standing) ? vela_node_measure(scene, (vela_node){0}).bounds : standing;
}

void vela_eye_frame(vela_eye *eye, const vela_workspace *workspace, float aspect)
{
    const vela_scene *scene = workspace->frame->scene;
    const vela_selection *selection = &workspace->selection;
    vela_box bounds = selection->count ? vela_box_empty() : scene_bounds(scene);
    for (uint32_t i = 0; i < selection->count; i++) {
        vela_box own = vela_node_measure(scene, selection->nodes[i]).bounds;
        bounds =
            vela_box_is_empty(own)
                ? vela_box_add_point(bounds, vela_node_world_position(scene, selection->nodes[i]))
                : vela_box_union(bounds, own);
    }
    if (vela_box_is_empty(bounds))
        return;
    if (vela_vec3_length(vela_vec3_subtract(bounds.max, bounds.min)) > 0)
        eye->orbit = vela_orbit_frame(bounds, aspect);
    else
        eye->orbit.target = bounds.min;
}

static vela_vec3 offset_of(const vela_orbit *orbit)
{
    float level = orbit->distance * cosf(orbit->pitch);
    return (vela_vec3){level * sinf(orbit->yaw), orbit->distance * sinf(orbit->pitch),
                       level * cosf(orbit->yaw)};
}

void vela_eye_fly(vela_eye *eye, const vela_frame *frame)
{
    vela_orbit *orbit = &eye->orbit;
    const vela_input *input = frame->input;
    vela_vec3 place = vela_vec3_add(orbit->target, offset_of(orbit));
    vela_vec2 turn = vela_mouse_drag(input, VELA_MOUSE_RIGHT);
    float rate = RADIANS_PER_POINT / vela_gui_scale();
    orbit->yaw = remainderf(orbit->yaw - rate * turn.x, 2 * VELA_PI);
    orbit->pitch = fmaxf(fminf(orbit->pitch + rate * turn.y, VELA_PI / 2), -VELA_PI / 2);
    orbit->distance =
        fminf(fmaxf(orbit->distance * powf(1.25f, vela_mouse_wheel(input).y), 1e-3f), 1e7f);

    vela_vec3 way = {0, vela_key_axis(input, VELA_KEY_Q, VELA_KEY_E), 0};
    way = vela_along(way, eye->lens.right, vela_key_axis(input, VELA_KEY_A, VELA_KEY_D));
    way = vela_along(way, eye->lens.forward, vela_key_axis(input, VELA_KEY_S, VELA_KEY_W));
    float speed = SPEED * orbit->distance * (vela_gui_modifiers() & VELA_MODIFIER_SHIFT ? 4 : 1);
    place = vela_along(place, vela_vec3_normalize(way), speed * frame->dt);
    orbit->target = vela_vec3_subtract(place, offset_of(orbit));
}

static vela_camera *confine(const vela_frame *frame, vela_node node, vela_rect room)
{
    vela_camera *camera = vela_component_edit(vela_scene_graph(frame->scene), node,
                                              vela_scene_builtins(frame->scene)->camera);
    float x = vela_gui_scale() / (float)frame->width, y = vela_gui_scale() / (float)frame->height;
    camera->viewport = (vela_vec4){room.x * x, room.y * y, room.width * x, room.height * y};
    return camera;
}

bool vela_eye_place(vela_eye *eye, const vela_frame *frame, vela_rect room, vela_error *error)
{
    vela_scene *scene = frame->scene;
    vela_graph *graph = vela_scene_graph(scene);
    const vela_scene_components *builtins = vela_scene_builtins(scene);
    if (!vela_vertex_exists(graph, eye->node)) {
        eye->node = vela_node_create(scene, &(vela_node_desc){"EditorCamera"}, error);
        if (!eye->node.id ||
            !vela_component_set(graph, eye->node, builtins->generated, NULL, error))
            return false;
    }
    if (!vela_orbit_apply(&eye->orbit, scene, eye->node, error))
        return false;
    vela_transform transform = vela_node_transform(scene, eye->node);
    eye->lens = vela_lens_make(&transform, confine(frame, eye->node, room)->field_of_view, room);
    vela_app_view(frame->app)->camera = eye->node;
    return true;
}

void vela_eye_yield(vela_eye *eye, const vela_frame *frame, vela_rect room, vela_node camera)
{
    vela_node_destroy(frame->scene, eye->node, NULL);
    vela_app_view(frame->app)->camera = eye->node = (vela_node){0};
    confine(frame, camera, room);
}
