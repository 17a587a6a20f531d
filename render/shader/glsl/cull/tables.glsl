// What the steps of culling share. The structures are as in render/cull/menu.h and
// render/gl/cull/cull.h.

const uint GROUP = 256u, GROUP_WORDS = 8u;
const uint VACANT = 0x80000000u, OWN_BOUNDS = 0x80000000u;
const uint RULE_OCCLUDED = 1u, RULE_TRIANGLES = 2u, RULE_MEMBERS = 4u, RULE_FRONT_ONLY = 8u,
           RULE_SINGLY = 16u, RULE_IF_BOUNDED = 32u;
const uint PHASE_WHOLE = 0u, PHASE_EARLY = 1u, PHASE_LATE = 2u, PHASE_SIDE = 3u;
const uint TOTAL_OBJECTS = 0u, TOTAL_CASTERS = 1u, TOTAL_HIDDEN = 2u, TOTAL_TRIANGLES = 4u,
           TOTAL_HIDDEN_TRIANGLES = 6u, TOTAL_SHADOW_TRIANGLES = 8u;

struct Record {
    vec3 center;
    uint bucket;
    vec3 half_size;
    uint layers;
    uint material;
    uint scale_or_first_index, owner_or_index_count; // The indices are for a member of a chunk.
    uint object;
};

struct Call {
    uint number, first_entry, end_entry;
};

struct Span {
    uint first_entry, rules;
    Call calls[2]; // By grouping.
    uint first_seat, end_seat, kind;
    uint first_index, first_shape_index, index_count, first_vertex;
    uint first_cluster, cluster_count, split_instances;
};

struct Cluster {
    float x, y, z, radius, axis_x, axis_y, axis_z, cutoff;
    uint first_index, index_count;
};

struct Sight {
    vec4 planes[12];
    vec4 origin, across, up, hole; // A vela_sieve.
};

// The views that are culled together. Each is a row of the dispatch.
layout(std430) restrict readonly buffer Round {
    mat4 projection; // Of the camera, from world space less its eye.
    vec3 eye;
    float gauge_constant;
    vec3 back; // Zero unless the camera is orthographic.
    float gauge_slope;
    uint layers, phase, culls, kind_count;
    uint seat_count, seat_groups, entry_count, entry_groups;
    uint span_count, call_count, instance_room, entry_marks;
    ivec2 picture_size;
    int pyramid_levels, grouping;
    uint pyramid_starts[16];
    vec3 gauge_ahead;
    float corner_cosine;
    uint aliased;
    Sight sights[];
};

uint this_view()
{
    return gl_WorkGroupID.y;
}

// As in render/frame/sieve.h.
bool sieve_drops(uint view, vec3 center, vec3 half_size)
{
    vec4 across = sights[view].across, up = sights[view].up, hole = sights[view].hole;
    vec4 offset = vec4(center - sights[view].origin.xyz, 1.0);
    vec2 middle = vec2(dot(across, offset), dot(up, offset));
    vec2 reach = vec2(dot(abs(across.xyz), half_size), dot(abs(up.xyz), half_size)) + 0.0625;
    vec2 low = middle - reach, high = middle + reach;
    return (all(greaterThan(low, hole.xy)) && all(lessThan(high, hole.zw))) ||
           (max(reach.x, reach.y) < 1.0 && any(greaterThan(ceil(low), high)));
}

bool is_in_view(vec3 center, vec3 half_size)
{
    uint view = this_view(), count = phase == PHASE_SIDE ? 12u : 6u;
    bool inside = phase != PHASE_SIDE || !sieve_drops(view, center, half_size);
    for (uint i = 0u; i < count; i++) {
        vec4 plane = sights[view].planes[i];
        inside = inside && plane.w + dot(plane.xyz, center) + dot(abs(plane.xyz), half_size) >= 0.0;
    }
    return inside || culls == 0u;
}
