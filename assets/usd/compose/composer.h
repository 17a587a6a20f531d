/* One composition of a stage's layers, and what it takes to compose any part of it again.
 *
 * Failure is sticky here: running out of memory or past a limit sets `failed`, after which every
 * function returns something harmless, and whoever began the work checks once, at its end. */
#ifndef VELA_ASSETS_USD_COMPOSE_COMPOSER_H
#define VELA_ASSETS_USD_COMPOSE_COMPOSER_H

#include "assets/usd/compose/sites/sites.h"
#include "assets/usd/compose/sources.h"
#include "base/containers/text.h"

#include <math.h>

enum {
    VELA_MOST_STACK_LAYERS = 4096,
    VELA_MOST_SITES = 10000, /* Of one prim. */
    VELA_MOST_CHAINED_ARCS = 256,
    VELA_MOST_NESTED_TREES = 64, /* Links to sub-prims that are followed one inside another. */
};

typedef struct vela_stack_layer {
    vela_usd_layer *layer;
    uint32_t source;
    vela_time_map time; /* To the stack's. */
} vela_stack_layer;

/* As in OpenUSD, a link to the root layer's file leads to a stack apart from the stage's own. */
#define VELA_STAGE_STACK 0u

/* A layer and its sublayers, strongest first. */
typedef struct vela_layer_stack {
    uint32_t number; /* VELA_STAGE_STACK, or one more than `source`. */
    uint32_t source, count;
    const vela_stack_layer *layers;
    const vela_stage_fault *faults; /* They become the stage's when something uses the stack. */
    uint32_t fault_count;
} vela_layer_stack;

/* A byte for each path. Those past `count` are zero. */
typedef VELA_ARRAY(uint8_t) vela_path_marks;

enum {
    /* In `loading`: whether payloads load at the path, and below it unless a rule there differs. */
    VELA_HAS_LOAD_RULE = 1,
    VELA_LOADS_ITSELF = 2,
    VELA_LOADS_BELOW = 4,
    /* In `targets`. */
    VELA_IS_TARGET = 1,
    VELA_IS_ABOVE_TARGET = 2,
};

typedef struct vela_composer {
    vela_allocator allocator;
    vela_usd_names *names;
    vela_layer_sources *sources;
    const vela_path_marks *loading;
    uint32_t max_prims;

    bool failed;
    vela_error error;
    uint64_t work; /* Steps since the present operation began. */

    vela_arena arena;   /* Of stacks, forms, faults and whatever is interned. */
    size_t arena_bytes; /* Taken from it. */
    VELA_ARRAY(struct vela_interned *) interned;
    vela_hash_index interned_index;
    VELA_ARRAY(const vela_layer_stack *) stacks; /* By number. */
    vela_path_marks targets;                     /* Where links lead into the root stack. */

    VELA_ARRAY(vela_stage_fault) faults;
    bool records_faults;
    uint32_t fault_hits; /* Counts those that are not recorded, too. */

    /* The sites of the prim being composed and of those above it, by depth. */
    vela_site_tree levels[VELA_USD_MOST_DEPTH + 1];
    uint32_t level_count;
    vela_site_tree nested[VELA_MOST_NESTED_TREES];
    vela_sites spare_sites;
    vela_indices variant_sets;

    VELA_ARRAY(uint64_t) touches; /* See share.h. */
    uint32_t ignores_touches;
    vela_indices key;
    uint32_t shared_form_count;

    /* For list.h. */
    vela_indices stamps, edit, spare;
    uint32_t stamp;
} vela_composer;

vela_composer *vela_composer_create(vela_layer_sources *sources, const vela_path_marks *loading,
                                    uint32_t max_prims);
void vela_composer_destroy(vela_composer *composer);
void vela_composer_begin(vela_composer *composer);
/* Whether the work since the beginning succeeded. */
bool vela_composer_end(vela_composer *composer, vela_error *error);

/* Fails for want of memory unless `ok`, which it returns. */
static inline bool vela_composer_check(vela_composer *composer, bool ok)
{
    if (VELA_UNLIKELY(!ok) && !composer->failed)
        composer->failed = !vela_fail_memory(&composer->error);
    return ok;
}

#define vela_composer_reserve(composer, array, total)                                              \
    vela_composer_check(composer, vela_array_reserve(&(composer)->allocator, array, total))
#define vela_composer_push(composer, array, ...)                                                   \
    vela_composer_check(composer, vela_array_push(&(composer)->allocator, array, __VA_ARGS__))

/* Fails with "the stage has more than LIMIT WHAT", naming the prim being composed. */
void vela_composer_refuse(vela_composer *composer, uint64_t limit, const char *what);
/* Counts against the limit of work: a step is a site that is made, or sixteen that are searched. */
void vela_composer_spend(vela_composer *composer, uint32_t steps);

void *vela_composer_allocate(vela_composer *composer, size_t size);

typedef struct vela_interned {
    const void *value; /* The caller's own. It starts as NULL. */
    size_t size;
    _Alignas(8) char bytes[];
} vela_interned;

/* The one copy of these bytes, or NULL on failure. */
vela_interned *vela_composer_intern(vela_composer *composer, const void *bytes, size_t size);

static inline uint8_t vela_path_mark(const vela_path_marks *marks, vela_usd_path path)
{
    return path < marks->count ? marks->items[path] : 0;
}

/* Makes room to mark any path that there now is. */
bool vela_path_marks_cover(vela_path_marks *marks, const vela_usd_names *names);
/* The VELA_LOADS_ bits that hold at `path`. */
uint8_t vela_load_rule(const vela_path_marks *loading, const vela_usd_names *names,
                       vela_usd_path path);

/* Paths, which are zero after a failure. */
vela_usd_path vela_composer_append(vela_composer *composer, vela_usd_path parent,
                                   vela_usd_kind kind, vela_usd_token name);
/* A path that does not start with `from` stays as it is. */
vela_usd_path vela_composer_rebase(vela_composer *composer, vela_usd_path path, vela_usd_path from,
                                   vela_usd_path to);
vela_usd_path vela_composer_strip(vela_composer *composer, vela_usd_path path);
bool vela_paths_overlap(const vela_usd_names *names, vela_usd_path a, vela_usd_path b);
/* Whether it names a prim, and no variant. */
bool vela_path_is_plain_prim(const vela_usd_names *names, vela_usd_path path);
/* How many prims the path names. */
uint32_t vela_path_prim_depth(const vela_usd_names *names, vela_usd_path path);

/* stack.c */

/* Its source must have a layer. NULL on failure. */
const vela_layer_stack *vela_composer_stack(vela_composer *composer, uint32_t number);
double vela_layer_time_codes_per_second(const vela_usd_layer *layer);
/* Zero if it names none. */
vela_usd_path vela_layer_default_prim(vela_composer *composer, const vela_usd_layer *layer);

static const vela_time_map VELA_SAME_TIME = {0, 1};

/* Applies `inner`, then `outer`. */
static inline vela_time_map vela_time_compose(vela_time_map outer, vela_time_map inner)
{
    return (vela_time_map){outer.scale * inner.offset + outer.offset, outer.scale * inner.scale};
}

static inline bool vela_time_is_valid(vela_time_map time)
{
    return isfinite(time.offset) && isfinite(time.scale) && time.scale > 0;
}

static inline bool vela_is_expression(const char *text)
{
    return text[0] == '`';
}

#endif
