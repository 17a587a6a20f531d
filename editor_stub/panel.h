/* What a panel of the editor is, and what it is given. To add one, list it in shell/layout.c. */
#ifndef VELA_EDITOR_PANEL_H
#define VELA_EDITOR_PANEL_H

#include <stdlib.h>

#include "editor_stub/gui/gui.h"

/* Kinds for vela_gui_drag_source, and what each carries. */
#define VELA_DRAG_NODE "node"   /* A vela_node. */
#define VELA_DRAG_ASSET "asset" /* Its path, with the final zero. */

/* What the panels share. It lasts as long as they do. */
typedef struct vela_workspace {
    vela_app *app;
    const vela_frame *frame;        /* While panels are drawn. */
    struct vela_document *document; /* NULL in a game's overlay. */
    vela_node selected;             /* Any panel may set it. It is null, or exists. */
    vela_logger logger;             /* Writes to the log panel, and the status bar. */
    char open_scene[1024];  /* Set it to an asset path to ask for that scene to be opened. */
    char open_graph[1024];  /* The same for a shader graph or a trigger graph. */
    const char *show_panel; /* Set it to a panel's name to bring that to the front. */
    bool scene_has_keys;    /* The viewport or the inspector was clicked last. */
    const struct vela_editing *editing; /* See panels/editing.h. */
    uint64_t commands;                  /* How many have been run that way. */
} vela_workspace;

typedef struct vela_panel {
    const char *name;
    uint32_t flags; /* Of its window: VELA_GUI_CLEAR, VELA_GUI_STILL. */
    /* Returns its state, or NULL with `error` filled. Between frames. */
    void *(*create)(vela_workspace *workspace, vela_error *error);
    void (*destroy)(void *state);
    void (*draw)(void *state, vela_workspace *workspace); /* Within its window. */
    /* Optional: called in place of `draw` while another tab is in front. */
    void (*rest)(void *state, vela_workspace *workspace);
} vela_panel;

extern const vela_panel vela_hierarchy_panel, vela_inspector_panel, vela_layers_panel,
    vela_log_panel, vela_statistics_panel, vela_viewport_panel, vela_assets_panel;

/* Zeroed, and for `free`. */
static inline void *vela_panel_allocate(size_t size, vela_error *error)
{
    void *state = calloc(1, size);
    if (!state)
        vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
    return state;
}

/* Forgets a selection that is gone. */
static inline void vela_workspace_check(vela_workspace *workspace)
{
    if (!vela_vertex_exists(vela_scene_graph(vela_app_scene(workspace->app)), workspace->selected))
        workspace->selected = (vela_node){0};
}

/* Logs the error if the call failed, and returns `succeeded`. */
static inline bool vela_report(const vela_workspace *workspace, bool succeeded,
                               const vela_error *error)
{
    if (!succeeded)
        vela_log(&workspace->logger, VELA_LOG_ERROR, "%s", error->message);
    return succeeded;
}

#endif
