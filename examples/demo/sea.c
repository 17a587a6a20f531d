/* A sea of six-sided pillars that glow between the cracks. One system moves them all. */
#include <math.h>

#include "examples/demo/demo.h"

#define HUES 48
#define PILLAR_HEIGHT 3.5f
#define ROW_SPACING 0.8660254f /* Of hexagons one metre across. */

typedef struct pillar {
    float rest; /* Its height in a calm. */
} pillar;

static float distance_along_sea(vela_vec3 a, vela_vec3 b)
{
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static float ripple_height(const ripple *wave, vela_vec3 at, double time)
{
    float age = (float)(time - wave->start);
    float off_crest = (distance_along_sea(at, wave->centre) - 11 * age) / 2.2f;
    return fabsf(off_crest) < 3 ? 3.2f * expf(-off_crest * off_crest - 0.45f * age) : 0;
}

static void heave(const vela_run *run, float dt, void *user)
{
    (void)dt;
    const demo *world = user;
    vela_transform *transforms = run->columns[0];
    const pillar *pillars = run->columns[1];
    float phase = (float)fmod(world->time, 2 * VELA_PI);
    for (uint32_t i = 0; i < run->count; i++) {
        vela_vec3 *at = &transforms[i].position;
        float away = distance_along_sea(*at, world->heart);
        at->y = pillars[i].rest + 0.55f * sinf(0.5f * away - phase) - 4 * smooth_step(11, 0, away);
        for (int wave = 0; wave < RIPPLES; wave++)
            at->y += ripple_height(&world->ripples[wave], *at, world->time);
    }
}

/* V is a third each of the side, the bevel and the top. */
static vela_vec4 paint_glow(float u, float v)
{
    (void)u;
    float depth = (1 - 3 * v) * PILLAR_HEIGHT;
    float glow = depth > 0 ? 0.05f + smooth_step(0, 1.3f, depth) * expf(-0.35f * depth) : 0;
    return (vela_vec4){glow, glow, glow, 1};
}

/* The renderer's own sky is daylight, of which the stone should mirror only a little. */
static vela_vec4 paint_shade(float u, float v)
{
    (void)u, (void)v;
    return (vela_vec4){0.3f, 0, 0, 1};
}

/* From amber in the middle, through magenta, to blue at the rim. */
static vela_vec3 hue_at(float share)
{
    vela_vec3 color = mix((vela_vec3){2.4f, 0.75f, 0.06f}, (vela_vec3){1.5f, 0.05f, 0.3f},
                          smooth_step(0.08f, 0.26f, share));
    color = mix(color, (vela_vec3){0.16f, 0.06f, 0.9f}, smooth_step(0.25f, 0.5f, share));
    return mix(color, (vela_vec3){0, 0.35f, 0.8f}, smooth_step(0.45f, 0.75f, share));
}

static float hills(float x, float z)
{
    return sinf(0.19f * x + 2 * sinf(0.11f * z)) * sinf(0.17f * z + 1 + 1.5f * sinf(0.13f * x));
}

void add_sea(demo *world)
{
    vela_asset stones[HUES];
    vela_material stone = surface((vela_vec3){0.07f, 0.06f, 0.13f}, 0.85f, 0.4f);
    stone.slots[VELA_SLOT_EMISSIVE] = paint_texture(world, 1, 512, paint_glow);
    stone.slots[VELA_SLOT_OCCLUSION] = paint_texture(world, 1, 1, paint_shade);
    for (int i = 0; i < HUES; i++) {
        stone.emissive = hue_at((float)i / HUES);
        stones[i] = make_material(world, stone);
    }
    vela_vec2 outline[] = {{0.53f, -PILLAR_HEIGHT}, {0.53f, -0.05f}, {0.48f, 0}, {0, 0}};
    vela_node_desc desc = {.parent = add_node(world, (vela_node_desc){.name = "Sea"}),
                           .mesh = make_faceted(world, 6, outline, 4)};
    vela_component heaving = add_behaviour(world, "heave", sizeof(pillar), heave);

    int reach = (int)(SEA_RADIUS / ROW_SPACING);
    for (int row = -reach; row <= reach; row++) {
        for (int column = -reach; column <= reach; column++) {
            float x = (float)column + (row % 2 ? 0.5f : 0), z = ROW_SPACING * (float)row;
            float share = hypotf(x, z) / SEA_RADIUS, wild = smooth_step(0.2f, 0.9f, share);
            if (share >= 1)
                continue;
            desc.position = (vela_vec3){x, 0, z};
            desc.material = stones[(int)(HUES * share * random_in(world, 0.88f, 1))];
            pillar value = {wild * (1 + 4.5f * hills(x, z)) +
                            (0.25f + wild) * random_in(world, 0, 1)};
            give(world, add_node(world, desc), heaving, &value);
        }
    }
}
