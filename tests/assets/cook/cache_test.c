/* What is cooked again, and when; and that the bytes come out the same regardless. */
#include "tests/assets/cook/cooking.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vela/importer.h>

static void write_buffer(fixture *test, float x)
{
    fixture_write(test, "ship/hull.bin", (float[9]){x, 0, 0, 0, 1}, sizeof(float[9]));
}

/* `slot` is "emissiveTexture" or "normalTexture". */
static void write_model(fixture *test, const char *slot, const char *buffer, const char *image)
{
    char json[1024];
    snprintf(json, sizeof json,
             "{'asset':{'version':'2.0'},'buffers':[{'uri':'%s','byteLength':36}],"
             "'bufferViews':[{'buffer':0,'byteLength':36}],'images':[{'uri':'%s'}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3}],"
             "'textures':[{'source':0}],'materials':[{'name':'Paint','%s':{'index':0}}],'meshes':"
             "[{'name':'Hull','primitives':[{'material':0,'attributes':{'POSITION':0}}]}]}",
             buffer, image, slot);
    model_write_json(test, "ship/ship.gltf", json);
}

static void write_ship(fixture *test)
{
    write_model(test, "emissiveTexture", "hull.bin", "../paint.png");
    write_buffer(test, 1);
    fixture_write_png(test, "paint.png", 10);
    fixture_write_png(test, "other.png", 20);
}

static void assert_ship(fixture *test, float x, int red)
{
    vela_assets *packed = open_pack(test, PACK);
    const vela_mesh *hull = vela_asset_mesh(packed, must_load(packed, "/ship/ship.gltf#mesh/Hull"));
    const vela_material *paint = vela_asset_material(packed, hull->primitives->material);
    const vela_texture *image =
        vela_asset_texture(packed, paint->slots[VELA_SLOT_EMISSIVE].texture);
    assert_near(hull->bounds.max.x, x);
    assert_int_equal(*(const uint8_t *)image->pixels, red);
    vela_assets_destroy(packed);
}

static void a_side_file_rebuilds_just_what_depends_on_it(void **state)
{
    fixture *test = *state;
    write_ship(test);
    assert_cooks(test, 3, 0);
    assert_cooks(test, 0, 3);
    write_buffer(test, 2);
    assert_cooks(test, 1, 2);
    assert_ship(test, 2, 10);
    fixture_write_png(test, "paint.png", 11);
    assert_cooks(test, 1, 2);
    write_buffer(test, 1); /* As on going back to another branch. */
    assert_cooks(test, 0, 3);

    remove_tree(test, "ship/hull.bin");
    vela_cook_counts counts;
    assert_false(
        vela_cook(test->assets, &(vela_cook_desc){fixture_path(test, PACK)}, &counts, NULL));
    assert_true(counts.failed == 1 && counts.cooked + counts.cached == 2);
    remove_tree(test, "ship");
    remove_tree(test, "paint.png");
    assert_ship(test, 1, 11);
}

static void *import_blank(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user, (void)file;
    vela_material *material = vela_import_allocate(import, 1, sizeof *material, error);
    if (material) {
        *material = vela_material_default();
        material->unlit = vela_import_read(import, "optional.side", NULL);
    }
    return material;
}

static void *import_through_link(void *user, vela_import *import, vela_source *file,
                                 vela_error *error)
{
    vela_import_read(import, "link/optional.side", NULL);
    return import_blank(user, import, file, error);
}

static void register_blank(fixture *test, uint32_t version)
{
    vela_importer importer = {"blank", VELA_ASSET_MATERIAL, import_blank, .version = version};
    assert_true(vela_importer_register(test->assets, &importer, NULL));
}

static void the_key_holds_use_settings_version_and_what_was_missing(void **state)
{
    fixture *test = *state;
    write_ship(test);
    fixture_write(test, "a.blank", "", 0);
    register_blank(test, 1);
    assert_cooks(test, 4, 0);
    write_model(test, "normalTexture", "hull.bin", "../paint.png");
    assert_cooks(test, 2, 2);
    write_sidecar(test, "other.png", 1, "use: normal");
    assert_cooks(test, 1, 3);
    write_sidecar(test, "paint.png", 2, ""); /* The model links to it by UUID. */
    assert_cooks(test, 1, 3);
    register_blank(test, 2);
    assert_cooks(test, 1, 3);
    fixture_write(test, "optional.side", "", 0);
    assert_cooks(test, 1, 3);
}

static void point_link(fixture *test, const char *name, const char *target)
{
    unlink(fixture_path(test, name));
    assert_int_equal(symlink(target, fixture_path(test, name)), 0);
}

