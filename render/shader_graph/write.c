/* Writes an edited file: the keys that have changed anew, and every other line as it was. */
#include "render/shader_graph/graph.h"

typedef struct writer {
    const vela_shader_graph *graph;
    const vela_shader_list *list;
    const vela_shader_parameter *changed;
    const char *newline;
} writer;

static void write_numbers(vela_text *out, const float *numbers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char text[VELA_NUMBER_SIZE];
        vela_format_number(text, numbers[i], true);
        vela_text_printf(out, "%s%s", i ? ", " : count > 1 ? "[" : "", text);
    }
    vela_text_append(out, count > 1 ? "]" : "");
}

static void write_place(vela_text *out, const char *before, vela_vec2 position)
{
    vela_text_append(out, before);
    write_numbers(out, (float[]){position.x, position.y}, 2);
}

/* A wire to a parameter that its file no longer has could not be taken away otherwise. */
static bool is_needed(const vela_shader_entry *entry, vela_entry_wire wire)
{
    for (uint32_t i = 0; entry->program && i < entry->program->modules.count; i++) {
        const vela_module *module = entry->program->modules.items[i];
        for (uint32_t port = 0; port < module->port_count; port++)
            if (!strcmp(module->ports[port].name, wire.own))
                return strcmp(wire.own, wire.value) != 0;
    }
    return !entry->program;
}

static void write_modules(const writer *self, vela_text *out)
{
    vela_text_printf(out, "modules:%s", self->newline);
    for (uint32_t i = 1; i + 1 < self->list->count; i++) {
        const vela_shader_entry *entry = &self->list->entries[i];
        bool is_mapping = entry->is_placed || entry->wire_count, has_wires = false;
        vela_text_append(out, is_mapping ? "  - {file: " : "  - ");
        vela_yaml_write_path(out, entry->file, false);
        if (entry->is_placed)
            write_place(out, ", at: ", entry->position);
        for (uint32_t wire = 0; wire < entry->wire_count; wire++) {
            if (!is_needed(entry, entry->wires[wire]))
                continue;
            vela_text_printf(out, "%s%s: %s", has_wires ? ", " : ", wires: {",
                             entry->wires[wire].own, entry->wires[wire].value);
            has_wires = true;
        }
        vela_text_printf(out, "%s%s%s", has_wires ? "}" : "", is_mapping ? "}" : "", self->newline);
    }
}

static void write_ends(const writer *self, vela_text *out)
{
    const vela_shader_entry *mesh = self->list->entries, *output = mesh + self->list->count - 1;
    if (!mesh->is_placed || !output->is_placed)
        return;
    write_place(out, "ends: {mesh: ", mesh->position);
    write_place(out, ", output: ", output->position);
    vela_text_printf(out, "}%s", self->newline);
}

/* A file that could not be read may declare anything. */
static bool may_declare(const vela_shader_list *list, const char *name)
{
    for (uint32_t i = 1; i + 1 < list->count; i++)
        if (!list->entries[i].program || vela_program_declaration(list->entries[i].program, name))
            return true;
    return false;
}

static void write_value(const writer *self, vela_text *out, const vela_shader_parameter *value)
{
    if (!value->count || !may_declare(self->list, value->name))
        return;
    if (!out->length)
        vela_text_printf(out, "values:%s", self->newline);
    vela_text_append(out, "  ");
    vela_yaml_write_path(out, value->name, false);
    vela_text_append(out, ": ");
    write_numbers(out, value->numbers, value->count);
    vela_text_append(out, self->newline);
}

static void write_values(const writer *self, vela_text *out)
{
    const vela_yaml *values = vela_yaml_get(self->graph->top, "values");
    const vela_shader_parameter *changed = self->changed;
    for (const vela_yaml *item = values ? values->first : NULL; item; item = item->next) {
        vela_shader_parameter value = {item->key};
        if (changed && !strcmp(changed->name, item->key)) {
            write_value(self, out, changed);
            changed = NULL;
        } else if (vela_read_numbers(item, VELA_COUNT_OF(value.numbers), value.numbers,
                                     &value.count, NULL)) {
            write_value(self, out, &value);
        }
    }
    if (changed)
        write_value(self, out, changed);
}

