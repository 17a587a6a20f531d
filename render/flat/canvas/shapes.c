/* Images, boxes and lines on a canvas. Each is one quad. */
#include "render/flat/flat.h"
#include "render/flat/image/image.h"

#include <math.h>

static const vela_vec2 UNTURNED = {1, 0};

bool vela_canvas_dress(vela_canvas *canvas, vela_flat_quad *quad, vela_vec4 color,
                       const vela_quad_detail *shape)
{
    const vela_canvas_state *state = &canvas->state;
    color.w *= state->opacity;
    vela_quad_set_color(quad, color);
    if (!shape && !state->clipped)
        return true;
    vela_quad_detail detail = shape ? *shape : (vela_quad_detail){0};
    detail.clip = state->clips.clip;
    detail.round_clip = state->clips.round_clip;
    detail.clip_radius = state->clips.clip_radius;
    detail.border_color.w *= state->opacity;
    uint32_t flags = vela_quads_add_detail(&canvas->flat->allocator, &canvas->list, &detail);
    quad->flags |= flags;
    return flags || vela_fail_memory(vela_flat_fault(canvas->flat));
}

static bool is_clipped_away(const vela_canvas_state *state, vela_vec2 middle, vela_vec2 across,
                            vela_vec2 down)
{
    float x = (fabsf(across.x) + fabsf(down.x)) / 2, y = (fabsf(across.y) + fabsf(down.y)) / 2;
    vela_vec4 clip = state->clips.clip;
    return middle.x + x < clip.x || middle.y + y < clip.y || middle.x - x > clip.z ||
           middle.y - y > clip.w;
}

static float fit_radius(float radius, vela_rect rect)
{
    return radius > 0 ? VELA_MIN(radius, VELA_MIN(rect.width, rect.height) / 2) : 0;
}

/* `right` turns it about its middle. `shape`, which may be NULL, is completed. */
static void add(vela_canvas *canvas, vela_rect rect, vela_vec2 right, vela_vec4 color,
                const vela_found_image *image, vela_quad_detail *shape)
{
    const vela_canvas_state *state = &canvas->state;
    float margin = 0;
    if (shape) {
        vela_vec4 r = shape->radii;
        shape->radii = (vela_vec4){fit_radius(r.x, rect), fit_radius(r.y, rect),
                                   fit_radius(r.z, rect), fit_radius(r.w, rect)};
        shape->size = (vela_vec2){rect.width, rect.height};
        margin = shape->margin = shape->blur + 1 / state->scale;
    }
    right = vela_turn(state->right, right);
    vela_vec2 middle =
        vela_canvas_point(state, (vela_vec2){rect.x + rect.width / 2, rect.y + rect.height / 2});
    vela_vec2 across = vela_turn(right, (vela_vec2){rect.width + 2 * margin, 0});
    vela_vec2 down = vela_turn(right, (vela_vec2){0, rect.height + 2 * margin});
    vela_flat_quad quad = {{middle.x - (across.x + down.x) / 2, middle.y - (across.y + down.y) / 2},
                           .across = {across.x, across.y},
                           .down = {down.x, down.y},
                           .flags = image->flags,
                           .source = image->source};
    if (rect.width > 0 && rect.height > 0 && isfinite(quad.origin.x + quad.origin.y) &&
        !(state->clipped && is_clipped_away(state, middle, across, down)) &&
        vela_canvas_dress(canvas, &quad, color, shape))
        vela_quads_add(&canvas->list, &quad,
                       (vela_quad_look){image->texture, {0}, state->order, VELA_LAYER_DEFAULT});
}

void vela_draw_sprite(vela_canvas *canvas, const vela_canvas_sprite *sprite)
{
    if (!sprite || !vela_canvas_open(canvas, 1))
        return;
    vela_flat *flat = canvas->flat;
    vela_found_image image;
    if (!vela_image_find(&flat->finder, &sprite->image, &image)) {
        vela_image_check(flat->finder.assets, &sprite->image, vela_flat_fault(flat));
        return;
    }
    vela_rect rect = sprite->rect;
    vela_vec2 size = vela_image_fit(image.size, (vela_vec2){rect.width, rect.height}, 1);
    vela_vec2 right = sprite->rotation != 0
                          ? (vela_vec2){cosf(sprite->rotation), sinf(sprite->rotation)}
                          : UNTURNED;
    bool plain = !vela_vec4_any(image.borders) && !vela_vec4_any(sprite->radii);
    add(canvas, (vela_rect){rect.x, rect.y, size.x, size.y}, right,
        vela_color_or_white(sprite->color), &image,
        plain ? NULL
              : &(vela_quad_detail){.radii = sprite->radii,
                                    .slices = image.borders,
                                    .slice_scale =
                                        sprite->border_scale > 0 ? sprite->border_scale : 1});
}

/* One that is upright and sharp takes whole pixels, so that neighbours leave no seam. */
void vela_draw_box(vela_canvas *canvas, const vela_canvas_box *box)
{
    if (!box || !vela_canvas_open(canvas, 1))
        return;
    vela_quad_detail shape = {.radii = box->radii,
                              .border_color = box->border_color,
                              .border = fmaxf(box->border, 0),
                              .blur = fmaxf(box->blur, 0)};
    bool plain =
        !vela_vec4_any(box->radii) && shape.border + shape.blur == 0 && canvas->state.right.y == 0;
    add(canvas, box->rect, UNTURNED, box->color, &(vela_found_image){0}, plain ? NULL : &shape);
}

void vela_draw_rect(vela_canvas *canvas, vela_rect rect, vela_vec4 color)
{
    vela_draw_box(canvas, &(vela_canvas_box){rect, color});
}

void vela_draw_triangle(vela_canvas *canvas, vela_vec2 a, vela_vec2 b, vela_vec2 c, vela_vec4 color)
{
    if (!vela_canvas_open(canvas, 1) || !isfinite(a.x + a.y + b.x + b.y + c.x + c.y))
        return;
    const vela_canvas_state *state = &canvas->state;
    a = vela_canvas_point(state, a);
    b = vela_canvas_point(state, b);
    c = vela_canvas_point(state, c);
    vela_flat_quad quad = {{a.x, a.y},
                           .across = {b.x - a.x, b.y - a.y},
                           .down = {c.x - a.x, c.y - a.y},
                           .flags = VELA_QUAD_TRIANGLE};
    if (vela_canvas_dress(canvas, &quad, color, NULL))
        vela_quads_add(&canvas->list, &quad,
                       (vela_quad_look){.order = state->order, .layers = VELA_LAYER_DEFAULT});
}

void vela_draw_circle(vela_canvas *canvas, vela_vec2 middle, float radius, vela_vec4 color)
{
    vela_draw_line(canvas, middle, middle, 2 * radius, color);
}

void vela_draw_line(vela_canvas *canvas, vela_vec2 from, vela_vec2 to, float width, vela_vec4 color)
{
    if (!vela_canvas_open(canvas, 1))
        return;
    float x = to.x - from.x, y = to.y - from.y, length = sqrtf(x * x + y * y);
    vela_rect rect = {from.x + (x - length - width) / 2, from.y + (y - width) / 2, length + width,
                      width};
    add(canvas, rect, length > 0 ? (vela_vec2){x / length, y / length} : UNTURNED, color,
        &(vela_found_image){0}, &(vela_quad_detail){.radii = {width, width, width, width}});
}
