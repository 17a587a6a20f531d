#include "tests/graph/model.h"

static void check_children(const model *m, int parent)
{
    vela_vertex handle = vela_vertex_first_child(m->graph, model_handle(m, parent));
    int previous = MODEL_NONE;
    for (int child; (child = model_next_child(m, parent, previous)) != MODEL_NONE;
         previous = child) {
        assert_same(handle, model_handle(m, child));
        assert_same(vela_vertex_parent(m->graph, handle), model_handle(m, parent));
        assert_same(vela_vertex_previous_sibling(m->graph, handle), model_handle(m, previous));
        handle = vela_vertex_next_sibling(m->graph, handle);
    }
    assert_int_equal(handle.id, 0);
    assert_same(vela_vertex_last_child(m->graph, model_handle(m, parent)),
                model_handle(m, previous));
}

static void check_address(const model *m, const model_vertex *v)
{
    char path[MODEL_VERTICES * 200];
    assert_in_range(vela_vertex_path(m->graph, v->handle, path, sizeof path), 2, sizeof path - 1);
    assert_same(vela_graph_find(m->graph, (vela_vertex){0}, path), v->handle);

    const model_vertex *first = v;
    for (const model_vertex *other = m->vertices; other < m->vertices + MODEL_VERTICES; other++)
        if (other->alive && other->parent == v->parent && other->order < first->order &&
            strcmp(other->name, v->name) == 0)
            first = other;
    vela_vertex found =
        vela_vertex_find_child(m->graph, model_handle(m, v->parent), v->name, strlen(v->name));
    assert_int_equal(found.id, *v->name ? first->handle.id : 0);
}

static void check_values(const model *m, const model_vertex *v)
{
    for (int i = 0; i < MODEL_COMPONENTS; i++) {
        const int *value = vela_component_get(m->graph, v->handle, m->components[i]);
        assert_int_equal(value ? *value : 0, v->values[i]);
    }
    vela_component kind = v->values[KIND_A]   ? m->components[KIND_A]
                          : v->values[KIND_B] ? m->components[KIND_B]
                                              : (vela_component){0};
    assert_same(vela_vertex_kind(m->graph, v->handle), kind);
}

static uint64_t edge_digest(vela_vertex from, vela_vertex to, uint32_t kind, int data)
{
    uint64_t state = from.id * 31 + to.id * 1009 + kind + ((uint64_t)data << 20);
    return random_bits(&state);
}

static void check_edges(const model *m, int vertex, vela_direction direction)
{
    vela_vertex handle = model_handle(m, vertex);
    uint64_t expected = 0, found = 0;
    uint32_t degree = 0;
    for (const model_edge *edge = m->edges; edge < m->edges + m->edge_count; edge++) {
        if ((direction == VELA_OUT ? edge->from : edge->to) != vertex)
            continue;
        vela_vertex from = model_handle(m, edge->from), to = model_handle(m, edge->to);
        assert_true(vela_edge_exists(m->graph, from, to, edge->kind));
        expected += edge_digest(from, to, edge->kind, edge->data);
        degree++;
    }
    for (vela_edge edge = vela_edges(m->graph, handle, direction); vela_edge_next(&edge);) {
        assert_same(edge.neighbour, direction == VELA_OUT ? edge.to : edge.from);
        found += edge_digest(edge.from, edge.to, edge.kind, *(int *)edge.data);
    }
    assert_int_equal(found, expected);
    assert_int_equal(
        (direction == VELA_OUT ? vela_vertex_out_degree : vela_vertex_in_degree)(m->graph, handle),
        degree);
}

static void check_pair(const model *m)
{
    int expected = 0, found = 0, runs = 0;
    for (const model_vertex *v = m->vertices; v < m->vertices + MODEL_VERTICES; v++)
        expected += v->alive && v->values[SPARSE_A] && v->values[SPARSE_B];
    for (vela_run run = vela_query_begin(m->pair); vela_run_next(&run); runs++)
        for (uint32_t i = 0; i < run.count; i++, found++)
            for (int term = 0; term < 2; term++)
                assert_ptr_equal(
                    (int *)run.columns[term] + i,
                    vela_component_get(m->graph, run.vertices[i], m->components[SPARSE_A + term]));
    assert_int_equal(found, expected);
    assert_int_equal(runs, expected > 0);
}

static void check_vertex(const model *m, int vertex)
{
    const model_vertex *v = &m->vertices[vertex];
    assert_same(vela_graph_vertex_at(m->graph, vela_vertex_index(v->handle)), v->handle);
    assert_string_equal(vela_vertex_name(m->graph, v->handle), v->name);
    assert_true(vela_uuid_equal(vela_vertex_uuid(m->graph, v->handle), v->uuid));
    if (m->desc.traits & VELA_TRAIT_OWNERSHIP)
        check_children(m, vertex);
    if (m->desc.traits & VELA_TRAIT_ADDRESSABLE)
        check_address(m, v);
    check_values(m, v);
    check_edges(m, vertex, VELA_OUT);
    check_edges(m, vertex, VELA_IN);
}

void model_check(const model *m)
{
    uint32_t count = 0;
    vela_uuid ids[MODEL_VERTICES];
    vela_vertex holders[MODEL_VERTICES];
    for (int i = 0; i < MODEL_VERTICES; i++) {
        const model_vertex *v = &m->vertices[i];
        assert_int_equal(vela_vertex_exists(m->graph, v->handle), v->alive);
        if (v->alive)
            check_vertex(m, i);
        count += v->alive;
        ids[i] = v->uuid;
    }
    vela_graph_find_uuids(m->graph, ids, MODEL_VERTICES, holders);
    for (int i = 0; i < MODEL_VERTICES; i++) {
        bool holds = m->vertices[i].alive && !vela_uuid_is_null(ids[i]);
        assert_int_equal(holders[i].id, holds ? m->vertices[i].handle.id : 0);
        assert_same(vela_graph_find_uuid(m->graph, ids[i]), holders[i]);
    }
    assert_int_equal(vela_graph_vertex_count(m->graph), count);
    assert_int_equal(vela_graph_edge_count(m->graph), m->edge_count);
    assert_int_equal(vela_graph_is_frozen(m->graph), m->frozen);
    if (m->desc.traits & VELA_TRAIT_OWNERSHIP)
        check_children(m, MODEL_NONE);
    if (m->pair)
        check_pair(m);
}
