// As vela_fog.
#include "surroundings.glsl"

frame uniform float vela_fog_density, vela_fog_start, vela_fog_height, vela_fog_falloff;
frame uniform vec4 vela_fog_color; // With no alpha, it takes the colour of the surroundings.

vec3 fog_ray(vec3 eye_offset)
{
    return vela_orthographic ? vela_back * min(dot(eye_offset, vela_back), 0.0) : eye_offset;
}

// The share of a point's light that reaches the eye.
float fog_clearness(vec3 eye_offset)
{
    vec3 ray = fog_ray(eye_offset);
    float whole = max(length(ray), 1e-9), fogged = max(whole - vela_fog_start, 0.0);
    float rise = ray.y * (fogged / whole) * vela_fog_falloff;
    float end = (vela_eye.y + eye_offset.y - vela_fog_height) * vela_fog_falloff;
    // The mean of an exponential, taken from its dense end so that nothing overflows.
    float span = max(abs(rise), 1e-3), densest = exp(min(-min(end, end - rise), 40.0));
    return exp(-vela_fog_density * fogged * densest * (1.0 - exp(-span)) / span);
}

// The sky is seen at or above the horizon, as the ground beneath it gives the air no light. A given
// colour is not exposed, so that it matches a flat background.
vec3 fog_light(vec3 eye_offset)
{
    vec3 ray = fog_ray(eye_offset);
    ray.y = max(ray.y, 0.05 * length(ray)) + 1e-9;
    return mix(surroundings_along(ray, 0.2), vela_fog_color.rgb / vela_exposure, vela_fog_color.a);
}
