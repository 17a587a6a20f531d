/* Dragging the selection by a handle. Until the drag ends only the nodes move, and no layer does,
 * so a cancelled one leaves no trace, and what could be redone still can. */
#ifndef VELA_EDITOR_DRAG_H
#define VELA_EDITOR_DRAG_H

#include "editor_stub/panel.h"
#include "editor_stub/viewport/handles.h"

typedef struct vela_drag {
    vela_grip grip; /* Zero while there is none. */
    vela_handles handles;
    vela_vec2 from;
    vela_motion motion;
    bool is_single; /* One node is selected, and so is at the pivot. */
    uint32_t count;
    struct {
        vela_node node;
        vela_transform start;
        vela_affine above;
    } moved[VELA_MOST_SELECTED];
} vela_drag;

/* At the middle of the selection, which must not be empty. Scaling is always local. */
vela_handles vela_handles_of_selection(const vela_workspace *workspace, vela_tool tool,
                                       bool is_local);

void vela_drag_begin(vela_drag *drag, const vela_workspace *workspace, const vela_handles *handles,
                     vela_grip grip, vela_vec2 mouse);
void vela_drag_follow(vela_drag *drag, vela_scene *scene, const vela_lens *lens, vela_vec2 mouse,
                      float step);
/* Makes it one step of the history, or else puts the nodes back. */
void vela_drag_end(vela_drag *drag, vela_workspace *workspace, bool is_kept);

#endif
