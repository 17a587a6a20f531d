#include "editor_stub/panels/editing.h"

#include <string.h>

static bool run_directly(vela_workspace *workspace, vela_command *command, vela_error *error)
{
    vela_scene *scene = vela_app_scene(workspace->app);
    vela_graph *graph = vela_scene_graph(scene);
    vela_node node = command->node;
    switch (command->kind) {
    case VELA_COMMAND_CREATE:
        command->node = vela_node_create(scene, &(vela_node_desc){command->text, node}, error);
        return command->node.id;
    case VELA_COMMAND_RENAME:
        return vela_vertex_rename(graph, node, command->text, error);
    case VELA_COMMAND_DUPLICATE:
        command->node = vela_vertex_clone(graph, node, vela_vertex_parent(graph, node), error);
        return command->node.id;
    case VELA_COMMAND_DELETE:
        return vela_node_destroy(scene, node, error);
    case VELA_COMMAND_REPARENT:
        return vela_node_set_parent(scene, node, command->parent, VELA_KEEP_WORLD, error);
    case VELA_COMMAND_SET_ENABLED:
        return vela_node_set_enabled(scene, node, command->enabled, error);
    case VELA_COMMAND_SET_TRANSFORM:
        vela_node_set_parts(scene, node, command->value);
        return true;
    case VELA_COMMAND_ADD_COMPONENT:
        /* A scene follows visibility only once one of its own calls has set some. */
        if (command->component.id == vela_component_find(graph, "vela.visibility").id)
            return vela_node_set_layers(scene, node, 0, error);
        return vela_component_set(graph, node, command->component, NULL, error);
    case VELA_COMMAND_REMOVE_COMPONENT:
        return vela_component_remove(graph, node, command->component, error);
    case VELA_COMMAND_SET_FIELD:
        break;
    }
    char *value = vela_component_edit(graph, node, command->component);
    if (!value)
        return vela_error_set(error, VELA_ERROR_HANDLE, "the component is gone");
    memcpy(value + command->field->offset, command->value, vela_field_size(command->field));
    return true;
}

const vela_editing vela_direct_editing = {run_directly};

/* Returns the node that it made, or else the one that it was given. */
static vela_node run(vela_workspace *workspace, vela_command command)
{
    vela_error error;
    vela_node given = command.node;
    workspace->commands++;
    return vela_report(workspace, workspace->editing->run(workspace, &command, &error), &error)
               ? command.node
               : given;
}

void vela_workspace_run(vela_workspace *workspace, vela_command command)
{
    vela_node node = run(workspace, command);
    if (node.id != command.node.id)
        vela_workspace_select(workspace, node, VELA_SELECT_ONLY);
    vela_workspace_check(workspace);
}

void vela_workspace_run_all(vela_workspace *workspace, vela_command command)
{
    if (!vela_workspace_has(workspace, command.node))
        vela_workspace_select(workspace, command.node, VELA_SELECT_ONLY);
    vela_node tops[VELA_MOST_SELECTED];
    uint32_t count = vela_workspace_tops(workspace, tops);
    vela_workspace_select(workspace, (vela_node){0}, VELA_SELECT_ONLY);
    vela_workspace_hold(workspace, true);
    for (uint32_t i = 0; i < count; i++) {
        command.node = tops[i];
        vela_workspace_select(workspace, run(workspace, command), VELA_SELECT_ADD);
    }
    vela_workspace_hold(workspace, false);
    vela_workspace_check(workspace);
}
