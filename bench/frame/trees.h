/* The workload as a game would write it on Vela. */
#ifndef VELA_BENCH_FRAME_TREES_H
#define VELA_BENCH_FRAME_TREES_H

#include <vela/app.h>

#include "bench/frame/workload.h"

typedef struct frame_trees {
    vela_node camera, sun;
    uint32_t count;
    vela_node spinning[]; /* One branch of each. */
} frame_trees;

/* Adds the trees, the camera and the sun to an app's scene, or exits. The caller frees it. */
frame_trees *frame_trees_create(vela_app *app, const frame_workload *workload);
void frame_trees_spin(const frame_trees *trees, vela_scene *scene, float angle);
/* As the peers draw: no shadows, sky, post or MSAA. */
void frame_use_plain_view(vela_app *app, float ambient);

#endif
