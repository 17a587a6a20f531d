#include "render/frame/queues.h"

#include "base/containers/bitset.h"
#include "base/containers/hash.h"
#include "render/detail/choose.h"

#include <string.h>
#include <vela/graphviz.h>
#include <vela/path.h>

enum {
    LONGEST_PATH = 255
};

typedef struct filling {
    vela_queues *queues;
    vela_visible *visible;
    const vela_objects *objects;
    vela_vec3 back;
    vela_guests guests;
    uint32_t leaf_count;
    vela_queue *leaves[VELA_MOST_QUEUES];
    bool wanted[VELA_MOST_QUEUES];
} filling;

bool vela_queue_is_within(const char *path, const char *branch)
{
    size_t length = strlen(branch);
    return !strncmp(path, branch, length) && (!path[length] || path[length] == '/');
}

bool vela_queue_check(const vela_queue_desc *desc, vela_error *error)
{
    const char *path = desc->path ? desc->path : "";
    size_t length = strlen(path);
    if (*path != '/' || path[length - 1] == '/' || length > LONGEST_PATH || strstr(path, "//") ||
        strstr(path, "/.") || strpbrk(path, "\\[]"))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "'%s' is not a queue's path, which is like /solid/decals", path);
    const char *signature = desc->signature ? desc->signature : "any";
    if (!*signature || strlen(signature) > VELA_LONGEST_SIGNATURE || strchr(signature, '/'))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "queue %s: a signature is one name of up to %d bytes", path,
                         VELA_LONGEST_SIGNATURE);
    return desc->order <= VELA_ORDER_FRONT_TO_BACK ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "queue %s has an unknown order", path);
}

vela_vertex vela_queues_branch(const vela_queues *queues, const char *path, vela_error *error)
{
    vela_vertex vertex = vela_graph_find(queues->graph, (vela_vertex){0}, path);
    if (!vertex.id)
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is no render queue at %s", path);
    return vertex;
}

static vela_vertex make_path(vela_graph *graph, const char *path, vela_error *error)
{
    vela_vertex at = {0};
    while (*path == '/') {
        size_t length = strcspn(++path, "/");
        char name[LONGEST_PATH];
        snprintf(name, sizeof name, "%.*s", (int)length, path);
        vela_vertex child = vela_vertex_find_child(graph, at, path, length);
        at = child.id ? child : vela_vertex_add(graph, &(vela_vertex_desc){name, at}, error);
        if (!at.id)
            break;
        path += length;
    }
    return at;
}

static vela_queue *add_leaf(vela_queues *queues, vela_vertex vertex, vela_error *error)
{
    uint32_t number = queues->by_number.count;
    vela_queue *queue = NULL;
    if (number == VELA_MOST_QUEUES)
        vela_error_set(error, VELA_ERROR_LIMIT, "a renderer holds at most %u queues", number);
    else if (!vela_array_reserve(&queues->allocator, &queues->by_number, number + 1))
        vela_fail_memory(error);
    else if ((queue = vela_component_set(queues->graph, vertex, queues->leaf,
                                         &(vela_queue){.number = number}, error)))
        queues->by_number.items[queues->by_number.count++] = vertex;
    return queue;
}

bool vela_queues_add(vela_queues *queues, const vela_queue_desc *desc, vela_error *error)
{
    vela_vertex vertex = make_path(queues->graph, desc->path, error);
    vela_queue *queue = vela_component_edit(queues->graph, vertex, queues->leaf);
    if (!vertex.id || !(queue || (queue = add_leaf(queues, vertex, error))))
        return false;
    const char *name = desc->signature ? desc->signature : desc->path + 1;
    snprintf(queue->signature, sizeof queue->signature, "%.*s", (int)strcspn(name, "/"), name);
    queue->order = desc->order;
    queues->revision++;
    return true;
}

