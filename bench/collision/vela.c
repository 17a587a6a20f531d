#include <math.h>
#include <stdlib.h>
#include <vela/collision.h>
#include <vela/terrain.h>

#include "bench/collision/workload.h"

typedef struct level {
    const workload *work;
    vela_scene *scene;
    const vela_collision *collision;
    vela_node *things, *walkers;
    uint32_t runs;
    double sum;
} level;

static void add_hills(vela_scene *scene, const workload *work, vela_error *error)
{
    size_t count = (size_t)work->side * work->side;
    vela_vec4 *pixels = bench_allocate(count, sizeof *pixels);
    for (size_t i = 0; i < count; i++)
        pixels[i].x = work->heights[i];
    vela_texture map = {work->side, work->side, VELA_PIXELS_RGBA32F, pixels};
    float size = (float)work->side - 1;
    vela_terrain hills = {vela_texture_create(vela_scene_assets(scene), &map, error),
                          {size, HILL_HEIGHT, size}};
    vela_node node = vela_node_create(scene, NULL, error);
    vela_node_set_terrain(scene, node, &hills, error);
    vela_node_set_collider(scene, node, &(vela_collider){0}, error);
    free(pixels);
}

static void *create(const void *input)
{
    const workload *work = input;
    vela_error error = {0};
    vela_assets *assets = vela_assets_create(&(vela_assets_desc){0}, &error);
    vela_scene *scene = vela_scene_create(&(vela_scene_desc){assets}, &error);
    bench_require(assets && scene, &error);
    level *self = bench_allocate(1, sizeof *self);
    *self = (level){work, scene, .things = bench_allocate(work->thing_count, sizeof(vela_node)),
                    bench_allocate(work->count, sizeof(vela_node))};
    add_hills(scene, work, &error);
    vela_mesh rock = {
        &(vela_primitive){.vertex_count = work->rock_corners, .positions = work->rock}, 1};
    const vela_collider kinds[] = {{VELA_COLLIDER_BOX, {1.5f, 1.5f, 1.5f}},
                                   {VELA_COLLIDER_SPHERE, .radius = 0.75f},
                                   {.mesh = vela_mesh_create(assets, &rock, &error)}};
    for (uint32_t i = 0; i < work->thing_count; i++) {
        vela_node_desc desc = {.position = work->things[i].position, work->things[i].rotation};
        self->things[i] = vela_node_create(scene, &desc, &error);
        vela_node_set_collider(scene, self->things[i], &kinds[i % 3], &error);
    }
    for (uint32_t i = 0; work->job == JOB_WALKS && i < work->count; i++) {
        self->walkers[i] =
            vela_node_create(scene, &(vela_node_desc){.position = work->starts[i]}, &error);
        vela_node_set_character(scene, self->walkers[i],
                                &(vela_character){WALKER_RADIUS, WALKER_HEIGHT, .gravity = 30},
                                &error);
    }
    self->collision = vela_scene_collision(scene, NULL, &error);
    bench_require(!error.code, &error);
    return self;
}

static double ask(const level *self, uint32_t i)
{
    const workload *work = self->work;
    vela_vec3 start = work->starts[i], motion = work->motions[i];
    vela_probe capsule = {start, WALKER_RADIUS, WALKER_HEIGHT};
    vela_node nodes[16];
    if (work->job == JOB_OVERLAPS)
        return vela_collision_overlap(self->collision, &capsule, nodes, 16);
    float length = vela_vec3_length(motion);
    vela_hit hit = work->job == JOB_RAYS
                       ? vela_collision_cast(self->collision, &(vela_ray){start, motion, length})
                       : vela_collision_sweep(self->collision, &capsule, motion);
    return hit.node.id ? hit.distance / length : 1;
}

static void move_things(level *self)
{
    const workload *work = self->work;
    for (uint32_t i = 0; i < work->thing_count; i += 10) {
        vela_vec3 at = work->things[i].position;
        at.x += 0.1f * (float)self->runs;
        vela_node_set_position(self->scene, self->things[i], at);
        self->sum += fabsf(at.x);
    }
    vela_error error;
    bench_require(vela_collision_step(self->scene, NULL, STEP_SECONDS, &error), &error);
}

static void walk(level *self)
{
    const workload *work = self->work;
    vela_error error;
    for (int step = 0; step < STEPS_IN_A_RUN; step++) {
        for (uint32_t i = 0; i < work->count; i++) {
            vela_character *walker = vela_node_character(self->scene, self->walkers[i]);
            walker->walk = vela_vec3_scale(work->motions[i], heading_in(self->runs));
            self->sum += step ? hypotf(walker->motion.x, walker->motion.z) : 0;
        }
        bench_require(vela_collision_step(self->scene, NULL, STEP_SECONDS, &error), &error);
    }
}

static void run(void *state)
{
    level *self = state;
    self->sum = 0;
    if (self->work->job == JOB_MOVES)
        move_things(self);
    else if (self->work->job == JOB_WALKS)
        walk(self);
    else
        for (uint32_t i = 0; i < self->work->count; i++)
            self->sum += ask(self, i);
    self->runs++;
}

static double checksum(void *state)
{
    return ((level *)state)->sum;
}

static void destroy(void *state)
{
    level *self = state;
    vela_assets *assets = vela_scene_assets(self->scene);
    vela_scene_destroy(self->scene);
    vela_assets_destroy(assets);
    free(self->things);
    free(self->walkers);
    free(self);
}

const bench_contender with_vela = {"vela", create, NULL, run, checksum, destroy};
