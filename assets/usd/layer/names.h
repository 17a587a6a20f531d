/* Interned tokens and paths, shared by the layers of a stage so that they compare as numbers. Any
 * number of threads may read; interning needs the names to itself. Nothing is ever removed. */
#ifndef VELA_ASSETS_USD_LAYER_NAMES_H
#define VELA_ASSETS_USD_LAYER_NAMES_H

#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "base/containers/hash.h"
#include "base/containers/hash_index.h"

#include <vela/usd_layer.h>

/* Both are dense, so they can index arrays. Zero is "" and the empty path. */
typedef uint32_t vela_usd_token, vela_usd_path;

#define VELA_USD_NO_TOKEN UINT32_MAX
#define VELA_USD_ROOT_PATH ((vela_usd_path)1)

/* Tokens with fixed numbers. The names of types follow them. */
/* clang-format off */
#define VELA_USD_KEYS(KEY)                                                                         \
    KEY(DEFAULT, "default") KEY(TIME_SAMPLES, "timeSamples") KEY(SPLINE, "spline")                 \
    KEY(CONNECT, "connect") KEY(TARGETS, "targets") KEY(NAME_CHILDREN, "nameChildren")             \
    KEY(PROPERTIES, "properties") KEY(COMMENT, "comment") KEY(REFERENCES, "references")            \
    KEY(PAYLOAD, "payload") KEY(SUB_LAYERS, "subLayers") KEY(INHERITS, "inherits")                 \
    KEY(SPECIALIZES, "specializes") KEY(VARIANTS, "variants") KEY(VARIANT_SETS, "variantSets")     \
    KEY(API_SCHEMAS, "apiSchemas") KEY(ACTIVE, "active") KEY(INSTANCEABLE, "instanceable")         \
    KEY(HIDDEN, "hidden") KEY(KIND, "kind") KEY(PERMISSION, "permission") KEY(DOC, "doc")          \
    KEY(DEFAULT_PRIM, "defaultPrim") KEY(UP_AXIS, "upAxis") KEY(METERS_PER_UNIT, "metersPerUnit")  \
    KEY(TIME_CODES_PER_SECOND, "timeCodesPerSecond") KEY(FRAMES_PER_SECOND, "framesPerSecond")     \
    KEY(START_TIME_CODE, "startTimeCode") KEY(END_TIME_CODE, "endTimeCode")                        \
    KEY(INTERPOLATION, "interpolation") KEY(ELEMENT_SIZE, "elementSize")                           \
    KEY(COLOR_SPACE, "colorSpace") KEY(BIND_MATERIAL_AS, "bindMaterialAs")                         \
    KEY(DISPLAY_NAME, "displayName") KEY(DISPLAY_GROUP, "displayGroup")                            \
    KEY(CUSTOM_DATA, "customData") KEY(CUSTOM_LAYER_DATA, "customLayerData")                       \
    KEY(ASSET_INFO, "assetInfo") KEY(INACTIVE_IDS, "inactiveIds") KEY(RELOCATES, "relocates")      \
    KEY(CLIPS, "clips") KEY(CLIP_SETS, "clipSets") KEY(EXPRESSION_VARIABLES, "expressionVariables")

enum {
    VELA_USD_KEY_NONE,
#define VELA_USD_KEY_CONSTANT(constant, text) VELA_USD_KEY_##constant,
    VELA_USD_KEYS(VELA_USD_KEY_CONSTANT)
#undef VELA_USD_KEY_CONSTANT
    VELA_USD_KEY_COUNT
};
/* clang-format on */

static inline vela_usd_token vela_usd_type_token(vela_usd_type type, bool is_array)
{
    return VELA_USD_KEY_COUNT + 2 * (vela_usd_token)type + is_array;
}

/* One step of a path. "/Car{paint=red}.size" is prim, variant set, variant, attribute. Every
 * property is a VELA_USD_ATTRIBUTE here. */
typedef struct vela_usd_step {
    vela_usd_path parent;
    vela_usd_token name;
    uint16_t depth; /* The root's is zero. */
    uint8_t kind;   /* A vela_usd_kind. */
    bool has_variants;
} vela_usd_step;

struct vela_usd_names {
    vela_allocator allocator;
    uint32_t users;
    vela_arena arena;
    VELA_ARRAY(const char *) texts;  /* By token. */
    VELA_ARRAY(vela_usd_step) steps; /* By path. */
    vela_hash_index token_index, path_index;
};

/* With one user. */
vela_usd_names *vela_usd_names_create(const vela_allocator *allocator, vela_error *error);
void vela_usd_names_release(vela_usd_names *names);

/* VELA_USD_NO_TOKEN if memory is short. */
vela_usd_token vela_usd_intern(vela_usd_names *names, const char *text, size_t length);
/* VELA_USD_NO_TOKEN if it was never interned. */
vela_usd_token vela_usd_token_find(const vela_usd_names *names, const char *text, size_t length);

static inline const char *vela_usd_token_text(const vela_usd_names *names, vela_usd_token token)
{
    return names->texts.items[token];
}

/* An interned text has its token just before it. In a layer these are interned: the keys of fields
 * and of dictionaries, every text of a TOKEN or a PATH value, and an arc's `prim`. */
static inline vela_usd_token vela_usd_token_of(const char *interned)
{
    return ((const vela_usd_token *)(const void *)interned)[-1];
}

static inline const vela_usd_step *vela_usd_path_step(const vela_usd_names *names,
                                                      vela_usd_path path)
{
    return &names->steps.items[path];
}

/* Zero if memory is short. */
vela_usd_path vela_usd_path_append(vela_usd_names *names, vela_usd_path parent, vela_usd_kind kind,
                                   vela_usd_token name);
/* A relative path starts from `anchor`, and fails if that is zero. */
vela_usd_path vela_usd_path_parse(vela_usd_names *names, const char *text, size_t length,
                                  vela_usd_path anchor, vela_error *error);
/* The path of a layer's PATH text or an arc's `prim`, in constant time. Zero for "". */
static inline vela_usd_path vela_usd_path_of(const char *interned)
{
    return ((const vela_usd_path *)(const void *)interned)[-2];
}
/* Its interned text, for which vela_usd_path_of works. NULL if memory is short. */
const char *vela_usd_path_text(vela_usd_names *names, vela_usd_path path);
/* Works as snprintf does. */
size_t vela_usd_path_print(const vela_usd_names *names, vela_usd_path path, char *text,
                           size_t size);

/* Prints one step, which follows one of the kind `after`, at offset `at` as snprintf would. Returns
 * the offset of its end. */
size_t vela_usd_step_print(vela_usd_kind kind, const char *name, vela_usd_kind after, char *text,
                           size_t size, size_t at);

/* A path is a prefix of itself. */
bool vela_usd_path_has_prefix(const vela_usd_names *names, vela_usd_path path,
                              vela_usd_path prefix);
/* `from` must be a prefix of it. These two give zero if memory is short. */
vela_usd_path vela_usd_path_replace_prefix(vela_usd_names *names, vela_usd_path path,
                                           vela_usd_path from, vela_usd_path to);
vela_usd_path vela_usd_path_strip_variants(vela_usd_names *names, vela_usd_path path);

/* How many bytes at the start of `text`, which ends with a zero, USD allows as such a name. */
size_t vela_usd_name_length(const char *text, vela_usd_kind kind);

#endif
