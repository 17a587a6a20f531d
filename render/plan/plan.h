/* The render dependency graph: passes and the targets that they read and write, compiled into the
 * steps of a frame.
 *
 * Passes that write the same target run in the order given, and those that read it run after them
 * all. A pass that does not lead to a result drops out, and so do its targets. */
#ifndef VELA_RENDER_PLAN_H
#define VELA_RENDER_PLAN_H

#include <vela/graphviz.h>

#include "render/shader/builtin.h"

enum {
    VELA_MOST_READS = 4
};

typedef enum vela_target_format {
    VELA_TARGET_LIGHT, /* Linear half floats. */
    VELA_TARGET_SRGB,
    VELA_TARGET_DEPTH,
    VELA_TARGET_WINDOW, /* Only a copy can write it. */
} vela_target_format;

/* Each has the size of the view. */
typedef struct vela_target {
    const char *name;
    vela_target_format format;
    bool multisampled; /* It has as many samples as the view. */
    bool result;       /* It is wanted once the frame is over. */
} vela_target;

typedef enum vela_step_kind {
    VELA_PASS_QUEUE,  /* Draws a render queue. */
    VELA_PASS_SCREEN, /* Runs a shader on each pixel that the depth target shows to be empty. */
    VELA_STEP_COPY,   /* Copies what it reads. */
} vela_step_kind;

typedef enum vela_step_attachment {
    VELA_ATTACH_COLOR,
    VELA_ATTACH_DEPTH,
    VELA_ATTACHMENT_COUNT,
} vela_step_attachment;

typedef struct vela_pass {
    const char *name;
    vela_step_kind kind;
    vela_builtin_shader shader;
    const char *queue;
    const char *writes[VELA_ATTACHMENT_COUNT], *reads[VELA_MOST_READS]; /* Targets, or NULL. */
} vela_pass;

/* The arrays are copied, but not their text. */
typedef struct vela_plan_desc {
    const vela_target *targets;
    const vela_pass *passes;
    uint32_t target_count, pass_count;
    vela_allocator allocator;
} vela_plan_desc;

/* Targets are numbered from one, by their place in the plan's; zero is none. */
typedef struct vela_step {
    vela_pass pass;
    uint32_t writes[VELA_ATTACHMENT_COUNT], reads[VELA_MOST_READS];
    bool clears[VELA_ATTACHMENT_COUNT];   /* It is the first to write the target. */
    bool discards[VELA_ATTACHMENT_COUNT]; /* Nothing needs the target afterwards. */
} vela_step;

typedef struct vela_plan {
    vela_allocator allocator;
    vela_graph *graph;
    vela_component pass_kind, target_kind;
    VELA_ARRAY(vela_target) targets;
    VELA_ARRAY(vela_step) steps;
} vela_plan;

/* `plan` is freed even if this fails, as it does on a cycle, an unknown target, and a read of one
 * that nothing writes. */
bool vela_plan_compile(vela_plan *plan, const vela_plan_desc *desc, vela_error *error);
/* Leaves it zeroed. */
void vela_plan_free(vela_plan *plan);
/* The number of a target, or zero. `name` may be NULL. */
uint32_t vela_plan_find_target(const vela_plan *plan, const char *name);
bool vela_plan_write_graphviz(const vela_plan *plan, FILE *file, vela_error *error);

#endif
