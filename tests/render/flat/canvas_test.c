/* Shapes, images and groups on canvases; and debug lines. */
#include <vela/pipeline.h>

#include "tests/render/flat/support.h"

typedef struct model_rect {
    int left, top, right, bottom, order;
    vela_vec4 color;
} model_rect;

/* Nested offsets, clips, fades and orders, against painting each pixel by hand. */
static void groups_match_a_painter(void **state)
{
    stage *s = *state;
    enum {
        STEPS = 120
    };
    for (uint64_t seed = 1; seed <= 8; seed++) {
        uint64_t random = seed;
        struct {
            int x, y;
            model_rect clip;
        } open[STEPS + 1] = {{0, 0, {0, 0, SIDE, SIDE, 0, WHITE}}}, *top = open;
        model_rect painted[STEPS];
        int count = 0;
        for (int step = 0; step < STEPS; step++) {
            int x = (int)random_below(&random, 24) - 4, y = (int)random_below(&random, 24) - 4;
            int width = (int)random_below(&random, 28), height = (int)random_below(&random, 28);
            vela_rect rect = {(float)x, (float)y, (float)width, (float)height};
            model_rect cut = top->clip;
            cut.left = (int)fmax(cut.left, top->x + x);
            cut.top = (int)fmax(cut.top, top->y + y);
            cut.right = (int)fmin(cut.right, top->x + x + width);
            cut.bottom = (int)fmin(cut.bottom, top->y + y + height);
            uint32_t choice = random_below(&random, 8);
            if (choice < 2) {
                int order = (int)random_below(&random, 3) - 1, right = x % 3, down = y % 3;
                vela_canvas_push(
                    canvas_of(s),
                    &(vela_canvas_group){
                        {(float)right, (float)down}, .clipped = choice, rect, .fade = 0.2f, order});
                top[1] = *top;
                top++;
                top->x += right;
                top->y += down;
                top->clip = choice ? cut : top->clip;
                top->clip.order += order;
                top->clip.color.w *= 0.8f;
            } else if (choice < 5 && top > open) {
                vela_canvas_pop(canvas_of(s));
                top--;
            } else {
                vela_vec4 color = {random_between(&random, 0, 1), random_between(&random, 0, 1),
                                   random_between(&random, 0, 1), random_between(&random, 0.6f, 1)};
                vela_draw_rect(canvas_of(s), rect, color);
                color.w *= cut.color.w;
                cut.color = color;
                painted[count++] = cut;
            }
        }
        draw(s);
        assert_int_equal(counted(s).draw_calls, 1);
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE, y = i / SIDE;
            vela_vec3 sum = {0};
            for (int order = -12; order <= 12; order++)
                for (const model_rect *r = painted; r < painted + count; r++)
                    if (r->order == order && x >= r->left && x < r->right && y >= r->top &&
                        y < r->bottom)
                        sum = vela_vec3_add(
                            vela_vec3_scale(sum, 1 - r->color.w),
                            vela_vec3_scale((vela_vec3){r->color.x, r->color.y, r->color.z},
                                            r->color.w));
            assert_pixel(s, x, y, sum.x, sum.y, sum.z);
        }
    }
}

static float red_area(const stage *s)
{
    float sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            sum += color_at(s, WORLD_X(x), WORLD_Y(y)).x;
    return sum;
}

