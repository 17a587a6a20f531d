/* The editor, for a program of your own that gives it a game's components (docs/editor.md). Link
 * Vela::editor. All of it belongs to the thread that apps do. */
#ifndef VELA_EDITOR_H
#define VELA_EDITOR_H

#include <vela/app.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_editor vela_editor; /* A project that is open, with its panels. */

/* Zero gives the default for each field but `app.assets`, which is the project's folder. */
typedef struct vela_editor_desc {
    /* Default size: 1400 by 860. Its logger also hears all that is logged. Hot reload is on. */
    vela_app_desc app;
    /* An asset path. Default: "/main.usda", or if there is none, the first layer beside it. */
    const char *scene;
    /* Adds to the default importers. It is also called on workers, for importing and cooking. */
    bool (*register_importers)(vela_assets *assets, vela_error *error);
    /* Called once, before a scene is opened: register components here. */
    bool (*prepare)(void *user, vela_app *app, vela_error *error);
    /* Called between frames as playing starts, and before it stops: add and remove the game's
     * systems here. A failure to start is logged, and stops it. */
    bool (*play)(void *user, vela_app *app, bool playing, vela_error *error);
    void *user;
} vela_editor_desc;

/* The caller owns it. The scene opens in the background. Fails as vela_app_create does. */
vela_editor *vela_editor_create(const vela_editor_desc *desc, vela_error *error);
/* Unsaved edits are kept, to be recovered. NULL is ignored. */
void vela_editor_destroy(vela_editor *editor);
/* Writes to its log panel, from any thread, for as long as the editor lasts. */
vela_logger vela_editor_logger(const vela_editor *editor);
/* One frame. Returns false once the user has quit; or, with `error` filled, if frames keep failing.
 */
bool vela_editor_step(vela_editor *editor, vela_error *error);

VELA_END_DECLARATIONS

#endif
