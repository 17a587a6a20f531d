#include "editor_stub/panels/outline.h"

#include <stdlib.h>
#include <string.h>

static bool reserve(vela_outline_rows *rows, uint32_t count)
{
    if (count <= rows->capacity)
        return true;
    uint32_t capacity = count + count / 2;
    vela_node *nodes = realloc(rows->nodes, capacity * sizeof *nodes);
    if (!nodes)
        return false;
    rows->nodes = nodes;
    rows->capacity = capacity;
    return true;
}

void vela_outline_free(vela_outline *outline)
{
    free(outline->shown.nodes);
    free(outline->next.nodes);
    free(outline->flipped.nodes);
}

void vela_outline_restart(vela_outline *outline)
{
    outline->sweeping = true;
    outline->cursor = (vela_node){0};
    outline->next.count = 0;
}

bool vela_outline_is_open(const vela_outline *outline, vela_node node)
{
    uint32_t index = vela_vertex_index(node);
    return outline->all_open !=
           (index < outline->flipped.count && outline->flipped.nodes[index].id == node.id);
}

void vela_outline_open(vela_outline *outline, vela_node node, bool open)
{
    vela_outline_rows *flipped = &outline->flipped;
    uint32_t index = vela_vertex_index(node);
    if (vela_outline_is_open(outline, node) == open || !reserve(flipped, index + 1))
        return;
    while (flipped->count <= index)
        flipped->nodes[flipped->count++] = (vela_node){0};
    flipped->nodes[index] = open == outline->all_open ? (vela_node){0} : node;
    vela_outline_restart(outline);
}

void vela_outline_open_all(vela_outline *outline, bool open)
{
    outline->all_open = open;
    outline->flipped.count = 0;
    vela_outline_restart(outline);
}

static vela_node after_subtree(const vela_graph *graph, vela_node node)
{
    for (; node.id; node = vela_vertex_parent(graph, node)) {
        vela_node sibling = vela_vertex_next_sibling(graph, node);
        if (sibling.id)
            return sibling;
    }
    return node;
}

/* If the cursor's node has gone, it backs up to the last row that is left. */
static vela_node resume(vela_outline *outline, const vela_graph *graph)
{
    vela_node node = outline->cursor;
    while (!vela_vertex_exists(graph, node) && outline->next.count)
        node = outline->next.nodes[--outline->next.count];
    return vela_vertex_exists(graph, node) ? node : vela_vertex_first_child(graph, (vela_node){0});
}

bool vela_outline_sweep(vela_outline *outline, const vela_scene *scene)
{
    vela_outline_rows *next = &outline->next;
    if (!outline->sweeping)
        return true;
    if (!reserve(next, next->count + VELA_OUTLINE_STEP))
        return false;
    const vela_graph *graph = vela_scene_graph(scene);
    vela_component generated = vela_scene_builtins(scene)->generated;
    const char *search = outline->search;
    vela_node node = resume(outline, graph);
    for (uint32_t step = 0; node.id && step < VELA_OUTLINE_STEP; step++) {
        bool listed = !vela_component_get(graph, node, generated);
        if (listed && (!*search || strcasestr(vela_vertex_name(graph, node), search)))
            next->nodes[next->count++] = node;
        node = listed && (*search || vela_outline_is_open(outline, node))
                   ? vela_vertex_next_within(graph, (vela_node){0}, node)
                   : after_subtree(graph, node);
    }
    outline->cursor = node;
    /* A game that keeps moving nodes ahead of the cursor must not make the sweep endless. */
    if (!node.id || next->count > 2 * vela_graph_index_limit(graph)) {
        vela_outline_rows old = outline->shown;
        outline->shown = *next;
        *next = old;
        outline->sweeping = false;
    }
    return true;
}

uint32_t vela_outline_find(const vela_outline *outline, vela_node node)
{
    uint32_t row = 0;
    while (row < outline->shown.count && outline->shown.nodes[row].id != node.id)
        row++;
    return row;
}
