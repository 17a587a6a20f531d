/* A sheet is small, so each step of its history is its whole text. */
#include "editor_stub/document/state.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vela/loading.h>

typedef struct version {
    vela_buffer text;
    const char *label; /* Of the edit that led to it. */
} version;

struct vela_sheet {
    vela_sheet *next;
    vela_document_path path, system_path;
    vela_layer_file file;
    vela_buffer saved; /* What the file held when it was last read or written. */
    version *versions;
    size_t count, capacity, current;
    uint64_t revision, gesture;
};

static bool is_same(vela_buffer a, vela_buffer b)
{
    return a.size == b.size && (!a.size || !memcmp(a.bytes, b.bytes, a.size));
}

static bool copy_text(vela_buffer *copy, const void *text, size_t size, vela_error *error)
{
    if (size > VELA_MOST_SHEET_BYTES)
        return vela_error_set(error, VELA_ERROR_LIMIT, "a graph's file may have 1 MiB");
    *copy = (vela_buffer){.bytes = calloc(size + 1, 1), .size = size};
    if (!copy->bytes)
        return vela_document_lacks_memory(error);
    if (size)
        memcpy(copy->bytes, text, size);
    return true;
}

static bool read_text(const vela_document *document, const vela_sheet *sheet, vela_buffer *text,
                      vela_error *error)
{
    vela_jobs *jobs = document->desc.jobs;
    vela_buffer read = {0};
    bool ok = vela_jobs_run(jobs, vela_job_read_file(sheet->system_path.text, &read), error) &&
              copy_text(text, read.bytes, read.size, error);
    vela_buffer_free(jobs, &read);
    return ok;
}

vela_sheet *vela_sheet_find(const vela_document *document, const char *path)
{
    vela_sheet *sheet = path ? document->sheets : NULL;
    while (sheet && strcmp(sheet->path.text, path) != 0)
        sheet = sheet->next;
    return sheet;
}

static vela_sheet_status status_of(const vela_sheet *sheet)
{
    if (!sheet)
        return (vela_sheet_status){0};
    vela_buffer text = sheet->versions[sheet->current].text;
    return (vela_sheet_status){sheet->path.text,
                               text.bytes,
                               text.size,
                               sheet->revision,
                               !is_same(text, sheet->saved),
                               sheet->system_path.text};
}

vela_sheet_status vela_document_sheet(const vela_document *document, const char *path)
{
    return status_of(vela_sheet_find(document, path));
}

vela_sheet_status vela_document_sheet_at(const vela_document *document, uint32_t position)
{
    const vela_sheet *sheet = document->sheets;
    for (; sheet && position; position--)
        sheet = sheet->next;
    return status_of(sheet);
}

vela_layer_file *vela_sheet_file(vela_sheet *sheet)
{
    return &sheet->file;
}

static void note_change(vela_document *document, vela_sheet *sheet)
{
    sheet->revision = ++document->sheet_revision;
    document->journal.is_behind = true;
    vela_sheet_status now = status_of(sheet);
    vela_error error;
    if (!vela_assets_set_draft(document->assets, now.path, now.is_edited ? now.text : NULL,
                               now.size, &error))
        vela_log(&document->desc.logger, VELA_LOG_WARNING, "the scene does not show the edit: %s",
                 error.message);
}

static void keep_versions(vela_sheet *sheet, size_t count)
{
    while (sheet->count > count)
        free(sheet->versions[--sheet->count].text.bytes);
}

/* The file is read only if its stamp is new, or if `surely`. One that is gone is no conflict. */
static void look_at(vela_document *document, vela_sheet *sheet, bool surely)
{
    uint64_t stamp = vela_file_stamp(sheet->system_path.text);
    if (stamp == sheet->file.seen && !surely)
        return;
    vela_buffer text = {0};
    bool differs =
        stamp && !(read_text(document, sheet, &text, NULL) && is_same(text, sheet->saved));
    free(text.bytes);
    vela_document_note_file(document, &sheet->file, stamp, differs);
}

void vela_sheets_look_at_files(vela_document *document)
{
    for (vela_sheet *sheet = document->sheets; sheet; sheet = sheet->next)
        look_at(document, sheet, false);
}

