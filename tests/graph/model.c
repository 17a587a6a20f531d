#include "tests/graph/model.h"

static const char LONG_NAME[] =
    "a name that is long enough to be stored in a size class of its own, as it goes past the one "
    "hundred and twenty-eight bytes that are stored exactly";
static const char *const NAMES[] = {
    "", "a", "a", "b", "Wheel", "x/y", "..", "n[1]", "back\\", "船", "st*r", LONG_NAME,
};

bool model_open(model *m, vela_graph_desc desc, uint64_t seed)
{
    static const char *const names[] = {"dense", "sparse a", "sparse b", "kind a", "kind b"};
    desc.edge_data_size = sizeof(int);
    *m = (model){.desc = desc, .random = seed, .graph = vela_graph_create(&desc, NULL)};
    for (int i = 0; m->graph && i < MODEL_COMPONENTS; i++) {
        vela_component_desc component = {names[i], sizeof(int), .initial = &(int){-1}};
        component.storage = i == DENSE    ? VELA_STORAGE_DENSE
                            : i >= KIND_A ? VELA_STORAGE_KIND
                                          : VELA_STORAGE_SPARSE;
        vela_error error = {0};
        m->components[i] = vela_component_register(m->graph, &component, &error);
        if (error.code == VELA_ERROR_MEMORY)
            return false;
        assert_int_equal(
            m->components[i].id != 0,
            !!(desc.traits & (i >= KIND_A ? VELA_TRAIT_POLYMORPHIC : VELA_TRAIT_COMPONENT)));
    }
    if (m->components[SPARSE_A].id && seed % 3) {
        vela_query_desc pair = {{{m->components[SPARSE_A]}, {m->components[SPARSE_B]}}};
        m->pair = vela_query_create(m->graph, &pair, NULL);
        return m->pair;
    }
    return m->graph;
}

int model_next_child(const model *m, int parent, int after)
{
    int best = MODEL_NONE;
    for (int i = 0; i < MODEL_VERTICES; i++) {
        const model_vertex *v = &m->vertices[i];
        if (v->alive && v->parent == parent &&
            (after == MODEL_NONE || v->order > m->vertices[after].order) &&
            (best == MODEL_NONE || v->order < m->vertices[best].order))
            best = i;
    }
    return best;
}

static bool has(const model *m, uint32_t trait)
{
    return m->desc.traits & trait;
}

static uint32_t roll(model *m, uint32_t sides)
{
    return random_below(&m->random, sides);
}

static int pick(model *m, bool alive)
{
    for (int i = 0, start = (int)roll(m, MODEL_VERTICES); i < MODEL_VERTICES; i++)
        if (m->vertices[(start + i) % MODEL_VERTICES].alive == alive)
            return (start + i) % MODEL_VERTICES;
    return MODEL_NONE;
}

static int pick_parent(model *m)
{
    return has(m, VELA_TRAIT_OWNERSHIP) && roll(m, 6) ? pick(m, true) : MODEL_NONE;
}

static const char *pick_name(model *m)
{
    return has(m, VELA_TRAIT_NAMED) ? NAMES[roll(m, VELA_COUNT_OF(NAMES))] : "";
}

static bool is_within(const model *m, int top, int vertex)
{
    while (vertex != MODEL_NONE && vertex != top)
        vertex = m->vertices[vertex].parent;
    return vertex == top;
}

static int dead_count(const model *m)
{
    int count = 0;
    for (int i = 0; i < MODEL_VERTICES; i++)
        count += !m->vertices[i].alive;
    return count;
}

/* Checks the outcome of a call, and returns whether the model should follow it. */
static bool took_effect(model *m, bool ok, const vela_error *error, vela_error_code expected)
{
    if (!ok && error->code == VELA_ERROR_MEMORY) {
        m->memory_failures++;
        return false;
    }
    assert_int_equal(ok ? VELA_OK : error->code, expected);
    return ok;
}

static vela_error_code unless_frozen(const model *m, vela_error_code otherwise)
{
    return m->frozen ? VELA_ERROR_ARGUMENT : otherwise;
}

static int adopt(model *m, vela_vertex handle, int parent, const char *name)
{
    int vertex = pick(m, false);
    m->vertices[vertex] = (model_vertex){handle, true, parent, ++m->serial, name};
    m->vertices[vertex].values[DENSE] = m->components[DENSE].id ? -1 : 0;
    return vertex;
}

static void add_vertex(model *m, int unused, vela_error *error)
{
    (void)unused;
    int parent = pick_parent(m), kind = KIND_A + (int)roll(m, 2), value = ++m->serial;
    vela_vertex_desc desc = {pick_name(m), model_handle(m, parent), .value = &value};
    if (has(m, VELA_TRAIT_UUID) && roll(m, 2))
        desc.uuid = (vela_uuid){(uint64_t)value, 7};
    if (roll(m, 2))
        desc.kind = m->components[kind];
    if (!dead_count(m))
        return;
    vela_vertex handle = vela_vertex_add(m->graph, &desc, error);
    if (took_effect(m, handle.id, error, unless_frozen(m, VELA_OK))) {
        model_vertex *added = &m->vertices[adopt(m, handle, parent, desc.name)];
        added->uuid = desc.uuid;
        added->values[kind] = desc.kind.id ? value : 0;
    }
}

