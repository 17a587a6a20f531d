/* Accessors: typed arrays in any of glTF's layouts, as plain floats or 32-bit integers. */
#include "assets/import/gltf/gltf.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF data is used as it lies");

uint32_t vela_gltf_component_size(vela_gltf_component component)
{
    return component <= VELA_GLTF_UINT8 ? 1 : component <= VELA_GLTF_UINT16 ? 2 : 4;
}

/* The columns of a matrix start on multiples of four bytes. */
static uint32_t column_size(const vela_gltf_accessor *accessor)
{
    uint32_t size = accessor->rows * vela_gltf_component_size(accessor->component);
    return accessor->columns > 1 ? (size + 3) / 4 * 4 : size;
}

static uint32_t element_size(const vela_gltf_accessor *accessor)
{
    return accessor->columns * column_size(accessor);
}

static uint32_t stride_of(const vela_gltf_accessor *accessor)
{
    const vela_gltf_view *view = accessor->span.view;
    return view && view->stride ? view->stride : element_size(accessor);
}

static bool is_unsigned(vela_gltf_component component)
{
    return component == VELA_GLTF_UINT8 || component == VELA_GLTF_UINT16 ||
           component == VELA_GLTF_UINT32;
}

static vela_gltf_component read_component(vela_gltf *gltf, const vela_json *json)
{
    uint32_t code = vela_gltf_integer(gltf, json, "componentType", VELA_GLTF_REQUIRED);
    if (!is_unsigned(code) && code != VELA_GLTF_INT8 && code != VELA_GLTF_INT16 &&
        code != VELA_GLTF_FLOAT)
        (void)vela_gltf_fail(gltf, json, "%u is not a componentType", code);
    return code;
}

/* Reads where `count` elements of `size` bytes lie, which only the main array may interleave. */
static vela_gltf_span read_span(vela_gltf *gltf, const vela_json *json, uint32_t count,
                                uint32_t size, bool strided)
{
    vela_gltf_span span = {vela_gltf_view_of(gltf, json)};
    span.offset = vela_gltf_integer(gltf, json, "byteOffset", 0);
    if (!span.view)
        return span;
    uint64_t stride = strided && span.view->stride ? span.view->stride : size;
    uint64_t end = span.offset + (count ? (count - 1) * stride + size : 0);
    if (stride < size)
        (void)vela_gltf_fail(gltf, json,
                             "its elements take %u bytes, but its view's byteStride is %u", size,
                             span.view->stride);
    else if (end > span.view->size)
        (void)vela_gltf_fail(gltf, json, "it is out of range: it ends at byte %zu of a view of %u",
                             (size_t)end, span.view->size);
    return span;
}

static void read_sparse(vela_gltf *gltf, const vela_json *json, vela_gltf_accessor *accessor)
{
    const vela_json *indices = vela_gltf_require(gltf, json, "indices", VELA_JSON_OBJECT);
    const vela_json *values = vela_gltf_require(gltf, json, "values", VELA_JSON_OBJECT);
    uint32_t count = vela_gltf_integer(gltf, json, "count", VELA_GLTF_REQUIRED);
    vela_gltf_component component = read_component(gltf, indices);
    if (!is_unsigned(component))
        (void)vela_gltf_fail(gltf, indices, "they must be unsigned integers");
    accessor->sparse.count = count;
    accessor->sparse.index_component = component;
    accessor->sparse.indices =
        read_span(gltf, indices, count, vela_gltf_component_size(component), false);
    accessor->sparse.values = read_span(gltf, values, count, element_size(accessor), false);
}

static void read_accessor(vela_gltf *gltf, const vela_json *json, vela_gltf_accessor *accessor)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                        "MAT2",   "MAT3", "MAT4", NULL};
    uint32_t type = vela_gltf_choice(gltf, json, "type", types, VELA_GLTF_REQUIRED);
    accessor->json = json;
    accessor->rows = type < 4 ? type + 1 : type - 2;
    accessor->columns = type < 4 ? 1 : accessor->rows;
    accessor->component = read_component(gltf, json);
    accessor->normalized = vela_gltf_flag(gltf, json, "normalized");
    accessor->count = vela_gltf_integer(gltf, json, "count", VELA_GLTF_REQUIRED);
    if (vela_gltf_field(gltf, json, "bufferView", VELA_JSON_NUMBER))
        accessor->span = read_span(gltf, json, accessor->count, element_size(accessor), true);
    const vela_json *sparse = vela_gltf_field(gltf, json, "sparse", VELA_JSON_OBJECT);
    if (sparse)
        read_sparse(gltf, sparse, accessor);
}

