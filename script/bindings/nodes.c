/* Nodes: finding, making, the tree and transforms. A node that is not null is known to be alive. */
#include <vela/path.h>

#include "script/bindings/bindings.h"

#define NODE ARGUMENT(0, node)

static vela_quat quat_of(vela_vec4 value)
{
    return (vela_quat){value.x, value.y, value.z, value.w};
}

BINDING(exists)
{
    vela_node node = {ARGUMENT(0, asset).id}; /* As an asset, since it may be stale. */
    call->result.boolean = vela_vertex_exists(GRAPH, node);
    return true;
}

BINDING(find)
{
    call->result.node = vela_graph_find(GRAPH, NODE, ARGUMENT(1, text));
    return true;
}

typedef struct matches {
    vela_node *nodes;
    size_t count;
} matches;

static bool match(void *user, vela_vertex vertex)
{
    matches *found = user;
    if (found->nodes)
        found->nodes[found->count] = vertex;
    found->count++;
    return true;
}

BINDING(find_all)
{
    matches found = {0};
    if (!vela_graph_glob(GRAPH, NODE, ARGUMENT(1, text), match, &found, error))
        return false;
    call->result.bytes.size = found.count * sizeof(vela_node);
    call->result.bytes.data = vela_script_allocate(call, call->result.bytes.size, error);
    found = (matches){call->result.bytes.data};
    return found.nodes && vela_graph_glob(GRAPH, NODE, ARGUMENT(1, text), match, &found, error);
}

static bool parse_uuid(const char *text, vela_uuid *uuid, vela_error *error)
{
    return vela_uuid_parse(text, uuid) ||
           script_fail(error, VELA_ERROR_ARGUMENT, "'%s' is not a UUID of 32 hex digits", text);
}

BINDING(find_uuid)
{
    vela_uuid uuid;
    if (!parse_uuid(ARGUMENT(0, text), &uuid, error))
        return false;
    call->result.node = vela_graph_find_uuid(GRAPH, uuid);
    return true;
}

BINDING(get_uuid)
{
    vela_uuid uuid = vela_vertex_uuid(GRAPH, NODE);
    return vela_uuid_is_null(uuid) ||
           vela_binding_return_text(call, vela_uuid_format(uuid).digits, error);
}

BINDING(create)
{
    vela_node_desc desc = {.parent = NODE,
                           .name = ARGUMENT(1, text),
                           .position = ARGUMENT(2, vec3),
                           .rotation = quat_of(ARGUMENT(3, vec4)),
                           .scale = ARGUMENT(4, vec3),
                           .mesh = ARGUMENT(5, asset),
                           .material = ARGUMENT(6, asset),
                           .prefab = ARGUMENT(7, asset)};
    if (ARGUMENT(8, text)[0] && !parse_uuid(ARGUMENT(8, text), &desc.uuid, error))
        return false;
    call->result.node = vela_node_create(SCENE, &desc, error);
    return call->result.node.id;
}

BINDING(clone_node)
{
    call->result.node = vela_vertex_clone(GRAPH, NODE, ARGUMENT(1, node), error);
    return call->result.node.id;
}

BINDING(destroy)
{
    return vela_node_destroy(SCENE, NODE, error);
}

BINDING(get_name)
{
    call->result.text = vela_vertex_name(GRAPH, NODE);
    return true;
}

BINDING(set_name)
{
    return vela_vertex_rename(GRAPH, NODE, ARGUMENT(1, text), error);
}

BINDING(get_path)
{
    RETURN_WRITTEN(vela_vertex_path, GRAPH, NODE);
}

BINDING(get_parent)
{
    call->result.node = vela_vertex_parent(GRAPH, NODE);
    return true;
}

BINDING(set_parent)
{
    vela_keep keep = ARGUMENT(2, boolean) ? VELA_KEEP_WORLD : VELA_KEEP_LOCAL;
    return vela_node_set_parent(SCENE, NODE, ARGUMENT(1, node), keep, error);
}

BINDING(first_child)
{
    call->result.node = vela_vertex_first_child(GRAPH, NODE);
    return true;
}

BINDING(next_sibling)
{
    call->result.node = vela_vertex_next_sibling(GRAPH, NODE);
    return true;
}

BINDING(get_position)
{
    call->result.vec3 = vela_node_transform(SCENE, NODE).position;
    return true;
}

