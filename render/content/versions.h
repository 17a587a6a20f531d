/* The pieces and levels of one version of a mesh, and their words in the geometry buffer. */
#ifndef VELA_RENDER_VERSIONS_H
#define VELA_RENDER_VERSIONS_H

#include "render/content/catalog.h"

/* `version` has no pieces yet, and must be retired even if this fails. */
bool vela_version_place(vela_catalog *catalog, const vela_mesh *mesh, vela_mesh_version *version,
                        vela_error *error);
/* Empties it. Its words are released once no frame is drawing them. Allocates nothing. */
void vela_version_retire(vela_catalog *catalog, vela_mesh_version *version);
/* Frees only its memory, for when the whole buffer goes. */
void vela_version_free(const vela_catalog *catalog, const vela_mesh_version *version);

#endif
