/* Bursts of particles. Emitters are components, and need no binding. */
#include <vela/particles.h>

#include "script/bindings/bindings.h"

BINDING(burst)
{
    vela_emitter emitter;
    if (ARGUMENT(0, bytes).size != sizeof emitter)
        return script_fail(error, VELA_ERROR_ARGUMENT, "expected %zu bytes", sizeof emitter);
    memcpy(&emitter, ARGUMENT(0, bytes).data, sizeof emitter);
    return vela_particles_burst(SCENE, &emitter, ARGUMENT(1, vec3),
                                script_whole(ARGUMENT(2, number)), error);
}

BINDING(burst_from)
{
    return vela_node_burst(SCENE, ARGUMENT(0, node), script_whole(ARGUMENT(1, number)), error);
}

BINDING(count)
{
    call->result.number = (double)vela_particles_count(SCENE, ARGUMENT(0, node));
    return true;
}

BINDING(clear)
{
    vela_particles_clear(SCENE);
    return true;
}

static const vela_script_function FUNCTIONS[] = {
    {"burst(bytes, vec3, number)", burst},
    {"burstFrom(node, number)", burst_from},
    {"count(node): number", count, VELA_CALL_IN_PLACE},
    {"clear()", clear, VELA_CALL_IN_PLACE},
};

const vela_script_module vela_particle_bindings = MODULE("vela/particles", FUNCTIONS);
