/* What a panel of the editor is, and what it is given. To add one, list it in shell/layout.c. */
#ifndef VELA_EDITOR_PANEL_H
#define VELA_EDITOR_PANEL_H

#include <stdlib.h>

#include "editor_stub/gui/gui.h"

/* Kinds for vela_gui_drag_source, and what each carries. */
#define VELA_DRAG_NODE "node"   /* A vela_node. */
#define VELA_DRAG_ASSET "asset" /* Its path, with the final zero. */

#define VELA_MOST_SELECTED 1000

typedef struct vela_selection {
    vela_node nodes[VELA_MOST_SELECTED];
    uint32_t count;
} vela_selection;

/* What the panels share. It lasts as long as they do. */
typedef struct vela_workspace {
    vela_app *app;
    const vela_frame *frame;        /* While panels are drawn. */
    struct vela_document *document; /* NULL in a game's overlay. */
    struct vela_asset_index *files; /* The same. */
    vela_node selected;             /* The last to be selected: null, or one that exists. */
    vela_selection selection;       /* All that are, with that one. See vela_workspace_select. */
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
    /* Optional: called between frames, shown or not. */
    void (*work)(void *state);
} vela_panel;

extern const vela_panel vela_hierarchy_panel, vela_inspector_panel, vela_layers_panel,
    vela_log_panel, vela_statistics_panel, vela_viewport_panel, vela_assets_panel,
    vela_graphs_panel;

/* Zeroed, and for `free`. */
static inline void *vela_panel_allocate(size_t size, vela_error *error)
{
    void *state = calloc(1, size);
    if (!state)
        vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
    return state;
}

typedef enum vela_select {
    VELA_SELECT_ONLY,
    VELA_SELECT_ADD,
    VELA_SELECT_TOGGLE,
} vela_select;

/* `node` may be null. Warns, and returns false, if the selection is full. */
bool vela_workspace_select(vela_workspace *workspace, vela_node node, vela_select how);
bool vela_workspace_has(const vela_workspace *workspace, vela_node node);
/* Writes the selected nodes that lie within no other, and returns their number. */
uint32_t vela_workspace_tops(const vela_workspace *workspace, vela_node *tops);
/* Forgets the nodes that are gone. If `selected` was set to another node, it is then the only one.
 */
void vela_workspace_check(vela_workspace *workspace);

/* Logs the error if the call failed, and returns `succeeded`. */
static inline bool vela_report(const vela_workspace *workspace, bool succeeded,
                               const vela_error *error)
{
    if (!succeeded)
        vela_log(&workspace->logger, VELA_LOG_ERROR, "%s", error->message);
    return succeeded;
}

#endif
