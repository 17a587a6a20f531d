/* The scene through an orbiting camera: click to select, and drop a model to place it. */
#include <math.h>
#include <vela/vela.h>

#include "editor_stub/shell/editor.h"

#define CLICK_PIXELS 4.0f /* A button that has moved further is turning the camera. */

enum {
    MOST_BOXED = 2000
};

typedef struct viewport {
    vela_node camera, newest;
    vela_orbit orbit;
    const vela_live_stage *framed;
    float travel;
    bool was_held, is_placing;
} viewport;

static void *create(vela_workspace *workspace, vela_error *error)
{
    (void)workspace;
    viewport *self = vela_panel_allocate(sizeof *self, error);
    if (self)
        self->orbit = vela_orbit_frame((vela_box){{-3, 0, -3}, {3, 2, 3}}, 1);
    return self;
}

static void frame_node(viewport *self, const vela_scene *scene, vela_node node, vela_rect room)
{
    vela_box bounds = vela_node_measure(scene, node).bounds;
    if (!vela_box_is_empty(bounds))
        self->orbit = vela_orbit_frame(bounds, room.width / room.height);
    else if (node.id)
        self->orbit.target = vela_node_world_position(scene, node);
}

static bool place_camera(viewport *self, const vela_frame *frame, vela_rect room, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(frame->scene);
    const vela_scene_components *builtins = vela_scene_builtins(frame->scene);
    if (!vela_vertex_exists(graph, self->camera)) {
        self->camera = vela_node_create(frame->scene, &(vela_node_desc){"EditorCamera"}, error);
        if (!self->camera.id ||
            !vela_component_set(graph, self->camera, builtins->generated, NULL, error))
            return false;
    }
    if (!vela_orbit_apply(&self->orbit, frame->scene, self->camera, error))
        return false;
    float x = vela_gui_scale() / (float)frame->width, y = vela_gui_scale() / (float)frame->height;
    vela_camera *camera = vela_component_edit(graph, self->camera, builtins->camera);
    camera->viewport = (vela_vec4){room.x * x, room.y * y, room.width * x, room.height * y};
    vela_app_view(frame->app)->camera = self->camera;
    return true;
}

/* With no node under the mouse, the point is on the ground, or else as far as the orbit's target.
 */
static vela_hit cast(const viewport *self, const vela_workspace *workspace)
{
    const vela_frame *frame = workspace->frame;
    vela_error error;
    const vela_space *space = vela_scene_space(frame->scene, vela_app_jobs(frame->app), &error);
    vela_report(workspace, space, &error);
    vela_vec2 mouse = vela_gui_mouse();
    vela_camera_ray ray;
    vela_camera_ray_at(frame->scene, self->camera, vela_app_view(frame->app),
                       (vela_vec2){mouse.x * vela_gui_scale(), mouse.y * vela_gui_scale()}, &ray);
    vela_hit hit = vela_space_cast(space, &(vela_ray){ray.origin, ray.direction});
    if (hit.node.id)
        return hit;
    float reach = -ray.origin.y / ray.direction.y;
    bool grounded = reach > 0 && reach < 10 * self->orbit.distance;
    hit.point = vela_vec3_add(
        ray.origin, vela_vec3_scale(ray.direction, grounded ? reach : self->orbit.distance));
    hit.point.y = grounded ? 0 : hit.point.y;
    return hit;
}

/* A click takes the outermost node that does not hold the selection, so each goes one deeper. */
static vela_node choose(const vela_graph *graph, vela_node hit, vela_node selected)
{
    for (;;) {
        vela_node parent = vela_vertex_parent(graph, hit);
        if (!parent.id || parent.id == selected.id || vela_vertex_owns(graph, parent, selected))
            return hit;
        hit = parent;
    }
}

