#include "tests/render/stage.h"

#include <math.h>
#include <vela/camera.h>
#include <vela/canvas.h>
#include <vela/cull.h>
#include <vela/pipeline.h>

/* Like the stage's own unless it says otherwise, `x` metres to the side. */
static vela_node add_camera(stage *s, float x, vela_camera camera)
{
    if (camera.design_size.x == 0 && camera.orthographic_height == 0 && camera.field_of_view == 0)
        camera.orthographic_height = 4;
    return add_node(s, (vela_node_desc){"Other", .position = {x, 0, 10}, .camera = &camera});
}

static vela_camera *camera_of(stage *s, vela_node node)
{
    return vela_component_edit(vela_scene_graph(s->scene), node,
                               vela_scene_builtins(s->scene)->camera);
}

static vela_node show_at(stage *s, vela_vec3 position, vela_material material)
{
    vela_node node = show(s, square(), material);
    vela_node_set_position(s->scene, node, position);
    return node;
}

static void drop_own_camera(stage *s)
{
    vela_node_destroy(s->scene, s->view.camera, NULL);
    s->view.camera = (vela_node){0};
}

static void count_event(const vela_render_event *event, void *user)
{
    (void)event;
    ++*(int *)user;
}

/* The model paints rectangles in order of priority. */
static void any_number_of_viewports_lie_by_priority(void **state)
{
    stage *s = *state;
    enum {
        COUNT = 40
    };
    drop_own_camera(s);
    s->view.background.color.z = 1;
    uint64_t random = 6;
    float expected[SIDE][SIDE] = {0};
    int32_t top[SIDE][SIDE] = {0};
    for (int32_t i = 0; i < COUNT; i++) {
        uint32_t x = random_below(&random, SIDE - 8), y = random_below(&random, SIDE - 8);
        uint32_t width = 1 + random_below(&random, 8), height = 1 + random_below(&random, 8);
        int32_t priority = 1 + i * 7 % COUNT;
        float red = (float)priority / COUNT;
        vela_vec4 part = {(float)x / SIDE, (float)y / SIDE, (float)width / SIDE,
                          (float)height / SIDE};
        add_camera(s, 0, (vela_camera){.priority = priority, VELA_CLEAR_COLOR, {red, 0, 0}, part});
        for (uint32_t row = y; row < y + height; row++)
            for (uint32_t column = x; column < x + width; column++)
                if (priority > top[row][column]) {
                    top[row][column] = priority;
                    expected[row][column] = red;
                }
    }
    draw(s);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            assert_color(s, ((float)column + 0.5f) * 4 / SIDE - 2,
                         2 - ((float)row + 0.5f) * 4 / SIDE, expected[row][column], 0,
                         !top[row][column]);
}

static void a_hidden_camera_is_not_drawn(void **state)
{
    stage *s = *state;
    int drawn = 0;
    s->view.camera = (vela_node){0};
    vela_renderer_on(s->renderer, VELA_CAMERA_END, count_event, &drawn, NULL);
    show_at(s, (vela_vec3){100, 0, 0}, unlit(0, 1, 0, 1));
    vela_node other = add_camera(s, 100, (vela_camera){0});
    draw(s);
    assert_grey(s, 0, 0, 0);
    camera_of(s, other)->priority = 1;
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
    assert_int_equal(drawn, 2);
}

