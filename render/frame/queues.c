#include "render/frame/queues.h"

#include <string.h>
#include <vela/graphviz.h>
#include <vela/path.h>

enum {
    LEAF_COUNT = VELA_ALPHA_BLEND + 1
};

typedef struct filling {
    vela_queues *queues;
    vela_visible *visible;
    const vela_objects *objects;
    vela_vec3 back;
    vela_queue *leaves[LEAF_COUNT];
} filling;

static bool add_leaf(vela_queues *queues, const char *name, vela_vertex parent,
                     vela_alpha_mode mode, vela_queue_order order, vela_error *error)
{
    vela_vertex_desc desc = {
        .name = name, .parent = parent, .kind = queues->leaf, .value = &(vela_queue){order}};
    queues->by_alpha_mode[mode] = vela_vertex_add(queues->graph, &desc, error);
    return queues->by_alpha_mode[mode].id;
}

static void free_leaf(void *user, void *value)
{
    vela_queue *queue = value;
    vela_array_free(user, &queue->keys);
    vela_array_free(user, &queue->calls);
}

bool vela_queues_start(vela_queues *queues, vela_allocator allocator, vela_error *error)
{
    *queues = (vela_queues){.allocator = allocator};
    vela_graph_desc graph = {.traits =
                                 VELA_TRAITS_TREE | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
                             .allocator = allocator};
    vela_component_desc leaf = {.name = "queue",
                                .size = sizeof(vela_queue),
                                .storage = VELA_STORAGE_KIND,
                                .destroy = free_leaf,
                                .user = &queues->allocator};
    if (!(queues->graph = vela_graph_create(&graph, error)) ||
        !(queues->leaf = vela_component_register(queues->graph, &leaf, error)).id)
        return false;
    vela_vertex solid = vela_vertex_add(queues->graph, &(vela_vertex_desc){"solid"}, error);
    return solid.id &&
           add_leaf(queues, "opaque", solid, VELA_ALPHA_OPAQUE, VELA_ORDER_BY_STATE, error) &&
           add_leaf(queues, "mask", solid, VELA_ALPHA_MASK, VELA_ORDER_BY_STATE, error) &&
           add_leaf(queues, "blend", (vela_vertex){0}, VELA_ALPHA_BLEND, VELA_ORDER_BACK_TO_FRONT,
                    error);
}

void vela_queues_free(vela_queues *queues)
{
    vela_graph_destroy(queues->graph);
    vela_array_free(&queues->allocator, &queues->scratch);
    vela_array_free(&queues->allocator, &queues->commands);
}

/* Makes room for everything to be in view, so that turning the camera allocates nothing. */
static bool make_room(const filling *f)
{
    const vela_allocator *allocator = &f->queues->allocator;
    const vela_catalog *catalog = f->objects->catalog;
    size_t keys[LEAF_COUNT] = {0}, all_keys = 0;
    for (uint32_t number = 0; (number = vela_table_next(&catalog->batches, number));) {
        const vela_batch *batch = vela_catalog_batch(catalog, number);
        uint8_t leaf = batch->key.state.alpha_mode;
        keys[leaf] += f->leaves[leaf]->order == VELA_ORDER_BY_STATE ? 2 : batch->users;
    }
    for (int leaf = 0; leaf < LEAF_COUNT; leaf++) {
        all_keys += keys[leaf];
        if (!vela_array_reserve(allocator, &f->leaves[leaf]->keys, keys[leaf]) ||
            !vela_array_reserve(allocator, &f->leaves[leaf]->calls, keys[leaf]))
            return false;
    }
    return vela_array_reserve(allocator, &f->queues->scratch, all_keys) &&
           vela_array_reserve(allocator, &f->queues->commands, all_keys) &&
           vela_array_reserve(allocator, &f->visible->instances, f->objects->end + all_keys);
}

