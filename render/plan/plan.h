/* The render dependency graph of a pipeline, and the steps that it is compiled into. No OpenGL.
 *
 * Passes that write a resource run in the order listed. A pass reads what the last writer listed
 * before it left. If there is none, it reads a transient resource after all of its writers, and any
 * other as the last frame left it. A pass drops out unless it leads to something that lasts. */
#ifndef VELA_RENDER_PLAN_H
#define VELA_RENDER_PLAN_H

#include <vela/graphviz.h>

#include "render/plan/pipeline.h"

/* The places where a pass can name a resource. */
enum {
    VELA_PORT_COLORS,
    VELA_PORT_DEPTH = VELA_PORT_COLORS + VELA_MAX_PASS_COLORS,
    VELA_PORT_READS,
    VELA_PORT_WRITES = VELA_PORT_READS + VELA_MAX_PASS_READS,
    VELA_PORT_COUNT = VELA_PORT_WRITES + VELA_MAX_PASS_WRITES,
};

static inline bool vela_port_reads(uint32_t port)
{
    return port >= VELA_PORT_READS && port < VELA_PORT_WRITES;
}

/* What a pass says at one port. `resource` is NULL if it says nothing. */
typedef struct vela_mention {
    const char *resource, *name;
    uint32_t level, layer;
    vela_load_action load;
    vela_store_action store;
    const char *define;
} vela_mention;

vela_mention vela_pass_mention(const vela_pass_desc *pass, uint32_t port);

/* Ways to reach memory. After a shader has written it, each needs a barrier of its own. */
typedef enum vela_barrier {
    VELA_BARRIER_SAMPLE = 1 << 0,
    VELA_BARRIER_IMAGE = 1 << 1,
    VELA_BARRIER_STORAGE = 1 << 2,
    VELA_BARRIER_ATTACH = 1 << 3,
    VELA_BARRIER_OTHER = 1 << 4, /* Copies, and whatever a hand-written pass may do. */
    VELA_BARRIER_ALL = (1 << 5) - 1,
} vela_barrier;

/* Memory for a resource. One that a pass replaces with a changed copy has several. */
typedef struct vela_target {
    vela_resource_desc desc;
    uint32_t resource;    /* Its place in the pipeline. */
    uint32_t first, last; /* The steps that use it. */
    uint32_t memory;      /* The first target that has the same memory: often itself. */
    bool fresh;           /* Its first step does not need what it held. */
} vela_target;

typedef struct vela_use {
    uint32_t target; /* From one; zero if the port is unused. */
    uint32_t level, layer;
    vela_load_action load; /* Never automatic. */
    bool discard;          /* Nothing needs it afterwards. */
    bool mipmaps;          /* They are to be made afterwards. */
} vela_use;

/* A pass without subpasses, a subpass, or a copy that lets either read what it draws to. */
typedef struct vela_step {
    const vela_pass_entry *flow, *pass, *work; /* `work` is the subpass, or else the pass. */
    vela_pass_kind kind;
    uint32_t barriers; /* vela_barrier flags, for before it. */
    vela_use uses[VELA_PORT_COUNT];
} vela_step;

typedef struct vela_plan {
    const vela_pipeline *pipeline; /* Borrowed. */
    uint32_t conditions;
    vela_allocator allocator;
    vela_graph *graph;
    vela_component pass_kinds[VELA_PASS_COPY + 1], subpass_kind, resource_kind;
    VELA_ARRAY(const vela_pass_entry *) passes; /* Those that run, in order. */
    uint8_t stands_for[VELA_MOST_RESOURCES];    /* Differs once a redundant pass is dropped. */
    VELA_ARRAY(vela_target) targets;
    VELA_ARRAY(vela_step) steps;
} vela_plan;

/* For a pipeline whose declarations are sound. `plan` is to be freed even if this fails, as it does
 * on a cycle, a read of what nothing writes, and a load or a store that would lose something. */
bool vela_plan_compile(vela_plan *plan, const vela_pipeline *pipeline, uint32_t conditions,
                       vela_allocator allocator, vela_error *error);
void vela_plan_free(vela_plan *plan);
bool vela_plan_show(const vela_plan *plan, vela_graph_viewer viewer, vela_error *error);

static inline vela_target *vela_plan_target(const vela_plan *plan, vela_use use)
{
    return &plan->targets.items[use.target - 1];
}

static inline uint32_t vela_level_count(uint32_t width, uint32_t height)
{
    return 32 - (uint32_t)__builtin_clz(width | height);
}

static inline uint32_t vela_layer_count(const vela_resource_desc *desc)
{
    return desc->cube ? 6 : VELA_MAX(desc->layers, 1);
}

/* Whether one could use the other's memory. */
bool vela_same_shape(const vela_resource_desc *a, const vela_resource_desc *b);

/* For the compiler's two halves: plan.c finds the passes, and steps.c makes their steps. */

/* The place in the pipeline of the resource that a name stands for. */
uint32_t vela_plan_resource(const vela_plan *plan, const char *name);
/* Whether a pass leaves nothing of what the resource at a port held. */
bool vela_pass_replaces(const vela_pipeline *pipeline, const vela_pass_desc *pass, uint32_t port);
bool vela_plan_make_steps(vela_plan *plan, vela_error *error);

#endif
