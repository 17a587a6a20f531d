/* The inside of the functions that work on all that is mounted. They need the vela_assets to
 * themselves. */
#ifndef VELA_ASSETS_IDENTITY_PROJECT_PROJECT_H
#define VELA_ASSETS_IDENTITY_PROJECT_PROJECT_H

#include "assets/identity/scan/scan.h"
#include "assets/identity/tree.h"
#include "base/containers/arena.h"

/* What a mount has at a path that no later one hides. */
typedef struct vela_item {
    const char *path, *key;
    vela_uuid uuid;
    vela_uuid fingerprint; /* Of content and settings. Null in a pack, and for a fault. */
    vela_entry entry;
    const vela_mount *mount;
    vela_vertex vertex; /* Once the inventory is in the graph. */
    const char *notes;  /* Once it is surveyed; NULL if there are none. */
} vela_item;

/* A copy of the mounts' catalogs, which other threads may change at any time. */
typedef struct vela_inventory {
    vela_arena memory;
    VELA_ARRAY(vela_item) items; /* Each after its folder. */
    VELA_ARRAY(vela_item) orphans;
    vela_hash_index by_key;
} vela_inventory;

/* inventory.c */
/* Scans one mounted folder. */
bool vela_mount_scan(vela_assets *assets, vela_mount *mount, bool hashes,
                     const vela_scan_desc *desc, vela_error *error);
/* Scans them all, without writing or reporting. */
bool vela_mounts_refresh(vela_assets *assets, bool hashes, vela_error *error);
/* From the last scans. Free it even if this fails. */
bool vela_inventory_take(const vela_assets *assets, vela_inventory *inventory, vela_error *error);
void vela_inventory_free(vela_inventory *inventory);
/* By the case rule; or NULL. */
const vela_item *vela_inventory_find(const vela_inventory *inventory, const char *path);
/* Gives each item its vertex and that its UUID, and takes the UUIDs from what is gone. */
bool vela_inventory_enter(vela_assets *assets, vela_inventory *inventory, vela_error *error);

/* survey.c: notes are what an importer found in a file. Each is one of these letters and a text,
 * and an empty one ends them. */
enum {
    VELA_NOTE_LINK = 'l',
    VELA_NOTE_READ = 'r',
    VELA_NOTE_PART = 'p',
    VELA_NOTE_FAILURE = 'f',
};

static inline const char *vela_note_after(const char *note)
{
    return note + strlen(note) + 1;
}

/* Gives the items, which must be in the graph, their notes. These last until the next survey. */
bool vela_survey_all(vela_assets *assets, vela_inventory *inventory, const vela_scan_desc *desc,
                     vela_error *error);
/* Runs the importer of one file, and gives the file a vertex for each of its parts. */
bool vela_survey_parts(vela_assets *assets, vela_vertex file, vela_error *error);

/* links.c */
typedef struct vela_broken_link {
    const vela_item *from;
    const char *reference; /* NULL if the importer failed for some other reason. */
    const char *cause;
    const vela_item *orphan; /* That it refers to, or NULL. */
    const vela_item *moved;  /* Where a USD layer's link leads by its UUID, or NULL. */
} vela_broken_link;

typedef void vela_broken_function(void *user, const vela_broken_link *link);

/* Puts every file, part and link in the graph, from scans with hashes. Of `desc` it uses the
 * progress, and the mode, to know whether to store what it learns. `broken` may be NULL. */
bool vela_links_update(vela_assets *assets, const vela_scan_desc *desc,
                       vela_broken_function *broken, void *user, vela_error *error);

/* project.c: findings go to the logger where the user has no function for them. */
vela_scan_desc vela_scan_desc_complete(vela_assets *assets, const vela_scan_desc *desc);
/* One that passes on to `desc` only what it does, and no warnings or faults. */
vela_scan_desc vela_scan_desc_of_changes(vela_scan_desc *desc);

/* Of clean paths, as they are spelled. A path is within itself. */
static inline bool vela_path_is_within(const char *path, const char *top)
{
    size_t length = strlen(top);
    return strncmp(path, top, length) == 0 && (!path[length] || path[length] == '/');
}

#endif