void vela_gltf_read_accessors(vela_gltf *gltf)
{
    vela_gltf_list list = vela_gltf_array(gltf, gltf->root, "accessors", VELA_JSON_OBJECT);
    vela_gltf_make_table(gltf, &gltf->accessors, list);
    for (uint32_t i = 0; i < gltf->accessors.count && !gltf->failed; i++)
        read_accessor(gltf, &list.items[i], &gltf->accessors.items[i]);
}

vela_gltf_accessor *vela_gltf_accessor_of(vela_gltf *gltf, const vela_json *object, const char *key)
{
    uint32_t index = vela_gltf_index(gltf, object, key, gltf->accessors.count);
    return index == VELA_GLTF_NONE ? NULL : &gltf->accessors.items[index];
}

typedef enum form {
    FORM_INTEGER,
    FORM_FLOAT,
    FORM_NORMALIZED,
} form;

/* Runs of `length` adjacent components, `stride` bytes apart in the file and `step` values apart in
 * the result. */
typedef struct runs {
    const uint8_t *in;
    void *out;
    size_t count, length, stride, step;
} runs;

#define CONVERT(type, result_type, expression)                                                     \
    for (size_t run = 0; run < job.count; run++) {                                                 \
        const uint8_t *restrict in = job.in + run * job.stride;                                    \
        __typeof__(result_type) *restrict out = (result_type *)job.out + run * job.step;           \
        for (size_t i = 0; i < job.length; i++) {                                                  \
            type value;                                                                            \
            memcpy(&value, in + i * sizeof value, sizeof value);                                   \
            out[i] = expression;                                                                   \
        }                                                                                          \
    }

#define CONVERT_INTEGERS(type, largest)                                                            \
    if (to == FORM_INTEGER) {                                                                      \
        CONVERT(type, uint32_t, (uint32_t)value)                                                   \
    } else if (to == FORM_FLOAT) {                                                                 \
        CONVERT(type, float, (float)value)                                                         \
    } else {                                                                                       \
        CONVERT(type, float, VELA_MAX((float)value / (float)(largest), -1.0f))                     \
    }

static void convert_runs(vela_gltf_component component, form to, runs job)
{
    /* Packed data is one long run, which the compiler vectorises. */
    if (job.step == job.length && job.stride == job.length * vela_gltf_component_size(component))
        job = (runs){job.in, job.out, 1, job.count * job.length};
    switch (component) {
    case VELA_GLTF_INT8:
        CONVERT_INTEGERS(int8_t, INT8_MAX)
        break;
    case VELA_GLTF_UINT8:
        CONVERT_INTEGERS(uint8_t, UINT8_MAX)
        break;
    case VELA_GLTF_INT16:
        CONVERT_INTEGERS(int16_t, INT16_MAX)
        break;
    case VELA_GLTF_UINT16:
        CONVERT_INTEGERS(uint16_t, UINT16_MAX)
        break;
    case VELA_GLTF_UINT32:
        CONVERT_INTEGERS(uint32_t, UINT32_MAX)
        break;
    case VELA_GLTF_FLOAT:
        CONVERT(float, float, value)
        break;
    }
}

static void convert(const vela_gltf_accessor *accessor, form to, const uint8_t *in, size_t count,
                    size_t stride, uint32_t *out)
{
    size_t rows = accessor->rows;
    for (size_t column = 0; count && column < accessor->columns; column++)
        convert_runs(accessor->component, to,
                     (runs){in + column * column_size(accessor), out + column * rows, count, rows,
                            stride, rows * accessor->columns});
}

static const uint8_t *span_bytes(vela_gltf *gltf, vela_gltf_span span)
{
    const uint8_t *bytes = vela_gltf_view_data(gltf, span.view).bytes;
    return bytes ? bytes + span.offset : NULL;
}

