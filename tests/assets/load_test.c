/* Paths, UUIDs, parts and links, through an importer of the test's own. */
#include "tests/assets/fixture.h"

#include <sys/stat.h>
#include <unistd.h>
#include <vela/edge.h>
#include <vela/importer.h>
#include <vela/project.h>

/* Each line names a material part, or after '>' links the file's own material to a texture. */
static void *import_paints(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    char text[256];
    snprintf(text, sizeof text, "%.*s", (int)file->size, (const char *)file->bytes);
    vela_asset texture = {0};
    for (char *rest = text;;) {
        const char *line = strsep(&rest, "\n");
        vela_material *material = vela_import_allocate(import, 1, sizeof *material, error);
        if (!material)
            return NULL;
        *material = vela_material_default();
        material->slots[0].texture = texture;
        if (!line)
            return material;
        vela_asset made =
            line[0] == '>' ? texture = vela_import_link(import, VELA_ASSET_TEXTURE, line + 1, error)
                           : vela_import_add(import, VELA_ASSET_MATERIAL, line, material, error);
        if (!made.id)
            return NULL;
    }
}

static void write_paints(fixture *test, const char *name, const char *text)
{
    vela_importer importer = {"colors paints", VELA_ASSET_MATERIAL, import_paints};
    assert_true(vela_importer_register(test->assets, &importer, NULL));
    fixture_write(test, name, text, strlen(text));
}

static vela_asset try_load(fixture *test, const char *path)
{
    return vela_asset_load(test->assets, path, &test->error);
}

static void assert_path(fixture *test, vela_asset asset, const char *expected)
{
    char path[100];
    for (size_t size = 0; size < strlen(expected) + 3; size++) {
        memset(path, '!', sizeof path);
        assert_int_equal(vela_asset_path(test->assets, asset, path, size), strlen(expected));
        assert_int_equal(path[size], '!');
        assert_true(!size || (strlen(path) == VELA_MIN(size - 1, strlen(expected)) &&
                              strncmp(path, expected, size - 1) == 0));
    }
}

static void paths_and_uuids_lead_to_one_asset_without_loading(void **state)
{
    fixture *test = *state;
    write_paints(test, "a b/c#d[1].PAINTS", "x#y/z");
    assert_int_equal(vela_graph_vertex_count(vela_assets_graph(test->assets)), 0);
    vela_asset file = vela_asset_find(test->assets, "a b/./e/..//c#d[1].PAINTS", NULL);
    assert_path(test, file, "/a b/c#d[1].PAINTS");
    assert_path(test, vela_asset_find(test->assets, "/", NULL), "/");
    assert_int_equal(vela_asset_type_of(test->assets, file), VELA_ASSET_NONE);

    const char *path = "/a b/c#d[1].PAINTS#material/x#y/z";
    vela_asset part = vela_asset_find(test->assets, path, NULL);
    assert_int_equal(fixture_load(test, path).id, part.id);
    assert_path(test, part, path);
    assert_non_null(vela_asset_material(test->assets, file));
    vela_uuid uuid = vela_uuid_derive(vela_asset_uuid(test->assets, file), "material/x#y/z");
    assert_int_equal(vela_asset_find_uuid(test->assets, uuid, NULL).id, part.id);

    fixture_reopen(test, NULL);
    assert_false(vela_asset_find_uuid(test->assets, uuid, NULL).id);
    write_paints(test, "other.paints", "");
    part = fixture_load(test, path);
    assert_true(vela_uuid_equal(vela_asset_uuid(test->assets, part), uuid));
}

static void parts_keep_their_handles_when_the_file_changes(void **state)
{
    fixture *test = *state;
    write_paints(test, "a.paints", "Door\nGone\n\nDoor~2\nDoor\n");
    vela_asset file = fixture_load(test, "/a.paints");
    vela_asset door = fixture_load(test, "/a.paints#material/Door");
    vela_asset gone = fixture_load(test, "/a.paints#material/Gone");
    fixture_load(test, "/a.paints#material/Door~3");
    fixture_load(test, "/a.paints#material/unnamed~2");
    uint64_t revision = vela_asset_revision(test->assets, door);
    assert_false(vela_asset_unload(test->assets, door, NULL));
    assert_true(vela_asset_unload(test->assets, file, NULL));
    assert_null(vela_asset_material(test->assets, door));

    write_paints(test, "a.paints", "New\nDoor");
    assert_refused(test, try_load(test, "/a.paints#material/Gone"), VELA_ERROR_NOT_FOUND, "part");
    assert_null(vela_asset_material(test->assets, file));
    assert_int_equal(fixture_load(test, "/a.paints#material/Door").id, door.id);
    assert_true(vela_asset_revision(test->assets, door) > revision);
    assert_null(vela_asset_material(test->assets, gone));
}

