// Gives each texture its coordinates. Doing so for each vertex is less work, and keeps derivatives
// sound on llvmpipe, where a helper fragment reads zero from a storage buffer.

#pragma module vertex
// A set that the mesh lacks stays at zero.
void start_uvs(out mat4x2 uvs)
{
    uvs = mat4x2(0.0);
}

#pragma module vertex UV0
void add_uv0(in vec2 uv0, inout mat4x2 uvs)
{
    uvs[0] = uv0;
}

#pragma module vertex UV1
void add_uv1(in vec2 uv1, inout mat4x2 uvs)
{
    uvs[1] = uv1;
}

#pragma module vertex UV2
void add_uv2(in vec2 uv2, inout mat4x2 uvs)
{
    uvs[2] = uv2;
}

#pragma module vertex UV3
void add_uv3(in vec2 uv3, inout mat4x2 uvs)
{
    uvs[3] = uv3;
}

#pragma module vertex
#include "material.glsl"

void place_textures(in mat4x2 uvs, out vec2 base_color_uv,
                    out vec2 metallic_roughness_uv, out vec2 normal_uv, out vec2 occlusion_uv,
                    out vec2 emissive_uv)
{
    base_color_uv = slot_uv(vela_base_color_placement, uvs);
    metallic_roughness_uv = slot_uv(vela_metallic_roughness_placement, uvs);
    normal_uv = slot_uv(vela_normal_placement, uvs);
    occlusion_uv = slot_uv(vela_occlusion_placement, uvs);
    emissive_uv = slot_uv(vela_emissive_placement, uvs);
}
