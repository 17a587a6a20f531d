/* Shorthand for making content. */
#include <math.h>
#include <stdlib.h>

#include "examples/demo/demo.h"

#define MOST_CORNERS 1024

float random_in(demo *world, float low, float high)
{
    return low + (high - low) * (float)erand48(world->random);
}

float smooth_step(float from, float to, float x)
{
    float t = fminf(fmaxf((x - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

vela_vec3 mix(vela_vec3 a, vela_vec3 b, float amount)
{
    return vela_vec3_add(vela_vec3_scale(a, 1 - amount), vela_vec3_scale(b, amount));
}

vela_texture_slot paint_texture(demo *world, uint32_t width, uint32_t height, painter *paint)
{
    vela_texture_slot slot = {.sampler.wrap_v = VELA_WRAP_CLAMP, .scale = {1, 1}};
    vela_vec4 *pixels = malloc(sizeof *pixels * width * height);
    if (!pixels) {
        vela_error_set(world->error, VELA_ERROR_MEMORY, "out of memory");
        return slot;
    }
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++)
            pixels[y * width + x] = paint((x + 0.5f) / width, (y + 0.5f) / height);
    }
    vela_texture texture = {width, height, VELA_PIXELS_RGBA32F, pixels};
    slot.texture = vela_texture_create(world->assets, &texture, world->error);
    free(pixels);
    return slot;
}

vela_asset make_faceted(demo *world, uint32_t sides, const vela_vec2 *outline, uint32_t count)
{
    static const struct {
        uint32_t side, step;
    } quad[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    if (6 * sides * (count - 1) > MOST_CORNERS) {
        vela_error_set(world->error, VELA_ERROR_LIMIT, "a shape has too many faces");
        return (vela_asset){0};
    }
    vela_vec3 positions[MOST_CORNERS];
    vela_vec2 uvs[MOST_CORNERS];
    uint32_t corners = 0;
    for (uint32_t face = 0; face < sides * (count - 1); face++) {
        for (int i = 0; i < 6; i++, corners++) {
            uint32_t side = face % sides + quad[i].side, step = face / sides + quad[i].step;
            float angle = 2 * VELA_PI * side / sides, radius = outline[step].x;
            positions[corners] =
                (vela_vec3){radius * sinf(angle), outline[step].y, radius * cosf(angle)};
            uvs[corners] = (vela_vec2){(float)side / sides, (float)step / (count - 1)};
        }
    }
    vela_primitive primitive = {.vertex_count = corners, .positions = positions, .uvs = {uvs}};
    return vela_mesh_create(world->assets, &(vela_mesh){&primitive, 1}, world->error);
}

vela_material surface(vela_vec3 color, float metallic, float roughness)
{
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){color.x, color.y, color.z, 1};
    material.metallic = metallic;
    material.roughness = roughness;
    return material;
}

vela_asset make_material(demo *world, vela_material material)
{
    return vela_material_create(world->assets, &material, world->error);
}

vela_node add_node(demo *world, vela_node_desc desc)
{
    return vela_node_create(world->scene, &desc, world->error);
}

vela_component add_behaviour(demo *world, const char *name, size_t size, vela_system_function *run)
{
    vela_component component = vela_component_register(
        vela_scene_graph(world->scene), &(vela_component_desc){name, size}, world->error);
    vela_system_desc system = {
        .name = name,
        .terms = {{vela_scene_builtins(world->scene)->transform, VELA_WRITE}, {component}},
        .run = run,
        .user = world,
    };
    vela_system_add(world->scene, &system, world->error);
    return component;
}

void give(demo *world, vela_node node, vela_component behaviour, const void *value)
{
    vela_component_set(vela_scene_graph(world->scene), node, behaviour, value, world->error);
}
