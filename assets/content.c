#include "assets/content.h"

const char *vela_asset_type_name(vela_asset_type type)
{
    static const char *const names[VELA_ASSET_TYPE_COUNT] = {
        "file", "folder", "mesh", "material", "texture", "prefab",
        "skin", "clip",   "sky",  "raw",      "effect"};
    return names[type];
}

/* clang-format off */
#define FACTOR(name) \
    {#name, offsetof(vela_material, name), sizeof(((vela_material *)0)->name) / sizeof(float)}
const vela_material_factor vela_material_factors[] = {
    FACTOR(base_color), FACTOR(metallic), FACTOR(roughness), FACTOR(specular), FACTOR(emissive),
    FACTOR(normal_scale), FACTOR(occlusion_strength), FACTOR(alpha_cutoff),
    FACTOR(ior), FACTOR(specular_color),
    FACTOR(clearcoat), FACTOR(clearcoat_roughness), FACTOR(clearcoat_normal_scale),
    FACTOR(sheen_color), FACTOR(sheen_roughness),
    FACTOR(transmission), FACTOR(thickness), FACTOR(attenuation_color), FACTOR(attenuation_distance),
    {0},
};

const char *const vela_slot_names[] = {
    "base_color", "metallic_roughness", "normal", "occlusion", "emissive",
    "specular", "specular_color", "clearcoat", "clearcoat_roughness", "clearcoat_normal",
    "sheen_color", "sheen_roughness", "transmission", "thickness",
};
/* clang-format on */

vela_material vela_material_default(void)
{
    vela_material material = {
        .base_color = {1, 1, 1, 1},
        .roughness = 1,
        .specular = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5f,
        .ior = 1.5f,
        .specular_color = {1, 1, 1},
        .clearcoat_normal_scale = 1,
        .attenuation_color = {1, 1, 1},
    };
    for (int slot = 0; slot < VELA_SLOT_COUNT; slot++)
        material.slots[slot].scale = (vela_vec2){1, 1};
    return material;
}

size_t vela_texture_level_size(const vela_texture *texture, uint32_t level)
{
    size_t width = vela_level_side(texture->width, level);
    size_t height = vela_level_side(texture->height, level);
    if (!vela_pixels_are_blocks(texture->format))
        return width * height * vela_pixel_size(texture->format);
    bool small = texture->format == VELA_PIXELS_BC1 || texture->format == VELA_PIXELS_BC4;
    return (width + 3) / 4 * ((height + 3) / 4) * (small ? 8 : 16);
}

size_t vela_texture_size(const vela_texture *texture)
{
    size_t size = 0;
    for (uint32_t level = 0; level <= texture->mip_count; level++)
        size += vela_texture_level_size(texture, level);
    return size;
}

/* Points an array that may be NULL at a copy of itself. False if memory is short. */
#define DETACH(arena, array, count)                                                                \
    (!(array) || ((array) = vela_arena_copy(arena, array, count, sizeof *(array))))

static bool detach_primitive(vela_arena *arena, vela_primitive *primitive, uint32_t target_count)
{
    size_t count = primitive->vertex_count, influences = count * primitive->influence_count;
    primitive->detail = (vela_detail){0}; /* It may be of a mesh that this one was altered from. */
    bool ok =
        DETACH(arena, primitive->indices, primitive->index_count) &&
        DETACH(arena, primitive->positions, count) && DETACH(arena, primitive->normals, count) &&
        DETACH(arena, primitive->tangents, count) && DETACH(arena, primitive->colors, count) &&
        DETACH(arena, primitive->joints, influences) &&
        DETACH(arena, primitive->weights, influences) &&
        DETACH(arena, primitive->targets, target_count);
    for (int set = 0; ok && set < VELA_UV_SETS; set++)
        ok = DETACH(arena, primitive->uvs[set], count);
    for (uint32_t i = 0; ok && i < target_count; i++) {
        vela_morph_target *target = (vela_morph_target *)&primitive->targets[i];
        ok = DETACH(arena, target->positions, count) && DETACH(arena, target->normals, count) &&
             DETACH(arena, target->tangents, count);
    }
    return ok;
}

vela_mesh *vela_mesh_copy(vela_arena *arena, const vela_mesh *mesh)
{
    vela_mesh *copy = vela_arena_copy(arena, mesh, 1, sizeof *mesh);
    bool ok = copy && DETACH(arena, copy->primitives, vela_mesh_total(mesh)) &&
              DETACH(arena, copy->weights, mesh->target_count);
    for (uint32_t i = 0; ok && i < vela_mesh_total(mesh); i++)
        ok = detach_primitive(arena, (vela_primitive *)&copy->primitives[i], mesh->target_count);
    return ok ? copy : NULL;
}

vela_texture *vela_texture_copy(vela_arena *arena, const vela_texture *texture)
{
    vela_texture copy = *texture;
    copy.pixels = vela_arena_copy(arena, texture->pixels, vela_texture_size(texture), 1);
    return copy.pixels ? vela_arena_copy(arena, &copy, 1, sizeof copy) : NULL;
}

vela_material *vela_material_copy(vela_arena *arena, const vela_material *material)
{
    vela_material *copy = vela_arena_copy(arena, material, 1, sizeof *material);
    return copy && DETACH(arena, copy->values, copy->value_count) ? copy : NULL;
}

static bool detach_texts(vela_arena *arena, const char *const **texts, uint32_t count)
{
    const char **copies = vela_arena_allocate(arena, count, sizeof *copies);
    for (uint32_t i = 0; copies && i < count; i++)
        if (!(copies[i] = vela_arena_copy_text(arena, (*texts)[i], strlen((*texts)[i]))))
            return false;
    *texts = copies;
    return copies;
}

vela_effect *vela_effect_copy(vela_arena *arena, const vela_effect *effect)
{
    vela_effect *copy = vela_arena_copy(arena, effect, 1, sizeof *effect);
    bool ok = copy && detach_texts(arena, &copy->names, copy->file_count) &&
              detach_texts(arena, &copy->texts, copy->file_count);
    return ok ? copy : NULL;
}

typedef struct visitor {
    vela_reference_function *visit;
    void *user;
    bool going;
} visitor;

/* Content is const to its readers only: the memory is the store's or the import's. */
static void visit_one(visitor *walk, const vela_asset *reference, vela_asset_type type)
{
    if (walk->going && reference->id)
        walk->going = walk->visit(walk->user, (vela_asset *)reference, type);
}

static void visit_prefab(visitor *walk, const vela_prefab *prefab)
{
    for (uint32_t i = 0; i < prefab->node_count; i++) {
        visit_one(walk, &prefab->nodes[i].mesh, VELA_ASSET_MESH);
        visit_one(walk, &prefab->nodes[i].skin, VELA_ASSET_SKIN);
    }
    for (uint32_t i = 0; i < prefab->clip_count; i++)
        visit_one(walk, &prefab->clips[i], VELA_ASSET_CLIP);
    for (uint32_t i = 0; i < prefab->model_count; i++)
        visit_one(walk, &prefab->models[i].prefab, VELA_ASSET_PREFAB);
    for (uint32_t i = 0; i < prefab->column_count; i++) {
        const vela_prefab_column *column = &prefab->columns[i];
        size_t count =
            column->type == VELA_FIELD_ASSET ? (size_t)column->count * column->length : 0;
        for (size_t item = 0; item < count; item++)
            visit_one(walk, &column->assets[item], VELA_ASSET_NONE);
    }
}

bool vela_content_visit(vela_asset_type type, void *content, vela_reference_function *visit,
                        void *user)
{
    visitor walk = {visit, user, true};
    if (type == VELA_ASSET_MESH) {
        const vela_mesh *mesh = content;
        for (uint32_t i = 0; i < vela_mesh_total(mesh); i++)
            visit_one(&walk, &mesh->primitives[i].material, VELA_ASSET_MATERIAL);
    } else if (type == VELA_ASSET_MATERIAL) {
        const vela_material *material = content;
        for (int slot = 0; slot < VELA_SLOT_COUNT; slot++)
            visit_one(&walk, &material->slots[slot].texture, VELA_ASSET_TEXTURE);
        visit_one(&walk, &material->effect, VELA_ASSET_EFFECT);
        for (uint32_t i = 0; material->values && i < material->value_count; i++)
            visit_one(&walk, &material->values[i].texture, VELA_ASSET_TEXTURE);
    } else if (type == VELA_ASSET_PREFAB) {
        visit_prefab(&walk, content);
    } else if (type == VELA_ASSET_SKY) {
        const vela_sky *sky = content;
        visit_one(&walk, &sky->panorama, VELA_ASSET_TEXTURE);
        for (int face = 0; face < VELA_SKY_FACES; face++)
            visit_one(&walk, &sky->faces[face], VELA_ASSET_TEXTURE);
    }
    return walk.going;
}
