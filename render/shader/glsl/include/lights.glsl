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

layout(std430, binding = VELA_LIGHTS_BUFFER) restrict readonly buffer Lights {
    Light lights[];
};
