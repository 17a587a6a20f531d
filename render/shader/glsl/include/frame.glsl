// What the renderer sets for each camera. Eye space is world space less the eye's position, which
// stays precise far from the origin.
frame uniform mat4 vela_eye_to_clip;
frame uniform mat4 vela_view, vela_projection; // From the world to the camera's space, and on.
frame uniform vec3 vela_eye, vela_back;
frame uniform vec3 vela_right_edge, vela_top_edge; // From the middle of the picture, a metre away.
frame uniform bool vela_orthographic;
frame uniform int vela_samples;
frame uniform vec4 vela_background; // Premultiplied.
frame uniform float vela_exposure;  // What light is multiplied by before it is tone mapped.
frame uniform float vela_time, vela_sin_time, vela_cos_time;
frame uniform vec4 vela_random; // From zero to one, and other numbers at each time.

// The GPU works these out from the sky.
frame layout(std140) uniform VelaHarmonics {
    vec4 vela_mean_light, vela_spot_direction, vela_spot_light, vela_harmonics[9];
};
#define vela_ambient (vela_mean_light.rgb)
