/* The terrain component, and questions about the ground. */
#include "scene/terrain/terrain.h"

#include "assets/loading/use/client.h"
#include "assets/store.h"
#include "base/math/flat.h"
#include "scene/scene.h"

#include <math.h>

#define FIELD(name, member, kind) VELA_DESCRIBE_FIELD(vela_terrain, name, member, kind)
#define LAYER_FIELD(i, member, kind) FIELD("layer" #i "_" #member, layers[i].member, kind)
#define LAYER_FIELDS(i)                                                                            \
    LAYER_FIELD(i, material, ASSET), LAYER_FIELD(i, tile_size, FLOAT),                             \
        LAYER_FIELD(i, lowest, FLOAT), LAYER_FIELD(i, highest, FLOAT),                             \
        LAYER_FIELD(i, steepness, FLOAT)

static const vela_field FIELDS[] = {
    FIELD("heights", heights, ASSET),
    FIELD("size", size, VEC3),
    FIELD("paint", paint, ASSET),
    LAYER_FIELDS(0),
    LAYER_FIELDS(1),
    LAYER_FIELDS(2),
    LAYER_FIELDS(3),
    FIELD("pixel_error", pixel_error, FLOAT),
};

bool vela_terrains_start(vela_scene *scene, vela_error *error)
{
    vela_component_desc desc = {"vela.terrain", sizeof(vela_terrain), .fields = FIELDS,
                                .field_count = VELA_COUNT_OF(FIELDS)};
    scene->builtins.terrain = vela_component_register(scene->graph, &desc, error);
    vela_query_desc all = {{{scene->builtins.terrain}}, .ungrouped = true};
    vela_query_desc edited = {{{scene->builtins.terrain, .changed = true}}, .ungrouped = true};
    return scene->builtins.terrain.id &&
           (scene->terrains.all = vela_query_create(scene->graph, &all, error)) &&
           (scene->terrains.edited = vela_query_create(scene->graph, &edited, error));
}

void vela_terrains_free(vela_scene *scene)
{
    for (uint32_t i = 0; i < scene->terrains.maps.count; i++)
        vela_relief_free(&scene->graph->allocator, &scene->terrains.maps.items[i].relief);
    vela_array_free(&scene->graph->allocator, &scene->terrains.maps);
}

