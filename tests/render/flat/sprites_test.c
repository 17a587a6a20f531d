/* Sprites and 2D lights as components of a scene. */
#include <vela/camera.h>
#include <vela/pipeline.h>

#include "tests/render/flat/support.h"

static vela_camera *edit_camera(stage *s)
{
    return vela_component_edit(vela_scene_graph(s->scene), s->view.camera,
                               vela_scene_builtins(s->scene)->camera);
}

typedef struct model_sprite {
    vela_node node;
    vela_vec3 position;
    vela_sprite sprite;
    bool disabled, elsewhere;
    int age;
} model_sprite;

static bool lies_over(const model_sprite *a, const model_sprite *b)
{
    return a->sprite.order != b->sprite.order ? a->sprite.order > b->sprite.order
           : a->position.z != b->position.z   ? a->position.z > b->position.z
                                              : a->age > b->age;
}

static void edit_at_random(stage *s, model_sprite *m, uint64_t *random, int *clock)
{
    vela_vec3 position = {(float)random_below(random, 13) / 4 - 1.5f,
                          (float)random_below(random, 13) / 4 - 1.5f,
                          (float)random_below(random, 3)};
    vela_sprite sprite = {
        .color = {random_between(random, 0, 1), random_between(random, 0, 1), 1, 1},
        .size = {1, 0.5f},
        .order = (int)random_below(random, 3) - 1};
    if (!m->node.id) {
        *m = (model_sprite){add_sprite(s, position, sprite), position, sprite, .age = ++*clock};
        draw(s); /* Those that come in one frame are of one age. */
        return;
    }
    switch (random_below(random, 6)) {
    case 0:
        assert_true(vela_node_set_position(s->scene, m->node, m->position = position));
        break;
    case 1:
        *vela_node_sprite(s->scene, m->node) = m->sprite = sprite;
        break;
    case 2:
        assert_true(vela_node_set_enabled(s->scene, m->node, !(m->disabled ^= 1), NULL));
        break;
    case 3:
        assert_true(vela_node_set_layers(s->scene, m->node, (m->elsewhere ^= 1) ? 2 : 0, NULL));
        break;
    case 4:
        assert_true(vela_node_set_sprite(s->scene, m->node, NULL, NULL));
        m->node.id = 0;
        break;
    default:
        assert_true(vela_node_destroy(s->scene, m->node, NULL));
        m->node.id = 0;
    }
}

static void random_edits_match_a_painter(void **state)
{
    stage *s = *state;
    model_sprite model[40] = {0};
    uint64_t random = 7;
    int clock = 0;
    edit_camera(s)->layers = VELA_LAYER_DEFAULT;
    for (int frame = 0; frame < 150; frame++) {
        for (uint32_t edits = random_below(&random, 8); edits--;)
            edit_at_random(s, &model[random_below(&random, 40)], &random, &clock);
        draw(s);
        for (int i = 0; i < SIDE * SIDE; i++) {
            int row = i / SIDE;
            float x = WORLD_X(i % SIDE), y = WORLD_Y(row);
            const model_sprite *best = NULL;
            for (const model_sprite *m = model; m < model + 40; m++)
                if (m->node.id && !m->disabled && !m->elsewhere &&
                    fabsf(x - m->position.x) < 0.5f && fabsf(y - m->position.y) < 0.25f &&
                    (!best || lies_over(m, best)))
                    best = m;
            vela_vec4 color = best ? best->sprite.color : (vela_vec4){0};
            assert_color(s, x, y, color.x, color.y, color.z);
        }
    }
}

static void a_frame_costs_what_changed(void **state)
{
    stage *s = *state;
    enum {
        COUNT = 6000
    };
    vela_node parent = add_node(s, (vela_node_desc){0}), last = {0};
    for (int i = 0; i < COUNT; i++) {
        last = add_node(s, (vela_node_desc){.parent = parent, .position = {9, 0, 0}});
        assert_true(vela_node_set_sprite(s->scene, last, &(vela_sprite){.color = RED}, NULL));
    }
    draw(s);
    assert_int_equal(counted(s).sorted_quads, COUNT);
    assert_int_equal(counted(s).draw_calls, 1);
    draw(s);
    assert_int_equal(counted(s).sorted_quads + counted(s).uploaded_bytes, 0);

    vela_node_set_position(s->scene, last, (vela_vec3){1, 0, 0});
    vela_node_sprite(s->scene, last)->color = GREEN;
    draw(s);
    assert_color(s, 1, 0, 0, 1, 0);
    assert_int_equal(counted(s).sorted_quads, 0);
    assert_in_range(counted(s).uploaded_bytes, 1, 16384);

    vela_node_set_position(s->scene, parent, (vela_vec3){-2, 1, 0});
    draw(s);
    assert_color(s, -1, 1, 0, 1, 0);
    assert_int_equal(counted(s).sorted_quads, 0);
    assert_true(vela_node_set_enabled(s->scene, parent, false, NULL));
    draw(s);
    assert_int_equal(counted(s).quads, 0);
}

