/* The frame scene under its sun, with a moving point light for every ten objects. */
#include <vela/vela.h>

#include "bench/frame/feature.h"
#include "bench/frame/trees.h"

#include <math.h>
#include <stdlib.h>

#define RANGE 8.0f

typedef struct lamp {
    vela_node node;
    vela_vec3 home;
    float phase;
} lamp;

typedef struct lights {
    frame_trees *trees;
    float time;
    uint32_t count;
    lamp lamps[];
} lights;

static void *create_forward(vela_app *app, uint32_t size)
{
    lights *self = bench_allocate(1, sizeof *self + size * sizeof(lamp));
    frame_workload *workload = frame_workload_create(10 * size);
    self->trees = frame_trees_create(app, workload);
    uint64_t random = 1;
    for (; self->count < size; self->count++) {
        vela_vec3 root =
            frame_workload_object(workload, self->count % workload->tree_count, 0).position;
        float hue = random_between(&random, 0, 2 * VELA_PI);
        vela_vec3 color = {1 + cosf(hue), 1 + cosf(hue + 2.1f), 1 + cosf(hue + 4.2f)};
        vela_light light = {VELA_LIGHT_POINT, color, .intensity = 5, .range = RANGE};
        vela_error error;
        lamp *added = &self->lamps[self->count];
        added->node =
            vela_node_create(vela_app_scene(app), &(vela_node_desc){.light = &light}, &error);
        bench_require(added->node.id, &error);
        added->home = root;
        added->home.x += random_between(&random, -RANGE, RANGE);
        added->home.z += random_between(&random, -RANGE, RANGE);
        added->home.y = random_between(&random, 2, 4);
        added->phase = random_between(&random, 0, 2 * VELA_PI);
    }
    free(workload);
    return self;
}

static void *create_deferred(vela_app *app, uint32_t size)
{
    vela_error error;
    bench_require(vela_renderer_use_builtin_pipeline(vela_app_renderer(app), "deferred", &error),
                  &error);
    return create_forward(app, size);
}

static void update(const vela_frame *frame, void *state)
{
    lights *self = state;
    self->time += frame->dt;
    frame_trees_spin(self->trees, frame->scene, self->time);
    for (const lamp *at = self->lamps; at < self->lamps + self->count; at++) {
        vela_vec3 swing = {2 * cosf(self->time + at->phase), 0, 2 * sinf(self->time + at->phase)};
        vela_node_set_position(frame->scene, at->node, vela_vec3_add(at->home, swing));
    }
}

static void destroy(void *state)
{
    free(((lights *)state)->trees);
    free(state);
}

const frame_feature frame_lights = {"frame-lights", 1000, create_forward, update, destroy};
const frame_feature frame_lights_deferred = {"frame-lights-deferred", 1000, create_deferred, update,
                                             destroy};
