// One level of the depth pyramid: each texel is the farthest of four, and of all their samples.

layout(local_size_x = 8, local_size_y = 8) in;
layout(location = 0) uniform ivec2 source_size;
layout(location = 1) uniform ivec2 starts; // Of the source, or -1 for the depth; and of the level.

#ifdef MULTISAMPLED
uniform sampler2DMS depth;
#else
uniform sampler2D depth;
#endif

layout(std430) restrict buffer Pyramid {
    float pyramid[];
};

float farthest_at(ivec2 texel)
{
    if (starts.x >= 0)
        return pyramid[starts.x + texel.y * source_size.x + texel.x];
    float farthest = texelFetch(depth, texel, 0).x;
#ifdef MULTISAMPLED
    for (int i = 1; i < textureSamples(depth); i++)
        farthest = min(farthest, texelFetch(depth, texel, i).x);
#endif
    return farthest;
}

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = (source_size + 1) / 2;
    if (texel.x >= size.x || texel.y >= size.y)
        return;
    float farthest = 1.0;
    for (int i = 0; i < 4; i++)
        farthest = min(farthest, farthest_at(min(2 * texel + ivec2(i & 1, i >> 1), source_size - 1)));
    pyramid[starts.y + texel.y * size.x + texel.x] = farthest;
}
