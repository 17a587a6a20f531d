/* What assets hold once loaded: meshes, materials, textures, prefabs, skins and clips, as plain
 * data. The same structs describe assets that a game makes at run time (assets.h). */
#ifndef VELA_CONTENT_H
#define VELA_CONTENT_H

#include <vela/component.h>
#include <vela/math.h>

VELA_BEGIN_DECLARATIONS

#define VELA_UV_SETS 4              /* Of texture coordinates, in one primitive. */
#define VELA_MAX_LEVELS 8           /* Of detail, counting the full one. */
#define VELA_MAX_VALUE_NAME 47      /* Bytes. */
#define VELA_MAX_TEXTURE_SIDE 16384 /* Pixels along a side. */

/* Zero is null. */
typedef struct vela_asset {
    uint64_t id;
} vela_asset;

typedef enum vela_asset_type {
    VELA_ASSET_NONE, /* Not loaded, or gone. */
    VELA_ASSET_FOLDER,
    VELA_ASSET_MESH,
    VELA_ASSET_MATERIAL,
    VELA_ASSET_TEXTURE,
    VELA_ASSET_PREFAB,
    VELA_ASSET_SKIN,
    VELA_ASSET_CLIP,
    VELA_ASSET_SKY,
    VELA_ASSET_RAW,
    VELA_ASSET_EFFECT,
    VELA_ASSET_TYPE_COUNT,      /* Of those built in. Your own follow (asset_type.h). */
    VELA_ASSET_TYPE_LIMIT = 64, /* Of all. */
} vela_asset_type;

typedef enum vela_topology {
    VELA_TRIANGLES, /* Counter-clockwise from the front. */
    VELA_LINES,
    VELA_POINTS,
} vela_topology;

/* Offsets from the base shape, one for each vertex. Any array may be NULL. */
typedef struct vela_morph_target {
    const vela_vec3 *positions, *normals, *tangents;
} vela_morph_target;

/* One way to draw a primitive. Its indices are counted through the primitive's own, and on into
 * those of its vela_detail. */
typedef struct vela_level {
    uint32_t first_index, index_count;
    float error; /* How far what it shows may lie from the truth, in the mesh's units. */
    /* If not zero, where the same triangles are again, with fewer vertices: right only in shape. */
    uint32_t first_shape_index;
    uint32_t first_vertex; /* Zero, or the primitive's `vertex_count` for `distant` vertices. */
} vela_level;

/* Neighbouring triangles at full detail, which are culled together. */
typedef struct vela_cluster {
    vela_vec3 center; /* Of a sphere around them. */
    float radius;
    vela_vec3 axis; /* Of a cone around their normals. */
    float cutoff;   /* The sine of that cone's half angle, or one if it is too wide to use. */
    uint32_t first_index, index_count;
} vela_cluster;

/* Kinds of material, by which faults of a level they show. The first bit goes with either other. */
typedef enum vela_finish {
    VELA_FINISH_PLAIN,
    VELA_FINISH_GLOSSY = 1, /* Its look changes fast with the normal. */
    VELA_FINISH_TEXTURED = 2,
    VELA_FINISH_PATTERNED = 4, /* Textured with fine detail, wherever the UVs may lie. */
    VELA_FINISH_COUNT = 6,
} vela_finish;

/* A primitive's levels of detail. The first is all of it, and errors rise. */
typedef struct vela_detail {
    uint32_t level_count, cluster_count, index_count;
    const vela_level *levels;
    const vela_cluster *clusters; /* If any, they lie end to end and hold every triangle. */
    const uint32_t *indices;
    /* NULL, or vertices made for its coarsest levels, with the same arrays and no indices. */
    const struct vela_primitive *distant;
    /* Each level's error with each finish, where that is larger. Infinite if it is of no use. */
    float errors[VELA_FINISH_COUNT][VELA_MAX_LEVELS];
    /* How much a crowd of it sparkles. Over one, it looks right only with four samples or more. */
    float grains[VELA_FINISH_COUNT][VELA_MAX_LEVELS];
} vela_detail;

