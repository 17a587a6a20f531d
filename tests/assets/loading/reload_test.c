/* Hot reload, with files saved in the ways that editors and version control do it. */
#include "tests/assets/loading/notes.h"

#include <errno.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vela/project.h>

#define GUID "0123456789abcdef0123456789abcdef"

static bool out_of_watches;

/* Takes the place of the C library's, for libuv to call. */
int inotify_add_watch(int fd, const char *name, uint32_t mask)
{
    errno = ENOSPC;
    return out_of_watches ? -1 : (int)syscall(SYS_inotify_add_watch, fd, name, mask);
}

static vela_asset watch_and_load(notes *test, const char *path)
{
    assert_true(vela_assets_watch(test->assets, NULL));
    vela_asset asset = request(test, path, 0);
    finish_loading(test);
    return asset;
}

static void remove_file(notes *test, const char *name)
{
    assert_int_equal(remove(fixture_path(test->files, name)), 0);
}

static void saving_by_replacement_keeps_the_handle_and_the_watch(void **state)
{
    notes *test = *state;
    save(test, "a.note", "0 +Part");
    save(test, "a.note.meta", "guid: " GUID "\n");
    vela_asset a = watch_and_load(test, "/a.note"), part = request(test, "/a.note#note/Part", 0);
    for (int version = 1; version <= 3; version++) {
        save(test, "a.note.tmp", "%d +First +Part", version);
        move(test, "a.note.tmp", "a.note");
        frames_until(test, value_of(test, part) == version);
    }
    remove_file(test, "a.note");
    frames_until(test, test->warnings);
    assert_int_equal(value_of(test, a), 3);
    save(test, "a.note", "4");
    frames_until(test, value_of(test, a) == 4);
    assert_state(test, part, VELA_FAILED);
    assert_false(vela_asset_failure(test->assets, a, NULL));
    assert_string_equal(vela_uuid_format(vela_asset_uuid(test->assets, a)).digits, GUID);
    assert_int_equal(access(fixture_path(test->files, "a.note.meta"), F_OK), 0);
    assert_int_not_equal(access(fixture_path(test->files, "a.note.tmp.meta"), F_OK), 0);
    assert_int_equal(test->imports, 5);
}

static int red_of(const notes *test, vela_asset image)
{
    const vela_texture *texture = vela_asset_texture(test->assets, image);
    assert_non_null(texture);
    return *(const uint8_t *)texture->pixels;
}

