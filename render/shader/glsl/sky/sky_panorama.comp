// Wraps an equirectangular picture, with -Z at its centre, round a cube.
#include "cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform writeonly imageCube image;
uniform sampler2D panorama;
frame uniform vec3 vela_sky_tint;
frame uniform vec4 vela_sky_turn; // A quaternion.

void main()
{
    const float pi = 3.14159265;
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    int side = imageSize(image).x;
    vec3 ray = normalize(cube_point(texel, side));
    vec3 axis = -vela_sky_turn.xyz;
    ray += 2.0 * cross(axis, cross(axis, ray) + vela_sky_turn.w * ray);
    vec2 uv = vec2(0.5 + atan(ray.x, -ray.z) / (2.0 * pi), acos(clamp(ray.y, -1.0, 1.0)) / pi);
    float level = log2(float(textureSize(panorama, 0).x) / float(4 * side));
    imageStore(image, texel, storable(textureLod(panorama, uv, level).rgb * vela_sky_tint));
}
