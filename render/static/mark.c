/* The tag that makes a subtree static. */
#include <vela/batching.h>

#include "render/static/statics.h"

static const vela_component_desc TAG = {"vela.static"};

vela_component vela_static_component(vela_scene *scene, vela_error *error)
{
    vela_component found = vela_component_find(vela_scene_graph(scene), TAG.name);
    return found.id ? found : vela_component_register(vela_scene_graph(scene), &TAG, error);
}

bool vela_is_tagged_above(const vela_graph *graph, vela_node node, vela_component tag)
{
    if (!tag.id || !vela_component_count(graph, tag))
        return false;
    while (node.id && !vela_component_get(graph, node, tag))
        node = vela_vertex_parent(graph, node);
    return node.id;
}

bool vela_node_is_static(const vela_scene *scene, vela_node node)
{
    const vela_graph *graph = vela_scene_graph(scene);
    return vela_is_tagged_above(graph, node, vela_component_find(graph, TAG.name));
}

bool vela_node_set_static(vela_scene *scene, vela_node node, bool is_static, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(scene);
    vela_component tag = vela_static_component(scene, error);
    if (!tag.id || !(is_static ? vela_component_set(graph, node, tag, NULL, error) != NULL
                               : vela_component_remove(graph, node, tag, error)))
        return false;
    for (vela_node at = node; at.id; at = vela_vertex_next_within(graph, node, at))
        vela_component_edit(graph, at, vela_scene_builtins(scene)->mesh);
    return true;
}
