/* Chooses which squares of a terrain to draw. It looks at distance and not direction, since shadows
 * need what is out of view, and so that turning a camera changes nothing. */
#include "render/terrain/terrain.h"

#include <math.h>

/* A square is made coarser again only when well within the bound, so that none flickers. */
#define JOINING_SHARE 0.85f

/* One camera, in the space of the relief. */
typedef struct choosing {
    vela_quadtree *tree;
    vela_vec3 eye;
    vela_vec3 metres; /* In a step along each axis. Zero if distance makes no difference. */
    float nearest;    /* Added to the square of every distance. */
    float reach;      /* The distance from which a gap of one is just small enough. */
} choosing;

static vela_square parent_of(vela_square square)
{
    return (vela_square){square.tier + 1, square.x / 2, square.z / 2};
}

/* Along X or Z, on the side where it has no sibling. Below zero it wraps round to a square that the
 * relief does not have. */
static vela_square outer_neighbour(vela_square square, uint32_t axis)
{
    uint32_t *place = axis ? &square.z : &square.x;
    *place += *place % 2 ? 1 : UINT32_MAX;
    return square;
}

static float beyond_range(float at, float low, float high)
{
    return VELA_MAX(VELA_MAX(low - at, at - high), 0);
}

static vela_grain needed_grain(const choosing *self, vela_square square,
                               const vela_quadrant *quadrant)
{
    vela_box box = vela_relief_box(self->tree->relief, square);
    vela_vec3 away = {beyond_range(self->eye.x, box.min.x, box.max.x) * self->metres.x,
                      beyond_range(self->eye.y, box.min.y, box.max.y) * self->metres.y,
                      beyond_range(self->eye.z, box.min.z, box.max.z) * self->metres.z};
    float distance = sqrtf(vela_vec3_dot(away, away) + self->nearest);
    vela_grain present = quadrant->fitted ? quadrant->grain : VELA_GRAIN_PLAIN, needed = 0;
    for (vela_grain grain = 0; grain < VELA_GRIDS; grain++)
        needed +=
            quadrant->gaps[grain] * self->reach > distance * (grain < present ? JOINING_SHARE : 1);
    return needed;
}

/* False if it was that fine already. */
static bool refine(const vela_quadtree *tree, vela_quadrant *quadrant, vela_grain grain)
{
    if (vela_quadtree_grain(tree, quadrant) >= grain)
        return false;
    quadrant->round = tree->round;
    quadrant->chosen = (uint8_t)grain;
    return true;
}

/* Splits too whatever would otherwise lie two tiers above its children. */
static void split(const vela_quadtree *tree, vela_square square)
{
    if (!refine(tree, vela_quadtree_at(tree, square), VELA_GRAIN_SPLIT) ||
        square.tier == tree->relief->top)
        return;
    split(tree, parent_of(square));
    for (uint32_t axis = 0; axis < 2; axis++)
        if (vela_relief_has(tree->relief, outer_neighbour(square, axis)))
            split(tree, parent_of(outer_neighbour(square, axis)));
}

static void choose(const choosing *self, vela_square square)
{
    const vela_quadtree *tree = self->tree;
    vela_quadrant *quadrant = vela_quadtree_at(tree, square);
    vela_grain grain = needed_grain(self, square, quadrant);
    if (grain != VELA_GRAIN_SPLIT) {
        refine(tree, quadrant, grain);
        return;
    }
    split(tree, square);
    for (uint32_t corner = 0; corner < 4 && square.tier > VELA_CHUNK_TIER + 1; corner++)
        if (vela_relief_has(tree->relief, vela_square_child(square, corner)))
            choose(self, vela_square_child(square, corner));
}

void vela_quadtree_choose(vela_quadtree *tree, const vela_affine *world, float scale,
                          const vela_shots *shots, uint32_t layers, float pixel_error)
{
    tree->round = tree->round % UINT32_MAX + 1;
    vela_vec3 metres = {vela_vec3_length(vela_affine_column(world, 0)),
                        vela_vec3_length(vela_affine_column(world, 1)),
                        vela_vec3_length(vela_affine_column(world, 2))};
    vela_affine inward;
    bool has_depth = vela_affine_invert(world, &inward);
    for (uint32_t i = 0; i < shots->list.count; i++) {
        const vela_shot *shot = &shots->list.items[i];
        const vela_viewpoint *viewpoint = &shot->viewpoint;
        if (shot->blank || !(viewpoint->layers & layers))
            continue;
        const float(*clip)[4] = viewpoint->projection.m;
        float pixels_at_a_metre =
            vela_vec3_length((vela_vec3){clip[0][1], clip[1][1], clip[2][1]}) *
            (float)shot->view.height / 2;
        float pixels = pixel_error > 0 ? pixel_error : vela_view_detail_error(&shot->view);
        float reach = shot->view.full_detail ? INFINITY : scale * pixels_at_a_metre / pixels;
        choosing self = {tree, .nearest = 1, .reach = reach};
        if (has_depth && !viewpoint->orthographic) {
            self.eye = vela_affine_point(&inward, viewpoint->eye);
            self.metres = metres;
            self.nearest = 0;
        }
        choose(&self, (vela_square){tree->relief->top});
    }
}

uint32_t vela_quadtree_seams(const vela_quadtree *tree, vela_square square)
{
    uint32_t seams = 0;
    for (uint32_t axis = 0; axis < 2; axis++) {
        vela_square beyond = outer_neighbour(square, axis);
        if (vela_relief_has(tree->relief, beyond) &&
            vela_quadtree_grain(tree, vela_quadtree_at(tree, parent_of(beyond))) !=
                VELA_GRAIN_SPLIT)
            seams |= 1u << (2 * axis + (axis ? square.z : square.x) % 2);
    }
    return seams;
}
