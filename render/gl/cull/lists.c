/* Has compute shaders turn the menu into the instances and commands of some views. Every list has
 * room for all to be in view, so the CPU never needs to know what was. */
#include "render/gl/gl.h"

enum {
    MARK_RECORD = 1 + VELA_GL_CULL_GROUP / 32, /* Words. */
    SIDE_LIST_BYTES = 64 << 20,                /* Unless one view needs more. */
};

static const vela_gl_buffer *buffer_named(const vela_gl *gl, const vela_gl_list *list,
                                          const char *name)
{
    const vela_gl_history *history = &gl->culling.histories.items[gl->culling.camera];
    const struct {
        const char *name;
        const vela_gl_buffer *buffer;
    } buffers[] = {
        {"Round", &list->round},
        {"Marks", &gl->buffers[VELA_GL_MARKS]},
        {"Instances", &list->instances},
        {"Commands", &list->commands},
        {"Counters", &list->counters},
        {"History", &history->objects},
        {"ClusterHistory", &history->clusters},
        {"Seats", &gl->buffers[VELA_GL_SEATS]},
        {"Records", &gl->buffers[VELA_GL_RECORDS]},
        {"Worlds", &gl->buffers[VELA_GL_WORLDS]},
        {"Batches", &gl->buffers[VELA_GL_BATCHES]},
        {"Spans", &gl->buffers[VELA_GL_SPANS]},
        {"Clusters", &gl->buffers[VELA_GL_CLUSTERS]},
        {"Pyramid", &gl->buffers[VELA_GL_PYRAMID]},
        {"Totals", &gl->buffers[VELA_GL_TOTALS]},
    };
    size_t i = 0;
    while (i + 1 < VELA_COUNT_OF(buffers) && strcmp(buffers[i].name, name) != 0)
        i++;
    return buffers[i].buffer;
}

const vela_gl_program *vela_gl_use_culling(vela_gl *gl, const char *name, uint64_t features,
                                           const vela_gl_list *list, vela_error *error)
{
    char pass[32];
    vela_effect_name effect = {0};
    snprintf(pass, sizeof pass, "vela_cull_%s", name);
    snprintf(effect.builtin, sizeof effect.builtin, "vela/cull_%s.comp", name);
    const vela_gl_program *program = vela_gl_enter_pass(gl, pass, error).id
                                         ? vela_gl_use_effect(gl, effect, features, error)
                                         : NULL;
    for (uint32_t i = 0; program && i < program->bindings.count; i++) {
        const vela_gl_program_binding *need = &program->bindings.items[i];
        if (need->kind == VELA_UNIFORM_STORAGE)
            gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, need->number,
                                   buffer_named(gl, list, need->name)->name);
    }
    return program;
}

static uint32_t groups_for(uint32_t threads)
{
    return (threads + VELA_GL_CULL_GROUP - 1) / VELA_GL_CULL_GROUP;
}

static size_t seat_mark_words(const vela_gl_round *round)
{
    return (size_t)round->kind_count * (round->seat_groups + 1) * MARK_RECORD;
}

static size_t mark_bytes(const vela_gl_round *round)
{
    return (seat_mark_words(round) + (size_t)2 * (round->entry_groups + 1) * MARK_RECORD) *
           sizeof(uint32_t);
}

static bool make_room(vela_gl *gl, vela_gl_list *list, size_t views, vela_error *error)
{
    const vela_gl_round *round = &gl->culling.round;
    return vela_gl_grow(gl, &list->round, VELA_GL_ROUND, sizeof *round, error) &&
           vela_gl_reserve(gl, VELA_GL_MARKS, views * mark_bytes(round), error) &&
           vela_gl_grow(gl, &list->instances, VELA_GL_BUILT_INSTANCES,
                        views * round->instance_room * sizeof(vela_instance), error) &&
           vela_gl_grow(gl, &list->commands, VELA_GL_BUILT_COMMANDS,
                        views * round->entry_count * sizeof(vela_draw_command), error) &&
           vela_gl_grow(gl, &list->counters, VELA_GL_BUILT_COMMANDS,
                        views * round->call_count * sizeof(uint32_t), error);
}

/* Each step reads what the one before wrote. `of_entries` is for the scan, and otherwise negative.
 */
