/* A painted night sky, on a sphere around everything, with a ringed planet and moonlight. */
#include <math.h>

#include "examples/demo/demo.h"

#define SKY_RADIUS 600.0f
#define STARS 4000

static vela_vec4 paint_sky(float u, float v)
{
    float height = 1 - 2 * v, turn = 2 * VELA_PI * u;
    vela_vec3 night = {0.004f, 0.006f, 0.02f}, violet = {0.025f, 0.02f, 0.08f};
    vela_vec3 dusk = mix((vela_vec3){0.02f, 0.1f, 0.2f}, (vela_vec3){0.22f, 0.04f, 0.14f},
                         0.5f + 0.5f * sinf(3 * turn));
    float off_horizon = fmaxf(0, fmaxf(height + 0.03f, -0.4f * (height + 0.06f)));
    vela_vec3 color =
        mix(mix(night, violet, expf(-7 * off_horizon)), dusk, expf(-22 * off_horizon));
    return (vela_vec4){color.x, color.y, color.z, 1};
}

static void add_stars(demo *world, vela_node sky)
{
    vela_vec2 outline[] = {{0, -1}, {1, 0}, {0, 1}};
    vela_material glow = surface((vela_vec3){0.8f, 0.85f, 1}, 0, 1);
    glow.unlit = true;
    vela_node_desc star = {.parent = sky,
                           .mesh = make_faceted(world, 4, outline, 3),
                           .material = make_material(world, glow)};
    for (int i = 0; i < STARS; i++) {
        float turn = random_in(world, 0, 2 * VELA_PI), rise = random_in(world, 0.02f, 1);
        float size = 0.35f + 0.6f * powf(random_in(world, 0, 1), 5), out = sqrtf(1 - rise * rise);
        star.position = vela_vec3_scale((vela_vec3){out * sinf(turn), rise, out * cosf(turn)},
                                        0.9f * SKY_RADIUS);
        star.scale = (vela_vec3){size, size, size};
        add_node(world, star);
    }
}

static vela_vec4 paint_planet(float u, float v)
{
    float latitude = v + 0.006f * sinf(8 * VELA_PI * u + 4 * sinf(40 * v));
    float band =
        0.5f + 0.3f * sinf(37 * latitude + 2 * sinf(23 * latitude)) + 0.2f * sinf(131 * latitude);
    vela_vec3 color = mix((vela_vec3){0.04f, 0.05f, 0.2f}, (vela_vec3){0.3f, 0.2f, 0.42f}, band);
    color = vela_vec3_scale(color, 0.2f + smooth_step(0.65f, 0.05f, v));
    return (vela_vec4){color.x, color.y, color.z, 1};
}

/* V runs outwards. */
static vela_vec4 paint_planet_ring(float u, float v)
{
    (void)u;
    float dust = 0.6f + 0.25f * sinf(19 * v) + 0.15f * sinf(83 * v);
    return (vela_vec4){0.3f, 0.3f, 0.6f, 0.6f * dust * sqrtf(sinf(VELA_PI * v))};
}

static vela_material backdrop(demo *world, painter *paint)
{
    vela_material material = surface((vela_vec3){1, 1, 1}, 0, 1);
    material.unlit = material.double_sided = true;
    material.slots[VELA_SLOT_BASE_COLOR] = paint_texture(world, 256, 512, paint);
    return material;
}

static void add_planet(demo *world, vela_node sky)
{
    vela_node planet = add_node(
        world, (vela_node_desc){.parent = sky,
                                .position = {-335, 80, -250},
                                .rotation = vela_quat_axis_angle((vela_vec3){0.9f, 0, -0.1f}, 0.6f),
                                .mesh = vela_mesh_sphere(world->assets, 42, world->error),
                                .material = make_material(world, backdrop(world, paint_planet))});
    vela_material dust = backdrop(world, paint_planet_ring);
    dust.alpha_mode = VELA_ALPHA_BLEND;
    add_node(world,
             (vela_node_desc){.parent = planet,
                              .mesh = make_faceted(world, 96, (vela_vec2[]){{54, 0}, {90, 0}}, 2),
                              .material = make_material(world, dust)});
}

void add_sky(demo *world)
{
    vela_material painted = backdrop(world, paint_sky);
    vela_node sky = add_node(
        world, (vela_node_desc){.name = "Sky",
                                .mesh = vela_mesh_sphere(world->assets, SKY_RADIUS, world->error),
                                .material = make_material(world, painted)});
    add_stars(world, sky);
    add_planet(world, sky);

    vela_light moon = {VELA_LIGHT_DIRECTIONAL, {0.5f, 0.7f, 1}, .intensity = 1};
    vela_quat slant = vela_quat_look((vela_vec3){-1, -0.8f, -0.3f}, (vela_vec3){0, 1, 0});
    add_node(world, (vela_node_desc){.name = "Moon", .rotation = slant, .light = &moon});
}
