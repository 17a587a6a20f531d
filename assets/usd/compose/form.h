/* What composing a prim comes to, apart from where on the stage it is. Forms make a graph without
 * cycles in which a prefab that is used a thousand times is there once. */
#ifndef VELA_ASSETS_USD_COMPOSE_FORM_H
#define VELA_ASSETS_USD_COMPOSE_FORM_H

#include "assets/usd/compose/composer.h"

/* More children than this are found by hashing. */
#define VELA_NARROW_FAMILY 32

typedef struct vela_form_opinion {
    vela_usd_layer *layer;
    const vela_time_map *time; /* NULL if the layer's is the stage's. */
    vela_usd_spec spec;
    vela_arc_kind arc;
} vela_form_opinion;

typedef struct vela_form {
    struct vela_family *children; /* As they were composed. NULL if there were none. */
    vela_usd_token name, type_name;
    uint32_t shared_number; /* From one, if several prims have this form; else zero. */
    uint32_t opinion_count;
    uint8_t specifier;
    bool is_active, is_instance, is_xformable, has_payload, loads_payload, has_faults;
    vela_form_opinion opinions[]; /* Strongest first. */
} vela_form;

typedef struct vela_family {
    uint32_t count, height;
    uint32_t total;      /* With all descendants. */
    uint32_t wide_total; /* Those of them in families that are not narrow. */
    bool has_faults;
    vela_form *members[];
} vela_family;

/* Composes the prim whose sites are at `levels[depth]`, and all below it. `fault_hits` is what the
 * composer's count was before those sites were built. NULL on failure. */
vela_form *vela_form_compose(vela_composer *composer, uint32_t depth, uint32_t fault_hits);

/* Gives a form that is already known for a child, or NULL to have it composed. */
typedef vela_form *vela_known_child_function(void *user, vela_usd_token name);
/* Composes that prim's children. `known` may be NULL. What it gives counts for one prim each. NULL
 * if there are none, or on failure. */
vela_family *vela_family_compose(vela_composer *composer, uint32_t depth,
                                 vela_known_child_function *known, void *user);

/* For a prim spec that has just come, and is the only change among that prim's children: the name
 * of the child that it follows, if that one is the last. Zero if only a new listing can tell. */
vela_usd_token vela_family_predecessor(const vela_composer *composer, uint32_t depth,
                                       const vela_usd_layer *layer, vela_usd_spec spec);

/* Whether a reader could tell the two apart, children aside. */
bool vela_forms_differ(const vela_form *a, const vela_form *b);

#endif