static void a_link_to_a_folder_that_is_pointed_elsewhere_is_followed(void **state)
{
    fixture *test = *state;
    write_model(test, "emissiveTexture", "../mesh/hull.bin", "../look/paint.png");
    for (int i = 1; i <= 2; i++) {
        fixture_write(test, i == 1 ? "one/hull.bin" : "two/hull.bin", (float[9]){(float)i}, 36);
        fixture_write_png(test, i == 1 ? "one/paint.png" : "two/paint.png", (uint8_t)i);
    }
    point_link(test, "mesh", "one");
    point_link(test, "look", "one");
    assert_cooks(test, 3, 0);
    assert_cooks(test, 0, 3);
    assert_ship(test, 1, 1);
    point_link(test, "mesh", "two");
    assert_cooks(test, 1, 2);
    assert_ship(test, 2, 1);
    point_link(test, "look", "two");
    cook_into(test, PACK);
    assert_ship(test, 2, 2);
    remove_tree(test, "look");
    fixture_write_png(test, "look/paint.png", 3);
    cook_into(test, PACK);
    assert_ship(test, 2, 3);
}

static void a_missing_file_is_noticed_when_a_link_brings_it(void **state)
{
    fixture *test = *state;
    fixture_write(test, "a.blank", "", 0);
    fixture_write(test, "full/optional.side", "", 0);
    fixture_write(test, "empty/other.side", "", 0);
    vela_importer importer = {"blank", VELA_ASSET_MATERIAL, import_through_link};
    assert_true(vela_importer_register(test->assets, &importer, NULL));
    point_link(test, "link", "empty");
    assert_cooks(test, 1, 0);
    point_link(test, "link", "full");
    assert_cooks(test, 1, 0);
}

static void a_file_that_moves_is_not_cooked_again(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "a.png", 1);
    assert_cooks(test, 1, 0);
    remove_tree(test, "a.png");
    fixture_write_png(test, "moved/b.png", 1);
    assert_cooks(test, 0, 1);
    vela_assets *packed = open_pack(test, PACK);
    must_load(packed, "/moved/b.png");
    assert_false(vela_asset_load(packed, "/a.png", NULL).id);
    vela_assets_destroy(packed);
}

static void assert_pack_is(fixture *test, const vela_text *expected)
{
    vela_text pack = read_file(test, PACK);
    assert_int_equal(pack.length, expected->length);
    assert_memory_equal(pack.bytes, expected->bytes, pack.length);
    vela_text_free(&pack);
}

/* Fills each new block with other rubbish. */
static void *reallocate_dirty(void *user, void *block, size_t size)
{
    if (!size) {
        free(block);
        return NULL;
    }
    void *moved = realloc(block, size);
    return moved && !block ? memset(moved, ++*(atomic_int *)user, size) : moved;
}

static void bytes_depend_on_no_worker_count_place_or_memory(void **state)
{
    fixture *test = *state;
    write_ship(test);
    write_everything(test);
    cook_into(test, PACK);
    vela_text expected = read_file(test, PACK);
    for (int workers = 1; workers < 8; workers *= 3) {
        atomic_int rubbish = 0;
        fixture *other;
        fixture_set_up((void **)&other);
        write_everything(other);
        write_ship(other);
        vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){workers}, NULL);
        vela_assets_destroy(other->assets);
        other->assets = vela_assets_create(
            &(vela_assets_desc){other->folder, jobs, {reallocate_dirty, &rubbish}}, NULL);
        assert_true(vela_default_importers_register(other->assets, NULL));
        assert_cooks(other, 5, 0);
        assert_pack_is(other, &expected);
        assert_int_equal(fixture_tear_down((void **)&other), 0);
        vela_jobs_destroy(jobs);
    }
    vela_text_free(&expected);
}

static void a_damaged_cache_is_rebuilt_and_names_no_place(void **state)
{
    fixture *test = *state;
    write_ship(test);
    cook_into(test, PACK);
    vela_text expected = read_file(test, PACK);
    glob_t found;
    uint64_t random = 5;
    snprintf(test->path, sizeof test->path, "%s/.out/.vela-cache/{*/*,*.index}", test->folder);
    assert_int_equal(glob(test->path, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < 2 * found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i / 2] + strlen(test->folder) + 1;
        vela_text entry = read_file(test, name);
        assert_null(memmem(entry.bytes, entry.length, test->folder, strlen(test->folder)));
        uint32_t place = random_below(&random, (uint32_t)entry.length);
        entry.bytes[place] ^= 0x10;
        fixture_write(test, name, entry.bytes, i % 2 ? place : entry.length);
        vela_text_free(&entry);
        remove_tree(test, PACK);
        cook_into(test, PACK);
        assert_pack_is(test, &expected);
    }
    globfree(&found);
    expected.bytes[100] ^= 1;
    fixture_write(test, PACK, expected.bytes, expected.length);
    expected.bytes[100] ^= 1;
    assert_cooks(test, 0, 3);
    assert_pack_is(test, &expected);
    vela_text_free(&expected);
}