/* Geometry with one material. Each vertex array has `vertex_count` items, and all but `positions`
 * may be NULL. */
typedef struct vela_primitive {
    vela_topology topology;
    vela_asset material; /* Null for the default one. */
    uint32_t vertex_count, index_count;
    const uint32_t *indices; /* NULL takes the vertices in order. */
    const vela_vec3 *positions;
    const vela_vec3 *normals;  /* Without them triangles are flat, and lines and points unlit. */
    const vela_vec4 *tangents; /* w is the handedness. Without them, they follow from the UVs. */
    const vela_vec2 *uvs[VELA_UV_SETS]; /* (0, 0) is an image's top left corner. */
    const vela_vec4 *colors;            /* Linear. */
    uint32_t influence_count;           /* Joints and weights for each vertex: 0, 4, 8... */
    const uint16_t *joints;
    const float *weights;
    const vela_morph_target *targets; /* The mesh's `target_count` of them. */
    vela_box bounds;                  /* Of the vertices in use. Computed for you. */
    uint32_t level;   /* The level of detail that it is part of, if you made them: see vela_mesh. */
    bool full_detail; /* Never make levels of detail from it. */
    vela_detail detail; /* Made by cooking. Ignored when you create a mesh. */
} vela_primitive;

typedef struct vela_mesh {
    const vela_primitive *primitives;
    uint32_t primitive_count;
    uint32_t target_count;
    const float *weights; /* The resting weight of each morph target, or NULL. */
    vela_box bounds;      /* Computed for you. */
    /* Levels of detail of your own, in place of automatic ones. So many more primitives follow the
     * `primitive_count`, each with a `level` from one up, in order. Only drawing uses them. */
    uint32_t coarse_count;
    /* Of each level from one up: it is drawn once this length looks smaller than a pixel. They must
     * rise from the first, which is zero. Any other zero is estimated from the level's triangles.
     */
    float level_errors[VELA_MAX_LEVELS];
} vela_mesh;

/* Primitives of all levels. */
static inline uint32_t vela_mesh_total(const vela_mesh *mesh)
{
    return mesh->primitive_count + mesh->coarse_count;
}

typedef enum vela_pixel_format {
    VELA_PIXELS_RGBA8, /* Read as sRGB or as linear, according to the slot that uses it. */
    VELA_PIXELS_RGBA16,
    VELA_PIXELS_RGBA32F,
    /* Blocks of 4 by 4 pixels, as cooking makes them. */
    VELA_PIXELS_BC1, /* Opaque colour. */
    VELA_PIXELS_BC4, /* One channel, read as grey. */
    VELA_PIXELS_BC5, /* Red and green: the X and Y of a normal. */
    VELA_PIXELS_BC7,
    VELA_PIXEL_FORMAT_COUNT,
} vela_pixel_format;

typedef struct vela_texture {
    uint32_t width, height;
    vela_pixel_format format;
    const void *pixels; /* The top row first, with no padding. Alpha is not premultiplied. */
    /* Mipmaps that follow in `pixels`, each half the size of the last, rounded down, and at least
     * one pixel. With none, the renderer makes its own, unless the format is one of blocks. */
    uint32_t mip_count;
} vela_texture;

/* Bytes in one level of a texture, where level 0 is the full size. */
size_t vela_texture_level_size(const vela_texture *texture, uint32_t level);
/* Bytes in all of its levels. */
size_t vela_texture_size(const vela_texture *texture);

/* Whether the format is compressed, in blocks of 4 by 4 pixels. */
static inline bool vela_pixels_are_blocks(vela_pixel_format format)
{
    return format >= VELA_PIXELS_BC1;
}

/* Bytes in one pixel, for formats that are not blocks. */
static inline size_t vela_pixel_size(vela_pixel_format format)
{
    return format == VELA_PIXELS_RGBA8 ? 4 : format == VELA_PIXELS_RGBA16 ? 8 : 16;
}

