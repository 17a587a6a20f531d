/* The links between parents, children and siblings. */
#include "graph/identity/label.h"
#include "graph/prefetch.h"

bool vela_tree_attach(vela_graph *graph)
{
    vela_tree *tree = &graph->tree;
    if (!vela_graph_attach(graph, VELA_TABLE(tree->parents, VELA_TABLE_BY_ROW)) ||
        !vela_graph_attach(graph, VELA_TABLE(tree->links, VELA_TABLE_BY_ROW)) ||
        !vela_graph_attach(graph, VELA_TABLE(tree->spans, VELA_TABLE_ZEROED)) ||
        !vela_graph_attach(graph, VELA_BITS_TABLE(tree->strays)) ||
        !vela_graph_attach(graph, VELA_BITS_TABLE(tree->stray_parents)))
        return false;
    vela_tree_clear(graph);
    return true;
}

void vela_tree_clear(vela_graph *graph)
{
    vela_tree *tree = &graph->tree;
    tree->parents[0] = tree->spans[0] = 0;
    tree->links[0] = (vela_tree_links){0};
    tree->spans_end = tree->new_strays = tree->unswept_strays = 0;
    tree->sweep.placed = tree->sweep.credit = 0;
}

/* Where the row before a sibling is stored, or the last child if there is no sibling. */
static uint32_t *backward_link(vela_tree_links *links, uint32_t parent, uint32_t sibling)
{
    return sibling ? &links[sibling].previous : &links[parent].last_child;
}

static uint32_t *forward_link(vela_tree_links *links, uint32_t parent, uint32_t sibling)
{
    return sibling ? &links[sibling].next : &links[parent].first_child;
}

VELA_ALWAYS_INLINE void link_row(vela_tree *tree, uint32_t row, uint32_t parent, uint32_t before)
{
    vela_tree_links *links = tree->links;
    uint32_t previous = *backward_link(links, parent, before);
    links[row].next = before;
    links[row].previous = previous;
    *forward_link(links, parent, previous) = *backward_link(links, parent, before) = row;
    tree->parents[row] = parent;
    vela_tree_make_stray(tree, row);
}

void vela_tree_append(vela_graph *graph, uint32_t row, uint32_t parent)
{
    vela_tree *tree = &graph->tree;
    tree->links[row].first_child = tree->links[row].last_child = 0;
    tree->spans[row] = 0;
    vela_bits_clear(tree->stray_parents, row);
    link_row(tree, row, parent, 0);
}

void vela_tree_unlink(vela_tree *tree, uint32_t row)
{
    vela_tree_links *links = tree->links, own = links[row];
    *forward_link(links, tree->parents[row], own.previous) = own.next;
    *backward_link(links, tree->parents[row], own.next) = own.previous;
}

void vela_tree_redirect(vela_graph *graph, const vela_row_move *moves, uint32_t count,
                        vela_tree_neighbours *scratch)
{
    /* Each loop reads only what the loops before it have left alone. */
    vela_tree *tree = &graph->tree;
    vela_tree_links *links = tree->links;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = moves[i].from;
        scratch[i] =
            (vela_tree_neighbours){tree->parents[row], links[row].next, links[row].previous};
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t child = links[moves[i].from].first_child; child; child = links[child].next) {
            tree->parents[child] = moves[i].to;
            vela_bits_set(tree->strays, child);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        *forward_link(links, scratch[i].parent, scratch[i].previous) = moves[i].to;
        *backward_link(links, scratch[i].parent, scratch[i].next) = moves[i].to;
    }
}

void vela_tree_settle(vela_graph *graph, const vela_row_move *moves, uint32_t count)
{
    vela_tree *tree = &graph->tree;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = moves[i].to;
        tree->spans[row] = 0;
        vela_bits_assign(tree->stray_parents, row, tree->links[row].first_child != 0);
        vela_tree_make_stray(tree, row);
    }
}

