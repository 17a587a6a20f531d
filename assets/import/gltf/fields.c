/* Typed reading of JSON members, with faults that say where they are. */
#include "assets/import/gltf/gltf.h"

#include <float.h>
#include <math.h>

void vela_gltf_blame(vela_gltf *gltf, const vela_json *place)
{
    if (gltf->failed)
        return;
    gltf->failed = true;
    vela_text where = {.allocator = gltf->scratch.allocator};
    if (place && gltf->cause.code != VELA_ERROR_MEMORY)
        vela_json_append_place(&where, gltf->root, place);
    *gltf->error = gltf->cause;
    if (where.length && !where.failed)
        vela_error_prefix(gltf->error, "%s", where.bytes);
    vela_text_free(&where);
}

bool vela_gltf_spend(vela_gltf *gltf, const vela_json *place, size_t count, size_t size)
{
    if (!gltf->failed && !vela_import_spend(gltf->import, count, size, &gltf->cause))
        vela_gltf_blame(gltf, place);
    return !gltf->failed;
}

void *vela_gltf_allocate(vela_gltf *gltf, const vela_json *place, size_t count, size_t size)
{
    void *block =
        gltf->failed ? NULL : vela_import_allocate(gltf->import, count, size, &gltf->cause);
    if (!block)
        vela_gltf_blame(gltf, place);
    return block;
}

void *vela_gltf_scratch(vela_gltf *gltf, const vela_json *place, size_t count, size_t size)
{
    if (!vela_gltf_spend(gltf, place, count, size))
        return NULL;
    void *block = vela_arena_allocate_zeroed(&gltf->scratch, count, size);
    if (!block) {
        vela_fail_memory(&gltf->cause);
        vela_gltf_blame(gltf, place);
    }
    return block;
}

vela_asset vela_gltf_add(vela_gltf *gltf, const vela_json *place, vela_asset_type type,
                         const char *name, const void *content, size_t size)
{
    void *copy = vela_gltf_allocate(gltf, place, 1, size);
    if (!copy)
        return (vela_asset){0};
    vela_asset part =
        vela_import_add(gltf->import, type, name, memcpy(copy, content, size), &gltf->cause);
    if (!part.id)
        vela_gltf_blame(gltf, place);
    return part;
}

static bool check_type(vela_gltf *gltf, const vela_json *value, vela_json_type type)
{
    static const char *const names[] = {"null",     "true or false", "a number",
                                        "a string", "an array",      "an object"};
    return value->type == type ||
           vela_gltf_fail(gltf, value, "it must be %s, not %s", names[type], names[value->type]);
}

const vela_json *vela_gltf_field(vela_gltf *gltf, const vela_json *object, const char *key,
                                 vela_json_type type)
{
    const vela_json *value = vela_json_member(object, key);
    return value && value->type != VELA_JSON_NULL && check_type(gltf, value, type) ? value : NULL;
}

const vela_json *vela_gltf_require(vela_gltf *gltf, const vela_json *object, const char *key,
                                   vela_json_type type)
{
    const vela_json *value = vela_gltf_field(gltf, object, key, type);
    if (!value)
        (void)vela_gltf_fail(gltf, object, "\"%s\" is missing", key);
    return value;
}

const vela_json *vela_gltf_extension(vela_gltf *gltf, const vela_json *object, const char *name)
{
    const vela_json *extensions = vela_gltf_field(gltf, object, "extensions", VELA_JSON_OBJECT);
    return vela_gltf_field(gltf, extensions, name, VELA_JSON_OBJECT);
}

static vela_gltf_list items_of(vela_gltf *gltf, const vela_json *array, vela_json_type type)
{
    for (uint32_t i = 0; array && i < array->count; i++)
        if (!check_type(gltf, &array->items[i], type))
            return (vela_gltf_list){0};
    return array ? (vela_gltf_list){array->items, array->count} : (vela_gltf_list){0};
}

vela_gltf_list vela_gltf_array(vela_gltf *gltf, const vela_json *object, const char *key,
                               vela_json_type type)
{
    return items_of(gltf, vela_gltf_field(gltf, object, key, VELA_JSON_ARRAY), type);
}

bool vela_gltf_flag(vela_gltf *gltf, const vela_json *object, const char *key)
{
    const vela_json *value = vela_gltf_field(gltf, object, key, VELA_JSON_BOOL);
    return value && value->truth;
}

