// What the vertex stage of a surface in plain GLSL starts with. The driver drops what goes unread.
#include "samplers.glsl"
#include "worlds.glsl"
#if defined(SKINNED) || defined(MORPHED)
#include "deform.glsl"
#endif

#ifdef MORPHED
mat3 vela_morphed = mat3(vela_position, vela_normal, vela_tangent.xyz) + vela_morph(vela_instance.x);
vec3 vela_morphed_position = vela_morphed[0], vela_morphed_normal = vela_morphed[1];
vec4 vela_morphed_tangent = vec4(vela_morphed[2], vela_tangent.w);
#define vela_position vela_morphed_position
#define vela_normal vela_morphed_normal
#define vela_tangent vela_morphed_tangent
#endif

#ifdef SKINNED
mat3x4 vela_model_rows = vela_skin(vela_instance.x, vela_joint_weights, vela_joint_indices);
#else
mat3x4 vela_model_rows = vela_worlds[vela_instance.x];
#endif

mat4 vela_model = transpose(mat4(vela_model_rows));
mat4 vela_model_eye = mat4(vela_model[0], vela_model[1], vela_model[2],
                           vela_model[3] - vec4(vela_eye, 0.0));
mat4 vela_model_view = mat4(mat3(vela_view)) * vela_model_eye;
mat4 vela_mvp = vela_eye_to_clip * vela_model_eye;

// To the camera's space. What it gives must be normalised.
float vela_handedness;
mat3 vela_normal_matrix = mat3(vela_view) *
    transpose(vela_normal_rows(mat3(vela_model_rows), vela_handedness));

vec3 vela_bitangent = cross(vela_normal, vela_tangent.xyz) * vela_tangent.w;
