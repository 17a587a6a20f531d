/* The scene through the editor's camera: what the mouse and the keys do there. */
#include <vela/camera.h>
#include <vela/space.h>

#include "editor_stub/document/document.h"
#include "editor_stub/viewport/drag.h"
#include "editor_stub/viewport/eye.h"
#include "editor_stub/viewport/marks.h"

#define CLICK_POINTS 4.0f /* A button that has moved further is being dragged. */

/* What the button that is held does. */
typedef enum gesture {
    NONE,
    ORBITING,
    FLYING,
    BOXING,
    DRAGGING,
    CANCELLED,
} gesture;

typedef struct viewport {
    vela_eye eye;
    vela_icons icons;
    vela_drag drag;
    vela_tool tool;
    bool is_local, snaps, ignores_game;
    float steps[VELA_TOOL_COUNT]; /* Metres, degrees and factors. */

    gesture gesture;
    vela_vec2 pressed;
    bool may_click, is_placing;
    vela_node newest;
    uint64_t openings;
} viewport;

static void destroy(void *state)
{
    vela_icons_free(&((viewport *)state)->icons);
    free(state);
}

static void *create(vela_workspace *workspace, vela_error *error)
{
    viewport *self = vela_panel_allocate(sizeof *self, error);
    if (!self)
        return NULL;
    self->eye.orbit = vela_orbit_frame((vela_box){{-3, 0, -3}, {3, 2, 3}}, 1);
    self->steps[VELA_TOOL_MOVE] = 0.5f;
    self->steps[VELA_TOOL_ROTATE] = 15;
    self->steps[VELA_TOOL_SCALE] = 0.1f;
    if (vela_icons_start(&self->icons, vela_app_scene(workspace->app), error))
        return self;
    destroy(self);
    return NULL;
}

static const vela_space *space_of(const vela_workspace *workspace)
{
    vela_error error;
    const vela_space *space =
        vela_scene_space(workspace->frame->scene, vela_app_jobs(workspace->app), &error);
    vela_report(workspace, space, &error);
    return space;
}

/* With no node under the mouse, the point is on the ground, or else as far as the orbit's target.
 */
static vela_hit cast(const viewport *self, const vela_workspace *workspace)
{
    vela_ray ray = {self->eye.lens.eye, vela_lens_ray(&self->eye.lens, vela_gui_mouse())};
    vela_hit hit = vela_space_cast(space_of(workspace), &ray);
    if (hit.node.id)
        return hit;
    float reach = -ray.origin.y / ray.direction.y, distance = self->eye.orbit.distance;
    bool grounded = reach > 0 && reach < 10 * distance;
    hit.point = vela_along(ray.origin, ray.direction, grounded ? reach : distance);
    hit.point.y = grounded ? 0 : hit.point.y;
    return hit;
}

/* The outermost node round `hit` that does not hold `within`, and is not it. */
static vela_node outermost(const vela_graph *graph, vela_node hit, vela_node within)
{
    for (;;) {
        vela_node parent = vela_vertex_parent(graph, hit);
        if (!parent.id || parent.id == within.id || vela_vertex_owns(graph, parent, within))
            return hit;
        hit = parent;
    }
}

/* Each plain click goes one level deeper, and one that adds stays at the selection's level. */
static void click(const viewport *self, vela_workspace *workspace)
{
    const vela_graph *graph = vela_scene_graph(workspace->frame->scene);
    bool adds = vela_gui_modifiers() & (VELA_MODIFIER_CONTROL | VELA_MODIFIER_SHIFT);
    vela_node node = vela_icons_pick(&self->icons, vela_gui_mouse());
    if (!node.id)
        node =
            outermost(graph, cast(self, workspace).node,
                      adds ? vela_vertex_parent(graph, workspace->selected) : workspace->selected);
    vela_workspace_select(workspace, node, adds ? VELA_SELECT_TOGGLE : VELA_SELECT_ONLY);
}

static vela_rect box_of(const viewport *self)
{
    vela_vec2 a = self->pressed, b = vela_gui_mouse();
    return (vela_rect){fminf(a.x, b.x), fminf(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)};
}

