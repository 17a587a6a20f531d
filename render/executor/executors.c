#include "render/executor/executors.h"

#include <vela/edge.h>

#define MEBIBYTES(count) ((uint64_t)(count) << 20)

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
vela_tier vela_tier_of(const vela_device_facts *facts)
{
    if (facts->software)
        return VELA_TIER_MEDIUM;
    if (facts->samples < 4 || (facts->memory && facts->memory < MEBIBYTES(1024)))
        return VELA_TIER_LOW;
    return facts->memory >= MEBIBYTES(4096) ? VELA_TIER_HIGH : VELA_TIER_MEDIUM;
}

const vela_device *vela_executors_device(const vela_executors *executors, vela_vertex queue)
{
    return vela_component_get(executors->graph, vela_vertex_parent(executors->graph, queue),
                              executors->device_kind);
}

uint64_t *vela_executors_upload_budget(const vela_executors *executors, vela_vertex queue)
{
    vela_edge edge = vela_edges(executors->graph, queue, VELA_IN);
    vela_edge_next(&edge);
    return edge.data;
}

void vela_executors_set_tier(vela_executors *executors, vela_vertex device, vela_tier tier)
{
    vela_graph *graph = executors->graph;
    ((vela_device *)vela_component_edit(graph, device, executors->device_kind))->tier = tier;
    for (vela_vertex queue = vela_vertex_first_child(graph, device); queue.id;
         queue = vela_vertex_next_sibling(graph, queue))
        *vela_executors_upload_budget(executors, queue) =
            vela_tier_settings_of(tier)->upload_budget;
}

static bool add_kind(vela_executors *executors, vela_component *kind, const char *name, size_t size,
                     vela_error *error)
{
    vela_component_desc desc = {.name = name, .size = size, .storage = VELA_STORAGE_KIND};
    *kind = vela_component_register(executors->graph, &desc, error);
    return kind->id;
}

bool vela_executors_start(vela_executors *executors, const vela_device_facts *drawing,
                          vela_allocator allocator, vela_error *error)
{
    *executors = (vela_executors){.allocator = allocator};
    vela_graph_desc desc = {.traits =
                                VELA_TRAITS_TREE | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
                            .in_edges = true,
                            .edge_data_size = sizeof(uint64_t),
                            .allocator = allocator};
    vela_graph *graph = executors->graph = vela_graph_create(&desc, error);
    if (!graph || !add_kind(executors, &executors->processor_kind, "processor", 0, error) ||
        !add_kind(executors, &executors->device_kind, "device", sizeof(vela_device), error) ||
        !add_kind(executors, &executors->queue_kind, "queue", 0, error))
        return false;
    vela_vertex_desc processor = {"cpu", .kind = executors->processor_kind};
    vela_vertex_desc device = {"gpu0", .kind = executors->device_kind,
                               .value = &(vela_device){*drawing}};
    vela_vertex_desc queue = {"main", .kind = executors->queue_kind};
    if (!(executors->processor = vela_vertex_add(graph, &processor, error)).id ||
        !(queue.parent = vela_vertex_add(graph, &device, error)).id ||
        !(executors->main_queue = vela_vertex_add(graph, &queue, error)).id ||
        !vela_edge_add(graph, executors->processor, executors->main_queue, VELA_LINK_TRANSFER, NULL,
                       error))
        return false;
    vela_executors_set_tier(executors, queue.parent, vela_tier_of(drawing));
    return true;
}

void vela_executors_free(vela_executors *executors)
{
    vela_graph_destroy(executors->graph);
}
