/* Trigger graphs in the node view. */
#include <vela/edge.h>
#include <vela/path.h>
#include <vela/trigger_graph.h>

#include "editor_stub/nodes/language.h"

typedef struct logic {
    vela_trigger_graph *graph;
    const vela_graph *structure;
    vela_vertex nodes[VELA_MAX_TRIGGER_NODES]; /* By card. */
    uint32_t count;
    uint16_t cards[VELA_MAX_TRIGGER_NODES + 1]; /* By the index of a node. */
} logic;

static const uint32_t COLORS[] = {
    [VELA_TRIGGER_FLOW] = 0xe4e6eaffu,   [VELA_TRIGGER_BOOLEAN] = 0xe8837affu,
    [VELA_TRIGGER_NUMBER] = 0x7cd0a0ffu, [VELA_TRIGGER_TEXT] = 0xe58fd8ffu,
    [VELA_TRIGGER_VEC3] = 0xe8c866ffu,   [VELA_TRIGGER_NODE] = 0x6cb0ffffu,
    [VELA_TRIGGER_KEY] = 0xb0a0f0ffu};

static void destroy(void *graph)
{
    vela_trigger_graph_destroy(((logic *)graph)->graph);
    free(graph);
}

static void *read_graph(const vela_workspace *workspace, vela_sheet_status sheet, vela_error *error)
{
    (void)workspace;
    logic *self = vela_panel_allocate(sizeof *self, error);
    vela_trigger_graph_desc desc = {sheet.file, sheet.text, sheet.size};
    if (!self || !(self->graph = vela_trigger_graph_create(&desc, error))) {
        free(self);
        return NULL;
    }
    self->structure = vela_trigger_graph_structure(self->graph);
    vela_vertex node = vela_vertex_first_child(self->structure, (vela_vertex){0});
    for (; node.id; node = vela_vertex_next_sibling(self->structure, node)) {
        self->cards[vela_vertex_index(node)] = (uint16_t)self->count;
        self->nodes[self->count++] = node;
    }
    return self;
}

static const char *spell(vela_trigger_type type, vela_trigger_value value, char *text, size_t size)
{
    if (type == VELA_TRIGGER_NUMBER)
        snprintf(text, size, "%g", value.number);
    else if (type == VELA_TRIGGER_VEC3)
        snprintf(text, size, "%g, %g, %g", (double)value.vec3.x, (double)value.vec3.y,
                 (double)value.vec3.z);
    else if (type == VELA_TRIGGER_TEXT)
        snprintf(text, size, "\"%s\"", value.text);
    else if (type == VELA_TRIGGER_KEY)
        snprintf(text, size, "%s", vela_trigger_key_name((vela_key)value.number).text);
    else
        return type == VELA_TRIGGER_BOOLEAN ? (value.boolean ? "true" : "false")
               : type == VELA_TRIGGER_NODE  ? value.text
                                            : NULL;
    return text;
}

/* A bit for each. */
static uint32_t wired_inputs(const logic *self, vela_vertex node)
{
    uint32_t wired = 0;
    for (vela_edge edge = vela_edges(self->structure, node, VELA_IN); vela_edge_next(&edge);)
        wired |= 1u << ((const vela_trigger_wire *)edge.data)->to_pin;
    return wired;
}

static void draw_node(const logic *self, vela_vertex vertex, vela_diagram *diagram)
{
    const vela_trigger_node *node = vela_trigger_node_describe(self->graph, vertex);
    const vela_trigger_kind *kind = node->kind;
    const char *name = vela_vertex_name(self->structure, vertex);
    uint32_t wired = wired_inputs(self, vertex), flows = 0;
    for (uint32_t i = 0; i < kind->pin_count; i++)
        flows |= kind->pins[i].type == VELA_TRIGGER_FLOW && !kind->pins[i].is_output ? 1u << i : 0;
    char text[512];
    snprintf(text, sizeof text, "%s%s%s", strcmp(name, kind->name) != 0 ? kind->name : "",
             *node->note && strcmp(name, kind->name) != 0 ? "\n" : "", node->note);
    vela_card card = {vela_diagram_key(name),
                      vela_diagram_words(diagram, name),
                      .color = vela_diagram_tint(kind->group),
                      .is_idle = flows && !(flows & wired),
                      .is_placed = node->is_placed,
                      .rect = {node->position.x, node->position.y}};
    card.caption = vela_diagram_words(diagram, text);
    vela_diagram_add_card(diagram, card);
    for (uint32_t i = 0; i < kind->pin_count; i++) {
        const vela_trigger_pin *pin = &kind->pins[i];
        vela_pin added = {vela_diagram_words(diagram, pin->name), .color = COLORS[pin->type],
                          pin->is_output};
        added.type = vela_diagram_words(diagram, vela_trigger_type_name(pin->type));
        if (!pin->is_output && !(wired >> i & 1))
            added.value =
                vela_diagram_words(diagram, spell(pin->type, node->values[i], text, sizeof text));
        vela_diagram_add_pin(diagram, added);
    }
}

