// What an entry of the menu would draw in this view.
#include "marks.glsl"

layout(std430) restrict readonly buffer Spans {
    Span spans[];
};

layout(std430) restrict readonly buffer Clusters {
    Cluster clusters[];
};

const uint NO_CLUSTER = 0xffffffffu;

struct Entry {
    uint first_instance, instance_count; // None if there is nothing to draw.
    uint cluster;
    bool follows; // Its indices come after those of the entry before, and have the same transform.
};

Span span_of(uint entry)
{
    uint low = 0u, high = span_count;
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (spans[middle].first_entry <= entry)
            low = middle;
        else
            high = middle;
    }
    return spans[low];
}

Entry entry_at(Span span, uint entry)
{
    uint place = entry - span.first_entry, row = seat_row(span.kind);
    if ((span.rules & RULE_MEMBERS) != 0u) {
        uint seat = span.first_seat + place;
        return Entry(instance_at(span.kind, seat), is_marked(row, seat) ? 1u : 0u, NO_CLUSTER,
                     place != 0u);
    }
    uint first = instance_at(span.kind, span.first_seat);
    uint count = marked_before(row, span.end_seat) - marked_before(row, span.first_seat);
    if (place == span.split_instances * span.cluster_count) {
        uint rest = span.index_count != 0u ? count - min(count, span.split_instances) : 0u;
        return Entry(first + span.split_instances, rest, NO_CLUSTER, false);
    }
    uint instance = place / span.cluster_count;
    uint cluster = place % span.cluster_count;
    return Entry(first + instance, instance < count ? 1u : 0u, span.first_cluster + cluster,
                 cluster != 0u);
}
