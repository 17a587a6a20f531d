#include "brdf.glsl"
#include "lights.glsl"

// What a surface sends to the eye of all the lights. Forward and deferred drawing both end here.
vec3 direct_radiance(Surface surface, vec3 eye_offset, vec3 mesh_normal)
{
    vec3 radiance = vec3(0.0);
    for (uint i = 0u; i < vela_directional_light_count; i++) {
        vec3 share = scatter(surface, vela_lights[i].back);
        radiance += share * directional_light(i, eye_offset, mesh_normal);
    }
#ifdef LOCAL_LIGHTS
    LightWalk walk = walk_lights(eye_offset, mesh_normal);
    while (next_light(walk))
        radiance += walk.light * scatter(surface, walk.to_light);
#endif
    return radiance;
}
