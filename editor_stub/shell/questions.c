/* What the editor asks before anything could be lost. One question shows at a time. */
#include <string.h>

#include "editor_stub/shell/editor.h"

static bool answer(const char *label)
{
    bool pressed = vela_gui_button(label);
    vela_gui_same_line(0);
    return pressed;
}

static bool cancelled(const char *label)
{
    return answer(label) || vela_gui_escaped();
}

void vela_editor_save(vela_editor *editor)
{
    vela_workspace *workspace = &editor->workspace;
    if (!vela_document_save(workspace->document, NULL, false, &editor->trouble))
        editor->question =
            editor->trouble.code == VELA_ERROR_EXISTS ? VELA_ASK_OVERWRITE : VELA_ASK_FAILURE;
}

void vela_editor_quit(vela_editor *editor)
{
    if (vela_document_describe(editor->workspace.document).is_edited)
        editor->question = VELA_ASK_QUIT;
    else
        editor->has_quit = true;
}

static void begin_opening(vela_editor *editor)
{
    vela_workspace *workspace = &editor->workspace;
    editor->awaits_task =
        vela_document_open(workspace->document, workspace->open_scene, &editor->trouble);
    editor->question = editor->awaits_task ? VELA_ASK_NOTHING : VELA_ASK_FAILURE;
    workspace->open_scene[0] = 0;
}

void vela_editor_open(vela_editor *editor)
{
    vela_document_status status = vela_document_describe(editor->workspace.document);
    if (!editor->workspace.open_scene[0] || editor->question)
        return;
    if (status.is_playing)
        editor->toggles_play = true;
    else if (status.is_edited)
        editor->question = VELA_ASK_LEAVE;
    else
        begin_opening(editor);
}

static void ask_unsaved(vela_editor *editor)
{
    vela_document *document = editor->workspace.document;
    bool quitting = editor->question == VELA_ASK_QUIT, settled = false;
    vela_gui_paragraph(VELA_GUI_TEXT, quitting ? "Save your edits before quitting?"
                                               : "Save your edits before opening another scene?");
    if (answer("Save all")) {
        settled = vela_document_save_all(document, &editor->trouble);
        editor->question = VELA_ASK_FAILURE;
    }
    if (vela_document_describe(document).has_journal && answer("Keep them for later"))
        settled = true;
    if (answer("Discard")) {
        vela_document_close(document);
        settled = true;
    }
    if (cancelled("Cancel"))
        editor->question = VELA_ASK_NOTHING;
    if (settled && quitting)
        editor->has_quit = true;
    else if (settled)
        begin_opening(editor);
    else if (editor->question != VELA_ASK_LEAVE)
        editor->workspace.open_scene[0] = 0;
}

static void ask_path(vela_editor *editor)
{
    char *path = editor->typed_path;
    vela_gui_paragraph(VELA_GUI_TEXT, "A path in the project, such as /levels/farm.usda. If there "
                                      "is no such file, saving makes it.");
    if (vela_gui_appearing())
        vela_gui_focus_next();
    vela_gui_text_field("Path", path, sizeof editor->typed_path - 1);
    if ((answer("Open") || vela_gui_entered()) && *path) {
        snprintf(editor->workspace.open_scene, sizeof editor->workspace.open_scene, "/%.1022s",
                 path + (*path == '/'));
        editor->question = VELA_ASK_NOTHING;
    }
    if (cancelled("Cancel"))
        editor->question = VELA_ASK_NOTHING;
}

static void ask_overwrite(vela_editor *editor)
{
    vela_gui_paragraph(VELA_GUI_TEXT, editor->trouble.message);
    if (answer("Overwrite their changes"))
        editor->question =
            vela_document_save(editor->workspace.document, NULL, true, &editor->trouble)
                ? VELA_ASK_NOTHING
                : VELA_ASK_FAILURE;
    if (cancelled("Cancel"))
        editor->question = VELA_ASK_NOTHING;
}

static void tell_failure(vela_editor *editor)
{
    vela_gui_paragraph(VELA_GUI_ERROR, editor->trouble.message);
    if (cancelled("Close"))
        editor->question = VELA_ASK_NOTHING;
}

static void ask_recovery(vela_editor *editor)
{
    vela_gui_paragraph(VELA_GUI_TEXT, "This scene has edits that were never saved.");
    bool wanted = answer("Recover them");
    if ((answer("Discard them") || wanted) &&
        !vela_document_recover(editor->workspace.document, wanted, &editor->trouble))
        editor->question = VELA_ASK_FAILURE;
}

static void ask_outdated(vela_editor *editor)
{
    vela_document *document = editor->workspace.document;
    char layer[1024];
    snprintf(layer, sizeof layer, "%s", vela_document_describe(document).outdated);
    vela_gui_paragraph(VELA_GUI_WARNING, layer);
    vela_gui_paragraph(VELA_GUI_TEXT, "Another program has changed this file. Reloading it loses "
                                      "your unsaved edits of it, and the history.");
    bool copies = vela_document_describe(document).is_edited && answer("Copy mine and reload");
    if ((answer("Reload") || copies) &&
        !((!copies || vela_document_save_copy(document, layer, &editor->trouble)) &&
          vela_document_reload(document, layer, &editor->trouble)))
        editor->question = VELA_ASK_FAILURE;
    if (cancelled("Keep mine"))
        vela_document_keep(document, layer);
}

void vela_editor_draw_questions(vela_editor *editor)
{
    vela_document_status status = vela_document_describe(editor->workspace.document);
    if (editor->awaits_task && !status.task && !editor->question) {
        editor->awaits_task = false;
        if (status.failure && status.failure->code != VELA_ERROR_CANCELLED) {
            editor->trouble = *status.failure;
            editor->question = VELA_ASK_FAILURE;
        }
    }
    vela_question asked = editor->question;
    const struct {
        const char *title;
        void (*draw)(vela_editor *editor);
        bool stands;
    } questions[] = {
        {"Unsaved edits", ask_unsaved, asked == VELA_ASK_QUIT || asked == VELA_ASK_LEAVE},
        {"Open a scene", ask_path, asked == VELA_ASK_PATH},
        {"The file has changed", ask_overwrite, asked == VELA_ASK_OVERWRITE},
        {"That did not work", tell_failure, asked == VELA_ASK_FAILURE},
        {"Recovery", ask_recovery, status.can_recover},
        {"Changed on disk", ask_outdated, status.outdated && !status.is_playing},
    };
    bool shown = false;
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        if (vela_gui_begin_question(questions[i].title, questions[i].stands && !shown)) {
            questions[i].draw(editor);
            vela_gui_end_popup();
        }
        shown |= questions[i].stands;
    }
}
