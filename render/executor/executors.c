#include "render/executor/executors.h"

#include <strings.h>
#include <vela/edge.h>
#include <vela/path.h>

#define MEBIBYTES(count) ((uint64_t)(count) << 20)

/* The child may be removed meanwhile. */
#define foreach(child, graph, parent)                                                              \
    for (vela_vertex child = vela_vertex_first_child(graph, parent),                               \
                     next = vela_vertex_next_sibling(graph, child);                                \
         (child).id; (child) = next, next = vela_vertex_next_sibling(graph, child))

/* Tiers */

const char *vela_tier_name(vela_tier tier)
{
    static const char *const names[VELA_TIER_COUNT] = {"low", "medium", "high"};
    return (unsigned)tier < VELA_TIER_COUNT ? names[tier] : NULL;
}

const vela_tier_settings *vela_tier_settings_of(vela_tier tier)
{
    static const vela_tier_settings settings[VELA_TIER_COUNT] = {
        [VELA_TIER_LOW] = {1, MEBIBYTES(4)},
        [VELA_TIER_MEDIUM] = {4, MEBIBYTES(16)},
        [VELA_TIER_HIGH] = {4, MEBIBYTES(32)},
    };
    return &settings[tier];
}

/* Software is slow, but what it draws on a build server should look as it does to players. */
static vela_tier natural_tier(const vela_device_facts *facts)
{
    uint64_t memory = facts->device.memory;
    if (facts->device.software)
        return VELA_TIER_MEDIUM;
    if (facts->samples < 4 || (memory && memory < MEBIBYTES(1024)))
        return VELA_TIER_LOW;
    return memory >= MEBIBYTES(4096) ? VELA_TIER_HIGH : VELA_TIER_MEDIUM;
}

/* Reading the graph */

static vela_device_facts *facts_of(vela_executors *executors, vela_vertex device)
{
    return vela_component_edit(executors->graph, device, executors->device_kind);
}

static vela_lane_place *lane_of(vela_executors *executors, vela_vertex lane)
{
    return vela_component_edit(executors->graph, lane, executors->lane_kind);
}

static vela_vertex drawing_device(const vela_executors *executors)
{
    return vela_vertex_parent(executors->graph, executors->main_queue);
}

const vela_device_facts *vela_executors_device(const vela_executors *executors, vela_vertex queue)
{
    return vela_component_get(executors->graph, vela_vertex_parent(executors->graph, queue),
                              executors->device_kind);
}

/* Every queue has one link of each kind in each direction that is asked for. */
static vela_edge link_of(const vela_executors *executors, vela_vertex queue,
                         vela_executor_link kind, vela_direction direction)
{
    vela_edge edge = vela_edges(executors->graph, queue, direction);
    while (vela_edge_next(&edge) && edge.kind != kind)
        continue;
    return edge;
}

static uint64_t *budget_of(const vela_executors *executors)
{
    return link_of(executors, executors->main_queue, VELA_LINK_TRANSFER, VELA_IN).data;
}

uint64_t vela_executors_upload_budget(const vela_executors *executors)
{
    return *budget_of(executors);
}

/* Building it */

static vela_vertex add(vela_executors *executors, vela_vertex parent, const char *name,
                       vela_component kind, const void *value, vela_error *error)
{
    vela_vertex_desc desc = {name, parent, .kind = kind, .value = value};
    return vela_vertex_add(executors->graph, &desc, error);
}

static vela_vertex add_lane(vela_executors *executors, const char *name, vela_lane_place place,
                            vela_error *error)
{
    return add(executors, executors->processor, name, executors->lane_kind, &place, error);
}

static vela_vertex add_queue(vela_executors *executors, vela_vertex device, const char *name,
                             vela_vertex lane, vela_error *error)
{
    vela_graph *graph = executors->graph;
    vela_vertex queue = add(executors, device, name, executors->queue_kind, NULL, error);
    if (!queue.id ||
        (vela_edge_add(graph, executors->processor, queue, VELA_LINK_TRANSFER, NULL, error) &&
         vela_edge_add(graph, queue, executors->processor, VELA_LINK_TRANSFER, NULL, error) &&
         vela_edge_add(graph, queue, lane, VELA_LINK_SYNC, NULL, error)))
        return queue;
    vela_vertex_remove(graph, queue, NULL);
    return (vela_vertex){0};
}

static bool add_kind(vela_executors *executors, vela_component *kind, const char *name, size_t size,
                     vela_error *error)
{
    vela_component_desc desc = {.name = name, .size = size, .storage = VELA_STORAGE_KIND};
    *kind = vela_component_register(executors->graph, &desc, error);
    return kind->id;
}

