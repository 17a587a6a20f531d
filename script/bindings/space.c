/* Spatial queries. Each first brings the scene up to date, which is a structural change. */
#include <vela/space.h>

#include "script/bindings/bindings.h"

vela_ray vela_binding_ray(const vela_script_call *call)
{
    return (vela_ray){.origin = ARGUMENT(0, vec3),
                      .direction = ARGUMENT(1, vec3),
                      .length = (float)ARGUMENT(2, number),
                      .layers = script_whole(ARGUMENT(3, number)),
                      .ignore = ARGUMENT(4, node)};
}

bool vela_binding_return_hit(vela_script_call *call, int position, vela_hit hit, vela_error *error)
{
    float numbers[] = {hit.distance, hit.point.x,  hit.point.y, hit.point.z,
                       hit.normal.x, hit.normal.y, hit.normal.z};
    call->result.node = hit.node;
    return vela_binding_fill(&call->arguments[position], numbers, sizeof numbers, error);
}

BINDING(cast)
{
    const vela_space *space = vela_scene_space(SCENE, call->scripts->desc.jobs, error);
    vela_ray ray = vela_binding_ray(call);
    return space && vela_binding_return_hit(call, 5, vela_space_cast(space, &ray), error);
}

static bool find(vela_script_call *call, vela_region region, vela_error *error)
{
    const vela_space *space = vela_scene_space(SCENE, call->scripts->desc.jobs, error);
    region.layers = script_whole(ARGUMENT(2, number));
    for (uint32_t capacity = 64; space;) {
        vela_node *nodes = vela_script_allocate(call, capacity * sizeof *nodes, error);
        if (!nodes)
            break;
        uint32_t count = vela_space_find(space, &region, nodes, capacity);
        call->result.bytes.data = nodes;
        call->result.bytes.size = count * sizeof *nodes;
        if (count <= capacity)
            return true;
        capacity = count;
    }
    return false;
}

BINDING(in_sphere)
{
    vela_region sphere = {VELA_REGION_SPHERE, ARGUMENT(0, vec3), (float)ARGUMENT(1, number)};
    return find(call, sphere, error);
}

BINDING(in_box)
{
    vela_region box = {VELA_REGION_BOX, .box = {ARGUMENT(0, vec3), ARGUMENT(1, vec3)}};
    return find(call, box, error);
}

static const vela_script_function FUNCTIONS[] = {
    {"cast(vec3, vec3, number, number, node, bytes): node", cast},
    {"inSphere(vec3, number, number): bytes", in_sphere},
    {"inBox(vec3, vec3, number): bytes", in_box},
};

const vela_script_module vela_space_bindings = MODULE("vela/space", FUNCTIONS);
