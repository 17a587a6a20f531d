#include "assets/detail/distant/collapse.h"

#include "assets/detail/judging/sketch.h"

#include <meshoptimizer.h>

#define NONE UINT32_MAX
/* Beside the square of the volume that a surface sweeps, over its area. */
#define BORDER_WEIGHT 0.03f
#define AREA_WEIGHT 0.1f
#define FLIP_WEIGHT 0.1f
#define OPEN_SHARPNESS 3.0f

/* A weighted sum of squared distances from planes. Floats would lose it in their rounding. */
typedef struct quadric {
    double xx, xy, xz, xw, yy, yz, yw, zz, zw, ww;
} quadric;

typedef struct node {
    quadric planes;
    uint32_t place, first_corner;
    uint32_t target;        /* Where it costs least to move. */
    uint32_t tried, priced; /* Stamps. */
} node;

struct vela_collapser {
    uint32_t node_count, corner_count, live_count, stamp;
    node *nodes;
    vela_vec3 *positions; /* By node, within a unit of the origin. */
    float *costs;         /* By node. Infinite once it has no triangles. */
    uint32_t *corners;    /* Nodes. The first of a triangle that is gone is NONE. */
    uint32_t *nexts;      /* By corner, the next at its node. */
};

static void add_plane(quadric *q, vela_vec3 normal, vela_vec3 through, double weight)
{
    double x = normal.x, y = normal.y, z = normal.z, w = -vela_vec3_dot(normal, through);
    *q = (quadric){q->xx + weight * x * x, q->xy + weight * x * y, q->xz + weight * x * z,
                   q->xw + weight * x * w, q->yy + weight * y * y, q->yz + weight * y * z,
                   q->yw + weight * y * w, q->zz + weight * z * z, q->zw + weight * z * w,
                   q->ww + weight * w * w};
}

static quadric add_quadrics(const quadric *a, const quadric *b)
{
    return (quadric){a->xx + b->xx, a->xy + b->xy, a->xz + b->xz, a->xw + b->xw, a->yy + b->yy,
                     a->yz + b->yz, a->yw + b->yw, a->zz + b->zz, a->zw + b->zw, a->ww + b->ww};
}

static float evaluate(const quadric *q, vela_vec3 at)
{
    double x = at.x, y = at.y, z = at.z;
    return (float)(x * (q->xx * x + 2 * (q->xy * y + q->xz * z + q->xw)) +
                   y * (q->yy * y + 2 * (q->yz * z + q->yw)) + z * (q->zz * z + 2 * q->zw) + q->ww);
}

/* The corner so many further round its triangle. */
static uint32_t turn(uint32_t corner, uint32_t steps)
{
    return corner - corner % 3 + (corner + steps) % 3;
}

#define FOR_CORNERS(c, corner, at)                                                                 \
    for (uint32_t corner = (c)->nodes[at].first_corner; (corner) != NONE;                          \
         (corner) = (c)->nexts[corner])

/* Planes do not notice a blade or a pole that grows shorter, but its area does. */
static float cost_of(const vela_collapser *c, uint32_t from, uint32_t to, float least)
{
    float cost = evaluate(&c->nodes[from].planes, c->positions[to]), lost = 0, flipped = 0;
    if (cost >= least)
        return cost;
    FOR_CORNERS(c, corner, from)
    {
        uint32_t three[] = {from, c->corners[turn(corner, 1)], c->corners[turn(corner, 2)]};
        vela_vec3 was = vela_facing(c->positions, three);
        three[0] = to;
        vela_vec3 is = vela_facing(c->positions, three);
        float area = sqrtf(vela_vec3_dot(is, is)) / 2;
        lost += sqrtf(vela_vec3_dot(was, was)) / 2 - area;
        flipped += vela_vec3_dot(was, is) < 0 ? area : 0;
    }
    return cost + AREA_WEIGHT * lost * lost + FLIP_WEIGHT * flipped * flipped;
}

/* It also unlists the node's triangles that are gone. */
static void price(vela_collapser *c, uint32_t from)
{
    node *own = &c->nodes[from];
    for (uint32_t *link = &own->first_corner; *link != NONE;) {
        if (c->corners[*link - *link % 3] == NONE)
            *link = c->nexts[*link];
        else
            link = &c->nexts[*link];
    }
    c->costs[from] = INFINITY;
    c->stamp++;
    FOR_CORNERS(c, corner, from)
    {
        for (uint32_t step = 1; step < 3; step++) {
            uint32_t to = c->corners[turn(corner, step)];
            float cost =
                c->nodes[to].tried == c->stamp ? INFINITY : cost_of(c, from, to, c->costs[from]);
            c->nodes[to].tried = c->stamp;
            if (cost < c->costs[from]) {
                c->costs[from] = cost;
                own->target = to;
            }
        }
    }
}