static void add_batch(model *m, int unused, vela_error *error)
{
    (void)unused;
    enum {
        MOST = 12
    };
    int32_t parents[MOST];
    const char *names[MOST];
    int top = pick_parent(m), added[MOST];
    uint32_t count = roll(m, (uint32_t)VELA_MIN(MOST, dead_count(m) + 1));
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = has(m, VELA_TRAIT_OWNERSHIP) ? (int32_t)roll(m, i + 1) - 1 : -1;
        names[i] = pick_name(m);
    }
    const vela_vertex *handles = vela_vertices_add(
        m->graph, &(vela_vertices_desc){count, model_handle(m, top), parents, names}, error);
    if (took_effect(m, handles, error, unless_frozen(m, VELA_OK)))
        for (uint32_t i = 0; i < count; i++)
            added[i] = adopt(m, handles[i], parents[i] < 0 ? top : added[parents[i]], names[i]);
}

static void remove_vertex(model *m, int top, vela_error *error)
{
    bool ok = vela_vertex_remove(m->graph, model_handle(m, top), error);
    if (!took_effect(m, ok, error, unless_frozen(m, VELA_OK)))
        return;
    for (int i = 0; i < MODEL_VERTICES; i++)
        m->vertices[i].alive = m->vertices[i].alive && !is_within(m, top, i);
    for (int i = m->edge_count; i-- > 0;)
        if (!m->vertices[m->edges[i].from].alive || !m->vertices[m->edges[i].to].alive)
            m->edges[i] = m->edges[--m->edge_count];
}

static void list_subtree(const model *m, int top, int *list, int *count)
{
    list[(*count)++] = top;
    for (int child = MODEL_NONE; (child = model_next_child(m, top, child)) != MODEL_NONE;)
        list_subtree(m, child, list, count);
}

static void clone_vertex(model *m, int top, vela_error *error)
{
    int originals[MODEL_VERTICES], copy_of[MODEL_VERTICES], count = 0, parent = pick_parent(m);
    list_subtree(m, top, originals, &count);
    if (count > dead_count(m) || m->edge_count > MODEL_EDGES / 2)
        return;
    vela_vertex clone =
        vela_vertex_clone(m->graph, model_handle(m, top), model_handle(m, parent), error);
    if (!took_effect(m, clone.id, error, unless_frozen(m, VELA_OK)))
        return;
    for (int i = 0; i < MODEL_VERTICES; i++)
        copy_of[i] = i;
    vela_vertex handle = clone;
    for (int i = 0; i < count; i++, handle = vela_vertex_next_within(m->graph, clone, handle)) {
        const model_vertex *original = &m->vertices[originals[i]];
        int copy = adopt(m, handle, i ? copy_of[original->parent] : parent, original->name);
        memcpy(m->vertices[copy].values, original->values, sizeof original->values);
        copy_of[originals[i]] = copy;
    }
    for (int i = m->edge_count; i-- > 0;) {
        model_edge edge = m->edges[i];
        if (copy_of[edge.from] != edge.from)
            m->edges[m->edge_count++] =
                (model_edge){copy_of[edge.from], copy_of[edge.to], edge.kind, edge.data};
    }
}

static void move_vertex(model *m, int vertex, vela_error *error)
{
    int parent = pick_parent(m), previous = MODEL_NONE;
    int before = has(m, VELA_TRAIT_OWNERSHIP) ? model_next_child(m, parent, previous) : MODEL_NONE;
    for (; before != MODEL_NONE && roll(m, 3); before = model_next_child(m, parent, before))
        previous = before;
    bool ok = vela_vertex_move(m->graph, model_handle(m, vertex), model_handle(m, parent),
                               model_handle(m, before), error);
    if (!took_effect(m, ok, error,
                     !has(m, VELA_TRAIT_OWNERSHIP)  ? VELA_ERROR_ARGUMENT
                     : is_within(m, vertex, parent) ? VELA_ERROR_CYCLE
                                                    : VELA_OK))
        return;
    double low = previous == MODEL_NONE ? 0 : m->vertices[previous].order;
    m->vertices[vertex].order =
        before == MODEL_NONE ? ++m->serial : (low + m->vertices[before].order) / 2;
    m->vertices[vertex].parent = parent;
}

static void rename_vertex(model *m, int vertex, vela_error *error)
{
    const char *name = pick_name(m);
    bool ok = vela_vertex_rename(m->graph, model_handle(m, vertex), name, error);
    if (took_effect(m, ok, error, has(m, VELA_TRAIT_NAMED) ? VELA_OK : VELA_ERROR_ARGUMENT))
        m->vertices[vertex].name = name;
}

