/* Sets text in lines, from left to right. */
#ifndef VELA_RENDER_FLAT_LAYOUT_H
#define VELA_RENDER_FLAT_LAYOUT_H

#include "render/flat/text/fonts.h"

typedef struct vela_letter {
    uint32_t offset;     /* In the text's bytes. */
    uint32_t code, face; /* It has no face if it is not seen. */
    uint32_t line;
    float x, advance;
    bool attached; /* To the letter before, so that no caret or break lies between them. */
} vela_letter;

/* A zeroed one is ready, and can be used again. Each line ends with a letter, which for the last
 * stands for the end of the text. */
typedef struct vela_layout {
    VELA_ARRAY(vela_letter) letters;
    vela_text_metrics metrics;
    float size, line_height;
} vela_layout;

/* `style` and `text` may be NULL. */
bool vela_layout_text(vela_layout *layout, vela_fonts *fonts, const vela_text_style *style,
                      const char *text, vela_error *error);
vela_rect vela_layout_caret(const vela_layout *layout, size_t offset);
size_t vela_layout_offset_at(const vela_layout *layout, vela_vec2 point);

#endif
