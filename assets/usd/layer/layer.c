/* A layer's life, and reading its tree of specs. */
#include "assets/usd/layer/layer.h"

vela_usd_layer *vela_usd_layer_create(const vela_usd_layer_desc *desc, vela_error *error)
{
    const vela_usd_layer_desc given = desc ? *desc : (vela_usd_layer_desc){0};
    vela_allocator allocator = given.names ? given.names->allocator : given.allocator;
    vela_usd_layer *layer = vela_allocate(&allocator, 1, sizeof *layer);
    if (layer) {
        *layer = (vela_usd_layer){allocator, given.names, {allocator}};
        if (given.names)
            given.names->users++;
        else
            layer->names = vela_usd_names_create(&allocator, error);
        if (layer->names &&
            (!given.name || (layer->name = vela_copy_string(&allocator, given.name))) &&
            vela_array_push(&allocator, &layer->specs, (vela_usd_record){.is.is_removed = true}) &&
            vela_array_push(&allocator, &layer->specs,
                            (vela_usd_record){.is.specifier = VELA_USD_DEF}))
            return layer;
    }
    vela_usd_layer_destroy(layer);
    vela_fail_memory(error);
    return NULL;
}

void vela_usd_layer_destroy(vela_usd_layer *layer)
{
    if (!layer)
        return;
    vela_allocator allocator = layer->allocator;
    vela_usd_names_release(layer->names);
    vela_arena_free(&layer->arena);
    vela_usd_pages_free(layer);
    vela_hash_index_free(&allocator, &layer->index);
    void *blocks[] = {
        layer->specs.items, layer->changes.items, layer->history.items, layer->origins.items,
        layer->name,        layer->file,          layer->source,        layer};
    for (size_t i = 0; i < VELA_COUNT_OF(blocks); i++)
        vela_free(&allocator, blocks[i]);
}

const char *vela_usd_layer_name(const vela_usd_layer *layer)
{
    return layer->name ? layer->name : layer->file ? layer->file : "(layer)";
}

const char *vela_usd_layer_file(const vela_usd_layer *layer)
{
    return layer->file;
}

void vela_usd_spec_link(vela_usd_layer *layer, vela_usd_spec spec)
{
    vela_usd_record *all = layer->specs.items, *self = &all[spec], *parent = &all[self->is.parent];
    vela_usd_spec *forward = self->is.previous ? &all[self->is.previous].next : &parent->first;
    self->next = *forward;
    *forward = spec;
    *(self->next ? &all[self->next].is.previous : &parent->last) = spec;
    vela_hash_index_insert(&layer->index, vela_usd_child_hash(self->is.parent, self->is.name),
                           spec);
}

void vela_usd_spec_unlink(vela_usd_layer *layer, vela_usd_spec spec)
{
    vela_usd_record *all = layer->specs.items, *self = &all[spec], *parent = &all[self->is.parent];
    *(self->is.previous ? &all[self->is.previous].next : &parent->first) = self->next;
    *(self->next ? &all[self->next].is.previous : &parent->last) = self->is.previous;
    self->next = 0;
    vela_hash_index_remove(&layer->index, vela_usd_child_hash(self->is.parent, self->is.name),
                           spec);
}

vela_usd_spec vela_usd_spec_add(vela_usd_layer *layer, const vela_usd_state *state)
{
    vela_usd_spec spec = layer->specs.count;
    vela_usd_record record = {*state};
    record.is.previous = layer->specs.items[state->parent].last;
    if (!vela_hash_index_reserve(&layer->allocator, &layer->index, 1) ||
        !vela_array_push(&layer->allocator, &layer->specs, record))
        return 0;
    if (!record.is.is_removed)
        vela_usd_spec_link(layer, spec);
    return spec;
}

bool vela_usd_spec_exists(const vela_usd_layer *layer, vela_usd_spec spec)
{
    if (spec >= layer->specs.count)
        return false;
    while (spec != VELA_USD_ROOT && !layer->specs.items[spec].is.is_removed)
        spec = layer->specs.items[spec].is.parent;
    return spec == VELA_USD_ROOT;
}

bool vela_usd_spec_check(const vela_usd_layer *layer, vela_usd_spec spec, vela_error *error)
{
    return vela_usd_spec_exists(layer, spec) ||
           vela_fail(error, VELA_ERROR_HANDLE, "%s: the spec is null, or was removed",
                     vela_usd_layer_name(layer));
}

bool vela_usd_spec_blame(const vela_usd_layer *layer, vela_usd_spec spec, vela_error *error)
{
    char path[400];
    vela_usd_spec_path(layer, spec, path, sizeof path);
    return vela_error_prefix(error, "%s: <%s>", vela_usd_layer_name(layer), path);
}

/* The null spec's record, which is empty, stands for any that does not exist. */
static const vela_usd_record *checked(const vela_usd_layer *layer, vela_usd_spec spec)
{
    return vela_usd_record_of(layer, vela_usd_spec_exists(layer, spec) ? spec : 0);
}

