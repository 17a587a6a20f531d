/* A terrain from a 16-bit PNG: reloaded, packed and saved. */
#include <spng.h>
#include <vela/cook.h>
#include <vela/loading.h>
#include <vela/project.h>
#include <vela/space.h>
#include <vela/terrain.h>
#include <vela/usd_scene.h>

#include "tests/assets/fixture.h"
#include "tests/render/stage.h"

enum {
    WIDTH = 131,
    DEPTH = 70,
};

typedef struct project {
    stage *s;
    fixture *files;
} project;

/* Its steps are finer than 8 bits can hold. */
static uint16_t ramp(uint32_t x, uint32_t z, uint32_t base)
{
    return (uint16_t)(base + 37 * x + 3 * z + x * z % 5 * 400);
}

static void write_map(const project *p, uint32_t width, uint32_t depth, uint32_t base)
{
    static uint16_t greys[WIDTH * DEPTH];
    for (uint32_t i = 0; i < width * depth; i++)
        greys[i] = ramp(i % width, i / width, base);
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(png, &(struct spng_ihdr){width, depth, 16, SPNG_COLOR_TYPE_GRAYSCALE});
    int status = spng_encode_image(png, greys, sizeof *greys * width * depth, SPNG_FMT_PNG,
                                   SPNG_ENCODE_FINALIZE);
    assert_int_equal(status, 0);
    size_t size;
    void *bytes = spng_get_png_buffer(png, &size, &status);
    fixture_write(p->files, "island.png", bytes, size);
    free(bytes);
    spng_ctx_free(png);
}

static int start(void **state)
{
    project *p = *state = calloc(1, sizeof *p);
    assert_non_null(p);
    if (fixture_set_up((void **)&p->files) || start_stage((void **)&p->s))
        return 1;
    write_map(p, WIDTH, DEPTH, 10000);
    p->s->view.ambient.color = (vela_vec3){1, 1, 1};
    p->s->view.complete = true;
    return !vela_default_importers_register(p->s->assets, NULL);
}

static int end(void **state)
{
    project *p = *state;
    int failed = end_stage((void **)&p->s) || fixture_tear_down((void **)&p->files);
    free(p);
    return failed;
}

/* The camera sees it from the side, as a line, unless it is tilted. It is 4 metres each way. */
static vela_node add_island(stage *s, const char *mount)
{
    assert_true(vela_assets_mount(s->assets, mount, NULL));
    vela_node node = add_node(
        s, (vela_node_desc){"Land", .rotation = vela_quat_axis_angle((vela_vec3){1, 0, 0}, 0.3f)});
    vela_terrain terrain = {
        vela_asset_request(s->assets, "/island.png", 0, NULL),
        {4, 2, 4},
        .layers = {{make_material(s, matte(1))}, {make_material(s, matte(0.2f)), .lowest = 1}},
        .pixel_error = 0.01f};
    assert_true(vela_node_set_terrain(s->scene, node, &terrain, NULL));
    draw(s);
    assert_grey(s, 0, 0.3f, 0);
    assert_true(vela_asset_wait(s->assets, terrain.heights, NULL));
    draw(s);
    return node;
}

static void assert_ground(stage *s, vela_node node, uint32_t width, uint32_t depth, uint32_t base)
{
    const vela_space *space = vela_scene_space(s->scene, s->jobs, NULL);
    vela_affine world = vela_node_world(s->scene, node);
    for (uint32_t z = 1; z + 1 < depth; z += 7)
        for (uint32_t x = 1; x + 1 < width; x += 11) {
            vela_vec3 point =
                vela_affine_point(&world, (vela_vec3){4 * (float)x / (float)(width - 1) - 2,
                                                      2 * (float)ramp(x, z, base) / 65535,
                                                      4 * (float)z / (float)(depth - 1) - 2});
            vela_vec3 up = vela_affine_column(&world, 1), above = vela_vec3_add(point, up);
            vela_ground ground;
            assert_true(vela_terrain_ground(s->scene, node, above, &ground));
            assert_vec3(ground.point, point.x, point.y, point.z);
            vela_hit hit = vela_space_cast(space, &(vela_ray){above, vela_vec3_scale(up, -1)});
            assert_int_equal(hit.node.id, node.id);
            assert_near(hit.distance, 1);
        }
}

