// A compute shader that writes the transforms of objects which moved into their places.

layout(local_size_x = 64) in;
layout(location = 0) uniform uint move_count;

// As vela_gl_move.
struct Move {
    mat3x4 world;
    uint object;
};

layout(std430) restrict readonly buffer Moves {
    Move moves[];
};

layout(std430) restrict writeonly buffer Worlds {
    mat3x4 worlds[];
};

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i < move_count)
        worlds[moves[i].object] = moves[i].world;
}
