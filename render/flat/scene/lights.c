#include "render/flat/scene/lights.h"

#include <math.h>

enum {
    LARGEST_SIDE = 64,
    HEADER_WORDS = sizeof(vela_light_grid) / sizeof(uint32_t),
};

/* False if it gives no light. */
static bool convert(const vela_light_2d *light, const vela_affine *world, vela_flat_light *made)
{
    float range = light->range > 0 ? light->range : 5;
    *made = (vela_flat_light){{world->m[0][3], world->m[1][3]},
                              light->height > 0 ? light->height : range / 4,
                              range,
                              light->color,
                              1};
    if (light->outer_cone > 0) {
        float outer = cosf(fminf(light->outer_cone, VELA_PI));
        float steepness = 1 / fmaxf(cosf(fminf(light->inner_cone, VELA_PI)) - outer, 1e-4f);
        vela_vec3 way = vela_vec3_normalize((vela_vec3){world->m[0][0], world->m[1][0]});
        made->cone = (vela_vec2){way.x * steepness, way.y * steepness};
        made->cone_offset = -outer * steepness;
    }
    float brightness = light->color.x + light->color.y + light->color.z;
    return brightness > 0 && isfinite(made->position.x + made->position.y + made->height + range +
                                      made->cone.x + made->cone.y + brightness);
}

static bool gather(vela_flat_lights *lights, const vela_allocator *allocator, vela_error *error)
{
    uint32_t before = lights->list.count;
    lights->list.count = 0;
    for (vela_run run = vela_query_begin(lights->query); vela_run_next(&run);) {
        const vela_light_2d *components = run.columns[0];
        const vela_affine *worlds = run.columns[1];
        for (uint32_t i = 0; i < run.count; i++) {
            vela_flat_light light;
            uint32_t at = lights->list.count;
            if (!convert(&components[i], &worlds[i], &light))
                continue;
            /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference is safe. */
            if (at >= before || memcmp(&light, &lights->list.items[at], sizeof light) != 0)
                lights->grid.count = 0;
            if (at == VELA_MAX_2D_LIGHTS)
                return vela_fail(error, VELA_ERROR_LIMIT, "more than %d 2D lights are enabled",
                                 VELA_MAX_2D_LIGHTS);
            if (!vela_array_push(allocator, &lights->list, light))
                return vela_fail_memory(error);
        }
    }
    if (lights->list.count != before)
        lights->grid.count = 0;
    return true;
}

static vela_light_grid cover(const vela_flat_lights *lights)
{
    uint32_t count = lights->list.count;
    if (!count)
        return (vela_light_grid){.side = 1};
    vela_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (const vela_flat_light *l = lights->list.items; l < lights->list.items + count; l++) {
        low = (vela_vec2){fminf(low.x, l->position.x - l->range),
                          fminf(low.y, l->position.y - l->range)};
        high = (vela_vec2){fmaxf(high.x, l->position.x + l->range),
                           fmaxf(high.y, l->position.y + l->range)};
    }
    float side = fminf(floorf(2 * sqrtf((float)count)), LARGEST_SIDE);
    return (vela_light_grid){
        low,
        {side / fmaxf(high.x - low.x, 1e-6f), side / fmaxf(high.y - low.y, 1e-6f)},
        (uint32_t)side,
        (count + 31) / 32};
}

static uint32_t cell_at(float place, float corner, float cells_per_metre, uint32_t side)
{
    return (uint32_t)fminf(fmaxf((place - corner) * cells_per_metre, 0), (float)side - 1);
}

static bool fill_grid(vela_flat_lights *lights, const vela_allocator *allocator)
{
    vela_light_grid g = cover(lights);
    uint32_t total = HEADER_WORDS + g.side * g.side * VELA_MAX(g.words, 1);
    if (!vela_array_reserve(allocator, &lights->grid, total))
        return false;
    uint32_t *cells = lights->grid.items + HEADER_WORDS;
    memset(lights->grid.items, 0, total * sizeof *cells);
    memcpy(lights->grid.items, &g, sizeof g);
    for (uint32_t i = 0; i < lights->list.count; i++) {
        vela_vec2 at = lights->list.items[i].position;
        float range = lights->list.items[i].range;
        uint32_t left = cell_at(at.x - range, g.corner.x, g.cells_per_metre.x, g.side);
        uint32_t right = cell_at(at.x + range, g.corner.x, g.cells_per_metre.x, g.side);
        uint32_t bottom = cell_at(at.y - range, g.corner.y, g.cells_per_metre.y, g.side);
        uint32_t top = cell_at(at.y + range, g.corner.y, g.cells_per_metre.y, g.side);
        for (uint32_t y = bottom; y <= top; y++)
            for (uint32_t x = left; x <= right; x++)
                cells[(y * g.side + x) * g.words + i / 32] |= 1u << i % 32;
    }
    lights->grid.count = total;
    lights->list_buffer.current = lights->grid_buffer.current = false;
    return true;
}

bool vela_flat_lights_update(vela_flat_lights *lights, const vela_allocator *allocator,
                             vela_scene *scene, vela_component component, vela_error *error)
{
    const vela_scene_components *builtins = vela_scene_builtins(scene);
    vela_query_desc desc = {
        .terms = {{component}, {builtins->world}, {builtins->disabled, VELA_WITHOUT}},
        .ungrouped = true};
    if (!lights->query &&
        !(lights->query = vela_query_create(vela_scene_graph(scene), &desc, error)))
        return false;
    return gather(lights, allocator, error) &&
           (lights->grid.count || fill_grid(lights, allocator) || vela_fail_memory(error));
}

void vela_flat_lights_free(const vela_allocator *allocator, vela_flat_lights *lights)
{
    vela_query_destroy(lights->query);
    vela_array_free(allocator, &lights->list);
    vela_array_free(allocator, &lights->grid);
}
