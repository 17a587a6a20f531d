// A particle as it is drawn. Pairs of half floats fill the words that have no other comment.
const uint ADDITIVE = 1u, LIT = 2u, FLAT = 4u, MESH = 8u, SLOT_SHIFT = 4u, SHAPE_SHIFT = 8u;

struct Particle {
    vec3 middle; // From the eye.
    uint flags;  // Its style's low byte; then its billow, and where it lies in the noise.
    uvec3 axes;  // Two: to the middle of its right edge and of its top, or a mesh's X and Y.
    uint light;  // Signed bytes: towards the lights, shorter if they disagree; and its age.
    uvec4 tones; // Its colour and alpha; what the lights add at most, and its softness.
    uvec2 haze;  // What fog adds, and how far it is from its frame to the next.
    uint frames; // Bytes: the column and the row of each of those two.
    uint cell;   // The sides of a frame, in texels.
};

uvec2 pack_halves(vec3 three, float fourth)
{
    return uvec2(packHalf2x16(three.xy), packHalf2x16(vec2(three.z, fourth)));
}

vec4 unpack_halves(uvec2 words)
{
    return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

#ifdef VELA_VERTEX
// Its first particle, whether it is sorted, and a word that is the program's own.
layout(location = 0) uniform uvec4 flock;

layout(std430) restrict readonly buffer Particles {
    Particle particles[];
};

layout(std430) restrict readonly buffer ParticleOrder {
    uvec2 order[];
};

uint particle_number(uint turn)
{
    uint number = flock.x + turn;
    if (flock.y != 0u)
        number = order[number].y & 0x1fffffu;
    return number;
}

mat2x3 unpack_axes(uvec3 axes)
{
    return mat2x3(unpackHalf2x16(axes.x), unpackHalf2x16(axes.y), unpackHalf2x16(axes.z));
}
#endif
