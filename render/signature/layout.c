/* The rules are those of section 7.6.2.2 of the OpenGL 4.5 specification. */
#include "render/signature/layout.h"

#include <math.h>

const char *vela_rate_name(vela_rate rate)
{
    static const char *const names[] = {"frame", "pass", "material", "instance"};
    return names[rate];
}

const char *vela_uniform_kind_name(vela_uniform_kind kind)
{
    static const char *const names[] = {"texture", "image", "block", "buffer", "value"};
    return names[kind];
}

static bool is_side(char digit)
{
    return digit >= '2' && digit <= '4';
}

bool vela_uniform_read_type(vela_uniform *value)
{
    static const char *const scalars[][2] = {
        {"float", "vec"}, {"int", "ivec"}, {"uint", "uvec"}, {"bool", "bvec"}};
    const char *type = value->type;
    value->rows = value->columns = 1;
    for (size_t i = 0; i < VELA_COUNT_OF(scalars); i++) {
        size_t length = strlen(scalars[i][1]);
        value->scalar = (uint32_t)scalars[i][0][0];
        if (!strcmp(type, scalars[i][0]))
            return true;
        if (!strncmp(type, scalars[i][1], length) && is_side(type[length]) && !type[length + 1]) {
            value->rows = (uint32_t)(type[length] - '0');
            return true;
        }
    }
    if (strncmp(type, "mat", 3) != 0 || !is_side(type[3]) ||
        (type[4] && !(type[4] == 'x' && is_side(type[5]) && !type[6])))
        return false;
    value->scalar = 'f';
    value->columns = (uint32_t)(type[3] - '0');
    value->rows = (uint32_t)(type[type[4] ? 5 : 3] - '0');
    return true;
}

vela_placement vela_uniform_place(const vela_uniform *value, vela_packing packing, uint32_t end)
{
    bool repeats = value->items || value->columns > 1;
    uint32_t alignment =
        value->rows > 2 || (repeats && packing == VELA_STD140) ? 16 : 4 * value->rows;
    uint32_t item_stride = alignment * value->columns;
    return (vela_placement){
        .offset = (end + alignment - 1) / alignment * alignment,
        .size = repeats ? item_stride * VELA_MAX(value->items, 1) : 4 * value->rows,
        .alignment = alignment,
        .item_stride = item_stride,
        .column_stride = alignment,
    };
}

bool vela_uniform_takes(const vela_uniform *value, uint32_t count)
{
    uint32_t each = value->rows * value->columns;
    return (count && count % each == 0 && count / each <= VELA_MAX(value->items, 1)) ||
           (count == 3 && !value->items && !strcmp(value->type, "vec4"));
}

static uint32_t bits_of(uint32_t scalar, float number)
{
    uint32_t bits;
    if (scalar == 'b')
        return number != 0;
    if (scalar == 'i')
        return (uint32_t)llrint(fmin(fmax(number, INT32_MIN), INT32_MAX));
    if (scalar == 'u')
        return (uint32_t)llrint(fmin(fmax(number, 0), UINT32_MAX));
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

void vela_uniform_write(const vela_uniform *value, vela_placement placement, const float *numbers,
                        uint32_t count, uint8_t *block)
{
    uint8_t *column = block + placement.offset;
    for (uint32_t i = 0, row = 0; i < count; i++) {
        uint32_t bits = bits_of(value->scalar, numbers[i]);
        memcpy(column + sizeof bits * row, &bits, sizeof bits);
        if (++row == value->rows) {
            row = 0;
            column += placement.column_stride;
        }
    }
}

void vela_uniform_reset(const vela_uniform *value, vela_placement placement, uint8_t *block)
{
    memset(block + placement.offset, 0, placement.size);
    uint32_t count = value->rows * value->columns * VELA_MAX(value->items, 1);
    vela_uniform_write(value, placement, value->initial,
                       VELA_MIN(count, VELA_COUNT_OF(value->initial)), block);
}
