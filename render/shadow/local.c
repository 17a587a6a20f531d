/* Shares an atlas among the spot and point lights that matter most. A narrow spot has one map, and
 * any other light has six, as the faces of a cube. */
#include "render/shadow/shadows.h"

#include <math.h>

enum {
    /* A tile of level N is 2^-N of the atlas on a side. */
    LAST_LEVEL = 4,
    CELLS = 1 << 2 * LAST_LEVEL,
    FRUGAL_MAPS = 24,
    SMALLEST_TILE = 16,
};

#define FAINTEST_LUX 0.05f
#define WIDEST_SPOT_COSINE 0.5f

typedef struct claim {
    vela_light_values *light;
    float reach, importance;
    uint32_t maps, level;
} claim;

static float range_of(const vela_light_values *light)
{
    return light->inverse_range_squared > 0 ? 1 / sqrtf(light->inverse_range_squared) : INFINITY;
}

static float cone_cosine(const vela_light_values *light)
{
    return light->cone_scale > 0 ? -light->cone_offset / light->cone_scale : -1;
}

/* Its importance is about how much of the picture's height it lights. */
static claim claim_of(vela_light_values *light, const vela_viewpoint *camera)
{
    float candela = fmaxf(light->color.x, fmaxf(light->color.y, light->color.z));
    float reach = fminf(range_of(light), sqrtf(candela / FAINTEST_LUX));
    float importance = reach / (reach + vela_vec3_length(light->position)) / camera->spread.y;
    if (camera->orthographic) {
        const vela_mat4 *lens = &camera->projection;
        importance =
            reach * vela_vec3_length((vela_vec3){lens->m[0][1], lens->m[1][1], lens->m[2][1]});
    }
    bool narrow = cone_cosine(light) >= WIDEST_SPOT_COSINE && vela_vec3_length(light->back) > 0.5f;
    float level = (narrow ? 1.0f : 2.0f) + fmaxf(floorf(-log2f(importance)), 0);
    return (claim){light, reach, importance, narrow ? 1 : 6, (uint32_t)fminf(level, LAST_LEVEL)};
}

/* Lists the most important first, for as long as there are maps left. */
static uint32_t choose(vela_lights *lights, const vela_shadow_setting *setting, claim *claims)
{
    uint32_t count = 0;
    for (uint32_t i = lights->directional_count; i < lights->values.count; i++) {
        if (!lights->values.items[i].shadow)
            continue;
        claim added = claim_of(&lights->values.items[i], setting->camera);
        if (!(added.importance > 0))
            continue;
        uint32_t place = count;
        for (; place && claims[place - 1].importance < added.importance; place--)
            claims[place] = claims[place - 1];
        claims[place] = added;
        count += count < VELA_MOST_LOCAL_MAPS;
    }
    uint32_t kept = 0, left = setting->frugal ? FRUGAL_MAPS : VELA_MOST_LOCAL_MAPS;
    for (; kept < count && claims[kept].maps <= left; kept++)
        left -= claims[kept].maps;
    return kept;
}

static uint32_t cells_at(uint32_t level)
{
    return CELLS >> 2 * level;
}

/* Halves tiles, from the least important up and round again. All fit at the last level. */
static void shrink_to_fit(claim *claims, uint32_t count)
{
    uint32_t cells = 0;
    for (uint32_t i = 0; i < count; i++)
        cells += claims[i].maps * cells_at(claims[i].level);
    for (uint32_t i = 0; cells > CELLS;) {
        i = (i ? i : count) - 1;
        if (claims[i].level < LAST_LEVEL)
            cells -= claims[i].maps * 3 * cells_at(++claims[i].level);
    }
}

/* Cells are numbered along a Z curve, on which tiles taken from large to small leave no gaps. */
static vela_side_view tile_at(uint32_t cell, uint32_t level)
{
    vela_side_view tile = {.side = 1 / (float)(1u << level)};
    for (uint32_t bit = 0; bit < LAST_LEVEL; bit++) {
        float step = 1 / (float)(1u << (LAST_LEVEL - bit));
        tile.x += cell >> 2 * bit & 1 ? step : 0;
        tile.y += cell >> 2 * bit & 2 ? step : 0;
    }
    return tile;
}

/* `slope` is the tangent of half the angle that must be covered. */
static void add_map(vela_shadows *shadows, const vela_shadow_setting *setting, const claim *of,
                    vela_vec3 back, float slope, vela_side_view tile)
{
    vela_light_axes axes = vela_light_axes_of(back);
    vela_vec3 from = of->light->position;
    float texels = fmaxf(tile.side * (float)setting->atlas, SMALLEST_TILE);
    slope *= texels / (texels - 2 * VELA_SHADOW_REACH);
    /* Reversed floats are as precise however near this is. */
    float near = of->reach * 0x1p-14f, range = range_of(of->light), beyond = near / (range - near);
    float behind = vela_vec3_dot(back, from), texel = 2 * slope / texels;
    float margin = VELA_SHADOW_REACH * texel * range, half = range + margin;
    vela_vec3 middle = vela_vec3_add(from, setting->camera->eye), corner = {half, half, half};
    tile.bounds = (vela_box){vela_vec3_subtract(middle, corner), vela_vec3_add(middle, corner)};
    tile.back = back;
    tile.projection = vela_mat4_from_rows((vela_vec4[]){
        vela_row(axes.right, 1 / slope, -vela_vec3_dot(axes.right, from) / slope),
        vela_row(axes.up, 1 / slope, -vela_vec3_dot(axes.up, from) / slope),
        vela_row(back, beyond, near * (1 + beyond) - beyond * behind), vela_row(back, -1, behind)});
    vela_shadows_add(shadows, setting, tile, texel, vela_row(from, 1, 1), margin);
}

void vela_shadows_add_local(vela_shadows *shadows, vela_lights *lights,
                            const vela_shadow_setting *setting)
{
    /* In the order that shadows.glsl takes them. */
    static const vela_vec3 faces[] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                      {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};
    claim claims[VELA_MOST_LOCAL_MAPS + 1];
    uint32_t count = choose(lights, setting, claims), cell = 0;
    shrink_to_fit(claims, count);
    for (uint32_t level = 0; level <= LAST_LEVEL; level++) {
        for (const claim *at = claims; at < claims + count; at++) {
            if (at->level != level)
                continue;
            bool cube = at->maps > 1;
            float slope = cube ? 1 : tanf(fmaxf(acosf(fminf(cone_cosine(at->light), 1)), 0.01f));
            at->light->shadow = vela_shadow_pack(shadows->side.views.count, at->maps);
            for (uint32_t face = 0; face < at->maps; face++, cell += cells_at(level))
                add_map(shadows, setting, at, cube ? faces[face] : at->light->back, slope,
                        tile_at(cell, level));
        }
    }
}
