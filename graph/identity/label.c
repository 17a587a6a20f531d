#include "graph/identity/label.h"

#include <vela/path.h>

#include "graph/graph.h"

#include <stdio.h>

vela_label vela_label_of(const vela_graph *graph, vela_vertex vertex)
{
    vela_label label;
    const char *name = vela_vertex_name(graph, vertex);
    size_t length = vela_vertex_path(graph, vertex, label.text, sizeof label.text);
    if (length > 0 && length < sizeof label.text)
        return label;
    if (name && *name && strlen(name) < sizeof label.text)
        snprintf(label.text, sizeof label.text, "%s", name);
    else
        snprintf(label.text, sizeof label.text, "vertex %u", vela_vertex_index(vertex));
    return label;
}

void vela_report_cycle(const vela_graph *graph, const char *lead, const uint32_t *slots,
                       uint32_t count, vela_error *error)
{
    enum {
        MOST_LISTED = 12
    };
    if (!error)
        return;
    vela_error_set(error, VELA_ERROR_CYCLE, "%s: ", lead);
    for (uint32_t i = 0; i < VELA_MIN(count, MOST_LISTED); i++)
        vela_error_set(error, VELA_ERROR_CYCLE, "%s%s -> ", error->message,
                       vela_label_of(graph, vela_vertex_in(graph, slots[i])).text);
    if (count > MOST_LISTED)
        vela_error_set(error, VELA_ERROR_CYCLE, "%s(%u more) -> ", error->message,
                       count - MOST_LISTED);
    vela_error_set(error, VELA_ERROR_CYCLE, "%s%s", error->message,
                   vela_label_of(graph, vela_vertex_in(graph, slots[0])).text);
}

void vela_report_handle(vela_vertex vertex, vela_error *error)
{
    if (vertex.id)
        vela_error_set(error, VELA_ERROR_HANDLE,
                       "vertex %u was removed, or belongs to another graph",
                       vela_vertex_index(vertex));
    else
        vela_error_set(error, VELA_ERROR_HANDLE, "the vertex is null");
}

void vela_report_trait(vela_trait trait, vela_error *error)
{
    static const char *const names[] = {"NAMED", "OWNERSHIP", "ADDRESSABLE",
                                        "UUID",  "COMPONENT", "POLYMORPHIC"};
    vela_error_set(error, VELA_ERROR_ARGUMENT, "the graph lacks VELA_TRAIT_%s",
                   names[__builtin_ctz(trait)]);
}
