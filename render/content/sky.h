/* The default sky and sun, and the tables that light a surface from a sky. */
#ifndef VELA_RENDER_SKY_H
#define VELA_RENDER_SKY_H

#include <vela/content.h>

enum {
    VELA_SKY_SIZE = 128, /* Texels along a face of the sharpest level. */
    VELA_SKY_LEVELS = 6, /* Roughness rises evenly through them, from zero to one. */
    VELA_RESPONSE_SIZE = 32,
    VELA_HARMONICS = 9,
};

/* Towards the sun, of length one. */
vela_vec3 vela_sun_direction(void);
/* In lux. */
vela_vec3 vela_sun_light(void);

/* Writes the six faces of a level, in OpenGL's order, blurred as a GGX mirror would blur them. */
void vela_sky_level(uint32_t level, vela_vec3 *texels);
/* The light that a white diffuse surface gives back, as factors of 1, x, y, z, xy, yz, zx,
 * x^2 - y^2 and 3z^2 - 1 of its normal. */
void vela_sky_harmonics(vela_vec4 factors[VELA_HARMONICS]);
/* How much of an even light a GGX surface reflects, as factors of its reflectance head on and at a
 * grazing angle. Columns go by the cosine of the view, and rows by roughness. */
void vela_specular_response(vela_vec2 *texels);

#endif
