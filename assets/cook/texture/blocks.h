/* Compresses blocks of 4 by 4 pixels, and says what a GPU will make of them. */
#ifndef VELA_ASSETS_COOK_TEXTURE_BLOCKS_H
#define VELA_ASSETS_COOK_TEXTURE_BLOCKS_H

#include <vela/content.h>

typedef struct vela_block {
    uint8_t pixels[16][4];
} vela_block;

/* Writes 8 or 16 bytes. Channels that the format lacks are unchanged in the result. */
vela_block vela_block_compress(vela_pixel_format format, const vela_block *block, uint8_t *bytes);
vela_block vela_block_compress_bc7(const vela_block *block, uint8_t *bytes);

#endif
