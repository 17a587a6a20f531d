/* The assets that the scene draws, as numbered records, each with a vertex in the content graph. A
 * record stays until its asset is gone, so that a mesh which comes and goes is uploaded once. */
#ifndef VELA_RENDER_CATALOG_H
#define VELA_RENDER_CATALOG_H

#include <vela/assets.h>

#include "render/content/geometry.h"
#include "render/content/graph.h"
#include "render/content/material.h"
#include "render/content/ranges.h"
#include "render/content/table.h"
#include "render/skin/reach.h"

/* What about a material shows the faults of a level: a vela_finish, and this bit if it is so bright
 * that one sample shows through a blur. */
enum {
    VELA_LOOK_GLARES = 8
};

/* How many levels may be used: with four samples or more, and with fewer. */
typedef struct vela_level_limits {
    uint8_t sampled, aliased;
} vela_level_limits;

/* What objects are made from. It is a copy, as it outlasts a replaced mesh. */
typedef struct vela_piece {
    vela_part part;
    vela_topology topology;
    vela_asset material;
    vela_box bounds;
    vela_reach *reach; /* Owned, unless `authored`. NULL without joints or morph targets. */
    bool authored;     /* Its mesh has levels of its own, and it is drawn in one of them. */
    bool ordered;      /* Its levels have been seen to (render/detail/levels.h). */
    uint32_t level_count, cluster_count;
    vela_level_limits limits[VELA_FINISH_COUNT][2]; /* The second is for what glares. */
    vela_level *levels;     /* Owned. A list for each vela_finish, and then the clusters. */
    vela_range level_words; /* Their indices. */
} vela_piece;

typedef struct vela_mesh_version {
    vela_range words;
    vela_piece *pieces; /* One for each primitive. */
    uint32_t piece_count;
    vela_reach *reach;    /* Of all its authored pieces. */
    uint64_t serial;      /* No other version has had it. */
    uint64_t replaced_in; /* The frame, or zero if it is its asset's first. */
} vela_mesh_version;

typedef struct vela_mesh_record {
    vela_asset asset;
    vela_vertex vertex;
    uint32_t users;
    bool replaced; /* So that its objects must be made again. */
    bool staged;   /* `next` is newer than `drawn`. */
    bool seen;     /* Some version has been the asset's own, and not a placeholder. */
    vela_mesh_version drawn, next;
} vela_mesh_record;

/* Its number is also its row among the values of its effect. */
typedef struct vela_material_record {
    vela_asset asset;
    uint64_t object; /* Part of the key. If not zero, it is that object's copy of `base`. */
    vela_vertex vertex;
    uint32_t base, users, copies;
    uint64_t checked; /* The revision of the asset whose values were last checked. */
    bool replaced;    /* Its state, or what its copies were made from. */
    bool lent;        /* A twin has been given it. */
    uint8_t look;     /* As far as it is known without the textures. */
    vela_draw_state state;
} vela_material_record;

typedef struct vela_texture_record {
    vela_asset asset;
    uint64_t form; /* Part of the key. */
    vela_vertex vertex;
    bool patterned; /* Some version of it has had fine detail. */
} vela_texture_record;

/* Objects that one command can draw: the same primitive, in the same state. With no mesh, it is a
 * chunk of static objects (render/static/), each of which is a part of its indices. */
typedef struct vela_batch {
    struct vela_batch_key {
        uint32_t mesh, primitive;
        vela_draw_state state;
        uint64_t look; /* Of its materials. */
    } key;
    uint32_t users;
    uint8_t queue;     /* For the queues to fill in. */
    uint64_t sort_key; /* Equal states have equal keys, and equal shaders near ones. */
    vela_part part;    /* It has no indices while its mesh or a texture is not resident. */
    vela_box bounds;
    vela_range words; /* Of a chunk. */
    /* With no levels, `part` is drawn whole. Otherwise one level is, which may have no indices.
     * Here indices and vertices are counted from the start of the geometry buffer, in levels and in
     * clusters, and every level has a `first_shape_index`. */
    uint32_t level_count, cluster_count;
    uint32_t aliased_count; /* The levels that are not grainy. */
    const vela_level *levels;
    const vela_cluster *clusters;
} vela_batch;

typedef struct vela_merged_words {
    vela_range range;
    uint32_t *words;
} vela_merged_words;

typedef struct vela_catalog {
    vela_allocator allocator;
    vela_logger logger;
    const vela_assets *assets; /* May be NULL. */
    vela_shading *shading;
    uint32_t largest_texture;
    vela_content_graph content;
    vela_table meshes, materials, textures, batches;
    vela_ranges geometry;
    uint64_t revision; /* Changes when a batch comes or goes, or what it draws does. */

    uint64_t serials;
    bool has_levels; /* Some batch has had them. */

    bool replaced; /* Some record is so marked. */
    bool outdated; /* An effect has changed, and not every material has followed it yet. */

    /* For the back end: geometry to release once no frame is drawing it. */
    VELA_ARRAY(vela_range) retired;
    VELA_ARRAY(vela_merged_words) merged; /* Also for it: chunks to upload, and free. */
} vela_catalog;

