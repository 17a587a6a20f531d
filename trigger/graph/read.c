/* Reads a .trigger file, through the same edits that an editor makes. */
#include <vela/path.h>

#include "assets/identity/disk.h"
#include "trigger/graph/graph.h"

static bool add_include(vela_trigger_graph *graph, const char *path, const void *bytes, size_t size,
                        vela_error *error)
{
    vela_include_entry include = {vela_arena_copy_text(&graph->arena, path, strlen(path)),
                                  vela_arena_copy_text(&graph->arena, bytes, size), size};
    if (!include.path || !include.bytes ||
        !vela_array_reserve(&graph->allocator, &graph->includes, graph->includes.count + 1))
        return vela_fail_memory(error);
    if (!vela_trigger_add_kinds(graph, bytes, size, error))
        return false;
    graph->includes.items[graph->includes.count++] = include;
    return true;
}

static bool read_include(vela_trigger_graph *graph, const char *path, vela_error *error)
{
    vela_source file = {0};
    if (graph->desc.read) {
        const void *bytes = graph->desc.read(graph->desc.user, path, &file.size, error);
        return bytes && add_include(graph, path, bytes, file.size, error);
    }
    const char *own = graph->desc.path ? graph->desc.path : "", *slash = strrchr(own, '/');
    vela_text full = {.allocator = graph->allocator};
    vela_text_printf(&full, "%.*s%s", slash ? (int)(slash + 1 - own) : 0, own, path);
    bool ok =
        (!full.failed || vela_fail_memory(error)) &&
        vela_disk_read(&graph->allocator, full.bytes, VELA_YAML_MOST_BYTES + 1, &file, error) &&
        add_include(graph, path, file.bytes, file.size, error);
    vela_free(&graph->allocator, (void *)file.bytes);
    vela_text_free(&full);
    return ok;
}

bool vela_trigger_include(vela_trigger_graph *graph, const char *path, vela_error *error)
{
    if (!vela_trigger_check_utf8(path, error))
        return false;
    if (path[0] == '/')
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s: give the path from the graph's folder",
                         path);
    return read_include(graph, path, error) || vela_error_prefix(error, "%s", path);
}

const char *vela_trigger_include_at(const vela_trigger_graph *graph, uint32_t position)
{
    return position < graph->includes.count ? graph->includes.items[position].path : NULL;
}

static bool at_line(const vela_yaml *entry, vela_error *error)
{
    return vela_error_prefix(error, "line %u", entry->key_line ? entry->key_line : entry->line);
}

/* Reads one entry of a list or a mapping. `node` is that of the graph, where there is one. */
typedef bool entry_reader(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *entry,
                          vela_error *error);

static bool read_each(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *parent,
                      const char *key, entry_reader *read, vela_error *error)
{
    const vela_yaml *entries = vela_yaml_get(parent, key);
    if (!vela_yaml_expect(entries, strcmp(key, "include") ? VELA_YAML_MAP : VELA_YAML_LIST, error))
        return false;
    for (const vela_yaml *entry = entries ? entries->first : NULL; entry; entry = entry->next)
        if (!read(graph, node, entry, error))
            return false;
    return true;
}

static bool read_path(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *entry,
                      vela_error *error)
{
    (void)node;
    return vela_yaml_expect(entry, VELA_YAML_TEXT, error) &&
           (vela_trigger_include(graph, entry->text, error) || at_line(entry, error));
}

static bool read_variable(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *entry,
                          vela_error *error)
{
    (void)node;
    vela_trigger_variable variable = {entry->key};
    return vela_trigger_read_typed(entry, &variable.type, &variable.initial, error) &&
           (vela_trigger_variable_set(graph, &variable, error) || at_line(entry, error));
}

static bool read_setting(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *entry,
                         vela_error *error)
{
    vela_pin_place place = {node};
    vela_trigger_value value;
    if (!vela_trigger_find_pin(graph, node, entry->key, &place.pin, error))
        return at_line(entry, error);
    const vela_trigger_kind *kind = vela_trigger_node_describe(graph, node)->kind;
    if (!vela_trigger_read_value(entry, kind->pins[place.pin].type, &value, error))
        return vela_trigger_blame(graph, place, error);
    return vela_trigger_node_set(graph, node, entry->key, value, error) || at_line(entry, error);
}