/* What a texture shows outside coordinates of 0 to 1. */
typedef enum vela_wrap {
    VELA_WRAP_REPEAT,
    VELA_WRAP_CLAMP,
    VELA_WRAP_MIRROR,
} vela_wrap;

typedef enum vela_filter {
    VELA_FILTER_LINEAR,
    VELA_FILTER_NEAREST,
    VELA_FILTER_NONE, /* For `mipmap` only. */
} vela_filter;

/* How a texture is read. */
typedef struct vela_sampler {
    vela_wrap wrap_u, wrap_v;
    vela_filter magnify, minify, mipmap;
} vela_sampler;

typedef struct vela_texture_slot {
    vela_asset texture; /* Null leaves the slot unused. */
    vela_sampler sampler;
    uint32_t uv_set;
    /* Applied to UVs as in KHR_texture_transform: scale, rotate, then offset. */
    vela_vec2 offset, scale;
    float rotation;
} vela_texture_slot;

typedef enum vela_slot {
    VELA_SLOT_BASE_COLOR,         /* sRGB, and alpha. */
    VELA_SLOT_METALLIC_ROUGHNESS, /* Roughness in green, metalness in blue. */
    VELA_SLOT_NORMAL,
    VELA_SLOT_OCCLUSION, /* In red. */
    VELA_SLOT_EMISSIVE,  /* sRGB. */
    /* Each of these multiplies the factor of its name, as in glTF's extensions. */
    VELA_SLOT_SPECULAR,            /* In alpha. */
    VELA_SLOT_SPECULAR_COLOR,      /* sRGB. */
    VELA_SLOT_CLEARCOAT,           /* In red. */
    VELA_SLOT_CLEARCOAT_ROUGHNESS, /* In green. */
    VELA_SLOT_CLEARCOAT_NORMAL,
    VELA_SLOT_SHEEN_COLOR,     /* sRGB. */
    VELA_SLOT_SHEEN_ROUGHNESS, /* In alpha. */
    VELA_SLOT_TRANSMISSION,    /* In red. */
    VELA_SLOT_THICKNESS,       /* In green. */
    VELA_SLOT_COUNT,
} vela_slot;

/* Whether alpha is ignored, cuts holes, or blends, as in glTF. */
typedef enum vela_alpha_mode {
    VELA_ALPHA_OPAQUE,
    VELA_ALPHA_MASK,
    VELA_ALPHA_BLEND,
} vela_alpha_mode;

/* Something that a material gives its effect by name: numbers, or a texture. With neither, it is a
 * define that the material switches on. */
typedef struct vela_material_value {
    char name[VELA_MAX_VALUE_NAME + 1];
    uint32_t count;
    float numbers[16];
    vela_asset texture;
    vela_sampler sampler;
    bool linear; /* The texture holds data, and not sRGB colours. */
} vela_material_value;

/* glTF's metallic-roughness model. Start from vela_material_default(). Colours are linear. */
typedef struct vela_material {
    vela_vec4 base_color;
    float metallic, roughness;
    float specular;     /* As in KHR_materials_specular. Default: one. Zero is purely diffuse. */
    vela_vec3 emissive; /* May exceed one. */
    float normal_scale, occlusion_strength;
    vela_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided, unlit;
    vela_texture_slot slots[VELA_SLOT_COUNT];
    vela_asset effect; /* What draws it (effect.h). Null for that model itself. */
    const vela_material_value *values;
    uint32_t value_count;

    /* The KHR_materials extensions. They cost nothing at their defaults. */
    float ior;                /* The index of refraction. Default: 1.5. */
    vela_vec3 specular_color; /* Tints what is mirrored head on, except by metal. Default: white. */
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    vela_vec3 sheen_color;
    float sheen_roughness;
    float transmission; /* The share of light that goes through, in place of being scattered. */
    float thickness;    /* In the mesh's units. Zero is a thin wall, which bends no light. */
    /* White light has this colour after so many metres within. Zero metres absorbs nothing. */
    vela_vec3 attenuation_color;
    float attenuation_distance;
} vela_material;

