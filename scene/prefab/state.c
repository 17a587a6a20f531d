/* The components that one version of a prefab gives a node, and taking a node to another version.
 */
#include "scene/prefab/values.h"

static vela_given *find(const vela_node_state *state, const vela_store *store)
{
    vela_given *given = state->components;
    while (given && given->store != store)
        given = given->next;
    return given;
}

const void *vela_state_get(const vela_node_state *state, const vela_store *store)
{
    const vela_given *given = find(state, store);
    return given && !given->withheld    ? given->value
           : vela_store_is_dense(store) ? store->desc.initial
                                        : NULL;
}

static vela_given *claim(vela_arena *arena, vela_node_state *state, vela_store *store,
                         const void *value)
{
    vela_given *given = find(state, store);
    if (given)
        return given;
    void *copy = vela_arena_copy(arena, value ? value : store->desc.initial, 1, store->desc.size);
    given = copy ? vela_arena_copy(arena, &(vela_given){state->components, store, copy}, 1,
                                   sizeof *given)
                 : NULL;
    return given ? state->components = given : NULL;
}

static bool add_builtin(const vela_scene *scene, vela_arena *arena, vela_node_state *state,
                        vela_component component, const void *value)
{
    return !value ||
           claim(arena, state, vela_store_of(&scene->graph->components, component), value);
}

static bool add_value(const vela_scene *scene, vela_arena *arena, const vela_state_source *source,
                      const vela_prefab_value *value, vela_node_state *state)
{
    if (vela_value_is_for_graph(value) || vela_value_is_rigging(value))
        return true;
    vela_destination to = vela_destination_of(scene, value);
    vela_given *given = to.store ? claim(arena, state, to.store, NULL) : NULL;
    if (to.store && !given)
        return false;
    if (given && to.field)
        to.problem = vela_value_put(value, to.field, given->value, source->nodes);
    else if (given)
        given->withheld = vela_value_is_false(value);
    if (to.problem && source->blamed.id)
        vela_value_warn(scene, source->blamed, value->name, to.problem);
    if (to.problem || !to.store)
        vela_extras_append(&state->extras, value);
    return true;
}

bool vela_state_make(const vela_scene *scene, vela_arena *arena, const vela_state_source *source,
                     vela_node_state *state)
{
    const vela_prefab_node *node = source->node;
    *state = (vela_node_state){.extras.allocator = arena->allocator};
    bool ok = add_builtin(scene, arena, state, scene->builtins.mesh,
                          node->mesh.id ? &(vela_mesh_instance){node->mesh} : NULL) &&
              add_builtin(scene, arena, state, scene->builtins.camera, node->camera) &&
              add_builtin(scene, arena, state, scene->builtins.light, node->light);
    for (size_t i = 0; ok && i < source->value_count; i++)
        ok = add_value(scene, arena, source, &source->values[i], state);
    vela_text grown = state->extras;
    state->extras.bytes =
        grown.length ? vela_arena_copy(arena, grown.bytes, grown.length, 1) : NULL;
    ok = ok && !grown.failed && (state->extras.bytes || !grown.length);
    vela_text_free(&grown);
    return ok;
}

static size_t size_of(const vela_field *field)
{
    return vela_field_type_size(field->type) * field->count;
}

static bool same_field(const vela_field *field, const char *a, const char *b)
{
    return memcmp(a + field->offset, b + field->offset, size_of(field)) == 0;
}

/* A field that the prefab left alone, as it does a mesh's material, is no reason to keep the rest.
 */
static bool game_has_changed(const vela_store *store, const void *old, const void *now)
{
    for (uint32_t i = 0; store->desc.initial && i < store->desc.field_count; i++) {
        const vela_field *field = &store->desc.fields[i];
        if (!same_field(field, old, store->desc.initial) && !same_field(field, old, now))
            return true;
    }
    return false;
}

/* Copies the fields that are still as in `old`, or all if that is NULL. Other members may own
 * memory, and stay. */
static void update_fields(vela_graph *graph, vela_node node, const vela_store *store,
                          const void *old, const char *next)
{
    const void *now = vela_component_get(graph, node, store->id);
    for (uint32_t i = 0; i < store->desc.field_count; i++) {
        const vela_field *field = &store->desc.fields[i];
        if ((!old || same_field(field, old, now)) && !same_field(field, next, now))
            memcpy((char *)vela_component_edit(graph, node, store->id) + field->offset,
                   next + field->offset, size_of(field));
    }
}

static bool merge_component(vela_graph *graph, vela_node node, const vela_store *store,
                            const void *old, const void *next, vela_error *error)
{
    const void *now = vela_component_get(graph, node, store->id);
    if (!now)
        return old || !next || vela_component_set(graph, node, store->id, next, error);
    if (old && next)
        update_fields(graph, node, store, old, next);
    else if (old && !game_has_changed(store, old, now))
        return vela_component_remove(graph, node, store->id, error);
    return true;
}

static bool replace_extras(vela_scene *scene, vela_node node, const vela_text *next,
                           vela_error *error)
{
    if (!next->length)
        return vela_component_remove(scene->graph, node, scene->extras->id, error);
    vela_text copy = {scene->graph->allocator};
    vela_text_append_bytes(&copy, next->bytes, next->length);
    if (copy.failed
            ? vela_fail_memory(error)
            : vela_component_set(scene->graph, node, scene->extras->id, &copy, error) != NULL)
        return true;
    vela_text_free(&copy);
    return false;
}

bool vela_state_merge(vela_scene *scene, vela_node node, const vela_node_state *old,
                      const vela_node_state *next, vela_error *error)
{
    for (const vela_given *given = old->components; given; given = given->next)
        if (!find(next, given->store) &&
            !merge_component(scene->graph, node, given->store, vela_state_get(old, given->store),
                             vela_state_get(next, given->store), error))
            return false;
    for (const vela_given *given = next->components; given; given = given->next)
        if (!merge_component(scene->graph, node, given->store, vela_state_get(old, given->store),
                             vela_state_get(next, given->store), error))
            return false;
    return replace_extras(scene, node, &next->extras, error) &&
           vela_scene_watch_visibility(scene, error);
}

bool vela_state_impose(vela_scene *scene, vela_node node, const vela_node_state *state,
                       vela_error *error)
{
    vela_graph *graph = scene->graph;
    for (const vela_given *given = state->components; given; given = given->next) {
        if (given->withheld)
            continue;
        if (vela_component_get(graph, node, given->store->id))
            update_fields(graph, node, given->store, NULL, given->value);
        else if (!vela_component_set(graph, node, given->store->id, given->value, error))
            return false;
    }
    return replace_extras(scene, node, &state->extras, error) &&
           vela_scene_watch_visibility(scene, error);
}
