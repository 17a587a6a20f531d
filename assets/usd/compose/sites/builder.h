/* Building a tree of sites. Arcs are found by tasks, which are done in a fixed order of kinds so
 * that variants are chosen last, when all that might select one is known. */
#ifndef VELA_ASSETS_USD_COMPOSE_SITES_BUILDER_H
#define VELA_ASSETS_USD_COMPOSE_SITES_BUILDER_H

#include "assets/usd/compose/composer.h"

typedef enum vela_site_task_kind {
    VELA_FOLLOW_REFERENCES,
    VELA_FOLLOW_PAYLOADS,
    VELA_FOLLOW_INHERITS,
    VELA_FOLLOW_SPECIALIZES,
    VELA_LIFT_SPECIALIZES,
    VELA_IMPLY_CLASSES,
    VELA_CHOOSE_VARIANT_ABOVE, /* Of a set on an ancestor of the sub-prim that a link leads to. */
    VELA_AWAIT_VARIANT_ABOVE,  /* It has no selection, unless another variant brings one. */
    VELA_CHOOSE_VARIANT,
    VELA_AWAIT_VARIANT,
} vela_site_task_kind;

typedef struct vela_site_task {
    vela_site_task_kind kind;
    vela_site_index site;
    /* Of a variant set. */
    uint16_t rank;
    vela_usd_path path;
    vela_usd_token set;
} vela_site_task;

/* One of the distinct references or payloads that a site's specs mention. */
typedef struct vela_site_link {
    const vela_usd_arc *arc;
    vela_usd_token asset; /* Resolved. */
    uint32_t layer;       /* The strongest to mention it, by its place in the stack. */
} vela_site_link;

/* A link to a sub-prim also brings what its ancestors' arcs say of it. That is built as a tree of
 * its own, by a builder nested in this one, and then grafted on. */
typedef struct vela_site_builder {
    vela_composer *composer;
    vela_site_tree *tree;
    const struct vela_site_builder *outer;
    const struct vela_new_arc *arc; /* In the outer tree, which this one is for. */
    uint32_t nesting;
    bool loads_payloads;
} vela_site_builder;

typedef struct vela_new_arc {
    vela_arc_kind kind;
    vela_site_index parent, origin;
    const vela_layer_stack *stack;
    vela_usd_path path;
    const vela_mapping *mapping;
    uint16_t rank, depth; /* A depth of zero means that of the parent's path. */
    uint16_t known_depth; /* Of a class: down to here, its ancestors are the prim's own. */
    bool is_mute;         /* It only stands in the tree, so that classes can be implied from it. */
    bool is_placeholder;  /* And nothing is implied yet. */
    bool has_ancestry;    /* It needs a nested tree. */
    bool skips_duplicates;
} vela_new_arc;

static inline vela_site *vela_builder_site(const vela_site_builder *builder, vela_site_index site)
{
    return &builder->tree->sites.items[site];
}

static inline bool vela_arc_is_class(vela_arc_kind kind)
{
    return kind == VELA_ARC_INHERIT || kind == VELA_ARC_SPECIALIZE;
}

static inline bool vela_sites_match(const vela_site *a, const vela_site *b)
{
    return a->stack == b->stack && a->path == b->path;
}

/* tree.c */

/* Adds a site that is not joined to any, with its specs. */
vela_site_index vela_sites_add(vela_composer *composer, vela_site_tree *tree,
                               const vela_layer_stack *stack, vela_usd_path path);
/* Adds all of `branch`, and returns its root, which is not yet joined. */
vela_site_index vela_sites_graft(vela_composer *composer, vela_site_tree *tree,
                                 const vela_site_tree *branch);
/* Makes `tree` that of the child `name` of `parent`, which may be `tree` itself. */
void vela_sites_step(vela_composer *composer, const vela_site_tree *parent, vela_site_tree *tree,
                     vela_usd_token name);
/* The next site below `top`, depth first. */
vela_site_index vela_sites_next(const vela_site_tree *tree, vela_site_index site,
                                vela_site_index top);
/* The length that `muted_from` is compared with: a variant's selection counts as one. */
uint16_t vela_path_length(const vela_usd_names *names, vela_usd_path path);
void vela_site_mute(const vela_usd_names *names, vela_site *site);
bool vela_sites_are_instance(const vela_site_tree *tree);
/* Sets `is_instance`, and `is_outside` on the sites. */
void vela_sites_make_instance(vela_site_tree *tree, bool is_instance);
/* Whether two tidied instances have their contents from the same sites. */
bool vela_instances_match(const vela_site_tree *a, const vela_site_tree *b);
/* Drops the sites that can say nothing more, and puts the rest in order of strength. */
void vela_sites_tidy(vela_composer *composer, vela_site_tree *tree);

/* strength.c */

/* Joins a site to its parent, in its place among its siblings. */
void vela_sites_join(vela_composer *composer, vela_site_tree *tree, vela_site_index site);
bool vela_site_is_stronger(vela_composer *composer, const vela_site_tree *tree, vela_site_index a,
                           vela_site_index b);
bool vela_site_is_within(const vela_site_tree *tree, vela_site_index site, vela_site_index top);
/* Whether it is the copy, under the root, of a specializes arc from deeper in the tree. */
bool vela_site_is_lifted(const vela_site_tree *tree, vela_site_index site);
/* The site that has the chain of class arcs that `site` is in. `first_class` gets its first. */
vela_site_index vela_site_heir(vela_composer *composer, const vela_site_tree *tree,
                               vela_site_index site, vela_site_index *first_class);

/* build.c */

/* VELA_NO_SITE if it makes a cycle, or a duplicate that is to be skipped. */
vela_site_index vela_builder_add(vela_site_builder *builder, vela_new_arc arc);
void vela_builder_plan(vela_site_builder *builder, vela_site_task task);

/* links.c */

void vela_builder_follow_links(vela_site_builder *builder, vela_site_index at, vela_arc_kind kind);

/* classes.c */

void vela_builder_follow_classes(vela_site_builder *builder, vela_site_index at,
                                 vela_arc_kind kind);
void vela_builder_plan_implying(vela_site_builder *builder, vela_site_index site);
void vela_builder_imply_classes(vela_site_builder *builder, vela_site_index at);
void vela_builder_lift_specializes(vela_site_builder *builder, vela_site_index top);

/* variants.c */

void vela_builder_plan_variants(vela_site_builder *builder, vela_site_index at, bool above_too);
void vela_builder_choose_variant(vela_site_builder *builder, vela_site_task task);

/* faults.c */

/* Reports the chain of arcs to the site, then the arc from there that is at fault unless its kind
 * is VELA_ARC_LOCAL, then the cause. `file` may be NULL, and `path` zero. */
void vela_builder_fault(const vela_site_builder *builder, vela_site_index at, vela_arc_kind kind,
                        const char *file, vela_usd_path path, vela_stage_fault cause);
/* Reports what is wrong in a stack that an arc of the site leads to, or in the root's. */
void vela_builder_report_stack(const vela_site_builder *builder, vela_site_index at,
                               vela_arc_kind kind, const vela_layer_stack *stack);
/* Reports refused features, and links to no prim among the sites from `first_new` on. */
void vela_builder_review(const vela_site_builder *builder, uint32_t first_new);

#endif