/* White, opaque and matt, with no textures. */
vela_material vela_material_default(void);

/* What a camera starts from. */
typedef enum vela_clear {
    VELA_CLEAR_SKY,   /* The sky, or what the view has in its place. */
    VELA_CLEAR_COLOR, /* Its `clear_color`. */
    VELA_CLEAR_DEPTH, /* What lower cameras drew, all of it behind. */
    VELA_CLEAR_NONE,  /* The same, with the depth of the last if that had the same rectangle. */
} vela_clear;

/* How a camera's design size meets a rectangle of another shape. */
typedef enum vela_fit {
    VELA_FIT_EXPAND,    /* All of the design shows, and more on two sides. */
    VELA_FIT_LETTERBOX, /* Exactly the design shows, between bars. */
    VELA_FIT_PIXELS,    /* The same, enlarged only by a whole number. */
    VELA_FIT_CROP,      /* The design fills it, and loses two edges. */
    VELA_FIT_STRETCH,
    VELA_FIT_POINTS, /* With no design size: a unit is a point, whatever the window's size. */
} vela_fit;

/* Looks along its node's -Z. Zero gives the default for each field. */
typedef struct vela_camera {
    float field_of_view;       /* Vertical, in radians. Default: 50 degrees. */
    float orthographic_height; /* If not zero, the view is parallel, and this many metres tall. */
    float near_distance;       /* Default: 0.1, or 0 if orthographic. */
    float far_distance;        /* Default: no limit, or 1,000 if orthographic. */
    /* The visibility layers that it sees. Default: all but those that overlays keep to themselves,
     * by naming them without VELA_LAYER_DEFAULT. */
    uint32_t layers;
    int32_t priority; /* Higher ones are drawn later, over the lower. */
    vela_clear clear;
    vela_vec3 clear_color; /* Linear, and not tone mapped. */
    vela_vec4 viewport;    /* x, y, width and height, from 0 to 1 and the top left. Default: all. */
    vela_asset target;     /* A texture to draw to, and not the picture (camera.h). Borrowed. */
    /* If not zero, the view is parallel and shows this many units, or `orthographic_height` metres
     * for their height. The near distance is then -1,000 by default. */
    vela_vec2 design_size;
    vela_fit fit;
    float exposure; /* In stops, added to the view's. */
    bool no_post;   /* For interfaces: no post effects, MSAA, fog or shadows. */
} vela_camera;

/* As in glTF. Directional lights and spots shine along -Z. */
typedef enum vela_light_type {
    VELA_LIGHT_DIRECTIONAL,
    VELA_LIGHT_POINT,
    VELA_LIGHT_SPOT,
} vela_light_type;

typedef enum vela_light_shadow {
    VELA_SHADOW_AUTOMATIC, /* Directional lights cast shadows, and others do not. */
    VELA_SHADOW_ON,
    VELA_SHADOW_OFF,
} vela_light_shadow;

/* As in KHR_lights_punctual. Shines along its node's -Z. */
typedef struct vela_light {
    vela_light_type type;
    vela_vec3 color;
    float intensity;              /* Lux if directional, and otherwise candela. */
    float range;                  /* Metres. Default: as far as it can be seen. */
    float inner_cone, outer_cone; /* Radians from the axis. */
    vela_light_shadow shadow;
} vela_light;

/* Whether it casts shadows. Unless it says otherwise, only a directional light does. */
static inline bool vela_light_casts(const vela_light *light)
{
    return light->shadow ? light->shadow == VELA_SHADOW_ON : light->type == VELA_LIGHT_DIRECTIONAL;
}

/* Joints are positions in the prefab's `nodes`. */
typedef struct vela_skin {
    uint32_t joint_count;
    const uint32_t *joints;
    const vela_affine *inverse_binds;
} vela_skin;

/* What a track changes in its node. The weights are those of morph targets. */
typedef enum vela_track_target {
    VELA_TRACK_POSITION,
    VELA_TRACK_ROTATION,
    VELA_TRACK_SCALE,
    VELA_TRACK_WEIGHTS,
} vela_track_target;

