/* Writes a function for each way into a node that can be reached. Each first works out, once, the
 * pure nodes that its inputs come from. */
#include "trigger/export/export.h"

#include "base/containers/hash.h"

enum {
    MOST_CODE = 16 << 20,
    EXPORT_VERSION = 1, /* Raise it with any change to what this folder writes. */
};

typedef struct node_marks {
    uint64_t queued;          /* Bits: the code that has a function, or is to have. */
    uint32_t function, known; /* The outputs that the function of that number has worked out. */
} node_marks;

typedef struct exporter {
    vela_export parts;
    const vela_trigger_graph *graph;
    node_marks *marks;                /* By the index of the vertex. */
    VELA_ARRAY(vela_pin_place) queue; /* Each `pin` is a position in the kind's code. */
    uint32_t function;
    vela_text reread;
    vela_error *error;
} exporter;

static const vela_kind_entry *kind_of(const exporter *to, vela_vertex node)
{
    return vela_trigger_entry(to->graph, node, NULL)->kind;
}

static const char *name_of(exporter *to, vela_pin_place place)
{
    const char *pin = place.pin == VELA_CODE_START ? "start"
                      : place.pin == VELA_CODE_TICK
                          ? "tick"
                          : kind_of(to, place.node)->shown.pins[place.pin].name;
    return vela_spell(&to->parts.dialect, "%s__%s",
                      vela_vertex_name(to->graph->structure, place.node), pin);
}

/* Returns the name of the function. */
static const char *enqueue(exporter *to, vela_pin_place place)
{
    node_marks *marks = &to->marks[vela_vertex_index(place.node)];
    if (!(marks->queued >> place.pin & 1))
        to->parts.dialect.failed |= !vela_array_push(&to->graph->allocator, &to->queue, place);
    marks->queued |= UINT64_C(1) << place.pin;
    return name_of(to, place);
}

static const char *spell_storage(exporter *to, vela_pin_place place)
{
    vela_dialect *dialect = &to->parts.dialect;
    const vela_kind_entry *kind = kind_of(to, place.node);
    if (kind->variable && place.pin == kind->shown.pin_count)
        return vela_spell(dialect, "state%svariable_%s", dialect->dot, kind->variable->shown.name);
    return kind->is_pure ? name_of(to, place)
                         : vela_spell(dialect, "state%s%s", dialect->dot, name_of(to, place));
}

static void write_local(exporter *to, vela_trigger_type type, const char *name, const char *value)
{
    vela_text_printf(&to->parts.functions, "    %s %s = %s;\n",
                     vela_spell_type(&to->parts.dialect, type), name, value);
    vela_text_printf(&to->reread, "%s = %s;\n", name, value);
}

static bool work_out(exporter *to, vela_pin_place output);

static bool work_out_inputs(exporter *to, vela_pin_place place)
{
    const vela_kind_entry *kind = kind_of(to, place.node);
    for (uint32_t i = 0; i < kind->shown.pin_count && !kind->shown.pins[i].is_output; i++) {
        if (!(kind->code[place.pin].uses >> i & 1))
            continue;
        vela_pin_place source = vela_trigger_follow(to->graph, (vela_pin_place){place.node, i});
        if (source.node.id && kind_of(to, source.node)->is_pure && !work_out(to, source))
            return false;
    }
    return true;
}

static const char *spell_input(exporter *to, vela_pin_place input)
{
    const vela_node_entry *entry = vela_trigger_entry(to->graph, input.node, NULL);
    vela_trigger_type type = entry->kind->shown.pins[input.pin].type;
    vela_pin_place source = vela_trigger_follow(to->graph, input);
    const char *text = source.node.id
                           ? spell_storage(to, source)
                           : vela_spell_value(&to->parts.dialect, type, entry->values[input.pin],
                                              vela_vertex_name(to->graph->structure, input.node));
    /* Inputs are read on the way in, and these two could change while the node's flows run. */
    bool is_path = type == VELA_TRIGGER_NODE && strchr(text, '(');
    bool is_stored = source.node.id && !kind_of(to, source.node)->is_pure;
    if (entry->kind->is_pure || !(is_path || is_stored))
        return text;
    const char *name = name_of(to, input);
    write_local(to, type, name, text);
    return name;
}