static void sprites_follow_their_nodes_and_hide_behind_solids(void **state)
{
    stage *s = *state;
    vela_sprite sprite = {
        {make_quarters(s), .pixelated = true}, .pixels_per_metre = 2, .pivot = {-0.5f, -0.5f}};
    vela_node node = add_sprite(s, (vela_vec3){0, 0, -1}, sprite);
    draw(s);
    assert_color(s, 0.2f, 0.8f, 1, 0, 0);
    assert_color(s, 0.8f, 0.2f, 1, 1, 1);
    assert_color(s, 1.1f, 0.2f, 0, 0, 0);
    vela_node_set_scale(s->scene, node, (vela_vec3){-2, 2, 1});
    draw(s);
    assert_color(s, -1.5f, 1.5f, 0, 1, 0);

    vela_node_rotate(s->scene, node, (vela_vec3){0, 1, 0}, VELA_PI / 2);
    draw(s);
    assert_color(s, -0.5f, 1.5f, 0, 0, 0);
    vela_node_sprite(s->scene, node)->billboard = true;
    show(s, square(), unlit(0.5f, 0.5f, 0.5f, 1));
    draw(s);
    assert_color(s, 0.5f, 1.5f, 1, 0, 0);
    assert_grey(s, 0.5f, 0.5f, 0.5f);

    vela_node_set_position(s->scene, node, (vela_vec3){NAN, 0, 0});
    add_sprite(s, (vela_vec3){-1.5f, -1.5f, 0}, (vela_sprite){.color = BLUE});
    draw(s);
    assert_color(s, 0.5f, 1.5f, 0, 0, 0);
    assert_color(s, -1.5f, -1.5f, 0, 0, 1);
}

static void a_sliced_sprite_keeps_its_borders(void **state)
{
    stage *s = *state;
    vela_asset stripes =
        make_texture(s, 3, 1, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255});
    vela_node node = add_sprite(
        s, (vela_vec3){0}, (vela_sprite){{stripes, .borders = {1, 0, 1, 0}}, .size = {3, 1}, 4});
    for (float half = 1.5f; half < 2.1f; half += 0.5f) {
        vela_node_sprite(s->scene, node)->size.x = 2 * half;
        draw(s);
        assert_color(s, 0.2f - half, 0, 1, 0, 0);
        assert_color(s, 0.3f - half, 0, 0, 1, 0);
        assert_color(s, half - 0.3f, 0, 0, 1, 0);
        assert_color(s, half - 0.2f, 0, 0, 0, 1);
    }
}

static void lights_match_a_plain_sum(void **state)
{
    stage *s = *state;
    enum {
        COUNT = 70
    };
    vela_light_2d lights[COUNT];
    vela_vec3 places[COUNT];
    vela_node nodes[COUNT];
    uint64_t random = 3;
    add_sprite(s, (vela_vec3){0, 0, -5}, (vela_sprite){.size = {4, 4}, .lit = true});
    draw(s);
    assert_grey(s, 0, 0, 0.1f);
    for (int i = 0; i < COUNT; i++) {
        lights[i] = (vela_light_2d){{random_between(&random, 0, 0.2f), 0.1f},
                                    random_between(&random, 0.3f, 1.5f),
                                    .outer_cone = i % 3 ? 0 : 1};
        nodes[i] = add_node(s, (vela_node_desc){0});
        assert_true(vela_node_set_light_2d(s->scene, nodes[i], &lights[i], NULL));
    }
    for (int frame = 0; frame < 2; frame++) {
        for (int i = 0; i < COUNT; i++) {
            places[i] = (vela_vec3){random_between(&random, -3, 3), random_between(&random, -3, 3)};
            vela_node_set_position(s->scene, nodes[i], places[i]);
        }
        draw(s);
        for (int i = 0; i < SIDE * SIDE; i++) {
            int row = i / SIDE;
            vela_vec3 at = {WORLD_X(i % SIDE), WORLD_Y(row)}, sum = {0.1f, 0.1f, 0.1f};
            for (int j = 0; j < COUNT; j++) {
                vela_vec3 way = vela_vec3_subtract(at, places[j]);
                float away = vela_vec3_length(way);
                float fade = fmaxf(1 - powf(away / lights[j].range, 2), 0);
                float cone = j % 3 ? 1 : fmaxf((way.x / away - cosf(1)) / (1 - cosf(1)), 0);
                sum = vela_vec3_add(sum, vela_vec3_scale(lights[j].color, fade * fade * cone));
            }
            assert_color(s, at.x, at.y, sum.x, sum.y, sum.z);
        }
    }
}

