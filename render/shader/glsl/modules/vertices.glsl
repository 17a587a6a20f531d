// Places a vertex of an instance in eye space.

#pragma module vertex
#include "frame.glsl"

layout(std430, binding = VELA_WORLDS_BUFFER) restrict readonly buffer Worlds {
    mat3x4 worlds[]; // The rows of each vela_affine, so a vector goes on the left.
};

void read_instance(in uvec2 instance, out mat3x4 world, out uint material)
{
    world = worlds[instance.x];
    material = instance.y;
}

#pragma module vertex
#include "frame.glsl"

void place_vertex(in vec3 position, in mat3x4 world, out vec3 eye_offset, out vec4 clip_position)
{
    vec3 origin = vec3(world[0].w, world[1].w, world[2].w) - frame.eye;
    eye_offset = origin + position * mat3(world);
    clip_position = frame.projection * vec4(eye_offset, 1.0);
}

#pragma module vertex NORMALS
// The cofactors are the inverse transpose times the determinant, of which only the sign matters.
void turn_normal(in vec3 normal, in mat3x4 world, out vec3 world_normal, out float handedness)
{
    mat3 rows = mat3(world);
    mat3 cofactors =
        mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    handedness = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    world_normal = normal * cofactors * handedness;
}

#pragma module vertex TANGENTS
void turn_tangent(in vec4 tangent, in mat3x4 world, in float handedness, out vec4 world_tangent)
{
    world_tangent = vec4(tangent.xyz * mat3(world), tangent.w * handedness);
}
