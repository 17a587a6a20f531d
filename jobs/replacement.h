/* Replaces a file whole or not at all: the bytes go to a hidden file beside it, which is then
 * renamed. Any thread; the calls block. A status is zero, or a negative error as libuv has them. */
#ifndef VELA_JOBS_REPLACEMENT_H
#define VELA_JOBS_REPLACEMENT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* How writers of one file keep out of each other's way. With the last two the hidden name follows
 * from the file's, so what a killed process leaves is cleared up by the next writer. */
typedef enum vela_turns {
    /* For a user's file, in any folder. The hidden name is random. A link is followed, permissions
     * are kept, and what is not a regular file is refused. */
    VELA_TURNS_NONE,
    VELA_TURNS_CALLERS, /* The caller sees to it. */
    VELA_TURNS_LOCKED,  /* They wait for a lock on the hidden file. */
} vela_turns;

typedef struct vela_replacement {
    char path[PATH_MAX], temporary[PATH_MAX];
    vela_turns turns;
    int file;
    int status; /* The first failure, after which nothing is written. The caller may set it. */
    /* Optional, in place of rename. Returns a status. */
    int (*move)(const char *from, const char *to);
} vela_replacement;

/* If this succeeds, vela_replacement_end must follow. */
int vela_replacement_begin(vela_replacement *self, const char *path, vela_turns turns);
void vela_replacement_write(vela_replacement *self, const void *bytes, size_t size);
/* Puts the new file in place, or removes it if there has been a failure. A `durable` one is on the
 * disk before it replaces the old one. */
int vela_replacement_end(vela_replacement *self, bool durable);

/* Writes all the bytes to an open file. */
int vela_write_fully(int file, const void *bytes, size_t size);

#endif
