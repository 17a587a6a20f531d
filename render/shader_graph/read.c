/* Makes a graph from a file's text. */
#include "render/shader_graph/graph.h"

static bool read_file(void *user, const char *name, const char **text, size_t *size,
                      vela_error *error)
{
    vela_shader_graph *graph = user;
    vela_source own = {(const uint8_t *)graph->text, graph->size};
    const vela_source *source =
        strcmp(name, graph->name) != 0 ? vela_import_read(&graph->import, name, error) : &own;
    return source && vela_effect_text_of(source, name, text, size, error);
}

static vela_program start_program(vela_shader_graph *graph)
{
    return (vela_program){{graph->arena.allocator}, graph->name, "", read_file, graph};
}

bool vela_shader_entry_read(vela_shader_graph *graph, vela_shader_entry *entry, vela_error *error)
{
    vela_program started = start_program(graph);
    vela_program *program = vela_arena_copy(&graph->arena, &started, 1, sizeof started);
    if (!program || !vela_array_push(&graph->arena.allocator, &graph->programs, program))
        return vela_fail_memory(error);
    vela_error fault;
    const char *name = vela_program_resolve(program, graph->name, entry->file, &fault);
    if (name && vela_program_add_listed(program, name, &fault) &&
        (program->modules.count || vela_fail(&fault, VELA_ERROR_FORMAT, "%s has no modules", name)))
        entry->program = program;
    else if (fault.code != VELA_ERROR_MEMORY)
        entry->fault = vela_arena_copy_text(&graph->arena, fault.message, strlen(fault.message));
    return entry->program || entry->fault || vela_fail_memory(error);
}

static bool read_entry(vela_shader_graph *graph, const vela_yaml *item, vela_error *error)
{
    vela_listing listing;
    if (!vela_read_listing(item, &listing, error))
        return false;
    uint32_t count = listing.wires ? listing.wires->count : 0;
    vela_entry_wire *wires = vela_arena_allocate(&graph->arena, count + 1, sizeof *wires);
    if (!wires)
        return vela_fail_memory(error);
    vela_shader_entry *entry = &graph->list.entries[graph->list.count++];
    *entry = (vela_shader_entry){
        listing.file->text, {listing.at[0], listing.at[1]}, listing.is_placed, wires, count};
    for (const vela_yaml *wire = count ? listing.wires->first : NULL; wire; wire = wire->next)
        *wires++ = (vela_entry_wire){wire->key, wire->text};
    return vela_shader_entry_read(graph, entry, error);
}

static bool read_end(vela_shader_graph *graph, const char *key, vela_error *error)
{
    const vela_yaml *ends = vela_yaml_get(graph->top, "ends");
    if (!vela_yaml_expect(ends, VELA_YAML_MAP, error))
        return false;
    const vela_yaml *place = vela_yaml_get(ends, key);
    float at[2] = {0};
    bool ok = vela_yaml_floats(place, 2, 2, at, error);
    graph->list.entries[graph->list.count++] = (vela_shader_entry){NULL, {at[0], at[1]}, place};
    return ok;
}

const char *vela_shader_graph_line(const vela_shader_graph *graph, uint32_t line)
{
    const char *at = graph->text + (strncmp(graph->text, "\xef\xbb\xbf", 3) != 0 ? 0 : 3);
    for (; *at && line > 1; at++)
        line -= *at == '\n' || (*at == '\r' && at[1] != '\n');
    return at;
}

/* An edit replaces the lines of a key, and so must know them. */
static bool check_lines(const vela_shader_graph *graph, vela_error *error)
{
    for (const vela_yaml *item = graph->top->first; item; item = item->next)
        if (strncmp(vela_shader_graph_line(graph, item->key_line), item->key, strlen(item->key)) !=
            0)
            return vela_yaml_fail(item, error, "to be edited, '%s' must start its line", item->key);
    return true;
}