static void shapes_cover_their_areas(void **state)
{
    stage *s = *state;
    vela_canvas *canvas = canvas_of(s);
    vela_draw_circle(canvas, (vela_vec2){15.3f, 16}, 10, RED);
    draw(s);
    assert_float_equal(red_area(s), 100 * VELA_PI, 3);
    vela_draw_triangle(canvas, (vela_vec2){4, 4}, (vela_vec2){28, 4}, (vela_vec2){4, 21}, RED);
    draw(s);
    assert_float_equal(red_area(s), 24 * 17 / 2.0, 4);
    assert_pixel(s, 6, 6, 1, 0, 0);
    vela_draw_line(canvas, (vela_vec2){6, 6}, (vela_vec2){18, 22}, 4, RED);
    draw(s);
    assert_float_equal(red_area(s), 20 * 4 + 4 * VELA_PI, 2);
    assert_pixel(s, 12, 14, 1, 0, 0);

    vela_draw_box(canvas, &(vela_canvas_box){{4, 4, 24, 20}, GREEN, {8, 0, 0, 0}, 2, RED});
    draw(s);
    assert_pixel(s, 4, 4, 0, 0, 0);
    assert_pixel(s, 27, 4, 1, 0, 0);
    assert_pixel(s, 4, 23, 1, 0, 0);
    assert_pixel(s, 25, 6, 0, 1, 0);
    assert_pixel(s, 28, 12, 0, 0, 0);

    vela_draw_box(canvas, &(vela_canvas_box){{8.5f, -20, 40, 80}, RED, .blur = 6});
    draw(s);
    assert_pixel(s, 1, 16, 0, 0, 0);
    assert_pixel(s, 8, 16, 0.5f, 0, 0);
    assert_pixel(s, 15, 16, 1, 0, 0);

    vela_canvas_push(canvas, &(vela_canvas_group){.clipped = true, {6, 6, 20, 20}, 10});
    vela_canvas_push(canvas, &(vela_canvas_group){.clipped = true, {0, 0, 16, 32}});
    vela_draw_rect(canvas, (vela_rect){0, 0, SIDE, SIDE}, RED);
    vela_draw_rect(canvas, (vela_rect){20, 0, 4, 4}, RED);
    draw(s);
    assert_float_equal(red_area(s), 50 * VELA_PI, 2);
    assert_int_equal(counted(s).quads, 1);

    vela_canvas_push(canvas, &(vela_canvas_group){{16, 16}, VELA_PI / 2, 2});
    vela_draw_rect(canvas, (vela_rect){0, 0, 6, 2}, RED);
    draw(s);
    assert_pixel(s, 13, 26, 1, 0, 0);
    assert_float_equal(red_area(s), 48, 1);
}

static void images_flip_turn_and_keep_to_their_regions(void **state)
{
    stage *s = *state;
    vela_canvas *canvas = canvas_of(s);
    vela_asset quarters = make_quarters(s);
    vela_draw_sprite(canvas, &(vela_canvas_sprite){{quarters, .pixelated = true}, {0, 0, 8}});
    vela_draw_sprite(canvas, &(vela_canvas_sprite){{quarters, .flip_x = true}, {8, 0, 8, 8}});
    vela_draw_sprite(canvas,
                     &(vela_canvas_sprite){{quarters}, {16, 0, 8, 8}, .rotation = VELA_PI / 2});
    vela_draw_sprite(canvas, &(vela_canvas_sprite){{quarters}, {28, 0}});
    vela_draw_sprite(canvas,
                     &(vela_canvas_sprite){{quarters, .region = {1, 0, 1, 1}}, {0, 8, 8, 8}});
    vela_draw_rect(canvas, (vela_rect){8, 8, 8, 8}, RED);
    vela_draw_sprite(canvas, &(vela_canvas_sprite){{.additive = true}, {8, 8, 8, 8}, BLUE});
    /* Invisible green beside red must leave no green fringe. */
    vela_asset half = make_texture(s, 2, 1, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 0});
    vela_draw_sprite(canvas, &(vela_canvas_sprite){{half}, {0, 16, 17, 8}});
    draw(s);
    assert_int_equal(counted(s).draw_calls, 1);
    assert_pixel(s, 3, 3, 1, 0, 0);
    assert_pixel(s, 4, 3, 0, 1, 0);
    assert_pixel(s, 3, 7, 0, 0, 1);
    assert_pixel(s, 8, 0, 0, 1, 0);
    assert_pixel(s, 23, 0, 1, 0, 0);
    assert_pixel(s, 29, 1, 1, 1, 1);
    assert_pixel(s, 30, 1, 0, 0, 0);
    assert_pixel(s, 0, 15, 0, 1, 0);
    assert_pixel(s, 12, 12, 1, 0, 1);
    assert_pixel(s, 8, 20, 0.5f, 0, 0);
}

