/* Tells which paths of the operating system have changed, once they have been left alone for a
 * moment. It has no thread: its libuv loop runs when it is polled. Paths are absolute. */
#ifndef VELA_ASSETS_LOADING_RELOAD_WATCHER_H
#define VELA_ASSETS_LOADING_RELOAD_WATCHER_H

#include "base/memory.h"

typedef struct vela_watcher vela_watcher;

vela_watcher *vela_watcher_create(const vela_allocator *allocator, vela_error *error);
/* NULL is ignored. */
void vela_watcher_destroy(vela_watcher *watcher);

/* These fail with VELA_ERROR_LIMIT when the system has no more watches to give. */

/* Watches what lies directly in a folder. */
bool vela_watcher_add_folder(vela_watcher *watcher, const char *folder, vela_error *error);
/* The same for it and the folders below, but for ignored names, links and those closed to us. */
bool vela_watcher_add_tree(vela_watcher *watcher, const char *folder, vela_error *error);
/* Watches one file or folder from outside, and reports its changes as those of `alias`. */
bool vela_watcher_add_entry(vela_watcher *watcher, const char *path, const char *alias,
                            vela_error *error);
/* Stops watching at and below a path: a watch would follow a folder that was moved away. */
void vela_watcher_forget(vela_watcher *watcher, const char *path);

/* Hears what has happened up to now. It allocates only if something has. */
void vela_watcher_poll(vela_watcher *watcher);
/* Counts as hearing of a change. */
void vela_watcher_note(vela_watcher *watcher, const char *path);
/* Whether changes may have gone unheard since it was last asked. */
bool vela_watcher_was_deaf(vela_watcher *watcher);

typedef struct vela_change {
    char *path;
    uint64_t heard; /* Last, by uv_hrtime. */
} vela_change;

/* Takes the changes that have settled, or all with `hurry`, and counts them. They can be read, and
 * their paths last, until the next call. */
uint32_t vela_watcher_settle(vela_watcher *watcher, bool hurry);
vela_change vela_watcher_settled(const vela_watcher *watcher, uint32_t position);

#endif