static bool add_first_vertices(vela_executors *e, const vela_device_facts *drawing,
                               vela_error *error)
{
    vela_vertex top = {0};
    if (!(e->processor = add(e, top, "cpu", e->processor_kind, NULL, error)).id ||
        !(e->caller = add_lane(e, "caller", (vela_lane_place){.kind = VELA_LANE_SERVED}, error)).id)
        return false;
    vela_vertex device = add(e, top, "gpu0", e->device_kind, drawing, error);
    return device.id && (e->main_queue = add_queue(e, device, "main", e->caller, error)).id;
}

bool vela_executors_start(vela_executors *executors, const vela_device_facts *drawing,
                          vela_jobs *jobs, vela_allocator allocator, vela_error *error)
{
    *executors = (vela_executors){.jobs = jobs, .chosen_tier = VELA_TIER_COUNT};
    vela_graph_desc desc = {.traits =
                                VELA_TRAITS_TREE | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
                            .in_edges = true,
                            .edge_data_size = sizeof(uint64_t),
                            .allocator = allocator};
    if (!(executors->graph = vela_graph_create(&desc, error)) ||
        !add_kind(executors, &executors->processor_kind, "processor", 0, error) ||
        !add_kind(executors, &executors->lane_kind, "lane", sizeof(vela_lane_place), error) ||
        !add_kind(executors, &executors->device_kind, "device", sizeof *drawing, error) ||
        !add_kind(executors, &executors->queue_kind, "queue", 0, error) ||
        !add_first_vertices(executors, drawing, error))
        return false;
    vela_executors_settle(executors, NULL);
    return true;
}

void vela_executors_free(vela_executors *executors)
{
    if (executors->processor.id)
        foreach (lane, executors->graph, executors->processor)
            vela_lane_destroy(lane_of(executors, lane)->started);
    vela_graph_destroy(executors->graph);
}

bool vela_executors_add_device(vela_executors *executors, const vela_device_facts *facts,
                               vela_error *error)
{
    foreach (device, executors->graph, (vela_vertex){0}) {
        vela_device_facts *known = facts_of(executors, device);
        /* A context that GLX made does not say which of EGL's devices it is on. */
        if (known && !known->handle && !strcmp(known->device.name, facts->device.name))
            known->handle = facts->handle;
        if (known && known->handle == facts->handle)
            return true;
    }
    char name[VELA_EXECUTOR_NAME_SIZE];
    snprintf(name, sizeof name, "gpu%u",
             vela_component_count(executors->graph, executors->device_kind));
    return add(executors, (vela_vertex){0}, name, executors->device_kind, facts, error).id;
}

static bool is_started_for_queues(vela_executors *executors, const vela_lane *lane)
{
    foreach (vertex, executors->graph, executors->processor)
        if (lane_of(executors, vertex)->started == lane)
            return true;
    return false;
}

bool vela_executors_follow_pool(vela_executors *executors, vela_error *error)
{
    foreach (lane, executors->graph, executors->processor)
        if (!lane_of(executors, lane)->for_queues && lane.id != executors->caller.id)
            vela_vertex_remove(executors->graph, lane, NULL);
    vela_lane *lane;
    for (uint32_t i = 0; executors->jobs && (lane = vela_lane_at(executors->jobs, i)); i++) {
        const vela_lane_desc *desc = vela_lane_describe(lane);
        if (!is_started_for_queues(executors, lane) &&
            !add_lane(executors, desc->name, (vela_lane_place){.kind = desc->kind}, error).id)
            return false;
    }
    return true;
}

/* Following a file */

static bool holds_ignoring_case(const char *text, const char *part)
{
    while (*text && strncasecmp(text, part, strlen(part)) != 0)
        text++;
    return *text || !*part;
}

/* The defaults, under all the rules that match. */
static vela_device_rule rule_for(vela_executors *executors, vela_vertex device,
                                 const vela_executor_file *file)
{
    const vela_device_facts *facts = facts_of(executors, device);
    vela_device_rule sum = {
        .tier = natural_tier(facts), .queue_count = 1, .queues = {{"background"}}};
    for (uint32_t i = 0; file && i < file->rule_count; i++) {
        const vela_device_rule *rule = &file->rules[i];
        if (!holds_ignoring_case(facts->device.name, rule->name) ||
            (rule->device[0] &&
             strcmp(rule->device, vela_vertex_name(executors->graph, device)) != 0))
            continue;
        sum.tier = rule->tier < VELA_TIER_COUNT ? rule->tier : sum.tier;
        sum.upload_budget = rule->upload_budget ? rule->upload_budget : sum.upload_budget;
        if (rule->has_queues) {
            sum.queue_count = rule->queue_count;
            memcpy(sum.queues, rule->queues, sizeof sum.queues);
        }
    }
    return sum;
}

