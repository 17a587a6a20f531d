#include "tests/render/stage.h"

#include <math.h>
#include <vela/effect.h>
#include <vela/pipeline.h>

static const vela_vec3 AXES[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                 {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};

static int start(void **state)
{
    int failed = start_stage(state);
    stage *s = *state;
    s->view.background.enabled = s->view.ambient.enabled = false;
    return failed;
}

#define sky_test(function) cmocka_unit_test_setup_teardown(function, start, end_stage)

static void look(stage *s, vela_vec3 way)
{
    vela_vec3 up = fabsf(way.y) > 0.99f ? (vela_vec3){0, 0, way.y} : (vela_vec3){0, 1, 0};
    vela_node_set_rotation(s->scene, s->view.camera, vela_quat_look(way, up));
}

typedef vela_vec3 light_function(vela_vec3 direction);

enum {
    HEIGHT = 64,
    WIDTH = 2 * HEIGHT
};

static vela_vec3 direction_at(int texel)
{
    int row = texel / WIDTH;
    float turn = (((float)(texel % WIDTH) + 0.5f) / WIDTH - 0.5f) * 2 * VELA_PI;
    float fall = ((float)row + 0.5f) / HEIGHT * VELA_PI;
    return (vela_vec3){sinf(fall) * sinf(turn), cosf(fall), -sinf(fall) * cosf(turn)};
}

static vela_asset make_panorama(stage *s, light_function *light)
{
    static vela_vec4 texels[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        vela_vec3 color = light(direction_at(i));
        texels[i] = (vela_vec4){color.x, color.y, color.z, 1};
    }
    return vela_texture_create(s->assets,
                               &(vela_texture){WIDTH, HEIGHT, VELA_PIXELS_RGBA32F, texels}, NULL);
}

static vela_vec3 by_axis(vela_vec3 d)
{
    return (vela_vec3){0.5f + 0.4f * d.x, 0.5f + 0.4f * d.y, 0.5f + 0.4f * d.z};
}

static vela_vec3 lumpy(vela_vec3 d)
{
    float lamp = powf(fmaxf(0.6f * d.x + 0.8f * d.z, 0), 6);
    return (vela_vec3){0.2f + 0.7f * lamp, 0.3f + 0.5f * d.y * d.y, 0.5f + 0.6f * d.x * d.y};
}

static vela_vec3 sunny(vela_vec3 d)
{
    float sun = 0.6f * d.x + 0.8f * d.y > 0.997f ? 140 : 0;
    return (vela_vec3){0.02f + sun, 0.03f + sun, 0.06f + sun};
}

/* The mean of the light about a normal, weighed as a GGX mirror weighs it head on. At a roughness
 * of one, that is by the cosine. */
static vela_vec3 integrate(light_function *light, vela_vec3 normal, float roughness)
{
    vela_vec3 sum = {0};
    float total = 0, alpha_squared = powf(roughness, 4);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        vela_vec3 ray = direction_at(i);
        float cosine = fmaxf(vela_vec3_dot(ray, normal), 0);
        float spread = (1 + cosine) / 2 * (alpha_squared - 1) + 1;
        float weight = cosine * sqrtf(1 - ray.y * ray.y) / (spread * spread);
        sum = vela_vec3_add(sum, vela_vec3_scale(light(ray), weight));
        total += weight;
    }
    return vela_vec3_scale(sum, 1 / total);
}

/* Each is of one colour, but for a white top left quarter. */
static vela_asset make_face(stage *s, int face, uint32_t side)
{
    uint8_t texels[8 * 8][4];
    for (uint32_t i = 0; i < side * side; i++)
        for (int channel = 0; channel < 4; channel++) {
            bool corner = i % side < side / 2 && i / side < side / 2;
            texels[i][channel] = corner || (face + 1) >> channel & 1 ? 255 : 0;
        }
    return make_texture(s, side, side, *texels);
}

static vela_sky make_cube(stage *s)
{
    vela_sky sky = {.intensity = 0.5f};
    for (int face = 0; face < VELA_SKY_FACES; face++)
        sky.faces[face] = make_face(s, face, 8);
    return sky;
}

