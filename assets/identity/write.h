/* Changing files so that nothing is overwritten by accident, and nothing is ever half written.
 * Paths are the system's. Any thread. Messages give the cause alone. */
#ifndef VELA_ASSETS_IDENTITY_WRITE_H
#define VELA_ASSETS_IDENTITY_WRITE_H

#include "assets/identity/disk.h"

typedef enum vela_write_mode {
    VELA_WRITE_NEW,     /* Fails with VELA_ERROR_EXISTS if the name is taken, however lately. */
    VELA_WRITE_REPLACE, /* On the disk before it takes the old one's place. */
    VELA_WRITE_CACHE,   /* Replaces, without waiting for the disk. */
    VELA_WRITE_SHARED,  /* The same, and any number of threads and processes may try at once. */
    VELA_WRITE_SOURCE,  /* As VELA_WRITE_REPLACE, for a user's file, which keeps its permissions. */
} vela_write_mode;

typedef struct vela_bytes {
    const void *bytes;
    size_t size;
} vela_bytes;

/* Writes the pieces, one after another, to a hidden file, and renames that. */
bool vela_disk_write(const char *path, const vela_bytes *pieces, size_t count, vela_write_mode mode,
                     vela_error *error);
/* Fails for a file that nobody may write: renaming over it would work all the same. */
bool vela_disk_check_writable(const char *file, vela_error *error);
/* Fails with VELA_ERROR_EXISTS if `to` is taken. */
bool vela_disk_rename(const char *from, const char *to, vela_error *error);
/* Whether two paths are names for one file. */
bool vela_disk_same_file(const char *a, const char *b);

/* Waits for whoever else, in any process, works on the folder. It leaves no file, so it dies with
 * its process. Where the file system has no locks it goes on without. Negative on failure. */
int vela_disk_lock(const char *folder, bool exclusive, vela_error *error);
void vela_disk_unlock(int lock);

#endif
