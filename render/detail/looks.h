/* Levels are made without a material, and have an error for each kind. These tell the kinds apart.
 */
#ifndef VELA_RENDER_DETAIL_LOOKS_H
#define VELA_RENDER_DETAIL_LOOKS_H

#include "render/content/catalog.h"

/* VELA_SHOWS_ bits, but for what its textures hold. */
uint8_t vela_material_shows(const vela_material *material);
/* Whether it may change faster than a palette does. It reads only a few rows and columns. */
bool vela_texture_is_patterned(const vela_texture *texture);

#endif
