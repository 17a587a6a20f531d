/* The half of the UI that runs in every frame. React and Yoga turn a script's components into flat
 * records; this draws them on a kept canvas when they change, and wakes the script only for input
 * that it listens to. */
#ifndef VELA_SCRIPT_UI_UI_H
#define VELA_SCRIPT_UI_UI_H

#include <vela/canvas.h>
#include <vela/ui.h>

#include "script/ui/record.h"

#define VELA_UI_MAX_SURFACES 64
#define VELA_UI_MAX_ELEMENTS (1u << 18)
#define VELA_UI_MAX_TEXT (1u << 20)
/* An input event makes at most one, and a frame adds a few of its own. */
#define VELA_UI_MAX_EVENTS (VELA_MAX_INPUT_EVENTS + 8)

typedef struct vela_ui vela_ui;

typedef struct vela_ui_text {
    char *bytes;
    uint32_t capacity;
    vela_vec2 scroll; /* By which a text field keeps its caret in view. */
} vela_ui_text;

typedef struct vela_ui_slot {
    vela_asset asset; /* Null if the slot is free. */
    uint64_t revision;
    bool is_font;
    vela_vec2 image_size; /* Zero unless it is an image, and ready. */
} vela_ui_slot;

/* One React root. */
typedef struct vela_ui_surface {
    vela_ui *ui;
    vela_canvas *canvas; /* NULL if the surface is free. */
    bool closed;         /* Its canvas waits for the app's thread. */
    bool stale;          /* The canvas no longer shows the records. */
    bool hears;          /* It has something that takes input. */
    vela_vec2 design_size;

    vela_ui_record *records;
    vela_ui_text *texts;
    uint32_t record_capacity, text_capacity;
    vela_ui_slot *slots;
    uint32_t slot_capacity;

    /* As last drawn. */
    bool has_caret;
    vela_rect caret; /* In pixels. */
} vela_ui_surface;

struct vela_ui {
    vela_allocator allocator;
    vela_scripts *scripts;
    vela_app *app;
    vela_renderer *renderer;
    vela_ui_surface surfaces[VELA_UI_MAX_SURFACES];
    uint32_t surface_count; /* One past the last that was ever used. */

    vela_vec2 picture_size;
    float pixel_scale;
    uint64_t assets_revision;

    vela_ui_event events[VELA_UI_MAX_EVENTS];
    const char *event_texts[VELA_UI_MAX_EVENTS];
    uint32_t event_count;      /* That no script has taken yet. */
    uint32_t event_text_count; /* Texts last only while the scripts run. */
    vela_vec2 pointer;
    bool pointer_seen;  /* Until the mouse is used, it is over nothing. */
    bool pointer_stale; /* What lies under it may have changed. */
    vela_key direction; /* That a gamepad holds, or zero. */
    double next_repeat;

    bool typing, caret_lit;
    float blink_time;
    vela_ui_text copied;
    bool has_copied;
};

/* surface.c */

/* As vela_allocator says. */
void *vela_ui_reallocate(const vela_allocator *allocator, void *block, size_t size);
/* Grows an array whose pointer is at `items`, with zeros. */
bool vela_ui_reserve(const vela_ui *ui, void *items, uint32_t *capacity, size_t count, size_t size,
                     vela_error *error);
bool vela_ui_text_set(const vela_ui *ui, vela_ui_text *text, const void *bytes, size_t length,
                      vela_error *error);
/* Pixels to one of its units. */
float vela_ui_surface_scale(const vela_ui_surface *surface);
bool vela_ui_surface_reserve(vela_ui_surface *surface, size_t count, vela_error *error);
/* Requests an asset, and returns its slot from one, or zero. */
uint32_t vela_ui_surface_hold(vela_ui_surface *surface, const char *path, vela_error *error);
void vela_ui_surface_release(vela_ui_surface *surface, uint32_t slot);
/* An empty one for a slot that there is not. */
const vela_ui_slot *vela_ui_surface_slot(const vela_ui_surface *surface, uint32_t slot);
/* Whether any of its assets has loaded or changed. */
bool vela_ui_surface_follow_assets(vela_ui_surface *surface);
/* On the app's thread. */
void vela_ui_surface_free(vela_ui_surface *surface);

/* caret.c */

/* An element's text, as the canvas's functions take it. */
typedef struct vela_ui_paragraph {
    vela_canvas *canvas;
    vela_text_style style;
    const char *text;
    vela_rect room;   /* Within the element's padding, from its corner. */
    vela_vec2 origin; /* Of the first line, from the same. */
} vela_ui_paragraph;

vela_rect vela_ui_content_rect(const vela_ui_record *record);
vela_ui_paragraph vela_ui_paragraph_of(const vela_ui_surface *surface, uint32_t element);
/* From the element's corner. */
vela_rect vela_ui_caret_rect(const vela_ui_paragraph *paragraph, size_t offset);
size_t vela_ui_offset_at(const vela_ui_paragraph *paragraph, vela_vec2 point);
void vela_ui_scroll_to_caret(vela_ui_surface *surface, uint32_t element);

/* paint.c */
void vela_ui_surface_paint(vela_ui_surface *surface);

/* events.c: fills `events` with what the surfaces should hear of this frame. */
void vela_ui_gather_events(vela_ui *ui, const vela_frame *frame);

#endif