static void *import_and_edit(void *test, vela_import *import, vela_source *file, vela_error *error)
{
    fixture_write(test, "a.blank", "later", 5);
    return import_blank(NULL, import, file, error);
}

static void a_file_saved_during_the_cook_is_not_cached_as_the_old_one(void **state)
{
    fixture *test = *state;
    fixture_write(test, "a.blank", "first", 5);
    vela_importer importer = {"blank", VELA_ASSET_MATERIAL, import_and_edit, test};
    assert_true(vela_importer_register(test->assets, &importer, NULL));
    char pack[sizeof test->path];
    memcpy(pack, (fixture_path(test, PACK), test->path), sizeof pack);
    assert_false(vela_cook(test->assets, &(vela_cook_desc){pack}, NULL, NULL));
    fixture_write(test, "a.blank", "first", 5);
    register_blank(test, 0);
    assert_cooks(test, 1, 0);
}

static void running_out_of_memory_gives_no_wrong_pack(void **state)
{
    fixture *test = *state;
    write_everything(test);
    cook_into(test, PACK);
    vela_text expected = read_file(test, PACK);
    for (long refused = 1, ended = 0; !ended; refused++) {
        remove_tree(test, ".out/.vela-cache");
        test->memory.fail_at = test->memory.allocations + refused;
        if (!vela_cook(test->assets, &(vela_cook_desc){fixture_path(test, PACK)}, NULL, NULL))
            assert_true(test_memory_failed(&test->memory));
        ended = !test_memory_failed(&test->memory);
        test->memory.fail_at = 0;
        assert_pack_is(test, &expected);
    }
    vela_text_free(&expected);
}

