/* Records, of which all cooked data is made (docs/pack-format.md).
 *
 * A record is a run of fields. Each is a word of 64 bits (a tag in the low 16, an encoding in the
 * next 8, a size in the top 40) and then that many bytes, padded with zeros to a multiple of 8. */
#ifndef VELA_ASSETS_PACK_RECORD_H
#define VELA_ASSETS_PACK_RECORD_H

#include "base/memory.h"

/* A reader steps over a tag that it does not know, unless the tag has this bit. */
#define VELA_TAG_ESSENTIAL 0x8000
#define VELA_TAG_PADDING 0

typedef enum vela_encoding {
    VELA_ENCODING_PLAIN,
    VELA_ENCODING_SHORT, /* Whole numbers of 32 bits, in 16. */
    VELA_ENCODING_GRID,  /* Floats: a vela_grid, then a count of its steps in 16 bits for each. */
} vela_encoding;

/* A value is (origin + count) * step, with an origin for each component of a vector. */
typedef struct vela_grid {
    float step;
    int32_t origins[4];
} vela_grid;

/* A field, a record, or what is left of one. A field that is absent has NULL bytes. */
typedef struct vela_tagged {
    const uint8_t *bytes;
    size_t size;
    uint16_t tag;
    uint8_t encoding;
} vela_tagged;

/* Takes the next field from `rest`. False at its end, or at a field that does not fit in it. */
static inline bool vela_field_next(vela_tagged *rest, vela_tagged *field)
{
    uint64_t word;
    if (rest->size < sizeof word)
        return false;
    memcpy(&word, rest->bytes, sizeof word);
    size_t size = word >> 24, whole = sizeof word + (size + 7) / 8 * 8;
    if (whole > rest->size)
        return false;
    *field = (vela_tagged){rest->bytes + sizeof word, size, (uint16_t)word, (uint8_t)(word >> 16)};
    rest->bytes += whole;
    rest->size -= whole;
    return true;
}

/* Takes fields from `rest` up to the next with this tag. */
static inline bool vela_field_next_tagged(vela_tagged *rest, uint16_t tag, vela_tagged *field)
{
    while (vela_field_next(rest, field))
        if (field->tag == tag)
            return true;
    return false;
}

static inline vela_tagged vela_field_find(vela_tagged record, uint16_t tag)
{
    vela_tagged field;
    return vela_field_next_tagged(&record, tag, &field) ? field : (vela_tagged){0};
}

/* NULL unless the field is there and ends with a zero. */
static inline const char *vela_field_text(vela_tagged field)
{
    return field.size && !field.bytes[field.size - 1] ? (const char *)field.bytes : NULL;
}

/* Copies a field of just `size` bytes. Any other leaves `value` as it is. */
static inline bool vela_field_value(vela_tagged field, void *value, size_t size)
{
    if (field.size == size)
        memcpy(value, field.bytes, size);
    return field.size == size;
}

#endif
