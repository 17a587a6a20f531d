/* Shader graphs in the node view. A node is a file of modules. */
#include <vela/shader_graph.h>

#include "editor_stub/nodes/language.h"

static void *read_graph(const vela_workspace *workspace, vela_sheet_status sheet, vela_error *error)
{
    return vela_shader_graph_create(vela_app_assets(workspace->app), sheet.path, sheet.text,
                                    sheet.size, error);
}

static void destroy(void *graph)
{
    vela_shader_graph_destroy(graph);
}

static uint32_t color_of(const char *type)
{
    static const char *const types[] = {"float", "vec2", "vec3", "vec4"};
    static const uint32_t colors[] = {0x9fb4c8ffu, 0x7cd0a0ffu, 0xe8c866ffu, 0xe58fb8ffu,
                                      0x8f9cf0ffu};
    int i = 0;
    while (i < 4 && strcmp(types[i], type) != 0)
        i++;
    return colors[i];
}

static void draw(const void *graph, vela_diagram *diagram)
{
    uint32_t count;
    const vela_shader_node *nodes = vela_shader_graph_nodes(graph, &count);
    for (uint32_t i = 0; i < count; i++) {
        const vela_shader_node *node = &nodes[i];
        const char *title = node->file ? node->file : i ? "Output" : "Mesh";
        bool is_idle = !node->is_used && !node->fault;
        vela_card card = {vela_diagram_key(title), vela_diagram_words(diagram, title),
                          .is_idle = is_idle, .is_placed = node->is_placed,
                          .rect = {node->position.x, node->position.y}};
        card.caption = vela_diagram_words(diagram, is_idle ? "not used" : NULL);
        card.fault = vela_diagram_words(diagram, node->fault);
        card.color = !node->file                       ? 0x357560ffu
                     : strncmp(title, "vela/", 5) != 0 ? 0x6a4f94ffu
                                                       : 0x35608fffu;
        vela_diagram_add_card(diagram, card);
        for (const vela_shader_pin *pin = node->pins; pin < node->pins + node->pin_count; pin++) {
            vela_pin added = {vela_diagram_words(diagram, pin->name), .color = color_of(pin->type),
                              pin->is_output};
            added.type = vela_diagram_words(diagram, pin->type);
            added.value = vela_diagram_words(diagram, pin->is_zero ? "0" : NULL);
            vela_diagram_add_pin(diagram, added);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t pin = 0; pin < nodes[i].pin_count; pin++)
            if (nodes[i].pins[pin].is_wired)
                vela_diagram_join(diagram, nodes[i].pins[pin].from.node,
                                  nodes[i].pins[pin].from.pin, i, pin);
}

static void offer(const void *graph, const char *files, const char *end, vela_offer_function *take,
                  void *user)
{
    (void)graph;
    for (uint32_t i = 0; vela_shader_library_at(i); i++)
        take(user, vela_shader_library_at(i), "built in", "");
    for (; files < end; files += strlen(files) + 1)
        if (vela_has_ending(files, ".glsl") || vela_has_ending(files, ".shader"))
            take(user, files, "project", "");
}

/* Files are listed by their paths from the graph, so that a folder can be moved whole. */
static const char *relative_to(const char *from, const char *file, char *path, size_t size)
{
    size_t shared = 0, length = 0;
    for (size_t i = 0; from[i] && from[i] == file[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    for (const char *at = from + shared; shared && *at && length + 4 < size; at++)
        length += *at == '/' ? (size_t)snprintf(path + length, size - length, "../") : 0;
    bool seems_built_in = shared && !length && !strncmp(file + shared, "vela/", 5);
    snprintf(path + length, size - length, "%s%s", seems_built_in ? "./" : "", file + shared);
    return path;
}

static vela_shader_place place_of(const vela_diagram *diagram, uint32_t pin)
{
    return (vela_shader_place){diagram->pins.items[pin].card, vela_pin_number(diagram, pin)};
}

static void take_text(vela_graph_edit *edit, const char *text)
{
    edit->text = text;
    edit->size = text ? strlen(text) : 0;
}

static void edit_graph(void *graph, const char *path, const vela_diagram *diagram,
                       vela_request request, vela_graph_edit *edit)
{
    vela_vec2 positions[VELA_MAX_SHADER_NODES];
    uint64_t selected = 0;
    for (uint32_t i = 0; i < diagram->cards.count; i++) {
        const vela_card *card = &diagram->cards.items[i];
        positions[i] = (vela_vec2){card->rect.x, card->rect.y};
        selected |= (uint64_t)card->is_selected << i;
    }
    char file[2048];
    vela_error *error = &edit->error;
    if (request.kind == VELA_REQUEST_ADD)
        take_text(edit,
                  vela_shader_graph_add(graph, relative_to(path, request.what, file, sizeof file),
                                        request.at, error));
    else if (request.kind == VELA_REQUEST_PLACE)
        take_text(edit, vela_shader_graph_place(graph, positions, error));
    else if (request.kind == VELA_REQUEST_REMOVE)
        take_text(edit, vela_shader_graph_remove(graph, selected, error));
    else if (request.kind == VELA_REQUEST_WIRE)
        take_text(edit, vela_shader_graph_connect(graph, place_of(diagram, request.from),
                                                  place_of(diagram, request.to), error));
    else if (diagram->pins.items[request.to].is_output)
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a shader's wire is taken away at its input");
    else
        take_text(edit, vela_shader_graph_disconnect(graph, place_of(diagram, request.to), error));
}

static void show_parameter(void *graph, vela_shader_parameter parameter, vela_graph_edit *edit)
{
    vela_gui_push_id(vela_diagram_key(parameter.name));
    vela_gui_text(parameter.is_set ? VELA_GUI_ACCENT : VELA_GUI_DIM, parameter.name);
    vela_gui_tooltip(parameter.type);
    bool reverts = false, changed = false;
    if (parameter.is_set) {
        vela_gui_same_line(0);
        reverts = vela_gui_button("\u21ba");
    }
    uint32_t across = parameter.count <= 4 ? parameter.count : parameter.count % 4 ? 3 : 4;
    for (uint32_t i = 0; i < parameter.count; i += across) {
        char label[64];
        snprintf(label, sizeof label, "%s %u", parameter.name, i / across);
        changed |= vela_gui_numbers(label, VELA_FIELD_FLOAT, parameter.numbers + i, across, 0.01f);
    }
    vela_gui_pop_id();
    if (changed || reverts) {
        edit->label = reverts ? "Revert a value" : "Set a value";
        take_text(edit, vela_shader_graph_set(graph, parameter.name,
                                              reverts ? NULL : parameter.numbers, &edit->error));
    }
}

static void show_fields(void *graph, uint32_t card, vela_graph_edit *edit)
{
    uint32_t count;
    const vela_shader_node *nodes = vela_shader_graph_nodes(graph, &count);
    for (uint32_t i = 0; i < count; i++) {
        vela_gui_push_id(i);
        for (uint32_t at = 0; (card == i || card == VELA_NO_ITEM) && at < nodes[i].parameter_count;
             at++)
            show_parameter(graph, nodes[i].parameters[at], edit);
        vela_gui_pop_id();
    }
}

static uint32_t blame(const void *graph, const char *message)
{
    return vela_shader_graph_blame(graph, message);
}

static bool draws_surfaces(const void *graph)
{
    return vela_shader_graph_nodes(graph, &(uint32_t){0})->pin_count;
}

const vela_graph_language vela_shader_language = {
    ".shader",
    "Shader graph",
    "version: 1\nmodules:\n  - vela/surface.shader\n  - vela/finish.glsl\n  - vela/pbr.glsl\n  - "
    "vela/output.glsl\n",
    read_graph,
    destroy,
    draw,
    offer,
    edit_graph,
    show_fields,
    blame,
    draws_surfaces};
