// For normal maps.
#include "direction.glsl"

// A normal map's X runs with u, and its Y against v, which counts down the image.
mat2x3 derive_tangents(vec3 eye_offset, vec2 uv, vec3 normal)
{
    vec2 across = dFdx(uv), up = dFdy(uv);
    vec3 step_across = dFdx(eye_offset), step_up = dFdy(eye_offset);
    float winding = across.x * up.y < up.x * across.y ? -1.0 : 1.0;
    vec3 with_u = (step_across * up.y - step_up * across.y) * winding;
    vec3 bitangent = direction_of(cross(normal, with_u));
    bool mirrored = dot(cross(step_across, step_up), normal) * winding > 0.0;
    return mat2x3(cross(bitangent, normal), mirrored ? -bitangent : bitangent);
}

vec3 lean_normal(vec3 normal, mat2x3 tangents, vec4 map_texel, float scale)
{
    vec3 texel = map_texel.xyz * 2.0 - 1.0;
    // No normal points straight into its surface, so this is a map of two channels.
    if (texel.z == -1.0)
        texel.z = sqrt(max(1.0 - dot(texel.xy, texel.xy), 0.0));
    return direction_of(tangents * texel.xy * scale + normal * texel.z);
}
