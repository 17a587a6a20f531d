#include "assets/cook/texture/blocks.h"

#include <stb_dxt.h>
#include <string.h>

static void decode_bc1(const uint8_t *bytes, vela_block *block)
{
    uint16_t ends[2];
    uint32_t choices;
    memcpy(ends, bytes, sizeof ends);
    memcpy(&choices, bytes + sizeof ends, sizeof choices);
    for (int channel = 0; channel < 3; channel++) {
        int bits = channel == 1 ? 6 : 5, shift = (const int[]){11, 5, 0}[channel], shades[4];
        for (int end = 0; end < 2; end++) {
            int value = ends[end] >> shift & ((1 << bits) - 1);
            shades[end] = value << (8 - bits) | value >> (2 * bits - 8);
        }
        bool four = ends[0] > ends[1];
        shades[2] = four ? (2 * shades[0] + shades[1]) / 3 : (shades[0] + shades[1]) / 2;
        shades[3] = four ? (shades[0] + 2 * shades[1]) / 3 : 0;
        for (int i = 0; i < 16; i++)
            block->pixels[i][channel] = (uint8_t)shades[choices >> 2 * i & 3];
    }
}

/* stb puts the greater end first, which selects the mode with six shades between the ends. */
static void compress_channel(vela_block *block, int channel, uint8_t *bytes)
{
    uint8_t values[16];
    for (int i = 0; i < 16; i++)
        values[i] = block->pixels[i][channel];
    stb_compress_bc4_block(bytes, values);
    uint64_t choices = 0;
    memcpy(&choices, bytes + 2, 6);
    for (int i = 0; i < 16; i++) {
        int second = (const int[]){0, 7, 1, 2, 3, 4, 5, 6}[choices >> 3 * i & 7];
        block->pixels[i][channel] =
            (uint8_t)(((7 - second) * bytes[0] + second * bytes[1] + 3) / 7);
    }
}

vela_block vela_block_compress(vela_pixel_format format, const vela_block *block, uint8_t *bytes)
{
    vela_block result = *block;
    if (format == VELA_PIXELS_BC7)
        return vela_block_compress_bc7(block, bytes);
    if (format == VELA_PIXELS_BC1) {
        stb_compress_dxt_block(bytes, block->pixels[0], 0, STB_DXT_HIGHQUAL);
        decode_bc1(bytes, &result);
        return result;
    }
    compress_channel(&result, 0, bytes);
    if (format == VELA_PIXELS_BC5)
        compress_channel(&result, 1, bytes + 8);
    return result;
}