bool vela_queues_find(const vela_queues *queues, const char *path, uint8_t *number,
                      vela_error *error)
{
    vela_vertex vertex = vela_graph_find(queues->graph, (vela_vertex){0}, path);
    const vela_queue *queue = vela_component_get(queues->graph, vertex, queues->leaf);
    if (!queue)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no render queue at %s", path);
    *number = (uint8_t)queue->number;
    return true;
}

/* A reloaded effect that names no queue there is must not take over. */
static void check_candidates(const vela_queues *queues, vela_shading *shading)
{
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));) {
        const char *path = vela_shading_effect(shading, number)->candidate.program.queue;
        vela_error cause;
        if (path && !vela_queues_find(queues, path, &(uint8_t){0}, &cause))
            vela_shading_reject(shading, number, &cause);
    }
}

/* An effect may name a queue, which a pipeline may add at any time. Until then one that came
 * of an edit is drawn in the usual queue. */
static bool assign_queues(const vela_queues *queues, const vela_catalog *catalog, vela_error *error)
{
    for (uint32_t number = 0; (number = vela_table_next(&catalog->batches, number));) {
        vela_batch *batch = vela_catalog_batch(catalog, number);
        vela_effect_record *record = vela_shading_effect(catalog->shading, batch->key.state.effect);
        const vela_program *program = &record->current.program;
        batch->queue = batch->key.state.alpha_mode;
        vela_error fault;
        if (!program->queue || vela_queues_find(queues, program->queue, &batch->queue, &fault))
            continue;
        if (!record->edited)
            return vela_fail(error, fault.code, "%s: %s", program->name, fault.message);
        if (!record->current.astray)
            vela_log(&catalog->logger, VELA_LOG_ERROR, "%s: %s", program->name, fault.message);
        record->current.astray = true;
    }
    return true;
}

static uint64_t hash_of_assignment(const vela_queues *queues, const vela_catalog *catalog)
{
    const vela_shading *shading = catalog->shading;
    uint64_t hash = vela_hash_bytes((uint64_t[]){queues->revision, catalog->revision}, 16);
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));) {
        const vela_effect_record *record = vela_shading_effect(shading, number);
        if (record->users)
            hash = vela_hash_bytes((uint64_t[]){hash, number, record->generation}, 24);
    }
    return hash;
}

bool vela_queues_assign(vela_queues *queues, const vela_catalog *catalog, vela_error *error)
{
    check_candidates(queues, catalog->shading);
    if (queues->assigned == hash_of_assignment(queues, catalog))
        return true;
    queues->revision++;
    if (!assign_queues(queues, catalog, error))
        return false;
    queues->assigned = hash_of_assignment(queues, catalog);
    return true;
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
    return vela_queues_add(queues, &(vela_queue_desc){"/solid/opaque"}, error) &&
           vela_queues_add(queues, &(vela_queue_desc){"/solid/mask"}, error) &&
           vela_queues_add(queues, &(vela_queue_desc){"/blend", VELA_ORDER_BACK_TO_FRONT}, error);
}

void vela_queues_free(vela_queues *queues)
{
    vela_graph_destroy(queues->graph);
    vela_array_free(&queues->allocator, &queues->by_number);
    vela_array_free(&queues->allocator, &queues->scratch);
    vela_array_free(&queues->allocator, &queues->commands);
}

