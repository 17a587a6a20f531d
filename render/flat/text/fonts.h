/* The fonts in use, as FreeType's faces. Lengths are in ems, and so hold at any size. */
#ifndef VELA_RENDER_FLAT_FONTS_H
#define VELA_RENDER_FLAT_FONTS_H

#include <vela/canvas.h>
#include <vela/importer.h>

#include "render/content/table.h"
#include "render/flat/text/kerning.h"

#define VELA_FONT_TYPE "font"

typedef struct vela_font_character {
    uint32_t face, code; /* The key. */
    uint32_t glyph;      /* Zero if the face lacks it. */
    float advance;
} vela_font_character;

typedef struct vela_face {
    vela_asset asset; /* The key. Null for the built-in font. */
    uint64_t revision;
    struct FT_FaceRec_ *face;
    float em, ascent, descent, line_height; /* The first is in the font's units. */
    vela_kerning kerning;
    vela_font_character ascii[128]; /* Those that have been met. The rest are in a table. */
} vela_face;

/* The faces to look in, in order. */
typedef struct vela_face_chain {
    uint32_t count, faces[VELA_MAX_FALLBACK_FONTS + 2];
} vela_face_chain;

typedef struct vela_fonts {
    vela_allocator allocator;
    vela_assets *assets; /* May be NULL. */
    uint64_t assets_revision;
    struct vela_freetype *freetype; /* From the first text on. */
    vela_table faces, characters, pairs;
    vela_asset fallbacks[VELA_MAX_FALLBACK_FONTS];
    uint32_t fallback_count;
    uint32_t generation; /* Changes when a face is closed, and its number may be used again. */
} vela_fonts;

/* A glyph as FreeType drew it. It lasts until the next is drawn. */
typedef struct vela_bitmap {
    uint32_t width, height;
    int left, top; /* From the pen, with Y up. */
    int stride;
    const uint8_t *coverage;
} vela_bitmap;

void *vela_font_import(void *user, vela_import *import, vela_source *file, vela_error *error);

vela_fonts vela_fonts_start(vela_allocator allocator, vela_assets *assets);
void vela_fonts_free(vela_fonts *fonts);
bool vela_fonts_set_fallbacks(vela_fonts *fonts, const vela_asset *assets, uint32_t count,
                              vela_error *error);
/* Closes the faces of fonts that have been reloaded or freed. Call it before using any. */
void vela_fonts_follow(vela_fonts *fonts);

/* A face's number. It is zero, which is no failure, while the font is not loaded. */
bool vela_fonts_face(vela_fonts *fonts, vela_asset font, uint32_t *face, vela_error *error);
/* `first`, which may be null, then the fallbacks, then the built-in font. */
bool vela_fonts_chain(vela_fonts *fonts, vela_asset first, vela_face_chain *chain,
                      vela_error *error);
/* From the first face that has it, or else the first face's mark for what it lacks. False if memory
 * is short. */
bool vela_fonts_character(vela_fonts *fonts, const vela_face_chain *chain, uint32_t code,
                          vela_font_character *character);
/* What to add between two characters. */
float vela_fonts_kerning(vela_fonts *fonts, const vela_font_character *left,
                         const vela_font_character *right);

/* `size` and `shift`, which moves it right, are in 64ths of a pixel. A damaged glyph is empty. */
bool vela_fonts_draw(vela_fonts *fonts, uint32_t face, uint32_t code, uint32_t size, uint32_t shift,
                     vela_bitmap *bitmap, vela_error *error);

static inline const vela_face *vela_fonts_at(const vela_fonts *fonts, uint32_t face)
{
    return vela_table_at(&fonts->faces, face);
}

#endif