static void clear_flags_choose_what_is_kept(void **state)
{
    stage *s = *state;
    camera_of(s, s->view.camera)->layers = 1;
    show_at(s, (vela_vec3){-0.5f, 0, 0}, unlit(1, 0, 0, 1));
    vela_node_set_layers(s->scene, show_at(s, (vela_vec3){0.5f, 0, -1}, unlit(0, 1, 0, 1)), 2,
                         NULL);
    vela_node upper = add_camera(s, 0, (vela_camera){.layers = 2, 1, .clear_color = {0, 0, 1}});
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples *= 4) {
        camera_of(s, upper)->clear = VELA_CLEAR_DEPTH;
        draw(s);
        assert_color(s, -1, 0, 1, 0, 0);
        assert_color(s, 0, 0, 0, 1, 0);
        camera_of(s, upper)->clear = VELA_CLEAR_NONE;
        draw(s);
        assert_color(s, 0, 0, 1, 0, 0);
        assert_color(s, 1, 0, 0, 1, 0);
    }
    s->view.camera = (vela_node){0};
    camera_of(s, upper)->clear = VELA_CLEAR_COLOR;
    draw(s);
    assert_color(s, -1, 0, 0, 0, 1);
    assert_color(s, 0, 0, 0, 1, 0);
}

/* Lit surfaces, so that they go through the G-buffer. */
static void deferred_keeps_the_same(void **state)
{
    stage *s = *state;
    must(use_builtin_pipeline, "deferred");
    s->view.ambient.color = (vela_vec3){0.25f, 0.25f, 0.25f};
    s->view.background.color.z = 1;
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, 0.75f * VELA_PI},
              (vela_vec3){0, 0, 1});
    camera_of(s, s->view.camera)->layers = 1;
    show_at(s, (vela_vec3){-0.5f, 0, 0}, matte(0.2f));
    vela_node_set_layers(s->scene, show_at(s, (vela_vec3){0.5f, 0, -1}, matte(0.6f)), 2, NULL);
    vela_node upper = add_camera(s, 0, (vela_camera){.layers = 2, .no_post = true});
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples *= 4)
        for (vela_clear clear = VELA_CLEAR_DEPTH; clear <= VELA_CLEAR_NONE; clear++) {
            camera_of(s, upper)->clear = clear;
            draw(s);
            assert_grey(s, -1, 0, 0.2f);
            assert_grey(s, 0, 0, clear == VELA_CLEAR_NONE ? 0.2f : 0.6f);
            assert_grey(s, 1, 0, 0.6f);
            assert_color(s, 0, 1.5f, 0, 0, 1);
        }
}

static void an_interface_costs_no_shadows(void **state)
{
    stage *s = *state;
    s->view.no_default_sun = s->view.no_shadows = false;
    show(s, square(), matte(1));
    draw(s);
    uint32_t maps = vela_renderer_statistics(s->renderer).shadow_maps;
    add_camera(s, 0, (vela_camera){.clear = VELA_CLEAR_DEPTH, .no_post = true});
    draw(s);
    assert_true(maps && vela_renderer_statistics(s->renderer).shadow_maps == maps);
    assert_int_equal(vela_renderer_statistics(s->renderer).cameras, 2);
}

static void an_overlay_is_spared_post_and_blends_in_linear_light(void **state)
{
    stage *s = *state;
    s->view.samples = 4;
    s->view.tone_mapping = VELA_TONE_MAPPING_REINHARD;
    s->view.exposure = 1;
    s->view.background.color.z = 1;
    show_at(s, (vela_vec3){101, 1, 0}, unlit(1, 0.5f, 0.25f, 1));
    show_at(s, (vela_vec3){99, -1, 0}, unlit(1, 0, 0, 0.25f));
    vela_node ui = add_camera(s, 100, (vela_camera){.clear = VELA_CLEAR_DEPTH, .no_post = true});
    draw(s);
    assert_color(s, 1, 1, 1, 0.5f, 0.25f);
    assert_color(s, -1, -1, 0.25f, 0, 0.75f);
    assert_color(s, -1, 1, 0, 0, 1);
    draw(s);
    long allocations = s->memory.allocations;
    draw(s);
    assert_int_equal(s->memory.allocations, allocations);

    s->view.tone_mapping = VELA_TONE_MAPPING_NONE;
    camera_of(s, ui)->no_post = false;
    camera_of(s, ui)->exposure = -2;
    draw(s);
    assert_color(s, 1, 1, 0.5f, 0.25f, 0.125f);
    assert_color(s, -1, -1, 0.125f, 0, 0.75f);
}

