/* The files of the layers: saving them, and noticing that someone else has. */
#include "editor_stub/document/state.h"

#include <sys/stat.h>
#include <vela/loading.h>

#define SECONDS_BETWEEN_LOOKS 0.5

uint64_t vela_file_stamp(const char *file)
{
    struct stat facts;
    if (!file || stat(file, &facts) != 0)
        return 0;
    const uint64_t parts[] = {(uint64_t)facts.st_size, facts.st_ino, (uint64_t)facts.st_mtim.tv_sec,
                              (uint64_t)facts.st_mtim.tv_nsec};
    uint64_t stamp = 0;
    for (int i = 0; i < 4; i++)
        stamp = (stamp ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return stamp << 1 | 1;
}

void vela_document_note_file(vela_document *document, vela_layer_file *file, uint64_t stamp,
                             bool differs)
{
    file->seen = stamp;
    file->is_outdated = differs;
    if (differs || file->is_forked || file->base == stamp)
        return;
    file->base = stamp;
    document->journal.is_behind = true;
}

void vela_layer_file_recover(vela_layer_file *file, uint64_t base)
{
    if (base != file->base) {
        file->is_forked = file->is_outdated = true;
        file->base = base;
    }
}

/* The file is read only if its stamp is new, or if `surely`. */
static void look_at(vela_document *document, uint32_t index, bool surely)
{
    const vela_usd_layer *layer = vela_stage_layer_at(document->stage, index).layer;
    vela_layer_file *file = &document->files[index];
    uint64_t stamp = layer ? vela_file_stamp(vela_usd_layer_file(layer)) : 0;
    if (!layer || (stamp == file->seen && !surely))
        return;
    vela_document_note_file(document, file, stamp, vela_usd_layer_is_outdated(layer));
}

/* A model's layer is made from the model, so it is made anew when that has been imported again. */
static void follow_model(vela_document *document, uint32_t index)
{
    vela_layer_file *file = &document->files[index];
    uint64_t revision = vela_asset_revision(document->assets, file->model);
    if (!revision || revision == file->model_revision || document->before_play)
        return;
    vela_error error;
    if (!vela_stage_reload(document->stage, vela_stage_layer_at(document->stage, index).path,
                           &error) ||
        !vela_live_stage_sync(document->live, &error))
        vela_log(&document->desc.logger, VELA_LOG_ERROR, "%s", error.message);
    file->model_revision = vela_asset_revision(document->assets, file->model);
    document->tree_revision++;
}

bool vela_document_check_files(vela_document_task *task, vela_error *error)
{
    vela_stage_layer open;
    for (uint32_t i = 0; (open = vela_stage_layer_at(task->stage, i)).path;
         task->stamp_count = ++i) {
        if (!vela_document_reserve(&task->stamps, &task->stamp_capacity, i + 1,
                                   sizeof *task->stamps, error))
            return false;
        uint64_t stamp = open.layer ? vela_file_stamp(vela_usd_layer_file(open.layer)) : 0;
        task->stamps[i] = stamp && !vela_usd_layer_is_outdated(open.layer) ? stamp : 0;
    }
    return true;
}

bool vela_document_track_files(vela_document *document, vela_error *error)
{
    const vela_document_task *task = &document->task;
    size_t checked = task->live == document->live ? task->stamp_count : 0;
    while (vela_stage_layer_at(document->stage, (uint32_t)document->file_count).path) {
        if (!vela_document_reserve(&document->files, &document->file_capacity,
                                   document->file_count + 1, sizeof *document->files, error))
            return false;
        vela_stage_layer open =
            vela_stage_layer_at(document->stage, (uint32_t)document->file_count);
        bool is_model = document->file_count && open.layer && !vela_usd_layer_file(open.layer);
        vela_asset model =
            is_model ? vela_asset_find(document->assets, open.path, NULL) : (vela_asset){0};
        document->files[document->file_count] = (vela_layer_file){
            .model = model, .model_revision = vela_asset_revision(document->assets, model)};
        vela_layer_file *file = &document->files[document->file_count];
        if (document->file_count < checked)
            file->base = file->seen = task->stamps[document->file_count];
        look_at(document, (uint32_t)document->file_count++, !file->seen);
    }
    return true;
}

void vela_document_look_at_files(vela_document *document)
{
    double now = vela_document_clock();
    if (now < document->next_look || !vela_document_track_files(document, NULL))
        return;
    document->next_look = now + SECONDS_BETWEEN_LOOKS;
    for (uint32_t i = 0; i < document->file_count; i++) {
        look_at(document, i, false);
        follow_model(document, i);
    }
    vela_sheets_look_at_files(document);
}

bool vela_document_is_unsaved(const vela_document *document, uint32_t index)
{
    /* A model's layer is made by editing an empty one, and has no file. */
    const vela_usd_layer *layer = vela_stage_layer_at(document->stage, index).layer;
    return layer && vela_usd_layer_is_edited(layer) && (!index || vela_usd_layer_file(layer));
}

bool vela_document_find_layer(const vela_document *document, const char *path, uint32_t *index,
                              vela_error *error)
{
    for (*index = 0; path && *index < document->file_count; ++*index) {
        vela_stage_layer open = vela_stage_layer_at(document->stage, *index);
        if (open.layer && strcmp(open.path, path) == 0)
            return true;
    }
    return vela_error_set(error, VELA_ERROR_NOT_FOUND, "%s is not a layer of the open scene",
                          path ? path : "that");
}

bool vela_document_set_target(vela_document *document, const char *path, vela_error *error)
{
    uint32_t index;
    if (!vela_document_find_layer(document, path, &index, error))
        return false;
    vela_usd_layer *layer = vela_stage_layer_at(document->stage, index).layer, *local;
    for (uint32_t i = 0; (local = vela_stage_local_layer(document->stage, i)); i++)
        if (local == layer)
            return vela_stage_set_target(document->stage, layer, NULL, error);
    return vela_error_set(error, VELA_ERROR_ARGUMENT,
                          "%s is a prefab of this scene: open it to edit it", path);
}

void vela_document_make_folders(const vela_document *document, vela_document_path *file)
{
    for (char *slash = file->text + strlen(document->folder.text);
         (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(file->text, 0777);
        *slash = '/';
    }
}

bool vela_document_write_beside(vela_document *document, const char *path, const char *word,
                                const char *text, size_t size, vela_error *error)
{
    const char *dot = strrchr(path, '.');
    dot = dot && !strchr(dot, '/') ? dot : path + strlen(path);
    vela_document_path copy, file;
    unsigned number = 0;
    do {
        snprintf(copy.text, sizeof copy.text, "%.*s-%s-%u%s", (int)(dot - path), path, word,
                 ++number, dot);
        if (!vela_document_join(&file, document->folder.text, copy.text, error))
            return false;
    } while (vela_file_stamp(file.text));
    vela_document_make_folders(document, &file);
    vela_buffer bytes = {.bytes = (char *)text, .size = size};
    if (!vela_jobs_run(document->desc.jobs, vela_job_write_file(file.text, &bytes), error))
        return false;
    vela_log(&document->desc.logger, VELA_LOG_WARNING, "your edits of %s are in %s", path,
             copy.text);
    return true;
}

typedef struct copying {
    vela_document *document;
    const char *path;
    vela_error *error;
    bool is_done;
} copying;

static void write_copy(void *user, const char *text, size_t size)
{
    copying *copy = user;
    copy->is_done =
        vela_document_write_beside(copy->document, copy->path, "mine", text, size, copy->error);
}

bool vela_document_save_copy(vela_document *document, const char *path, vela_error *error)
{
    copying copy = {document, path, error};
    vela_sheet_status sheet = vela_document_sheet(document, path);
    uint32_t index;
    if (sheet.path)
        write_copy(&copy, sheet.text, sheet.size);
    else if (vela_document_find_layer(document, path, &index, error))
        vela_usd_layer_print(vela_stage_layer_at(document->stage, index).layer, write_copy, &copy,
                             error);
    return copy.is_done;
}

static bool save_layer(vela_document *document, uint32_t index, bool overwrite, vela_error *error)
{
    vela_stage_layer open = vela_stage_layer_at(document->stage, index);
    vela_usd_save_desc desc = {.overwrite = overwrite, .assets = document->assets};
    vela_document_path file;
    if (document->task.changes_files || document->task.reopens)
        return vela_document_require_idle(document, error);
    if (document->files[index].is_forked && !overwrite)
        return vela_error_set(error, VELA_ERROR_EXISTS,
                              "%s: someone else has changed the file since the recovered edits "
                              "were made, and saving would overwrite that",
                              open.path);
    if (!vela_usd_layer_file(open.layer)) {
        if (index)
            return vela_error_set(error, VELA_ERROR_UNSUPPORTED, "%s is not a file of layers",
                                  open.path);
        if (!vela_document_join(&file, document->folder.text, open.path, error))
            return false;
        vela_document_make_folders(document, &file);
        desc.file = file.text;
    }
    vela_document_end_gesture(document);
    if (!vela_usd_layer_save(open.layer, &desc, error))
        return false;
    document->files[index].is_forked = false;
    document->files_revision++;
    look_at(document, index, true);
    vela_document_note_change(document, false);
    vela_journal_flush(document);
    vela_log(&document->desc.logger, VELA_LOG_INFO, "Saved %s", open.path);
    return true;
}

bool vela_document_save(vela_document *document, const char *path, bool overwrite,
                        vela_error *error)
{
    uint32_t index;
    vela_sheet *sheet = path ? vela_sheet_find(document, path) : document->focus;
    if (sheet)
        return vela_sheet_save(document, sheet, overwrite, error);
    if (!path && document->live)
        path = vela_stage_layer_path(document->stage, vela_stage_target(document->stage));
    return vela_document_find_layer(document, path, &index, error) &&
           save_layer(document, index, overwrite, error);
}

bool vela_document_save_all(vela_document *document, vela_error *error)
{
    bool ok = true;
    for (uint32_t i = 0; i < document->file_count; i++)
        if (vela_document_is_unsaved(document, i))
            ok &= save_layer(document, i, false, ok ? error : NULL);
    vela_sheet_status sheet;
    for (uint32_t i = 0; (sheet = vela_document_sheet_at(document, i)).path; i++)
        if (sheet.is_edited)
            ok &= vela_document_save(document, sheet.path, false, ok ? error : NULL);
    return ok;
}

bool vela_document_reload(vela_document *document, const char *path, vela_error *error)
{
    uint32_t index;
    vela_sheet *sheet = vela_sheet_find(document, path);
    if (sheet)
        return vela_sheet_reload(document, sheet, error);
    if (document->task.changes_files)
        return vela_document_require_idle(document, error);
    vela_journal_settle(document);
    if (!vela_document_find_layer(document, path, &index, error) ||
        !vela_stage_reload(document->stage, path, error))
        return false;
    vela_document_end_gesture(document);
    document->history.count = document->history.applied = 0;
    document->files[index] = (vela_layer_file){0};
    look_at(document, index, true);
    vela_document_note_change(document, true);
    return vela_live_stage_sync(document->live, error);
}

void vela_document_keep(vela_document *document, const char *path)
{
    uint32_t index;
    vela_sheet *sheet = vela_sheet_find(document, path);
    if (sheet)
        vela_sheet_file(sheet)->is_outdated = false;
    else if (vela_document_find_layer(document, path, &index, NULL))
        document->files[index].is_outdated = false;
}
