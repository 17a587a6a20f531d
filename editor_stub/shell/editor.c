/* The editor's life and frames. */
#include "editor_stub/shell/editor.h"

#include <errno.h>
#include <string.h>
#include <vela/vela.h>

#include "editor_stub/shell/log.h"

enum {
    PATIENT_FRAMES = 4, /* That fail in a row, before the scene is blamed. */
    MOST_FAILED_FRAMES = 200
};

static bool take_first_layer(void *user, vela_asset asset)
{
    vela_workspace *workspace = user;
    char path[sizeof workspace->open_scene];
    vela_asset_path(vela_app_assets(workspace->app), asset, path, sizeof path);
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".usda") != 0)
        return true;
    memcpy(workspace->open_scene, path, sizeof path);
    return false;
}

static void choose_scene(vela_workspace *workspace, const char *given)
{
    vela_assets *assets = vela_app_assets(workspace->app);
    snprintf(workspace->open_scene, sizeof workspace->open_scene, "/%s",
             given ? given + (*given == '/') : "main.usda");
    if (!given && !vela_asset_find(assets, workspace->open_scene, NULL).id)
        vela_asset_list(assets, "/", take_first_layer, workspace, NULL);
}

static bool start(vela_editor *editor, vela_error *error)
{
    vela_workspace *workspace = &editor->workspace;
    vela_app_desc app = editor->desc.app;
    if (!app.assets)
        return vela_error_set(error, VELA_ERROR_ARGUMENT, "the editor needs a project's folder");
    editor->folder = realpath(app.assets, NULL);
    if (!editor->folder)
        return vela_error_set(error, VELA_ERROR_NOT_FOUND, "%s: %s", app.assets, strerror(errno));
    vela_message_log *log = vela_message_log_create(app.logger, error);
    if (!log)
        return false;
    app.logger = workspace->logger = vela_message_log_logger(log);
    app.title = app.title ? app.title : editor->folder;
    app.hot_reload = true;
    app.width = app.width ? app.width : 1400;
    app.height = app.height ? app.height : 860;
    bool (*importers)(vela_assets *, vela_error *) = editor->desc.register_importers;
    workspace->app = vela_app_create(&app, error);
    if (!workspace->app || (importers && !importers(vela_app_assets(workspace->app), error)) ||
        (editor->desc.prepare && !editor->desc.prepare(editor->desc.user, workspace->app, error)))
        return false;

    vela_sound_set_paused(workspace->app, VELA_SOUND_MASTER, true); /* Until it plays. */
    vela_document_desc document = {vela_app_scene(workspace->app), vela_app_jobs(workspace->app),
                                   editor->folder, .logger = app.logger,
                                   .register_importers = importers};
    workspace->document = vela_document_create(&document, error);
    workspace->editing = &vela_layered_editing;
    workspace->files = &editor->files;
    if (!workspace->document || !vela_asset_index_start(&editor->files, workspace, error))
        return false;
    editor->gui = vela_gui_create(workspace->app, error);
    editor->layout = editor->gui ? vela_layout_create(workspace, error) : NULL;
    choose_scene(workspace, editor->desc.scene);
    return editor->layout;
}

vela_editor *vela_editor_create(const vela_editor_desc *desc, vela_error *error)
{
    vela_editor *editor = vela_panel_allocate(sizeof *editor, error);
    if (!editor)
        return NULL;
    editor->desc = desc ? *desc : (vela_editor_desc){0};
    if (start(editor, error))
        return editor;
    vela_editor_destroy(editor);
    return NULL;
}

vela_logger vela_editor_logger(const vela_editor *editor)
{
    return editor->workspace.logger;
}

static bool is_playing(const vela_editor *editor)
{
    return editor->workspace.editing == &vela_direct_editing;
}

static bool tell_game(const vela_editor *editor, bool playing, vela_error *error)
{
    return !editor->desc.play ||
           editor->desc.play(editor->desc.user, editor->workspace.app, playing, error);
}

void vela_editor_destroy(vela_editor *editor)
{
    if (!editor)
        return;
    if (is_playing(editor))
        tell_game(editor, false, NULL);
    vela_layout_destroy(editor->layout);
    vela_gui_destroy(editor->gui);
    vela_asset_index_free(&editor->files);
    if (editor->workspace.document)
        vela_document_destroy(editor->workspace.document);
    vela_app_destroy(editor->workspace.app);
    vela_message_log_destroy(editor->workspace.logger.user);
    free(editor->folder);
    free(editor);
}