static void select_in_box(const viewport *self, vela_workspace *workspace)
{
    const vela_lens *lens = &self->eye.lens;
    const vela_graph *graph = vela_scene_graph(workspace->frame->scene);
    vela_rect box = box_of(self);
    vela_vec2 corners[] = {{box.x, box.y},
                           {box.x + box.width, box.y},
                           {box.x + box.width, box.y + box.height},
                           {box.x, box.y + box.height}};
    vela_frustum frustum;
    for (int i = 0; i < 6; i++) {
        vela_vec3 in = i < 4 ? vela_vec3_cross(vela_lens_ray(lens, corners[i]),
                                               vela_lens_ray(lens, corners[(i + 1) % 4]))
                             : lens->forward;
        frustum.planes[i] = (vela_vec4){in.x, in.y, in.z, -vela_vec3_dot(in, lens->eye)};
    }
    const vela_space *space = space_of(workspace);
    vela_region region = {VELA_REGION_FRUSTUM, .frustum = &frustum};
    uint32_t count = vela_space_find(space, &region, NULL, 0);
    vela_error error;
    vela_node *found = vela_panel_allocate((count + 1) * sizeof *found, &error);
    if (!vela_report(workspace, found, &error))
        return;
    vela_space_find(space, &region, found, count);
    vela_node level = vela_vertex_parent(graph, workspace->selected);
    bool fits = true;
    for (uint32_t i = 0; fits && i < count; i++)
        fits = vela_workspace_select(workspace, outermost(graph, found[i], level), VELA_SELECT_ADD);
    for (uint32_t i = 0; fits && i < self->icons.count; i++)
        if (vela_rect_holds(box, self->icons.shown[i].point))
            fits = vela_workspace_select(workspace, self->icons.shown[i].node, VELA_SELECT_ADD);
    free(found);
}

static void begin_gesture(viewport *self, const vela_workspace *workspace)
{
    bool left = vela_gui_mouse_held(VELA_MOUSE_LEFT);
    self->pressed = vela_gui_mouse();
    self->may_click = left;
    self->gesture = vela_gui_mouse_held(VELA_MOUSE_RIGHT) ? FLYING : ORBITING;
    if (left && vela_gui_modifiers() & VELA_MODIFIER_SHIFT) {
        self->gesture = BOXING;
    } else if (left && workspace->selected.id) {
        vela_handles handles = vela_handles_of_selection(workspace, self->tool, self->is_local);
        vela_grip grip = vela_handles_pick(&handles, &self->eye.lens, self->pressed);
        if (grip) {
            vela_drag_begin(&self->drag, workspace, &handles, grip, self->pressed);
            self->gesture = DRAGGING;
        }
    }
}

static void follow_drag(viewport *self, const vela_workspace *workspace)
{
    bool snaps = self->snaps != !!(vela_gui_modifiers() & VELA_MODIFIER_CONTROL);
    float step = self->tool == VELA_TOOL_ROTATE ? vela_radians(self->steps[self->tool])
                                                : self->steps[self->tool];
    if (!self->may_click)
        vela_drag_follow(&self->drag, workspace->frame->scene, &self->eye.lens, vela_gui_mouse(),
                         snaps ? step : 0);
}

static void end_gesture(viewport *self, vela_workspace *workspace, bool is_kept)
{
    if (self->gesture == DRAGGING)
        vela_drag_end(&self->drag, workspace, is_kept && !self->may_click);
    if (is_kept && self->may_click)
        click(self, workspace);
    else if (is_kept && self->gesture == BOXING)
        select_in_box(self, workspace);
    self->may_click = false;
    self->gesture = is_kept ? NONE : CANCELLED;
}

static void follow_mouse(viewport *self, vela_workspace *workspace)
{
    const vela_frame *frame = workspace->frame;
    bool held = vela_gui_active();
    if (held && !self->gesture)
        begin_gesture(self, workspace);
    self->may_click &= vela_apart(self->pressed, vela_gui_mouse()) < CLICK_POINTS;
    if (self->gesture == DRAGGING)
        follow_drag(self, workspace);
    if (self->gesture && (!held || vela_gui_escaped()))
        end_gesture(self, workspace, !vela_gui_escaped());

    vela_orbit controlled = self->eye.orbit;
    vela_orbit_control(&controlled, frame);
    if (self->gesture == FLYING)
        vela_eye_fly(&self->eye, frame);
    else if (self->gesture == ORBITING && !self->may_click)
        self->eye.orbit = controlled;
    else if (vela_gui_hovered() && !vela_gui_any_active())
        self->eye.orbit.distance = controlled.distance;
}

