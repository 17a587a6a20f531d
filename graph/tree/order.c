/* Restoring depth-first order (see tree.h).
 *
 * A sweep walks the tree and fills one page after another. Rows that are in the way trade places
 * with the rows that are wanted, so a step costs a page, whatever the size of the graph. */
#include "graph/graph.h"

enum {
    STRAYS_PER_ROW = 2, /* Meeting this many costs about as much time as sweeping a row. */
    ROWS_PER_EDIT =
        8, /* Swept for queries that mix storages, which meet every row that is out of order. */
    LARGEST_STEP = 32, /* One tidy sweeps at most a page and this fraction of the rows. */
};

static bool has_stray_child(const vela_tree *tree, uint32_t row)
{
    uint32_t child = tree->links[row].last_child; /* Those out of place tend to be the last. */
    while (child && !vela_bits_test(tree->strays, child))
        child = tree->links[child].previous;
    return child;
}

/* Works out the spans of rows on one page, from their parents. They are all strays or have no
 * inline link with any other row. Returns how many strays have a parent from `top` on. */
static uint32_t span_page(vela_tree *tree, uint32_t top, uint32_t first, uint32_t end)
{
    uint16_t open[VELA_PAGE_ROWS]; /* The rows whose spans may still grow, outermost first. */
    uint32_t depth = 0, misplaced = 0;
    for (uint32_t row = first; row < end; row++) {
        uint32_t parent = tree->parents[row];
        for (; depth && first + open[depth - 1] != parent; depth--)
            tree->spans[first + open[depth - 1]] = (uint16_t)(row - first - open[depth - 1] - 1);
        vela_bits_assign(tree->strays, row, depth == 0);
        if (depth == 0) {
            vela_bits_set(tree->stray_parents, parent);
            misplaced += parent >= top;
        }
        open[depth++] = (uint16_t)(row - first);
    }
    for (; depth; depth--)
        tree->spans[first + open[depth - 1]] = (uint16_t)(end - first - open[depth - 1] - 1);
    return misplaced;
}

static uint32_t page_end(uint32_t row)
{
    return (row / VELA_PAGE_ROWS + 1) * VELA_PAGE_ROWS;
}

static uint32_t span_rows(vela_tree *tree, uint32_t first, uint32_t end)
{
    uint32_t misplaced = 0;
    for (uint32_t row = first; row < end; row = page_end(row))
        misplaced += span_page(tree, first, row, VELA_MIN(page_end(row), end));
    for (uint32_t row = first; (row = vela_bits_find(tree->stray_parents, true, row, end)) < end;
         row++)
        vela_bits_assign(tree->stray_parents, row, has_stray_child(tree, row));
    tree->spans_end = VELA_MAX(tree->spans_end, end);
    return misplaced;
}

uint32_t vela_tree_span_appended(vela_graph *graph, uint32_t first)
{
    vela_tree *tree = &graph->tree;
    if (tree->spans_end > first) { /* Spans may still reach over rows that were removed. */
        for (uint32_t row = page_end(first) - VELA_PAGE_ROWS; row < first; row++)
            tree->spans[row] = (uint16_t)VELA_MIN(tree->spans[row], first - row - 1);
        tree->spans_end = first;
    }
    return span_rows(tree, first, graph->row_count) + 1;
}

void vela_tree_sweep_avoid(vela_graph *graph, uint32_t row)
{
    vela_tree *tree = &graph->tree;
    vela_sweep *sweep = &tree->sweep;
    if (sweep->placed && vela_tree_contains(tree, row, graph->slots[sweep->next_slot].row))
        sweep->next_slot = vela_slot_at(graph, vela_tree_skip(tree, 0, row));
}

/* Lists the moves that fill [first, end) with the next vertices of the walk, and returns how many.
 * `stays` is a bit for each of those rows. */