typedef enum vela_interpolation {
    VELA_INTERPOLATION_LINEAR,
    VELA_INTERPOLATION_STEP,
    VELA_INTERPOLATION_CUBIC, /* Each key has three values: in-tangent, value, out-tangent. */
} vela_interpolation;

typedef struct vela_track {
    uint32_t node; /* A position in the prefab's `nodes`. */
    vela_track_target target;
    vela_interpolation interpolation;
    uint32_t key_count, width; /* `width` floats make one value. */
    const float *times;        /* Seconds, ascending. */
    const float *values;
} vela_track;

/* Tracks that play together, for `duration` seconds. */
typedef struct vela_clip {
    float duration;
    uint32_t track_count;
    const vela_track *tracks;
} vela_clip;

typedef struct vela_prefab_node {
    vela_asset mesh, skin;
    const vela_affine *shear; /* If not NULL, the local matrix, which no transform can express. */
    const vela_camera *camera;
    const vela_light *light;
    const float *weights;  /* If not NULL, in place of the mesh's resting weights. */
    uint32_t weight_count; /* With `weights`: the mesh's `target_count`. */
    bool ignores_parent;   /* Its transform is relative to the world. */
} vela_prefab_node;

/* A value that a prefab gives a node by name. "health.points" sets that field of the component
 * "health"; what no component takes is kept among the node's extras (prefab.h). */
typedef struct vela_prefab_value {
    const char *name;
    vela_field_type type;
    uint32_t first, length; /* The items of the field that it sets. A text counts as one. */
    /* The items, or the text. A VELA_FIELD_VERTEX is an int32_t: a position in `nodes`, or -1. */
    const void *value;
} vela_prefab_value;

/* One property, for each of `count` nodes. */
typedef struct vela_prefab_column {
    const char *name;
    vela_field_type type;
    uint32_t first, length, count;
    const uint32_t *nodes;
    const void *values;       /* `length` items for each node, unless one of these two has them: */
    const char *const *texts; /* For VELA_FIELD_TEXT. */
    const vela_asset *assets; /* For VELA_FIELD_ASSET. They may be null, or of any type. */
} vela_prefab_column;

/* A model that was flattened into a prefab. Its skins and clips still count nodes as it does. */
typedef struct vela_prefab_model {
    vela_asset prefab;
    uint32_t top; /* The position of the node that it lies below. */
    uint32_t node_count;
    const int32_t *nodes; /* The position that each of its nodes has now, or -1. */
} vela_prefab_model;

/* A tree of nodes in depth-first order, as arrays of `node_count` items. */
typedef struct vela_prefab {
    uint32_t node_count;
    const int32_t *parents;   /* The position of an earlier node, or -1. */
    const char *const *names; /* Items may be NULL. */
    const vela_transform *transforms;
    const vela_prefab_node *nodes;
    uint32_t clip_count;
    const vela_asset *clips;
    uint32_t column_count, model_count;
    const vela_prefab_column *columns;
    const vela_prefab_model *models;
} vela_prefab;

#define VELA_SKY_FACES 6 /* Of a cube. */

/* What surrounds a scene, as textures: either a panorama, or the faces of a cube. */
typedef struct vela_sky {
    vela_asset panorama;              /* Equirectangular, with -Z at its centre. */
    vela_asset faces[VELA_SKY_FACES]; /* +X, -X, +Y, -Y, +Z, -Z, laid out as in OpenGL. */
    float intensity;                  /* Multiplies its colours. */
} vela_sky;

/* A file as it is. A zero follows the bytes, so that text can be used in place. */
typedef struct vela_raw {
    uint32_t size;
    const uint8_t *bytes;
} vela_raw;

/* The text of each file that an effect (effect.h) is made from. The first leads to the others. */
typedef struct vela_effect {
    uint32_t file_count;
    const char *const *names, *const *texts;
} vela_effect;

VELA_END_DECLARATIONS

#endif
