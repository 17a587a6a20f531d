#include "render/shader/builtin.h"

#include "render/content/geometry.h"

const vela_attribute vela_attributes[] = {
    {"vec3", "position", VELA_CHANNEL_POSITION},
    {"vec3", "normal", VELA_CHANNEL_NORMAL},
    {"vec4", "tangent", VELA_CHANNEL_TANGENT},
    {"vec4", "color", VELA_CHANNEL_COLOR},
    {"vec2", "uv0", VELA_CHANNEL_UV0},
    {"vec2", "uv1", VELA_CHANNEL_UV0 + 1},
    {"vec2", "uv2", VELA_CHANNEL_UV0 + 2},
    {"vec2", "uv3", VELA_CHANNEL_UV0 + 3},
    {"vec4", "joint_weights", VELA_CHANNEL_WEIGHTS},
    {"uvec4", "joint_indices", VELA_CHANNEL_JOINTS},
    {"uvec2", "instance", VELA_INSTANCE_LOCATION},
    {0},
};

const char *const vela_feature_names[] = {
    "NORMALS", "TANGENTS", "COLORS", "UV0", "UV1", "UV2", "UV3", "BASE_COLOR_MAP",
    "METALLIC_ROUGHNESS_MAP", "NORMAL_MAP", "OCCLUSION_MAP", "EMISSIVE_MAP", "UNLIT", "MATTE",
    "EMISSIVE", "DOUBLE_SIDED", "MASK", "BLEND", "LOCAL_LIGHTS", "FLAT_AMBIENT", "MULTISAMPLED",
    "TONE_MAPPED", "FLAT_BACKGROUND", "DEPTH_ONLY", "CASTS_NO_SHADOW", "UNSHADOWED", "SKINNED",
    "MORPHED",
    /* These are asked for by name. */
    "ACES", "AGX", "REINHARD", "FOG", "NO_COVER", "CLEARCOAT", "CLEARCOAT_NORMAL_MAP", "SHEEN",
    "TRANSMISSION", "BEHIND", "CLUSTERED", "SUN_SHADOWS", "LOCAL_SHADOWS", "GBUFFER", "LIT_LATER",
    "EDGES", "QUAD_DETAILS", "QUAD_LIGHTS", "QUAD_TEXTURES", NULL};

_Static_assert(VELA_COUNT_OF(vela_feature_names) - 1 + VELA_MOST_OWN_FEATURES == VELA_MOST_FEATURES,
               "the room that is left for a game is stated in docs/shaders.md");

bool vela_shader_files_read(void *files, const char *name, const char **text, size_t *size,
                            vela_error *error)
{
    for (const vela_shader_file *file = files; file && file->name; file++) {
        if (!strcmp(file->name, name) && file->text) {
            *text = file->text;
            *size = strlen(file->text);
            return true;
        }
    }
    return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no shader file named %s", name);
}