static void draw(const void *graph, vela_diagram *diagram)
{
    const logic *self = graph;
    for (uint32_t i = 0; i < self->count; i++)
        draw_node(self, self->nodes[i], diagram);
    for (uint32_t i = 0; i < self->count; i++) {
        for (vela_edge edge = vela_edges(self->structure, self->nodes[i], VELA_OUT);
             vela_edge_next(&edge);) {
            const vela_trigger_wire *wire = edge.data;
            vela_diagram_join(diagram, i, wire->from_pin, self->cards[vela_vertex_index(edge.to)],
                              wire->to_pin);
        }
    }
}

static void offer(const void *graph, const char *files, const char *end, vela_offer_function *take,
                  void *user)
{
    (void)files, (void)end;
    const vela_trigger_kind *kind;
    for (uint32_t i = 0; (kind = vela_trigger_kind_at(((const logic *)graph)->graph, i)); i++)
        take(user, kind->name, kind->group, kind->help);
}

static void finish(logic *self, bool done, const char *label, vela_graph_edit *edit)
{
    edit->label = label;
    edit->text = done ? vela_trigger_graph_text(self->graph, &edit->size, &edit->error) : NULL;
}

/* The origin stands for no place. */
static bool move(logic *self, vela_vertex node, vela_vec2 to, vela_error *error)
{
    to.x = to.x == 0 && to.y == 0 ? 1 : to.x;
    return node.id && vela_trigger_node_move(self->graph, node, to, error);
}

static vela_vertex owner_of(const logic *self, const vela_diagram *diagram, uint32_t pin)
{
    return self->nodes[diagram->pins.items[pin].card];
}

static const char *name_of(const vela_diagram *diagram, uint32_t pin)
{
    return vela_diagram_text(diagram, diagram->pins.items[pin].name);
}

/* A flow output and a value input have one wire each, and the new one takes its place. */
static bool wire(logic *self, const vela_diagram *diagram, uint32_t from, uint32_t to,
                 vela_error *error)
{
    uint32_t single = diagram->pins.items[from].color == COLORS[VELA_TRIGGER_FLOW] ? from : to;
    return vela_trigger_disconnect(self->graph, owner_of(self, diagram, single),
                                   name_of(diagram, single), error) &&
           vela_trigger_connect(self->graph, owner_of(self, diagram, from), name_of(diagram, from),
                                owner_of(self, diagram, to), name_of(diagram, to), error);
}

static void edit_graph(void *graph, const char *path, const vela_diagram *diagram,
                       vela_request request, vela_graph_edit *edit)
{
    (void)path;
    logic *self = graph;
    vela_error *error = &edit->error;
    bool done = true;
    if (request.kind == VELA_REQUEST_ADD)
        done = move(self, vela_trigger_node_add(self->graph, request.what, NULL, error), request.at,
                    error);
    else if (request.kind == VELA_REQUEST_WIRE)
        done = wire(self, diagram, request.from, request.to, error);
    else if (request.kind == VELA_REQUEST_UNWIRE)
        done = vela_trigger_disconnect(self->graph, owner_of(self, diagram, request.to),
                                       name_of(diagram, request.to), error);
    for (uint32_t i = 0; done && i < self->count; i++) {
        const vela_card *card = &diagram->cards.items[i];
        if (request.kind == VELA_REQUEST_PLACE)
            done = move(self, self->nodes[i], (vela_vec2){card->rect.x, card->rect.y}, error);
        else if (request.kind == VELA_REQUEST_REMOVE && card->is_selected)
            done = vela_trigger_node_remove(self->graph, self->nodes[i], error);
    }
    finish(self, done, edit->label, edit);
}

typedef char typed_text[1024];

static bool retype(const char *name, const char *now, typed_text text)
{
    snprintf(text, sizeof(typed_text), "%s", now);
    vela_field_label(name);
    return vela_gui_text_field(name, text, sizeof(typed_text)) == VELA_GUI_ENTERED &&
           strcmp(text, now) != 0;
}

static bool choose_key(const char *name, double *key)
{
    double before = *key;
    if (!vela_gui_begin_combo(name, vela_trigger_key_name((vela_key)*key).text))
        return false;
    for (vela_key each = 0; each < VELA_KEY_COUNT; each++) {
        vela_trigger_key_text shown = vela_trigger_key_name(each);
        if (shown.text[0] && vela_gui_selectable(shown.text, each == (vela_key)before))
            *key = each;
    }
    vela_gui_end_combo();
    return *key != before;
}

