#include "tests/script/game.h"

#include <ftw.h>
#include <sys/stat.h>

static void write_log(void *user, vela_log_level level, const char *message)
{
    (void)level;
    test_game *game = user;
    pthread_mutex_lock(&game->lock);
    size_t length = strlen(game->log);
    snprintf(game->log + length, sizeof game->log - length, "%s\n", message);
    pthread_mutex_unlock(&game->lock);
}

vela_logger game_logger(test_game *game)
{
    return (vela_logger){write_log, game};
}

static void require(test_game *game, bool done)
{
    if (!done)
        fail_msg("%s", game->error.message);
}

test_game *game_create(test_game_desc desc)
{
    test_game *game = calloc(1, sizeof *game);
    assert_non_null(game);
    pthread_mutex_init(&game->lock, NULL);
    snprintf(game->top, sizeof game->top, "/tmp/vela script é XXXXXX");
    assert_non_null(mkdtemp(game->top));
    snprintf(game->folder, sizeof game->folder, "%s/game", game->top);
    assert_int_equal(mkdir(game->folder, 0700), 0);

    vela_error *error = &game->error;
    vela_logger logger = game_logger(game);
    const char *folder = desc.pack ? desc.pack : game->folder;
    if (desc.with_app) {
        vela_app_desc app = {.width = 320,
                             .height = 180,
                             .headless = true,
                             .frame_dt = GAME_DT,
                             .assets = folder,
                             .saves = game->top,
                             .workers = desc.workers,
                             .logger = logger};
        game->app = vela_app_create(&app, error);
        require(game, game->app);
        game->jobs = vela_app_jobs(game->app);
        game->assets = vela_app_assets(game->app);
        game->scene = vela_app_scene(game->app);
    } else {
        game->jobs = vela_jobs_create(&(vela_jobs_desc){desc.workers}, error);
        game->assets =
            vela_assets_create(&(vela_assets_desc){folder, game->jobs, .logger = logger}, error);
        require(game, game->assets && vela_default_importers_register(game->assets, error));
        game->scene = vela_scene_create(&(vela_scene_desc){game->assets}, error);
    }
    game->graph = vela_scene_graph(game->scene);
    vela_scripts_desc scripts = {game->app, game->scene, game->jobs,
                                 desc.time_limit ? desc.time_limit : 20, .logger = logger};
    game->scripts = (desc.pack ? vela_scripts_create_bare : vela_scripts_create)(&scripts, error);
    require(game, game->scripts && (!desc.watch || vela_assets_watch(game->assets, error)));
    return game;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void game_destroy(test_game *game)
{
    if (game->app) {
        vela_app_destroy(game->app);
    } else {
        vela_scripts_destroy(game->scripts);
        vela_scene_destroy(game->scene);
        vela_assets_destroy(game->assets);
        vela_jobs_destroy(game->jobs);
    }
    assert_int_equal(nftw(game->top, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    free(game);
}

void game_write(test_game *game, const char *name, const char *text)
{
    char path[512];
    snprintf(path, sizeof path, "%s/%s", game->folder, name);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

vela_node game_attach(test_game *game, const char *name, const char *path)
{
    vela_node node = vela_node_create(game->scene, &(vela_node_desc){name}, &game->error);
    vela_asset script = vela_asset_load(game->assets, path, &game->error);
    require(game, script.id && vela_scripts_attach(game->scripts, node, script, &game->error));
    return node;
}

vela_node game_run(test_game *game, const char *node, const char *text)
{
    char path[64];
    snprintf(path, sizeof path, "/%s.ts", node);
    game_write(game, path, text);
    return game_attach(game, node, path);
}

void game_edit(test_game *game, const char *name, const char *text, const char *path)
{
    game_write(game, name, text);
    vela_asset script = vela_asset_find(game->assets, path, &game->error);
    require(game, vela_asset_reload(game->assets, script, &game->error));
    vela_asset_wait(game->assets, script, NULL);
}

void game_step(test_game *game, int frames)
{
    vela_error *error = &game->error;
    while (frames--)
        require(game, game->app ? vela_app_step(game->app, NULL, NULL, error)
                                : vela_assets_update(game->assets, error) &&
                                      vela_scripts_step(game->scripts, GAME_DT, error) &&
                                      vela_scene_step(game->scene, game->jobs, GAME_DT, error));
}

const char *game_evaluate(test_game *game, const char *code)
{
    const char *value = vela_scripts_evaluate(game->scripts, code, &game->error);
    if (!value)
        vela_error_prefix(&game->error, "thrown");
    return value ? value : game->error.message;
}
