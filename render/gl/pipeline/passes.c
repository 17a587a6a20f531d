/* What a pass draws: a queue, or a program. */
#include "render/gl/particles/particles.h"

enum {
    VERTEX_BINDING,
    INSTANCE_BINDING,
};

typedef struct drawing {
    vela_gl *gl;
    const vela_gl_frame *frame;
    const vela_gl_step *step;
    vela_gl_choice choice;
    const vela_queue *queue;

    const vela_draw_state *state; /* Of the last call, or NULL. */
    GLuint commands, counters;    /* The buffers of the last call, or zero. */
    uint32_t side_view;
    uint32_t early_calls; /* Those drawn so far that await the late list. */
} drawing;

static void enable_if(vela_gl *gl, GLenum capability, bool enabled)
{
    (enabled ? gl->api.Enable : gl->api.Disable)(capability);
}

/* Goes over what a surface or a program has set. */
static void apply_depth_rules(vela_gl *gl, const vela_pass_desc *pass)
{
    static const GLenum tests[] = {[VELA_DEPTH_TEST_NEARER] = GL_GEQUAL,
                                   [VELA_DEPTH_TEST_EQUAL] = GL_EQUAL,
                                   [VELA_DEPTH_TEST_FARTHER] = GL_LESS,
                                   [VELA_DEPTH_TEST_ALWAYS] = GL_ALWAYS};
    if (pass->depth_test)
        gl->api.DepthFunc(tests[pass->depth_test]);
    if (pass->depth_write)
        gl->api.DepthMask(pass->depth_write == VELA_DEPTH_WRITE_ALWAYS);
}

static void bind_mesh_array(vela_gl *gl)
{
    const GladGLContext *api = &gl->api;
    api->BindVertexArray(gl->mesh_array);
    api->VertexArrayElementBuffer(gl->mesh_array, gl->buffers[VELA_GL_GEOMETRY].name);
    api->VertexBindingDivisor(INSTANCE_BINDING, 1);
    api->VertexAttribIFormat(VELA_INSTANCE_LOCATION, 2, GL_UNSIGNED_INT, 0);
    api->VertexAttribBinding(VELA_INSTANCE_LOCATION, INSTANCE_BINDING);
    api->EnableVertexAttribArray(VELA_INSTANCE_LOCATION);
}

static void set_channels(vela_gl *gl, uint32_t channels)
{
    const GladGLContext *api = &gl->api;
    GLuint offset = 0;
    for (vela_channel channel = 0; channel < VELA_CHANNEL_COUNT; channel++) {
        if (!(channels >> channel & 1)) {
            api->DisableVertexAttribArray(channel);
            continue;
        }
        uint32_t words = vela_channel_words(channel);
        if (channel == VELA_CHANNEL_JOINTS)
            api->VertexAttribIFormat(channel, 4, GL_UNSIGNED_SHORT, offset);
        else if (words == 1)
            api->VertexAttribFormat(channel, 4, GL_INT_2_10_10_10_REV, GL_TRUE, offset);
        else
            api->VertexAttribFormat(channel, (GLint)words, GL_FLOAT, GL_FALSE, offset);
        api->VertexAttribBinding(channel, VERTEX_BINDING);
        api->EnableVertexAttribArray(channel);
        offset += words * sizeof(uint32_t);
    }
    api->BindVertexBuffer(VERTEX_BINDING, gl->buffers[VELA_GL_GEOMETRY].name, 0, (GLsizei)offset);
}

void vela_gl_bind_vertices(vela_gl *gl, uint32_t channels)
{
    bind_mesh_array(gl);
    gl->api.DisableVertexAttribArray(VELA_INSTANCE_LOCATION);
    set_channels(gl, channels);
}

/* Puts resources in place of the texture assets that stand for them. */
static void bind_shown_resources(const drawing *d, const vela_draw_state *state)
{
    for (GLuint slot = 0; slot < VELA_MATERIAL_TEXTURES; slot++) {
        if (!state->textures[slot])
            continue;
        const vela_texture_record *record =
            vela_table_at(&d->frame->objects->catalog->textures, state->textures[slot]);
        GLuint name = vela_resources_shown_by(d->frame->graph->resources, record->asset);
        if (name)
            d->gl->api.BindTextureUnit(VELA_FIRST_MATERIAL_TEXTURE + slot, name);
    }
}

static bool bind_surface_needs(const drawing *d, const vela_gl_program *program, vela_error *error)
{
    vela_error fault;
    if (vela_gl_bind_needs(d->gl, d->step, program, &fault))
        return true;
    vela_error_prefix(
        &fault, "%s",
        vela_shading_effect(d->gl->shading, program->variant.effect)->current.program.name);
    return vela_gl_use_stand_in(d->gl, program, &fault, error);
}

