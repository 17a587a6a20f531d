/* Giving values to vertices, and taking them away. */
#include "graph/identity/label.h"
#include "graph/prefetch.h"

bool vela_store_reserve(vela_graph *graph, vela_store *store, uint32_t more, const void **source)
{
    size_t total = (size_t)store->end + more;
    if (VELA_LIKELY(total <= store->capacity))
        return true;
    size_t capacity = vela_grown_capacity(store->capacity, total);
    uintptr_t offset = (uintptr_t)*source - (uintptr_t)store->values;
    if (capacity > UINT32_MAX ||
        (!store->positions &&
         !vela_graph_attach(graph, VELA_TABLE(store->positions, VELA_TABLE_SPARSE))) ||
        !vela_resize(&graph->allocator, &store->owners, capacity, sizeof *store->owners) ||
        !vela_resize(&graph->allocator, &store->values, capacity, store->desc.size))
        return false;
    if (offset < store->capacity * store->desc.size)
        *source = store->values + offset;
    store->capacity = (uint32_t)capacity;
    return true;
}

VELA_ALWAYS_INLINE void move_value(vela_store *store, uint32_t from, uint32_t to)
{
    void *target = vela_store_value(store, to), *source = vela_store_value(store, from);
    size_t size = store->desc.size;
    vela_vertex owner = store->owners[from];
    store->positions[vela_vertex_index(owner)] = to;
    store->owners[to] = owner;
    vela_copy_value(target, source, size);
}

void vela_store_swap(vela_store *store, uint32_t a, uint32_t b)
{
    if (a == b)
        return;
    move_value(store, a, 0);
    move_value(store, b, a);
    move_value(store, 0, b);
}

VELA_ALWAYS_INLINE uint32_t take_position(vela_store *store, vela_vertex vertex)
{
    uint32_t position = store->end++;
    store->owners[position] = vertex;
    store->positions[vela_vertex_index(vertex)] = position;
    return position;
}

VELA_ALWAYS_INLINE void free_position(vela_store *store, uint32_t slot, uint32_t position)
{
    uint32_t *positions = store->positions;
    if (position != --store->end)
        move_value(store, store->end, position);
    positions[slot] = 0;
}

static void note_membership(vela_graph *graph, const vela_store *store, uint32_t slot, bool lost)
{
    graph->components.misplaced +=
        store->mixed_queries && graph->components.misplaced < VELA_MAX_VERTICES;
    for (uint32_t i = 0; i < store->gates.count; i++)
        if (store->gates.items[i].on_loss == lost)
            vela_watch_mark(store->gates.items[i].watch, graph->slots[slot].row);
}

VELA_ALWAYS_INLINE void *insert(vela_graph *graph, vela_store *store, vela_vertex vertex,
                                uint32_t row, const void *value)
{
    uint32_t slot = vela_vertex_index(vertex), position = take_position(store, vertex);
    vela_copy_value(vela_store_value(store, position), value ? value : store->desc.initial,
                    store->desc.size);
    if (store->desc.storage == VELA_STORAGE_KIND)
        graph->components.kinds[slot] = (uint32_t)store->id.id;
    vela_store_changed(store, row);
    note_membership(graph, store, slot, false);
    if (store->group) {
        vela_group_admit(store->group, slot);
        position = store->positions[slot];
    }
    return vela_store_value(store, position);
}

void *vela_store_insert(vela_graph *graph, vela_store *store, vela_vertex vertex, uint32_t row,
                        const void *value)
{
    return insert(graph, store, vertex, row, value);
}

static void *replace(vela_store *store, uint32_t at, uint32_t row, const void *value)
{
    void *held = vela_store_value(store, at);
    if (held != value) {
        if (store->desc.destroy)
            store->desc.destroy(store->desc.user, held);
        vela_copy_value(held, value ? value : store->desc.initial, store->desc.size);
    }
    vela_store_changed(store, row);
    return held;
}

VELA_ALWAYS_INLINE void end_value(const vela_store *store, vela_vertex vertex, uint32_t at)
{
    for (uint32_t i = 0; i < store->observers.count; i++)
        store->observers.items[i].removed(store->observers.items[i].user, vertex,
                                          vela_store_value(store, at));
    if (store->desc.destroy)
        store->desc.destroy(store->desc.user, vela_store_value(store, at));
}

VELA_ALWAYS_INLINE void erase(vela_graph *graph, vela_store *store, vela_vertex vertex)
{
    uint32_t slot = vela_vertex_index(vertex);
    if (store->group)
        vela_group_expel(store->group, slot);
    uint32_t position = store->positions[slot];
    end_value(store, vertex, position);
    free_position(store, slot, position);
    note_membership(graph, store, slot, true);
    if (store->desc.storage == VELA_STORAGE_KIND)
        graph->components.kinds[slot] = 0;
}

