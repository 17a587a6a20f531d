/* The mesh and the material of a terrain's chunks, as vela/terrain.glsl wants them. */
#include "render/terrain/terrain.h"

#include <float.h>
#include <stdio.h>
#include <vela/effect.h>

enum {
    SIDE = VELA_CHUNK_CELLS + 1,
    /* Cells are listed in bands this wide, so that a row's vertices are still in the GPU's cache.
     */
    BAND = 8,
    VALUES = 3 + 5 * VELA_TERRAIN_LAYERS,
};

vela_asset vela_terrain_make_grid(vela_assets *assets, vela_error *error)
{
    vela_vec3 positions[SIDE * SIDE];
    for (uint32_t z = 0; z < SIDE; z++)
        for (uint32_t x = 0; x < SIDE; x++)
            positions[z * SIDE + x] = (vela_vec3){(float)x, 0, (float)z};
    uint32_t indices[6 * VELA_CHUNK_CELLS * VELA_CHUNK_CELLS], count = 0;
    for (uint32_t band = 0; band < VELA_CHUNK_CELLS; band += BAND)
        for (uint32_t z = 0; z < VELA_CHUNK_CELLS; z++)
            for (uint32_t first = z * SIDE + band; first < z * SIDE + band + BAND;
                 first++, count += 6) {
                uint32_t last = first + SIDE + 1;
                memcpy(indices + count, (uint32_t[]){first, last - 1, last, first, last, first + 1},
                       6 * sizeof *indices);
            }
    vela_primitive grid = {.vertex_count = SIDE * SIDE,
                           .index_count = count,
                           .indices = indices,
                           .positions = positions};
    return vela_mesh_create(assets, &(vela_mesh){&grid, 1}, error);
}

typedef struct value_list {
    vela_material_value items[VALUES];
    uint32_t count;
} value_list;

static void add(value_list *values, const char *name, int layer, vela_material_value value)
{
    vela_material_value *added = &values->items[values->count++];
    *added = value;
    if (layer < 0)
        snprintf(added->name, sizeof added->name, "%s", name);
    else
        snprintf(added->name, sizeof added->name, "terrain_%s%d", name, layer);
}

static void add_layer(value_list *values, const vela_assets *assets,
                      const vela_terrain_layer *layer, int number)
{
    const vela_material plain = vela_material_default(),
                        *found = vela_asset_material(assets, layer->material);
    const vela_material *material = found ? found : &plain;
    const vela_texture_slot *color = &material->slots[VELA_SLOT_BASE_COLOR],
                            *normal = &material->slots[VELA_SLOT_NORMAL];
    vela_vec4 tint = material->base_color;
    add(values, "color", number,
        (vela_material_value){
            .count = 4, {tint.x, tint.y, tint.z, (found != NULL) + (color->texture.id != 0)}});
    add(values, "finish", number,
        (vela_material_value){.count = 4,
                              {material->metallic, material->roughness, material->specular,
                               normal->texture.id ? material->normal_scale : 0}});
    add(values, "place", number,
        (vela_material_value){.count = 4,
                              {layer->lowest ? layer->lowest : -FLT_MAX,
                               layer->highest ? layer->highest : FLT_MAX,
                               layer->steepness ? layer->steepness : -1,
                               layer->tile_size > 0 ? 1 / layer->tile_size : 0.25f}});
    if (color->texture.id)
        add(values, "color_map", number,
            (vela_material_value){.texture = color->texture, color->sampler});
    if (normal->texture.id)
        add(values, "normal_map", number,
            (vela_material_value){.texture = normal->texture, normal->sampler, true});
}

vela_asset vela_terrain_make_material(vela_assets *assets, const vela_terrain *terrain,
                                      vela_error *error)
{
    value_list values = {0};
    vela_sampler clamped = {VELA_WRAP_CLAMP, VELA_WRAP_CLAMP};
    add(&values, "terrain_size", -1,
        (vela_material_value){.count = 3, {terrain->size.x, terrain->size.y, terrain->size.z}});
    add(&values, "terrain_heights", -1,
        (vela_material_value){.texture = terrain->heights, clamped, true});
    if (vela_asset_texture(assets, terrain->paint))
        add(&values, "terrain_paint", -1,
            (vela_material_value){.texture = terrain->paint, clamped, true});
    for (int i = 0; i < VELA_TERRAIN_LAYERS; i++)
        add_layer(&values, assets, &terrain->layers[i], i);

    vela_material material = vela_material_default();
    material.values = values.items;
    material.value_count = values.count;
    material.effect = vela_effect_create(
        assets, &(vela_effect_desc){"terrain", .settings = "program: vela/terrain.shader"}, error);
    if (!material.effect.id)
        return material.effect;
    vela_asset made = vela_material_create(assets, &material, error);
    vela_asset_release(assets, material.effect, NULL);
    return made;
}
