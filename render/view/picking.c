/* The public helpers of camera.h. */
#include <math.h>
#include <vela/camera.h>

#include "assets/store.h"
#include "render/view/shots.h"

vela_asset vela_texture_create_target(vela_assets *assets, uint32_t width, uint32_t height,
                                      vela_error *error)
{
    enum {
        LARGEST_SIDE = 16384
    };
    if (width - 1 >= LARGEST_SIDE || height - 1 >= LARGEST_SIDE) {
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "a target of %ux%u: each side must be from 1 to %d pixels", width, height,
                       LARGEST_SIDE);
        return (vela_asset){0};
    }
    const vela_allocator *allocator = &assets->allocator;
    size_t count = (size_t)width * height;
    uint8_t *pixels = vela_allocate_zeroed(allocator, count, 4);
    if (!pixels) {
        vela_fail_memory(error);
        return (vela_asset){0};
    }
    for (size_t i = 0; i < count; i++)
        pixels[4 * i + 3] = UINT8_MAX;
    vela_texture black = {width, height, VELA_PIXELS_RGBA8, pixels};
    vela_asset texture = vela_texture_create(assets, &black, error);
    vela_free(allocator, pixels);
    return texture;
}

/* Half of what is seen, in metres: a metre away, unless the view is parallel. */
static bool frame(const vela_scene *scene, vela_node camera, const vela_view *view, vela_shot *shot,
                  vela_vec2 *reach)
{
    if (!vela_shot_frame(scene, camera, view, shot, NULL) || !shot->view.width ||
        !shot->view.height)
        return false;
    vela_vec2 spread = shot->viewpoint.spread;
    float scale =
        shot->viewpoint.orthographic ? shot->camera.orthographic_height / 2 / spread.y : 1;
    *reach = (vela_vec2){spread.x * scale, spread.y * scale};
    return true;
}

bool vela_camera_ray_at(const vela_scene *scene, vela_node camera, const vela_view *view,
                        vela_vec2 pixel, vela_camera_ray *ray)
{
    vela_shot shot;
    vela_vec2 reach;
    *ray = (vela_camera_ray){0};
    if (!frame(scene, camera, view, &shot, &reach))
        return false;
    const vela_viewpoint *from = &shot.viewpoint;
    float x = 2 * (pixel.x - (float)shot.x) / (float)shot.view.width - 1;
    float y = 1 - 2 * (pixel.y - (float)shot.y) / (float)shot.view.height;
    vela_vec3 aside = vela_vec3_add(vela_vec3_scale(from->right, x * reach.x),
                                    vela_vec3_scale(from->up, y * reach.y));
    if (from->orthographic)
        *ray = (vela_camera_ray){vela_vec3_add(from->eye, aside), vela_vec3_scale(from->back, -1)};
    else
        *ray = (vela_camera_ray){from->eye,
                                 vela_vec3_normalize(vela_vec3_subtract(aside, from->back))};
    return fabsf(x) <= 1 && fabsf(y) <= 1;
}

bool vela_camera_pixel_of(const vela_scene *scene, vela_node camera, const vela_view *view,
                          vela_vec3 point, vela_vec2 *pixel)
{
    vela_shot shot;
    vela_vec2 reach;
    *pixel = (vela_vec2){0};
    if (!frame(scene, camera, view, &shot, &reach))
        return false;
    const vela_viewpoint *from = &shot.viewpoint;
    vela_vec3 offset = vela_vec3_subtract(point, from->eye);
    float distance = from->orthographic ? 1 : -vela_vec3_dot(offset, from->back);
    if (!(distance > 0))
        return false;
    float x = vela_vec3_dot(offset, from->right) / (reach.x * distance);
    float y = vela_vec3_dot(offset, from->up) / (reach.y * distance);
    *pixel = (vela_vec2){(float)shot.x + (x + 1) / 2 * (float)shot.view.width,
                         (float)shot.y + (1 - y) / 2 * (float)shot.view.height};
    return fabsf(x) <= 1 && fabsf(y) <= 1;
}

bool vela_camera_frustum(const vela_scene *scene, vela_node camera, const vela_view *view,
                         vela_frustum *frustum)
{
    vela_shot shot;
    vela_vec2 reach;
    if (!frame(scene, camera, view, &shot, &reach))
        return false;
    *frustum = shot.viewpoint.frustum;
    return true;
}
