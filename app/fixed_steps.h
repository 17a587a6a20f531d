/* Deals out the frames' time, and their input, in steps of one length. */
#ifndef VELA_APP_FIXED_STEPS_H
#define VELA_APP_FIXED_STEPS_H

#include <vela/app.h>

#include "app/input/input.h"

typedef struct vela_fixed_steps {
    vela_update_function *update; /* Or NULL. */
    float dt;
    double owed; /* The part of a step that frames have run ahead. */
    uint64_t count;
    vela_input input;
} vela_fixed_steps;

bool vela_fixed_steps_are_wanted(const vela_app *app);
/* Takes those that the frame owes, then shows the scene as of `frame->blend`, which it sets. */
bool vela_fixed_steps_run(vela_fixed_steps *steps, vela_frame *frame, void *user,
                          vela_error *error);

/* Calls `update`, which may be NULL, and fails if it fills the frame's error. */
bool vela_call_update(vela_update_function *update, const vela_frame *frame, void *user,
                      vela_error *error);

#endif
