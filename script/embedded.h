/* Files that the build puts into the library. Each list ends with a null name. */
#ifndef VELA_SCRIPT_EMBEDDED_H
#define VELA_SCRIPT_EMBEDDED_H

#include <stdint.h>

typedef struct vela_embedded_file {
    const char *name, *text;
} vela_embedded_file;

/* The bundle that every host runs first. */
extern const vela_embedded_file vela_embedded_runtime[];
/* The sources of the TypeScript package. */
extern const vela_embedded_file vela_embedded_package[];
extern const uint32_t vela_embedded_package_hash;

#endif
