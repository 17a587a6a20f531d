// A surface in 128 bits, of which all are zero where there is none to light.
//
//   x  colour as three square roots of 10 bits, a bit that is always set, and one if unshadowed
//   y  the normal in 24 bits, and roughness
//   z  the mesh's normal in 16 bits, metalness and the specular factor
//   w  the distance in front of the eye, at the middle of the pixel
#include "brdf.glsl"

vec2 signs_of(vec2 v)
{
    return vec2(v.x < 0.0 ? -1.0 : 1.0, v.y < 0.0 ? -1.0 : 1.0);
}

// As a place on an unfolded octahedron. The steps are even in number, so that the axes are exact.
uint pack_direction(vec3 direction, uint bits)
{
    direction /= max(dot(abs(direction), vec3(1.0)), 1e-20);
    vec2 place = direction.y < 0.0 ? (1.0 - abs(direction.zx)) * signs_of(direction.xz) : direction.xz;
    uvec2 steps = uvec2((place * 0.5 + 0.5) * float((1u << bits) - 2u) + 0.5);
    return steps.x | steps.y << bits;
}

vec3 unpack_direction(uint code, uint bits)
{
    uvec2 steps = uvec2(code, code >> bits) & ((1u << bits) - 1u);
    vec2 place = vec2(steps) * (2.0 / float((1u << bits) - 2u)) - 1.0;
    float height = 1.0 - abs(place.x) - abs(place.y);
    place = height < 0.0 ? (1.0 - abs(place.yx)) * signs_of(place) : place;
    return normalize(vec3(place.x, height, place.y));
}

uvec4 pack_surface(Surface surface, vec3 eye_offset, vec3 mesh_normal)
{
    uvec3 color = uvec3(sqrt(clamp(surface.color, 0.0, 1.0)) * 1023.0 + 0.5);
    uvec3 finish = uvec3(vec3(surface.metallic, surface.roughness, surface.specular) * 255.0 + 0.5);
    return uvec4(color.r | color.g << 10 | color.b << 20 | 1u << 30,
                 pack_direction(surface.normal, 12u) | finish.y << 24,
                 pack_direction(mesh_normal, 8u) | finish.x << 16 | finish.z << 24,
                 floatBitsToUint(-dot(eye_offset, vela_back)));
}

Surface unpack_surface(uvec4 texel, vec3 eye_offset)
{
    vec3 root = vec3(uvec3(texel.x, texel.x >> 10, texel.x >> 20) & 1023u) / 1023.0;
    vec3 finish = vec3(uvec3(texel.z >> 16, texel.y >> 24, texel.z >> 24) & 255u) / 255.0;
    return plain_surface(root * root, unpack_direction(texel.y, 12u), eye_offset, finish);
}
