/* What an app draws while its assets load, fail and change. */
#include "tests/assets/fixture.h"

#include <unistd.h>
#include <vela/app.h>
#include <vela/loading.h>
#include <vela/png.h>
#include <vela/shapes.h>

enum {
    SIDE = 16,
    RED = 4,
    GREEN = 2,
    BLUE = 1,
    MAGENTA = RED | BLUE,
    WHITE = RED | GREEN | BLUE,
};

static void count_message(void *count, vela_log_level level, const char *message)
{
    (void)message;
    *(int *)count += level != VELA_LOG_INFO;
}

static vela_app *open_app(fixture *test, int *messages)
{
    vela_app_desc desc = {.width = SIDE,
                          .height = SIDE,
                          .headless = true,
                          .assets = test->folder,
                          .hot_reload = true,
                          .workers = VELA_NO_WORKERS,
                          .logger = {count_message, messages}};
    vela_app *app = vela_app_create(&desc, NULL);
    assert_non_null(app);
    vela_app_view(app)->no_sky = true;
    vela_node_desc eye = {.position = {0, 0, 3},
                          .camera = &(vela_camera){.orthographic_height = 2}};
    assert_true(vela_node_create(vela_app_scene(app), &eye, NULL).id);
    return app;
}

/* Which channels stand out in the middle of the next frame. */
static int next_color(vela_app *app)
{
    assert_true(vela_app_step(app, NULL, NULL, NULL));
    const vela_texture *picture = vela_app_read_pixels(app, NULL);
    assert_non_null(picture);
    const uint8_t *pixel = (const uint8_t *)picture->pixels + (size_t)4 * (SIDE * SIDE + SIDE) / 2;
    int bar = VELA_MAX(pixel[0], VELA_MAX(pixel[1], pixel[2])) / 2 + 10;
    return (pixel[0] > bar ? RED : 0) | (pixel[1] > bar ? GREEN : 0) | (pixel[2] > bar ? BLUE : 0);
}

/* Nothing but `before` and `between` may be drawn on the way. */
static void await_color(vela_app *app, int before, int between, int after)
{
    for (int left = 5000, color; (color = next_color(app)) != after; usleep(2000))
        assert_true(left-- && (color == before || color == between));
}

static void save_color(fixture *test, uint8_t red, uint8_t green)
{
    vela_texture texture = {1, 1, VELA_PIXELS_RGBA8, (uint8_t[]){red, green, 0, 255}};
    assert_true(vela_texture_write_png(&texture, fixture_path(test, "a.png"), NULL));
}

static void a_texture_is_drawn_as_it_fails_recovers_and_changes(void **state)
{
    fixture *test = *state;
    int messages = 0;
    vela_app *app = open_app(test, &messages);
    vela_assets *assets = vela_app_assets(app);
    fixture_write(test, "a.png", "no", 2);
    vela_material paint = vela_material_default();
    paint.unlit = true;
    paint.slots[VELA_SLOT_BASE_COLOR].texture = vela_asset_request(assets, "/a.png", 0, NULL);
    vela_node_desc box = {.mesh = vela_mesh_box(assets, 1, 1, 1, NULL),
                          .material = vela_material_create(assets, &paint, NULL)};
    assert_true(vela_node_create(vela_app_scene(app), &box, NULL).id);
    assert_int_equal(next_color(app), MAGENTA);
    save_color(test, 255, 0);
    await_color(app, MAGENTA, WHITE, RED);

    assert_int_equal(truncate(fixture_path(test, "a.png"), 40), 0);
    for (int left = 5000; messages < 2; usleep(2000))
        assert_true(left-- && next_color(app) == RED);
    save_color(test, 0, 255);
    await_color(app, RED, RED, GREEN);
    assert_int_equal(messages, 2);
    vela_app_destroy(app);
}

static void create_while_loading(const vela_frame *frame, void *user)
{
    (void)user;
    vela_asset model = vela_asset_request(frame->assets, "/a.gltf", 0, frame->error);
    vela_node_create(frame->scene, &(vela_node_desc){.prefab = model}, frame->error);
}

static void a_prefab_shows_the_placeholder_for_its_state(void **state)
{
    fixture *test = *state;
    int messages = 0;
    vela_app *app = open_app(test, &messages);
    vela_assets *assets = vela_app_assets(app);
    fixture_write(test, "a.gltf", "{", 1);
    vela_asset box = vela_mesh_box(assets, 1, 1, 1, NULL);
    assert_false(vela_assets_set_placeholder(assets, VELA_READY, box, NULL));
    assert_true(vela_assets_set_placeholder(assets, VELA_LOADING, box, NULL));
    assert_true(vela_asset_release(assets, box, NULL));
    assert_true(vela_app_step(app, create_while_loading, NULL, NULL));
    assert_int_equal(vela_renderer_statistics(vela_app_renderer(app)).triangles, 12);
    assert_int_equal(next_color(app), MAGENTA);
    assert_int_equal(vela_renderer_statistics(vela_app_renderer(app)).triangles, 8);
    vela_app_destroy(app);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_texture_is_drawn_as_it_fails_recovers_and_changes),
        fixture_test(a_prefab_shows_the_placeholder_for_its_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