bool vela_sheet_reload(vela_document *document, vela_sheet *sheet, vela_error *error)
{
    uint64_t stamp = vela_file_stamp(sheet->system_path.text);
    vela_buffer saved = {0}, text = {0};
    if (!vela_document_reserve(&sheet->versions, &sheet->capacity, 1, sizeof(version), error) ||
        !read_text(document, sheet, &saved, error) ||
        !copy_text(&text, saved.bytes, saved.size, error)) {
        free(saved.bytes);
        return false;
    }
    keep_versions(sheet, 0);
    free(sheet->saved.bytes);
    sheet->saved = saved;
    sheet->versions[sheet->count++] = (version){text};
    sheet->current = sheet->gesture = 0;
    sheet->file = (vela_layer_file){.base = stamp, .seen = stamp};
    note_change(document, sheet);
    return true;
}

static void free_sheet(vela_sheet *sheet)
{
    keep_versions(sheet, 0);
    free(sheet->versions);
    free(sheet->saved.bytes);
    free(sheet);
}

static bool require_scene(const vela_document *document, vela_error *error)
{
    return document->before_play || vela_document_require_editable(document, error);
}

static bool locate(const vela_document *document, const char *path, vela_document_path *file,
                   vela_error *error)
{
    if (*path != '/' || strstr(path, "/.") || strstr(path, "//") || strpbrk(path, "\n#\\"))
        return vela_error_set(error, VELA_ERROR_ARGUMENT,
                              "%s is not a plain path in the project, such as /fx/water.shader",
                              path);
    return require_scene(document, error) &&
           vela_document_join(file, document->folder.text, path, error);
}

bool vela_document_open_sheet(vela_document *document, const char *path, vela_error *error)
{
    if (vela_sheet_find(document, path))
        return true;
    vela_sheet *sheet = calloc(1, sizeof *sheet), **end = &document->sheets;
    if (!sheet)
        return vela_document_lacks_memory(error);
    if (!locate(document, path, &sheet->system_path, error) ||
        !vela_document_join(&sheet->path, path, "", error) ||
        !vela_sheet_reload(document, sheet, error)) {
        free_sheet(sheet);
        return false;
    }
    while (*end)
        end = &(*end)->next;
    *end = sheet;
    return true;
}

