/* A white ball in even light should vanish: it may neither make light nor lose much. */
#include <vela/shapes.h>

#include "tests/render/stage.h"

#include <math.h>

#define FURNACE 0.5f

typedef struct finish {
    const char *name;
    float metallic, specular, ior, clearcoat, sheen, transmission;
    float least; /* Under lights, which reflect off one facet only. */
} finish;

static const finish finishes[] = {
    {"matte", 0, 0, 1.5f, .least = 0.97f},
    {"plastic", 0, 1, 1.5f, .least = 0.9f},
    {"metal", 1, 1, 1.5f, .least = 0.28f},
    {"half metal", 0.5f, 1, 1.5f, .least = 0.6f},
    {"diamond", 0, 1, 2.4f, .least = 0.8f},
    {"lacquer", 0, 1, 1.5f, .clearcoat = 1, .least = 0.85f},
    {"velvet", 0, 1, 1.5f, .sheen = 1, .least = 0.88f},
    {"glass", 0, 1, 1.5f, .transmission = 1, .least = 0.28f},
};

/* Looks at all of the ball that is within 65 degrees of facing the eye. */
static void check_ball(stage *s, const finish *of, float roughness, float least, float most)
{
    vela_material material = vela_material_default();
    material.metallic = of->metallic;
    material.specular = of->specular;
    material.ior = of->ior;
    material.clearcoat = of->clearcoat;
    material.sheen_color = (vela_vec3){of->sheen, of->sheen, of->sheen};
    material.transmission = of->transmission;
    material.roughness = material.clearcoat_roughness = material.sheen_roughness = roughness;
    vela_node ball = add_node(s, (vela_node_desc){.mesh = vela_mesh_sphere(s->assets, 2, NULL),
                                                  .material = make_material(s, material)});
    draw(s);
    assert_int_equal(vela_renderer_statistics(s->renderer).visible_objects, 1);
    for (int step = -14; step < 14; step++) {
        float x = (float)step * 4 / SIDE, share = color_at(s, x, 0).y / FURNACE;
        if (share < least || share > most)
            fail_msg("%s of roughness %.2f gives back %.3f at %.2f", of->name, roughness, share, x);
    }
    vela_node_destroy(s->scene, ball, NULL);
}

static void all_the_light_of_the_surroundings_comes_back(void **state)
{
    stage *s = *state;
    s->view.ambient.color = s->view.background.color = (vela_vec3){FURNACE, FURNACE, FURNACE};
    for (size_t i = 0; i < VELA_COUNT_OF(finishes); i++)
        for (int quarters = 0; quarters <= 4; quarters++)
            check_ball(s, &finishes[i], (float)quarters / 4, 0.97f, 1.03f);
}

/* glTF's dielectric dims its base by the Fresnel term of each facet, and so gains a little aslant.
 */
static void lights_from_all_around_are_not_amplified(void **state)
{
    stage *s = *state;
    const int count = 600;
    vela_light light = {VELA_LIGHT_DIRECTIONAL,
                        {1, 1, 1},
                        4 * VELA_PI * FURNACE / (float)count,
                        .shadow = VELA_SHADOW_OFF};
    for (int i = 0; i < count; i++) {
        float y = 1 - (2 * (float)i + 1) / (float)count, angle = 2.39996323f * (float)i;
        float ring = sqrtf(1 - y * y);
        add_light(s, light, (vela_vec3){ring * cosf(angle), y, ring * sinf(angle)});
    }
    for (size_t i = 0; i < VELA_COUNT_OF(finishes); i++)
        for (int quarters = 2; quarters <= 4; quarters++)
            check_ball(s, &finishes[i], (float)quarters / 4, finishes[i].least, 1.06f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(all_the_light_of_the_surroundings_comes_back),
        picture_test(lights_from_all_around_are_not_amplified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
