/* Peers that are plain loops over plain arrays. */
#include "bench/core/contenders.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

typedef struct arrays {
    const items_input *input;
    vela_vec3 *positions, *velocities;
} arrays;

static void *create_arrays(const void *input)
{
    arrays *s = bench_allocate(1, sizeof *s);
    s->input = input;
    s->positions = bench_allocate(s->input->count, sizeof(vela_vec3));
    s->velocities = bench_allocate(s->input->count, sizeof(vela_vec3));
    for (uint32_t i = 0; i < s->input->count; i++)
        s->positions[i] = s->velocities[i] = initial_vector(i);
    return s;
}

/* Not inlined, or the compiler would merge the repeats into one trip through memory. */
__attribute__((noinline)) static void advance_all(vela_vec3 *positions, const vela_vec3 *velocities,
                                                  uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        advance(&positions[i], &velocities[i]);
}

static void iterate(void *state)
{
    const arrays *s = state;
    for (uint32_t repeat = 0; repeat < s->input->repeats; repeat++)
        advance_all(s->positions, s->velocities, s->input->count);
}

static double sum_positions(void *state)
{
    const arrays *s = state;
    double sum = 0;
    for (uint32_t i = 0; i < s->input->count; i++)
        sum += s->positions[i].x;
    return sum;
}

static void destroy_arrays(void *state)
{
    arrays *s = state;
    free(s->positions);
    free(s->velocities);
    free(s);
}

typedef struct culling {
    const boxes_input *input;
    uint32_t count, visible[];
} culling;

static void *create_list(const void *input)
{
    const boxes_input *boxes = input;
    culling *s = bench_allocate(1, sizeof *s + boxes->count * sizeof *s->visible);
    s->input = boxes;
    return s;
}

static void cull(void *state)
{
    culling *s = state;
    mat4 matrix;
    vec4 planes[6];
    memcpy(matrix, &s->input->view_projection, sizeof matrix);
    glm_frustum_planes(matrix, planes);
    vec3(*boxes)[2] = (vec3(*)[2])s->input->boxes;
    uint32_t count = 0;
    for (uint32_t i = 0, end = s->input->count; i < end; i++)
        if (glm_aabb_frustum(boxes[i], planes))
            s->visible[count++] = i;
    s->count = count;
}

static double sum_visible(void *state)
{
    const culling *s = state;
    return sum_numbers(s->visible, s->count);
}

const bench_contender with_hand_iterate = {"hand",  create_arrays, NULL,
                                           iterate, sum_positions, destroy_arrays};
const bench_contender with_cglm_cull = {"cglm", create_list, NULL, cull, sum_visible, free};
