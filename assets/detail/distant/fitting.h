/* What it takes to fit a vertex by least squares. */
#ifndef VELA_ASSETS_DETAIL_DISTANT_FITTING_H
#define VELA_ASSETS_DETAIL_DISTANT_FITTING_H

#include <math.h>
#include <vela/math.h>

/* A symmetric matrix: a sum of vectors, each times itself. */
typedef struct vela_moments {
    vela_vec3 rows[3];
} vela_moments;

static inline void vela_moments_add(vela_moments *sum, vela_vec3 v, float weight)
{
    const float parts[] = {v.x, v.y, v.z};
    for (int i = 0; i < 3; i++)
        sum->rows[i] = vela_vec3_add(sum->rows[i], vela_vec3_scale(v, parts[i] * weight));
}

static inline vela_vec3 vela_moments_apply(const vela_moments *m, vela_vec3 v)
{
    return (vela_vec3){vela_vec3_dot(m->rows[0], v), vela_vec3_dot(m->rows[1], v),
                       vela_vec3_dot(m->rows[2], v)};
}

/* After adding a share of its trace to its diagonal. Zero stays zero. */
static inline vela_moments vela_moments_invert(vela_moments m, float share)
{
    float ridge = share * (m.rows[0].x + m.rows[1].y + m.rows[2].z);
    m.rows[0].x += ridge;
    m.rows[1].y += ridge;
    m.rows[2].z += ridge;
    float volume = vela_vec3_dot(m.rows[0], vela_vec3_cross(m.rows[1], m.rows[2]));
    vela_moments inverse = {0};
    for (int i = 0; volume > 1e-20f && i < 3; i++)
        inverse.rows[i] =
            vela_vec3_scale(vela_vec3_cross(m.rows[(i + 1) % 3], m.rows[(i + 2) % 3]), 1 / volume);
    return inverse;
}

static inline vela_vec3 vela_confine(vela_vec3 point, vela_box box)
{
    return (vela_vec3){fminf(fmaxf(point.x, box.min.x), box.max.x),
                       fminf(fmaxf(point.y, box.min.y), box.max.y),
                       fminf(fmaxf(point.z, box.min.z), box.max.z)};
}

#endif
