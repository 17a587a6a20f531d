/* Importing FBX and OBJ. A child process turns the model into a GLB, and the glTF importer reads
 * that with all the checks that it makes of any file. */
#ifndef VELA_ASSETS_IMPORT_CHILD_CHILD_H
#define VELA_ASSETS_IMPORT_CHILD_CHILD_H

#include "assets/identity/disk.h"

#include <vela/importer.h>

/* A program, and what it may use: a base, and more for each MiB of files that it is given. */
typedef struct vela_child_desc {
    const char *program;
    double seconds, seconds_per_mib;
    double mib, mib_per_mib;
} vela_child_desc;

/* Runs the program and answers it, until it ends or is stopped. Any thread. */
void *vela_child_import(const vela_child_desc *desc, vela_import *import, vela_source *file,
                        vela_error *error);

/* The same with vela-convert and the usual limits. */
void *vela_converter_import(void *user, vela_import *import, vela_source *file, vela_error *error);

#endif
