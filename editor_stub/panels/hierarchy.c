/* The scene's tree. Only the rows that show are drawn. */
#include <math.h>
#include <string.h>

#include "editor_stub/panels/editing.h"
#include "editor_stub/panels/outline.h"

enum {
    INDENT = 13,
    DEEPEST_INDENT = 12
};

typedef struct hierarchy {
    vela_outline outline;
    uint64_t stamp;
    vela_node known_selection, renamed;
    bool reveal, focus_name;
    char name[256];
    /* Kept until the rows are drawn, since it may remove them. */
    vela_command command;
    bool has_command;
} hierarchy;

static void *create(vela_workspace *workspace, vela_error *error)
{
    (void)workspace;
    return vela_panel_allocate(sizeof(hierarchy), error);
}

static void destroy(void *state)
{
    vela_outline_free(&((hierarchy *)state)->outline);
    free(state);
}

static const vela_graph *graph_of(const vela_workspace *workspace)
{
    return vela_scene_graph(workspace->frame->scene);
}

static void ask(hierarchy *self, vela_command command)
{
    self->command = command;
    self->has_command = true;
}

static void begin_rename(hierarchy *self, const vela_workspace *workspace, vela_node node)
{
    const char *name = vela_vertex_name(graph_of(workspace), node);
    if (strlen(name) >= sizeof self->name) {
        vela_log(&workspace->logger, VELA_LOG_ERROR,
                 "names of over %zu bytes cannot be edited here", sizeof self->name - 1);
        return;
    }
    memcpy(self->name, name, strlen(name) + 1);
    self->renamed = node;
    self->focus_name = self->reveal = true;
}

static void follow_scene(hierarchy *self, vela_workspace *workspace)
{
    vela_outline *outline = &self->outline;
    const vela_graph *graph = graph_of(workspace);
    if (self->known_selection.id != workspace->selected.id) {
        self->known_selection = workspace->selected;
        self->reveal = workspace->selected.id;
        for (vela_node node = workspace->selected; (node = vela_vertex_parent(graph, node)).id;)
            vela_outline_open(outline, node, true);
    }
    const vela_editing *editing = workspace->editing;
    uint64_t stamp = workspace->commands;
    if (editing->tree_revision)
        stamp +=
            editing->tree_revision(workspace) + ((uint64_t)vela_graph_vertex_count(graph) << 32);
    /* A sweep that is under way is let finish, so that a scene that keeps changing still shows. */
    if (!outline->sweeping && (stamp != self->stamp || !editing->tree_revision)) {
        vela_outline_restart(outline);
        self->stamp = stamp;
    }
    if (!vela_outline_sweep(outline, workspace->frame->scene))
        vela_log(&workspace->logger, VELA_LOG_ERROR, "the hierarchy is out of memory");
}

static void draw_menu(hierarchy *self, const vela_workspace *workspace, vela_node node)
{
    if (vela_gui_menu_item("Create child", NULL, true))
        ask(self, (vela_command){VELA_COMMAND_CREATE, node, .text = "Node"});
    if (vela_gui_menu_item("Rename", "F2", true))
        begin_rename(self, workspace, node);
    if (vela_gui_menu_item("Duplicate", "Ctrl+D", true))
        ask(self, (vela_command){VELA_COMMAND_DUPLICATE, node});
    if (vela_gui_menu_item("Move to the top", NULL,
                           vela_vertex_parent(graph_of(workspace), node).id))
        ask(self, (vela_command){VELA_COMMAND_REPARENT, node});
    if (vela_gui_menu_item("Delete", "Delete", true))
        ask(self, (vela_command){VELA_COMMAND_DELETE, node});
}

static void accept_node(hierarchy *self, const vela_workspace *workspace, vela_node parent)
{
    const void *dropped = vela_gui_drop_target(VELA_DRAG_NODE);
    vela_node node;
    if (!dropped)
        return;
    memcpy(&node, dropped, sizeof node);
    if (vela_vertex_parent(graph_of(workspace), node).id != parent.id)
        ask(self, (vela_command){VELA_COMMAND_REPARENT, node, parent});
}

static void draw_name_field(hierarchy *self, const char *name)
{
    if (self->focus_name)
        vela_gui_focus_next();
    self->focus_name = false;
    vela_gui_edit edit = vela_gui_text_field("New name", self->name, sizeof self->name);
    if (edit == VELA_GUI_ENTERED && strcmp(name, self->name) != 0)
        ask(self, (vela_command){VELA_COMMAND_RENAME, self->renamed, .text = self->name});
    if (edit >= VELA_GUI_ENTERED)
        self->renamed = (vela_node){0};
}

static void click(const hierarchy *self, vela_workspace *workspace, vela_node node)
{
    const vela_outline_rows *rows = &self->outline.shown;
    uint32_t row = vela_outline_find(&self->outline, workspace->selected);
    if (!(vela_gui_modifiers() & VELA_MODIFIER_SHIFT) || row == rows->count) {
        vela_workspace_select(workspace, node,
                              vela_gui_modifiers() & VELA_MODIFIER_CONTROL ? VELA_SELECT_TOGGLE
                                                                           : VELA_SELECT_ONLY);
        return;
    }
    for (uint32_t last = vela_outline_find(&self->outline, node); row != last;) {
        row = row < last ? row + 1 : row - 1;
        if (!vela_workspace_select(workspace, rows->nodes[row], VELA_SELECT_ADD))
            break;
    }
}