static void set_uuid(model *m, int vertex, vela_error *error)
{
    int other = pick(m, true);
    vela_uuid id = roll(m, 2) ? m->vertices[other].uuid : (vela_uuid){3, (uint64_t)++m->serial};
    bool taken =
        other != vertex && !vela_uuid_is_null(id) && vela_uuid_equal(id, m->vertices[other].uuid);
    bool ok = vela_vertex_set_uuid(m->graph, model_handle(m, vertex), id, error);
    if (took_effect(m, ok, error,
                    !has(m, VELA_TRAIT_UUID) ? VELA_ERROR_ARGUMENT
                    : taken                  ? VELA_ERROR_EXISTS
                                             : VELA_OK))
        m->vertices[vertex].uuid = id;
}

static void change_component(model *m, int vertex, vela_error *error)
{
    int which = (int)roll(m, MODEL_COMPONENTS), value = roll(m, 3) ? ++m->serial : 0;
    int *values = m->vertices[vertex].values;
    vela_component component = m->components[which];
    vela_error_code expected = VELA_OK;
    if (!component.id)
        expected = VELA_ERROR_HANDLE;
    else if (!value && which == DENSE)
        expected = VELA_ERROR_ARGUMENT;
    else if (value && which >= KIND_A && values[KIND_A + KIND_B - which])
        expected = VELA_ERROR_EXISTS;
    vela_vertex handle = model_handle(m, vertex);
    bool ok = !value      ? vela_component_remove(m->graph, handle, component, error)
              : value % 2 ? vela_component_set(m->graph, handle, component, &value, error) != NULL
                          : vela_component_set_many(m->graph, &handle, 1, component, &value, error);
    if (took_effect(m, ok, error, expected))
        values[which] = value;
}

static bool reaches(const model *m, int from, int to)
{
    bool seen[MODEL_VERTICES] = {0};
    seen[from] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = 0; i < m->edge_count; i++)
            if (seen[m->edges[i].from] && !seen[m->edges[i].to])
                grew = seen[m->edges[i].to] = true;
    }
    return seen[to];
}

static void add_edge(model *m, int from, vela_error *error)
{
    for (int i = 0; i < 3 && m->edge_count < MODEL_EDGES; i++, from = pick(m, true)) {
        model_edge edge = {from, pick(m, true), roll(m, 3), ++m->serial};
        bool closes = m->desc.acyclic && reaches(m, edge.to, edge.from);
        bool ok = vela_edge_add(m->graph, model_handle(m, edge.from), model_handle(m, edge.to),
                                edge.kind, &edge.data, error);
        if (took_effect(m, ok, error, unless_frozen(m, closes ? VELA_ERROR_CYCLE : VELA_OK)))
            m->edges[m->edge_count++] = edge;
    }
}

static void remove_edges(model *m, int vertex, vela_error *error)
{
    vela_edge edge = vela_edges(m->graph, model_handle(m, vertex), (vela_direction)roll(m, 3));
    while (vela_edge_next(&edge)) {
        model_edge gone = {.data = *(int *)edge.data};
        if (gone.data % 2 || !took_effect(m, vela_edge_remove_current(m->graph, &edge, error),
                                          error, unless_frozen(m, VELA_OK)))
            continue;
        int i = 0;
        while (m->edges[i].data != gone.data ||
               model_handle(m, m->edges[i].from).id != edge.from.id)
            assert_true(++i < m->edge_count);
        m->edges[i] = m->edges[--m->edge_count];
    }
}

static void change_storage(model *m, int unused, vela_error *error)
{
    (void)unused;
    if (has(m, VELA_TRAIT_OWNERSHIP) && roll(m, 2))
        took_effect(m, vela_graph_sort(m->graph, error), error, VELA_OK);
    if (roll(m, 60) == 0) {
        vela_graph_clear(m->graph);
        for (int i = 0; i < MODEL_VERTICES; i++)
            m->vertices[i].alive = false;
        m->edge_count = m->frozen = false;
    } else if (roll(m, 4) == 0 &&
               took_effect(m, vela_graph_freeze(m->graph, error), error, VELA_OK)) {
        m->frozen = true;
    }
}

void model_edit(model *m)
{
    static void (*const edits[])(model *, int, vela_error *) = {
        add_vertex,       add_vertex,       add_vertex,       add_batch,     remove_vertex,
        clone_vertex,     move_vertex,      move_vertex,      rename_vertex, set_uuid,
        change_component, change_component, change_component, add_edge,      add_edge,
        remove_edges,     change_storage,
    };
    vela_error error = {0};
    int vertex = pick(m, true);
    if (m->frozen && roll(m, 4) == 0)
        m->frozen = !took_effect(m, vela_graph_thaw(m->graph, &error), &error, VELA_OK);
    else
        edits[vertex == MODEL_NONE ? 0 : roll(m, VELA_COUNT_OF(edits))](m, vertex, &error);
}
