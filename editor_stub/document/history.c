/* Undoing. A layer remembers its own edits, so a step is only a pair of marks for each layer. */
#include "editor_stub/document/state.h"

static vela_usd_layer *layer_at(const vela_document *document, size_t index)
{
    return vela_stage_layer_at(document->stage, (uint32_t)index).layer;
}

bool vela_document_begin_edit(vela_document *document, vela_error *error)
{
    vela_history *history = &document->history;
    if (!vela_document_require_editable(document, error) ||
        !vela_live_stage_sync(document->live, error) ||
        !vela_document_track_files(document, error) ||
        !vela_document_reserve(&history->changes, &history->capacity,
                               history->applied + document->file_count, sizeof *history->changes,
                               error))
        return false;
    for (size_t i = 0; i < document->file_count; i++) {
        vela_usd_layer *layer = layer_at(document, i);
        document->files[i].mark = layer ? vela_usd_layer_mark(layer) : 0;
    }
    return true;
}

static void record(vela_history *history, vela_layer_change change)
{
    history->count = history->applied;
    for (size_t i = history->count; i-- && history->changes[i].step == change.step;) {
        vela_layer_change *earlier = &history->changes[i];
        change.label = earlier->label;
        if (earlier->layer == change.layer) {
            earlier->after = change.after;
            earlier->changes_tree |= change.changes_tree;
            return;
        }
    }
    history->changes[history->applied++] = change;
    history->count = history->applied;
}

bool vela_document_end_edit(vela_document *document, bool done, const char *label,
                            bool changes_tree, vela_error *error)
{
    vela_history *history = &document->history;
    done = done && vela_live_stage_sync(document->live, error);
    uint64_t step = history->gesture_step ? history->gesture_step : ++history->steps;
    for (size_t i = 0; i < document->file_count; i++) {
        vela_usd_layer *layer = layer_at(document, i);
        vela_usd_mark before = document->files[i].mark;
        if (!before || vela_usd_layer_mark(layer) == before)
            continue;
        if (!done) {
            vela_usd_layer_restore(layer, before, NULL);
            continue;
        }
        record(history, (vela_layer_change){layer, before, vela_usd_layer_mark(layer), step, label,
                                            changes_tree});
        document->focus = NULL;
        history->gesture_step = history->in_gesture ? step : 0;
        vela_document_note_change(document, changes_tree);
        if (layer != vela_stage_target(document->stage))
            vela_log(&document->desc.logger, VELA_LOG_INFO, "%s changed %s, which needs saving too",
                     label, vela_usd_layer_name(layer));
    }
    if (!done) {
        vela_live_stage_sync(document->live, NULL);
        document->tree_revision += changes_tree; /* Nodes may have been made anew. */
    }
    return done;
}

void vela_document_begin_gesture(vela_document *document)
{
    document->history.in_gesture = true;
}

void vela_document_end_gesture(vela_document *document)
{
    document->history.in_gesture = false;
    document->history.gesture_step = 0;
}

static bool restore(const vela_layer_change *changes, size_t count, bool forward, vela_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!vela_usd_layer_restore(changes[i].layer,
                                    forward ? changes[i].after : changes[i].before, error))
            return false;
    return true;
}

static bool travel(vela_document *document, bool forward, vela_error *error)
{
    vela_history *history = &document->history;
    if (document->focus)
        return vela_sheet_travel(document, forward, error);
    if (!vela_document_require_editable(document, error))
        return false;
    if (history->applied == (forward ? history->count : 0))
        return vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is nothing to %s",
                              forward ? "redo" : "undo");
    vela_document_end_gesture(document);
    const vela_layer_change *changes = history->changes;
    size_t first = history->applied - !forward, end = first + 1;
    while (first && changes[first - 1].step == changes[first].step)
        first--;
    while (end < history->count && changes[end].step == changes[first].step)
        end++;
    if (changes[first].file_step)
        return vela_document_take_file_step(document, changes[first].file_step,
                                            forward ? VELA_REDOING : VELA_UNDOING, error);
    vela_error cause = {0};
    bool done = restore(changes + first, end - first, forward, &cause) &&
                vela_live_stage_sync(document->live, &cause);
    for (size_t i = first; i < end; i++)
        vela_document_note_change(document, changes[i].changes_tree);
    if (done) {
        history->applied = forward ? end : first;
        return true;
    }
    restore(changes + first, end - first, !forward, NULL);
    vela_live_stage_sync(document->live, NULL);
    /* An edit that failed half way has ended the layer's marks that lay ahead. */
    if (forward && cause.code == VELA_ERROR_HANDLE) {
        history->count = history->applied;
        return vela_error_set(error, VELA_ERROR_NOT_FOUND, "a later edit left nothing to redo");
    }
    return vela_error_set(error, cause.code, "%s", cause.message);
}

bool vela_document_undo(vela_document *document, vela_error *error)
{
    return travel(document, false, error);
}

bool vela_document_redo(vela_document *document, vela_error *error)
{
    return travel(document, true, error);
}