static void materials_show_a_target_in_the_same_frame(void **state)
{
    stage *s = *state;
    vela_material screen = unlit(1, 1, 1, 1);
    vela_asset target = vela_texture_create_target(s->assets, 16, 16, NULL);
    screen.slots[VELA_SLOT_BASE_COLOR].texture = target;
    show(s, square(), screen);
    show_at(s, (vela_vec3){101, 1, 0}, unlit(0, 1, 0, 1));
    show_at(s, (vela_vec3){199, 1, 0}, unlit(1, 0, 0, 1));
    /* Its own target is skipped, and would be black. */
    show_at(s, (vela_vec3){101, 1, 1}, screen);
    vela_node first = add_camera(
        s, 100, (vela_camera){.priority = 5, VELA_CLEAR_COLOR, {0, 0, 0.5f}, .target = target});
    vela_node second =
        add_camera(s, 200, (vela_camera){.priority = 6, VELA_CLEAR_DEPTH, .target = target});
    for (int frame = 0; frame < 2; frame++) {
        draw(s);
        assert_color(s, 0.5f, 0.5f, 0, 1, 0);
        assert_color(s, -0.5f, 0.5f, 1, 0, 0);
        assert_color(s, 0.5f, -0.5f, 0, 0, 0.5f);
        vela_node_set_enabled(s->scene, first, false, NULL);
        vela_node_set_enabled(s->scene, second, false, NULL);
    }
    vela_error error;
    assert_false(vela_texture_create_target(s->assets, 0, 4, &error).id);
    assert_error(error, VELA_ERROR_ARGUMENT, "0x4");
}

static void a_faulty_camera_is_skipped_with_one_warning(void **state)
{
    stage *s = *state;
    show(s, square(), unlit(1, 1, 1, 1));
    vela_vec4 corner = {0, 0, 0.25f, 0.25f};
    const vela_camera faulty[] = {{.viewport = {0.9f, 0, 0.5f, 0.5f}},
                                  {.viewport = corner, .exposure = NAN},
                                  {.viewport = corner, .design_size = {4, 0}},
                                  {.target = make_material(s, matte(1))},
                                  {.viewport = corner, .far_distance = -1}};
    for (size_t i = 0; i < VELA_COUNT_OF(faulty); i++) {
        vela_node node = add_camera(s, 0, faulty[i]);
        draw(s);
        draw(s);
        assert_grey(s, 0, 0, 1);
        assert_int_equal(s->warnings, 1);
        s->warnings = 0;
        vela_node_destroy(s->scene, node, NULL);
    }
    add_camera(s, 0, (vela_camera){.viewport = {0.5f, 0.5f, 1e-4f, 1e-4f}});
    draw(s);
    assert_grey(s, 0, 0, 1);
}

static void a_design_size_fits_in_each_way(void **state)
{
    stage *s = *state;
    static const struct {
        vela_fit fit;
        vela_vec2 corner; /* The pixel of the design's top left. */
        bool bars;
    } cases[] = {{VELA_FIT_EXPAND, {0, 8}},        {VELA_FIT_LETTERBOX, {0, 8}, true},
                 {VELA_FIT_PIXELS, {4, 10}, true}, {VELA_FIT_CROP, {-16, 0}},
                 {VELA_FIT_STRETCH, {0, 0}},       {VELA_FIT_POINTS, {4, 10}}};
    drop_own_camera(s);
    s->view.pixel_scale = 2;
    vela_node_set_scale(s->scene, show_at(s, (vela_vec3){-3, 1.5f, 10}, unlit(1, 1, 1, 1)),
                        (vela_vec3){6, 3, 1});
    vela_node node = add_camera(
        s, 0, (vela_camera){.clear = VELA_CLEAR_COLOR, {0, 0, 1}, .design_size = {12, 6}});
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        camera_of(s, node)->fit = cases[i].fit;
        draw(s);
        vela_vec2 pixel, corner = cases[i].corner;
        vela_camera_pixel_of(s->scene, node, &s->view, (vela_vec3){-6, 3, 0}, &pixel);
        assert_float_equal(pixel.x, corner.x, 1e-3f);
        assert_float_equal(pixel.y, corner.y, 1e-3f);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                assert_int_equal(s->pixels[y][x][0] > 0,
                                 x >= (int)corner.x && y >= (int)corner.y && x < 16 && y < 16);
        assert_color(s, 1.9f, -1.9f, 0, 0, !cases[i].bars);
    }
}

