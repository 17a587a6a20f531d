// A group for each row of marks.glsl: turns its counts into the sums of those before.
#include "marks.glsl"

layout(local_size_x = 256) in;
layout(location = 0) uniform uint of_entries;

shared uint sums[GROUP];

void main()
{
    uint row = of_entries != 0u ? entry_row(gl_WorkGroupID.x) : seat_row(gl_WorkGroupID.x);
    uint count = of_entries != 0u ? entry_groups : seat_groups, thread = gl_LocalInvocationIndex;
    uint share = (count + GROUP - 1u) / GROUP;
    uint first = min(thread * share, count), end = min(first + share, count), sum = 0u;
    for (uint i = first; i < end; i++)
        sum += marks[row + i * MARK_RECORD];
    sums[thread] = sum;
    memoryBarrierShared();
    barrier();

    uint before = 0u;
    for (uint i = 0u; i < min(thread, count); i++)
        before += sums[i];
    for (uint i = first; i < end; i++) {
        uint own = marks[row + i * MARK_RECORD];
        marks[row + i * MARK_RECORD] = before;
        before += own;
    }
    if (thread == GROUP - 1u)
        marks[row + count * MARK_RECORD] = before;
}
