/* Edits to the tree of specs. What is new is built out of sight, under a top that counts as
 * removed, and then comes in as one edit. */
#include "assets/usd/layer/value.h"

static const char *const kind_names[] = {"prim", "attribute", "relationship", "variant set",
                                         "variant"};

static uint32_t depth_of(const vela_usd_layer *layer, vela_usd_spec spec)
{
    uint32_t depth = 0;
    for (; spec > VELA_USD_ROOT; spec = layer->specs.items[spec].is.parent)
        depth++;
    return depth;
}

/* Properties do not count. */
static uint32_t height_of(const vela_usd_layer *layer, vela_usd_spec spec)
{
    const vela_usd_record *all = layer->specs.items;
    uint32_t height = 0;
    for (vela_usd_spec child = all[spec].first; child; child = all[child].next) {
        uint32_t below = height_of(layer, child);
        height = VELA_MAX(height, below);
    }
    return height + !vela_usd_is_property(all[spec].is.kind);
}

/* Whether `state`, with `height` levels in all, may stand under its parent. */
static bool check_place(const vela_usd_layer *layer, vela_usd_spec self,
                        const vela_usd_state *state, uint32_t height, vela_error *error)
{
    vela_usd_kind above = layer->specs.items[state->parent].is.kind;
    const char *name = vela_usd_token_text(layer->names, state->name);
    bool fits = state->parent == VELA_USD_ROOT ? state->kind == VELA_USD_PRIM
                : state->kind == VELA_USD_VARIANT
                    ? above == VELA_USD_VARIANT_SET
                    : above == VELA_USD_PRIM || above == VELA_USD_VARIANT;
    vela_usd_spec rival = vela_usd_child(layer, state->parent, state->kind, state->name);
    if (!fits)
        vela_error_set(error, VELA_ERROR_ARGUMENT, "it cannot hold the %s \"%s\"",
                       kind_names[state->kind], name);
    else if (rival && rival != self)
        vela_error_set(error, VELA_ERROR_EXISTS, "it has a \"%s\" already", name);
    else if (depth_of(layer, state->parent) + height > VELA_USD_MOST_DEPTH)
        vela_error_set(error, VELA_ERROR_LIMIT, "prims would nest past the limit of %d",
                       VELA_USD_MOST_DEPTH);
    else
        return true;
    return vela_usd_spec_blame(layer, state->parent, error);
}

static bool intern(vela_usd_layer *layer, const char *text, vela_usd_token *token,
                   vela_error *error)
{
    *token = vela_usd_intern(layer->names, text, strlen(text));
    return *token != VELA_USD_NO_TOKEN || vela_fail_memory(error);
}

static bool take_name(vela_usd_layer *layer, const char *name, vela_usd_state *state,
                      vela_error *error)
{
    if (!name || !*name || name[vela_usd_name_length(name, state->kind)])
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s: USD allows no %s to be named \"%s\"",
                         vela_usd_layer_name(layer), kind_names[state->kind], name ? name : "");
    return intern(layer, name, &state->name, error);
}

static bool take_type(vela_usd_layer *layer, const char *text, vela_usd_state *state,
                      vela_error *error)
{
    size_t length = vela_usd_name_length(text, VELA_USD_PRIM);
    bool is_valid = !*text;
    if (state->kind == VELA_USD_PRIM) {
        is_valid = !text[length];
    } else if (state->kind == VELA_USD_ATTRIBUTE) {
        char plain[32] = "";
        memcpy(plain, text, VELA_MIN(length, sizeof plain - 1));
        state->type = (uint8_t)vela_usd_type_find(plain);
        state->is_array = strcmp(text + length, "[]") == 0;
        is_valid = state->type && (state->is_array || !text[length]);
        text = vela_usd_token_text(layer->names, vela_usd_type_token(state->type, state->is_array));
        if (!is_valid)
            return vela_fail(error, VELA_ERROR_ARGUMENT, "%s: no attribute has the type \"%s\"",
                             vela_usd_layer_name(layer), plain);
    }
    if (!is_valid)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s: no %s can have the type \"%s\"",
                         vela_usd_layer_name(layer), kind_names[state->kind], text);
    return intern(layer, text, &state->type_name, error);
}

static bool take_desc(vela_usd_layer *layer, const vela_usd_spec_desc *desc, vela_usd_state *state,
                      vela_error *error)
{
    if (!desc || (unsigned)desc->kind > VELA_USD_VARIANT ||
        (unsigned)desc->specifier > VELA_USD_CLASS)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a spec needs a valid kind and specifier");
    state->kind = (uint8_t)desc->kind;
    state->specifier = desc->kind == VELA_USD_PRIM ? (uint8_t)desc->specifier : VELA_USD_OVER;
    state->is_custom = desc->is_custom && vela_usd_is_property(desc->kind);
    state->is_uniform = desc->is_uniform && desc->kind == VELA_USD_ATTRIBUTE;
    const char *type_name = desc->type_name ? desc->type_name : "";
    /* A type that came from a file may stay, even if it is strange. */
    bool keeps_type = state->type_name &&
                      strcmp(type_name, vela_usd_token_text(layer->names, state->type_name)) == 0;
    return take_name(layer, desc->name, state, error) &&
           (keeps_type || take_type(layer, type_name, state, error));
}