BINDING(get_rotation)
{
    vela_quat rotation = vela_node_transform(SCENE, NODE).rotation;
    call->result.vec4 = (vela_vec4){rotation.x, rotation.y, rotation.z, rotation.w};
    return true;
}

BINDING(get_scale)
{
    call->result.vec3 = vela_node_transform(SCENE, NODE).scale;
    return true;
}

BINDING(world_position)
{
    call->result.vec3 = vela_node_world_position(SCENE, NODE);
    return true;
}

BINDING(world_matrix)
{
    vela_affine world = vela_node_world(SCENE, NODE);
    return vela_binding_fill(&call->arguments[1], &world, sizeof world, error);
}

BINDING(set_position)
{
    return vela_node_set_position(SCENE, NODE, ARGUMENT(1, vec3));
}

BINDING(set_rotation)
{
    return vela_node_set_rotation(SCENE, NODE, quat_of(ARGUMENT(1, vec4)));
}

BINDING(set_scale)
{
    return vela_node_set_scale(SCENE, NODE, ARGUMENT(1, vec3));
}

BINDING(translate)
{
    return vela_node_translate(SCENE, NODE, ARGUMENT(1, vec3));
}

BINDING(rotate)
{
    return vela_node_rotate(SCENE, NODE, ARGUMENT(1, vec3), (float)ARGUMENT(2, number));
}

BINDING(look_at)
{
    return vela_node_look_at(SCENE, NODE, ARGUMENT(1, vec3));
}

BINDING(is_enabled)
{
    call->result.boolean = vela_node_is_enabled(SCENE, NODE);
    return true;
}

BINDING(set_enabled)
{
    return vela_node_set_enabled(SCENE, NODE, ARGUMENT(1, boolean), error);
}

BINDING(set_layers)
{
    return vela_node_set_layers(SCENE, NODE, script_whole(ARGUMENT(1, number)), error);
}

static const vela_script_function FUNCTIONS[] = {
    {"exists(asset): boolean", exists, VELA_CALL_IN_PLACE},
    {"find(node, text): node", find, VELA_CALL_IN_PLACE},
    {"findAll(node, text): bytes", find_all, VELA_CALL_IN_PLACE},
    {"findUuid(text): node", find_uuid, VELA_CALL_IN_PLACE},
    {"uuid(node): text", get_uuid, VELA_CALL_IN_PLACE},
    {"create(node, text, vec3, vec4, vec3, asset, asset, asset, text): node", create},
    {"clone(node, node): node", clone_node},
    {"destroy(node)", destroy},
    {"name(node): text", get_name, VELA_CALL_IN_PLACE},
    {"setName(node, text)", set_name},
    {"path(node): text", get_path, VELA_CALL_IN_PLACE},
    {"parent(node): node", get_parent, VELA_CALL_IN_PLACE},
    {"setParent(node, node, boolean)", set_parent},
    {"firstChild(node): node", first_child, VELA_CALL_IN_PLACE},
    {"nextSibling(node): node", next_sibling, VELA_CALL_IN_PLACE},
    {"position(node): vec3", get_position, VELA_CALL_IN_PLACE},
    {"rotation(node): vec4", get_rotation, VELA_CALL_IN_PLACE},
    {"scale(node): vec3", get_scale, VELA_CALL_IN_PLACE},
    {"worldPosition(node): vec3", world_position, VELA_CALL_IN_PLACE},
    {"worldMatrix(node, bytes)", world_matrix, VELA_CALL_IN_PLACE},
    {"setPosition(node, vec3)", set_position, VELA_CALL_IN_PLACE},
    {"setRotation(node, vec4)", set_rotation, VELA_CALL_IN_PLACE},
    {"setScale(node, vec3)", set_scale, VELA_CALL_IN_PLACE},
    {"translate(node, vec3)", translate, VELA_CALL_IN_PLACE},
    {"rotate(node, vec3, number)", rotate, VELA_CALL_IN_PLACE},
    {"lookAt(node, vec3)", look_at, VELA_CALL_IN_PLACE},
    {"isEnabled(node): boolean", is_enabled, VELA_CALL_IN_PLACE},
    {"setEnabled(node, boolean)", set_enabled},
    {"setLayers(node, number)", set_layers},
};

const vela_script_module vela_node_bindings = MODULE("vela/nodes", FUNCTIONS);
