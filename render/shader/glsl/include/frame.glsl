#include "bindings.glsl"

// As vela_frame_values.
layout(std140, binding = VELA_FRAME_BLOCK) uniform Frame {
    mat4 projection; // From eye space: world space less the eye's position.
    vec3 eye;
    uint directional_light_count;
    vec3 back;
    bool orthographic;
    vec3 right_edge; // From the middle of the picture, a metre away.
    uint light_count;
    vec3 top_edge;
    int samples;
    vec4 background; // Premultiplied.
    vec3 ambient[9]; // Spherical harmonics; flat light has only the first.
} frame;
