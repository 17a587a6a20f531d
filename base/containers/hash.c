#include "base/containers/hash.h"

#ifndef __clang_analyzer__ /* It would report on xxhash's own code. */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t vela_hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

vela_uuid vela_hash_bytes_128(const void *bytes, size_t size, uint64_t seed)
{
    XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, seed);
    return (vela_uuid){hash.high64, hash.low64};
}
