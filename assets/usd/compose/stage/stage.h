/* The inside of a stage: a small record for each prim, which points to the prim's form. */
#ifndef VELA_ASSETS_USD_COMPOSE_STAGE_STAGE_H
#define VELA_ASSETS_USD_COMPOSE_STAGE_STAGE_H

#include "assets/usd/compose/form.h"

#define VELA_ROOT_RECORD 1u

/* What a prim is because of those above it. */
enum {
    VELA_PRIM_IS_DEFINED = 1 << 0,
    VELA_PRIM_IS_ABSTRACT = 1 << 1,
    VELA_PRIM_IS_LOADED = 1 << 2,
    VELA_PRIM_IS_IN_INSTANCE = 1 << 3,
    VELA_PRIM_IS_PRESENT = 1 << 4,
};

typedef struct vela_prim_record {
    vela_form *form;                            /* NULL while the record is free. */
    uint32_t parent, first_child, next_sibling; /* Zero is null. Free records chain as siblings. */
    uint32_t generation;
    vela_usd_token name;
    uint8_t standing;
    bool is_wide;    /* Its children are in `child_index`. */
    bool is_indexed; /* It is. */
    uint8_t pending; /* For update.c. */
} vela_prim_record;

typedef struct vela_stage_subscriber {
    vela_stage_listener *listener;
    void *user;
} vela_stage_subscriber;

/* The functions that each keep their last answer. */
typedef enum vela_answer {
    VELA_ANSWER_VALUE,
    VELA_ANSWER_METADATA,
    VELA_ANSWER_PROPERTIES,
    VELA_ANSWER_TARGETS,
    VELA_ANSWER_VARIANT_SETS,
    VELA_ANSWER_VARIANTS,
    VELA_ANSWER_EDIT,
    VELA_ANSWER_COUNT
} vela_answer;

struct vela_stage {
    vela_allocator allocator;
    vela_usd_names *names;
    vela_layer_sources sources;
    vela_path_marks loading;
    uint32_t max_prims;
    vela_usd_token op_order; /* "xformOpOrder" */

    vela_composer *composer;
    size_t composed_bytes; /* Of its arena, when it had just composed everything. */

    VELA_ARRAY(vela_prim_record) records;
    uint32_t first_free, prim_count;
    vela_hash_index child_index; /* By parent and name. */
    vela_indices by_name;        /* By token. All zero, except while children are matched. */

    /* For update.c, and kept so that an update allocates nothing. */
    VELA_ARRAY(struct vela_stage_job) jobs;
    VELA_ARRAY(struct vela_stage_news) news;

    uint32_t target; /* A source. */
    vela_usd_path target_variant;

    VELA_ARRAY(vela_stage_subscriber) subscribers;
    VELA_ARRAY(vela_stage_change) changes;
    bool is_notifying;

    vela_arena answers[VELA_ANSWER_COUNT];
    vela_indices list;
};

static inline vela_prim_record *vela_stage_record(const vela_stage *stage, uint32_t index)
{
    return &stage->records.items[index];
}

static inline vela_prim vela_stage_handle(const vela_stage *stage, uint32_t index)
{
    return (vela_prim){index ? (uint64_t)stage->records.items[index].generation << 32 | index : 0};
}

/* Zero for a null or stale prim. That record has no links, and a form with no opinions. */
static inline uint32_t vela_stage_index(const vela_stage *stage, vela_prim prim)
{
    uint32_t index = (uint32_t)prim.id;
    bool lives = index < stage->records.count && stage->records.items[index].form &&
                 stage->records.items[index].generation == prim.id >> 32;
    return lives ? index : 0;
}

static inline const vela_form *vela_stage_form(const vela_stage *stage, vela_prim prim)
{
    return stage->records.items[vela_stage_index(stage, prim)].form;
}

/* prims.c */

/* Zero, with an error, for a null or stale prim. */
uint32_t vela_stage_require(const vela_stage *stage, vela_prim prim, vela_error *error);
uint32_t vela_stage_child(const vela_stage *stage, uint32_t parent, vela_usd_token name);
uint32_t vela_stage_record_at(const vela_stage *stage, vela_usd_path path);
/* Zero if the composer fails. */
vela_usd_path vela_stage_path_of(vela_stage *stage, uint32_t index);
/* Builds the prim's sites again, beginning an operation of the composer. NULL on failure. */
vela_site_tree *vela_stage_sites(vela_stage *stage, vela_prim prim, vela_error *error);
/* The next record below `top`, depth first. */
uint32_t vela_stage_next(const vela_stage *stage, uint32_t index, uint32_t top, bool enters);

/* tree.c. Given the room, the last three cannot fail. They note changes if anything listens. */

bool vela_stage_reserve(vela_stage *stage, uint32_t removed, uint32_t added, uint32_t wide);
/* Makes the record and all below it follow `form`, keeping the prims that are still there. */
void vela_stage_apply(vela_stage *stage, uint32_t index, vela_form *form);
/* Gives it these children, but leaves those that it already has as they are. */
void vela_stage_arrange(vela_stage *stage, uint32_t index, const vela_family *family);
/* Gives it a sibling after it. It must be the last of a wide family. */
void vela_stage_append(vela_stage *stage, uint32_t last, vela_form *form);

/* update.c */

/* Composes all again, or else what the layers' edits and the prim at `also` need. */
bool vela_stage_refresh(vela_stage *stage, bool everything, uint32_t also, vela_error *error);
/* Fails while listeners are being called. */
bool vela_stage_may_change(const vela_stage *stage, vela_error *error);

/* values.c */

/* VELA_USD_NO_TOKEN if no layer has the name, and zero for NULL. */
vela_usd_token vela_stage_token(const vela_stage *stage, const char *name);
/* The opinion's spec of the property, or of the prim if that is zero. NULL if it has none. */
const vela_usd_record *vela_opinion_record(const vela_form_opinion *opinion,
                                           vela_usd_token property);

/* An attribute's value at a time: between two samples, `amount` of the way to `later`. */
typedef struct vela_blend {
    vela_usd_value value, later;
    double amount;
    vela_time_map time;
    bool is_animated;
} vela_blend;

vela_blend vela_form_sample(const vela_form *form, vela_usd_token name, double time);
/* The blend's value, which is put in `room`, as large as `blend->value`, if it lies between two. */
vela_usd_value vela_blend_value(const vela_blend *blend, void *room);

#endif
