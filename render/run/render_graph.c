#include "render/run/render_graph.h"

#include "render/flow_graph.h"

#include <vela/path.h>

enum {
    EDGE_QUEUE = VELA_PORT_COUNT
};

static void release(void *user, void *value)
{
    const vela_render_graph *graph = user;
    graph->release(graph->user, value);
}

bool vela_render_graph_start(vela_render_graph *graph, vela_allocator allocator, vela_error *error)
{
    vela_component_desc step = {"step", sizeof(vela_bound_step), VELA_STORAGE_KIND,
                                .destroy = release, .user = graph};
    vela_component_desc resource = {"resource", sizeof(vela_vertex), VELA_STORAGE_KIND};
    vela_component_desc queue = {"queue", sizeof(vela_vertex), VELA_STORAGE_KIND};
    graph->allocator = allocator;
    return (graph->graph = vela_flow_graph_create(0, allocator, error)) &&
           (graph->step_kind = vela_component_register(graph->graph, &step, error)).id &&
           (graph->resource_kind = vela_component_register(graph->graph, &resource, error)).id &&
           (graph->queue_kind = vela_component_register(graph->graph, &queue, error)).id;
}

void vela_render_graph_clear(vela_render_graph *graph)
{
    vela_graph_clear(graph->graph);
    graph->cameras.count = 0;
    graph->realized = false;
}

void vela_render_graph_free(vela_render_graph *graph)
{
    vela_graph_destroy(graph->graph);
    vela_array_free(&graph->allocator, &graph->cameras);
}

/* Joins a step to the vertex that stands for one of another graph. */
static bool join(vela_render_graph *graph, vela_vertex step, uint32_t port, vela_vertex other,
                 vela_error *error)
{
    bool queue = port == EDGE_QUEUE;
    char path[256];
    size_t length = vela_vertex_path(queue ? graph->queues->graph : graph->resources->graph, other,
                                     path, sizeof path);
    vela_vertex_desc desc = {path, .kind = queue ? graph->queue_kind : graph->resource_kind,
                             .value = &other};
    vela_vertex found = vela_vertex_find_child(graph->graph, (vela_vertex){0}, path, length);
    const vela_vertex *known = vela_component_get(graph->graph, found, desc.kind);
    if (!known || known->id != other.id)
        found = vela_vertex_add(graph->graph, &desc, error);
    return found.id && vela_edge_add(graph->graph, step, found, port, NULL, error);
}

static bool bind_queue(vela_render_graph *graph, vela_vertex vertex, const vela_step *step,
                       vela_error *error)
{
    const char *path = step->work->pass.queue;
    if (!path || step->kind == VELA_PASS_COPY)
        return true;
    vela_vertex queue = vela_queues_branch(graph->queues, path, error);
    return queue.id && join(graph, vertex, EDGE_QUEUE, queue, error);
}

/* `memories` has the resource of each target that has one yet. */
static bool bind_step(vela_render_graph *graph, uint32_t camera, const vela_step *step,
                      vela_vertex *memories, vela_error *error)
{
    const vela_bound_camera *bound = &graph->cameras.items[camera];
    vela_vertex_desc desc = {step->flow->pass.name, bound->vertex};
    vela_vertex flow = vela_render_graph_flow(graph, camera, step->flow);
    if (!flow.id && !(flow = vela_vertex_add(graph->graph, &desc, error)).id)
        return false;
    desc = (vela_vertex_desc){step->work->pass.name, flow, .kind = graph->step_kind,
                              .value = &(vela_bound_step){step, bound->plan, .timer.seconds = -1}};
    vela_vertex vertex = vela_vertex_add(graph->graph, &desc, error);
    bool ok = vertex.id && bind_queue(graph, vertex, step, error);
    for (uint32_t port = 0; ok && port < VELA_PORT_COUNT; port++) {
        if (!step->uses[port].target)
            continue;
        const vela_target *target = vela_plan_target(bound->plan, step->uses[port]);
        vela_vertex *memory = &memories[target->memory - 1];
        if (!memory->id)
            *memory = vela_resources_take(graph->resources, &target->desc, bound->size, error);
        ok = memory->id && join(graph, vertex, port, *memory, error);
    }
    return ok || vela_entry_blame(step->work, error);
}

