// Steps of a bitonic sort in which every comparison faces the same way, so that the keys past the
// end need not exist.
layout(local_size_x = 512) in;

// How many keys there are, the length of the runs that are being merged into, and the gap in a pair.
layout(location = 0) uniform uvec3 stage;

layout(std430) restrict buffer ParticleOrder {
    uvec2 order[];
};

const uint BLOCK = 1024u;

shared uvec2 block[BLOCK];

uvec2 pair_of(uint thread, uint run, uint gap)
{
    uint low = 2u * thread - (thread & (gap - 1u));
    return uvec2(low, low ^ (2u * gap == run ? run - 1u : gap));
}

bool precedes(uvec2 a, uvec2 b)
{
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

void main()
{
    if (stage.z >= BLOCK) {
        uvec2 pair = pair_of(gl_GlobalInvocationID.x, stage.y, stage.z);
        if (pair.y < stage.x) {
            uvec2 low = order[pair.x], high = order[pair.y];
            if (precedes(high, low)) {
                order[pair.x] = high;
                order[pair.y] = low;
            }
        }
    } else {
        uint thread = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * BLOCK;
        for (uint i = thread; i < BLOCK; i += BLOCK / 2u)
            block[i] = first + i < stage.x ? order[min(first + i, stage.x - 1u)] : uvec2(0xffffffffu);
        for (uint run = stage.y; run <= max(stage.y, BLOCK); run *= 2u) {
            for (uint gap = min(run, BLOCK) / 2u; gap > 0u; gap /= 2u) {
                memoryBarrierShared();
                barrier();
                uvec2 pair = pair_of(thread, run, gap), low = block[pair.x], high = block[pair.y];
                if (precedes(high, low)) {
                    block[pair.x] = high;
                    block[pair.y] = low;
                }
            }
        }
        memoryBarrierShared();
        barrier();
        for (uint i = thread; i < BLOCK && first + i < stage.x; i += BLOCK / 2u)
            order[first + i] = block[i];
    }
}
