/* Edits to the fields of a spec. */
#include "assets/usd/layer/value.h"

#include <math.h>

uint32_t vela_usd_fields_put(vela_usd_field *fields, uint32_t count, vela_usd_field field)
{
    uint32_t kept = 0;
    bool is_placed = !field.value.type;
    for (uint32_t i = 0; i < count; i++) {
        bool excludes = field.value.type && (field.operation == VELA_USD_EXPLICIT ||
                                             fields[i].operation == VELA_USD_EXPLICIT);
        if (fields[i].key != field.key || (fields[i].operation != field.operation && !excludes)) {
            fields[kept++] = fields[i];
        } else if (!is_placed) {
            field.origin = field.origin ? field.origin : fields[i].origin | VELA_USD_REWRITE;
            fields[kept++] = field;
            is_placed = true;
        }
    }
    if (!is_placed)
        fields[kept++] = field;
    return kept;
}

/* Words of the grammar, which OpenUSD does not take as the key of other metadata. */
static bool is_reserved(const char *key)
{
    static const char words[] =
        " add append bezier class config curve custom def delete dictionary held hermite linear"
        " loop None none offset oscillate over post pre prepend rel reorder repeat reset rootPrims"
        " scale sloped uniform variantSet varying ";
    size_t length = strlen(key);
    for (const char *at = words; (at = strstr(at + 1, key));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static bool check_key(const vela_usd_key_rule *rule, vela_usd_spec spec, vela_usd_kind kind,
                      const vela_usd_field *field, vela_error *error)
{
    const char *key = field->key;
    if (!rule->key && (!*key || key[vela_usd_name_length(key, VELA_USD_PRIM)] || is_reserved(key)))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "USD does not allow such a key");
    if (!vela_usd_key_fits(rule, spec, kind))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "this kind of spec has no such field");
    bool is_order = rule->is_statement && rule->shape.type == VELA_USD_TOKEN;
    bool takes_any = rule->is_list || (!rule->key && field->value.type == VELA_USD_UNKNOWN);
    if (takes_any ? (unsigned)field->operation >= VELA_USD_OPERATION_COUNT
                  : field->operation != (is_order ? VELA_USD_REORDER : VELA_USD_EXPLICIT))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "it does not take that operation");
    return true;
}

static bool store_samples(vela_usd_layer *layer, vela_usd_shape shape, vela_usd_value *value,
                          vela_error *error)
{
    if (value->type != VELA_USD_SAMPLES || (value->count && !value->data))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "it takes samples");
    vela_usd_sample *samples =
        vela_usd_pages_take(layer, value->samples, value->count, sizeof *samples);
    if (!samples)
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < value->count; i++)
        if (!vela_usd_value_store(layer, shape, samples[i].value, &samples[i].value, error))
            return false;
    *value = vela_usd_array(VELA_USD_SAMPLES, samples, value->count);
    return vela_usd_samples_settle(&layer->allocator, samples, &value->count, error);
}

static bool is_name(const char *text, vela_usd_kind kind)
{
    return *text && !text[vela_usd_name_length(text, kind)];
}

/* What the grammar asks of one item under a key, beyond its type. NULL if all is well. */
static const char *item_fault(vela_usd_names *names, vela_usd_token key, vela_usd_value value,
                              uint32_t i)
{
    switch (key) {
    case VELA_USD_KEY_SUB_LAYERS:
        if (!*value.arcs[i].asset || *value.arcs[i].prim)
            return "a sublayer has an asset, and no prim"; /* fall through */
    case VELA_USD_KEY_PAYLOAD:
        return value.arcs[i].custom_data.type ? "only references have custom data" : NULL;
    case VELA_USD_KEY_INHERITS:
    case VELA_USD_KEY_SPECIALIZES: {
        const vela_usd_step *step = vela_usd_path_step(names, vela_usd_path_of(value.texts[i]));
        return step->kind == VELA_USD_PRIM && step->depth ? NULL : "it takes the paths of prims";
    }
    case VELA_USD_KEY_VARIANTS: {
        vela_usd_value choice = value.entries[i].value;
        return choice.type == VELA_USD_STRING && !choice.is_array &&
                       (!*choice.texts[0] || is_name(choice.texts[0], VELA_USD_VARIANT))
                   ? NULL
                   : "each entry must be a string that can name a variant";
    }
    case VELA_USD_KEY_VARIANT_SETS:
        return is_name(value.texts[i], VELA_USD_VARIANT_SET) ? NULL : "USD forbids such a name";
    case VELA_USD_KEY_PERMISSION:
        return strcmp(value.texts[i], "public") != 0 && strcmp(value.texts[i], "private") != 0
                   ? "it is public or private"
                   : NULL;
    default:
        return NULL;
    }
}

