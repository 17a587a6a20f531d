/* Debug lines are the quads of a canvas that only the renderer knows. */
#include "render/flat/flat.h"

#include <math.h>
#include <vela/debug_draw.h>

enum {
    CIRCLE_SIDES = 48
};

static vela_canvas *open_lines(vela_renderer *renderer, size_t more)
{
    vela_flat *flat = renderer ? vela_renderer_flat(renderer, NULL) : NULL;
    if (flat && !flat->lines)
        flat->lines = vela_canvas_create(renderer, NULL, vela_flat_fault(flat));
    return flat && vela_canvas_open(flat->lines, more) ? flat->lines : NULL;
}

void vela_debug_line(vela_renderer *renderer, vela_vec3 from, vela_vec3 to,
                     const vela_debug_style *style)
{
    vela_canvas *lines = open_lines(renderer, 1);
    vela_debug_style given = style ? *style : (vela_debug_style){0};
    if (!lines || !isfinite(from.x + from.y + from.z + to.x + to.y + to.z + given.width))
        return;
    vela_flat_quad quad = {from, .across = to, .down = {given.width > 0 ? given.width : 1.5f},
                           .flags = VELA_QUAD_LINE | (given.on_top ? VELA_QUAD_ON_TOP : 0)};
    vela_quad_set_color(&quad, vela_color_or_white(given.color));
    vela_quads_add(&lines->list, &quad,
                   (vela_quad_look){.order = given.on_top, .layers = VELA_LAYER_DEFAULT});
}

/* A point on the circle about `middle` that faces along `normal`. */
static vela_vec3 around(vela_vec3 middle, vela_vec3 normal, float radius, float turns)
{
    normal = vela_vec3_normalize(normal);
    vela_vec3 other = fabsf(normal.x) < 0.7f ? (vela_vec3){1, 0, 0} : (vela_vec3){0, 1, 0};
    vela_vec3 u = vela_vec3_normalize(vela_vec3_cross(normal, other));
    vela_vec3 v = vela_vec3_cross(normal, u);
    float angle = 2 * VELA_PI * turns;
    return vela_vec3_add(middle, vela_vec3_add(vela_vec3_scale(u, radius * cosf(angle)),
                                               vela_vec3_scale(v, radius * sinf(angle))));
}

void vela_debug_arrow(vela_renderer *renderer, vela_vec3 from, vela_vec3 to,
                      const vela_debug_style *style)
{
    vela_vec3 head = vela_vec3_scale(vela_vec3_subtract(from, to), 0.15f);
    vela_debug_line(renderer, from, to, style);
    for (int barb = 0; barb < 4; barb++)
        vela_debug_line(
            renderer, to,
            around(vela_vec3_add(to, head), head, vela_vec3_length(head) / 3, (float)barb / 4),
            style);
}

static vela_vec3 corner_of(vela_box box, const vela_affine *transform, int bits)
{
    vela_vec3 corner = {bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y,
                        bits & 4 ? box.max.z : box.min.z};
    return transform ? vela_affine_point(transform, corner) : corner;
}

void vela_debug_box(vela_renderer *renderer, vela_box box, const vela_affine *transform,
                    const vela_debug_style *style)
{
    for (int corner = 0; corner < 8 && !vela_box_is_empty(box); corner++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(corner & axis))
                vela_debug_line(renderer, corner_of(box, transform, corner),
                                corner_of(box, transform, corner | axis), style);
}

void vela_debug_circle(vela_renderer *renderer, vela_vec3 middle, vela_vec3 normal, float radius,
                       const vela_debug_style *style)
{
    vela_vec3 from = around(middle, normal, radius, 0);
    for (int side = 1; side <= CIRCLE_SIDES; side++) {
        vela_vec3 to = around(middle, normal, radius, (float)side / CIRCLE_SIDES);
        vela_debug_line(renderer, from, to, style);
        from = to;
    }
}

void vela_debug_sphere(vela_renderer *renderer, vela_vec3 middle, float radius,
                       const vela_debug_style *style)
{
    vela_affine axes = vela_affine_identity();
    for (int axis = 0; axis < 3; axis++)
        vela_debug_circle(renderer, middle, vela_affine_column(&axes, axis), radius, style);
}

void vela_debug_axes(vela_renderer *renderer, const vela_affine *transform, float length)
{
    static const vela_vec4 colors[] = {
        {1, 0.04f, 0.04f, 1}, {0.04f, 1, 0.04f, 1}, {0.04f, 0.1f, 1, 1}};
    vela_affine axes = transform ? *transform : vela_affine_identity();
    vela_vec3 origin = vela_affine_column(&axes, 3);
    for (int axis = 0; axis < 3; axis++)
        vela_debug_arrow(
            renderer, origin,
            vela_vec3_add(origin, vela_vec3_scale(vela_affine_column(&axes, axis), length)),
            &(vela_debug_style){colors[axis], 2, true});
}

void vela_debug_grid(vela_renderer *renderer, vela_vec3 middle, uint32_t cells, float spacing,
                     const vela_debug_style *style)
{
    if (!open_lines(renderer, 2 * ((size_t)cells + 1)))
        return;
    float half = (float)cells * spacing / 2;
    for (uint32_t i = 0; i <= cells; i++) {
        float at = (float)i * spacing - half;
        vela_debug_line(renderer, vela_vec3_add(middle, (vela_vec3){at, 0, -half}),
                        vela_vec3_add(middle, (vela_vec3){at, 0, half}), style);
        vela_debug_line(renderer, vela_vec3_add(middle, (vela_vec3){-half, 0, at}),
                        vela_vec3_add(middle, (vela_vec3){half, 0, at}), style);
    }
}
