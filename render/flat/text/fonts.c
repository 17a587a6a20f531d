#include "render/flat/text/fonts.h"

#include "assets/loading/use/client.h"

#include <ft2build.h>
#include <vela/loading.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H
#include FT_MODULE_H
#include FT_OUTLINE_H
#include FT_TRUETYPE_TABLES_H
#include FT_TRUETYPE_TAGS_H

/* From builtin_font.c. */
extern const uint8_t vela_builtin_font[];
extern const uint32_t vela_builtin_font_size;

const void *vela_default_font(size_t *size)
{
    *size = vela_builtin_font_size;
    return vela_builtin_font;
}

typedef struct font_file {
    const uint8_t *bytes;
    size_t size;
    uint32_t index; /* Of a face in a collection. */
} font_file;

typedef struct vela_freetype {
    vela_allocator allocator;
    struct FT_MemoryRec_ memory;
    FT_Library library;
    /* FreeType passes over some refusals, and goes on with a part of itself or a font missing. */
    bool starved;
} vela_freetype;

typedef struct kerned_pair {
    uint32_t face, left, right; /* The key. */
    float amount;
} kerned_pair;

enum {
    MOST_PAIRS = 1 << 16 /* That are remembered. */
};

static void *reallocate(FT_Memory memory, long old_size, long size, void *block)
{
    (void)old_size;
    vela_freetype *freetype = memory->user;
    void *moved = vela_reallocate(&freetype->allocator, block, 1, (size_t)size);
    freetype->starved |= !moved;
    return moved;
}

static void *allocate(FT_Memory memory, long size)
{
    return reallocate(memory, 0, size, NULL);
}

static void release(FT_Memory memory, void *block)
{
    vela_free(&((vela_freetype *)memory->user)->allocator, block);
}

static void end_freetype(vela_freetype *freetype)
{
    if (!freetype)
        return;
    vela_allocator allocator = freetype->allocator;
    FT_Done_Library(freetype->library);
    vela_free(&allocator, freetype);
}

static vela_freetype *start_freetype(const vela_allocator *allocator, vela_error *error)
{
    vela_freetype *freetype = vela_allocate(allocator, 1, sizeof *freetype);
    if (freetype) {
        *freetype = (vela_freetype){*allocator, {freetype, allocate, release, reallocate}};
        if (!FT_New_Library(&freetype->memory, &freetype->library))
            FT_Add_Default_Modules(freetype->library);
        if (!freetype->starved)
            return freetype;
    }
    end_freetype(freetype);
    vela_fail_memory(error);
    return NULL;
}

static FT_Face open_face(vela_freetype *freetype, const font_file *file, vela_error *error)
{
    FT_Face face = NULL;
    freetype->starved = false;
    FT_Error failure =
        FT_New_Memory_Face(freetype->library, file->bytes, (FT_Long)file->size, file->index, &face);
    if (freetype->starved)
        vela_fail_memory(error);
    else if (failure)
        vela_error_set(error, VELA_ERROR_FORMAT,
                       "it is not a font, is damaged, or has no face %u (FreeType's error %#x)",
                       file->index, (unsigned)failure);
    else if (!FT_IS_SCALABLE(face) || !face->charmap || !face->units_per_EM)
        vela_error_set(error, VELA_ERROR_UNSUPPORTED,
                       "a font needs outlines and a map from Unicode");
    else
        return face;
    FT_Done_Face(face);
    return NULL;
}

void *vela_font_import(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    const char *index = vela_import_setting(import, "face");
    if (index && (!*index || strlen(index) > 4 || index[strspn(index, "0123456789")])) {
        vela_error_set(error, VELA_ERROR_FORMAT, "its 'face' must be a number from 0 to 9999");
        return NULL;
    }
    font_file *content = vela_import_allocate(import, 1, sizeof *content, error);
    vela_freetype *freetype = content ? start_freetype(vela_import_allocator(import), error) : NULL;
    if (!freetype)
        return NULL;
    *content = (font_file){file->bytes, file->size, index ? (uint32_t)strtoul(index, NULL, 10) : 0};
    file->keep = open_face(freetype, content, error);
    end_freetype(freetype);
    return file->keep ? content : NULL;
}

vela_fonts vela_fonts_start(vela_allocator allocator, vela_assets *assets)
{
    return (vela_fonts){
        allocator, assets, .faces = {sizeof(vela_face), sizeof(vela_asset)},
        .characters = {sizeof(vela_font_character), offsetof(vela_font_character, glyph)},
        .pairs = {sizeof(kerned_pair), offsetof(kerned_pair, amount)}};
}

static void close_face(vela_fonts *fonts, uint32_t number)
{
    vela_face *face = vela_table_at(&fonts->faces, number);
    FT_Done_Face(face->face);
    vela_kerning_free(&fonts->allocator, &face->kerning);
    vela_table_remove(&fonts->faces, number);
}

