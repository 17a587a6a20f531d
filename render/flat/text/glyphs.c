#include "render/flat/text/glyphs.h"

enum {
    FIRST_HEIGHT = 64,
    TIDY_HEIGHT = 768, /* Some 4,000 glyphs of ordinary text, in a sheet of 1,024 rows. */
    GAP = 2,           /* On each side. */
    RING = 1,          /* So much of the gap is drawn, so that filtering can fade the edge. */
};

vela_glyph_sheet vela_glyph_sheet_start(void)
{
    return (vela_glyph_sheet){{sizeof(vela_glyph), offsetof(vela_glyph, source)},
                              {VELA_SHEET_WIDTH}};
}

void vela_glyph_sheet_free(const vela_allocator *allocator, vela_glyph_sheet *sheet)
{
    vela_table_free(allocator, &sheet->glyphs);
    vela_array_free(allocator, &sheet->shelves.rows);
    vela_free(allocator, sheet->pixels);
}

static void mark_rows(vela_glyph_sheet *sheet, uint32_t first, uint32_t end)
{
    sheet->first_changed = sheet->end_changed ? VELA_MIN(sheet->first_changed, first) : first;
    sheet->end_changed = VELA_MAX(sheet->end_changed, end);
}

static void blank_rows(vela_glyph_sheet *sheet, uint32_t first)
{
    if (first == sheet->height)
        return;
    memset(sheet->pixels + (size_t)first * VELA_SHEET_WIDTH, 0,
           (size_t)(sheet->height - first) * VELA_SHEET_WIDTH);
    mark_rows(sheet, 0, sheet->height);
}

void vela_glyph_sheet_clear(vela_glyph_sheet *sheet)
{
    for (uint32_t number = 0; (number = vela_table_next(&sheet->glyphs, number));)
        vela_table_remove(&sheet->glyphs, number);
    sheet->shelves.rows.count = sheet->shelves.height = sheet->needed_height = 0;
    blank_rows(sheet, 0);
}

bool vela_glyph_sheet_is_cluttered(const vela_glyph_sheet *sheet)
{
    return sheet->shelves.height > VELA_MAX(TIDY_HEIGHT, 4 * sheet->needed_height);
}

static bool make_tall_enough(const vela_allocator *allocator, vela_glyph_sheet *sheet,
                             uint32_t needed, vela_error *error)
{
    if (needed > VELA_SHEET_MOST_HEIGHT)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "the different glyphs of one frame cover more than %dx%d pixels",
                         VELA_SHEET_WIDTH, VELA_SHEET_MOST_HEIGHT);
    uint32_t before = sheet->height, height = VELA_MAX(before, FIRST_HEIGHT);
    while (height < needed)
        height *= 2;
    if (height > before && !vela_resize(allocator, &sheet->pixels, height, VELA_SHEET_WIDTH))
        return vela_fail_memory(error);
    sheet->height = height;
    blank_rows(sheet, before);
    return true;
}

static bool add_bitmap(const vela_allocator *allocator, vela_glyph_sheet *sheet,
                       const vela_bitmap *bitmap, vela_glyph *glyph, vela_error *error)
{
    uint32_t x, y, width = bitmap->width + 2 * GAP, height = bitmap->height + 2 * GAP;
    if (!bitmap->width || !bitmap->height || VELA_MAX(width, height) > VELA_SHEET_WIDTH)
        return true;
    if (!vela_shelves_place(allocator, &sheet->shelves, width, height, &x, &y))
        return vela_fail_memory(error);
    if (!make_tall_enough(allocator, sheet, y + height, error))
        return false;
    for (uint32_t row = 0; row < bitmap->height; row++)
        memcpy(sheet->pixels + (size_t)(y + GAP + row) * VELA_SHEET_WIDTH + x + GAP,
               bitmap->coverage + (ptrdiff_t)row * bitmap->stride, bitmap->width);
    mark_rows(sheet, y, y + height);
    glyph->source =
        (vela_rect){(float)(x + GAP - RING), (float)(y + GAP - RING),
                    (float)(bitmap->width + 2 * RING), (float)(bitmap->height + 2 * RING)};
    glyph->corner = (vela_vec2){(float)(bitmap->left - RING), (float)(-bitmap->top - RING)};
    return true;
}

bool vela_glyph_sheet_find(vela_glyph_sheet *sheet, vela_fonts *fonts, vela_glyph *glyph,
                           uint32_t *drawn, vela_error *error)
{
    uint32_t number = vela_table_find(&sheet->glyphs, glyph);
    if (number) {
        *glyph = *(const vela_glyph *)vela_table_at(&sheet->glyphs, number);
        return true;
    }
    vela_bitmap bitmap;
    if (!vela_fonts_draw(fonts, glyph->face, glyph->code, glyph->size, glyph->shift, &bitmap,
                         error) ||
        !add_bitmap(&fonts->allocator, sheet, &bitmap, glyph, error))
        return false;
    if (!(number = vela_table_add(&fonts->allocator, &sheet->glyphs, glyph)))
        return vela_fail_memory(error);
    *(vela_glyph *)vela_table_at(&sheet->glyphs, number) = *glyph;
    ++*drawn;
    return true;
}
