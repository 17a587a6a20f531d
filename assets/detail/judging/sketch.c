#include "assets/detail/judging/sketch.h"

#include <math.h>
#include <string.h>

enum {
    FARTHEST = 255 /* Pixels. */
};

/* So that rounding leaves no crack between triangles. */
#define OVERLAP 1e-5f

/* Of numbers that are not negative, and without a call. */
static int round_up(float value)
{
    return (int)value + ((float)(int)value < value);
}

static void draw_triangle(const vela_sketch *sketch, const vela_vec3 *points,
                          const uint32_t *corners)
{
    vela_vec3 a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
    float top = VELA_MAX(VELA_MIN(a.y, VELA_MIN(b.y, c.y)), 0);
    float bottom = VELA_MIN(VELA_MAX(a.y, VELA_MAX(b.y, c.y)), (float)sketch->height - 1);
    float scale = 1 / ((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y));
    if (!(top <= bottom && isfinite(scale)))
        return;
    /* How each corner's weight changes along a row, and from row to row. */
    const float across[] = {(b.y - c.y) * scale, (c.y - a.y) * scale, (a.y - b.y) * scale};
    const float down[] = {(c.x - b.x) * scale, (a.x - c.x) * scale, (b.x - a.x) * scale};
    for (int y = round_up(top); y <= (int)bottom; y++) {
        float starts[3], left = 0, right = (float)sketch->width - 1;
        for (int i = 0; i < 3; i++) {
            starts[i] = (i ? 0.0f : 1.0f) + down[i] * ((float)y - a.y);
            float edge = a.x - (starts[i] + OVERLAP) / across[i];
            left = across[i] > 0 && edge > left ? edge : left;
            right = across[i] < 0 && edge < right ? edge : right;
        }
        if (!(left <= right))
            continue;
        for (int x = round_up(left); x <= (int)right; x++) {
            float second = starts[1] + across[1] * ((float)x - a.x);
            float third = starts[2] + across[2] * ((float)x - a.x);
            float nearness = a.z + second * (b.z - a.z) + third * (c.z - a.z);
            /* Of two sides of a sheet, the front shows. */
            nearness += scale > 0 ? 0.01f : 0;
            vela_sketch_pixel *pixel = &sketch->pixels[y * sketch->width + x];
            if (isfinite(nearness) && (!pixel->spot.corners || nearness > pixel->nearness))
                *pixel = (vela_sketch_pixel){
                    {corners, {1 - second - third, second, third}}, nearness, scale < 0};
        }
    }
}

void vela_sketch_draw(const vela_sketch *sketch, const vela_vec3 *points, const uint32_t *indices,
                      uint32_t index_count)
{
    memset(sketch->pixels, 0, (size_t)sketch->width * sketch->height * sizeof *sketch->pixels);
    for (uint32_t first = 0; first < index_count; first += 3)
        draw_triangle(sketch, points, indices + first);
}

/* From the first pixel to the last if `step` is one, and back if it is minus one. A row's end is
 * taken to meet the next one's start, which only empty margins notice. */
static void spread(uint16_t *distances, int width, int count, int step)
{
    for (int i = width + 1; i < count; i++) {
        uint16_t *at = distances + (step > 0 ? i : count - 1 - i), *above = at - step * width;
        int nearest = VELA_MIN(VELA_MIN(at[-step], above[0]), VELA_MIN(above[-1], above[1]));
        *at = (uint16_t)VELA_MIN(*at, nearest + 1);
    }
}

int vela_sketch_overhang(const vela_sketch *of, const vela_sketch *beyond, uint16_t *distances)
{
    int count = of->width * of->height, tallies[FARTHEST + 1] = {0};
    for (int i = 0; i < count; i++)
        distances[i] = beyond->pixels[i].spot.corners ? 0 : FARTHEST;
    spread(distances, of->width, count, 1);
    spread(distances, of->width, count, -1);
    for (int i = 0; i < count; i++)
        tallies[distances[i]] += of->pixels[i].spot.corners != NULL;
    int reach = FARTHEST;
    for (int further = 0; reach && 2 * (further += tallies[reach]) < reach * reach;)
        reach--;
    return reach;
}
