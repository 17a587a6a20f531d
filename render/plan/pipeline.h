/* A pipeline as it is declared: what a file gives and a game edits, before it is compiled. */
#ifndef VELA_RENDER_PIPELINE_H
#define VELA_RENDER_PIPELINE_H

#include <vela/pipeline.h>

#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "render/signature/layout.h"

enum {
    VELA_MOST_ENTRIES = 256,
    VELA_MOST_RESOURCES = 256,
    VELA_MOST_SWITCHES = 12,
    VELA_LONGEST_NAME = 63,
    VELA_SMALLEST_SQUARE = 512,
    VELA_MOST_TERMS = 12,
};

/* The first resources of every pipeline. */
enum {
    VELA_PICTURE,
    VELA_WINDOW,
};

/* What `when` can ask about. */
typedef enum vela_condition {
    VELA_WHEN_SKY = 1 << 0,
    VELA_WHEN_PRESENT = 1 << 1,
    VELA_WHEN_PLAIN = 1 << 2, /* The light, as it is drawn, is the picture. */
    VELA_WHEN_POST = 1 << 3,
    VELA_WHEN_BLOOM = 1 << 4,       /* Only with post, and never when plain. */
    VELA_WHEN_FXAA = 1 << 5,        /* Only with post. */
    VELA_WHEN_SUN_SHADOWS = 1 << 6, /* A light of that kind casts, and the view shows it. */
    VELA_WHEN_LOCAL_SHADOWS = 1 << 7,
    VELA_WHEN_LOCAL_LIGHTS = 1 << 8, /* The scene has one, in view or not. */
    VELA_WHEN_TRANSMISSION = 1 << 9, /* The same, of a surface that shows what is behind it. */
    VELA_WHEN_MULTISAMPLED = 1 << 10,
    VELA_WHEN_FLAT = 1 << 11, /* The game has used sprites, a canvas or debug lines. */
    VELA_WHEN_LOW = 1 << 12,  /* Exactly one of the three tiers holds. */
    VELA_WHEN_MEDIUM = 1 << 13,
    VELA_WHEN_HIGH = 1 << 14,
    VELA_WHEN_SWITCH = 1 << 15, /* Then each other switch. */
    VELA_WHEN_TIERS = VELA_WHEN_LOW | VELA_WHEN_MEDIUM | VELA_WHEN_HIGH,
} vela_condition;

typedef struct vela_test {
    uint32_t asked, expected; /* vela_condition flags. */
} vela_test;

static inline bool vela_test_holds(vela_test test, uint32_t conditions)
{
    return (conditions & test.asked) == test.expected;
}

static inline bool vela_format_is_whole(vela_resource_format format)
{
    return format >= VELA_FORMAT_R32UI && format <= VELA_FORMAT_RGBA32UI;
}

/* One define of a pass's `defines`, `only` or `except`. */
typedef struct vela_define_term {
    vela_word name;
    bool negated;
    bool supports; /* It asks whether a program knows the define, and not whether it is on. */
} vela_define_term;

typedef struct vela_define_terms {
    uint32_t count;
    vela_define_term items[VELA_MOST_TERMS];
} vela_define_terms;

typedef struct vela_origin {
    const char *file; /* NULL within an importer, whose caller names the file. */
    uint32_t line;    /* Zero for what a game added. */
} vela_origin;

typedef enum vela_rank {
    VELA_RANK_FLOW,
    VELA_RANK_PASS,
    VELA_RANK_SUBPASS,
} vela_rank;

/* A flow, a pass or a subpass. Each is followed by those within it. */
typedef struct vela_pass_entry {
    vela_pass_desc pass; /* A flow has only `name` and `when`. */
    vela_origin origin;
    vela_rank rank;
    vela_cadence cadence;
    bool placed; /* By a game, and so again after a reload. */
    vela_test when, redundant;
} vela_pass_entry;

typedef struct vela_declared_resource {
    vela_resource_desc desc;
    vela_origin origin;
} vela_declared_resource;

