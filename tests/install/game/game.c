/* Loads two models, one of which needs vela-convert, and checks that they were drawn. */
#include <vela/vela.h>

static bool spawn(vela_app *app, const char *path, vela_error *error)
{
    vela_asset model = vela_asset_load(vela_app_assets(app), path, error);
    return model.id && vela_scene_spawn(vela_app_scene(app), model, (vela_node){0}, error);
}

static bool play(vela_app *app, vela_error *error)
{
    if (!spawn(app, "/triangle.gltf", error) || !spawn(app, "/triangle.obj", error) ||
        !vela_app_step(app, NULL, NULL, error))
        return false;
    return vela_renderer_statistics(vela_app_renderer(app)).triangles == 2 ||
           vela_error_set(error, VELA_ERROR_NOT_FOUND, "the triangles were not drawn");
}

int main(void)
{
    vela_error error = {0};
    vela_app_desc desc = {.width = 64, .height = 64, .headless = true, .assets = "."};
    vela_app *app = vela_app_create(&desc, &error);
    bool ok = app && play(app, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
