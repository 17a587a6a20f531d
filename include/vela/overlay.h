/* The editor's hierarchy, inspector and statistics, over a running game (docs/editor.md). Link
 * Vela::overlay. All of it belongs to the app's thread. */
#ifndef VELA_OVERLAY_H
#define VELA_OVERLAY_H

#include <vela/app.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_overlay vela_overlay; /* The panels over one app's picture. */

/* Shows it from the next frame; F1 hides and shows it. Its edits go straight to the scene, with no
 * undo. The app owns it. Between frames. Fails if memory is short. */
vela_overlay *vela_overlay_add(vela_app *app, vela_error *error);
void vela_overlay_show(vela_overlay *overlay, bool shown);

/* Whether the mouse is on a panel, and whether a field is being typed in. The game sees all input
 * regardless, so ask before acting on it. Both are false for NULL. */
bool vela_overlay_has_mouse(const vela_overlay *overlay);
bool vela_overlay_has_keyboard(const vela_overlay *overlay);

VELA_END_DECLARATIONS

#endif
