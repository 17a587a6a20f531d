/* The menus and their shortcuts, and the status bar. */
#include <limits.h>

#include "editor_stub/shell/editor.h"
#include "editor_stub/shell/log.h"

enum {
    CONTROL = VELA_MODIFIER_CONTROL,
    CONTROL_SHIFT = CONTROL | VELA_MODIFIER_SHIFT
};

typedef enum action {
    OPEN,
    SAVE,
    SAVE_ALL,
    IMPORT,
    COOK,
    QUIT,
    UNDO,
    REDO,
    PLAY,
    ACTIONS
} action;

static const struct {
    const char *label, *shortcut;
    vela_key key;
    uint32_t modifiers;
} ITEMS[ACTIONS] = {
    [OPEN] = {"Open or create a scene", "Ctrl+O", VELA_KEY_O, CONTROL},
    [SAVE] = {"Save the chosen layer or graph", "Ctrl+S", VELA_KEY_S, CONTROL},
    [SAVE_ALL] = {"Save all", "Ctrl+Shift+S", VELA_KEY_S, CONTROL_SHIFT},
    [IMPORT] = {"Import changed files"},
    [COOK] = {"Cook a pack beside the project"},
    [QUIT] = {"Quit", "Ctrl+Q", VELA_KEY_Q, CONTROL},
    [UNDO] = {"Undo", "Ctrl+Z", VELA_KEY_Z, CONTROL},
    [REDO] = {"Redo", "Ctrl+Y", VELA_KEY_Y, CONTROL},
    [PLAY] = {"Play", "F5", VELA_KEY_F5},
};

static bool is_possible(const vela_document_status *status, action which)
{
    switch (which) {
    case QUIT:
        return true;
    case UNDO:
    case REDO:
        return (!status->is_playing || status->sheet) &&
               (which == UNDO ? status->undo : status->redo);
    case SAVE:
    case SAVE_ALL:
    case PLAY:
        return status->path;
    default:
        return !status->task && !status->is_playing;
    }
}

static bool act(vela_editor *editor, action which, vela_error *error)
{
    vela_document *document = editor->workspace.document;
    char pack[PATH_MAX + 8];
    switch (which) {
    case OPEN:
        editor->question = VELA_ASK_PATH;
        break;
    case SAVE:
        vela_editor_save(editor);
        break;
    case SAVE_ALL:
        return vela_document_save_all(document, error);
    case IMPORT:
        editor->awaits_task = vela_document_import(document, error);
        return editor->awaits_task;
    case COOK:
        snprintf(pack, sizeof pack, "%s.pack", editor->folder);
        editor->awaits_task = vela_document_cook(document, pack, error);
        return editor->awaits_task;
    case QUIT:
        vela_editor_quit(editor);
        break;
    case UNDO:
        return vela_document_undo(document, error);
    case REDO:
        return vela_document_redo(document, error);
    default:
        editor->toggles_play = true;
    }
    return true;
}

static action draw_menu(const char *name, const vela_document_status *status, action first,
                        action last, action chosen)
{
    if (!vela_gui_begin_menu(name))
        return chosen;
    for (action i = first; i <= last; i++) {
        const char *step = i == UNDO ? status->undo : i == REDO ? status->redo : NULL;
        char label[128];
        snprintf(label, sizeof label, step ? "%s: %s" : "%s", ITEMS[i].label, step);
        if (vela_gui_menu_item(label, ITEMS[i].shortcut, is_possible(status, i)))
            chosen = i;
    }
    vela_gui_end_menu();
    return chosen;
}

static action shortcut(void)
{
    action chosen = vela_gui_shortcut(VELA_KEY_Z, CONTROL_SHIFT) ? REDO : ACTIONS;
    for (action i = 0; i < ACTIONS; i++)
        if (ITEMS[i].key && vela_gui_shortcut(ITEMS[i].key, ITEMS[i].modifiers))
            chosen = i;
    return chosen;
}

static void draw_status(vela_editor *editor, vela_rect rect)
{
    vela_workspace *workspace = &editor->workspace;
    vela_document_status status = vela_document_describe(workspace->document);
    vela_gui_begin_window("status", rect, VELA_GUI_CLEAR | VELA_GUI_STILL);
    vela_gui_paint_box(rect, 0x181a1fffu);
    vela_gui_move_to((vela_vec2){rect.x + 6, rect.y});
    if (status.task) {
        vela_gui_progress(status.progress, 220, status.task);
        vela_gui_same_line(0);
        if (vela_gui_button("Cancel the task"))
            vela_document_cancel(workspace->document);
        vela_gui_same_line(0);
    }
    vela_message_log_draw_latest(workspace->logger.user, workspace->frame->dt);
    if (vela_gui_clicked(VELA_MOUSE_LEFT))
        workspace->show_panel = "Log";
    vela_gui_end_window();
}

vela_rect vela_editor_draw_bars(vela_editor *editor, vela_vec2 size)
{
    vela_workspace *workspace = &editor->workspace;
    vela_document_status status = vela_document_describe(workspace->document);
    action chosen = shortcut();
    if (vela_gui_begin_menu_bar()) {
        chosen = draw_menu("File", &status, OPEN, QUIT, chosen);
        chosen = draw_menu("Edit", &status, UNDO, REDO, chosen);
        if (vela_gui_toggle(status.is_playing ? "Stop" : "Play", status.is_playing))
            chosen = PLAY;
        vela_gui_textf(VELA_GUI_DIM, "  %s%s", status.path ? status.path : "No scene",
                       status.is_edited ? " (unsaved)" : "");
        if (status.is_playing)
            vela_gui_text(VELA_GUI_WARNING, "  Playing: changes last until you stop.");
        vela_gui_end_menu_bar();
    }
    vela_error error;
    if (chosen < ACTIONS && is_possible(&status, chosen))
        vela_report(workspace, act(editor, chosen, &error), &error);

    float bar = vela_gui_row_height();
    draw_status(editor, (vela_rect){0, size.y - bar, size.x, bar});
    return (vela_rect){0, bar, size.x, size.y - 2 * bar};
}
