/* Fits a sun's maps to a camera and a scene. Every length follows from those two, so it works alike
 * at any scale.
 *
 * Edges hold still because a map's size moves only in steps, whichever way the camera faces, and
 * its texels lie on a grid that is fixed in the world. */
#include "render/shadow/shadows.h"

#include "render/shadow/footprint.h"

#include <math.h>

/* shadows.glsl fades a map out from 0.9 of the way to its edge. */
#define UNFADED_PART 0.9f
#define USED_PART 0.88f
/* The farthest shadows, and the end of one cascade against that of the last, as multiples. */
#define DISTANCE_OVER_NEAREST 512.0f
#define LARGEST_RATIO 4.0f
#define CHOSEN_RATIO 2.5f /* Where the view gives the distance. */

/* Around a slice of the view. */
typedef struct ball {
    float depth, radius;
} ball;

static float step_up(float length, float steps_per_doubling)
{
    return exp2f(ceilf(log2f(length) * steps_per_doubling) / steps_per_doubling);
}

static vela_vec3 absolute(vela_vec3 v)
{
    return (vela_vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

static vela_vec3 middle_of(vela_box box)
{
    return vela_vec3_scale(vela_vec3_add(box.min, box.max), 0.5f);
}

static vela_vec3 half_size_of(vela_box box)
{
    return vela_vec3_scale(vela_vec3_subtract(box.max, box.min), 0.5f);
}

/* Slices lie between distances from the eye, each the same multiple of the last. */
static uint32_t slice_perspective(const vela_shadow_setting *setting, const vela_frustum *view,
                                  ball *balls)
{
    const vela_viewpoint *camera = setting->camera;
    vela_box bounds = setting->extent.bounds;
    vela_vec3 corner = vela_vec3_add(absolute(vela_vec3_subtract(middle_of(bounds), camera->eye)),
                                     half_size_of(bounds));
    float slope = hypotf(camera->spread.x, camera->spread.y), cosine = 1 / hypotf(slope, 1);
    float clear = step_up(sqrtf(setting->extent.nearest_squared), 1) / 2;
    float nearest = fmaxf(clear, -2 * view->planes[5].w);

    float end = step_up(vela_vec3_length(corner), 1);
    end =
        fminf(end, setting->distance > 0 ? setting->distance : 2 * DISTANCE_OVER_NEAREST * nearest);
    vela_vec4 far = view->planes[4];
    if (far.x != 0 || far.y != 0 || far.z != 0)
        end = fminf(end, far.w / cosine);
    if (!(end > 0 && isfinite(end)))
        return 0;
    float start = fminf(fmaxf(nearest, end / powf(LARGEST_RATIO, VELA_MOST_CASCADES)), end / 2);
    if (setting->distance > 0) { /* Then nothing that comes near changes the maps. */
        start = end / powf(CHOSEN_RATIO, VELA_MOST_CASCADES);
        clear = 0;
    }
    uint32_t count = (uint32_t)fminf(ceilf(log2f(end / start)), VELA_MOST_CASCADES);

    float inner = fminf(clear, start);
    for (uint32_t i = 0; i < count; i++) {
        float outer = start * powf(end / start, (float)(i + 1) / (float)count);
        float depth = fminf(outer * cosine, (inner + outer) / (2 * cosine));
        balls[i] = (ball){depth, fmaxf(hypotf(outer * cosine - depth, outer * cosine * slope),
                                       hypotf(inner * cosine - depth, inner * cosine * slope))};
        inner = outer;
    }
    return count;
}

/* Slices are alike, and cover the depths at which the view meets the scene's bounds. */
static uint32_t slice_orthographic(const vela_shadow_setting *setting, const vela_frustum *view,
                                   ball *balls)
{
    static const vela_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const vela_viewpoint *camera = setting->camera;
    float width = view->planes[0].w, height = view->planes[2].w;
    float start = -view->planes[5].w, end = view->planes[4].w;
    if (setting->distance > 0)
        end = fminf(end, setting->distance);
    vela_vec3 middle = vela_vec3_subtract(middle_of(setting->extent.bounds), camera->eye);
    for (const vela_vec3 *axis = axes; axis < axes + 3; axis++) {
        float rate = -vela_vec3_dot(camera->back, *axis), at = vela_vec3_dot(middle, *axis);
        float room = vela_vec3_dot(half_size_of(setting->extent.bounds), *axis) +
                     fabsf(vela_vec3_dot(camera->right, *axis)) * width +
                     fabsf(vela_vec3_dot(camera->up, *axis)) * height;
        if (rate != 0) {
            start = fmaxf(start, at / rate - room / fabsf(rate));
            end = fminf(end, at / rate + room / fabsf(rate));
        }
    }
    if (!(start <= end))
        return 0;
    float across = hypotf(width, height);
    float count = fminf(floorf((end - start) / (2 * across)) + 1, VELA_MOST_CASCADES);
    float length = (end - start) / count;
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        balls[i] =
            (ball){start + ((float)i + 0.5f) * length, step_up(hypotf(across, length / 2), 2)};
    return (uint32_t)count;
}

/* Floats would let the grid drift, far from the origin. */
static double along(vela_vec3 axis, vela_vec3 point)
{
    return (double)axis.x * point.x + (double)axis.y * point.y + (double)axis.z * point.z;
}

/* In metres from the eye, along the light's axes. */
typedef struct cascade {
    vela_vec2 middle;
    float half, texel;
} cascade;

/* A sun's maps all span the same depths. So a point's map follows from where it lies across the
 * light, and a caster that is well within one map is of no use to those after it. */
typedef struct sun_fit {
    vela_light_axes axes;
    float texels; /* On a side of each map. */
    float lowest, highest;
    uint32_t count;
    cascade cascades[VELA_MOST_CASCADES];
} sun_fit;

/* `offset` is of the map's middle from the eye. */
static float snap(vela_vec3 axis, vela_vec3 eye, vela_vec3 offset, float texel)
{
    double middle = round((along(axis, eye) + along(axis, offset)) / texel) * texel;
    return (float)(middle - along(axis, eye));
}

/* Returns whether the map holds the whole scene, so that no other is needed. */
static bool fit_cascade(sun_fit *fit, const vela_shadow_setting *setting, ball slice)
{
    const vela_viewpoint *camera = setting->camera;
    vela_light_axes axes = fit->axes;
    vela_vec3 offset = vela_vec3_scale(camera->back, -slice.depth);
    vela_vec3 scene = half_size_of(setting->extent.bounds);
    float half = slice.radius, half_depth = slice.radius;
    float scene_half = step_up(
        fmaxf(vela_vec3_dot(scene, absolute(axes.right)), vela_vec3_dot(scene, absolute(axes.up))),
        2);
    bool whole = scene_half <= half && scene_half > 0;
    if (whole) {
        offset = vela_vec3_subtract(middle_of(setting->extent.bounds), camera->eye);
        half = scene_half;
        half_depth = fmaxf(vela_vec3_dot(scene, absolute(axes.back)), half);
    }
    half /= USED_PART;
    float texel = 2 * half / fit->texels, height = vela_vec3_dot(axes.back, offset);
    fit->lowest = fminf(fit->lowest, height - half_depth / USED_PART);
    fit->highest = fmaxf(fit->highest, height + half_depth / USED_PART);
    fit->cascades[fit->count++] = (cascade){
        {snap(axes.right, camera->eye, offset, texel), snap(axes.up, camera->eye, offset, texel)},
        half,
        texel};
    return whole;
}

static vela_sieve sieve_of(const sun_fit *fit, const cascade *own, vela_vec3 eye)
{
    float scale = 1 / own->texel, middle = fit->texels / 2 - 0.5f;
    vela_sieve sieve = {vela_row(eye, 1, 0),
                        vela_row(fit->axes.right, scale, middle - own->middle.x * scale),
                        vela_row(fit->axes.up, scale, middle - own->middle.y * scale)};
    if (own > fit->cascades) {
        const cascade *finer = own - 1;
        float x = (finer->middle.x - own->middle.x) * scale + middle;
        float y = (finer->middle.y - own->middle.y) * scale + middle;
        float half = UNFADED_PART * finer->half * scale - VELA_SHADOW_REACH - 1;
        sieve.hole = (vela_vec4){x - half, y - half, x + half, y + half};
    }
    return sieve;
}

/* A map is as large as any way of facing needs, so this one uses only a part of it. */
static vela_vec4 trim_of(const vela_shadow_setting *setting, const vela_frustum *view,
                         const vela_mat4 *projection, float texels, float texel)
{
    vela_box scene = setting->extent.bounds;
    scene.min = vela_vec3_subtract(scene.min, setting->camera->eye);
    scene.max = vela_vec3_subtract(scene.max, setting->camera->eye);
    vela_box used = vela_shadow_footprint(projection, view, scene, 2 * VELA_SHADOW_REACH * texel);
    float gaps[] = {1 + used.min.x, 1 + used.min.y, 1 - used.max.x, 1 - used.max.y};
    for (int i = 0; i < 4; i++)
        gaps[i] = floorf(fminf(fmaxf(gaps[i] / 2, 0), 1) * texels);
    return (vela_vec4){gaps[0], gaps[1], gaps[2], gaps[3]};
}

static void add_cascade(vela_shadows *shadows, const vela_shadow_setting *setting,
                        const vela_frustum *view, const sun_fit *fit, const cascade *own,
                        vela_side_view tile)
{
    vela_light_axes axes = fit->axes;
    float deep = fit->highest - fit->lowest;
    tile.back = axes.back;
    tile.bounds = vela_box_empty();
    tile.projection = vela_mat4_from_rows(
        (vela_vec4[]){vela_row(axes.right, 1 / own->half, -own->middle.x / own->half),
                      vela_row(axes.up, 1 / own->half, -own->middle.y / own->half),
                      vela_row(axes.back, 1 / deep, -fit->lowest / deep),
                      {0, 0, 0, 1}});
    tile.sieve = sieve_of(fit, own, setting->camera->eye);
    if (setting->culls)
        tile.trim = trim_of(setting, view, &tile.projection, fit->texels, own->texel);
    vela_shadow_map *map =
        vela_shadows_add(shadows, setting, tile, own->texel, vela_row(axes.back, 1, 0),
                         VELA_SHADOW_REACH * own->texel);
    const cascade *first = fit->cascades;
    map->scale = first->half / own->half;
    map->offset = (vela_vec2){(first->middle.x - own->middle.x) / own->half,
                              (first->middle.y - own->middle.y) / own->half};
}

void vela_shadows_add_suns(vela_shadows *shadows, vela_lights *lights,
                           const vela_shadow_setting *setting)
{
    if (vela_box_is_empty(setting->extent.bounds))
        return;
    ball balls[VELA_MOST_CASCADES];
    vela_frustum view =
        vela_frustum_from_matrix(&setting->camera->projection, VELA_DEPTH_ZERO_TO_ONE);
    uint32_t slices = (setting->camera->orthographic ? slice_orthographic
                                                     : slice_perspective)(setting, &view, balls);

    vela_light_values *suns[VELA_MOST_SUNS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < lights->directional_count && count < VELA_MOST_SUNS; i++)
        if (lights->values.items[i].shadow && vela_vec3_length(lights->values.items[i].back) > 0.5f)
            suns[count++] = &lights->values.items[i];

    uint32_t columns = count > 1 || setting->frugal ? 4 : 2, cell = 0;
    float side = 1 / (float)columns;
    for (uint32_t sun = 0; sun < count; sun++) {
        sun_fit fit = {vela_light_axes_of(suns[sun]->back), side * (float)setting->atlas, INFINITY,
                       -INFINITY};
        for (bool whole = false; fit.count < slices && !whole;)
            whole = fit_cascade(&fit, setting, balls[fit.count]);
        suns[sun]->shadow = vela_shadow_pack(shadows->side.views.count, fit.count);
        for (uint32_t i = 0; i < fit.count; i++, cell++) {
            uint32_t row = cell / columns;
            vela_side_view tile = {.x = (float)(cell % columns) * side, (float)row * side, side};
            add_cascade(shadows, setting, &view, &fit, &fit.cascades[i], tile);
        }
    }
}
