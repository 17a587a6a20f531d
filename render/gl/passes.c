/* Runs the steps of a plan. */
#include "render/gl/gl.h"

enum {
    VERTEX_BINDING,
    INSTANCE_BINDING,
};

typedef struct drawing {
    vela_gl *gl;
    vela_builtin_shader shader;
    uint32_t view_features;
    const vela_draw_state *state; /* Of the last call, or NULL. */
} drawing;

static void enable_if(vela_gl *gl, GLenum capability, bool enabled)
{
    (enabled ? gl->api.Enable : gl->api.Disable)(capability);
}

static void bind_mesh_array(vela_gl *gl)
{
    const GladGLContext *api = &gl->api;
    api->BindVertexArray(gl->mesh_array);
    api->VertexArrayElementBuffer(gl->mesh_array, gl->buffers[VELA_GL_GEOMETRY].name);
    api->BindVertexBuffer(INSTANCE_BINDING, gl->buffers[VELA_GL_INSTANCES].name, 0,
                          sizeof(vela_instance));
    api->VertexBindingDivisor(INSTANCE_BINDING, 1);
    api->VertexAttribIFormat(VELA_INSTANCE_LOCATION, 2, GL_UNSIGNED_INT, 0);
    api->VertexAttribBinding(VELA_INSTANCE_LOCATION, INSTANCE_BINDING);
    api->EnableVertexAttribArray(VELA_INSTANCE_LOCATION);
}

static void set_channels(vela_gl *gl, uint8_t channels)
{
    const GladGLContext *api = &gl->api;
    GLuint offset = 0;
    for (vela_channel channel = 0; channel < VELA_CHANNEL_COUNT; channel++) {
        if (!(channels >> channel & 1)) {
            api->DisableVertexAttribArray(channel);
            continue;
        }
        uint32_t words = vela_channel_words(channel);
        if (words == 1)
            api->VertexAttribFormat(channel, 4, GL_INT_2_10_10_10_REV, GL_TRUE, offset);
        else
            api->VertexAttribFormat(channel, (GLint)words, GL_FLOAT, GL_FALSE, offset);
        api->VertexAttribBinding(channel, VERTEX_BINDING);
        api->EnableVertexAttribArray(channel);
        offset += words * sizeof(uint32_t);
    }
    api->BindVertexBuffer(VERTEX_BINDING, gl->buffers[VELA_GL_GEOMETRY].name, 0, (GLsizei)offset);
}

static bool set_state(drawing *d, const vela_draw_state *state, vela_error *error)
{
    vela_gl *gl = d->gl;
    if (!d->state || d->state->features != state->features) {
        if (!vela_gl_use_shader(gl, d->shader, state->features | d->view_features, error))
            return false;
        enable_if(gl, GL_CULL_FACE, !(state->features & VELA_FEATURE_DOUBLE_SIDED));
        enable_if(gl, GL_BLEND, state->features & VELA_FEATURE_BLEND);
        gl->api.DepthMask(!(state->features & VELA_FEATURE_BLEND));
    }
    if (!d->state)
        bind_mesh_array(gl);
    if (!d->state || d->state->channels != state->channels)
        set_channels(gl, state->channels);
    vela_gl_bind_slots(gl, state);
    d->state = state;
    return true;
}

static bool draw_call(void *user, const vela_draw_call *call, vela_error *error)
{
    static const GLenum modes[] = {
        [VELA_TRIANGLES] = GL_TRIANGLES, [VELA_LINES] = GL_LINES, [VELA_POINTS] = GL_POINTS};
    drawing *d = user;
    if (!set_state(d, call->state, error))
        return false;
    d->gl->api.FrontFace(call->mirrored ? GL_CW : GL_CCW);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    const void *offset = (const void *)(call->first_command * sizeof(vela_draw_command));
    d->gl->api.MultiDrawElementsIndirect(modes[call->state->topology], GL_UNSIGNED_INT, offset,
                                         (GLsizei)call->command_count, 0);
    return true;
}

