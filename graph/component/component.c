/* Registering and describing components. */
#include "graph/graph.h"

size_t vela_field_type_size(vela_field_type type)
{
    static const uint8_t sizes[] = {
        [VELA_FIELD_BOOL] = 1,   [VELA_FIELD_INT32] = 4,  [VELA_FIELD_UINT32] = 4,
        [VELA_FIELD_INT64] = 8,  [VELA_FIELD_UINT64] = 8, [VELA_FIELD_FLOAT] = 4,
        [VELA_FIELD_DOUBLE] = 8, [VELA_FIELD_VEC2] = 8,   [VELA_FIELD_VEC3] = 12,
        [VELA_FIELD_VEC4] = 16,  [VELA_FIELD_QUAT] = 16,  [VELA_FIELD_TEXT] = 1,
        [VELA_FIELD_UUID] = 16,  [VELA_FIELD_VERTEX] = 8, [VELA_FIELD_ASSET] = 8,
    };
    return (size_t)type < VELA_COUNT_OF(sizes) ? sizes[type] : 0;
}

static bool check_fields(const vela_component_desc *desc, vela_error *error)
{
    for (uint32_t i = 0; i < desc->field_count; i++) {
        const vela_field *field = desc->fields ? &desc->fields[i] : &(vela_field){0};
        size_t size = vela_field_type_size(field->type) * VELA_MAX(field->count, 1);
        if (!field->name || !size)
            return vela_fail(error, VELA_ERROR_ARGUMENT,
                             "component '%s': field %u needs a name and a type", desc->name, i);
        if (field->names && field->type != VELA_FIELD_INT32 && field->type != VELA_FIELD_UINT32)
            return vela_fail(error, VELA_ERROR_ARGUMENT,
                             "component '%s': field '%s' has names, but is no 32-bit integer",
                             desc->name, field->name);
        if (field->offset > desc->size || size > desc->size - field->offset)
            return vela_fail(error, VELA_ERROR_ARGUMENT,
                             "component '%s': field '%s' lies outside its %zu bytes", desc->name,
                             field->name, desc->size);
    }
    return true;
}

static bool check_desc(const vela_graph *graph, const vela_component_desc *desc, vela_error *error)
{
    if (!desc || !desc->name || !*desc->name)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a component needs a name");
    if ((unsigned)desc->storage > VELA_STORAGE_KIND)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "component '%s': unknown storage", desc->name);
    if (vela_component_find(graph, desc->name).id)
        return vela_fail(error, VELA_ERROR_EXISTS, "there is already a component '%s'", desc->name);
    bool is_kind = desc->storage == VELA_STORAGE_KIND;
    return vela_require_trait(graph, is_kind ? VELA_TRAIT_POLYMORPHIC : VELA_TRAIT_COMPONENT,
                              error) &&
           check_fields(desc, error);
}

static vela_store *copy_desc(vela_arena *arena, const vela_component_desc *desc)
{
    vela_store *store = vela_arena_allocate_zeroed(arena, 1, sizeof *store);
    vela_field *fields = vela_arena_copy(arena, desc->fields, desc->field_count, sizeof *fields);
    if (!store || !fields)
        return NULL;
    for (uint32_t i = 0; i < desc->field_count; i++) {
        fields[i].name = vela_arena_copy_text(arena, fields[i].name, strlen(fields[i].name));
        fields[i].count = VELA_MAX(fields[i].count, 1);
        const char *names = fields[i].names;
        if (!fields[i].name ||
            (names && !(fields[i].names = vela_arena_copy_text(arena, names, strlen(names)))))
            return NULL;
    }
    store->desc = *desc;
    store->desc.fields = fields;
    store->desc.name = vela_arena_copy_text(arena, desc->name, strlen(desc->name));
    store->desc.initial = desc->initial ? vela_arena_copy(arena, desc->initial, 1, desc->size)
                                        : vela_arena_allocate_zeroed(arena, 1, desc->size);
    return store->desc.name && store->desc.initial ? store : NULL;
}

static bool attach(vela_graph *graph, vela_store *store)
{
    vela_components *components = &graph->components;
    if (store->desc.storage == VELA_STORAGE_KIND && !components->kinds &&
        !vela_graph_attach(graph, VELA_TABLE(components->kinds, VELA_TABLE_ZEROED)))
        return false;
    if (store->desc.storage != VELA_STORAGE_DENSE) {
        store->end = 1;
        return true;
    }
    if (!vela_array_reserve(&graph->allocator, &components->dense, components->dense.count + 1) ||
        !vela_graph_attach(graph,
                           (vela_graph_table){&store->values, store->desc.size, VELA_TABLE_BY_ROW}))
        return false;
    for (uint32_t row = 0; row < graph->row_count; row++)
        vela_copy_value(vela_store_value(store, row), store->desc.initial, store->desc.size);
    components->dense.items[components->dense.count++] = store;
    return true;
}

