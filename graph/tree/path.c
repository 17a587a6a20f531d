/* From a path to a vertex, and back. */
#include <vela/path.h>

#include "graph/graph.h"
#include "graph/tree/step.h"

#include <stdio.h>

enum {
    LONGEST_ESCAPED = 256 /* Of the steps with backslashes that are looked up by their hash. */
};

/* Where a final "[digits]" starts, or `length` if there is none. */
static size_t ordinal_start(const char *text, size_t length)
{
    if (length < 3 || text[length - 1] != ']')
        return length;
    size_t at = length - 2;
    while (at > 0 && text[at] >= '0' && text[at] <= '9')
        at--;
    return at < length - 2 && text[at] == '[' ? at : length;
}

/* Takes a final "[n]" off the step, unless its bracket is escaped. */
static uint32_t take_ordinal(vela_step *step)
{
    size_t start = ordinal_start(step->text, step->length), backslashes = 0;
    if (start == step->length)
        return 0;
    while (backslashes < start && step->text[start - backslashes - 1] == '\\')
        backslashes++;
    if (backslashes % 2)
        return 0;
    uint64_t ordinal = 0;
    for (size_t at = start + 1; at < step->length - 1; at++)
        ordinal = VELA_MIN(ordinal * 10 + (uint64_t)(step->text[at] - '0'), UINT32_MAX);
    step->length = start;
    return (uint32_t)ordinal;
}

static bool step_names(vela_step step, const char *name)
{
    size_t at = 0;
    while (at < step.length && *name)
        if (vela_step_character(step, &at) != *name++)
            return false;
    return at == step.length && !*name;
}

/* The first child that a step names, which has no ordinal and is not empty. */
static uint32_t find_first(const vela_graph *graph, uint32_t parent_slot, vela_step step)
{
    if (VELA_LIKELY(!step.escaped))
        return vela_address_find(graph, parent_slot, step.text, step.length);
    if (step.length <= LONGEST_ESCAPED) {
        char name[LONGEST_ESCAPED];
        size_t length = 0;
        for (size_t at = 0; at < step.length;)
            name[length++] = vela_step_character(step, &at);
        return vela_address_find(graph, parent_slot, name, length);
    }
    const vela_tree *tree = &graph->tree;
    uint32_t row = tree->links[graph->slots[parent_slot].row].first_child;
    while (row && !step_names(step, vela_vertex_name(graph, graph->vertices[row])))
        row = tree->links[row].next;
    return vela_slot_at(graph, row);
}

static uint32_t find_step(const vela_graph *graph, uint32_t parent_slot, vela_step step)
{
    uint32_t ordinal = take_ordinal(&step);
    if (VELA_UNLIKELY(!step.length))
        return vela_address_namesake(graph, parent_slot, 0, ordinal);
    uint32_t first = find_first(graph, parent_slot, step);
    return VELA_LIKELY(!ordinal) || !first
               ? first
               : vela_address_namesake(graph, parent_slot, first, ordinal);
}

static bool can_start(const vela_graph *graph, vela_vertex from)
{
    return graph->traits & VELA_TRAIT_ADDRESSABLE && (!from.id || vela_row_of(graph, from));
}

vela_vertex vela_graph_find(const vela_graph *graph, vela_vertex from, const char *path)
{
    if (!path || !can_start(graph, from))
        return (vela_vertex){0};
    uint32_t slot = *path == '/' ? 0 : vela_vertex_index(from);
    for (vela_step step; (step = vela_step_next(&path)).length;) {
        if (vela_step_is(step, "..")) {
            if (!slot)
                break;
            slot = vela_parent_slot(graph, graph->slots[slot].row);
        } else if (!vela_step_is(step, ".") && !(slot = find_step(graph, slot, step))) {
            break;
        }
    }

    return vela_vertex_in(graph, slot);
}

vela_vertex vela_vertex_find_child(const vela_graph *graph, vela_vertex parent, const char *name,
                                   size_t length)
{
    if (!length || !can_start(graph, parent))
        return (vela_vertex){0};
    return vela_vertex_in(graph, vela_address_find(graph, vela_vertex_index(parent), name, length));
}

/* Text that keeps only the characters that fit. */
typedef struct writer {
    char *text;
    size_t size, at;
} writer;

static void put(writer *out, char character)
{
    if (out->at < out->size)
        out->text[out->at] = character;
    out->at++;
}

static void write_step(const vela_graph *graph, uint32_t row, writer *out)
{
    const char *name = vela_vertex_name(graph, graph->vertices[row]);
    size_t length = strlen(name), bracket = ordinal_start(name, length);
    put(out, '/');
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        put(out, '\\');
    for (size_t i = 0; i < length; i++) {
        if (i == bracket || strchr("/\\*?", name[i]))
            put(out, '\\');
        put(out, name[i]);
    }
    uint32_t ordinal = vela_address_ordinal(graph, vela_slot_at(graph, row));
    char digits[16] = "";
    if (ordinal || !length)
        snprintf(digits, sizeof digits, "[%u]", ordinal);
    for (const char *digit = digits; *digit; digit++)
        put(out, *digit);
}

static size_t step_length(const vela_graph *graph, uint32_t row)
{
    writer counter = {0};
    write_step(graph, row, &counter);
    return counter.at;
}

size_t vela_vertex_path(const vela_graph *graph, vela_vertex vertex, char *path, size_t size)
{
    uint32_t leaf = graph->traits & VELA_TRAIT_ADDRESSABLE ? vela_row_of(graph, vertex) : 0;
    size_t length = 0;
    for (uint32_t row = leaf; row; row = graph->tree.parents[row])
        length += step_length(graph, row);
    if (size == 0)
        return length;
    size_t start = length;
    for (uint32_t row = leaf; row; row = graph->tree.parents[row]) {
        start -= step_length(graph, row);
        write_step(graph, row, &(writer){path, size, start});
    }
    path[VELA_MIN(length, size - 1)] = 0;
    return length;
}
