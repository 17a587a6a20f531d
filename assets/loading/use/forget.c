/* Takes deleted files out of the graph, or a game that loads what it downloads would grow for ever.
 * They wait their turn first, as one that is being saved or moved is soon back. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"

static bool is_idle(const vela_assets *assets, vela_vertex top)
{
    const vela_graph *graph = assets->graph;
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(graph, top, at)) {
        const vela_status *status = vela_status_of(assets, at);
        vela_edge users = vela_edges(graph, at, VELA_IN);
        if (vela_edge_next(&users) || (status && (status->references || status->pins)) ||
            vela_asset_state(assets, vela_asset_of(at)) != VELA_UNLOADED)
            return false;
    }
    return true;
}

void vela_forget_later(vela_assets *assets, vela_vertex vertex)
{
    vela_loader *loader = assets->loader;
    vela_vertex *place = &loader->doubtful[loader->doubts++ % VELA_COUNT_OF(loader->doubtful)];
    vela_vertex oldest = *place;
    *place = vertex;
    /* Its folders follow as they empty. A root has no parent, and stays. */
    for (vela_vertex parent; (parent = vela_vertex_parent(assets->graph, oldest)).id &&
                             oldest.id != vertex.id && is_idle(assets, oldest) &&
                             vela_tree_remove_if_gone(assets, oldest) &&
                             !vela_vertex_first_child(assets->graph, parent).id;)
        oldest = parent;
}
