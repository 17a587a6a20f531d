/* The folder tree of the asset graph. It grows as paths and UUIDs are asked for. */
#ifndef VELA_ASSETS_IDENTITY_TREE_H
#define VELA_ASSETS_IDENTITY_TREE_H

#include "assets/identity/mount.h"
#include "assets/store.h"

typedef enum vela_role {
    VELA_ROLE_FOLDER,
    VELA_ROLE_FILE,
    VELA_ROLE_PART,
    VELA_ROLE_MADE, /* At run time. */
} vela_role;

vela_role vela_tree_role(const vela_assets *assets, vela_vertex vertex);
/* The vertex of "/", or null if nothing has been asked for. */
vela_vertex vela_tree_root(const vela_assets *assets);
/* The clean path of a file or a folder, which for the root is empty. Returns `path->text`. */
const char *vela_tree_path(const vela_assets *assets, vela_vertex vertex, vela_path *path);

/* The vertex of what is known to be mounted at a clean path, made if need be. What was moved there
 * behind our back keeps its vertex. While its sidecar is damaged, it has no UUID. */
vela_vertex vela_tree_add(vela_assets *assets, const char *path, vela_entry entry,
                          vela_error *error);
/* The same where a scan has told its UUID, which may be null, so that no sidecar need be read. */
vela_vertex vela_tree_add_known(vela_assets *assets, const char *path, vela_entry entry,
                                const vela_uuid *uuid, vela_error *error);
/* Gives a file or a folder the clean path that it has been moved to. */
bool vela_tree_move(vela_assets *assets, vela_vertex vertex, const char *path, vela_error *error);
/* If nothing is at the path of a file or a folder, takes its UUID away until something is. */
void vela_tree_forget_if_gone(vela_assets *assets, vela_vertex vertex);
/* If nothing is at its path, removes it with all below it, and returns true. */
bool vela_tree_remove_if_gone(vela_assets *assets, vela_vertex vertex);
/* The vertex of a file's part, made if need be. */
vela_vertex vela_tree_add_part(vela_assets *assets, vela_vertex file, const char *name,
                               vela_error *error);
/* Gives a file, with its parts, or a folder the UUID that it has now: for when its sidecar has
 * changed. Fails, and leaves the UUID, if it is gone or the sidecar is damaged. */
bool vela_tree_refresh(vela_assets *assets, vela_vertex vertex, vela_error *error);

/* The file or folder at a clean path, if the graph has it. */
vela_vertex vela_tree_find_known(const vela_assets *assets, const char *path);
/* find.c: the file or folder that a user's path, or "uuid:" and a UUID, names. `part` is set to
 * what follows its '#', or to the name of the part that has the UUID, or to NULL. */
vela_vertex vela_tree_find(vela_assets *assets, const char *path, const char **part,
                           vela_error *error);

#endif
