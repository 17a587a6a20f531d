/* The suite `collision`, on one thread. `n` is the number of colliders on the hills. */
#include <math.h>
#include <stdlib.h>

#include "bench/collision/workload.h"

#ifndef BENCH_HAS_BULLET
const bench_contender with_bullet = {"bullet"};
#endif

enum {
    QUERIES = 2000,
    ROCK_SIDES = 12,
};

static float height_at(float x, float z)
{
    return 0.5f + 0.3f * sinf(x * 0.21f) * cosf(z * 0.17f) + 0.06f * sinf(x * 0.9f + z * 0.7f);
}

static vela_vec3 rock_corner(uint32_t around, uint32_t down)
{
    float turn = 2 * VELA_PI * (float)(around % ROCK_SIDES) / ROCK_SIDES;
    float tilt = VELA_PI * (float)down / ROCK_SIDES;
    float radius = 1 + 0.2f * sinf(3 * turn) * sinf(4 * tilt);
    return vela_vec3_scale(
        (vela_vec3){sinf(tilt) * cosf(turn), cosf(tilt), sinf(tilt) * sinf(turn)}, radius);
}

static vela_vec3 above_hills(const workload *work, uint64_t *random, float height)
{
    float half = (float)work->side / 2 - 6;
    float x = random_between(random, -half, half), z = random_between(random, -half, half);
    return (vela_vec3){x, HILL_HEIGHT * height_at(x, z) + height, z};
}

static workload make_level(uint32_t count, uint64_t *random)
{
    workload work = {.side = (uint32_t)sqrtf(25.0f * (float)count) + 13,
                     .thing_count = count,
                     .rock_corners = 6 * ROCK_SIDES * ROCK_SIDES};
    float half = (float)(work.side - 1) / 2;
    work.heights = bench_allocate((size_t)work.side * work.side, sizeof(float));
    for (uint32_t z = 0; z < work.side; z++)
        for (uint32_t x = 0; x < work.side; x++)
            work.heights[z * work.side + x] = height_at((float)x - half, (float)z - half);
    work.rock = bench_allocate(work.rock_corners, sizeof *work.rock);
    for (uint32_t i = 0; i < work.rock_corners; i++)
        work.rock[i] = rock_corner(i / 6 % ROCK_SIDES + (0x16 >> i % 6 & 1),
                                   i / 6 / ROCK_SIDES + (0x34 >> i % 6 & 1));
    work.things = bench_allocate(count, sizeof *work.things);
    for (uint32_t i = 0; i < count; i++) {
        work.things[i].position = above_hills(&work, random, 0.4f);
        work.things[i].rotation =
            vela_quat_axis_angle((vela_vec3){0.2f, 1, 0}, random_between(random, 0, 6));
    }
    return work;
}

static void measure(bench_suite *suite, const char *id, workload work, job task, uint32_t count)
{
    uint64_t random = task;
    work.job = task;
    work.count = count;
    work.starts = bench_allocate(count, sizeof *work.starts);
    work.motions = bench_allocate(count, sizeof *work.motions);
    for (uint32_t i = 0; i < count; i++) {
        float turn = random_between(&random, 0, 2 * VELA_PI);
        work.starts[i] = above_hills(&work, &random, task == JOB_OVERLAPS ? 1.2f : 3);
        work.motions[i] =
            vela_vec3_scale((vela_vec3){cosf(turn), task == JOB_WALKS ? 0 : -0.3f, sinf(turn)},
                            task == JOB_RAYS     ? 30
                            : task == JOB_SWEEPS ? 6
                                                 : 4);
    }
    /* Two controllers do not walk alike among obstacles, so they need only go about as far. */
    bench_measure(suite, &(bench_row){id,
                                      work.thing_count,
                                      "ns",
                                      count * (task == JOB_WALKS ? STEPS_IN_A_RUN : 1),
                                      .rounds = 7,
                                      task == JOB_WALKS ? 0.1 : 0.01,
                                      &work,
                                      {with_vela, with_bullet}});
    free(work.starts);
    free(work.motions);
}

static void measure_level(bench_suite *suite, uint32_t count)
{
    workload work = make_level(count, &(uint64_t){count});
    measure(suite, "collide-ray", work, JOB_RAYS, QUERIES);
    measure(suite, "collide-sweep", work, JOB_SWEEPS, QUERIES);
    measure(suite, "collide-overlap", work, JOB_OVERLAPS, QUERIES);
    measure(suite, "collide-move", work, JOB_MOVES, count / 10 + 1);
    measure(suite, "collide-walk", work, JOB_WALKS, count / 50 + 10);
    free(work.heights);
    free(work.rock);
    free(work.things);
}

int main(int argc, char **argv)
{
    bench_suite suite = bench_begin(argc, argv);
    if (!suite.size)
        measure_level(&suite, 300);
    measure_level(&suite, suite.size ? suite.size : 50000);
    return bench_end(&suite);
}