static bool store_field(vela_usd_layer *layer, const vela_usd_state *state,
                        const vela_usd_key_rule *rule, vela_usd_field *field, vela_error *error)
{
    vela_usd_token key = vela_usd_token_of(field->key);
    vela_usd_value *value = &field->value;
    vela_usd_shape shape = rule->shape, own = {state->type, state->is_array};
    if (key == VELA_USD_KEY_TIME_SAMPLES)
        return store_samples(layer, own, value, error);
    if (key == VELA_USD_KEY_DEFAULT)
        return vela_usd_value_store(layer, own, *value, value, error);
    if (value->type == VELA_USD_BLOCK)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "only an attribute's value can be blocked");
    /* A file does not say what type an unknown key has, so these are all that can be read back. */
    if (!rule->key && value->type != VELA_USD_UNKNOWN)
        shape.type = value->type == VELA_USD_DICTIONARY ? VELA_USD_DICTIONARY
                     : vela_usd_is_numeric(value->type) ? VELA_USD_DOUBLE
                                                        : VELA_USD_STRING;
    value->is_array |= shape.is_array;
    if (!vela_usd_value_store(layer, shape, *value, value, error))
        return false;
    for (uint32_t i = 0; i < value->count && !vela_usd_is_numeric(value->type); i++) {
        const char *fault = item_fault(layer->names, key, *value, i);
        if (fault)
            return vela_fail(error, VELA_ERROR_ARGUMENT, "%s", fault);
    }
    /* Only an explicit list can be written empty, and to prepend nothing is to say nothing. */
    if (shape.is_array && !value->count &&
        (field->operation != VELA_USD_EXPLICIT || key == VELA_USD_KEY_SUB_LAYERS))
        *value = (vela_usd_value){0};
    return !rule->is_list || vela_usd_list_check(&layer->allocator, *value, error);
}

/* `field` is the layer's own already. */
static bool put_field(vela_usd_layer *layer, vela_usd_state *state, vela_usd_field field,
                      vela_error *error)
{
    vela_usd_field *fields = vela_usd_pages_take(layer, NULL, state->field_count + 1, sizeof field);
    if (!fields)
        return vela_fail_memory(error);
    if (state->field_count)
        memcpy(fields, state->fields, state->field_count * sizeof field);
    state->field_count = vela_usd_fields_put(fields, state->field_count, field);
    state->fields = fields;
    return state->field_count <= VELA_USD_MOST_FIELDS ||
           vela_fail(error, VELA_ERROR_LIMIT, "past the limit of %d fields", VELA_USD_MOST_FIELDS);
}

bool vela_usd_state_set(vela_usd_layer *layer, vela_usd_spec spec, vela_usd_state *state,
                        vela_usd_field field, vela_error *error)
{
    const vela_usd_key_rule *rule = vela_usd_key_describe(field.key);
    if (field.value.type && !check_key(rule, spec, state->kind, &field, error))
        return false;
    vela_usd_token key = vela_usd_intern(layer->names, field.key, strlen(field.key));
    if (key == VELA_USD_NO_TOKEN)
        return vela_fail_memory(error);
    field.key = vela_usd_token_text(layer->names, key);
    return (!field.value.type || store_field(layer, state, rule, &field, error)) &&
           put_field(layer, state, field, error);
}

static bool fail_on(const vela_usd_layer *layer, vela_usd_spec spec, const char *key,
                    vela_error *error)
{
    vela_error_prefix(error, "%s", key);
    return vela_usd_spec_blame(layer, spec, error);
}