static bool read_list(vela_shader_graph *graph, vela_error *error)
{
    const char *text;
    size_t size;
    if (!read_file(graph, graph->name, &text, &size, error) ||
        !(graph->top = vela_yaml_parse(&graph->arena, text, size, VELA_EFFECT_VERSION, error)))
        return false;
    const vela_yaml *modules = vela_yaml_get(graph->top, "modules");
    if (!modules)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED, "it lists no modules, and so is no graph");
    if (!vela_yaml_expect(modules, VELA_YAML_LIST, error) ||
        !vela_yaml_expect(vela_yaml_get(graph->top, "values"), VELA_YAML_MAP, error) ||
        !check_lines(graph, error))
        return false;
    if (modules->count > VELA_MAX_SHADER_NODES - 2)
        return vela_fail(error, VELA_ERROR_LIMIT, "to be edited, a graph may list %d files",
                         VELA_MAX_SHADER_NODES - 2);
    bool ok = read_end(graph, "mesh", error);
    for (const vela_yaml *item = modules->first; ok && item; item = item->next)
        ok = read_entry(graph, item, error);
    return ok && read_end(graph, "output", error);
}

static bool read_graph(vela_shader_graph *graph, vela_error *error)
{
    if (!read_list(graph, error))
        return false;
    graph->whole = start_program(graph);
    if (!vela_program_read(&graph->whole, graph->name, false, &graph->fault) &&
        graph->fault.code == VELA_ERROR_MEMORY)
        return vela_fail_memory(error);
    return vela_shader_list_wire(graph, &graph->list, &graph->arena, graph->nodes, error);
}

vela_shader_graph *vela_shader_graph_create(const vela_assets *assets, const char *path,
                                            const char *text, size_t size, vela_error *error)
{
    vela_path clean;
    if (!vela_path_resolve("/", path, &clean, error))
        return NULL;
    if (!strchr(clean.text, '/')) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a shader graph needs the path of a file");
        return NULL;
    }
    vela_shader_graph *graph = vela_allocate_zeroed(&assets->allocator, 1, sizeof *graph);
    if (!graph) {
        vela_fail_memory(error);
        return NULL;
    }
    graph->arena.allocator = graph->edited.allocator = assets->allocator;
    bool ok = vela_import_start(assets, clean.text, (vela_importer){0}, &graph->import);
    graph->import.budget = &graph->budget;
    graph->import.memory.arena.allocator = assets->allocator;
    graph->name = ok ? strrchr(graph->import.path, '/') + 1 : NULL;
    graph->text = vela_arena_copy_text(&graph->arena, text, size);
    graph->size = size;
    if (ok && graph->text ? read_graph(graph, error) : vela_fail_memory(error))
        return graph;
    vela_error_prefix(error, "%s", path);
    vela_shader_graph_destroy(graph);
    return NULL;
}

void vela_shader_graph_destroy(vela_shader_graph *graph)
{
    if (!graph)
        return;
    vela_allocator allocator = graph->arena.allocator;
    for (uint32_t i = 0; i < graph->programs.count; i++)
        vela_program_free(graph->programs.items[i]);
    vela_array_free(&allocator, &graph->programs);
    vela_program_free(&graph->whole);
    vela_import_free(&graph->import);
    vela_text_free(&graph->edited);
    vela_arena_free(&graph->arena);
    vela_free(&allocator, graph);
}

const vela_shader_node *vela_shader_graph_nodes(const vela_shader_graph *graph, uint32_t *count)
{
    *count = graph->list.count;
    return graph->nodes;
}

static bool names_file(const char *message, const char *name)
{
    while (!strncmp(name, "../", 3))
        name += 3;
    for (const char *at = message; (at = strstr(at, name)); at++)
        if ((at == message || at[-1] == '/' || at[-1] == ' ' || *at == '/') &&
            at[strlen(name)] == ':')
            return true;
    return false;
}

uint32_t vela_shader_graph_blame(const vela_shader_graph *graph, const char *message)
{
    for (uint32_t node = 0; node < graph->list.count; node++) {
        const vela_program *program = graph->list.entries[node].program;
        for (uint32_t i = 0; program && i < program->files.count; i++)
            if (names_file(message, program->files.items[i]->name))
                return node;
    }
    return graph->list.count - 1;
}

const char *vela_shader_library_at(uint32_t position)
{
    static const char *const files[] = {
        "vela/tint.glsl",      "vela/checker.glsl", "vela/rim.glsl",    "vela/wave.glsl",
        "vela/surface.shader", "vela/finish.glsl",  "vela/layers.glsl", "vela/pbr.glsl",
        "vela/toon.glsl",      "vela/output.glsl",  "vela/defer.glsl"};
    return position < VELA_COUNT_OF(files) ? files[position] : NULL;
}