static bool run_step(vela_gl *gl, const vela_gl_list *list, const char *name, uint32_t groups,
                     int of_entries, uint32_t views, vela_error *error)
{
    if (!vela_gl_use_culling(gl, name, 0, list, error))
        return false;
    if (of_entries >= 0)
        gl->api.Uniform1ui(0, (GLuint)of_entries);
    gl->api.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    gl->api.DispatchCompute(groups, views, 1);
    return true;
}

static bool run_steps(vela_gl *gl, const vela_gl_frame *frame, vela_gl_list_name name,
                      uint32_t views, vela_error *error)
{
    const vela_gl_round *round = &gl->culling.round;
    const vela_gl_list *list = &gl->culling.lists[name];
    uint32_t timer = VELA_GL_TIMERS_OF_LIST * name;
    GLuint timing = vela_gl_time_culling(gl, frame, timer);
    bool ok = run_step(gl, list, "objects", round->seat_groups, -1, views, error);
    vela_gl_stop_timer(gl, timing);

    timing = vela_gl_time_culling(gl, frame, timer + 1);
    ok = ok && run_step(gl, list, "scan", round->kind_count, 0, views, error) &&
         run_step(gl, list, "instances", round->seat_groups, -1, views, error);
    vela_gl_stop_timer(gl, timing);

    timing = vela_gl_time_culling(gl, frame, timer + 2);
    ok = ok && run_step(gl, list, "entries", round->entry_groups, -1, views, error) &&
         run_step(gl, list, "scan", 1, 1, views, error) &&
         run_step(gl, list, "commands", round->entry_groups, -1, views, error);
    gl->api.MemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    vela_gl_stop_timer(gl, timing);
    gl->api.UseProgram(0);
    return ok;
}

/* The round has the sights of `views`. */
static bool make_list(vela_gl *gl, const vela_gl_frame *frame, vela_gl_list_name name,
                      vela_gl_phase phase, vela_range views, vela_error *error)
{
    vela_gl_round *round = &gl->culling.round;
    vela_gl_list *list = &gl->culling.lists[name];
    list->views.count = 0;
    if (!make_room(gl, list, views.count, error))
        return false;
    round->phase = phase;
    round->grouping = list->grouping;
    round->entry_marks = (uint32_t)(views.count * seat_mark_words(round));
    if (!vela_gl_write(gl, list->round.name, 0, round,
                       offsetof(vela_gl_round, sights) + views.count * sizeof *round->sights,
                       error))
        return false;
    gl->api.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "cull");
    bool ok = run_steps(gl, frame, name, views.count, error);
    gl->api.PopDebugGroup();
    list->views = ok ? views : list->views;
    return ok;
}