static bool check_move(const vela_graph *graph, uint32_t row, uint32_t parent, uint32_t before,
                       vela_error *error)
{
    if (before && graph->tree.parents[before] != parent)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s is not a child of the new parent",
                         vela_label_of(graph, graph->vertices[before]).text);
    if (vela_tree_contains(&graph->tree, row, parent))
        return vela_fail(error, VELA_ERROR_CYCLE, "cannot put %s under %s, which is %s",
                         vela_label_of(graph, graph->vertices[row]).text,
                         vela_label_of(graph, graph->vertices[parent]).text,
                         row == parent ? "itself" : "below it");
    return true;
}

bool vela_vertex_move(vela_graph *graph, vela_vertex vertex, vela_vertex parent, vela_vertex before,
                      vela_error *error)
{
    vela_prefetch_links(graph, vertex, parent);
    uint32_t row = vela_require_row(graph, vertex, error), parent_row, before_row;
    if (!row || !vela_require_trait(graph, VELA_TRAIT_OWNERSHIP, error) ||
        !vela_require_parent(graph, parent, &parent_row, error) ||
        !vela_require_parent(graph, before, &before_row, error) ||
        !check_move(graph, row, parent_row, before_row, error))
        return false;
    if (before_row == row)
        return true;
    if (!vela_address_reserve(graph, 1))
        return vela_fail_memory(error);

    vela_tree_sweep_avoid(graph, row);
    vela_address_erase(graph, vela_vertex_index(vertex));
    vela_tree_unlink(&graph->tree, row);
    link_row(&graph->tree, row, parent_row, before_row);
    vela_address_insert(graph, vela_vertex_index(parent), vela_vertex_index(vertex), !before_row);
    vela_watches_moved(graph, row);
    return true;
}

/* Zero also where the graph has no tree. */
static uint32_t tree_row(const vela_graph *graph, vela_vertex vertex)
{
    return graph->traits & VELA_TRAIT_OWNERSHIP ? vela_row_of(graph, vertex) : 0;
}

static bool parent_row(const vela_graph *graph, vela_vertex parent, uint32_t *row)
{
    return graph->traits & VELA_TRAIT_OWNERSHIP && vela_require_parent(graph, parent, row, NULL);
}

vela_vertex vela_vertex_parent(const vela_graph *graph, vela_vertex vertex)
{
    uint32_t row = tree_row(graph, vertex);
    return graph->vertices[row ? graph->tree.parents[row] : 0];
}

vela_vertex vela_vertex_first_child(const vela_graph *graph, vela_vertex parent)
{
    uint32_t row;
    return graph
        ->vertices[parent_row(graph, parent, &row) ? graph->tree.links[row].first_child : 0];
}

vela_vertex vela_vertex_last_child(const vela_graph *graph, vela_vertex parent)
{
    uint32_t row;
    return graph->vertices[parent_row(graph, parent, &row) ? graph->tree.links[row].last_child : 0];
}

vela_vertex vela_vertex_next_sibling(const vela_graph *graph, vela_vertex vertex)
{
    uint32_t row = tree_row(graph, vertex);
    return graph->vertices[row ? graph->tree.links[row].next : 0];
}

vela_vertex vela_vertex_previous_sibling(const vela_graph *graph, vela_vertex vertex)
{
    uint32_t row = tree_row(graph, vertex);
    return graph->vertices[row ? graph->tree.links[row].previous : 0];
}

vela_vertex vela_vertex_next_within(const vela_graph *graph, vela_vertex top, vela_vertex vertex)
{
    uint32_t top_row, row;
    bool valid = parent_row(graph, top, &top_row) && parent_row(graph, vertex, &row);
    return graph->vertices[valid ? vela_tree_next(&graph->tree, top_row, row) : 0];
}

bool vela_vertex_owns(const vela_graph *graph, vela_vertex ancestor, vela_vertex vertex)
{
    uint32_t top, row = tree_row(graph, vertex);
    return row && parent_row(graph, ancestor, &top) && top != row &&
           vela_tree_contains(&graph->tree, top, row);
}
