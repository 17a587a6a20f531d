/* vela run: a game that is all scripts. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vela/vela.h>

#include "cli/command.h"
#include "cli/model.h"

#define FRAME_DT (1.0f / 60)

typedef struct game {
    vela_app *app;
    vela_scripts *scripts;
    bool has_console;
    char typed[4096];
    size_t typed_length;
} game;

static void evaluate(game *self, const char *line)
{
    vela_error error;
    const char *value = vela_scripts_evaluate(self->scripts, line, &error);
    printf("%s\n", value ? value : error.message);
    fflush(stdout);
}

/* Evaluates the whole lines that have been typed, without waiting for more. */
static void serve_console(const vela_frame *frame, void *user)
{
    (void)frame;
    game *self = user;
    while (self->has_console && poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 0) > 0) {
        char next = '\n';
        self->has_console = read(STDIN_FILENO, &next, 1) == 1;
        if (next != '\n') {
            if (self->typed_length < sizeof self->typed)
                self->typed[self->typed_length++] = next;
            continue;
        }
        if (self->typed_length == sizeof self->typed) {
            printf("a line may have %zu bytes\n", sizeof self->typed - 1);
        } else if (self->typed_length) {
            self->typed[self->typed_length] = 0;
            evaluate(self, self->typed);
        }
        self->typed_length = 0;
    }
}

static vela_asset request_main(vela_assets *assets, const char *folder, const char *given,
                               vela_error *error)
{
    static const char *const usual[] = {"/main.ts", "/main.tsx", "/main.js", "/main.jsx",
                                        "/main.usda"};
    char path[4096];
    if (given) {
        snprintf(path, sizeof path, "%s%s", given[0] == '/' ? "" : "/", given);
        return vela_asset_request(assets, path, 0, error);
    }
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        vela_asset main = vela_asset_request(assets, usual[i], 0, error);
        if (main.id || error->code != VELA_ERROR_NOT_FOUND)
            return main;
    }
    vela_error_set(
        error, VELA_ERROR_NOT_FOUND,
        "%s has no main.ts, main.tsx, main.js, main.jsx or main.usda: name another with --main",
        folder);
    return (vela_asset){0};
}

static bool start(game *self, const char *folder, const char *path, vela_error *error)
{
    vela_assets *assets = vela_app_assets(self->app);
    vela_triggers_desc triggers = {.scene = vela_app_scene(self->app)};
    self->scripts = vela_scripts_create_bare(&(vela_scripts_desc){self->app}, error);
    if (!self->scripts || !cli_register_importers(assets, error) ||
        !vela_scripts_add_ui(self->scripts, self->app, NULL, error) ||
        !vela_scripts_add_triggers(self->scripts, &triggers, NULL, 0, error))
        return false;
    vela_asset main = request_main(assets, folder, path, error);
    if (!main.id)
        return false;
    bool is_prefab = vela_asset_expected_type(assets, main) == VELA_ASSET_PREFAB;
    vela_node_desc desc = {.name = "Main", .prefab = is_prefab ? main : (vela_asset){0}};
    vela_node node = vela_node_create(vela_app_scene(self->app), &desc, error);
    return node.id && (is_prefab || vela_scripts_attach(self->scripts, node, main, error));
}

/* So that a counted run gives the same picture on any machine. */
static bool finish_loading(vela_assets *assets, vela_error *error)
{
    while (vela_assets_update(assets, error)) {
        vela_load_progress progress = vela_assets_progress(assets);
        if (progress.finished == progress.total)
            return true;
        usleep(1000);
    }
    return false;
}

static bool run_frames(game *self, unsigned long frames, const char *output, vela_error *error)
{
    vela_app_view(self->app)->complete = true;
    while (frames-- && !vela_app_should_quit(self->app))
        if (!finish_loading(vela_app_assets(self->app), error) ||
            !vela_app_step(self->app, serve_console, self, error))
            return false;
    const vela_texture *picture = output ? vela_app_read_pixels(self->app, error) : NULL;
    if (output && !(picture && vela_texture_write_png(picture, output, error)))
        return false;
    if (vela_scripts_errors(self->scripts)[0])
        return vela_error_set(error, VELA_ERROR_FORMAT, "a script failed: see above");
    return true;
}

static unsigned long read_frames(const char *text)
{
    char *end;
    unsigned long frames = strtoul(text, &end, 10);
    if (text[0] < '1' || text[0] > '9' || *end)
        cli_misuse(&cli_run, "--frames takes a number from 1 up, not '%s'", text);
    return frames;
}

static bool run(int argc, char **argv, vela_error *error)
{
    const char *frames = NULL, *output = NULL, *main = NULL, *console = NULL;
    cli_syntax syntax = {
        .command = &cli_run,
        .least_operands = 1,
        .most_operands = 1,
        .options = {{"frames", "N", "run so many frames of 1/60 s, with no window", &frames},
                    {"output", "OUT.png", "write the last frame; default for --frames: 1", &output,
                     'o'},
                    {"main", "PATH", "the script or prefab to start with, within DIR", &main},
                    {"console", NULL, "evaluate each line of standard input in the game",
                     &console}},
    };
    const char *folder = cli_parse(&syntax, argc, argv)[0];
    unsigned long count = frames ? read_frames(frames) : output != NULL;
    const char *extension = output ? strrchr(output, '.') : ".png";
    if (!extension || strcasecmp(extension, ".png") != 0)
        cli_misuse(&cli_run, "the output is a PNG, but its name is '%s'", output);

    vela_app_desc desc = {.title = folder,
                          .assets = folder,
                          .headless = count,
                          .frame_dt = count ? FRAME_DT : 0,
                          .hot_reload = !count};
    game self = {.app = vela_app_create_bare(&desc, error), .has_console = console};
    bool done = self.app && start(&self, folder, main, error) &&
                (count ? run_frames(&self, count, output, error)
                       : vela_app_run(self.app, serve_console, &self, error));
    vela_app_destroy(self.app);
    return done;
}

const cli_command cli_run = {
    .name = "run",
    .synopsis = "DIR|PACK [OPTION...]",
    .summary = "run a scripted game",
    .details =
        "Runs main.ts, or another main, on a node called Main, with DIR as the assets. Saving\n"
        "a file shows the change at once. With --frames or -o there is no window, each frame\n"
        "waits for what is loading, and an error in a script gives an exit status of 1.",
    .run = run,
};