/* A new text goes in `text`. */
static bool show_value(const char *name, vela_trigger_type type, vela_trigger_value *value,
                       typed_text text)
{
    if (type == VELA_TRIGGER_TEXT || type == VELA_TRIGGER_NODE) {
        bool changed = retype(name, value->text, text);
        value->text = text;
        return changed;
    }
    vela_field_label(name);
    return type == VELA_TRIGGER_BOOLEAN ? vela_gui_check_field(name, &value->boolean)
           : type == VELA_TRIGGER_KEY   ? choose_key(name, &value->number)
           : type == VELA_TRIGGER_NUMBER
               ? vela_gui_numbers(name, VELA_FIELD_DOUBLE, &value->number, 1, 0.01f)
               : vela_gui_numbers(name, VELA_FIELD_FLOAT, &value->vec3, 3, 0.01f);
}

static void show_node(logic *self, vela_vertex node, vela_graph_edit *edit)
{
    vela_trigger_graph *graph = self->graph;
    const vela_trigger_kind *kind = vela_trigger_node_describe(graph, node)->kind;
    vela_error *error = &edit->error;
    typed_text text;
    vela_gui_paragraph(VELA_GUI_DIM, kind->help);
    if (retype("node name", vela_vertex_name(self->structure, node), text))
        finish(self, vela_trigger_node_rename(graph, node, text, error), "Rename", edit);
    if (retype("node note", vela_trigger_node_describe(graph, node)->note, text))
        finish(self, vela_trigger_node_set_note(graph, node, text, error), "Set a note", edit);
    uint32_t wired = wired_inputs(self, node);
    for (uint32_t i = 0; i < kind->pin_count; i++) {
        const vela_trigger_pin *pin = &kind->pins[i];
        vela_trigger_value value = vela_trigger_node_describe(graph, node)->values[i];
        if (!pin->is_output && pin->type != VELA_TRIGGER_FLOW && !(wired >> i & 1) &&
            show_value(pin->name, pin->type, &value, text))
            finish(self, vela_trigger_node_set(graph, node, pin->name, value, error), "Set a value",
                   edit);
    }
}

static void add_variable(logic *self, vela_trigger_type type, vela_graph_edit *edit)
{
    char label[64];
    typed_text name;
    snprintf(label, sizeof label, "new %s", vela_trigger_type_name(type));
    if (!retype(label, "", name))
        return;
    const vela_trigger_variable *other;
    bool is_new = true;
    for (uint32_t i = 0; is_new && (other = vela_trigger_variable_at(self->graph, i)); i++)
        is_new = strcmp(other->name, name) != 0 ||
                 vela_error_set(&edit->error, VELA_ERROR_EXISTS, "there is a variable '%s' already",
                                name);
    vela_trigger_variable added = {name, type};
    if (type == VELA_TRIGGER_TEXT || type == VELA_TRIGGER_NODE)
        added.initial.text = type == VELA_TRIGGER_NODE ? "." : "";
    if (type == VELA_TRIGGER_KEY)
        added.initial.number = VELA_KEY_SPACE;
    finish(self, is_new && vela_trigger_variable_set(self->graph, &added, &edit->error),
           "Add a variable", edit);
}

static void show_variables(logic *self, vela_graph_edit *edit)
{
    vela_gui_text(VELA_GUI_TEXT, "Variables");
    const vela_trigger_variable *found;
    for (uint32_t i = 0; (found = vela_trigger_variable_at(self->graph, i)); i++) {
        char name[VELA_MAX_TRIGGER_NAME + 1];
        typed_text text;
        snprintf(name, sizeof name, "%s", found->name);
        vela_trigger_variable variable = {name, found->type, found->initial};
        vela_gui_push_id(i);
        bool removes = vela_gui_button("\u00d7");
        vela_gui_same_line(0);
        if (show_value(name, variable.type, &variable.initial, text))
            finish(self, vela_trigger_variable_set(self->graph, &variable, &edit->error),
                   "Set a variable", edit);
        if (removes)
            finish(self, vela_trigger_variable_remove(self->graph, name, &edit->error),
                   "Delete a variable", edit);
        vela_gui_pop_id();
    }
    vela_gui_separator();
    for (vela_trigger_type type = VELA_TRIGGER_BOOLEAN; type <= VELA_TRIGGER_KEY; type++)
        add_variable(self, type, edit);
}

static void show_fields(void *graph, uint32_t card, vela_graph_edit *edit)
{
    logic *self = graph;
    if (card == VELA_NO_ITEM)
        show_variables(self, edit);
    else
        show_node(self, self->nodes[card], edit);
}

static uint32_t blame(const void *graph, const char *message)
{
    const logic *self = graph;
    const char *name = strstr(message, "node '");
    if (!name)
        return VELA_NO_ITEM;
    name += strlen("node '");
    vela_vertex node =
        vela_vertex_find_child(self->structure, (vela_vertex){0}, name, strcspn(name, "'"));
    return node.id ? self->cards[vela_vertex_index(node)] : VELA_NO_ITEM;
}

const vela_graph_language vela_logic_language = {
    ".trigger", "Trigger graph", "version: 1\nnodes:\n  on_start: {kind: on_start}\n",
    read_graph, destroy,         draw,
    offer,      edit_graph,      show_fields,
    blame};