/* Takes back what a game can do to the app, as stopping does for the scene. */
static void quiet_app(const vela_editor *editor)
{
    vela_app *app = editor->workspace.app;
    vela_view *view = vela_app_view(app), now = *view;
    *view = editor->view_before_play;
    view->width = now.width;
    view->height = now.height;
    view->pixel_scale = now.pixel_scale;
    view->camera = now.camera;
    vela_app_set_time_scale(app, 1, NULL);
    vela_app_set_mouse_captured(app, false, NULL);
    if (vela_app_is_fullscreen(app))
        vela_app_set_fullscreen(app, false, NULL);
    vela_sound_stop(app, VELA_SOUND_MASTER, 0);
    for (vela_sound_group group = 0; group <= VELA_SOUND_MASTER; group++) {
        vela_sound_set_volume(app, group, 1);
        vela_sound_set_paused(app, group, group == VELA_SOUND_MASTER);
    }
}

static bool start_game(vela_editor *editor, vela_error *error)
{
    editor->view_before_play = *vela_app_view(editor->workspace.app);
    vela_sound_set_paused(editor->workspace.app, VELA_SOUND_MASTER, false);
    return tell_game(editor, true, error);
}

static void toggle_play(vela_editor *editor)
{
    vela_workspace *workspace = &editor->workspace;
    vela_error error;
    if (is_playing(editor)) {
        vela_report(workspace, tell_game(editor, false, &error), &error);
    } else if (!vela_report(workspace, vela_document_play(workspace->document, &error), &error)) {
        return;
    } else if (vela_report(workspace, start_game(editor, &error), &error)) {
        workspace->editing = &vela_direct_editing;
        return;
    }
    workspace->editing = &vela_layered_editing;
    quiet_app(editor);
    vela_report(workspace, vela_document_stop(workspace->document, &error), &error);
}

/* Undoing and stopping make nodes anew, so the selection is found again by its path. */
static void follow_selection(vela_editor *editor)
{
    vela_workspace *workspace = &editor->workspace;
    const vela_scene *scene = vela_app_scene(workspace->app);
    if (workspace->selected.id && !vela_vertex_exists(vela_scene_graph(scene), workspace->selected))
        workspace->selected =
            *editor->selected_path ? vela_scene_find(scene, editor->selected_path) : (vela_node){0};
    editor->selected_path[0] = 0;
    vela_vertex_path(vela_scene_graph(scene), workspace->selected, editor->selected_path,
                     sizeof editor->selected_path);
}

void vela_editor_update(const vela_frame *frame, void *user)
{
    vela_editor *editor = user;
    vela_workspace *workspace = &editor->workspace;
    vela_vec2 size;
    workspace->frame = frame;
    vela_document_update(workspace->document);
    vela_asset_index_update(&editor->files, workspace);
    if (!vela_gui_begin(editor->gui, frame, &size, frame->error))
        return;
    if (vela_app_should_quit(frame->app))
        vela_editor_quit(editor);
    vela_editor_open(editor);
    vela_rect room = vela_editor_draw_bars(editor, size);
    follow_selection(editor);
    vela_layout_draw(editor->layout, room);
    vela_editor_draw_questions(editor);
    follow_selection(editor);
    vela_gui_end(editor->gui);
}

/* The nodes at fault are those of a scene that is opening, or else of the one that is open. */
static void give_up_scene(vela_editor *editor, const vela_error *failure)
{
    vela_document *document = editor->workspace.document;
    vela_document_status status = vela_document_describe(document);
    if (status.task)
        vela_document_cancel(document);
    else
        vela_document_put_away(document);
    editor->trouble = *failure;
    vela_error_prefix(&editor->trouble, "The scene cannot be drawn");
    editor->question = VELA_ASK_FAILURE;
}

/* A failed frame shows no panels, so what made it fail is taken back for the user. */
static void take_back_cause(vela_editor *editor, const vela_error *failure)
{
    vela_document *document = editor->workspace.document;
    vela_document_status status = vela_document_describe(document);
    vela_particles_clear(vela_app_scene(editor->workspace.app)); /* They outlive their nodes. */
    if (is_playing(editor))
        editor->toggles_play = true;
    else if (status.revision != editor->drawn_revision && status.undo && !status.sheet &&
             vela_document_undo(document, NULL))
        vela_log(&editor->workspace.logger, VELA_LOG_WARNING,
                 "the last edit was undone, as the scene could not be drawn with it");
    else if (editor->failed_frames >= PATIENT_FRAMES)
        give_up_scene(editor, failure);
}

bool vela_editor_step(vela_editor *editor, vela_error *error)
{
    vela_workspace *workspace = &editor->workspace;
    vela_error failure;
    if (vela_report(workspace, vela_app_step(workspace->app, vela_editor_update, editor, &failure),
                    &failure))
        editor->failed_frames = 0;
    else if (++editor->failed_frames >= MOST_FAILED_FRAMES)
        return vela_error_set(error, failure.code, "%s", failure.message);
    else
        take_back_cause(editor, &failure);
    editor->drawn_revision = vela_document_describe(workspace->document).revision;
    vela_layout_work(editor->layout);
    /* A game that quits has only stopped playing. */
    if (editor->toggles_play || (is_playing(editor) && vela_app_should_quit(workspace->app)))
        toggle_play(editor);
    editor->toggles_play = false;
    return !editor->has_quit;
}
