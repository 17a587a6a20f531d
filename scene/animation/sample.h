/* Reading tracks. It is inline, as a crowd reads a hundred thousand each frame. */
#ifndef VELA_SCENE_ANIMATION_SAMPLE_H
#define VELA_SCENE_ANIMATION_SAMPLE_H

#include <vela/content.h>

#include "base/memory.h"

#include <math.h>

/* A time among the keys of a track. Outside them, both keys are the nearest. */
typedef struct vela_key_span {
    uint32_t from, to;
    float amount, seconds;
} vela_key_span;

VELA_ALWAYS_INLINE vela_key_span vela_find_keys(const vela_track *track, float time)
{
    const float *times = track->times;
    uint32_t last = track->key_count - 1, from = 0;
    if (time >= times[last])
        return (vela_key_span){last, last};
    if (!(time >= times[0]))
        return (vela_key_span){0};
    for (uint32_t left = last; left > 1; left -= left / 2)
        from += times[from + left / 2] <= time ? left / 2 : 0;
    float seconds = times[from + 1] - times[from];
    return (vela_key_span){from, from + 1, (time - times[from]) / seconds, seconds};
}

/* Writes `count` of the floats of a value, from the one at `first`. */
VELA_ALWAYS_INLINE void vela_sample_floats(const vela_track *track, vela_key_span span,
                                           uint32_t first, uint32_t count, float *restrict value)
{
    size_t width = track->width;
    float t = span.amount;
    if (VELA_UNLIKELY(track->interpolation == VELA_INTERPOLATION_CUBIC)) {
        const float *from = track->values + (3 * (size_t)span.from + 1) * width + first;
        const float *to = track->values + (3 * (size_t)span.to + 1) * width + first;
        const float *out = from + width, *in = to - width;
        float eased = t * t * (3 - 2 * t), bow = span.seconds * t * (t - 1);
        for (uint32_t i = 0; i < count; i++)
            value[i] = from[i] + (to[i] - from[i]) * eased + bow * ((t - 1) * out[i] + t * in[i]);
        return;
    }
    const float *from = track->values + span.from * width + first;
    const float *to = track->values + span.to * width + first;
    t = track->interpolation == VELA_INTERPOLATION_STEP ? 0 : t;
    for (uint32_t i = 0; i < count; i++)
        value[i] = from[i] + (to[i] - from[i]) * t;
}

typedef float vela_rotation __attribute__((vector_size(16), aligned(4), may_alias));

VELA_ALWAYS_INLINE float vela_rotation_dot(vela_rotation a, vela_rotation b)
{
    vela_rotation product = a * b;
    return (product[0] + product[2]) + (product[1] + product[3]);
}

VELA_ALWAYS_INLINE vela_rotation vela_rotation_unit(vela_rotation q)
{
    float square = vela_rotation_dot(q, q);
    if (VELA_UNLIKELY(!(square > 0)))
        return (vela_rotation){0, 0, 0, 1};
    return q * (1 / sqrtf(square));
}

/* Spherical, by the shorter way. Neighbouring keys are mostly so near that the chord is within
 * 0.004 degrees of the arc, and needs no trigonometry. */
VELA_ALWAYS_INLINE vela_rotation vela_rotation_mix(vela_rotation from, vela_rotation to, float t)
{
    float signed_cosine = vela_rotation_dot(from, to), cosine = fabsf(signed_cosine), s = 1 - t;
    if (VELA_UNLIKELY(cosine < 0.995f)) {
        float angle = acosf(cosine);
        s = sinf(s * angle);
        t = sinf(t * angle);
    }
    return vela_rotation_unit(from * s + to * copysignf(t, signed_cosine));
}

VELA_ALWAYS_INLINE vela_rotation vela_sample_rotation(const vela_track *track, vela_key_span span)
{
    const vela_rotation *keys = (const vela_rotation *)track->values;
    if (VELA_LIKELY(track->interpolation == VELA_INTERPOLATION_LINEAR))
        return vela_rotation_mix(keys[span.from], keys[span.to], span.amount);
    float value[4];
    vela_sample_floats(track, span, 0, 4, value);
    return vela_rotation_unit(*(vela_rotation *)value);
}

#endif