/* Makes room for everything to be in view, so that turning the camera allocates nothing. */
static bool make_room(const filling *f)
{
    const vela_allocator *allocator = &f->queues->allocator;
    const vela_catalog *catalog = f->objects->catalog;
    size_t keys[VELA_MOST_QUEUES] = {0}, all_keys = 0, more_commands = 0;
    for (uint32_t number = 0; (number = vela_table_next(&catalog->batches, number));) {
        const vela_batch *batch = vela_catalog_batch(catalog, number);
        uint8_t leaf = batch->queue;
        keys[leaf] +=
            f->leaves[leaf]->order == VELA_ORDER_BY_STATE && batch->key.mesh ? 2 : batch->users;
        more_commands += VELA_MIN(batch->users, 2 * batch->level_count);
    }
    for (uint32_t leaf = 0; leaf < f->leaf_count; leaf++) {
        all_keys += keys[leaf];
        if (!vela_array_reserve(allocator, &f->leaves[leaf]->keys, keys[leaf]) ||
            !vela_array_reserve(allocator, &f->leaves[leaf]->calls, keys[leaf]))
            return false;
    }
    return vela_array_reserve(allocator, &f->queues->scratch, all_keys) &&
           vela_array_reserve(allocator, &f->queues->commands, all_keys + more_commands) &&
           vela_array_reserve(allocator, &f->visible->instances, f->objects->end + all_keys);
}

static void enqueue_bucket(const filling *f, uint32_t bucket, const vela_batch *batch)
{
    uint32_t first = f->visible->starts.items[bucket], end = f->visible->starts.items[bucket + 1];
    vela_queue *queue = f->leaves[batch->queue];
    uint64_t payload = (uint64_t)bucket << 32;
    if (!f->wanted[batch->queue])
        return;
    queue->object_count += end - first;
    if (queue->order == VELA_ORDER_BY_STATE) {
        queue->keys.items[queue->keys.count++] =
            (vela_sort_item){vela_bucket_key(batch, bucket & 1), payload | first};
        return;
    }
    uint64_t flip = queue->order == VELA_ORDER_FRONT_TO_BACK ? UINT32_MAX : 0;
    for (uint32_t place = first; place < end; place++) {
        vela_vec3 center =
            vela_objects_center(f->objects, f->visible->instances.items[place].object);
        queue->keys.items[queue->keys.count++] =
            (vela_sort_item){vela_depth_key(center, f->back) ^ flip, payload | place};
    }
}

/* More instances of the same indices, or the next indices of the same chunk. */
static bool extend_command(vela_draw_command *last, vela_draw_command next, bool merged)
{
    if (last->first_vertex != next.first_vertex)
        return false;
    if (merged && last->first_index + last->index_count == next.first_index)
        last->index_count += next.index_count;
    else if (last->first_index == next.first_index &&
             last->first_instance + last->instance_count == next.first_instance)
        last->instance_count += next.instance_count;
    else
        return false;
    return true;
}

/* Joins the last call, and its last command, wherever that keeps the order. */
static void append_draw(const filling *f, vela_queue *queue, uint32_t bucket, vela_level drawn,
                        vela_range instances)
{
    vela_queues *queues = f->queues;
    const vela_batch *batch = vela_catalog_batch(f->objects->catalog, bucket / 2);
    const vela_draw_state *state = &batch->key.state;
    vela_draw_command command = {drawn.index_count, instances.count, drawn.first_index,
                                 drawn.first_vertex, instances.first};
    if (state->topology == VELA_TRIANGLES)
        queues->statistics.triangles += (uint64_t)(drawn.index_count / 3) * instances.count;

    if (!queue->calls.count ||
        !vela_call_serves(&queue->calls.items[queue->calls.count - 1], state, bucket & 1)) {
        queue->calls.items[queue->calls.count++] =
            (vela_draw_call){state, bucket & 1, queues->commands.count, .queue = queue};
        queues->statistics.draw_calls++;
    } else if (extend_command(&queues->commands.items[queues->commands.count - 1], command,
                              !batch->key.mesh)) {
        return;
    }
    queues->commands.items[queues->commands.count++] = command;
    queue->calls.items[queue->calls.count - 1].command_count++;
}

