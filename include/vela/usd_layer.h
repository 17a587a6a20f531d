/* One USD layer: a .usda file, read, edited and saved. docs/usd-layers.md has the rules.
 *
 * A layer is a tree of specs, each with fields. Any number of threads may read one at once. A call
 * that takes it as non-const needs it, and all layers that share its names, to itself. All text and
 * values that a layer gives belong to it. Names last until it is destroyed, a value until an edit
 * replaces or removes it, and a spec's list of fields until any of them is edited. All that it is
 * given is copied. */
#ifndef VELA_USD_LAYER_H
#define VELA_USD_LAYER_H

#include <vela/allocator.h>
#include <vela/error.h>
#include <vela/usd_value.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_usd_layer vela_usd_layer; /* The specs of one file, not composed. */
/* The interned names and paths that the layers of one stage share. Each of them keeps it alive. */
typedef struct vela_usd_names vela_usd_names;

typedef struct vela_usd_layer_desc {
    vela_allocator allocator; /* Ignored if there are `names`: theirs is used. */
    vela_usd_names *names;    /* NULL gives the layer its own. */
    const char *name;         /* For messages. The default is the file's path. */
} vela_usd_layer_desc;

/* `desc` may be NULL in these three. A syntax error reads "NAME:LINE:COLUMN: cause". */
vela_usd_layer *vela_usd_layer_create(const vela_usd_layer_desc *desc, vela_error *error);
/* The bytes of a layer's file. Binary ones (.usdc, .usdz) need OpenUSD's usdcat on the PATH. */
vela_usd_layer *vela_usd_layer_parse(const vela_usd_layer_desc *desc, const void *bytes,
                                     size_t size, vela_error *error);
/* `file` is a path of the operating system. */
vela_usd_layer *vela_usd_layer_open(const vela_usd_layer_desc *desc, const char *file,
                                    vela_error *error);
void vela_usd_layer_destroy(vela_usd_layer *layer);

/* What messages call it. */
const char *vela_usd_layer_name(const vela_usd_layer *layer);
/* Where it was opened from or last saved to, or NULL. */
const char *vela_usd_layer_file(const vela_usd_layer *layer);

/* Gives the layer's text to `take`, in one piece that lasts for the call. What was not edited is
 * as it was read, byte for byte. Fails only for want of memory. */
typedef void vela_usd_text_function(void *user, const char *text, size_t length);
bool vela_usd_layer_print(const vela_usd_layer *layer, vela_usd_text_function *take, void *user,
                          vela_error *error);

/* The same text in pieces, without copying what was not edited. A piece that `is_source` stays as
 * it is until the layer is destroyed, so another thread may read it while edits go on. The others
 * last for the call. If it fails, pieces may have been given. */
typedef void vela_usd_piece_function(void *user, const char *text, size_t length, bool is_source);
bool vela_usd_layer_print_pieces(const vela_usd_layer *layer, vela_usd_piece_function *take,
                                 void *user, vela_error *error);

typedef struct vela_usd_save_desc {
    const char *file; /* NULL: the layer's own. Otherwise this becomes its own. */
    bool overwrite;   /* Even a file that the layer was not read from, or that has changed since. */
    /* Optional. If the file is in one of its folders, each link that was added or edited is written
     * with its target's UUID, so that it survives a move. */
    const struct vela_assets *assets;
} vela_usd_save_desc;

/* Replaces the file in one step, or leaves it. `desc` may be NULL. Fails with VELA_ERROR_EXISTS
 * rather than lose what someone else wrote, and refuses a file that is read-only or binary. */
bool vela_usd_layer_save(vela_usd_layer *layer, const vela_usd_save_desc *desc, vela_error *error);
/* Whether it has edits that are neither saved nor undone. */
bool vela_usd_layer_is_edited(const vela_usd_layer *layer);
/* Whether its file is gone, or no longer holds what was read or saved. This reads the file. */
bool vela_usd_layer_is_outdated(const vela_usd_layer *layer);

/* Specs. */

/* Zero is null. A number is never reused in its layer, and holds through moves and undoing. */
typedef uint32_t vela_usd_spec;
#define VELA_USD_ROOT ((vela_usd_spec)1) /* "/", whose fields are the layer's metadata. */

typedef enum vela_usd_kind {
    VELA_USD_PRIM, /* The root counts as one. */
    VELA_USD_ATTRIBUTE,
    VELA_USD_RELATIONSHIP,
    VELA_USD_VARIANT_SET, /* "/Car{paint=}". Its children are variants. */
    VELA_USD_VARIANT,     /* "/Car{paint=red}". It holds what a prim can. */
} vela_usd_kind;

/* Whether a prim's spec only overrides, defines the prim, or is there to be inherited. */
typedef enum vela_usd_specifier {
    VELA_USD_OVER,
    VELA_USD_DEF,
    VELA_USD_CLASS
} vela_usd_specifier;

typedef struct vela_usd_spec_desc {
    vela_usd_kind kind;
    const char *name;
    const char *type_name;        /* "Mesh" or "float3[]". Attributes need one. */
    vela_usd_specifier specifier; /* Of a prim. */
    bool is_custom, is_uniform;   /* Of a property. */
} vela_usd_spec_desc;

/* The `name` is NULL if there is no such spec. A `type_name` that it lacks is "". */
vela_usd_spec_desc vela_usd_spec_describe(const vela_usd_layer *layer, vela_usd_spec spec);

/* These give null if there is none. Children of all kinds come in the order of the file. */
vela_usd_spec vela_usd_spec_find(const vela_usd_layer *layer, const char *path);
/* Attributes and relationships share their names, so either kind finds both. */
vela_usd_spec vela_usd_spec_child(const vela_usd_layer *layer, vela_usd_spec parent,
                                  vela_usd_kind kind, const char *name);
