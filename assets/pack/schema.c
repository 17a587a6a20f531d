#include "assets/pack/schema.h"

#include "assets/content.h"
#include "assets/prefab/properties.h"

#define PLACE(type, member) offsetof(type, member), sizeof(((type *)0)->member)
#define TARGET(type, member) offsetof(type, member), sizeof(*((type *)0)->member)

#define VALUE(type, member) VELA_MEMBER_VALUE, PLACE(type, member)
#define FLAG(type, member) VELA_MEMBER_FLAG, PLACE(type, member)
#define STRUCT(type, member, schema) VELA_MEMBER_STRUCT, PLACE(type, member), NULL, &(schema)
#define ARRAY(type, member, count) VELA_MEMBER_ARRAY, TARGET(type, member), count
#define GRID(type, member, count, step) ARRAY(type, member, count), NULL, step
#define INDICES(type, member, count) VELA_MEMBER_INDICES, TARGET(type, member), count
#define STRUCTS(type, member, count, schema)                                                       \
    VELA_MEMBER_STRUCTS, TARGET(type, member), count, &(schema)

#define SCHEMA(name, type, defaults, ...)                                                          \
    static const vela_member name##_members[] = {__VA_ARGS__};                                     \
    static const vela_schema name = {sizeof(type), name##_members, VELA_COUNT_OF(name##_members),  \
                                     defaults}

#define COUNT(name, type, nesting, member)                                                         \
    static uint64_t name(const vela_nesting *at)                                                   \
    {                                                                                              \
        return ((const type *)(nesting)->value)->member;                                           \
    }

/* Powers of two, so that 0, 1 and the edges of texels stay exact. What moves a vertex is on no
 * grid: meshes that meet through different transforms would part. */
#define DIRECTION_STEP 0x1p-14f
#define UNIT_STEP 0x1p-15f

/* Meshes */

COUNT(vertices, vela_primitive, at, vertex_count)
COUNT(indices, vela_primitive, at, index_count)
COUNT(levels, vela_detail, at, level_count)
COUNT(clusters, vela_detail, at, cluster_count)
COUNT(detail_indices, vela_detail, at, index_count)
COUNT(targets, vela_mesh, at, target_count)
COUNT(outer_vertices, vela_primitive, at->outer, vertex_count)
COUNT(outer_targets, vela_mesh, at->outer, target_count)

static uint64_t primitives(const vela_nesting *at)
{
    return vela_mesh_total(at->value);
}

static uint64_t influences(const vela_nesting *at)
{
    return vertices(at) * ((const vela_primitive *)at->value)->influence_count;
}

/* clang-format off */
SCHEMA(target, vela_morph_target, NULL,
    {1, ARRAY(vela_morph_target, positions, outer_vertices)},
    {2, GRID(vela_morph_target, normals, outer_vertices, DIRECTION_STEP)},
    {3, GRID(vela_morph_target, tangents, outer_vertices, DIRECTION_STEP)});

#define VERTICES \
    {3, VALUE(vela_primitive, vertex_count)}, \
    {5, VALUE(vela_primitive, influence_count)}, \
    {7, ARRAY(vela_primitive, positions, vertices)}, \
    {8, GRID(vela_primitive, normals, vertices, DIRECTION_STEP)}, \
    {9, GRID(vela_primitive, tangents, vertices, DIRECTION_STEP)}, \
    {10, GRID(vela_primitive, colors, vertices, UNIT_STEP)}, \
    {11, GRID(vela_primitive, uvs[0], vertices, UNIT_STEP)}, \
    {12, GRID(vela_primitive, uvs[1], vertices, UNIT_STEP)}, \
    {13, GRID(vela_primitive, uvs[2], vertices, UNIT_STEP)}, \
    {14, GRID(vela_primitive, uvs[3], vertices, UNIT_STEP)}, \
    {15, ARRAY(vela_primitive, joints, influences)}, \
    {16, ARRAY(vela_primitive, weights, influences)}

SCHEMA(distant, vela_primitive, NULL, VERTICES);

SCHEMA(detail, vela_detail, NULL,
    {9, VALUE(vela_detail, level_count)},
    {2, VALUE(vela_detail, cluster_count)},
    {3, VALUE(vela_detail, index_count)},
    {10, ARRAY(vela_detail, levels, levels)},
    {5, ARRAY(vela_detail, clusters, clusters)},
    {6, INDICES(vela_detail, indices, detail_indices)},
    {8, STRUCTS(vela_detail, distant, NULL, distant)},
    {13, VALUE(vela_detail, errors)},
    {14, VALUE(vela_detail, grains)});

