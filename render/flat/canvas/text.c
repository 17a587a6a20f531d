/* Text on a canvas. */
#include "render/flat/flat.h"

#include <math.h>
#include <stdarg.h>

enum {
    SHIFTS = 4,           /* Places within a pixel that small glyphs are drawn for. */
    LARGEST_SHIFTED = 32, /* Pixels to the em. */
    SIZE_STEPS = 4,       /* In each pixel, so that text which grows does not fill the sheet. */
    FREETYPE_PIXEL = 64,
};

static const vela_layout *lay_out(vela_canvas *canvas, const vela_text_style *style,
                                  const char *text)
{
    vela_flat *flat = canvas ? canvas->flat : NULL;
    return flat && vela_layout_text(&flat->layout, &flat->fonts, style, text, vela_flat_fault(flat))
               ? &flat->layout
               : NULL;
}

vela_text_metrics vela_text_measure(vela_canvas *canvas, const vela_text_style *style,
                                    const char *text)
{
    const vela_layout *layout = lay_out(canvas, style, text);
    return layout ? layout->metrics : (vela_text_metrics){0};
}

vela_rect vela_text_caret(vela_canvas *canvas, const vela_text_style *style, const char *text,
                          size_t offset)
{
    const vela_layout *layout = lay_out(canvas, style, text);
    return layout ? vela_layout_caret(layout, offset) : (vela_rect){0};
}

size_t vela_text_offset_at(vela_canvas *canvas, const vela_text_style *style, const char *text,
                           vela_vec2 point)
{
    const vela_layout *layout = lay_out(canvas, style, text);
    return layout ? vela_layout_offset_at(layout, point) : 0;
}

/* Generous, as a glyph's ink is not known yet. */
static bool is_near_clip(const vela_canvas_state *state, vela_vec2 pen, float size)
{
    float reach = 4 * size * state->scale;
    vela_vec4 clip = state->clips.clip;
    return pen.x + reach > clip.x && pen.y + reach > clip.y && pen.x - reach < clip.z &&
           pen.y - reach < clip.w;
}

void vela_draw_text(vela_canvas *canvas, vela_vec2 position, const vela_text_style *style,
                    const char *text)
{
    const vela_layout *layout = lay_out(canvas, style, text);
    if (!layout || !vela_canvas_open(canvas, layout->letters.count - 1))
        return;
    vela_flat *flat = canvas->flat;
    const vela_canvas_state *state = &canvas->state;
    vela_flat_quad quad = {.flags = VELA_QUAD_GLYPH};
    if (!vela_array_reserve(&flat->allocator, &canvas->glyphs,
                            canvas->glyphs.count + layout->letters.count)) {
        vela_fail_memory(vela_flat_fault(flat));
        return;
    }
    if (!vela_canvas_dress(canvas, &quad,
                           vela_color_or_white(style ? style->color : (vela_vec4){0}), NULL))
        return;
    vela_vec2 em = {state->right.x * layout->size, state->right.y * layout->size};
    for (uint32_t i = 0; i < layout->letters.count; i++) {
        const vela_letter *letter = &layout->letters.items[i];
        float baseline = layout->metrics.baseline + (float)letter->line * layout->line_height;
        vela_vec2 pen =
            vela_canvas_point(state, (vela_vec2){position.x + letter->x, position.y + baseline});
        if (!letter->face || !is_near_clip(state, pen, layout->size))
            continue;
        canvas->glyphs.items[canvas->glyphs.count++] =
            (vela_canvas_glyph){vela_fonts_at(&flat->fonts, letter->face)->asset, letter->code,
                                canvas->list.quads.count, pen, em};
        vela_quads_add(&canvas->list, &quad,
                       (vela_quad_look){.order = state->order, .layers = VELA_LAYER_DEFAULT});
    }
}

