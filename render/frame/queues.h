/* The render queue graph: a tree whose leaves put what is visible in order, and turn it into
 * indirect commands. A pass draws all the leaves at or below a path. */
#ifndef VELA_RENDER_QUEUES_H
#define VELA_RENDER_QUEUES_H

#include <vela/graphviz.h>
#include <vela/pipeline.h>
#include <vela/sort.h>

#include "render/frame/visible.h"

/* OpenGL's DrawElementsIndirectCommand. */
typedef struct vela_draw_command {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} vela_draw_command;

/* Neighbouring commands that need the same state. With no state, it is a range of guests instead.
 */
typedef struct vela_draw_call {
    const vela_draw_state *state; /* In the catalog: valid for this frame. */
    bool mirrored;
    uint32_t first_command, command_count;
    const struct vela_queue *queue;
    uint32_t counter; /* From one, if the GPU makes its commands and counts them. */
} vela_draw_call;

static inline bool vela_call_serves(const vela_draw_call *call, const vela_draw_state *state,
                                    bool mirrored)
{
    return call->state && call->mirrored == mirrored && !memcmp(call->state, state, sizeof *state);
}

/* Winding comes between a state's shader and its textures. */
static inline uint64_t vela_bucket_key(const vela_batch *batch, bool mirrored)
{
    return batch->sort_key >> 32 << 33 | (uint64_t)mirrored << 32 | (uint32_t)batch->sort_key;
}

enum {
    VELA_MOST_QUEUES = 256,
    VELA_LONGEST_SIGNATURE = 63,
};

typedef struct vela_queue {
    vela_queue_order order; /* By state, it has a key for each bucket; otherwise for each object. */
    uint32_t number;
    char signature[VELA_LONGEST_SIGNATURE + 1]; /* The name of its node in the root signature. */
    VELA_ARRAY(vela_sort_item) keys; /* A payload is a bucket, above a place among the instances. */
    VELA_ARRAY(vela_draw_call) calls;
    vela_range built; /* Its calls among those of the GPU. */
    uint32_t object_count;
} vela_queue;

/* Things other than objects that take their turn in /blend, by ascending vela_depth_key. */
typedef struct vela_guests {
    const vela_sort_item *keys;
    uint32_t count;
} vela_guests;

/* Rises as a point comes nearer. */
static inline uint64_t vela_depth_key(vela_vec3 point, vela_vec3 back)
{
    uint32_t bits;
    float nearness = vela_vec3_dot(point, back);
    memcpy(&bits, &nearness, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

typedef struct vela_queues {
    vela_allocator allocator;
    vela_graph *graph;
    vela_component leaf; /* A vela_queue. */
    /* A number lasts as long as the graph. The first three are those of the alpha modes. */
    VELA_ARRAY(vela_vertex) by_number;
    VELA_ARRAY(vela_sort_item) scratch;
    VELA_ARRAY(vela_draw_command) commands;
    const vela_draw_call *built; /* A menu's calls, or NULL if the CPU makes them all. */
    vela_guests guests;          /* Borrowed, for the next vela_queues_fill. */
    vela_render_statistics statistics;

    uint64_t revision; /* Changes with any queue, any batch, and which queue a batch is in. */
    uint64_t assigned, room_made; /* Hashes of what those were last done for. */
} vela_queues;

static inline vela_queue *vela_queues_at(const vela_queues *queues, uint32_t number)
{
    return (vela_queue *)vela_component_get(queues->graph, queues->by_number.items[number],
                                            queues->leaf);
}

/* Makes /solid/opaque, /solid/mask and /blend. `queues` is freed even if this fails. */
bool vela_queues_start(vela_queues *queues, vela_allocator allocator, vela_error *error);
void vela_queues_free(vela_queues *queues);

/* Whether a path is `branch`, or lies below it. */
bool vela_queue_is_within(const char *path, const char *branch);
bool vela_queue_check(const vela_queue_desc *desc, vela_error *error);
/* Adds a queue that has been checked, and the branches above it, or else changes it. */
bool vela_queues_add(vela_queues *queues, const vela_queue_desc *desc, vela_error *error);
/* The vertex at `path`: a queue, or a branch above some. Null on failure. */
vela_vertex vela_queues_branch(const vela_queues *queues, const char *path, vela_error *error);
/* The number for a draw state to hold. Fails if there is no queue at `path`. */
bool vela_queues_find(const vela_queues *queues, const char *path, uint8_t *number,
                      vela_error *error);

/* Tells each batch which queue it is in. */
bool vela_queues_assign(vela_queues *queues, const vela_catalog *catalog, vela_error *error);

/* Objects that are ordered by depth are appended to the instances of `visible`, in that order. */
bool vela_queues_fill(vela_queues *queues, vela_visible *visible, const vela_objects *objects,
                      const vela_viewpoint *viewpoint, vela_error *error);

/* Its two halves, for many views of one frame. The first costs by the scene's batches, if
 * they have changed, and the second only by what is visible. That leaves empty all that are not at
 * or below `top`, unless it is null. */
bool vela_queues_prepare(vela_queues *queues, vela_visible *visible, const vela_objects *objects,
                         vela_error *error);
void vela_queues_fill_branch(vela_queues *queues, vela_vertex top, vela_visible *visible,
                             const vela_objects *objects, vela_vec3 back);
/* Whether a queue lies at or below `top`. */
bool vela_queues_hold(const vela_queues *queues, vela_vertex top, uint32_t number);

/* Calls `draw` for each call of each leaf at or below `top`, in order, until it fails. */
bool vela_queues_draw(const vela_queues *queues, vela_vertex top,
                      bool (*draw)(void *user, const vela_draw_call *call, vela_error *error),
                      void *user, vela_error *error);

bool vela_queues_show(const vela_queues *queues, vela_graph_viewer viewer, vela_error *error);

#endif