void vela_executors_settle(vela_executors *executors, const vela_executor_file *file)
{
    foreach (device, executors->graph, (vela_vertex){0})
        if (facts_of(executors, device))
            facts_of(executors, device)->device.tier = rule_for(executors, device, file).tier;

    vela_tier *tier = &facts_of(executors, drawing_device(executors))->device.tier;
    if (executors->chosen_tier < VELA_TIER_COUNT)
        *tier = executors->chosen_tier;
    uint64_t budget = executors->chosen_budget
                          ? executors->chosen_budget
                          : rule_for(executors, drawing_device(executors), file).upload_budget;
    *budget_of(executors) = budget ? budget : vela_tier_settings_of(*tier)->upload_budget;
}

static vela_vertex lane_for(vela_executors *executors, vela_vertex device,
                            const vela_queue_rule *queue, vela_error *error)
{
    char own[2 * VELA_EXECUTOR_NAME_SIZE];
    snprintf(own, sizeof own, "%s-%s", vela_vertex_name(executors->graph, device), queue->name);
    const char *name = queue->lane[0] ? queue->lane : own;
    foreach (lane, executors->graph, executors->processor)
        if (lane_of(executors, lane)->for_queues &&
            !strcmp(vela_vertex_name(executors->graph, lane), name))
            return lane;
    return add_lane(executors, name, (vela_lane_place){true, .kind = VELA_LANE_THREAD}, error);
}

static bool make_queues(vela_executors *executors, vela_vertex device,
                        const vela_executor_file *file, vela_error *error)
{
    foreach (queue, executors->graph, device)
        if (queue.id != executors->main_queue.id)
            vela_vertex_remove(executors->graph, queue, NULL);
    vela_device_rule rule = rule_for(executors, device, file);
    for (uint32_t i = 0; facts_of(executors, device)->handle && i < rule.queue_count; i++) {
        vela_vertex lane = lane_for(executors, device, &rule.queues[i], error);
        if (!lane.id || !add_queue(executors, device, rule.queues[i].name, lane, error).id)
            return false;
    }
    return true;
}

bool vela_executors_configure(vela_executors *executors, const vela_executor_file *file,
                              vela_error *error)
{
    vela_executors_settle(executors, file);
    foreach (device, executors->graph, (vela_vertex){0})
        if (facts_of(executors, device) && !make_queues(executors, device, file, error))
            return false;
    foreach (lane, executors->graph, executors->processor) {
        const vela_lane_place *place = lane_of(executors, lane);
        if (place->for_queues && !place->started && !vela_vertex_in_degree(executors->graph, lane))
            vela_vertex_remove(executors->graph, lane, NULL);
    }
    return true;
}

/* Placing work */

/* Zero for a vertex that takes none. Any GPU beats software, and one that is idle beats the one
 * that draws. */
static int merit(const vela_executors *executors, vela_vertex queue)
{
    if (queue.id == executors->main_queue.id ||
        vela_vertex_kind(executors->graph, queue).id != executors->queue_kind.id)
        return 0;
    const vela_device *device = &vela_executors_device(executors, queue)->device;
    bool idle = vela_vertex_parent(executors->graph, queue).id != drawing_device(executors).id;
    return 1 + (int)device->tier + VELA_TIER_COUNT * (idle + 2 * !device->software);
}

vela_vertex vela_executors_place(const vela_executors *executors, const char *path,
                                 vela_error *error)
{
    const vela_graph *graph = executors->graph;
    vela_vertex top = {0}, best = {0};
    char paths[512] = " none";
    size_t length = 0;
    for (vela_vertex at = top; (at = vela_vertex_next_within(graph, top, at)).id;) {
        if (merit(executors, at) > merit(executors, best))
            best = at;
        if (merit(executors, at) && length + 1 < sizeof paths) {
            paths[length++] = ' ';
            length += vela_vertex_path(graph, at, paths + length, sizeof paths - length);
        }
    }
    vela_vertex queue = path ? vela_graph_find(graph, top, path) : best;
    if (merit(executors, queue))
        return queue;
    vela_error_set(error, VELA_ERROR_NOT_FOUND,
                   "no queue%s%s can work beside the frames; those that can:%s", path ? " at " : "",
                   path ? path : "", paths);
    return top;
}

vela_lane *vela_executors_lane(vela_executors *executors, vela_vertex queue, vela_error *error)
{
    vela_vertex lane = link_of(executors, queue, VELA_LINK_SYNC, VELA_OUT).to;
    vela_lane_place *place = lane_of(executors, lane);
    vela_lane_desc desc = {vela_vertex_name(executors->graph, lane), place->kind};
    if (!place->started)
        place->started = vela_lane_create(executors->jobs, &desc, error);
    return place->started;
}
