/* Sends the GPU what changed, and what only this frame needs. */
#include "render/gl/gl.h"

#include <string.h>

/* As Frame in frame.glsl. */
typedef struct vela_frame_values {
    vela_mat4 projection;
    vela_vec3 eye;
    uint32_t directional_light_count;
    vela_vec3 back;
    uint32_t orthographic;
    vela_vec3 right_edge;
    uint32_t light_count;
    vela_vec3 top_edge;
    uint32_t samples;
    vela_vec4 background;
    vela_vec4 ambient[VELA_HARMONICS];
} vela_frame_values;

static vela_vec4 opaque(vela_optional_color optional)
{
    vela_vec3 color = optional.color;
    return optional.enabled ? (vela_vec4){color.x, color.y, color.z, 1} : (vela_vec4){0};
}

bool vela_gl_upload_view(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    if (!vela_gl_bind_sky(gl, error))
        return false;
    const vela_viewpoint *viewpoint = frame->viewpoint;
    vela_frame_values values = {
        .projection = viewpoint->projection,
        .eye = viewpoint->eye,
        .back = viewpoint->back,
        .orthographic = viewpoint->orthographic,
        .right_edge = vela_vec3_scale(viewpoint->right, viewpoint->spread.x),
        .top_edge = vela_vec3_scale(viewpoint->up, viewpoint->spread.y),
        .directional_light_count = frame->lights->directional_count,
        .light_count = frame->lights->values.count,
        .samples = frame->view->samples,
        .background = opaque(frame->view->background),
        .ambient = {opaque(frame->view->ambient)},
    };
    if (!frame->view->ambient.enabled)
        memcpy(values.ambient, gl->sky_harmonics, sizeof values.ambient);
    return vela_gl_fill(gl, VELA_GL_FRAME, &values, sizeof values, error);
}

#define fill_from(gl, role, array, error)                                                          \
    vela_gl_fill(gl, role, (array).items, (array).count * sizeof *(array).items, error)

bool vela_gl_upload_scene(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    return vela_gl_upload_content(gl, frame->objects->catalog, error) &&
           vela_gl_upload_worlds(gl, frame->objects, frame->jobs, error);
}

bool vela_gl_upload_visible(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    return fill_from(gl, VELA_GL_LIGHTS, frame->lights->values, error) &&
           fill_from(gl, VELA_GL_INSTANCES, frame->visible->instances, error) &&
           fill_from(gl, VELA_GL_COMMANDS, frame->queues->commands, error);
}

bool vela_gl_bind_frame(vela_gl *gl, vela_error *error)
{
    if (!vela_gl_bind_sky(gl, error))
        return false;
    vela_gl_bind_storage(gl, VELA_WORLDS_BUFFER, VELA_GL_WORLDS);
    vela_gl_bind_storage(gl, VELA_MATERIALS_BUFFER, VELA_GL_MATERIALS);
    vela_gl_bind_storage(gl, VELA_LIGHTS_BUFFER, VELA_GL_LIGHTS);
    gl->api.BindBufferBase(GL_UNIFORM_BUFFER, VELA_FRAME_BLOCK, gl->buffers[VELA_GL_FRAME].name);
    gl->api.BindBuffer(GL_DRAW_INDIRECT_BUFFER, gl->buffers[VELA_GL_COMMANDS].name);
    return true;
}
