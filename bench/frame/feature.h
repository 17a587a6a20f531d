/* Rows that time one feature of Vela against the length of a frame, with no peer. */
#ifndef VELA_BENCH_FRAME_FEATURE_H
#define VELA_BENCH_FRAME_FEATURE_H

#include <vela/app.h>

#include "bench/frame/workload.h"
#include "bench/harness/harness.h"

#define FRAME_FEATURE_FRAMES 200

typedef struct frame_feature {
    const char *id;
    uint32_t size; /* It also runs at a tenth of this. */
    /* Fills an empty app, or exits. Returns what `update` is given, or NULL if an input is missing.
     */
    void *(*create)(vela_app *app, uint32_t size);
    vela_update_function *update; /* May be NULL. */
    void (*destroy)(void *state); /* Before the app is destroyed. Default: free. */
} frame_feature;

extern const frame_feature frame_crowd, frame_crowd_plain, frame_sprites, frame_canvas;
extern const frame_feature frame_lights, frame_lights_deferred, frame_terrain, frame_terrain_high,
    frame_terrain_defaults;
extern const frame_feature frame_city, frame_models, frame_swarm;
extern const frame_feature frame_particles, frame_particles_sorted, frame_emitters,
    frame_emitters_moving;

/* Reports each feature's median frame with glFinish, and as ID-p99 its 99th percentile. `folder`,
 * if not NULL, receives the last picture of each. */
void frame_time_features(bench_suite *suite, bool software, const char *folder);

#endif
