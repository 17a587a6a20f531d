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
#include "direction.glsl"

// A normal map's X runs with u, and its Y against v, which counts down the image.
void derived_tangents(in vec3 eye_offset, in vec2 normal_uv, in vec3 surface_normal,
                      out mat2x3 tangents)
{
    vec2 across = dFdx(normal_uv), up = dFdy(normal_uv);
    vec3 step_across = dFdx(eye_offset), step_up = dFdy(eye_offset);
    float winding = across.x * up.y < up.x * across.y ? -1.0 : 1.0;
    vec3 with_u = (step_across * up.y - step_up * across.y) * winding;
    vec3 bitangent = direction_of(cross(surface_normal, with_u));
    bool mirrored = dot(cross(step_across, step_up), surface_normal) * winding > 0.0;
    tangents = mat2x3(cross(bitangent, surface_normal), mirrored ? -bitangent : bitangent);
}

#pragma module fragment NORMAL_MAP
#include "direction.glsl"
#include "material.glsl"

void map_normal(in vec2 normal_uv, in mat2x3 tangents, inout vec3 surface_normal)
{
    vec3 texel = texture(vela_normal_map, normal_uv).xyz * 2.0 - 1.0;
    // No normal points straight into its surface, so this is a map of two channels.
    if (texel.z == -1.0)
        texel.z = sqrt(max(1.0 - dot(texel.xy, texel.xy), 0.0));
    vec3 lean = tangents * texel.xy * vela_normal_scale;
    surface_normal = direction_of(lean + surface_normal * texel.z);
}

#pragma module fragment DOUBLE_SIDED
void face_the_eye(inout vec3 surface_normal)
{
    surface_normal = gl_FrontFacing ? surface_normal : -surface_normal;
}
