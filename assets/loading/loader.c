/* The life of the loader, its units' statuses, and walks from unit to unit. */
#include "assets/loading/loader.h"
#include "assets/identity/tree.h"

static void destroy_status(void *user, void *value)
{
    vela_assets *assets = user;
    vela_status *status = value;
    /* Its links are unpinned when it is freed: the graph cannot be touched from here. */
    if (status->load)
        vela_import_queue_cancel(&assets->loader->queue, &status->load->entry);
    vela_status_set_failure(assets, status, NULL);
    vela_text_free(&status->missed);
}

bool vela_loader_create(vela_assets *assets, vela_error *error)
{
    vela_loader *loader = vela_allocate_zeroed(&assets->allocator, 1, sizeof *loader);
    if (!loader)
        return vela_fail_memory(error);
    assets->loader = loader;
    vela_import_queue_open(&loader->queue, assets->allocator, assets->jobs);
    vela_assets_set_budget(assets, VELA_DEFAULT_UPDATE_BUDGET);
    loader->failed_material = vela_material_default();
    loader->failed_material.base_color = (vela_vec4){1, 0, 1, 1};
    vela_component_desc status = {"vela.status", sizeof(vela_status), .destroy = destroy_status,
                                  .user = assets};
    loader->status = vela_component_register(assets->graph, &status, error);
    return loader->status.id;
}

void vela_loader_destroy(vela_assets *assets)
{
    vela_loader *loader = assets->loader;
    const vela_allocator *allocator = &assets->allocator;
    if (!loader)
        return;
    vela_graph_clear(assets->graph); /* It cancels every load. */
    vela_import_queue_close(&loader->queue);
    for (uint32_t i = 0; i < loader->loads.count; i++)
        if (loader->loads.items[i])
            vela_load_free(assets, loader->loads.items[i]);
    vela_clients_free_retired(assets);
    vela_watcher_destroy(loader->watcher);
    vela_array_free(allocator, &loader->loads);
    vela_array_free(allocator, &loader->suspects);
    vela_array_free(allocator, &loader->held);
    vela_array_free(allocator, &loader->steps);
    vela_array_free(allocator, &loader->clients);
    vela_array_free(allocator, &loader->retired);
    vela_free(allocator, loader);
}

vela_vertex vela_unit_of(const vela_assets *assets, vela_vertex vertex)
{
    return vela_tree_role(assets, vertex) == VELA_ROLE_PART
               ? vela_vertex_parent(assets->graph, vertex)
               : vertex;
}

vela_status *vela_status_of(const vela_assets *assets, vela_vertex unit)
{
    return (vela_status *)vela_component_get(assets->graph, unit, assets->loader->status);
}

vela_status *vela_status_add(vela_assets *assets, vela_vertex unit, vela_error *error)
{
    vela_loader *loader = assets->loader;
    const vela_allocator *allocator = &assets->allocator;
    vela_status *status = vela_status_of(assets, unit);
    if (status)
        return status;
    /* The lists may also hold units that have since been removed. */
    size_t units = (size_t)vela_component_count(assets->graph, loader->status) + 1;
    if (vela_array_reserve(allocator, &loader->suspects, units + loader->suspects.count) &&
        vela_array_reserve(allocator, &loader->held, units + loader->held.count) &&
        vela_array_reserve(allocator, &loader->steps, units))
        return vela_component_set(assets->graph, unit, loader->status, NULL, error);
    vela_fail_memory(error);
    return NULL;
}

void vela_loader_announce(vela_assets *assets)
{
    assets->revision++;
    assets->loader->has_news = true;
}

void vela_status_set_failure(vela_assets *assets, vela_status *status, const vela_error *failure)
{
    if (!status->failure && !failure)
        return;
    assets->loader->failures += (failure != NULL) - (status->failure != VELA_OK);
    vela_free(&assets->allocator, status->message);
    /* An importer may fail and leave the code at VELA_OK. */
    status->failure = !failure ? VELA_OK : failure->code ? failure->code : VELA_ERROR_FORMAT;
    status->message = failure ? vela_copy_string(&assets->allocator, failure->message) : NULL;
    if (failure && !status->message)
        status->failure = VELA_ERROR_MEMORY;
    vela_loader_announce(assets);
}

void vela_walk_begin(vela_assets *assets, vela_vertex unit)
{
    assets->loader->walk++;
    assets->loader->steps.count = 0;
    vela_walk_reach(assets, unit, 0);
}

const vela_status *vela_walk_reach(vela_assets *assets, vela_vertex vertex, uint32_t from)
{
    vela_loader *loader = assets->loader;
    vela_vertex unit = vela_unit_of(assets, vertex);
    vela_status *status = vela_status_of(assets, unit);
    if (!status || status->walk == loader->walk)
        return NULL;
    status->walk = loader->walk;
    loader->steps.items[loader->steps.count++] = (vela_walk_step){unit, from, status->load};
    return status;
}

bool vela_walk_spread(vela_assets *assets, uint32_t position, vela_direction direction,
                      bool (*goal)(const vela_status *status))
{
    const vela_graph *graph = assets->graph;
    vela_vertex unit = assets->loader->steps.items[position].unit;
    for (vela_vertex at = unit; at.id; at = vela_vertex_next_within(graph, unit, at)) {
        for (vela_edge edge = vela_edges(graph, at, direction); vela_edge_next(&edge);) {
            const vela_status *reached = edge.kind == VELA_ASSET_USES
                                             ? vela_walk_reach(assets, edge.neighbour, position)
                                             : NULL;
            if (reached && goal && goal(reached))
                return true;
        }
    }
    return false;
}