vela_usd_spec_desc vela_usd_spec_describe(const vela_usd_layer *layer, vela_usd_spec spec)
{
    const vela_usd_state *is = &checked(layer, spec)->is;
    return (vela_usd_spec_desc){is->kind,
                                is->is_removed ? NULL : vela_usd_token_text(layer->names, is->name),
                                vela_usd_token_text(layer->names, is->type_name),
                                is->specifier,
                                is->is_custom,
                                is->is_uniform};
}

static vela_usd_spec child_by_text(const vela_usd_layer *layer, vela_usd_spec parent,
                                   vela_usd_kind kind, const char *name, size_t length)
{
    return vela_usd_child(layer, parent, kind, vela_usd_token_find(layer->names, name, length));
}

vela_usd_spec vela_usd_spec_child(const vela_usd_layer *layer, vela_usd_spec parent,
                                  vela_usd_kind kind, const char *name)
{
    return name && vela_usd_spec_exists(layer, parent)
               ? child_by_text(layer, parent, kind, name, strlen(name))
               : 0;
}

/* This interns nothing, so that readers can share the layer. */
vela_usd_spec vela_usd_spec_find(const vela_usd_layer *layer, const char *path)
{
    if (!path || *path != '/')
        return 0;
    vela_usd_spec spec = VELA_USD_ROOT;
    for (const char *at = path + !path[1]; spec && *at;) {
        vela_usd_kind kind = *at == '.'   ? VELA_USD_ATTRIBUTE
                             : *at == '{' ? VELA_USD_VARIANT_SET
                             : *at == '=' ? VELA_USD_VARIANT
                                          : VELA_USD_PRIM;
        if (strcmp(at, "=}") == 0)
            return layer->specs.items[spec].is.kind == VELA_USD_VARIANT_SET ? spec : 0;
        at += kind != VELA_USD_PRIM || *at == '/';
        size_t length = vela_usd_name_length(at, kind);
        spec = length ? child_by_text(layer, spec, kind, at, length) : 0;
        at += length;
        if (kind == VELA_USD_VARIANT ? *at++ != '}' : kind == VELA_USD_VARIANT_SET && *at != '=')
            return 0;
    }
    return spec;
}

vela_usd_spec vela_usd_spec_parent(const vela_usd_layer *layer, vela_usd_spec spec)
{
    return checked(layer, spec)->is.parent;
}

vela_usd_spec vela_usd_spec_first_child(const vela_usd_layer *layer, vela_usd_spec spec)
{
    return checked(layer, spec)->first;
}

vela_usd_spec vela_usd_spec_next_sibling(const vela_usd_layer *layer, vela_usd_spec spec)
{
    return checked(layer, spec)->next;
}

static size_t print_path(const vela_usd_layer *layer, vela_usd_spec spec, char *text, size_t size)
{
    if (spec <= VELA_USD_ROOT)
        return vela_usd_path_print(layer->names, spec ? VELA_USD_ROOT_PATH : 0, text, size);
    const vela_usd_state *is = &layer->specs.items[spec].is;
    return vela_usd_step_print(is->kind, vela_usd_token_text(layer->names, is->name),
                               layer->specs.items[is->parent].is.kind, text, size,
                               print_path(layer, is->parent, text, size));
}

size_t vela_usd_spec_path(const vela_usd_layer *layer, vela_usd_spec spec, char *text, size_t size)
{
    return print_path(layer, vela_usd_spec_exists(layer, spec) ? spec : 0, text, size);
}

vela_usd_spec vela_usd_spec_at(const vela_usd_layer *layer, vela_usd_path path)
{
    if (path <= VELA_USD_ROOT_PATH)
        return path ? VELA_USD_ROOT : 0;
    const vela_usd_step *step = vela_usd_path_step(layer->names, path);
    vela_usd_spec parent = vela_usd_spec_at(layer, step->parent);
    return parent ? vela_usd_child(layer, parent, step->kind, step->name) : 0;
}

vela_usd_path vela_usd_path_of_spec(const vela_usd_layer *layer, vela_usd_spec spec)
{
    if (spec <= VELA_USD_ROOT)
        return spec ? VELA_USD_ROOT_PATH : 0;
    const vela_usd_state *is = &layer->specs.items[spec].is;
    return vela_usd_path_append(layer->names, vela_usd_path_of_spec(layer, is->parent), is->kind,
                                is->name);
}

const vela_usd_field *vela_usd_spec_fields(const vela_usd_layer *layer, vela_usd_spec spec,
                                           uint32_t *count)
{
    const vela_usd_state *is = &checked(layer, spec)->is;
    *count = is->field_count;
    return is->fields;
}

vela_usd_value vela_usd_spec_get(const vela_usd_layer *layer, vela_usd_spec spec, const char *key,
                                 vela_usd_operation operation)
{
    const vela_usd_state *is = &checked(layer, spec)->is;
    for (uint32_t i = 0; key && i < is->field_count; i++)
        if (is->fields[i].operation == operation && strcmp(is->fields[i].key, key) == 0)
            return is->fields[i].value;
    return (vela_usd_value){0};
}
