#include "render/flat/image/image.h"
#include "render/flat/scene/sprites.h"
#include "scene/scene.h"

#include <math.h>

static const vela_field SPRITE_FIELDS[] = {
    VELA_DESCRIBE_FIELD(vela_sprite, "image", image.asset, ASSET),
    VELA_DESCRIBE_FIELD(vela_sprite, "frame", image.frame, UINT32),
    VELA_DESCRIBE_FIELD(vela_sprite, "region", image.region, VEC4),
    VELA_DESCRIBE_FIELD(vela_sprite, "borders", image.borders, VEC4),
    VELA_DESCRIBE_FIELD(vela_sprite, "normals", image.normals, ASSET),
    VELA_DESCRIBE_FIELD(vela_sprite, "flip_x", image.flip_x, BOOL),
    VELA_DESCRIBE_FIELD(vela_sprite, "flip_y", image.flip_y, BOOL),
    VELA_DESCRIBE_FIELD(vela_sprite, "pixelated", image.pixelated, BOOL),
    VELA_DESCRIBE_FIELD(vela_sprite, "additive", image.additive, BOOL),
    VELA_DESCRIBE_FIELD(vela_sprite, "color", color, VEC4),
    VELA_DESCRIBE_FIELD(vela_sprite, "size", size, VEC2),
    VELA_DESCRIBE_FIELD(vela_sprite, "pixels_per_metre", pixels_per_metre, FLOAT),
    VELA_DESCRIBE_FIELD(vela_sprite, "pivot", pivot, VEC2),
    VELA_DESCRIBE_FIELD(vela_sprite, "order", order, INT32),
    VELA_DESCRIBE_FIELD(vela_sprite, "lit", lit, BOOL),
    VELA_DESCRIBE_FIELD(vela_sprite, "billboard", billboard, BOOL),
};

static const vela_field LIGHT_FIELDS[] = {
    VELA_DESCRIBE_FIELD(vela_light_2d, "color", color, VEC3),
    VELA_DESCRIBE_FIELD(vela_light_2d, "range", range, FLOAT),
    VELA_DESCRIBE_FIELD(vela_light_2d, "height", height, FLOAT),
    VELA_DESCRIBE_FIELD(vela_light_2d, "inner_cone", inner_cone, FLOAT),
    VELA_DESCRIBE_FIELD(vela_light_2d, "outer_cone", outer_cone, FLOAT),
};

static bool need(vela_scene *scene, vela_component *component, vela_component_desc desc,
                 vela_error *error)
{
    return component->id || (*component = vela_component_register(scene->graph, &desc, error)).id;
}

bool vela_2d_components_register(vela_scene *scene, vela_error *error)
{
    vela_component_desc sprite = {"vela.sprite", sizeof(vela_sprite), .fields = SPRITE_FIELDS,
                                  VELA_COUNT_OF(SPRITE_FIELDS)};
    vela_component_desc light = {"vela.light_2d", sizeof(vela_light_2d), .fields = LIGHT_FIELDS,
                                 VELA_COUNT_OF(LIGHT_FIELDS)};
    return need(scene, &scene->builtins.light_2d, light, error) &&
           need(scene, &scene->builtins.sprite, sprite, error);
}

static bool check_numbers(const float *numbers, size_t count, const char *what, vela_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]) || numbers[i] < 0)
            return vela_fail(error, VELA_ERROR_ARGUMENT, "%s must be finite, and not negative",
                             what);
    return true;
}

static bool check_sprite(const vela_scene *scene, const vela_sprite *sprite, vela_error *error)
{
    vela_rect r = sprite->image.region;
    vela_vec4 b = sprite->image.borders, c = sprite->color;
    const float pixels[] = {r.x, r.y, r.width, r.height, b.x, b.y, b.z, b.w};
    const float rest[] = {
        c.x, c.y, c.z, c.w, sprite->size.x, sprite->size.y, sprite->pixels_per_metre};
    return check_numbers(pixels, VELA_COUNT_OF(pixels), "an image's region and borders", error) &&
           check_numbers(rest, VELA_COUNT_OF(rest), "a sprite's colour and sizes", error) &&
           (isfinite(sprite->pivot.x + sprite->pivot.y) ||
            vela_fail(error, VELA_ERROR_ARGUMENT, "a sprite's pivot must be finite")) &&
           vela_image_check(vela_scene_assets(scene), &sprite->image, error);
}

static bool check_light(const vela_light_2d *light, vela_error *error)
{
    const float numbers[] = {light->color.x, light->color.y,    light->color.z,   light->range,
                             light->height,  light->inner_cone, light->outer_cone};
    return check_numbers(numbers, VELA_COUNT_OF(numbers), "the numbers of a 2D light", error);
}

static bool set_or_remove(vela_scene *scene, vela_node node, const vela_component *component,
                          const void *value, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(scene);
    return vela_2d_components_register(scene, error) &&
           (value ? vela_component_set(graph, node, *component, value, error) != NULL
                  : vela_component_remove(graph, node, *component, error));
}

bool vela_node_set_sprite(vela_scene *scene, vela_node node, const vela_sprite *sprite,
                          vela_error *error)
{
    return (!sprite || check_sprite(scene, sprite, error)) &&
           set_or_remove(scene, node, &scene->builtins.sprite, sprite, error);
}

bool vela_node_set_light_2d(vela_scene *scene, vela_node node, const vela_light_2d *light,
                            vela_error *error)
{
    return (!light || check_light(light, error)) &&
           set_or_remove(scene, node, &scene->builtins.light_2d, light, error);
}

vela_sprite *vela_node_sprite(vela_scene *scene, vela_node node)
{
    return vela_component_edit(scene->graph, node, scene->builtins.sprite);
}

vela_light_2d *vela_node_light_2d(vela_scene *scene, vela_node node)
{
    return vela_component_edit(scene->graph, node, scene->builtins.light_2d);
}
