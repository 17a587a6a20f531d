/* Measures how far each square, drawn as one chunk, lies from the full map. The gap is taken across
 * the surface and not straight up, which on a cliff is several times as far, and does not show. */
#include "render/terrain/terrain.h"

#include <math.h>

typedef struct measuring {
    vela_quadtree *tree;
    vela_vec3 metres; /* In a step along each axis of the relief. */
    uint32_t tier;
} measuring;

/* The share of a height over a triangle that is distance from its plane. */
static float uprightness(float slope_x, float slope_z)
{
    return 1 / sqrtf(1 + slope_x * slope_x + slope_z * slope_z);
}

/* A triangle's plane may pass near a peak that the triangles around never climb to. */
static float beyond_nearby_corners(const vela_relief *relief, uint32_t left, uint32_t top,
                                   uint32_t step, float height)
{
    float low = INFINITY, high = -INFINITY;
    for (uint32_t z = top - VELA_MIN(top, step); z <= top + 2 * step; z += step)
        for (uint32_t x = left - VELA_MIN(left, step); x <= left + 2 * step; x += step) {
            float corner = vela_relief_sample(relief, x, z);
            low = VELA_MIN(low, corner);
            high = VELA_MAX(high, corner);
        }
    return VELA_MAX(height - high, low - height);
}

/* Returns `gap` if none of the cell's is wider. Both are in the map's own units of height. */
static float widen_by_cell(const measuring *self, uint32_t left, uint32_t top, uint32_t step,
                           float gap)
{
    const vela_relief *relief = self->tree->relief;
    uint32_t width = VELA_MIN(step, relief->columns - left),
             depth = VELA_MIN(step, relief->rows - top);
    const float corners[] = {vela_relief_sample(relief, left, top),
                             vela_relief_sample(relief, left + width, top),
                             vela_relief_sample(relief, left, top + depth),
                             vela_relief_sample(relief, left + width, top + depth)};
    float across = 1 / (float)width, down = 1 / (float)depth;
    float per_x = across * self->metres.y / self->metres.x,
          per_z = down * self->metres.y / self->metres.z;
    const float shares[] = {
        uprightness((corners[3] - corners[2]) * per_x, (corners[2] - corners[0]) * per_z),
        uprightness((corners[1] - corners[0]) * per_x, (corners[3] - corners[1]) * per_z)};

    for (uint32_t z = 0; z <= depth; z++) {
        const float *row = &relief->heights[(size_t)(top + z) * (relief->columns + 1) + left];
        for (uint32_t x = 0; x <= width; x++) {
            float u = (float)x * across, v = (float)z * down;
            float upright = fabsf(vela_cell_height(corners, u, v) - row[x]);
            if (upright <= gap)
                continue;
            float beyond = beyond_nearby_corners(relief, left, top, step, row[x]);
            gap = VELA_MAX(gap, VELA_MAX(upright * shares[u > v], beyond));
        }
    }
    return gap;
}

static float gap_of_square(const measuring *self, vela_square square)
{
    const vela_relief *relief = self->tree->relief;
    float gap = 0;
    for (uint32_t corner = 0; corner < 4; corner++)
        if (vela_relief_has(relief, vela_square_child(square, corner)))
            gap =
                VELA_MAX(gap, vela_quadtree_at(self->tree, vela_square_child(square, corner))->gap);
    uint32_t side = 1u << square.tier, step = side / VELA_CHUNK_CELLS;
    uint32_t right = VELA_MIN((square.x + 1) * side, relief->columns);
    uint32_t bottom = VELA_MIN((square.z + 1) * side, relief->rows);
    for (uint32_t z = square.z * side; z < bottom; z += step)
        for (uint32_t x = square.x * side; x < right; x += step)
            gap = widen_by_cell(self, x, z, step, gap);
    return gap;
}

static void measure_squares(void *user, uint32_t first, uint32_t end)
{
    const measuring *self = user;
    uint32_t across = vela_squares_along(self->tree->relief->columns, self->tier);
    for (uint32_t i = first; i < end; i++) {
        vela_square square = {self->tier, i % across, i / across};
        vela_quadtree_at(self->tree, square)->gap = gap_of_square(self, square);
    }
}

void vela_quadtree_measure(vela_quadtree *tree, vela_vec3 metres, vela_jobs *jobs)
{
    const uint32_t *starts = tree->relief->starts;
    measuring self = {tree, metres, VELA_CHUNK_TIER + 1};
    for (; self.tier <= tree->relief->top; self.tier++)
        vela_parallel_for(jobs, starts[self.tier + 1] - starts[self.tier], 1, measure_squares,
                          &self);
}
