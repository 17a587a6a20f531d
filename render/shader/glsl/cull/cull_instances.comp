// A thread for each seat: packs the marked ones as instances.
#include "marks.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Seats {
    uint seats[];
};

layout(std430) restrict readonly buffer Records {
    Record records[];
};

layout(std430) restrict writeonly buffer Instances {
    uvec2 instances[];
};

void main()
{
    uint seat = gl_GlobalInvocationID.x, kinds = 0u;
    for (uint kind = 0u; kind < kind_count; kind++)
        kinds |= is_marked(seat_row(kind), seat) ? 1u << kind : 0u;
    if (kinds != 0u)
        instances[instance_at(uint(findLSB(kinds)), seat)] =
            uvec2(seats[seat], records[seats[seat]].material);
}
