#include <vela/edits.h>

#include "graph/prefetch.h"

/* Set in the index of a stand-in, so that no graph accepts one. The rest is its place in `made`. */
#define STAND_IN 0x80000000u

typedef enum edit_type {
    ADD_VERTEX,
    CLONE,
    REMOVE_VERTEX,
    MOVE,
    RENAME,
    SET,
    REMOVE,
    ADD_EDGE,
    REMOVE_EDGE,
    CALL,
    BRANCH,
} edit_type;

typedef struct edit {
    edit_type type;
    uint32_t number;         /* A place in `made`, an edge kind, or a count of branches. */
    vela_vertex vertices[3]; /* In the order of the function's arguments. */
    vela_component component;
    void *value;
    union {
        const char *name;
        vela_edit_function *apply;
    };
    vela_uuid uuid;
} edit;

struct vela_edits {
    vela_graph *graph;
    VELA_ARRAY(edit) queue;
    VELA_ARRAY(vela_vertex) made;
    vela_arena payloads;
    VELA_ARRAY(vela_edits *) branches; /* Kept for reuse. */
    uint32_t branches_used;
    uint32_t generation; /* Of its stand-ins; it changes each time the queue is emptied. */
    bool failed;
};

vela_edits *vela_edits_create(vela_graph *graph, vela_error *error)
{
    vela_edits *edits = vela_allocate(&graph->allocator, 1, sizeof *edits);
    if (!edits) {
        vela_fail_memory(error);
        return NULL;
    }
    *edits = (vela_edits){
        .graph = graph,
        .payloads.allocator = graph->allocator,
        .generation = vela_graph_salt(edits),
    };
    return edits;
}

static void destroy_value(const vela_edits *edits, vela_component component, void *value)
{
    const vela_store *store = vela_store_of(&edits->graph->components, component);
    if (value && store && store->desc.destroy)
        store->desc.destroy(store->desc.user, value);
}

/* Also destroys the values of edits that were not applied. */
static void empty(vela_edits *edits)
{
    for (uint32_t i = 0; i < edits->queue.count; i++)
        destroy_value(edits, edits->queue.items[i].component, edits->queue.items[i].value);
    for (uint32_t i = 0; i < edits->branches_used; i++)
        empty(edits->branches.items[i]);
    edits->queue.count = edits->made.count = edits->branches_used = 0;
    edits->generation++;
    edits->failed = false;
    vela_arena_reset(&edits->payloads);
}

void vela_edits_destroy(vela_edits *edits)
{
    if (!edits)
        return;
    const vela_allocator *allocator = &edits->graph->allocator;
    empty(edits);
    for (uint32_t i = 0; i < edits->branches.count; i++)
        vela_edits_destroy(edits->branches.items[i]);
    vela_array_free(allocator, &edits->branches);
    vela_array_free(allocator, &edits->queue);
    vela_array_free(allocator, &edits->made);
    vela_arena_free(&edits->payloads);
    vela_free(allocator, edits);
}

static void *keep(vela_edits *edits, const void *bytes, size_t size)
{
    void *copy = bytes ? vela_arena_copy(&edits->payloads, bytes, 1, size) : NULL;
    edits->failed |= bytes && !copy;
    return copy;
}

static const char *keep_name(vela_edits *edits, const char *name)
{
    return keep(edits, name, name ? strlen(name) + 1 : 0);
}

static bool record(vela_edits *edits, edit entry)
{
    edits->failed =
        edits->failed || !vela_array_push(&edits->graph->allocator, &edits->queue, entry);
    return !edits->failed;
}

/* The value is the queue's even if there is no room for it. */
static void record_with_value(vela_edits *edits, edit entry, const void *value)
{
    const vela_store *store = vela_store_of(&edits->graph->components, entry.component);
    entry.value = store ? keep(edits, value, store->desc.size) : NULL;
    if (!record(edits, entry))
        destroy_value(edits, entry.component, entry.value ? entry.value : (void *)value);
}

static vela_vertex new_stand_in(vela_edits *edits)
{
    uint32_t place = edits->made.count;
    edits->failed |= !vela_array_push(&edits->graph->allocator, &edits->made, (vela_vertex){0});
    return (vela_vertex){(uint64_t)edits->generation << 32 | STAND_IN | place};
}

