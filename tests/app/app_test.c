#include "tests/support/test.h"

#include <vela/vela.h>

#define SIDE 32
#define RED 0xff0000ffu
#define GREEN 0xff00ff00u

static const vela_app_desc small = {
    .width = SIDE, .height = SIDE, .headless = true, .frame_dt = 0.5f, .workers = 2};

static vela_app *create(const vela_app_desc *desc)
{
    vela_error error = {0};
    vela_app *app = vela_app_create(desc, &error);
    assert_string_equal(error.message, "");
    vela_app_view(app)->no_sky = true;
    vela_app_view(app)->tone_mapping = VELA_TONE_MAPPING_NONE;
    return app;
}

static int set_up(void **state)
{
    *state = create(&small);
    return 0;
}

static int tear_down(void **state)
{
    vela_app_destroy(*state);
    return 0;
}

static vela_node add_box(vela_app *app, uint32_t color, vela_vec3 position)
{
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){color == RED, color == GREEN, 0, 1};
    material.unlit = true;
    vela_node_desc desc = {.position = position,
                           .mesh = vela_mesh_box(vela_app_assets(app), 1, 1, 1, NULL),
                           .material = vela_material_create(vela_app_assets(app), &material, NULL)};
    return vela_node_create(vela_app_scene(app), &desc, NULL);
}

static uint32_t middle_pixel(vela_app *app)
{
    const vela_texture *picture = vela_app_read_pixels(app, NULL);
    assert_non_null(picture);
    const uint32_t *pixels = picture->pixels;
    return pixels[picture->height / 2 * picture->width + picture->width / 2];
}

static uint32_t draw(vela_app *app)
{
    assert_true(vela_app_step(app, NULL, NULL, NULL));
    return middle_pixel(app);
}

static void the_default_camera_waits_for_something_to_frame_then_stays(void **state)
{
    vela_app *app = *state;
    assert_int_equal(draw(app), 0);
    vela_node box = add_box(app, RED, (vela_vec3){100, 50, 20});
    assert_int_equal(draw(app), RED);
    vela_node_translate(vela_app_scene(app), box, (vela_vec3){0, 5, 0});
    assert_int_equal(draw(app), 0);
}

static void the_default_camera_gives_way_to_the_games(void **state)
{
    vela_app *app = *state;
    vela_scene *scene = vela_app_scene(app);
    add_box(app, RED, (vela_vec3){0});
    assert_int_equal(draw(app), RED);

    vela_node_desc looking_away = {.position = {0, 0, -5}, .camera = &(vela_camera){0}};
    vela_node camera = vela_node_create(scene, &looking_away, NULL);
    assert_int_equal(draw(app), 0);
    assert_int_equal(vela_graph_vertex_count(vela_scene_graph(scene)), 2);
    vela_node_set_enabled(scene, camera, false, NULL);
    assert_int_equal(draw(app), RED);

    looking_away.camera = &(vela_camera){.clear = VELA_CLEAR_DEPTH};
    vela_node_create(scene, &looking_away, NULL);
    assert_int_equal(draw(app), RED);
    assert_int_equal(vela_graph_vertex_count(vela_scene_graph(scene)), 4);
}

static void the_default_camera_neither_frames_nor_sees_an_interface(void **state)
{
    vela_app *app = *state;
    vela_scene *scene = vela_app_scene(app);
    vela_camera overlay = {.layers = 2, .clear = VELA_CLEAR_DEPTH};
    vela_node_create(scene, &(vela_node_desc){.position = {0, 0, -50}, .camera = &overlay}, NULL);
    vela_node_set_layers(scene, add_box(app, GREEN, (vela_vec3){500, 0, 0}), 2, NULL);
    vela_node cover = add_box(app, GREEN, (vela_vec3){0});
    vela_node_set_scale(scene, cover, (vela_vec3){1.1f, 1.1f, 1.1f});
    vela_node_set_layers(scene, cover, 2, NULL);
    add_box(app, RED, (vela_vec3){0});
    assert_int_equal(draw(app), RED);
}

static void lift_on_space(const vela_frame *frame, void *user)
{
    if (vela_key_pressed(frame->input, VELA_KEY_SPACE))
        vela_node_translate(frame->scene, *(vela_node *)user, (vela_vec3){0, 10 * frame->dt, 0});
}

static void drop(const vela_run *run, float dt, void *user)
{
    (void)user;
    vela_transform *transforms = run->columns[0];
    for (uint32_t i = 0; i < run->count; i++)
        transforms[i].position.y -= 10 * dt;
}

static vela_system *add_dropping(vela_scene *scene)
{
    const vela_scene_components *builtins = vela_scene_builtins(scene);
    vela_system_desc desc = {
        "drop", {{builtins->transform, VELA_WRITE}, {builtins->mesh}}, .run = drop};
    return vela_system_add(scene, &desc, NULL);
}

static void input_update_and_systems_show_in_the_same_frame(void **state)
{
    vela_app *app = *state;
    vela_node box = add_box(app, RED, (vela_vec3){0});
    assert_int_equal(draw(app), RED);
    vela_input_inject_key(vela_app_input(app), VELA_KEY_SPACE, true);
    assert_true(vela_app_step(app, lift_on_space, &box, NULL));
    assert_int_equal(middle_pixel(app), 0);
    assert_non_null(add_dropping(vela_app_scene(app)));
    assert_true(vela_app_step(app, lift_on_space, &box, NULL));
    assert_int_equal(middle_pixel(app), RED);
}