/* Under the default prim, if there is one: a reference to this scene gives nothing outside it. */
static bool place(const vela_workspace *workspace, const char *path, vela_vec3 point,
                  vela_error *error)
{
    const vela_live_stage *live = vela_document_live(workspace->document);
    vela_node parent = {0};
    if (live)
        parent = vela_live_stage_node(live, vela_stage_default_prim(vela_live_stage_stage(live)));
    vela_affine world = vela_node_world(workspace->frame->scene, parent), inverse;
    if (parent.id && vela_affine_invert(&world, &inverse))
        point = vela_affine_point(&inverse, point);
    return vela_document_place_later(workspace->document, parent, path, point, error);
}

static void accept_model(viewport *self, vela_workspace *workspace)
{
    vela_document *document = workspace->document;
    const char *path = vela_gui_drop_target(VELA_DRAG_ASSET);
    vela_error error;
    if (path) {
        self->newest = vela_document_newest(document);
        self->is_placing = vela_report(
            workspace, place(workspace, path, cast(self, workspace).point, &error), &error);
    }
    if (!self->is_placing || vela_document_describe(document).task)
        return;
    self->is_placing = false;
    if (vela_document_newest(document).id != self->newest.id)
        vela_workspace_select(workspace, vela_document_newest(document), VELA_SELECT_ONLY);
}

/* The one that would be drawn on top of those that fill the picture. */
static vela_node game_camera(const viewport *self)
{
    vela_node best = {0};
    int32_t highest = INT32_MIN;
    for (vela_run run = vela_query_begin(self->icons.queries[0]); vela_run_next(&run);) {
        const vela_camera *cameras = run.columns[0];
        for (uint32_t i = 0; i < run.count; i++) {
            if (vela_camera_is_ground(&cameras[i]) && cameras[i].priority >= highest) {
                highest = cameras[i].priority;
                best = run.vertices[i];
            }
        }
    }
    return best;
}

static bool toggle(const char *label, bool on, const char *tip)
{
    bool pressed = vela_gui_toggle(label, on);
    vela_gui_tooltip(tip);
    vela_gui_same_line(0);
    return pressed;
}

/* Returns the room below it. */
static vela_rect draw_toolbar(viewport *self, const vela_workspace *workspace, bool has_game)
{
    static const struct {
        const char *label, *key_name, *unit;
        vela_key key;
    } tools[] = {{"Move", "W", "Metres", VELA_KEY_W},
                 {"Rotate", "E", "Degrees", VELA_KEY_E},
                 {"Scale", "R", "Factor", VELA_KEY_R}};
    vela_rect room = vela_gui_room();
    float height = vela_gui_row_height() + 6;
    bool has_keys = !vela_document_describe(workspace->document).is_playing;
    vela_gui_paint_box((vela_rect){room.x, room.y, room.width, height}, 0x24272effu);
    vela_gui_move_to((vela_vec2){room.x + 4, room.y + 3});
    for (vela_tool tool = 0; tool < VELA_TOOL_COUNT; tool++)
        if (toggle(tools[tool].label, self->tool == tool, tools[tool].key_name) ||
            (has_keys && vela_gui_shortcut(tools[tool].key, 0)))
            self->tool = tool;
    vela_gui_text(VELA_GUI_DIM, " ");
    vela_gui_same_line(0);
    vela_gui_begin_disabled(self->tool == VELA_TOOL_SCALE);
    self->is_local ^= toggle("Local", self->is_local || self->tool == VELA_TOOL_SCALE,
                             "The node's own axes, and not the world's (X)") ||
                      (has_keys && vela_gui_shortcut(VELA_KEY_X, 0));
    vela_gui_end_disabled();
    self->snaps ^= toggle("Snap", self->snaps, "Ctrl does the opposite while you drag");
    float step = self->steps[self->tool];
    vela_gui_next_width(50);
    if (vela_gui_numbers("Step", VELA_FIELD_FLOAT, &step, 1, 0.01f) && step >= 1e-4f &&
        step <= 1e6f)
        self->steps[self->tool] = step;
    vela_gui_tooltip(tools[self->tool].unit);
    vela_gui_same_line(0);
    if (has_game)
        self->ignores_game ^=
            toggle("Game's camera", !self->ignores_game, "Look through the scene's own camera");
    const vela_motion *motion = &self->drag.motion;
    if (self->drag.grip && self->tool == VELA_TOOL_ROTATE)
        vela_gui_textf(VELA_GUI_TEXT, " %.1f\u00b0", (double)(motion->angle / vela_radians(1)));
    else if (self->drag.grip)
        vela_gui_textf(VELA_GUI_TEXT, " %.3f  %.3f  %.3f", (double)motion->amounts.x,
                       (double)motion->amounts.y, (double)motion->amounts.z);
    else
        vela_gui_text(VELA_GUI_DIM,
                      self->gesture == FLYING ? " W A S D Q E fly; the wheel sets the speed" : "");
    room = (vela_rect){room.x, room.y + height, room.width, room.height - height};
    vela_gui_move_to((vela_vec2){room.x, room.y});
    return room.width < 8 || room.height < 8 ? (vela_rect){0, 0, 1, 1} : room;
}

