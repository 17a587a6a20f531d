/* A .sky file: YAML that names a panorama, or the six faces of a cube. */
#ifndef VELA_ASSETS_IMPORT_SKY_H
#define VELA_ASSETS_IMPORT_SKY_H

#include <vela/importer.h>

void *vela_sky_import(void *user, vela_import *import, vela_source *file, vela_error *error);

#endif
