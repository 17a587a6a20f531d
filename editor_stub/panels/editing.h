/* How the hierarchy and the inspector change a scene: through the editor's document, or directly,
 * as in an overlay and while playing. */
#ifndef VELA_EDITOR_EDITING_H
#define VELA_EDITOR_EDITING_H

#include "editor_stub/panel.h"

typedef enum vela_command_kind {
    VELA_COMMAND_CREATE, /* Under `node`, named `text`. */
    VELA_COMMAND_RENAME, /* To `text`. */
    VELA_COMMAND_DUPLICATE,
    VELA_COMMAND_DELETE,
    VELA_COMMAND_REPARENT,
    VELA_COMMAND_SET_ENABLED,
    VELA_COMMAND_SET_TRANSFORM, /* To `value`. */
    VELA_COMMAND_SET_FIELD,
    VELA_COMMAND_ADD_COMPONENT,
    VELA_COMMAND_REMOVE_COMPONENT,
} vela_command_kind;

typedef struct vela_command {
    vela_command_kind kind;
    vela_node node, parent;
    const char *text;
    bool enabled;
    vela_component component;
    const vela_field *field;
    const void *value; /* All of the field's items. */
} vela_command;

typedef struct vela_editing {
    /* Sets `node` to the one that was made, or to its handle from now on. */
    bool (*run)(vela_workspace *workspace, vela_command *command, vela_error *error);
    /* The rest are optional. A number that changes with the tree; without it, any frame may. */
    uint64_t (*tree_revision)(const vela_workspace *workspace);
    /* Commands are one step of the history for as long as it is `held`. */
    void (*hold)(vela_workspace *workspace, bool held);
    /* Draw on the selected node: where a field's value comes from, and what else is known. */
    void (*draw_source)(vela_workspace *workspace, vela_component component, const char *field);
    void (*draw_node)(vela_workspace *workspace);
} vela_editing;

extern const vela_editing vela_direct_editing;

/* Runs it the workspace's way, and selects any node that it made, or logs why it failed. */
void vela_workspace_run(vela_workspace *workspace, vela_command command);
/* Runs it on the whole selection as one step. Its node is selected first, alone, if it is not. */
void vela_workspace_run_all(vela_workspace *workspace, vela_command command);

static inline void vela_workspace_hold(vela_workspace *workspace, bool held)
{
    if (workspace->editing->hold)
        workspace->editing->hold(workspace, held);
}

/* Setting the whole transform would drop a shear. */
static inline void vela_node_set_parts(vela_scene *scene, vela_node node,
                                       const vela_transform *transform)
{
    vela_node_set_position(scene, node, transform->position);
    vela_node_set_rotation(scene, node, transform->rotation);
    vela_node_set_scale(scene, node, transform->scale);
}

static inline size_t vela_field_size(const vela_field *field)
{
    return vela_field_type_size(field->type) * (field->count ? field->count : 1);
}

#endif
