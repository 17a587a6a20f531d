/* Writes a pack (assets/pack/layout.h): the bytes of files as they come, and then the index. */
#ifndef VELA_ASSETS_COOK_OUTPUT_PACK_WRITER_H
#define VELA_ASSETS_COOK_OUTPUT_PACK_WRITER_H

#include "assets/pack/pack.h"
#include "base/containers/array.h"
#include "base/containers/hash_index.h"
#include "base/containers/text.h"
#include "jobs/replacement.h"

typedef struct vela_written_blob {
    vela_pack_span span;
    vela_uuid hash;
} vela_written_blob;

typedef struct vela_pack_writer {
    vela_replacement output;
    uint64_t position;
    VELA_ARRAY(vela_pack_row) rows; /* The offsets of their texts are in `texts`, until the end. */
    vela_text texts;
    VELA_ARRAY(vela_written_blob) blobs;
    vela_hash_index blobs_by_hash;
} vela_pack_writer;

bool vela_pack_writer_open(vela_pack_writer *writer, const vela_allocator *allocator,
                           const char *path, vela_error *error);
/* Takes bytes in their stored form (compress.h), and writes them unless it has already. If memory
 * is short, the next vela_pack_writer_add fails. */
vela_pack_blob vela_pack_writer_put(vela_pack_writer *writer, const void *bytes, size_t size,
                                    uint64_t full_size);
/* Returns the entry's number, or zero if memory is short. The root comes first, and the children of
 * an entry one after another. Its number, children and key are worked out here. */
uint32_t vela_pack_writer_add(vela_pack_writer *writer, const vela_pack_entry *entry);

/* One of these ends it. Only the first changes the file, and only if it succeeds. */
bool vela_pack_writer_commit(vela_pack_writer *writer, vela_error *error);
void vela_pack_writer_abandon(vela_pack_writer *writer);

#endif