static void nine_slices_keep_their_corners(void **state)
{
    stage *s = *state;
    uint8_t texels[9][4];
    for (int i = 0; i < 9; i++) /* Red grows to the right, and green downwards. */
        memcpy(
            texels[i],
            (uint8_t[]){i % 3 ? i % 3 > 1 ? 255 : 188 : 0, i > 2 ? i > 5 ? 255 : 188 : 0, 0, 255},
            4);
    vela_image frame = {make_texture(s, 3, 3, *texels), .borders = {1, 1, 1, 1}};
    vela_draw_sprite(canvas_of(s), &(vela_canvas_sprite){frame, {2, 2, 28, 20}, .border_scale = 3});
    frame.flip_x = true;
    vela_draw_sprite(canvas_of(s), &(vela_canvas_sprite){frame, {2, 24, 4, 8}, .border_scale = 3});
    draw(s);
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 28; x++)
            assert_pixel(s, x + 2, y + 2,
                         x < 3    ? 0
                         : x < 25 ? 0.5f
                                  : 1,
                         y < 3    ? 0
                         : y < 17 ? 0.5f
                                  : 1,
                         0);
    assert_pixel(s, 3, 31, 1, 1, 0);
    assert_pixel(s, 4, 31, 0, 1, 0);
}

static void many_textures_share_draw_calls(void **state)
{
    stage *s = *state;
    vela_asset textures[20];
    for (int i = 0; i < 20; i++)
        textures[i] = make_texture(s, 1, 1, (uint8_t[]){(uint8_t)(12 * i), 0, 0, 255});
    for (uint32_t kinds = 8; kinds <= 20; kinds += 12) {
        for (uint32_t x = 0; x < SIDE; x++)
            vela_draw_sprite(canvas_of(s),
                             &(vela_canvas_sprite){{textures[x % kinds]}, {(float)x}});
        draw(s);
        assert_int_equal(counted(s).draw_calls, kinds == 8 ? 1 : 4);
        for (uint32_t x = 0; x < SIDE; x++)
            assert_in_range(s->pixels[0][x][0] + 1, 12 * (x % kinds), 12 * (x % kinds) + 2);
    }
}

static void canvases_are_kept_ordered_and_scaled(void **state)
{
    stage *s = *state;
    s->view.tone_mapping = VELA_TONE_MAPPING_REINHARD;
    s->view.samples = 4;
    vela_canvas *kept =
        vela_canvas_create(s->renderer, &(vela_canvas_desc){true, 1, .design_size = {8, 4}}, NULL);
    vela_draw_rect(kept, (vela_rect){0, 0, 2, 2}, RED);
    s->view.pixel_scale = 2;
    vela_draw_rect(canvas_of(s), (vela_rect){0, 0, 8, 8}, GREEN);
    draw(s);
    assert_pixel(s, 7, 7, 1, 0, 0);
    assert_pixel(s, 15, 15, 0, 1, 0);
    assert_pixel(s, 16, 16, 0, 0, 0);
    assert_close(vela_canvas_size(kept).y, 8);
    assert_close(vela_canvas_size(canvas_of(s)).x, 16);

    draw(s);
    assert_pixel(s, 7, 7, 1, 0, 0);
    assert_pixel(s, 15, 15, 0, 0, 0);
    assert_int_equal(counted(s).uploaded_bytes + counted(s).sorted_quads, 0);
    vela_canvas_clear(kept);
    draw(s);
    assert_pixel(s, 7, 7, 0, 0, 0);
    vela_canvas_destroy(kept);
}

static void a_canvas_in_the_world_lies_among_sprites(void **state)
{
    stage *s = *state;
    vela_node node = add_node(s, (vela_node_desc){.position = {-2, 2, 0}});
    vela_canvas *sign = vela_canvas_create(
        s->renderer, &(vela_canvas_desc){true, .node = node, .units_per_metre = 8}, NULL);
    vela_draw_rect(sign, (vela_rect){0, 0, 32, 12}, RED);
    add_sprite(s, (vela_vec3){-1, 1, 1}, (vela_sprite){.color = GREEN});
    add_sprite(s, (vela_vec3){1, 1, -1}, (vela_sprite){.color = BLUE, .size = {1, 2}});
    draw(s);
    assert_color(s, -1, 1, 0, 1, 0);
    assert_color(s, 1, 1, 1, 0, 0);
    assert_color(s, 1, 0.3f, 0, 0, 1);
    assert_true(vela_node_destroy(s->scene, node, NULL));
    draw(s);
    assert_color(s, 1, 1, 0, 0, 1);
}

