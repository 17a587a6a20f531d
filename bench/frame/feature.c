#include "bench/frame/feature.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/frame/report/pictures.h"
#include "bench/frame/report/profile.h"

#define SETTLING_SECONDS 0.6

/* clang-format off */
static const frame_feature *const features[] = {
    &frame_crowd,
    &frame_crowd_plain,
    &frame_lights,
    &frame_lights_deferred,
    &frame_terrain,
    &frame_terrain_high,
    &frame_terrain_defaults,
    &frame_sprites,
    &frame_canvas,
    &frame_models,
    &frame_swarm,
    &frame_city,
    &frame_particles,
    &frame_particles_sorted,
    &frame_emitters,
    &frame_emitters_moving,
    NULL,
};
/* clang-format on */

static double time_frame(vela_app *app, const frame_feature *feature, void *state)
{
    vela_error error;
    double start = bench_seconds();
    bench_require(vela_app_step(app, feature->update, state, &error), &error);
    vela_renderer_finish(vela_app_renderer(app));
    return (bench_seconds() - start) * 1e3;
}

static const uint8_t *draw_still(vela_app *app, bool full_detail)
{
    vela_error error;
    vela_app_view(app)->full_detail = full_detail;
    bench_require(vela_app_set_time_scale(app, 0, &error) && vela_app_step(app, NULL, NULL, &error),
                  &error);
    const vela_texture *picture = vela_app_read_pixels(app, &error);
    bench_require(picture, &error);
    return picture->pixels;
}

static void report_difference(bench_suite *suite, vela_app *app, const char *id, uint32_t size)
{
    uint8_t *reduced = bench_allocate(1, FRAME_PICTURE_BYTES);
    memcpy(reduced, draw_still(app, false), FRAME_PICTURE_BYTES);
    double percent = 100 * frame_picture_difference(reduced, draw_still(app, true));
    bench_report(suite, id, size, "%", &(bench_figure){"vela", percent}, 1);
    suite->failed |= !(percent < 1);
    free(reduced);
}

static void time_feature(bench_suite *suite, const frame_feature *feature, uint32_t size,
                         size_t frames, const char *folder)
{
    vela_error error;
    vela_app_desc desc = {
        .width = FRAME_WIDTH, .height = FRAME_HEIGHT, .headless = true, .frame_dt = 1.0f / 60};
    vela_app *app = vela_app_create(&desc, &error);
    bench_require(app, &error);
    void *state = feature->create(app, size);
    if (!state) {
        vela_app_destroy(app);
        return;
    }

    time_frame(app, feature, state);
    for (double end = bench_seconds() + SETTLING_SECONDS; bench_seconds() < end;)
        time_frame(app, feature, state);
    double *times = bench_allocate(frames, sizeof *times);
    for (size_t i = 0; i < frames; i++)
        times[i] = time_frame(app, feature, state);

    char id[64];
    snprintf(id, sizeof id, "%s-p99", feature->id);
    bench_report(suite, feature->id, size, "ms",
                 &(bench_figure){"vela", bench_median(times, frames)}, 1);
    bench_report(suite, id, size, "ms", &(bench_figure){"vela", times[frames * 99 / 100]}, 1);
    snprintf(id, sizeof id, "%s-triangles", feature->id);
    double triangles = (double)vela_renderer_statistics(vela_app_renderer(app)).triangles;
    bench_report(suite, id, size, "M", &(bench_figure){"vela", triangles / 1e6}, 1);
    if (folder) {
        const vela_texture *picture = vela_app_read_pixels(app, &error);
        bench_require(picture, &error);
        frame_picture_save(picture->pixels, folder, feature->id, size);
    }
    frame_profile(app, feature->id, feature->update, state);
    snprintf(id, sizeof id, "%s-difference", feature->id);
    if (bench_wants(suite, id))
        report_difference(suite, app, id, size);
    free(times);
    (feature->destroy ? feature->destroy : free)(state);
    vela_app_destroy(app);
}

void frame_time_features(bench_suite *suite, bool software, const char *folder)
{
    size_t frames = suite->rounds ? (size_t)suite->rounds : software ? 3 : FRAME_FEATURE_FRAMES;
    for (const frame_feature *const *feature = features; *feature; feature++) {
        if (!bench_wants(suite, (*feature)->id))
            continue;
        time_feature(suite, *feature, suite->size ? suite->size : (*feature)->size / 10, frames,
                     folder);
        if (!suite->size && !software)
            time_feature(suite, *feature, (*feature)->size, frames, folder);
    }
}
