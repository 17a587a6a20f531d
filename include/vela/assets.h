/* The asset graph: a folder tree of source files and their parts, found by path or UUID.
 *
 * The vela_assets owns all content. A pointer to content lasts until that asset is replaced,
 * reloaded or freed. Loading in the background is in loading.h. Nothing here writes to the disk.
 *
 * Threads: functions that take a const vela_assets may run on many threads at once; the others need
 * it to themselves. A stale handle gives VELA_ERROR_HANDLE where there is an error argument, and
 * NULL or zero elsewhere. */
#ifndef VELA_ASSETS_H
#define VELA_ASSETS_H

#include <stdio.h>
#include <vela/content.h>
#include <vela/graphviz.h>
#include <vela/jobs.h>
#include <vela/log.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_assets vela_assets; /* The asset graph, and all the content that is loaded. */

typedef struct vela_assets_desc {
    const char *folder; /* The folder or pack that "/" means. NULL for none. */
    vela_jobs *jobs;    /* Optional, and borrowed. */
    vela_allocator allocator;
    vela_logger logger;
} vela_assets_desc;

/* The caller owns it. It reads no format until importers are registered (import.h), and looks into
 * the folder only for what is asked for. `desc` may be NULL. Fails if the folder is missing. */
vela_assets *vela_assets_create(const vela_assets_desc *desc, vela_error *error);
void vela_assets_destroy(vela_assets *assets);

/* Loads a file such as "/models/ship.glb", or a part such as "/models/ship.glb#mesh/Hull", and all
 * that it needs, unless it is loaded already. A model is a prefab. It blocks, and gives the caller
 * a reference. Fails if any of the files is missing or damaged, or lies above the folder. */
vela_asset vela_asset_load(vela_assets *assets, const char *path, vela_error *error);
/* The same for a path of the operating system, as a user would type it. It needs no folder, and
 * the file may refer to others anywhere. The asset's own path is then "file:/absolute/path". */
vela_asset vela_asset_load_file(vela_assets *assets, const char *file, vela_error *error);

/* Gives back a reference; fails if there is none. Once no reference, asset or node needs an asset,
 * it is freed, or its loading cancelled: at once, or if scenes use these assets, by
 * vela_assets_update. The handles of a file hold for when it is loaded again, unless it has been
 * deleted and nothing links to it; that of an asset made at run time goes stale. References need
 * not be released before vela_assets_destroy. */
bool vela_asset_release(vela_assets *assets, vela_asset asset, vela_error *error);
/* Frees a file or an asset made at run time now, and voids every reference to it. Fails on a part,
 * and while another asset or a node uses it, which it names. It reads the scenes to know. */
bool vela_asset_unload(vela_assets *assets, vela_asset asset, vela_error *error);

/* A folder, a file or a part, without loading it. Wherever a path is taken, "uuid:" and a UUID will
 * do. To learn of a part it runs the file's importer. Fails too if the sidecar is damaged. */
vela_asset vela_asset_find(vela_assets *assets, const char *path, vela_error *error);
/* The same by UUID. Where a folder's index has no answer, it scans the folder and then looks for
 * a part, without writing: so a UUID that nothing has is slow to ask for. */
vela_asset vela_asset_find_uuid(vela_assets *assets, vela_uuid uuid, vela_error *error);

/* Writes the path as snprintf does, and returns its full length. Assets made at run time have no
 * path and no UUID. */
size_t vela_asset_path(const vela_assets *assets, vela_asset asset, char *path, size_t size);
vela_uuid vela_asset_uuid(const vela_assets *assets, vela_asset asset);

/* Assets made at run time. The data is checked and copied, and the caller gets a reference. Fails
 * on an index or a value out of range, and on a reference to an asset that has not been asked for
 * or is not of the right type. */
vela_asset vela_mesh_create(vela_assets *assets, const vela_mesh *mesh, vela_error *error);
vela_asset vela_material_create(vela_assets *assets, const vela_material *material,
                                vela_error *error);
vela_asset vela_texture_create(vela_assets *assets, const vela_texture *texture, vela_error *error);
vela_asset vela_skin_create(vela_assets *assets, const vela_skin *skin, vela_error *error);
/* With a duration of zero, it lasts until its last key. */
vela_asset vela_clip_create(vela_assets *assets, const vela_clip *clip, vela_error *error);
vela_asset vela_sky_create(vela_assets *assets, const vela_sky *sky, vela_error *error);

/* New content for an asset that the matching function above made. Its handle holds. */
bool vela_mesh_replace(vela_assets *assets, vela_asset asset, const vela_mesh *mesh,
                       vela_error *error);
bool vela_material_replace(vela_assets *assets, vela_asset asset, const vela_material *material,
                           vela_error *error);
bool vela_texture_replace(vela_assets *assets, vela_asset asset, const vela_texture *texture,
                          vela_error *error);

/* VELA_ASSET_NONE for a stale handle. */
vela_asset_type vela_asset_type_of(const vela_assets *assets, vela_asset asset);

/* NULL unless the asset is loaded and of that type. */
const vela_mesh *vela_asset_mesh(const vela_assets *assets, vela_asset asset);
const vela_material *vela_asset_material(const vela_assets *assets, vela_asset asset);
const vela_texture *vela_asset_texture(const vela_assets *assets, vela_asset asset);
const vela_prefab *vela_asset_prefab(const vela_assets *assets, vela_asset asset);
const vela_skin *vela_asset_skin(const vela_assets *assets, vela_asset asset);
const vela_clip *vela_asset_clip(const vela_assets *assets, vela_asset asset);
const vela_sky *vela_asset_sky(const vela_assets *assets, vela_asset asset);
const vela_raw *vela_asset_raw(const vela_assets *assets, vela_asset asset);

/* Changes whenever the asset's content is replaced. Zero if it has none, or is gone. */
uint64_t vela_asset_revision(const vela_assets *assets, vela_asset asset);
/* Changes whenever that of any asset does, so that a cache can skip looking. */
uint64_t vela_assets_revision(const vela_assets *assets);

/* The kinds of edge in the asset graph. */
typedef enum vela_asset_edge {
    VELA_ASSET_USES,  /* From content to an asset that it refers to. */
    VELA_ASSET_READS, /* From a file to another that its importer read, such as a model's .bin. */
    /* From a file, loaded or not, to what it refers to, as of the last scan of links (project.h).
     */
    VELA_ASSET_HARD_LINK, /* By UUID. */
    VELA_ASSET_SOFT_LINK, /* By path. */
} vela_asset_edge;

/* The graph itself, to read. An asset and its vertex have the same id. Folders own their files, and
 * files their parts. */
const vela_graph *vela_assets_graph(const vela_assets *assets);
/* Shows all that has been found, scanned, loaded or made. Fails if the viewer does. */
bool vela_assets_show_graph(const vela_assets *assets, vela_graph_viewer viewer, vela_error *error);

VELA_END_DECLARATIONS

#endif
