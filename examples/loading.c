/* Loads models in the background, shows each when it is ready, and again whenever it is saved.
 *
 *     loading FOLDER /ship.glb /props/crate.gltf ... */
#include <stdio.h>
#include <vela/vela.h>

static void update(const vela_frame *frame, void *user)
{
    uint32_t *shown = user;
    vela_load_progress now = vela_assets_progress(frame->assets);
    if (now.finished && now.finished != *shown)
        printf("%u of %u files, %u failed\n", now.finished, now.total, now.failed);
    *shown = now.finished;
}

static bool add_models(vela_app *app, char **paths, int count, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    for (int i = 0; i < count; i++) {
        /* Neither call waits. Earlier models have the higher priority. */
        vela_asset model = vela_asset_request(assets, paths[i], -i, error);
        vela_node_desc node = {.prefab = model, .position.x = 3.0f * (float)i};
        if (!model.id || !vela_node_create(vela_app_scene(app), &node, error).id)
            return false;
        vela_asset_release(assets, model, NULL); /* The node keeps it for as long as it lives. */
    }
    /* The default camera would frame only the first to arrive. */
    vela_node_desc eye = {.camera = &(vela_camera){0},
                          .position = {1.5f * (float)(count - 1), 1, 4 + 2 * (float)count}};
    return vela_node_create(vela_app_scene(app), &eye, error).id;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fprintf(stderr, "usage: %s FOLDER MODEL...\n", argv[0]);
        return 2;
    }
    vela_error error = {0};
    vela_app_desc desc = {.title = "Loading", .assets = argv[1], .hot_reload = true};
    vela_app *app = vela_app_create(&desc, &error);
    uint32_t shown = 0;
    bool ok = app && add_models(app, argv + 2, argc - 2, &error) &&
              vela_app_run(app, update, &shown, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