static void spell_slots(exporter *to, vela_pin_place place, vela_translation *piece)
{
    const vela_kind_entry *kind = kind_of(to, place.node);
    *piece =
        (vela_translation){kind, place.pin, vela_vertex_name(to->graph->structure, place.node)};
    for (uint32_t i = 0; i < kind->slot_count; i++) {
        vela_pin_place slot = {place.node, i};
        const vela_trigger_pin *pin = &kind->shown.pins[i];
        if (pin->is_output && pin->type != VELA_TRIGGER_FLOW)
            piece->spellings[i] = spell_storage(to, slot);
        else if (!(kind->code[place.pin].uses >> i & 1))
            continue;
        else if (!pin->is_output)
            piece->spellings[i] = spell_input(to, slot);
        else if ((slot = vela_trigger_follow(to->graph, slot)).node.id)
            piece->spellings[i] = enqueue(to, slot);
    }
}

static bool check_size(const exporter *to)
{
    return to->parts.functions.length <= MOST_CODE ||
           vela_fail(to->error, VELA_ERROR_LIMIT,
                     "the code would pass %d MB: keep values that many nodes need in variables",
                     MOST_CODE >> 20);
}

static void write_note(exporter *to, vela_vertex node, const char *indent)
{
    const char *note = vela_trigger_node_describe(to->graph, node)->note;
    if (!note[0])
        return;
    /* In quotes, it cannot end the line, or end with a backslash that would take in the next. */
    vela_text_printf(&to->parts.functions, "%s// ", indent);
    vela_trigger_write_quoted(&to->parts.functions, note, to->parts.dialect.is_c);
    vela_text_append(&to->parts.functions, "\n");
}

/* Kept out of line, as its frame is large and work_out may nest as deeply as there are nodes. */
__attribute__((noinline)) static bool write_pure(exporter *to, vela_pin_place output)
{
    vela_translation piece;
    vela_text value = {.allocator = to->graph->allocator};
    spell_slots(to, output, &piece);
    bool ok = vela_trigger_translate(&to->parts.dialect, &piece, &value, to->error);
    if (ok) {
        write_note(to, output.node, "    ");
        write_local(to, piece.kind->shown.pins[output.pin].type, name_of(to, output), value.bytes);
    }
    vela_text_free(&value);
    return ok && check_size(to);
}

static bool work_out(exporter *to, vela_pin_place output)
{
    node_marks *marks = &to->marks[vela_vertex_index(output.node)];
    if (marks->function != to->function)
        *marks = (node_marks){.function = to->function};
    if (marks->known >> output.pin & 1)
        return true;
    marks->known |= 1u << output.pin;
    return work_out_inputs(to, output) && write_pure(to, output);
}

static bool write_function(exporter *to, vela_pin_place place)
{
    vela_dialect *dialect = &to->parts.dialect;
    vela_text *out = &to->parts.functions;
    const char *name = name_of(to, place);
    vela_text_printf(out, "\n// %s\n", kind_of(to, place.node)->shown.name);
    write_note(to, place.node, "");
    if (dialect->is_c) {
        const char *head =
            vela_spell(dialect, "static void %s(vela_trigger_run *run, graph_state *state)", name);
        vela_text_printf(&to->parts.prototypes, "%s;\n", head);
        vela_text_printf(out, "%s\n{\n", head);
    } else {
        vela_text_printf(out, "function %s(run, state) {\n", name);
    }
    size_t body = out->length;

    vela_translation piece;
    to->reread.length = 0;
    if (!work_out_inputs(to, place))
        return false;
    spell_slots(to, place, &piece);
    if (to->reread.failed)
        return vela_fail_memory(to->error);
    piece.reread = to->reread.length ? to->reread.bytes : NULL;
    vela_text_printf(out,
                     dialect->is_c
                         ? "    if (!vela_trigger_proceed(run, \"%s\"))\n        return;\n"
                         : "    proceed(run, \"%s\");\n",
                     piece.node);
    if (!vela_trigger_translate(dialect, &piece, out, to->error))
        return false;
    if (dialect->is_c && !strstr(out->bytes + body, " state->") &&
        !strstr(out->bytes + body, ", state);\n"))
        vela_text_append(out, "    (void)state;\n");
    vela_text_append(out, "}\n");
    vela_arena_reset(&dialect->scratch);
    return check_size(to);
}

