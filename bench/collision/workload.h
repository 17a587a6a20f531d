/* A level of hills, crates, balls and rocks, and what is asked of it. */
#ifndef VELA_BENCH_COLLISION_WORKLOAD_H
#define VELA_BENCH_COLLISION_WORKLOAD_H

#include <vela/math.h>

#include "bench/harness/harness.h"

VELA_BEGIN_DECLARATIONS

#define HILL_HEIGHT 4.0f
#define WALKER_RADIUS 0.4f
#define WALKER_HEIGHT 1.8f
#define STEP_SECONDS (1 / 60.0f)

enum {
    STEPS_IN_A_RUN = 20
};

typedef enum job {
    JOB_RAYS,
    JOB_SWEEPS,
    JOB_OVERLAPS,
    JOB_MOVES, /* A tenth of the things move. */
    JOB_WALKS,
} job;

/* In turn a cube of 1.5 m, a ball of radius 0.75 and the rock. */
typedef struct thing {
    vela_vec3 position;
    vela_quat rotation;
} thing;

typedef struct workload {
    job job;
    uint32_t side;  /* Samples along each edge of the hills, a metre apart. */
    float *heights; /* From zero to one. */
    vela_vec3 *rock;
    uint32_t rock_corners;
    thing *things;
    uint32_t thing_count;
    /* Of each query, or walker: where it starts, and its motion or velocity. */
    vela_vec3 *starts, *motions;
    uint32_t count;
} workload;

/* Walkers turn about after each run, so that they stay on the hills. */
static inline float heading_in(uint32_t run)
{
    return run % 2 ? -1.0f : 1.0f;
}

extern const bench_contender with_vela, with_bullet;

VELA_END_DECLARATIONS

#endif
