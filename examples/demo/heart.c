/* A small sun in a glass shell, within golden rings, circled by lanterns and a swarm of sparks. */
#include <math.h>

#include "examples/demo/demo.h"

#define HEIGHT 10.0f
#define RINGS 4
#define BEADS 6
#define LANTERNS 5
#define SPARKS 6000

typedef struct spin {
    vela_vec3 axis;
    float speed; /* Radians a second. */
} spin;

/* Circles the parent's Y axis, while tumbling. */
typedef struct swirl {
    float radius, height, angle, speed;
} swirl;

typedef struct heart {
    demo *world;
    vela_node centre;
    vela_component spinning, swirling, facing;
    vela_asset ball, card, gold, copper, glass;
    vela_texture_slot halo;
} heart;

static void run_spin(const vela_run *run, float dt, void *user)
{
    (void)user;
    vela_transform *transforms = run->columns[0];
    const spin *spins = run->columns[1];
    for (uint32_t i = 0; i < run->count; i++) {
        vela_quat step = vela_quat_axis_angle(spins[i].axis, spins[i].speed * dt);
        transforms[i].rotation =
            vela_quat_normalize(vela_quat_multiply(transforms[i].rotation, step));
    }
}

static void run_swirl(const vela_run *run, float dt, void *user)
{
    (void)dt;
    const demo *world = user;
    vela_transform *transforms = run->columns[0];
    const swirl *swirls = run->columns[1];
    for (uint32_t i = 0; i < run->count; i++) {
        const swirl *path = &swirls[i];
        float angle = (float)fmod(path->angle + path->speed * world->time, 2 * VELA_PI);
        transforms[i].position =
            (vela_vec3){path->radius * sinf(angle), path->height, path->radius * cosf(angle)};
    }
}

/* Turns a plane's upper side to the camera. */
static void run_face(const vela_run *run, float dt, void *user)
{
    (void)dt;
    const demo *world = user;
    vela_transform *transforms = run->columns[0];
    vela_quat upright = vela_quat_axis_angle((vela_vec3){1, 0, 0}, VELA_PI / 2);
    for (uint32_t i = 0; i < run->count; i++)
        transforms[i].rotation = vela_quat_multiply(world->camera_rotation, upright);
}

static vela_vec4 paint_halo(float u, float v)
{
    float out = 2 * hypotf(u - 0.5f, v - 0.5f), heat = 1 + 22 * expf(-60 * out * out);
    return (vela_vec4){heat, heat, heat, smooth_step(1, 0.3f, out) / (1 + powf(7 * out, 2.8f))};
}

static vela_vec3 uniformly(float scale)
{
    return (vela_vec3){scale, scale, scale};
}

static vela_asset make_glow(demo *world, vela_vec3 color)
{
    vela_material material = surface((vela_vec3){0}, 0, 1);
    material.emissive = color;
    return make_material(world, material);
}

static vela_node add_ball(const heart *parts, vela_node parent, float radius, vela_asset material)
{
    vela_node_desc desc = {.parent = parent, .mesh = parts->ball, .material = material};
    desc.scale = uniformly(radius);
    return add_node(parts->world, desc);
}

static void add_halo(const heart *parts, vela_node lamp, float size, vela_vec3 color)
{
    vela_material haze = surface(color, 0, 1);
    haze.unlit = true;
    haze.alpha_mode = VELA_ALPHA_BLEND;
    haze.slots[VELA_SLOT_BASE_COLOR] = parts->halo;
    vela_node_desc desc = {.parent = lamp,
                           .scale = uniformly(size),
                           .mesh = parts->card,
                           .material = make_material(parts->world, haze)};
    give(parts->world, add_node(parts->world, desc), parts->facing, NULL);
}

/* A glowing ball that gives light, inside a glass one. */
static vela_node add_lamp(const heart *parts, float radius, vela_vec3 color, float candela)
{
    vela_light light = {VELA_LIGHT_POINT, color, candela, .range = 45};
    vela_node lamp =
        add_node(parts->world, (vela_node_desc){.parent = parts->centre, .light = &light});
    add_ball(parts, lamp, 0.5f * radius, make_glow(parts->world, vela_vec3_scale(color, 30)));
    add_halo(parts, lamp, 9 * radius, color);
    add_ball(parts, lamp, radius, parts->glass);
    return lamp;
}

