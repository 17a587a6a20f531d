/* The app's time scale, its window and its saves. */
#include "script/bindings/bindings.h"

#define NAME ARGUMENT(0, text)

BINDING(time_scale)
{
    call->result.number = APP ? vela_app_time_scale(APP) : 1;
    return true;
}

BINDING(set_time_scale)
{
    return vela_binding_needs_app(call, error) &&
           vela_app_set_time_scale(APP, (float)ARGUMENT(0, number), error);
}

BINDING(is_fullscreen)
{
    script_wish wish = call->scripts->fullscreen;
    call->result.boolean = wish.is_made ? wish.value : APP && vela_app_is_fullscreen(APP);
    return true;
}

BINDING(set_fullscreen)
{
    if (!vela_binding_needs_app(call, error))
        return false;
    call->scripts->fullscreen = (script_wish){true, ARGUMENT(0, boolean)};
    return true;
}

/* Gives `null` if there is none. */
BINDING(read_save)
{
    if (!vela_binding_needs_app(call, error))
        return false;
    size_t size;
    vela_error why;
    const char *bytes = vela_app_read_save(APP, NAME, &size, &why);
    if (!bytes)
        return why.code == VELA_ERROR_NOT_FOUND || script_fail(error, why.code, "%s", why.message);
    char *text = vela_script_allocate(call, size + 1, error);
    if (!text)
        return false;
    call->result.text = memcpy(text, bytes, size);
    text[size] = 0;
    return true;
}

BINDING(write_save)
{
    const char *json = ARGUMENT(1, json);
    return vela_binding_needs_app(call, error) &&
           vela_app_write_save(APP, NAME, json, strlen(json), error);
}

BINDING(remove_save)
{
    return vela_binding_needs_app(call, error) && vela_app_remove_save(APP, NAME, error);
}

static const vela_script_function FUNCTIONS[] = {
    {"timeScale(): number", time_scale, VELA_CALL_IN_PLACE},
    {"setTimeScale(number)", set_time_scale, VELA_CALL_IN_PLACE},
    {"fullscreen(): boolean", is_fullscreen, VELA_CALL_IN_PLACE},
    {"setFullscreen(boolean)", set_fullscreen, VELA_CALL_IN_PLACE},
    {"readSave(text): text", read_save, VELA_CALL_IN_PLACE},
    {"writeSave(text, json)", write_save, VELA_CALL_IN_PLACE},
    {"removeSave(text)", remove_save, VELA_CALL_IN_PLACE},
};

const vela_script_module vela_app_bindings = MODULE("vela/app", FUNCTIONS);