vela_usd_spec vela_usd_spec_parent(const vela_usd_layer *layer, vela_usd_spec spec);
vela_usd_spec vela_usd_spec_first_child(const vela_usd_layer *layer, vela_usd_spec spec);
vela_usd_spec vela_usd_spec_next_sibling(const vela_usd_layer *layer, vela_usd_spec spec);
/* Works as snprintf does. */
size_t vela_usd_spec_path(const vela_usd_layer *layer, vela_usd_spec spec, char *text, size_t size);

/* Adds the last child of `parent`. Fails if USD forbids the name or the place, or it is taken. */
vela_usd_spec vela_usd_spec_create(vela_usd_layer *layer, vela_usd_spec parent,
                                   const vela_usd_spec_desc *desc, vela_error *error);
/* Finds a prim or a variant by its path, making what is missing of it as `over`s. */
vela_usd_spec vela_usd_spec_ensure(vela_usd_layer *layer, const char *path, vela_error *error);
/* Gives it all of `desc`, whose kind must be its own. An attribute with values keeps its type. */
bool vela_usd_spec_change(vela_usd_layer *layer, vela_usd_spec spec, const vela_usd_spec_desc *desc,
                          vela_error *error);
/* Puts it under `parent`, before the child `before` or else last. Neither this nor a new name
 * changes the paths that lead to it. */
bool vela_usd_spec_move(vela_usd_layer *layer, vela_usd_spec spec, vela_usd_spec parent,
                        vela_usd_spec before, vela_error *error);
/* With all that is in it. */
bool vela_usd_spec_remove(vela_usd_layer *layer, vela_usd_spec spec, vela_error *error);
/* Copies a spec of any layer with all that is in it, as the last child of `parent`. `name` may be
 * NULL. Paths that lead into the original lead into the copy. */
vela_usd_spec vela_usd_spec_copy(vela_usd_layer *layer, vela_usd_spec parent, const char *name,
                                 const vela_usd_layer *from, vela_usd_spec original,
                                 vela_error *error);

/* Fields. A key is the word that the file has ("active", "kind", "customData", "doc"), or:
 *
 *     "default"                              an attribute's value, or a block
 *     "timeSamples"                          samples
 *     "connect", "targets"                   lists of paths, of an attribute and a relationship
 *     "inherits", "specializes"              lists of paths
 *     "references", "payload", "subLayers"   lists of arcs
 *     "variantSets"; "apiSchemas"            a list of strings; of tokens
 *     "variants"                             a dictionary of strings: the selections
 *     "nameChildren", "properties"           tokens, under VELA_USD_REORDER
 *     "comment"                              the bare string among the metadata
 *
 * A list is always an array, even if the file has one item or None, and its paths are absolute. */

typedef enum vela_usd_operation {
    VELA_USD_EXPLICIT, /* The only one for what is not a list, and for "subLayers". */
    VELA_USD_DELETE,   /* The rest are in the order in which they apply. */
    VELA_USD_ADD,
    VELA_USD_PREPEND,
    VELA_USD_APPEND,
    VELA_USD_REORDER,
    VELA_USD_OPERATION_COUNT
} vela_usd_operation;

typedef struct vela_usd_field {
    const char *key;
    vela_usd_operation operation;
    uint32_t origin; /* Private. */
    vela_usd_value value;
} vela_usd_field;

/* In the order of the file. */
const vela_usd_field *vela_usd_spec_fields(const vela_usd_layer *layer, vela_usd_spec spec,
                                           uint32_t *count);
/* No value if there is none. */
vela_usd_value vela_usd_spec_get(const vela_usd_layer *layer, vela_usd_spec spec, const char *key,
                                 vela_usd_operation operation);
/* No value clears the field. An explicit list replaces the other operations on its key, and they
 * replace it. Numbers are converted to the field's type if they have as many components, and so
 * are strings and tokens. Fails for any other type, and for whatever could not be read back. */
bool vela_usd_spec_set(vela_usd_layer *layer, vela_usd_spec spec, const char *key,
                       vela_usd_operation operation, vela_usd_value value, vela_error *error);
/* Sets or clears one entry of a field that is a dictionary. */
bool vela_usd_spec_set_entry(vela_usd_layer *layer, vela_usd_spec spec, const char *key,
                             const char *entry, vela_usd_value value, vela_error *error);
/* Sets or clears one time sample. This copies the others, so set many as one field. */
bool vela_usd_spec_set_sample(vela_usd_layer *layer, vela_usd_spec attribute, double time,
                              vela_usd_value value, vela_error *error);
/* Sets the default of a prim's attribute, which is made with the value's type if it is missing. */
vela_usd_spec vela_usd_spec_set_attribute(vela_usd_layer *layer, vela_usd_spec prim,
                                          const char *name, vela_usd_value value,
                                          vela_error *error);

/* Undoing. */

/* A state of a layer, to go back or forward to. */
typedef uint64_t vela_usd_mark;

/* Names the layer's present state. From the first mark on, the layer remembers its edits. */
vela_usd_mark vela_usd_layer_mark(vela_usd_layer *layer);
/* Goes back or forward to a mark, exactly: the text is what it was. An edit that is made after
 * going back ends the marks that lay ahead. Fails with VELA_ERROR_HANDLE for such a mark. */
bool vela_usd_layer_restore(vela_usd_layer *layer, vela_usd_mark mark, vela_error *error);
/* Forgets the edits, and with them the values that they replaced. */
void vela_usd_layer_end_marks(vela_usd_layer *layer);

VELA_END_DECLARATIONS

#endif
