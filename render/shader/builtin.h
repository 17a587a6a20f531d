/* What every program may count on: the files of render/shader/glsl/, attributes and features. */
#ifndef VELA_RENDER_BUILTIN_H
#define VELA_RENDER_BUILTIN_H

#include <vela/effect.h>

#include "base/memory.h"

/* A feature is a define that makes variants. Those that materials and passes name follow these. */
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
    VELA_FEATURE_FLAT_BACKGROUND = 1 << 22,
    /* Of the pass. */
    VELA_FEATURE_DEPTH_ONLY = 1 << 23,
    /* Of the node. */
    VELA_FEATURE_CASTS_NO_SHADOW = 1 << 24,
    VELA_FEATURE_UNSHADOWED = 1 << 25,
    VELA_FEATURE_SKINNED = 1 << 26,
    VELA_FEATURE_MORPHED = 1 << 27,
} vela_feature;

enum {
    VELA_MOST_FEATURES = 64,
    VELA_MOST_OWN_FEATURES = 17, /* Vela's are all set aside, so a game's cannot crowd them out. */
    VELA_INSTANCE_LOCATION = 15, /* Other attributes are at their vela_channel. */
};

/* GLSL knows it as vela_NAME, and a module's input as NAME. */
typedef struct vela_attribute {
    const char *type, *name;
    uint32_t location;
} vela_attribute;

/* Each ends with a null name. The build writes the files. */
extern const vela_shader_file vela_builtin_files[];
extern const vela_attribute vela_attributes[];
extern const char *const vela_feature_names[];

static inline bool vela_is_builtin(const char *name)
{
    return !strncmp(name, "vela/", strlen("vela/"));
}

/* A vela_file_reader over a list of vela_shader_file. */
bool vela_shader_files_read(void *files, const char *name, const char **text, size_t *size,
                            vela_error *error);

#endif
