#include "render/flat/quads.h"

#include <math.h>

enum {
    POSITION_BITS = 24,
    SLOT_BITS = 4,
};

bool vela_quads_reserve(const vela_allocator *allocator, vela_quads *list, size_t more,
                        vela_error *error)
{
    size_t total = list->quads.count + more, pages = total / VELA_QUAD_PAGE + 1;
    if (total > VELA_MAX_QUADS)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "a canvas may hold %u shapes and characters, and a scene as many sprites",
                         VELA_MAX_QUADS);
    return (vela_array_reserve(allocator, &list->quads, total) &&
            vela_array_reserve(allocator, &list->looks, total) &&
            vela_array_reserve(allocator, &list->changed, pages)) ||
           vela_fail_memory(error);
}

uint32_t vela_quads_add_detail(const vela_allocator *allocator, vela_quads *list,
                               const vela_quad_detail *detail)
{
    uint32_t count = list->details.count;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs a copy. */
    if (count && !memcmp(&list->details.items[count - 1], detail, sizeof *detail))
        return count * VELA_QUAD_DETAIL;
    list->detail_buffer.current = false;
    return vela_array_push(allocator, &list->details, *detail) ? (count + 1) * VELA_QUAD_DETAIL : 0;
}

void vela_quads_clear(vela_quads *list)
{
    list->quads.count = list->looks.count = list->details.count = 0;
}

void vela_quads_free(const vela_allocator *allocator, vela_quads *list)
{
    vela_array_free(allocator, &list->quads);
    vela_array_free(allocator, &list->looks);
    vela_array_free(allocator, &list->details);
    vela_array_free(allocator, &list->changed);
}

void vela_quad_order_free(const vela_allocator *allocator, vela_quad_order *order)
{
    vela_array_free(allocator, &order->entries);
    vela_array_free(allocator, &order->batches);
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* What is negative, too small to see or not a number becomes zero. */
static uint32_t half_of(float value, float most)
{
    const uint32_t rebias = (127 - 15) << 23, rounding = 1 << 12;
    return value >= 0x1p-14f ? (bits_of(VELA_MIN(value, most)) - rebias + rounding) >> 13 : 0;
}

void vela_quad_set_color(vela_flat_quad *quad, vela_vec4 color)
{
    const float largest = 65504;
    quad->red_green = half_of(color.x, largest) | half_of(color.y, largest) << 16;
    quad->blue_alpha = half_of(color.z, largest) | half_of(color.w, 1) << 16;
}

uint64_t vela_quad_key(int32_t order, vela_vec3 position, vela_vec3 back)
{
    uint32_t nearness = bits_of(vela_vec3_dot(position, back) + 0.0f); /* So that -0 is 0. */
    nearness ^= nearness >> 31 ? UINT32_MAX : 1u << 31;
    return (uint64_t)((uint32_t)order ^ 1u << 31) << 32 | nearness;
}

uint64_t vela_quads_key(const vela_quads *list, uint32_t position, vela_vec3 back)
{
    return vela_quad_key(list->looks.items[position].order,
                         vela_quad_middle(&list->quads.items[position]), back);
}

/* One more than its place, or zero if the batch is full. */
static uint32_t find_slot(vela_quad_batch *batch, vela_asset texture, bool linear)
{
    uint32_t slot = 0;
    while (slot < batch->texture_count &&
           (batch->textures[slot].id != texture.id || batch->linear[slot] != linear))
        slot++;
    if (slot == VELA_BATCH_TEXTURES)
        return 0;
    if (slot == batch->texture_count) {
        batch->textures[slot] = texture;
        batch->linear[slot] = linear;
        batch->needs |= batch->texture_count++ ? VELA_BATCH_MANY_TEXTURES : 0;
    }
    return slot + 1;
}

static bool find_slots(vela_quad_batch *batch, const vela_quad_look *look, uint32_t *slots)
{
    uint32_t colors = look->texture.id ? find_slot(batch, look->texture, false) : 0;
    uint32_t normals = look->normals.id ? find_slot(batch, look->normals, true) : 0;
    *slots = (colors | normals << SLOT_BITS) << POSITION_BITS;
    return !colors == !look->texture.id && !normals == !look->normals.id;
}

static bool cut_batches(const vela_allocator *allocator, const vela_quads *list,
                        vela_quad_order *order)
{
    vela_quad_batch batch = {0};
    order->batches.count = 0;
    for (uint32_t i = 0; i < order->entries.count; batch.end = ++i) {
        uint32_t *entry = &order->entries.items[i], flags = list->quads.items[*entry].flags, slots;
        while (!find_slots(&batch, &list->looks.items[*entry], &slots)) {
            if (!vela_array_push(allocator, &order->batches, batch))
                return false;
            batch = (vela_quad_batch){0};
        }
        *entry |= slots;
        if (flags >= VELA_QUAD_DETAIL || flags & (VELA_QUAD_GLYPH | VELA_QUAD_LINE))
            batch.needs |= VELA_BATCH_DETAILS;
        if (flags & VELA_QUAD_LIT)
            batch.needs |= VELA_BATCH_LIGHTS;
    }
    return !batch.end || vela_array_push(allocator, &order->batches, batch);
}

static bool sort_entries(const vela_allocator *allocator, const vela_quads *list,
                         vela_quad_order *order, vela_sort_items *scratch)
{
    uint32_t *entries = order->entries.items, count = order->entries.count;
    if (!vela_array_reserve(allocator, scratch, 2 * count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        scratch->items[i] =
            (vela_sort_item){vela_quads_key(list, entries[i], order->back), entries[i]};
    vela_sort(scratch->items, scratch->items + count, count);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (uint32_t)scratch->items[i].payload;
    return true;
}

bool vela_quads_sort(const vela_allocator *allocator, const vela_quads *list,
                     vela_quad_order *order, vela_sort_items *scratch, vela_error *error)
{
    if (!vela_array_reserve(allocator, &order->entries, list->quads.count))
        return vela_fail_memory(error);
    bool in_order = true, deep = vela_vec3_dot(order->back, order->back) > 0;
    uint32_t count = 0;
    uint64_t last = 0;
    for (uint32_t i = 0; i < list->quads.count; i++) {
        const vela_quad_look *look = &list->looks.items[i];
        if (!(look->layers & order->layers))
            continue;
        order->entries.items[count++] = i;
        if (in_order) {
            uint64_t key = deep ? vela_quads_key(list, i, order->back)
                                : vela_quad_key(look->order, order->back, order->back);
            in_order = key >= last;
            last = key;
        }
    }
    order->entries.count = count;
    order->buffer.current = false;
    order->current = (in_order || sort_entries(allocator, list, order, scratch)) &&
                     cut_batches(allocator, list, order);
    return order->current || vela_fail_memory(error);
}

uint32_t vela_quads_count_up_to(const vela_quads *list, const vela_quad_order *order, uint64_t key)
{
    uint32_t first = 0, end = order->entries.count;
    while (first < end) {
        uint32_t middle = (first + end) / 2;
        uint32_t position = order->entries.items[middle] & ((1u << POSITION_BITS) - 1);
        if (vela_quads_key(list, position, order->back) <= key)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
