/* The values of a node that no component took. */
#include <vela/prefab.h>

#include "scene/prefab/values.h"

/* The items follow, and then the name. */
typedef struct record {
    vela_field_type type;
    uint32_t first, length;
    size_t value_size, size;
} record;

static void destroy(void *user, void *extras)
{
    (void)user;
    vela_text_free(extras);
}

static bool copy(void *user, void *to, const void *from)
{
    (void)user;
    const vela_text *original = from;
    vela_text *extras = to;
    *extras = (vela_text){original->allocator};
    if (original->length)
        vela_text_append_bytes(extras, original->bytes, original->length);
    return !extras->failed;
}

vela_store *vela_extras_register(vela_graph *graph, vela_error *error)
{
    vela_component_desc desc = {"vela.extras", sizeof(vela_text),
                                .initial = &(vela_text){graph->allocator}, .destroy = destroy,
                                .copy = copy};
    return vela_store_of(&graph->components, vela_component_register(graph, &desc, error));
}

void vela_extras_append(vela_text *extras, const vela_prefab_value *value)
{
    if (value->type == VELA_FIELD_VERTEX || value->type == VELA_FIELD_ASSET)
        return;
    size_t value_size = vela_property_size(value), name_size = strlen(value->name) + 1;
    size_t size = sizeof(record) + value_size + name_size, padding = -size % sizeof(uint64_t);
    record head;
    memset(&head, 0, sizeof head); /* Extras are compared as bytes. */
    head.type = value->type;
    head.first = value->first;
    head.length = value->length;
    head.value_size = value_size;
    head.size = size + padding;
    vela_text_append_bytes(extras, (const char *)&head, sizeof head);
    vela_text_append_bytes(extras, value->value, value_size);
    vela_text_append_bytes(extras, value->name, name_size);
    vela_text_append_bytes(extras, (const char[8]){0}, padding);
}

bool vela_extras_next(const vela_text *extras, size_t *offset, vela_prefab_value *value)
{
    if (!extras || extras->failed || *offset >= extras->length)
        return false;
    const record *head = (const record *)(extras->bytes + *offset);
    const char *items = (const char *)(head + 1);
    *value =
        (vela_prefab_value){items + head->value_size, head->type, head->first, head->length, items};
    *offset += head->size;
    return true;
}

/* By name or, if that is NULL, by index. */
static vela_prefab_value find(const vela_scene *scene, vela_node node, const char *name,
                              uint32_t index)
{
    const vela_text *extras = vela_component_get(scene->graph, node, scene->extras->id);
    vela_prefab_value value;
    for (size_t offset = 0; vela_extras_next(extras, &offset, &value);)
        if (name ? strcmp(value.name, name) == 0 : !index--)
            return value;
    return (vela_prefab_value){0};
}

vela_prefab_value vela_node_extra_at(const vela_scene *scene, vela_node node, uint32_t index)
{
    return find(scene, node, NULL, index);
}

double vela_node_extra_number(const vela_scene *scene, vela_node node, const char *name,
                              uint32_t index, double otherwise)
{
    vela_prefab_value value = find(scene, node, name, 0);
    return index < (uint64_t)value.length * vela_field_type_numbers(value.type)
               ? (double)vela_field_number(value.type, value.value, index)
               : otherwise;
}

const char *vela_node_extra_text(const vela_scene *scene, vela_node node, const char *name,
                                 const char *otherwise)
{
    vela_prefab_value value = find(scene, node, name, 0);
    return value.type == VELA_FIELD_TEXT ? value.value : otherwise;
}
