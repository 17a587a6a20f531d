/* Small parallel views of a mesh, drawn on the CPU, which say what part of it each pixel shows. */
#ifndef VELA_ASSETS_DETAIL_SKETCH_H
#define VELA_ASSETS_DETAIL_SKETCH_H

#include "base/memory.h"

#include <math.h>
#include <vela/math.h>

/* A point of a triangle. */
typedef struct vela_spot {
    const uint32_t *corners; /* NULL for nowhere. */
    float weights[3];
} vela_spot;

/* The first three of every `width` floats there, or two. */
static inline vela_vec3 vela_spot_blend(const void *values, size_t width, const vela_spot *at)
{
    vela_vec3 sum = {0};
    for (int i = 0; i < 3; i++) {
        const float *value = (const float *)values + at->corners[i] * width;
        vela_vec3 corner = {value[0], value[1], width > 2 ? value[2] : 0};
        sum = vela_vec3_add(sum, vela_vec3_scale(corner, at->weights[i]));
    }
    return sum;
}

static inline vela_vec4 vela_spot_color(const vela_vec4 *colors, const vela_spot *at)
{
    vela_vec3 color = vela_spot_blend(colors, 4, at);
    return (vela_vec4){color.x, color.y, color.z, vela_spot_blend(&colors->y, 4, at).z};
}

/* A triangle's normal, twice as long as its area. */
static inline vela_vec3 vela_facing(const vela_vec3 *positions, const uint32_t *corners)
{
    vela_vec3 origin = positions[corners[0]];
    return vela_vec3_cross(vela_vec3_subtract(positions[corners[1]], origin),
                           vela_vec3_subtract(positions[corners[2]], origin));
}

static inline double vela_area_of(const vela_vec3 *positions, const uint32_t *indices,
                                  uint32_t count)
{
    double sum = 0;
    for (uint32_t first = 0; first < count; first += 3)
        sum += vela_vec3_length(vela_facing(positions, indices + first));
    return sum / 2;
}

/* How fast UVs change over a triangle with these edges from its first corner, times twice its area.
 */
static inline float vela_uv_rate(const vela_vec2 *uvs, const uint32_t *corners, vela_vec3 to_first,
                                 vela_vec3 to_second)
{
    vela_vec2 origin = uvs[corners[0]], first = uvs[corners[1]], second = uvs[corners[2]];
    vela_vec3 u = vela_vec3_subtract(vela_vec3_scale(to_second, first.x - origin.x),
                                     vela_vec3_scale(to_first, second.x - origin.x));
    vela_vec3 v = vela_vec3_subtract(vela_vec3_scale(to_second, first.y - origin.y),
                                     vela_vec3_scale(to_first, second.y - origin.y));
    return sqrtf((vela_vec3_dot(u, u) + vela_vec3_dot(v, v)) / 2);
}

static inline float vela_uv_gap(const vela_vec2 *uvs, const vela_spot *at, const vela_vec2 *others,
                                const vela_spot *other)
{
    return vela_vec3_length(
        vela_vec3_subtract(vela_spot_blend(uvs, 2, at), vela_spot_blend(others, 2, other)));
}

/* Directions spread evenly all round, of which none is along an axis or opposite another. */
typedef struct vela_spiral {
    int count, taken;
    vela_vec2 way;
} vela_spiral;

static inline vela_spiral vela_spiral_start(int count)
{
    return (vela_spiral){count, 0, {0.96f, 0.28f}};
}

/* It turns by the golden angle without sines, which differ between machines. */
static inline vela_vec3 vela_spiral_next(vela_spiral *spiral)
{
    float height = 1 - (2 * (float)spiral->taken++ + 1) / (float)spiral->count;
    float ring = sqrtf(1 - height * height);
    vela_vec2 way = spiral->way;
    spiral->way =
        (vela_vec2){-0.737369f * way.x - 0.675490f * way.y, 0.675490f * way.x - 0.737369f * way.y};
    return (vela_vec3){way.x * ring, height, way.y * ring};
}

typedef struct vela_sketch_pixel {
    vela_spot spot;
    float nearness;
    bool back; /* It shows the back of its triangle. */
} vela_sketch_pixel;

typedef struct vela_sketch {
    int width, height;
    vela_sketch_pixel *pixels;
} vela_sketch;

/* Draws both sides of triangles over an empty sketch, which then borrows `indices`. `points` are in
 * pixels, whose centres are whole numbers, with Z towards the eye. */
void vela_sketch_draw(const vela_sketch *sketch, const vela_vec3 *points, const uint32_t *indices,
                      uint32_t index_count);

/* How far, in pixels, what one covers sticks out from what the other does, leaving out specks too
 * small to see at that scale. `distances` has room for a number for each pixel. */
int vela_sketch_overhang(const vela_sketch *of, const vela_sketch *beyond, uint16_t *distances);

#endif
