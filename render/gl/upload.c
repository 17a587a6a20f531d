/* Sends the GPU what changed, and what only this frame needs. */
#include "render/gl/gl.h"

#include "base/containers/hash.h"

#include <math.h>

static vela_vec4 opaque(vela_optional_color optional)
{
    vela_vec3 color = optional.color;
    return optional.enabled ? (vela_vec4){color.x, color.y, color.z, 1} : (vela_vec4){0};
}

/* The same time gives the same picture. */
static vela_vec4 random_at(double time)
{
    uint64_t bits = vela_hash_bytes(&time, sizeof time);
    return (vela_vec4){(float)(uint16_t)bits * 0x1p-16f, (float)(uint16_t)(bits >> 16) * 0x1p-16f,
                       (float)(uint16_t)(bits >> 32) * 0x1p-16f, (float)(bits >> 48) * 0x1p-16f};
}

static vela_mat4 view_of(const vela_viewpoint *viewpoint)
{
    vela_vec3 r = viewpoint->right, u = viewpoint->up, b = viewpoint->back, eye = viewpoint->eye;
    return (vela_mat4){
        {{r.x, u.x, b.x, 0},
         {r.y, u.y, b.y, 0},
         {r.z, u.z, b.z, 0},
         {-vela_vec3_dot(r, eye), -vela_vec3_dot(u, eye), -vela_vec3_dot(b, eye), 1}}};
}

bool vela_gl_set_projection(vela_gl *gl, const vela_viewpoint *camera, const vela_mat4 *projection,
                            vela_error *error)
{
    vela_vec3 r = camera->right, u = camera->up, b = camera->back;
    vela_mat4 unturn = {{{r.x, r.y, r.z, 0}, {u.x, u.y, u.z, 0}, {b.x, b.y, b.z, 0}, {0, 0, 0, 1}}};
    vela_mat4 lens = vela_mat4_multiply(projection, &unturn);
    vela_values *values = &gl->shading->values;
    return vela_values_set(values, "/vela/eye_to_clip", (const float *)projection, 16, 0, error) &&
           vela_values_set(values, "/vela/projection", (const float *)&lens, 16, 0, error);
}

bool vela_gl_upload_view(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    const vela_view *view = frame->view;
    const vela_viewpoint *viewpoint = frame->viewpoint;
    vela_mat4 from_world = view_of(viewpoint);

    const struct {
        const char *path;
        const void *numbers;
        uint32_t count;
    } values[] = {
        {"/vela/view", &from_world, 16},
        {"/vela/eye", &viewpoint->eye, 3},
        {"/vela/back", &viewpoint->back, 3},
        {"/vela/right_edge", (vela_vec3[]){vela_vec3_scale(viewpoint->right, viewpoint->spread.x)},
         3},
        {"/vela/top_edge", (vela_vec3[]){vela_vec3_scale(viewpoint->up, viewpoint->spread.y)}, 3},
        {"/vela/orthographic", &(float){viewpoint->orthographic}, 1},
        {"/vela/samples", &(float){(float)view->samples}, 1},
        {"/vela/background", (vela_vec4[]){opaque(view->background)}, 4},
        {"/vela/exposure", &(float){exp2f(view->exposure)}, 1},
        {"/vela/bloom", &view->bloom, 1},
        {"/vela/directional_light_count", &(float){(float)frame->lights->directional_count}, 1},
        {"/vela/light_count", &(float){(float)frame->lights->values.count}, 1},
        {"/vela/light_depths", &frame->lights->depths, 2},
        {"/vela/fog/density", &view->fog.density, 1},
        {"/vela/fog/color",
         (vela_vec4[]){opaque(view->fog.color.enabled ? view->fog.color : view->background)}, 4},
        {"/vela/fog/start", &view->fog.start, 1},
        {"/vela/fog/height", &view->fog.height, 1},
        {"/vela/fog/falloff", &view->fog.falloff, 1},
        {"/vela/time", &(float){(float)view->time}, 1},
        {"/vela/sin_time", &(float){(float)sin(view->time)}, 1},
        {"/vela/cos_time", &(float){(float)cos(view->time)}, 1},
        {"/vela/random", (vela_vec4[]){random_at(view->time)}, 4},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(values); i++)
        if (!vela_values_set(&gl->shading->values, values[i].path, values[i].numbers,
                             values[i].count, 0, error))
            return false;
    return vela_gl_set_projection(gl, viewpoint, &viewpoint->projection, error);
}

bool vela_gl_upload_scene(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    gl->culling.used_timers = 0;
    return vela_gl_upload_content(gl, frame->objects->catalog, error) &&
           vela_gl_upload_poses(gl, &frame->objects->poses, error) &&
           vela_gl_upload_worlds(gl, frame, error) &&
           (!frame->menu || vela_gl_upload_menu(gl, frame, error));
}

static bool upload_shadows(vela_gl *gl, const vela_shadows *shadows, vela_error *error)
{
    const vela_side_views *side = &shadows->side;
    return vela_gl_reserve(gl, VELA_GL_SHADOW_MAPS, sizeof shadows->maps, error) &&
           (!side->views.count ||
            (vela_gl_fill(gl, VELA_GL_SHADOW_MAPS, shadows->maps,
                          side->views.count * sizeof *shadows->maps, error) &&
             vela_gl_fill_from(gl, VELA_GL_SIDE_INSTANCES, side->instances, error) &&
             vela_gl_fill_from(gl, VELA_GL_SIDE_COMMANDS, side->commands, error)));
}

bool vela_gl_upload_visible(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    gl->samples = frame->graph->cameras.items->size.samples;
    return vela_gl_fill_from(gl, VELA_GL_LIGHTS, frame->lights->values, error) &&
           upload_shadows(gl, frame->shadows, error) &&
           vela_gl_fill_from(gl, VELA_GL_INSTANCES, frame->visible->instances, error) &&
           vela_gl_fill_from(gl, VELA_GL_COMMANDS, frame->queues->commands, error) &&
           vela_gl_cull_camera(gl, frame, error);
}

bool vela_gl_bind_frame(vela_gl *gl, vela_error *error)
{
    (void)error;
    vela_gl_bind_sky(gl);
    vela_gl_bind_storage(gl, gl->shading->worlds_binding, VELA_GL_WORLDS);
    vela_gl_bind_poses(gl);

    vela_gl_bind_storage(gl, gl->shading->lights_binding, VELA_GL_LIGHTS);

    gl->api.BindBufferBase(GL_UNIFORM_BUFFER, gl->shading->shadows_binding,
                           gl->buffers[VELA_GL_SHADOW_MAPS].name);
    return true;
}