static uint32_t plan_moves(vela_graph *graph, uint32_t first, uint32_t end, vela_row_move *moves,
                           uint64_t *stays)
{
    vela_tree *tree = &graph->tree;
    memset(stays, 0, vela_bits_words(end - first) * sizeof *stays);
    uint32_t row = graph->slots[tree->sweep.next_slot].row, to = first, count = 0;
    for (; row && to < end; row = vela_tree_next(tree, 0, row)) {
        if (row < first) /* It was put behind the sweep by an edit. */
            continue;
        if (row < end)
            vela_bits_set(stays, row - first);
        moves[count] = (vela_row_move){row, to};
        count += row != to++;
    }
    tree->sweep.next_slot = vela_slot_at(graph, row);

    for (uint32_t i = 0, wanted = count, evicted = 0; i < wanted; i++) {
        if (moves[i].from < to)
            continue;
        evicted = vela_bits_find(stays, false, evicted, to - first);
        moves[count++] = (vela_row_move){first + evicted++, moves[i].from};
    }
    return count;
}

/* Sweeps up to row `end`, which is the end of a page or of the graph. */
static bool sweep_to(vela_graph *graph, uint32_t end, vela_error *error)
{
    vela_tree *tree = &graph->tree;
    vela_sweep *sweep = &tree->sweep;
    uint32_t first = VELA_MAX(sweep->placed, 1);
    size_t most_moves = VELA_MIN(2 * (size_t)(end - first), graph->row_count);
    size_t words = VELA_MAX(vela_bits_words(end - first), 1); /* An emptied graph has no rows. */
    size_t size = words * sizeof(uint64_t) +
                  most_moves * (sizeof(vela_row_move) + vela_rows_scratch_size(graph));
    if (size > sweep->scratch_size) {
        if (!vela_resize(&graph->allocator, &sweep->scratch, size, 1))
            return vela_fail_memory(error);
        sweep->scratch_size = size;
    }
    if (!sweep->placed) {
        sweep->next_slot = vela_slot_at(graph, tree->links[0].first_child);
        sweep->strays = tree->unswept_strays;
        tree->unswept_strays = 0;
    }

    uint64_t *stays = sweep->scratch;
    vela_row_move *moves = (vela_row_move *)(stays + words);
    uint32_t count = plan_moves(graph, first, end, moves, stays);
    vela_rows_permute(graph, moves, count, moves + most_moves);
    span_rows(tree, first, end);
    vela_stores_follow_rows(graph, first, end);
    tree->new_strays = graph->components.misplaced = 0;
    sweep->placed = sweep->next_slot && end < graph->row_count ? end : 0;
    return true;
}

bool vela_graph_sort(vela_graph *graph, vela_error *error)
{
    if (!(graph->traits & VELA_TRAIT_OWNERSHIP)) {
        vela_stores_follow_rows(graph, 1, graph->row_count);
        return true;
    }
    vela_sweep *sweep = &graph->tree.sweep;
    sweep->placed = sweep->credit = 0;
    if (!sweep_to(graph, graph->row_count, error))
        return false;
    if (graph->row_count > VELA_PAGE_ROWS) { /* More than a step will ever need. */
        vela_free(&graph->allocator, sweep->scratch);
        sweep->scratch = NULL;
        sweep->scratch_size = 0;
    }
    return true;
}

bool vela_tree_tidy(vela_graph *graph, uint32_t strays_met, vela_error *error)
{
    vela_tree *tree = &graph->tree;
    vela_sweep *sweep = &tree->sweep;
    uint64_t edits = (uint64_t)tree->new_strays + graph->components.misplaced;
    graph->components.misplaced = 0;
    if (edits > graph->row_count / 4) /* The edits cost about as much as this will. */
        return vela_graph_sort(graph, error);
    tree->unswept_strays = VELA_MIN(tree->unswept_strays + tree->new_strays, graph->row_count);
    tree->new_strays = 0;

    /* Children on a later page are strays in any order; only those from edits earn a sweep. */
    uint32_t curable = tree->unswept_strays + (sweep->placed ? sweep->strays : 0);
    uint64_t credit = sweep->credit + (uint64_t)VELA_MIN(strays_met, curable) / STRAYS_PER_ROW;
    if (graph->components.mixed_terms)
        credit += edits * ROWS_PER_EDIT;
    sweep->credit = (uint32_t)VELA_MIN(credit, VELA_PAGE_ROWS + graph->row_count / LARGEST_STEP);
    for (; sweep->credit >= VELA_PAGE_ROWS; sweep->credit -= VELA_PAGE_ROWS) {
        if (sweep->placed >= graph->row_count)
            sweep->placed = 0;
        if (!sweep_to(graph, VELA_MIN(page_end(sweep->placed), graph->row_count), error))
            return false;
    }
    return true;
}