static void a_linked_file_loads_once_however_it_is_spelled(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "Textures/Wood", 7);
    write_paints(test, "m/a.paints", ">..\\textures\\WOOD");
    write_paints(test, "m/b.paints", ">/Textures/Wood");
    vela_asset a = fixture_load(test, "/m/a.paints");
    vela_asset wood = vela_asset_material(test->assets, a)->slots[0].texture;
    uint64_t revision = vela_asset_revision(test->assets, wood);
    assert_path(test, wood, "/Textures/Wood");
    vela_asset b = fixture_load(test, "/m/b.paints");
    assert_int_equal(vela_asset_revision(test->assets, wood), revision);
    assert_true(vela_edge_exists(vela_assets_graph(test->assets), (vela_vertex){b.id},
                                 (vela_vertex){wood.id}, VELA_ASSET_USES));
    assert_true(vela_asset_unload(test->assets, a, NULL));
    assert_false(vela_asset_unload(test->assets, wood, &test->error));
    assert_error(test->error, VELA_ERROR_ARGUMENT, "/m/b.paints");

    fixture_write_png(test, "Textures/wood", 8);
    assert_refused(test, try_load(test, "/m/a.paints"), VELA_ERROR_NOT_FOUND, "letter case");
}

static void only_a_file_loaded_by_its_system_path_may_look_above_the_folder(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "x.png", 9);
    vela_assets_destroy(test->assets);
    test->assets =
        vela_assets_create(&(vela_assets_desc){.folder = fixture_path(test, "m/")}, NULL);
    assert_true(vela_default_importers_register(test->assets, NULL));
    write_paints(test, "m/a.paints", ">../x.png");
    assert_refused(test, try_load(test, "/a.paints"), VELA_ERROR_NOT_FOUND, "out of the asset");
    assert_refused(test, try_load(test, "/../x.png"), VELA_ERROR_NOT_FOUND, "out of the asset");

    vela_asset file = vela_asset_load_file(test->assets, fixture_path(test, "m/a.paints"), NULL);
    vela_asset texture = vela_asset_material(test->assets, file)->slots[0].texture;
    assert_int_equal(*(const uint8_t *)vela_asset_texture(test->assets, texture)->pixels, 9);
    char path[256];
    vela_asset_path(test->assets, file, path, sizeof path);
    assert_int_equal(fixture_load(test, path).id, file.id);
}

static void what_cannot_load_is_named(void **state)
{
    fixture *test = *state;
    write_paints(test, "d/self.paints", ">self.paints");
    write_paints(test, "d/a.paints", "A\n>bad.png");
    fixture_write(test, "d/bad.png", "no", 2);
    fixture_write(test, "d/a.psd", "", 0);
    assert_int_equal(mkfifo(fixture_path(test, "pipe.png"), 0600), 0);
    assert_refused(test, try_load(test, "/no.png"), VELA_ERROR_NOT_FOUND, "/no.png: no such file");
    assert_refused(test, try_load(test, "/d"), VELA_ERROR_ARGUMENT, "folder");
    assert_refused(test, try_load(test, "/d/a.psd"), VELA_ERROR_UNSUPPORTED, "gltf glb");
    assert_refused(test, try_load(test, "/pipe.png"), VELA_ERROR_IO, "not a regular file");
    assert_refused(test, try_load(test, "/d/self.paints"), VELA_ERROR_FORMAT, "is not a texture");
    assert_refused(test, try_load(test, "/d/a.paints"), VELA_ERROR_FORMAT,
                   "/d/a.paints: /d/bad.png: the image");
    vela_asset paints = vela_asset_find(test->assets, "/d/a.paints", NULL);
    assert_int_equal(vela_asset_type_of(test->assets, paints), VELA_ASSET_NONE);
    vela_assets_desc desc = {.folder = fixture_path(test, "absent")};
    assert_null(vela_assets_create(&desc, &test->error));
    assert_error(test->error, VELA_ERROR_NOT_FOUND, "absent");
}

static void a_scan_finds_the_tree_and_survives_a_loop(void **state)
{
    fixture *test = *state;
    fixture_write(test, "a/b/c.png", "", 0);
    fixture_write(test, ".git/config", "", 0);
    assert_int_equal(symlink("..", fixture_path(test, "a/loop")), 0);
    assert_int_equal(symlink("a/b/c.png", fixture_path(test, "link.png")), 0);
    for (int round = 0; round < 2; round++) {
        assert_true(vela_assets_scan(test->assets, &(vela_scan_desc){.links = true}, NULL));
        assert_int_equal(vela_graph_vertex_count(vela_assets_graph(test->assets)), 5);
    }
    char text[4096] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    assert_true(vela_assets_show_graph(test->assets, vela_graphviz_viewer(file), NULL));
    fclose(file);
    assert_non_null(strstr(text, "c.png"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(paths_and_uuids_lead_to_one_asset_without_loading),
        fixture_test(parts_keep_their_handles_when_the_file_changes),
        fixture_test(a_linked_file_loads_once_however_it_is_spelled),
        fixture_test(only_a_file_loaded_by_its_system_path_may_look_above_the_folder),
        fixture_test(what_cannot_load_is_named),
        fixture_test(a_scan_finds_the_tree_and_survives_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