static bool refuse_second_kind(const vela_graph *graph, const vela_store *store, vela_vertex vertex,
                               vela_error *error)
{
    return vela_fail(error, VELA_ERROR_EXISTS, "%s is a '%s', and cannot also be a '%s'",
                     vela_label_of(graph, vertex).text,
                     vela_component_describe(graph, vela_vertex_kind(graph, vertex))->name,
                     store->desc.name);
}

/* The row of a vertex that may be given the component, or zero. */
VELA_ALWAYS_INLINE uint32_t require_taker(const vela_graph *graph, const vela_store *store,
                                          vela_vertex vertex, vela_error *error)
{
    uint32_t row = vela_require_row(graph, vertex, error);
    if (!row || store->desc.storage != VELA_STORAGE_KIND)
        return row;
    uint32_t kind = graph->components.kinds[vela_vertex_index(vertex)];
    return !kind || kind == (uint32_t)store->id.id
               ? row
               : refuse_second_kind(graph, store, vertex, error);
}

__attribute__((noinline)) static void *set_any(vela_graph *graph, vela_vertex vertex,
                                               vela_component component, const void *value,
                                               vela_error *error)
{
    vela_store *store = vela_require_store(&graph->components, component, error);
    uint32_t row = store ? require_taker(graph, store, vertex, error) : 0;
    if (!row)
        return NULL;
    uint32_t at = vela_store_place(store, vertex, row);
    if (at)
        return replace(store, at, row, value);
    if (store->end >= store->capacity && !vela_store_reserve(graph, store, 1, &value)) {
        vela_fail_memory(error);
        return NULL;
    }
    return insert(graph, store, vertex, row, value);
}

/* Whether the store is sparse, holds values, and has nothing to tell or keep in order. Adding and
 * removing then have short paths that call nothing: in a large graph they wait for memory, and the
 * fewer instructions each takes, the more of them can wait at once. */
VELA_ALWAYS_INLINE bool is_plain(const vela_store *store)
{
    return store && store->end > 1 && store->desc.size - 4 <= 60 &&
           !(store->watches.count | store->gates.count | store->mixed_queries |
             store->observers.count | store->desc.storage | (uintptr_t)store->group |
             (uintptr_t)store->desc.destroy);
}

void *vela_component_set(vela_graph *graph, vela_vertex vertex, vela_component component,
                         const void *value, vela_error *error)
{
    vela_store *store = vela_store_of(&graph->components, component);
    if (VELA_UNLIKELY(!is_plain(store) || !value || store->end == store->capacity ||
                      !vela_row_of(graph, vertex) || store->positions[vela_vertex_index(vertex)]))
        return set_any(graph, vertex, component, value, error);
    size_t size = store->desc.size;
    void *held = vela_store_value(store, take_position(store, vertex));
    vela_copy_value(held, value, size);
    return held;
}

/* Asks for the memory of later items of a batch. */
VELA_ALWAYS_INLINE void look_ahead(const vela_graph *graph, const vela_store *store,
                                   const vela_vertex *vertices, uint32_t left)
{
    enum {
        NEAR = 2 * VELA_PREFETCH_STAGE,
        FAR = 2 * NEAR
    };
    if (left <= FAR)
        return;
    vela_prefetch_slot(graph, vertices[FAR]);
    vela_prefetch_position(graph, store, vertices[FAR]);
    vela_prefetch_value(graph, store, vertices[NEAR]);
}

bool vela_component_set_many(vela_graph *graph, const vela_vertex *vertices, uint32_t count,
                             vela_component component, const void *values, vela_error *error)
{
    vela_store *store = vela_require_store(&graph->components, component, error);
    if (!store)
        return false;
    uint32_t missing = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = require_taker(graph, store, vertices[i], error);
        if (!row)
            return false;
        missing += !vela_store_place(store, vertices[i], row);
    }
    if (missing && !vela_store_reserve(graph, store, missing, &values))
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        look_ahead(graph, store, vertices + i, count - i);
        const void *value = values ? (const char *)values + i * store->desc.size : NULL;
        uint32_t row = vela_row_of(graph, vertices[i]),
                 at = vela_store_place(store, vertices[i], row);
        if (at)
            replace(store, at, row, value);
        else
            insert(graph, store, vertices[i], row, value);
    }
    return true;
}

__attribute__((noinline)) static bool remove_any(vela_graph *graph, vela_vertex vertex,
                                                 vela_component component, vela_error *error)
{
    vela_store *store = vela_require_store(&graph->components, component, error);
    if (!store || !vela_require_row(graph, vertex, error))
        return false;
    if (vela_store_is_dense(store))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "'%s' is dense, so every vertex has it",
                         store->desc.name);
    if (vela_store_position(store, vela_vertex_index(vertex)))
        erase(graph, store, vertex);
    return true;
}