static vela_usd_spec reveal(vela_usd_layer *layer, vela_usd_spec top, vela_error *error)
{
    if (!top) {
        vela_fail_memory(error);
        return 0;
    }
    vela_usd_state state = layer->specs.items[top].is;
    state.is_removed = false;
    return vela_usd_spec_replace(layer, top, 0, &state, error) ? top : 0;
}

static vela_usd_spec create(vela_usd_layer *layer, vela_usd_spec parent,
                            const vela_usd_spec_desc *desc, vela_usd_value value, vela_error *error)
{
    vela_usd_state state = {.parent = parent, .is_removed = true};
    if (!vela_usd_spec_check(layer, parent, error) || !take_desc(layer, desc, &state, error) ||
        !check_place(layer, 0, &state, !vela_usd_is_property(state.kind), error))
        return 0;
    if (value.type &&
        !vela_usd_state_set(layer, 0, &state, (vela_usd_field){"default", .value = value}, error)) {
        vela_error_prefix(error, "%s", desc->name);
        vela_usd_spec_blame(layer, parent, error);
        return 0;
    }
    return reveal(layer, vela_usd_spec_add(layer, &state), error);
}

vela_usd_spec vela_usd_spec_create(vela_usd_layer *layer, vela_usd_spec parent,
                                   const vela_usd_spec_desc *desc, vela_error *error)
{
    return create(layer, parent, desc, (vela_usd_value){0}, error);
}

vela_usd_spec vela_usd_spec_set_attribute(vela_usd_layer *layer, vela_usd_spec prim,
                                          const char *name, vela_usd_value value, vela_error *error)
{
    vela_usd_spec spec = vela_usd_spec_child(layer, prim, VELA_USD_ATTRIBUTE, name);
    if (spec)
        return vela_usd_spec_set(layer, spec, "default", VELA_USD_EXPLICIT, value, error) ? spec
                                                                                          : 0;
    vela_usd_type type = value.type < VELA_USD_TYPE_COUNT ? value.type : VELA_USD_NONE;
    const char *type_name =
        vela_usd_token_text(layer->names, vela_usd_type_token(type, value.is_array));
    return create(layer, prim, &(vela_usd_spec_desc){VELA_USD_ATTRIBUTE, name, type_name}, value,
                  error);
}

/* Null if memory is short. */
static vela_usd_spec ensure_path(vela_usd_layer *layer, vela_usd_path path, vela_usd_spec *top)
{
    if (path == VELA_USD_ROOT_PATH)
        return VELA_USD_ROOT;
    vela_usd_step step = *vela_usd_path_step(layer->names, path);
    vela_usd_spec parent = ensure_path(layer, step.parent, top);
    vela_usd_spec spec = vela_usd_child(layer, parent, step.kind, step.name);
    if (spec || !parent)
        return spec;
    spec = vela_usd_spec_add(
        layer, &(vela_usd_state){
                   .parent = parent, .name = step.name, .kind = step.kind, .is_removed = !*top});
    *top = *top ? *top : spec;
    return spec;
}

vela_usd_spec vela_usd_spec_ensure(vela_usd_layer *layer, const char *path, vela_error *error)
{
    path = path ? path : "";
    vela_usd_path parsed = vela_usd_path_parse(layer->names, path, strlen(path), 0, error);
    if (!parsed)
        return 0;
    const vela_usd_step *step = vela_usd_path_step(layer->names, parsed);
    if (step->kind == VELA_USD_ATTRIBUTE || step->depth > VELA_USD_MOST_DEPTH) {
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "<%s> is a property's path, or nests past the limit of %d", path,
                       VELA_USD_MOST_DEPTH);
        return 0;
    }
    vela_usd_spec top = 0, spec = ensure_path(layer, parsed, &top);
    return (spec && !top) || reveal(layer, spec ? top : 0, error) ? spec : 0;
}

static bool check_not_root(const vela_usd_layer *layer, vela_usd_spec spec, vela_error *error)
{
    return vela_usd_spec_check(layer, spec, error) &&
           (spec != VELA_USD_ROOT ||
            vela_fail(error, VELA_ERROR_ARGUMENT, "%s: only the fields of the root can be edited",
                      vela_usd_layer_name(layer)));
}

