/* Files of the operating system, by its own paths. Any thread. Messages give the cause alone, for
 * the caller to name the file. */
#ifndef VELA_ASSETS_IDENTITY_DISK_H
#define VELA_ASSETS_IDENTITY_DISK_H

#include "assets/identity/path.h"

#include <vela/importer.h>

/* Reports a libuv status. Returns false. */
bool vela_disk_fail(int status, vela_error *error);
/* The same for errno. */
bool vela_disk_fail_errno(vela_error *error);

/* Follows links. Fails, with VELA_ENTRY_NONE, also for what is neither a folder nor a regular
 * file. */
vela_entry vela_disk_look(const char *path, vela_error *error);
/* The absolute path, with no links in it. */
bool vela_disk_real_path(const char *path, vela_path *real, vela_error *error);
/* The same for a folder. The caller frees it. */
char *vela_disk_real_folder(const vela_allocator *allocator, const char *folder, vela_error *error);
/* What the link at `path` leads to, with its asset path in `inside`. Fails if it leads nowhere, or
 * out of `folder`, which is a real path. */
vela_entry vela_disk_follow(const char *folder, const char *path, vela_path *inside,
                            vela_error *error);

/* Reads a regular file of less than `limit` bytes. The caller frees them. */
bool vela_disk_read(const vela_allocator *allocator, const char *path, uint64_t limit,
                    vela_source *source, vela_error *error);
/* Hashes the content of a regular file, a piece at a time. Never null. */
bool vela_disk_hash(const char *path, vela_uuid *hash, vela_error *error);

/* Visits the names in a folder, in no set order. `entry` is VELA_ENTRY_NONE for links and whatever
 * else is not known to be a file or a folder. Stops and fails if `visit` does. */
typedef bool vela_entry_function(void *user, const char *name, vela_entry entry);
bool vela_disk_list(const char *path, vela_entry_function *visit, void *user, vela_error *error);

#endif
