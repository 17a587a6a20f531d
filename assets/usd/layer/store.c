/* Bringing values into a layer. */
#include "assets/usd/layer/value.h"
#include "assets/usd/text/text.h"
#include "base/containers/text.h"

#include <math.h>
#include <stdlib.h>

static bool keep_text(const vela_usd_cloning *into, vela_usd_type type, const char **text)
{
    vela_usd_names *names = into->layer->names;
    size_t length = strlen(*text);
    if (type == VELA_USD_PATH) {
        vela_usd_path path = length ? vela_usd_path_parse(names, *text, length, 0, NULL) : 0;
        if (path && into->from && vela_usd_path_has_prefix(names, path, into->from))
            path = vela_usd_path_replace_prefix(names, path, into->from, into->to);
        *text = path || !length ? vela_usd_path_text(names, path) : NULL;
    } else if (type == VELA_USD_TOKEN) {
        vela_usd_token token = vela_usd_intern(names, *text, length);
        *text = token == VELA_USD_NO_TOKEN ? NULL : vela_usd_token_text(names, token);
    } else {
        *text = vela_usd_pages_take(into->layer, *text, length + 1, 1);
    }
    return *text;
}

static bool clone_value(const vela_usd_cloning *into, vela_usd_value *value);

static bool clone_element(const vela_usd_cloning *into, vela_usd_type type, void *element)
{
    if (type == VELA_USD_DICTIONARY) {
        vela_usd_entry *entry = element;
        return keep_text(into, VELA_USD_TOKEN, &entry->key) && clone_value(into, &entry->value);
    }
    if (type == VELA_USD_ARC) {
        vela_usd_arc *arc = element;
        vela_usd_cloning elsewhere = {into->layer};
        return keep_text(*arc->asset ? &elsewhere : into, VELA_USD_PATH, &arc->prim) &&
               keep_text(into, VELA_USD_ASSET, &arc->asset) && clone_value(into, &arc->custom_data);
    }
    return type == VELA_USD_SAMPLES ? clone_value(into, &((vela_usd_sample *)element)->value)
                                    : keep_text(into, type, element);
}

static bool clone_value(const vela_usd_cloning *into, vela_usd_value *value)
{
    size_t size = vela_usd_type_describe(value->type)->size;
    if (!size)
        return true;
    char *elements = vela_usd_pages_take(into->layer, value->data, value->count, size);
    value->data = elements;
    bool ok = elements;
    for (uint32_t i = 0; ok && !vela_usd_is_numeric(value->type) && i < value->count; i++)
        ok = clone_element(into, value->type, elements + i * size);
    return ok;
}

bool vela_usd_fields_clone(const vela_usd_cloning *cloning, vela_usd_state *state)
{
    vela_usd_field *fields =
        vela_usd_pages_take(cloning->layer, state->fields, state->field_count, sizeof *fields);
    state->fields = fields;
    bool ok = fields;
    for (uint32_t i = 0; ok && i < state->field_count; i++)
        ok = keep_text(cloning, VELA_USD_TOKEN, &fields[i].key) &&
             clone_value(cloning, &fields[i].value);
    return ok;
}

typedef struct storing {
    vela_usd_layer *layer;
    vela_error *error;
    int depth;
} storing;

static bool store(storing *self, vela_usd_shape shape, vela_usd_value *value);

/* The syntax of an asset path has no way to escape these. */
static bool can_be_asset(const char *text)
{
    const char *at = text;
    for (int length; (unsigned char)*at >= ' ' && *at != 127; at += length)
        if (!(length = vela_character_length(at)) || (at[0] == '\xc2' && at[1] < '\xa0'))
            return false;
    if (*at || !strchr(text, '@'))
        return !*at;
    while (at > text && at[-1] == '@')
        at--;
    return at == text || at[-1] != '\\'; /* It would escape the closing signs. */
}

static bool store_text(storing *self, vela_usd_type type, const char **text)
{
    vela_usd_layer *layer = self->layer;
    *text = *text ? *text : "";
    if (type == VELA_USD_PATH)
        return (*text =
                    vela_usd_path_store(layer->names, *text, strlen(*text), 0, false, self->error));
    if (type == VELA_USD_ASSET && !can_be_asset(*text))
        return vela_fail(self->error, VELA_ERROR_ARGUMENT,
                         "an asset path must be UTF-8, with no control characters");
    if (type == VELA_USD_UNKNOWN && !vela_usd_is_one_value(*text))
        return vela_fail(self->error, VELA_ERROR_ARGUMENT, "%.80s is not one value of USD", *text);
    return keep_text(&(vela_usd_cloning){layer}, type, text) || vela_fail_memory(self->error);
}

