/* A pack as a layer of the mounted tree. */
#ifndef VELA_ASSETS_PACK_MOUNT_H
#define VELA_ASSETS_PACK_MOUNT_H

#include "assets/identity/mount.h"

bool vela_mount_pack_file(vela_mount **top, const vela_allocator *allocator, const char *file,
                          vela_error *error);

/* The name of the type of the file at a clean path, if that is cooked; or else NULL. */
const char *vela_mounts_cooked_type(vela_mount *top, const char *path);

#endif
