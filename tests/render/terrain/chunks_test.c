#include "tests/render/stage.h"

#include <math.h>
#include <vela/effect.h>
#include <vela/loading.h>
#include <vela/space.h>
#include <vela/terrain.h>

enum {
    WIDTH = 400,
    DEPTH = 257,
    PICTURE = 256,
};

static uint8_t picture[PICTURE][PICTURE][4];

static vela_asset make_heights(stage *s, float (*height)(float x, float z))
{
    static uint16_t map[DEPTH][WIDTH][4];
    for (int z = 0; z < DEPTH; z++)
        for (int x = 0; x < WIDTH; x++)
            map[z][x][0] =
                (uint16_t)(65535 * height((float)x / (WIDTH - 1), (float)z / (DEPTH - 1)));
    return vela_texture_create(s->assets, &(vela_texture){WIDTH, DEPTH, VELA_PIXELS_RGBA16, map},
                               NULL);
}

static float hills(float x, float z)
{
    return 0.5f + 0.3f * sinf(19 * x) * cosf(13 * z) + 0.1f * x * x * sinf(170 * x + 130 * z);
}

/* Level, then a slope of 45 degrees in a terrain of 4 by 1 by 4 metres, then level again. */
static float terrace(float x, float z)
{
    (void)z;
    return fminf(fmaxf(4 * x - 1.5f, 0), 1);
}

static vela_node add_terrain(stage *s, vela_terrain terrain)
{
    vela_node node = add_node(s, (vela_node_desc){0});
    assert_true(vela_node_set_terrain(s->scene, node, &terrain, NULL));
    return node;
}

static void look(stage *s, vela_camera camera, vela_vec3 from, vela_vec3 direction)
{
    vela_vec3 up =
        direction.x == 0 && direction.z == 0 ? (vela_vec3){0, 0, -1} : (vela_vec3){0, 1, 0};
    vela_node_destroy(s->scene, s->view.camera, NULL);
    s->view.camera = add_node(s, (vela_node_desc){.position = from,
                                                  .rotation = vela_quat_look(direction, up),
                                                  .camera = &camera});
    s->view.ambient.color = (vela_vec3){1, 1, 1};
    s->view.complete = true;
}

static void draw_large(stage *s)
{
    s->view.width = s->view.height = PICTURE;
    vela_error error = {0};
    try_to_draw(s, &error); /* It has no room for this picture. */
    must(read_pixels, picture, sizeof picture);
}

static uint32_t count_chunks(const stage *s)
{
    return vela_component_count(vela_scene_graph(s->scene), vela_scene_builtins(s->scene)->mesh);
}

/* Seen from above, the sky is one stretch at the top of each column, so a gap below it is a crack.
 */
static void chunks_of_different_sizes_leave_no_cracks(void **state)
{
    stage *s = *state;
    vela_terrain terrain = {make_heights(s, hills),
                            {400, 40, 256},
                            .layers[0].material = make_material(s, matte(1)),
                            .pixel_error = 25};
    vela_node node = add_terrain(s, terrain);
    uint64_t random = 1;
    for (int round = 0; round < 12; round++) {
        float x = random_between(&random, -80, 80), z = random_between(&random, -40, 40);
        float angle = random_between(&random, 0, 2 * VELA_PI);
        vela_vec3 eye = {x, vela_terrain_height(s->scene, node, x, z) + 12, z};
        look(s, (vela_camera){0}, eye, (vela_vec3){cosf(angle), -0.6f, sinf(angle)});
        draw_large(s);
        assert_in_range(count_chunks(s), 8, 90); /* Of 104 at full detail. */
        for (int column = 0; column < PICTURE; column++)
            for (int row = 1; row < PICTURE; row++)
                if (picture[row - 1][column][0] && !picture[row][column][0])
                    fail_msg("round %d: a crack at %d, %d", round, column, row);
        assert_true(picture[PICTURE - 1][PICTURE / 2][0]);
    }
}

static int skyline(int column)
{
    int row = 0;
    while (row < PICTURE && !picture[row][column][0])
        row++;
    return row;
}

static void the_skyline_is_within_a_pixel_of_full_detail(void **state)
{
    stage *s = *state;
    vela_terrain terrain = {make_heights(s, hills), {400, 40, 256}};
    s->view.full_detail = true;
    vela_node node = add_terrain(s, terrain);
    look(s, (vela_camera){0}, (vela_vec3){-330, 45, 20}, (vela_vec3){1, 0, 0});
    draw_large(s);
    int full[PICTURE];
    for (int column = 0; column < PICTURE; column++)
        full[column] = skyline(column);
    assert_int_equal(count_chunks(s), 13 * 8);
    assert_in_range(full[PICTURE / 2], PICTURE / 2, PICTURE * 3 / 4);

    s->view.full_detail = false;
    draw_large(s);
    assert_in_range(count_chunks(s), 2, 13 * 8 / 2);
    for (int column = 0; column < PICTURE; column++)
        assert_in_range(skyline(column), full[column] - 1, full[column] + 1);

    long allocations = s->memory.allocations;
    vela_node first = vela_vertex_first_child(vela_scene_graph(s->scene), node);
    draw_large(s);
    assert_int_equal(s->memory.allocations, allocations);
    assert_int_equal(vela_vertex_first_child(vela_scene_graph(s->scene), node).id, first.id);
}

