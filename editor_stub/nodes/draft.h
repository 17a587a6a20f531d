/* The graph that is being edited: a sheet of the document, read in its language and shown in a
 * view.
 */
#ifndef VELA_EDITOR_NODES_DRAFT_H
#define VELA_EDITOR_NODES_DRAFT_H

#include "editor_stub/nodes/language.h"

/* Zero is none. */
typedef struct vela_graph_draft {
    const vela_graph_language *language;
    char path[1024];
    void *graph;       /* NULL if the sheet cannot be read, and `failure` says why. */
    uint64_t revision; /* Of the sheet when it was read. Zero has it read again. */
    vela_error failure;
    vela_error refusal; /* Of the last edit, to show on the card with the key `refused`. */
    uint64_t refused;
    char trouble[1024]; /* From running or drawing it. */
    bool is_in_gesture;
} vela_graph_draft;

/* NULL for a file that is in none. */
const vela_graph_language *vela_graph_language_of(const char *path);

/* A file that cannot be read is left alone, and so are the draft and the view. */
bool vela_draft_open(vela_graph_draft *draft, const vela_workspace *workspace, const char *path,
                     vela_diagram_view *view, vela_error *error);
void vela_draft_close(vela_graph_draft *draft);
/* Follows undoing and reloading. Returns false once the sheet has been closed. */
bool vela_draft_follow(vela_graph_draft *draft, const vela_workspace *workspace,
                       vela_diagram_view *view);
/* "" for none. It lasts until the sheet changes. */
void vela_draft_set_trouble(vela_graph_draft *draft, const char *message);

void vela_draft_request(vela_graph_draft *draft, const vela_workspace *workspace,
                        vela_diagram_view *view, vela_request request);
/* Those of the selected card, or else of the graph. */
void vela_draft_show_fields(vela_graph_draft *draft, const vela_workspace *workspace,
                            vela_diagram_view *view);

#endif
