/* A JSON document as a tree in an arena. yajl reads the syntax; its own tree allocates for each
 * value, and takes several times as long. */
#ifndef VELA_ASSETS_IMPORT_JSON_JSON_H
#define VELA_ASSETS_IMPORT_JSON_JSON_H

#include "base/containers/arena.h"
#include "base/containers/text.h"

#include <string.h>

#define VELA_JSON_MAX_DEPTH 128

typedef enum vela_json_type {
    VELA_JSON_NULL,
    VELA_JSON_BOOL,
    VELA_JSON_NUMBER,
    VELA_JSON_TEXT,
    VELA_JSON_ARRAY,
    VELA_JSON_OBJECT,
} vela_json_type;

/* Keys and text have no final zero, and may point into the document's own bytes. */
typedef struct vela_json {
    const char *key; /* If it is a member of an object. */
    union {
        bool truth;
        double number;
        const char *text;
        const struct vela_json *items;
    };
    uint32_t count; /* Of items, or of bytes of text. */
    uint32_t key_length : 24;
    uint32_t type : 8;
} vela_json;

/* `size` is below 4 GiB. A byte order mark is skipped. Syntax errors give the line and column. */
const vela_json *vela_json_parse(vela_arena *arena, const char *bytes, size_t size,
                                 vela_error *error);

/* The first member with this key, or NULL. `object` may be NULL. */
static inline const vela_json *vela_json_member(const vela_json *object, const char *key)
{
    size_t length = strlen(key);
    for (uint32_t i = 0; object && i < object->count; i++) {
        const vela_json *member = &object->items[i];
        if (member->key_length == length && memcmp(member->key, key, length) == 0)
            return member;
    }
    return NULL;
}

static inline bool vela_json_is(const vela_json *value, const char *text)
{
    return value->type == VELA_JSON_TEXT && value->count == strlen(text) &&
           memcmp(value->text, text, value->count) == 0;
}

/* Appends where `value` is, such as "meshes[2].primitives[0]". It searches the whole document. */
void vela_json_append_place(vela_text *place, const vela_json *root, const vela_json *value);

#endif