static void the_pixel_error_defaults_to_that_of_the_view(void **state)
{
    stage *s = *state;
    vela_node node = add_terrain(s, (vela_terrain){make_heights(s, hills), {400, 40, 256}});
    look(s, (vela_camera){0}, (vela_vec3){0, 45, 20}, (vela_vec3){1, 0, 0});
    draw(s);
    uint32_t usual = count_chunks(s);
    s->view.detail_error = 1000;
    draw(s);
    assert_true(count_chunks(s) < usual);
    vela_node_terrain(s->scene, node)->pixel_error = 1;
    draw(s);
    assert_int_equal(count_chunks(s), usual);
}

/* A peak in the middle of each two cells by two. */
static float studs(float x, float z)
{
    return (float)(lroundf(x * (WIDTH - 1)) % 2 * (lroundf(z * (DEPTH - 1)) % 2));
}

static void a_vertex_in_each_cell_can_spare_a_split(void **state)
{
    stage *s = *state;
    s->view.full_detail = true;
    add_terrain(s, (vela_terrain){make_heights(s, studs), {WIDTH - 1, 2, DEPTH - 1}});
    /* Along Z, over four cells from a place between studs. */
    look(s, (vela_camera){0, 4}, (vela_vec3){2.5f, 1, 200}, (vela_vec3){0, -1e-5f, -1});
    draw_large(s);
    assert_int_equal(count_chunks(s), 7 * 4);
    for (int column = 8; column < PICTURE; column += 16) {
        int aside = abs(column % (PICTURE / 2) - PICTURE / 4);
        assert_in_range(skyline(column), PICTURE / 4 + 2 * aside - 2, PICTURE / 4 + 2 * aside + 2);
    }
}

/* Its folds are 8 m deep straight down, and under a metre across the surface. */
static float folded_cliff(float x, float z)
{
    return 0.01f + 0.98f * x + 0.001f * sinf(300 * z);
}

static void a_cliff_is_judged_across_its_surface(void **state)
{
    stage *s = *state;
    vela_terrain terrain = {make_heights(s, folded_cliff), {400, 4000, 256}};
    vela_node node = add_terrain(s, terrain);
    look(s, (vela_camera){0, 256}, (vela_vec3){-300, 2000, 0}, (vela_vec3){1, 0, 0});
    draw_large(s);
    assert_in_range(count_chunks(s), 1, 13 * 8 / 2);

    /* The same folds, on ground that is nearly level. */
    terrain.size.x = 400000;
    assert_true(vela_node_set_terrain(s->scene, node, &terrain, NULL));
    draw_large(s);
    assert_in_range(count_chunks(s), 13 * 8 / 2 + 1, 13 * 8);
}

static vela_asset colored(stage *s, float red, float green, float blue)
{
    vela_material material = matte(1);
    material.base_color = (vela_vec4){red, green, blue, 1};
    return make_material(s, material);
}

static void layers_follow_height_slope_and_paint(void **state)
{
    stage *s = *state;
    const uint8_t paint[4][4] = {{255, 255, 255}, {255, 255, 0}, {255, 255, 0}, {255, 255, 0}};
    vela_terrain terrain = {make_heights(s, terrace),
                            {4, 1, 4},
                            make_texture(s, 1, 4, paint[0]),
                            {{colored(s, 0, 1, 0)},
                             {colored(s, 1, 1, 1), .lowest = 0.8f},
                             {colored(s, 1, 0, 0), .steepness = 0.5f},
                             {colored(s, 0, 0, 1)}}};
    add_terrain(s, terrain);
    look(s, (vela_camera){0, 4}, (vela_vec3){0, 9, 0}, (vela_vec3){0, -1, 0});
    draw(s);
    assert_color(s, -1.5f, -1, 0, 1, 0);
    assert_color(s, 0, -1, 1, 0, 0);
    assert_color(s, 1.5f, -1, 1, 1, 1);
    assert_color(s, 0, 1.9f, 0, 0, 1);

    vela_material grey = matte(0.5f);
    assert_true(vela_material_replace(s->assets, terrain.layers[0].material, &grey, NULL));
    draw(s);
    assert_grey(s, -1.5f, -1, 0.5f);

    /* One repeat covers the terrain, and its top half is red. */
    const uint8_t halves[2][4] = {{255, 0, 0, 255}, {0, 0, 255, 255}};
    grey.slots[VELA_SLOT_BASE_COLOR].texture = make_texture(s, 1, 2, halves[0]);
    grey.slots[VELA_SLOT_BASE_COLOR].sampler.magnify = VELA_FILTER_NEAREST;
    assert_true(vela_material_replace(s->assets, terrain.layers[0].material, &grey, NULL));
    draw(s);
    assert_color(s, -1.5f, 0.3f, 0.5f, 0, 0);
    assert_color(s, -1.5f, -1, 0, 0, 0.5f);
}

