/* Mountains made from noise, with grass, sand, snow and rock. A game would load its height map. */
#ifndef VELA_EXAMPLES_LANDSCAPE_H
#define VELA_EXAMPLES_LANDSCAPE_H

#include <math.h>
#include <stdlib.h>
#include <vela/vela.h>

typedef struct landscape {
    uint32_t side;
    uint16_t (*pixels)[4];
} landscape;

static float lattice(int x, int z)
{
    uint32_t bits = (uint32_t)x * 374761393u + (uint32_t)z * 668265263u;
    return (float)((bits ^ bits >> 13) * 1274126177u >> 8) / (1 << 24);
}

static float noise(float x, float z)
{
    int column = (int)x, row = (int)z;
    x -= (float)column, z -= (float)row;
    x *= x * (3 - 2 * x), z *= z * (3 - 2 * z);
    return (lattice(column, row) * (1 - x) + lattice(column + 1, row) * x) * (1 - z) +
           (lattice(column, row + 1) * (1 - x) + lattice(column + 1, row + 1) * x) * z;
}

static void raise_rows(void *user, uint32_t first, uint32_t end)
{
    const landscape *land = user;
    for (size_t i = (size_t)first * land->side; i < (size_t)end * land->side; i++) {
        size_t row = i / land->side;
        float x = (float)(i % land->side), z = (float)row, height = 0, weight = 0.5f;
        for (uint32_t span = land->side / 5; span > 1; span /= 2, weight *= 0.48f)
            height += weight * (1 - fabsf(2 * noise(x / (float)span, z / (float)span) - 1));
        land->pixels[i][0] = (uint16_t)(65535 * height * height * height);
    }
}

static vela_asset make_soil(vela_assets *assets, vela_vec3 color, vela_error *error)
{
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){color.x, color.y, color.z, 1};
    return vela_material_create(assets, &material, error);
}

/* It has a sample for each metre. */
static vela_node add_landscape(vela_app *app, uint32_t side, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    landscape land = {side, calloc((size_t)side * side, sizeof *land.pixels)};
    if (land.pixels)
        vela_parallel_for(vela_app_jobs(app), side, 0, raise_rows, &land);
    vela_texture heights = {side, side, VELA_PIXELS_RGBA16, land.pixels};
    float width = (float)(side - 1), peak = width / 8;
    vela_terrain terrain = {
        .heights = vela_texture_create(assets, &heights, error),
        .size = {width, peak, width},
        .layers = {
            {make_soil(assets, (vela_vec3){0.08f, 0.17f, 0.04f}, error)},
            {make_soil(assets, (vela_vec3){0.4f, 0.32f, 0.18f}, error), .highest = peak / 25},
            {make_soil(assets, (vela_vec3){0.85f, 0.87f, 0.9f}, error), .lowest = peak / 2},
            {make_soil(assets, (vela_vec3){0.16f, 0.13f, 0.11f}, error), .steepness = 0.85f}}};
    free(land.pixels);
    vela_node node = vela_node_create(vela_app_scene(app), &(vela_node_desc){"Land"}, error);
    bool made = !error->code && vela_node_set_terrain(vela_app_scene(app), node, &terrain, error);
    return made ? node : (vela_node){0};
}

#endif
