/* The functions that every graph may call. Both exports call these, so neither has its own copy. */
#include <math.h>
#include <vela/animation.h>
#include <vela/loading.h>
#include <vela/path.h>
#include <vela/space.h>

#include "base/containers/hash.h"
#include "graph/identity/label.h"
#include "trigger/graph/literal.h"
#include "trigger/run/triggers.h"

/* Exported C declares those that it calls. Few need all four parameters. */
#define UNUSED __attribute__((unused))
#define BUILTIN(name)                                                                              \
    vela_trigger_function vela_trigger_builtin_##name;                                             \
    bool vela_trigger_builtin_##name(UNUSED const vela_trigger_context *context,                   \
                                     UNUSED const vela_trigger_value *in,                          \
                                     UNUSED vela_trigger_value *result, UNUSED vela_error *error)

/* One that is an expression, and cannot fail. */
#define PLAIN(name, member, ...)                                                                   \
    BUILTIN(name)                                                                                  \
    {                                                                                              \
        result->member = __VA_ARGS__;                                                              \
        return true;                                                                               \
    }

static vela_graph *graph_of(const vela_trigger_context *context)
{
    return vela_scene_graph(context->scene);
}

static bool is_alive(const vela_trigger_context *context, vela_node node, vela_error *error)
{
    return vela_vertex_exists(graph_of(context), node) ||
           vela_fail(error, VELA_ERROR_HANDLE,
                     node.id ? "the scene's node has been destroyed"
                             : "the scene has no such node");
}

/* Numbers and text */

PLAIN(sin, number, sin(in[0].number))
PLAIN(cos, number, cos(in[0].number))
PLAIN(atan2, number, atan2(in[0].number, in[1].number))
PLAIN(pow, number, pow(in[0].number, in[1].number))

BUILTIN(random)
{
    uint64_t count = context->triggers->random;
    context->triggers->random += UINT64_C(0x9e3779b97f4a7c15);
    result->number = (double)(vela_hash_bytes(&count, sizeof count) >> 11) * 0x1p-53;
    return true;
}

BUILTIN(join)
{
    snprintf(context->triggers->text, sizeof context->triggers->text, "%s%s", in[0].text,
             in[1].text);
    result->text = context->triggers->text;
    return true;
}

BUILTIN(number_text)
{
    /* The sign of a NaN depends on how it was compiled. */
    vela_trigger_format_number(context->triggers->text, isnan(in[0].number) ? NAN : in[0].number,
                               false);
    result->text = context->triggers->text;
    return true;
}

BUILTIN(log)
{
    vela_triggers_log(context->triggers, VELA_LOG_INFO, in[0].text);
    return true;
}

/* Input and messages */

PLAIN(key_held, boolean, context->input &&vela_key_held(context->input, (vela_key)in[0].number))
PLAIN(key_pressed, boolean,
      context->input &&vela_key_pressed(context->input, (vela_key)in[0].number))
PLAIN(key_released, boolean,
      context->input &&vela_key_released(context->input, (vela_key)in[0].number))

BUILTIN(send)
{
    vela_trigger_message message = {in[1].text, in[2].number, in[0].node};
    return vela_triggers_send(context->triggers, &message, error);
}

BUILTIN(send_to)
{
    vela_trigger_message message = {in[1].text, in[2].number, in[0].node, in[3].node};
    return is_alive(context, message.to, error) &&
           vela_triggers_send(context->triggers, &message, error);
}

/* For the arguments (node, text, number). One that is missing is all zero, with an order past all.
 */
static vela_letter letter_at(const vela_trigger_context *context, const vela_trigger_value *in)
{
    const vela_letter *letter = in[2].number >= 0 && in[2].number < VELA_MAX_TRIGGER_MESSAGES
                                    ? vela_triggers_next_letter(context->triggers, in[0].node,
                                                                in[1].text, (uint32_t)in[2].number)
                                    : NULL;
    return letter ? *letter : (vela_letter){.order = UINT32_MAX};
}

PLAIN(next_message, number, (int32_t)letter_at(context, in).order)
PLAIN(message_value, number, letter_at(context, in).message.value)
PLAIN(message_sender, node, letter_at(context, in).message.from)

/* Nodes */