vela_vertex vela_edits_add_vertex(vela_edits *edits, const vela_vertex_desc *desc)
{
    const vela_vertex_desc defaults = {0};
    desc = desc ? desc : &defaults;
    edit entry = {ADD_VERTEX,
                  edits->made.count,
                  {desc->parent},
                  desc->kind,
                  .name = keep_name(edits, desc->name),
                  .uuid = desc->uuid};
    vela_vertex stand_in = new_stand_in(edits);
    record_with_value(edits, entry, desc->value);
    return stand_in;
}

vela_vertex vela_edits_clone(vela_edits *edits, vela_vertex vertex, vela_vertex parent)
{
    record(edits, (edit){CLONE, edits->made.count, {vertex, parent}});
    return new_stand_in(edits);
}

void vela_edits_remove_vertex(vela_edits *edits, vela_vertex vertex)
{
    record(edits, (edit){REMOVE_VERTEX, .vertices = {vertex}});
}

void vela_edits_move(vela_edits *edits, vela_vertex vertex, vela_vertex parent, vela_vertex before)
{
    record(edits, (edit){MOVE, .vertices = {vertex, parent, before}});
}

void vela_edits_rename(vela_edits *edits, vela_vertex vertex, const char *name)
{
    record(edits, (edit){RENAME, .vertices = {vertex}, .name = keep_name(edits, name)});
}

void vela_edits_set(vela_edits *edits, vela_vertex vertex, vela_component component,
                    const void *value)
{
    record_with_value(edits, (edit){SET, .vertices = {vertex}, component}, value);
}

void vela_edits_remove_component(vela_edits *edits, vela_vertex vertex, vela_component component)
{
    record(edits, (edit){REMOVE, .vertices = {vertex}, component});
}

void vela_edits_add_edge(vela_edits *edits, vela_vertex from, vela_vertex to, uint32_t kind,
                         const void *data)
{
    record(edits, (edit){ADD_EDGE,
                         kind,
                         {from, to},
                         .value = keep(edits, data, edits->graph->edges.out.data_size)});
}

void vela_edits_remove_edge(vela_edits *edits, vela_vertex from, vela_vertex to, uint32_t kind)
{
    record(edits, (edit){REMOVE_EDGE, kind, {from, to}});
}

void vela_edits_call(vela_edits *edits, vela_vertex vertex, vela_edit_function *apply,
                     const void *data, size_t size)
{
    record(edits,
           (edit){CALL, .vertices = {vertex}, .value = keep(edits, data, size), .apply = apply});
}

vela_edits *const *vela_edits_branch(vela_edits *edits, uint32_t count)
{
    size_t total = (size_t)edits->branches_used + count;
    if (!vela_array_reserve(&edits->graph->allocator, &edits->branches, total + 1))
        return NULL;
    while (edits->branches.count < total) {
        vela_edits *branch = vela_edits_create(edits->graph, NULL);
        if (!branch)
            return NULL;
        edits->branches.items[edits->branches.count++] = branch;
    }
    /* A copy of the list, as a later call may move the original. */
    vela_edits **list = vela_arena_copy(
        &edits->payloads, edits->branches.items + edits->branches_used, count, sizeof *list);
    if (!list || !vela_array_push(&edits->graph->allocator, &edits->queue,
                                  (edit){BRANCH, count, .value = list}))
        return NULL;
    edits->branches_used += count;
    return list;
}

static bool is_own_stand_in(const vela_edits *edits, vela_vertex vertex)
{
    uint32_t index = vela_vertex_index(vertex);
    return index & STAND_IN && vertex.id >> 32 == edits->generation &&
           (index & ~STAND_IN) < edits->made.count;
}

static vela_vertex resolve(void *user, vela_vertex vertex)
{
    const vela_edits *edits = user;
    return is_own_stand_in(edits, vertex) ? edits->made.items[vela_vertex_index(vertex) & ~STAND_IN]
                                          : vertex;
}

/* Whether the graph once gave out this handle. Any other is a mistake rather than a race, and is
 * left for the graph to refuse. */
static bool was_removed(const vela_graph *graph, vela_vertex vertex)
{
    uint32_t slot = vela_slot_or_none(graph, vertex),
             age = (uint32_t)(vertex.id >> 32) - graph->salt;
    return slot && (age < graph->slots[slot].generation - graph->salt || !graph->slots[slot].row);
}

