#include "tests/app/sound/game.h"

#include <vela/loading.h>

static void keep_warning(void *user, vela_log_level level, const char *message)
{
    fixture *test = user;
    if (level != VELA_LOG_INFO)
        snprintf(test->warning, sizeof test->warning, "%s", message);
}

vela_app *open_game(fixture *test, const char *pack)
{
    vela_app_desc desc = {.width = 8,
                          .height = 8,
                          .headless = true,
                          .assets = pack ? fixture_path(test, pack) : test->folder,
                          .workers = VELA_NO_WORKERS,
                          .allocator = test_allocator(&test->memory),
                          .logger = {keep_warning, test}};
    desc.frame_dt = DT;
    vela_app *app = (pack ? vela_app_create_bare : vela_app_create)(&desc, NULL);
    assert_non_null(app);
    return app;
}

void run_frames(vela_app *app, int count)
{
    while (count--)
        assert_true(vela_assets_update(app->assets, NULL) &&
                    vela_scene_update(app->scene, NULL, NULL) &&
                    vela_app_sound_update(app, DT, NULL));
}

vela_asset add_tone(fixture *test, vela_app *app, const char *path, tone wanted)
{
    write_tone(test, path + 1, wanted);
    return must_load(app->assets, path);
}