PLAIN(find, node, vela_graph_find(graph_of(context), in[0].node, in[1].text))
PLAIN(exists, boolean, vela_vertex_exists(graph_of(context), in[0].node))
PLAIN(is_enabled, boolean, vela_node_is_enabled(context->scene, in[0].node))

BUILTIN(name)
{
    result->text = vela_vertex_name(graph_of(context), in[0].node);
    return is_alive(context, in[0].node, error);
}

BUILTIN(position)
{
    result->vec3 = vela_node_transform(context->scene, in[0].node).position;
    return is_alive(context, in[0].node, error);
}

BUILTIN(world_position)
{
    result->vec3 = vela_node_world_position(context->scene, in[0].node);
    return is_alive(context, in[0].node, error);
}

BUILTIN(set_position)
{
    return is_alive(context, in[0].node, error) &&
           vela_node_set_position(context->scene, in[0].node, in[1].vec3);
}

BUILTIN(set_scale)
{
    return is_alive(context, in[0].node, error) &&
           vela_node_set_scale(context->scene, in[0].node, in[1].vec3);
}

BUILTIN(translate)
{
    return is_alive(context, in[0].node, error) &&
           vela_node_translate(context->scene, in[0].node, in[1].vec3);
}

BUILTIN(rotate)
{
    return is_alive(context, in[0].node, error) &&
           vela_trigger_check_value(VELA_TRIGGER_NUMBER, in[2], error) &&
           vela_node_rotate(context->scene, in[0].node, in[1].vec3,
                            vela_radians((float)in[2].number));
}

BUILTIN(look_at)
{
    return is_alive(context, in[0].node, error) &&
           vela_node_look_at(context->scene, in[0].node, in[1].vec3);
}

BUILTIN(set_enabled)
{
    return is_alive(context, in[0].node, error) &&
           vela_node_set_enabled(context->scene, in[0].node, in[1].boolean, error);
}

BUILTIN(set_parent)
{
    return is_alive(context, in[0].node, error) && is_alive(context, in[1].node, error) &&
           vela_node_set_parent(context->scene, in[0].node, in[1].node, VELA_KEEP_WORLD, error);
}

BUILTIN(destroy)
{
    return is_alive(context, in[0].node, error) &&
           vela_node_destroy(context->scene, in[0].node, error);
}

BUILTIN(spawn)
{
    vela_assets *assets = vela_scene_assets(context->scene);
    vela_node_desc desc = {.name = in[1].text, .position = in[2].vec3};
    if (in[0].text[0] && !assets)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the scene has no assets");
    if (in[0].text[0] && !(desc.prefab = vela_asset_request(assets, in[0].text, 0, error)).id)
        return false;
    result->node = vela_node_create(context->scene, &desc, error);
    if (desc.prefab.id)
        vela_asset_release(assets, desc.prefab, NULL);
    return result->node.id;
}

BUILTIN(play)
{
    vela_play_desc desc = {in[1].text[0] ? in[1].text : NULL, .loop = in[2].boolean,
                           .fade = (float)in[3].number};
    return is_alive(context, in[0].node, error) &&
           vela_animation_play(context->scene, in[0].node, &desc, error);
}

BUILTIN(cast)
{
    const vela_space *space = vela_scene_space(context->scene, NULL, error);
    vela_ray ray = {in[1].vec3, in[2].vec3, (float)in[3].number, .ignore = in[0].node};
    result->node = vela_space_cast(space, &ray).node;
    return space;
}

/* Components */

typedef struct field_place {
    vela_component component;
    const vela_field *field;
} field_place;

/* For the arguments (node, component, field). */
static bool find_field(const vela_trigger_context *context, const vela_trigger_value *in,
                       field_place *place, vela_error *error)
{
    const vela_graph *graph = graph_of(context);
    if (!is_alive(context, in[0].node, error))
        return false;
    place->component = vela_component_find(graph, in[1].text);
    if (!vela_component_get(graph, in[0].node, place->component))
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "%s has no component '%s'",
                         vela_label_of(graph, in[0].node).text, in[1].text);
    const vela_component_desc *desc = vela_component_describe(graph, place->component);
    for (uint32_t i = 0; i < desc->field_count; i++) {
        place->field = &desc->fields[i];
        vela_field_type type = place->field->type;
        if (!strcmp(place->field->name, in[2].text) && place->field->count <= 1 &&
            type <= VELA_FIELD_DOUBLE && type != VELA_FIELD_INT64 && type != VELA_FIELD_UINT64)
            return true;
    }
    return vela_fail(error, VELA_ERROR_NOT_FOUND,
                     "'%s' has no field '%s' that is a bool, a 32-bit integer, a float or a double",
                     in[1].text, in[2].text);
}

