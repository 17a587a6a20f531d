/* stb_image 2.27 trusts a JPEG's Huffman tables: one that is too long overruns its heap block, and
 * one that is used but never given fails an assertion. So the segments are walked first. */
#ifndef VELA_ASSETS_IMPORT_JPEG_CHECK_H
#define VELA_ASSETS_IMPORT_JPEG_CHECK_H

#include <vela/error.h>

bool vela_jpeg_check(const uint8_t *bytes, size_t size, vela_error *error);

#endif
