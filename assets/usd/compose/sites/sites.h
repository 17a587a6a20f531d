/* The sites of one prim: a tree of the places that speak for it, each a path in a layer stack,
 * joined by the arcs that lead there. Depth first, they are in order of strength. OpenUSD calls
 * this a prim index, and its behaviour, with its accidents, is what these files must match. */
#ifndef VELA_ASSETS_USD_COMPOSE_SITES_SITES_H
#define VELA_ASSETS_USD_COMPOSE_SITES_SITES_H

#include "assets/usd/compose/sites/mapping.h"

#define VELA_NO_SITE UINT16_MAX

typedef uint16_t vela_site_index;

/* Which fields that matter to composition a site's specs have. */
enum {
    VELA_HAS_REFERENCES = 1 << 0,
    VELA_HAS_PAYLOAD = 1 << 1,
    VELA_HAS_INHERITS = 1 << 2,
    VELA_HAS_SPECIALIZES = 1 << 3,
    VELA_HAS_VARIANT_SETS = 1 << 4,
    VELA_HAS_SELECTIONS = 1 << 5,
    VELA_HAS_ACTIVE = 1 << 6,
    VELA_HAS_INSTANCEABLE = 1 << 7,
    VELA_HAS_CLIPS = 1 << 8,
    VELA_HAS_RELOCATES = 1 << 9,
};

/* The bit for a field's key, or zero. */
uint32_t vela_composing_field(vela_usd_token key);

typedef struct vela_site {
    const struct vela_layer_stack *stack;
    const vela_mapping *mapping; /* To the parent. */
    vela_usd_path path;
    uint32_t first_spec;
    uint16_t spec_count, fields;
    vela_site_index parent, first_child, next_sibling;
    vela_site_index origin; /* The site that implied it, or else the parent. */
    uint16_t depth;         /* In prims, of the parent's path when the arc was added. */
    uint16_t rank;          /* Among the arcs of the list that it was written in. */
    uint16_t place;         /* Rises from each sibling to the next. */
    uint16_t muted_from;    /* Unless zero, it says nothing at paths this long or longer. */
    uint8_t arc;            /* A vela_arc_kind. */
    bool is_ancestral;      /* The arc is written on a prim above. */
    bool is_spent;          /* It has nothing more to say, and is kept only as an origin. */
    bool is_outside;        /* Of the instance that the prim is: the children will ignore it. */
} vela_site;

typedef VELA_ARRAY(vela_site) vela_sites;

typedef struct vela_site_spec {
    uint32_t layer; /* Its place in the site's stack. */
    vela_usd_spec spec;
} vela_site_spec;

typedef struct vela_site_tree {
    vela_sites sites; /* The root first. Once it is built, all are in order of strength. */
    VELA_ARRAY(vela_site_spec) specs;
    bool is_instance, has_payload;
    /* Used while it is built. */
    VELA_ARRAY(struct vela_site_task) tasks;
    VELA_ARRAY(struct vela_site_link) links;
    vela_indices list;
} vela_site_tree;

/* Builds the sites of a prim into `composer->levels`, reusing the levels that it shares with the
 * last. NULL on failure. */
vela_site_tree *vela_sites_seek(struct vela_composer *composer, vela_usd_path path);
/* The same for a child of the prim at `levels[depth]`. */
vela_site_tree *vela_sites_descend(struct vela_composer *composer, uint32_t depth,
                                   vela_usd_token name);

static inline bool vela_site_speaks(const vela_site *site)
{
    return !site->muted_from && !site->is_spent;
}

const vela_usd_record *vela_site_record(const vela_site_tree *tree, const vela_site *site,
                                        uint32_t index);
/* How many prims above this one the arc was added. */
uint32_t vela_site_age(const vela_usd_names *names, const vela_site_tree *tree,
                       vela_site_index site);
/* The path that the arc led to then. */
vela_usd_path vela_site_first_path(const vela_usd_names *names, const vela_site_tree *tree,
                                   vela_site_index site);
const vela_mapping *vela_site_mapping_to_root(struct vela_composer *composer,
                                              const vela_site_tree *tree, vela_site_index site);
vela_time_map vela_site_time(const vela_site_tree *tree, vela_site_index site);
/* The strongest opinion on "active" or "instanceable". */
bool vela_sites_flag(const vela_site_tree *tree, vela_usd_token key, bool otherwise);

#endif
