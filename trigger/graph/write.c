/* Writes a .trigger file, and keeps the lines of the entries that have not changed. */
#include <vela/path.h>

#include "assets/identity/write.h"
#include "base/containers/hash.h"
#include "trigger/graph/graph.h"

static const char *const section_keys[] = {"version", "include", "variables", "nodes"};

typedef enum writing {
    WRITE_PLAINLY,
    WRITE_TO_REMEMBER, /* Plainly, and each entry notes that as its meaning. */
    WRITE_WITH_KEPT,
} writing;

typedef struct writer {
    vela_trigger_graph *graph;
    writing how;
    vela_text out, entry;
} writer;

/* Moves the entry that has been built to the file, or else the lines that it was read from. */
static void finish_entry(writer *to, vela_kept_lines *kept)
{
    const char *text = to->entry.bytes;
    if (to->entry.failed) {
        to->out.failed = true;
        return;
    }
    if (to->how == WRITE_TO_REMEMBER &&
        !(kept->meaning = vela_arena_copy_text(&to->graph->arena, text, to->entry.length)))
        to->out.failed = true;
    if (to->how == WRITE_WITH_KEPT && kept->lines) {
        vela_text_append(&to->out, kept->comment);
        text = strcmp(kept->meaning, text) ? text : kept->lines;
    }
    vela_text_append(&to->out, text);
    to->entry.length = 0;
}

static void write_pins(writer *to, vela_vertex node, const char *key, int indent)
{
    const vela_trigger_node *shown = vela_trigger_node_describe(to->graph, node);
    bool is_setting = !strcmp(key, "set"), is_flow = !strcmp(key, "then"), is_open = false;
    for (uint32_t i = 0; i < shown->kind->pin_count; i++) {
        const vela_trigger_pin *pin = &shown->kind->pins[i];
        if (!vela_pin_holds_wire(pin) || pin->is_output != is_flow)
            continue;
        vela_pin_place far = vela_trigger_follow(to->graph, (vela_pin_place){node, i});
        if (is_setting ? vela_trigger_same_value(pin->type, shown->values[i], pin->initial)
                       : !far.node.id)
            continue;
        if (is_open)
            vela_text_printf(&to->entry, ", %s: ", pin->name);
        else
            vela_text_printf(&to->entry, "%*s%s: {%s: ", indent, "", key, pin->name);
        is_open = true;
        if (is_setting)
            vela_trigger_write_value(&to->entry, pin->type, shown->values[i]);
        else
            vela_text_printf(
                &to->entry, "%s.%s", vela_vertex_name(to->graph->structure, far.node),
                vela_trigger_node_describe(to->graph, far.node)->kind->pins[far.pin].name);
    }
    if (is_open)
        vela_text_append(&to->entry, "}\n");
}

static void write_node(writer *to, vela_vertex node, int indent)
{
    vela_node_entry *entry = vela_trigger_entry(to->graph, node, NULL);
    vela_text *out = &to->entry;
    vela_text_printf(out, "%*s%s:\n%*skind: %s\n", indent, "",
                     vela_vertex_name(to->graph->structure, node), 2 * indent, "",
                     entry->kind->shown.name);
    if (entry->shown.is_placed) {
        vela_text_printf(out, "%*sat: [", 2 * indent, "");
        vela_trigger_write_number(out, entry->shown.position.x, true);
        vela_text_append(out, ", ");
        vela_trigger_write_number(out, entry->shown.position.y, true);
        vela_text_append(out, "]\n");
    }
    if (entry->shown.note[0]) {
        vela_text_printf(out, "%*snote: ", 2 * indent, "");
        vela_trigger_write_quoted(out, entry->shown.note, false);
        vela_text_append(out, "\n");
    }
    write_pins(to, node, "set", 2 * indent);
    write_pins(to, node, "from", 2 * indent);
    write_pins(to, node, "then", 2 * indent);
    finish_entry(to, &entry->kept);
}

/* Returns the indent of its entries. */
static int start_section(writer *to, vela_section section)
{
    vela_text_printf(&to->entry, "%s:\n", section_keys[section]);
    finish_entry(to, &to->graph->file.sections[section]);
    return to->graph->file.indents[section] && to->how != WRITE_PLAINLY
               ? to->graph->file.indents[section]
               : 2;
}

