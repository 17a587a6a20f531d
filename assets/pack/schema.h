/* Which field of a record holds each member of a content struct. The writer and the reader both
 * follow these tables, so a new member is one new row. A tag keeps its meaning for ever. */
#ifndef VELA_ASSETS_PACK_SCHEMA_H
#define VELA_ASSETS_PACK_SCHEMA_H

#include "assets/pack/record.h"

#include <vela/content.h>

/* The fields of a cooked file, and of each of its items. */
enum {
    VELA_TAG_ITEM = 1, /* A record. Content refers to the nth item by the handle n. */
    VELA_TAG_TYPE,     /* The name of a type. An item without one only keeps its place. */
    VELA_TAG_CONTENT,
    VELA_TAG_TYPE_VERSION, /* Of a user's type. */
    VELA_TAG_NAME,         /* Of a part, or of one that is linked to: "mesh/Door". */
    VELA_TAG_LINK_UUID,
    VELA_TAG_LINK_PATH,
    /* In place of a twin's content: the handles of its original and of a mesh's materials. */
    VELA_TAG_TWIN = 8 | VELA_TAG_ESSENTIAL,
};

typedef enum vela_member_kind {
    VELA_MEMBER_VALUE, /* Bytes with no padding and no pointer. */
    VELA_MEMBER_FLAG,
    VELA_MEMBER_STRUCT,
    /* The rest are pointers, which are NULL where the field is absent. */
    VELA_MEMBER_ARRAY,
    VELA_MEMBER_INDICES, /* An array of uint32_t, which are often small. */
    VELA_MEMBER_HANDLES, /* An array that loading writes to, so it cannot stay in the pack. */
    VELA_MEMBER_STRUCTS,
    VELA_MEMBER_NAMES,
    VELA_MEMBER_TEXT,
} vela_member_kind;

/* A struct, and those that lead to it. */
typedef struct vela_nesting {
    const void *value;
    const struct vela_nesting *outer;
} vela_nesting;

typedef struct vela_member {
    uint16_t tag;
    vela_member_kind kind;
    size_t offset, size; /* `size` is that of one item, for a pointer. */
    /* The items behind a pointer, going by members of earlier rows. NULL means one. */
    uint64_t (*count)(const vela_nesting *at);
    const struct vela_schema *schema;
    float step; /* If not zero, an array of float vectors that may be put on a grid this fine. */
} vela_member;

typedef struct vela_schema {
    size_t size;
    const vela_member *members;
    size_t member_count;
    /* Gives absent fields their values, if those are not zero. */
    void (*set_defaults)(void *value);
} vela_schema;

/* NULL for a user's type. */
const vela_schema *vela_schema_of(vela_asset_type type);

static inline uint64_t vela_member_count(const vela_member *member, const vela_nesting *at)
{
    return member->count ? member->count(at) : 1;
}

#endif
