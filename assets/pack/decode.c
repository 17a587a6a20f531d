#include "assets/pack/decode.h"

typedef struct decoder {
    vela_import *import;
    vela_error *error;
} decoder;

bool vela_fail_malformed(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_FORMAT, "the pack is damaged: cooked data is malformed");
}

static bool fail_newer(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_UNSUPPORTED, "it was cooked by a newer release of Vela");
}

bool vela_record_check(vela_tagged record, uint16_t known, vela_error *error)
{
    for (vela_tagged field; vela_field_next(&record, &field);)
        if (field.tag & VELA_TAG_ESSENTIAL && field.tag != known)
            return fail_newer(error);
    return !record.size || vela_fail_malformed(error);
}

static bool require_size(const decoder *from, vela_tagged field, size_t lead, uint64_t count,
                         size_t size)
{
    uint64_t bytes;
    return (!__builtin_mul_overflow(count, size, &bytes) && field.size >= lead &&
            field.size - lead == bytes) ||
           vela_fail_malformed(from->error);
}

static const void *widen_indices(const decoder *from, vela_tagged field, uint64_t count)
{
    if (!require_size(from, field, 0, count, sizeof(uint16_t)))
        return NULL;
    const uint16_t *narrow = (const uint16_t *)field.bytes;
    uint32_t *wide = vela_import_allocate(from->import, count, sizeof *wide, from->error);
    for (size_t i = 0; wide && i < count; i++)
        wide[i] = narrow[i];
    return wide;
}

static const void *leave_grid(const decoder *from, vela_tagged field, uint64_t count, size_t width)
{
    vela_grid grid;
    if (!require_size(from, field, sizeof grid, count, width * sizeof(uint16_t)))
        return NULL;
    memcpy(&grid, field.bytes, sizeof grid);
    const uint16_t *steps = (const uint16_t *)(field.bytes + sizeof grid);
    float *values = vela_import_allocate(from->import, count, width * sizeof *values, from->error);
    for (size_t i = 0; values && i < count * width; i += width)
        for (size_t axis = 0; axis < width; axis++)
            values[i + axis] = ((float)grid.origins[axis] + (float)steps[i + axis]) * grid.step;
    return values;
}

static const void *decode_array(const decoder *from, const vela_member *member, vela_tagged field,
                                uint64_t count)
{
    if (!require_size(from, field, 0, count, member->size))
        return NULL;
    if (member->kind != VELA_MEMBER_HANDLES)
        return field.bytes;
    void *copy = vela_import_allocate(from->import, count, member->size, from->error);
    return copy ? memcpy(copy, field.bytes, field.size) : NULL;
}

/* Each name is a zero for NULL, or else a one and its text. */
static const void *decode_names(const decoder *from, vela_tagged field, uint64_t count)
{
    const char *at = vela_field_text(field), *end = (const char *)field.bytes + field.size;
    if (count > field.size || (count && !at)) {
        vela_fail_malformed(from->error);
        return NULL;
    }
    const char **names = vela_import_allocate(from->import, count, sizeof *names, from->error);
    for (size_t i = 0; names && i < count; i++) {
        names[i] = at < end && *at ? at + 1 : NULL;
        at += at < end ? strlen(at) + 1 : 0;
    }
    return names;
}

static bool decode_struct(const decoder *from, const vela_schema *schema, vela_tagged record,
                          void *value, const vela_nesting *outer);

static const void *decode_structs(const decoder *from, const vela_schema *schema, vela_tagged list,
                                  uint64_t count, const vela_nesting *outer)
{
    if (count > list.size / sizeof(uint64_t)) {
        vela_fail_malformed(from->error);
        return NULL;
    }
    char *items = vela_import_allocate(from->import, count, schema->size, from->error);
    for (size_t i = 0; items && i < count; i++) {
        vela_tagged record;
        if (!(vela_field_next(&list, &record) || vela_fail_malformed(from->error)) ||
            !decode_struct(from, schema, record, items + i * schema->size, outer))
            return NULL;
    }
    return items;
}

static const void *decode_pointer(const decoder *from, const vela_member *member, vela_tagged field,
                                  const vela_nesting *at)
{
    uint64_t count = vela_member_count(member, at);
    if (field.encoding == VELA_ENCODING_SHORT)
        return widen_indices(from, field, count);
    if (field.encoding == VELA_ENCODING_GRID)
        return leave_grid(from, field, count, member->size / sizeof(float));
    if (member->kind == VELA_MEMBER_STRUCTS)
        return decode_structs(from, member->schema, field, count, at);
    if (member->kind == VELA_MEMBER_TEXT)
        return vela_field_text(field) || vela_fail_malformed(from->error) ? field.bytes : NULL;
    return member->kind == VELA_MEMBER_NAMES ? decode_names(from, field, count)
                                             : decode_array(from, member, field, count);
}

static bool knows_encoding(const vela_member *member, vela_encoding encoding)
{
    return encoding == VELA_ENCODING_PLAIN ||
           (encoding == VELA_ENCODING_SHORT && member->kind == VELA_MEMBER_INDICES) ||
           (encoding == VELA_ENCODING_GRID && member->step != 0);
}

static bool decode_member(const decoder *from, const vela_member *member, vela_tagged field,
                          char *place, const vela_nesting *at)
{
    if (!knows_encoding(member, field.encoding))
        return fail_newer(from->error);
    if (member->kind == VELA_MEMBER_STRUCT)
        return decode_struct(from, member->schema, field, place, at);
    if (member->kind == VELA_MEMBER_VALUE || member->kind == VELA_MEMBER_FLAG)
        return (vela_field_value(field, place, member->size) &&
                (member->kind != VELA_MEMBER_FLAG || field.bytes[0] <= 1)) ||
               vela_fail_malformed(from->error);
    const void *items = decode_pointer(from, member, field, at);
    memcpy(place, &items, sizeof items);
    return items;
}

/* Handles are visited before content is checked, so the arrays on the way to them must exist. */
static bool is_walked(const vela_member *member, const vela_nesting *at)
{
    return (member->kind == VELA_MEMBER_STRUCTS || member->kind == VELA_MEMBER_HANDLES) &&
           member->count && member->count(at);
}

/* Members are read in the schema's order, once each, so no count changes after it is relied on. */
static bool decode_struct(const decoder *from, const vela_schema *schema, vela_tagged record,
                          void *value, const vela_nesting *outer)
{
    if (!vela_record_check(record, 0, from->error))
        return false;
    memset(value, 0, schema->size);
    if (schema->set_defaults)
        schema->set_defaults(value);
    for (size_t i = 0; i < schema->member_count; i++) {
        const vela_member *member = &schema->members[i];
        vela_tagged field = vela_field_find(record, member->tag);
        vela_nesting at = {value, outer};
        if (!field.bytes && is_walked(member, &at))
            return vela_fail_malformed(from->error);
        if (field.bytes && !decode_member(from, member, field, (char *)value + member->offset, &at))
            return false;
    }
    return true;
}

void *vela_decode(vela_import *import, const vela_schema *schema, vela_tagged record,
                  vela_error *error)
{
    void *value = vela_import_allocate(import, 1, schema->size, error);
    return value && decode_struct(&(decoder){import, error}, schema, record, value, NULL) ? value
                                                                                          : NULL;
}