typedef union field_value {
    bool boolean;
    int32_t integer;
    uint32_t natural;
    float single;
    double number;
} field_value;

BUILTIN(field)
{
    field_place place;
    if (!find_field(context, in, &place, error))
        return false;
    const char *bytes = vela_component_get(graph_of(context), in[0].node, place.component);
    vela_field_type type = place.field->type;
    field_value value = {0};
    memcpy(&value, bytes + place.field->offset, vela_field_type_size(type));
    result->number = type == VELA_FIELD_DOUBLE   ? value.number
                     : type == VELA_FIELD_FLOAT  ? (double)value.single
                     : type == VELA_FIELD_INT32  ? (double)value.integer
                     : type == VELA_FIELD_UINT32 ? (double)value.natural
                                                 : (double)value.boolean;
    return true;
}

BUILTIN(set_field)
{
    field_place place;
    if (!find_field(context, in, &place, error) ||
        !vela_trigger_check_value(VELA_TRIGGER_NUMBER, in[3], error))
        return false;
    double number = in[3].number;
    vela_field_type type = place.field->type;
    field_value value = {.number = number};
    if (type == VELA_FIELD_BOOL)
        value.boolean = number != 0;
    else if (type == VELA_FIELD_INT32)
        value.integer = (int32_t)fmax(INT32_MIN, fmin(round(number), INT32_MAX));
    else if (type == VELA_FIELD_UINT32)
        value.natural = (uint32_t)fmax(0, fmin(round(number), UINT32_MAX));
    else if (type == VELA_FIELD_FLOAT)
        value.single = (float)number;
    char *bytes = vela_component_edit(graph_of(context), in[0].node, place.component);
    memcpy(bytes + place.field->offset, &value, vela_field_type_size(type));
    return true;
}

#define LISTED(name, rest)                                                                         \
    {                                                                                              \
#name rest, vela_trigger_builtin_##name                                                    \
    }
#define ACTION(name, rest)                                                                         \
    {                                                                                              \
        "action " #name rest, vela_trigger_builtin_##name                                          \
    }

const vela_trigger_native *vela_trigger_builtins(uint32_t *count)
{
    static const vela_trigger_native natives[] = {
        LISTED(sin, "(number): number"),
        LISTED(cos, "(number): number"),
        LISTED(atan2, "(number, number): number"),
        LISTED(pow, "(number, number): number"),
        ACTION(random, "(): number"),
        LISTED(join, "(text, text): text"),
        LISTED(number_text, "(number): text"),
        ACTION(log, "(text)"),
        LISTED(key_held, "(key): boolean"),
        LISTED(key_pressed, "(key): boolean"),
        LISTED(key_released, "(key): boolean"),
        ACTION(send, "(node, text, number)"),
        ACTION(send_to, "(node, text, number, node)"),
        LISTED(next_message, "(node, text, number): number"),
        LISTED(message_value, "(node, text, number): number"),
        LISTED(message_sender, "(node, text, number): node"),
        LISTED(find, "(node, text): node"),
        LISTED(exists, "(node): boolean"),
        LISTED(is_enabled, "(node): boolean"),
        LISTED(name, "(node): text"),
        LISTED(position, "(node): vec3"),
        LISTED(world_position, "(node): vec3"),
        ACTION(set_position, "(node, vec3)"),
        ACTION(set_scale, "(node, vec3)"),
        ACTION(translate, "(node, vec3)"),
        ACTION(rotate, "(node, vec3, number)"),
        ACTION(look_at, "(node, vec3)"),
        ACTION(set_enabled, "(node, boolean)"),
        ACTION(set_parent, "(node, node)"),
        ACTION(destroy, "(node)"),
        ACTION(spawn, "(text, text, vec3): node"),
        ACTION(play, "(node, text, boolean, number)"),
        ACTION(cast, "(node, vec3, vec3, number): node"),
        LISTED(field, "(node, text, text): number"),
        ACTION(set_field, "(node, text, text, number)"),
    };
    *count = VELA_COUNT_OF(natives);
    return natives;
}
