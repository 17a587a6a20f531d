/* Types, and looking at values. */
#include "assets/usd/layer/value.h"

#include <math.h>

enum {
    SIZE_NONE = 0,
    SIZE_BOOL = 1,
    SIZE_UCHAR = 1,
    SIZE_INT = 4,
    SIZE_UINT = 4,
    SIZE_HALF = 4,
    SIZE_FLOAT = 4,
    SIZE_INT64 = 8,
    SIZE_UINT64 = 8,
    SIZE_DOUBLE = 8,
    SIZE_STRING = sizeof(char *),
    SIZE_TOKEN = SIZE_STRING,
    SIZE_ASSET = SIZE_STRING,
    SIZE_PATH = SIZE_STRING,
    SIZE_DICTIONARY = sizeof(vela_usd_entry),
    SIZE_ARC = sizeof(vela_usd_arc),
    SIZE_SAMPLES = sizeof(vela_usd_sample),
};

#define ROW(constant, name, scalar, count)                                                         \
    {name, VELA_USD_##scalar, count, SIZE_##scalar * (count)},
static const vela_usd_type_info types[VELA_USD_TYPE_COUNT] = {{"nothing"}, VELA_USD_TYPES(ROW)};
#undef ROW

/* Names from before USD was published, which OpenUSD still reads. */
static const struct {
    const char *name;
    vela_usd_type type;
} old_names[] = {
    {"Vec2i", VELA_USD_INT2},           {"Vec3i", VELA_USD_INT3},
    {"Vec4i", VELA_USD_INT4},           {"Vec2f", VELA_USD_FLOAT2},
    {"Vec3f", VELA_USD_FLOAT3},         {"Vec4f", VELA_USD_FLOAT4},
    {"Vec2d", VELA_USD_DOUBLE2},        {"Vec3d", VELA_USD_DOUBLE3},
    {"Vec4d", VELA_USD_DOUBLE4},        {"Point", VELA_USD_POINT3D},
    {"PointFloat", VELA_USD_POINT3F},   {"Normal", VELA_USD_NORMAL3D},
    {"NormalFloat", VELA_USD_NORMAL3F}, {"Vector", VELA_USD_VECTOR3D},
    {"VectorFloat", VELA_USD_VECTOR3F}, {"Color", VELA_USD_COLOR3D},
    {"ColorFloat", VELA_USD_COLOR3F},   {"Quatf", VELA_USD_QUATF},
    {"Quatd", VELA_USD_QUATD},          {"Matrix2d", VELA_USD_MATRIX2D},
    {"Matrix3d", VELA_USD_MATRIX3D},    {"Matrix4d", VELA_USD_MATRIX4D},
};

const vela_usd_type_info *vela_usd_type_describe(vela_usd_type type)
{
    return &types[(unsigned)type < VELA_USD_TYPE_COUNT ? type : VELA_USD_NONE];
}

vela_usd_type vela_usd_type_find(const char *name)
{
    for (vela_usd_type type = VELA_USD_BOOL; vela_usd_is_attribute_type(type); type++)
        if (strcmp(types[type].name, name) == 0)
            return type;
    for (size_t i = 0; i < VELA_COUNT_OF(old_names); i++)
        if (strcmp(old_names[i].name, name) == 0)
            return old_names[i].type;
    return VELA_USD_NONE;
}

float vela_usd_round_half(float number)
{
    if (!isfinite(number))
        return number;
    int exponent;
    frexpf(number, &exponent);
    float step = ldexpf(1, VELA_MAX(exponent - 11, -24));
    float rounded = rintf(number / step) * step;
    return fabsf(rounded) > 65504 ? copysignf(INFINITY, number) : rounded;
}

bool vela_usd_put_number(vela_usd_type scalar, double number, void *component)
{
#define PUT_BETWEEN(type, below, above)                                                            \
    (number > (below) && number < (above) && (*(type *)component = (type)number, true))
    switch (scalar) {
    case VELA_USD_BOOL:
        *(bool *)component = number != 0;
        return true;
    case VELA_USD_UCHAR:
        return PUT_BETWEEN(uint8_t, -1, 256);
    case VELA_USD_INT:
        return PUT_BETWEEN(int32_t, -0x1p31 - 1, 0x1p31);
    case VELA_USD_UINT:
        return PUT_BETWEEN(uint32_t, -1, 0x1p32);
    case VELA_USD_INT64:
        return PUT_BETWEEN(int64_t, -0x1p63 - 2048, 0x1p63);
    case VELA_USD_UINT64:
        return PUT_BETWEEN(uint64_t, -1, 0x1p64);
    case VELA_USD_HALF:
        *(float *)component = vela_usd_round_half((float)number);
        return true;
    case VELA_USD_FLOAT:
        *(float *)component = (float)number;
        return true;
    default:
        *(double *)component = number;
        return true;
    }
#undef PUT_BETWEEN
}

double vela_usd_number(vela_usd_value value, size_t index, double otherwise)
{
    const vela_usd_type_info *info = vela_usd_type_describe(value.type);
    if (index >= (size_t)value.count * info->components)
        return otherwise;
    switch (info->scalar) {
    case VELA_USD_BOOL:
        return value.bools[index];
    case VELA_USD_UCHAR:
        return value.uchars[index];
    case VELA_USD_INT:
        return value.ints[index];
    case VELA_USD_UINT:
        return value.uints[index];
    case VELA_USD_INT64:
        return (double)value.int64s[index];
    case VELA_USD_UINT64:
        return (double)value.uint64s[index];
    case VELA_USD_HALF:
    case VELA_USD_FLOAT:
        return value.floats[index];
    case VELA_USD_DOUBLE:
        return value.doubles[index];
    default:
        return otherwise;
    }
}

const char *vela_usd_text(vela_usd_value value, size_t index, const char *otherwise)
{
    bool is_text = (value.type >= VELA_USD_STRING && value.type <= VELA_USD_PATH_EXPRESSION) ||
                   value.type == VELA_USD_PATH;
    return is_text && index < value.count ? value.texts[index] : otherwise;
}

vela_usd_value vela_usd_lookup(vela_usd_value dictionary, const char *key)
{
    for (uint32_t i = 0; dictionary.type == VELA_USD_DICTIONARY && i < dictionary.count; i++)
        if (strcmp(dictionary.entries[i].key, key) == 0)
            return dictionary.entries[i].value;
    return (vela_usd_value){0};
}

static bool same_text(const char *a, const char *b)
{
    return a == b || strcmp(a ? a : "", b ? b : "") == 0;
}

static bool same_element(vela_usd_value a, vela_usd_value b, uint32_t i)
{
    switch (a.type) {
    case VELA_USD_DICTIONARY:
        return vela_usd_equal(a.entries[i].value, same_text(a.entries[i].key, b.entries[i].key)
                                                      ? b.entries[i].value
                                                      : vela_usd_lookup(b, a.entries[i].key));
    case VELA_USD_SAMPLES:
        return a.samples[i].time == b.samples[i].time &&
               vela_usd_equal(a.samples[i].value, b.samples[i].value);
    case VELA_USD_ARC:
        return same_text(a.arcs[i].asset, b.arcs[i].asset) &&
               same_text(a.arcs[i].prim, b.arcs[i].prim) && a.arcs[i].offset == b.arcs[i].offset &&
               a.arcs[i].scale == b.arcs[i].scale &&
               vela_usd_equal(a.arcs[i].custom_data, b.arcs[i].custom_data);
    default:
        return same_text(a.texts[i], b.texts[i]);
    }
}

bool vela_usd_equal(vela_usd_value a, vela_usd_value b)
{
    size_t size = vela_usd_type_describe(a.type)->size;
    if (a.type != b.type || !size)
        return a.type == b.type;
    if (a.is_array != b.is_array || a.count != b.count)
        return false;
    if (!a.count || a.data == b.data)
        return true;
    if (vela_usd_is_numeric(a.type))
        return memcmp(a.data, b.data, size * a.count) == 0;
    for (uint32_t i = 0; i < a.count; i++)
        if (!same_element(a, b, i))
            return false;
    return true;
}