/* Makes every entry a day older, and returns their size. */
static uint64_t age_cache(fixture *test)
{
    glob_t found;
    uint64_t size = 0;
    assert_int_equal(glob(fixture_path(test, ".out/.vela-cache/*/*"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        assert_int_equal(stat(found.gl_pathv[i], &status), 0);
        size += (uint64_t)status.st_size;
        status.st_mtim.tv_sec -= 86400;
        utimensat(AT_FDCWD, found.gl_pathv[i], (struct timespec[]){{0}, status.st_mtim}, 0);
    }
    globfree(&found);
    return size;
}

/* Returns how many entries a cook adds. Its pack must be that of an empty cache. */
static size_t cook_file(fixture *test, const char *name, const char *text)
{
    fixture_write(test, name, text, strlen(text));
    size_t entries[2];
    for (int i = 0; i < 2; i++) {
        glob_t found = {0};
        if (i)
            assert_cooks(test, 1, 0);
        glob(fixture_path(test, ".out/.vela-cache/*/*"), 0, NULL, &found);
        entries[i] = found.gl_pathc;
        globfree(&found);
    }
    cook_into(test, ".afresh/game.pack");
    vela_text expected = read_file(test, ".afresh/game.pack");
    assert_pack_is(test, &expected);
    vela_text_free(&expected);
    remove_tree(test, ".afresh");
    return entries[1] - entries[0];
}

static size_t cook_ball(fixture *test, const char *before, float radius, float opacity)
{
    char text[512];
    snprintf(text, sizeof text,
             "#usda 1.0\n%sdef Sphere \"Ball\" {\ndouble radius = %g\n"
             "float[] primvars:displayOpacity = [%g]\n}\n",
             before, radius, opacity);
    return cook_file(test, "ball.usda", text);
}

static void a_mesh_is_kept_while_the_rest_of_its_file_changes(void **state)
{
    fixture *test = *state;
    size_t with_mesh = cook_ball(test, "", 1, 1);
    assert_int_equal(cook_ball(test, "def Cube \"Box\" {}\n", 1, 1), with_mesh - 1);
    assert_int_equal(cook_ball(test, "", 2, 1), with_mesh);
    assert_int_equal(cook_ball(test, "", 1, 0.5f), with_mesh);
    /* Its material now has another handle. */
    assert_int_equal(cook_ball(test, "def Cube \"Box\" {}\n", 1, 0.25f), with_mesh - 1);
    write_sidecar(test, "ball.usda", 1, "reorder: false");
    assert_int_equal(cook_ball(test, "", 1, 1), with_mesh);
}

/* The file's first letter is the slot of its texture, and the second gives the pixels. */
static void *import_coat(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    enum {
        SIDE = 72
    };
    vela_material *material = import_blank(user, import, file, error);
    uint8_t *pixels = vela_import_allocate(import, (size_t)SIDE * SIDE, 4, error);
    vela_texture *texture = vela_import_allocate(import, 1, sizeof *texture, error);
    for (int i = 0; i < SIDE * SIDE; i++)
        memcpy(pixels + 4 * (size_t)i, (uint8_t[]){i % SIDE + file->bytes[1], i / SIDE, 255, 255},
               4);
    *texture = (vela_texture){SIDE, SIDE, .pixels = pixels};
    material->slots[file->bytes[0] == 'n' ? VELA_SLOT_NORMAL : VELA_SLOT_BASE_COLOR].texture =
        vela_import_add(import, VELA_ASSET_TEXTURE, "Coat", texture, error);
    return material;
}

static void so_is_a_texture_inside_it(void **state)
{
    fixture *test = *state;
    vela_importer importer = {"coat", VELA_ASSET_MATERIAL, import_coat};
    assert_true(vela_importer_register(test->assets, &importer, NULL));
    size_t with_texture = cook_file(test, "a.coat", "cA");
    assert_int_equal(cook_file(test, "a.coat", "cA and more"), with_texture - 1);
    assert_int_equal(cook_file(test, "a.coat", "cB"), with_texture);
    assert_int_equal(cook_file(test, "a.coat", "nA"), with_texture);
    write_sidecar(test, "a.coat", 1, "compression: none");
    assert_int_equal(cook_file(test, "a.coat", "cA"), with_texture);
}

/* Returns how many files had to be cooked. */
static uint32_t cook_paint(fixture *test, uint8_t red, uint64_t limit)
{
    vela_cook_counts counts;
    fixture_write_png(test, "paint.png", red);
    vela_cook_desc desc = {fixture_path(test, PACK), .cache_limit = limit};
    assert_true(vela_cook(test->assets, &desc, &counts, NULL));
    return counts.cooked;
}

static void pruning_takes_what_was_used_longest_ago(void **state)
{
    fixture *test = *state;
    write_ship(test);
    const uint8_t reds[] = {1, 2, 3, 1};
    uint64_t size = 0;
    for (size_t i = 0; i < VELA_COUNT_OF(reds); i++) {
        cook_paint(test, reds[i], 0);
        size = age_cache(test);
    }
    /* There is room for the new one only if an image and a receipt go. */
    assert_int_equal(cook_paint(test, 4, size), 1);
    assert_true(age_cache(test) <= size);
    assert_int_equal(cook_paint(test, 1, 0) + cook_paint(test, 3, 0), 0);
    assert_int_equal(cook_paint(test, 2, 0), 1);

    int other_cook = open(fixture_path(test, ".out/.vela-cache"), O_RDONLY);
    assert_int_equal(flock(other_cook, LOCK_SH), 0);
    age_cache(test);
    assert_int_equal(cook_paint(test, 5, 1) + cook_paint(test, 1, 1), 1);
    close(other_cook);

    fixture_write(test, ".out/.vela-cache/ab/notes.txt", "mine", 4);
    age_cache(test);
    assert_int_equal(cook_paint(test, 6, 1), 1);
    assert_int_equal(access(fixture_path(test, ".out/.vela-cache/ab/notes.txt"), F_OK), 0);
    remove_tree(test, PACK);
    assert_cooks(test, 0, 3);
    assert_int_equal(cook_paint(test, 5, 0), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_side_file_rebuilds_just_what_depends_on_it),
        fixture_test(the_key_holds_use_settings_version_and_what_was_missing),
        fixture_test(a_link_to_a_folder_that_is_pointed_elsewhere_is_followed),
        fixture_test(a_missing_file_is_noticed_when_a_link_brings_it),
        fixture_test(pruning_takes_what_was_used_longest_ago),
        fixture_test(a_mesh_is_kept_while_the_rest_of_its_file_changes),
        fixture_test(so_is_a_texture_inside_it),
        fixture_test(a_file_that_moves_is_not_cooked_again),
        fixture_test(bytes_depend_on_no_worker_count_place_or_memory),
        fixture_test(a_damaged_cache_is_rebuilt_and_names_no_place),
        fixture_test(a_file_saved_during_the_cook_is_not_cached_as_the_old_one),
        fixture_test(running_out_of_memory_gives_no_wrong_pack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