static const vela_gl_program *use_state(const drawing *d, const vela_draw_state *state,
                                        vela_error *error)
{
    uint64_t features = d->choice.features;
    if (!(features & VELA_FEATURE_DEPTH_ONLY))
        return vela_gl_use_state(d->gl, state, features | d->frame->features, error);
    /* A built-in effect's depth owes nothing to how it looks, so one variant serves for many. */
    const uint64_t looks = (VELA_FEATURE_MASK - VELA_FEATURE_NORMALS) | VELA_FEATURE_UNSHADOWED;
    vela_draw_state plain = *state;
    if (!(state->features & VELA_FEATURE_MASK) &&
        !vela_shading_effect(d->gl->shading, state->effect)->name.asset.id)
        plain.features &= ~looks;
    return vela_gl_use_state(d->gl, &plain, features, error);
}

static bool set_state(drawing *d, const vela_draw_state *state, vela_error *error)
{
    vela_gl *gl = d->gl;
    const vela_gl_program *program = use_state(d, state, error);
    if (!program || !bind_surface_needs(d, program, error))
        return false;
    apply_depth_rules(gl, &d->step->step->work->pass);
    if (!d->state)
        bind_mesh_array(gl);
    if (!d->state || d->state->channels != state->channels)
        set_channels(gl, state->channels);

    if (d->frame->graph->resources->any_shown)
        bind_shown_resources(d, state);
    d->state = state;
    return true;
}

static bool shows_own_target(const vela_gl_frame *frame, const vela_draw_state *state)
{
    const uint32_t *own = frame->target_records;
    for (uint32_t form = 0; form < VELA_TEXTURE_FORM_COUNT; form++)
        for (uint32_t slot = 0; own[form] && slot < VELA_MATERIAL_TEXTURES; slot++)
            if (state->textures[slot] == own[form])
                return true;
    return false;
}

static bool is_drawn(const drawing *d, const vela_draw_state *state)
{
    /* A shadow owes nothing to such a texture, and its call may stand for other states. */
    bool only_casts =
        d->step->step->work->pass.from && d->choice.features & VELA_FEATURE_DEPTH_ONLY;
    if (!only_casts && shows_own_target(d->frame, state))
        return false;
    if (d->choice.features & VELA_FEATURE_DEPTH_ONLY && state->raster.depth != VELA_DEPTH_WRITE &&
        d->step->step->work->pass.depth_write != VELA_DEPTH_WRITE_ALWAYS)
        return false;
    return vela_gl_is_chosen(d->gl, &d->choice,
                             &vela_shading_effect(d->gl->shading, state->effect)->current,
                             state->features | d->frame->features);
}

static bool enter_call(drawing *d, const vela_draw_call *call, vela_error *error)
{
    if (d->queue != call->queue && !vela_gl_enter_pass(d->gl, call->queue->signature, error).id)
        return false;
    d->queue = call->queue;
    d->gl->api.FrontFace(call->mirrored ? GL_CW : GL_CCW);
    return set_state(d, call->state, error);
}

/* Mesa 22 heeds this buffer even in calls that are given their count, so it is never left bound. */
static void bind_counters(drawing *d, GLuint counters)
{
    if (d->counters != counters)
        d->gl->api.BindBuffer(GL_PARAMETER_BUFFER_ARB, counters);
    d->counters = counters;
}

static void bind_draws(drawing *d, vela_gl_buffer instances, vela_gl_buffer commands,
                       vela_gl_buffer counters)
{
    const GladGLContext *api = &d->gl->api;
    if (d->commands == commands.name)
        return;
    d->commands = commands.name;
    api->BindVertexBuffer(INSTANCE_BINDING, instances.name, 0, sizeof(vela_instance));
    api->BindBuffer(GL_DRAW_INDIRECT_BUFFER, commands.name);
    bind_counters(d, counters.name);
}

static void stop_drawing(drawing *d)
{
    bind_counters(d, 0);
    vela_gl_leave_surfaces(d->gl);
}

static GLenum mode_of(const vela_draw_call *call)
{
    static const GLenum modes[] = {
        [VELA_TRIANGLES] = GL_TRIANGLES, [VELA_LINES] = GL_LINES, [VELA_POINTS] = GL_POINTS};
    return modes[call->state->topology];
}

static const void *command_offset(size_t command)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    return (const void *)(command * sizeof(vela_draw_command));
}

