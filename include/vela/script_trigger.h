/* Trigger graphs as scripts (docs/triggers.md): a .trigger file attaches to a node, reloads and
 * cooks as a .ts file does. Threads are as in script.h. */
#ifndef VELA_SCRIPT_TRIGGER_H
#define VELA_SCRIPT_TRIGGER_H

#include <vela/script.h>
#include <vela/trigger.h>

VELA_BEGIN_DECLARATIONS

/* Gives scripts the functions that graphs call: the built-in ones, and `count` of your own, which
 * are borrowed. `desc` names the scripts' scene. Messages also reach scripts' `on(name, ...)`.
 *
 * The scripts own the triggers, to which exported C may be attached too. An app's frames step them;
 * without an app, call vela_triggers_step just before vela_scripts_step. Fails on a faulty or
 * repeated declaration, and if the scripts have triggers already. If memory is short, some of the
 * functions may stay added. */
vela_triggers *vela_scripts_add_triggers(vela_scripts *scripts, const vela_triggers_desc *desc,
                                         const vela_trigger_native *functions, uint32_t count,
                                         vela_error *error);

/* Lets `assets` read .trigger files as scripts. A game that reads only packs does not need it. */
bool vela_trigger_importer_register(vela_assets *assets, vela_error *error);

VELA_END_DECLARATIONS

#endif
