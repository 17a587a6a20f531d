/* Levels are made without a material, and have an error for each kind. These tell the kinds apart.
 */
#ifndef VELA_RENDER_DETAIL_LOOKS_H
#define VELA_RENDER_DETAIL_LOOKS_H

#include "render/content/catalog.h"

/* As far as it is known without looking at the textures. */
uint8_t vela_material_look(const vela_material *material);
vela_level_limits vela_detail_limits(const vela_detail *detail, vela_finish finish, bool glares);
/* Whether it may change faster than a palette does. It reads only a few rows and columns. */
bool vela_texture_is_patterned(const vela_texture *texture);

#endif