bool vela_component_remove(vela_graph *graph, vela_vertex vertex, vela_component component,
                           vela_error *error)
{
    vela_store *store = vela_store_of(&graph->components, component);
    uint32_t slot = vela_vertex_index(vertex), position;
    if (VELA_UNLIKELY(!is_plain(store) || slot >= graph->slot_count ||
                      !(position = store->positions[slot]) ||
                      store->owners[position].id != vertex.id))
        return remove_any(graph, vertex, component, error);

    free_position(store, slot, position);
    return true;
}

const void *vela_component_get(const vela_graph *graph, vela_vertex vertex,
                               vela_component component)
{
    const vela_store *store = vela_store_of(&graph->components, component);
    uint32_t row = vela_row_of(graph, vertex);
    uint32_t at = store && row ? vela_store_place(store, vertex, row) : 0;
    return at ? vela_store_value(store, at) : NULL;
}

void *vela_component_edit(vela_graph *graph, vela_vertex vertex, vela_component component)
{
    void *value = (void *)vela_component_get(graph, vertex, component);
    if (value)
        vela_store_changed(vela_store_of(&graph->components, component),
                           vela_row_of(graph, vertex));
    return value;
}

void vela_components_append(vela_graph *graph, uint32_t row)
{
    const vela_components *components = &graph->components;
    for (uint32_t i = 0; i < components->dense.count; i++) {
        const vela_store *store = components->dense.items[i];
        vela_copy_value(vela_store_value(store, row), store->desc.initial, store->desc.size);
    }
    for (uint32_t i = 0; i < components->watches.count; i++)
        if (components->watches.items[i]->sees_new_vertices)
            vela_watch_mark(components->watches.items[i], row);
}

void vela_components_append_range(vela_graph *graph, uint32_t first, const vela_store *unset)
{
    const vela_components *components = &graph->components;
    for (uint32_t i = 0; i < components->dense.count && first < graph->row_count; i++) {
        const vela_store *store = components->dense.items[i];
        size_t size = store == unset ? 0 : store->desc.size,
               total = size * (graph->row_count - first);
        char *values = vela_store_value(store, first);
        vela_copy_value(values, store->desc.initial, size);
        for (size_t done = size; done < total; done *= 2)
            memcpy(values + done, values, VELA_MIN(done, total - done));
    }
    for (uint32_t i = 0; i < components->watches.count && first < graph->row_count; i++)
        if (components->watches.items[i]->sees_new_vertices)
            vela_watch_mark_range(components->watches.items[i], first, graph->row_count);
}

bool vela_store_insert_rows(vela_graph *graph, vela_store *store, uint32_t first,
                            const uint32_t *positions, const void *values, uint32_t count)
{
    if (!count || !vela_store_reserve(graph, store, count, &values))
        return !count;
    const vela_vertex *vertices = graph->vertices + first;
    uint32_t end = store->end, *by_slot = store->positions;
    vela_vertex *owners = store->owners;
    memcpy(vela_store_value(store, end), values, count * store->desc.size);
    store->end += count;
    for (uint32_t i = 0; i < count; i++) {
        owners[end + i] = vertices[positions[i]];
        by_slot[vela_vertex_index(owners[end + i])] = end + i;
    }
    bool is_heard =
        store->watches.count || store->gates.count || store->mixed_queries || store->group;
    for (uint32_t i = 0; is_heard && i < count; i++) {
        uint32_t slot = vela_vertex_index(vertices[positions[i]]);
        vela_store_changed(store, first + positions[i]);
        note_membership(graph, store, slot, false);
        if (store->group)
            vela_group_admit(store->group, slot);
    }
    return true;
}

void vela_components_remove_all(vela_graph *graph, uint32_t row)
{
    vela_vertex vertex = graph->vertices[row];
    for (uint32_t i = graph->components.all.count; i-- > 0;) {
        vela_store *store = graph->components.all.items[i];
        if (vela_store_is_dense(store))
            end_value(store, vertex, row);
        else if (vela_store_position(store, vela_vertex_index(vertex)))
            erase(graph, store, vertex);
    }
}

void vela_components_clear(vela_graph *graph)
{
    for (uint32_t i = graph->components.all.count; i-- > 0;) {
        vela_store *store = graph->components.all.items[i];
        while (store->end > 1)
            erase(graph, store, store->owners[store->end - 1]);
        if (vela_store_is_dense(store) && (store->observers.count || store->desc.destroy))
            for (uint32_t row = 1; row < graph->row_count; row++)
                end_value(store, graph->vertices[row], row);
    }
    vela_watches_forget(graph, 0, graph->row_count);
}
