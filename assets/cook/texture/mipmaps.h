#ifndef VELA_ASSETS_COOK_TEXTURE_MIPMAPS_H
#define VELA_ASSETS_COOK_TEXTURE_MIPMAPS_H

#include "assets/cook/texture/use.h"

#include <vela/jobs.h>

/* Fills the mipmaps of an RGBA8 texture from its first level; its pixels must be writable. Colour
 * is averaged as light and by its alpha, normals keep their length, and a mask covers the same
 * share of each level. False if memory is short. */
bool vela_mipmaps_fill(const vela_texture *texture, vela_texture_use use, vela_jobs *jobs,
                       const vela_allocator *allocator);

#endif