static void the_last_good_version_stays_through_a_half_written_file(void **state)
{
    notes *test = *state;
    uint8_t bytes[512];
    fixture_write_png(test->files, "a.png", 2);
    FILE *file = fopen(test->files->path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    fixture_write_png(test->files, "a.png", 1);
    vela_asset image = watch_and_load(test, "/a.png");

    file = fopen(fixture_path(test->files, "a.png"), "wb");
    assert_non_null(file);
    frames_until(test, red_of(test, image) == 1 && test->warnings == 1);
    assert_non_null(strstr(test->logged, "/a.png: the file is empty"));
    assert_true(fwrite(bytes, size / 2, 1, file) == 1 && fflush(file) == 0);
    frames_until(test, red_of(test, image) == 1 && test->warnings == 2);
    assert_true(vela_asset_failure(test->assets, image, NULL));
    assert_int_equal(vela_asset_load(test->assets, "/a.png", NULL).id, image.id);
    assert_true(fwrite(bytes + size / 2, size - size / 2, 1, file) == 1 && fclose(file) == 0);
    frames_until(test, red_of(test, image) == 2);
}

static void a_failed_file_is_tried_once_and_recovers(void **state)
{
    notes *test = *state;
    save(test, "a.note", "bad");
    save(test, "b.note", "bad");
    vela_asset a = watch_and_load(test, "/a.note");
    for (int i = 0; i < 100; i++, frame(test)) {
        assert_int_equal(request(test, "/a.note", 0).id, a.id);
        assert_false(vela_asset_load(test->assets, "/b.note", NULL).id);
    }
    assert_int_equal(test->imports, 2);
    assert_int_equal(test->errors, 1);
    assert_state(test, a, VELA_FAILED);
    assert_non_null(vela_asset_shown(test->assets, a, VELA_ASSET_MATERIAL).content);
    save(test, "a.note", "1");
    frames_until(test, value_of(test, a) == 1);
    save(test, "b.note", "2");
    assert_int_equal(value_of(test, vela_asset_load(test->assets, "/b.note", NULL)), 2);
}

static void save_triangle(notes *test, float width)
{
    const float corners[] = {0, 0, 0, width, 0, 0, 0, 1, 0};
    fixture_write(test->files, "m.bin", corners, sizeof corners);
}

static void a_models_side_files_redo_just_what_they_touch(void **state)
{
    notes *test = *state;
    vela_assets *assets = test->assets;
    save(test, "m.gltf",
         "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
         "\"buffers\":[{\"uri\":\"m.bin\",\"byteLength\":36}],"
         "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
         "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
         "\"images\":[{\"uri\":\"maps/M.PNG\"}],\"textures\":[{\"source\":0}],"
         "\"materials\":[{\"emissiveTexture\":{\"index\":0}}],"
         "\"meshes\":[{\"name\":\"M\",\"primitives\":"
         "[{\"attributes\":{\"POSITION\":0},\"material\":0}]}]}");
    vela_asset mesh = watch_and_load(test, "/m.gltf#mesh/M");
    assert_non_null(strstr(test->logged, "M.PNG: no such file"));
    fixture_write_png(test->files, "maps/m.png", 1);
    frames_until(test, strstr(test->logged, "m.bin: no such file"));
    save_triangle(test, 1);
    frames_until(test, vela_asset_mesh(assets, mesh));
    settle(test);

    vela_asset image = vela_asset_find(assets, "/maps/m.png", NULL);
    uint64_t image_revision = vela_asset_revision(assets, image);
    save_triangle(test, 2);
    frames_until(test, vela_asset_mesh(assets, mesh)->bounds.max.x == 2);
    settle(test);
    assert_int_equal(vela_asset_revision(assets, image), image_revision);
    uint64_t mesh_revision = vela_asset_revision(assets, mesh);
    fixture_write_png(test->files, "maps/m.png", 2);
    frames_until(test, red_of(test, image) == 2);
    settle(test);
    assert_int_equal(vela_asset_revision(assets, mesh), mesh_revision);
}

static void settings_reload_a_file_but_a_uuid_alone_does_not(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1");
    vela_asset a = watch_and_load(test, "/a.note");
    save(test, "a.note.meta", "guid: " GUID "\n");
    frames_until(test, !strcmp(vela_uuid_format(vela_asset_uuid(test->assets, a)).digits, GUID));
    settle(test);
    assert_int_equal(test->imports, 1);
    save(test, "a.note.meta", "guid: " GUID "\nvela:\n  add: 10\n");
    frames_until(test, value_of(test, a) == 11);

    move(test, "a.note", "b.note");
    move(test, "a.note.meta", "b.note.meta");
    save(test, "b.note", "2");
    frames_until(test, value_of(test, a) == 12);
    remove_file(test, "b.note.meta");
    frames_until(test, value_of(test, a) == 2);
}

static void new_and_replaced_folders_are_watched(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1 >x/y/z/b.note");
    vela_asset a = watch_and_load(test, "/a.note");
    fixture_path(test->files, "x/y/z/");
    settle(test);
    assert_int_equal(test->imports, 1);
    save(test, "x/y/z/b.note", "2");
    frames_until(test, value_of(test, a) == 1);
    vela_asset b = link_of(test, a, 0);

    save(test, "fresh/y/z/b.note", "3");
    move(test, "x", "old");
    move(test, "fresh", "x");
    frames_until(test, value_of(test, b) == 3);
    settle(test);
    int imports = test->imports;
    save(test, "old/y/z/b.note", "9");
    assert_int_equal(chmod(fixture_path(test->files, "x"), 0750), 0);
    settle(test);
    assert_int_equal(test->imports, imports);
    save(test, "x/y/z/b.note", "4");
    frames_until(test, value_of(test, b) == 4);
}

static void files_outside_any_mount_and_behind_links_are_watched(void **state)
{
    notes *test = *state;
    save(test, ".out/a.note", "1 <../.side/number");
    save(test, ".store/number", "10");
    assert_int_equal(symlink("../.store/number", fixture_path(test->files, ".side/number")), 0);
    vela_asset a =
        vela_asset_load_file(test->assets, fixture_path(test->files, ".out/a.note"), NULL);
    usleep(20000); /* The clock of a file's times is coarse. */
    save(test, ".out/a.note", "2 <../.side/number");
    assert_true(vela_assets_watch(test->assets, NULL));
    frames_until(test, value_of(test, a) == 12);
    save(test, ".store/number", "20");
    frames_until(test, value_of(test, a) == 22);

    remove_file(test, ".out/a.note");
    remove_file(test, ".out");
    frames_until(test, test->warnings);
    save(test, ".out/a.note", "3 <deep/er/number");
    frames_until(test, strstr(test->logged, "deep/er/number"));
    fixture_path(test->files, ".out/deep/er/");
    settle(test);
    save(test, ".out/deep/er/number", "30");
    frames_until(test, value_of(test, a) == 33);
}

static void assert_path(const notes *test, vela_asset asset, const char *expected)
{
    char path[64];
    vela_asset_path(test->assets, asset, path, sizeof path);
    assert_string_equal(path, expected);
}

static void a_name_that_changes_only_in_case_keeps_its_handle(void **state)
{
    notes *test = *state;
    save(test, "Art/Hero.note", "1");
    vela_asset hero = watch_and_load(test, "/Art/Hero.note");
    move(test, "Art/Hero.note", "Art/hero.note");
    settle(test);
    save(test, "Art/hero.note", "2");
    frames_until(test, value_of(test, hero) == 2);
    move(test, "Art", "art");
    settle(test);
    remove_file(test, "art/hero.note");
    settle(test);
    save(test, "art/HERO.NOTE", "3");
    frames_until(test, value_of(test, hero) == 3);
    assert_path(test, hero, "/art/HERO.NOTE");

    save(test, "art/hero.note", "4");
    vela_asset twin = watch_and_load(test, "/art/hero.note");
    assert_int_equal(value_of(test, twin), 4);
    assert_int_equal(value_of(test, hero), 3);
}

static void a_file_is_followed_into_a_folder_that_is_made_for_it(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1 <side");
    save(test, "side", "10");
    save(test, "a.note.meta", "guid: " GUID "\n");
    vela_asset a = watch_and_load(test, "/a.note");
    settle(test);
    save(test, "new/deep/side", "20");
    move(test, "a.note", "new/deep/a.note");
    move(test, "a.note.meta", "new/deep/a.note.meta");
    frames_until(test, value_of(test, a) == 21);
    assert_path(test, a, "/new/deep/a.note");
    assert_false(vela_asset_failure(test->assets, a, NULL));
}

static void mounts_that_spell_a_path_differently_share_one_asset(void **state)
{
    notes *test = *state;
    save(test, "art/hero.note", "1");
    save(test, "art/other.note", "10");
    assert_true(vela_assets_mount(test->assets, fixture_path(test->files, ".mod/"), NULL));
    vela_asset hero = watch_and_load(test, "/art/hero.note");
    vela_asset other = watch_and_load(test, "/art/other.note");
    fixture_path(test->files, ".mod/Art/");
    settle(test);
    save(test, ".mod/Art/Hero.note", "2");
    frames_until(test, value_of(test, hero) == 2);
    assert_int_equal(request(test, "/Art/Hero.note", 0).id, hero.id);
    assert_int_equal(request(test, "/art/hero.note", 0).id, hero.id);
    save(test, "art/other.note", "11");
    frames_until(test, value_of(test, other) == 11);
    remove_file(test, ".mod/Art/Hero.note");
    frames_until(test, value_of(test, hero) == 1);
}

static void a_change_during_an_import_starts_it_again(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1 <side gate");
    save(test, "side", "10");
    assert_true(vela_assets_watch(test->assets, NULL));
    vela_asset a = request(test, "/a.note", 0);
    frames_until(test, test->at_gate);
    save(test, "a.note", "2 <side gate");
    frames_until(test, test->gave_up && test->at_gate == 2);
    /* Nothing is known to read this until the import is over. */
    usleep(20000);
    save(test, "side", "20");
    for (int i = 0; i < 70; i++)
        frame(test);
    test->open = true;
    frames_until(test, value_of(test, a) == 22);
}

static void a_flood_of_events_loses_no_change(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1");
    vela_asset a = watch_and_load(test, "/a.note");
    save(test, "noise0", "0");
    for (int i = 0; i < 9000; i++)
        move(test, i % 2 ? "noise1" : "noise0", i % 2 ? "noise0" : "noise1");
    save(test, "a.note", "2");
    frames_until(test, value_of(test, a) == 2);
}

static void running_out_of_watches_is_reported(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1");
    out_of_watches = true;
    assert_false(vela_assets_watch(test->assets, &test->error));
    out_of_watches = false;
    assert_error(test->error, VELA_ERROR_LIMIT, "fs.inotify.max_user_watches");

    vela_asset a = watch_and_load(test, "/a.note");
    out_of_watches = true;
    fixture_path(test->files, "one/");
    fixture_path(test->files, "two/");
    save(test, "a.note", "2");
    frames_until(test, value_of(test, a) == 2);
    out_of_watches = false;
    assert_int_equal(test->errors, 1);
    assert_non_null(strstr(test->logged, "fs.inotify.max_user_watches"));
}

static void a_steady_frame_allocates_nothing(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1 <missing");
    save(test, "b.note", "1");
    watch_and_load(test, "/a.note");
    watch_and_load(test, "/b.note");
    settle(test);
    long allocations = test->files->memory.allocations;
    uint64_t revision = vela_assets_revision(test->assets);
    settle(test);
    assert_int_equal(test->files->memory.allocations, allocations);
    assert_int_equal(vela_assets_revision(test->assets), revision);
}

static void changes_that_outlast_the_budget_are_all_followed(void **state)
{
    notes *test = *state;
    vela_asset files[12];
    char path[32];
    for (int i = 0; i < 12; i++) {
        snprintf(path, sizeof path, "/%d.note", i);
        save(test, path + 1, "%d", i);
        files[i] = request(test, path, 0);
    }
    finish_loading(test);
    assert_true(vela_assets_scan(test->assets, &(vela_scan_desc){VELA_SCAN_WRITE}, NULL));
    assert_true(vela_assets_watch(test->assets, NULL));
    settle(test);
    vela_assets_set_budget(test->assets, 0);
    for (int i = 0; i < 12; i++) {
        snprintf(path, sizeof path, "%d.note", i);
        save(test, path, "%d", 100 + i);
    }
    move(test, "0.note", "moved.note");
    move(test, "0.note.meta", "moved.note.meta");
    frames_until(test, vela_assets_progress(test->assets).total != 12);
    assert_in_range(vela_assets_progress(test->assets).total, 1, 2);
    for (int i = 0; i < 12; i++)
        frames_until(test, value_of(test, files[i]) == 100 + i);
    settle(test);
    assert_int_equal(test->warnings + test->errors, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        notes_test(saving_by_replacement_keeps_the_handle_and_the_watch),
        notes_test(the_last_good_version_stays_through_a_half_written_file),
        notes_test(a_failed_file_is_tried_once_and_recovers),
        notes_test(a_models_side_files_redo_just_what_they_touch),
        notes_test(settings_reload_a_file_but_a_uuid_alone_does_not),
        notes_test(new_and_replaced_folders_are_watched),
        notes_test(files_outside_any_mount_and_behind_links_are_watched),
        notes_test(a_name_that_changes_only_in_case_keeps_its_handle),
        notes_test(a_file_is_followed_into_a_folder_that_is_made_for_it),
        notes_test(mounts_that_spell_a_path_differently_share_one_asset),
        notes_test(a_change_during_an_import_starts_it_again),
        notes_test(a_flood_of_events_loses_no_change),
        notes_test(running_out_of_watches_is_reported),
        notes_test(a_steady_frame_allocates_nothing),
        notes_test(changes_that_outlast_the_budget_are_all_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
