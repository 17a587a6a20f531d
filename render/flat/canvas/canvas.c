/* A canvas's life, its place and its groups. */
#include "render/flat/flat.h"
#include "render/renderer.h"

#include <float.h>
#include <math.h>

static const vela_canvas_state UNGROUPED = {
    .right = {1, 0}, .scale = 1, .opacity = 1, .clips.clip = VELA_UNCLIPPED};

static bool check_desc(const vela_renderer *renderer, const vela_canvas_desc *desc,
                       vela_error *error)
{
    const float numbers[] = {desc->design_size.x, desc->design_size.y, desc->units_per_metre,
                             desc->text_resolution};
    for (size_t i = 0; i < VELA_COUNT_OF(numbers); i++)
        if (!isfinite(numbers[i]) || numbers[i] < 0)
            return vela_fail(error, VELA_ERROR_ARGUMENT,
                             "a canvas's sizes must be finite, and not negative");
    return !desc->node.id || vela_vertex_exists(vela_scene_graph(renderer->scene), desc->node) ||
           vela_fail(error, VELA_ERROR_HANDLE, "the canvas's node is gone");
}

vela_canvas *vela_canvas_create(vela_renderer *renderer, const vela_canvas_desc *desc,
                                vela_error *error)
{
    vela_canvas_desc given = desc ? *desc : (vela_canvas_desc){0};
    if (!vela_renderer_require_idle(renderer, error) || !check_desc(renderer, &given, error))
        return NULL;
    given.units_per_metre = given.units_per_metre > 0 ? given.units_per_metre : 100;
    given.text_resolution = given.text_resolution > 0 ? given.text_resolution : 2;
    vela_flat *flat = vela_renderer_flat(renderer, error);
    vela_canvas *canvas = flat ? vela_allocate(&flat->allocator, 1, sizeof *canvas) : NULL;
    if (!canvas || !vela_array_push(&flat->allocator, &flat->canvases, canvas)) {
        vela_free(&renderer->allocator, canvas);
        vela_fail_memory(error);
        return NULL;
    }
    *canvas = (vela_canvas){flat, given, .order.layers = VELA_LAYER_DEFAULT, .state = UNGROUPED};
    return canvas;
}

vela_canvas *vela_renderer_canvas(vela_renderer *renderer, vela_error *error)
{
    vela_flat *flat = vela_renderer_flat(renderer, error);
    if (flat && !flat->main)
        flat->main = vela_canvas_create(renderer, NULL, error);
    return flat ? flat->main : NULL;
}

void vela_canvas_destroy(vela_canvas *canvas)
{
    if (!canvas)
        return;
    vela_flat *flat = canvas->flat;
    flat->main = flat->main == canvas ? NULL : flat->main;
    vela_array_remove_value(&flat->canvases, canvas);
    vela_gl_release_quads(flat->renderer->gl, &canvas->list, &canvas->order, 1);
    vela_quads_free(&flat->allocator, &canvas->list);
    vela_quad_order_free(&flat->allocator, &canvas->order);
    vela_array_free(&flat->allocator, &canvas->outer_states);
    vela_array_free(&flat->allocator, &canvas->glyphs);
    vela_free(&flat->allocator, canvas);
}

void vela_canvas_empty(vela_canvas *canvas)
{
    vela_quads_clear(&canvas->list);
    canvas->order.current = canvas->spent = false;
    canvas->outer_states.count = canvas->lost_groups = 0;
    canvas->glyphs.count = canvas->placed_glyphs = 0;
    canvas->state = UNGROUPED;
}

bool vela_canvas_open(vela_canvas *canvas, size_t more)
{
    if (!canvas)
        return false;
    vela_flat *flat = canvas->flat;
    if (flat->renderer->drawing)
        return vela_fail(vela_flat_fault(flat), VELA_ERROR_ARGUMENT,
                         "a canvas cannot be changed while a frame is drawn");
    if (canvas->spent)
        vela_canvas_empty(canvas);
    canvas->order.current = false;
    return vela_quads_reserve(&flat->allocator, &canvas->list, more, vela_flat_fault(flat));
}

void vela_canvas_clear(vela_canvas *canvas)
{
    if (vela_canvas_open(canvas, 0))
        vela_canvas_empty(canvas);
}

bool vela_renderer_set_canvas_area(vela_renderer *renderer, vela_rect area, vela_error *error)
{
    vela_flat *flat = vela_renderer_flat(renderer, error);
    if (flat)
        flat->canvas_area = area;
    return flat;
}

static vela_rect area_of(const vela_renderer *renderer, bool is_tool)
{
    const vela_view *view = &renderer->latest_view;
    vela_rect area = renderer->flat && !is_tool ? renderer->flat->canvas_area : (vela_rect){0};
    return area.width > 0 && area.height > 0
               ? area
               : (vela_rect){0, 0, (float)view->width, (float)view->height};
}

vela_rect vela_renderer_canvas_area(const vela_renderer *renderer)
{
    return area_of(renderer, false);
}

