// A thread for each entry of the menu: packs the marked ones as the commands of their calls.
#include "entries.glsl"
#include "totals.glsl"

layout(local_size_x = 256) in;

// OpenGL's DrawElementsIndirectCommand.
struct Command {
    uint index_count, instance_count, first_index, first_vertex, first_instance;
};

layout(std430) restrict readonly buffer Instances {
    uvec2 instances[];
};

layout(std430) restrict readonly buffer Records {
    Record records[];
};

layout(std430) restrict writeonly buffer Commands {
    Command commands[];
};

// How many commands each call has.
layout(std430) restrict writeonly buffer Counters {
    uint counters[];
};

// Where the indices of an entry start and end, or those of the one that is `ahead` of it.
uvec2 indices_of(Span span, Entry found, uint ahead)
{
    uvec2 range = uvec2(grouping == 0 ? span.first_index : span.first_shape_index, span.index_count);
    if (found.cluster != NO_CLUSTER) {
        Cluster cluster = clusters[found.cluster + ahead];
        range = uvec2(cluster.first_index, cluster.index_count);
    } else if ((span.rules & RULE_MEMBERS) != 0u) {
        Record member = records[instances[found.first_instance + ahead].x];
        range = uvec2(member.scale_or_first_index, member.owner_or_index_count);
    }
    return uvec2(range.x, range.x + range.y);
}

void main()
{
    uint entry = gl_GlobalInvocationID.x, starts = entry_row(0u);
    if (entry >= entry_count)
        return;
    Span span = span_of(entry);
    Call call = grouping == 0 ? span.calls[0] : span.calls[1];
    uint before_call = marked_before(starts, call.first_entry);
    if (entry == call.first_entry)
        counters[this_view() * call_count + call.number] =
            marked_before(starts, call.end_entry) - before_call;
    if (!is_marked(starts, entry))
        return;

    Entry found = entry_at(span, entry);
    uint joined = uint(findLSB(~(marks_around(entry_row(1u), entry) >> (entry % 32u) >> 1)));
    uint first = indices_of(span, found, 0u).x, count = indices_of(span, found, joined).y - first;
    uint place = call.first_entry + marked_before(starts, entry) - before_call;
    commands[this_view() * entry_count + place] =
        Command(count, found.instance_count, first, span.first_vertex, found.first_instance);
    if ((span.rules & RULE_TRIANGLES) != 0u) {
        uint high, low;
        umulExtended(count / 3u, found.instance_count, high, low);
        add_to_total(phase == PHASE_SIDE ? TOTAL_SHADOW_TRIANGLES : TOTAL_TRIANGLES, low, high);
    }
}