static void append_bucket(const filling *f, vela_queue *queue, uint32_t bucket,
                          vela_range instances)
{
    const vela_batch *batch = vela_catalog_batch(f->objects->catalog, bucket / 2);
    if (batch->key.mesh) {
        for (vela_range run; instances.count;
             instances.first += run.count, instances.count -= run.count) {
            run = instances;
            vela_level level = vela_visible_take_level(f->visible, batch, &run);
            if (level.index_count || !batch->level_count)
                append_draw(f, queue, bucket, level, run);
        }
        return;
    }
    /* In the chunk's order, in which neighbours in space are mostly neighbours. Any member's
     * instance serves for those that follow it, as it has the chunk's transform. */
    const vela_member *members = f->objects->statics.members.items;
    const vela_instance *seen = f->visible->instances.items;
    uint64_t ranks[VELA_MOST_MEMBERS / 64] = {0};
    uint32_t places[VELA_MOST_MEMBERS];
    for (uint32_t at = instances.first; at < instances.first + instances.count; at++) {
        vela_bits_set(ranks, members[seen[at].object].rank);
        places[members[seen[at].object].rank] = at;
    }
    for (uint32_t first, end = 0;
         (first = vela_bits_find(ranks, true, end, VELA_MOST_MEMBERS)) < VELA_MOST_MEMBERS;) {
        end = vela_bits_find(ranks, false, first, VELA_MOST_MEMBERS);
        vela_range from = members[seen[places[first]].object].indices;
        vela_range to = members[seen[places[end - 1]].object].indices;
        append_draw(f, queue, bucket,
                    (vela_level){from.first, to.first + to.count - from.first,
                                 .first_vertex = batch->part.first_vertex},
                    (vela_range){places[first], 1});
    }
}

/* Makes a call for the guests from `*next` on whose keys are below `key`. */
static void admit_guests(const filling *f, vela_queue *queue, uint64_t key, uint32_t *next)
{
    uint32_t first = *next;
    while (queue->number == VELA_ALPHA_BLEND && *next < f->guests.count &&
           f->guests.keys[*next].key < key)
        ++*next;
    if (*next > first)
        queue->calls.items[queue->calls.count++] =
            (vela_draw_call){NULL, false, first, *next - first, queue};
}

static void make_calls(const filling *f, vela_queue *queue)
{
    vela_visible *visible = f->visible;
    uint32_t guest = 0;
    vela_sort(queue->keys.items, f->queues->scratch.items, queue->keys.count);
    for (uint32_t i = 0; i < queue->keys.count; i++) {
        uint32_t bucket = (uint32_t)(queue->keys.items[i].payload >> 32);
        uint32_t first = (uint32_t)queue->keys.items[i].payload;
        vela_range instances = {first, visible->starts.items[bucket + 1] - first};
        if (queue->order != VELA_ORDER_BY_STATE) {
            instances = (vela_range){visible->instances.count++, 1};
            visible->instances.items[instances.first] = visible->instances.items[first];
        }
        if (queue->order == VELA_ORDER_BACK_TO_FRONT)
            admit_guests(f, queue, queue->keys.items[i].key, &guest);
        append_bucket(f, queue, bucket, instances);
    }
    admit_guests(f, queue, UINT64_MAX, &guest);
}

bool vela_queues_hold(const vela_queues *queues, vela_vertex top, uint32_t number)
{
    vela_vertex at = queues->by_number.items[number];
    while (at.id && at.id != top.id)
        at = vela_vertex_parent(queues->graph, at);
    return at.id == top.id;
}

static void find_leaves(filling *f)
{
    const vela_queues *queues = f->queues;
    f->leaf_count = queues->by_number.count;
    for (uint32_t leaf = 0; leaf < f->leaf_count; leaf++)
        f->leaves[leaf] =
            vela_component_edit(queues->graph, queues->by_number.items[leaf], queues->leaf);
}

bool vela_queues_prepare(vela_queues *queues, vela_visible *visible, const vela_objects *objects,
                         vela_error *error)
{
    filling f = {queues, visible, objects};
    find_leaves(&f);
    if (!vela_queues_assign(queues, objects->catalog, error))
        return false;
    uint64_t wanted = vela_hash_bytes((uint64_t[]){queues->revision, objects->revision}, 16);
    if (queues->room_made == wanted || (objects->roster.active && !objects->roster.cpu_objects))
        return true;
    if (!make_room(&f))
        return vela_fail_memory(error);
    queues->room_made = wanted;
    return true;
}