static void normal_maps_turn_and_flip_with_their_sprites(void **state)
{
    stage *s = *state;
    vela_asset white = make_texture(s, 1, 1, (uint8_t[]){255, 255, 255, 255});
    vela_asset rightwards = make_texture(s, 1, 1, (uint8_t[]){218, 128, 218, 255});
    vela_node node = add_sprite(
        s, (vela_vec3){0}, (vela_sprite){{white, .normals = rightwards}, .size = {1}, .lit = true});
    vela_node lamp = add_node(s, (vela_node_desc){.position = {50, 0, 0}});
    assert_true(vela_node_set_light_2d(s->scene, lamp,
                                       &(vela_light_2d){{0.5f, 0.5f, 0.5f}, 1e4f, 50}, NULL));
    draw(s);
    assert_grey(s, 0, 0, 0.6f);
    vela_node_sprite(s->scene, node)->image.flip_x = true;
    draw(s);
    assert_grey(s, 0, 0, 0.1f);
    vela_node_rotate(s->scene, node, (vela_vec3){0, 0, 1}, VELA_PI / 2);
    vela_node_set_position(s->scene, lamp, (vela_vec3){0, -50, 0});
    draw(s);
    assert_grey(s, 0, 0, 0.6f);
}

static void a_ui_camera_lies_over_the_world(void **state)
{
    stage *s = *state;
    s->view.tone_mapping = VELA_TONE_MAPPING_REINHARD;
    edit_camera(s)->layers = VELA_LAYER_DEFAULT;
    add_node(s, (vela_node_desc){.camera = &(vela_camera){.layers = 2,
                                                          .priority = 1,
                                                          VELA_CLEAR_DEPTH,
                                                          .design_size = {4, 4},
                                                          .no_post = true}});
    add_sprite(s, (vela_vec3){0}, (vela_sprite){.color = RED, .size = {3, 3}});
    vela_node icon = add_sprite(s, (vela_vec3){1, 1, -3}, (vela_sprite){.color = GREEN});
    assert_true(vela_node_set_layers(s->scene, icon, 2, NULL));
    draw(s);
    assert_color(s, 0, 0, 0.5f, 0, 0);
    assert_color(s, 1, 1, 0, 1, 0);
    assert_int_equal(counted(s).quads, 2);
}

static void a_sprite_shows_what_a_camera_drew(void **state)
{
    stage *s = *state;
    vela_asset target = vela_texture_create_target(s->assets, 8, 8, NULL);
    add_node(s,
             (vela_node_desc){.position = {0, 0, 5},
                              .camera = &(vela_camera){
                                  0, 1, .clear = VELA_CLEAR_COLOR, {0, 1, 0}, .target = target}});
    add_sprite(s, (vela_vec3){0}, (vela_sprite){{target}, .color = {1, 0.5f, 1, 1}, {2, 2}});
    for (int frame = 0; frame < 2; frame++) { /* That camera looks at the sprite, and skips it. */
        draw(s);
        assert_color(s, 0, 0, 0, 0.5f, 0);
    }
}

static void the_deferred_pipeline_draws_them_too(void **state)
{
    stage *s = *state;
    must(use_builtin_pipeline, "deferred");
    show(s, square(), matte(1));
    add_sprite(s, (vela_vec3){1, 0, -1}, (vela_sprite){.color = RED});
    vela_draw_rect(canvas_of(s), (vela_rect){14, 14, 2, 2}, GREEN);
    draw(s);
    assert_grey(s, 0.8f, 0, 0);
    assert_color(s, 1.2f, 0, 1, 0, 0);
    assert_pixel(s, 15, 15, 0, 1, 0);
}

static void bad_components_are_refused(void **state)
{
    stage *s = *state;
    vela_error error = {0};
    vela_node node = add_node(s, (vela_node_desc){0});
    assert_false(vela_node_set_sprite(s->scene, node, &(vela_sprite){.size = {NAN}}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "finite");
    assert_false(
        vela_node_set_sprite(s->scene, node, &(vela_sprite){{make_mesh(s, square())}}, &error));
    assert_error(error, VELA_ERROR_HANDLE, "neither");
    assert_false(vela_node_set_light_2d(s->scene, node, &(vela_light_2d){.range = -1}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "negative");
    assert_null(vela_node_sprite(s->scene, node));

    add_sprite(s, (vela_vec3){0}, (vela_sprite){0});
    for (int i = 0; i <= VELA_MAX_2D_LIGHTS; i++) {
        node = add_node(s, (vela_node_desc){0});
        assert_true(vela_node_set_light_2d(s->scene, node, &(vela_light_2d){{1}}, NULL));
    }
    assert_frame_fails(s, VELA_ERROR_LIMIT, "2D lights");
    assert_true(vela_node_set_enabled(s->scene, node, false, NULL));
    draw(s);
    assert_grey(s, 0, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(random_edits_match_a_painter),
        picture_test(a_frame_costs_what_changed),
        picture_test(sprites_follow_their_nodes_and_hide_behind_solids),
        picture_test(a_sliced_sprite_keeps_its_borders),
        picture_test(lights_match_a_plain_sum),
        picture_test(normal_maps_turn_and_flip_with_their_sprites),
        picture_test(a_ui_camera_lies_over_the_world),
        picture_test(a_sprite_shows_what_a_camera_drew),
        picture_test(the_deferred_pipeline_draws_them_too),
        picture_test(bad_components_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