/* The caller frees the text. */
static vela_text write_file(vela_trigger_graph *graph, writing how)
{
    writer to = {graph, how, {.allocator = graph->allocator}, {.allocator = graph->allocator}};
    vela_text_printf(&to.entry, "version: %d\n", VELA_TRIGGER_VERSION);
    finish_entry(&to, &graph->file.sections[VELA_SECTION_VERSION]);
    if (graph->includes.count) {
        for (uint32_t i = 0; i < graph->includes.count; i++) {
            vela_text_append(&to.entry, i ? ", " : "include: [");
            vela_trigger_write_quoted(&to.entry, graph->includes.items[i].path, false);
        }
        vela_text_append(&to.entry, "]\n");
        finish_entry(&to, &graph->file.sections[VELA_SECTION_INCLUDE]);
    }
    int indent = start_section(&to, VELA_SECTION_VARIABLES);
    for (uint32_t i = 0; i < graph->variables.count; i++) {
        vela_variable_entry *variable = graph->variables.items[i];
        vela_text_printf(&to.entry, "%*s%s: [%s, ", indent, "", variable->shown.name,
                         vela_trigger_type_name(variable->shown.type));
        vela_trigger_write_value(&to.entry, variable->shown.type, variable->shown.initial);
        vela_text_append(&to.entry, "]\n");
        finish_entry(&to, &variable->kept);
    }
    indent = start_section(&to, VELA_SECTION_NODES);
    VELA_EACH_TRIGGER_NODE(graph, node)
    {
        write_node(&to, node, indent);
    }
    if (how == WRITE_WITH_KEPT && graph->file.trailer)
        vela_text_append(&to.out, graph->file.trailer);
    vela_text_free(&to.entry);
    return to.out;
}

/* Cuts a file into entries, in order. Lines are numbered from one. */
typedef struct cutter {
    vela_trigger_graph *graph;
    VELA_ARRAY(const char *) starts; /* Of each line, and then of the end. */
    vela_kept_lines *open;           /* The entry that began at `line`. */
    uint32_t line;
    const char *comment; /* What lay after the entry last closed. */
    bool failed;
} cutter;

static const char *copy_lines(cutter *in, uint32_t first, uint32_t end)
{
    const char *start = in->starts.items[first - 1];
    const char *copy =
        vela_arena_copy_text(&in->graph->arena, start, in->starts.items[end - 1] - start);
    in->failed |= !copy;
    return copy;
}

/* Ends the open entry before the blank lines and comments that lead up to `line`. */
static void cut(cutter *in, uint32_t line, vela_kept_lines *next)
{
    line = VELA_MAX(VELA_MIN(line, in->starts.count), in->line);
    uint32_t end = line;
    for (; end > in->line + !!in->open; end--) {
        const char *text = in->starts.items[end - 2];
        if (in->open && !strchr("#\n", text[strspn(text, " \t")]))
            break;
    }
    if (in->open)
        in->open->lines = copy_lines(in, in->line, end);
    in->comment = copy_lines(in, end, line);
    if (next)
        next->comment = in->comment;
    in->open = next;
    in->line = line;
}

static void cut_section(cutter *in, const vela_yaml *map)
{
    vela_trigger_graph *graph = in->graph;
    vela_section section = 0;
    while (section < VELA_SECTION_NODES && strcmp(section_keys[section], map->key) != 0)
        section++;
    cut(in, map->key_line, &graph->file.sections[section]);
    if (section < VELA_SECTION_VARIABLES || map->kind != VELA_YAML_MAP)
        return;
    if (map->line == map->key_line) { /* It is in braces, to which no lines can be added. */
        in->open = NULL;
        in->line = map->next ? map->next->key_line : in->starts.count;
        in->line = VELA_MIN(in->line, in->starts.count);
        return;
    }
    uint32_t position = 0;
    for (const vela_yaml *entry = map->first; entry; entry = entry->next) {
        vela_vertex node = vela_graph_find(graph->structure, (vela_vertex){0}, entry->key);
        cut(in, entry->key_line,
            section == VELA_SECTION_NODES ? &vela_trigger_entry(graph, node, NULL)->kept
                                          : &graph->variables.items[position++]->kept);
        graph->file.indents[section] = (int)strspn(in->starts.items[in->line - 1], " ");
    }
}

static bool cut_file(vela_trigger_graph *graph, const vela_yaml *top, const char *text)
{
    cutter in = {graph, .line = 1};
    for (const char *at = text; at && !in.failed; at = *at ? strchr(at, '\n') + 1 : NULL)
        in.failed = !vela_array_push(&graph->allocator, &in.starts, at);
    for (const vela_yaml *map = top->first; map && !in.failed; map = map->next)
        cut_section(&in, map);
    if (!in.failed)
        cut(&in, in.starts.count, NULL);
    graph->file.trailer = in.comment;
    vela_array_free(&graph->allocator, &in.starts);
    return !in.failed;
}

static bool remember(vela_trigger_graph *graph)
{
    vela_text entries = write_file(graph, WRITE_TO_REMEMBER),
              whole = write_file(graph, WRITE_PLAINLY);
    bool ok = !entries.failed && !whole.failed &&
              (graph->file.whole.meaning =
                   vela_arena_copy_text(&graph->arena, whole.bytes, whole.length));
    vela_text_free(&entries);
    vela_text_free(&whole);
    return ok;
}