SCHEMA(primitive, vela_primitive, NULL,
    {1, VALUE(vela_primitive, topology)},
    {2, VALUE(vela_primitive, material)},
    {4, VALUE(vela_primitive, index_count)},
    VERTICES,
    {6, INDICES(vela_primitive, indices, indices)},
    {17, STRUCTS(vela_primitive, targets, outer_targets, target)},
    {18, VALUE(vela_primitive, level)},
    {19, FLAG(vela_primitive, full_detail)},
    {20, STRUCT(vela_primitive, detail, detail)});

SCHEMA(mesh, vela_mesh, NULL,
    {1, VALUE(vela_mesh, primitive_count)},
    {2, VALUE(vela_mesh, target_count)},
    {5, VALUE(vela_mesh, coarse_count)},
    {6, VALUE(vela_mesh, level_errors)},
    {3, STRUCTS(vela_mesh, primitives, primitives, primitive)},
    {4, ARRAY(vela_mesh, weights, targets)});
/* clang-format on */

/* Textures and materials */

/* Nothing matches the size of a texture that is not sound. */
static uint64_t texture_bytes(const vela_nesting *at)
{
    vela_texture texture = *(const vela_texture *)at->value;
    texture.pixels = "";
    return vela_texture_check(&texture, NULL) ? vela_texture_size(&texture) : UINT64_MAX;
}

COUNT(values, vela_material, at, value_count)
COUNT(files, vela_effect, at, file_count)

static void default_slot(void *slot)
{
    *(vela_texture_slot *)slot = vela_material_default().slots[0];
}

static void default_material(void *material)
{
    *(vela_material *)material = vela_material_default();
}

/* clang-format off */
SCHEMA(texture, vela_texture, NULL,
    {1, VALUE(vela_texture, width)},
    {2, VALUE(vela_texture, height)},
    {3, VALUE(vela_texture, format)},
    {4, VALUE(vela_texture, mip_count)},
    {5, VELA_MEMBER_ARRAY, offsetof(vela_texture, pixels), 1, texture_bytes});

SCHEMA(slot, vela_texture_slot, default_slot,
    {1, VALUE(vela_texture_slot, texture)},
    {2, VALUE(vela_texture_slot, sampler.wrap_u)},
    {3, VALUE(vela_texture_slot, sampler.wrap_v)},
    {4, VALUE(vela_texture_slot, sampler.magnify)},
    {5, VALUE(vela_texture_slot, sampler.minify)},
    {6, VALUE(vela_texture_slot, sampler.mipmap)},
    {7, VALUE(vela_texture_slot, uv_set)},
    {8, VALUE(vela_texture_slot, offset)},
    {9, VALUE(vela_texture_slot, scale)},
    {10, VALUE(vela_texture_slot, rotation)});

SCHEMA(named_value, vela_material_value, NULL,
    {1, VALUE(vela_material_value, name)},
    {2, VALUE(vela_material_value, count)},
    {3, VALUE(vela_material_value, numbers)},
    {4, VALUE(vela_material_value, texture)},
    {5, FLAG(vela_material_value, linear)},
    {6, VALUE(vela_material_value, sampler.wrap_u)},
    {7, VALUE(vela_material_value, sampler.wrap_v)},
    {8, VALUE(vela_material_value, sampler.magnify)},
    {9, VALUE(vela_material_value, sampler.minify)},
    {10, VALUE(vela_material_value, sampler.mipmap)});

SCHEMA(effect, vela_effect, NULL,
    {1, VALUE(vela_effect, file_count)},
    {2, VELA_MEMBER_NAMES, TARGET(vela_effect, names), files},
    {3, VELA_MEMBER_NAMES, TARGET(vela_effect, texts), files});