typedef struct vela_switch {
    const char *name;
    bool on, set; /* Once a game has set it, a reload leaves it alone. */
} vela_switch;

/* The arena holds everything, so one that was made in an import's memory needs no freeing. */
typedef struct vela_pipeline {
    vela_arena arena;
    VELA_ARRAY(vela_pass_entry) entries;
    VELA_ARRAY(vela_declared_resource) resources;
    VELA_ARRAY(vela_queue_desc) queues;
    VELA_ARRAY(vela_switch) switches;
    VELA_ARRAY(const char *) removed; /* By a game. */
} vela_pipeline;

/* pipeline.c. After a failure a pipeline is fit only to be freed, so edit a copy. */

bool vela_pipeline_start(vela_pipeline *pipeline, vela_allocator allocator, vela_error *error);
/* `file`, which may be NULL, is given to the origins that have a line but no file. */
bool vela_pipeline_copy(vela_pipeline *copy, const vela_pipeline *source, const char *file,
                        vela_allocator allocator, vela_error *error);
void vela_pipeline_free(vela_pipeline *pipeline);

bool vela_pipeline_add_resource(vela_pipeline *pipeline, const vela_declared_resource *resource,
                                vela_error *error);
bool vela_pipeline_add_queue(vela_pipeline *pipeline, const vela_queue_desc *queue,
                             vela_error *error);
bool vela_pipeline_add_switch(vela_pipeline *pipeline, vela_switch added, vela_error *error);
/* The place decides whether a pass is a subpass. */
bool vela_pipeline_add(vela_pipeline *pipeline, const vela_pass_entry *entry, vela_place place,
                       vela_error *error);
bool vela_pipeline_move(vela_pipeline *pipeline, const char *name, vela_place place,
                        vela_error *error);
bool vela_pipeline_remove(vela_pipeline *pipeline, const char *name, vela_error *error);
/* Forgets that the edits so far were edits. */
void vela_pipeline_settle(vela_pipeline *pipeline);
/* Repeats what a game did to `edited`. */
bool vela_pipeline_repeat_edits(vela_pipeline *pipeline, const vela_pipeline *edited,
                                vela_error *error);

/* NULL if there is none. */
vela_pass_entry *vela_pipeline_entry(const vela_pipeline *pipeline, const char *name);
vela_declared_resource *vela_pipeline_resource(const vela_pipeline *pipeline, const char *name);
vela_switch *vela_pipeline_switch(const vela_pipeline *pipeline, const char *name);
/* The first entry that is not within this one. */
vela_pass_entry *vela_entry_end(const vela_pipeline *pipeline, const vela_pass_entry *entry);
const vela_pass_entry *vela_entry_parent(const vela_pass_entry *entry);

/* Each puts where it was declared before the message, and returns false. */
bool vela_origin_blame(vela_origin origin, vela_error *error);
bool vela_entry_blame(const vela_pass_entry *entry, vela_error *error);

/* check.c */

/* Checks each declaration, works out its tests, and compiles the pipeline under sets of the
 * conditions that it asks about: all if there are up to six, and else each choice for any three. */
bool vela_pipeline_check(vela_pipeline *pipeline, vela_error *error);
/* The same with no compiling, which for a built-in pipeline is left to the tests. */
bool vela_pipeline_check_declarations(vela_pipeline *pipeline, vela_error *error);
/* The conditions that its tests ask about, and those that its switches make true. */
uint32_t vela_pipeline_asked(const vela_pipeline *pipeline);
uint32_t vela_pipeline_switched(const vela_pipeline *pipeline);

/* Reads names with spaces between or, for a `selection`, joined as in `only`. NULL has none. */
bool vela_define_terms_parse(const char *text, bool selection, vela_define_terms *terms,
                             vela_error *error);

/* Each ends with NULL. */
extern const char *const vela_format_names[], *const vela_lifetime_names[],
                                                  *const vela_cadence_names[];

#endif
