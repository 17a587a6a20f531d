#include "bench/core/contenders.h"

#include <stdlib.h>
#include <vela/query.h>

typedef struct items {
    const items_input *input;
    vela_graph *graph;
    vela_vertex *vertices, *found;
    vela_component components[3];
    vela_query *query;
    double sum;
    vela_error error;
} items;

static items *create_items(const items_input *input, vela_storage storage, bool with_ids)
{
    items *s = bench_allocate(1, sizeof *s);
    s->input = input;
    s->graph =
        vela_graph_create(&(vela_graph_desc){VELA_TRAIT_COMPONENT | VELA_TRAIT_UUID}, &s->error);
    bench_require(s->graph, &s->error);
    const char *names[] = {"position", "velocity", "force"};
    for (int i = 0; i < 3; i++)
        s->components[i] = vela_component_register(
            s->graph, &(vela_component_desc){names[i], sizeof(vela_vec3), storage}, &s->error);
    s->vertices = bench_allocate(input->count, sizeof *s->vertices);
    s->found = bench_allocate(input->count, sizeof *s->found);
    for (uint32_t i = 0; i < input->count; i++)
        s->vertices[i] = vela_vertex_add(
            s->graph, with_ids ? &(vela_vertex_desc){.uuid = input->ids[i]} : NULL, &s->error);
    return s;
}

static void destroy(void *state)
{
    items *s = state;
    bench_require(s->error.code == VELA_OK, &s->error);
    vela_graph_destroy(s->graph);
    free(s->vertices);
    free(s->found);
    free(s);
}

static double last_sum(void *state)
{
    return ((items *)state)->sum;
}

static void *create_with_ids(const void *input)
{
    return create_items(input, VELA_STORAGE_SPARSE, true);
}

static void find_ids(void *state)
{
    items *s = state;
    const vela_graph *graph = s->graph;
    uint64_t sum = 0;
    for (const vela_uuid *id = s->input->wanted_ids, *end = id + s->input->count; id < end; id++)
        sum += vela_vertex_index(vela_graph_find_uuid(graph, *id));
    s->sum = (double)sum;
}

static void find_id_batch(void *state)
{
    items *s = state;
    vela_graph_find_uuids(s->graph, s->input->wanted_ids, s->input->count, s->found);
}

static double sum_found(void *state)
{
    const items *s = state;
    double sum = 0;
    for (uint32_t i = 0; i < s->input->count; i++)
        sum += vela_vertex_index(s->found[i]);
    return sum;
}

static void *create_for_loop(const items_input *input, vela_storage storage, int term_count)
{
    items *s = create_items(input, storage, false);
    vela_query_desc desc = {0};
    for (int term = 0; term < term_count; term++) {
        desc.terms[term] =
            (vela_term){s->components[term], term < term_count - 1 ? VELA_WRITE : VELA_READ};
        for (uint32_t i = 0; i < input->count; i++) {
            vela_vec3 value = initial_vector(i);
            if (storage == VELA_STORAGE_DENSE || input->holds[i] >> term & 1)
                vela_component_set(s->graph, s->vertices[i], s->components[term], &value,
                                   &s->error);
        }
    }
    s->query = vela_query_create(s->graph, &desc, &s->error);
    bench_require(s->query, &s->error);
    return s;
}

static void *create_dense(const void *input)
{
    return create_for_loop(input, VELA_STORAGE_DENSE, 2);
}

static void *create_scattered(const void *input)
{
    return create_for_loop(input, VELA_STORAGE_SPARSE, 3);
}

static void iterate(void *state)
{
    const items *s = state;
    for (uint32_t repeat = 0; repeat < s->input->repeats; repeat++) {
        for (vela_run run = vela_query_begin(s->query); vela_run_next(&run);) {
            vela_vec3 *position = run.columns[0];
            const vela_vec3 *velocity = run.columns[1];
            for (uint32_t i = 0; i < run.count; i++)
                advance(&position[i], &velocity[i]);
        }
    }
}

static void query(void *state)
{
    const items *s = state;
    for (uint32_t repeat = 0; repeat < s->input->repeats; repeat++) {
        for (vela_run run = vela_query_begin(s->query); vela_run_next(&run);) {
            vela_vec3 *position = run.columns[0], *velocity = run.columns[1];
            const vela_vec3 *force = run.columns[2];
            for (uint32_t i = 0; i < run.count; i++)
                accelerate(&position[i], &velocity[i], &force[i]);
        }
    }
}

static double sum_positions(void *state)
{
    const items *s = state;
    double sum = 0;
    for (uint32_t i = 0; i < s->input->count; i++) {
        const vela_vec3 *position = vela_component_get(s->graph, s->vertices[i], s->components[0]);
        sum += position ? position->x : 0;
    }
    return sum;
}

static void *create_bare(const void *input)
{
    return create_items(input, VELA_STORAGE_SPARSE, false);
}

static void add_and_remove(void *state)
{
    items *s = state;
    const items_input input = *s->input;
    const vela_vertex *vertices = s->vertices;
    vela_graph *graph = s->graph;
    vela_component component = s->components[0];
    const vela_vec3 value = {1, 2, 3};
    for (uint32_t i = 0; i < input.count; i++)
        vela_component_set(graph, vertices[input.shuffled[0][i]], component, &value, NULL);
    s->sum += vela_component_count(graph, component);
    for (uint32_t i = 0; i < input.count; i++)
        vela_component_remove(graph, vertices[input.shuffled[1][i]], component, NULL);
    s->sum -= vela_component_count(s->graph, component);
}

const bench_contender with_vela_uuids = {"vela",   create_with_ids, NULL,
                                         find_ids, last_sum,        destroy};
const bench_contender with_vela_uuid_batches = {"vela",        create_with_ids, NULL,
                                                find_id_batch, sum_found,       destroy};
const bench_contender with_vela_iterate = {"vela",  create_dense,  NULL,
                                           iterate, sum_positions, destroy};
const bench_contender with_vela_query = {"vela", create_scattered, NULL,
                                         query,  sum_positions,    destroy};
const bench_contender with_vela_add_remove = {"vela",         create_bare, NULL,
                                              add_and_remove, last_sum,    destroy};