static bool commit(vela_usd_layer *layer, vela_usd_spec spec, const char *key,
                   const vela_usd_state *state, vela_error *error)
{
    const vela_usd_state *was = &layer->specs.items[spec].is;
    bool is_same = was->field_count == state->field_count;
    for (uint32_t i = 0; is_same && i < state->field_count; i++)
        is_same = was->fields[i].operation == state->fields[i].operation &&
                  vela_usd_equal(was->fields[i].value, state->fields[i].value);
    vela_usd_token token = vela_usd_token_find(layer->names, key, strlen(key));
    if (!is_same && !vela_usd_spec_replace(layer, spec, token, state, error))
        return false;
    vela_usd_layer_settle(layer);
    return true;
}

bool vela_usd_spec_set(vela_usd_layer *layer, vela_usd_spec spec, const char *key,
                       vela_usd_operation operation, vela_usd_value value, vela_error *error)
{
    if (!vela_usd_spec_check(layer, spec, error))
        return false;
    key = key ? key : "";
    vela_usd_state state = layer->specs.items[spec].is;
    if (!vela_usd_state_set(layer, spec, &state, (vela_usd_field){key, operation, 0, value}, error))
        return fail_on(layer, spec, key, error);
    return commit(layer, spec, key, &state, error);
}

bool vela_usd_spec_set_entry(vela_usd_layer *layer, vela_usd_spec spec, const char *key,
                             const char *entry, vela_usd_value value, vela_error *error)
{
    vela_usd_value old = vela_usd_spec_get(layer, spec, key, VELA_USD_EXPLICIT);
    if (!entry || (old.type && old.type != VELA_USD_DICTIONARY))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "an entry needs a name and a dictionary");
    vela_usd_entry *entries = vela_allocate(&layer->allocator, old.count + 1, sizeof *entries);
    if (!entries)
        return vela_fail_memory(error);
    uint32_t count = 0;
    for (uint32_t i = 0; i < old.count; i++)
        if (value.type || strcmp(old.entries[i].key, entry) != 0)
            entries[count++] = old.entries[i];
    if (value.type) /* Storing lets it take the place of its namesake. */
        entries[count++] = (vela_usd_entry){entry, value};
    bool ok = vela_usd_spec_set(
        layer, spec, key, VELA_USD_EXPLICIT,
        vela_usd_array(count ? VELA_USD_DICTIONARY : VELA_USD_NONE, entries, count), error);
    vela_free(&layer->allocator, entries);
    return ok;
}

bool vela_usd_spec_set_sample(vela_usd_layer *layer, vela_usd_spec attribute, double time,
                              vela_usd_value value, vela_error *error)
{
    const char *key = vela_usd_token_text(layer->names, VELA_USD_KEY_TIME_SAMPLES);
    if (!vela_usd_spec_check(layer, attribute, error))
        return false;
    vela_usd_state state = layer->specs.items[attribute].is;
    if (state.kind != VELA_USD_ATTRIBUTE || !isfinite(time)) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a sample needs an attribute and a finite time");
        return fail_on(layer, attribute, key, error);
    }
    if (value.type && !vela_usd_value_store(layer, (vela_usd_shape){state.type, state.is_array},
                                            value, &value, error))
        return fail_on(layer, attribute, key, error);

    /* The other samples keep their values where they are. */
    vela_usd_value old = vela_usd_spec_get(layer, attribute, key, VELA_USD_EXPLICIT);
    vela_usd_sample *samples = vela_usd_pages_take(layer, NULL, old.count + 1, sizeof *samples);
    if (!samples)
        return vela_fail_memory(error);
    uint32_t count = 0, i = 0;
    for (; i < old.count && old.samples[i].time < time; i++)
        samples[count++] = old.samples[i];
    if (value.type)
        samples[count++] = (vela_usd_sample){time, value};
    for (; i < old.count; i++)
        if (old.samples[i].time != time)
            samples[count++] = old.samples[i];
    vela_usd_field field = {
        key, .value = vela_usd_array(count ? VELA_USD_SAMPLES : VELA_USD_NONE, samples, count)};
    return put_field(layer, &state, field, error) && commit(layer, attribute, key, &state, error);
}