static void rays_and_pixels_agree_with_the_picture(void **state)
{
    stage *s = *state;
    vela_node node = add_camera(s, 1, (vela_camera){0.6f, .viewport = {0.25f, 0.5f, 0.75f, 0.5f}});
    vela_camera_ray ray;
    vela_vec2 pixel;
    draw(s);
    assert_true(vela_camera_ray_at(s->scene, node, &s->view, (vela_vec2){26.5f, 20.5f}, &ray));
    vela_vec3 point = vela_vec3_add(ray.origin, vela_vec3_scale(ray.direction, 3));
    vela_node_set_scale(s->scene, show_at(s, point, unlit(1, 1, 1, 1)), (vela_vec3){0.1f, 0.1f, 1});
    draw(s);
    assert_true(s->pixels[20][26][0] == 255 && !s->pixels[20][25][0] && !s->pixels[21][26][0]);
    assert_true(vela_camera_pixel_of(s->scene, node, &s->view, point, &pixel));
    assert_true(fabsf(pixel.x - 26.5f) + fabsf(pixel.y - 20.5f) < 1e-3f);
    assert_false(vela_camera_ray_at(s->scene, node, &s->view, (vela_vec2){2, 2}, &ray));
    assert_false(vela_camera_pixel_of(s->scene, node, &s->view, (vela_vec3){1, 0, 11}, &pixel));
    assert_true(vela_camera_ray_at(s->scene, s->view.camera, &s->view, (vela_vec2){24, 8}, &ray));
    assert_true(ray.origin.x == 1 && ray.origin.y == 1 && ray.direction.z == -1);
}

static void a_frustum_holds_what_has_a_pixel(void **state)
{
    stage *s = *state;
    vela_node nodes[] = {add_camera(s, 1, (vela_camera){0.9f, .viewport = {0, 0.5f, 1, 0.5f}}),
                         s->view.camera};
    draw(s);
    uint64_t random = 1;
    vela_frustum frustum;
    for (size_t i = 0; i < VELA_COUNT_OF(nodes); i++) {
        assert_true(vela_camera_frustum(s->scene, nodes[i], &s->view, &frustum));
        int seen = 0;
        for (int round = 0; round < 200; round++) {
            vela_vec3 at = {random_between(&random, -6, 6), random_between(&random, -6, 6),
                            random_between(&random, -3, 3)};
            vela_box_block block = {0};
            vela_box_blocks_set(&block, 0, (vela_box){at, at});
            uint32_t visible, count = vela_cull_boxes(&frustum, &block, 0, 1, &visible);
            assert_int_equal(
                count, vela_camera_pixel_of(s->scene, nodes[i], &s->view, at, &(vela_vec2){0}));
            seen += (int)count;
        }
        assert_in_range(seen, 10, 190);
    }
    vela_node plain = add_node(s, (vela_node_desc){0});
    assert_false(vela_camera_frustum(s->scene, plain, &s->view, &frustum));
}

/* Half of green over half of red, over nothing. */
static void assert_two_halves(vela_vec4 found)
{
    assert_float_equal(found.x, 1.0f / 3, 0.02f);
    assert_float_equal(found.y, 2.0f / 3, 0.02f);
    assert_float_equal(found.w, 0.75f, 0.02f);
}