SCHEMA(material, vela_material, default_material,
    {1, VALUE(vela_material, base_color)},
    {2, VALUE(vela_material, metallic)},
    {3, VALUE(vela_material, roughness)},
    {4, VALUE(vela_material, specular)},
    {5, VALUE(vela_material, emissive)},
    {6, VALUE(vela_material, normal_scale)},
    {7, VALUE(vela_material, occlusion_strength)},
    {8, VALUE(vela_material, alpha_mode)},
    {9, VALUE(vela_material, alpha_cutoff)},
    {10, FLAG(vela_material, double_sided)},
    {11, FLAG(vela_material, unlit)},
    {12, STRUCT(vela_material, slots[VELA_SLOT_BASE_COLOR], slot)},
    {13, STRUCT(vela_material, slots[VELA_SLOT_METALLIC_ROUGHNESS], slot)},
    {14, STRUCT(vela_material, slots[VELA_SLOT_NORMAL], slot)},
    {15, STRUCT(vela_material, slots[VELA_SLOT_OCCLUSION], slot)},
    {16, STRUCT(vela_material, slots[VELA_SLOT_EMISSIVE], slot)},
    {17, VALUE(vela_material, effect)},
    {18, VALUE(vela_material, value_count)},
    {19, STRUCTS(vela_material, values, values, named_value)},
    {20, VALUE(vela_material, ior)},
    {21, VALUE(vela_material, specular_color)},
    {22, VALUE(vela_material, clearcoat)},
    {23, VALUE(vela_material, clearcoat_roughness)},
    {24, VALUE(vela_material, clearcoat_normal_scale)},
    {25, VALUE(vela_material, sheen_color)},
    {26, VALUE(vela_material, sheen_roughness)},
    {27, VALUE(vela_material, transmission)},
    {28, VALUE(vela_material, thickness)},
    {29, VALUE(vela_material, attenuation_color)},
    {30, VALUE(vela_material, attenuation_distance)},
    {31, STRUCT(vela_material, slots[VELA_SLOT_SPECULAR], slot)},
    {32, STRUCT(vela_material, slots[VELA_SLOT_SPECULAR_COLOR], slot)},
    {33, STRUCT(vela_material, slots[VELA_SLOT_CLEARCOAT], slot)},
    {34, STRUCT(vela_material, slots[VELA_SLOT_CLEARCOAT_ROUGHNESS], slot)},
    {35, STRUCT(vela_material, slots[VELA_SLOT_CLEARCOAT_NORMAL], slot)},
    {36, STRUCT(vela_material, slots[VELA_SLOT_SHEEN_COLOR], slot)},
    {37, STRUCT(vela_material, slots[VELA_SLOT_SHEEN_ROUGHNESS], slot)},
    {38, STRUCT(vela_material, slots[VELA_SLOT_TRANSMISSION], slot)},
    {39, STRUCT(vela_material, slots[VELA_SLOT_THICKNESS], slot)});
/* clang-format on */

/* Skins, clips and prefabs */

COUNT(joints, vela_skin, at, joint_count)
COUNT(keys, vela_track, at, key_count)
COUNT(tracks, vela_clip, at, track_count)
COUNT(node_weights, vela_prefab_node, at, weight_count)
COUNT(nodes, vela_prefab, at, node_count)
COUNT(clips, vela_prefab, at, clip_count)
COUNT(columns, vela_prefab, at, column_count)
COUNT(models, vela_prefab, at, model_count)
COUNT(holders, vela_prefab_column, at, count)
COUNT(model_nodes, vela_prefab_model, at, node_count)

static uint64_t column_assets(const vela_nesting *at)
{
    const vela_prefab_column *column = at->value;
    return column->type == VELA_FIELD_ASSET ? holders(at) * column->length : 0;
}

static uint64_t column_bytes(const vela_nesting *at)
{
    const vela_prefab_column *column = at->value;
    return VELA_MIN(holders(at) * column->length, UINT64_MAX / 16) *
           vela_property_item_size(column->type);
}

static uint64_t track_values(const vela_nesting *at)
{
    const vela_track *track = at->value;
    uint64_t count = VELA_MIN(keys(at) * track->width, UINT64_MAX / 3);
    return track->interpolation == VELA_INTERPOLATION_CUBIC ? 3 * count : count;
}

/* clang-format off */
SCHEMA(skin, vela_skin, NULL,
    {1, VALUE(vela_skin, joint_count)},
    {2, INDICES(vela_skin, joints, joints)},
    {3, ARRAY(vela_skin, inverse_binds, joints)});

SCHEMA(track, vela_track, NULL,
    {1, VALUE(vela_track, node)},
    {2, VALUE(vela_track, target)},
    {3, VALUE(vela_track, interpolation)},
    {4, VALUE(vela_track, key_count)},
    {5, VALUE(vela_track, width)},
    {6, ARRAY(vela_track, times, keys)},
    {7, ARRAY(vela_track, values, track_values)});

SCHEMA(clip, vela_clip, NULL,
    {1, VALUE(vela_clip, duration)},
    {2, VALUE(vela_clip, track_count)},
    {3, STRUCTS(vela_clip, tracks, tracks, track)});

SCHEMA(camera, vela_camera, NULL,
    {1, VALUE(vela_camera, field_of_view)},
    {2, VALUE(vela_camera, orthographic_height)},
    {3, VALUE(vela_camera, near_distance)},
    {4, VALUE(vela_camera, far_distance)},
    {5, VALUE(vela_camera, layers)},
    {6, VALUE(vela_camera, priority)},
    {7, VALUE(vela_camera, clear)},
    {8, VALUE(vela_camera, clear_color)},
    {9, VALUE(vela_camera, viewport)},
    {10, VALUE(vela_camera, design_size)},
    {11, VALUE(vela_camera, fit)},
    {12, VALUE(vela_camera, exposure)},
    {13, VALUE(vela_camera, no_post)});

