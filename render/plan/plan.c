#include "render/plan/plan.h"

#include "render/flow_graph.h"

#include <string.h>
#include <vela/algorithm.h>
#include <vela/path.h>

enum {
    EDGE_WRITES, /* From a pass to a target. */
    EDGE_READ,   /* From a target to a pass. */
    EDGE_THEN,   /* From a pass to the next that writes the same target. */
};

typedef struct target_vertex {
    vela_target target;
    vela_vertex last_writer;
} target_vertex;

static bool make_graph(vela_plan *plan, vela_error *error)
{
    vela_component_desc pass = {"pass", sizeof(vela_pass), VELA_STORAGE_KIND};
    vela_component_desc target = {"target", sizeof(target_vertex), VELA_STORAGE_KIND};
    return (plan->graph = vela_flow_graph_create(0, plan->allocator, error)) &&
           (plan->pass_kind = vela_component_register(plan->graph, &pass, error)).id &&
           (plan->target_kind = vela_component_register(plan->graph, &target, error)).id;
}

/* Targets are added before passes, so one that shares a pass's name is still found. */
static vela_vertex find_target(const vela_plan *plan, const char *name, vela_error *error)
{
    vela_vertex found = vela_vertex_find_child(plan->graph, (vela_vertex){0}, name, strlen(name));
    if (vela_component_get(plan->graph, found, plan->target_kind))
        return found;
    vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is no target named %s", name);
    return (vela_vertex){0};
}

static bool add_write(vela_plan *plan, vela_vertex pass, const char *name, vela_error *error)
{
    vela_vertex target = find_target(plan, name, error);
    if (!target.id)
        return false;
    target_vertex *value = vela_component_edit(plan->graph, target, plan->target_kind);
    vela_vertex earlier = value->last_writer;
    value->last_writer = pass;
    if (earlier.id && !vela_edge_exists(plan->graph, earlier, pass, EDGE_THEN) &&
        !vela_edge_add(plan->graph, earlier, pass, EDGE_THEN, NULL, error))
        return false;
    return vela_edge_add(plan->graph, pass, target, EDGE_WRITES, NULL, error);
}

static bool add_pass(vela_plan *plan, const vela_pass *pass, vela_error *error)
{
    vela_vertex_desc desc = {pass->name, .kind = plan->pass_kind, .value = pass};
    vela_vertex vertex = vela_vertex_add(plan->graph, &desc, error);
    bool ok = vertex.id;
    for (int i = 0; ok && i < VELA_ATTACHMENT_COUNT; i++)
        ok = !pass->writes[i] || add_write(plan, vertex, pass->writes[i], error);
    for (int i = 0; ok && i < VELA_MOST_READS && pass->reads[i]; i++) {
        vela_vertex target = find_target(plan, pass->reads[i], error);
        ok = target.id && vela_edge_add(plan->graph, target, vertex, EDGE_READ, NULL, error);
    }
    return ok || vela_error_prefix(error, "pass %s", pass->name);
}

/* `results` has room for every target. */
static bool build_graph(vela_plan *plan, const vela_plan_desc *desc, vela_vertex *results,
                        vela_error *error)
{
    size_t result_count = 0;
    for (const vela_target *at = desc->targets; at < desc->targets + desc->target_count; at++) {
        vela_vertex_desc target = {at->name, .kind = plan->target_kind,
                                   .value = &(target_vertex){*at}};
        if (!(results[result_count] = vela_vertex_add(plan->graph, &target, error)).id)
            return false;
        result_count += at->result;
    }
    for (uint32_t i = 0; i < desc->pass_count; i++)
        if (!add_pass(plan, &desc->passes[i], error))
            return false;
    return vela_flow_graph_prune(&plan->allocator, plan->graph, results, result_count, error);
}

uint32_t vela_plan_find_target(const vela_plan *plan, const char *name)
{
    for (uint32_t i = 0; name && i < plan->targets.count; i++)
        if (!strcmp(plan->targets.items[i].name, name))
            return i + 1;
    return 0;
}

/* A target that was pruned, such as a depth that nothing reads, is still drawn to. */
static bool use_target(vela_plan *plan, const vela_plan_desc *desc, const char *name,
                       vela_error *error)
{
    for (uint32_t i = 0; i < desc->target_count; i++)
        if (!strcmp(desc->targets[i].name, name))
            return vela_array_push(&plan->allocator, &plan->targets, desc->targets[i]) ||
                   vela_fail_memory(error);
    return true;
}

