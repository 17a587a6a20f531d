#include <vela/graphviz.h>

#include "base/containers/text.h"
#include "graph/graph.h"

#include <errno.h>
#include <string.h>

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

void vela_vertex_caption(const vela_graph *graph, const vela_graph_legend *legend,
                         vela_vertex vertex, char text[VELA_GRAPH_CAPTION_SIZE])
{
    const size_t size = VELA_GRAPH_CAPTION_SIZE;
    *text = 0;
    if (!vela_vertex_exists(graph, vertex))
        return;
    if (legend->describe)
        legend->describe(legend->user, vertex, text, size / 2);
    size_t length = strlen(text);
    const char *separator = length ? "\n(" : "(";
    for (uint32_t i = 0; i < graph->components.all.count && length < size; i++) {
        const vela_store *store = graph->components.all.items[i];
        if (vela_store_position(store, vela_vertex_index(vertex))) {
            length += snprintf(text + length, size - length, "%s%s", separator, store->desc.name);
            separator = ", ";
        }
    }
    if (*separator == ',' && length < size)
        snprintf(text + length, size - length, ")");
}

static void write_vertex(const vela_graph *graph, const vela_graph_legend *legend, FILE *file,
                         vela_vertex vertex)
{
    const char *name = vela_vertex_name(graph, vertex);
    char caption[VELA_GRAPH_CAPTION_SIZE];
    vela_vertex_caption(graph, legend, vertex, caption);

    fprintf(file, "    v%u [label=\"", vela_vertex_index(vertex));
    write_escaped(file, name);
    if (!*name && !*caption)
        fprintf(file, "#%u", vela_vertex_index(vertex));
    if (*name && *caption)
        fputs("\\n", file);
    write_escaped(file, caption);
    fputs("\"];\n", file);
}

static void write_links(const vela_graph *graph, const vela_graph_legend *legend, FILE *file,
                        vela_vertex vertex)
{
    uint32_t index = vela_vertex_index(vertex);
    vela_vertex child = vela_vertex_first_child(graph, vertex);
    for (; child.id; child = vela_vertex_next_sibling(graph, child))
        fprintf(file, "    v%u -> v%u [arrowhead=none, color=gray50];\n", index,
                vela_vertex_index(child));
    for (vela_edge edge = vela_edges(graph, vertex, VELA_OUT); vela_edge_next(&edge);) {
        fprintf(file, "    v%u -> v%u", index, vela_vertex_index(edge.to));
        if (edge.kind < legend->edge_kind_count && legend->edge_kinds[edge.kind]) {
            fputs(" [label=\"", file);
            write_escaped(file, legend->edge_kinds[edge.kind]);
            fputs("\"]", file);
        }
        fputs(";\n", file);
    }
}

static bool write_graph(void *file, const vela_graph *graph, const vela_graph_legend *legend,
                        vela_error *error)
{
    fputs("digraph {\n    label=\"", file);
    write_escaped(file, legend->title ? legend->title : "");
    fputs("\";\n    labelloc=t;\n    rankdir=LR;\n    node [shape=box, style=rounded];\n", file);
    for (uint32_t slot = 1; slot < graph->slot_count; slot++) {
        vela_vertex vertex = vela_graph_vertex_at(graph, slot);
        if (vertex.id) {
            write_vertex(graph, legend, file, vertex);
            write_links(graph, legend, file, vertex);
        }
    }
    fputs("}\n", file);
    return (fflush(file) == 0 && !ferror(file)) ||
           vela_fail(error, VELA_ERROR_IO, "cannot write the graph: %s", strerror(errno));
}

vela_graph_viewer vela_graphviz_viewer(FILE *file)
{
    return (vela_graph_viewer){write_graph, file};
}

bool vela_graph_show(const vela_graph *graph, const vela_graph_legend *legend,
                     vela_graph_viewer viewer, vela_error *error)
{
    return viewer.view(viewer.user, graph, legend ? legend : &(vela_graph_legend){0}, error);
}
