#include "render/shader/builtin.h"

#include "render/content/geometry.h"

static const vela_attribute attributes[] = {
    {"vec3", "position", VELA_CHANNEL_POSITION},
    {"vec3", "normal", VELA_CHANNEL_NORMAL},
    {"vec4", "tangent", VELA_CHANNEL_TANGENT},
    {"vec4", "color", VELA_CHANNEL_COLOR},
    {"vec2", "uv0", VELA_CHANNEL_UV0},
    {"vec2", "uv1", VELA_CHANNEL_UV0 + 1},
    {"vec2", "uv2", VELA_CHANNEL_UV0 + 2},
    {"vec2", "uv3", VELA_CHANNEL_UV0 + 3},
    {"uvec2", "instance", VELA_INSTANCE_LOCATION},
    {0},
};

static const char *const feature_names[] = {"NORMALS",
                                            "TANGENTS",
                                            "COLORS",
                                            "UV0",
                                            "UV1",
                                            "UV2",
                                            "UV3",
                                            "BASE_COLOR_MAP",
                                            "METALLIC_ROUGHNESS_MAP",
                                            "NORMAL_MAP",
                                            "OCCLUSION_MAP",
                                            "EMISSIVE_MAP",
                                            "UNLIT",
                                            "MATTE",
                                            "EMISSIVE",
                                            "DOUBLE_SIDED",
                                            "MASK",
                                            "BLEND",
                                            "LOCAL_LIGHTS",
                                            "FLAT_AMBIENT",
                                            "MULTISAMPLED",
                                            "TONE_MAPPED",
                                            NULL};

const vela_shader_library vela_builtin_library = {vela_builtin_files, attributes, feature_names};

static const struct {
    const char *files[8];
    uint32_t view_features;
} shaders[] = {
    [VELA_SHADER_SURFACE] = {{"vertices.glsl", "uvs.glsl", "textures.glsl", "normals.glsl",
                              "lighting.glsl", "alpha.glsl"},
                             VELA_FEATURE_LOCAL_LIGHTS | VELA_FEATURE_FLAT_AMBIENT},
    [VELA_SHADER_SKY] = {{"screen.glsl", "background.glsl"}},
    [VELA_SHADER_RESOLVE] = {{"screen.glsl", "resolve.glsl"},
                             VELA_FEATURE_MULTISAMPLED | VELA_FEATURE_TONE_MAPPED},
};

vela_shader_desc vela_builtin_shader_desc(vela_builtin_shader shader, uint32_t features,
                                          vela_allocator allocator)
{
    return (vela_shader_desc){&vela_builtin_library, shaders[shader].files, features, allocator};
}

uint32_t vela_builtin_view_features(vela_builtin_shader shader)
{
    return shaders[shader].view_features;
}
