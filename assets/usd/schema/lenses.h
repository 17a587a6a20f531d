/* Cameras and lights, from the numbers that USD's schemas have. The writer uses these too, to learn
 * what a reader will make of its prims. */
#ifndef VELA_ASSETS_USD_SCHEMA_LENSES_H
#define VELA_ASSETS_USD_SCHEMA_LENSES_H

#include <vela/content.h>

typedef struct vela_usd_lens {
    bool is_parallel;
    float focal_length, aperture; /* The vertical one. In tenths of a unit. */
    vela_vec2 clipping;
} vela_usd_lens;

typedef struct vela_usd_lamp {
    bool is_distant;
    vela_vec3 color;
    float intensity;
    /* What turns that radiance into lux or candela: a solid angle, or the area seen from ahead. */
    float spread;
    float cone, softness; /* Degrees from the axis, or zero for no cone. */
} vela_usd_lamp;

/* `unit` is in metres. */
vela_camera vela_usd_camera(const vela_usd_lens *lens, float unit);
vela_light vela_usd_light(const vela_usd_lamp *lamp);

/* The spread of a sphere light that is normalized. */
#define VELA_USD_SPHERE_SPREAD 0.25f

#endif
