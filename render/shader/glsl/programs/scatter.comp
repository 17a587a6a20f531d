// A compute shader that writes what is known of objects which moved into its places.

layout(local_size_x = 64) in;
layout(location = 0) uniform uint move_count;
// A move is a transform, and then a vela_gl_record if this is 6, or else only the end of one.
layout(location = 1) uniform uint move_size;

layout(std430) restrict readonly buffer Moves {
    uvec4 moves[];
};

layout(std430) restrict writeonly buffer Worlds {
    uvec4 worlds[];
};

layout(std430) restrict writeonly buffer Records {
    uvec4 records[];
};

// Neighbouring threads read neighbouring bytes, as those may have to cross the bus.
void main()
{
    uint i = gl_GlobalInvocationID.x, move = i / move_size, part = i % move_size;
    if (move >= move_count)
        return;
    uint object = moves[(move + 1u) * move_size - 1u].w;
    if (part < 3u)
        worlds[3u * object + part] = moves[i];
    else if (move_size == 6u)
        records[3u * object + part - 3u] = moves[i];
}
