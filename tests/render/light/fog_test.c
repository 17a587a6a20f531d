/* Fog, against marching along each ray. */
#include <vela/effect.h>

#include "tests/render/stage.h"

#include <math.h>

/* From the eye to a point of the XY plane. */
static float clearness(vela_fog fog, vela_vec3 eye, float x, float y)
{
    const int steps = 4000;
    vela_vec3 ray = vela_vec3_subtract((vela_vec3){x, y, 0}, eye);
    float length = vela_vec3_length(ray), depth = 0;
    for (int i = 0; i < steps; i++) {
        float share = ((float)i + 0.5f) / (float)steps, height = eye.y + ray.y * share;
        if (share * length > fog.start)
            depth +=
                fog.density * expf(-fog.falloff * (height - fog.height)) * length / (float)steps;
    }
    return expf(-depth);
}

static void it_thickens_with_distance_and_thins_with_height(void **state)
{
    stage *s = *state;
    vela_node_set_scale(s->scene, show(s, square(), unlit(1, 0, 0, 1)), (vela_vec3){5, 5, 5});
    const vela_optional_color green = {true, {0, 1, 0}};
    const vela_fog fogs[] = {{0.05f, green},
                             {0.2f, green, .start = 6},
                             {0.1f, green, .start = 2, .height = -1, .falloff = 1.5f},
                             {0.3f, green, .start = 20}};
    for (int perspective = 0; perspective < 2; perspective++) {
        if (perspective)
            s->view.camera =
                add_node(s, (vela_node_desc){.position = {0, 0, 10},
                                             .camera = &(vela_camera){2 * atanf(0.2f)}});
        for (size_t i = 0; i < VELA_COUNT_OF(fogs); i++) {
            s->view.fog = fogs[i];
            draw(s);
            for (int row = 0; row < SIDE; row += 3) {
                float x = 1.0625f, y = ((float)row + 0.5f) * 4 / SIDE - 2;
                vela_vec3 eye = perspective ? (vela_vec3){0, 0, 10} : (vela_vec3){x, y, 10};
                float clear = clearness(fogs[i], eye, x, y);
                assert_color(s, x, y, clear, 1 - clear, 0);
            }
        }
    }
}

static void it_has_the_colour_of_the_surroundings_and_dims_what_is_added(void **state)
{
    stage *s = *state;
    s->view.background.enabled = false;
    s->view.ambient.color = (vela_vec3){0, 0, 0.8f};
    s->view.fog.density = logf(2) / 10;
    vela_material glow = unlit(0, 1, 0, 1);
    glow.effect = vela_effect_create(
        s->assets, &(vela_effect_desc){.settings = "program: vela/unlit.shader\nblend: add"}, NULL);
    show(s, square(), unlit(1, 0, 0, 1));
    vela_node_set_position(s->scene, show(s, square(), glow), (vela_vec3){1, 0, 0.01f});
    draw(s);
    assert_color(s, -0.5f, 0, 0.5f, 0, 0.4f);
    assert_color(s, 0.5f, 0, 0.5f, 0.5f, 0.4f);
}

static void far_things_melt_into_a_flat_background(void **state)
{
    stage *s = *state;
    s->view.tone_mapping = VELA_TONE_MAPPING_NEUTRAL;
    s->view.background.color = (vela_vec3){0.05f, 0.3f, 1};
    s->view.fog.density = 1;
    show(s, square(), matte(1));
    for (int stops = 0; stops >= -15; stops -= 15) {
        s->view.exposure = (float)stops;
        draw(s);
        assert_color(s, 0, 0, 0.05f, 0.3f, 1);
        assert_color(s, 1.5f, 0, 0.05f, 0.3f, 1);
    }
}

static void fog_that_makes_no_sense_is_refused(void **state)
{
    stage *s = *state;
    const vela_fog fogs[] = {{-1}, {NAN}, {1, .falloff = INFINITY}, {1, {true, {NAN}}}};
    for (size_t i = 0; i < VELA_COUNT_OF(fogs); i++) {
        vela_error error = {0};
        s->view.fog = fogs[i];
        assert_false(try_to_draw(s, &error));
        assert_error(error, VELA_ERROR_ARGUMENT, "fog");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(it_thickens_with_distance_and_thins_with_height),
        picture_test(it_has_the_colour_of_the_surroundings_and_dims_what_is_added),
        picture_test(far_things_melt_into_a_flat_background),
        picture_test(fog_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
