/* Finds casters that a sun's map can do without, although they lie within it. tables.glsl has the
 * same rule. */
#ifndef VELA_RENDER_SIEVE_H
#define VELA_RENDER_SIEVE_H

#include <math.h>
#include <vela/math.h>

/* Texels by which a rasteriser may round a vertex. */
#define VELA_SIEVE_SLACK 0.0625f

/* A zeroed one drops nothing. */
typedef struct vela_sieve {
    vela_vec4 origin;     /* A place near the map. Its `w` is unused. */
    vela_vec4 across, up; /* From there to texels, whose centres are whole numbers. */
    vela_vec4 hole;       /* The least x and y, and the greatest, of what a finer map serves. */
} vela_sieve;

/* Where a box starts and ends along a row of a sieve. */
static inline vela_vec2 vela_sieve_span(vela_vec4 row, vela_vec3 offset, vela_vec3 half_size)
{
    float middle = row.x * offset.x + row.y * offset.y + row.z * offset.z + row.w;
    float reach = fabsf(row.x) * half_size.x + fabsf(row.y) * half_size.y +
                  fabsf(row.z) * half_size.z + VELA_SIEVE_SLACK;
    return (vela_vec2){middle - reach, middle + reach};
}

/* One that slips between the centres of texels would draw nothing. Dropping all that are small
 * would instead take the shadow from a wall of bricks. It must be small both ways, because a line
 * is drawn wider than its box. */
static inline bool vela_sieve_drops(const vela_sieve *sieve, vela_vec3 center, vela_vec3 half_size)
{
    vela_vec3 offset = {center.x - sieve->origin.x, center.y - sieve->origin.y,
                        center.z - sieve->origin.z};
    vela_vec2 x = vela_sieve_span(sieve->across, offset, half_size);
    vela_vec2 y = vela_sieve_span(sieve->up, offset, half_size);
    if (x.x > sieve->hole.x && y.x > sieve->hole.y && x.y < sieve->hole.z && y.y < sieve->hole.w)
        return true;
    return x.y - x.x < 2 && y.y - y.x < 2 && (ceilf(x.x) > x.y || ceilf(y.x) > y.y);
}

#endif