/* Zero says that a thing was in full detail, and not hidden. */
static bool grow_history(vela_gl *gl, vela_gl_buffer *buffer, size_t count, vela_error *error)
{
    size_t known = buffer->size;
    if (!vela_gl_grow(gl, buffer, VELA_GL_HISTORY, count * sizeof(uint32_t), error))
        return false;
    if (buffer->size / 4 > known / 4)
        gl->api.ClearNamedBufferSubData(buffer->name, GL_R32UI, (GLintptr)(known / 4 * 4),
                                        (GLsizeiptr)((buffer->size / 4 - known / 4) * 4),
                                        GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    return true;
}

static bool find_history(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    vela_gl_culling *culling = &gl->culling;
    while (culling->histories.count <= frame->camera)
        if (!vela_array_push(&gl->allocator, &culling->histories, (vela_gl_history){0}))
            return vela_fail_memory(error);
    vela_gl_history *history = &culling->histories.items[culling->camera = frame->camera];
    return grow_history(gl, &history->objects, frame->objects->end, error) &&
           grow_history(gl, &history->clusters, frame->menu->entry_count, error);
}

static bool describe_round(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    const vela_viewpoint *viewpoint = frame->viewpoint;
    const vela_menu *menu = frame->menu;
    vela_gl_round *round = &gl->culling.round;
    round->projection = viewpoint->projection;
    round->eye = viewpoint->eye;
    round->back = viewpoint->orthographic ? viewpoint->back : (vela_vec3){0};
    round->gauge_constant = viewpoint->gauge.constant;
    round->gauge_slope = viewpoint->gauge.slope;
    round->ahead = viewpoint->gauge.ahead;
    round->corner_cosine = viewpoint->gauge.corner_cosine;
    round->aliased = viewpoint->gauge.aliased;
    round->layers = viewpoint->layers;
    round->culls = !frame->view->no_culling;
    round->kind_count = menu->kind_count;
    round->seat_count = frame->objects->roster.seats.count;
    round->seat_groups = groups_for(round->seat_count);
    round->entry_count = menu->entry_count;
    round->entry_groups = groups_for(menu->entry_count);
    round->span_count = menu->spans.count;
    round->call_count = menu->calls[VELA_BY_STATE].count;
    round->instance_room = frame->objects->count;
    return VELA_MAX(round->seat_groups, round->entry_groups) <= gl->limits.groups ||
           vela_fail(error, VELA_ERROR_LIMIT,
                     "culling %u objects takes more than the %u groups of threads that this device "
                     "runs at once: cull on the CPU",
                     frame->objects->count, gl->limits.groups);
}

static bool make_camera_list(vela_gl *gl, const vela_gl_frame *frame, vela_gl_list_name name,
                             vela_gl_phase phase, vela_error *error)
{
    gl->culling.round.sights[0].frustum = frame->viewpoint->frustum;
    return make_list(gl, frame, name, phase, (vela_range){0, 1}, error);
}

bool vela_gl_cull_camera(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    vela_gl_culling *culling = &gl->culling;
    for (uint32_t name = 0; name < VELA_GL_LIST_COUNT; name++)
        culling->lists[name].views.count = 0;
    culling->late_pending = culling->sees_any = false;
    if (!frame->menu || !frame->menu->entry_count ||
        !(frame->objects->roster.layers & frame->viewpoint->layers))
        return true;
    bool occludes = frame->occludes && vela_passes_allow_occlusion(frame->graph, frame->camera);
    culling->sees_any = find_history(gl, frame, error) && describe_round(gl, frame, error) &&
                        make_camera_list(gl, frame, VELA_GL_FIRST_LIST,
                                         occludes ? VELA_GL_EARLY : VELA_GL_WHOLE, error);
    culling->late_pending = occludes && culling->sees_any;
    culling->has_occluded |= occludes;
    return culling->sees_any;
}

bool vela_gl_cull_late(vela_gl *gl, const vela_gl_step *step, vela_error *error)
{
    gl->culling.late_pending = false;
    GLuint timing = vela_gl_time_culling(gl, step->frame, VELA_GL_PYRAMID_TIMER);
    bool ok = vela_gl_make_pyramid(gl, step->links.resources[VELA_PORT_DEPTH], error);
    vela_gl_stop_timer(gl, timing);
    return ok && make_camera_list(gl, step->frame, VELA_GL_LATE_LIST, VELA_GL_LATE, error);
}

bool vela_gl_cull_side_view(vela_gl *gl, const vela_gl_frame *frame, uint32_t view,
                            vela_grouping grouping, vela_error *error)
{
    vela_gl_round *round = &gl->culling.round;
    vela_gl_list *list = &gl->culling.lists[VELA_GL_SIDE_LIST];
    if (!gl->culling.sees_any ||
        (view - list->views.first < list->views.count && list->grouping == grouping))
        return true;
    list->grouping = grouping;
    size_t bytes = round->instance_room * sizeof(vela_instance) +
                   round->entry_count * sizeof(vela_draw_command) + mark_bytes(round);
    const vela_side_views *side = &frame->shadows->side;
    size_t room = VELA_MIN(gl->limits.storage_bytes, SIDE_LIST_BYTES);
    uint32_t count = (uint32_t)VELA_MIN(side->views.count - view, VELA_MAX(room / bytes, 1));
    for (uint32_t i = 0; i < count; i++) {
        const vela_side_view *seen = &side->views.items[view + i];
        round->sights[i] = (vela_gl_sight){seen->frustum, seen->hull, seen->sieve};
    }
    return make_list(gl, frame, VELA_GL_SIDE_LIST, VELA_GL_SIDE, (vela_range){view, count}, error);
}