static bool bind_camera(vela_render_graph *graph, uint32_t camera, vela_error *error)
{
    vela_bound_camera *bound = &graph->cameras.items[camera];
    const vela_plan *plan = bound->plan;
    const vela_allocator *allocator = &graph->allocator;
    char name[32];
    snprintf(name, sizeof name, "camera %u", camera);
    graph->resources->claim++;
    vela_vertex *memories = vela_allocate_zeroed(allocator, plan->targets.count, sizeof *memories);
    if (!memories)
        return vela_fail_memory(error);
    const vela_resource_desc *picture = &plan->pipeline->resources.items[VELA_PICTURE].desc;
    bool ok =
        (bound->vertex = vela_vertex_add(graph->graph, &(vela_vertex_desc){name}, error)).id &&
        (bound->picture = vela_resources_take(graph->resources, picture, bound->size, error)).id;
    for (uint32_t i = 0; ok && i < plan->steps.count; i++)
        if (plan->steps.items[i].flow->cadence == VELA_EACH_CAMERA ? !bound->blank : !camera)
            ok = bind_step(graph, camera, &plan->steps.items[i], memories, error);
    vela_free(allocator, memories);
    return ok;
}

bool vela_render_graph_add_camera(vela_render_graph *graph, vela_bound_camera camera,
                                  vela_error *error)
{
    return vela_array_push(&graph->allocator, &graph->cameras, camera) || vela_fail_memory(error);
}

bool vela_render_graph_bind(vela_render_graph *graph, vela_error *error)
{
    uint32_t first_claim = graph->resources->claim + 1;
    for (uint32_t camera = 0; camera < graph->cameras.count; camera++)
        if (!bind_camera(graph, camera, error))
            return false;
    vela_resources_sweep(graph->resources, graph->cameras.items->plan->pipeline, first_claim,
                         graph->cameras.count);
    return true;
}

vela_vertex vela_render_graph_flow(const vela_render_graph *graph, uint32_t camera,
                                   const vela_pass_entry *flow)
{
    const char *name = flow->pass.name;
    return vela_vertex_find_child(graph->graph, graph->cameras.items[camera].vertex, name,
                                  strlen(name));
}

vela_bound_step *vela_render_graph_step(const vela_render_graph *graph, vela_vertex vertex)
{
    return vela_component_edit(graph->graph, vertex, graph->step_kind);
}

vela_step_links vela_render_graph_links(const vela_render_graph *graph, vela_vertex step)
{
    vela_step_links links = {0};
    for (vela_edge edge = vela_edges(graph->graph, step, VELA_OUT); vela_edge_next(&edge);) {
        bool queue = edge.kind == EDGE_QUEUE;
        const vela_vertex *other = vela_component_get(
            graph->graph, edge.to, queue ? graph->queue_kind : graph->resource_kind);
        if (queue)
            links.queue = *other;
        else
            links.resources[edge.kind] = vela_resource_at(graph->resources, *other);
    }
    return links;
}

static void describe(void *user, vela_vertex vertex, char *text, size_t size)
{
    static const char *const kinds[] = {"raster", "compute", "copy"};
    const vela_render_graph *graph = user;
    const vela_bound_step *bound = vela_render_graph_step(graph, vertex);
    const vela_pass_desc *pass = bound ? &bound->step->work->pass : NULL;
    bool shades = pass && (pass->builtin_program || pass->program.id);
    char time[32] = "";
    if (bound && bound->timer.seconds >= 0)
        snprintf(time, sizeof time, "\n%.3f ms", bound->timer.seconds * 1e3);
    snprintf(text, size, "%s%s%s%s", bound ? kinds[bound->step->kind] : "",
             shades ? "\nvalues: /" : "", shades ? pass->name : "", time);
    for (uint32_t i = 0; i < graph->cameras.count; i++)
        if (vertex.id == graph->cameras.items[i].vertex.id)
            snprintf(text, size, "%ux%u", graph->cameras.items[i].size.width,
                     graph->cameras.items[i].size.height);
}

bool vela_render_graph_show(const vela_render_graph *graph, vela_graph_viewer viewer,
                            vela_error *error)
{
    const char *kinds[EDGE_QUEUE + 1] = {[VELA_PORT_DEPTH] = "depth", [EDGE_QUEUE] = "draws"};
    for (uint32_t port = 0; port < VELA_PORT_COUNT; port++)
        if (port != VELA_PORT_DEPTH)
            kinds[port] = port < VELA_PORT_DEPTH  ? "color"
                          : vela_port_reads(port) ? "reads"
                                                  : "writes";
    vela_graph_legend legend = {"render", describe, (void *)graph, kinds, VELA_COUNT_OF(kinds)};
    return vela_graph_show(graph->graph, &legend, viewer, error);
}
