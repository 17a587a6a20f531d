/* The folder tree of the asset graph. It grows as paths are asked for. */
#ifndef VELA_ASSETS_TREE_H
#define VELA_ASSETS_TREE_H

#include "assets/disk.h"
#include "assets/store.h"

typedef enum vela_role {
    VELA_ROLE_FOLDER,
    VELA_ROLE_FILE,
    VELA_ROLE_PART,
    VELA_ROLE_MADE, /* At run time. */
} vela_role;

vela_role vela_tree_role(const vela_assets *assets, vela_vertex vertex);

/* The vertex of what is known to be on the disk at a clean path, made if need be. */
vela_vertex vela_tree_add(vela_assets *assets, const char *path, vela_entry entry,
                          vela_error *error);
/* The vertex of a file's part, made if need be. */
vela_vertex vela_tree_add_part(vela_assets *assets, vela_vertex file, const char *name,
                               vela_error *error);

/* The file or folder that a user's path names. `part` is set to what follows its '#', or NULL. */
vela_vertex vela_tree_find(vela_assets *assets, const char *path, const char **part,
                           vela_error *error);

#endif