static bool apply_sparse(vela_gltf *gltf, const vela_gltf_accessor *accessor, form to,
                         uint32_t *out)
{
    const uint8_t *indices = span_bytes(gltf, accessor->sparse.indices);
    const uint8_t *values = span_bytes(gltf, accessor->sparse.values);
    size_t index_size = vela_gltf_component_size(accessor->sparse.index_component);
    size_t size = element_size(accessor), width = accessor->rows * accessor->columns;
    if (!indices || !values ||
        !vela_gltf_spend(gltf, accessor->json, accessor->sparse.count, width * sizeof *out))
        return false;
    for (size_t i = 0; i < accessor->sparse.count; i++) {
        uint32_t index = 0;
        memcpy(&index, indices + i * index_size, index_size);
        if (index >= accessor->count)
            return vela_gltf_fail(gltf, accessor->json,
                                  "sparse index %u is out of range: there are %u elements", index,
                                  accessor->count);
        convert(accessor, to, values + i * size, 1, size, out + index * width);
    }
    return true;
}

/* Data that is already in the wanted form is used where it lies, and its file is kept. */
static const void *borrow(vela_gltf *gltf, const vela_gltf_accessor *accessor, form to)
{
    if (accessor->component != (to == FORM_INTEGER ? VELA_GLTF_UINT32 : VELA_GLTF_FLOAT) ||
        accessor->sparse.count || stride_of(accessor) != element_size(accessor))
        return NULL;
    const uint8_t *bytes = span_bytes(gltf, accessor->span);
    if (!bytes || (uintptr_t)bytes % sizeof(float))
        return NULL;
    if (accessor->span.view->data.source)
        accessor->span.view->data.source->keep = true;
    return bytes;
}

static bool check_form(vela_gltf *gltf, const vela_gltf_accessor *accessor, uint32_t width, form to)
{
    if (accessor->rows * accessor->columns != width)
        return vela_gltf_fail(gltf, accessor->json,
                              "its elements have %u components, but its use needs %u",
                              accessor->rows * accessor->columns, width);
    return to != FORM_INTEGER || is_unsigned(accessor->component) ||
           vela_gltf_fail(gltf, accessor->json, "its use needs unsigned integers");
}

static void *decode(vela_gltf *gltf, const vela_gltf_accessor *accessor, form to, bool lasting)
{
    const void *borrowed = lasting ? borrow(gltf, accessor, to) : NULL;
    if (borrowed)
        return (void *)borrowed;
    const uint8_t *in = span_bytes(gltf, accessor->span);
    size_t size = accessor->rows * accessor->columns * sizeof(uint32_t);
    void *out = (lasting ? vela_gltf_allocate : vela_gltf_scratch)(gltf, accessor->json,
                                                                   accessor->count, size);
    if (!out)
        return NULL;
    if (in)
        convert(accessor, to, in, accessor->count, stride_of(accessor), out);
    else
        memset(out, 0, accessor->count * size);
    return !accessor->sparse.count || apply_sparse(gltf, accessor, to, out) ? out : NULL;
}

static form float_form(const vela_gltf_accessor *accessor)
{
    return accessor->normalized ? FORM_NORMALIZED : FORM_FLOAT;
}

const float *vela_gltf_floats(vela_gltf *gltf, vela_gltf_accessor *accessor, uint32_t width)
{
    if (!accessor || !check_form(gltf, accessor, width, FORM_FLOAT))
        return NULL;
    if (!accessor->floats)
        accessor->floats = decode(gltf, accessor, float_form(accessor), true);
    return accessor->floats;
}

const uint32_t *vela_gltf_indices(vela_gltf *gltf, vela_gltf_accessor *accessor)
{
    if (!accessor || !check_form(gltf, accessor, 1, FORM_INTEGER))
        return NULL;
    if (!accessor->integers)
        accessor->integers = decode(gltf, accessor, FORM_INTEGER, true);
    return accessor->integers;
}

float *vela_gltf_scratch_floats(vela_gltf *gltf, vela_gltf_accessor *accessor, uint32_t width)
{
    return accessor && check_form(gltf, accessor, width, FORM_FLOAT)
               ? decode(gltf, accessor, float_form(accessor), false)
               : NULL;
}

uint32_t *vela_gltf_scratch_integers(vela_gltf *gltf, vela_gltf_accessor *accessor, uint32_t width)
{
    return accessor && check_form(gltf, accessor, width, FORM_INTEGER)
               ? decode(gltf, accessor, FORM_INTEGER, false)
               : NULL;
}
