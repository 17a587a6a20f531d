/* The files that a stage is made of, through the mounts. A stage's paths are asset paths. */
#ifndef VELA_ASSETS_USD_SCHEMA_FILES_H
#define VELA_ASSETS_USD_SCHEMA_FILES_H

#include "assets/importer.h"

#include <vela/stage.h>

/* The clean asset path of one of a stage's. Under a `root` layer from outside the mounts, as a
 * saved game is, a path from "/" is the file system's unless the mounts have it. */
bool vela_usd_clean_path(vela_mount *mounts, const char *root, const char *path, vela_path *clean,
                         vela_error *error);

/* Imports the file at a clean path in the course of `outer`, which then depends on it. The caller
 * frees `inner`, even on failure. */
bool vela_import_within(vela_import *outer, const char *path, vela_asset_type type,
                        vela_import *inner, vela_error *error);

/* A file in a .usdz, which is a zip archive with nothing compressed. NULL bytes if it lacks it. */
vela_source vela_usdz_find(const vela_source *package, const char *name);

#endif
