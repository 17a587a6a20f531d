#include "editor_stub/nodes/preview.h"

#include <math.h>
#include <vela/vela.h>

#include "editor_stub/nodes/diagram.h"

#define LAYER (1u << 31)

enum {
    WIDTH = 280,
    HEIGHT = 190
};

static void release(vela_assets *assets, vela_asset *asset)
{
    vela_asset_release(assets, *asset, NULL);
    *asset = (vela_asset){0};
}

void vela_preview_rest(vela_preview *self, vela_app *app)
{
    vela_assets *assets = vela_app_assets(app);
    vela_node_destroy(vela_app_scene(app), self->top, NULL);
    for (vela_subject i = 0; i < VELA_SUBJECT_SCENE; i++)
        release(assets, &self->meshes[i]);
    release(assets, &self->material);
    release(assets, &self->effect);
    release(assets, &self->target);
    *self = (vela_preview){self->subject, self->orbit};
}

static vela_node add_node(vela_scene *scene, const vela_node_desc *desc, vela_error *error)
{
    vela_node node = vela_node_create(scene, desc, error);
    vela_component generated = vela_scene_builtins(scene)->generated;
    if (node.id && vela_component_set(vela_scene_graph(scene), node, generated, NULL, error))
        return node;
    vela_node_destroy(scene, node, NULL);
    return (vela_node){0};
}

static bool build(vela_preview *self, const vela_frame *frame, vela_error *error)
{
    vela_scene *scene = frame->scene;
    vela_assets *assets = frame->assets;
    vela_preview_rest(self, frame->app);
    if (self->orbit.distance == 0)
        self->orbit = (vela_orbit){.distance = 1.6f, .yaw = 0.5f, .pitch = 0.35f};
    float scale = vela_gui_scale();
    if (!(self->target = vela_texture_create_target(assets, (uint32_t)(WIDTH * scale),
                                                    (uint32_t)(HEIGHT * scale), error))
             .id ||
        !(self->meshes[0] = vela_mesh_sphere(assets, 0.5f, error)).id ||
        !(self->meshes[1] = vela_mesh_box(assets, 0.7f, 0.7f, 0.7f, error)).id ||
        !(self->meshes[2] = vela_mesh_torus(assets, 0.45f, 0.18f, error)).id ||
        !(self->top = add_node(scene, &(vela_node_desc){"GraphPreview"}, error)).id)
        return false;
    /* An overlay keeps its layers from other cameras, even while it is disabled. */
    vela_camera overlay = {.layers = LAYER, .clear = VELA_CLEAR_DEPTH},
                eye = {.target = self->target};
    vela_node keeper =
        add_node(scene, &(vela_node_desc){"Keeper", self->top, .camera = &overlay}, error);
    return keeper.id && vela_node_set_enabled(scene, keeper, false, error) &&
           (self->camera =
                add_node(scene, &(vela_node_desc){"Camera", self->top, .camera = &eye}, error))
               .id &&
           (self->shape = add_node(scene, &(vela_node_desc){"Shape", self->top}, error)).id &&
           vela_node_set_layers(scene, self->shape, LAYER, error) &&
           vela_node_set_shadowing(scene, self->shape, (vela_shadowing){0}, error);
}

static bool dress(vela_preview *self, const vela_frame *frame, const char *effect,
                  vela_error *error)
{
    if (!self->effect.id &&
        !(self->effect = vela_asset_request(frame->assets, effect, 0, error)).id)
        return false;
    if (vela_asset_state(frame->assets, self->effect) != VELA_READY)
        return true;
    vela_material material = vela_material_default();
    material.effect = self->effect;
    material.metallic = 0;
    material.roughness = 0.4f;
    if (!self->material.id &&
        !(self->material = vela_material_create(frame->assets, &material, error)).id)
        return false;
    vela_graph *graph = vela_scene_graph(frame->scene);
    vela_component mesh = vela_scene_builtins(frame->scene)->mesh;
    vela_mesh_instance wanted = {self->meshes[self->subject % VELA_SUBJECT_SCENE], self->material};
    const vela_mesh_instance *now = vela_component_get(graph, self->shape, mesh);
    return (now && now->mesh.id == wanted.mesh.id) ||
           vela_component_set(graph, self->shape, mesh, &wanted, error);
}

static bool aim(const vela_preview *self, const vela_frame *frame, bool at_scene, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(frame->scene);
    const vela_scene_components *builtins = vela_scene_builtins(frame->scene);
    vela_node viewer = vela_app_view(frame->app)->camera;
    const vela_camera *seen = vela_component_get(graph, viewer, builtins->camera);
    vela_camera camera = at_scene && seen ? *seen : (vela_camera){0};
    if (!at_scene)
        camera = (vela_camera){
            .layers = LAYER, .clear = VELA_CLEAR_COLOR, .clear_color = {0.01f, 0.011f, 0.014f}};
    camera.viewport = (vela_vec4){0};
    camera.target = self->target;
    if (at_scene && seen) {
        vela_transform pose =
            *(const vela_transform *)vela_component_get(graph, viewer, builtins->transform);
        if (!vela_component_set(graph, self->camera, builtins->transform, &pose, error))
            return false;
    } else if (!vela_orbit_apply(&self->orbit, frame->scene, self->camera, error)) {
        return false;
    }
    return vela_component_set(graph, self->camera, builtins->camera, &camera, error);
}

static void paint(void *user, vela_canvas *canvas)
{
    const vela_preview *self = user;
    if (self->target.id)
        vela_draw_sprite(canvas, &(vela_canvas_sprite){{self->target}, self->rect});
}

bool vela_preview_draw(vela_preview *self, const vela_workspace *workspace, const char *effect,
                       vela_error *fault)
{
    static const char *const names[] = {"Ball", "Box", "Ring", "In the scene"};
    const vela_frame *frame = workspace->frame;
    vela_error error;
    fault->message[0] = 0;
    if (self->has_failed)
        return false;
    for (vela_subject i = 0; effect && i <= VELA_SUBJECT_SCENE; i++) {
        if (i)
            vela_gui_same_line(0);
        if (vela_gui_toggle(names[i], self->subject == i))
            self->subject = i;
    }
    bool at_scene = !effect || self->subject == VELA_SUBJECT_SCENE;
    /* In a low panel it leaves room for the fields. */
    float share = fmaxf(fminf(0.4f * vela_gui_room().height / HEIGHT, 1), 0.3f);
    vela_gui_surface("Preview", (vela_vec2){roundf(WIDTH * share), roundf(HEIGHT * share)});
    vela_rect rect = vela_gui_item_rect();
    if (!at_scene && vela_gui_active())
        vela_orbit_control(&self->orbit, frame);
    bool ok = (vela_vertex_exists(vela_scene_graph(frame->scene), self->shape) ||
               build(self, frame, &error)) &&
              (!effect || dress(self, frame, effect, &error)) && aim(self, frame, at_scene, &error);
    if (!vela_report(workspace, ok, &error)) {
        vela_preview_rest(self, frame->app);
        self->has_failed = true;
        return false;
    }
    self->rect = rect;
    vela_gui_paint_with(paint, self);
    if (self->material.id)
        vela_renderer_try_effect(vela_app_renderer(frame->app), self->effect, fault);
    uint64_t before = self->revision;
    self->revision = vela_asset_failure(frame->assets, self->effect, &error)
                         ? vela_diagram_key(error.message)
                         : vela_asset_revision(frame->assets, self->effect);
    return self->revision != before;
}
