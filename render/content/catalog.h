/* The assets that the scene draws, as numbered records, and what of them awaits upload. A record
 * stays until its asset is gone, so that a mesh which comes and goes is uploaded once. */
#ifndef VELA_RENDER_CATALOG_H
#define VELA_RENDER_CATALOG_H

#include <vela/assets.h>

#include "render/content/geometry.h"
#include "render/content/material.h"
#include "render/content/ranges.h"
#include "render/content/table.h"

typedef struct vela_mesh_record {
    vela_asset asset;
    uint64_t revision;
    uint32_t users;
    bool replaced; /* By the last refresh, so that its objects must be made again. */
    vela_range words;
    vela_part *parts;
} vela_mesh_record;

typedef struct vela_material_record {
    vela_asset asset;
    uint32_t users;
    bool replaced; /* Its state, by the last refresh. */
    vela_draw_state state;
} vela_material_record;

typedef struct vela_texture_record {
    vela_asset asset;
    uint64_t srgb; /* Part of the key. */
    uint64_t revision;
} vela_texture_record;

/* Objects that one command can draw: the same primitive, in the same state. */
typedef struct vela_batch {
    struct vela_batch_key {
        uint32_t mesh, primitive;
        vela_draw_state state;
    } key;
    uint32_t users;
    uint64_t sort_key; /* Equal states have equal keys, and equal shaders near ones. */
    vela_part part;
    vela_box bounds;
} vela_batch;

typedef struct vela_catalog {
    vela_allocator allocator;
    vela_logger logger;
    const vela_assets *assets; /* May be NULL. */
    uint32_t largest_texture;
    uint64_t revision;
    vela_table meshes, materials, textures, batches;
    vela_ranges geometry;
    VELA_ARRAY(vela_material_values) values; /* By material record. */

    /* For the back end to upload, and then clear. A record here may since have been removed. */
    vela_indices changed_meshes, changed_textures;
    bool values_changed;
} vela_catalog;

vela_catalog vela_catalog_make(const vela_assets *assets, uint32_t largest_texture,
                               vela_allocator allocator, vela_logger logger);
void vela_catalog_free(vela_catalog *catalog);

/* Follows assets that were replaced or removed. Sets `*replaced` if any record is now so marked. */
bool vela_catalog_refresh(vela_catalog *catalog, bool *replaced, vela_error *error);

/* Each returns a record's number, or zero on failure. The caller counts itself among the `users`.
 * An asset with nothing to show gives a mesh without parts, or the default material. */
uint32_t vela_catalog_find_mesh(vela_catalog *catalog, vela_asset asset, vela_error *error);
uint32_t vela_catalog_find_material(vela_catalog *catalog, vela_asset asset, vela_error *error);

/* The batch for a primitive of a mesh record and a material record, with one more user. */
uint32_t vela_catalog_join_batch(vela_catalog *catalog, uint32_t mesh, uint32_t primitive,
                                 uint32_t material, vela_error *error);
void vela_catalog_leave_batch(vela_catalog *catalog, uint32_t batch);

static inline vela_mesh_record *vela_catalog_mesh(const vela_catalog *catalog, uint32_t number)
{
    return vela_table_at(&catalog->meshes, number);
}

static inline vela_material_record *vela_catalog_material(const vela_catalog *catalog,
                                                          uint32_t number)
{
    return vela_table_at(&catalog->materials, number);
}

static inline vela_batch *vela_catalog_batch(const vela_catalog *catalog, uint32_t number)
{
    return vela_table_at(&catalog->batches, number);
}

/* NULL if the record has nothing to draw. */
const vela_mesh *vela_catalog_mesh_content(const vela_catalog *catalog, uint32_t number);
const vela_texture *vela_catalog_texture_content(const vela_catalog *catalog, uint32_t number);

#endif