static bool write_file(const vela_document *document, vela_document_path *file, vela_buffer text,
                       vela_error *error)
{
    /* Replacing a file asks only its folder for leave. */
    struct stat facts;
    if (stat(file->text, &facts) == 0 && !(facts.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return vela_error_set(error, VELA_ERROR_IO, "%s: the file is read-only", file->text);
    vela_document_make_folders(document, file);
    return vela_jobs_run(document->desc.jobs, vela_job_write_file(file->text, &text), error);
}

bool vela_document_create_sheet(vela_document *document, const char *path, const char *text,
                                vela_error *error)
{
    vela_document_path file;
    if (!locate(document, path, &file, error))
        return false;
    /* The assets also know of a name that differs only in case. */
    if (vela_file_stamp(file.text) || vela_sheet_find(document, path) ||
        vela_asset_find(document->assets, path, NULL).id)
        return vela_error_set(error, VELA_ERROR_EXISTS, "%s exists already", path);
    return write_file(document, &file, (vela_buffer){.bytes = (char *)text, .size = strlen(text)},
                      error) &&
           vela_document_open_sheet(document, path, error);
}

void vela_document_close_sheet(vela_document *document, const char *path)
{
    vela_sheet *sheet = vela_sheet_find(document, path), **link = &document->sheets;
    if (!sheet)
        return;
    while (*link != sheet)
        link = &(*link)->next;
    *link = sheet->next;
    if (document->focus == sheet)
        document->focus = NULL;
    document->journal.is_behind = true;
    vela_assets_set_draft(document->assets, sheet->path.text, NULL, 0, NULL);
    free_sheet(sheet);
}

bool vela_document_write_sheet(vela_document *document, const char *path, const char *text,
                               size_t size, const char *label, vela_error *error)
{
    vela_sheet *sheet = vela_sheet_find(document, path);
    if (!sheet)
        return vela_error_set(error, VELA_ERROR_NOT_FOUND, "%s is not open", path);
    if (is_same(sheet->versions[sheet->current].text,
                (vela_buffer){.bytes = (char *)text, .size = size}))
        return true;
    version next = {.label = label};
    if (!require_scene(document, error) ||
        !vela_document_reserve(&sheet->versions, &sheet->capacity, sheet->current + 2, sizeof next,
                               error) ||
        !copy_text(&next.text, text, size, error))
        return false;
    vela_history *history = &document->history;
    if (history->in_gesture && !history->gesture_step)
        history->gesture_step = ++history->steps;
    sheet->current += !history->gesture_step || sheet->gesture != history->gesture_step;
    sheet->gesture = history->gesture_step;
    keep_versions(sheet, sheet->current);
    sheet->versions[sheet->count++] = next;
    document->focus = sheet;
    note_change(document, sheet);
    return true;
}

void vela_document_focus(vela_document *document, const char *path)
{
    document->focus = vela_sheet_find(document, path);
}

static const char *step_label(const vela_sheet *sheet, bool forward)
{
    size_t step = sheet->current + forward;
    return step < sheet->count ? sheet->versions[step].label : NULL;
}

bool vela_sheet_travel(vela_document *document, bool forward, vela_error *error)
{
    vela_sheet *sheet = document->focus;
    if (!step_label(sheet, forward))
        return vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is nothing to %s",
                              forward ? "redo" : "undo");
    vela_document_end_gesture(document);
    sheet->current = forward ? sheet->current + 1 : sheet->current - 1;
    note_change(document, sheet);
    return true;
}

void vela_sheets_describe(const vela_document *document, vela_document_status *status)
{
    for (const vela_sheet *sheet = document->sheets; sheet; sheet = sheet->next) {
        status->is_edited |= status_of(sheet).is_edited;
        if (!status->outdated && sheet->file.is_outdated)
            status->outdated = sheet->path.text;
    }
    if (document->focus) {
        status->sheet = document->focus->path.text;
        status->undo = step_label(document->focus, false);
        status->redo = step_label(document->focus, true);
    }
}

bool vela_sheet_save(vela_document *document, vela_sheet *sheet, bool overwrite, vela_error *error)
{
    bool was_asking = sheet->file.is_outdated;
    look_at(document, sheet, true);
    bool is_theirs = sheet->file.is_outdated || sheet->file.is_forked;
    sheet->file.is_outdated &= was_asking; /* The refusal is the question. */
    if (is_theirs && !overwrite)
        return vela_error_set(error, VELA_ERROR_EXISTS,
                              "%s: someone else has changed the file, and saving would overwrite "
                              "that",
                              sheet->path.text);
    vela_buffer text = sheet->versions[sheet->current].text, saved = {0};
    if (!copy_text(&saved, text.bytes, text.size, error) ||
        !write_file(document, &sheet->system_path, saved, error)) {
        free(saved.bytes);
        return false;
    }
    vela_document_end_gesture(document);
    free(sheet->saved.bytes);
    sheet->saved = saved;
    sheet->file.is_forked = false;
    look_at(document, sheet, true);
    note_change(document, sheet);
    vela_journal_flush(document);
    vela_log(&document->desc.logger, VELA_LOG_INFO, "Saved %s", sheet->path.text);
    return true;
}

/* A file that has gone since is written anew, as its edits have no other home. */
bool vela_sheet_recover(vela_document *document, const char *path, const char *text, size_t size,
                        uint64_t base, vela_error *error)
{
    vela_document_path file;
    if (!locate(document, path, &file, error))
        return false;
    bool is_gone = access(file.text, F_OK) != 0 && errno == ENOENT;
    if ((is_gone &&
         !write_file(document, &file, (vela_buffer){.bytes = (char *)text, .size = size}, error)) ||
        !vela_document_open_sheet(document, path, error) ||
        !vela_document_write_sheet(document, path, text, size, "Recover", error))
        return false;
    vela_sheet *sheet = vela_sheet_find(document, path);
    if (status_of(sheet).is_edited)
        vela_layer_file_recover(&sheet->file, base);
    document->focus = NULL;
    return true;
}