bool vela_usd_spec_change(vela_usd_layer *layer, vela_usd_spec spec, const vela_usd_spec_desc *desc,
                          vela_error *error)
{
    if (!check_not_root(layer, spec, error))
        return false;
    const vela_usd_record *record = vela_usd_record_of(layer, spec);
    vela_usd_state state = record->is;
    if (!take_desc(layer, desc, &state, error))
        return false;
    bool has_values = vela_usd_field_value(record, VELA_USD_KEY_DEFAULT, VELA_USD_EXPLICIT) ||
                      vela_usd_field_value(record, VELA_USD_KEY_TIME_SAMPLES, VELA_USD_EXPLICIT);
    if (state.kind != record->is.kind || (has_values && state.type_name != record->is.type_name)) {
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "neither its kind can change, nor its type while it has values");
        return vela_usd_spec_blame(layer, spec, error);
    }
    state.origin |= VELA_USD_REWRITE;
    return check_place(layer, spec, &state, 0, error) &&
           vela_usd_spec_replace(layer, spec, 0, &state, error);
}

bool vela_usd_spec_move(vela_usd_layer *layer, vela_usd_spec spec, vela_usd_spec parent,
                        vela_usd_spec before, vela_error *error)
{
    if (!check_not_root(layer, spec, error) || !vela_usd_spec_check(layer, parent, error))
        return false;
    if (before && vela_usd_spec_parent(layer, before) != parent) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "the spec to go before is not its child");
        return vela_usd_spec_blame(layer, parent, error);
    }
    const vela_usd_record *all = layer->specs.items;
    for (vela_usd_spec above = parent; above; above = all[above].is.parent)
        if (above == spec) {
            vela_error_set(error, VELA_ERROR_CYCLE, "it cannot be moved into itself");
            return vela_usd_spec_blame(layer, spec, error);
        }
    vela_usd_state state = all[spec].is;
    state.previous = before ? all[before].is.previous : all[parent].last;
    if (state.previous == spec || before == spec)
        return true;
    uint32_t height = parent == state.parent ? 0 : height_of(layer, spec);
    state.origin |= parent == state.parent ? 0 : VELA_USD_REWRITE;
    state.parent = parent;
    return check_place(layer, spec, &state, height, error) &&
           vela_usd_spec_replace(layer, spec, 0, &state, error);
}

bool vela_usd_spec_remove(vela_usd_layer *layer, vela_usd_spec spec, vela_error *error)
{
    if (!check_not_root(layer, spec, error))
        return false;
    vela_usd_state state = layer->specs.items[spec].is;
    state.is_removed = true;
    bool ok = vela_usd_spec_replace(layer, spec, 0, &state, error);
    vela_usd_layer_settle(layer);
    return ok;
}

/* `state` has its place and name. Null if memory is short. */
static vela_usd_spec clone(vela_usd_layer *layer, const vela_usd_cloning *cloning,
                           vela_usd_state state, const vela_usd_layer *from, vela_usd_spec original)
{
    if (!intern(layer, vela_usd_token_text(from->names, state.type_name), &state.type_name, NULL) ||
        !vela_usd_fields_clone(cloning, &state))
        return 0;
    state.origin = 0;
    for (uint32_t i = 0; i < state.field_count; i++)
        ((vela_usd_field *)state.fields)[i].origin = 0;
    vela_usd_spec spec = vela_usd_spec_add(layer, &state);
    for (vela_usd_spec child = from->specs.items[original].first; spec && child;
         child = from->specs.items[child].next) {
        state = from->specs.items[child].is;
        state.parent = spec;
        if (!intern(layer, vela_usd_token_text(from->names, state.name), &state.name, NULL) ||
            !clone(layer, cloning, state, from, child))
            return 0;
    }
    return spec;
}

/* The path that values use for a spec of any layer, in these names. Zero if memory is short. */
static vela_usd_path target_path(vela_usd_layer *layer, const vela_usd_layer *from,
                                 vela_usd_spec spec)
{
    if (spec == VELA_USD_ROOT)
        return VELA_USD_ROOT_PATH;
    const vela_usd_state *is = &from->specs.items[spec].is;
    vela_usd_path parent = target_path(layer, from, is->parent);
    vela_usd_token name;
    if (is->kind >= VELA_USD_VARIANT_SET)
        return parent;
    intern(layer, vela_usd_token_text(from->names, is->name), &name, NULL);
    return vela_usd_path_append(layer->names, parent, is->kind, name);
}

vela_usd_spec vela_usd_spec_copy(vela_usd_layer *layer, vela_usd_spec parent, const char *name,
                                 const vela_usd_layer *from, vela_usd_spec original,
                                 vela_error *error)
{
    if (!vela_usd_spec_check(layer, parent, error) || !check_not_root(from, original, error))
        return 0;
    vela_usd_state state = from->specs.items[original].is;
    state.parent = parent;
    state.is_removed = true;
    if (!take_name(layer, name ? name : vela_usd_token_text(from->names, state.name), &state,
                   error) ||
        !check_place(layer, 0, &state, height_of(from, original), error))
        return 0;
    vela_usd_cloning cloning = {layer, target_path(layer, from, original),
                                target_path(layer, layer, parent)};
    if (state.kind < VELA_USD_VARIANT_SET)
        cloning.to = vela_usd_path_append(layer->names, cloning.to, state.kind, state.name);
    bool ok = cloning.from && cloning.to;
    return reveal(layer, ok ? clone(layer, &cloning, state, from, original) : 0, error);
}
