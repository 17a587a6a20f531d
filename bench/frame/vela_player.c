/* The workload as a game would write it on Vela. */
#include <stdlib.h>
#include <string.h>
#include <vela/vela.h>

#include "bench/frame/player.h"
#include "bench/harness/harness.h"

typedef struct vela_player {
    frame_player player;
    vela_app *app;
    vela_node *spinning;
    uint32_t spinning_count;
    vela_quat rotation;
} vela_player;

static vela_asset make_mesh(vela_assets *assets, const frame_mesh *mesh)
{
    vela_error error = {0};
    vela_primitive primitive = {.vertex_count = mesh->vertex_count,
                                .index_count = mesh->index_count,
                                .indices = mesh->indices,
                                .positions = mesh->positions,
                                .normals = mesh->normals};
    vela_asset asset = vela_mesh_create(assets, &(vela_mesh){&primitive, 1}, &error);
    bench_require(asset.id, &error);
    return asset;
}

static vela_asset make_material(vela_assets *assets, vela_vec3 color)
{
    vela_error error = {0};
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){color.x, color.y, color.z, 1};
    material.specular = 0;
    vela_asset asset = vela_material_create(assets, &material, &error);
    bench_require(asset.id, &error);
    return asset;
}

static vela_node add_node(vela_app *app, const vela_node_desc *desc)
{
    vela_error error;
    vela_node node = vela_node_create(vela_app_scene(app), desc, &error);
    bench_require(node.id, &error);
    return node;
}

static void add_trees(vela_player *self, const frame_workload *workload)
{
    vela_asset meshes[FRAME_MESHES], materials[FRAME_MATERIALS];
    for (int i = 0; i < FRAME_MESHES; i++)
        meshes[i] = make_mesh(vela_app_assets(self->app), &workload->meshes[i]);
    for (int i = 0; i < FRAME_MATERIALS; i++)
        materials[i] = make_material(vela_app_assets(self->app), workload->colors[i]);

    self->spinning = bench_allocate(workload->tree_count, sizeof *self->spinning);
    for (uint32_t tree = 0; tree < workload->tree_count; tree++) {
        vela_node nodes[FRAME_TREE_OBJECTS];
        for (int place = 0; place < FRAME_TREE_OBJECTS; place++) {
            frame_object object = frame_workload_object(workload, tree, place);
            vela_node_desc desc = {.parent = place ? nodes[object.parent] : (vela_node){0},
                                   .position = object.position,
                                   .mesh = meshes[object.mesh],
                                   .material = materials[object.material]};
            nodes[place] = add_node(self->app, &desc);
        }
        self->spinning[self->spinning_count++] = nodes[FRAME_SPINNING_BRANCH];
    }
}

static void add_camera_and_sun(vela_app *app, const frame_workload *workload)
{
    vela_vec3 up = {0, 1, 0};
    vela_light sun = {VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, .intensity = VELA_PI * workload->sun};
    vela_quat down_the_rays = vela_quat_look(vela_vec3_scale(workload->to_sun, -1), up);
    add_node(app, &(vela_node_desc){.rotation = down_the_rays, .light = &sun});

    vela_camera camera = {.field_of_view = workload->field_of_view,
                          .near_distance = workload->near_distance,
                          .far_distance = workload->far_distance};
    vela_quat inwards = vela_quat_look(vela_vec3_scale(workload->eye, -1), up);
    add_node(app,
             &(vela_node_desc){.position = workload->eye, .rotation = inwards, .camera = &camera});

    float ambient = workload->ambient;
    vela_view *view = vela_app_view(app);
    view->samples = 1;
    view->tone_mapping = VELA_TONE_MAPPING_NONE;
    view->background.enabled = true;
    view->ambient = (vela_optional_color){true, {ambient, ambient, ambient}};
}

static void spin(const vela_frame *frame, void *user)
{
    const vela_player *self = user;
    for (uint32_t i = 0; i < self->spinning_count; i++)
        vela_node_set_rotation(frame->scene, self->spinning[i], self->rotation);
}

static void wait(frame_player *player)
{
    vela_renderer_finish(vela_app_renderer(((vela_player *)player)->app));
}

static void draw(frame_player *player, const frame_order *order)
{
    vela_player *self = (vela_player *)player;
    vela_error error;
    self->rotation = vela_quat_axis_angle((vela_vec3){0, 1, 0}, order->angle);
    bench_require(vela_app_step(self->app, order->spin ? spin : NULL, self, &error), &error);
    if (order->finish)
        wait(player);
    if (order->rgba) {
        const vela_texture *picture = vela_app_read_pixels(self->app, &error);
        bench_require(picture, &error);
        memcpy(order->rgba, picture->pixels, (size_t)FRAME_WIDTH * FRAME_HEIGHT * 4);
    }
}

static void destroy(frame_player *player)
{
    vela_player *self = (vela_player *)player;
    vela_app_destroy(self->app);
    free(self->spinning);
    free(self);
}

frame_player *frame_vela_create(const frame_workload *workload)
{
    vela_error error;
    vela_player *self = bench_allocate(1, sizeof *self);
    self->player = (frame_player){draw, wait, destroy};
    vela_app_desc desc = {.width = FRAME_WIDTH, .height = FRAME_HEIGHT, .headless = true};
    self->app = vela_app_create_bare(&desc, &error);
    bench_require(self->app, &error);
    add_trees(self, workload);
    add_camera_and_sun(self->app, workload);
    return &self->player;
}
