/* Where an element's text lies, and the places in it. */
#include <math.h>

#include "script/ui/ui.h"

#define LONGEST 1e6f
/* So that rounding does not wrap a text in the width that was measured for it. */
#define SLACK 0.02f

/* A canvas fails the frame over a length that is negative or not finite. */
static float clamp(float value, float least, float most)
{
    return fminf(fmaxf(value, least), most);
}

vela_rect vela_ui_content_rect(const vela_ui_record *record)
{
    vela_vec4 insets = record->insets;
    return (vela_rect){insets.x, insets.y,
                       clamp(record->rect.width - insets.x - insets.z, 0, LONGEST),
                       clamp(record->rect.height - insets.y - insets.w, 0, LONGEST)};
}

vela_ui_paragraph vela_ui_paragraph_of(const vela_ui_surface *surface, uint32_t element)
{
    const vela_ui_record *record = &surface->records[element];
    const vela_ui_text *text = &surface->texts[element];
    const vela_ui_slot *font = vela_ui_surface_slot(surface, record->asset);
    vela_rect room = vela_ui_content_rect(record);
    vela_ui_paragraph paragraph = {
        surface->canvas,
        {.font = font->is_font ? font->asset : (vela_asset){0},
         .size = clamp(record->font_size, 0, LONGEST),
         .width = room.width + SLACK,
         .align = record->align <= VELA_ALIGN_RIGHT ? record->align : VELA_ALIGN_LEFT,
         .line_height = clamp(record->line_height, 0, LONGEST),
         .letter_spacing = clamp(record->letter_spacing, -LONGEST, LONGEST),
         .max_lines = record->max_lines},
        text->bytes ? text->bytes : "",
        room,
        {room.x, room.y}};
    if (record->flags & VELA_UI_EDITED)
        paragraph.origin = (vela_vec2){room.x - text->scroll.x, room.y - text->scroll.y};
    if (record->flags & VELA_UI_ONE_LINE) {
        paragraph.origin.y = room.y + (room.height - record->natural_size.y) / 2;
        if (record->natural_size.x > room.width) {
            paragraph.style.width = 0;
            paragraph.style.align = VELA_ALIGN_LEFT;
        }
    }
    return paragraph;
}

vela_rect vela_ui_caret_rect(const vela_ui_paragraph *paragraph, size_t offset)
{
    vela_rect caret =
        vela_text_caret(paragraph->canvas, &paragraph->style, paragraph->text, offset);
    caret.x += paragraph->origin.x;
    caret.y += paragraph->origin.y;
    return caret;
}

size_t vela_ui_offset_at(const vela_ui_paragraph *paragraph, vela_vec2 point)
{
    return vela_text_offset_at(
        paragraph->canvas, &paragraph->style, paragraph->text,
        (vela_vec2){point.x - paragraph->origin.x, point.y - paragraph->origin.y});
}

static float scroll_to_show(float scroll, float start, float end, float room, float extent)
{
    return clamp(clamp(scroll, end - room, start), 0, fmaxf(extent - room, 0));
}

void vela_ui_scroll_to_caret(vela_ui_surface *surface, uint32_t element)
{
    vela_ui_paragraph paragraph = vela_ui_paragraph_of(surface, element);
    vela_text_metrics size = vela_text_measure(surface->canvas, &paragraph.style, paragraph.text);
    vela_rect caret = vela_text_caret(surface->canvas, &paragraph.style, paragraph.text,
                                      surface->records[element].caret);
    vela_vec2 *scroll = &surface->texts[element].scroll;
    scroll->x = scroll_to_show(scroll->x, caret.x, caret.x, paragraph.room.width, size.width);
    scroll->y = scroll_to_show(scroll->y, caret.y, caret.y + caret.height, paragraph.room.height,
                               size.height);
}
