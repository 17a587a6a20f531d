/* Background work: its course from start to end, and the tasks that need no open scene. Those use
 * assets of their own, so that the window's stay free. */
#include "editor_stub/document/state.h"

#include <vela/cook.h>
#include <vela/import.h>
#include <vela/loading.h>
#include <vela/project.h>

#define FRAME_BUDGET 0.004 /* Seconds of answering messages. */
#define PATIENCE 0.0005    /* For the next of a run of them, which would otherwise wait a frame. */

bool vela_document_go_on(vela_document *document, vela_error *error)
{
    return !document->task.is_cancelled ||
           vela_error_set(error, VELA_ERROR_CANCELLED, "it was cancelled");
}

static bool run_task(void *user, vela_error *error)
{
    vela_document *document = user;
    bool ok = vela_document_go_on(document, error) && document->task.run(document, error);
    vela_assets_destroy(document->task.assets);
    document->task.assets = NULL;
    return ok;
}

bool vela_document_require_idle(const vela_document *document, vela_error *error)
{
    const vela_document_task *task = &document->task;
    return !task->name || vela_error_set(error, VELA_ERROR_EXISTS, "%s %s is not finished yet",
                                         task->name, task->path.text);
}

bool vela_document_start(vela_document *document, const char *name, const char *path,
                         bool (*run)(vela_document *, vela_error *),
                         bool (*finish)(vela_document *, vela_error *), vela_error *error)
{
    vela_document_task *task = &document->task;
    if (!vela_document_require_idle(document, error))
        return false;
    if (!path || !*path)
        return vela_error_set(error, VELA_ERROR_ARGUMENT, "%s needs a path", name);
    if (!vela_document_join(&task->path, path, "", error))
        return false;
    task->run = run;
    task->finish = finish;
    task->progress = 0;
    task->is_cancelled = false;
    task->name = name;
    if (!vela_scope_start(document->scope,
                          VELA_ON(document->background, vela_job_call(name, run_task, document)),
                          error)) {
        task->name = NULL;
        return false;
    }
    document->failure.code = VELA_OK;
    return true;
}

static void end_task(vela_document *document)
{
    vela_document_task *task = &document->task;
    vela_error error = {0};
    bool was_reopening = task->reopens;
    /* Once files have changed it is too late to cancel. */
    bool ok = vela_scope_wait(document->scope, &error) &&
              (!task->finish || ((task->changes_files || vela_document_go_on(document, &error)) &&
                                 task->finish(document, &error)));
    if (ok && task->live)
        return;
    vela_scope_reset(document->scope, NULL);
    vela_live_stage_destroy(task->live);
    task->live = NULL;
    vela_stage_destroy(task->stage);
    task->stage = NULL;
    while (task->held_count)
        vela_asset_release(document->assets, task->held[--task->held_count], NULL);
    if (!ok)
        document->failure = error;
    vela_log(&document->desc.logger,
             ok || error.code == VELA_ERROR_CANCELLED ? VELA_LOG_INFO : VELA_LOG_ERROR, "%s %s: %s",
             task->name, task->path.text, ok ? "done" : error.message);
    if (ok && vela_document_is_opening(document) && document->openings == 1 && !was_reopening)
        vela_journal_name_others(document);
    task->name = NULL;
    task->changes_files = false;
    task->reopens = task->reopens && !was_reopening &&
                    vela_document_open(document, task->scene.text, &document->failure);
}

void vela_document_follow_task(vela_document *document)
{
    vela_document_task *task = &document->task;
    double now = vela_document_clock(), end = now + FRAME_BUDGET, patient_until = now;
    do {
        uint64_t before = task->requests;
        vela_lane_serve(vela_active_lane(document->active), end - now, NULL);
        now = vela_document_clock();
        if (task->requests != before)
            patient_until = now + PATIENCE;
    } while (now < patient_until && now < end);
    if (task->name && vela_scope_is_idle(document->scope))
        end_task(document);
}

void vela_document_cancel(vela_document *document)
{
    document->task.is_cancelled = !document->task.reopens;
}

bool vela_document_wait(vela_document *document, vela_error *error)
{
    while (document->task.name) {
        vela_document_nap();
        vela_assets_update(document->assets, NULL);
        vela_document_follow_task(document);
    }
    return !document->failure.code ||
           vela_error_set(error, document->failure.code, "%s", document->failure.message);
}

static void note_progress(void *user, uint32_t done, uint32_t total)
{
    vela_document *document = user;
    document->task.progress = total ? (float)done / (float)total : 0;
}

static bool is_cancelled(void *document)
{
    return !vela_document_go_on(document, NULL);
}

vela_assets *vela_document_open_assets(const vela_document *document, vela_error *error)
{
    const vela_document_desc *desc = &document->desc;
    vela_assets *assets = vela_assets_create(
        &(vela_assets_desc){document->folder.text, desc->jobs, .logger = desc->logger}, error);
    if (assets && (desc->register_importers ? desc->register_importers(assets, error)
                                            : vela_default_importers_register(assets, error)))
        return assets;
    vela_assets_destroy(assets);
    return NULL;
}

bool vela_document_open_project(vela_document *document, vela_error *error)
{
    return (document->task.assets = vela_document_open_assets(document, error));
}

static bool import_project(vela_document *document, vela_error *error)
{
    vela_scan_desc scan = {VELA_SCAN_WRITE, .links = true, .progress = note_progress,
                           .progress_user = document, .is_cancelled = is_cancelled};
    return vela_document_open_project(document, error) &&
           vela_assets_scan(document->task.assets, &scan, error);
}

static bool note_import(vela_document *document, vela_error *error)
{
    (void)error;
    document->files_revision++;
    return true;
}

bool vela_document_import(vela_document *document, vela_error *error)
{
    return vela_document_start(document, "Importing", document->folder.text, import_project,
                               note_import, error);
}

static bool cook_project(vela_document *document, vela_error *error)
{
    vela_cook_desc cook = {document->task.path.text, .progress = note_progress, .user = document,
                           .is_cancelled = is_cancelled};
    return vela_document_open_project(document, error) &&
           vela_cook(document->task.assets, &cook, NULL, error);
}

bool vela_document_cook(vela_document *document, const char *pack, vela_error *error)
{
    return vela_document_start(document, "Cooking", pack, cook_project, NULL, error);
}