/* `around` has room for every node. */
static void collapse(vela_collapser *c, uint32_t from, uint32_t *around)
{
    uint32_t to = c->nodes[from].target, count = 0, stamp = ++c->stamp;
    node *kept = &c->nodes[to];
    kept->planes = add_quadrics(&kept->planes, &c->nodes[from].planes);
    for (uint32_t corner = c->nodes[from].first_corner, next; corner != NONE; corner = next) {
        bool gone = false;
        for (uint32_t step = 1; step < 3; step++) {
            uint32_t other = c->corners[turn(corner, step)];
            gone |= other == to;
            if (c->nodes[other].priced != stamp)
                c->nodes[around[count++] = other].priced = stamp;
        }
        next = c->nexts[corner];
        c->corners[corner] = to;
        c->nexts[corner] = kept->first_corner;
        kept->first_corner = corner;
        if (gone) {
            c->corners[corner - corner % 3] = NONE;
            c->live_count -= 3;
        }
    }
    c->costs[from] = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        price(c, around[i]);
}

uint32_t vela_collapser_reduce(vela_collapser *c, uint32_t most, uint32_t *places)
{
    while (c->live_count > most) {
        uint32_t cheapest = 0;
        float least = INFINITY;
        for (uint32_t i = 0; i < c->node_count; i++)
            if (c->costs[i] < least)
                least = c->costs[cheapest = i];
        if (!(least < INFINITY))
            return 0;
        collapse(c, cheapest, places);
    }
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < c->corner_count; corner++)
        if (c->corners[corner - corner % 3] != NONE)
            places[count++] = c->nodes[c->corners[corner]].place;
    return count;
}

/* From zero to one. */
static float contrast(const vela_primitive *primitive, uint32_t a, uint32_t b)
{
    return fminf(4 * vela_vertices_discord(primitive, a, b), 1);
}

/* How much it shows if the edge that leaves a corner moves sideways. */
static float sharpness(const vela_collapser *c, const vela_primitive *primitive,
                       const uint32_t *indices, uint32_t corner)
{
    uint32_t end = turn(corner, 1);
    float least = OPEN_SHARPNESS;
    FOR_CORNERS(c, other, c->corners[end])
    {
        if (c->corners[turn(other, 1)] == c->corners[corner])
            least = fminf(least, (contrast(primitive, indices[end], indices[other]) +
                                  contrast(primitive, indices[corner], indices[turn(other, 1)])) /
                                     2);
    }
    return least;
}

static void add_triangle(vela_collapser *c, const vela_primitive *primitive,
                         const uint32_t *indices, uint32_t first)
{
    vela_vec3 facing = vela_facing(c->positions, c->corners + first);
    vela_vec3 normal = vela_vec3_normalize(facing);
    for (uint32_t corner = first; corner < first + 3; corner++) {
        uint32_t from = c->corners[corner], to = c->corners[turn(corner, 1)];
        vela_vec3 at = c->positions[from], edge = vela_vec3_subtract(c->positions[to], at);
        vela_vec3 out = vela_vec3_normalize(vela_vec3_cross(edge, normal));
        float weight =
            BORDER_WEIGHT * sharpness(c, primitive, indices, corner) * vela_vec3_length(edge);
        add_plane(&c->nodes[from].planes, normal, at, vela_vec3_length(facing) / 6);
        add_plane(&c->nodes[from].planes, out, at, weight);
        add_plane(&c->nodes[to].planes, out, at, weight);
    }
}

static void normalize_positions(vela_collapser *c)
{
    vela_vec3 origin = *c->positions;
    float size = meshopt_simplifyScale(&c->positions->x, c->node_count, sizeof origin);
    for (uint32_t i = 0; i < c->node_count; i++)
        c->positions[i] = vela_vec3_scale(vela_vec3_subtract(c->positions[i], origin), 1 / size);
}

vela_collapser *vela_collapser_create(vela_arena *arena, const vela_primitive *primitive,
                                      const vela_seams *seams, const uint32_t *indices,
                                      uint32_t count)
{
    vela_collapser *c = vela_arena_allocate(arena, 1, sizeof *c);
    uint32_t *words = vela_arena_allocate(arena, count, 3 * sizeof *words);
    if (!c || !words)
        return NULL;
    uint32_t *places = words + 2 * (size_t)count;
    for (uint32_t i = 0; i < count; i++)
        places[i] = seams->places[indices[i]];
    uint32_t nodes =
        (uint32_t)meshopt_generateVertexRemap(words, NULL, count, places, count, sizeof *places);
    *c = (vela_collapser){nodes,
                          count,
                          .nodes = vela_arena_allocate(arena, nodes, sizeof *c->nodes),
                          vela_arena_allocate(arena, nodes, sizeof *c->positions),
                          vela_arena_allocate(arena, nodes, sizeof *c->costs),
                          words,
                          words + count};
    if (!c->nodes || !c->positions || !c->costs)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        c->nodes[words[i]] = (node){.place = places[i], NONE};
        c->positions[words[i]] = seams->positions[places[i]];
    }
    normalize_positions(c);
    for (uint32_t first = 0; first < count; first += 3) {
        uint32_t *three = words + first;
        if (three[0] == three[1] || three[1] == three[2] || three[2] == three[0])
            three[0] = NONE;
        for (uint32_t i = 0; three[0] != NONE && i < 3; i++, c->live_count++) {
            c->nexts[first + i] = c->nodes[three[i]].first_corner;
            c->nodes[three[i]].first_corner = first + i;
        }
    }
    for (uint32_t first = 0; first < count; first += 3)
        if (words[first] != NONE)
            add_triangle(c, primitive, indices, first);
    for (uint32_t i = 0; i < nodes; i++)
        price(c, i);
    return c;
}
