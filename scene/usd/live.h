/* Inside a live stage. Notices only mark prims; a sync then brings each marked one up to date. */
#ifndef VELA_SCENE_USD_LIVE_H
#define VELA_SCENE_USD_LIVE_H

#include <vela/usd_scene.h>

#include "assets/usd/schema/read/reader.h"
#include "scene/prefab/values.h"

/* What is known of a prim, whether or not it has a node. */
typedef struct vela_live_prim {
    vela_prim prim;
    /* What its looks depend on: the Material that it is drawn with or is part of, or for a subset
     * its mesh. */
    uint32_t owner;
    uint32_t legacy;     /* A hash of what its descendants inherit. */
    uint64_t given[2];   /* A bit for each of the first components that the stage gave its node. */
    vela_node instances; /* The node that holds those of a PointInstancer. */
    /* For reset.c: a hash of its node, now and at the mark. Zero if that must be made anew. */
    uint64_t digest, mark;
    bool is_rescued : 1; /* Likewise: it was taken from a parent that must. */
    bool is_look : 1;    /* A Material, part of one, or a subset. */
    bool has_many_looks : 1, has_links : 1, is_animated : 1, is_instancer : 1, is_in_prototype : 1,
        is_model : 1;
    bool is_stale : 1, is_touched : 1, is_unordered : 1, is_unrigged : 1, is_linked : 1;
} vela_live_prim;

struct vela_live_stage {
    vela_scene *scene;
    vela_node parent;
    vela_stage *stage;
    vela_usd_session session;

    /* These two are by a prim's index, and grow together. */
    VELA_ARRAY(vela_live_prim) prims;
    VELA_ARRAY(vela_node) nodes;
    vela_indices indices; /* Of prims, by a node's index. */
    vela_indices linked;  /* All prims that have had `has_links`. */

    VELA_ARRAY(vela_stage_change) changes;
    bool lost_track; /* Some are missing, so that all prims must be looked at. */
    bool has_gaps;   /* After a reset: any node may be missing, or out of place. */
    bool time_changed;
    vela_transform axes; /* As the nodes have them. */

    bool is_building;
    vela_prim placed; /* The last that a build has placed: at first the root, and at last null. */

    /* During a sync, or a build. */
    uint32_t refreshed; /* Of `stale`. */
    vela_indices stale, touched, unordered, unrigged;
    bool structure_changed, prototypes_changed;
    vela_arena scratch;
};

static inline const vela_allocator *vela_live_allocator(const vela_live_stage *live)
{
    return &live->scene->graph->allocator;
}

/* live.c: makes room for a prim, and records that a node is its own. */
bool vela_live_attach(vela_live_stage *live, vela_prim prim, vela_node node, vela_error *error);

/* refresh.c */

/* What the stage gives a prim's node. It lasts until the next call. */
bool vela_live_read(vela_live_stage *live, vela_prim prim, vela_node blamed, vela_usd_node *read,
                    vela_node_state *state, vela_error *error);
/* Makes the node so. `*legacy_changed` tells whether those below it must follow. */
bool vela_live_refresh(vela_live_stage *live, uint32_t index, bool *legacy_changed,
                       vela_error *error);
bool vela_live_rig(vela_live_stage *live, uint32_t index, vela_error *error);

#endif
