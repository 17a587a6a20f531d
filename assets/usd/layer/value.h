/* What reading, writing and editing share about values. */
#ifndef VELA_ASSETS_USD_LAYER_VALUE_H
#define VELA_ASSETS_USD_LAYER_VALUE_H

#include "assets/usd/layer/layer.h"

static inline bool vela_usd_is_numeric(vela_usd_type type)
{
    return type > VELA_USD_NONE && type < VELA_USD_STRING;
}

static inline bool vela_usd_is_attribute_type(vela_usd_type type)
{
    return type > VELA_USD_NONE && type < VELA_USD_DICTIONARY;
}

/* How many tuples one element is written as, within its own parentheses: zero but for a matrix. */
static inline int vela_usd_matrix_rows(vela_usd_type type)
{
    if (type < VELA_USD_MATRIX2D || type > VELA_USD_FRAME4D)
        return 0;
    return VELA_MIN((int)type - VELA_USD_MATRIX2D + 2, 4);
}

/* The nearest number that has 16 bits. */
float vela_usd_round_half(float number);
/* Writes one component. False if it is an integer that cannot hold the number's whole part. */
bool vela_usd_put_number(vela_usd_type scalar, double number, void *component);

/* The shape of what a field holds. */
typedef struct vela_usd_shape {
    vela_usd_type type; /* VELA_USD_UNKNOWN for a key or a type that we do not know. */
    bool is_array;
} vela_usd_shape;

/* Copies a value, and all that it points to, into the layer, in the given shape. A block is let
 * through. Fails for whatever the layer's text could not hold. */
bool vela_usd_value_store(vela_usd_layer *layer, vela_usd_shape shape, vela_usd_value value,
                          vela_usd_value *stored, vela_error *error);

/* The same for what a layer holds already, which needs no checks, so only memory can be short.
 * Paths that begin with `from`, unless that is zero, begin with `to` instead. */
typedef struct vela_usd_cloning {
    vela_usd_layer *layer;
    vela_usd_path from, to;
} vela_usd_cloning;

bool vela_usd_fields_clone(const vela_usd_cloning *cloning, vela_usd_state *state);

/* These three may change the items that they are given, and fail only for want of memory or as
 * they say. Of two entries with one key, or samples at one time, the later stays. */
bool vela_usd_entries_settle(const vela_allocator *allocator, vela_usd_entry *entries,
                             uint32_t *count, vela_error *error);
bool vela_usd_samples_settle(const vela_allocator *allocator, vela_usd_sample *samples,
                             uint32_t *count, vela_error *error);
/* Fails if a list has an item twice. */
bool vela_usd_list_check(const vela_allocator *allocator, vela_usd_value list, vela_error *error);

/* The interned text of a path in a value. Fails if it selects a variant, or is not a prim's and
 * must be. */
const char *vela_usd_path_store(vela_usd_names *names, const char *text, size_t length,
                                vela_usd_path anchor, bool only_prims, vela_error *error);

/* What is known of a key. */

enum {
    VELA_USD_ON_LAYER = 1,
    VELA_USD_ON_PRIM = 2,
    VELA_USD_ON_ATTRIBUTE = 4,
    VELA_USD_ON_RELATIONSHIP = 8,
};

typedef struct vela_usd_key_rule {
    const char *key;
    vela_usd_shape shape;
    uint8_t places;
    bool is_list;      /* It takes every operation. */
    bool is_statement; /* It is not written among the metadata. */
    bool is_bare;      /* A token without quotes. */
} vela_usd_key_rule;

/* Never NULL. The rule for every key that we do not know has no `key`. */
const vela_usd_key_rule *vela_usd_key_describe(const char *key);
bool vela_usd_key_fits(const vela_usd_key_rule *rule, vela_usd_spec spec, vela_usd_kind kind);

/* "" for VELA_USD_EXPLICIT, then "delete" and so on. */
extern const char *const vela_usd_operation_names[VELA_USD_OPERATION_COUNT];

/* Puts `field` among `count` fields, which have room for one more, in place of those that it
 * replaces. Returns the new count. A field with no value only removes its like. */
uint32_t vela_usd_fields_put(vela_usd_field *fields, uint32_t count, vela_usd_field field);
/* Gives a state that is no spec's yet a field, with all the checks of vela_usd_spec_set. */
bool vela_usd_state_set(vela_usd_layer *layer, vela_usd_spec spec, vela_usd_state *state,
                        vela_usd_field field, vela_error *error);

#endif
