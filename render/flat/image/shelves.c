#include "render/flat/image/shelves.h"

bool vela_shelves_place(const vela_allocator *allocator, vela_shelves *shelves, uint32_t width,
                        uint32_t height, uint32_t *x, uint32_t *y)
{
    vela_shelf *best = NULL;
    for (uint32_t i = 0; i < shelves->rows.count; i++) {
        vela_shelf *row = &shelves->rows.items[i];
        bool snug = row->height >= height && row->height <= height + height / 2;
        if (snug && row->used + width <= shelves->width && (!best || row->height < best->height))
            best = row;
    }
    if (!best) {
        if (!vela_array_push(allocator, &shelves->rows, (vela_shelf){shelves->height, height}))
            return false;
        best = &shelves->rows.items[shelves->rows.count - 1];
        shelves->height += height;
    }
    *x = best->used;
    *y = best->top;
    best->used += width;
    return true;
}
