#include "assets/pack/encode.h"

#include <math.h>

enum {
    BATCH = 1024 * 3, /* Whole vectors of any width. */
    /* An array that spans fewer steps of its grid may be meant to be magnified, as the UVs of a
     * decal are by a texture transform. */
    LEAST_STEPS = 1024,
};

size_t vela_field_begin(vela_text *out, uint16_t tag, vela_encoding encoding)
{
    uint64_t word = tag | (uint64_t)encoding << 16;
    vela_text_append_bytes(out, (const char *)&word, sizeof word);
    return out->length;
}

void vela_field_end(vela_text *out, size_t begun)
{
    if (out->failed)
        return;
    uint64_t word, size = out->length - begun;
    memcpy(&word, out->bytes + begun - sizeof word, sizeof word);
    word |= size << 24;
    memcpy(out->bytes + begun - sizeof word, &word, sizeof word);
    vela_text_append_bytes(out, (const char[8]){0}, -size % 8);
}

void vela_field_put(vela_text *out, uint16_t tag, const void *bytes, size_t size)
{
    size_t begun = vela_field_begin(out, tag, VELA_ENCODING_PLAIN);
    vela_text_append_bytes(out, bytes, size);
    vela_field_end(out, begun);
}

void vela_field_put_text(vela_text *out, uint16_t tag, const char *text)
{
    vela_field_put(out, tag, text, strlen(text) + 1);
}

void vela_field_align(vela_text *out)
{
    if (out->length % 16 == 0)
        vela_field_put(out, VELA_TAG_PADDING, "", 0);
}

static bool put_short(vela_text *out, uint16_t tag, const uint32_t *values, size_t count)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= values[i];
    if (bits > UINT16_MAX)
        return false;
    size_t begun = vela_field_begin(out, tag, VELA_ENCODING_SHORT);
    for (size_t first = 0; first < count; first += BATCH) {
        uint16_t batch[BATCH];
        size_t length = VELA_MIN(count - first, BATCH);
        for (size_t i = 0; i < length; i++)
            batch[i] = (uint16_t)values[first + i];
        vela_text_append_bytes(out, (const char *)batch, length * sizeof *batch);
    }
    vela_field_end(out, begun);
    return true;
}

/* The grid passes through zero whatever the array holds, so a value that two meshes share is
 * rounded alike in both. */
static bool fit_grid(vela_grid *grid, const float *values, size_t count, size_t width)
{
    float widest = 0;
    for (size_t axis = 0; axis < width; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = axis; i < count; i += width) {
            float steps = values[i] / grid->step;
            if (!(fabsf(steps) < 0x1p23f))
                return false;
            low = VELA_MIN(low, steps);
            high = VELA_MAX(high, steps);
        }
        grid->origins[axis] = (int32_t)lrintf(low);
        widest = VELA_MAX(widest, rintf(high) - rintf(low));
    }
    return widest >= LEAST_STEPS && widest <= UINT16_MAX;
}

static bool put_grid(vela_text *out, const vela_member *member, const float *values, size_t vectors)
{
    size_t width = member->size / sizeof(float), count = vectors * width;
    vela_grid grid = {member->step};
    if (!count || !fit_grid(&grid, values, count, width))
        return false;
    size_t begun = vela_field_begin(out, member->tag, VELA_ENCODING_GRID);
    vela_text_append_bytes(out, (const char *)&grid, sizeof grid);
    for (size_t first = 0; first < count; first += BATCH) {
        uint16_t batch[BATCH];
        size_t length = VELA_MIN(count - first, BATCH);
        for (size_t i = 0; i < length; i++)
            batch[i] = (uint16_t)(lrintf(values[first + i] / grid.step) - grid.origins[i % width]);
        vela_text_append_bytes(out, (const char *)batch, length * sizeof *batch);
    }
    vela_field_end(out, begun);
    return true;
}

static void append_name(vela_text *out, const char *name)
{
    vela_text_append_bytes(out, name ? "\1" : "", 1);
    if (name)
        vela_text_append_bytes(out, name, strlen(name) + 1);
}

static void encode_members(vela_text *out, const vela_schema *schema, const vela_nesting *at,
                           bool quantize);

static void put_struct(vela_text *out, uint16_t tag, const vela_schema *schema,
                       const vela_nesting *at, bool quantize)
{
    size_t begun = vela_field_begin(out, tag, VELA_ENCODING_PLAIN);
    encode_members(out, schema, at, quantize);
    vela_field_end(out, begun);
}

static void put_items(vela_text *out, const vela_member *member, const char *items,
                      const vela_nesting *at, bool quantize)
{
    size_t count = vela_member_count(member, at);
    if ((member->kind == VELA_MEMBER_INDICES &&
         put_short(out, member->tag, (const uint32_t *)items, count)) ||
        (quantize && member->step != 0 && put_grid(out, member, (const float *)items, count)))
        return;
    size_t begun = vela_field_begin(out, member->tag, VELA_ENCODING_PLAIN);
    if (member->kind == VELA_MEMBER_STRUCTS)
        for (size_t i = 0; i < count; i++)
            put_struct(out, VELA_TAG_ITEM, member->schema,
                       &(vela_nesting){items + i * member->size, at}, quantize);
    else if (member->kind == VELA_MEMBER_NAMES)
        for (size_t i = 0; i < count; i++)
            append_name(out, vela_pointer_at(items + i * member->size));
    else if (member->kind == VELA_MEMBER_TEXT)
        vela_text_append_bytes(out, items, strlen(items) + 1);
    else
        vela_text_append_bytes(out, items, count * member->size);
    vela_field_end(out, begun);
}

static bool is_zero(const char *bytes, size_t size)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* A default that is not zero may change between releases, so it is never left to the reader. */
static void encode_members(vela_text *out, const vela_schema *schema, const vela_nesting *at,
                           bool quantize)
{
    for (size_t i = 0; i < schema->member_count; i++) {
        const vela_member *member = &schema->members[i];
        const char *place = (const char *)at->value + member->offset;
        if (member->kind == VELA_MEMBER_STRUCT) {
            put_struct(out, member->tag, member->schema, &(vela_nesting){place, at}, quantize);
        } else if (member->kind == VELA_MEMBER_VALUE || member->kind == VELA_MEMBER_FLAG) {
            if (schema->set_defaults || !is_zero(place, member->size))
                vela_field_put(out, member->tag, place, member->size);
        } else if (vela_pointer_at(place)) {
            put_items(out, member, vela_pointer_at(place), at, quantize);
        }
    }
}

void vela_encode(vela_text *out, const vela_schema *schema, const void *value, bool quantize)
{
    encode_members(out, schema, &(vela_nesting){value}, quantize);
}