void vela_fonts_free(vela_fonts *fonts)
{
    vela_fonts_set_fallbacks(fonts, NULL, 0, NULL);
    for (uint32_t number = 0; (number = vela_table_next(&fonts->faces, number));)
        close_face(fonts, number);
    end_freetype(fonts->freetype);
    vela_table_free(&fonts->allocator, &fonts->faces);
    vela_table_free(&fonts->allocator, &fonts->characters);
    vela_table_free(&fonts->allocator, &fonts->pairs);
}

static vela_asset_type font_type(const vela_fonts *fonts)
{
    return fonts->assets ? vela_asset_type_find(fonts->assets, VELA_FONT_TYPE) : VELA_ASSET_NONE;
}

static bool check_font(const vela_fonts *fonts, vela_asset font, vela_error *error)
{
    return (font_type(fonts) && vela_asset_can_be(fonts->assets, font, font_type(fonts))) ||
           vela_fail(error, VELA_ERROR_HANDLE, "the asset is not a font");
}

bool vela_fonts_set_fallbacks(vela_fonts *fonts, const vela_asset *assets, uint32_t count,
                              vela_error *error)
{
    if (count > (assets ? VELA_MAX_FALLBACK_FONTS : 0))
        return vela_fail(error, VELA_ERROR_LIMIT, "a renderer takes an array of up to %d fonts",
                         VELA_MAX_FALLBACK_FONTS);
    uint32_t held = 0;
    while (held < count && check_font(fonts, assets[held], error) &&
           vela_asset_acquire(fonts->assets, assets[held], 0, error))
        held++;
    bool ok = held == count;
    for (uint32_t i = 0; i < (ok ? fonts->fallback_count : held); i++)
        vela_asset_release(fonts->assets, ok ? fonts->fallbacks[i] : assets[i], NULL);
    if (!ok)
        return vela_error_prefix(error, "font %u", held);
    for (fonts->fallback_count = 0; fonts->fallback_count < count; fonts->fallback_count++)
        fonts->fallbacks[fonts->fallback_count] = assets[fonts->fallback_count];
    return true;
}

static void empty_table(vela_table *table)
{
    for (uint32_t number = 0; (number = vela_table_next(table, number));)
        vela_table_remove(table, number);
}

void vela_fonts_follow(vela_fonts *fonts)
{
    if (!fonts->assets || fonts->assets_revision == vela_assets_revision(fonts->assets))
        return;
    fonts->assets_revision = vela_assets_revision(fonts->assets);
    for (uint32_t number = 0; (number = vela_table_next(&fonts->faces, number));) {
        const vela_face *face = vela_fonts_at(fonts, number);
        if (!face->asset.id || face->revision == vela_asset_revision(fonts->assets, face->asset))
            continue;
        close_face(fonts, number);
        empty_table(&fonts->characters);
        empty_table(&fonts->pairs);
        fonts->generation++;
    }
}

static bool read_kerning(vela_fonts *fonts, vela_face *face)
{
    FT_ULong size = 0;
    if (FT_Load_Sfnt_Table(face->face, TTAG_GPOS, 0, NULL, &size) || !size)
        return true;
    uint8_t *table = vela_allocate_zeroed(&fonts->allocator, size, 1);
    if (!table)
        return false;
    FT_Load_Sfnt_Table(face->face, TTAG_GPOS, 0, table, &size);
    return vela_kerning_start(&fonts->allocator, &face->kerning, table, size);
}

bool vela_fonts_face(vela_fonts *fonts, vela_asset font, uint32_t *number, vela_error *error)
{
    if ((*number = vela_table_find(&fonts->faces, &font)))
        return true;
    const font_file *file = &(font_file){vela_builtin_font, vela_builtin_font_size};
    if (font.id)
        file = font_type(fonts) ? vela_asset_content(fonts->assets, font, font_type(fonts)) : NULL;
    if (!file)
        return true;
    if (!fonts->freetype && !(fonts->freetype = start_freetype(&fonts->allocator, error)))
        return false;
    FT_Face opened = open_face(fonts->freetype, file, error);
    if (!opened)
        return false;
    if (!(*number = vela_table_add(&fonts->allocator, &fonts->faces, &font))) {
        FT_Done_Face(opened);
        return vela_fail_memory(error);
    }
    float em = opened->units_per_EM;
    vela_face *face = vela_table_at(&fonts->faces, *number);
    *face = (vela_face){font,
                        font.id ? vela_asset_revision(fonts->assets, font) : 0,
                        opened,
                        em,
                        (float)opened->ascender / em,
                        (float)-opened->descender / em,
                        opened->height > 0 ? (float)opened->height / em : 1};
    if (read_kerning(fonts, face))
        return true;
    close_face(fonts, *number);
    return vela_fail_memory(error);
}