static float as_float(vela_gltf *gltf, const vela_json *value)
{
    /* FLT_MAX, printed to a few digits, reads back as a little more. */
    if (fabs(value->number) <= FLT_MAX * 1.000001)
        return (float)VELA_MAX(VELA_MIN(value->number, FLT_MAX), -FLT_MAX);
    return vela_gltf_fail(gltf, value, "the number is too large");
}

float vela_gltf_number(vela_gltf *gltf, const vela_json *object, const char *key, float fallback)
{
    const vela_json *value = vela_gltf_field(gltf, object, key, VELA_JSON_NUMBER);
    return value ? as_float(gltf, value) : fallback;
}

bool vela_gltf_numbers(vela_gltf *gltf, const vela_json *object, const char *key, void *out,
                       uint32_t count)
{
    const vela_json *array = vela_gltf_field(gltf, object, key, VELA_JSON_ARRAY);
    if (!array)
        return false;
    vela_gltf_list numbers = items_of(gltf, array, VELA_JSON_NUMBER);
    if (numbers.count != count)
        return vela_gltf_fail(gltf, array, "it must have %u numbers, not %u", count, numbers.count);
    for (uint32_t i = 0; i < count; i++) {
        float value = as_float(gltf, &numbers.items[i]);
        memcpy((char *)out + i * sizeof value, &value, sizeof value);
    }
    return true;
}

static uint32_t as_integer(vela_gltf *gltf, const vela_json *value)
{
    if (value->number >= 0 && value->number < UINT32_MAX &&
        (uint32_t)value->number == value->number)
        return (uint32_t)value->number;
    return vela_gltf_fail(gltf, value, "%.15g is not a whole number from 0 to %u", value->number,
                          UINT32_MAX - 1);
}

uint32_t vela_gltf_integer(vela_gltf *gltf, const vela_json *object, const char *key,
                           uint32_t fallback)
{
    bool required = fallback == VELA_GLTF_REQUIRED;
    const vela_json *value =
        (required ? vela_gltf_require : vela_gltf_field)(gltf, object, key, VELA_JSON_NUMBER);
    return value ? as_integer(gltf, value) : required ? 0 : fallback;
}

uint32_t vela_gltf_choice(vela_gltf *gltf, const vela_json *object, const char *key,
                          const char *const *choices, uint32_t fallback)
{
    bool required = fallback == VELA_GLTF_REQUIRED;
    const vela_json *value =
        (required ? vela_gltf_require : vela_gltf_field)(gltf, object, key, VELA_JSON_TEXT);
    if (!value)
        return required ? 0 : fallback;
    for (uint32_t i = 0; choices[i]; i++)
        if (vela_json_is(value, choices[i]))
            return i;
    return vela_gltf_fail(gltf, value, "\"%.*s\" is not one of its values",
                          (int)VELA_MIN(value->count, 100), value->text);
}

const char *vela_gltf_name(vela_gltf *gltf, const vela_json *object)
{
    const vela_json *name = vela_gltf_field(gltf, object, "name", VELA_JSON_TEXT);
    char *copy = name ? vela_gltf_allocate(gltf, name, (size_t)name->count + 1, 1) : NULL;
    if (!copy)
        return NULL;
    copy[name->count] = 0;
    return memcpy(copy, name->text, name->count);
}

uint32_t vela_gltf_as_index(vela_gltf *gltf, const vela_json *number, uint32_t count)
{
    if (!number)
        return VELA_GLTF_NONE;
    uint32_t index = as_integer(gltf, number);
    if (index >= count)
        (void)vela_gltf_fail(gltf, number, "index %u is out of range: there %s %u", index,
                             count == 1 ? "is" : "are", count);
    return gltf->failed ? VELA_GLTF_NONE : index;
}

uint32_t vela_gltf_index(vela_gltf *gltf, const vela_json *object, const char *key, uint32_t count)
{
    return vela_gltf_as_index(gltf, vela_gltf_field(gltf, object, key, VELA_JSON_NUMBER), count);
}

uint32_t vela_gltf_required_index(vela_gltf *gltf, const vela_json *object, const char *key,
                                  uint32_t count)
{
    return vela_gltf_as_index(gltf, vela_gltf_require(gltf, object, key, VELA_JSON_NUMBER), count);
}