static void fill(vela_queues *queues, vela_vertex top, vela_visible *visible,
                 const vela_objects *objects, vela_vec3 back, vela_guests guests)
{
    filling f = {queues, visible, objects, back, guests};
    find_leaves(&f);
    queues->commands.count = 0;
    queues->statistics = (vela_render_statistics){.objects = objects->count,
                                                  .visible_objects = visible->instances.count};
    for (uint32_t leaf = 0; leaf < f.leaf_count; leaf++) {
        vela_queue *queue = f.leaves[leaf];
        queue->keys.count = queue->calls.count = queue->object_count = 0;
        f.wanted[leaf] = vela_queues_hold(queues, top, leaf);
    }
    for (uint32_t i = 0; i < visible->occupied.count; i++) {
        uint32_t bucket = visible->occupied.items[i];
        enqueue_bucket(&f, bucket, vela_catalog_batch(objects->catalog, bucket / 2));
    }
    for (uint32_t leaf = 0; leaf < f.leaf_count; leaf++)
        make_calls(&f, f.leaves[leaf]);
}

void vela_queues_fill_branch(vela_queues *queues, vela_vertex top, vela_visible *visible,
                             const vela_objects *objects, vela_vec3 back)
{
    fill(queues, top, visible, objects, back, (vela_guests){0});
}

bool vela_queues_fill(vela_queues *queues, vela_visible *visible, const vela_objects *objects,
                      const vela_viewpoint *viewpoint, vela_error *error)
{
    if (!vela_queues_prepare(queues, visible, objects, error))
        return false;
    vela_queue *blend = vela_queues_at(queues, VELA_ALPHA_BLEND);
    if (queues->guests.count && !vela_array_reserve(&queues->allocator, &blend->calls,
                                                    2 * (size_t)blend->keys.capacity + 1))
        return vela_fail_memory(error);
    fill(queues, (vela_vertex){0}, visible, objects, viewpoint->back, queues->guests);
    return true;
}

bool vela_queues_draw(const vela_queues *queues, vela_vertex top,
                      bool (*draw)(void *user, const vela_draw_call *call, vela_error *error),
                      void *user, vela_error *error)
{
    const vela_graph *graph = queues->graph;
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(graph, top, at)) {
        const vela_queue *queue = vela_component_get(graph, at, queues->leaf);
        for (uint32_t i = 0; queue && i < queue->calls.count; i++)
            if (!draw(user, &queue->calls.items[i], error))
                return false;
        for (uint32_t i = 0; queue && queues->built && i < queue->built.count; i++)
            if (!draw(user, &queues->built[queue->built.first + i], error))
                return false;
    }
    return true;
}

static void describe(void *user, vela_vertex vertex, char *text, size_t size)
{
    static const char *const orders[] = {"by state", "back to front", "front to back"};
    const vela_queues *queues = user;
    const vela_queue *queue = vela_component_get(queues->graph, vertex, queues->leaf);
    if (queue && queues->built && queue->built.count)
        snprintf(text, size, "by state, on the GPU\nsignature: %s\ndraw calls: %u",
                 queue->signature, queue->built.count);
    else if (queue)
        snprintf(text, size, "%s\nsignature: %s\nobjects: %u\nsort keys: %u\ndraw calls: %u",
                 orders[queue->order], queue->signature, queue->object_count, queue->keys.count,
                 queue->calls.count);
    else
        snprintf(text, size, "%s", "");
}

bool vela_queues_show(const vela_queues *queues, vela_graph_viewer viewer, vela_error *error)
{
    vela_graph_legend legend = {"render-queue", describe, (void *)queues};
    return vela_graph_show(queues->graph, &legend, viewer, error);
}
