/* Makes one texture of many. */
#include "assets/store.h"
#include "render/flat/image/image.h"
#include "render/flat/image/shelves.h"

#include <math.h>

enum {
    GUTTER = 2, /* Each edge is repeated so far, to keep neighbours out of the first mipmaps. */
    PIXEL = 4,
};

typedef struct packing {
    const vela_allocator *allocator;
    vela_assets *assets;
    const vela_asset *textures;
    uint32_t count;
    /* The tallest first, with room to sort. Once placed, a key holds a corner. */
    vela_sort_item *items;
    vela_shelves shelves;
} packing;

static bool measure(packing *p, vela_error *error)
{
    double area = 0;
    for (uint32_t i = 0; i < p->count; i++) {
        const vela_texture *texture = vela_asset_texture(p->assets, p->textures[i]);
        if (!texture)
            return vela_fail(error, VELA_ERROR_HANDLE, "item %u is not a loaded texture", i);
        if (texture->format != VELA_PIXELS_RGBA8)
            return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                             "texture %u is compressed or has more than 8 bits a channel, and only "
                             "RGBA8 can be packed",
                             i);
        p->items[i] = (vela_sort_item){UINT32_MAX - texture->height, i};
        p->shelves.width = VELA_MAX(p->shelves.width, texture->width + 2 * GUTTER);
        area += (double)(texture->width + 2 * GUTTER) * (texture->height + 2 * GUTTER);
    }
    vela_sort(p->items, p->items + p->count, p->count);
    uint32_t side = (uint32_t)fmin(sqrt(area) * 1.1, VELA_MAX_TEXTURE_SIDE);
    p->shelves.width = VELA_MAX(p->shelves.width, side);
    return true;
}

static bool place(packing *p, vela_error *error)
{
    for (uint32_t i = 0, x, y; i < p->count; i++) {
        const vela_texture *texture =
            vela_asset_texture(p->assets, p->textures[p->items[i].payload]);
        if (!vela_shelves_place(p->allocator, &p->shelves, texture->width + 2 * GUTTER,
                                texture->height + 2 * GUTTER, &x, &y))
            return vela_fail_memory(error);
        if (VELA_MAX(p->shelves.width, p->shelves.height) > VELA_MAX_TEXTURE_SIDE)
            return vela_fail(error, VELA_ERROR_LIMIT, "the textures do not fit in one of %dx%d",
                             VELA_MAX_TEXTURE_SIDE, VELA_MAX_TEXTURE_SIDE);
        p->items[i].key = (uint64_t)y << 32 | x;
    }
    return true;
}

static void copy_with_gutter(const vela_texture *from, uint8_t *to, size_t stride)
{
    size_t row_size = (size_t)from->width * PIXEL;
    for (uint32_t y = 0; y < from->height + 2 * GUTTER; y++, to += stride) {
        uint32_t row = VELA_MIN(VELA_MAX(y, GUTTER) - GUTTER, from->height - 1);
        const uint8_t *source = (const uint8_t *)from->pixels + row * row_size;
        memcpy(to + GUTTER * PIXEL, source, row_size);
        for (size_t x = 0; x < GUTTER; x++) {
            memcpy(to + x * PIXEL, source, PIXEL);
            memcpy(to + row_size + (GUTTER + x) * PIXEL, source + row_size - PIXEL, PIXEL);
        }
    }
}

static vela_asset assemble(const packing *p, vela_image *images, vela_error *error)
{
    size_t stride = (size_t)p->shelves.width * PIXEL;
    uint8_t *pixels = vela_allocate_zeroed(p->allocator, p->shelves.height, stride);
    if (!pixels) {
        vela_fail_memory(error);
        return (vela_asset){0};
    }
    for (const vela_sort_item *item = p->items; item < p->items + p->count; item++)
        copy_with_gutter(vela_asset_texture(p->assets, p->textures[item->payload]),
                         pixels + (item->key >> 32) * stride + (item->key & UINT32_MAX) * PIXEL,
                         stride);
    vela_texture whole = {p->shelves.width, p->shelves.height, VELA_PIXELS_RGBA8, pixels};
    vela_asset atlas = vela_texture_create(p->assets, &whole, error);
    vela_free(p->allocator, pixels);
    for (const vela_sort_item *item = p->items; atlas.id && item < p->items + p->count; item++) {
        const vela_texture *texture = vela_asset_texture(p->assets, p->textures[item->payload]);
        images[item->payload] =
            (vela_image){atlas, .region = {(float)(item->key & UINT32_MAX) + GUTTER,
                                           (float)(item->key >> 32) + GUTTER, (float)texture->width,
                                           (float)texture->height}};
    }
    return atlas;
}

vela_asset vela_atlas_pack(vela_assets *assets, const vela_asset *textures, uint32_t count,
                           vela_image *images, vela_error *error)
{
    vela_asset atlas = {0};
    packing p = {&assets->allocator, assets, textures, count};
    if (!count || !textures || !images)
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "an atlas needs at least one texture, and room for their images");
    else if (!(p.items = vela_allocate(p.allocator, count, 2 * sizeof *p.items)))
        vela_fail_memory(error);
    else if (measure(&p, error) && place(&p, error))
        atlas = assemble(&p, images, error);
    vela_array_free(p.allocator, &p.shelves.rows);
    vela_free(p.allocator, p.items);
    return atlas;
}
