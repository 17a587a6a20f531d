#include "render/frame/lights.h"

#include "render/content/sky.h"

#include <math.h>

static bool reaches(const vela_frustum *frustum, vela_vec3 center, float range)
{
    for (const vela_vec4 *plane = frustum->planes; plane < frustum->planes + 6; plane++)
        if (vela_vec3_dot((vela_vec3){plane->x, plane->y, plane->z}, center) + plane->w < -range)
            return false;
    return true;
}

static vela_light_values values_of(const vela_light *light, const vela_affine *world, vela_vec3 eye)
{
    vela_light_values values = {.position = vela_vec3_subtract(vela_affine_column(world, 3), eye),
                                .inverse_range_squared =
                                    light->range > 0 ? 1 / (light->range * light->range) : 0,
                                .back = vela_vec3_normalize(vela_affine_column(world, 2)),
                                .color = vela_vec3_scale(light->color, light->intensity),
                                .cone_offset = 1};
    if (light->type == VELA_LIGHT_SPOT) {
        float outer = cosf(light->outer_cone);
        values.cone_scale = 1 / fmaxf(cosf(light->inner_cone) - outer, 0.001f);
        values.cone_offset = -outer * values.cone_scale;
    }
    return values;
}

/* One NaN would spoil every pixel. */
static bool is_finite(const vela_light_values *values)
{
    vela_vec3 sum = vela_vec3_add(vela_vec3_add(values->position, values->back), values->color);
    return isfinite(sum.x + sum.y + sum.z + values->cone_offset + values->inverse_range_squared);
}

static bool add(const vela_allocator *allocator, vela_lights *lights, vela_light_values values,
                bool directional)
{
    if (!vela_array_push(allocator, &lights->values, values))
        return false;
    if (directional) {
        vela_light_values *first_local = &lights->values.items[lights->directional_count++];
        lights->values.items[lights->values.count - 1] = *first_local;
        *first_local = values;
    }
    return true;
}

bool vela_lights_gather(const vela_allocator *allocator, vela_lights *lights, vela_query *query,
                        const vela_viewpoint *viewpoint, bool default_sun, vela_error *error)
{
    lights->values.count = lights->directional_count = 0;
    lights->any_local = false;
    for (vela_run run = vela_query_begin(query); vela_run_next(&run);) {
        const vela_light *light = run.columns[0];
        const vela_affine *world = run.columns[1];
        for (uint32_t i = 0; i < run.count; i++, light++, world++) {
            bool directional = light->type == VELA_LIGHT_DIRECTIONAL;
            lights->any_local |= !directional;
            if (!directional && light->range > 0 &&
                !reaches(&viewpoint->frustum, vela_affine_column(world, 3), light->range))
                continue;
            vela_light_values values = values_of(light, world, viewpoint->eye);
            if (is_finite(&values) && !add(allocator, lights, values, directional))
                return vela_fail_memory(error);
        }
    }
    vela_light_values sun = {.back = vela_sun_direction(), .color = vela_sun_light()};
    if (default_sun && !lights->directional_count && !add(allocator, lights, sun, true))
        return vela_fail_memory(error);
    return true;
}