static bool store_arc(storing *self, vela_usd_arc *arc)
{
    if (!isfinite(arc->offset) || !isfinite(arc->scale))
        return vela_fail(self->error, VELA_ERROR_ARGUMENT, "an offset and a scale must be finite");
    arc->scale = arc->scale != 0 ? arc->scale : 1;
    arc->prim = arc->prim && *arc->prim
                    ? vela_usd_path_store(self->layer->names, arc->prim, strlen(arc->prim), 0, true,
                                          self->error)
                    : vela_usd_token_text(self->layer->names, 0);
    return arc->prim && store_text(self, VELA_USD_ASSET, &arc->asset) &&
           (!arc->custom_data.type ||
            store(self, (vela_usd_shape){VELA_USD_DICTIONARY}, &arc->custom_data));
}

static bool store_entry(storing *self, vela_usd_entry *entry)
{
    vela_usd_type type = entry->value.type;
    if (type > VELA_USD_PATH_EXPRESSION && type != VELA_USD_DICTIONARY)
        return vela_fail(self->error, VELA_ERROR_ARGUMENT, "a dictionary cannot hold the type %s",
                         vela_usd_type_describe(type)->name);
    vela_usd_shape shape = {type, entry->value.is_array && type != VELA_USD_DICTIONARY};
    return store_text(self, VELA_USD_TOKEN, &entry->key) && store(self, shape, &entry->value);
}

static bool store_numbers(storing *self, vela_usd_type type, vela_usd_value from, char *to)
{
    const vela_usd_type_info *info = vela_usd_type_describe(type);
    size_t size = info->size / info->components;
    if (info->scalar == vela_usd_type_describe(from.type)->scalar &&
        info->scalar != VELA_USD_HALF) {
        if (from.count)
            memcpy(to, from.data, (size_t)from.count * info->size);
        return true;
    }
    for (size_t i = 0; i < (size_t)from.count * info->components; i++)
        if (!vela_usd_put_number(info->scalar, vela_usd_number(from, i, 0), to + i * size))
            return vela_fail(self->error, VELA_ERROR_ARGUMENT, "%g does not fit in the type %s",
                             vela_usd_number(from, i, 0), info->name);
    return true;
}

static bool converts(vela_usd_value from, vela_usd_shape to)
{
    const vela_usd_type_info *given = vela_usd_type_describe(from.type);
    if (!given->size || (from.type != VELA_USD_DICTIONARY && from.is_array != to.is_array))
        return false;
    if (vela_usd_is_numeric(from.type))
        return vela_usd_is_numeric(to.type) &&
               given->components == vela_usd_type_describe(to.type)->components;
    return from.type == to.type || (from.type <= VELA_USD_TOKEN &&
                                    (to.type == VELA_USD_STRING || to.type == VELA_USD_TOKEN));
}

static bool store(storing *self, vela_usd_shape shape, vela_usd_value *value)
{
    const vela_usd_type_info *info = vela_usd_type_describe(shape.type);
    vela_usd_value given = *value;
    if (!converts(given, shape))
        return vela_fail(self->error, VELA_ERROR_ARGUMENT, "it takes %s%s, not %s%s", info->name,
                         shape.is_array ? "[]" : "", vela_usd_type_describe(given.type)->name,
                         given.is_array ? "[]" : "");
    if ((given.count && !given.data) ||
        (given.count != 1 && !shape.is_array && shape.type != VELA_USD_DICTIONARY))
        return vela_fail(self->error, VELA_ERROR_ARGUMENT, "the value's data and count disagree");
    if (self->depth >= VELA_USD_MOST_DEPTH)
        return vela_fail(self->error, VELA_ERROR_LIMIT, "dictionaries nest past the limit of %d",
                         VELA_USD_MOST_DEPTH);
    char *elements = vela_usd_pages_take(self->layer, NULL, given.count, info->size);
    if (!elements)
        return vela_fail_memory(self->error);
    *value = (vela_usd_value){(uint8_t)shape.type, shape.is_array, given.count, {elements}};
    if (vela_usd_is_numeric(shape.type))
        return store_numbers(self, shape.type, given, elements);

    bool ok = true;
    self->depth++;
    for (size_t i = 0; ok && i < given.count; i++) {
        void *element = elements + i * info->size;
        memcpy(element, (const char *)given.data + i * info->size, info->size);
        ok = shape.type == VELA_USD_DICTIONARY ? store_entry(self, element)
             : shape.type == VELA_USD_ARC      ? store_arc(self, element)
                                               : store_text(self, shape.type, element);
    }
    self->depth--;
    return ok &&
           (shape.type != VELA_USD_DICTIONARY ||
            vela_usd_entries_settle(&self->layer->allocator, (vela_usd_entry *)(void *)elements,
                                    &value->count, self->error));
}

