// Skins and morph targets. For the vertex stage. render/skin/poses.c writes what it reads.

instance layout(std430) restrict readonly buffer VelaPoses {
    uvec4 vela_poses[]; // Headers, matrices and weights.
};

instance layout(std430) restrict readonly buffer VelaPosePlaces {
    uvec4 vela_pose_places[]; // By object: its palette, last joint, further influences and header.
};

instance layout(std430) restrict readonly buffer VelaGeometry {
    uint vela_geometry[];
};

mat3x4 vela_joint_matrix(uvec4 place, uint joint)
{
    uint at = place.x + 3u * min(joint, place.y);
    return mat3x4(uintBitsToFloat(vela_poses[at]), uintBitsToFloat(vela_poses[at + 1u]),
                  uintBitsToFloat(vela_poses[at + 2u]));
}

// From the mesh's space to the world, as rows. A vertex with no weight follows its first joint.
mat3x4 vela_skin(uint object, vec4 weights, uvec4 joints)
{
    uvec4 place = vela_pose_places[object];
    bvec4 used = greaterThan(weights, vec4(1e-20, 0.0, 0.0, 0.0));
    if (!any(used.yzw) && place.z == 0u) // As whole runs of vertices are, in heads and armour.
        return vela_joint_matrix(place, joints.x);

    // A branch for each joint would wait for its loads in turn. An unused one takes the first's
    // matrix, as its own may not be finite.
    weights = mix(vec4(1e-20, 0.0, 0.0, 0.0), weights, used);
    mat3x4 sum = vela_joint_matrix(place, joints.x) * weights.x +
                 vela_joint_matrix(place, used.y ? joints.y : joints.x) * weights.y +
                 vela_joint_matrix(place, used.z ? joints.z : joints.x) * weights.z +
                 vela_joint_matrix(place, used.w ? joints.w : joints.x) * weights.w;
    float total = dot(weights, vec4(1.0));
    for (uint i = 0u; i < place.z; i++) {
        uint word = vela_poses[place.w].x + 2u * (uint(gl_VertexID) * place.z + i);
        float weight = uintBitsToFloat(vela_geometry[word]);
        if (weight > 0.0) {
            sum += vela_joint_matrix(place, vela_geometry[word + 1u]) * weight;
            total += weight;
        }
    }
    return sum * (1.0 / total);
}

vec3 vela_offset_at(uint word)
{
    return uintBitsToFloat(
        uvec3(vela_geometry[word], vela_geometry[word + 1u], vela_geometry[word + 2u]));
}

// What the targets add to the position, the normal and the tangent.
mat3 vela_morph(uint object)
{
    uvec4 header = vela_poses[vela_pose_places[object].w + 1u];
    uint count = vela_poses[header.x].x, first = header.y + uint(gl_VertexID) * header.w;
    mat3 sum = mat3(0.0);
    for (uint i = 1u; i <= count; i++) {
        uvec2 listed = vela_poses[header.x + i].xy;
        uint word = first + listed.x * header.z;
        float weight = uintBitsToFloat(listed.y);
        sum[0] += vela_offset_at(word) * weight;
        if (header.w > 3u)
            sum[1] += vela_offset_at(word + 3u) * weight;
        if (header.w > 6u)
            sum[2] += vela_offset_at(word + 6u) * weight;
    }
    return sum;
}