float vela_canvas_scale(const vela_canvas *canvas)
{
    if (!canvas || canvas->desc.node.id)
        return canvas ? canvas->desc.text_resolution : 1;
    const vela_view *view = &canvas->flat->renderer->latest_view;
    vela_rect area = area_of(canvas->flat->renderer, canvas->desc.is_tool);
    vela_vec2 design = canvas->desc.design_size;
    float fit = fminf(design.x > 0 ? area.width / design.x : INFINITY,
                      design.y > 0 ? area.height / design.y : INFINITY);
    float scale = fit < INFINITY ? fit : view->pixel_scale;
    return scale > 0 && scale < INFINITY ? scale : 1;
}

vela_vec2 vela_canvas_size(const vela_canvas *canvas)
{
    if (!canvas)
        return (vela_vec2){0};
    vela_rect area = area_of(canvas->flat->renderer, canvas->desc.is_tool);
    float scale = vela_canvas_scale(canvas);
    return (vela_vec2){area.width / scale, area.height / scale};
}

vela_mat4 vela_canvas_to_clip(const vela_canvas *canvas, const vela_viewpoint *viewpoint)
{
    if (!canvas->desc.node.id) {
        vela_rect whole = area_of(canvas->flat->renderer, true),
                  area = area_of(canvas->flat->renderer, canvas->desc.is_tool);
        float scale = vela_canvas_scale(canvas), x = 2 / whole.width, y = -2 / whole.height;
        return (vela_mat4){
            {{x * scale}, {0, y * scale}, {0}, {x * area.x - 1, y * area.y + 1, 1, 1}}};
    }
    vela_affine world = vela_node_world(canvas->flat->scene, canvas->desc.node);
    vela_vec3 right = vela_affine_column(&world, 0), up = vela_affine_column(&world, 1);
    if (canvas->desc.billboard) {
        right = vela_vec3_scale(viewpoint->right, vela_vec3_length(right));
        up = vela_vec3_scale(viewpoint->up, vela_vec3_length(up));
    }
    vela_vec3 x = vela_vec3_scale(right, 1 / canvas->desc.units_per_metre);
    vela_vec3 y = vela_vec3_scale(up, -1 / canvas->desc.units_per_metre);
    vela_vec3 at = vela_vec3_subtract(vela_affine_column(&world, 3), viewpoint->eye);
    vela_mat4 to_eye = {{{x.x, x.y, x.z}, {y.x, y.y, y.z}, {0}, {at.x, at.y, at.z, 1}}};
    return vela_mat4_multiply(&viewpoint->projection, &to_eye);
}

static void add_clip(vela_canvas_state *state, vela_rect rect, float radius)
{
    vela_vec4 around = {FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX}, *clip = &state->clips.clip;
    for (int i = 0; i < 4; i++) {
        vela_vec2 corner =
            vela_canvas_point(state, (vela_vec2){rect.x + (i & 1 ? fmaxf(rect.width, 0) : 0),
                                                 rect.y + (i & 2 ? fmaxf(rect.height, 0) : 0)});
        around = (vela_vec4){fminf(around.x, corner.x), fminf(around.y, corner.y),
                             fmaxf(around.z, corner.x), fmaxf(around.w, corner.y)};
    }
    *clip = (vela_vec4){fmaxf(clip->x, around.x), fmaxf(clip->y, around.y),
                        fminf(clip->z, around.z), fminf(clip->w, around.w)};
    state->clipped = true;
    if (radius > 0) {
        state->clips.round_clip = around;
        state->clips.clip_radius =
            fminf(radius * state->scale, fminf(around.z - around.x, around.w - around.y) / 2);
    }
}

void vela_canvas_push(vela_canvas *canvas, const vela_canvas_group *group)
{
    if (!vela_canvas_open(canvas, 0))
        return;
    vela_error *fault = vela_flat_fault(canvas->flat);
    vela_canvas_state *state = &canvas->state;
    bool room = canvas->outer_states.count < VELA_MAX_CANVAS_GROUPS ||
                vela_fail(fault, VELA_ERROR_LIMIT, "more than %d groups are open: pop each one",
                          VELA_MAX_CANVAS_GROUPS);
    if (canvas->lost_groups || !room ||
        !(vela_array_push(&canvas->flat->allocator, &canvas->outer_states, *state) ||
          vela_fail_memory(fault))) {
        canvas->lost_groups++;
        return;
    }
    if (!group)
        return;
    if (group->clipped)
        add_clip(state, group->clip, group->clip_radius);
    float scale = group->scale != 0 ? group->scale : 1;
    state->origin = vela_canvas_point(state, group->offset);
    state->right = vela_turn(
        state->right, (vela_vec2){cosf(group->rotation) * scale, sinf(group->rotation) * scale});
    state->scale *= fabsf(scale);
    state->opacity *= 1 - fminf(fmaxf(group->fade, 0), 1);
    int64_t order = (int64_t)state->order + group->order;
    state->order = (int32_t)VELA_MIN(VELA_MAX(order, INT32_MIN), INT32_MAX);
}

void vela_canvas_pop(vela_canvas *canvas)
{
    if (!vela_canvas_open(canvas, 0))
        return;
    if (canvas->lost_groups)
        canvas->lost_groups--;
    else if (canvas->outer_states.count)
        canvas->state = canvas->outer_states.items[--canvas->outer_states.count];
    else
        vela_error_set(vela_flat_fault(canvas->flat), VELA_ERROR_ARGUMENT,
                       "a group was popped that was not pushed");
}