static bool extend_chain(vela_fonts *fonts, vela_asset font, vela_face_chain *chain,
                         vela_error *error)
{
    bool ok = vela_fonts_face(fonts, font, &chain->faces[chain->count], error);
    chain->count += ok && chain->faces[chain->count];
    return ok;
}

bool vela_fonts_chain(vela_fonts *fonts, vela_asset first, vela_face_chain *chain,
                      vela_error *error)
{
    vela_fonts_follow(fonts);
    chain->count = 0;
    bool ok = !first.id || (extend_chain(fonts, first, chain, error) &&
                            (chain->count || check_font(fonts, first, error)));
    for (uint32_t i = 0; ok && i < fonts->fallback_count; i++)
        ok = extend_chain(fonts, fonts->fallbacks[i], chain, error);
    return ok && extend_chain(fonts, (vela_asset){0}, chain, error);
}

static const vela_font_character *character_of(vela_fonts *fonts, uint32_t number, uint32_t code)
{
    vela_face *face = vela_table_at(&fonts->faces, number);
    bool ascii = code < VELA_COUNT_OF(face->ascii);
    if (ascii && face->ascii[code].face)
        return &face->ascii[code];
    vela_font_character character = {number, code};
    uint32_t found = vela_table_find(&fonts->characters, &character);
    if (found)
        return vela_table_at(&fonts->characters, found);
    FT_Fixed advance = 0;
    character.glyph = FT_Get_Char_Index(face->face, code);
    FT_Get_Advance(face->face, character.glyph, FT_LOAD_NO_SCALE, &advance);
    character.advance = (float)advance / face->em;
    if (ascii)
        return memcpy(&face->ascii[code], &character, sizeof character);
    found = vela_table_add(&fonts->allocator, &fonts->characters, &character);
    return found ? memcpy(vela_table_at(&fonts->characters, found), &character, sizeof character)
                 : NULL;
}

bool vela_fonts_character(vela_fonts *fonts, const vela_face_chain *chain, uint32_t code,
                          vela_font_character *character)
{
    for (uint32_t i = 0; i < chain->count; i++) {
        const vela_font_character *found = character_of(fonts, chain->faces[i], code);
        if (!found)
            return false;
        if (!i || found->glyph)
            *character = *found;
        if (found->glyph)
            break;
    }
    return true;
}

float vela_fonts_kerning(vela_fonts *fonts, const vela_font_character *left,
                         const vela_font_character *right)
{
    if (left->face != right->face)
        return 0;
    const vela_face *face = vela_fonts_at(fonts, left->face);
    if (!face->kerning.subtables.count && !FT_HAS_KERNING(face->face))
        return 0;
    kerned_pair pair = {left->face, left->glyph, right->glyph};
    uint32_t found = vela_table_find(&fonts->pairs, &pair);
    if (found)
        return ((const kerned_pair *)vela_table_at(&fonts->pairs, found))->amount;

    FT_Vector units = {0};
    if (face->kerning.subtables.count)
        units.x = vela_kerning_between(&face->kerning, pair.left, pair.right);
    else
        FT_Get_Kerning(face->face, pair.left, pair.right, FT_KERNING_UNSCALED, &units);
    pair.amount = (float)units.x / face->em;
    if (fonts->pairs.last < MOST_PAIRS &&
        (found = vela_table_add(&fonts->allocator, &fonts->pairs, &pair)))
        memcpy(vela_table_at(&fonts->pairs, found), &pair, sizeof pair);
    return pair.amount;
}

/* Light hinting moves outlines only up and down, so that the advances still hold. */
bool vela_fonts_draw(vela_fonts *fonts, uint32_t number, uint32_t code, uint32_t size,
                     uint32_t shift, vela_bitmap *bitmap, vela_error *error)
{
    FT_Face face = vela_fonts_at(fonts, number)->face;
    FT_GlyphSlot slot = face->glyph;
    *bitmap = (vela_bitmap){0};
    fonts->freetype->starved = false;
    if (!FT_Set_Char_Size(face, 0, size, 0, 0) &&
        !FT_Load_Char(face, code, FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) &&
        slot->format == FT_GLYPH_FORMAT_OUTLINE) {
        FT_Outline_Translate(&slot->outline, shift, 0);
        if (!FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL))
            *bitmap = (vela_bitmap){slot->bitmap.width, slot->bitmap.rows,  slot->bitmap_left,
                                    slot->bitmap_top,   slot->bitmap.pitch, slot->bitmap.buffer};
    }
    return !fonts->freetype->starved || vela_fail_memory(error);
}