SCHEMA(light, vela_light, NULL,
    {1, VALUE(vela_light, type)},
    {2, VALUE(vela_light, color)},
    {3, VALUE(vela_light, intensity)},
    {4, VALUE(vela_light, range)},
    {5, VALUE(vela_light, inner_cone)},
    {6, VALUE(vela_light, outer_cone)},
    {7, VALUE(vela_light, shadow)});

SCHEMA(node, vela_prefab_node, NULL,
    {1, VALUE(vela_prefab_node, mesh)},
    {2, VALUE(vela_prefab_node, skin)},
    {3, ARRAY(vela_prefab_node, shear, NULL)},
    {4, STRUCTS(vela_prefab_node, camera, NULL, camera)},
    {5, STRUCTS(vela_prefab_node, light, NULL, light)},
    {6, VALUE(vela_prefab_node, weight_count)},
    {7, ARRAY(vela_prefab_node, weights, node_weights)},
    {8, FLAG(vela_prefab_node, ignores_parent)});

SCHEMA(column, vela_prefab_column, NULL,
    {1, VELA_MEMBER_TEXT, TARGET(vela_prefab_column, name)},
    {2, VALUE(vela_prefab_column, type)},
    {3, VALUE(vela_prefab_column, first)},
    {4, VALUE(vela_prefab_column, length)},
    {5, VALUE(vela_prefab_column, count)},
    {6, INDICES(vela_prefab_column, nodes, holders)},
    {7, VELA_MEMBER_ARRAY, offsetof(vela_prefab_column, values), 1, column_bytes},
    {8, VELA_MEMBER_NAMES, TARGET(vela_prefab_column, texts), holders},
    {9, VELA_MEMBER_HANDLES, TARGET(vela_prefab_column, assets), column_assets});

SCHEMA(model, vela_prefab_model, NULL,
    {1, VALUE(vela_prefab_model, prefab)},
    {2, VALUE(vela_prefab_model, top)},
    {3, VALUE(vela_prefab_model, node_count)},
    {4, ARRAY(vela_prefab_model, nodes, model_nodes)});

SCHEMA(prefab, vela_prefab, NULL,
    {1, VALUE(vela_prefab, node_count)},
    {2, VALUE(vela_prefab, clip_count)},
    {3, ARRAY(vela_prefab, parents, nodes)},
    {4, VELA_MEMBER_NAMES, TARGET(vela_prefab, names), nodes},
    {5, ARRAY(vela_prefab, transforms, nodes)},
    {6, STRUCTS(vela_prefab, nodes, nodes, node)},
    {7, VELA_MEMBER_HANDLES, TARGET(vela_prefab, clips), clips},
    {8, VALUE(vela_prefab, column_count)},
    {9, VALUE(vela_prefab, model_count)},
    {10, STRUCTS(vela_prefab, columns, columns, column)},
    {11, STRUCTS(vela_prefab, models, models, model)});
/* clang-format on */

/* Skies and raw files */

static uint64_t raw_bytes(const vela_nesting *at)
{
    return (uint64_t)((const vela_raw *)at->value)->size + 1;
}

/* clang-format off */
SCHEMA(sky, vela_sky, NULL,
    {1, VALUE(vela_sky, panorama)},
    {2, VALUE(vela_sky, faces)},
    {3, VALUE(vela_sky, intensity)});

SCHEMA(raw, vela_raw, NULL,
    {1, VALUE(vela_raw, size)},
    {2, ARRAY(vela_raw, bytes, raw_bytes)});
/* clang-format on */

const vela_schema *vela_schema_of(vela_asset_type type)
{
    static const vela_schema *const schemas[VELA_ASSET_TYPE_COUNT] = {
        [VELA_ASSET_MESH] = &mesh,       [VELA_ASSET_MATERIAL] = &material,
        [VELA_ASSET_TEXTURE] = &texture, [VELA_ASSET_PREFAB] = &prefab,
        [VELA_ASSET_SKIN] = &skin,       [VELA_ASSET_CLIP] = &clip,
        [VELA_ASSET_SKY] = &sky,         [VELA_ASSET_RAW] = &raw,
        [VELA_ASSET_EFFECT] = &effect,
    };
    return type < VELA_ASSET_TYPE_COUNT ? schemas[type] : NULL;
}
