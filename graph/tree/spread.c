#include "graph/tree/spread.h"

enum {
    PREFETCH_WALKS = 12, /* How many walks ahead their memory is asked for. */
    CACHED_ROWS = 32768, /* The links of a graph this small are all in the cache. */
    NEARBY_ROWS = 16,    /* A sibling this close is likely to be in the cache. */
};

bool vela_spread_attach(vela_graph *graph, vela_spread *spread)
{
    return vela_graph_attach(graph, VELA_BITS_TABLE(spread->seeds)) &&
           vela_graph_attach(graph, VELA_BITS_TABLE(spread->reached)) &&
           vela_graph_attach(graph, VELA_BITS_TABLE(spread->shared));
}

void vela_spread_free(vela_graph *graph, vela_spread *spread)
{
    vela_array_free(&graph->allocator, &spread->walks);
}

/* Adds rows of one word, and queues a walk for each new one that has strays. */
VELA_ALWAYS_INLINE bool reach(vela_graph *graph, vela_spread *spread, uint32_t word, uint64_t rows)
{
    uint64_t walkers = rows & ~spread->reached[word] & graph->tree.stray_parents[word];
    spread->reached[word] |= rows;
    while (walkers)
        if (!vela_array_push(&graph->allocator, &spread->walks,
                             (vela_spread_walk){word * 64 + vela_bits_pop(&walkers), 0}))
            return false;
    return true;
}

/* Adds a row and all that is inline below it. */
VELA_ALWAYS_INLINE bool reach_span(vela_graph *graph, vela_spread *spread, uint32_t top)
{
    const vela_tree *tree = &graph->tree;
    uint32_t end = VELA_MIN(top + tree->spans[top] + 1, graph->row_count);
    uint64_t own = UINT64_C(1) << (top % 64); /* The top may itself be a stray. */
    spread->reached_count += end - top;
    for (uint32_t row = top; row < end; own = 0) {
        uint32_t word = row / 64;
        uint64_t rows = vela_bits_range_mask(word, row, end);
        uint64_t strays = rows & tree->strays[word] & ~own;
        row = word * 64 + 64;
        if (strays) {
            uint32_t stray = word * 64 + (uint32_t)__builtin_ctzll(strays);
            rows &= (strays & -strays) - 1;
            row = stray + tree->spans[stray] + 1;
        }
        if (!reach(graph, spread, word, rows))
            return false;
    }
    return true;
}

/* Looks for strays among the children, as far as they lie together. The rest of the list goes to
 * the back of the queue, so that many lists wait for memory at once. */
VELA_ALWAYS_INLINE bool walk_children(vela_graph *graph, vela_spread *spread, vela_spread_walk walk)
{
    vela_tree *tree = &graph->tree;
    uint32_t parent = walk.parent, previous = walk.child ? walk.child : parent;
    uint32_t child = walk.child ? walk.child : tree->links[parent].first_child;
    while (child) {
        if (graph->row_count > CACHED_ROWS && child - previous > NEARBY_ROWS)
            return vela_array_push(&graph->allocator, &spread->walks,
                                   (vela_spread_walk){parent, child});
        if (vela_bits_test(tree->strays, child)) {
            spread->strays_met++;
            if ((child ^ parent) >= VELA_PAGE_ROWS)
                vela_bits_set(spread->shared, parent);
            if (child < parent) {
                vela_bits_set(spread->seeds, child);
                spread->has_seeds = true;
            } else if (!vela_bits_test(spread->reached, child) &&
                       !reach_span(graph, spread, child)) {
                return false;
            }
        }
        previous = child;
        child = tree->links[child].next;
    }
    return true;
}

static bool reach_seeds(vela_graph *graph, vela_spread *spread)
{
    for (uint32_t word = 0, words = (uint32_t)vela_bits_words(graph->row_count); word < words;
         word++) {
        if (!spread->seeds[word])
            continue;
        /* Most seeds are leaves, and those are taken all at once. */
        uint64_t leaves =
            vela_bits_where_zero(&graph->tree.spans[(size_t)word * 64]) & spread->seeds[word];
        spread->reached_count += (uint32_t)__builtin_popcountll(leaves);
        if (!reach(graph, spread, word, leaves))
            return false;
        for (uint64_t left; (left = spread->seeds[word] & ~spread->reached[word]);)
            if (!reach_span(graph, spread, word * 64 + (uint32_t)__builtin_ctzll(left)))
                return false;
        spread->seeds[word] = 0;
    }
    return true;
}

bool vela_spread_pass(vela_graph *graph, vela_spread *spread)
{
    size_t size = vela_bits_words(graph->row_count) * sizeof(uint64_t);
    memset(spread->reached, 0, size);
    memset(spread->shared, 0, size);
    spread->has_seeds = false;
    spread->reached_count = spread->walks.count = 0;
    if (!reach_seeds(graph, spread))
        return false;
    for (uint32_t i = 0; i < spread->walks.count; i++) {
        if (i + PREFETCH_WALKS < spread->walks.count) {
            vela_spread_walk ahead = spread->walks.items[i + PREFETCH_WALKS];
            uint32_t row = ahead.child ? ahead.child : ahead.parent;
            __builtin_prefetch(&graph->tree.links[row]);
            if (!ahead.child) { /* Its children most likely follow it. */
                __builtin_prefetch(&graph->tree.links[row] + 4);
                __builtin_prefetch(&graph->tree.links[row] + 8);
            }
            __builtin_prefetch(&graph->tree.spans[row]);
        }
        if (!walk_children(graph, spread, spread->walks.items[i]))
            return false;
    }
    return true;
}

void vela_spread_split(const vela_graph *graph, vela_spread *spread)
{
    /* A shared row needs its ancestors first. Taking rows out of `reached` ends later climbs. */
    uint32_t end = graph->row_count;
    for (uint32_t row = 0; (row = vela_bits_find(spread->shared, true, row, end)) < end; row++) {
        for (uint32_t up = row; vela_bits_test(spread->reached, up); up = graph->tree.parents[up]) {
            vela_bits_clear(spread->reached, up);
            vela_bits_set(spread->shared, up);
        }
    }
}