/* Each ring hangs in the one outside it, like a gimbal. */
static void add_rings(const heart *parts)
{
    demo *world = parts->world;
    vela_asset jewel = make_glow(world, (vela_vec3){0.05f, 0.9f, 1.3f});
    vela_node parent = parts->centre;
    for (int i = 0; i < RINGS; i++) {
        float radius = 6.6f - 0.95f * (float)i;
        vela_vec3 hinge = {(float)(i % 2), 0, (float)(1 - i % 2)};
        vela_node_desc ring = {.parent = parent,
                               .rotation = vela_quat_axis_angle(hinge, 0.75f + 0.3f * (float)i),
                               .mesh = vela_mesh_torus(world->assets, radius, 0.2f, world->error),
                               .material = i % 2 ? parts->copper : parts->gold};
        parent = add_node(world, ring);
        give(world, parent, parts->spinning, &(spin){hinge, 0.15f + 0.1f * (float)i});
        for (int bead = 0; bead < BEADS; bead++) {
            float angle = 2 * VELA_PI * (float)bead / BEADS;
            vela_node node = add_ball(parts, parent, 0.27f, jewel);
            vela_node_set_position(world->scene, node,
                                   (vela_vec3){radius * sinf(angle), 0, radius * cosf(angle)});
        }
    }
}

static void add_lanterns(const heart *parts)
{
    static const vela_vec3 colors[LANTERNS] = {
        {0.05f, 0.6f, 1}, {1, 0.08f, 0.35f}, {0.1f, 1, 0.6f}, {0.4f, 0.15f, 1}, {1, 0.4f, 0.05f}};
    for (int i = 0; i < LANTERNS; i++) {
        swirl path = {18 + 2 * (float)(i % 3), -5.5f, 2 * VELA_PI * (float)i / LANTERNS + 1.05f,
                      0.16f};
        give(parts->world, add_lamp(parts, 0.7f, colors[i], 250), parts->swirling, &path);
    }
}

/* Three spiral arms, which keep their shape because every spark turns at the same rate. */
static void add_sparks(const heart *parts)
{
    demo *world = parts->world;
    vela_asset looks[] = {parts->gold, parts->gold, make_glow(world, (vela_vec3){2, 0.9f, 0.12f}),
                          make_glow(world, (vela_vec3){1.4f, 0.25f, 0.1f})};
    vela_quat tilt = vela_quat_axis_angle((vela_vec3){1, 0, 0.35f}, 0.3f);
    vela_vec2 outline[] = {{0, -1.6f}, {1, 0}, {0, 1.6f}};
    vela_node_desc spark = {
        .parent = add_node(world, (vela_node_desc){.parent = parts->centre, .rotation = tilt}),
        .mesh = make_faceted(world, 3, outline, 3)};
    for (int i = 0; i < SPARKS; i++) {
        float along = powf(random_in(world, 0, 1), 1.4f);
        float stray = powf(random_in(world, -1, 1), 3);
        swirl path = {.radius = 7.5f + 12 * along + random_in(world, -0.4f, 0.4f),
                      .height = (0.2f + 0.7f * along) * powf(random_in(world, -1, 1), 3),
                      .angle = 2 * VELA_PI * (float)(i % 3) / 3 - 4.5f * along + 0.6f * stray,
                      .speed = 0.25f};
        spark.material = looks[i % 4];
        spark.scale = uniformly(0.02f + 0.07f * powf(random_in(world, 0, 1), 6));
        vela_node node = add_node(world, spark);
        give(world, node, parts->swirling, &path);
        give(world, node, parts->spinning, &(spin){{stray, along, 0.3f}, random_in(world, 1, 4)});
    }
}

vela_node add_heart(demo *world)
{
    vela_material glass = surface((vela_vec3){0.5f, 0.7f, 1}, 1, 0.06f);
    glass.alpha_mode = VELA_ALPHA_BLEND;
    glass.base_color.w = 0.14f;
    vela_node root = add_node(world, (vela_node_desc){.name = "Heart"});
    heart parts = {
        .world = world,
        .centre = add_node(world, (vela_node_desc){.parent = root, .position.y = HEIGHT}),
        .spinning = add_behaviour(world, "spin", sizeof(spin), run_spin),
        .swirling = add_behaviour(world, "swirl", sizeof(swirl), run_swirl),
        .facing = add_behaviour(world, "face", 0, run_face),
        .halo = paint_texture(world, 256, 256, paint_halo),
        .card = vela_mesh_plane(world->assets, 1, 1, world->error),
        .ball = vela_mesh_sphere(world->assets, 1, world->error),
        .gold = make_material(world, surface((vela_vec3){1, 0.56f, 0.13f}, 1, 0.18f)),
        .copper = make_material(world, surface((vela_vec3){0.8f, 0.25f, 0.12f}, 1, 0.2f)),
        .glass = make_material(world, glass),
    };
    add_lamp(&parts, 2.8f, (vela_vec3){1, 0.42f, 0.07f}, 600);
    add_rings(&parts);
    add_lanterns(&parts);
    add_sparks(&parts);
    return root;
}
