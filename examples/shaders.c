/* A new shader module, the toon shader and a program in plain GLSL, all from the files in shaders/.
 * Save any of them while it runs.
 *
 *     shaders [PICTURE.png] */
#include <vela/vela.h>

static bool fill_scene(vela_app *app, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_scene *scene = vela_app_scene(app);
    const char *materials[] = {"/copper.material", "/copper.material", "/copper.material",
                               "/toon.material", "/ghost.material"};
    vela_asset ball = vela_mesh_sphere(assets, 0.5f, error);
    for (int i = 0; i < 5; i++) {
        vela_node_desc desc = {.position = {1.2f * (float)(i - 2), 0.5f, 0},
                               .mesh = ball,
                               .material = vela_asset_load(assets, materials[i], error)};
        vela_node node = vela_node_create(scene, &desc, error);
        /* The three copper balls are still one draw call. */
        if (i < 3)
            vela_node_set_value(scene, node, "shelter", &(float){0.4f * (float)i}, 1, error);
    }
    vela_material slate = vela_material_default();
    slate.base_color = (vela_vec4){0.08f, 0.08f, 0.1f, 1};
    vela_node_desc floor = {.mesh = vela_mesh_plane(assets, 40, 40, error),
                            .material = vela_material_create(assets, &slate, error)};
    vela_node_desc eye = {.position = {0, 3, 7}, .camera = &(vela_camera){vela_radians(17)}};
    vela_node_create(scene, &floor, error);
    vela_node_look_at(scene, vela_node_create(scene, &eye, error), (vela_vec3){0, 0.45f, 0});
    vela_asset weather = vela_asset_load(assets, "/weather.values", error);
    return !error->code && vela_renderer_use_values(vela_app_renderer(app), weather, error);
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    bool still = argc > 1;
    vela_app_desc desc = {
        "Shaders", 1080, 360, .headless = still, .assets = SHADERS_FOLDER, .hot_reload = !still};
    vela_app *app = vela_app_create(&desc, &error);
    const vela_texture *picture;
    bool ok = app && fill_scene(app, &error);
    if (ok && still)
        ok = vela_app_step(app, NULL, NULL, &error) &&
             (picture = vela_app_read_pixels(app, &error)) &&
             vela_texture_write_png(picture, argv[1], &error);
    else if (ok)
        ok = vela_app_run(app, NULL, NULL, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
