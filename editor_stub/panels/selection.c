/* The nodes that are selected. They are kept in the order of their ids, to be found quickly. */
#include <string.h>

#include "editor_stub/panel.h"

/* Where the node is, or would go. */
static uint32_t place_of(const vela_selection *selection, vela_node node)
{
    uint32_t low = 0, high = selection->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (selection->nodes[middle].id < node.id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool vela_workspace_has(const vela_workspace *workspace, vela_node node)
{
    uint32_t place = place_of(&workspace->selection, node);
    return place < workspace->selection.count && workspace->selection.nodes[place].id == node.id;
}

bool vela_workspace_select(vela_workspace *workspace, vela_node node, vela_select how)
{
    vela_selection *selection = &workspace->selection;
    if (how == VELA_SELECT_ONLY) {
        selection->count = 0;
        workspace->selected = node;
    }
    if (!node.id)
        return true;
    vela_node *at = selection->nodes + place_of(selection, node);
    size_t after = (size_t)(selection->nodes + selection->count - at);
    if (!vela_workspace_has(workspace, node)) {
        if (selection->count == VELA_MOST_SELECTED) {
            vela_log(&workspace->logger, VELA_LOG_WARNING, "no more than %d nodes can be selected",
                     VELA_MOST_SELECTED);
            return false;
        }
        memmove(at + 1, at, after * sizeof *at);
        selection->count++;
        *at = node;
    } else if (how == VELA_SELECT_TOGGLE) {
        memmove(at, at + 1, (after - 1) * sizeof *at);
        selection->count--;
        node = node.id != workspace->selected.id ? workspace->selected
               : selection->count                ? selection->nodes[0]
                                                 : (vela_node){0};
    }
    workspace->selected = node;
    return true;
}

void vela_workspace_check(vela_workspace *workspace)
{
    const vela_graph *graph = vela_scene_graph(vela_app_scene(workspace->app));
    vela_selection *selection = &workspace->selection;
    if (!vela_workspace_has(workspace, workspace->selected))
        vela_workspace_select(workspace, workspace->selected, VELA_SELECT_ONLY);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < selection->count; i++)
        if (vela_vertex_exists(graph, selection->nodes[i]))
            selection->nodes[kept++] = selection->nodes[i];
    selection->count = kept;
    if (!vela_vertex_exists(graph, workspace->selected))
        workspace->selected = kept ? selection->nodes[0] : (vela_node){0};
}

uint32_t vela_workspace_tops(const vela_workspace *workspace, vela_node *tops)
{
    const vela_graph *graph = vela_scene_graph(vela_app_scene(workspace->app));
    uint32_t count = 0;
    for (uint32_t i = 0; i < workspace->selection.count; i++) {
        vela_node above = tops[count] = workspace->selection.nodes[i];
        while ((above = vela_vertex_parent(graph, above)).id &&
               !vela_workspace_has(workspace, above))
            continue;
        count += !above.id;
    }
    return count;
}
