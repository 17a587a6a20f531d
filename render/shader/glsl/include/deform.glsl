// Skins and morph targets. For the vertex stage. render/skin/poses.c writes what it reads.

instance layout(std430) restrict readonly buffer VelaPoses {
    uvec4 vela_poses[]; // Headers, matrices and weights.
};

instance layout(std430) restrict readonly buffer VelaPosePlaces {
    uint vela_pose_places[]; // Of each object's header.
};

instance layout(std430) restrict readonly buffer VelaGeometry {
    uint vela_geometry[];
};

mat3x4 vela_joint_matrix(uvec4 header, uint joint)
{
    uint at = header.x + 3u * min(joint, header.y);
    return mat3x4(uintBitsToFloat(vela_poses[at]), uintBitsToFloat(vela_poses[at + 1u]),
                  uintBitsToFloat(vela_poses[at + 2u]));
}

// From the mesh's space to the world, as rows. A vertex with no weight follows its first joint.
mat3x4 vela_skin(uint object, vec4 weights, uvec4 joints)
{
    uvec4 header = vela_poses[vela_pose_places[object]];
    mat3x4 sum = vela_joint_matrix(header, joints.x);
    if (max(weights.y, max(weights.z, weights.w)) <= 0.0 && header.w == 0u)
        return sum; // Armour, heads and machines are rigid over whole runs of vertices.
    float total = weights.x > 1e-20 ? weights.x : 1e-20;
    sum *= total;
    for (int i = 1; i < 4; i++) {
        if (weights[i] > 0.0) {
            sum += vela_joint_matrix(header, joints[i]) * weights[i];
            total += weights[i];
        }
    }
    uint first = header.z + uint(gl_VertexID) * 2u * header.w;
    for (uint i = 0u; i < header.w; i++) {
        float weight = uintBitsToFloat(vela_geometry[first + 2u * i]);
        if (weight > 0.0) {
            sum += vela_joint_matrix(header, vela_geometry[first + 2u * i + 1u]) * weight;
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
    uvec4 header = vela_poses[vela_pose_places[object] + 1u];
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
