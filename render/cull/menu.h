/* Every draw that the GPU could make of a roster, in the order of drawing. Each is an entry: a
 * level of a batch in one winding, one cluster of one instance, or a member of a chunk. A view
 * picks entries and packs them as commands. The menu changes only when the batches do. */
#ifndef VELA_RENDER_MENU_H
#define VELA_RENDER_MENU_H

#include "render/frame/queues.h"

/* How entries are gathered into calls. */
typedef enum vela_grouping {
    VELA_BY_STATE,
    VELA_BY_DEPTH, /* For shadow maps: states that differ only in how they look share a call. */
    VELA_GROUPING_COUNT,
} vela_grouping;

/* These three are as in the shaders of culling. */

enum {
    VELA_RULE_OCCLUDED = 1 << 0,   /* It may be left out when it is hidden. */
    VELA_RULE_TRIANGLES = 1 << 1,  /* They are counted. */
    VELA_RULE_MEMBERS = 1 << 2,    /* An entry for each seat. */
    VELA_RULE_FRONT_ONLY = 1 << 3, /* Clusters that face away are left out. */
    VELA_RULE_SINGLY = 1 << 4,     /* At full detail, clusters are hidden and not objects. */
    VELA_RULE_IF_BOUNDED = 1 << 5, /* Only an object with bounds of its own may be hidden. */
};

typedef struct vela_batch_rules {
    uint32_t level_count, rules, split_instances, first_cluster, aliased_count;
    float errors[VELA_MAX_LEVELS];
    uint32_t triangles[VELA_MAX_LEVELS];
} vela_batch_rules;

/* The entries of one level of a batch, in one winding. They are the clusters of each of the first
 * `split_instances` in view, and then one for all other instances. */
typedef struct vela_menu_span {
    uint32_t first_entry, rules;
    struct {
        uint32_t number, first_entry, end_entry;
    } calls[VELA_GROUPING_COUNT];
    uint32_t first_seat, end_seat, kind; /* Twice the level, plus one if it is mirrored. */
    uint32_t first_indices[VELA_GROUPING_COUNT], index_count, first_vertex;
    uint32_t first_cluster, cluster_count, split_instances;
} vela_menu_span;

/* A zeroed one is empty. */
typedef struct vela_menu {
    uint64_t revision, roster_revision, queues_revision;
    VELA_ARRAY(vela_batch_rules) batches;
    VELA_ARRAY(vela_menu_span) spans;
    VELA_ARRAY(vela_cluster) clusters;
    /* A call's commands are its entries, as there is room for every one. */
    VELA_ARRAY(vela_draw_call) calls[VELA_GROUPING_COUNT];
    uint32_t entry_count, kind_count;
    VELA_ARRAY(vela_sort_item) keys;
} vela_menu;

/* Follows the active roster of `objects`, and gives each queue its calls. */
bool vela_menu_follow(vela_menu *menu, const vela_objects *objects, vela_queues *queues,
                      vela_error *error);
void vela_menu_free(const vela_allocator *allocator, vela_menu *menu);

/* Otherwise its effect is a game's, and may put its vertices anywhere. */
static inline bool vela_state_keeps_shape(const vela_catalog *catalog, const vela_draw_state *state)
{
    return !vela_shading_effect(catalog->shading, state->effect)->name.asset.id;
}

/* Whether it leaves the same picture whenever it is drawn, among others that do. */
static inline bool vela_state_is_solid(const vela_draw_state *state)
{
    return state->raster.depth == VELA_DEPTH_WRITE && state->raster.blend == VELA_BLEND_NONE;
}

#endif
