/* The rule by which an object's level of detail is chosen. The culling shader has the same. */
#ifndef VELA_RENDER_DETAIL_CHOICE_H
#define VELA_RENDER_DETAIL_CHOICE_H

#include <math.h>
#include <vela/content.h>

/* A coarser level is taken only once its error is within this share of what is allowed, and kept
 * until it exceeds the whole. So an object that hovers at a threshold does not flicker. */
#define VELA_LEVEL_HYSTERESIS 0.85f

/* A camera allows an error of `constant + slope * distance` metres straight ahead. To the side a
 * pixel covers less, by the square of the cosine, down to that of a corner. Its shadow maps use the
 * same gauge, so that a surface is shadowed by the very triangles that it is drawn with. A zeroed
 * one allows nothing, and so gives level zero. */
typedef struct vela_gauge {
    vela_vec3 eye, ahead;
    float constant, slope, corner_cosine;
    bool aliased; /* Its pixels have under four samples, so it takes no grainy level. */
} vela_gauge;

/* In a mesh's own units, for an object that lies within a box of the world and is enlarged by at
 * most `scale`. */
static inline float vela_gauge_allowed(const vela_gauge *gauge, vela_vec3 center,
                                       vela_vec3 half_size, float scale)
{
    vela_vec3 gap = {fmaxf(fabsf(center.x - gauge->eye.x) - half_size.x, 0),
                     fmaxf(fabsf(center.y - gauge->eye.y) - half_size.y, 0),
                     fmaxf(fabsf(center.z - gauge->eye.z) - half_size.z, 0)};
    vela_vec3 to = vela_vec3_subtract(center, gauge->eye);
    float cosine = (vela_vec3_dot(to, gauge->ahead) - vela_vec3_length(half_size)) /
                   fmaxf(vela_vec3_length(to), 1e-20f);
    cosine = fmaxf(cosine, gauge->corner_cosine);
    return (gauge->constant + gauge->slope * vela_vec3_length(gap) * cosine * cosine) / scale;
}

/* `last` is what was chosen for the object before, or zero. Choosing again changes nothing, so all
 * the views of a frame may share it, in any order. */
static inline uint32_t vela_level_choose(const vela_level *levels, uint32_t count, float allowed,
                                         uint32_t last)
{
    uint32_t level = 0;
    while (level + 1 < count &&
           levels[level + 1].error < allowed * (level < last ? 1 : VELA_LEVEL_HYSTERESIS))
        level++;
    return level;
}

#endif
