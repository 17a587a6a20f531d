/* Measures how far each square, drawn as one chunk, lies from the full map. The gap is taken across
 * the surface and not straight up, which on a cliff is several times as far, and does not show. */
#include "render/terrain/terrain.h"

#include <math.h>

typedef struct measuring {
    vela_quadtree *tree;
    vela_vec3 metres; /* In a step along each axis of the relief. */
    uint32_t tier;
} measuring;

/* A cell of a chunk. At the edge of the map it may be less than a step each way. */
typedef struct cell {
    uint32_t left, top, step, width, depth;
} cell;

/* A triangle's plane may pass near a peak that the triangles around never climb to. */
static float beyond_nearby_vertices(const vela_relief *relief, cell in, float hub, float height)
{
    float low = hub, high = hub;
    for (uint32_t z = in.top - VELA_MIN(in.top, in.step); z <= in.top + 2 * in.step; z += in.step)
        for (uint32_t x = in.left - VELA_MIN(in.left, in.step); x <= in.left + 2 * in.step;
             x += in.step) {
            float corner = vela_relief_sample(relief, x, z);
            low = VELA_MIN(low, corner);
            high = VELA_MAX(high, corner);
        }
    return VELA_MAX(height - high, low - height);
}

/* The share of a height over a triangle that is distance from its plane. */
static float uprightness(const measuring *self, vela_vec2 rise)
{
    float slope_x = rise.x * self->metres.y / self->metres.x;
    float slope_z = rise.y * self->metres.y / self->metres.z;
    return 1 / sqrtf(1 + slope_x * slope_x + slope_z * slope_z);
}

static float inverse_or_zero(uint32_t length)
{
    return length ? 1 / (float)length : 0;
}

/* Returns `gap` if none of the cell's is wider. Both are in the map's own units of height. The cell
 * is a fan of four triangles about a hub, which is `inset` samples from its first corner each way.
 * A plain one's hub is that corner, so two have no area. */
static float widen_by_cell(const measuring *self, cell in, uint32_t inset, float gap)
{
    const vela_relief *relief = self->tree->relief;
    size_t stride = relief->columns + 1;
    const float *near = &relief->heights[in.top * stride + in.left],
                *far = near + in.depth * stride;
    uint32_t hub_x = VELA_MIN(inset, in.width), hub_z = VELA_MIN(inset, in.depth);
    float hub = near[hub_z * stride + hub_x];

    /* For the triangles at -X, +X, -Z and +Z: the rise along the outer edge, and then outwards. */
    const float starts[] = {near[0], near[in.width], near[0], far[0]};
    const float ends[] = {far[0], far[in.width], near[in.width], far[in.width]};
    const float inverses[] = {-inverse_or_zero(hub_x), inverse_or_zero(in.width - hub_x),
                              -inverse_or_zero(hub_z), inverse_or_zero(in.depth - hub_z)};
    vela_vec2 rises[4];
    for (int side = 0; side < 4; side++) {
        float along = (ends[side] - starts[side]) / (float)(side < 2 ? in.depth : in.width);
        float edge = starts[side] + along * (float)(side < 2 ? hub_z : hub_x);
        float outwards = (edge - hub) * inverses[side];
        rises[side] = side < 2 ? (vela_vec2){outwards, along} : (vela_vec2){along, outwards};
    }

    for (uint32_t z = 0; z <= in.depth; z++) {
        const float *row = near + z * stride;
        float down = (float)z - (float)hub_z;
        int side_z = 2 + (z > hub_z);
        for (uint32_t x = 0; x <= in.width; x++) {
            float across = (float)x - (float)hub_x;
            int side_x = x > hub_x;
            vela_vec2 rise =
                rises[across * inverses[side_x] > down * inverses[side_z] ? side_x : side_z];
            float upright = fabsf(hub + rise.x * across + rise.y * down - row[x]);
            if (upright <= gap)
                continue;
            float beyond = beyond_nearby_vertices(relief, in, hub, row[x]);
            gap = VELA_MAX(gap, VELA_MAX(upright * uprightness(self, rise), beyond));
        }
    }
    return gap;
}

static void measure_square(const measuring *self, vela_square square)
{
    const vela_relief *relief = self->tree->relief;
    float gap = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        vela_square child = vela_square_child(square, corner);
        if (vela_relief_has(relief, child))
            gap = VELA_MAX(gap, vela_quadtree_at(self->tree, child)->gaps[VELA_GRAIN_PLAIN]);
    }
    uint32_t side = 1u << square.tier, step = side / VELA_CHUNK_CELLS;
    uint32_t right = VELA_MIN((square.x + 1) * side, relief->columns);
    uint32_t bottom = VELA_MIN((square.z + 1) * side, relief->rows);
    for (uint32_t grain = VELA_GRIDS; grain--;) {
        for (uint32_t z = square.z * side; z < bottom; z += step)
            for (uint32_t x = square.x * side; x < right; x += step) {
                cell in = {x, z, step, VELA_MIN(step, right - x), VELA_MIN(step, bottom - z)};
                gap = widen_by_cell(self, in, grain == VELA_GRAIN_CENTERED ? step / 2 : 0, gap);
            }
        vela_quadtree_at(self->tree, square)->gaps[grain] = gap;
    }
}

static void measure_squares(void *user, uint32_t first, uint32_t end)
{
    const measuring *self = user;
    uint32_t across = vela_squares_along(self->tree->relief->columns, self->tier);
    for (uint32_t i = first; i < end; i++)
        measure_square(self, (vela_square){self->tier, i % across, i / across});
}

void vela_quadtree_measure(vela_quadtree *tree, vela_vec3 metres, vela_jobs *jobs)
{
    const uint32_t *starts = tree->relief->starts;
    measuring self = {tree, metres, VELA_CHUNK_TIER + 1};
    for (; self.tier <= tree->relief->top; self.tier++)
        vela_parallel_for(jobs, starts[self.tier + 1] - starts[self.tier], 1, measure_squares,
                          &self);
}
