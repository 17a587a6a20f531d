#ifndef VELA_TESTS_ASSETS_DRACO_ENCODER_H
#define VELA_TESTS_ASSETS_DRACO_ENCODER_H

#include <vela/math.h>

VELA_BEGIN_DECLARATIONS

/* Compresses triangles, with their positions as attribute 0 and a colour of three bytes, all
 * orange, as attribute 1. Returns the size. */
size_t draco_encode(const vela_vec3 *corners, uint32_t triangles, bool sequential, uint8_t *out,
                    size_t room);

VELA_END_DECLARATIONS

#endif
