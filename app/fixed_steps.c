#include "app/fixed_steps.h"

#include <math.h>
#include <vela/system.h>

#include "app/app.h"
#include "base/memory.h"

/* In steps. A frame as long as three steps takes three, however the two lengths were rounded. */
#define TOLERANCE 1e-4

typedef struct step {
    vela_update_function *update;
    vela_frame frame;
    void *user;
} step;

bool vela_call_update(vela_update_function *update, const vela_frame *frame, void *user,
                      vela_error *error)
{
    vela_error raised = {0};
    vela_frame told = *frame;
    told.error = &raised;
    if (update)
        update(&told, user);
    return raised.code == VELA_OK || vela_fail(error, raised.code, "%s", raised.message);
}

static bool wants_steps(const vela_app_extension *extension)
{
    return extension->wants_steps && extension->wants_steps(extension->user);
}

static bool run_update(void *user, vela_error *error)
{
    const step *current = user;
    const vela_app *app = current->frame.app;
    bool ok = vela_call_update(current->update, &current->frame, current->user, error);
    for (uint32_t i = 0; ok && i < app->extensions.count; i++) {
        const vela_app_extension *extension = &app->extensions.items[i];
        if (wants_steps(extension))
            ok = vela_call_update(extension->fixed_update, &current->frame, extension->user, error);
    }
    return ok;
}

bool vela_fixed_steps_are_wanted(const vela_app *app)
{
    for (uint32_t i = 0; i < app->extensions.count; i++)
        if (wants_steps(&app->extensions.items[i]))
            return true;
    return app->steps.update || vela_scene_has_fixed_systems(app->scene);
}

static bool take_step(vela_fixed_steps *steps, const vela_frame *frame, void *user,
                      vela_error *error)
{
    step current = {steps->update, *frame, user};
    current.frame.input = &steps->input;
    current.frame.dt = steps->input.seconds = steps->dt;
    current.frame.real_dt = steps->dt / vela_app_time_scale(frame->app);
    current.frame.index = steps->count++;
    current.frame.time = (double)steps->count * steps->dt;
    current.frame.blend = 1;
    vela_input_advance(&steps->input);
    return vela_scene_step_fixed(frame->scene, vela_app_jobs(frame->app), steps->dt, run_update,
                                 &current, error);
}

bool vela_fixed_steps_run(vela_fixed_steps *steps, vela_frame *frame, void *user, vela_error *error)
{
    vela_app *app = frame->app;
    frame->blend = 1;
    if (vela_fixed_steps_are_wanted(app)) {
        vela_input_forward(&steps->input, frame->input);
        if (vela_app_time_scale(app) == 0) /* What is pressed in a menu is not for the game. */
            vela_input_advance(&steps->input);

        steps->owed += (double)frame->dt / steps->dt;
        uint64_t due = (uint64_t)(steps->owed + TOLERANCE);
        steps->owed -= (double)due;
        /* A step that pauses the game is the last, however many this frame owed. */
        for (; due && vela_app_time_scale(app) > 0; due--)
            if (!take_step(steps, frame, user, error))
                return false;
        frame->blend = (float)fmax(steps->owed, 0);
    }
    vela_scene_interpolate(frame->scene, vela_app_jobs(app), frame->blend);
    return true;
}