static void add_field(exporter *to, vela_export_field field)
{
    to->parts.dialect.failed |= !vela_array_push(&to->graph->allocator, &to->parts.fields, field);
}

static void list_fields(exporter *to)
{
    const vela_trigger_variable *variable;
    for (uint32_t i = 0; (variable = vela_trigger_variable_at(to->graph, i)); i++)
        add_field(to,
                  (vela_export_field){vela_spell(&to->parts.dialect, "variable_%s", variable->name),
                                      variable->type, variable->initial, variable->name});
    VELA_EACH_TRIGGER_NODE(to->graph, node)
    {
        const vela_kind_entry *kind = kind_of(to, node);
        for (uint32_t i = 0; i < kind->slot_count && !kind->is_pure && !kind->variable; i++) {
            const vela_trigger_pin *pin = &kind->shown.pins[i];
            if (pin->is_output && pin->type != VELA_TRIGGER_FLOW)
                add_field(to, (vela_export_field){name_of(to, (vela_pin_place){node, i}), pin->type,
                                                  pin->initial});
        }
    }
}

static bool write_all(exporter *to, vela_text *out)
{
    vela_export *parts = &to->parts;
    VELA_EACH_TRIGGER_NODE(to->graph, node)
    {
        const vela_kind_code *code = kind_of(to, node)->code;
        if (code[VELA_CODE_START].source)
            vela_text_printf(&parts->starts, "        %s(run, state);\n",
                             enqueue(to, (vela_pin_place){node, VELA_CODE_START}));
        if (code[VELA_CODE_TICK].source)
            vela_text_printf(&parts->ticks, "    %s(run, state);\n",
                             enqueue(to, (vela_pin_place){node, VELA_CODE_TICK}));
    }
    while (to->function < to->queue.count)
        if (!write_function(to, to->queue.items[to->function++]))
            return false;
    list_fields(to);
    vela_text *texts[] = {&parts->prototypes, &parts->functions, &parts->starts, &parts->ticks};
    for (size_t i = 0; i < VELA_COUNT_OF(texts); i++) {
        vela_text_append(texts[i], "");
        parts->dialect.failed |= texts[i]->failed;
    }
    if (!parts->dialect.failed)
        (parts->dialect.is_c ? vela_export_frame_c : vela_export_frame_javascript)(parts, out);
    return !(parts->dialect.failed || out->failed) || vela_fail_memory(to->error);
}

uint32_t vela_trigger_export_version(void)
{
    const char *kinds = vela_trigger_builtin_kinds;
    return EXPORT_VERSION + (uint32_t)vela_hash_bytes(kinds, strlen(kinds));
}

const char *vela_trigger_export(vela_trigger_graph *graph, vela_trigger_language language,
                                const char *name, vela_error *error)
{
    if (!vela_trigger_check_name(name, error))
        return NULL;
    const vela_allocator *allocator = &graph->allocator;
    const vela_text empty = {.allocator = *allocator};
    bool is_c = language == VELA_TRIGGER_C;
    vela_dialect dialect = {graph,
                            is_c,
                            is_c ? "->" : ".",
                            {*allocator},
                            vela_allocate_zeroed(allocator, graph->functions.count, sizeof(bool))};
    exporter to = {
        {dialect, name, empty, empty, empty, empty}, graph, .reread = empty, .error = error};
    to.marks =
        vela_allocate_zeroed(allocator, vela_graph_index_limit(graph->structure), sizeof *to.marks);
    vela_text out = empty;
    bool ok = to.marks && dialect.called ? write_all(&to, &out) : vela_fail_memory(error);
    vela_text_free(ok ? &graph->given : &out);
    if (ok)
        graph->given = out;

    vela_text_free(&to.parts.prototypes);
    vela_text_free(&to.parts.functions);
    vela_text_free(&to.parts.starts);
    vela_text_free(&to.parts.ticks);
    vela_text_free(&to.reread);
    vela_array_free(allocator, &to.parts.fields);
    vela_array_free(allocator, &to.queue);
    vela_arena_free(&to.parts.dialect.scratch);
    vela_free(allocator, dialect.called);
    vela_free(allocator, to.marks);
    return out.bytes;
}