static void toggle_system(const vela_frame *frame, void *user)
{
    vela_system **system = user;
    if (*system)
        vela_system_remove(*system);
    *system = *system ? NULL : add_dropping(frame->scene);
}

static void an_update_may_add_and_remove_systems(void **state)
{
    vela_app *app = *state;
    vela_node box = add_box(app, RED, (vela_vec3){0});
    vela_system *system = add_dropping(vela_app_scene(app));
    assert_true(vela_app_step(app, toggle_system, &system, NULL));
    assert_float_equal(vela_node_world_position(vela_app_scene(app), box).y, 0, 0);
    assert_true(vela_app_step(app, toggle_system, &system, NULL));
    assert_true(vela_app_step(app, NULL, NULL, NULL));
    assert_true(vela_node_world_position(vela_app_scene(app), box).y <= -5);
}

static void quit_every_third(const vela_frame *frame, void *user)
{
    *(vela_frame *)user = *frame;
    if (frame->index % 3 == 2)
        vela_app_quit(frame->app);
}

static void it_runs_until_told_to_quit_and_can_run_again(void **state)
{
    vela_frame last;
    assert_false(vela_app_should_quit(*state));
    assert_true(vela_app_run(*state, quit_every_third, &last, NULL));
    assert_true(vela_app_should_quit(*state));
    assert_int_equal(last.index, 2);
    assert_true(vela_app_run(*state, quit_every_third, &last, NULL));
    assert_int_equal(last.index, 5);
    assert_float_equal(last.time, 3, 0);
}

static void step_again(const vela_frame *frame, void *user)
{
    (void)user;
    vela_app_step(frame->app, NULL, NULL, frame->error);
}

static void an_error_in_the_update_ends_the_run(void **state)
{
    vela_error error = {0};
    assert_false(vela_app_run(*state, step_again, NULL, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "within its own frame");
    assert_null(vela_app_read_pixels(*state, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "no frame");
    assert_int_equal(draw(*state), 0);
}

static void resizing_shows_from_the_next_frame(void **state)
{
    vela_app *app = *state;
    vela_error error = {0};
    add_box(app, RED, (vela_vec3){0});
    draw(app);
    assert_true(vela_app_resize(app, 17, 90, NULL));
    assert_false(vela_app_resize(app, 0, 10, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "0x10");
    assert_int_equal(vela_app_read_pixels(app, NULL)->width, SIDE);
    assert_int_equal(draw(app), RED);
    assert_int_equal(vela_app_read_pixels(app, NULL)->width, 17);
    assert_int_equal(vela_app_read_pixels(app, NULL)->height, 90);
}

static void step_another(const vela_frame *frame, void *user)
{
    vela_app_step(user, NULL, NULL, frame->error);
}

static void two_apps_keep_apart(void **state)
{
    vela_app *first = *state, *second = create(&small);
    add_box(first, RED, (vela_vec3){0});
    add_box(second, GREEN, (vela_vec3){0});
    assert_true(vela_app_step(first, step_another, second, NULL));
    assert_int_equal(middle_pixel(second), GREEN);
    assert_int_equal(middle_pixel(first), RED);
    vela_app_destroy(second);
    assert_int_equal(draw(first), RED);
}

static void wrong_descriptions_are_refused(void **state)
{
    (void)state;
    vela_error error = {0};
    assert_null(vela_app_create(&(vela_app_desc){.width = 99999, .headless = true}, &error));
    assert_error(error, VELA_ERROR_LIMIT, "99999x720");
    assert_null(vela_app_create(&(vela_app_desc){.frame_dt = -1, .headless = true}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "frame_dt");
    assert_null(vela_app_create(&(vela_app_desc){.assets = "/no/such", .headless = true}, &error));
    assert_non_null(strstr(error.message, "folder or pack /no/such"));
    assert_null(vela_app_create(NULL, &error));
    assert_error(error, VELA_ERROR_UNSUPPORTED, "before any headless one");
}

static void running_out_of_memory_is_an_error_and_leaks_nothing(void **state)
{
    (void)state;
    /* Each try makes a context, so the later ones are spread out. */
    for (long fail_at = 1;; fail_at += 1 + fail_at / 5) {
        test_memory memory = {.fail_at = fail_at};
        vela_error error = {0};
        vela_app_desc desc = small;
        desc.allocator = test_allocator(&memory);
        vela_app *app = vela_app_create(&desc, &error);
        bool done =
            app && vela_app_step(app, NULL, NULL, &error) && vela_app_read_pixels(app, &error);
        vela_app_destroy(app);
        assert_int_equal(memory.live_blocks, 0);
        assert_int_equal(error.code, done ? VELA_OK : VELA_ERROR_MEMORY);
        if (!test_memory_failed(&memory))
            break;
    }
}

#define app_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        app_test(the_default_camera_waits_for_something_to_frame_then_stays),
        app_test(the_default_camera_gives_way_to_the_games),
        app_test(the_default_camera_neither_frames_nor_sees_an_interface),
        app_test(input_update_and_systems_show_in_the_same_frame),
        app_test(an_update_may_add_and_remove_systems),
        app_test(it_runs_until_told_to_quit_and_can_run_again),
        app_test(an_error_in_the_update_ends_the_run),
        app_test(resizing_shows_from_the_next_frame),
        app_test(two_apps_keep_apart),
        app_test(wrong_descriptions_are_refused),
        app_test(running_out_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
