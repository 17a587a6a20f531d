/* Finds each task's edges for the scheduler, and refuses cycles. */
#include "jobs/tasks/task_graph.h"

#include <string.h>
#include <vela/algorithm.h>

#include "base/containers/text.h"
#include "graph/graph.h"

static void locate_edges(vela_task_graph *tasks)
{
    const vela_graph *graph = tasks->graph;
    uint32_t root_count = 0;
    for (uint32_t row = 1; row < graph->row_count; row++) {
        uint32_t index = vela_slot_at(graph, row);
        vela_task_step *step = &tasks->steps[index];
        vela_edge_slice edges = vela_adjacency_slice(&graph->edges.out, index);
        step->first_successor = edges.first;
        step->successor_count = edges.end - edges.first;
        if (!step->predecessor_count)
            tasks->roots.items[root_count++] = index;
    }
    tasks->roots.count = root_count;
    tasks->successors = graph->edges.out.pool.neighbours;
}

/* A dry run in the run's own arrays: vela_graph_topological_order would allocate every frame. */
static bool all_can_run(vela_task_graph *tasks)
{
    uint32_t *order = (uint32_t *)tasks->ready, *arrived = (uint32_t *)tasks->arrived;
    uint32_t count = tasks->roots.count;
    memcpy(order, tasks->roots.items, count * sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        const vela_task_step *step = &tasks->steps[order[i]];
        for (uint32_t k = 0; k < step->successor_count; k++) {
            uint32_t next = tasks->successors[step->first_successor + k];
            if (++arrived[next] == tasks->steps[next].predecessor_count)
                order[count++] = next;
        }
    }
    memset(order, 0, count * sizeof *order);
    memset(arrived, 0, tasks->capacity * sizeof *arrived);
    return count == tasks->count;
}

/* An edge within a strongly connected component, and the way back, make a cycle. */
static bool find_cycle(const vela_task_graph *tasks, const uint32_t *components, vela_route *cycle,
                       vela_error *error)
{
    const vela_vertex *vertices = vela_graph_vertices(tasks->graph);
    for (uint32_t i = tasks->count; i--;) {
        for (vela_edge edge = vela_edges(tasks->graph, vertices[i], VELA_OUT);
             vela_edge_next(&edge);) {
            if (components[vela_vertex_index(edge.from)] == components[vela_vertex_index(edge.to)])
                return vela_graph_shortest_path(tasks->graph, edge.to, edge.from, NULL, cycle,
                                                error);
        }
    }
    return false;
}

static void name_cycle(const vela_task_graph *tasks, const vela_route *cycle, vela_error *error)
{
    enum {
        MOST_NAMED = 32
    };
    vela_text names = {.allocator = tasks->jobs->allocator};
    for (uint32_t i = 0; i < VELA_MIN(cycle->count, MOST_NAMED); i++)
        vela_text_printf(&names, "'%s' -> ",
                         vela_task_label(tasks, vela_vertex_index(cycle->vertices[i])));
    if (cycle->count > MOST_NAMED)
        vela_text_printf(&names, "%u more -> ", cycle->count - MOST_NAMED);
    if (names.failed)
        vela_fail_memory(error);
    else
        vela_error_set(error, VELA_ERROR_CYCLE, "tasks wait for each other in a cycle: %s'%s'",
                       names.bytes, vela_task_label(tasks, vela_vertex_index(cycle->vertices[0])));
    vela_text_free(&names);
}

static bool refuse_cycle(const vela_task_graph *tasks, vela_error *error)
{
    const vela_allocator *allocator = &tasks->jobs->allocator;
    uint32_t *components =
        vela_allocate(allocator, vela_graph_index_limit(tasks->graph), sizeof *components);
    if (!components)
        return vela_fail_memory(error);
    uint32_t component_count;
    vela_route cycle;
    if (vela_graph_strong_components(tasks->graph, NULL, components, &component_count, error) &&
        find_cycle(tasks, components, &cycle, error)) {
        name_cycle(tasks, &cycle, error);
        vela_route_free(tasks->graph, &cycle);
    }
    vela_free(allocator, components);
    return false;
}

bool vela_task_graph_plan(vela_task_graph *tasks, vela_error *error)
{
    if (!vela_array_reserve(&tasks->jobs->allocator, &tasks->roots, tasks->count))
        return vela_fail_memory(error);
    locate_edges(tasks);
    tasks->planned = !tasks->may_cycle || all_can_run(tasks);
    return tasks->planned || refuse_cycle(tasks, error);
}