static void draw_marks(viewport *self, const vela_workspace *workspace, vela_rect room,
                       bool is_hovered)
{
    vela_renderer *renderer = vela_app_renderer(workspace->app);
    const vela_lens *lens = &self->eye.lens;
    vela_gui_push_clip(room);
    vela_mark_grid(renderer, &self->eye.orbit);
    vela_mark_selection(workspace, lens, room.width / room.height);
    vela_icons_draw(&self->icons, workspace, lens, room);
    if (workspace->selected.id) {
        vela_handles handles = vela_handles_of_selection(workspace, self->tool, self->is_local);
        vela_grip lit = is_hovered && !self->gesture
                            ? vela_handles_pick(&handles, lens, vela_gui_mouse())
                            : self->drag.grip;
        vela_handles_draw(&handles, lens, renderer, lit, self->drag.grip);
    }
    if (self->gesture == BOXING)
        vela_gui_paint_box(box_of(self), 0x3d8bff50u);
    vela_gui_pop_clip();
}

static void draw(void *state, vela_workspace *workspace)
{
    viewport *self = state;
    vela_document_status status = vela_document_describe(workspace->document);
    vela_node game = status.is_playing ? game_camera(self) : (vela_node){0};
    vela_rect room = draw_toolbar(self, workspace, game.id);
    vela_gui_surface("Scene", (vela_vec2){room.width, room.height});
    float scale = vela_gui_scale();
    vela_rect area = {roundf(room.x * scale), roundf(room.y * scale), roundf(room.width * scale),
                      roundf(room.height * scale)};
    /* This cannot fail, as the panels have a canvas already. */
    vela_renderer_set_canvas_area(vela_app_renderer(workspace->app), area, NULL);
    if (game.id && !self->ignores_game) {
        vela_eye_yield(&self->eye, workspace->frame, room, game);
        return;
    }
    bool is_hovered = vela_gui_hovered();
    follow_mouse(self, workspace);
    accept_model(self, workspace);
    if (status.openings != self->openings || vela_gui_shortcut(VELA_KEY_F, 0))
        vela_eye_frame(&self->eye, workspace, room.width / room.height);
    self->openings = status.openings;
    vela_error error;
    if (vela_report(workspace,
                    vela_eye_place(&self->eye, workspace->frame, room, &error) &&
                        vela_icons_start(&self->icons, workspace->frame->scene, &error),
                    &error))
        draw_marks(self, workspace, room, is_hovered);
}

const vela_panel vela_viewport_panel = {"Viewport", VELA_GUI_CLEAR | VELA_GUI_STILL, create,
                                        destroy, draw};