bool vela_trigger_keep_file(vela_trigger_graph *graph, const vela_yaml *top, const char *bytes,
                            size_t size, vela_error *error)
{
    char *lines = vela_allocate(&graph->allocator, size + 2, 1);
    if (!lines)
        return vela_fail_memory(error);
    size_t length = 0;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != '\r')
            lines[length++] = bytes[i];
    graph->file.has_returns = length < size;
    if (!length || lines[length - 1] != '\n')
        lines[length++] = '\n';
    lines[length] = 0;
    graph->file.size = size;
    graph->file.hash = vela_hash_bytes(bytes, size);
    bool is_utf16 = memchr(bytes, 0, size);
    bool ok = (graph->file.whole.lines = vela_arena_copy_text(&graph->arena, bytes, size)) &&
              (is_utf16 || cut_file(graph, top, lines)) && remember(graph);
    vela_free(&graph->allocator, lines);
    return ok || vela_fail_memory(error);
}

static const void *recall_include(void *user, const char *path, size_t *size, vela_error *error)
{
    const vela_trigger_graph *graph = user;
    for (uint32_t i = 0; i < graph->includes.count; i++) {
        if (!strcmp(graph->includes.items[i].path, path)) {
            *size = graph->includes.items[i].size;
            return graph->includes.items[i].bytes;
        }
    }
    vela_error_set(error, VELA_ERROR_NOT_FOUND, "the graph does not include it");
    return NULL;
}

/* YAML has layouts that lines do not follow, so the patchwork is read again before it is trusted.
 * Fails only if memory is short. */
static bool compare_meaning(const vela_trigger_graph *graph, const vela_text *patched,
                            const vela_text *plain, bool *is_same)
{
    vela_error fault = {0};
    vela_trigger_graph_desc desc = graph->desc;
    desc.bytes = patched->bytes;
    desc.size = patched->length;
    desc.read = recall_include;
    desc.user = (void *)graph;
    vela_trigger_graph *read = vela_trigger_graph_create(&desc, &fault);
    *is_same = read && !strcmp(read->file.whole.meaning, plain->bytes);
    vela_trigger_graph_destroy(read);
    return fault.code != VELA_ERROR_MEMORY;
}

static bool write_edited(vela_trigger_graph *graph, const vela_text *plain)
{
    vela_text patched = write_file(graph, WRITE_WITH_KEPT);
    bool is_same = false;
    bool ok = !patched.failed && compare_meaning(graph, &patched, plain, &is_same);
    for (const char *line = is_same ? patched.bytes : plain->bytes; ok && *line;) {
        size_t length = strcspn(line, "\n");
        vela_text_append_bytes(&graph->given, line, length);
        vela_text_append(&graph->given, graph->file.has_returns ? "\r\n" : "\n");
        line += length + 1;
    }
    vela_text_free(&patched);
    return ok;
}

const char *vela_trigger_graph_text(vela_trigger_graph *graph, size_t *size, vela_error *error)
{
    vela_text plain = write_file(graph, WRITE_PLAINLY);
    const vela_kept_lines *whole = &graph->file.whole;
    graph->given.length = 0;
    graph->given.failed = plain.failed;
    if (!plain.failed && whole->lines && !strcmp(whole->meaning, plain.bytes))
        vela_text_append_bytes(&graph->given, whole->lines, graph->file.size);
    else if (!plain.failed && !write_edited(graph, &plain))
        graph->given.failed = true;
    vela_text_free(&plain);
    if (graph->given.failed) {
        vela_fail_memory(error);
        return NULL;
    }
    if (graph->given.length > VELA_YAML_MOST_BYTES) {
        vela_error_set(error, VELA_ERROR_LIMIT,
                       "the file would have %zu bytes, and the limit is %d", graph->given.length,
                       VELA_YAML_MOST_BYTES);
        return NULL;
    }
    if (size)
        *size = graph->given.length;
    return graph->given.bytes;
}

static bool check_unchanged(const vela_trigger_graph *graph, const char *path, vela_error *error)
{
    vela_source file = {0};
    bool ok =
        vela_disk_read(&graph->allocator, path, VELA_YAML_MOST_BYTES + 1, &file, error) &&
        (vela_hash_bytes(file.bytes, file.size) == graph->file.hash ||
         vela_fail(error, VELA_ERROR_EXISTS, "it holds something that this graph has not read"));
    vela_free(&graph->allocator, (void *)file.bytes);
    return ok;
}

bool vela_trigger_graph_save(vela_trigger_graph *graph, const char *path, bool overwrite,
                             vela_error *error)
{
    vela_bytes text = {0};
    bool exists = vela_disk_look(path, NULL) != VELA_ENTRY_NONE;
    if (!(text.bytes = vela_trigger_graph_text(graph, &text.size, error)) ||
        (exists && !overwrite && !check_unchanged(graph, path, error)) ||
        !vela_disk_write(path, &text, 1, exists || overwrite ? VELA_WRITE_REPLACE : VELA_WRITE_NEW,
                         error))
        return vela_error_prefix(error, "%s", path);
    graph->file.hash = vela_hash_bytes(text.bytes, text.size);
    return true;
}
