/* The selected node's components, drawn from the descriptions of their fields. */
#include <math.h>
#include <string.h>
#include <vela/path.h>

#include "editor_stub/panels/editing.h"
#include "editor_stub/panels/fields.h"

#define ENGINE_PREFIX "vela."

enum {
    MOST_ITEMS = 256,
    SOURCE_WIDTH = 78
};

typedef struct inspector {
    vela_field_widgets widgets;
    void *copy; /* Of the field being drawn, since widgets change what they are given. */
    size_t copy_size;
    bool holding;
} inspector;

static void *create(vela_workspace *workspace, vela_error *error)
{
    (void)workspace;
    return vela_panel_allocate(sizeof(inspector), error);
}

static void destroy(void *state)
{
    free(((inspector *)state)->copy);
    free(state);
}

static bool is_engines(const vela_component_desc *desc)
{
    return !strncmp(desc->name, ENGINE_PREFIX, strlen(ENGINE_PREFIX));
}

static const char *title_of(const vela_component_desc *desc)
{
    return desc->name + (is_engines(desc) ? strlen(ENGINE_PREFIX) : 0);
}

/* The engine's other components follow from these, or change only through calls of their own. */
static bool is_editable(const vela_scene *scene, vela_component component)
{
    static const char *const open[] = {"transform",  "mesh",   "camera",  "light",    "dome",
                                       "visibility", "static", "terrain", "collider", "character",
                                       "emitter",    "sound",  "sprite",  "light_2d"};
    const vela_component_desc *desc = vela_component_describe(vela_scene_graph(scene), component);
    for (size_t i = 0; i < sizeof open / sizeof *open; i++)
        if (!strcmp(open[i], title_of(desc)))
            return true;
    return !is_engines(desc);
}

static void hold(inspector *self, vela_workspace *workspace, bool held)
{
    if (self->holding != held)
        vela_workspace_hold(workspace, held);
    self->holding = held;
}

static bool draw_items(inspector *self, vela_workspace *workspace, vela_component component,
                       const vela_field *field)
{
    const vela_editing *editing = workspace->editing;
    uint32_t count = field->type == VELA_FIELD_TEXT || !field->count ? 1 : field->count;
    float source = editing->draw_source ? SOURCE_WIDTH : 0, whole = vela_gui_room().width;
    float names = floorf((whole - source) * 0.36f);
    bool changed = false;
    for (uint32_t i = 0; i < count && i < MOST_ITEMS; i++) {
        vela_gui_push_id(i);
        vela_rect room = vela_gui_room();
        vela_gui_push_clip((vela_rect){room.x, room.y, names - 8, vela_gui_row_height()});
        vela_gui_textf(VELA_GUI_DIM, count > 1 ? "%s[%u] " : "%s ", field->name, i);
        vela_gui_tooltip(field->name);
        vela_gui_pop_clip();
        vela_gui_same_line(names);
        changed |= vela_field_widget(&self->widgets, workspace, field,
                                     (char *)self->copy + i * vela_field_type_size(field->type),
                                     whole - source - names + 4);
        if (editing->draw_source && !i) {
            vela_gui_same_line(whole - source + 8);
            editing->draw_source(workspace, component, field->name);
        }
        vela_gui_pop_id();
    }
    if (count > MOST_ITEMS)
        vela_gui_textf(VELA_GUI_DIM, "and %u more", count - MOST_ITEMS);
    return changed;
}

static void draw_field(inspector *self, vela_workspace *workspace, vela_component component,
                       const vela_field *field)
{
    const vela_graph *graph = vela_scene_graph(workspace->frame->scene);
    size_t size = vela_field_size(field);
    if (size > self->copy_size) {
        free(self->copy);
        self->copy = malloc(size);
        self->copy_size = self->copy ? size : 0;
    }
    /* Any edit may move or remove the value, so it is looked up each time. */
    const char *value = vela_component_get(graph, workspace->selected, component);
    if (!value || !self->copy)
        return;
    memcpy(self->copy, value + field->offset, size);
    if (field->type == VELA_FIELD_TEXT)
        ((char *)self->copy)[size - 1] = 0;
    if (draw_items(self, workspace, component, field) &&
        (value = vela_component_get(graph, workspace->selected, component)) &&
        memcmp(self->copy, value + field->offset, size) != 0) {
        hold(self, workspace, vela_gui_any_active());
        vela_workspace_run(workspace, (vela_command){VELA_COMMAND_SET_FIELD, workspace->selected,
                                                     .component = component, field, self->copy});
    }
    if (self->widgets.requested.id)
        vela_asset_release(workspace->frame->assets, self->widgets.requested, NULL);
    self->widgets.requested = (vela_asset){0};
}

