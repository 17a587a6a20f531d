/* Fountains of particles a few pixels wide, all in view. The size is the number of particles. */
#include <math.h>
#include <stdlib.h>
#include <vela/particles.h>

#include "bench/frame/feature.h"

typedef struct fountains {
    uint32_t count;
    vela_node nodes[];
} fountains;

static vela_vec3 place_of(const fountains *f, uint32_t i, double time)
{
    float radius = 12 * sqrtf(((float)i + 0.5f) / (float)f->count), angle = 2.39996f * (float)i;
    float swerve = (float)(3 * time) + angle;
    return (vela_vec3){radius * cosf(angle) + cosf(swerve), 0, radius * sinf(angle) + sinf(swerve)};
}

static void *create(vela_app *app, uint32_t size, uint32_t each, bool additive)
{
    vela_error error;
    vela_scene *scene = vela_app_scene(app);
    vela_node camera = vela_node_create(
        scene, &(vela_node_desc){.position = {0, 12, 26}, .camera = &(vela_camera){0}}, &error);
    bench_require(camera.id, &error);
    vela_node_look_at(scene, camera, (vela_vec3){0, 2, 0});
    uint32_t count = (size + each - 1) / each;
    fountains *f = bench_allocate(1, sizeof *f + count * sizeof *f->nodes);
    f->count = count;
    vela_emitter emitter = {.rate = (float)size / (float)count / 2,
                            .prewarm = true,
                            .lifetime = 2,
                            .direction = {0, 1, 0},
                            .spread = 0.3f,
                            .speed = 11,
                            .speed_variation = 0.3f,
                            .gravity = {0, -9.8f, 0},
                            .drag = 0.2f,
                            .size = 0.08f,
                            .color = {1, 0.6f, 0.1f, 0.5f},
                            .end_color = {0.1f, 0.3f, 1, 0.5f},
                            .additive = additive,
                            .lit = !additive};
    for (uint32_t i = 0; i < count; i++) {
        f->nodes[i] =
            vela_node_create(scene, &(vela_node_desc){.position = place_of(f, i, 0)}, &error);
        bench_require(vela_node_set_emitter(scene, f->nodes[i], &emitter, &error), &error);
    }
    return f;
}

static void *create_additive(vela_app *app, uint32_t size)
{
    return create(app, size, 10000, true);
}

static void *create_sorted(vela_app *app, uint32_t size)
{
    return create(app, size, 10000, false);
}

static void *create_small(vela_app *app, uint32_t size)
{
    return create(app, size, 100, true);
}

static void swerve(const vela_frame *frame, void *user)
{
    const fountains *f = user;
    for (uint32_t i = 0; i < f->count; i++)
        vela_node_set_position(frame->scene, f->nodes[i], place_of(f, i, frame->time));
}

const frame_feature frame_particles = {"frame-particles", 1000000, create_additive};
const frame_feature frame_particles_sorted = {"frame-particles-sorted", 1000000, create_sorted};
const frame_feature frame_emitters = {"frame-emitters", 1000000, create_small};
const frame_feature frame_emitters_moving = {"frame-emitters-moving", 1000000, create_small,
                                             swerve};
