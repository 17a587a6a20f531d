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
    case VELA_COMMAND_ADD_COMPONENT:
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

void vela_workspace_run(vela_workspace *workspace, vela_command command)
{
    vela_error error;
    if (vela_report(workspace, workspace->editing->run(workspace, &command, &error), &error))
        workspace->selected = command.node;
    workspace->commands++;
    vela_workspace_check(workspace);
}