static bool drops_value(const writer *self)
{
    const vela_yaml *values = vela_yaml_get(self->graph->top, "values");
    for (const vela_yaml *item = values ? values->first : NULL; item; item = item->next)
        if (!may_declare(self->list, item->key))
            return true;
    return false;
}

static const char *next_line(const char *at)
{
    at += strcspn(at, "\r\n");
    return at + (*at != 0) + !strncmp(at, "\r\n", 2);
}

/* Where a key's lines end. Blank lines and comments before the next are not among them. */
static const char *end_of(const writer *self, const vela_yaml *item)
{
    const char *at = vela_shader_graph_line(self->graph, item->key_line), *end = at;
    const char *limit =
        vela_shader_graph_line(self->graph, item->next ? item->next->key_line : UINT32_MAX);
    for (; at < limit; at = next_line(at))
        if (!strchr("#\r\n", at[strspn(at, " \t")]) && strncmp(at, "...", 3) != 0)
            end = next_line(at);
    return end;
}

static void write_comments(const writer *self, vela_text *out, const char *start, const char *end)
{
    for (const char *at = start; at < end; at++) {
        if (*at != '#' || !strchr(" \t\r\n", at[-1]))
            continue;
        size_t length = strcspn(at, "\r\n");
        vela_text_printf(out, "%.*s%s", (int)length, at, self->newline);
        at += length;
    }
}

static void end_line(const writer *self, vela_text *out)
{
    if (out->length && !strchr("\r\n", out->bytes[out->length - 1]))
        vela_text_append(out, self->newline);
}

typedef struct section {
    const char *key;
    void (*write)(const writer *self, vela_text *out);
    bool is_due;
} section;

static void write_section(const writer *self, section *which, vela_text *out)
{
    vela_text lines = {out->allocator};
    which->write(self, &lines);
    which->is_due = false;
    vela_text_append(out, lines.length ? lines.bytes : "");
    out->failed |= lines.failed;
    vela_text_free(&lines);
}

const char *vela_shader_graph_write(vela_shader_graph *graph, const vela_shader_list *list,
                                    const vela_shader_parameter *changed, vela_error *error)
{
    writer self = {graph, list, changed, strstr(graph->text, "\r\n") ? "\r\n" : "\n"};
    section sections[] = {{"modules", write_modules, !changed},
                          {"ends", write_ends, !changed},
                          {"values", write_values, changed || drops_value(&self)}};
    section *last = sections + VELA_COUNT_OF(sections);
    vela_text *out = &graph->edited;
    out->length = out->failed = 0;
    const char *copied = graph->text;
    for (const vela_yaml *item = graph->top->first; item; item = item->next) {
        const char *start = vela_shader_graph_line(graph, item->key_line),
                   *end = end_of(&self, item);
        section *which = sections;
        while (which < last && !(which->is_due && !strcmp(which->key, item->key)))
            which++;
        vela_text_append_bytes(out, copied, (size_t)((which < last ? start : end) - copied));
        if (which < last) {
            write_comments(&self, out, start + 1, end);
            write_section(&self, which, out);
        }
        copied = end;
    }
    for (section *which = sections; which < last; which++) {
        if (which->is_due) {
            end_line(&self, out);
            write_section(&self, which, out);
        }
    }
    vela_text_append(out, copied);
    /* A file's name need not be text that YAML can hold. */
    vela_arena arena = {out->allocator};
    bool ok = out->failed ? vela_fail_memory(error)
                          : vela_yaml_parse(&arena, out->bytes, out->length, VELA_EFFECT_VERSION,
                                            error) != NULL;
    vela_arena_free(&arena);
    return ok ? out->bytes : NULL;
}
