/* Which field a named value is for, and converting it to that field's type. */
#include "assets/store.h"
#include "graph/identity/label.h"
#include "scene/prefab/values.h"

#include <math.h>

bool vela_scene_stores_component(const vela_scene *scene, const vela_store *store)
{
    const vela_animation_stores *animation = &scene->animation;
    return (store->desc.field_count || !store->desc.size) && store != scene->transforms &&
           store->id.id != scene->builtins.disabled.id && store != animation->rigs &&
           store != animation->players && store != animation->skins;
}

static const char *check_shape(const vela_prefab_value *value, const vela_field *field)
{
    if (field->names && value->type == VELA_FIELD_TEXT)
        return value->first < field->count ? NULL : "it has more items than the field";
    uint64_t given = vela_field_type_numbers(value->type) * (uint64_t)value->length;
    uint32_t each = vela_field_type_numbers(field->type);
    uint64_t items = each ? given / each : value->length;
    if (each ? !vela_field_type_numbers(value->type) || given % each
             : value->type != field->type &&
                   !(value->type == VELA_FIELD_TEXT && field->type == VELA_FIELD_UUID))
        return "its type does not suit the field";
    return value->first + items > field->count ? "it has more items than the field" : NULL;
}

static const vela_field *field_named(const vela_store *store, const char *name)
{
    for (uint32_t i = 0; i < store->desc.field_count; i++)
        if (strcmp(store->desc.fields[i].name, name) == 0)
            return &store->desc.fields[i];
    return NULL;
}

/* Nothing, or a dot and a field. NULL if the name is not of this component. */
static const char *rest_after(const char *name, const char *component)
{
    while (*component && *component == *name)
        component++, name++;
    return *component || (*name && *name != '.') ? NULL : name;
}

/* A game's names may be anything, but the engine's are all known. Later layers register some, which
 * a server's scene lacks through no fault of the file. */
static bool is_misspelt(const vela_components *components, const char *name)
{
    static const char *const later[] = {"vela.light_2d", "vela.sound", "vela.sprite",
                                        "vela.static"};
    if (!rest_after(name, "vela"))
        return false;
    for (size_t i = 0; i < VELA_COUNT_OF(later); i++)
        if (rest_after(name, later[i]))
            return false;
    for (uint32_t i = 0; i < components->all.count; i++)
        if (rest_after(name, components->all.items[i]->desc.name))
            return false;
    return true;
}

vela_destination vela_destination_of(const vela_scene *scene, const vela_prefab_value *value)
{
    const vela_components *components = &scene->graph->components;
    const char *problem = NULL;
    for (uint32_t i = 0; i < components->all.count; i++) {
        vela_store *store = components->all.items[i];
        const char *rest = rest_after(value->name, store->desc.name);
        if (!rest || !vela_scene_stores_component(scene, store))
            continue;
        if (!*rest && value->type == VELA_FIELD_BOOL && value->length == 1)
            return (vela_destination){store};
        const vela_field *field = *rest                          ? field_named(store, rest + 1)
                                  : store->desc.field_count == 1 ? store->desc.fields
                                                                 : NULL;
        problem = field ? check_shape(value, field) : "the component has no such field";
        if (!problem)
            return (vela_destination){store, field};
    }
    if (!problem && is_misspelt(components, value->name))
        problem = "the engine has no such component";
    return (vela_destination){.problem = problem};
}

static bool fits(vela_field_type type, long double number)
{
    static const long double ranges[][2] = {
        [VELA_FIELD_BOOL] = {0, 1},
        [VELA_FIELD_INT32] = {INT32_MIN, INT32_MAX},
        [VELA_FIELD_UINT32] = {0, UINT32_MAX},
        [VELA_FIELD_INT64] = {INT64_MIN, INT64_MAX},
        [VELA_FIELD_UINT64] = {0, UINT64_MAX},
    };
    return type >= VELA_FIELD_FLOAT ||
           (number >= ranges[type][0] && number <= ranges[type][1] && number == floorl(number));
}

static void put_number(vela_field_type type, char *items, size_t index, long double number)
{
    union {
        bool truth;
        uint32_t narrow;
        uint64_t wide;
        float single;
        double real;
    } as;
    if (type == VELA_FIELD_BOOL)
        as.truth = number != 0;
    else if (type == VELA_FIELD_INT32 || type == VELA_FIELD_UINT32)
        as.narrow = (uint32_t)(int64_t)number;
    else if (type == VELA_FIELD_INT64 || type == VELA_FIELD_UINT64)
        as.wide = number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number;
    else if (type == VELA_FIELD_DOUBLE)
        as.real = (double)number;
    else
        as.single = (float)number;
    size_t size = vela_field_type_size(type) / vela_field_type_numbers(type);
    memcpy(items + index * size, &as, size);
}

static const char *convert_numbers(const vela_prefab_value *value, vela_field_type type,
                                   char *items)
{
    size_t count = (size_t)value->length * vela_field_type_numbers(value->type);
    for (size_t i = 0; i < count; i++)
        if (!fits(type, vela_field_number(value->type, value->value, i)))
            return "it is not a whole number within the field's range";
    for (size_t i = 0; i < count; i++)
        put_number(type, items, i, vela_field_number(value->type, value->value, i));
    return NULL;
}

static const char *put_choice(const char *name, const char *names, char *item)
{
    for (uint32_t choice = 0; *(names += strspn(names, " ")); choice++) {
        size_t length = strcspn(names, " ");
        if (strncmp(names, name, length) == 0 && !name[length]) {
            memcpy(item, &choice, sizeof choice);
            return NULL;
        }
        names += length;
    }
    return "it names none of the field's choices";
}

const char *vela_value_put(const vela_prefab_value *value, const vela_field *field, void *component,
                           const vela_node *nodes)
{
    size_t size = vela_field_type_size(field->type);
    char *items = (char *)component + field->offset + value->first * size;
    if (field->type == VELA_FIELD_TEXT) {
        if (strlen(value->value) >= field->count - value->first)
            return "it is too long for the field";
        strncpy(items, value->value, field->count - value->first);
    } else if (field->type == VELA_FIELD_VERTEX) {
        for (uint32_t i = 0; i < value->length; i++) {
            int32_t position = ((const int32_t *)value->value)[i];
            memcpy(items + i * size, position < 0 ? &(vela_node){0} : &nodes[position], size);
        }
    } else if (field->type == value->type) {
        vela_copy_value(items, value->value, value->length * size);
    } else if (field->names && value->type == VELA_FIELD_TEXT) {
        return put_choice(value->length ? value->value : "", field->names, items);
    } else if (field->type == VELA_FIELD_UUID) {
        vela_uuid id;
        if (!value->length || !vela_uuid_parse(value->value, &id))
            return "it is not a UUID";
        memcpy(items, &id, size);
    } else {
        return convert_numbers(value, field->type, items);
    }
    return NULL;
}

void vela_value_warn(const vela_scene *scene, vela_node node, const char *name, const char *problem)
{
    vela_log(&scene->assets->logger, VELA_LOG_WARNING, "%s: '%s' is kept only as an extra: %s",
             vela_label_of(scene->graph, node).text, name, problem);
}