bool vela_usd_value_store(vela_usd_layer *layer, vela_usd_shape shape, vela_usd_value value,
                          vela_usd_value *stored, vela_error *error)
{
    if (value.type == VELA_USD_BLOCK) {
        *stored = (vela_usd_value){VELA_USD_BLOCK};
        return true;
    }
    *stored = value;
    if (value.type == VELA_USD_UNKNOWN && shape.type == VELA_USD_UNKNOWN)
        shape.is_array = false;
    return store(&(storing){layer, error}, shape, stored);
}

bool vela_usd_entries_settle(const vela_allocator *allocator, vela_usd_entry *entries,
                             uint32_t *count, vela_error *error)
{
    vela_hash_index seen = {0};
    if (*count < 2)
        return true;
    if (!vela_hash_index_reserve(allocator, &seen, *count))
        return vela_fail_memory(error);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        uint32_t hash = vela_hash_integer(vela_usd_token_of(entries[i].key)), place;
        vela_hash_probe probe = vela_hash_index_probe(&seen, hash);
        while ((place = vela_hash_index_next(&seen, &probe)) &&
               entries[place - 1].key != entries[i].key)
            continue;
        if (!place)
            vela_hash_index_insert(&seen, hash, place = ++kept);
        entries[place - 1] = entries[i];
    }
    *count = kept;
    vela_hash_index_free(allocator, &seen);
    return true;
}

typedef struct ranked_sample {
    vela_usd_sample sample;
    uint32_t rank;
} ranked_sample;

static int compare_samples(const void *first, const void *second)
{
    const ranked_sample *a = first, *b = second;
    if (a->sample.time != b->sample.time)
        return a->sample.time < b->sample.time ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

bool vela_usd_samples_settle(const vela_allocator *allocator, vela_usd_sample *samples,
                             uint32_t *count, vela_error *error)
{
    bool is_ordered = true;
    for (uint32_t i = 0; i < *count; i++) {
        if (isnan(samples[i].time))
            return vela_fail(error, VELA_ERROR_ARGUMENT, "the time of a sample is not a number");
        is_ordered &= !i || samples[i - 1].time < samples[i].time;
    }
    if (is_ordered)
        return true;
    ranked_sample *ranked = vela_allocate(allocator, *count, sizeof *ranked);
    if (!ranked)
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < *count; i++)
        ranked[i] = (ranked_sample){samples[i], i};
    qsort(ranked, *count, sizeof *ranked, compare_samples);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++)
        if (i + 1 == *count || ranked[i].sample.time != ranked[i + 1].sample.time)
            samples[kept++] = ranked[i].sample;
    *count = kept;
    vela_free(allocator, ranked);
    return true;
}

static vela_usd_value item_of(vela_usd_value list, uint32_t i)
{
    size_t size = vela_usd_type_describe(list.type)->size;
    return vela_usd_single(list.type, (const char *)list.data + i * size);
}

static uint32_t hash_item(vela_usd_value item)
{
    if (item.type == VELA_USD_INT64)
        return vela_hash_integer(item.uint64s[0]);
    const char *text = item.type == VELA_USD_ARC ? item.arcs->asset : item.texts[0];
    uint64_t hash = vela_hash_bytes(text, strlen(text));
    if (item.type == VELA_USD_ARC)
        hash += vela_usd_token_of(item.arcs->prim) +
                vela_hash_bytes(&(double){item.arcs->offset + item.arcs->scale}, sizeof(double));
    return vela_hash_integer(hash);
}

bool vela_usd_list_check(const vela_allocator *allocator, vela_usd_value list, vela_error *error)
{
    vela_hash_index seen = {0};
    if (list.count < 2)
        return true;
    bool ok = vela_hash_index_reserve(allocator, &seen, list.count) || vela_fail_memory(error);
    for (uint32_t i = 0; ok && i < list.count; i++) {
        uint32_t hash = hash_item(item_of(list, i));
        vela_hash_probe probe = vela_hash_index_probe(&seen, hash);
        for (uint32_t place; ok && (place = vela_hash_index_next(&seen, &probe));)
            if (vela_usd_equal(item_of(list, place - 1), item_of(list, i)))
                ok = vela_fail(error, VELA_ERROR_ARGUMENT,
                               "items %u and %u of the list are the same", place, i + 1);
        vela_hash_index_insert(&seen, hash, i + 1);
    }
    vela_hash_index_free(allocator, &seen);
    return ok;
}