vela_component vela_component_register(vela_graph *graph, const vela_component_desc *desc,
                                       vela_error *error)
{
    vela_components *components = &graph->components;
    if (!check_desc(graph, desc, error))
        return (vela_component){0};
    components->descriptions.allocator = graph->allocator;
    vela_store *store = copy_desc(&components->descriptions, desc);
    if (!store ||
        !vela_array_reserve(&graph->allocator, &components->all, components->all.count + 1) ||
        !attach(graph, store)) {
        vela_fail_memory(error);
        return (vela_component){0};
    }
    components->all.items[components->all.count++] = store;
    store->id.id = (uint64_t)graph->salt << 32 | components->all.count;
    return store->id;
}

void vela_components_free(vela_graph *graph)
{
    vela_components *components = &graph->components;
    while (components->queries.count)
        vela_query_destroy(components->queries.items[components->queries.count - 1]);
    for (uint32_t i = 0; i < components->all.count; i++)
        vela_array_free(&graph->allocator, &components->all.items[i]->observers);
    vela_components_clear(graph);
    while (components->watches.count)
        vela_watch_destroy(graph, components->watches.items[components->watches.count - 1]);
    for (uint32_t i = 0; i < components->all.count; i++) {
        vela_store *store = components->all.items[i];
        vela_graph_detach(graph, &store->values);
        vela_graph_detach(graph, &store->positions);
        vela_free(&graph->allocator, store->values);
        vela_free(&graph->allocator, store->owners);
        vela_array_free(&graph->allocator, &store->watches);
        vela_array_free(&graph->allocator, &store->gates);
    }
    vela_array_free(&graph->allocator, &components->all);
    vela_array_free(&graph->allocator, &components->dense);
    vela_array_free(&graph->allocator, &components->watches);
    vela_array_free(&graph->allocator, &components->queries);
    vela_arena_free(&components->descriptions);
}

vela_component vela_component_find(const vela_graph *graph, const char *name)
{
    for (uint32_t i = 0; name && i < graph->components.all.count; i++)
        if (strcmp(graph->components.all.items[i]->desc.name, name) == 0)
            return graph->components.all.items[i]->id;
    return (vela_component){0};
}

vela_component vela_component_at(const vela_graph *graph, uint32_t position)
{
    return position < graph->components.all.count ? graph->components.all.items[position]->id
                                                  : (vela_component){0};
}

const vela_component_desc *vela_component_describe(const vela_graph *graph,
                                                   vela_component component)
{
    const vela_store *store = vela_store_of(&graph->components, component);
    return store ? &store->desc : NULL;
}

uint32_t vela_component_count(const vela_graph *graph, vela_component component)
{
    const vela_store *store = vela_store_of(&graph->components, component);
    return !store ? 0 : (vela_store_is_dense(store) ? graph->row_count : store->end) - 1;
}

void vela_store_replace_references(const vela_store *store, void *value,
                                   vela_vertex (*replace)(void *user, vela_vertex vertex),
                                   void *user)
{
    if (store->relink)
        store->relink(value, replace, user);
    for (uint32_t i = 0; i < store->desc.field_count; i++) {
        const vela_field *field = &store->desc.fields[i];
        for (uint32_t item = 0; field->type == VELA_FIELD_VERTEX && item < field->count; item++) {
            vela_vertex vertex;
            char *place = (char *)value + field->offset + item * sizeof vertex;
            memcpy(&vertex, place, sizeof vertex);
            vertex = replace(user, vertex);
            memcpy(place, &vertex, sizeof vertex);
        }
    }
}

bool vela_component_observe(vela_graph *graph, vela_component component,
                            vela_removal_function *removed, void *user, vela_error *error)
{
    if (!removed)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "an observer needs a function");
    vela_store *store = vela_require_store(&graph->components, component, error);
    return store &&
           (vela_array_push(&graph->allocator, &store->observers, (vela_observer){removed, user}) ||
            vela_fail_memory(error));
}

void vela_component_unobserve(vela_graph *graph, vela_component component,
                              vela_removal_function *removed, void *user)
{
    vela_store *store = vela_store_of(&graph->components, component);
    for (uint32_t i = 0; store && i < store->observers.count; i++) {
        if (store->observers.items[i].removed == removed &&
            store->observers.items[i].user == user) {
            vela_array_remove(&store->observers, i);
            return;
        }
    }
}
