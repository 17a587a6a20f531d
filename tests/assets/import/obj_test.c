#include "tests/assets/import/models.h"

#include <vela/edge.h>
#include <vela/png.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define SIDECAR(settings) "guid: 0123456789abcdef0123456789abcdef\nvela:\n  version: 1\n  " settings

static const vela_mesh *load_mesh(fixture *test, const char *path)
{
    return vela_asset_mesh(test->assets, fixture_load(test, path));
}

/* Loads a triangle that has the material "Paint", with these statements. */
static const vela_material *load_paint(fixture *test, const char *statements)
{
    char library[400];
    snprintf(library, sizeof library, "newmtl Paint\n%s\n", statements);
    model_write_json(test, "art/m.mtl", library);
    model_write_json(test, "art/m.obj", "mtllib m.mtl\nusemtl Paint\n" CORNERS "f 1 2 3\n");
    fixture_reopen(test, NULL);
    test->warning[0] = 0;
    return vela_asset_material(test->assets, fixture_load(test, "/art/m.obj#material/Paint"));
}

static void text_is_read_as_people_save_it(void **state)
{
    fixture *test = *state;
    model_write_json(test, "Lib/my paints.mtl", "\xef\xbb\xbfnewmtl caf\xe9\r\tKD .5\r");
    model_write_json(
        test, "m.OBJ",
        "\xef\xbb\xbfv 0 0 0 0.5 1 0 1\r\n  v .5 0 0 1 1 1\r\n\tv 0 \\\r\n 2 0 1 1 1 # top\r\n"
        "v .5 2 0 1 1 1\r\nvt 0 .25\r\no Front \\door\r\nf 1/1 2/1 4/1 3/1 # a quad\r\n"
        "usemtl caf\xe9\r\nl -1 -2\r\nmtllib lib\\My Paints.mtl \r\n");
    const vela_mesh *door = load_mesh(test, "/m.OBJ#mesh/Front \\door");
    assert_int_equal(door->primitive_count, 2);
    const vela_primitive *quad = door->primitives, *line = quad + 1;
    assert_true(quad->vertex_count == 4 && quad->index_count == 6 && line->topology == VELA_LINES);
    assert_vec3(quad->bounds.max, 0.5f, 2, 0);
    assert_near(quad->uvs[0][0].y, 0.75);
    assert_near(quad->colors[0].x, 0.214041);
    assert_int_equal(quad->material.id, fixture_load(test, "/m.OBJ#material/default").id);
    assert_int_equal(line->material.id, fixture_load(test, "/m.OBJ#material/café").id);
    assert_near(vela_asset_material(test->assets, line->material)->base_color.z, 0.5);
    vela_vertex file = {fixture_load(test, "/m.OBJ").id};
    vela_vertex library = {vela_asset_find(test->assets, "/Lib/my paints.mtl", NULL).id};
    assert_true(vela_edge_exists(vela_assets_graph(test->assets), file, library, VELA_ASSET_READS));
}

static void smoothing_makes_normals(void **state)
{
    fixture *test = *state;
    model_write_json(test, "flat.obj", CORNERS "s off\nf 1 2 3\n");
    model_write_json(test, "round.obj", CORNERS "s 1\nf 1 2 3\n");
    assert_null(load_mesh(test, "/flat.obj#mesh/unnamed")->primitives->normals);
    assert_vec3(load_mesh(test, "/round.obj#mesh/unnamed")->primitives->normals[0], 0, 0, 1);
}

static void faults_are_named(void **state)
{
    static const char *const faults[][2] = {
        {"", "the file is empty"},
        {"hello\n", "it has no vertices"},
        {CORNERS "v 1 2\n", "line 4: \"v\" cannot have 2 numbers"},
        {"\nv 1 nan 3\n", "line 2: \"nan\" is not a number"},
        {CORNERS "f 1 2 0\n", "line 4: there is no vertex 0"},
        {CORNERS "f 1 2 4\n", "out of range"},
        {CORNERS "v 1e99 0 0\nf 1 2 4\n", "not a finite number"},
    };
    fixture *test = *state;
    for (size_t i = 0; i < VELA_COUNT_OF(faults); i++) {
        model_write_json(test, "m.obj", faults[i][0]);
        fixture_reopen(test, NULL);
        assert_refused(test, vela_asset_load(test->assets, "/m.obj", &test->error),
                       VELA_ERROR_FORMAT, faults[i][1]);
    }
}

static void phong_becomes_metallic_roughness(void **state)
{
    fixture *test = *state;
    const vela_material *paint = load_paint(test, "Kd 1 0 0\nKs .5 .5 .5\nNs 30\nd 1\nTr 1\nKe 2");
    assert_true(paint->metallic == 0 && paint->specular == 1 && paint->base_color.y == 0);
    assert_near(paint->roughness, 0.5);
    assert_int_equal(paint->alpha_mode, VELA_ALPHA_OPAQUE);
    assert_vec3(paint->emissive, 2, 2, 2);
    paint = load_paint(test, "Ks 1 1 1\nillum 1\nTr 0.25");
    assert_true(paint->specular == 0 && paint->base_color.w == 0.75f);
    paint = load_paint(test, "Pr 0.125\nPm 1");
    assert_true(paint->roughness == 0.125f && paint->metallic == 1);
    assert_near(load_paint(test, "# Blender 4.2 MTL File\nNs 360")->roughness, 0.4);
}

