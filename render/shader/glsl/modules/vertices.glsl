// Places a vertex of an instance in eye space.

#pragma module vertex MORPHED
#include "deform.glsl"

void morph_vertex(in uvec2 instance, inout vec3 position, inout vec3 normal, inout vec4 tangent)
{
    mat3 offsets = vela_morph(instance.x);
    position += offsets[0];
    normal += offsets[1];
    tangent.xyz += offsets[2];
}

#pragma module vertex SKINNED
#include "deform.glsl"

void skin_vertex(in uvec2 instance, in vec4 joint_weights, in uvec4 joint_indices, out mat3x4 world)
{
    world = vela_skin(instance.x, joint_weights, joint_indices);
}

#pragma module vertex !SKINNED
#include "worlds.glsl"

void read_instance(in uvec2 instance, out mat3x4 world)
{
    world = vela_worlds[instance.x];
}

#pragma module vertex
#include "frame.glsl"

void place_vertex(in vec3 position, in mat3x4 world, out vec3 eye_offset, out vec4 clip_position)
{
    vec3 origin = vec3(world[0].w, world[1].w, world[2].w) - vela_eye;
    eye_offset = origin + position * mat3(world);
    clip_position = vela_eye_to_clip * vec4(eye_offset, 1.0);
}

#pragma module vertex NORMALS
#include "direction.glsl"
#include "worlds.glsl"

void turn_normal(in vec3 normal, in mat3x4 world, out vec3 world_normal, out float handedness)
{
    world_normal = normal * vela_normal_rows(mat3(world), handedness);
#if defined(SKINNED) || defined(MORPHED)
    world_normal = direction_of(world_normal); // Or a longer one would sway its whole triangle.
#endif
}

#pragma module vertex
void find_bitangent(in vec3 normal, in vec4 tangent, out vec3 bitangent)
{
    bitangent = cross(normal, tangent.xyz) * tangent.w;
}

#pragma module vertex
#include "frame.glsl"

void find_world_position(in vec3 eye_offset, out vec3 world_position)
{
    world_position = eye_offset + vela_eye;
}

#pragma module vertex TANGENTS
void turn_tangent(in vec4 tangent, in mat3x4 world, in float handedness, out vec4 world_tangent)
{
    world_tangent = vec4(tangent.xyz * mat3(world), tangent.w * handedness);
}
