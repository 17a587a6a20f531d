/* Pictures of scenes that change, and what a frame may cost. */
#include "tests/render/stage.h"

#include <math.h>
#include <vela/loading.h>

enum {
    GRID = 16
};

static void a_mirrored_instance_shows_its_front(void **state)
{
    stage *s = *state;
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, VELA_PI}, (vela_vec3){0, 3, 4});
    for (int double_sided = 0; double_sided < 2; double_sided++) {
        vela_material material = matte(1);
        material.double_sided = double_sided;
        vela_node top = add_node(s, (vela_node_desc){0});
        vela_node_desc desc = {.parent = top,
                               .position = {1, 0, 0},
                               .mesh = make_mesh(s, square()),
                               .material = make_material(s, material)};
        add_node(s, desc);
        desc.position.y = 1;
        desc.parent = add_node(s, (vela_node_desc){.parent = top, .scale = {-1, 1, 1}});
        add_node(s, desc);
        for (int frame = 0; frame < 3; frame++) {
            float side = frame == 1 ? 1 : -1;
            vela_node_set_scale(s->scene, desc.parent, (vela_vec3){side, 1, 1});
            draw(s);
            assert_grey(s, 1, 0, 0.8f);
            assert_grey(s, side, 1, 0.8f);
        }
        vela_node_rotate(s->scene, desc.parent, (vela_vec3){0, 1, 0}, VELA_PI);
        draw(s);
        assert_grey(s, 1, 1, double_sided ? 0.8f : 0);
        vela_node_destroy(s->scene, top, NULL);
    }
}

static void glass_is_drawn_from_the_back_by_its_bounds(void **state)
{
    stage *s = *state;
    vela_asset meshes[] = {make_mesh(s, square()), make_mesh(s, square())};
    for (int in_vertices = 0; in_vertices < 2; in_vertices++) {
        vela_node top = add_node(s, (vela_node_desc){0});
        for (int pane = 2; pane >= 0; pane--) {
            vela_vec3 offset = {0, 0, (float)pane - 1}, positions[4];
            vela_primitive moved = square();
            for (int i = 0; i < 4; i++)
                positions[i] = vela_vec3_add(moved.positions[i], offset);
            moved.positions = positions;
            add_node(
                s, (vela_node_desc){
                       .parent = top,
                       .position = in_vertices ? (vela_vec3){0} : offset,
                       .mesh = in_vertices ? make_mesh(s, moved) : meshes[pane % 2],
                       .material = make_material(s, unlit(pane == 0, pane == 1, pane == 2, 0.5f))});
        }
        draw(s);
        assert_color(s, 0, 0, 0.125f, 0.25f, 0.5f);
        vela_node_destroy(s->scene, top, NULL);
    }
}