/* `catalog` must not move, and is freed even if this fails. It borrows `shading`, and has the same
 * assets, allocator and logger. */
bool vela_catalog_start(vela_catalog *catalog, vela_shading *shading, uint32_t largest_texture,
                        vela_error *error);
void vela_catalog_end(vela_catalog *catalog);

/* Follows effects that have reloaded. It may mark records as replaced. */
bool vela_catalog_follow_effects(vela_catalog *catalog, vela_error *error);
/* Plans uploads, and lets batches draw what will have arrived. It may mark records as replaced. */
bool vela_catalog_plan(vela_catalog *catalog, vela_error *error);
/* Its last step alone, for after levels have been given. */
void vela_catalog_follow_meshes(vela_catalog *catalog);
/* Clears those marks. */
void vela_catalog_forget_replaced(vela_catalog *catalog);

/* Whether the newest version of an asset is resident, in every form that is in use. */
bool vela_catalog_is_current(const vela_catalog *catalog, vela_asset asset);

/* Each returns a record's number, or zero on failure. The caller counts itself among the `users`.
 * An asset with nothing to show gives a mesh without pieces, or the default material. A twin
 * gives the record of its original. */
uint32_t vela_catalog_find_mesh(vela_catalog *catalog, vela_asset asset, vela_error *error);
uint32_t vela_catalog_find_material(vela_catalog *catalog, vela_asset asset, vela_error *error);
/* The same for a texture, which has no users to count. */
uint32_t vela_catalog_find_texture(vela_catalog *catalog, vela_asset asset, vela_texture_form form,
                                   vela_error *error);

/* Zero if the mesh has no record yet. */
uint32_t vela_catalog_known_mesh(const vela_catalog *catalog, vela_asset asset);
/* The material of a drawn piece of the record `mesh`, which was found for `asset`. */
vela_asset vela_catalog_piece_material(const vela_catalog *catalog, uint32_t mesh, vela_asset asset,
                                       uint32_t piece);

/* A copy of a material record for one object, with a node's values in it. */
uint32_t vela_catalog_copy_material(vela_catalog *catalog, uint32_t material, uint32_t object,
                                    const vela_node_values *values, vela_error *error);
/* Takes one user away. A copy has just the one, and goes with it. */
void vela_catalog_leave_material(vela_catalog *catalog, uint32_t material);

/* The batch for a primitive of a mesh record and a material record, with one more user.
 * `features` are those of the node. */
uint32_t vela_catalog_join_batch(vela_catalog *catalog, uint32_t mesh, uint32_t primitive,
                                 uint32_t material, uint64_t features, vela_error *error);
void vela_catalog_leave_batch(vela_catalog *catalog, uint32_t batch);

/* A chunk with no users yet, under a `serial` that no other has had. It completes `part`, of which
 * the counts and channels are given, and the caller writes the words before the frame uploads. */
uint32_t vela_catalog_add_chunk(vela_catalog *catalog, uint32_t serial,
                                const vela_draw_state *state, vela_part *part,
                                vela_merged_words *merged, vela_error *error);

/* Words of the geometry buffer. Retiring them allocates nothing, and an empty range is ignored. */
bool vela_catalog_take_words(vela_catalog *catalog, uint64_t count, vela_range *words,
                             vela_error *error);
void vela_catalog_retire_words(vela_catalog *catalog, vela_range words);

/* Whether what is drawn in a state may have automatic levels. */
bool vela_catalog_may_simplify(const vela_catalog *catalog, const vela_draw_state *state);
/* Copies levels and clusters to a piece, which takes over `words`, where the indices of `detail`
 * are. False if memory is short. */
bool vela_catalog_give_levels(vela_catalog *catalog, vela_piece *piece, const vela_detail *detail,
                              vela_range words);

static inline vela_mesh_record *vela_catalog_mesh(const vela_catalog *catalog, uint32_t number)
{
    return vela_table_at(&catalog->meshes, number);
}

static inline vela_material_record *vela_catalog_material(const vela_catalog *catalog,
                                                          uint32_t number)
{
    return vela_table_at(&catalog->materials, number);
}

static inline vela_texture_record *vela_catalog_texture(const vela_catalog *catalog,
                                                        uint32_t number)
{
    return vela_table_at(&catalog->textures, number);
}

static inline vela_batch *vela_catalog_batch(const vela_catalog *catalog, uint32_t number)
{
    return vela_table_at(&catalog->batches, number);
}

/* What a batch draws at a level. */
static inline vela_level vela_batch_level(const vela_batch *batch, uint32_t level)
{
    const vela_part *part = &batch->part;
    return batch->level_count ? batch->levels[level]
                              : (vela_level){part->first_index, part->index_count, 0,
                                             part->first_index, part->first_vertex};
}

/* The newest version, or NULL if the record has nothing to draw. */
const vela_mesh *vela_catalog_mesh_content(const vela_catalog *catalog, uint32_t number);
const vela_texture *vela_catalog_texture_content(const vela_catalog *catalog, uint32_t number);

#endif
