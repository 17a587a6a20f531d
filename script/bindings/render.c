/* Shader values, the view, and the way between pixels and the world. None of it calls OpenGL. */
#include <vela/camera.h>
#include <vela/effect.h>

#include "script/bindings/bindings.h"

#define VIEW vela_app_view(call->scripts->desc.app)
#define AREA vela_renderer_canvas_area(call->scripts->renderer)

static uint32_t float_count(const vela_script_value *array)
{
    return script_whole((double)array->bytes.size / sizeof(float));
}

BINDING(set_value)
{
    return vela_binding_needs_app(call, error) &&
           vela_renderer_set_value(call->scripts->renderer, ARGUMENT(0, text),
                                   ARGUMENT(1, bytes).data, float_count(&call->arguments[1]),
                                   error);
}

BINDING(get_value)
{
    if (!vela_binding_needs_app(call, error))
        return false;
    const vela_renderer *renderer = call->scripts->renderer;
    uint32_t count = vela_renderer_value(renderer, ARGUMENT(0, text), NULL, 0);
    float *numbers = vela_script_allocate(call, count * sizeof *numbers, error);
    if (numbers)
        vela_renderer_value(renderer, ARGUMENT(0, text), numbers, count);
    call->result.bytes.data = numbers;
    call->result.bytes.size = count * sizeof *numbers;
    return numbers;
}

BINDING(set_node_value)
{
    return vela_node_set_value(SCENE, ARGUMENT(0, node), ARGUMENT(1, text), ARGUMENT(2, bytes).data,
                               float_count(&call->arguments[2]), error);
}

BINDING(size)
{
    if (!vela_binding_needs_app(call, error))
        return false;
    call->result.vec3 = (vela_vec3){AREA.width, AREA.height};
    return true;
}

BINDING(set_sky)
{
    if (!vela_binding_needs_app(call, error))
        return false;
    VIEW->sky = ARGUMENT(0, asset);
    return true;
}

BINDING(set_background)
{
    if (!vela_binding_needs_app(call, error))
        return false;
    VIEW->background = (vela_optional_color){ARGUMENT(0, boolean), ARGUMENT(1, vec3)};
    return true;
}

BINDING(ray_at)
{
    if (!vela_binding_needs_app(call, error))
        return false;
    vela_camera_ray ray = {0};
    vela_vec2 pixel = {AREA.x + ARGUMENT(1, vec3).x, AREA.y + ARGUMENT(1, vec3).y};
    call->result.boolean = vela_camera_ray_at(SCENE, ARGUMENT(0, node), VIEW, pixel, &ray);
    return vela_binding_fill(&call->arguments[2], &ray, sizeof ray, error);
}

/* The third number says whether the camera sees the point. */
BINDING(pixel_of)
{
    if (!vela_binding_needs_app(call, error))
        return false;
    vela_vec2 pixel = {0};
    bool seen = vela_camera_pixel_of(SCENE, ARGUMENT(0, node), VIEW, ARGUMENT(1, vec3), &pixel);
    call->result.vec3 = (vela_vec3){pixel.x - AREA.x, pixel.y - AREA.y, seen};
    return true;
}

static const vela_script_function FUNCTIONS[] = {
    {"setValue(text, bytes)", set_value, VELA_CALL_IN_PLACE},
    {"value(text): bytes", get_value, VELA_CALL_IN_PLACE},
    {"setNodeValue(node, text, bytes)", set_node_value},
    {"size(): vec3", size, VELA_CALL_IN_PLACE},
    {"setSky(asset)", set_sky, VELA_CALL_IN_PLACE},
    {"setBackground(boolean, vec3)", set_background, VELA_CALL_IN_PLACE},
    {"rayAt(node, vec3, bytes): boolean", ray_at, VELA_CALL_IN_PLACE},
    {"pixelOf(node, vec3): vec3", pixel_of, VELA_CALL_IN_PLACE},
};

const vela_script_module vela_render_bindings = MODULE("vela/render", FUNCTIONS);
