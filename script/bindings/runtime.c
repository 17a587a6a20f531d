/* What the runtime itself needs: the log, the clock, and the code of scripts. */
#include "script/bindings/bindings.h"

BINDING(write_log)
{
    uint32_t level = script_whole(ARGUMENT(0, number));
    const vela_logger *logger = &call->scripts->desc.logger;
    logger->write(logger->user, level < VELA_LOG_ERROR ? level : VELA_LOG_ERROR, ARGUMENT(1, text));
    return true;
}

BINDING(show_errors)
{
    return vela_scripts_keep_text(call->scripts, &call->scripts->errors, ARGUMENT(0, text), error);
}

BINDING(answer)
{
    return vela_scripts_keep_text(call->scripts, &call->scripts->answer, ARGUMENT(0, text), error);
}

BINDING(milliseconds)
{
    call->result.number = (double)uv_hrtime() * 1e-6;
    return true;
}

BINDING(script_text)
{
    const vela_script *script = vela_asset_content(ASSETS, ARGUMENT(0, asset), call->scripts->type);
    if (!script)
        return script_fail(error, VELA_ERROR_ARGUMENT, "it is not a script");
    double part = ARGUMENT(1, number);
    call->result.text = part == 0 ? script->code : part == 1 ? script->mappings : script->sources;
    return true;
}

BINDING(want_steps)
{
    call->scripts->wants_steps = ARGUMENT(0, boolean);
    return true;
}

BINDING(quit)
{
    if (!vela_binding_needs_app(call, error))
        return false;
    vela_app_quit(call->scripts->desc.app);
    return true;
}

static const vela_script_function FUNCTIONS[] = {
    {"log(number, text)", write_log, VELA_CALL_IN_PLACE},
    {"showErrors(text)", show_errors, VELA_CALL_IN_PLACE},
    {"answer(text)", answer, VELA_CALL_IN_PLACE},
    {"milliseconds(): number", milliseconds, VELA_CALL_IN_PLACE},
    {"scriptText(asset, number): text", script_text, VELA_CALL_IN_PLACE},
    {"wantSteps(boolean)", want_steps, VELA_CALL_IN_PLACE},
    {"quit()", quit, VELA_CALL_IN_PLACE},
};

const vela_script_module vela_runtime_bindings = MODULE("vela/runtime", FUNCTIONS);
