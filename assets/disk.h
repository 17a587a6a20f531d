/* Asset paths, and the files behind them. Nothing here touches the graph, so any thread may call.
 *
 * An asset path is a root ("" for the asset folder, or "file:" for the whole file system), then a
 * slash before each name. A clean one has no empty names, "." or "..". Messages give the cause
 * alone, for the caller to name the file. */
#ifndef VELA_ASSETS_DISK_H
#define VELA_ASSETS_DISK_H

#include "base/memory.h"

#include <vela/importer.h>

#define VELA_FILE_SYSTEM_ROOT "file:"

typedef struct vela_path {
    char text[4096];
} vela_path;

typedef enum vela_entry {
    VELA_ENTRY_NONE,
    VELA_ENTRY_FILE,
    VELA_ENTRY_FOLDER,
} vela_entry;

size_t vela_path_root_length(const char *path);
/* Appends the names in `length` bytes of `steps` to a clean path, which stays clean. */
bool vela_path_append(vela_path *path, const char *steps, size_t length, vela_error *error);
/* What to call a file in a message. */
const char *vela_path_shown(const char *path);

/* The absolute path of a folder of the operating system, which the caller frees. */
char *vela_disk_real_folder(const vela_allocator *allocator, const char *folder, vela_error *error);

/* In what follows, `folder` is the asset folder, and `path` is a clean asset path. */

/* Fails, with VELA_ENTRY_NONE, also for what is neither a folder nor a regular file. */
vela_entry vela_disk_look(const char *folder, const char *path, vela_error *error);
/* The caller frees the bytes. */
bool vela_disk_read(const vela_allocator *allocator, const char *folder, const char *path,
                    vela_source *source, vela_error *error);

/* Visits the files and folders in a folder by name, but not links to folders, which could loop.
 * Stops and fails if `visit` does. */
typedef bool vela_entry_function(void *user, const char *name, vela_entry entry);
bool vela_disk_list(const char *folder, const char *path, vela_entry_function *visit, void *user,
                    vela_error *error);

/* Finds the file that the one at `path` means by `reference`, as vela_import_read describes. */
bool vela_disk_resolve(const char *folder, const char *path, const char *reference,
                       vela_path *found, vela_error *error);

/* Reports a libuv status. Returns false. */
bool vela_disk_fail(int status, vela_error *error);

#endif