static void debug_lines_hide_behind_solids_and_last_a_frame(void **state)
{
    stage *s = *state;
    show(s, square(), unlit(0, 0, 1, 1));
    vela_debug_line(s->renderer, (vela_vec3){-2, 0.5f, -1}, (vela_vec3){2, 0.5f, -1},
                    &(vela_debug_style){RED, 2});
    vela_debug_line(s->renderer, (vela_vec3){-2, -0.5f, -1}, (vela_vec3){2, -0.5f, -1},
                    &(vela_debug_style){GREEN, 2, true});
    draw(s);
    assert_float_equal(red_area(s), 2 * 16, 1);
    assert_color(s, 0, 0.5f, 0, 0, 1);
    assert_color(s, 0, -0.5f, 0, 1, 0);
    draw(s);
    assert_close(red_area(s), 0);

    s->view.exposure = -15;
    vela_debug_box(s->renderer, (vela_box){{-1.5f, -1.5f, 0}, {1.5f, 1.5f, 1}}, NULL, NULL);
    vela_debug_box(s->renderer, vela_box_empty(), NULL, NULL);
    vela_debug_sphere(s->renderer, (vela_vec3){0, 0, 3}, 0.5f, &(vela_debug_style){RED, 3});
    vela_debug_grid(s->renderer, (vela_vec3){0}, 2, 1, NULL);
    vela_debug_axes(s->renderer, NULL, 0.1f);
    draw(s);
    assert_int_equal(counted(s).quads, 12 + 3 * 48 + 6 + 15);
    assert_color(s, 0.33f, 0.33f, 1, 0, 0);
    assert_true(color_at(s, 1.5f, 1).y > 0.7f);

    /* In perspective, one that passes behind the eye keeps its width to the picture's edge. */
    vela_camera *camera = vela_component_edit(vela_scene_graph(s->scene), s->view.camera,
                                              vela_scene_builtins(s->scene)->camera);
    *camera = (vela_camera){0};
    vela_debug_line(s->renderer, (vela_vec3){0, -1, 5}, (vela_vec3){0, -1, 50},
                    &(vela_debug_style){RED, 4});
    draw(s);
    assert_pixel(s, 14, 31, 1, 0, 0);
    assert_pixel(s, 13, 31, 0, 0, 0);
    assert_pixel(s, 16, 2, 0, 0, 0);
}

static void draw_too_late(const vela_render_event *event, void *canvas)
{
    (void)event;
    vela_draw_rect(canvas, (vela_rect){0, 0, 4, 4}, RED);
}

