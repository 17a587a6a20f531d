// Finds the normal of a surface's front, and only then turns it round for a back face.

#pragma module fragment NORMALS
#include "direction.glsl"

void smooth_normal(in vec3 world_normal, out vec3 surface_normal)
{
    surface_normal = direction_of(world_normal);
}

#pragma module fragment !NORMALS
#include "direction.glsl"

void flat_normal(in vec3 eye_offset, out vec3 surface_normal)
{
    vec3 towards_eye = direction_of(cross(dFdx(eye_offset), dFdy(eye_offset)));
    surface_normal = gl_FrontFacing ? towards_eye : -towards_eye;
}

#pragma module fragment TANGENTS
#include "direction.glsl"

void given_tangents(in vec4 world_tangent, in vec3 surface_normal, out mat2x3 tangents)
{
    vec3 bitangent = direction_of(cross(surface_normal, world_tangent.xyz));
    tangents = mat2x3(cross(bitangent, surface_normal),
                      world_tangent.w < 0.0 ? -bitangent : bitangent);
}

#pragma module fragment !TANGENTS
#include "tangents.glsl"

void derived_tangents(in vec3 eye_offset, in vec2 normal_uv, in vec3 surface_normal,
                      out mat2x3 tangents)
{
    tangents = derive_tangents(eye_offset, normal_uv, surface_normal);
}

#pragma module fragment
// Shadows and a clear coat follow the mesh, and not its normal map.
void keep_mesh_normal(in vec3 surface_normal, out vec3 mesh_normal)
{
    mesh_normal = surface_normal;
}

#pragma module fragment NORMAL_MAP
#include "material.glsl"
#include "tangents.glsl"

void map_normal(in vec2 normal_uv, in mat2x3 tangents, inout vec3 surface_normal)
{
    surface_normal = lean_normal(surface_normal, tangents, texture(vela_normal_map, normal_uv),
                                 vela_normal_scale);
}

#pragma module fragment DOUBLE_SIDED
void face_the_eye(inout vec3 surface_normal, inout vec3 mesh_normal)
{
    surface_normal = gl_FrontFacing ? surface_normal : -surface_normal;
    mesh_normal = gl_FrontFacing ? mesh_normal : -mesh_normal;
}
