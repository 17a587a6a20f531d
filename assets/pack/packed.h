/* A pack as the mounted tree sees it: files and folders. */
#ifndef VELA_ASSETS_PACK_PACKED_H
#define VELA_ASSETS_PACK_PACKED_H

#include "assets/identity/path.h"
#include "assets/pack/pack.h"

/* A file or folder of a pack. The pointers last while it is mounted. */
typedef struct vela_packed {
    const char *path;
    vela_uuid uuid;
    vela_entry entry;
    const char *type, *settings; /* As in a vela_pack_entry, like the next two. */
    vela_pack_blob cooked, source;
    const char *part; /* The name of the part, if it was found by a part's UUID. */
} vela_packed;

/* Any thread. They fail with VELA_ERROR_NOT_FOUND if the pack has no such thing. */
bool vela_packed_find(const vela_pack *pack, const char *path, vela_packed *found,
                      vela_error *error);
bool vela_packed_find_uuid(const vela_pack *pack, vela_uuid uuid, vela_packed *found,
                           vela_error *error);
/* Each file and folder, counting from zero. */
bool vela_packed_at(const vela_pack *pack, uint32_t index, vela_packed *found, vela_error *error);

#endif
