// What the vertex stage of a surface in plain GLSL starts with. The driver drops what goes unread.
#include "samplers.glsl"
#include "worlds.glsl"

mat4 vela_model = transpose(mat4(vela_worlds[vela_instance.x]));
mat4 vela_model_eye = mat4(vela_model[0], vela_model[1], vela_model[2],
                           vela_model[3] - vec4(vela_eye, 0.0));
mat4 vela_model_view = mat4(mat3(vela_view)) * vela_model_eye;
mat4 vela_mvp = vela_eye_to_clip * vela_model_eye;

// To the camera's space. What it gives must be normalised.
float vela_handedness;
mat3 vela_normal_matrix = mat3(vela_view) *
    transpose(vela_normal_rows(mat3(vela_worlds[vela_instance.x]), vela_handedness));

vec3 vela_bitangent = cross(vela_normal, vela_tangent.xyz) * vela_tangent.w;
