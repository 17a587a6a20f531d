#ifndef VELA_ASSETS_COOK_TEXTURE_TEXTURE_H
#define VELA_ASSETS_COOK_TEXTURE_TEXTURE_H

#include "assets/cook/texture/use.h"
#include "base/containers/arena.h"

#include <vela/jobs.h>

typedef enum vela_compression {
    VELA_COMPRESSION_AUTO, /* The smallest format whose error cannot be seen. */
    VELA_COMPRESSION_NONE,
    VELA_COMPRESSION_ALWAYS, /* The best block format for the use, if none is good enough. */
} vela_compression;

/* Gives a texture its mipmaps and format, with its new pixels in `arena`. One that is not RGBA8,
 * or has no single known use, is left as it is. False if memory is short. */
bool vela_texture_cook(vela_texture *texture, vela_texture_use use, vela_compression compression,
                       vela_jobs *jobs, vela_arena *arena);

#endif
