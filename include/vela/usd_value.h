/* The values that USD layers hold. These functions may be called from any thread. */
#ifndef VELA_USD_VALUE_H
#define VELA_USD_VALUE_H

#include <vela/common.h>

VELA_BEGIN_DECLARATIONS

/* Each row: the constant, the name in a file, the type of a component, and how many of those. */
#define VELA_USD_PRECISIONS(ROW, CONSTANT, name, components)                                       \
    ROW(CONSTANT##H, name "h", HALF, components)                                                   \
    ROW(CONSTANT##F, name "f", FLOAT, components) ROW(CONSTANT##D, name "d", DOUBLE, components)
#define VELA_USD_VECTORS(ROW, SCALAR, name)                                                        \
    ROW(SCALAR, name, SCALAR, 1)                                                                   \
    ROW(SCALAR##2, name "2", SCALAR, 2)                                                            \
    ROW(SCALAR##3, name "3", SCALAR, 3) ROW(SCALAR##4, name "4", SCALAR, 4)
/* clang-format off */
#define VELA_USD_TYPES(ROW)                                                                        \
    ROW(BOOL, "bool", BOOL, 1)                         /* bools */                                 \
    ROW(UCHAR, "uchar", UCHAR, 1)                      /* uchars */                                \
    ROW(UINT, "uint", UINT, 1)                         /* uints */                                 \
    ROW(INT64, "int64", INT64, 1)                      /* int64s */                                \
    ROW(UINT64, "uint64", UINT64, 1)                   /* uint64s */                               \
    VELA_USD_VECTORS(ROW, INT, "int")                  /* ints: INT, INT2, INT3, INT4 */           \
    VELA_USD_VECTORS(ROW, HALF, "half")                /* floats, rounded to 16 bits */            \
    VELA_USD_VECTORS(ROW, FLOAT, "float")              /* floats */                                \
    VELA_USD_VECTORS(ROW, DOUBLE, "double")            /* doubles */                               \
    ROW(TIMECODE, "timecode", DOUBLE, 1)                                                           \
    VELA_USD_PRECISIONS(ROW, POINT3, "point3", 3)      /* POINT3H, POINT3F, POINT3D */             \
    VELA_USD_PRECISIONS(ROW, NORMAL3, "normal3", 3)                                                \
    VELA_USD_PRECISIONS(ROW, VECTOR3, "vector3", 3)                                                \
    VELA_USD_PRECISIONS(ROW, COLOR3, "color3", 3)                                                  \
    VELA_USD_PRECISIONS(ROW, COLOR4, "color4", 4)                                                  \
    VELA_USD_PRECISIONS(ROW, TEXCOORD2, "texCoord2", 2)                                            \
    VELA_USD_PRECISIONS(ROW, TEXCOORD3, "texCoord3", 3)                                            \
    VELA_USD_PRECISIONS(ROW, QUAT, "quat", 4)          /* As in the file: w, x, y, z. */           \
    ROW(MATRIX2D, "matrix2d", DOUBLE, 4)               /* Row by row, as in the file. */           \
    ROW(MATRIX3D, "matrix3d", DOUBLE, 9)                                                           \
    ROW(MATRIX4D, "matrix4d", DOUBLE, 16)                                                          \
    ROW(FRAME4D, "frame4d", DOUBLE, 16)                                                            \
    ROW(STRING, "string", STRING, 1)                   /* texts, in UTF-8 */                       \
    ROW(TOKEN, "token", TOKEN, 1)                      /* texts */                                 \
    ROW(ASSET, "asset", ASSET, 1)                      /* texts, as written between the @ signs */ \
    ROW(PATH_EXPRESSION, "pathExpression", STRING, 1)                                              \
    ROW(OPAQUE, "opaque", NONE, 0)                     /* Attributes that never have a value. */   \
    ROW(GROUP, "group", NONE, 0)                                                                   \
    /* No attribute has the types from here on. */                                                 \
    ROW(DICTIONARY, "dictionary", DICTIONARY, 1)       /* `count` entries */                       \
    ROW(PATH, "path", PATH, 1)                         /* texts: "/World/Lamp.color" */            \
    ROW(ARC, "arc", ARC, 1)                            /* arcs */                                  \
    ROW(SAMPLES, "samples", SAMPLES, 1)                /* `count` samples, earliest first */       \
    ROW(BLOCK, "None", NONE, 0)                        /* Hides weaker values. */                  \
    ROW(UNKNOWN, "unknown", STRING, 1)                 /* texts[0]: not understood, but kept */

typedef enum vela_usd_type {
    VELA_USD_NONE, /* No value. */
#define VELA_USD_CONSTANT(constant, name, scalar, components) VELA_USD_##constant,
    VELA_USD_TYPES(VELA_USD_CONSTANT)
#undef VELA_USD_CONSTANT
    VELA_USD_TYPE_COUNT
} vela_usd_type;
/* clang-format on */

typedef struct vela_usd_type_info {
    const char *name;
    vela_usd_type scalar; /* VELA_USD_FLOAT for VELA_USD_COLOR3F. */
    uint8_t components;
    uint8_t size; /* Bytes of one element: 12 for VELA_USD_COLOR3F. */
} vela_usd_type_info;

/* Never NULL: what is no type is described as VELA_USD_NONE. */
const vela_usd_type_info *vela_usd_type_describe(vela_usd_type type);
/* By its name without "[]". VELA_USD_NONE if no attribute can have it. */
vela_usd_type vela_usd_type_find(const char *name);

/* A view of flat data that something else owns. A zeroed one is no value. */
typedef struct vela_usd_value {
    uint8_t type; /* A vela_usd_type. */
    bool is_array;
    uint32_t count; /* Of elements, each with all its components. 1 for a single value. */
    union {
        const void *data;
        const bool *bools;
        const uint8_t *uchars;
        const int32_t *ints;
        const uint32_t *uints;
        const int64_t *int64s;
        const uint64_t *uint64s;
        const float *floats;
        const double *doubles;
        const char *const *texts;
        const struct vela_usd_entry *entries;
        const struct vela_usd_arc *arcs;
        const struct vela_usd_sample *samples;
    };
} vela_usd_value;

/* One item of a dictionary. */
typedef struct vela_usd_entry {
    const char *key;
    vela_usd_value value;
} vela_usd_entry;

typedef struct vela_usd_sample {
    double time;
    vela_usd_value value; /* May be a block. */
} vela_usd_sample;

/* A sublayer, a reference or a payload. What a layer gives has "" in place of NULL. */
typedef struct vela_usd_arc {
    const char *asset;          /* As written. Empty for a prim in the same layer stack. */
    const char *prim;           /* A path. Empty for the default prim. */
    double offset, scale;       /* Of time. A layer that is given a scale of zero stores 1. */
    vela_usd_value custom_data; /* A dictionary or no value. Only references have one. */
} vela_usd_arc;

/* A value that borrows one element. NULL gives it none. */
static inline vela_usd_value vela_usd_single(vela_usd_type type, const void *element)
{
    vela_usd_value value = {(uint8_t)type, false, element ? 1u : 0u, {element}};
    return value;
}

/* A value that borrows `count` elements. */
static inline vela_usd_value vela_usd_array(vela_usd_type type, const void *elements,
                                            uint32_t count)
{
    bool is_array = type != VELA_USD_DICTIONARY && type != VELA_USD_SAMPLES;
    vela_usd_value value = {(uint8_t)type, is_array, count, {elements}};
    return value;
}

/* Component `index`, counted over all elements, of any numeric or bool type; else `otherwise`. */
double vela_usd_number(vela_usd_value value, size_t index, double otherwise);
/* Element `index` of a string, token, asset or path; else `otherwise`. */
const char *vela_usd_text(vela_usd_value value, size_t index, const char *otherwise);
/* What a dictionary has under `key`; else no value. */
vela_usd_value vela_usd_lookup(vela_usd_value dictionary, const char *key);
/* The same type and the same bits. The order of a dictionary's entries does not count. */
bool vela_usd_equal(vela_usd_value a, vela_usd_value b);

VELA_END_DECLARATIONS

#endif