static void assert_sky_ahead(stage *s, vela_vec3 way, vela_vec3 expected)
{
    look(s, way);
    draw(s);
    vela_vec4 a = color_at(s, -0.01f, -0.01f), b = color_at(s, 0.01f, 0.01f);
    vela_vec3 found = {(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
    assert_true(vela_vec3_length(vela_vec3_subtract(found, expected)) < 0.015f);
}

static void a_panorama_lies_behind_everything_and_does_not_move(void **state)
{
    stage *s = *state;
    s->view.sky = make_panorama(s, by_axis);
    uint64_t random = 1;
    for (int i = 0; i < 12; i++) {
        vela_vec3 way = direction_at((int)random_below(&random, WIDTH * HEIGHT));
        vela_node_set_position(s->scene, s->view.camera, vela_vec3_scale(AXES[i % 6], 1e6f));
        assert_sky_ahead(s, way, by_axis(way));
    }
    vela_node_set_position(s->scene, s->view.camera, (vela_vec3){0, 0, 990});
    look(s, AXES[5]);
    show(s, square(), unlit(0, 0, 0, 0.5f));
    draw(s);
    assert_float_equal(color_at(s, 0, 0).z, 0.05f, 0.01f);
}

static vela_node add_dome(stage *s, vela_quat rotation, vela_dome dome)
{
    vela_node node = vela_node_create(s->scene, &(vela_node_desc){.rotation = rotation}, NULL);
    assert_true(vela_component_set(vela_scene_graph(s->scene), node,
                                   vela_scene_builtins(s->scene)->dome, &dome, NULL));
    return node;
}

static void the_brightest_dome_is_the_sky_unless_the_view_has_one(void **state)
{
    stage *s = *state;
    vela_asset panorama = make_panorama(s, by_axis);
    add_dome(s, vela_quat_identity(), (vela_dome){.color = {0.1f, 0.2f, 0.4f}});
    vela_node bright =
        add_dome(s, vela_quat_axis_angle(AXES[2], VELA_PI / 2),
                 (vela_dome){panorama, {1, 1, 0.5f}, vela_quat_axis_angle(AXES[0], VELA_PI / 2)});
    /* The turn takes the panorama's +Y to +Z, and the node takes that to +X. */
    assert_sky_ahead(s, AXES[0], (vela_vec3){0.5f, 0.9f, 0.25f});
    assert_sky_ahead(s, AXES[5], (vela_vec3){0.9f, 0.5f, 0.25f});
    vela_node_set_rotation(s->scene, bright, vela_quat_identity());
    assert_sky_ahead(s, AXES[0], (vela_vec3){0.9f, 0.5f, 0.25f});
    assert_true(vela_node_set_enabled(s->scene, bright, false, NULL));
    assert_sky_ahead(s, AXES[0], (vela_vec3){0.1f, 0.2f, 0.4f});
    s->view.sky = panorama;
    assert_sky_ahead(s, AXES[4], by_axis(AXES[4]));
}

static void faces_are_laid_out_as_in_opengl(void **state)
{
    stage *s = *state;
    vela_sky cube = make_cube(s);
    s->view.sky = vela_sky_create(s->assets, &cube, NULL);
    for (int face = 0; face < VELA_SKY_FACES; face++) {
        look(s, AXES[face]);
        draw(s);
        /* Seen from within, a face is mirrored. */
        float flip = face == 2 || face == 3 ? -1 : 1;
        int bits = face + 1;
        assert_grey(s, 1.5f * flip, 1.5f * flip, 0.5f);
        assert_color(s, -1.5f * flip, 1.5f * flip, 0.5f * (float)(bits & 1),
                     0.5f * (float)(bits >> 1 & 1), 0.5f * (float)(bits >> 2));
    }
}

static void its_light_is_the_integral(void **state)
{
    stage *s = *state;
    s->view.sky = make_panorama(s, lumpy);
    const char *probe = "#include \"vela/sky.glsl\"\n"
                        "uniform vec4 ask; in vec2 uv; out vec4 color;\n"
                        "void main() { color = vec4(uv.x < 0.5 ? sky_irradiance(ask.xyz)\n"
                        "                           : sky_radiance(ask.xyz, ask.w), 1.0); }";
    vela_asset program =
        vela_effect_create(s->assets, &(vela_effect_desc){.fragment = probe}, NULL);
    must(add_pass, &((vela_pass_desc){"probe", .program = program, .colors = {{"picture"}}}),
         (vela_place){.after = "resolve"});
    uint64_t random = 2;
    for (int i = 0; i < 20; i++) {
        vela_vec3 n = direction_at((int)random_below(&random, WIDTH * HEIGHT));
        float roughness = 0.2f * (float)(1 + i % 5);
        must(set_value, "/probe/ask", ((float[]){n.x, n.y, n.z, roughness}), 4);
        draw(s);
        vela_vec3 diffuse = integrate(lumpy, n, 1), glossy = integrate(lumpy, n, roughness);
        assert_color(s, -1, 0, diffuse.x, diffuse.y, diffuse.z);
        assert_color(s, 1, 0, glossy.x, glossy.y, glossy.z);
    }
}

static void a_sun_in_an_image_leaves_no_ring(void **state)
{
    stage *s = *state;
    s->view.sky = make_panorama(s, sunny);
    vela_node card = show(s, square(), matte(1));
    for (int step = 0; step < 12; step++) {
        vela_vec3 normal = {cosf(0.5f * (float)step), sinf(0.5f * (float)step), 0};
        vela_quat facing = vela_quat_look(vela_vec3_scale(normal, -1), AXES[4]);
        vela_node_set_rotation(s->scene, card, facing);
        vela_node_set_rotation(s->scene, s->view.camera, facing);
        vela_node_set_position(s->scene, s->view.camera, normal);
        draw(s);
        vela_vec3 expected = integrate(sunny, normal, 1);
        assert_float_equal(color_at(s, 0, 0).x, expected.x, 0.015f + 0.03f * expected.x);
    }
}

static void it_is_swapped_and_follows_its_images(void **state)
{
    stage *s = *state;
    show(s, square(), matte(1));
    draw(s);
    vela_vec4 usual = color_at(s, 0, 0);
    s->view.sky = make_texture(s, 1, 1, (uint8_t[]){255, 0, 0, 255});
    draw(s);
    assert_color(s, 0, 0, 1, 0, 0);
    vela_texture odd = {1, 1, VELA_PIXELS_RGBA32F, (float[]){0, 0.5f, -3, 1}};
    assert_true(vela_texture_replace(s->assets, s->view.sky, &odd, NULL));
    draw(s);
    assert_color(s, 0, 0, 0, 0.5f, 0);
    s->view.ambient = (vela_optional_color){true, {0, 0, 0.25f}};
    draw(s);
    assert_color(s, 1.5f, 1.5f, 0, 0.5f, 0);
    assert_color(s, 0, 0, 0, 0, 0.25f);
    s->view.ambient.enabled = false;
    draw(s);
    long allocations = s->memory.allocations;
    draw(s);
    assert_int_equal(s->memory.allocations, allocations);
    s->view.sky = (vela_asset){0};
    draw(s);
    assert_color(s, 0, 0, usual.x, usual.y, usual.z);
}

static void a_faulty_sky_is_logged_once_and_the_last_stays(void **state)
{
    stage *s = *state;
    s->view.sky = make_texture(s, 1, 1, (uint8_t[]){255, 0, 0, 255});
    draw(s);
    vela_sky cube = make_cube(s);
    cube.faces[3] = make_face(s, 3, 4);
    const vela_asset faulty[] = {vela_sky_create(s->assets, &cube, NULL),
                                 make_material(s, matte(1))};
    for (size_t i = 0; i < VELA_COUNT_OF(faulty); i++) {
        s->view.sky = faulty[i];
        draw(s);
        draw(s);
        assert_color(s, 0, 0, 1, 0, 0);
        assert_int_equal(s->warnings, 1);
        s->warnings = 0;
    }
}

static void the_default_follows_the_sun(void **state)
{
    stage *s = *state;
    vela_light light = {VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, 3};
    vela_node sun = add_light(s, light, (vela_vec3){0, 1, 1});
    s->view.exposure = -1;
    look(s, (vela_vec3){0, 0.1f, -1});
    draw(s);
    vela_vec4 day = color_at(s, 1, 0);
    vela_node_set_rotation(s->scene, sun, vela_quat_look((vela_vec3){0, -0.05f, 1}, AXES[2]));
    draw(s);
    vela_vec4 dusk = color_at(s, 1, 0);
    long allocations = s->memory.allocations;
    vela_node_set_rotation(s->scene, sun, vela_quat_look((vela_vec3){0, 1, 1}, AXES[2]));
    draw(s);
    assert_true(day.z > day.x && dusk.x > 1.5f * dusk.z && color_at(s, 1, 0).z < 0.1f * day.z);
    assert_int_equal(s->memory.allocations, allocations);
}

/* The view is 50 degrees wide. */
static void the_default_sun_is_small(void **state)
{
    stage *s = *state;
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, 3}, (vela_vec3){0, 1, 1});
    s->view.exposure = -2;
    look(s, (vela_vec3){0, 1, 1});
    draw(s);
    int white = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        white += s->pixels[i / SIDE][i % SIDE][0] > 160; /* Light of 1.4: beyond any cloud. */
    assert_in_range(white, 1, 40);
}

static void a_swap_that_lacks_memory_is_tried_again(void **state)
{
    stage *s = *state;
    draw(s);
    s->view.sky = make_texture(s, 1, 1, (uint8_t[]){255, 0, 0, 255});
    vela_error error;
    long failures = 0;
    for (long after = 1;; after += 1 + after / 8, failures++) {
        s->memory.fail_at = s->memory.allocations + after;
        if (try_to_draw(s, &error))
            break;
        assert_int_equal(error.code, VELA_ERROR_MEMORY);
    }
    s->memory.fail_at = 0;
    assert_true(failures > 10);
    assert_color(s, 0, 0, 1, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sky_test(a_panorama_lies_behind_everything_and_does_not_move),
        sky_test(the_brightest_dome_is_the_sky_unless_the_view_has_one),
        sky_test(faces_are_laid_out_as_in_opengl),
        sky_test(its_light_is_the_integral),
        sky_test(a_sun_in_an_image_leaves_no_ring),
        sky_test(it_is_swapped_and_follows_its_images),
        sky_test(a_faulty_sky_is_logged_once_and_the_last_stays),
        sky_test(the_default_sun_is_small),
        sky_test(a_swap_that_lacks_memory_is_tried_again),
        sky_test(the_default_follows_the_sun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
