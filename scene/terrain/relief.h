/* A height map as numbers, with a pyramid of squares over it. In its space X and Z count samples,
 * and Y is the stored height. A cell is two triangles, which share the diagonal from its first
 * corner. */
#ifndef VELA_SCENE_RELIEF_H
#define VELA_SCENE_RELIEF_H

#include <vela/content.h>
#include <vela/jobs.h>

#include "scene/space/tree.h"

enum {
    VELA_FIRST_TIER = 2, /* The smallest squares that are stored. */
    VELA_CHUNK_TIER = 5, /* The smallest that are drawn. */
    VELA_CHUNK_CELLS = 1 << VELA_CHUNK_TIER,
    VELA_TIERS = 15,
};

/* A square of the pyramid: 2^tier cells on a side, less what lies beyond the map. */
typedef struct vela_square {
    uint32_t tier, x, z;
} vela_square;

typedef struct vela_square_facts {
    float low, high;
} vela_square_facts;

typedef struct vela_relief {
    uint32_t columns, rows; /* Of cells. */
    float *heights;
    uint32_t top;                    /* The tier that has a single square. */
    uint32_t starts[VELA_TIERS + 1]; /* Where each tier begins among the facts. */
    vela_square_facts *facts;
} vela_relief;

/* `jobs` may be NULL. Fails, leaving it zeroed, on a texture that cannot be a height map. */
bool vela_relief_build(const vela_allocator *allocator, vela_jobs *jobs,
                       const vela_texture *texture, vela_relief *relief, vela_error *error);
void vela_relief_free(const vela_allocator *allocator, vela_relief *relief);

/* A sample beyond the last is the last. */
static inline float vela_relief_sample(const vela_relief *relief, uint32_t x, uint32_t z)
{
    return relief->heights[(size_t)VELA_MIN(z, relief->rows) * (relief->columns + 1) +
                           VELA_MIN(x, relief->columns)];
}

/* Within a cell, given its corners row by row, and a place from zero to one each way. */
static inline float vela_cell_height(const float corners[4], float x, float z)
{
    float most = VELA_MAX(x, z), least = VELA_MIN(x, z), side = x > z ? corners[1] : corners[2];
    return corners[0] + (side - corners[0]) * most + (corners[3] - side) * least;
}

static inline uint32_t vela_squares_along(uint32_t cells, uint32_t tier)
{
    return (cells + (1u << tier) - 1) >> tier;
}

static inline bool vela_relief_has(const vela_relief *relief, vela_square square)
{
    return square.x < vela_squares_along(relief->columns, square.tier) &&
           square.z < vela_squares_along(relief->rows, square.tier);
}

/* The position of its facts. */
static inline uint32_t vela_relief_index(const vela_relief *relief, vela_square square)
{
    return relief->starts[square.tier] +
           square.z * vela_squares_along(relief->columns, square.tier) + square.x;
}

/* `corner` is from zero to three, row by row. */
static inline vela_square vela_square_child(vela_square square, uint32_t corner)
{
    return (vela_square){square.tier - 1, 2 * square.x + corner % 2, 2 * square.z + corner / 2};
}

vela_box vela_relief_box(const vela_relief *relief, vela_square square);

/* relief_ray.c */

/* Takes a ray into the space of a relief, which `world` places. An origin that only rounding puts
 * beyond an edge is put on it. False if that space is flattened. */
bool vela_relief_enter(const vela_relief *relief, const vela_affine *world, const vela_course *way,
                       vela_course *local);

/* Tests a triangle, and returns how far the search must still look. Below zero ends it. */
typedef float vela_relief_hit_function(void *user, const vela_vec3 corners[3], uint32_t number,
                                       float reach);
/* Calls `test` for the triangles near a course, roughly from near to far, and returns what it last
 * returned. */
float vela_relief_visit(const vela_relief *relief, vela_bounds_cast_kernel *cast,
                        const vela_course *way, float reach, vela_relief_hit_function *test,
                        void *user);

#endif
