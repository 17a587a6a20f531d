/* Times a UI's update: from before the frame's scripts until its canvas has been drawn on. That is
 * React, Yoga, measuring text and making quads, and leaves out the renderer. */
#include "bench/script/ui/ui.h"

#include <stdio.h>
#include <stdlib.h>
#include <vela/vela.h>

#define WARM_FRAMES 150 /* For the compilers of JavaScript and WebAssembly. */
#define ROUNDS 61

typedef struct stopwatch {
    vela_app *app;
    vela_scripts *scripts;
    double started, seconds;
} stopwatch;

static void start(const vela_frame *frame, void *user)
{
    (void)frame;
    ((stopwatch *)user)->started = bench_seconds();
}

static void stop(const vela_frame *frame, void *user)
{
    (void)frame;
    stopwatch *watch = user;
    watch->seconds = bench_seconds() - watch->started;
}

static void open_table(stopwatch *watch)
{
    vela_error error = {0};
    vela_app_desc desc = {.width = 320, .height = 180, .headless = true, .assets = UI_FOLDER};
    watch->app = vela_app_create(&desc, &error);
    bench_require(watch->app, &error);
    watch->scripts = vela_scripts_create(&(vela_scripts_desc){watch->app}, &error);
    bench_require(watch->scripts, &error);
    /* Modules' hooks run in the order in which they were added. */
    vela_script_module first = {"start", .user = watch, .before = start};
    vela_script_module last = {"stop", .user = watch, .after = stop};
    vela_scripts_add_module(watch->scripts, &first, &error);
    vela_scripts_add_ui(watch->scripts, watch->app, NULL, &error);
    vela_scripts_add_module(watch->scripts, &last, &error);
    vela_node_desc camera = {.camera = &(vela_camera){.clear = VELA_CLEAR_COLOR, .no_post = true}};
    vela_node node = vela_node_create(vela_app_scene(watch->app), &camera, &error);
    vela_asset script = vela_asset_load(vela_app_assets(watch->app), "/table.tsx", &error);
    bench_require(!error.code && vela_scripts_attach(watch->scripts, node, script, &error) &&
                      vela_app_step(watch->app, NULL, NULL, &error),
                  &error);
}

/* Reading the picture ends the drawing, which a software driver would do beside the next frame. */
static double run_frame(stopwatch *watch, const char *name, uint32_t size)
{
    vela_error error = {0};
    char json[64];
    snprintf(json, sizeof json, "[\"%s\", %u]", name, size);
    bench_require((!name[0] || vela_scripts_emit(watch->scripts, "bench", json, &error)) &&
                      vela_app_step(watch->app, NULL, NULL, &error) &&
                      vela_app_read_pixels(watch->app, &error),
                  &error);
    return watch->seconds * 1e3;
}

static void time_case(bench_suite *suite, stopwatch *watch, const char *id, bool idle,
                      uint32_t size)
{
    vela_renderer *renderer = vela_app_renderer(watch->app);
    int rounds = suite->rounds ? suite->rounds : ROUNDS;
    double *times = bench_allocate((size_t)rounds, sizeof *times);
    run_frame(watch, "reset", size);
    for (int frame = size > 1000 ? -WARM_FRAMES / 10 : -WARM_FRAMES; frame < rounds; frame++) {
        double time = run_frame(watch, idle ? "" : id, size);
        times[frame < 0 ? 0 : frame] = time;
    }
    bool drew = vela_renderer_2d_statistics(renderer).uploaded_bytes > 0;
    suite->failed |= drew == idle || vela_scripts_errors(watch->scripts)[0];
    bench_figure figure = {"vela", bench_median(times, (size_t)rounds)};
    bench_report(suite, id, size, "ms", &figure, 1);
    free(times);
}

void bench_ui(bench_suite *suite)
{
    static const char *const ids[] = {"ui-idle",   "ui-one", "ui-render",
                                      "ui-colors", "ui-all", "ui-mount"};
    stopwatch watch = {0};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        if (!bench_wants(suite, ids[i]))
            continue;
        if (!watch.app)
            open_table(&watch);
        time_case(suite, &watch, ids[i], i == 0, suite->size ? suite->size : 1000);
    }
    vela_app_destroy(watch.app);
}
