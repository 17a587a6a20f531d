/* A fire of three emitters. Space throws a firework. Given the path of a PNG, it writes a frame
 * there. */
#include <math.h>
#include <vela/vela.h>

static const vela_emitter FLAMES = {.rate = 110,
                                    .prewarm = true,
                                    .shape = VELA_EMITTER_DISC,
                                    .radius = 0.3f,
                                    .lifetime = 0.95f,
                                    .lifetime_variation = 0.5f,
                                    .speed = -0.3f,
                                    .gravity = {0, 3.2f, 0},
                                    .turbulence = 0.07f,
                                    .spin = 2,
                                    .size = 0.45f,
                                    .middle_size = 0.42f,
                                    .end_size = 0.12f,
                                    .size_variation = 0.4f,
                                    .color = {0.9f, 0.5f, 0.03f, 1},
                                    .middle_color = {1.1f, 0.28f, 0.005f, 1},
                                    .end_color = {0.7f, 0.06f, 0, 1},
                                    .fade_in = 0.2f,
                                    .billow = 1,
                                    .additive = true};
static const vela_emitter SMOKE = {.rate = 12,
                                   .prewarm = true,
                                   .radius = 0.15f,
                                   .lifetime = 5,
                                   .lifetime_variation = 0.3f,
                                   .direction = {0, 1, 0},
                                   .spread = 0.25f,
                                   .speed = 1.2f,
                                   .gravity = {0.3f, 0.35f, 0},
                                   .drag = 0.7f,
                                   .turbulence = 0.15f,
                                   .spin = 0.5f,
                                   .size = 0.4f,
                                   .end_size = 2.4f,
                                   .color = {0.1f, 0.1f, 0.1f, 0.6f},
                                   .end_color = {0.5f, 0.5f, 0.5f, 0.2f},
                                   .fade_in = 0.2f,
                                   .billow = 1,
                                   .lit = true};
static const vela_emitter EMBERS = {.rate = 30,
                                    .prewarm = true,
                                    .radius = 0.25f,
                                    .lifetime = 2.2f,
                                    .lifetime_variation = 0.6f,
                                    .direction = {0, 1, 0},
                                    .spread = 0.6f,
                                    .speed = 3,
                                    .speed_variation = 0.6f,
                                    .gravity = {0.5f, 0.4f, 0},
                                    .drag = 1.2f,
                                    .turbulence = 0.25f,
                                    .size = 0.02f,
                                    .color = {30, 10, 2, 1},
                                    .end_color = {8, 0.8f, 0.1f, 1},
                                    .stretch = 0.04f,
                                    .additive = true};
static const vela_emitter FIREWORK = {.lifetime = 1.6f,
                                      .lifetime_variation = 0.4f,
                                      .speed = 5,
                                      .speed_variation = 0.4f,
                                      .gravity = {0, -3, 0},
                                      .drag = 2.5f,
                                      .size = 0.03f,
                                      .color = {1, 5, 16, 1},
                                      .end_color = {6, 0.5f, 8, 1},
                                      .stretch = 0.12f,
                                      .additive = true};

static void build_camp(vela_app *app, vela_error *error)
{
    vela_scene *scene = vela_app_scene(app);
    vela_assets *assets = vela_app_assets(app);
    vela_material dark = vela_material_default();
    dark.base_color = (vela_vec4){0.16f, 0.12f, 0.09f, 1};
    vela_node_desc desc = {.mesh = vela_mesh_plane(assets, 400, 400, error),
                           .material = vela_material_create(assets, &dark, error)};
    vela_node_create(scene, &desc, error);
    desc.mesh = vela_mesh_sphere(assets, 0.14f, error);
    for (int i = 0; i < 13; i++) {
        float angle = 2 * VELA_PI * (float)i / 13;
        desc.position = (vela_vec3){0.62f * cosf(angle), 0.04f, 0.62f * sinf(angle)};
        vela_node_create(scene, &desc, error);
    }
    vela_light glow = {VELA_LIGHT_POINT, {1, 0.45f, 0.15f}, 5, .range = 9};
    vela_node_create(scene, &(vela_node_desc){.position = {0, 0.6f, 0}, .light = &glow}, error);
    vela_light sun = {VELA_LIGHT_DIRECTIONAL, {1, 0.7f, 0.5f}, 1};
    desc = (vela_node_desc){.position = {-10, 0.8f, 4}, .light = &sun};
    vela_node_look_at(scene, vela_node_create(scene, &desc, error), (vela_vec3){0});
    desc = (vela_node_desc){.position = {0, 1.3f, 4.8f}, .camera = &(vela_camera){0}};
    vela_node_look_at(scene, vela_node_create(scene, &desc, error), (vela_vec3){0, 1.7f, 0});
    vela_app_view(app)->bloom = 0.15f;
}

static void update(const vela_frame *frame, void *user)
{
    (void)user;
    if (vela_key_pressed(frame->input, VELA_KEY_SPACE))
        vela_particles_burst(frame->scene, &FIREWORK, (vela_vec3){-3.2f, 3.5f, -3}, 400,
                             frame->error);
}

static bool save_picture(vela_app *app, const char *png, vela_error *error)
{
    vela_input_inject_key(vela_app_input(app), VELA_KEY_SPACE, true);
    const vela_texture *picture;
    return vela_app_step(app, update, NULL, error) &&
           (picture = vela_app_read_pixels(app, error)) &&
           vela_texture_write_png(picture, png, error);
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    vela_app_desc desc = {
        .title = "Campfire", .headless = argc > 1, .frame_dt = argc > 1 ? 0.5f : 0};
    vela_app *app = vela_app_create(&desc, &error);
    if (!app)
        return vela_error_print(&error);
    build_camp(app, &error);

    vela_scene *scene = vela_app_scene(app);
    const vela_emitter *emitters[] = {&FLAMES, &EMBERS, &SMOKE};
    const float heights[] = {0.1f, 0.3f, 0.6f};
    for (int i = 0; i < 3; i++) {
        vela_node node =
            vela_node_create(scene, &(vela_node_desc){.position.y = heights[i]}, &error);
        vela_node_set_emitter(scene, node, emitters[i], &error);
    }

    bool ok = !error.code && (argc > 1 ? save_picture(app, argv[1], &error)
                                       : vela_app_run(app, update, NULL, &error));
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
