/* Walk with W, A, S and D, and jump with the space bar: up the stairs, onto the ferry and over to
 * the ring. Hold C to see the colliders. */
#include <math.h>
#include <vela/vela.h>

typedef struct game {
    vela_node player, ferry;
} game;

static void step(const vela_frame *frame, void *user)
{
    const game *self = user;
    vela_scene *scene = frame->scene;
    vela_node_set_position(scene, self->ferry,
                           (vela_vec3){2.5f + 1.5f * sinf((float)frame->time), 1.4f, -5});
    vela_node_rotate(scene, self->ferry, (vela_vec3){0, 1, 0}, 0.5f * frame->dt);

    vela_character *hero = vela_node_character(scene, self->player);
    vela_vec3 way = {vela_key_axis(frame->input, VELA_KEY_A, VELA_KEY_D), 0,
                     vela_key_axis(frame->input, VELA_KEY_W, VELA_KEY_S)};
    hero->walk = vela_vec3_scale(vela_vec3_normalize(way), 4);
    if (hero->grounded && vela_key_pressed(frame->input, VELA_KEY_SPACE))
        hero->velocity.y = 6;
    const vela_collision *collision =
        vela_collision_step(scene, vela_app_jobs(frame->app), frame->dt, frame->error);

    vela_touches touches = vela_collision_touches(collision);
    for (uint32_t i = 0; i < touches.count; i++)
        if (touches.items[i].phase == VELA_TOUCH_ENTER)
            vela_node_destroy(scene, touches.items[i].trigger, frame->error);

    if (vela_node_world_position(scene, self->player).y < -10)
        vela_node_teleport(scene, self->player, (vela_vec3){0, 2, 0});
}

static void update(const vela_frame *frame, void *user)
{
    const game *self = user;
    if (vela_key_held(frame->input, VELA_KEY_C))
        vela_debug_colliders(vela_app_renderer(frame->app),
                             vela_scene_collision(frame->scene, NULL, frame->error),
                             vela_node_world_position(frame->scene, self->player), 20);
}

static vela_node add_block(vela_scene *scene, vela_vec3 at, vela_vec3 size, vela_error *error)
{
    vela_asset mesh = vela_mesh_box(vela_scene_assets(scene), size.x, size.y, size.z, error);
    vela_node node =
        vela_node_create(scene, &(vela_node_desc){.position = at, .mesh = mesh}, error);
    vela_node_set_collider(scene, node, &(vela_collider){VELA_COLLIDER_BOX, size}, error);
    return node;
}

int main(void)
{
    vela_error error = {0};
    vela_app *app =
        vela_app_create(&(vela_app_desc){.title = "Playground", .fixed_update = step}, &error);
    if (!app)
        return vela_error_print(&error);
    vela_scene *scene = vela_app_scene(app);
    vela_assets *assets = vela_app_assets(app);

    game self = {.ferry = add_block(scene, (vela_vec3){0}, (vela_vec3){3, 0.2f, 3}, &error)};
    add_block(scene, (vela_vec3){0, -0.5f, 0}, (vela_vec3){24, 1, 24}, &error);
    for (int i = 0; i < 6; i++)
        add_block(scene, (vela_vec3){-2.5f, 0.125f + 0.25f * (float)i, -3.5f - 0.3f * (float)i},
                  (vela_vec3){3, 0.25f, 5 - 0.6f * (float)i}, &error);
    vela_node_desc mound = {.position = {6, 0.75f, -1},
                            .mesh = vela_mesh_cone(assets, 2.5f, 1.5f, &error)};
    vela_node_set_collider(scene, vela_node_create(scene, &mound, &error), &(vela_collider){0},
                           &error);
    vela_node_desc ring = {.position = {6, 2.6f, -5},
                           .mesh = vela_mesh_torus(assets, 0.4f, 0.1f, &error)};
    vela_node_set_collider(scene, vela_node_create(scene, &ring, &error),
                           &(vela_collider){VELA_COLLIDER_SPHERE, .trigger = true}, &error);

    self.player = vela_node_create(scene, NULL, &error);
    vela_node_set_character(scene, self.player, &(vela_character){.gravity = 18}, &error);
    vela_node_create(scene,
                     &(vela_node_desc){.parent = self.player,
                                       .position = {0, 0.9f, 0},
                                       .mesh = vela_mesh_capsule(assets, 0.4f, 1.8f, &error)},
                     &error);
    vela_node_create(
        scene,
        &(vela_node_desc){.parent = self.player,
                          .position = {0, 5, 8},
                          .rotation = vela_quat_axis_angle((vela_vec3){1, 0, 0}, -0.4f),
                          .camera = &(vela_camera){0}},
        &error);

    bool ok = !error.code && vela_app_run(app, update, &self, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