static void reload(stage *s)
{
    vela_asset map = vela_asset_request(s->assets, "/island.png", 0, NULL);
    assert_true(vela_asset_reload(s->assets, map, NULL));
    vela_asset_wait(s->assets, map, NULL);
    draw(s);
}

static void a_terrain_follows_its_file(void **state)
{
    project *p = *state;
    stage *s = p->s;
    vela_node node = add_island(s, p->files->folder);
    assert_ground(s, node, WIDTH, DEPTH, 10000);
    assert_grey(s, 0, 0.3f, 1);
    assert_grey(s, 0, 1.6f, 0);

    for (int damaged = 0; damaged < 2; damaged++) {
        if (damaged)
            fixture_write(p->files, "island.png", "\x89PNG\r\n\x1a\n", 8);
        else
            write_map(p, 40, 67, 50000);
        reload(s);
        assert_ground(s, node, 40, 67, 50000);
        assert_grey(s, 0, 0.3f, 0);
        assert_grey(s, 0, 1.6f, 0.2f);
    }

    write_map(p, 1, 1, 0);
    reload(s);
    assert_true(isnan(vela_terrain_height(s->scene, node, 0, 0)));
    assert_grey(s, 0, 1.6f, 0);
    write_map(p, WIDTH, DEPTH, 10000);
    reload(s);
    assert_grey(s, 0, 0.3f, 1);
}

static void a_pack_keeps_all_sixteen_bits(void **state)
{
    project *p = *state;
    const char *pack = fixture_path(p->files, ".game.pack");
    assert_true(vela_cook(p->files->assets, &(vela_cook_desc){pack}, NULL, NULL));
    assert_ground(p->s, add_island(p->s, pack), WIDTH, DEPTH, 10000);
    assert_grey(p->s, 0, 0.3f, 1);
}

static void a_save_holds_the_terrain_and_not_its_chunks(void **state)
{
    project *p = *state;
    stage *s = p->s;
    vela_graph *graph = vela_scene_graph(s->scene);
    vela_node node = add_island(s, p->files->folder);
    add_node(s, (vela_node_desc){"Flag", node});
    uint32_t drawn = vela_graph_vertex_count(graph);
    assert_true(drawn > 15);
    uint8_t before[sizeof s->pixels];
    memcpy(before, s->pixels, sizeof before);

    const char *file = fixture_path(p->files, "save.usda");
    vela_error error = {0};
    bool saved = vela_scene_save(s->scene, (vela_node){0}, file, &error);
    vela_graph_clear(graph);
    assert_true(vela_scene_update(s->scene, NULL, NULL));
    if (!saved || !vela_scene_load(s->scene, file, (vela_node){0}, &error))
        fail_msg("%s", error.message);
    assert_int_equal(vela_graph_vertex_count(graph), 3);
    assert_true(vela_scene_find(s->scene, "/Land/Flag").id);
    node = vela_scene_find(s->scene, "/Land");
    assert_true(isfinite(vela_terrain_height(s->scene, node, 0, 0)));
    assert_ground(s, node, WIDTH, DEPTH, 10000);

    s->view.camera = vela_scene_find(s->scene, "/Camera");
    assert_true(vela_assets_update(s->assets, NULL));
    draw(s);
    assert_picture_near(s, before, 0);
    assert_int_equal(vela_graph_vertex_count(graph), drawn);
}

static void a_faulty_terrain_in_a_layer_is_named_once(void **state)
{
    fixture *test = *state;
    static const char layer[] = "#usda 1.0\ndef Xform \"Land\" {\n"
                                "float3 vela:terrain:size = (5, 0, 5)\n}\n";
    fixture_write(test, "flat.usda", layer, strlen(layer));
    vela_scene *scene = vela_scene_create(&(vela_scene_desc){test->assets}, NULL);
    assert_true(vela_scene_load(scene, fixture_path(test, "flat.usda"), (vela_node){0}, NULL));
    assert_non_null(strstr(test->warning, "/Land: a terrain's size"));
    test->warning[0] = 0;
    assert_true(vela_scene_update(scene, NULL, NULL));
    assert_string_equal(test->warning, "");
    vela_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_terrain_follows_its_file, start, end),
        cmocka_unit_test_setup_teardown(a_pack_keeps_all_sixteen_bits, start, end),
        cmocka_unit_test_setup_teardown(a_save_holds_the_terrain_and_not_its_chunks, start, end),
        fixture_test(a_faulty_terrain_in_a_layer_is_named_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
