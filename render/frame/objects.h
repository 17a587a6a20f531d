/* What there is to draw: an object for each primitive of each node with a mesh, in flat arrays that
 * follow the scene at a cost that depends on what changed. Object zero is never drawn. */
#ifndef VELA_RENDER_OBJECTS_H
#define VELA_RENDER_OBJECTS_H

#include <vela/cull.h>
#include <vela/scene.h>

#include "base/containers/bitset.h"
#include "render/content/catalog.h"
#include "render/cull/blocks.h"
#include "render/cull/roster.h"
#include "render/skin/poses.h"
#include "render/static/statics.h"

enum {
    VELA_PAGE_OBJECTS = 1024,
    VELA_OBJECT_PREFETCH_STEPS = 3,
};

typedef struct vela_object {
    uint32_t bucket; /* Twice its batch, plus one if it is mirrored. */
    uint32_t layers, material;
    uint32_t next; /* The next object of the same node, or zero. */
} vela_object;

typedef struct vela_node_objects {
    uint32_t mesh : 31;      /* A record of the catalog, or zero. */
    uint32_t has_bounds : 1; /* Of its own, among its values. */
    uint32_t first;          /* An object, or zero. */
} vela_node_objects;

typedef struct vela_objects {
    vela_scene *scene;
    vela_catalog *catalog;
    vela_query *moved_nodes, *changed_meshes, *all_meshes;
    vela_component node_values;
    bool interrupted;                    /* An update failed, and so changes were missed. */
    VELA_ARRAY(vela_node_objects) nodes; /* By vela_vertex_index. */

    uint32_t count, end, capacity;
    uint32_t search_from; /* None below it is vacant. */
    uint64_t *taken;
    vela_object *items;
    vela_box_block *boxes;
    uint32_t *owners;    /* The vela_vertex_index of each one's node. */
    uint64_t *moved;     /* A bit for each that the back end has yet to upload. */
    uint64_t *regrouped; /* And for each that is new to its bucket, until the roster knows. */
    bool any_regrouped;
    uint64_t *page_stamps, stamp; /* A page takes the stamp when one of its boxes changes. */
    uint64_t revision;            /* Changes when one joins a batch. */

    vela_poses poses;
    vela_statics statics;
    vela_roster roster;
} vela_objects;

static inline const vela_batch *vela_objects_batch(const vela_objects *objects, uint32_t number)
{
    return vela_catalog_batch(objects->catalog, objects->items[number].bucket / 2);
}

static inline vela_vec3 vela_objects_center(const vela_objects *objects, uint32_t number)
{
    const vela_box_block *block = &objects->boxes[number / VELA_BLOCK_BOXES];
    uint32_t lane = number % VELA_BLOCK_BOXES;
    return (vela_vec3){block->center[0][lane], block->center[1][lane], block->center[2][lane]};
}

static inline vela_vec3 vela_objects_half_size(const vela_objects *objects, uint32_t number)
{
    const vela_box_block *block = &objects->boxes[number / VELA_BLOCK_BOXES];
    uint32_t lane = number % VELA_BLOCK_BOXES;
    return (vela_vec3){block->half_size[0][lane], block->half_size[1][lane],
                       block->half_size[2][lane]};
}

static inline void vela_objects_prefetch_box(const vela_objects *objects, uint32_t number)
{
    const vela_box_block *block = &objects->boxes[number / VELA_BLOCK_BOXES];
    for (int axis = 0; axis < 3; axis++) {
        __builtin_prefetch(&block->center[axis][number % VELA_BLOCK_BOXES]);
        __builtin_prefetch(&block->half_size[axis][number % VELA_BLOCK_BOXES]);
    }
}

/* Threads may call it at once for different objects. */
static inline void vela_objects_set_bucket(vela_objects *objects, uint32_t number, uint32_t bucket)
{
    objects->items[number].bucket = bucket;
    vela_bits_set_shared(objects->regrouped, number);
    __atomic_store_n(&objects->any_regrouped, true, __ATOMIC_RELAXED);
}

static inline void vela_objects_set_box(vela_objects *objects, uint32_t number,
                                        vela_centered_box bounds)
{
    vela_box_blocks_store(objects->boxes, number, bounds);
    uint64_t *stamp = &objects->page_stamps[number / VELA_PAGE_OBJECTS];
    if (__atomic_load_n(stamp, __ATOMIC_RELAXED) != objects->stamp)
        __atomic_store_n(stamp, objects->stamp, __ATOMIC_RELAXED);
}

/* Gives an object its bounds in the world, and its winding. Threads may place different ones. */
static inline void vela_objects_place(vela_objects *objects, uint32_t number,
                                      vela_centered_box bounds, bool mirrored)
{
    if ((objects->items[number].bucket & 1) != mirrored)
        vela_objects_set_bucket(objects, number, objects->items[number].bucket ^ 1);
    vela_objects_set_box(objects, number, bounds);
    vela_bits_set_shared(objects->moved, number);
}

/* Whether a transform is finite and leaves a surface, and whether it turns it inside out. */
bool vela_world_is_drawn(const vela_affine *world);
bool vela_world_is_mirrored(const vela_affine *world);

/* `objects` starts zeroed, must not move, and is freed even if this fails. */
bool vela_objects_start(vela_objects *objects, vela_scene *scene, vela_catalog *catalog,
                        vela_error *error);
void vela_objects_free(vela_objects *objects);

/* Catches up with the scene and its assets, and plans uploads of up to `upload_budget` bytes. After
 * a failure, the next call starts afresh. */
bool vela_objects_update(vela_objects *objects, vela_jobs *jobs, uint64_t upload_budget,
                         vela_error *error);

/* Starts to fetch the boxes and transforms of objects that exist. Each step reads what the one
 * before it fetched, so leave some work between them. */
void vela_objects_prefetch(const vela_objects *objects, vela_range range, uint32_t step);

/* Copies the transforms of objects that exist, to every `stride` bytes: their nodes', or else their
 * chunks'. Any thread. */
void vela_objects_read_worlds(const vela_objects *objects, vela_range range, void *to,
                              size_t stride);

#endif
