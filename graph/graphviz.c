#include <vela/graphviz.h>

#include "base/text.h"
#include "graph/graph.h"

#include <errno.h>

/* Writes the inside of a quoted string. Graphviz reads backslashes and &entities; there, and one
 * stray byte would make it take the whole file for Latin-1. */
static void write_escaped(FILE *file, const char *text)
{
    enum {
        LONGEST_PIECE = 2000
    }; /* Its scanner refuses a string of 16,384 bytes. */
    const unsigned char *at = (const unsigned char *)text;
    for (size_t written = 1; *at; written++) {
        int length = vela_character_length((const char *)at);
        if (*at == '"' || *at == '\\')
            fprintf(file, "\\%c", *at);
        else if (*at == '&' || *at == '\n')
            fputs(*at == '&' ? "&amp;" : "\\n", file);
        else if (*at < ' ' || length == 0)
            fputs("\xef\xbf\xbd", file);
        else
            fwrite(at, 1, (size_t)length, file);
        at += VELA_MAX(length, 1);
        if (written % LONGEST_PIECE == 0)
            fputs("\" + \"", file);
    }
}

static void write_vertex(const vela_graph *graph, const vela_graphviz_desc *desc, FILE *file,
                         vela_vertex vertex)
{
    const char *name = vela_vertex_name(graph, vertex);
    char description[1024] = "";
    if (desc->describe)
        desc->describe(desc->user, vertex, description, sizeof description);

    fprintf(file, "    v%u [label=\"", vela_vertex_index(vertex));
    write_escaped(file, name);
    if (!*name && !*description)
        fprintf(file, "#%u", vela_vertex_index(vertex));
    if (*name && *description)
        fputs("\\n", file);
    write_escaped(file, description);
    const char *separator = "\\n(";
    for (uint32_t i = 0; i < graph->components.all.count; i++) {
        const vela_store *store = graph->components.all.items[i];
        if (vela_store_position(store, vela_vertex_index(vertex))) {
            fputs(separator, file);
            write_escaped(file, store->desc.name);
            separator = ", ";
        }
    }
    fputs(*separator == ',' ? ")\"];\n" : "\"];\n", file);
}

static void write_links(const vela_graph *graph, const vela_graphviz_desc *desc, FILE *file,
                        vela_vertex vertex)
{
    uint32_t index = vela_vertex_index(vertex);
    vela_vertex child = vela_vertex_first_child(graph, vertex);
    for (; child.id; child = vela_vertex_next_sibling(graph, child))
        fprintf(file, "    v%u -> v%u [arrowhead=none, color=gray50];\n", index,
                vela_vertex_index(child));
    for (vela_edge edge = vela_edges(graph, vertex, VELA_OUT); vela_edge_next(&edge);) {
        fprintf(file, "    v%u -> v%u", index, vela_vertex_index(edge.to));
        if (edge.kind < desc->edge_kind_count && desc->edge_kinds[edge.kind]) {
            fputs(" [label=\"", file);
            write_escaped(file, desc->edge_kinds[edge.kind]);
            fputs("\"]", file);
        }
        fputs(";\n", file);
    }
}

bool vela_graph_write_graphviz(const vela_graph *graph, const vela_graphviz_desc *desc, FILE *file,
                               vela_error *error)
{
    const vela_graphviz_desc defaults = {0};
    desc = desc ? desc : &defaults;
    fputs("digraph {\n    label=\"", file);
    write_escaped(file, desc->title ? desc->title : "");
    fputs("\";\n    labelloc=t;\n    rankdir=LR;\n    node [shape=box, style=rounded];\n", file);
    for (uint32_t slot = 1; slot < graph->slot_count; slot++) {
        vela_vertex vertex = vela_graph_vertex_at(graph, slot);
        if (vertex.id) {
            write_vertex(graph, desc, file, vertex);
            write_links(graph, desc, file, vertex);
        }
    }
    fputs("}\n", file);
    return (fflush(file) == 0 && !ferror(file)) ||
           vela_fail(error, VELA_ERROR_IO, "cannot write the graph: %s", strerror(errno));
}
