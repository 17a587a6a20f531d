/* The inside of a layer, for composition to read without calls. Edit through usd_layer.h. */
#ifndef VELA_ASSETS_USD_LAYER_LAYER_H
#define VELA_ASSETS_USD_LAYER_LAYER_H

#include "assets/usd/layer/batch.h"
#include "assets/usd/layer/names.h"
#include "assets/usd/layer/pages.h"

#include <vela/uuid.h>

enum {
    VELA_USD_MOST_DEPTH = 256, /* Of specs, of paths, and of dictionaries. */
    VELA_USD_MOST_FIELDS = 256,
};

/* All that an edit can change. Fields are never written in place, so this is a whole snapshot. */
typedef struct vela_usd_state {
    const vela_usd_field *fields;
    uint32_t field_count;
    vela_usd_spec parent, previous;
    vela_usd_token name, type_name; /* An attribute's type name has its "[]". */
    uint32_t origin;
    uint8_t kind, specifier;
    uint8_t type; /* An attribute's vela_usd_type: VELA_USD_UNKNOWN if its name is not known. */
    bool is_array, is_custom, is_uniform;
    bool is_removed; /* Set only on the top of what was removed. */
} vela_usd_state;

typedef struct vela_usd_record {
    vela_usd_state is;
    vela_usd_spec first, last, next; /* Children of all kinds, in the order of the file. */
    uint32_t edits;                  /* To it and all below it, less those undone. */
} vela_usd_record;

/* What an edit, or undoing one, did. `key` is the field that changed. If it is zero, the child of
 * `parent` with this kind and name came, went, moved among its siblings or changed its desc. A move
 * or a new name gives two changes. The spec or its parent may have been removed since. */
typedef struct vela_usd_change {
    vela_usd_spec spec, parent;
    vela_usd_token name, key;
    vela_usd_kind kind;
} vela_usd_change;

/* Where a statement or a bracket stood in the source, as offsets: the space and comments before it,
 * its own text, and what follows on its line. An `origin` is the index of one, or zero. */
typedef struct vela_usd_origin {
    uint32_t lead, start, end, tail;
    uint32_t parentheses, braces; /* The origin of the opening one. The closing one's is next. */
} vela_usd_origin;

/* Added to an origin whose own text is out of date. The comments round it still serve. */
#define VELA_USD_REWRITE (UINT32_C(1) << 31)

typedef struct vela_usd_edit {
    vela_usd_spec spec;
    vela_usd_token key;
    uint32_t serial;
    vela_usd_state other; /* What was before it or, once undone, after. */
} vela_usd_edit;

struct vela_usd_layer {
    vela_allocator allocator;
    vela_usd_names *names;
    vela_arena arena; /* Of the values that were parsed. */
    vela_usd_pages pages;
    VELA_ARRAY(vela_usd_record) specs; /* By spec. Adding one moves them. */
    vela_hash_index index;             /* Of specs, by parent, kind and name. */

    /* Kept only while `watchers` is not zero. A stage adds itself to those, and remembers how far
     * it has read. The only watcher may set the count back to zero. */
    VELA_ARRAY(vela_usd_change) changes;
    uint32_t watchers;

    VELA_ARRAY(vela_usd_edit) history;
    uint32_t applied;                      /* Of the history: the rest is undone. */
    uint32_t serial, base_serial, serials; /* Of this state; of that before the history; so far. */
    uint32_t saved_serial;
    uint32_t marked;  /* No mark lies further into the history. */
    uint32_t batches; /* How many have begun and not ended. */
    bool has_marks;

    char *name, *file;
    vela_uuid file_hash;
    bool is_binary; /* It came through usdcat. */
    char *source;
    uint32_t source_size;
    VELA_ARRAY(vela_usd_origin) origins;
};

static inline const vela_usd_record *vela_usd_record_of(const vela_usd_layer *layer,
                                                        vela_usd_spec spec)
{
    return &layer->specs.items[spec];
}

static inline bool vela_usd_is_property(vela_usd_kind kind)
{
    return kind == VELA_USD_ATTRIBUTE || kind == VELA_USD_RELATIONSHIP;
}

static inline uint32_t vela_usd_child_hash(vela_usd_spec parent, vela_usd_token name)
{
    return vela_hash_integer((uint64_t)parent << 32 | name);
}

/* Either kind of property finds both. */
static inline vela_usd_spec vela_usd_child(const vela_usd_layer *layer, vela_usd_spec parent,
                                           vela_usd_kind kind, vela_usd_token name)
{
    vela_hash_probe probe = vela_hash_index_probe(&layer->index, vela_usd_child_hash(parent, name));
    for (vela_usd_spec spec; (spec = vela_hash_index_next(&layer->index, &probe));) {
        const vela_usd_state *is = &layer->specs.items[spec].is;
        if (is->parent == parent && is->name == name &&
            (is->kind == kind || (vela_usd_is_property(kind) && vela_usd_is_property(is->kind))))
            return spec;
    }
    return 0;
}

/* NULL if there is none. A key has either one explicit field, or one for each other operation. */
static inline const vela_usd_value *vela_usd_field_value(const vela_usd_record *record,
                                                         vela_usd_token key,
                                                         vela_usd_operation operation)
{
    for (uint32_t i = 0; i < record->is.field_count; i++) {
        const vela_usd_field *field = &record->is.fields[i];
        if (vela_usd_token_of(field->key) == key && field->operation == operation)
            return &field->value;
    }
    return NULL;
}

/* Null if the layer has none there. */
vela_usd_spec vela_usd_spec_at(const vela_usd_layer *layer, vela_usd_path path);
/* Works for removed specs too. Zero if memory is short. */
vela_usd_path vela_usd_path_of_spec(const vela_usd_layer *layer, vela_usd_spec spec);
/* Whether the number is a spec's, and neither it nor any above it is removed. */
bool vela_usd_spec_exists(const vela_usd_layer *layer, vela_usd_spec spec);

/* Building, for the parser and for edits. None of these three checks, or enters the history. */

/* Adds a spec, as the last child of its parent unless it `is_removed`. Null if memory is short. */
vela_usd_spec vela_usd_spec_add(vela_usd_layer *layer, const vela_usd_state *state);
/* Joins the children of its parent, after its `previous`. The index must have room. */
void vela_usd_spec_link(vela_usd_layer *layer, vela_usd_spec spec);
void vela_usd_spec_unlink(vela_usd_layer *layer, vela_usd_spec spec);

/* The one way to edit: gives a spec a new state. `key` is as in a vela_usd_change. */
bool vela_usd_spec_replace(vela_usd_layer *layer, vela_usd_spec spec, vela_usd_token key,
                           const vela_usd_state *state, vela_error *error);
/* Ends a public edit: outside a batch, values that nothing can bring back may now be freed. */
void vela_usd_layer_settle(vela_usd_layer *layer);
/* vela_usd_spec_exists, with an error. */
bool vela_usd_spec_check(const vela_usd_layer *layer, vela_usd_spec spec, vela_error *error);
/* Puts the layer's name and the spec's path before the message. Returns false. */
bool vela_usd_spec_blame(const vela_usd_layer *layer, vela_usd_spec spec, vela_error *error);

#endif
