/* Collision. Each call first brings the scene up to date, which is a structural change. */
#include <string.h>
#include <vela/collision.h>

#include "script/bindings/bindings.h"

#define COLLISION vela_scene_collision(SCENE, call->scripts->desc.jobs, error)

static void write_node(const vela_script_call *call, vela_node node, uint32_t words[3])
{
    memcpy(words, &node, sizeof node);
    words[2] = vela_vertex_exists(GRAPH, node);
}

/* Gives seven words for each touch: each node and whether it is alive, and then the phase. */
BINDING(step)
{
    const vela_collision *collision =
        vela_collision_step(SCENE, call->scripts->desc.jobs, (float)ARGUMENT(0, number), error);
    vela_touches touches = vela_collision_touches(collision);
    size_t size = (size_t)touches.count * 7 * sizeof(uint32_t);
    uint32_t *numbers = collision ? vela_script_allocate(call, size + 1, error) : NULL;
    for (size_t i = 0; numbers && i < touches.count; i++) {
        write_node(call, touches.items[i].trigger, &numbers[7 * i]);
        write_node(call, touches.items[i].other, &numbers[7 * i + 3]);
        numbers[7 * i + 6] = touches.items[i].phase;
    }
    call->result.bytes.data = numbers;
    call->result.bytes.size = size;
    return numbers;
}

BINDING(cast)
{
    const vela_collision *collision = COLLISION;
    vela_ray ray = vela_binding_ray(call);
    return collision &&
           vela_binding_return_hit(call, 5, vela_collision_cast(collision, &ray), error);
}

#define PROBE "vec3, number, number, vec3, vec4, number, node, boolean"

static vela_probe probe_of(const vela_script_call *call)
{
    vela_vec4 turn = ARGUMENT(4, vec4);
    return (vela_probe){ARGUMENT(0, vec3),
                        (float)ARGUMENT(1, number),
                        (float)ARGUMENT(2, number),
                        ARGUMENT(3, vec3),
                        {turn.x, turn.y, turn.z, turn.w},
                        script_whole(ARGUMENT(5, number)),
                        ARGUMENT(6, node),
                        ARGUMENT(7, boolean)};
}

BINDING(sweep)
{
    const vela_collision *collision = COLLISION;
    vela_probe probe = probe_of(call);
    vela_hit hit = vela_collision_sweep(collision, &probe, ARGUMENT(8, vec3));
    return collision && vela_binding_return_hit(call, 9, hit, error);
}

BINDING(overlap)
{
    const vela_collision *collision = COLLISION;
    vela_probe probe = probe_of(call);
    for (uint32_t capacity = 64; collision; capacity *= 4) {
        vela_node *nodes = vela_script_allocate(call, capacity * sizeof *nodes, error);
        if (!nodes)
            break;
        uint32_t count = vela_collision_overlap(collision, &probe, nodes, capacity);
        call->result.bytes.data = nodes;
        call->result.bytes.size = count * sizeof *nodes;
        if (count < capacity)
            return true;
    }
    return false;
}

static const vela_script_function FUNCTIONS[] = {
    {"step(number): bytes", step},
    {"cast(vec3, vec3, number, number, node, bytes): node", cast},
    {"sweep(" PROBE ", vec3, bytes): node", sweep},
    {"overlap(" PROBE "): bytes", overlap},
};

const vela_script_module vela_collision_bindings = MODULE("vela/collision", FUNCTIONS);
