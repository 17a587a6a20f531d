#include "tests/render/stage.h"

#include <math.h>
#include <vela/pipeline.h>

static vela_node show_glow(stage *s, float light)
{
    vela_material glowing = matte(0);
    glowing.emissive = (vela_vec3){light, light, light};
    return show(s, square(), glowing);
}

static float total_red(const stage *s)
{
    float sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            sum +=
                color_at(s, ((float)x + 0.5f) * 4 / SIDE - 2, ((float)y + 0.5f) * 4 / SIDE - 2).x;
    return sum;
}

static void exposure_is_in_stops_and_spares_the_background(void **state)
{
    stage *s = *state;
    s->view.background.color.z = 0.5f;
    show_glow(s, 100);
    s->view.exposure = -8;
    draw(s);
    assert_grey(s, 0, 0, 100.0f / 256);
    assert_color(s, 1.5f, 0, 0, 0, 0.5f);
    vela_error error;
    s->view.exposure = NAN;
    assert_false(try_to_draw(s, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "exposure");
}

static void each_curve_rises_from_black_to_white(void **state)
{
    stage *s = *state;
    /* What each published formula gives for a grey of 0.18. */
    static const float greys[] = {[VELA_TONE_MAPPING_NEUTRAL] = 0.14f,
                                  [VELA_TONE_MAPPING_NONE] = 0.18f,
                                  [VELA_TONE_MAPPING_ACES] = 0.213f,
                                  [VELA_TONE_MAPPING_AGX] = 0.2145f,
                                  [VELA_TONE_MAPPING_REINHARD] = 0.1525f};
    show_glow(s, 0.18f);
    for (s->view.tone_mapping = 0; s->view.tone_mapping < VELA_COUNT_OF(greys);
         s->view.tone_mapping++) {
        float last = 0;
        for (int stops = -12; stops <= 12; stops += 2) {
            s->view.exposure = (float)stops;
            draw(s);
            float grey = color_at(s, 0, 0).y;
            assert_true(grey >= last && (stops > -12 || grey < 0.001f));
            assert_grey(s, 0, 0, stops ? grey : greys[s->view.tone_mapping]);
            last = grey;
        }
        assert_true(last > 0.97f);
    }
}

static void bloom_spreads_only_what_is_beyond_white(void **state)
{
    stage *s = *state;
    vela_node_set_scale(s->scene, show_glow(s, 8), (vela_vec3){0.5f, 0.5f, 1});
    s->view.bloom = 0.25f;
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples *= 4) {
        s->view.exposure = 0;
        draw(s);
        float near = color_at(s, 0.45f, 0.05f).x, far = color_at(s, 1.45f, 0.05f).x;
        assert_true(near > 2 * far && far > 0.002f);
        assert_grey(s, -0.45f, -0.05f, near);
        assert_grey(s, 0.05f, 0.45f, near);
        /* The square's 16 pixels are clipped, and hide some of the 16 * 7 / 4 that are spread. */
        assert_in_range(total_red(s) - 16, 14, 28);
        s->view.exposure = -3.1f;
        draw(s);
        assert_grey(s, 0.45f, 0.05f, 0);
    }
    s->view.samples = 1;
    s->view.exposure = 0;
    must(remove_pass, "bloom");
    draw(s);
    assert_grey(s, 0.45f, 0.05f, 0);
}

static void bloom_and_fxaa_take_the_smallest_picture(void **state)
{
    stage *s = *state;
    show_glow(s, 8);
    s->view.width = s->view.height = 1;
    s->view.bloom = 1;
    s->view.fxaa = true;
    draw(s);
    assert_int_equal(s->pixels[0][0][0], 255);
}

/* How far the picture is from the true coverage of a half plane through the middle. */
static float edge_error(const stage *s, float angle)
{
    float sum = 0, pixel = 4.0f / SIDE;
    for (int row = 4; row < SIDE - 4; row++)
        for (int column = 4; column < SIDE - 4; column++) {
            float x = ((float)column + 0.5f) * pixel - 2, y = ((float)row + 0.5f) * pixel - 2;
            float inside = (y * cosf(angle) - x * sinf(angle)) / pixel;
            sum += fabsf(color_at(s, x, y).x - fminf(fmaxf(0.5f + inside, 0), 1));
        }
    return sum;
}

static void fxaa_and_msaa_bring_edges_nearer_to_their_coverage(void **state)
{
    stage *s = *state;
    vela_node half = show_glow(s, 1);
    vela_node_set_scale(s->scene, half, (vela_vec3){20, 20, 1});
    const float angles[] = {0.12f, 0.3f, 1.4f, 2.9f, 4.5f};
    for (size_t i = 0; i < VELA_COUNT_OF(angles); i++) {
        float angle = angles[i], errors[3];
        vela_node_set_rotation(s->scene, half, (vela_quat){0, 0, sinf(angle / 2), cosf(angle / 2)});
        vela_node_set_position(s->scene, half, (vela_vec3){-10 * sinf(angle), 10 * cosf(angle), 0});
        for (int way = 0; way < 3; way++) {
            s->view.fxaa = way == 1;
            s->view.samples = way == 2 ? 4 : 1;
            draw(s);
            errors[way] = edge_error(s, angle);
        }
        assert_true(errors[1] < 0.5f * errors[0] && errors[2] < 0.5f * errors[0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(exposure_is_in_stops_and_spares_the_background),
        picture_test(each_curve_rises_from_black_to_white),
        picture_test(bloom_spreads_only_what_is_beyond_white),
        picture_test(bloom_and_fxaa_take_the_smallest_picture),
        picture_test(fxaa_and_msaa_bring_edges_nearer_to_their_coverage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
