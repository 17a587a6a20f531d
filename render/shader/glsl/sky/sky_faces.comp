// Gathers six pictures, which may differ in format, into one cube.
#include "cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform writeonly imageCube image;
uniform sampler2D right;
uniform sampler2D left;
uniform sampler2D top;
uniform sampler2D bottom;
uniform sampler2D back;
uniform sampler2D front;
frame uniform vec3 vela_sky_tint;

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    float side = float(imageSize(image).x), level = log2(float(textureSize(right, 0).x) / side);
    vec2 uv = (vec2(texel.xy) + 0.5) / side;
    vec4 light = texel.z == 0   ? textureLod(right, uv, level)
                 : texel.z == 1 ? textureLod(left, uv, level)
                 : texel.z == 2 ? textureLod(top, uv, level)
                 : texel.z == 3 ? textureLod(bottom, uv, level)
                 : texel.z == 4 ? textureLod(back, uv, level)
                                : textureLod(front, uv, level);
    imageStore(image, texel, storable(light.rgb * vela_sky_tint));
}
