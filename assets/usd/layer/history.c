/* Every edit swaps one spec's state for another, so undoing it is the same swap again. */
#include "assets/usd/layer/value.h"

static bool reserve_swaps(vela_usd_layer *layer, size_t count, vela_error *error)
{
    return (vela_hash_index_reserve(&layer->allocator, &layer->index, count) &&
            (!layer->watchers || vela_array_reserve(&layer->allocator, &layer->changes,
                                                    layer->changes.count + 2 * count))) ||
           vela_fail_memory(error);
}

static void note(vela_usd_layer *layer, const vela_usd_edit *edit, const vela_usd_state *state)
{
    if (layer->watchers && !state->is_removed)
        layer->changes.items[layer->changes.count++] =
            (vela_usd_change){edit->spec, state->parent, state->name, edit->key, state->kind};
}

static void count_edit(vela_usd_layer *layer, vela_usd_spec spec, int step)
{
    for (; spec; spec = layer->specs.items[spec].is.parent)
        layer->specs.items[spec].edits += (uint32_t)step;
}

static void swap(vela_usd_layer *layer, vela_usd_edit *edit, int step)
{
    vela_usd_state *is = &layer->specs.items[edit->spec].is, was = *is;
    count_edit(layer, edit->spec, step);
    if (!edit->key && !was.is_removed)
        vela_usd_spec_unlink(layer, edit->spec);
    *is = edit->other;
    edit->other = was;
    if (!edit->key && !is->is_removed)
        vela_usd_spec_link(layer, edit->spec);
    count_edit(layer, edit->spec, step);

    note(layer, edit, &was);
    if (was.is_removed || was.parent != is->parent || was.name != is->name)
        note(layer, edit, is);
}

bool vela_usd_spec_replace(vela_usd_layer *layer, vela_usd_spec spec, vela_usd_token key,
                           const vela_usd_state *state, vela_error *error)
{
    vela_usd_edit edit = {spec, key, layer->serials + 1, *state};
    if (!reserve_swaps(layer, 1, error))
        return false;
    bool keeps_history = layer->has_marks || layer->batches;
    if (keeps_history &&
        !vela_array_reserve(&layer->allocator, &layer->history, (size_t)layer->applied + 1))
        return vela_fail_memory(error);
    swap(layer, &edit, 1);
    layer->serial = ++layer->serials;
    if (keeps_history) {
        layer->marked = VELA_MIN(layer->marked, layer->applied);
        layer->history.items[layer->applied++] = edit;
        layer->history.count = layer->applied;
    } else {
        layer->base_serial = layer->serial;
    }
    return true;
}

bool vela_usd_layer_is_edited(const vela_usd_layer *layer)
{
    return layer->serial != layer->saved_serial;
}

static vela_usd_mark present(const vela_usd_layer *layer)
{
    return (vela_usd_mark)(layer->applied + 1) << 32 | layer->serial;
}

vela_usd_mark vela_usd_layer_mark(vela_usd_layer *layer)
{
    layer->has_marks = true;
    layer->marked = VELA_MAX(layer->marked, layer->applied);
    return present(layer);
}

bool vela_usd_layer_restore(vela_usd_layer *layer, vela_usd_mark mark, vela_error *error)
{
    uint32_t place = (uint32_t)(mark >> 32) - 1, serial = (uint32_t)mark;
    if (place > layer->history.count ||
        serial != (place ? layer->history.items[place - 1].serial : layer->base_serial))
        return vela_fail(error, VELA_ERROR_HANDLE, "%s: that mark is no longer in its history",
                         vela_usd_layer_name(layer));
    if (!reserve_swaps(layer, VELA_MAX(place, layer->applied) - VELA_MIN(place, layer->applied),
                       error))
        return false;
    while (layer->applied > place)
        swap(layer, &layer->history.items[--layer->applied], -1);
    while (layer->applied < place)
        swap(layer, &layer->history.items[layer->applied++], 1);
    layer->serial = serial;
    return true;
}

/* Of the edits to one field since the last mark, undoing needs only the first. This stops at the
 * last edit of the tree, before which specs may have been counted under other parents. */
static void merge_edits(vela_usd_layer *layer)
{
    vela_usd_edit *edits = layer->history.items;
    uint32_t first = layer->applied;
    while (first > layer->marked && edits[first - 1].key)
        first--;
    vela_hash_index seen = {0};
    if (layer->applied < layer->history.count || first == layer->applied ||
        !vela_hash_index_reserve(&layer->allocator, &seen, layer->applied - first))
        return;
    uint32_t kept = first;
    for (uint32_t i = first; i < layer->applied; i++) {
        vela_usd_edit edit = edits[i];
        uint32_t hash = vela_usd_child_hash(edit.spec, edit.key), place;
        vela_hash_probe probe = vela_hash_index_probe(&seen, hash);
        while ((place = vela_hash_index_next(&seen, &probe)) &&
               (edits[place - 1].spec != edit.spec || edits[place - 1].key != edit.key))
            continue;
        if (place) {
            count_edit(layer, edit.spec, -2); /* A swap counts twice. */
        } else {
            edits[kept++] = edit;
            vela_hash_index_insert(&seen, hash, kept);
        }
    }
    edits[kept - 1].serial = layer->serial;
    layer->applied = layer->history.count = kept;
    vela_hash_index_free(&layer->allocator, &seen);
}

void vela_usd_layer_settle(vela_usd_layer *layer)
{
    if (layer->batches)
        return;
    if (!layer->has_marks) {
        layer->applied = layer->history.count = 0;
        layer->base_serial = layer->serial;
    }
    if (vela_usd_pages_are_due(layer)) {
        merge_edits(layer);
        vela_usd_pages_sweep(layer);
    }
}

vela_usd_mark vela_usd_batch_begin(vela_usd_layer *layer)
{
    layer->batches++;
    return present(layer);
}

bool vela_usd_batch_end(vela_usd_layer *layer, vela_usd_mark begun, bool keeps)
{
    if (!keeps)
        vela_usd_layer_restore(layer, begun, NULL);
    layer->batches--;
    vela_usd_layer_settle(layer);
    return keeps;
}

void vela_usd_layer_end_marks(vela_usd_layer *layer)
{
    layer->has_marks = false;
    layer->marked = 0;
    layer->pages.kept = 0; /* The history held some of them. */
    vela_usd_layer_settle(layer);
}
