/* Takes a course down the pyramid of a relief, two tiers at a time, as four by four squares make
 * one node of a bounds tree. */
#include "scene/terrain/relief.h"

#include "scene/space/flight.h"

#include <float.h>
#include <math.h>

/* As a share of the numbers that a place is worked out from. */
#define ROUNDING (4 * FLT_EPSILON)

enum {
    SIDE = 4
};

typedef struct descent {
    const vela_relief *relief;
    vela_bounds_cast_kernel *cast;
    const vela_course *way;
    vela_relief_hit_function *test;
    void *user;
    vela_square corner; /* The first of the squares in hand. */
} descent;

typedef struct cell_range {
    uint32_t first, last;
} cell_range;

static float confine(float at, uint32_t cells, float doubt)
{
    float within = fminf(fmaxf(at, 0), (float)cells);
    return fabsf(at - within) < doubt + ROUNDING * (float)cells ? within : at;
}

bool vela_relief_enter(const vela_relief *relief, const vela_affine *world, const vela_course *way,
                       vela_course *local)
{
    vela_vec3 from = way->origin, corner = vela_affine_column(world, 3);
    vela_vec3 sizes = {fabsf(from.x) + fabsf(corner.x), fabsf(from.y) + fabsf(corner.y),
                       fabsf(from.z) + fabsf(corner.z)};
    vela_course blurred = {from, way->direction, vela_vec3_scale(sizes, ROUNDING)};
    if (!vela_course_enter(&blurred, world, local))
        return false;
    local->origin.x = confine(local->origin.x, relief->columns, local->extent.x);
    local->origin.z = confine(local->origin.z, relief->rows, local->extent.z);
    local->extent = (vela_vec3){0};
    return true;
}

/* The cells that the course can touch along one axis. */
static cell_range cells_along(float origin, float direction, float extent, float reach,
                              uint32_t cells)
{
    float travel = direction ? direction * reach : 0, last = (float)(cells - 1);
    float margin = extent + 0.01f;
    float low = origin + VELA_MIN(travel, 0) - margin, high = origin + VELA_MAX(travel, 0) + margin;
    return (cell_range){(uint32_t)VELA_MIN(VELA_MAX(low, 0), last),
                        (uint32_t)VELA_MAX(VELA_MIN(high, last), 0)};
}

static vela_vec3 corner_at(const vela_relief *relief, uint32_t x, uint32_t z)
{
    return (vela_vec3){(float)x, vela_relief_sample(relief, x, z), (float)z};
}

static float test_cell(const descent *self, uint32_t x, uint32_t z, float reach)
{
    const vela_relief *relief = self->relief;
    uint32_t number = 2 * (z * relief->columns + x);
    vela_vec3 first = corner_at(relief, x, z), last = corner_at(relief, x + 1, z + 1);
    const vela_vec3 halves[2][3] = {{first, corner_at(relief, x, z + 1), last},
                                    {first, last, corner_at(relief, x + 1, z)}};
    for (uint32_t half = 0; half < 2 && reach >= 0; half++)
        reach = self->test(self->user, halves[half], number + half, reach);
    return reach;
}

static float search(descent self, uint32_t columns, uint32_t rows, float reach);

static float enter_square(void *user, uint32_t lane, float reach)
{
    descent inner = *(const descent *)user;
    uint32_t x = inner.corner.x + lane % SIDE, z = inner.corner.z + lane / SIDE;
    if (!inner.corner.tier)
        return test_cell(&inner, x, z, reach);
    inner.corner = (vela_square){inner.corner.tier - 2, SIDE * x, SIDE * z};
    return search(inner, SIDE, SIDE, reach);
}

static float search(descent self, uint32_t columns, uint32_t rows, float reach)
{
    const vela_relief *relief = self.relief;
    vela_square corner = self.corner;
    columns = VELA_MIN(columns, vela_squares_along(relief->columns, corner.tier) - corner.x);
    rows = VELA_MIN(rows, vela_squares_along(relief->rows, corner.tier) - corner.z);
    vela_bounds_node nodes[2], *node = &nodes[1];
    memset(node, 0, sizeof *node);
    for (uint32_t z = 0; z < rows; z++)
        for (uint32_t x = 0; x < columns; x++) {
            uint32_t lane = z * SIDE + x;
            vela_square square = {corner.tier, corner.x + x, corner.z + z};
            vela_bounds_write_box(node, lane, vela_relief_box(relief, square));
            node->layers[lane] = 1;
            node->children[lane] = lane;
        }
    return self.cast(&(vela_bounds_tree){{nodes}, .root = 1, .height = 1}, self.way, reach, 1,
                     enter_square, &self);
}

float vela_relief_visit(const vela_relief *relief, vela_bounds_cast_kernel *cast,
                        const vela_course *way, float reach, vela_relief_hit_function *test,
                        void *user)
{
    if (reach < 0)
        return reach;
    cell_range x =
        cells_along(way->origin.x, way->direction.x, way->extent.x, reach, relief->columns);
    cell_range z = cells_along(way->origin.z, way->direction.z, way->extent.z, reach, relief->rows);
    /* A short course starts low in the pyramid. */
    uint32_t tier = 0;
    for (; x.last - x.first >= SIDE || z.last - z.first >= SIDE; tier += 2) {
        x = (cell_range){x.first / SIDE, x.last / SIDE};
        z = (cell_range){z.first / SIDE, z.last / SIDE};
    }
    return search((descent){relief, cast, way, test, user, {tier, x.first, z.first}},
                  x.last - x.first + 1, z.last - z.first + 1, reach);
}