static bool add_step(vela_plan *plan, const vela_plan_desc *desc, const vela_pass *pass,
                     vela_error *error)
{
    vela_step step = {*pass};
    for (int i = 0; i < VELA_MOST_READS && pass->reads[i]; i++)
        if (!(step.reads[i] = vela_plan_find_target(plan, pass->reads[i])))
            return vela_fail(error, VELA_ERROR_NOT_FOUND, "pass %s reads %s, which nothing writes",
                             pass->name, pass->reads[i]);
    for (int i = 0; i < VELA_ATTACHMENT_COUNT; i++) {
        step.clears[i] = pass->writes[i] && !vela_plan_find_target(plan, pass->writes[i]);
        if (step.clears[i] && !use_target(plan, desc, pass->writes[i], error))
            return false;
        step.writes[i] = vela_plan_find_target(plan, pass->writes[i]);
    }
    return vela_array_push(&plan->allocator, &plan->steps, step) || vela_fail_memory(error);
}

static bool needed_after(const vela_plan *plan, const vela_step *step, uint32_t target)
{
    bool needed = plan->targets.items[target - 1].result;
    while (++step < plan->steps.items + plan->steps.count) {
        for (int i = 0; i < VELA_ATTACHMENT_COUNT; i++)
            needed |= step->writes[i] == target;
        for (int i = 0; i < VELA_MOST_READS; i++)
            needed |= step->reads[i] == target;
    }
    return needed;
}

/* `order` has room for every vertex. */
static bool make_steps(vela_plan *plan, const vela_plan_desc *desc, vela_vertex *order,
                       vela_error *error)
{
    if (!vela_graph_topological_order(plan->graph, NULL, order, error))
        return false;
    for (uint32_t i = 0; i < vela_graph_vertex_count(plan->graph); i++) {
        const vela_pass *pass = vela_component_get(plan->graph, order[i], plan->pass_kind);
        if (pass && !add_step(plan, desc, pass, error))
            return false;
    }
    for (uint32_t at = 0; at < plan->steps.count; at++) {
        vela_step *step = &plan->steps.items[at];
        for (int i = 0; i < VELA_ATTACHMENT_COUNT; i++)
            step->discards[i] = step->writes[i] && !needed_after(plan, step, step->writes[i]);
    }
    return true;
}

bool vela_plan_compile(vela_plan *plan, const vela_plan_desc *desc, vela_error *error)
{
    *plan = (vela_plan){desc->allocator};
    vela_vertex *scratch =
        vela_allocate(&plan->allocator, desc->target_count + desc->pass_count, sizeof *scratch);
    if (!scratch)
        return vela_fail_memory(error);
    bool ok = make_graph(plan, error) && build_graph(plan, desc, scratch, error) &&
              make_steps(plan, desc, scratch, error);
    vela_free(&plan->allocator, scratch);
    return ok;
}

void vela_plan_free(vela_plan *plan)
{
    vela_graph_destroy(plan->graph);
    vela_array_free(&plan->allocator, &plan->targets);
    vela_array_free(&plan->allocator, &plan->steps);
    *plan = (vela_plan){0};
}

static void describe(void *user, vela_vertex vertex, char *text, size_t size)
{
    static const char *const formats[] = {"linear half floats", "sRGB", "depth", "window"};
    const vela_plan *plan = user;
    const vela_pass *pass = vela_component_get(plan->graph, vertex, plan->pass_kind);
    const target_vertex *value = vela_component_get(plan->graph, vertex, plan->target_kind);
    if (value)
        snprintf(text, size, "%s%s", formats[value->target.format],
                 value->target.multisampled ? "\nmultisampled" : "");
    else if (pass->kind == VELA_PASS_QUEUE)
        snprintf(text, size, "draws %s", pass->queue);
    else
        snprintf(text, size, "%s", pass->kind == VELA_STEP_COPY ? "copies" : "shades the screen");
}

bool vela_plan_write_graphviz(const vela_plan *plan, FILE *file, vela_error *error)
{
    static const char *const kinds[] = {"writes", "read by", "then"};
    vela_graphviz_desc desc = {"render-dependency", describe, (void *)plan, kinds,
                               VELA_COUNT_OF(kinds)};
    return vela_graph_write_graphviz(plan->graph, &desc, file, error);
}
