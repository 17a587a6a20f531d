/* Hashing. Results are the same on every machine. */
#ifndef VELA_BASE_CONTAINERS_HASH_H
#define VELA_BASE_CONTAINERS_HASH_H

#include <vela/uuid.h>

uint64_t vela_hash_bytes(const void *bytes, size_t size);
/* For content and ids, where a collision must not happen. */
vela_uuid vela_hash_bytes_128(const void *bytes, size_t size, uint64_t seed);

/* Spreads an integer over all 32 bits of a table hash. */
static inline uint32_t vela_hash_integer(uint64_t value)
{
    unsigned __int128 product = (unsigned __int128)value * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t folded = (uint64_t)(product >> 64) ^ (uint64_t)product;
    return (uint32_t)(folded * UINT64_C(0xd6e8feb86659fd93) >> 32);
}

#endif
