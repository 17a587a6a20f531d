#include "scene/usd/components.h"

#include <math.h>

bool vela_node_writer_end(vela_node_writer *self, vela_error *error)
{
    vela_text_free(&self->name);
    vela_array_free(&self->writer.allocator, &self->library.specs);
    return vela_usd_writer_end(&self->writer, error);
}

bool vela_node_has_form(const vela_scene *scene, vela_node node, vela_form form)
{
    return *(const uint8_t *)vela_store_value(scene->forms, vela_row_of(scene->graph, node)) & form;
}

const vela_affine *vela_node_shear(const vela_scene *scene, vela_node node, vela_affine *matrix)
{
    if (!vela_node_has_form(scene, node, VELA_FORM_SHEARED))
        return NULL;
    *matrix = vela_node_matrix(scene, node);
    return matrix;
}

void vela_put_node_link(vela_node_writer *self, const char *name, uint32_t item, vela_node target)
{
    const char *path = self->path_of(self, target);
    vela_usd_put_target(&self->writer, vela_usd_attribute_for(&self->writer, name, item), path);
}

void vela_put_asset_link(vela_node_writer *self, const char *name, uint32_t item, vela_asset asset)
{
    vela_usd_put_asset(&self->writer, &self->library,
                       vela_usd_attribute_for(&self->writer, name, item), asset);
}

void vela_put_presence(vela_node_writer *self, const vela_store *store, bool present)
{
    vela_usd_put_value(&self->writer,
                       &(vela_prefab_value){store->desc.name, VELA_FIELD_BOOL, 0, 1, &present});
}

static bool is_same(const vela_node_writer *self, const vela_field *field, const char *a,
                    const char *b)
{
    size_t size = vela_field_type_size(field->type) * field->count;
    if (field->type == VELA_FIELD_TEXT)
        return strncmp(a, b, size) == 0;
    if (field->type != VELA_FIELD_FLOAT || field->count > 1 || self->tolerance == 0)
        return memcmp(a, b, size) == 0;
    float x, y;
    memcpy(&x, a, size);
    memcpy(&y, b, size);
    return fabsf(x - y) <= self->tolerance * fabsf(x);
}

/* A link that leads nowhere is what a component starts with, so it is written only over another. */
static bool put_links(vela_node_writer *self, const vela_field *field, const char *items,
                      const char *base)
{
    bool wrote = false;
    for (uint32_t i = 0; i < field->count; i++) {
        uint64_t id, old = 0;
        memcpy(&id, items + i * sizeof id, sizeof id);
        if (base)
            memcpy(&old, base + i * sizeof id, sizeof id);
        if (field->type == VELA_FIELD_VERTEX &&
            !vela_vertex_exists(self->scene->graph, (vela_node){id}))
            id = 0;
        if (id == old)
            continue;
        wrote = true;
        if (field->type == VELA_FIELD_VERTEX)
            vela_put_node_link(self, self->name.bytes, i, (vela_node){id});
        else
            vela_put_asset_link(self, self->name.bytes, i, (vela_asset){id});
    }
    return wrote;
}

static bool put_field(vela_node_writer *self, const vela_store *store, const vela_field *field,
                      const char *items, const char *base)
{
    if (base && is_same(self, field, items, base))
        return false;
    vela_text *name = &self->name;
    vela_text_restart(name);
    vela_text_append(name, store->desc.name);
    vela_text_append(name, ".");
    vela_text_append(name, field->name);
    if (!vela_usd_writer_need(&self->writer, !name->failed))
        return true;
    if (field->type == VELA_FIELD_VERTEX || field->type == VELA_FIELD_ASSET)
        return put_links(self, field, items, base);
    bool is_text = field->type == VELA_FIELD_TEXT;
    if (is_text && !memchr(items, 0, field->count))
        vela_error_set(&self->writer.failure, VELA_ERROR_ARGUMENT,
                       "the text %s does not end with a zero", name->bytes);
    else
        vela_usd_put_value(&self->writer, &(vela_prefab_value){name->bytes, field->type, 0,
                                                               is_text ? 1 : field->count, items});
    return true;
}

bool vela_put_fields(vela_node_writer *self, const vela_store *store, const void *value,
                     const void *base)
{
    bool wrote = false;
    for (uint32_t i = 0; i < store->desc.field_count; i++) {
        const vela_field *field = &store->desc.fields[i];
        wrote |= put_field(self, store, field, (const char *)value + field->offset,
                           base ? (const char *)base + field->offset : NULL);
    }
    return wrote;
}