static void submit_listed(drawing *d, const vela_draw_call *call)
{
    const vela_gl_buffer *buffers = d->gl->buffers;
    bool side = d->step->step->work->pass.from;
    bind_draws(d, buffers[side ? VELA_GL_SIDE_INSTANCES : VELA_GL_INSTANCES],
               buffers[side ? VELA_GL_SIDE_COMMANDS : VELA_GL_COMMANDS], (vela_gl_buffer){0});
    d->gl->api.MultiDrawElementsIndirect(mode_of(call), GL_UNSIGNED_INT,
                                         command_offset(call->first_command),
                                         (GLsizei)call->command_count, 0);
}

static void submit_built(drawing *d, const vela_draw_call *call, vela_gl_list_name name)
{
    const vela_gl_list *list = &d->gl->culling.lists[name];
    const vela_gl_round *round = &d->gl->culling.round;
    size_t view = d->side_view - list->views.first;
    if (!list->views.count)
        return;
    bind_draws(d, list->instances, list->commands, list->counters);
    d->gl->api.MultiDrawElementsIndirectCountARB(
        mode_of(call), GL_UNSIGNED_INT,
        command_offset(view * round->entry_count + call->first_command),
        (GLintptr)((view * round->call_count + call->counter - 1) * sizeof(uint32_t)),
        (GLsizei)call->command_count, 0);
}

static bool has_draws(const drawing *d, const vela_draw_call *call)
{
    return (!call->counter || d->gl->culling.sees_any) && is_drawn(d, call->state);
}

static bool draw_late(void *user, const vela_draw_call *call, vela_error *error)
{
    drawing *d = user;
    if (!d->early_calls || !call->counter || !vela_state_is_solid(call->state) ||
        !has_draws(d, call))
        return true;
    d->early_calls--;
    if (!enter_call(d, call, error))
        return false;
    submit_built(d, call, VELA_GL_LATE_LIST);
    return true;
}

/* Finds what the early list wrongly held back, and draws it for the calls that have gone by. */
static bool catch_up(drawing *d, vela_error *error)
{
    if (!d->early_calls)
        return true;
    d->queue = NULL;
    d->commands = 0;
    return vela_gl_cull_late(d->gl, d->step, error) &&
           vela_queues_draw(d->frame->queues, d->step->links.queue, draw_late, d, error);
}

/* A stage that picks some surfaces out, or draws only depth, has no particles. */
static bool draw_guests(drawing *d, const vela_draw_call *call, vela_error *error)
{
    if (d->choice.only.given || d->choice.features & VELA_FEATURE_DEPTH_ONLY)
        return true;
    bool ok = catch_up(d, error) &&
              vela_gl_draw_particles(d->gl, d->step,
                                     (vela_range){call->first_command, call->command_count},
                                     d->choice.features | d->frame->features, error);
    d->queue = NULL;
    d->state = NULL;
    return ok;
}

static bool draw_call(void *user, const vela_draw_call *call, vela_error *error)
{
    drawing *d = user;
    if (!call->state)
        return draw_guests(d, call, error);
    if (!has_draws(d, call))
        return true;
    bool solid = vela_state_is_solid(call->state);
    if ((!solid && !catch_up(d, error)) || !enter_call(d, call, error))
        return false;
    if (!call->counter) {
        submit_listed(d, call);
    } else if (d->step->step->work->pass.from) {
        submit_built(d, call, VELA_GL_SIDE_LIST);
    } else {
        submit_built(d, call, VELA_GL_FIRST_LIST);
        if (solid)
            submit_built(d, call, VELA_GL_LATE_LIST);
        d->early_calls += solid && d->gl->culling.late_pending;
    }
    return true;
}

static bool start_drawing(drawing *d, vela_error *error)
{
    const vela_gl_step *step = d->step;
    return vela_gl_choose(d->gl, &step->step->work->pass, !step->links.resources[VELA_PORT_COLORS],
                          &d->choice, error) &&
           vela_gl_define_reads(d->gl, step, &d->choice.features, error);
}

static bool draw_within_queue(drawing *d, const vela_draw_call *calls, vela_range range,
                              vela_error *error)
{
    for (uint32_t i = range.first; i < range.first + range.count; i++)
        if (vela_queues_hold(d->frame->queues, d->step->links.queue, calls[i].queue->number) &&
            !draw_call(d, &calls[i], error))
            return false;
    return true;
}

bool vela_gl_draw_side_view(vela_gl *gl, const vela_gl_step *step, uint32_t view, vela_error *error)
{
    const vela_side_views *side = &step->frame->shadows->side;
    const vela_menu *menu = step->frame->menu;
    vela_grouping by = step->links.resources[VELA_PORT_COLORS] ? VELA_BY_STATE : VELA_BY_DEPTH;
    drawing d = {gl, step->frame, step, .side_view = view};
    bool ok = vela_gl_cull_side_view(gl, step->frame, view, by, error) &&
              start_drawing(&d, error) &&
              (!menu || draw_within_queue(&d, menu->calls[by].items,
                                          (vela_range){0, menu->calls[by].count}, error)) &&
              draw_within_queue(&d, side->calls.items, side->views.items[view].calls, error);
    stop_drawing(&d);
    return ok;
}