/* A pixel covers several stripes, and many pixels lie at the edge of a triangle. */
static void a_tiled_map_fades_to_its_average(void **state)
{
    stage *s = *state;
    static uint8_t stripes[64 * 64][4];
    for (size_t i = 0; i < VELA_COUNT_OF(stripes); i++)
        memset(stripes[i], i % 2 ? 255 : 0, 3);
    vela_material striped = matte(1);
    striped.slots[VELA_SLOT_BASE_COLOR].texture = make_texture(s, 64, 64, stripes[0]);
    add_terrain(s, (vela_terrain){make_heights(s, hills),
                                  {400, 40, 400},
                                  .layers[0] = {make_material(s, striped), .tile_size = 40}});
    look(s, (vela_camera){0, 380}, (vela_vec3){0, 90, 0}, (vela_vec3){0, -1, 0});
    draw_large(s);
    for (int i = 0; i < PICTURE; i++)
        assert_in_range(picture[i][i][0], 183, 192);
}

static void a_terrain_is_lit_by_its_slope_and_shades_itself(void **state)
{
    stage *s = *state;
    add_terrain(s, (vela_terrain){make_heights(s, terrace),
                                  {4, 1, 4},
                                  .layers[0].material = colored(s, 1, 1, 1)});
    look(s, (vela_camera){0, 4}, (vela_vec3){0, 9, 0}, (vela_vec3){0, -1, 0});
    s->view.ambient.color = (vela_vec3){0};
    vela_light sun = {VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, VELA_PI};
    vela_node light = add_light(s, sun, (vela_vec3){-1, 1, 0});
    draw(s);
    assert_grey(s, 0, 0, 1);
    assert_grey(s, -1.5f, 0, sqrtf(0.5f));
    vela_node_destroy(s->scene, light, NULL);
    add_light(s, sun, (vela_vec3){2, 1, 0});
    draw(s);
    assert_grey(s, -1, 0, 0);
    assert_grey(s, -1.9f, 0, sqrtf(0.2f));
}

static void chunks_follow_edits_and_stay_out_of_queries(void **state)
{
    stage *s = *state;
    vela_graph *graph = vela_scene_graph(s->scene);
    vela_node node = add_terrain(s, (vela_terrain){make_heights(s, hills),
                                                   {2, 1, 2},
                                                   .layers[0].material = colored(s, 1, 1, 1)});
    vela_node flag = add_node(s, (vela_node_desc){.parent = node});
    look(s, (vela_camera){0, 4}, (vela_vec3){0, 9, 0}, (vela_vec3){0, -1, 0});
    draw(s);
    uint32_t chunks = count_chunks(s);
    assert_grey(s, 0.5f, 0, 1);
    assert_grey(s, 1.5f, 0, 0);
    assert_int_equal(vela_space_find(vela_scene_space(s->scene, NULL, NULL),
                                     &(vela_region){.radius = 99}, NULL, 0),
                     1);

    vela_node twin = vela_vertex_clone(graph, node, (vela_node){0}, NULL);
    vela_node_set_position(s->scene, twin, (vela_vec3){2, 0, 0});
    vela_node_destroy(s->scene, vela_vertex_next_sibling(graph, flag), NULL);
    assert_true(vela_assets_update(s->assets, NULL));
    draw(s);
    assert_int_equal(count_chunks(s), 2 * chunks);
    assert_grey(s, 0.5f, 0, 1);
    assert_grey(s, 1.5f, 0, 1);

    assert_true(vela_node_set_terrain(s->scene, node, NULL, NULL));
    draw(s);
    assert_int_equal(count_chunks(s), chunks);
    assert_int_equal(vela_vertex_first_child(graph, node).id, flag.id);
    assert_grey(s, 0.5f, 0, 0);
}

static void a_node_is_culled_by_its_own_bounds(void **state)
{
    stage *s = *state;
    vela_node node = show(s, square(), unlit(1, 1, 1, 1));
    assert_true(vela_node_set_bounds(s->scene, node, &(vela_box){{5, 0, 0}, {6, 1, 0}}, NULL));
    draw(s);
    assert_grey(s, 0, 0, 0);
    vela_node_set_scale(s->scene, node, (vela_vec3){0.3f, 2, 2});
    draw(s);
    assert_grey(s, 0, 0, 1);
    vela_error error = {0};
    assert_false(vela_node_set_bounds(s->scene, node, &(vela_box){{0, 1, 0}}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(chunks_of_different_sizes_leave_no_cracks),
        picture_test(the_skyline_is_within_a_pixel_of_full_detail),
        picture_test(the_pixel_error_defaults_to_that_of_the_view),
        picture_test(a_vertex_in_each_cell_can_spare_a_split),
        picture_test(a_cliff_is_judged_across_its_surface),
        picture_test(layers_follow_height_slope_and_paint),
        picture_test(a_tiled_map_fades_to_its_average),
        picture_test(a_terrain_is_lit_by_its_slope_and_shades_itself),
        picture_test(chunks_follow_edits_and_stay_out_of_queries),
        picture_test(a_node_is_culled_by_its_own_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
