/* Chooses which squares of a terrain to draw. It looks at distance and not direction, since shadows
 * need what is out of view, and so that turning a camera changes nothing. */
#include "render/terrain/terrain.h"

#include <math.h>

/* A square is joined again only when well within the bound, so that none flickers. */
#define JOINING_SHARE 0.8f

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

/* Below zero it wraps round to a square that the relief does not have. */
static vela_square neighbour(vela_square square, uint32_t side)
{
    uint32_t step = side % 2 ? 1 : UINT32_MAX;
    return (vela_square){square.tier, square.x + (side < 2 ? step : 0),
                         square.z + (side < 2 ? 0 : step)};
}

static float beyond_range(float at, float low, float high)
{
    return VELA_MAX(VELA_MAX(low - at, at - high), 0);
}

static bool is_too_coarse(const choosing *self, vela_square square, float share)
{
    vela_box box = vela_relief_box(self->tree->relief, square);
    vela_vec3 away = {beyond_range(self->eye.x, box.min.x, box.max.x) * self->metres.x,
                      beyond_range(self->eye.y, box.min.y, box.max.y) * self->metres.y,
                      beyond_range(self->eye.z, box.min.z, box.max.z) * self->metres.z};
    float needed = vela_quadtree_at(self->tree, square)->gap * self->reach;
    return needed * needed > share * share * (vela_vec3_dot(away, away) + self->nearest);
}

/* Splits too whatever would otherwise lie two tiers above its children. */
static void split(vela_quadtree *tree, vela_square square)
{
    if (vela_quadtree_is_split(tree, square))
        return;
    vela_quadtree_at(tree, square)->split_at = tree->round;
    for (uint32_t side = 0; side < 4; side++)
        if (vela_relief_has(tree->relief, neighbour(square, side)))
            split(tree, parent_of(neighbour(square, side)));
}

static void choose(const choosing *self, vela_square square)
{
    vela_quadtree *tree = self->tree;
    if (square.tier == VELA_CHUNK_TIER || !vela_relief_has(tree->relief, square))
        return;
    bool was_split = vela_quadtree_at(tree, vela_square_child(square, 0))->node.id;
    if (!is_too_coarse(self, square, was_split ? JOINING_SHARE : 1))
        return;
    split(tree, square);
    for (uint32_t corner = 0; corner < 4; corner++)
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
        float reach = shot->view.full_detail ? INFINITY : scale * pixels_at_a_metre / pixel_error;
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
    for (uint32_t side = 0; side < 4; side++) {
        vela_square beyond = neighbour(square, side);
        if (vela_relief_has(tree->relief, beyond) &&
            !vela_quadtree_is_split(tree, parent_of(beyond)))
            seams |= 1u << side;
    }
    return seams;
}