static void draw_row(hierarchy *self, vela_workspace *workspace, vela_node node)
{
    const vela_graph *graph = graph_of(workspace);
    const char *name = vela_vertex_name(graph, node);
    vela_rect room = vela_gui_room();
    if (!self->outline.search[0]) {
        vela_node above = node;
        for (int i = 0; i < DEEPEST_INDENT && (above = vela_vertex_parent(graph, above)).id; i++)
            room.x += INDENT;
        vela_gui_move_to((vela_vec2){room.x, room.y});
        bool open = vela_outline_is_open(&self->outline, node);
        if (vela_vertex_first_child(graph, node).id && vela_gui_expander(open))
            vela_outline_open(&self->outline, node, !open);
        vela_gui_move_to((vela_vec2){room.x + INDENT + 4, room.y});
    }
    if (node.id == self->renamed.id) {
        draw_name_field(self, name);
        return;
    }
    const char *label = *name ? name : "(no name)";
    vela_gui_push_color(vela_node_is_enabled(workspace->frame->scene, node) ? VELA_GUI_TEXT
                                                                            : VELA_GUI_DIM);
    if (vela_gui_selectable(label, vela_workspace_has(workspace, node)))
        click(self, workspace, node);
    vela_gui_pop_color();
    vela_gui_drag_source(VELA_DRAG_NODE, &node, sizeof node, label);
    accept_node(self, workspace, node);
    if (vela_gui_begin_context_menu()) {
        draw_menu(self, workspace, node);
        vela_gui_end_popup();
    }
}

static void draw_rows(hierarchy *self, vela_workspace *workspace)
{
    const vela_outline_rows *rows = &self->outline.shown;
    vela_gui_begin_child("rows", (vela_vec2){0}, 0);
    vela_gui_list list = vela_gui_list_begin(rows->count + 1);
    if (self->reveal) {
        uint32_t row = vela_outline_find(&self->outline, workspace->selected);
        if (row < rows->count)
            vela_gui_list_reveal(row);
        self->reveal = row == rows->count && self->outline.sweeping;
    }
    for (uint32_t row = list.first; row < list.end; row++) {
        vela_gui_list_row(&list, row);
        if (row == rows->count) { /* The room below the rows stands for the top of the scene. */
            vela_rect room = vela_gui_room();
            vela_gui_surface("Top",
                             (vela_vec2){room.width, fmaxf(room.height, vela_gui_row_height())});
            if (vela_gui_clicked(VELA_MOUSE_LEFT))
                vela_workspace_select(workspace, (vela_node){0}, VELA_SELECT_ONLY);
            accept_node(self, workspace, (vela_node){0});
        } else if (vela_vertex_exists(graph_of(workspace), rows->nodes[row])) {
            vela_gui_push_id(rows->nodes[row].id);
            draw_row(self, workspace, rows->nodes[row]);
            vela_gui_pop_id();
        }
    }
    vela_gui_end_child();
}

static void take_keys(hierarchy *self, vela_workspace *workspace)
{
    vela_node node = workspace->selected;
    bool focused = vela_gui_window_focused();
    if (!node.id || !(focused || workspace->scene_has_keys))
        return;
    if (vela_gui_shortcut(VELA_KEY_F2, 0))
        begin_rename(self, workspace, node);
    if (vela_gui_shortcut(VELA_KEY_D, VELA_MODIFIER_CONTROL))
        ask(self, (vela_command){VELA_COMMAND_DUPLICATE, node});
    if (vela_gui_shortcut(VELA_KEY_DELETE, 0))
        ask(self, (vela_command){VELA_COMMAND_DELETE, node});
    if (!focused)
        return;
    if (vela_gui_shortcut(VELA_KEY_LEFT, 0) || vela_gui_shortcut(VELA_KEY_RIGHT, 0))
        vela_outline_open(&self->outline, node, vela_gui_shortcut(VELA_KEY_RIGHT, 0));
    int step = vela_gui_shortcut(VELA_KEY_DOWN, 0) - vela_gui_shortcut(VELA_KEY_UP, 0);
    uint32_t row = step ? vela_outline_find(&self->outline, node) + (uint32_t)step : UINT32_MAX;
    if (row < self->outline.shown.count)
        vela_workspace_select(workspace, self->outline.shown.nodes[row], VELA_SELECT_ONLY);
}

static void draw(void *state, vela_workspace *workspace)
{
    hierarchy *self = state;
    vela_outline *outline = &self->outline;
    if (vela_gui_button("Create"))
        ask(self, (vela_command){VELA_COMMAND_CREATE, .text = "Node"});
    vela_gui_same_line(0);
    if (vela_gui_button("Expand all"))
        vela_outline_open_all(outline, true);
    vela_gui_same_line(0);
    if (vela_gui_button("Collapse"))
        vela_outline_open_all(outline, false);
    if (vela_gui_text_field("Search", outline->search, sizeof outline->search))
        vela_outline_restart(outline);
    take_keys(self, workspace);
    follow_scene(self, workspace);
    draw_rows(self, workspace);
    vela_command_kind kind = self->command.kind;
    if (self->has_command && (kind == VELA_COMMAND_CREATE || kind == VELA_COMMAND_RENAME))
        vela_workspace_run(workspace, self->command);
    else if (self->has_command)
        vela_workspace_run_all(workspace, self->command);
    self->has_command = false;
}

const vela_panel vela_hierarchy_panel = {"Hierarchy", VELA_GUI_STILL, create, destroy, draw};
