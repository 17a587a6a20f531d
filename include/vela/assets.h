/* The asset graph: a folder tree of source files and their parts, found by path or UUID.
 *
 * Threads: functions that take a const vela_assets may run on many threads at once; the others need
 * it to themselves. */
#ifndef VELA_ASSETS_H
#define VELA_ASSETS_H

#include <vela/content.h>
#include <vela/jobs.h>
#include <vela/log.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_assets vela_assets;

typedef struct vela_assets_desc {
    const char *folder; /* What the path "/" means. NULL for only assets made at run time. */
    vela_jobs *jobs;    /* Optional, and borrowed. */
    vela_allocator allocator;
    vela_logger logger;
} vela_assets_desc;

/* The caller owns it. It reads no format until importers are registered (import.h). */
vela_assets *vela_assets_create(const vela_assets_desc *desc, vela_error *error);
void vela_assets_destroy(vela_assets *assets);

/* Loads a file such as "/models/ship.glb", or a part such as "/models/ship.glb#mesh/Hull", and all
 * that it needs. A model is a prefab. */
vela_asset vela_asset_load(vela_assets *assets, const char *path, vela_error *error);

/* Assets made at run time. The data is checked and copied. */
vela_asset vela_mesh_create(vela_assets *assets, const vela_mesh *mesh, vela_error *error);
vela_asset vela_material_create(vela_assets *assets, const vela_material *material,
                                vela_error *error);
vela_asset vela_texture_create(vela_assets *assets, const vela_texture *texture, vela_error *error);

/* NULL unless the asset is loaded and of that type. */
const vela_mesh *vela_asset_mesh(const vela_assets *assets, vela_asset asset);
const vela_material *vela_asset_material(const vela_assets *assets, vela_asset asset);
const vela_texture *vela_asset_texture(const vela_assets *assets, vela_asset asset);
const vela_prefab *vela_asset_prefab(const vela_assets *assets, vela_asset asset);
const vela_skin *vela_asset_skin(const vela_assets *assets, vela_asset asset);
const vela_clip *vela_asset_clip(const vela_assets *assets, vela_asset asset);

/* Changes whenever the asset's content is replaced. Zero if it has none, or is gone. */
uint64_t vela_asset_revision(const vela_assets *assets, vela_asset asset);
/* Changes whenever that of any asset does, so that a cache can skip looking. */
uint64_t vela_assets_revision(const vela_assets *assets);

VELA_END_DECLARATIONS

#endif