void vela_draw_textf(vela_canvas *canvas, vela_vec2 position, const vela_text_style *style,
                     const char *format, ...)
{
    if (!canvas || !format)
        return;
    vela_flat *flat = canvas->flat;
    for (int length = 0; length >= 0;) {
        if (!vela_array_reserve(&flat->allocator, &flat->formatted, (size_t)length + 1)) {
            vela_fail_memory(vela_flat_fault(flat));
            return;
        }
        va_list arguments;
        va_start(arguments, format);
        length = vsnprintf(flat->formatted.items, flat->formatted.capacity, format, arguments);
        va_end(arguments);
        if ((uint32_t)length < flat->formatted.capacity) {
            vela_draw_text(canvas, position, style, flat->formatted.items);
            return;
        }
    }
    vela_error_set(vela_flat_fault(flat), VELA_ERROR_ARGUMENT, "'%s' cannot be formatted", format);
}

/* Upright text over the picture has one texel for each pixel, and so is as sharp as FreeType made
 * it. Other text is filtered. */
static bool place(vela_canvas *canvas, const vela_canvas_glyph *wanted, uint32_t face,
                  vela_error *error)
{
    vela_flat *flat = canvas->flat;
    float scale = canvas->placed_scale;
    vela_vec2 pen = wanted->pen, em = wanted->em;
    float pixels = sqrtf(em.x * em.x + em.y * em.y) * scale;
    float steps = pixels > LARGEST_SHIFTED ? 1 : SIZE_STEPS;
    float drawn = pixels < VELA_LARGEST_GLYPH ? rintf(VELA_MAX(pixels, 1) * steps) / steps
                                              : VELA_LARGEST_GLYPH;
    vela_glyph glyph = {face, wanted->code, (uint32_t)(drawn * FREETYPE_PIXEL)};
    vela_vec2 right = {em.x / drawn, em.y / drawn}; /* One texel. */
    if (!canvas->desc.node.id && em.y == 0 && em.x > 0 && fabsf(drawn - pixels) <= 0.5f &&
        fabsf(pen.x * scale) < 1e6f) {
        float places = pixels > LARGEST_SHIFTED ? 1 : SHIFTS;
        float x = rintf(pen.x * scale * places) / places, whole = floorf(x);
        glyph.shift = (uint32_t)((x - whole) * FREETYPE_PIXEL);
        pen = (vela_vec2){whole / scale, floorf(pen.y * scale + 0.5f) / scale};
        right = (vela_vec2){1 / scale, 0};
    }
    if (face && !vela_glyph_sheet_find(&flat->sheet, &flat->fonts, &glyph,
                                       &flat->statistics.rendered_glyphs, error))
        return false;
    vela_flat_quad *quad = &canvas->list.quads.items[wanted->quad];
    vela_vec2 corner = vela_turn(right, glyph.corner);
    quad->origin = (vela_vec3){pen.x + corner.x, pen.y + corner.y};
    quad->across = (vela_vec3){right.x * glyph.source.width, right.y * glyph.source.width};
    quad->down = (vela_vec3){-right.y * glyph.source.height, right.x * glyph.source.height};
    quad->source = glyph.source;
    vela_quads_mark(&canvas->list, wanted->quad);
    return true;
}

bool vela_canvas_place_glyphs(vela_canvas *canvas, vela_error *error)
{
    float scale = vela_canvas_scale(canvas);
    if (scale != canvas->placed_scale)
        canvas->placed_glyphs = 0;
    canvas->placed_scale = scale;
    for (uint32_t face = 0; canvas->placed_glyphs < canvas->glyphs.count; canvas->placed_glyphs++) {
        const vela_canvas_glyph *glyph = &canvas->glyphs.items[canvas->placed_glyphs];
        if ((!face || glyph->font.id != glyph[-1].font.id) &&
            !vela_fonts_face(&canvas->flat->fonts, glyph->font, &face, error))
            return false;
        if (!place(canvas, glyph, face, error))
            return false;
    }
    return true;
}
