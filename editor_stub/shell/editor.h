/* Inside the editor. */
#ifndef VELA_EDITOR_SHELL_EDITOR_H
#define VELA_EDITOR_SHELL_EDITOR_H

#include <vela/editor.h>

#include "editor_stub/browser/index.h"
#include "editor_stub/panels/editing.h"
#include "editor_stub/shell/layout.h"

typedef enum vela_question {
    VELA_ASK_NOTHING,
    VELA_ASK_QUIT,
    VELA_ASK_LEAVE, /* The edited scene, for the one in `open_scene`. */
    VELA_ASK_PATH,
    VELA_ASK_OVERWRITE,
    VELA_ASK_FAILURE,
} vela_question;

struct vela_editor {
    vela_workspace workspace;
    vela_editor_desc desc;
    vela_gui *gui;
    vela_layout *layout;
    vela_asset_index files;
    char *folder;

    vela_question question;
    vela_error trouble; /* What the question is about. */
    char typed_path[1024];
    char selected_path[2048]; /* To find the node again once it has been made anew. */
    vela_view view_before_play;
    bool awaits_task, toggles_play, has_quit;

    uint64_t drawn_revision; /* Of the document, when a frame last succeeded. */
    uint32_t failed_frames;
};

/* editor.c: all that the editor does within a frame. `user` is the editor. */
void vela_editor_update(const vela_frame *frame, void *user);

/* menus.c: the bars above and below the panels. They return the room that is left. */
vela_rect vela_editor_draw_bars(vela_editor *editor, vela_vec2 size);

/* questions.c */
void vela_editor_draw_questions(vela_editor *editor);
/* Each asks first, if anything could be lost. */
void vela_editor_save(vela_editor *editor);
void vela_editor_quit(vela_editor *editor);
/* Opens `open_scene`, if that is set. */
void vela_editor_open(vela_editor *editor);

/* layered_editing.c */
#define VELA_REVERT_LABEL "\u21ba"
extern const vela_editing vela_layered_editing;

#endif
