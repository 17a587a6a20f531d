#include "render/effect/node_values.h"

#include "render/shader/scanner.h"

#include <math.h>
#include <stdio.h>

vela_component vela_node_values_component(vela_scene *scene, vela_error *error)
{
    vela_component_desc desc = {"material_values", sizeof(vela_node_values)};
    vela_component found = vela_component_find(vela_scene_graph(scene), desc.name);
    return found.id ? found : vela_component_register(vela_scene_graph(scene), &desc, error);
}

static bool make_value(vela_node_value *value, const char *name, const float *numbers,
                       uint32_t count, vela_error *error)
{
    if (!name || !vela_is_word(name, strlen(name)))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "'%s' cannot be the name of a uniform",
                         name ? name : "");
    if (count > VELA_COUNT_OF(value->numbers) || (count && !numbers))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a node's %s needs up to four numbers", name);
    memcpy(value->name, name, strlen(name));
    for (; value->count < count; value->count++)
        if (!isfinite(value->numbers[value->count] = numbers[value->count]))
            return vela_fail(error, VELA_ERROR_ARGUMENT, "a number of %s is not finite", name);
    return true;
}

static bool read_values(vela_scene *scene, vela_node node, vela_node_values *values,
                        vela_error *error)
{
    vela_graph *graph = vela_scene_graph(scene);
    if (!vela_component_get(graph, node, vela_scene_builtins(scene)->mesh))
        return vela_fail(error, VELA_ERROR_HANDLE, "the node is gone, or has no mesh");
    vela_component component = vela_node_values_component(scene, error);
    const vela_node_values *held = vela_component_get(graph, node, component);
    *values = held ? *held : (vela_node_values){0};
    return component.id;
}

static bool write_values(vela_scene *scene, vela_node node, const vela_node_values *values,
                         vela_error *error)
{
    vela_graph *graph = vela_scene_graph(scene);
    vela_component component = vela_node_values_component(scene, error);
    return (values->count || values->has_bounds
                ? vela_component_set(graph, node, component, values, error) != NULL
                : vela_component_remove(graph, node, component, error)) &&
           vela_component_edit(graph, node, vela_scene_builtins(scene)->mesh);
}

bool vela_node_set_value(vela_scene *scene, vela_node node, const char *name, const float *numbers,
                         uint32_t count, vela_error *error)
{
    vela_node_values values;
    vela_node_value value = {0};
    if (!read_values(scene, node, &values, error) ||
        !make_value(&value, name, numbers, count, error))
        return false;
    uint32_t position = 0;
    while (position < values.count && strcmp(values.items[position].name, name) != 0)
        position++;
    if (count && position == VELA_MAX_NODE_VALUES)
        return vela_fail(error, VELA_ERROR_LIMIT, "a node may have %d values",
                         VELA_MAX_NODE_VALUES);
    if (count) {
        values.count += position == values.count;
        values.items[position] = value;
    } else if (position < values.count) {
        values.items[position] = values.items[--values.count];
    }
    return write_values(scene, node, &values, error);
}

bool vela_node_set_bounds(vela_scene *scene, vela_node node, const vela_box *bounds,
                          vela_error *error)
{
    vela_node_values values;
    if (!read_values(scene, node, &values, error))
        return false;
    values.has_bounds = bounds;
    values.bounds = bounds ? *bounds : (vela_box){0};
    vela_vec3 size = vela_vec3_subtract(values.bounds.max, values.bounds.min);
    if (!(size.x >= 0 && size.y >= 0 && size.z >= 0 && isfinite(size.x + size.y + size.z)))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a node's bounds are empty, or not finite");
    return write_values(scene, node, &values, error);
}
