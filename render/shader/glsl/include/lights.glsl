#include "frame.glsl"

// As vela_light_values.
struct Light {
    vec3 position;
    float inverse_range_squared;
    vec3 back;
    float cone_scale;
    vec3 color;
    float cone_offset;
};

frame layout(std430) restrict readonly buffer VelaLights {
    Light vela_lights[];
};

frame uniform uint vela_directional_light_count, vela_light_count; // The directional come first.

// What reaches a point from a point or spot light, with the falloffs that KHR_lights_punctual
// recommends.
vec3 local_light(Light light, vec3 eye_offset, out vec3 to_light)
{
    vec3 offset = light.position - eye_offset;
    float distance_squared = max(dot(offset, offset), 1e-8);
    float reach = min(distance_squared * light.inverse_range_squared, 1.0);
    to_light = offset * inversesqrt(distance_squared);
    float cone = clamp(dot(light.back, to_light) * light.cone_scale + light.cone_offset, 0.0, 1.0);
    return light.color * ((1.0 - reach * reach) * cone * cone / distance_squared);
}