/* Resolves an edit's vertices. False if one is gone, or was never made. */
static bool resolve_edit(vela_edits *edits, edit *entry)
{
    for (size_t i = 0; i < VELA_COUNT_OF(entry->vertices); i++) {
        if (!entry->vertices[i].id)
            continue;
        entry->vertices[i] = resolve(edits, entry->vertices[i]);
        if (entry->vertices[i].id && !was_removed(edits->graph, entry->vertices[i]))
            continue;
        if (entry->type != MOVE || i < 2)
            return false;
        entry->vertices[i] = (vela_vertex){0}; /* The sibling to go before is gone: go last. */
    }
    const vela_store *store = vela_store_of(&edits->graph->components, entry->component);
    if (store && entry->value)
        vela_store_replace_references(store, entry->value, resolve, edits);
    return true;
}

static bool apply_queue(vela_edits *edits, vela_error *error);

static bool apply_edit(vela_edits *edits, const edit *entry, vela_error *error)
{
    vela_graph *graph = edits->graph;
    const vela_vertex *vertices = entry->vertices;
    bool ok = true;
    switch (entry->type) {
    case ADD_VERTEX: {
        vela_vertex_desc desc = {entry->name, vertices[0], entry->uuid, entry->component,
                                 entry->value};
        edits->made.items[entry->number] = vela_vertex_add(graph, &desc, error);
        return edits->made.items[entry->number].id;
    }
    case CLONE:
        edits->made.items[entry->number] =
            vela_vertex_clone(graph, vertices[0], vertices[1], error);
        return edits->made.items[entry->number].id;
    case REMOVE_VERTEX:
        return vela_vertex_remove(graph, vertices[0], error);
    case MOVE:
        return vela_vertex_move(graph, vertices[0], vertices[1], vertices[2], error);
    case RENAME:
        return vela_vertex_rename(graph, vertices[0], entry->name, error);
    case SET:
        return vela_component_set(graph, vertices[0], entry->component, entry->value, error);
    case REMOVE:
        return vela_component_remove(graph, vertices[0], entry->component, error);
    case ADD_EDGE:
        return vela_edge_add(graph, vertices[0], vertices[1], entry->number, entry->value, error);
    case REMOVE_EDGE:
        if (!vela_require_row(graph, vertices[0], error) ||
            !vela_require_row(graph, vertices[1], error))
            return false;
        return !vela_edge_exists(graph, vertices[0], vertices[1], entry->number) ||
               vela_edge_remove(graph, vertices[0], vertices[1], entry->number, error);
    case CALL:
        return entry->apply(vertices[0], entry->value, error);
    case BRANCH:
        for (uint32_t i = 0; i < entry->number; i++)
            ok &= apply_queue(((vela_edits **)entry->value)[i], ok ? error : NULL);
        break;
    }
    return ok;
}

/* A queue knows its next edits, so their memory can be on its way. */
static void look_ahead(const vela_graph *graph, const edit *near, const edit *far)
{
    const vela_store *store = vela_store_of(&graph->components, far->component);
    vela_prefetch_slot(graph, far->vertices[0]);
    vela_prefetch_slot(graph, far->vertices[1]);
    if (store)
        vela_prefetch_position(graph, store, far->vertices[0]);
    else
        vela_prefetch_name(graph, far->vertices[0]);

    if ((store = vela_store_of(&graph->components, near->component)))
        vela_prefetch_value(graph, store, near->vertices[0]);
    else
        vela_prefetch_links(graph, near->vertices[0], near->vertices[1]);
}

static bool apply_queue(vela_edits *edits, vela_error *error)
{
    bool ok = true;
    for (uint32_t i = 0; i < edits->queue.count; i++) {
        edit *entry = &edits->queue.items[i];
        if (edits->queue.count - i > 2 * VELA_PREFETCH_STAGE)
            look_ahead(edits->graph, entry + VELA_PREFETCH_STAGE, entry + 2 * VELA_PREFETCH_STAGE);
        if (!resolve_edit(edits, entry))
            continue;
        if (apply_edit(edits, entry, ok ? error : NULL))
            entry->value = NULL; /* The graph owns it now. */
        else
            ok = false;
    }
    return ok;
}

static bool any_failed(const vela_edits *edits)
{
    bool failed = edits->failed;
    for (uint32_t i = 0; i < edits->branches_used; i++)
        failed |= any_failed(edits->branches.items[i]);
    return failed;
}

bool vela_edits_apply(vela_edits *edits, vela_error *error)
{
    bool ok = any_failed(edits) ? vela_fail(error, VELA_ERROR_MEMORY,
                                            "out of memory while queueing edits; none was applied")
                                : apply_queue(edits, error);
    empty(edits);
    return ok;
}
