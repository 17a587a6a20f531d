/* One sheet of the glyphs that have been drawn, at the sizes in pixels that they were needed in. */
#ifndef VELA_RENDER_FLAT_GLYPHS_H
#define VELA_RENDER_FLAT_GLYPHS_H

#include "render/flat/image/shelves.h"
#include "render/flat/text/fonts.h"

enum {
    VELA_SHEET_WIDTH = 2048,
    VELA_SHEET_MOST_HEIGHT = 8192,
    VELA_SHEET_LEVELS = 3,    /* Text in the world is seen from afar. */
    VELA_LARGEST_GLYPH = 256, /* Pixels to the em. Larger text is magnified. */
};

typedef struct vela_glyph {
    uint32_t face, code, size, shift; /* The key, as for vela_fonts_draw. */
    vela_rect source;                 /* It has no width if it has no ink. */
    vela_vec2 corner;                 /* From the pen, with Y down. */
} vela_glyph;

typedef struct vela_glyph_sheet {
    vela_table glyphs;
    vela_shelves shelves;
    uint8_t *pixels;
    uint32_t height;
    uint32_t needed_height;              /* By the first frame after it was cleared. */
    uint32_t first_changed, end_changed; /* Rows that the back end lacks. */
    uint32_t texture, texture_height;    /* The back end's. */
} vela_glyph_sheet;

vela_glyph_sheet vela_glyph_sheet_start(void);
void vela_glyph_sheet_free(const vela_allocator *allocator, vela_glyph_sheet *sheet);
void vela_glyph_sheet_clear(vela_glyph_sheet *sheet);
/* Whether it has gathered so much that clearing it is better than growing. */
bool vela_glyph_sheet_is_cluttered(const vela_glyph_sheet *sheet);
/* Fills in a glyph from its key, and counts it in `drawn` if it is new. Fails with VELA_ERROR_LIMIT
 * when the sheet is full. */
bool vela_glyph_sheet_find(vela_glyph_sheet *sheet, vela_fonts *fonts, vela_glyph *glyph,
                           uint32_t *drawn, vela_error *error);

#endif
