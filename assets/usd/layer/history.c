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
    if (layer->keeps_history &&
        !vela_array_reserve(&layer->allocator, &layer->history, (size_t)layer->applied + 1))
        return vela_fail_memory(error);
    swap(layer, &edit, 1);
    layer->serial = ++layer->serials;
    if (layer->keeps_history) {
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

vela_usd_mark vela_usd_layer_mark(vela_usd_layer *layer)
{
    layer->keeps_history = true;
    return (vela_usd_mark)(layer->applied + 1) << 32 | layer->serial;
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

bool vela_usd_layer_compact(vela_usd_layer *layer, vela_error *error)
{
    if (layer->watchers)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s: a stage is using it",
                         vela_usd_layer_name(layer));
    vela_arena arena = {layer->allocator};
    vela_usd_cloning cloning = {layer->names, &arena};
    vela_usd_record *records =
        vela_allocate(&layer->allocator, layer->specs.count, sizeof *records);
    bool ok = records;
    for (vela_usd_spec spec = 0; ok && spec < layer->specs.count; spec++) {
        records[spec] = layer->specs.items[spec];
        if (!vela_usd_spec_exists(layer, spec))
            records[spec].is.field_count = 0;
        ok = vela_usd_fields_clone(&cloning, &records[spec].is);
    }
    if (!ok) {
        vela_free(&layer->allocator, records);
        vela_arena_free(&arena);
        return vela_fail_memory(error);
    }
    vela_free(&layer->allocator, layer->specs.items);
    layer->specs.items = records;
    layer->specs.capacity = layer->specs.count;
    vela_arena_free(&layer->arena);
    layer->arena = arena;
    vela_array_free(&layer->allocator, &layer->history);
    layer->applied = 0;
    layer->base_serial = layer->serial;
    layer->keeps_history = false;
    return true;
}
