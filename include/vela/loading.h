/* Loading in the background, reference counts, placeholders and hot reload.
 *
 * Files are imported on the pool, and what they give appears in vela_assets_update, which an app
 * calls at the start of each frame. A part shares the state and the count of its file. Threads and
 * stale handles are as in assets.h. */
#ifndef VELA_LOADING_H
#define VELA_LOADING_H

#include <vela/assets.h>

VELA_BEGIN_DECLARATIONS

typedef enum vela_load_state {
    VELA_UNLOADED, /* Also that of a folder, and of a stale handle. */
    VELA_LOADING,
    VELA_READY, /* It has content, and keeps it while a newer version loads or fails. */
    VELA_FAILED,
} vela_load_state;

/* Starts to load what vela_asset_load would, and returns at once with a reference for the caller to
 * release. Files of a higher priority are begun first; zero is usual. Fails only if there is no
 * such file. A file that has failed is not tried again until it changes or is released. */
vela_asset vela_asset_request(vela_assets *assets, const char *path, int priority,
                              vela_error *error);
/* One more reference to an asset, which starts to load if it is unloaded. Fails on a folder. */
bool vela_asset_acquire(vela_assets *assets, vela_asset asset, int priority, vela_error *error);
/* For an asset that is loading, and those that it waits for. Ignored for any other. */
void vela_asset_set_priority(vela_assets *assets, vela_asset asset, int priority);
/* Imports a file again, in the background, under the same handles. Fails unless the asset is a file
 * or a part that has been asked for. */
bool vela_asset_reload(vela_assets *assets, vela_asset asset, vela_error *error);
/* Helps until the asset and all that it needs have loaded, or reloaded, and publishes those alone.
 * Fails, naming the chain of files, if any of them failed; the others can be used. */
bool vela_asset_wait(vela_assets *assets, vela_asset asset, vela_error *error);

/* The sync point: frees what nothing uses, starts reloads, publishes what has loaded, and brings
 * the nodes of prefabs up to date. With no workers it also imports. What does not fit its budget
 * waits for the next call. It needs `assets` and every scene that uses them to itself. A file's
 * failure is logged, once, and is not this call's, which fails only if a scene is short of memory.
 */
bool vela_assets_update(vela_assets *assets, vela_error *error);

#define VELA_DEFAULT_UPDATE_BUDGET 0.004 /* Seconds: see vela_assets_set_budget. */

/* How many seconds an update may spend on each of freeing, following changed files, publishing and,
 * with no workers, importing. It always does at least one file, with all that the file links to.
 * Raise it behind a loading screen; INFINITY is no limit. Needs `assets` to itself. */
void vela_assets_set_budget(vela_assets *assets, double seconds);

/* Turns hot reload on: from now on vela_assets_update reloads each file when it, a file that it
 * read or its settings change. Fails, leaving it off, if the system has too few watches for the
 * mounted folders (VELA_ERROR_LIMIT); running out later is logged. */
bool vela_assets_watch(vela_assets *assets, vela_error *error);

/* For editors: loading reads a copy of these bytes in place of the file, which must exist, and what
 * has read it is reloaded in the background. NULL takes the draft away. Cooking, scanning and live
 * stages see the disk. Fails on a missing file, and if memory is short. */
bool vela_assets_set_draft(vela_assets *assets, const char *path, const void *bytes, size_t size,
                           vela_error *error);

/* How far it has come. It does not wait. */
vela_load_state vela_asset_state(const vela_assets *assets, vela_asset asset);
/* True, and fills `error`, if the asset failed, or if its last reload did. */
bool vela_asset_failure(const vela_assets *assets, vela_asset asset, vela_error *error);
/* From 0 to 1, by the files that it needs. One once it is ready or has failed. */
float vela_asset_progress(const vela_assets *assets, vela_asset asset);
/* The type that it has, or is to have; VELA_ASSET_NONE if that is not known yet. */
vela_asset_type vela_asset_expected_type(const vela_assets *assets, vela_asset asset);

/* Files, counted from when loading last began after a rest. The total grows as links are found. */
typedef struct vela_load_progress {
    uint32_t total, finished;
    uint32_t failed; /* Of those finished. */
} vela_load_progress;

/* For a loading screen. */
vela_load_progress vela_assets_progress(const vela_assets *assets);

typedef struct vela_shown {
    const void *content; /* NULL if there is nothing to show. */
    uint64_t revision;   /* Changes whenever the content does; zero for none. */
} vela_shown;

/* The asset's content if it is ready, or else the placeholder of that type for its state. There are
 * none for VELA_LOADING at first; for VELA_FAILED, a magenta mesh, material and texture. */
vela_shown vela_asset_shown(const vela_assets *assets, vela_asset asset, vela_asset_type type);
/* Makes a ready asset the placeholder of its type for VELA_LOADING or VELA_FAILED, and holds a
 * reference to it until another takes its place. */
bool vela_assets_set_placeholder(vela_assets *assets, vela_load_state state, vela_asset placeholder,
                                 vela_error *error);

VELA_END_DECLARATIONS

#endif