static void draw_component(inspector *self, vela_workspace *workspace, vela_component component)
{
    const vela_scene *scene = workspace->frame->scene;
    const vela_component_desc *desc = vela_component_describe(vela_scene_graph(scene), component);
    bool editable = is_editable(scene, component);
    if (!editable && !desc->field_count)
        return;
    bool open = vela_gui_header(title_of(desc));
    if (vela_gui_begin_context_menu()) {
        if (vela_gui_menu_item("Remove", NULL, editable && desc->storage != VELA_STORAGE_DENSE))
            vela_workspace_run(workspace,
                               (vela_command){VELA_COMMAND_REMOVE_COMPONENT, workspace->selected,
                                              .component = component});
        vela_gui_end_popup();
    }
    vela_gui_begin_disabled(!editable);
    for (uint32_t i = 0; open && i < desc->field_count; i++) {
        vela_gui_push_id(i);
        draw_field(self, workspace, component, &desc->fields[i]);
        vela_gui_pop_id();
    }
    vela_gui_end_disabled();
    if (open && desc->size && !desc->field_count)
        vela_gui_text(VELA_GUI_DIM, "It describes no fields.");
}

static void draw_additions(vela_workspace *workspace)
{
    const vela_scene *scene = workspace->frame->scene;
    const vela_graph *graph = vela_scene_graph(scene);
    if (!vela_gui_begin_combo("Add a component", "Add a component"))
        return;
    vela_component component;
    for (uint32_t i = 0; (component = vela_component_at(graph, i)).id; i++)
        if (is_editable(scene, component) &&
            !vela_component_get(graph, workspace->selected, component) &&
            vela_gui_selectable(title_of(vela_component_describe(graph, component)), false))
            vela_workspace_run(workspace,
                               (vela_command){VELA_COMMAND_ADD_COMPONENT, workspace->selected,
                                              .component = component});
    vela_gui_end_combo();
}

static void draw_heading(vela_workspace *workspace)
{
    const vela_scene *scene = workspace->frame->scene;
    const vela_graph *graph = vela_scene_graph(scene);
    vela_node node = workspace->selected, parent = vela_vertex_parent(graph, node);
    char path[512];
    vela_vertex_path(graph, node, path, sizeof path);
    bool enabled = vela_node_is_enabled(scene, node);
    vela_gui_begin_disabled(parent.id && !vela_node_is_enabled(scene, parent));
    if (vela_gui_check_field("Enabled", &enabled))
        vela_workspace_run_all(workspace,
                               (vela_command){VELA_COMMAND_SET_ENABLED, node, .enabled = enabled});
    vela_gui_tooltip("Enabled");
    vela_gui_end_disabled();
    vela_gui_same_line(0);
    vela_gui_paragraph(VELA_GUI_TEXT, path);
    if (workspace->selection.count > 1)
        vela_gui_textf(VELA_GUI_DIM, "and %u more. The fields are this one's.",
                       workspace->selection.count - 1);
    if (workspace->editing->draw_node)
        workspace->editing->draw_node(workspace);
}

static void draw(void *state, vela_workspace *workspace)
{
    inspector *self = state;
    const vela_graph *graph = vela_scene_graph(workspace->frame->scene);
    if (!vela_gui_any_active())
        hold(self, workspace, false);
    if (!workspace->selected.id) {
        vela_gui_text(VELA_GUI_DIM, "Select a node.");
        return;
    }
    vela_gui_push_id(workspace->selected.id);
    draw_heading(workspace);
    vela_component component;
    for (uint32_t i = 0; (component = vela_component_at(graph, i)).id; i++) {
        if (!vela_component_get(graph, workspace->selected, component))
            continue;
        vela_gui_push_id(i);
        draw_component(self, workspace, component);
        vela_gui_pop_id();
    }
    vela_gui_separator();
    draw_additions(workspace);
    vela_gui_pop_id();
}

const vela_panel vela_inspector_panel = {"Inspector", 0, create, destroy, draw};
