/* Culls the objects and gathers those that remain by bucket, on the pool. It is a counting sort, so
 * only the buckets, and not the objects in them, need sort keys. */
#ifndef VELA_RENDER_VISIBLE_H
#define VELA_RENDER_VISIBLE_H

#include "render/frame/camera.h"
#include "render/frame/objects.h"
#include "render/frame/sieve.h"

enum {
    VELA_MOST_SHARES = 32
};

/* The `instance` attribute of the shaders. */
typedef struct vela_instance {
    uint32_t object, material;
} vela_instance;

/* A zeroed one is empty. */
typedef struct vela_visible {
    VELA_ARRAY(vela_instance) instances; /* By bucket, then by level, then by object. */
    vela_indices occupied;               /* The buckets that have any, in order. */
    vela_indices starts; /* Where each of those begins, and at the next number ends. */
    vela_indices levels; /* By object, and kept from frame to frame (render/detail/choose.h). */
    bool has_levels;     /* Otherwise all are at level zero. */

    /* Each thread takes a share of the objects, with its part of `survivors` and row of `tallies`.
     */
    vela_indices survivors, tallies;
    uint32_t survivor_counts[VELA_MOST_SHARES];
} vela_visible;

/* What an object must reach into, and share a layer with. A NULL frustum holds everything. */
typedef struct vela_sight {
    const vela_frustum *frustum, *hull;
    uint32_t layers;
    const vela_gauge *gauge; /* NULL for full detail. */
    const vela_sieve *sieve; /* Or NULL. */
} vela_sight;

/* With an active roster, it finds only those that are left to the CPU. */
bool vela_visible_find(vela_visible *visible, const vela_objects *objects, vela_sight sight,
                       vela_jobs *jobs, vela_error *error);

/* Some of the objects, for many small views to cull at a cost that follows only these. A zeroed one
 * is empty. */
typedef struct vela_shortlist {
    VELA_ARRAY(vela_instance) instances;
    VELA_ARRAY(vela_box_block) boxes;
} vela_shortlist;

/* Keeps what was just found. */
bool vela_shortlist_fill(vela_shortlist *shortlist, const vela_visible *visible,
                         const vela_objects *objects, vela_error *error);
/* As vela_visible_find, for the `visible` that filled it. Its layers stay as they were then. */
void vela_shortlist_find(const vela_shortlist *shortlist, vela_visible *visible,
                         const vela_objects *objects, vela_sight sight);
void vela_shortlist_free(const vela_allocator *allocator, vela_shortlist *shortlist);

void vela_visible_free(const vela_allocator *allocator, vela_visible *visible);

#endif
