/* The engine as native modules, which script/package/ wraps in the API that scripts use. */
#ifndef VELA_SCRIPT_BINDINGS_BINDINGS_H
#define VELA_SCRIPT_BINDINGS_BINDINGS_H

#include <vela/space.h>

#include "script/host/host.h"

/* Begins a native function. Many cannot fail, and have no use for `error`. */
#define BINDING(name)                                                                              \
    static bool name(vela_script_call *call, __attribute__((unused)) vela_error *error)
#define ARGUMENT(position, type) (call->arguments[position].type)
#define APP (call->scripts->desc.app) /* Or NULL. */
#define SCENE (call->scripts->desc.scene)
#define GRAPH (call->scripts->graph)
#define ASSETS (call->scripts->assets)
#define MODULE(name, functions)                                                                    \
    {                                                                                              \
        name, functions, SCRIPT_COUNT_OF(functions)                                                \
    }

extern const vela_script_module vela_animation_bindings, vela_app_bindings, vela_asset_bindings,
    vela_collision_bindings, vela_component_bindings, vela_input_bindings, vela_node_bindings,
    vela_particle_bindings, vela_render_bindings, vela_runtime_bindings, vela_sound_bindings,
    vela_space_bindings;

bool vela_bindings_add(vela_scripts *scripts, vela_error *error);
bool vela_attachment_bindings_add(vela_scripts *scripts, vela_error *error);
bool vela_query_bindings_add(vela_scripts *scripts, vela_error *error);

/* A number from a script as an index or a mask. Past the range it is the largest. */
static inline uint32_t script_whole(double number)
{
    return number >= 0 && number <= UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

/* Makes the result a text from a function that writes as snprintf does. */
#define RETURN_WRITTEN(write, ...)                                                                 \
    size_t size_ = write(__VA_ARGS__, NULL, 0) + 1;                                                \
    char *text_ = vela_script_allocate(call, size_, error);                                        \
    if (text_)                                                                                     \
        write(__VA_ARGS__, text_, size_);                                                          \
    call->result.text = text_;                                                                     \
    return text_

/* Makes the result a copy of a text. */
bool vela_binding_return_text(vela_script_call *call, const char *text, vela_error *error);
/* Copies into an array that the script gave, which must be of that size. */
bool vela_binding_fill(const vela_script_value *array, const void *from, size_t size,
                       vela_error *error);
/* Fails, saying that scripts need one for this, without an app. */
bool vela_binding_needs_app(const vela_script_call *call, vela_error *error);

/* The ray that the first five arguments give. */
vela_ray vela_binding_ray(const vela_script_call *call);
/* Makes the result the node that was hit, and puts the rest in the array at `position`. */
bool vela_binding_return_hit(vela_script_call *call, int position, vela_hit hit, vela_error *error);

/* Components are numbered by their position in the graph. */
const vela_component_desc *vela_binding_component(const vela_script_call *call, double number,
                                                  vela_component *component, vela_error *error);
/* Fails on those that the engine works out. */
bool vela_binding_may_write(const vela_script_call *call, vela_component component,
                            vela_error *error);

/* The loop over a query. The next run is an array of its count and a view for each term; after the
 * last there is `undefined`. NULL on failure. */
JSValueRef vela_loop_next(vela_scripts *scripts, vela_error *error);
/* False if the views could not be detached, in which case the loop stays open. */
bool vela_loop_end(vela_scripts *scripts);

#endif