static void broken_transforms_are_skipped(void **state)
{
    stage *s = *state;
    vela_node_translate(s->scene, show(s, square(), unlit(0, 1, 0, 1)), (vela_vec3){0, 0, -1});
    vela_node node = show(s, square(), unlit(1, 0, 0, 1));
    const vela_transform broken[] = {{{NAN, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                     {{0, INFINITY, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                     {{0}, {0, 0, 0, 1}, {0, 0, 0}},
                                     {{0}, {0, 0, 0, 1}, {1, NAN, 1}}};
    for (size_t i = 0; i < VELA_COUNT_OF(broken); i++) {
        vela_node_set_transform(s->scene, node, &broken[i]);
        draw(s);
        assert_color(s, 0, 0, 0, 1, 0);
        assert_int_equal(vela_renderer_statistics(s->renderer).visible_objects, 1);
    }
    vela_node_set_transform(s->scene, node, &(vela_transform){{0}, {0, 0, 0, 1}, {1, 1, 1}});
    draw(s);
    assert_color(s, 0, 0, 1, 0, 0);
}

static void replaced_assets_show_in_the_next_frame(void **state)
{
    stage *s = *state;
    vela_material material = unlit(1, 1, 1, 1);
    vela_asset texture = make_texture(s, 1, 1, (uint8_t[]){255, 0, 0, 255});
    vela_primitive primitive = square();
    primitive.material = make_material(s, material);
    vela_asset mesh = make_mesh(s, primitive);
    vela_node node = add_node(s, (vela_node_desc){.mesh = mesh});
    draw(s);
    assert_grey(s, 0, 0, 1);

    material.slots[VELA_SLOT_BASE_COLOR].texture = texture;
    assert_true(vela_material_replace(s->assets, primitive.material, &material, NULL));
    draw(s);
    assert_color(s, 0, 0, 1, 0, 0);
    vela_texture green = {1, 2, VELA_PIXELS_RGBA8, (uint8_t[]){0, 255, 0, 255, 0, 255, 0, 255}};
    assert_true(vela_texture_replace(s->assets, texture, &green, NULL));
    material.base_color.y = 0.5f;
    assert_true(vela_material_replace(s->assets, primitive.material, &material, NULL));
    draw(s);
    assert_color(s, 0, 0, 0, 0.5f, 0);

    vela_primitive two[] = {primitive, primitive};
    two[1].positions = (vela_vec3[]){{1, 1, 0}, {2, 1, 0}, {2, 2, 0}, {1, 2, 0}};
    assert_true(vela_mesh_replace(s->assets, mesh, &(vela_mesh){two, 2}, NULL));
    draw(s);
    assert_color(s, 0, 0, 0, 0.5f, 0);
    assert_color(s, 1.5f, 1.5f, 0, 0.5f, 0);
    assert_true(vela_asset_release(s->assets, mesh, NULL));
    assert_true(vela_assets_update(s->assets, NULL));
    draw(s);
    assert_color(s, 0, 0, 0, 0.5f, 0);
    vela_node_destroy(s->scene, node, NULL);
    assert_true(vela_assets_update(s->assets, NULL));
    assert_true(vela_asset_unload(s->assets, primitive.material, NULL));
    assert_true(vela_asset_unload(s->assets, texture, NULL));
    draw(s);
    assert_grey(s, 0, 0, 0);
    assert_int_equal(vela_renderer_statistics(s->renderer).objects, 0);
}

static vela_vec3 cell_center(uint32_t cell)
{
    uint32_t column = cell % GRID, row = cell / GRID;
    return (vela_vec3){((float)column + 0.5f) * 4 / GRID - 2, ((float)row + 0.5f) * 4 / GRID - 2,
                       0};
}

/* Each tile has a mesh and a shade of its own. */
static void add_tiles(stage *s, vela_node *tiles, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        tiles[i] = show(s, square(), unlit((float)(i % 7 + 1) / 7, 0, 0, 1));
        vela_node_set_scale(s->scene, tiles[i], (vela_vec3){4.0f / GRID, 4.0f / GRID, 1});
        vela_node_set_position(s->scene, tiles[i], cell_center(i));
    }
}

static void scattered_moves_reach_the_picture_without_allocating(void **state)
{
    stage *s = *state;
    vela_node tiles[GRID * GRID];
    uint32_t at_cell[GRID * GRID];
    for (uint32_t i = 0; i < GRID * GRID; i++)
        at_cell[i] = i;
    add_tiles(s, tiles, GRID * GRID);
    uint64_t random = 1;
    long allocations = 0;
    for (int frame = 0; frame < 8; frame++) {
        for (int swap = 0; swap < 30; swap++) {
            uint32_t a = random_below(&random, GRID * GRID), b = random_below(&random, GRID * GRID);
            uint32_t tile = at_cell[a];
            at_cell[a] = at_cell[b];
            at_cell[b] = tile;
            vela_node_set_position(s->scene, tiles[at_cell[a]], cell_center(a));
            vela_node_set_position(s->scene, tiles[at_cell[b]], cell_center(b));
        }
        draw(s);
        for (uint32_t cell = 0; cell < GRID * GRID; cell++)
            assert_color(s, cell_center(cell).x, cell_center(cell).y,
                         (float)(at_cell[cell] % 7 + 1) / 7, 0, 0);
        if (frame == 1)
            allocations = s->memory.allocations;
    }
    assert_int_equal(s->memory.allocations, allocations);
    vela_render_statistics statistics = vela_renderer_statistics(s->renderer);
    assert_int_equal(statistics.draw_calls, 1);
    assert_int_equal(statistics.triangles, 2 * GRID * GRID);
}

static void more_moves_than_one_dispatch_takes_all_arrive(void **state)
{
    stage *s = *state;
    enum {
        COUNT = 140000
    };
    vela_node mover = add_node(s, (vela_node_desc){.position = {0, 100, 0}});
    vela_node_desc desc = {.position = {50, 0, 0},
                           .mesh = make_mesh(s, square()),
                           .material = make_material(s, unlit(1, 1, 1, 1))};
    /* One in a hundred stays, so that every run is short. Only three will come into view. */
    for (uint32_t i = 0, shown = 0; i < COUNT; i++) {
        desc.parent = i % 100 ? mover : (vela_node){0};
        desc.position.x = i == 1 || i == COUNT / 2 + 1 || i == COUNT - 1 ? (float)shown++ - 1 : 50;
        add_node(s, desc);
    }
    draw(s);
    assert_grey(s, 0, 0, 0);
    vela_node_set_position(s->scene, mover, (vela_vec3){0});
    draw(s);
    for (int x = -1; x <= 1; x++)
        assert_grey(s, (float)x, 0, 1);
}

static void buffers_keep_their_contents_as_they_grow(void **state)
{
    stage *s = *state;
    vela_node tiles[GRID * GRID / 2];
    show(s, square(), unlit(0, 1, 0, 1));
    draw(s);
    add_tiles(s, tiles, VELA_COUNT_OF(tiles));
    draw(s);
    assert_color(s, 0.5f, 0.5f, 0, 1, 0);
    assert_color(s, -1.9f, -1.9f, 1.0f / 7, 0, 0);
}

static void a_frame_after_one_that_ran_out_of_memory_is_whole(void **state)
{
    stage *s = *state;
    vela_material material = unlit(1, 1, 1, 0.5f);
    material.slots[VELA_SLOT_BASE_COLOR].texture =
        make_texture(s, 1, 1, (uint8_t[]){0, 255, 0, 255});
    show(s, square(), material);
    /* Each try makes a sky, so the later ones are spread out. */
    for (long fail_at = 1, failed = true; failed; fail_at += 1 + fail_at / 16) {
        vela_renderer_destroy(s->renderer);
        assert_int_equal(s->memory.live_blocks, 0);
        s->memory = (test_memory){.fail_at = fail_at};
        vela_error error = {0};
        s->renderer = make_renderer(s, &error);
        failed = !s->renderer || !try_to_draw(s, &error);
        assert_int_equal(error.code, failed ? VELA_ERROR_MEMORY : VELA_OK);
        if (s->renderer) {
            s->memory.fail_at = 0;
            draw(s);
            assert_color(s, 0, 0, 0, 0.5f, 0);
        }
    }
}

static void each_graph_can_be_drawn(void **state)
{
    stage *s = *state;
    show(s, square(), unlit(1, 1, 1, 0.5f));
    draw(s);
    const char *const cases[][2] = {{"render-queue", "objects: 1"},
                                    {"shader", "cover_partly"},
                                    {"render-dependency", "draws /blend"},
                                    {"sparrow", NULL}};
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        char text[8192] = "";
        FILE *file = fmemopen(text, sizeof text, "w");
        vela_error error = {0};
        bool written =
            vela_renderer_show_graph(s->renderer, cases[i][0], vela_graphviz_viewer(file), &error);
        fclose(file);
        if (cases[i][1])
            assert_true(written && strstr(text, cases[i][1]));
        else
            assert_error(error, VELA_ERROR_NOT_FOUND, "sparrow");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(a_mirrored_instance_shows_its_front),
        picture_test(glass_is_drawn_from_the_back_by_its_bounds),
        picture_test(broken_transforms_are_skipped),
        picture_test(replaced_assets_show_in_the_next_frame),
        picture_test(scattered_moves_reach_the_picture_without_allocating),
        picture_test(more_moves_than_one_dispatch_takes_all_arrive),
        picture_test(buffers_keep_their_contents_as_they_grow),
        picture_test(a_frame_after_one_that_ran_out_of_memory_is_whole),
        picture_test(each_graph_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
