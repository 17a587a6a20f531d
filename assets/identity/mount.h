/* The mounted tree: folders and packs laid over one another, of which later ones win.
 *
 * A mount stands for itself and all below it, and NULL for none. Mounting only adds on top, so
 * whoever holds one may use it from any thread while more are mounted. Paths are clean asset paths
 * (path.h), "file:" ones included. Messages give the cause alone, for the caller to name the file.
 */
#ifndef VELA_ASSETS_IDENTITY_MOUNT_H
#define VELA_ASSETS_IDENTITY_MOUNT_H

#include "assets/identity/disk.h"
#include "assets/identity/listings.h"
#include "assets/identity/scan/catalog.h"
#include "assets/identity/scan/stored.h"
#include "assets/identity/sidecar.h"
#include "assets/pack/packed.h"

#include <uv.h>

typedef struct vela_mount {
    struct vela_mount *below;
    vela_allocator allocator;
    vela_pack *pack; /* NULL for a folder. */
    char *folder;    /* A real path; NULL for a pack. */
    uv_mutex_t lock;
    vela_catalog catalog;   /* Under the lock. Empty until something needs it. */
    bool recalled;          /* The index has been looked for. Under the lock. */
    vela_listings listings; /* Under the lock. */
    vela_stored survey;  /* What importers found in its files. For the vela_assets' own thread. */
    bool survey_changed; /* Since it was stored. */
} vela_mount;

bool vela_mount_folder(vela_mount **top, const vela_allocator *allocator, const char *folder,
                       vela_error *error);
bool vela_mount_pack(vela_mount **top, const vela_allocator *allocator, const char *file,
                     vela_error *error);
void vela_mounts_free(vela_mount *top, const vela_mount *kept);

typedef struct vela_location {
    vela_path path; /* As its mount spells it, and by way of no link to a folder. */
    vela_entry entry;
    vela_mount *mount;  /* NULL for a "file:" path. */
    vela_packed packed; /* Its path is NULL unless the mount is a pack. */
} vela_location;

/* Finds a file or folder by the case rule. Refuses a link that leads out of its mounted folder. */
bool vela_mounts_locate(vela_mount *top, const char *path, vela_location *found, vela_error *error);
/* The same in one mount alone. */
bool vela_mount_locate(vela_mount *mount, const char *path, vela_location *found,
                       vela_error *error);
/* Finds the owner of a UUID, or whatever a later mount has at its path. `packed.part` is set for
 * a part that a pack knows. A folder is scanned, without writing, where its index has no answer. */
bool vela_mounts_locate_uuid(vela_mount *top, vela_uuid uuid, vela_location *found,
                             vela_error *error);
/* Whether a pack that lies over another mount has a UUID at some other path. No system call. */
bool vela_mounts_patch_moves(const vela_mount *top, vela_uuid uuid, const char *path);
/* Finds the file that the one at `from` means by `reference`: a path, or "uuid:" and a UUID. */
bool vela_mounts_resolve(vela_mount *top, const char *from, const char *reference,
                         vela_location *found, vela_error *error);

/* The name of the type of the file at a path, if that is cooked; or else NULL. */
const char *vela_mounts_cooked_type(vela_mount *top, const char *path);

/* The system's path of what is not in a pack. */
bool vela_location_system_path(const vela_location *location, vela_path *system, vela_error *error);
/* Reads a file, or copies it from its pack. The caller frees the bytes. */
bool vela_location_read(const vela_allocator *allocator, const vela_location *location,
                        vela_source *source, vela_error *error);
/* Fails if the last scan found that its UUID may be another's. It can be loaded all the same. */
bool vela_location_check(const vela_location *location, vela_error *error);
/* Its UUID and settings, with or without a sidecar. The caller frees the settings. Fails if its
 * sidecar is damaged, and names that. */
bool vela_location_identify(const vela_allocator *allocator, const vela_location *location,
                            vela_sidecar *identity, vela_error *error);

#endif
