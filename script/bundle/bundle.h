/* Bundling a script with esbuild, in a temporary folder that holds the package "vela". */
#ifndef VELA_SCRIPT_BUNDLE_BUNDLE_H
#define VELA_SCRIPT_BUNDLE_BUNDLE_H

#include <vela/script.h>

#define BUNDLE_PATH_SIZE 4096

typedef struct bundle_path {
    char text[BUNDLE_PATH_SIZE];
} bundle_path;

/* Paths of the system, with no links in them. */
typedef struct script_bundle {
    vela_import *import;
    bundle_path folder; /* The script's. esbuild runs there, so its paths are relative to that. */
    const char *name;
    bundle_path work;
} script_bundle;

/* files.c */

bool vela_bundle_join(bundle_path *path, const char *folder, const char *name, vela_error *error);
/* Makes the folders that it needs. */
bool vela_bundle_write(const char *folder, const char *name, const char *text, vela_error *error);
/* A file of the working folder, with a zero after it. The caller frees it with `free`. */
char *vela_bundle_read(const script_bundle *bundle, const char *name, vela_error *error);
bool vela_bundle_make_work(script_bundle *bundle, vela_error *error);
void vela_bundle_remove_work(const script_bundle *bundle);

/* esbuild.c */

/* Leaves out.js, out.js.map and inputs.json in the working folder. */
bool vela_bundle_run(const script_bundle *bundle, vela_error *error);

/* inputs.c */

/* Steps from a folder to the next node_modules at or above it, whose real path goes in `packages`.
 */
bool vela_bundle_next_packages(bundle_path *folder, bundle_path *packages);
/* Refuses a file that is neither the game's nor a package's, and has the game's watched. */
bool vela_bundle_admit(const script_bundle *bundle, const char *input, vela_error *error);
/* What stack traces call a file of the source map: "./" and a path from the script's folder, or a
 * path that starts with the name of its package. */
void vela_bundle_name_source(const script_bundle *bundle, const char *source, bundle_path *name);

#endif
