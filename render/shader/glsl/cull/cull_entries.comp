// A thread for each entry of the menu: marks those that have something to draw.
#include "entries.glsl"
#include "occlusion.glsl"
#include "totals.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Instances {
    uvec2 instances[];
};

layout(std430) restrict readonly buffer Worlds {
    mat3x4 worlds[];
};

// By entry: whether it was hidden.
layout(std430) restrict buffer ClusterHistory {
    uint cluster_history[];
};

shared uint drawn[GROUP_WORDS], following[GROUP_WORDS], hidden_triangles;

// Whether every triangle does. In the mesh's own space it holds for any scale and either winding.
bool faces_away(Cluster cluster, vec3 center, mat3x4 world)
{
    mat3 axes = transpose(mat3(world));
    float volume = length(axes[0]) * length(axes[1]) * length(axes[2]);
    if (abs(determinant(axes)) <= 1e-3 * volume)
        return false;
    bool parallel = back != vec3(0.0);
    vec3 to = inverse(axes) * (parallel ? -back : center - eye);
    return dot(to, vec3(cluster.axis_x, cluster.axis_y, cluster.axis_z)) >
           (cluster.cutoff + 1e-3) * length(to) + (parallel ? 0.0 : cluster.radius);
}

bool is_cluster_due(Span span, Entry found, uint entry)
{
    Cluster cluster = clusters[found.cluster];
    mat3x4 world = worlds[instances[found.first_instance].x];
    vec3 center = vec4(cluster.x, cluster.y, cluster.z, 1.0) * world;
    vec3 half_size =
        cluster.radius * vec3(length(world[0].xyz), length(world[1].xyz), length(world[2].xyz));
    if (!is_in_view(center, half_size))
        return false;
    if (phase == PHASE_SIDE || culls == 0u)
        return true;
    if ((span.rules & RULE_FRONT_ONLY) != 0u && faces_away(cluster, center, world))
        return false;
    if ((span.rules & (RULE_OCCLUDED | RULE_SINGLY)) != (RULE_OCCLUDED | RULE_SINGLY))
        return true;
    bool hidden = cluster_history[entry] != 0u, due = is_due(center, half_size, hidden);
    if (phase == PHASE_LATE) {
        cluster_history[entry] = hidden ? 1u : 0u;
        atomicAdd(hidden_triangles, hidden ? cluster.index_count / 3u : 0u);
    }
    return due;
}

void main()
{
    uint thread = gl_LocalInvocationIndex, entry = gl_GlobalInvocationID.x;
    if (thread < GROUP_WORDS) {
        drawn[thread] = 0u;
        following[thread] = 0u;
    }
    if (thread == 0u)
        hidden_triangles = 0u;
    memoryBarrierShared();
    barrier();

    if (entry < entry_count) {
        Span span = span_of(entry);
        Entry found = entry_at(span, entry);
        bool due = found.instance_count != 0u;
        if (due && found.cluster != NO_CLUSTER)
            due = is_cluster_due(span, found, entry);
        if (due)
            atomicOr(drawn[thread / 32u], 1u << (thread % 32u));
        if (due && found.follows)
            atomicOr(following[thread / 32u], 1u << (thread % 32u));
    }
    memoryBarrierShared();
    barrier();

    // Neighbours within a word share a command.
    if (thread < 2u) {
        uint words[GROUP_WORDS];
        for (uint word = 0u; word < GROUP_WORDS; word++) {
            uint joined = following[word] & (drawn[word] << 1);
            words[word] = thread == 0u ? drawn[word] & ~joined : joined;
        }
        store_marks(entry_row(thread), words);
    }
    if (thread == 0u)
        add_to_total(TOTAL_HIDDEN_TRIANGLES, hidden_triangles, 0u);
}
