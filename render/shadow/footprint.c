/* The three volumes share a convex solid. Each of its edges lies where two planes meet, and is what
 * the other planes leave of that line. */
#include "render/shadow/footprint.h"

#include <math.h>

enum {
    PLANES = 18
};

/* Planes that are nearly parallel meet far away, where floats are too coarse. */
typedef struct exact {
    double x, y, z, w;
} exact;

static double dot(exact a, exact b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static exact cross(exact a, exact b)
{
    return (exact){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static exact combine(exact a, double of_a, exact b, double of_b)
{
    return (exact){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b};
}

static vela_box add_point(vela_box box, const vela_mat4 *map, exact point)
{
    float clip[3];
    for (int row = 0; row < 3; row++)
        clip[row] = (float)(dot((exact){map->m[0][row], map->m[1][row], map->m[2][row]}, point) +
                            map->m[3][row]);
    vela_vec3 at = {clip[0], clip[1], clip[2]};
    return vela_box_union(box, (vela_box){at, at});
}

static vela_box add_edge(vela_box box, const vela_mat4 *map, const exact *planes, int a, int b)
{
    exact way = cross(planes[a], planes[b]);
    double squared = dot(way, way), first = -INFINITY, last = INFINITY;
    if (squared < 1e-14)
        return box;
    exact from = combine(cross(planes[b], way), -planes[a].w / squared, cross(way, planes[a]),
                         -planes[b].w / squared);
    for (int i = 0; i < PLANES && first <= last; i++) {
        double rate = dot(planes[i], way), within = dot(planes[i], from) + planes[i].w;
        if (i == a || i == b)
            continue;
        if (rate > 0)
            first = fmax(first, -within / rate);
        else if (rate < 0)
            last = fmin(last, -within / rate);
        else if (within < 0)
            return box;
    }
    if (!(first <= last))
        return box;
    box = add_point(box, map, combine(from, 1, way, first));
    return add_point(box, map, combine(from, 1, way, last));
}

vela_box vela_shadow_footprint(const vela_mat4 *map, const vela_frustum *view, vela_box scene,
                               float margin)
{
    const vela_frustum volumes[] = {vela_frustum_from_matrix(map, VELA_DEPTH_ZERO_TO_ONE),
                                    *view,
                                    {{{1, 0, 0, -scene.min.x},
                                      {0, 1, 0, -scene.min.y},
                                      {0, 0, 1, -scene.min.z},
                                      {-1, 0, 0, scene.max.x},
                                      {0, -1, 0, scene.max.y},
                                      {0, 0, -1, scene.max.z}}}};
    exact planes[PLANES];
    for (int i = 0; i < PLANES; i++) {
        vela_vec4 plane = volumes[i / 6].planes[i % 6];
        planes[i] = (exact){plane.x, plane.y, plane.z, (double)plane.w + margin};
    }
    vela_box box = vela_box_empty();
    for (int a = 0; a < PLANES; a++)
        for (int b = a + 1; b < PLANES; b++)
            box = add_edge(box, map, planes, a, b);
    return box;
}
