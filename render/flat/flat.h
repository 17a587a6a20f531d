/* All that a renderer keeps for 2D. It has none of it until a game first draws something flat. */
#ifndef VELA_RENDER_FLAT_H
#define VELA_RENDER_FLAT_H

#include "render/flat/canvas/canvas.h"
#include "render/flat/image/image.h"
#include "render/flat/scene/lights.h"
#include "render/flat/scene/sprites.h"

struct vela_gl;

enum {
    VELA_TIMED_FRAMES = 120
};

typedef struct vela_flat {
    vela_allocator allocator;
    vela_renderer *renderer;
    vela_scene *scene;
    vela_sprites sprites;
    vela_flat_lights lights;
    VELA_ARRAY(vela_canvas *) canvases; /* The oldest first. */
    vela_canvas *main, *lines;          /* Each is NULL until it is used. */
    vela_rect canvas_area;
    vela_image_finder finder;
    vela_fonts fonts;
    VELA_ARRAY(char) formatted;
    vela_layout layout;
    vela_glyph_sheet sheet;
    uint32_t fonts_generation; /* That the sheet's glyphs belong to. */
    vela_sort_items scratch, shown_canvases;
    vela_error fault; /* The first since the last frame. */
    vela_2d_statistics statistics;
    uint64_t last_frame; /* Nanoseconds. */
    uint32_t frame_count;
    float frame_seconds[VELA_TIMED_FRAMES];
} vela_flat;

/* Makes it if there is none. */
vela_flat *vela_renderer_flat(vela_renderer *renderer, vela_error *error);
void vela_flat_destroy(vela_flat *flat);

/* Gives what is on the canvases to this frame, even if it then fails. `flat` may be NULL. */
void vela_flat_spend_canvases(vela_flat *flat);
/* Begins a frame: follows the scene, draws new glyphs, and asks for the textures that are shown. */
bool vela_flat_begin_frame(vela_renderer *renderer, vela_error *error);

/* Where to report that a call which draws has failed, or NULL if another has already. */
static inline vela_error *vela_flat_fault(vela_flat *flat)
{
    return flat->fault.code ? NULL : &flat->fault;
}

/* Lists in `shown_canvases`, in order, those that a camera sees, or without one those that lie over
 * the picture. Each payload is a position in `canvases`. */
void vela_flat_list_canvases(vela_flat *flat, const vela_viewpoint *viewpoint);

/* gl/quads.c: these free the back end's part. */

void vela_gl_release_quads(struct vela_gl *gl, const vela_quads *list,
                           const vela_quad_order *orders, uint32_t order_count);
void vela_gl_release_flat(struct vela_gl *gl, const vela_flat *flat);

#endif
