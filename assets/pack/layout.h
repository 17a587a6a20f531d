/* How a pack lies in its file (docs/pack-format.md). Numbers are little-endian.
 *
 * These structs may only grow, at their ends: the header gives the size of each, so that a reader
 * steps over what it does not know. */
#ifndef VELA_ASSETS_PACK_LAYOUT_H
#define VELA_ASSETS_PACK_LAYOUT_H

#include "base/containers/hash.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Packs are read in place, which takes a little-endian machine."
#endif

#define VELA_PACK_MAGIC "VELAPACK"
#define VELA_PACK_VERSION 1
#define VELA_PACK_ALIGNMENT 16
/* No blob expands by more, so a small pack cannot ask for much memory, and what was cooked always
 * fits the budget of an import. */
#define VELA_PACK_MOST_EXPANSION 128

typedef struct vela_pack_span {
    uint64_t offset, size, checksum;
} vela_pack_span;

/* The bytes of a file: as they are if the sizes are equal, or else a Zstandard frame and zeros. */
typedef struct vela_pack_blob {
    vela_pack_span stored;
    uint64_t full_size;
} vela_pack_blob;

typedef struct vela_pack_header {
    char magic[8];
    uint32_t version, header_size;
    uint64_t checksum; /* Of the rest of the header. */
    uint64_t file_size;
    uint32_t row_count, row_size;
    uint64_t rows;
    uint64_t slot_count; /* Of each table: a power of two. */
    uint64_t uuid_slots, path_slots;
} vela_pack_header;

typedef struct vela_pack_row {
    uint64_t checksum; /* Of the rest of the row, plus its number. */
    vela_uuid uuid;
    uint32_t kind, parent, first_child, child_count;
    vela_pack_span texts; /* The path, key, type and settings, each with a zero after it. */
    vela_pack_blob cooked, source;
} vela_pack_row;

/* An empty slot has a seal too, so that damage never passes for a missing asset. */
typedef struct vela_pack_slot {
    uint32_t number, seal;
} vela_pack_slot;

_Static_assert(sizeof(vela_pack_header) == 72 && sizeof(vela_pack_row) == 128, "padding");

static inline uint64_t vela_pack_header_checksum(const void *header, size_t size)
{
    size_t skipped = offsetof(vela_pack_header, file_size);
    return vela_hash_bytes((const char *)header + skipped, size - skipped);
}

static inline uint64_t vela_pack_row_checksum(const void *row, size_t size, uint32_t number)
{
    size_t skipped = offsetof(vela_pack_row, uuid);
    return vela_hash_bytes((const char *)row + skipped, size - skipped) + number;
}

static inline uint32_t vela_pack_seal(uint64_t offset, uint32_t number)
{
    const uint64_t words[] = {offset, number};
    return (uint32_t)vela_hash_bytes(words, sizeof words);
}

#endif
