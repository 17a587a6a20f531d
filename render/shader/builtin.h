/* The shaders that come with Vela, from render/shader/glsl/. */
#ifndef VELA_RENDER_BUILTIN_H
#define VELA_RENDER_BUILTIN_H

#include "render/shader/shader.h"

typedef enum vela_feature {
    /* Of the mesh. */
    VELA_FEATURE_NORMALS = 1 << 0,
    VELA_FEATURE_TANGENTS = 1 << 1,
    VELA_FEATURE_COLORS = 1 << 2,
    VELA_FEATURE_UV0 = 1 << 3, /* Then the other three sets. */
    /* Of the material. */
    VELA_FEATURE_BASE_COLOR_MAP = 1 << 7, /* Then each other vela_slot. */
    VELA_FEATURE_NORMAL_MAP = 1 << 9,
    VELA_FEATURE_UNLIT = 1 << 12,
    VELA_FEATURE_MATTE = 1 << 13, /* It has no specular reflection. */
    VELA_FEATURE_EMISSIVE = 1 << 14,
    VELA_FEATURE_DOUBLE_SIDED = 1 << 15,
    VELA_FEATURE_MASK = 1 << 16,
    VELA_FEATURE_BLEND = 1 << 17,
    /* Of the view. */
    VELA_FEATURE_LOCAL_LIGHTS = 1 << 18,
    VELA_FEATURE_FLAT_AMBIENT = 1 << 19,
    VELA_FEATURE_MULTISAMPLED = 1 << 20,
    VELA_FEATURE_TONE_MAPPED = 1 << 21,
} vela_feature;

typedef enum vela_builtin_shader {
    VELA_SHADER_SURFACE,
    VELA_SHADER_SKY,
    VELA_SHADER_RESOLVE,
} vela_builtin_shader;

enum {
    VELA_INSTANCE_LOCATION = 15 /* Other attributes are at their vela_channel. */
};

/* Written by the build. */
extern const vela_shader_file vela_builtin_files[];
extern const vela_shader_library vela_builtin_library;

vela_shader_desc vela_builtin_shader_desc(vela_builtin_shader shader, uint32_t features,
                                          vela_allocator allocator);
/* Which of a view's features a shader has variants for. */
uint32_t vela_builtin_view_features(vela_builtin_shader shader);

#endif
