/* The default sun, and the table of how surfaces mirror a sky. */
#ifndef VELA_RENDER_SKY_H
#define VELA_RENDER_SKY_H

#include <vela/content.h>

enum {
    VELA_RESPONSE_SIZE = 32
};

/* Towards the sun, of length one. */
vela_vec3 vela_sun_direction(void);
/* In lux. */
vela_vec3 vela_sun_light(void);

/* How much of an even light a GGX surface reflects, as factors of its reflectance head on and at a
 * grazing angle. Columns go by the cosine of the view, and rows by roughness. */
void vela_specular_response(vela_vec2 *texels);

#endif