/* Rises as the centre of the object's bounds comes nearer. */
static uint64_t depth_key(const filling *f, uint32_t object)
{
    const vela_box_block *block = &f->objects->boxes[object / VELA_BLOCK_BOXES];
    uint32_t lane = object % VELA_BLOCK_BOXES, bits;
    vela_vec3 center = {block->center[0][lane], block->center[1][lane], block->center[2][lane]};
    float nearness = vela_vec3_dot(center, f->back);
    memcpy(&bits, &nearness, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

static void enqueue_bucket(const filling *f, uint32_t bucket, const vela_batch *batch)
{
    uint32_t first = f->visible->starts.items[bucket], end = f->visible->starts.items[bucket + 1];
    vela_queue *queue = f->leaves[batch->key.state.alpha_mode];
    uint64_t payload = (uint64_t)bucket << 32;
    queue->object_count += end - first;
    if (queue->order == VELA_ORDER_BY_STATE) {
        if (first < end)
            queue->keys.items[queue->keys.count++] =
                (vela_sort_item){batch->sort_key << 1 | (bucket & 1), payload | first};
        return;
    }
    for (uint32_t place = first; place < end; place++)
        queue->keys.items[queue->keys.count++] = (vela_sort_item){
            depth_key(f, f->visible->instances.items[place].object), payload | place};
}

static bool continues_last_call(const vela_queue *queue, const vela_draw_state *state,
                                bool mirrored)
{
    if (!queue->calls.count)
        return false;
    const vela_draw_call *last = &queue->calls.items[queue->calls.count - 1];
    return last->mirrored == mirrored && !memcmp(last->state, state, sizeof *state);
}

/* Joins the last call, and its last command, wherever that keeps the order. */
static void append_draw(const filling *f, vela_queue *queue, uint32_t bucket, vela_range instances)
{
    vela_queues *queues = f->queues;
    const vela_batch *batch = vela_catalog_batch(f->objects->catalog, bucket / 2);
    const vela_draw_state *state = &batch->key.state;
    if (state->topology == VELA_TRIANGLES)
        queues->statistics.triangles += (uint64_t)(batch->part.index_count / 3) * instances.count;

    if (!continues_last_call(queue, state, bucket & 1)) {
        queue->calls.items[queue->calls.count++] =
            (vela_draw_call){state, bucket & 1, queues->commands.count};
        queues->statistics.draw_calls++;
    } else {
        vela_draw_command *last = &queues->commands.items[queues->commands.count - 1];
        if (last->first_index == batch->part.first_index &&
            last->first_instance + last->instance_count == instances.first) {
            last->instance_count += instances.count;
            return;
        }
    }
    queues->commands.items[queues->commands.count++] =
        (vela_draw_command){batch->part.index_count, instances.count, batch->part.first_index,
                            batch->part.first_vertex, instances.first};
    queue->calls.items[queue->calls.count - 1].command_count++;
}

static void make_calls(const filling *f, vela_queue *queue)
{
    vela_visible *visible = f->visible;
    vela_sort(queue->keys.items, f->queues->scratch.items, queue->keys.count);
    for (uint32_t i = 0; i < queue->keys.count; i++) {
        uint32_t bucket = (uint32_t)(queue->keys.items[i].payload >> 32);
        uint32_t first = (uint32_t)queue->keys.items[i].payload;
        vela_range instances = {first, visible->starts.items[bucket + 1] - first};
        if (queue->order == VELA_ORDER_BACK_TO_FRONT) {
            instances = (vela_range){visible->instances.count++, 1};
            visible->instances.items[instances.first] = visible->instances.items[first];
        }
        append_draw(f, queue, bucket, instances);
    }
}

bool vela_queues_fill(vela_queues *queues, vela_visible *visible, const vela_objects *objects,
                      const vela_viewpoint *viewpoint, vela_error *error)
{
    filling f = {queues, visible, objects, viewpoint->back};
    queues->commands.count = 0;
    queues->statistics = (vela_render_statistics){.objects = objects->count,
                                                  .visible_objects = visible->instances.count};
    for (int leaf = 0; leaf < LEAF_COUNT; leaf++) {
        vela_queue *queue = f.leaves[leaf] =
            vela_component_edit(queues->graph, queues->by_alpha_mode[leaf], queues->leaf);
        queue->keys.count = queue->calls.count = queue->object_count = 0;
    }
    if (!make_room(&f))
        return vela_fail_memory(error);

    const vela_catalog *catalog = objects->catalog;
    for (uint32_t number = 0; (number = vela_table_next(&catalog->batches, number));)
        for (uint32_t mirrored = 0; mirrored < 2; mirrored++)
            enqueue_bucket(&f, 2 * number + mirrored, vela_catalog_batch(catalog, number));
    for (int leaf = 0; leaf < LEAF_COUNT; leaf++)
        make_calls(&f, f.leaves[leaf]);
    return true;
}

bool vela_queues_draw(const vela_queues *queues, const char *path,
                      bool (*draw)(void *user, const vela_draw_call *call, vela_error *error),
                      void *user, vela_error *error)
{
    const vela_graph *graph = queues->graph;
    vela_vertex top = vela_graph_find(graph, (vela_vertex){0}, path);
    if (!top.id)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no render queue at %s", path);
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(graph, top, at)) {
        const vela_queue *queue = vela_component_get(graph, at, queues->leaf);
        for (uint32_t i = 0; queue && i < queue->calls.count; i++)
            if (!draw(user, &queue->calls.items[i], error))
                return false;
    }
    return true;
}

static void describe(void *user, vela_vertex vertex, char *text, size_t size)
{
    const vela_queues *queues = user;
    const vela_queue *queue = vela_component_get(queues->graph, vertex, queues->leaf);
    if (queue)
        snprintf(text, size, "%s\nobjects: %u\nsort keys: %u\ndraw calls: %u",
                 queue->order == VELA_ORDER_BY_STATE ? "by state" : "back to front",
                 queue->object_count, queue->keys.count, queue->calls.count);
    else
        snprintf(text, size, "%s", "");
}

bool vela_queues_write_graphviz(const vela_queues *queues, FILE *file, vela_error *error)
{
    vela_graphviz_desc desc = {"render-queue", describe, (void *)queues};
    return vela_graph_write_graphviz(queues->graph, &desc, file, error);
}
