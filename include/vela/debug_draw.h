/* Lines in the world, for seeing what a game is doing. Each shows in the next frame alone, to the
 * cameras that see VELA_LAYER_DEFAULT. Threads and failures are as for drawing in canvas.h. */
#ifndef VELA_DEBUG_DRAW_H
#define VELA_DEBUG_DRAW_H

#include <vela/canvas.h>
#include <vela/collision.h>

VELA_BEGIN_DECLARATIONS

/* Zero, or NULL, gives the default for each field. */
typedef struct vela_debug_style {
    vela_vec4 color; /* Linear. All zero means white. */
    float width;     /* In a canvas's units, at any distance. Default: 1.5. */
    bool on_top;     /* Nothing hides it. */
} vela_debug_style;

/* The ends are in world space, and an arrow's head is at `to`. */
void vela_debug_line(vela_renderer *renderer, vela_vec3 from, vela_vec3 to,
                     const vela_debug_style *style);
void vela_debug_arrow(vela_renderer *renderer, vela_vec3 from, vela_vec3 to,
                      const vela_debug_style *style);
/* `transform` may be NULL. An empty box draws nothing. */
void vela_debug_box(vela_renderer *renderer, vela_box box, const vela_affine *transform,
                    const vela_debug_style *style);
void vela_debug_circle(vela_renderer *renderer, vela_vec3 middle, vela_vec3 normal, float radius,
                       const vela_debug_style *style);
void vela_debug_sphere(vela_renderer *renderer, vela_vec3 middle, float radius,
                       const vela_debug_style *style);
/* X in red, Y in green and Z in blue, on top. */
void vela_debug_axes(vela_renderer *renderer, const vela_affine *transform, float length);
/* A level square of `cells` by `cells`. */
void vela_debug_grid(vela_renderer *renderer, vela_vec3 middle, uint32_t cells, float spacing,
                     const vela_debug_style *style);
/* Outlines what lies within `distance` of a point on each axis, on top: colliders in green,
 * characters in blue and triggers in yellow. It stops at 20,000 shapes and triangles. */
void vela_debug_colliders(vela_renderer *renderer, const vela_collision *collision,
                          vela_vec3 around, float distance);

VELA_END_DECLARATIONS

#endif