static bool read_node(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *entry,
                      vela_error *error)
{
    const char *kind = NULL, *note = NULL;
    float at[2] = {0};
    if (!vela_yaml_check_keys(entry, "kind at note set from then", error) ||
        !vela_yaml_text(vela_yaml_get(entry, "kind"), &kind, error) ||
        !(kind || vela_yaml_fail(entry, error, "it needs a 'kind'")) ||
        !vela_yaml_text(vela_yaml_get(entry, "note"), &note, error) ||
        !vela_yaml_floats(vela_yaml_get(entry, "at"), 2, 2, at, error))
        return vela_error_prefix(error, "node '%s'", entry->key);
    node = vela_trigger_node_add(graph, kind, entry->key, error);
    if (!node.id ||
        (vela_yaml_get(entry, "at") &&
         !vela_trigger_node_move(graph, node, (vela_vec2){at[0], at[1]}, error)) ||
        (note && !vela_trigger_node_set_note(graph, node, note, error))) {
        vela_error_prefix(error, "node '%s'", entry->key);
        return at_line(entry, error);
    }
    return read_each(graph, node, entry, "set", read_setting, error);
}

/* The one pin of a node that could be the far end of a wire. */
static const char *only_pin(const vela_trigger_kind *kind, bool is_flow)
{
    const char *name = NULL;
    uint32_t count = 0;
    for (const vela_trigger_pin *pin = kind->pins; pin < kind->pins + kind->pin_count; pin++) {
        if (!vela_pin_holds_wire(pin) && (pin->type == VELA_TRIGGER_FLOW) == is_flow) {
            name = pin->name;
            count++;
        }
    }
    return count == 1 ? name : NULL;
}

static bool make_wire(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *entry,
                      bool is_flow, vela_error *error)
{
    vela_pin_place place = {node};
    if (!vela_trigger_find_pin(graph, node, entry->key, &place.pin, error))
        return false;
    int length = (int)strcspn(entry->text, ".");
    vela_vertex other =
        vela_vertex_find_child(graph->structure, (vela_vertex){0}, entry->text, length);
    const char *pin = entry->text + length + 1;
    if (entry->kind != VELA_YAML_TEXT || !length)
        vela_error_set(error, VELA_ERROR_FORMAT, "it takes one wire, as NODE or NODE.PIN");
    else if (!other.id)
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is no node '%.*s'", length, entry->text);
    else if (!entry->text[length] &&
             !(pin = only_pin(vela_trigger_node_describe(graph, other)->kind, is_flow)))
        vela_error_set(error, VELA_ERROR_FORMAT, "'%s' does not have just one %s: write %s.PIN",
                       entry->text, is_flow ? "flow input" : "value output", entry->text);
    else
        return is_flow ? vela_trigger_connect(graph, node, entry->key, other, pin, error)
                       : vela_trigger_connect(graph, other, pin, node, entry->key, error);
    return vela_trigger_blame(graph, place, error);
}

static bool read_source(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *entry,
                        vela_error *error)
{
    return make_wire(graph, node, entry, false, error) || at_line(entry, error);
}

static bool read_target(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *entry,
                        vela_error *error)
{
    return make_wire(graph, node, entry, true, error) || at_line(entry, error);
}

static bool read_wires(vela_trigger_graph *graph, vela_vertex node, const vela_yaml *entry,
                       vela_error *error)
{
    node = vela_graph_find(graph->structure, (vela_vertex){0}, entry->key);
    return read_each(graph, node, entry, "from", read_source, error) &&
           read_each(graph, node, entry, "then", read_target, error);
}

bool vela_trigger_read(vela_trigger_graph *graph, const void *bytes, size_t size, vela_error *error)
{
    vela_arena arena = {.allocator = graph->allocator};
    const vela_yaml *top = vela_yaml_parse(&arena, bytes, size, VELA_TRIGGER_VERSION, error);
    const vela_vertex none = {0};
    bool ok = top && vela_yaml_check_keys(top, "version include variables nodes", error) &&
              read_each(graph, none, top, "include", read_path, error) &&
              read_each(graph, none, top, "variables", read_variable, error) &&
              read_each(graph, none, top, "nodes", read_node, error) &&
              read_each(graph, none, top, "nodes", read_wires, error) &&
              vela_trigger_keep_file(graph, top, bytes, size, error);
    vela_arena_free(&arena);
    return ok;
}