static void misuse_fails_one_frame(void **state)
{
    stage *s = *state;
    vela_canvas *canvas = canvas_of(s);
    vela_draw_rect(NULL, (vela_rect){0, 0, 4, 4}, RED);
    vela_draw_rect(canvas, (vela_rect){NAN, 0, 4, 4}, RED);
    vela_draw_line(canvas, (vela_vec2){0}, (vela_vec2){INFINITY, 0}, 2, RED);
    vela_draw_text(canvas, (vela_vec2){NAN, 0}, NULL, "a");
    vela_debug_line(s->renderer, (vela_vec3){NAN}, (vela_vec3){0}, NULL);
    draw(s);
    assert_int_equal(counted(s).quads, 0);

    vela_canvas_pop(canvas);
    assert_frame_fails(s, VELA_ERROR_ARGUMENT, "not pushed");
    for (int i = 0; i <= VELA_MAX_CANVAS_GROUPS; i++)
        vela_canvas_push(canvas, NULL);
    assert_frame_fails(s, VELA_ERROR_LIMIT, "groups are open");
    vela_draw_sprite(canvas, &(vela_canvas_sprite){{make_mesh(s, square())}});
    assert_frame_fails(s, VELA_ERROR_HANDLE, "neither a texture");
    vela_debug_grid(s->renderer, (vela_vec3){0}, UINT32_MAX, 1, NULL);
    assert_frame_fails(s, VELA_ERROR_LIMIT, "may hold");
    vela_renderer_once(s->renderer, VELA_CAMERA_BEGIN, draw_too_late, canvas, NULL);
    draw(s);
    assert_frame_fails(s, VELA_ERROR_ARGUMENT, "while a frame is drawn");
    draw(s);

    vela_error error = {0};
    assert_null(vela_canvas_create(s->renderer, &(vela_canvas_desc){.design_size = {-1}}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "not negative");
    must_fail(VELA_ERROR_FORMAT, "'draw' needs", add_pass,
              &(vela_pass_desc){"late", .colors = {{"picture"}}, .draw = VELA_DRAW_SPRITES},
              (vela_place){.within = "display"});
}

static bool draw_everything(stage *s, vela_error *error)
{
    vela_canvas *canvas = vela_renderer_canvas(s->renderer, error);
    vela_canvas_push(canvas, &(vela_canvas_group){.clipped = true, {0, 0, 30, 30}, .order = 1});
    vela_draw_circle(canvas, (vela_vec2){4, 4}, 4, RED);
    vela_canvas_pop(canvas);
    vela_draw_textf(canvas, (vela_vec2){8, 0}, NULL, "%s", "AV");
    vela_debug_axes(s->renderer, NULL, 0.1f);
    return canvas && try_to_draw(s, error);
}

static void short_memory_loses_nothing_and_steady_frames_need_none(void **state)
{
    stage *s = *state;
    vela_node node = add_sprite(s, (vela_vec3){1, -1, 0},
                                (vela_sprite){{make_quarters(s), .borders = {1}}, .size = {1, 1}});
    assert_true(vela_node_set_light_2d(s->scene, node, &(vela_light_2d){{1, 1, 1}}, NULL));
    assert_true(vela_node_light_2d(s->scene, node)->color.y == 1);
    /* What each try has made is kept, so the failure moves through every allocation. */
    vela_error error;
    long failures = 0;
    for (long step = 1;; step = error.code == VELA_ERROR_MEMORY ? step % 7 + failures / 8 + 1 : 1) {
        s->memory.fail_at = s->memory.allocations + step;
        error.code = VELA_OK;
        if (draw_everything(s, &error))
            break;
        assert_int_equal(error.code, VELA_ERROR_MEMORY);
        failures++;
    }
    assert_true(failures > 20);
    s->memory.fail_at = 0;
    for (int frame = 0; frame < 3; frame++) {
        long before = s->memory.allocations;
        assert_true(draw_everything(s, NULL));
        assert_true(frame < 2 || s->memory.allocations == before);
    }
    assert_pixel(s, 4, 4, 1, 0, 0);
    assert_color(s, 1.45f, -1.45f, 1, 1, 1);
    assert_int_equal(counted(s).quads, 1 + 1 + 2 + 15);
}

static void the_statistics_panel_draws_itself(void **state)
{
    stage *s = *state;
    s->view.background.color = (vela_vec3){1, 1, 1};
    vela_draw_statistics(canvas_of(s));
    draw(s);
    assert_pixel(s, 2, 2, 1, 1, 1);
    assert_true(color_at(s, WORLD_X(12), WORLD_Y(20)).x < 0.1f);
    assert_true(counted(s).quads > 50 && counted(s).draw_calls == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(groups_match_a_painter),
        picture_test(shapes_cover_their_areas),
        picture_test(images_flip_turn_and_keep_to_their_regions),
        picture_test(nine_slices_keep_their_corners),
        picture_test(many_textures_share_draw_calls),
        picture_test(canvases_are_kept_ordered_and_scaled),
        picture_test(a_canvas_in_the_world_lies_among_sprites),
        picture_test(debug_lines_hide_behind_solids_and_last_a_frame),
        picture_test(misuse_fails_one_frame),
        picture_test(short_memory_loses_nothing_and_steady_frames_need_none),
        picture_test(the_statistics_panel_draws_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
