/* Handles under random parents and cameras, against what should happen in the world. */
#include "editor_stub/viewport/handles.h"

#include "tests/support/test.h"

static uint64_t seed = 10;

static float between(float low, float high)
{
    return random_between(&seed, low, high);
}

static vela_vec3 random_vector(float low, float high)
{
    return (vela_vec3){between(low, high), between(low, high), between(low, high)};
}

static vela_transform random_transform(bool is_even)
{
    float size = between(0.3f, 3);
    vela_transform made = {random_vector(-2, 2),
                           vela_quat_axis_angle(random_vector(-1, 1), between(0, 6)),
                           is_even ? (vela_vec3){size, size, size} : random_vector(0.3f, 3)};
    made.scale.x *= between(0, 1) < 0.3f ? -1 : 1;
    return made;
}

static vela_affine world_of(const vela_affine *above, vela_transform local)
{
    vela_affine own = vela_affine_from_transform(&local);
    return vela_affine_multiply(above, &own);
}

static void assert_close(vela_vec3 a, vela_vec3 b)
{
    assert_true(vela_vec3_length(vela_vec3_subtract(a, b)) < 0.02f);
}

/* A place that is grabbed and taken to another gives the motion between the two. */
static void what_is_grabbed_follows_the_mouse(void **state)
{
    (void)state;
    int tried[VELA_TOOL_COUNT] = {0};
    for (int round = 0; round < 6000; round++) {
        bool is_even = round & 1;
        vela_transform parent = random_transform(is_even), local = random_transform(false),
                       camera = random_transform(true);
        vela_affine above = vela_affine_from_transform(&parent), before = world_of(&above, local);
        vela_handles handles = {random_below(&seed, 3), vela_affine_identity(), round & 2};
        handles.is_local |= handles.tool == VELA_TOOL_SCALE;
        for (int column = 0; column < 4; column++)
            for (int row = 0; row < 3; row++)
                if (handles.is_local || column == 3)
                    handles.basis.m[row][column] =
                        before.m[row][column] /
                        (column < 3 ? vela_vec3_length(vela_affine_column(&before, column)) : 1);
        vela_vec3 pivot = vela_handles_pivot(&handles);
        camera.position =
            vela_vec3_add(pivot, vela_quat_rotate(camera.rotation, (vela_vec3){1, -1, 12}));
        vela_lens lens = vela_lens_make(&camera, 0.7f, (vela_rect){30, 40, 800, 600});
        vela_grip grip = handles.tool == VELA_TOOL_MOVE ? 1 + random_below(&seed, 6)
                                                        : 1u << random_below(&seed, 3);
        vela_vec3 direction = vela_grip_direction(&handles, &lens, grip);
        float facing = fabsf(vela_vec3_dot(direction, lens.forward)), angle = between(-3, 3);
        if (facing < 0.35f || facing > 0.9f)
            continue;
        tried[handles.tool]++;

        vela_vec3 shift =
            vela_affine_direction(&handles.basis, (vela_vec3){grip & 1 ? between(-1, 1) : 0,
                                                              grip & 2 ? between(-1, 1) : 0,
                                                              grip & 4 ? between(-1, 1) : 0});
        vela_quat turn = vela_quat_axis_angle(direction, angle);
        vela_vec3 arm = vela_vec3_normalize(vela_vec3_cross(direction, lens.forward));
        vela_vec2 middle = vela_lens_project(&lens, pivot), from = middle,
                  to = vela_lens_project(&lens, vela_vec3_add(pivot, shift));
        if (handles.tool == VELA_TOOL_ROTATE) {
            from = vela_lens_project(&lens, vela_vec3_add(pivot, arm));
            to = vela_lens_project(&lens, vela_vec3_add(pivot, vela_quat_rotate(turn, arm)));
        } else if (handles.tool == VELA_TOOL_SCALE) {
            from = vela_lens_project(&lens, vela_vec3_add(pivot, direction));
            to = (vela_vec2){2 * from.x - middle.x, 2 * from.y - middle.y};
        }
        vela_motion motion;
        assert_true(vela_handles_follow(&handles, &lens, grip, from, to, 0, &motion));
        vela_affine after = world_of(&above, vela_motion_apply(&handles, &motion, &above, local));
        assert_close(vela_affine_column(&after, 3),
                     handles.tool == VELA_TOOL_MOVE ? vela_vec3_add(pivot, shift) : pivot);
        for (int i = 0; i < 3; i++) {
            vela_vec3 was = vela_affine_column(&before, i), is = vela_affine_column(&after, i);
            if (handles.tool != VELA_TOOL_ROTATE)
                assert_close(
                    is,
                    vela_vec3_scale(was, handles.tool == VELA_TOOL_SCALE && grip >> i & 1 ? 2 : 1));
            else if (is_even || (handles.is_local && grip >> i & 1))
                assert_close(is, vela_quat_rotate(turn, was));
        }
    }
    for (int tool = 0; tool < VELA_TOOL_COUNT; tool++)
        assert_true(tried[tool] > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_is_grabbed_follows_the_mouse)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
