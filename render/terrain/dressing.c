/* The meshes and the material of a terrain's chunks, as vela/terrain.glsl wants them. */
#include "render/terrain/terrain.h"

#include <float.h>
#include <stdio.h>
#include <vela/effect.h>

enum {
    SIDE = VELA_CHUNK_CELLS + 1,
    CELLS = VELA_CHUNK_CELLS * VELA_CHUNK_CELLS,
    /* Cells are listed in bands this wide, so that a row's vertices are still in the GPU's cache.
     */
    BAND = 4,
    VALUES = 3 + 5 * VELA_TERRAIN_LAYERS,
};

vela_asset vela_terrain_make_grid(vela_assets *assets, vela_grain grain, vela_error *error)
{
    vela_vec3 positions[SIDE * SIDE + CELLS];
    uint32_t indices[12 * CELLS];
    vela_primitive grid = {.indices = indices, .positions = positions};
    for (uint32_t z = 0; z < SIDE; z++)
        for (uint32_t x = 0; x < SIDE; x++)
            positions[grid.vertex_count++] = (vela_vec3){(float)x, 0, (float)z};
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        uint32_t band = cell / (BAND * VELA_CHUNK_CELLS), z = cell / BAND % VELA_CHUNK_CELLS;
        uint32_t first = z * SIDE + band * BAND + cell % BAND, hub = first;
        const uint32_t rim[] = {first, first + SIDE, first + SIDE + 1, first + 1, first};
        if (grain == VELA_GRAIN_CENTERED)
            positions[hub = grid.vertex_count++] =
                vela_vec3_add(positions[first], (vela_vec3){0.5f, 0, 0.5f});
        for (int side = 0; side < 4; side++) {
            if (rim[side] == hub || rim[side + 1] == hub)
                continue;
            indices[grid.index_count++] = hub;
            indices[grid.index_count++] = rim[side];
            indices[grid.index_count++] = rim[side + 1];
        }
    }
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

/* Returns whether it has a map. */
static bool add_layer(value_list *values, const vela_assets *assets,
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
    return color->texture.id || normal->texture.id;
}

vela_asset vela_terrain_make_material(vela_assets *assets, const vela_terrain *terrain,
                                      vela_error *error)
{
    value_list values = {0};
    vela_sampler clamped = {VELA_WRAP_CLAMP, VELA_WRAP_CLAMP};
    add(&values, "terrain_size", -1,
        (vela_material_value){.count = 3, {terrain->size.x, terrain->size.y, terrain->size.z}});
    add(&values, "vela_heights", -1,
        (vela_material_value){.texture = terrain->heights, clamped, true});
    if (vela_asset_texture(assets, terrain->paint))
        add(&values, "terrain_paint", -1,
            (vela_material_value){.texture = terrain->paint, clamped, true});
    bool has_maps = false;
    for (int i = 0; i < VELA_TERRAIN_LAYERS; i++)
        has_maps |= add_layer(&values, assets, &terrain->layers[i], i);

    vela_material material = vela_material_default();
    material.values = values.items;
    material.value_count = values.count;
    const char *settings = has_maps ? "program: vela/terrain.shader\ndefines: [TERRAIN_MAPS]"
                                    : "program: vela/terrain.shader";
    material.effect =
        vela_effect_create(assets, &(vela_effect_desc){"terrain", .settings = settings}, error);
    if (!material.effect.id)
        return material.effect;
    vela_asset made = vela_material_create(assets, &material, error);
    vela_asset_release(assets, material.effect, NULL);
    return made;
}
