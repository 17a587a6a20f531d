// A thread for each seat: marks those whose objects are to be drawn, by level and winding.
#include "marks.glsl"
#include "occlusion.glsl"
#include "totals.glsl"

layout(local_size_x = 256) in;

const uint MOST_LEVELS = 8u;
const uint HISTORY_LEVEL = 7u, HISTORY_HIDDEN = 8u, HISTORY_STAMP = 16u;
const float HYSTERESIS = 0.85;

struct Batch {
    uint level_count, rules, split_instances, first_cluster, aliased_count;
    float errors[MOST_LEVELS];
    uint triangles[MOST_LEVELS];
};

layout(std430) restrict readonly buffer Seats {
    uint seats[];
};

layout(std430) restrict readonly buffer Records {
    Record records[];
};

layout(std430) restrict readonly buffer Batches {
    Batch batches[];
};

// By object. Several views may write one at once, but they write the same.
layout(std430) restrict buffer History {
    uint history[];
};

shared uint kinds[2u * MOST_LEVELS][GROUP_WORDS];
shared uint drawn_objects, hidden_objects, hidden_triangles;

// As in render/detail/choice.h.
uint choose_level(Record record, uint last)
{
    uint batch = record.bucket / 2u, level = 0u;
    vec3 to = record.center - eye;
    float away = length(max(abs(to) - record.half_size, vec3(0.0)));
    float cosine = (dot(to, gauge_ahead) - length(record.half_size)) / max(length(to), 1e-20);
    cosine = max(cosine, corner_cosine);
    float allowed = (gauge_constant + gauge_slope * away * cosine * cosine) /
                    uintBitsToFloat(record.scale_or_first_index);
    uint count = aliased != 0u ? batches[batch].aliased_count : batches[batch].level_count;
    while (level + 1u < count &&
           batches[batch].errors[level + 1u] < allowed * (level < last ? 1.0 : HYSTERESIS))
        level++;
    return level;
}

void consider(uint object)
{
    Record record = records[object];
    if ((record.layers & layers) == 0u || !is_in_view(record.center, record.half_size))
        return;
    // The stamp keeps a new object from taking up the past of the last with its number.
    uint stored = history[object];
    uint stamp = (record.bucket + record.owner_or_index_count * 0x9e3779b1u) * HISTORY_STAMP;
    uint past = (stored ^ stamp) < HISTORY_STAMP ? stored : 0u;
    uint level = choose_level(record, past & HISTORY_LEVEL);
    uint rules = batches[record.bucket / 2u].rules & (level == 0u ? ~0u : ~RULE_SINGLY);
    if ((rules & RULE_IF_BOUNDED) != 0u && record.owner_or_index_count < OWN_BOUNDS)
        rules &= ~RULE_OCCLUDED;
    bool hidden = (past & HISTORY_HIDDEN) != 0u, due = phase != PHASE_LATE, counted = due;
    if ((rules & (RULE_OCCLUDED | RULE_SINGLY)) == RULE_OCCLUDED) {
        due = is_due(record.center, record.half_size, hidden);
        counted = due;
        if (phase == PHASE_LATE && hidden) {
            uint triangles = (rules & RULE_MEMBERS) != 0u
                                 ? record.owner_or_index_count / 3u
                                 : batches[record.bucket / 2u].triangles[level];
            atomicAdd(hidden_objects, (past & HISTORY_HIDDEN) != 0u ? 1u : 0u);
            atomicAdd(hidden_triangles, min(triangles, 1u << 23));
        }
    } else if ((rules & RULE_OCCLUDED) != 0u) {
        due = true; // In both phases, between which its clusters are shared out.
    }
    uint now = stamp | level | (hidden ? HISTORY_HIDDEN : 0u), thread = gl_LocalInvocationIndex;
    if (now != stored)
        history[object] = now;
    if (due)
        atomicOr(kinds[2u * level + (record.bucket & 1u)][thread / 32u], 1u << (thread % 32u));
    if (counted)
        atomicAdd(drawn_objects, 1u);
}

void main()
{
    uint thread = gl_LocalInvocationIndex, seat = gl_GlobalInvocationID.x;
    if (thread < 2u * MOST_LEVELS * GROUP_WORDS)
        kinds[thread / GROUP_WORDS][thread % GROUP_WORDS] = 0u;
    if (thread == 0u) {
        drawn_objects = 0u;
        hidden_objects = 0u;
        hidden_triangles = 0u;
    }
    memoryBarrierShared();
    barrier();

    uint object = seat < seat_count ? seats[seat] : VACANT;
    if (object < VACANT)
        consider(object);
    memoryBarrierShared();
    barrier();

    if (thread < kind_count)
        store_marks(seat_row(thread), kinds[thread]);
    if (thread == 0u && drawn_objects != 0u)
        atomicAdd(totals[phase == PHASE_SIDE ? TOTAL_CASTERS : TOTAL_OBJECTS], drawn_objects);
    if (thread == 0u && hidden_objects != 0u)
        atomicAdd(totals[TOTAL_HIDDEN], hidden_objects);
    if (thread == 0u)
        add_to_total(TOTAL_HIDDEN_TRIANGLES, hidden_triangles, 0u);
}