static void textures_are_found_where_artists_leave_them(void **state)
{
    static const char *const cases[][2] = {
        {"Maps\\OAK 100%20.PNG", "/art/maps/oak 100%20.png"},
        {"D:\\work\\game\\maps\\elm.png", "/art/maps/elm.png"},
        {"/home/artist/ash.png", "/art/ash.png"},
        {"../../../far/fir.png", "/textures/fir.png"},
        {"-s 2 4 -clamp on -o 0.5 \"yew.png\"", "/art/Textures/yew.png"},
    };
    fixture *test = *state;
    const vela_texture_slot *slot = NULL;
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        char statements[100];
        snprintf(statements, sizeof statements, "Kd 0 0 0\nmap_Kd %s", cases[i][0]);
        fixture_write_png(test, cases[i][1] + 1, 1);
        const vela_material *paint = load_paint(test, statements);
        slot = &paint->slots[VELA_SLOT_BASE_COLOR];
        assert_int_equal(slot->texture.id, fixture_load(test, cases[i][1]).id);
        assert_true(paint->base_color.x == 1 && !test->warning[0]);
    }
    assert_true(slot->scale.x == 2 && slot->offset.x == 0.5f && slot->offset.y == -3);
    assert_int_equal(slot->sampler.wrap_u, VELA_WRAP_CLAMP);
}

static void what_is_missing_or_outside_is_named_and_left_out(void **state)
{
    fixture *test = *state, *outside;
    assert_int_equal(fixture_set_up((void **)&outside), 0);
    fixture_write_png(outside, "private.png", 1);
    const char *starts[] = {"map_Kd ", "map_Kd ../../..", "map_d ../../.."};
    for (size_t i = 0; i < VELA_COUNT_OF(starts); i++) {
        char statements[400];
        snprintf(statements, sizeof statements, "Kd 0.25\n%s%s", starts[i], outside->path);
        const vela_material *paint = load_paint(test, statements);
        assert_true(!paint->slots[VELA_SLOT_BASE_COLOR].texture.id && paint->base_color.x == 0.25f);
        assert_non_null(strstr(test->warning, "private.png"));
    }
    assert_int_equal(fixture_tear_down((void **)&outside), 0);
    load_paint(test, "map_Kd wood.psd");
    assert_non_null(strstr(test->warning, "wood.psd: it is not a PNG"));
    model_write_json(test, "art/other.obj", "mtllib m.mtl\nusemtl Rust\n" CORNERS "f 1 2 3\n");
    fixture_load(test, "/art/other.obj");
    assert_non_null(strstr(test->warning, "\"Rust\" is in none of its libraries"));
    model_write_json(test, "alone.obj", "mtllib gone.mtl\n" CORNERS "f 1 2 3\n");
    fixture_load(test, "/alone.obj");
    assert_non_null(strstr(test->warning, "library is left out: gone.mtl"));
}

static const uint8_t *pixels_in(fixture *test, const vela_material *paint, vela_slot slot)
{
    return vela_asset_texture(test->assets, paint->slots[slot].texture)->pixels;
}

static void separate_maps_are_combined(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "art/a.png", 90);
    fixture_write_png(test, "art/b.png", 240);
    uint8_t ramp[4][4] = {
        {0, 0, 0, 255}, {0, 0, 0, 255}, {255, 255, 255, 255}, {255, 255, 255, 255}};
    vela_texture step = {4, 1, VELA_PIXELS_RGBA8, ramp};
    assert_true(vela_texture_write_png(&step, fixture_path(test, "art/step.png"), NULL));
    step = (vela_texture){1, 1, VELA_PIXELS_RGBA8, "\x80\x80\xff\xff"};
    assert_true(vela_texture_write_png(&step, fixture_path(test, "art/flat.png"), NULL));

    const vela_material *paint = load_paint(
        test, "map_Kd a.png\nmap_d step.png\nmap_Pm a.png\nmap_Pr b.png\nbump -bm 2 step.png");
    assert_int_equal(paint->alpha_mode, VELA_ALPHA_MASK);
    assert_memory_equal(pixels_in(test, paint, VELA_SLOT_BASE_COLOR) + 4, "\x5a\0\0\0\x5a\0\0\xff",
                        8);
    assert_memory_equal(pixels_in(test, paint, VELA_SLOT_METALLIC_ROUGHNESS), "\xff\x50\x1e", 3);
    const uint8_t *rising = pixels_in(test, paint, VELA_SLOT_NORMAL) + 4;
    assert_true(rising[0] < 127 && rising[1] == 128 && paint->normal_scale == 2);
    assert_true(fixture_load(test, "/art/m.obj#texture/a.png+step.png").id);

    paint = load_paint(test, "map_Bump flat.png");
    assert_int_equal(paint->slots[VELA_SLOT_NORMAL].texture.id,
                     fixture_load(test, "/art/flat.png").id);
}

static void settings_give_the_units_and_the_axis(void **state)
{
    fixture *test = *state;
    model_write_json(test, "m.obj", CORNERS "f 1 2 3\n");
    model_write_json(test, "m.obj.meta", SIDECAR("scale: 0.5\n  up: Z\n"));
    assert_vec3(load_mesh(test, "/m.obj#mesh/unnamed")->bounds.min, 0, 0, -0.5f);
    model_write_json(test, "m.obj.meta", SIDECAR("scale: big\n"));
    fixture_reopen(test, NULL);
    assert_refused(test, vela_asset_load(test->assets, "/m.obj", &test->error), VELA_ERROR_FORMAT,
                   "scale is \"big\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(text_is_read_as_people_save_it),
        fixture_test(smoothing_makes_normals),
        fixture_test(faults_are_named),
        fixture_test(phong_becomes_metallic_roughness),
        fixture_test(textures_are_found_where_artists_leave_them),
        fixture_test(what_is_missing_or_outside_is_named_and_left_out),
        fixture_test(separate_maps_are_combined),
        fixture_test(settings_give_the_units_and_the_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
