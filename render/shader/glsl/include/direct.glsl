#include "brdf.glsl"
#include "lights.glsl"

// If not, neither the light's shadow nor what the surface makes of it need be found.
bool may_be_lit(Surface surface, vec3 to_light)
{
#if defined(TRANSMISSION) || defined(CLEARCOAT)
    return true;
#else
    return dot(surface.normal, to_light) > 0.0;
#endif
}

// What a surface sends to the eye of all the lights. Forward and deferred drawing both end here.
vec3 direct_radiance(Surface surface, vec3 eye_offset, vec3 mesh_normal)
{
    vec3 radiance = vec3(0.0);
    for (uint i = 0u; i < vela_directional_light_count; i++) {
        vec3 to_light = vela_lights[i].back;
        if (may_be_lit(surface, to_light))
            radiance += directional_light(i, eye_offset, mesh_normal) * scatter(surface, to_light);
    }
#ifdef LOCAL_LIGHTS
    LightWalk walk = walk_lights(eye_offset, mesh_normal);
    while (next_light(walk))
        radiance += walk.light * scatter(surface, walk.to_light);
#endif
    return radiance;
}
