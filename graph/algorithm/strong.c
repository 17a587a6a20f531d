/* Strongly connected components, by Tarjan's method. */
#include "graph/algorithm/links.h"

#define FINISHED UINT32_MAX

typedef struct frame {
    uint32_t slot;
    uint32_t place; /* On the stack of open vertices. */
    vela_link_cursor left;
} frame;

typedef struct search {
    vela_links links;
    frame *frames;
    uint32_t *open; /* Slots whose component is not yet known, from place 1 on. */
    /* By slot: the lowest open place that it is known to reach. Zero if unseen. */
    uint32_t *lowest;
    uint32_t *numbers;
    uint32_t component_count;
} search;

static void search_from(search *state, uint32_t slot)
{
    uint32_t *lowest = state->lowest, depth = 0, open_end = 1;
    do {
        if (!lowest[slot]) {
            state->frames[depth++] =
                (frame){slot, open_end, vela_links_from(&state->links, false, slot)};
            state->open[open_end] = slot;
            lowest[slot] = open_end++;
        }
        frame *top = &state->frames[depth - 1];
        lowest[top->slot] = VELA_MIN(lowest[top->slot], lowest[slot]);
        if (vela_links_next(&state->links, false, &top->left, &slot))
            continue;
        if (lowest[top->slot] == top->place) {
            while (open_end > top->place) {
                uint32_t member = state->open[--open_end];
                state->numbers[member] = state->component_count;
                lowest[member] = FINISHED;
            }
            state->component_count++;
        }
        slot = top->slot; /* The frame below takes its result next. */
        depth--;
    } while (depth);
}

bool vela_graph_strong_components(const vela_graph *graph, const vela_follow *follow,
                                  uint32_t *numbers, uint32_t *component_count, vela_error *error)
{
    const vela_allocator *allocator = &graph->allocator;
    search state = {.numbers = numbers};
    if (!vela_links_open(graph, follow, &state.links, error))
        return false;
    state.frames = vela_allocate(allocator, graph->row_count, sizeof *state.frames);
    state.open = vela_allocate(allocator, graph->row_count, sizeof *state.open);
    state.lowest = vela_allocate_zeroed(allocator, graph->slot_count, sizeof *state.lowest);
    bool ok = state.frames && state.open && state.lowest;
    for (uint32_t row = 1; ok && row < graph->row_count; row++)
        if (!state.lowest[vela_slot_at(graph, row)])
            search_from(&state, vela_slot_at(graph, row));
    if (ok)
        *component_count = state.component_count;
    vela_free(allocator, state.lowest);
    vela_free(allocator, state.open);
    vela_free(allocator, state.frames);
    return ok || vela_fail_memory(error);
}
