/* Trigger graphs and their kinds: reading, exporting, and writing back after edits. */
#include "tests/fuzz/targets/targets.h"

#include <vela/trigger_graph.h>

static const void *read_include(void *user, const char *path, size_t *size, vela_error *error)
{
    const fuzz_files *files = user;
    for (const fuzz_file *file = files->items; file < files->items + files->count; file++) {
        *size = file->size;
        if (strcmp(file->name, path) == 0)
            return file->bytes;
    }
    vela_error_set(error, VELA_ERROR_NOT_FOUND, "no such file");
    return NULL;
}

static vela_trigger_graph *read_graph(fuzz_run *run, const void *bytes, size_t size)
{
    vela_trigger_graph_desc desc = {"main.trigger",
                                    bytes,
                                    size,
                                    .read = read_include,
                                    .user = &run->files,
                                    .allocator = run->allocator};
    return vela_trigger_graph_create(&desc, &run->error);
}

/* Moving a node has it written anew, and changes nothing that it does. */
static void rewrite(fuzz_run *run, vela_trigger_graph *graph, const char *code)
{
    const vela_graph *nodes = vela_trigger_graph_structure(graph);
    for (vela_vertex node = vela_vertex_first_child(nodes, (vela_vertex){0}); node.id;
         node = vela_vertex_next_sibling(nodes, node))
        fuzz_require(vela_trigger_node_move(graph, node, (vela_vec2){7, 7}, NULL));
    size_t size;
    const char *text = vela_trigger_graph_text(graph, &size, &run->error);
    if (!fuzz_check(run, text))
        return;
    vela_trigger_graph *again = read_graph(run, text, size);
    fuzz_expect(run, again, "an edited graph reads");
    const char *new_code = vela_trigger_export(again, VELA_TRIGGER_C, "main", &run->error);
    if (!new_code || strcmp(new_code, code) != 0)
        fuzz_fault("a graph that was written anew exports the same", text);
    vela_trigger_graph_destroy(again);
}

static void rename_and_remove(fuzz_run *run, vela_trigger_graph *graph)
{
    const vela_graph *nodes = vela_trigger_graph_structure(graph);
    vela_error *error = &run->error;
    vela_vertex first = vela_vertex_first_child(nodes, (vela_vertex){0});
    fuzz_check(run, vela_trigger_node_remove(graph, vela_vertex_next_sibling(nodes, first), error));
    fuzz_check(run, vela_trigger_node_rename(graph, first, "renamed", error));
    fuzz_check(run, vela_trigger_node_set_note(graph, first, "a: \"note\"\n*/", error));
    fuzz_check(run,
               vela_trigger_node_add(graph, vela_trigger_kind_at(graph, 0)->name, NULL, error).id);
    const vela_trigger_variable *variable = vela_trigger_variable_at(graph, 0);
    if (variable)
        fuzz_check(run, vela_trigger_variable_remove(graph, variable->name, error));
    size_t size;
    const char *text = vela_trigger_graph_text(graph, &size, error);
    if (fuzz_check(run, text)) {
        vela_trigger_graph *again = read_graph(run, text, size);
        fuzz_expect(run, again, "a graph with other nodes reads");
        vela_trigger_graph_destroy(again);
    }
}

bool fuzz_trigger(fuzz_run *run)
{
    const fuzz_file *file = &run->files.items[0];
    vela_trigger_graph *graph = read_graph(run, file->bytes, file->size);
    if (!fuzz_check(run, graph))
        return false;
    fuzz_require(vela_trigger_graph_show(graph, vela_graphviz_viewer(run->sink), NULL));
    fuzz_check(run, vela_trigger_export(graph, VELA_TRIGGER_JAVASCRIPT, "main", &run->error));
    const char *code = vela_trigger_export(graph, VELA_TRIGGER_C, "main", &run->error);
    if (fuzz_check(run, code)) {
        vela_text kept = {0};
        vela_text_append(&kept, code);
        rewrite(run, graph, kept.bytes);
        vela_text_free(&kept);
    }
    rename_and_remove(run, graph);
    vela_trigger_graph_destroy(graph);
    return true;
}