static bool shade_screen(const drawing *d, vela_error *error)
{
    const GladGLContext *api = &d->gl->api;
    if (!vela_gl_use_shader(d->gl, d->shader, d->view_features, error))
        return false;
    api->Disable(GL_CULL_FACE);
    api->Disable(GL_BLEND);
    api->DepthMask(GL_FALSE);
    api->BindVertexArray(d->gl->empty_array);
    api->DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

static void load_targets(vela_gl *gl, const vela_gl_frame *frame, const vela_step *step)
{
    /* The background goes under the light once that is resolved, but straight into a picture. */
    uint32_t color = step->writes[VELA_ATTACH_COLOR];
    vela_vec3 background = frame->view->background.color;
    if (step->clears[VELA_ATTACH_COLOR] && step->pass.kind == VELA_PASS_QUEUE)
        gl->api.ClearBufferfv(GL_COLOR, 0,
                              frame->plan->targets.items[color - 1].format == VELA_TARGET_SRGB
                                  ? (GLfloat[]){background.x, background.y, background.z, 1}
                                  : (GLfloat[4]){0});
    if (step->clears[VELA_ATTACH_DEPTH]) {
        gl->api.DepthMask(GL_TRUE);
        gl->api.ClearBufferfv(GL_DEPTH, 0, &(GLfloat){0});
    }
    for (GLuint i = 0; i < VELA_MOST_READS && step->reads[i]; i++)
        gl->api.BindTextureUnit(VELA_PASS_TEXTURES + i, gl->targets.textures.items[step->reads[i]]);
}

static bool draw_step(vela_gl *gl, const vela_gl_frame *frame, const vela_step *step,
                      GLuint framebuffer, vela_error *error)
{
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    const vela_pass *pass = &step->pass;
    gl->api.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->api.Enable(GL_FRAMEBUFFER_SRGB);
    load_targets(gl, frame, step);
    drawing d = {gl, pass->shader, frame->features & vela_builtin_view_features(pass->shader)};
    bool ok = pass->kind == VELA_PASS_QUEUE
                  ? vela_queues_draw(frame->queues, pass->queue, draw_call, &d, error)
                  : shade_screen(&d, error);
    for (int i = 0; i < VELA_ATTACHMENT_COUNT; i++)
        if (step->discards[i])
            gl->api.InvalidateFramebuffer(GL_FRAMEBUFFER, 1, &attachments[i]);
    return ok;
}

/* The bytes are sRGB already, whatever the window says that it holds. */
static void copy_to_window(vela_gl *gl, GLuint framebuffer)
{
    GLint width = (GLint)gl->targets.width, height = (GLint)gl->targets.height;
    gl->api.Disable(GL_FRAMEBUFFER_SRGB);
    /* Mesa resizes a window's buffers only while they are bound. */
    gl->api.BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl->api.BlitNamedFramebuffer(framebuffer, 0, 0, 0, width, height, 0, 0, width, height,
                                 GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static bool run_step(vela_gl *gl, const vela_gl_frame *frame, uint32_t position, vela_error *error)
{
    const vela_step *step = &frame->plan->steps.items[position];
    GLuint framebuffer = gl->targets.framebuffers.items[position];
    bool ok = true;
    gl->api.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, position, -1, step->pass.name);
    if (step->pass.kind == VELA_STEP_COPY)
        copy_to_window(gl, framebuffer);
    else
        ok = draw_step(gl, frame, step, framebuffer, error);
    gl->api.PopDebugGroup();
    return ok || vela_error_prefix(error, "pass %s", step->pass.name);
}

static void begin_frame(vela_gl *gl)
{
    const GladGLContext *api = &gl->api;
    api->Viewport(0, 0, (GLsizei)gl->targets.width, (GLsizei)gl->targets.height);
    api->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    api->Enable(GL_DEPTH_TEST);
    api->DepthFunc(GL_GEQUAL);
    api->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    api->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    api->PointSize(2);
}

/* Goes back to OpenGL's defaults, for a game that draws something of its own afterwards. */
static void end_frame(vela_gl *gl)
{
    const GladGLContext *api = &gl->api;
    api->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    api->Disable(GL_DEPTH_TEST);
    api->Disable(GL_CULL_FACE);
    api->Disable(GL_BLEND);
    api->Disable(GL_FRAMEBUFFER_SRGB);
    api->DepthFunc(GL_LESS);
    api->DepthMask(GL_TRUE);
    api->FrontFace(GL_CCW);
    api->BindSamplers(VELA_SLOT_TEXTURES, VELA_SLOT_COUNT, NULL);
    api->BindVertexArray(0);
    api->UseProgram(0);
    api->BindFramebuffer(GL_FRAMEBUFFER, 0);
}

bool vela_gl_draw(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    bool ok = vela_gl_prepare_targets(gl, frame, error) &&
              vela_gl_upload_content(gl, frame->objects->catalog, error) &&
              vela_gl_bind_sky(gl, error) && vela_gl_upload_buffers(gl, frame, error);
    begin_frame(gl);
    for (uint32_t i = 0; ok && i < frame->plan->steps.count; i++)
        ok = run_step(gl, frame, i, error);
    end_frame(gl);
    return ok;
}
