/* React user interfaces for scripts (docs/ui.md). Part of Vela::script. */
#ifndef VELA_UI_H
#define VELA_UI_H

#include <vela/script.h>

VELA_BEGIN_DECLARATIONS

/* Lets the scripts of `app` import "vela/ui". Call it once, on the app's thread, before they first
 * run. The scripts own what it makes, which costs nothing until one of them renders. `allocator`
 * may be NULL. Fails if it has been added already, and if memory is short. */
bool vela_scripts_add_ui(vela_scripts *scripts, vela_app *app, const vela_allocator *allocator,
                         vela_error *error);

VELA_END_DECLARATIONS

#endif
