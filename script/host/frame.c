/* The scripts' part of a frame, the errors on screen, and the console. */
#include <math.h>

#include "script/host/host.h"

#define OVERLAY_ORDER (1 << 20)
#define OVERLAY_MARGIN 12.0f

static bool run_scripts(void *user, vela_error *error)
{
    (void)error;
    vela_scripts *scripts = user;
    scripts->slots[0].number = scripts->dt;
    vela_engine_enter(scripts, SCRIPT_BEGIN, 0, NULL);
    vela_messages_deliver(scripts);
    vela_engine_work(scripts);
    return true;
}

static bool run_fixed_updates(void *user, vela_error *error)
{
    (void)error;
    vela_scripts *scripts = user;
    scripts->slots[0].number = scripts->dt;
    scripts->is_stepping = true;
    vela_engine_enter(scripts, SCRIPT_BEGIN_STEP, 0, NULL);
    vela_engine_work(scripts);
    scripts->is_stepping = false;
    return true;
}

bool vela_scripts_want_steps(void *user)
{
    const vela_scripts *scripts = user;
    return scripts->wants_steps;
}

void vela_scripts_fixed_update(const vela_frame *frame, void *user)
{
    vela_scripts *scripts = user;
    scripts->dt = frame->dt;
    vela_scripts_on_lane(scripts, run_fixed_updates, scripts, frame->error);
}

bool vela_scripts_step(vela_scripts *scripts, float dt, vela_error *error)
{
    if (scripts->desc.app)
        return script_fail(error, VELA_ERROR_ARGUMENT, "these scripts are stepped by their app");
    if (!(dt >= 0 && dt < 1e9f))
        return script_fail(error, VELA_ERROR_ARGUMENT, "dt is %g, which is no length of time", dt);
    scripts->dt = dt;
    return (!scripts->wants_steps ||
            vela_scripts_on_lane(scripts, run_fixed_updates, scripts, error)) &&
           vela_scripts_on_lane(scripts, run_scripts, scripts, error);
}

const char *vela_scripts_errors(const vela_scripts *scripts)
{
    return scripts->errors.bytes ? scripts->errors.bytes : "";
}

static bool draw_errors(vela_scripts *scripts, vela_error *error)
{
    const char *text = vela_scripts_errors(scripts);
    if (!text[0] || scripts->desc.hide_errors)
        return true;
    if (!scripts->overlay)
        scripts->overlay = vela_canvas_create(scripts->renderer,
                                              &(vela_canvas_desc){.order = OVERLAY_ORDER}, error);
    vela_canvas *canvas = scripts->overlay;
    if (!canvas)
        return false;
    float width = (float)scripts->frame->width / vela_canvas_scale(canvas);
    vela_text_style style = {.size = 15, .width = fmaxf(width - 2 * OVERLAY_MARGIN, 1)};
    style.max_lines = 24;
    float height = vela_text_measure(canvas, &style, text).height + 2 * OVERLAY_MARGIN;
    vela_draw_rect(canvas, (vela_rect){0, 0, width, height}, (vela_vec4){0.25f, 0, 0, 0.92f});
    vela_draw_text(canvas, (vela_vec2){OVERLAY_MARGIN, OVERLAY_MARGIN}, &style, text);
    return true;
}

static bool call_hooks(vela_scripts *scripts, bool after, vela_error *error)
{
    vela_error raised = {0};
    vela_frame frame = *scripts->frame;
    frame.error = &raised;
    uint32_t count;
    for (uint32_t i = 0; vela_scripts_modules(scripts, &count), i < count; i++) {
        const vela_script_module *module = &vela_scripts_modules(scripts, &count)[i];
        vela_update_function *hook = after ? module->after : module->before;
        if (hook)
            hook(&frame, module->user);
    }
    return !raised.code || script_fail(error, raised.code, "%s", raised.message);
}

static bool run_before(void *scripts, vela_error *error)
{
    return call_hooks(scripts, false, error);
}

/* A desktop that refuses is no reason to end the game. */
static void grant(vela_scripts *scripts, script_wish *wish,
                  bool (*set)(vela_app *, bool, vela_error *))
{
    vela_error error;
    if (wish->is_made && !set(scripts->desc.app, wish->value, &error))
        vela_log(&scripts->desc.logger, VELA_LOG_WARNING, "%s", error.message);
    wish->is_made = false;
}

static bool run_after(void *user, vela_error *error)
{
    vela_scripts *scripts = user;
    grant(scripts, &scripts->fullscreen, vela_app_set_fullscreen);
    grant(scripts, &scripts->mouse_captured, vela_app_set_mouse_captured);
    return call_hooks(scripts, true, error) && draw_errors(scripts, error);
}

vela_task vela_scripts_schedule(void *user, const vela_frame *frame, vela_task_graph *tasks,
                                vela_task after, vela_error *error)
{
    vela_scripts *scripts = user;
    scripts->frame = frame;
    scripts->dt = frame->dt;
    vela_task_desc steps[] = {
        {"before scripts", run_before, scripts, .on_caller = true},
        {"scripts", run_scripts, scripts, .lane = scripts->lane},
        {"after scripts", run_after, scripts, .on_caller = true},
    };
    for (size_t i = 0; i < SCRIPT_COUNT_OF(steps) && after.id; i++) {
        steps[i].after = after;
        after = vela_task_add(tasks, &steps[i], error);
    }
    return after;
}

typedef struct evaluation {
    vela_scripts *scripts;
    const char *code;
    vela_error *error;
    bool done;
} evaluation;

static bool evaluate(const evaluation *asked, vela_error *error)
{
    vela_scripts *scripts = asked->scripts;
    JSValueRef code = vela_engine_text(scripts->context, asked->code);
    JSValueRef done = vela_engine_enter(scripts, SCRIPT_EVALUATE, 1, &code);
    if (!done)
        return script_fail(error, VELA_ERROR_TIMEOUT, "it was stopped after %g seconds",
                           scripts->desc.time_limit);
    if (!scripts->answer.size)
        return script_fail(error, VELA_ERROR_MEMORY, "out of memory");
    return JSValueToBoolean(scripts->context, done) ||
           script_fail(error, VELA_ERROR_FORMAT, "%s", (const char *)scripts->answer.bytes);
}

/* The job itself succeeds, as its name would come before the script's message. */
static bool run_evaluation(void *user, vela_error *error)
{
    (void)error;
    evaluation *asked = user;
    asked->done = evaluate(asked, asked->error);
    return true;
}

const char *vela_scripts_evaluate(vela_scripts *scripts, const char *code, vela_error *error)
{
    evaluation asked = {scripts, code ? code : "", error};
    scripts->answer.size = 0;
    return vela_scripts_on_lane(scripts, run_evaluation, &asked, error) && asked.done
               ? scripts->answer.bytes
               : NULL;
}
