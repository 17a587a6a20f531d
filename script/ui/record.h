/* What scripts and C share, word for word as in script/package/ui/native.ts. Scripts write the
 * records, so C trusts neither their links nor their numbers. */
#ifndef VELA_SCRIPT_UI_RECORD_H
#define VELA_SCRIPT_UI_RECORD_H

#include <vela/image.h>

enum {
    VELA_UI_HIDDEN = 1 << 0,
    VELA_UI_CLIPS = 1 << 1,
    VELA_UI_TRANSFORMED = 1 << 2,
    VELA_UI_TEXT = 1 << 3,
    VELA_UI_IMAGE = 1 << 4,
    VELA_UI_ONE_LINE = 1 << 5,
    VELA_UI_EDITED = 1 << 6,
    VELA_UI_OUTLINED = 1 << 7,
    VELA_UI_PIXELATED = 1 << 8,
};

typedef enum vela_ui_fit {
    VELA_UI_COVER,
    VELA_UI_CONTAIN,
    VELA_UI_STRETCH,
    VELA_UI_CENTER,
} vela_ui_fit;

/* One element. The first record is the root, so that a link of zero is none. Colours are
 * 0xRRGGBBAA, and the four numbers for edges are left, top, right and bottom. */
typedef struct vela_ui_record {
    uint32_t flags, first_child, next_sibling;
    vela_rect rect;   /* Within its parent. */
    vela_vec2 scroll; /* Of its children. */
    vela_rect thumb;  /* Of a scroll bar, within itself. */
    vela_vec2 translation;
    float scale, rotation, fade;

    uint32_t background, border_color, shadow_color, outline_color;
    vela_vec4 radii, borders;
    vela_vec2 shadow_offset;
    float shadow_radius;

    /* Text or an image. */
    vela_vec4 insets;
    uint32_t color;
    uint32_t asset; /* The slot of a font or an image, from one. */
    uint32_t fit, frame;
    float font_size, line_height, letter_spacing;
    uint32_t align, max_lines;
    uint32_t anchor, caret, composed_start, composed_end; /* In bytes. */
    vela_vec2 natural_size; /* Of text that does not wrap. C writes it. */
} vela_ui_record;

_Static_assert(sizeof(vela_ui_record) == 52 * sizeof(float), "native.ts has the same layout");

typedef enum vela_ui_event_kind {
    VELA_UI_POINTER_MOVE,   /* `code` is zero if only what lies under it may have moved. */
    VELA_UI_POINTER_BUTTON, /* `code` is one when it goes down. */
    VELA_UI_WHEEL,          /* `amount` is in points. */
    VELA_UI_KEY,            /* Only as it goes down or repeats. */
    VELA_UI_TYPED,
    VELA_UI_COMPOSED,
    VELA_UI_DIRECTION,    /* A gamepad's; `code` is the arrow key that it stands for. */
    VELA_UI_ACCEPT,       /* `code` is one when it goes down. */
    VELA_UI_CANCEL,       /* Escape, or a gamepad's east button. */
    VELA_UI_STICK_SCROLL, /* `amount` is in points. */
    VELA_UI_RESIZED,
    VELA_UI_ASSETS_CHANGED,
} vela_ui_event_kind;

typedef struct vela_ui_event {
    float kind, code, modifiers, letter;
    vela_vec2 position, amount; /* The position is in pixels. */
} vela_ui_event;

#endif
