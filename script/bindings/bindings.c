/* What the bindings share, and the list of them. */
#include "script/bindings/bindings.h"

bool vela_binding_return_text(vela_script_call *call, const char *text, vela_error *error)
{
    size_t size = strlen(text) + 1;
    char *copy = vela_script_allocate(call, size, error);
    call->result.text = copy ? memcpy(copy, text, size) : NULL;
    return copy;
}

bool vela_binding_fill(const vela_script_value *array, const void *from, size_t size,
                       vela_error *error)
{
    if (array->bytes.size != size)
        return script_fail(error, VELA_ERROR_ARGUMENT, "expected %zu bytes", size);
    memcpy(array->bytes.data, from, size);
    return true;
}

bool vela_binding_needs_app(const vela_script_call *call, vela_error *error)
{
    return call->scripts->desc.app ||
           script_fail(error, VELA_ERROR_UNSUPPORTED, "these scripts run without an app");
}

bool vela_bindings_add(vela_scripts *scripts, vela_error *error)
{
    const vela_script_module *modules[] = {
        &vela_animation_bindings, &vela_app_bindings,       &vela_asset_bindings,
        &vela_collision_bindings, &vela_component_bindings, &vela_input_bindings,
        &vela_node_bindings,      &vela_particle_bindings,  &vela_render_bindings,
        &vela_runtime_bindings,   &vela_sound_bindings,     &vela_space_bindings};
    for (size_t i = 0; i < SCRIPT_COUNT_OF(modules); i++)
        if (!vela_scripts_add_module(scripts, modules[i], error))
            return false;
    return vela_attachment_bindings_add(scripts, error) && vela_query_bindings_add(scripts, error);
}
