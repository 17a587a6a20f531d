/* Matching a pattern against the tree. A walk carries the set of steps that could come next, so
 * each vertex is looked at once however many `**` the pattern has. */
#include <vela/path.h>

#include "graph/graph.h"
#include "graph/tree/step.h"

enum {
    MOST_STEPS = 63
};

typedef struct glob {
    vela_step steps[MOST_STEPS];
    uint32_t count;
    uint64_t any_depth; /* The steps that are `**`. */
} glob;

static const char *after_character(const char *text)
{
    do {
        text++;
    } while ((*text & 0xc0) == 0x80);
    return text;
}

static bool matches(vela_step step, const char *name)
{
    /* On a mismatch, the last star takes one more character. Earlier stars never need to. */
    const char *starred = NULL;
    size_t at = 0, after_star = 0;
    while (*name) {
        if (at < step.length && step.text[at] == '*') {
            after_star = ++at;
            starred = name;
        } else if (at < step.length && step.text[at] == '?') {
            at++;
            name = after_character(name);
        } else if (at < step.length && vela_step_character(step, &at) == *name) {
            name++;
        } else if (starred) {
            at = after_star;
            name = starred = after_character(starred);
        } else {
            return false;
        }
    }
    while (at < step.length && step.text[at] == '*')
        at++;
    return at == step.length;
}

/* A `**` may match no level at all. */
static uint64_t with_skips(const glob *pattern, uint64_t states)
{
    for (uint64_t more; (more = (states & pattern->any_depth) << 1 & ~states);)
        states |= more;
    return states;
}

static uint64_t advance(const glob *pattern, uint64_t states, const char *name)
{
    uint64_t next = states & pattern->any_depth;
    for (uint64_t left = states & ~pattern->any_depth; left;) {
        uint32_t step = vela_bits_pop(&left);
        if (step < pattern->count && matches(pattern->steps[step], name))
            next |= UINT64_C(2) << step;
    }
    return with_skips(pattern, next);
}

/* Leading `..` steps move `*top`. */
static bool parse(const vela_graph *graph, const char *text, glob *pattern, uint32_t *top,
                  vela_error *error)
{
    const char *rest = text;
    *top = *text == '/' ? 0 : *top;
    for (vela_step step; (step = vela_step_next(&rest)).length;) {
        if (vela_step_is(step, "..")) {
            if (pattern->count || !*top)
                return vela_fail(error, VELA_ERROR_ARGUMENT,
                                 "%s: '..' may only lead a pattern, and not above the top", text);
            *top = graph->tree.parents[*top];
        } else if (!vela_step_is(step, ".")) {
            if (pattern->count == MOST_STEPS)
                return vela_fail(error, VELA_ERROR_LIMIT, "%s: a pattern has at most %d steps",
                                 text, MOST_STEPS);
            pattern->any_depth |= (uint64_t)vela_step_is(step, "**") << pattern->count;
            pattern->steps[pattern->count++] = step;
        }
    }
    return true;
}

bool vela_graph_glob(const vela_graph *graph, vela_vertex from, const char *pattern,
                     bool (*visit)(void *user, vela_vertex vertex), void *user, vela_error *error)
{
    uint32_t top;
    glob parsed = {0};
    if (!vela_require_trait(graph, VELA_TRAIT_ADDRESSABLE, error) ||
        !vela_require_parent(graph, from, &top, error) ||
        !parse(graph, pattern, &parsed, &top, error))
        return false;

    const vela_tree *tree = &graph->tree;
    const uint64_t matched = UINT64_C(1) << parsed.count;
    VELA_ARRAY(uint64_t) above = {0}; /* The states of each ancestor. */
    uint64_t states = with_skips(&parsed, 1);
    bool ok = true;
    for (uint32_t row = top;;) {
        if (row && states & matched && !visit(user, graph->vertices[row]))
            break;
        if (states & ~matched && tree->links[row].first_child) {
            ok = vela_array_push(&graph->allocator, &above, states) || vela_fail_memory(error);
            if (!ok)
                break;
            row = tree->links[row].first_child;
        } else {
            for (; above.count && !tree->links[row].next; above.count--)
                row = tree->parents[row];
            if (!above.count)
                break;
            row = tree->links[row].next;
        }
        states = advance(&parsed, above.items[above.count - 1],
                         vela_vertex_name(graph, graph->vertices[row]));
    }
    vela_array_free(&graph->allocator, &above);
    return ok;
}
