/* The editor's camera. Flying turns it about the eye and moves its target along, so there is no
 * second mode to leave. */
#ifndef VELA_EDITOR_EYE_H
#define VELA_EDITOR_EYE_H

#include <vela/orbit.h>

#include "editor_stub/panel.h"
#include "editor_stub/viewport/lens.h"

typedef struct vela_eye {
    vela_orbit orbit;
    vela_node node;
    vela_lens lens; /* Of the orbit, when it was last placed. */
} vela_eye;

/* Shows the selection, or if there is none the scene. */
void vela_eye_frame(vela_eye *eye, const vela_workspace *workspace, float aspect);
void vela_eye_fly(vela_eye *eye, const vela_frame *frame);
/* Makes the app draw through it, into `room`. */
bool vela_eye_place(vela_eye *eye, const vela_frame *frame, vela_rect room, vela_error *error);
/* Lets a game's camera draw there instead. That changes it, so this is for playing only. */
void vela_eye_yield(vela_eye *eye, const vela_frame *frame, vela_rect room, vela_node camera);

#endif
