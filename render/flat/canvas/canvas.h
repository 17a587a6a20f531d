/* The inside of a canvas. */
#ifndef VELA_RENDER_FLAT_CANVAS_H
#define VELA_RENDER_FLAT_CANVAS_H

#include "render/flat/quads.h"
#include "render/flat/text/glyphs.h"
#include "render/flat/text/layout.h"
#include "render/frame/camera.h"

/* All the open groups together. */
typedef struct vela_canvas_state {
    vela_vec2 origin;
    vela_vec2 right; /* The X axis; Y is a quarter turn clockwise from it. */
    float scale, opacity;
    int32_t order;
    bool clipped;
    vela_quad_detail clips; /* And nothing else. */
} vela_canvas_state;

/* A character whose quad is placed only when a frame knows how many pixels it covers. */
typedef struct vela_canvas_glyph {
    vela_asset font;
    uint32_t code, quad;
    vela_vec2 pen, em; /* The second runs along the baseline. */
} vela_canvas_glyph;

struct vela_canvas {
    struct vela_flat *flat;
    vela_canvas_desc desc; /* With no defaults left in it. */
    vela_quads list;
    vela_quad_order order;
    vela_canvas_state state;
    VELA_ARRAY(vela_canvas_state) outer_states;
    uint32_t lost_groups; /* That could not be pushed, and have yet to be popped. */
    VELA_ARRAY(vela_canvas_glyph) glyphs;
    uint32_t placed_glyphs; /* So many suit the sheet, at this many pixels to a unit. */
    float placed_scale;
    bool spent; /* A frame has taken what is on it, which goes before more is drawn. */
};

/* canvas.c */

void vela_canvas_empty(vela_canvas *canvas);
/* Whether it may be drawn on, and has room for `more` quads. If not, the fault is kept. */
bool vela_canvas_open(vela_canvas *canvas, size_t more);
/* To clip space from its own. `viewpoint` is for one that lies in the world. */
vela_mat4 vela_canvas_to_clip(const vela_canvas *canvas, const vela_viewpoint *viewpoint);

static inline vela_vec2 vela_turn(vela_vec2 right, vela_vec2 v)
{
    return (vela_vec2){right.x * v.x - right.y * v.y, right.y * v.x + right.x * v.y};
}

static inline vela_vec2 vela_canvas_point(const vela_canvas_state *state, vela_vec2 point)
{
    vela_vec2 turned = vela_turn(state->right, point);
    return (vela_vec2){state->origin.x + turned.x, state->origin.y + turned.y};
}

/* shapes.c */

/* Gives a quad its colour and the canvas's clips, with `shape` if that is not NULL. False, with the
 * fault kept, if memory is short. */
bool vela_canvas_dress(vela_canvas *canvas, vela_flat_quad *quad, vela_vec4 color,
                       const vela_quad_detail *shape);

/* text.c */

bool vela_canvas_place_glyphs(vela_canvas *canvas, vela_error *error);

#endif
