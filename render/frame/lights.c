#include "render/frame/lights.h"

#include "base/math/morton.h"
#include "render/content/sky.h"

#include <math.h>
#include <vela/sort.h>

/* What may be lost of a light with no range, and of all of those together. The first, on white, is
 * one step up from black in an 8-bit picture. */
#define LOST_LUX 0.001f
#define ALL_LOST_LUX 0.02f

/* The local lights in view wait past the end of the list's own room, with their keys after them. */
typedef struct waiting {
    vela_light_values *values;
    vela_sort_item *keys; /* Then as many for scratch. */
    uint32_t count;
    float faintest_lux;
} waiting;

_Static_assert(2 * sizeof(vela_sort_item) <= sizeof(vela_light_values), "Keys must fit there");

bool vela_lights_any_local(vela_query *query)
{
    for (vela_run run = vela_query_begin(query); vela_run_next(&run);)
        for (uint32_t i = 0; i < run.count; i++)
            if (((const vela_light *)run.columns[0])[i].type != VELA_LIGHT_DIRECTIONAL)
                return true;
    return false;
}

static bool has_range(const vela_light *light)
{
    return light->range > 0 && light->range < INFINITY;
}

static float distance_of_lux(vela_vec3 candela, float lux)
{
    return sqrtf(VELA_MAX(fabsf(candela.x), VELA_MAX(fabsf(candela.y), fabsf(candela.z))) / lux);
}

static void narrow_to_cone(vela_light_values *values, const vela_light *light, float range)
{
    float outer = cosf(light->outer_cone);
    values->cone_scale = 1 / fmaxf(cosf(light->inner_cone) - outer, 0.001f);
    values->cone_offset = -outer * values->cone_scale;
    /* A narrow cone's ball passes through its tip, and a wide one's is centred in its rim. */
    if (outer * outer > 0.5f && outer > 0) {
        values->ball_distance = values->ball_radius = range / (2 * outer);
    } else if (outer > 0) {
        values->ball_distance = range * outer;
        values->ball_radius = range * sqrtf(1 - outer * outer);
    }
}

static vela_light_values values_of(const vela_light *light, const vela_affine *world, vela_vec3 eye,
                                   float faintest_lux)
{
    vela_light_values values = {.position = vela_vec3_subtract(vela_affine_column(world, 3), eye),
                                .color = vela_vec3_scale(light->color, light->intensity),
                                .cone_offset = 1,
                                .shadow = vela_light_casts(light)};
    if (light->type != VELA_LIGHT_POINT)
        values.back = vela_vec3_normalize(vela_affine_column(world, 2));
    if (light->type == VELA_LIGHT_DIRECTIONAL)
        return values;
    float range = values.ball_radius =
        has_range(light) ? light->range : distance_of_lux(values.color, faintest_lux);
    values.inverse_range_squared = 1 / (range * range);
    if (light->type == VELA_LIGHT_SPOT)
        narrow_to_cone(&values, light, range);
    return values;
}

/* One NaN would spoil every pixel. */
static bool is_finite(const vela_light_values *values)
{
    vela_vec3 sum = vela_vec3_add(vela_vec3_add(values->position, values->back), values->color);
    return isfinite(sum.x + sum.y + sum.z + values->cone_offset + values->inverse_range_squared);
}

static vela_vec3 ball_center(const vela_light_values *values)
{
    return vela_vec3_add(values->position, vela_vec3_scale(values->back, -values->ball_distance));
}

static bool is_in_view(const vela_light_values *values, const vela_viewpoint *viewpoint)
{
    vela_vec3 center = vela_vec3_add(ball_center(values), viewpoint->eye);
    const vela_vec4 *planes = viewpoint->frustum.planes;
    for (const vela_vec4 *plane = planes; plane < planes + 6; plane++)
        if (vela_vec3_dot((vela_vec3){plane->x, plane->y, plane->z}, center) + plane->w <
            -values->ball_radius)
            return false;
    return true;
}

/* Lights that share a word of the clusters are then near each other, so most words are empty. */
static void append_in_order(vela_lights *lights, const waiting *local,
                            const vela_viewpoint *viewpoint)
{
    uint32_t count = local->count;
    float nearest = INFINITY, farthest = 0;
    vela_box all = vela_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        vela_vec3 center = ball_center(&local->values[i]);
        float depth = -vela_vec3_dot(center, viewpoint->back);
        nearest = VELA_MIN(nearest, VELA_MAX(depth, 0));
        farthest = VELA_MAX(farthest, depth);
        all = vela_box_add_point(all, center);
    }
    for (uint32_t i = 0; i < count; i++)
        local->keys[i] =
            (vela_sort_item){vela_morton_code(&all, ball_center(&local->values[i])), i};
    nearest = VELA_MIN(nearest, farthest);
    lights->depths = (vela_vec2){nearest, VELA_MAX(farthest - nearest, 1e-6f)};
    vela_sort(local->keys, local->keys + count, count);
    for (uint32_t i = 0; i < count; i++)
        lights->values.items[lights->values.count++] = local->values[local->keys[i].payload];
}

/* For every light and the default sun, so that turning the camera allocates nothing. */
static bool make_room(const vela_allocator *allocator, vela_lights *lights, vela_query *query,
                      waiting *local)
{
    size_t count = 1, without_range = 1;
    for (vela_run run = vela_query_begin(query); vela_run_next(&run);) {
        count += run.count;
        const vela_light *light = run.columns[0];
        for (uint32_t i = 0; i < run.count; i++)
            without_range += light[i].type != VELA_LIGHT_DIRECTIONAL && !has_range(&light[i]);
    }
    if (!vela_array_reserve(allocator, &lights->values, 3 * count))
        return false;
    *local = (waiting){lights->values.items + count, (void *)(lights->values.items + 2 * count), 0,
                       fminf(LOST_LUX, ALL_LOST_LUX / (float)without_range)};
    return true;
}

bool vela_lights_gather(const vela_allocator *allocator, vela_lights *lights, vela_query *query,
                        const vela_viewpoint *viewpoint, bool default_sun, vela_error *error)
{
    waiting local;
    lights->values.count = lights->directional_count = 0;
    if (!make_room(allocator, lights, query, &local))
        return vela_fail_memory(error);
    for (vela_run run = vela_query_begin(query); vela_run_next(&run);) {
        const vela_light *light = run.columns[0];
        const vela_affine *world = run.columns[1];
        for (uint32_t i = 0; i < run.count; i++, light++, world++) {
            vela_light_values values = values_of(light, world, viewpoint->eye, local.faintest_lux);
            if (!is_finite(&values))
                continue;
            if (light->type == VELA_LIGHT_DIRECTIONAL)
                lights->values.items[lights->values.count++] = values;
            else if (is_in_view(&values, viewpoint))
                local.values[local.count++] = values;
        }
    }
    if (local.count > VELA_MOST_LOCAL_LIGHTS)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "%u point and spot lights are in view, and the limit is %d", local.count,
                         VELA_MOST_LOCAL_LIGHTS);
    if (default_sun && !lights->values.count)
        lights->values.items[lights->values.count++] = (vela_light_values){
            .back = vela_sun_direction(), .color = vela_sun_light(), .shadow = 1};
    lights->directional_count = lights->values.count;
    append_in_order(lights, &local, viewpoint);
    return true;
}
