/* Canvases: images, boxes, lines and text, drawn by calling a function for each (docs/2d.md).
 *
 * X runs right and Y down from the top left corner. Colours are linear (see vela_rgba). All of it
 * belongs to the renderer's thread, between frames or in a frame's update.
 *
 * Calls that draw return nothing. They ignore a NULL canvas, and a shape whose place is not finite.
 * One that cannot be done draws nothing, and the next frame fails with the first such cause. */
#ifndef VELA_CANVAS_H
#define VELA_CANVAS_H

#include <vela/image.h>
#include <vela/render.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_QUADS (1u << 21)  /* Shapes and characters of a canvas; sprites of a scene. */
#define VELA_MAX_CANVAS_GROUPS 256 /* Within one another. */
#define VELA_MAX_FALLBACK_FONTS 8  /* For vela_renderer_set_fonts. */

typedef struct vela_canvas vela_canvas; /* A list of shapes, drawn in order. */

/* Zero gives one that lies over the whole picture, and is cleared after each frame. */
typedef struct vela_canvas_desc {
    bool keep;     /* What is drawn on it stays, at no cost but the GPU's, until it is cleared. */
    int32_t order; /* Higher ones lie over lower, and newer over older; also among sprites. */
    /* Its units are the view's points, unless it is scaled so that this size just fits. */
    vela_vec2 design_size;
    /* If not null, it lies in this node's XY plane instead, with its corner at the node, and
     * cameras see it as they do a sprite. */
    vela_node node;
    float units_per_metre; /* There. Default: 100. */
    float text_resolution; /* There: pixels that text has for each unit. Default: 2. */
    bool billboard;        /* There: it turns to face each camera. */
    bool is_tool;          /* It has the whole picture, whatever the renderer's canvas area. */
} vela_canvas_desc;

/* The renderer's own, over the picture with an order of zero. NULL if memory is short. */
vela_canvas *vela_renderer_canvas(vela_renderer *renderer, vela_error *error);
/* The renderer owns it, and it may be destroyed sooner. `desc` may be NULL. Fails on a node that is
 * gone, and on a negative number. Destroying needs the renderer's context, and ignores NULL. */
vela_canvas *vela_canvas_create(vela_renderer *renderer, const vela_canvas_desc *desc,
                                vela_error *error);
void vela_canvas_destroy(vela_canvas *canvas);
/* Forgets what is drawn on it, and its open groups. */
void vela_canvas_clear(vela_canvas *canvas);

/* For a tool that shows a game in part of the picture: the pixels that canvases take for all of it.
 * Scripts measure the screen and the mouse in it too. Canvases are not clipped to it. An empty one,
 * as at first, is the whole picture. Setting it fails if memory is short. */
bool vela_renderer_set_canvas_area(vela_renderer *renderer, vela_rect area, vela_error *error);
vela_rect vela_renderer_canvas_area(const vela_renderer *renderer);

/* The picture in a canvas's units, as of the latest frame to be scheduled. */
vela_vec2 vela_canvas_size(const vela_canvas *canvas);
/* Its pixels to a unit, by which to divide the mouse's position. In the world: those of its text.
 */
float vela_canvas_scale(const vela_canvas *canvas);

/* Groups. Each applies within the one before, until it is popped or the canvas is cleared. */

/* Zero changes nothing. */
typedef struct vela_canvas_group {
    vela_vec2 offset; /* Contents are scaled, turned clockwise, then moved. */
    float rotation, scale;
    /* If `clipped`, nothing shows outside `clip`, which is placed as if outside this group. A clip
     * that outer groups have turned becomes the upright rectangle around it. */
    bool clipped;
    vela_rect clip;
    float clip_radius; /* Only the innermost clip that has one is rounded. */
    float fade;        /* From zero to one, which is invisible. */
    int32_t order;     /* Added to that outside. Higher ones lie over lower, whenever drawn. */
} vela_canvas_group;

/* Open and close a group. A pop without a push fails the frame, as does passing
 * VELA_MAX_CANVAS_GROUPS. */
void vela_canvas_push(vela_canvas *canvas, const vela_canvas_group *group);
void vela_canvas_pop(vela_canvas *canvas);

/* Shapes. Later ones lie over earlier. */

/* Zero gives the default for each field. */
typedef struct vela_canvas_sprite {
    vela_image image;
    vela_rect rect;     /* Default size: the image's; with one side, the other follows it. */
    vela_vec4 color;    /* Multiplies the image. All zero means white. */
    float rotation;     /* Clockwise, about its middle. */
    vela_vec4 radii;    /* As for a box. */
    float border_scale; /* Units for each pixel of the image's borders. Default: 1. */
} vela_canvas_sprite;

