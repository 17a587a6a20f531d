/* Reading a pack: a tree of folders, files and parts, found by path or UUID in a mapped file.
 *
 * Opening checks the header alone, and everything else is checked when it is asked for. An open
 * pack never changes, so any thread may use it. Damage gives VELA_ERROR_FORMAT, with the name of
 * the pack. */
#ifndef VELA_ASSETS_PACK_PACK_H
#define VELA_ASSETS_PACK_PACK_H

#include "assets/pack/layout.h"
#include "base/memory.h"

typedef struct vela_pack vela_pack;

typedef enum vela_pack_kind {
    VELA_PACK_FOLDER,
    VELA_PACK_FILE,
    VELA_PACK_PART,
} vela_pack_kind;

/* Entries are numbered from 1, which is the root. Each comes after its parent, and the children of
 * one are consecutive. */
typedef struct vela_pack_entry {
    vela_pack_kind kind;
    uint32_t number, parent, first_child, child_count;
    vela_uuid uuid;
    const char *path;     /* "" for the root, "/a/door.glb", or "/a/door.glb#mesh/Door". */
    const char *key;      /* What it is found by: the path under the case rule. Empty for a part. */
    const char *type;     /* The name of that of a cooked file's own content. */
    const char *settings; /* Those of a file that is not cooked, as a sidecar gives them. */
    /* A file has cooked bytes, the bytes of its source, or both. An absent blob has offset zero. */
    vela_pack_blob cooked, source;
} vela_pack_entry;

/* The caller owns the pack. Paths and bytes from it last until it is closed. */
vela_pack *vela_pack_open(const vela_allocator *allocator, const char *file, vela_error *error);
void vela_pack_close(vela_pack *pack);

uint32_t vela_pack_entry_count(const vela_pack *pack);
bool vela_pack_entry_at(const vela_pack *pack, uint32_t number, vela_pack_entry *entry,
                        vela_error *error);
/* These fail with VELA_ERROR_NOT_FOUND if there is no such entry. */
bool vela_pack_find_path(const vela_pack *pack, const char *key, vela_pack_entry *entry,
                         vela_error *error);
bool vela_pack_find_uuid(const vela_pack *pack, vela_uuid uuid, vela_pack_entry *entry,
                         vela_error *error);

/* The stored bytes of a blob, aligned to 16, once they have matched their checksum and its full
 * size has been found within bounds. */
const uint8_t *vela_pack_bytes(const vela_pack *pack, vela_pack_blob blob, vela_error *error);
/* Fills `full_size` bytes from a blob that vela_pack_bytes has accepted. */
bool vela_pack_expand(const vela_pack *pack, vela_pack_blob blob, void *bytes, vela_error *error);

#endif