static void layers_keep_their_colours_over_a_transparent_background(void **state)
{
    stage *s = *state;
    s->view.background.enabled = false;
    s->view.no_sky = true;
    show_at(s, (vela_vec3){-0.5f, 0, 0}, unlit(1, 0, 0, 0.5f));
    vela_node_set_layers(s->scene, show_at(s, (vela_vec3){0.5f, 0, 0}, unlit(0, 1, 0, 0.5f)), 2,
                         NULL);
    add_camera(s, 0, (vela_camera){.layers = 2, 1, VELA_CLEAR_DEPTH});
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples *= 4) {
        vela_draw_rect(vela_renderer_canvas(s->renderer, NULL), (vela_rect){0, 0, SIDE, 4},
                       (vela_vec4){0, 0, 0.6f, 0.25f});
        draw(s);
        assert_color(s, -1, 0, 1, 0, 0);
        assert_color(s, 1, 0, 0, 1, 0);
        assert_two_halves(color_at(s, 0, 0));
        assert_color(s, 0, 1.9f, 0, 0, 0.6f);
        assert_float_equal(color_at(s, 0, 1.9f).w, 0.25f, 0.01f);
    }
}

static void so_they_do_in_a_target(void **state)
{
    stage *s = *state;
    s->view.background.enabled = false;
    s->view.no_sky = true;
    vela_asset target = vela_texture_create_target(s->assets, SIDE, SIDE, NULL);
    show_at(s, (vela_vec3){99.5f, 0, 0}, unlit(1, 0, 0, 0.5f));
    vela_node_set_layers(s->scene, show_at(s, (vela_vec3){100.5f, 0, 0}, unlit(0, 1, 0, 0.5f)), 2,
                         NULL);
    add_camera(s, 100, (vela_camera){.target = target});
    add_camera(s, 100, (vela_camera){.layers = 2, 1, VELA_CLEAR_DEPTH, .target = target});
    vela_material screen = unlit(1, 1, 1, 1);
    screen.alpha_mode = VELA_ALPHA_BLEND;
    screen.slots[VELA_SLOT_BASE_COLOR].texture = target;
    vela_node_set_scale(s->scene, show(s, square(), screen), (vela_vec3){4, 4, 1});
    draw(s);
    assert_color(s, 1, 0, 0, 1, 0);
    assert_two_halves(color_at(s, 0, 0));
}

static void an_overlay_keeps_its_layers_to_itself(void **state)
{
    stage *s = *state;
    vela_node_set_layers(s->scene, show(s, square(), unlit(0, 1, 0, 1)), 2, NULL);
    vela_node overlay = add_camera(s, 100, (vela_camera){.layers = 2, 1, VELA_CLEAR_DEPTH});
    draw(s);
    assert_grey(s, 0, 0, 0);
    vela_node_set_enabled(s->scene, overlay, false, NULL);
    draw(s);
    assert_grey(s, 0, 0, 0);
    camera_of(s, s->view.camera)->layers = 3;
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
    drop_own_camera(s);
    draw(s);
    assert_grey(s, 0, 0, 0);
    camera_of(s, overlay)->layers |= VELA_LAYER_DEFAULT;
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(any_number_of_viewports_lie_by_priority),
        picture_test(a_hidden_camera_is_not_drawn),
        picture_test(clear_flags_choose_what_is_kept),
        picture_test(deferred_keeps_the_same),
        picture_test(an_interface_costs_no_shadows),
        picture_test(an_overlay_is_spared_post_and_blends_in_linear_light),
        picture_test(materials_show_a_target_in_the_same_frame),
        picture_test(a_faulty_camera_is_skipped_with_one_warning),
        picture_test(a_design_size_fits_in_each_way),
        picture_test(rays_and_pixels_agree_with_the_picture),
        picture_test(a_frustum_holds_what_has_a_pixel),
        picture_test(layers_keep_their_colours_over_a_transparent_background),
        picture_test(so_they_do_in_a_target),
        picture_test(an_overlay_keeps_its_layers_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