typedef struct vela_canvas_box {
    vela_rect rect;
    vela_vec4 color;
    vela_vec4 radii; /* Clockwise from the top left corner; at most half the shorter side. */
    float border;    /* Its width, within the rectangle. */
    vela_vec4 border_color;
    float blur; /* How far its edge fades each way, as a shadow's does. */
} vela_canvas_box;

/* Their assets must stay loaded while they are on the canvas, or they vanish. */
void vela_draw_sprite(vela_canvas *canvas, const vela_canvas_sprite *sprite);
void vela_draw_box(vela_canvas *canvas, const vela_canvas_box *box);
void vela_draw_rect(vela_canvas *canvas, vela_rect rect, vela_vec4 color);
void vela_draw_circle(vela_canvas *canvas, vela_vec2 middle, float radius, vela_vec4 color);
/* Its edges are not smoothed, so that neighbours leave no seam. */
void vela_draw_triangle(vela_canvas *canvas, vela_vec2 a, vela_vec2 b, vela_vec2 c,
                        vela_vec4 color);
/* With round ends. */
void vela_draw_line(vela_canvas *canvas, vela_vec2 from, vela_vec2 to, float width,
                    vela_vec4 color);

/* Text, in UTF-8. A byte that is not shows as U+FFFD. A NULL style has every default. */

/* Where each line lies. */
typedef enum vela_text_align {
    VELA_ALIGN_LEFT,
    VELA_ALIGN_CENTER,
    VELA_ALIGN_RIGHT,
} vela_text_align;

/* Zero gives the default for each field. */
typedef struct vela_text_style {
    vela_asset font; /* Tried first, if it is loaded; then the renderer's, then the built-in. */
    float size;      /* Of an em. Default: 16. */
    vela_vec4 color; /* All zero means white. */
    float width;     /* At which lines wrap. Default: they do not. */
    /* Within that width; with none, the text's position is each line's left, middle or right. */
    vela_text_align align;
    float line_height;    /* Default: the font's. */
    float letter_spacing; /* Added after each character. */
    uint32_t max_lines;   /* If more would follow, the last ends with an ellipsis. */
} vela_text_style;

/* Fonts in which to look for each character, in order. The renderer holds references to them. Fails
 * on an asset that is not a font, and past VELA_MAX_FALLBACK_FONTS. */
bool vela_renderer_set_fonts(vela_renderer *renderer, const vela_asset *fonts, uint32_t count,
                             vela_error *error);

/* The built-in font's file, which lasts for ever. Any thread. */
const void *vela_default_font(size_t *size);

/* `position` is at the top of the first line. */
void vela_draw_text(vela_canvas *canvas, vela_vec2 position, const vela_text_style *style,
                    const char *text);
void vela_draw_textf(vela_canvas *canvas, vela_vec2 position, const vela_text_style *style,
                     const char *format, ...) VELA_PRINTF(4, 5);

/* These three draw nothing, and do not depend on groups or on the picture's resolution. Places are
 * from the text's position. They fail as drawing does, and then give zero. */

typedef struct vela_text_metrics {
    float width, height; /* Spaces at which a line wraps do not count. */
    float baseline;      /* Of the first line. */
    uint32_t lines;
} vela_text_metrics;

/* The room that vela_draw_text would take. It draws nothing. */
vela_text_metrics vela_text_measure(vela_canvas *canvas, const vela_text_style *style,
                                    const char *text);
/* The caret before the character at byte `offset`: as tall as its line, and of no width. */
vela_rect vela_text_caret(vela_canvas *canvas, const vela_text_style *style, const char *text,
                          size_t offset);
/* The byte offset of the caret that is nearest to a point. */
size_t vela_text_offset_at(vela_canvas *canvas, const vela_text_style *style, const char *text,
                           vela_vec2 point);

/* Statistics */

/* Of the last frame's sprites, canvases and debug lines, over all cameras. */
typedef struct vela_2d_statistics {
    uint32_t quads, draw_calls;
    uint32_t sorted_quads;    /* Whose order had to be worked out again. */
    uint32_t rendered_glyphs; /* That FreeType had to draw. */
    uint64_t uploaded_bytes;  /* Of quads, their order, lights and glyphs. */
} vela_2d_statistics;

/* The work on sprites, lines and canvases in the last frame. */
vela_2d_statistics vela_renderer_2d_statistics(const vela_renderer *renderer);

/* Draws a panel in the top left corner with the times of recent frames and what the last one drew,
 * and each pass's time if the view has `time_passes`. Call it in every frame. */
void vela_draw_statistics(vela_canvas *canvas);

VELA_END_DECLARATIONS

#endif