static void follow_mouse(viewport *self, vela_workspace *workspace)
{
    const vela_frame *frame = workspace->frame;
    bool held = vela_gui_active();
    if (held || (vela_gui_hovered() && !vela_gui_any_active()))
        vela_orbit_control(&self->orbit, frame);
    vela_vec2 drag = vela_mouse_drag(frame->input, VELA_MOUSE_LEFT);
    self->travel = (self->was_held ? self->travel : 0) + fabsf(drag.x) + fabsf(drag.y);
    bool left_held = held && vela_gui_mouse_held(VELA_MOUSE_LEFT);
    if (self->was_held && !left_held && self->travel < CLICK_PIXELS)
        workspace->selected =
            choose(vela_scene_graph(frame->scene), cast(self, workspace).node, workspace->selected);
    self->was_held = left_held;
}

static void accept_model(viewport *self, vela_workspace *workspace)
{
    vela_document *document = workspace->document;
    const char *path = vela_gui_drop_target(VELA_DRAG_ASSET);
    vela_error error;
    if (path) {
        self->newest = vela_document_newest(document);
        self->is_placing =
            vela_report(workspace,
                        vela_document_place_later(document, (vela_node){0}, path,
                                                  cast(self, workspace).point, &error),
                        &error);
    }
    if (!self->is_placing || vela_document_describe(document).task)
        return;
    self->is_placing = false;
    if (vela_document_newest(document).id != self->newest.id)
        workspace->selected = vela_document_newest(document);
}

static void draw_selection(vela_renderer *renderer, const vela_scene *scene, vela_node top)
{
    const vela_graph *graph = vela_scene_graph(scene);
    vela_box bounds = vela_box_empty();
    vela_node node = top;
    for (int i = 0; node.id && i < MOST_BOXED; i++) {
        const vela_mesh_instance *instance =
            vela_component_get(graph, node, vela_scene_builtins(scene)->mesh);
        const vela_mesh *mesh =
            instance ? vela_asset_mesh(vela_scene_assets(scene), instance->mesh) : NULL;
        if (mesh) {
            vela_affine world = vela_node_world(scene, node);
            bounds = vela_box_union(bounds, vela_box_transform(mesh->bounds, &world));
        }
        node = vela_vertex_next_within(graph, top, node);
    }
    vela_debug_style style = {vela_rgba(0xffa030ffu), 2, true};
    if (node.id || vela_box_is_empty(bounds))
        vela_debug_sphere(renderer, vela_node_world_position(scene, top), 0.2f, &style);
    else
        vela_debug_box(renderer, bounds, NULL, &style);
}

static void draw(void *state, vela_workspace *workspace)
{
    viewport *self = state;
    const vela_frame *frame = workspace->frame;
    vela_rect room = vela_gui_room();
    if (room.width < 8 || room.height < 8)
        room = (vela_rect){0, 0, 1, 1};
    vela_gui_surface("Scene", (vela_vec2){room.width, room.height});
    follow_mouse(self, workspace);
    accept_model(self, workspace);
    const vela_live_stage *live = vela_document_live(workspace->document);
    if (live != self->framed)
        frame_node(self, frame->scene, (vela_node){0}, room);
    self->framed = live;
    if (vela_gui_shortcut(VELA_KEY_F, 0))
        frame_node(self, frame->scene, workspace->selected, room);
    vela_error error;
    vela_report(workspace, place_camera(self, frame, room, &error), &error);

    vela_renderer *renderer = vela_app_renderer(workspace->app);
    float spacing = powf(10, floorf(log10f(self->orbit.distance / 3)));
    vela_debug_grid(renderer, (vela_vec3){0}, 40, spacing,
                    &(vela_debug_style){vela_rgba(0x20242860u), 1});
    if (workspace->selected.id)
        draw_selection(renderer, frame->scene, workspace->selected);
}

const vela_panel vela_viewport_panel = {"Viewport", VELA_GUI_CLEAR | VELA_GUI_STILL, create, free,
                                        draw};
