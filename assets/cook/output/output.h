/* Replaces a file whole or not at all, however many threads and processes try at once.
 *
 * The bytes go to ".NAME.tmp", under a lock, and that is then renamed. What a killed process leaves
 * there is taken over by the next writer, so it does not pile up. Messages name the file. */
#ifndef VELA_ASSETS_COOK_OUTPUT_OUTPUT_H
#define VELA_ASSETS_COOK_OUTPUT_OUTPUT_H

#include "assets/identity/path.h"

#include <stdio.h>

typedef struct vela_output {
    const char *path; /* Borrowed. */
    vela_path temporary;
    FILE *file;
    uint64_t position;
    int fault; /* The errno of the first write that failed. */
} vela_output;

bool vela_output_open(vela_output *output, const char *path, vela_error *error);
/* Failure is remembered for vela_output_commit. */
void vela_output_write(vela_output *output, const void *bytes, size_t size);
void vela_output_rewind(vela_output *output);

/* One of these ends it. A `durable` file is on the disk before it replaces the old one. */
bool vela_output_commit(vela_output *output, bool durable, vela_error *error);
void vela_output_abandon(vela_output *output);

#endif
