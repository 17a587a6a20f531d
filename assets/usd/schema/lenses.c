#include "assets/usd/schema/lenses.h"

#include <math.h>

/* What is out of range becomes zero, which is the default. */
static float positive(float number)
{
    return number > 0 && isfinite(number) ? number : 0;
}

vela_camera vela_usd_camera(const vela_usd_lens *lens, float unit)
{
    vela_camera camera = {.near_distance = positive(lens->clipping.x * unit)};
    if (lens->clipping.y > lens->clipping.x)
        camera.far_distance = positive(lens->clipping.y * unit);
    if (lens->is_parallel)
        camera.orthographic_height = positive(lens->aperture / 10 * unit);
    else if (positive(lens->focal_length) > 0)
        camera.field_of_view =
            positive((float)(2 * atan(lens->aperture / (2.0 * lens->focal_length))));
    return camera;
}

vela_light vela_usd_light(const vela_usd_lamp *lamp)
{
    vela_light light = {
        .type = lamp->is_distant ? VELA_LIGHT_DIRECTIONAL
                : lamp->cone > 0 ? VELA_LIGHT_SPOT
                                 : VELA_LIGHT_POINT,
        .color = {positive(lamp->color.x), positive(lamp->color.y), positive(lamp->color.z)},
        .intensity = positive(lamp->intensity * lamp->spread),
    };
    if (light.type == VELA_LIGHT_SPOT) {
        light.outer_cone = vela_radians(fminf(lamp->cone, 90));
        light.inner_cone = light.outer_cone * (1 - fminf(positive(lamp->softness), 1));
    }
    return light;
}