bool vela_gl_draw_queue(vela_gl *gl, const vela_gl_step *step, vela_error *error)
{
    const vela_gl_frame *frame = step->frame;
    drawing d = {gl, frame, step};
    bool ok = start_drawing(&d, error) &&
              vela_queues_draw(frame->queues, step->links.queue, draw_call, &d, error) &&
              catch_up(&d, error);
    stop_drawing(&d);
    return ok;
}

static vela_effect_name effect_of(const vela_pass_desc *pass)
{
    vela_effect_name name = {pass->program};
    if (pass->builtin_program)
        snprintf(name.builtin, sizeof name.builtin, "vela/%s.shader", pass->builtin_program);
    return name;
}

static const vela_gl_program *use_program(vela_gl *gl, const vela_pass_desc *pass,
                                          uint64_t features, vela_error *error)
{
    vela_gl_choice choice;
    if (!vela_gl_choose(gl, pass, false, &choice, error) ||
        !vela_gl_enter_pass(gl, pass->name, error).id)
        return NULL;
    const vela_gl_program *used =
        vela_gl_use_effect(gl, effect_of(pass), features | choice.features, error);
    if (!used)
        return NULL;
    const vela_program *program =
        &vela_shading_effect(gl->shading, used->variant.effect)->current.program;
    bool computes = program->kind == VELA_PROGRAM_COMPUTE;
    if (computes == (pass->kind == VELA_PASS_COMPUTE))
        return used;
    vela_error_set(error, VELA_ERROR_ARGUMENT, "%s is for a %s pass", program->name,
                   computes ? "compute" : "raster");
    return NULL;
}

void vela_gl_set_pipeline(vela_gl *gl, const vela_pipeline *pipeline, bool on_trial)
{
    gl->pipeline = pipeline;
    gl->pipeline_on_trial = on_trial;
}

bool vela_gl_check_program(vela_gl *gl, const vela_pass_desc *pass, uint64_t features,
                           vela_error *error)
{
    vela_effect_name name = effect_of(pass);
    if (!pass->builtin_program && !pass->program.id)
        return true;
    /* Until there is a view, it would be the wrong variant, and only slow the start. */
    if (pass->builtin_program && !gl->samples)
        return vela_shading_find_effect(gl->shading, &name, error);
    const vela_gl_program *program = use_program(gl, pass, features, error);
    gl->api.UseProgram(0);
    if (!program || vela_gl_check_needs(gl, pass, program, NULL))
        return program;
    /* A reloaded program may be waiting for this very pipeline. */
    uint32_t effect = program->variant.effect;
    return vela_shading_effect(gl->shading, effect)->candidate.program.name
               ? vela_gl_check_candidate(gl, effect, error)
               : vela_gl_check_needs(gl, pass, program, error);
}

static void dispatch(vela_gl *gl, const vela_gl_step *step, const vela_gl_program *program)
{
    const vela_pass_desc *pass = &step->step->work->pass;
    const vela_resource *first = step->links.resources[VELA_PORT_WRITES];
    GLuint threads[3] = {step->width, step->height, first ? vela_layer_count(&first->shape) : 1};
    GLuint groups[3];
    for (int axis = 0; axis < 3; axis++) {
        GLuint size = (GLuint)program->group_size[axis];
        groups[axis] =
            pass->groups[0] ? VELA_MAX(pass->groups[axis], 1) : (threads[axis] + size - 1) / size;
    }
    gl->api.DispatchCompute(groups[0], groups[1], groups[2]);
}

bool vela_gl_run_program(vela_gl *gl, const vela_gl_step *step, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    const vela_pass_desc *pass = &step->step->work->pass;
    uint64_t features = step->frame->features;
    if (!vela_gl_define_reads(gl, step, &features, error))
        return false;
    const vela_gl_program *program = use_program(gl, pass, features, error);
    if (!program || !vela_gl_bind_needs(gl, step, program, error))
        return false;
    if (pass->kind == VELA_PASS_COMPUTE) {
        dispatch(gl, step, program);
        return true;
    }
    api->Disable(GL_CULL_FACE);
    enable_if(gl, GL_BLEND, pass->blend != VELA_PASS_REPLACES);
    api->BlendFunc(GL_ONE, pass->blend == VELA_PASS_ADDS ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    api->DepthMask(GL_FALSE);
    apply_depth_rules(gl, pass);
    api->BindVertexArray(gl->empty_array);
    api->DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}
