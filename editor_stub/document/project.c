/* Steps of the history that change the project's files: moving an asset, and setting how it is
 * imported. Doing, undoing and redoing one are the same task, since each scans the project. */
#include "editor_stub/document/state.h"

#include <vela/loading.h>
#include <vela/project.h>

static const vela_file_step *step_of(const vela_document *document)
{
    return &document->history.file_steps[document->task.file_step - 1];
}

/* A path, or a setting's value, as it is before the task or after. */
static const char *state_of(const vela_document *document, bool after)
{
    return after == (document->task.direction != VELA_UNDOING) ? step_of(document)->after
                                                               : step_of(document)->before;
}

/* What follows `top` in a path that lies within it, or NULL. */
static const char *within(const char *path, const char *top)
{
    size_t length = strlen(top);
    return !strncmp(path, top, length) && (!path[length] || path[length] == '/') ? path + length
                                                                                 : NULL;
}

static bool change_files(vela_document *document, vela_error *error)
{
    const vela_file_step *step = step_of(document);
    if (!vela_document_open_project(document, error))
        return false;
    vela_assets *assets = document->task.assets;
    vela_asset asset = vela_asset_find(assets, document->task.path.text, error);
    return asset.id &&
           (step->key
                ? vela_asset_set_setting(assets, asset, step->key, state_of(document, true), error)
                : vela_asset_move(assets, asset, state_of(document, true), NULL, error));
}

static void note_step(vela_document *document)
{
    vela_history *history = &document->history;
    if (document->task.direction == VELA_DOING) {
        history->changes[history->applied] = (vela_layer_change){
            .step = ++history->steps,
            .file_step = document->task.file_step,
            .label = step_of(document)->key ? "Set an import setting" : "Move an asset"};
        history->count = history->applied + 1;
    }
    history->applied =
        document->task.direction == VELA_UNDOING ? history->applied - 1 : history->applied + 1;
    document->focus = NULL;
    document->files_revision++;
}

static bool finish_setting(vela_document *document, vela_error *error)
{
    (void)error;
    note_step(document);
    /* This fails for one that is not loaded, which then has nothing to catch up with. */
    vela_asset_reload(document->assets,
                      vela_asset_find(document->assets, document->task.path.text, NULL), NULL);
    return true;
}

static bool follow_move(const vela_document *document, const char *path, vela_document_path *now,
                        vela_error *error)
{
    const char *rest = within(path, state_of(document, false));
    return vela_document_join(now, rest ? state_of(document, true) : path, rest ? rest : "", error);
}

static bool finish_move(vela_document *document, vela_error *error)
{
    note_step(document);
    vela_sheet_status sheet;
    for (uint32_t i = 0; (sheet = vela_document_sheet_at(document, i)).path; i++) {
        if (!sheet.is_edited && within(sheet.path, state_of(document, false))) {
            vela_document_close_sheet(document, sheet.path);
            i--;
        }
    }
    bool is_touched = false;
    vela_stage_layer open;
    for (uint32_t i = 0; (open = vela_stage_layer_at(document->stage, i)).path; i++)
        is_touched |= within(open.path, state_of(document, false)) ||
                      within(open.path, state_of(document, true)) ||
                      (open.layer && vela_usd_layer_is_outdated(open.layer));
    const char *target = vela_stage_layer_path(document->stage, vela_stage_target(document->stage));
    document->task.reopens = is_touched &&
                             follow_move(document, target, &document->task.target, error) &&
                             follow_move(document, vela_stage_layer_at(document->stage, 0).path,
                                         &document->task.scene, error);
    /* The scan gives the handles that are out their new paths. */
    return vela_assets_scan(document->assets, NULL, error) && document->task.reopens == is_touched;
}

bool vela_document_take_file_step(vela_document *document, size_t number,
                                  vela_direction_of_step direction, vela_error *error)
{
    vela_history *history = &document->history;
    const vela_file_step *step = &history->file_steps[number - 1];
    if (!step->key && vela_document_describe(document).is_edited)
        return vela_error_set(error, VELA_ERROR_ARGUMENT,
                              "moving an asset mends the links in files: save your edits first");
    const char *path = step->key                   ? step->path
                       : direction == VELA_UNDOING ? step->after
                                                   : step->before;
    if (!vela_document_reserve(&history->changes, &history->capacity, history->applied + 1,
                               sizeof *history->changes, error) ||
        !vela_document_require_idle(document, error))
        return false;
    vela_document_end_gesture(document);
    document->task.file_step = number;
    document->task.direction = direction;
    document->task.changes_files =
        vela_document_start(document, step->key ? "Changing the settings of" : "Moving", path,
                            change_files, step->key ? finish_setting : finish_move, error);
    return document->task.changes_files;
}

static void free_step(vela_file_step *step)
{
    free(step->path);
    free(step->key);
    free(step->before);
    free(step->after);
}

void vela_history_free(vela_history *history)
{
    while (history->file_step_count)
        free_step(&history->file_steps[--history->file_step_count]);
    free(history->file_steps);
    free(history->changes);
    *history = (vela_history){0};
}

static char *copy(const char *text, bool *failed)
{
    char *made = text ? strdup(text) : NULL;
    *failed |= text && !made;
    return made;
}

/* Takes the step's texts. */
static bool begin_step(vela_document *document, vela_file_step step, bool lacks_memory,
                       vela_error *error)
{
    vela_history *history = &document->history;
    if ((!lacks_memory || vela_document_lacks_memory(error)) &&
        vela_document_reserve(&history->file_steps, &history->file_step_capacity,
                              history->file_step_count + 1, sizeof step, error)) {
        history->file_steps[history->file_step_count] = step;
        if (vela_document_take_file_step(document, history->file_step_count + 1, VELA_DOING, error))
            return ++history->file_step_count;
    }
    free_step(&step);
    return false;
}

bool vela_document_move_asset(vela_document *document, const char *from, const char *to,
                              vela_error *error)
{
    if (!vela_document_require_editable(document, error))
        return false;
    if (!to || *to != '/' || strstr(to, "//") || strstr(to, "/.") || strchr(to, '\\') ||
        to[strlen(to) - 1] == '/')
        return vela_error_set(error, VELA_ERROR_ARGUMENT,
                              "an asset moves to a whole path, such as /props/door.glb");
    vela_asset asset = vela_asset_find(document->assets, from, error);
    vela_document_path spelled;
    if (!asset.id)
        return false;
    vela_asset_path(document->assets, asset, spelled.text, sizeof spelled.text);
    bool failed = false;
    vela_file_step step = {.before = copy(spelled.text, &failed), .after = copy(to, &failed)};
    return begin_step(document, step, failed, error);
}

typedef struct lookup {
    vela_file_step step;
    bool failed;
} lookup;

static void note_setting(void *user, const char *key, const char *value)
{
    lookup *found = user;
    if (found->step.key && !strcmp(key, found->step.key))
        found->step.before = copy(value, &found->failed);
}

bool vela_document_set_setting(vela_document *document, const char *path, const char *key,
                               const char *value, vela_error *error)
{
    if (!vela_document_require_editable(document, error))
        return false;
    vela_asset asset = vela_asset_find(document->assets, path, error);
    if (!asset.id)
        return false;
    lookup found = {0};
    found.step.path = copy(path, &found.failed);
    found.step.key = copy(key ? key : "", &found.failed);
    found.step.after = copy(value, &found.failed);
    if (vela_asset_settings(document->assets, asset, note_setting, &found, error))
        return begin_step(document, found.step, found.failed, error);
    free_step(&found.step);
    return false;
}
