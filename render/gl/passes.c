/* What a pass draws: a queue, or a program. */
#include "render/gl/gl.h"

enum {
    VERTEX_BINDING,
    INSTANCE_BINDING,
};

typedef struct drawing {
    vela_gl *gl;
    const vela_gl_frame *frame;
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

/* Puts resources in place of the texture assets that stand for them. */
static void bind_shown_resources(const drawing *d, const vela_draw_state *state)
{
    for (GLuint slot = 0; slot < VELA_SLOT_COUNT; slot++) {
        if (!state->textures[slot])
            continue;
        const vela_texture_record *record =
            vela_table_at(&d->frame->objects->catalog->textures, state->textures[slot]);
        GLuint name = vela_resources_shown_by(d->frame->graph->resources, record->asset);
        if (name)
            d->gl->api.BindTextureUnit(VELA_SLOT_TEXTURES + slot, name);
    }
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
    if (d->frame->graph->resources->any_shown)
        bind_shown_resources(d, state);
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

bool vela_gl_draw_queue(vela_gl *gl, const vela_gl_step *step, vela_error *error)
{
    const vela_gl_frame *frame = step->frame;
    drawing d = {gl, frame, VELA_SHADER_SURFACE,
                 frame->features & vela_builtin_view_features(VELA_SHADER_SURFACE)};
    gl->api.BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return vela_queues_draw(frame->queues, step->links.queue, draw_call, &d, error);
}

static bool find_shader(const vela_pass_desc *pass, vela_builtin_shader *shader, vela_error *error)
{
    const char *name = pass->builtin_program ? pass->builtin_program : "";
    *shader = strcmp(name, "sky") ? VELA_SHADER_RESOLVE : VELA_SHADER_SKY;
    return *shader == VELA_SHADER_SKY || !strcmp(name, "resolve") ||
           vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no built-in program '%s'", name);
}

bool vela_gl_check_program(vela_gl *gl, const vela_pipeline *pipeline, const vela_pass_desc *pass,
                           vela_error *error)
{
    (void)gl, (void)pipeline;
    vela_builtin_shader shader;
    return !(pass->builtin_program || pass->program.id) || find_shader(pass, &shader, error);
}

bool vela_gl_run_program(vela_gl *gl, const vela_gl_step *step, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    const vela_pass_desc *pass = &step->step->work->pass;
    vela_builtin_shader shader;
    if (!find_shader(pass, &shader, error) ||
        !vela_gl_use_shader(gl, shader, step->frame->features & vela_builtin_view_features(shader),
                            error))
        return false;
    for (GLuint i = 0; i < VELA_MAX_PASS_READS; i++)
        if (step->links.resources[VELA_PORT_READS + i])
            api->BindTextureUnit(VELA_PASS_TEXTURES + i,
                                 step->links.resources[VELA_PORT_READS + i]->gl_name);
    api->Disable(GL_CULL_FACE);
    enable_if(gl, GL_BLEND, pass->blend != VELA_PASS_REPLACES);
    api->BlendFunc(GL_ONE, pass->blend == VELA_PASS_ADDS ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    api->DepthMask(GL_FALSE);
    api->BindVertexArray(gl->empty_array);
    api->DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}