/* Where its map is, or belongs. */
static uint32_t place_of_map(const vela_terrains *terrains, vela_asset asset)
{
    uint32_t first = 0, end = terrains->maps.count;
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        if (terrains->maps.items[middle].asset.id < asset.id)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static vela_height_map *find_map(const vela_scene *scene, vela_asset asset)
{
    const vela_terrains *terrains = &scene->terrains;
    uint32_t place = place_of_map(terrains, asset);
    return place < terrains->maps.count && terrains->maps.items[place].asset.id == asset.id
               ? &terrains->maps.items[place]
               : NULL;
}

/* NULL if memory is short. */
static vela_height_map *add_map(vela_scene *scene, vela_asset asset)
{
    vela_terrains *terrains = &scene->terrains;
    uint32_t place = place_of_map(terrains, asset);
    if (!vela_array_reserve(&scene->graph->allocator, &terrains->maps, terrains->maps.count + 1))
        return NULL;
    vela_height_map *map = &terrains->maps.items[place];
    memmove(map + 1, map, (terrains->maps.count++ - place) * sizeof *map);
    *map = (vela_height_map){asset};
    return map;
}

/* A faulty revision fails once, and is then remembered. */
static bool use_map(vela_scene *scene, vela_asset asset, vela_jobs *jobs, vela_error *error)
{
    const vela_allocator *allocator = &scene->graph->allocator;
    const vela_texture *texture = scene->assets ? vela_asset_texture(scene->assets, asset) : NULL;
    if (!texture)
        return true;
    vela_height_map *map = find_map(scene, asset);
    if (!map && !(map = add_map(scene, asset)))
        return vela_fail_memory(error);
    map->in_use = true;
    uint64_t revision = vela_asset_revision(scene->assets, asset);
    if (map->revision == revision)
        return true;
    vela_relief_free(allocator, &map->relief);
    bool built = vela_relief_build(allocator, jobs, texture, &map->relief, error);
    map->revision = built || error->code != VELA_ERROR_MEMORY ? revision : 0;
    char path[256];
    if (!built && vela_asset_path(scene->assets, asset, path, sizeof path))
        vela_error_prefix(error, "%s", path);
    return built;
}

static bool has_size(const vela_terrain *terrain)
{
    vela_vec3 size = terrain->size;
    return size.x > 0 && size.y > 0 && size.z > 0 && isfinite(size.x + size.y + size.z);
}

static const char *fault_of_layer(const vela_terrain_layer *layer)
{
    if (!isfinite(layer->tile_size + layer->lowest + layer->highest + layer->steepness))
        return "a number that is not finite";
    if (layer->tile_size < 0)
        return "a negative tile size";
    if (layer->lowest != 0 && layer->highest != 0 && layer->lowest > layer->highest)
        return "its lowest above its highest";
    if (layer->steepness < 0 || layer->steepness > VELA_PI / 2)
        return "a steepness that is not from 0 to pi / 2 radians";
    return NULL;
}

static bool check(const vela_assets *assets, const vela_terrain *terrain, vela_error *error)
{
    if (!has_size(terrain))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a terrain's size must be positive and finite on each axis");
    if (!assets || !vela_asset_can_be(assets, terrain->heights, VELA_ASSET_TEXTURE) ||
        (terrain->paint.id && !vela_asset_can_be(assets, terrain->paint, VELA_ASSET_TEXTURE)))
        return vela_fail(error, VELA_ERROR_HANDLE,
                         "a terrain's heights, and its paint if it has any, must be textures");
    for (int i = 0; i < VELA_TERRAIN_LAYERS; i++) {
        const vela_terrain_layer *layer = &terrain->layers[i];
        if (layer->material.id && !vela_asset_can_be(assets, layer->material, VELA_ASSET_MATERIAL))
            return vela_fail(error, VELA_ERROR_HANDLE, "layer %d of a terrain is not a material",
                             i);
        const char *fault = fault_of_layer(layer);
        if (fault)
            return vela_fail(error, VELA_ERROR_ARGUMENT, "layer %d of a terrain has %s", i, fault);
    }
    return terrain->pixel_error >= 0 ||
           vela_fail(error, VELA_ERROR_ARGUMENT,
                     "a terrain's pixel error is negative, or no number");
}

static void warn_of_faults(const vela_scene *scene)
{
    for (vela_run run = vela_query_begin(scene->terrains.edited); vela_run_next(&run);)
        for (uint32_t i = 0; i < run.count; i++) {
            vela_error fault;
            if (!check(scene->assets, (const vela_terrain *)run.columns[0] + i, &fault))
                vela_scene_warn(scene, run.vertices[i], &fault);
        }
}

bool vela_terrains_update(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    vela_terrains *terrains = &scene->terrains;
    if (!terrains->maps.count && !vela_component_count(scene->graph, scene->builtins.terrain))
        return true;
    if (scene->assets)
        warn_of_faults(scene);
    for (uint32_t i = 0; i < terrains->maps.count; i++)
        terrains->maps.items[i].in_use = false;
    for (vela_run run = vela_query_begin(terrains->all); vela_run_next(&run);)
        for (uint32_t i = 0; i < run.count; i++) {
            vela_error fault;
            if (use_map(scene, ((const vela_terrain *)run.columns[0])[i].heights, jobs, &fault))
                continue;
            if (fault.code == VELA_ERROR_MEMORY)
                return vela_fail_memory(error);
            vela_log(&scene->assets->logger, VELA_LOG_ERROR, "%s", fault.message);
        }
    for (uint32_t i = terrains->maps.count; i--;)
        if (!terrains->maps.items[i].in_use) {
            vela_relief_free(&scene->graph->allocator, &terrains->maps.items[i].relief);
            vela_array_remove(&terrains->maps, i);
        }
    return true;
}

bool vela_node_set_terrain(vela_scene *scene, vela_node node, const vela_terrain *terrain,
                           vela_error *error)
{
    if (!terrain)
        return vela_component_remove(scene->graph, node, scene->builtins.terrain, error);
    if (!check(scene->assets, terrain, error))
        return false;
    vela_height_map *known = find_map(scene, terrain->heights);
    if (known && !known->relief.heights)
        known->revision = 0;
    vela_error fault;
    if (!use_map(scene, terrain->heights, scene->assets->jobs, &fault))
        return vela_fail(error, fault.code, "%s", fault.message);
    return vela_component_set(scene->graph, node, scene->builtins.terrain, terrain, error);
}

vela_terrain *vela_node_terrain(vela_scene *scene, vela_node node)
{
    return vela_component_edit(scene->graph, node, scene->builtins.terrain);
}

const vela_relief *vela_terrain_relief(const vela_scene *scene, const vela_terrain *terrain)
{
    const vela_height_map *map =
        terrain && has_size(terrain) ? find_map(scene, terrain->heights) : NULL;
    return map && map->relief.heights ? &map->relief : NULL;
}

vela_transform vela_terrain_placement(const vela_terrain *terrain, const vela_relief *relief)
{
    vela_vec3 size = terrain->size;
    return (vela_transform){
        {-size.x / 2, 0, -size.z / 2},
        vela_quat_identity(),
        {size.x / (float)relief->columns, size.y, size.z / (float)relief->rows}};
}

vela_affine vela_terrain_world(const vela_scene *scene, vela_node node, const vela_terrain *terrain,
                               const vela_relief *relief)
{
    vela_transform placement = vela_terrain_placement(terrain, relief);
    vela_affine world = vela_node_world(scene, node),
                local = vela_affine_from_transform(&placement);
    world = vela_affine_multiply(&world, &local);
    vela_affine_thicken(&world, 1e-5f); /* Queries go through its inverse. */
    return world;
}

/* The rise for each sample along X and Z, from the samples on either side. */
static vela_vec2 slope_at(const vela_relief *relief, uint32_t x, uint32_t z)
{
    uint32_t left = x - (x > 0), right = x + (x < relief->columns);
    uint32_t top = z - (z > 0), bottom = z + (z < relief->rows);
    return (vela_vec2){
        (vela_relief_sample(relief, right, z) - vela_relief_sample(relief, left, z)) /
            (float)(right - left),
        (vela_relief_sample(relief, x, bottom) - vela_relief_sample(relief, x, top)) /
            (float)(bottom - top)};
}

bool vela_terrain_ground(const vela_scene *scene, vela_node node, vela_vec3 point,
                         vela_ground *ground)
{
    const vela_terrain *terrain = vela_component_get(scene->graph, node, scene->builtins.terrain);
    const vela_relief *relief = vela_terrain_relief(scene, terrain);
    if (!relief)
        return false;
    vela_affine world = vela_terrain_world(scene, node, terrain, relief);
    vela_course local;
    if (!vela_relief_enter(relief, &world, &(vela_course){point}, &local))
        return false;
    vela_vec3 at = local.origin;
    if (!(at.x >= 0 && at.x <= (float)relief->columns && at.z >= 0 && at.z <= (float)relief->rows))
        return false;

    uint32_t x = VELA_MIN((uint32_t)at.x, relief->columns - 1),
             z = VELA_MIN((uint32_t)at.z, relief->rows - 1);
    float heights[4], rises_x[4], rises_z[4], across = at.x - (float)x, down = at.z - (float)z;
    for (uint32_t corner = 0; corner < 4; corner++) {
        vela_vec2 slope = slope_at(relief, x + corner % 2, z + corner / 2);
        heights[corner] = vela_relief_sample(relief, x + corner % 2, z + corner / 2);
        rises_x[corner] = slope.x;
        rises_z[corner] = slope.y;
    }
    at.y = vela_cell_height(heights, across, down);
    vela_vec3 along_x =
        vela_affine_direction(&world, (vela_vec3){1, vela_cell_height(rises_x, across, down), 0});
    vela_vec3 along_z =
        vela_affine_direction(&world, (vela_vec3){0, vela_cell_height(rises_z, across, down), 1});
    vela_vec3 normal = vela_vec3_normalize(vela_vec3_cross(along_z, along_x));
    *ground = (vela_ground){vela_affine_point(&world, at),
                            vela_vec3_scale(normal, vela_affine_determinant(&world) < 0 ? -1 : 1)};
    return true;
}

float vela_terrain_height(const vela_scene *scene, vela_node node, float x, float z)
{
    vela_ground ground;
    return vela_terrain_ground(scene, node, (vela_vec3){x, 0, z}, &ground) ? ground.point.y : NAN;
}
