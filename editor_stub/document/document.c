/* The life of a document, its status, and playing. */
#include "editor_stub/document/state.h"

#include <time.h>
#include <vela/particles.h>
#include <vela/project.h>

double vela_document_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void vela_document_nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

bool vela_document_lacks_memory(vela_error *error)
{
    return vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
}

bool vela_document_reserve(void *items, size_t *capacity, size_t count, size_t size,
                           vela_error *error)
{
    if (count <= *capacity)
        return true;
    void *block;
    memcpy(&block, items, sizeof block);
    if (!(block = realloc(block, 2 * count * size)))
        return vela_document_lacks_memory(error);
    memcpy(items, &block, sizeof block);
    *capacity = 2 * count;
    return true;
}

bool vela_document_join(vela_document_path *path, const char *first, const char *second,
                        vela_error *error)
{
    return snprintf(path->text, sizeof path->text, "%s%s", first, second) < VELA_DOCUMENT_PATH ||
           vela_error_set(error, VELA_ERROR_LIMIT, "%s%s: the path is too long", first, second);
}

vela_document *vela_document_create(const vela_document_desc *desc, vela_error *error)
{
    if (!desc || !desc->scene || !vela_scene_assets(desc->scene) || !desc->jobs || !desc->folder) {
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "a document needs a scene with assets, a pool and a folder");
        return NULL;
    }
    vela_document *document = calloc(1, sizeof *document);
    if (!document) {
        vela_document_lacks_memory(error);
        return NULL;
    }
    document->desc = *desc;
    document->assets = vela_scene_assets(desc->scene);
    document->graph = vela_scene_graph(desc->scene);
    /* Background work waits for files that the pool loads, so it must not hold a worker. */
    vela_lane_desc background = {"document's background", VELA_LANE_THREAD};
    vela_active_desc active = {{"document", VELA_LANE_SERVED}, document};
    if (vela_document_join(&document->folder, desc->folder, "", error) &&
        (document->active = vela_active_create(desc->jobs, &active, error)) &&
        (document->background = vela_lane_create(desc->jobs, &background, error)) &&
        (document->scope = vela_scope_open(desc->jobs, error)) &&
        (document->journal.scope = vela_scope_open(desc->jobs, error)))
        return document;
    vela_document_destroy(document);
    return NULL;
}

static void let_go(vela_document *document, bool keep_journal)
{
    if (!document->live)
        return;
    if (document->before_play)
        vela_document_stop(document, NULL);
    vela_journal_close(document, keep_journal);
    while (document->sheets)
        vela_document_close_sheet(document, vela_document_sheet_at(document, 0).path);
    vela_live_stage_destroy(document->live);
    vela_particles_clear(document->desc.scene); /* They outlive their nodes. */
    vela_history_free(&document->history);
    document->live = NULL;
    document->stage = NULL;
    document->file_count = 0;
    vela_document_note_change(document, true);
}

void vela_document_put_away(vela_document *document)
{
    let_go(document, true);
}

void vela_document_close(vela_document *document)
{
    if (document->task.changes_files || document->task.reopens) /* They need the scene. */
        vela_document_wait(document, NULL);
    let_go(document, document->journal.is_waiting);
}

void vela_document_destroy(vela_document *document)
{
    if (!document)
        return;
    vela_document_cancel(document);
    vela_document_wait(document, NULL);
    vela_active_destroy(document->active);
    vela_document_put_away(document);
    vela_scope_close(document->scope, NULL);
    vela_scope_close(document->journal.scope, NULL);
    vela_lane_destroy(document->background);
    free(document->task.held);
    free(document->task.stamps);
    free(document->files);
    free(document);
}

void vela_document_update(vela_document *document)
{
    vela_document_follow_task(document);
    if (!document->live)
        return;
    vela_journal_update(document);
    if (!document->task.changes_files && !document->task.reopens)
        vela_document_look_at_files(document);
}

vela_live_stage *vela_document_live(const vela_document *document)
{
    return document->live;
}

vela_stage *vela_document_stage(const vela_document *document)
{
    return document->stage;
}

vela_document_status vela_document_describe(const vela_document *document)
{
    const vela_history *history = &document->history;
    vela_document_status status = {
        .task = document->task.name,
        .progress = document->task.progress,
        .failure = document->failure.code ? &document->failure : NULL,
        .undo = history->applied ? history->changes[history->applied - 1].label : NULL,
        .redo = history->applied < history->count ? history->changes[history->applied].label : NULL,
        .is_playing = document->before_play,
        .has_journal = *document->journal.file.text && !document->journal.has_failed,
        .can_recover = document->journal.is_waiting,
        .revision = document->revision,
        .tree_revision = document->tree_revision,
        .files_revision = document->files_revision + vela_assets_heard_changes(document->assets),
        .openings = document->openings,
    };
    if (!document->live)
        return status;
    status.path = vela_stage_layer_at(document->stage, 0).path;
    for (uint32_t i = 0; i < document->file_count; i++) {
        status.is_edited |= vela_document_is_unsaved(document, i);
        if (!status.outdated && document->files[i].is_outdated)
            status.outdated = vela_stage_layer_at(document->stage, i).path;
    }
    vela_sheets_describe(document, &status);
    return status;
}

bool vela_document_require_editable(const vela_document *document, vela_error *error)
{
    const char *obstacle = !document->live         ? "no scene is open"
                           : document->before_play ? "the scene is playing: stop it first"
                           : document->task.changes_files || document->task.reopens
                               ? "the project's files are being changed"
                           : document->journal.is_waiting
                               ? "an earlier run left edits: recover or drop them first"
                               : NULL;
    return !obstacle || vela_error_set(error, VELA_ERROR_ARGUMENT, "%s", obstacle);
}

void vela_document_note_change(vela_document *document, bool changes_tree)
{
    document->revision++;
    document->tree_revision += changes_tree;
    document->journal.is_behind = true;
}

bool vela_document_play(vela_document *document, vela_error *error)
{
    if (!vela_document_require_editable(document, error))
        return false;
    if (vela_document_is_opening(document)) /* The game would run on into the new scene. */
        return vela_document_require_idle(document, error);
    uint32_t limit = vela_graph_index_limit(document->graph);
    if (!(document->before_play = calloc(limit + 1, sizeof(vela_node))))
        return vela_document_lacks_memory(error);
    document->before_play_count = limit;
    for (uint32_t i = 1; i < limit; i++)
        document->before_play[i] = vela_graph_vertex_at(document->graph, i);
    vela_document_end_gesture(document);
    vela_live_stage_mark(document->live);
    vela_journal_flush(document); /* A game is the likeliest thing to crash. */
    return true;
}

bool vela_document_stop(vela_document *document, vela_error *error)
{
    if (!document->before_play)
        return vela_error_set(error, VELA_ERROR_ARGUMENT, "the scene is not playing");
    for (uint32_t i = 1; i < vela_graph_index_limit(document->graph); i++) {
        vela_node node = vela_graph_vertex_at(document->graph, i);
        if (node.id && (i >= document->before_play_count || document->before_play[i].id != node.id))
            vela_node_destroy(document->desc.scene, node, NULL);
    }
    vela_particles_clear(document->desc.scene);
    free(document->before_play);
    document->before_play = NULL;
    vela_document_note_change(document, true);
    return vela_live_stage_reset(document->live, error);
}
