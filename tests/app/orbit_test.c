#include "tests/support/test.h"

#include <math.h>
#include <vela/orbit.h>

#include "app/input/input.h"

/* Where a point lands in the picture, from -1 to 1, with its depth in near distances as z. */
static vela_vec3 project(const vela_orbit *orbit, float aspect, vela_vec3 point)
{
    vela_scene *scene = vela_scene_create(NULL, NULL);
    vela_node node = vela_node_create(scene, NULL, NULL);
    assert_true(vela_orbit_apply(orbit, scene, node, NULL));
    const vela_camera *camera =
        vela_component_get(vela_scene_graph(scene), node, vela_scene_builtins(scene)->camera);
    vela_affine world = vela_node_world(scene, node);
    vela_vec3 offset = vela_vec3_subtract(point, vela_affine_column(&world, 3));
    float depth = -vela_vec3_dot(offset, vela_affine_column(&world, 2));
    float half_height = depth * tanf(camera->field_of_view / 2);
    vela_vec3 seen = {vela_vec3_dot(offset, vela_affine_column(&world, 0)) / half_height / aspect,
                      vela_vec3_dot(offset, vela_affine_column(&world, 1)) / half_height,
                      depth / camera->near_distance};
    vela_scene_destroy(scene);
    return seen;
}

static void boxes_of_any_size_and_shape_fill_the_picture(void **state)
{
    (void)state;
    uint64_t random = 7;
    for (int trial = 0; trial < 300; trial++) {
        float size = powf(10, random_between(&random, -25, 25));
        float aspect = powf(2, random_between(&random, -2, 2));
        float low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            bool flat = axis != trial % 3 && random_below(&random, 3) == 0;
            low[axis] = size * random_between(&random, -100, 100);
            high[axis] = low[axis] + (flat ? 0 : size * random_between(&random, 0.1f, 1));
        }
        vela_box box = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
        vela_orbit orbit = vela_orbit_frame(box, aspect);
        float reach = 0;
        for (int i = 0; i < 8; i++) {
            vela_vec3 corner = {(i & 1 ? high : low)[0], (i & 2 ? high : low)[1],
                                (i & 4 ? high : low)[2]};
            vela_vec3 seen = project(&orbit, aspect, corner);
            assert_true(seen.z > 1);
            reach = fmaxf(reach, fmaxf(fabsf(seen.x), fabsf(seen.y)));
        }
        assert_true(reach > 0.85f && reach < 0.95f);
    }
}

static void boxes_with_no_size_still_give_a_view(void **state)
{
    (void)state;
    vela_box point = {{5, 6, 7}, {5, 6, 7}}, endless = {{0, 0, 0}, {INFINITY, 1, NAN}};
    vela_box boxes[] = {point, vela_box_empty(), endless};
    for (size_t i = 0; i < VELA_COUNT_OF(boxes); i++) {
        vela_orbit orbit = vela_orbit_frame(boxes[i], 1);
        vela_vec3 seen = project(&orbit, 1, i == 0 ? point.min : (vela_vec3){0});
        assert_true(fabsf(seen.x) < 0.01f && fabsf(seen.y) < 0.01f && seen.z > 1);
    }
}

static void drag(vela_orbit *orbit, vela_mouse_button button, vela_vec2 motion, float wheel)
{
    vela_input input = {0};
    vela_input_inject_mouse_button(&input, button, true);
    vela_input_inject_motion(&input, motion, motion);
    vela_input_inject_wheel(&input, (vela_vec2){0, wheel});
    vela_input_advance(&input);
    vela_orbit_control(orbit, &(vela_frame){.input = &input, .width = 200, .height = 200});
}

static void the_scene_follows_the_mouse(void **state)
{
    (void)state;
    vela_orbit orbit = {.distance = 10};
    drag(&orbit, VELA_MOUSE_LEFT, (vela_vec2){20, 20}, 0);
    vela_vec3 front = project(&orbit, 1, (vela_vec3){0, 0, 1});
    assert_true(front.x > 0.01f && front.y < -0.01f);

    drag(&orbit, VELA_MOUSE_RIGHT, (vela_vec2){50, -25}, 0);
    vela_vec3 origin = project(&orbit, 1, (vela_vec3){0});
    assert_float_equal(origin.x, 0.5f, 1e-4f);
    assert_float_equal(origin.y, 0.25f, 1e-4f);

    drag(&orbit, VELA_MOUSE_LEFT, (vela_vec2){0, 1e4f}, 1);
    assert_float_equal(orbit.pitch, VELA_PI / 2, 0);
    assert_true(orbit.distance < 9);
    drag(&orbit, VELA_MOUSE_LEFT, (vela_vec2){0}, 1e6f);
    drag(&orbit, VELA_MOUSE_LEFT, (vela_vec2){0}, -1e6f);
    assert_true(isnormal(orbit.distance));
}

static void a_stale_node_is_refused(void **state)
{
    (void)state;
    vela_error error = {0};
    vela_scene *scene = vela_scene_create(NULL, NULL);
    vela_node node = vela_node_create(scene, NULL, NULL);
    vela_node_destroy(scene, node, NULL);
    assert_false(vela_orbit_apply(&(vela_orbit){.distance = 1}, scene, node, &error));
    assert_int_equal(error.code, VELA_ERROR_HANDLE);
    vela_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_of_any_size_and_shape_fill_the_picture),
        cmocka_unit_test(boxes_with_no_size_still_give_a_view),
        cmocka_unit_test(the_scene_follows_the_mouse),
        cmocka_unit_test(a_stale_node_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
