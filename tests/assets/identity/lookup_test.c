/* Finding assets and their links, in one folder and in several. */
#include "tests/assets/identity/project.h"

#include <vela/cook.h>

#define COMPOSED "Caf\xc3\xa9"
#define DECOMPOSED "Cafe\xcc\x81"

typedef struct listing {
    fixture *test;
    char text[1024];
} listing;

static bool note_asset(void *user, vela_asset asset)
{
    listing *list = user;
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s ", project_path(list->test, asset));
    return true;
}

static void note_link(void *user, const vela_link *link)
{
    listing *list = user;
    note_asset(list, link->from);
    list->text[strlen(list->text) - 1] = link->is_hard ? '=' : '-';
    note_asset(list, link->to);
}

#define assert_lists(function, argument, expected)                                                 \
    do {                                                                                           \
        listing list = {test};                                                                     \
        assert_true(function(test->assets, argument, note_asset, &list, NULL));                    \
        assert_string_equal(list.text, expected);                                                  \
    } while (0)

static void assert_links(fixture *test, const char *path, vela_direction way, const char *expected)
{
    listing list = {test};
    assert_true(vela_asset_links(test->assets, project_find(test, path), way, note_link, &list, 0));
    assert_string_equal(list.text, expected);
}

static findings scan_links(fixture *test)
{
    findings found = {0};
    vela_scan_desc desc = {VELA_SCAN_WRITE, .links = true, .report = project_keep_finding,
                           .report_user = &found};
    assert_true(vela_assets_scan(test->assets, &desc, NULL));
    return found;
}

static void accents_and_case_do_not_matter(void **state)
{
    fixture *test = *state;
    project_write(test, COMPOSED "/Straße.png", "");
    vela_uuid uuid = project_uuid(test, "/" DECOMPOSED "/STRASSE.PNG");
    project_shell(test, "mv " COMPOSED " " DECOMPOSED);
    project_write(test, COMPOSED ".meta", "guid: " GUID_A);
    project_reopen(test, NULL);
    assert_same_uuid(project_uuid(test, "/CAF\xc3\x89/straße.png"), uuid);
    assert_same_uuid(project_uuid(test, "/" COMPOSED), project_parse(GUID_A));
    project_write(test, "Latin\xe9.png", "");
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).faults, 0);
    assert_string_equal(project_locate(test, project_parse(GUID_A)), "/" DECOMPOSED);
    project_find(test, "/latin\xe9.PNG");
}

static void a_uuid_is_found_with_nothing_loaded_and_whatever_the_index_says(void **state)
{
    fixture *test = *state;
    project_write(test, "a/b.list", "Door");
    project_write(test, "a/b.list.meta", "guid: " GUID_A);
    vela_uuid uuid = project_parse(GUID_A), door = vela_uuid_derive(uuid, "material/Door");
    assert_string_equal(project_locate(test, door), "/a/b.list#material/Door");
    assert_int_equal(vela_assets_revision(test->assets), 0);
    scan_links(test);
    project_reopen(test, NULL);
    int imports = project_imports;
    assert_string_equal(project_locate(test, door), "/a/b.list#material/Door");
    assert_int_equal(project_imports, imports);

    project_shell(test, "mv a c && mkdir a && touch a/b.list");
    project_reopen(test, NULL);
    assert_string_equal(project_locate(test, uuid), "/c/b.list");
    assert_same_uuid(
        vela_asset_uuid(test->assets, fixture_load(test, "uuid:" GUID_A "#material/Door")), door);
    assert_false(vela_uuid_equal(project_uuid(test, "/a/b.list"), uuid));
    assert_says(project_locate(test, (vela_uuid){0}), "no asset has this UUID");
}

static void a_missing_uuid_is_not_searched_for_again_until_something_changes(void **state)
{
    fixture *test = *state;
    project_shell(test, "mkdir -p a/b && cd a && seq 2100 | xargs touch");
    project_write(test, "a/b/old.list", "Door");
    project_write(test, "a/b/old.list.meta", "guid: " GUID_A);
    project_rest();
    vela_uuid later = project_parse(GUID_B);
    assert_says(project_locate(test, later), "no asset has this UUID");
    long allocations = test->memory.allocations;
    for (uint64_t i = 1; i < 5; i++)
        assert_false(vela_asset_find_uuid(test->assets, (vela_uuid){i, i}, NULL).id);
    assert_int_equal(test->memory.allocations, allocations);

    project_write(test, "a/b/new.list", "Lid");
    project_write(test, "a/b/new.list.meta", "guid: " GUID_B);
    assert_string_equal(project_locate(test, vela_uuid_derive(later, "material/Lid")),
                        "/a/b/new.list#material/Lid");
    project_rest();
    assert_false(vela_asset_find_uuid(test->assets, (vela_uuid){1, 1}, NULL).id);
    project_write(test, "a/b/new.list", "Box");
    assert_true(vela_assets_scan(test->assets, &(vela_scan_desc){VELA_SCAN_READ}, NULL));
    assert_string_equal(project_locate(test, vela_uuid_derive(later, "material/Box")),
                        "/a/b/new.list#material/Box");
}

static void a_small_folder_shows_a_file_that_is_rewritten_at_once(void **state)
{
    fixture *test = *state;
    project_write(test, "a.list", "Door");
    project_write(test, "a.list.meta", "guid: " GUID_A);
    project_rest();
    vela_uuid lid = vela_uuid_derive(project_parse(GUID_A), "material/Lid");
    assert_says(project_locate(test, lid), "no asset has this UUID");
    project_write(test, "a.list", "Lid");
    assert_string_equal(project_locate(test, lid), "/a.list#material/Lid");
}

static void later_mounts_win_in_lookups_lists_and_globs(void **state)
{
    fixture *test = *state;
    project_shell(test, "mkdir -p base/Art/deep mod/art && cd base && touch Art/a.PNG Art/B.png "
                        "Art/deep/c.png Art/d.txt Art/e.png~ ../mod/art/b.png ../mod/art/z.png && "
                        "ln -s deep Art/alias && echo guid: " GUID_A " >Art/B.png.meta");
    vela_assets_destroy(test->assets);
    test->assets = vela_assets_create(NULL, NULL);
    assert_true(vela_assets_mount(test->assets, fixture_path(test, "base"), NULL));
    assert_lists(vela_asset_list, "/art", "/Art/a.PNG /Art/B.png /Art/d.txt /Art/deep ");
    assert_lists(vela_assets_glob, "/**/*.Png", "/Art/a.PNG /Art/B.png /Art/deep/c.png ");
    assert_lists(vela_assets_glob, "ART/?.t*", "/Art/d.txt ");
    assert_lists(vela_assets_glob, "/none/*", "");
    assert_false(vela_asset_list(test->assets, "/Art/d.txt", note_asset, NULL, NULL));

    vela_assets_destroy(test->assets);
    test->assets = vela_assets_create(NULL, NULL);
    assert_true(vela_assets_mount(test->assets, fixture_path(test, "base"), NULL));
    assert_true(vela_assets_mount(test->assets, fixture_path(test, "mod"), NULL));
    assert_string_equal(project_locate(test, project_parse(GUID_A)), "/art/b.png");
    assert_lists(vela_asset_list, "/art", "/art/a.PNG /art/b.png /art/d.txt /art/deep /art/z.png ");
    assert_lists(vela_assets_glob, "/art/*.png", "/art/a.PNG /art/b.png /art/z.png ");
}

static void a_uuid_that_was_asked_for_before_follows_its_file(void **state)
{
    fixture *test = *state;
    project_shell(test, "echo Door >a.list && echo guid: " GUID_A " >a.list.meta && "
                        "echo Gate >b.list && echo guid: " GUID_B " >b.list.meta");
    vela_uuid a = project_parse(GUID_A), door = vela_uuid_derive(a, "material/Door");
    vela_asset first = fixture_load(test, "uuid:" GUID_A);
    assert_true(vela_asset_release(test->assets, first, NULL));
    project_shell(test, "mv a.list c.list && mv a.list.meta c.list.meta");
    assert_string_equal(project_locate(test, a), "/c.list");
    assert_int_equal(project_find(test, "/c.list").id, first.id);

    project_shell(test, "mv c.list d.list && mv c.list.meta d.list.meta && "
                        "mv b.list c.list && mv b.list.meta c.list.meta");
    assert_string_equal(project_locate(test, door), "/d.list#material/Door");
    assert_string_equal(project_locate(test, a), "/d.list");
    assert_string_equal(project_locate(test, project_parse(GUID_B)), "/c.list");
    project_shell(test, "rm d.list d.list.meta");
    assert_says(project_locate(test, a), "no asset has this UUID");
}

static void a_patch_that_moves_a_file_takes_its_uuid_along(void **state)
{
    fixture *test = *state;
    project_shell(test, "echo old >a.txt && echo guid: " GUID_A " >a.txt.meta");
    assert_true(vela_cook(test->assets, &(vela_cook_desc){fixture_path(test, ".out/game.pack")},
                          NULL, NULL));
    project_shell(test, "rm a.txt && echo new >b.txt && mv a.txt.meta b.txt.meta");
    assert_true(vela_cook(test->assets, &(vela_cook_desc){fixture_path(test, ".out/patch.pack")},
                          NULL, NULL));
    vela_assets_destroy(test->assets);
    test->assets = vela_assets_create(NULL, NULL);
    assert_true(vela_assets_mount(test->assets, fixture_path(test, ".out/game.pack"), NULL));
    vela_asset old = fixture_load(test, "uuid:" GUID_A);
    assert_true(vela_assets_mount(test->assets, fixture_path(test, ".out/patch.pack"), NULL));
    vela_asset new = fixture_load(test, "uuid:" GUID_A);
    assert_string_equal(vela_asset_raw(test->assets, new)->bytes, "new\n");
    assert_string_equal(vela_asset_raw(test->assets, old)->bytes, "old\n");
}

static void a_sidecar_in_another_case_counts_before_any_scan(void **state)
{
    fixture *test = *state;
    project_shell(test, "touch plain.list hero.list Twin.list twin.list && "
                        "echo guid: " GUID_B " >Twin.list.meta");
    project_write(test, "Hero.list.meta", "guid: " GUID_A "\nvela:\n  roughness: 0.25\n");
    project_find(test, "/plain.list");
    vela_asset hero = fixture_load(test, "/hero.list");
    assert_same_uuid(vela_asset_uuid(test->assets, hero), project_parse(GUID_A));
    assert_near(vela_asset_material(test->assets, hero)->roughness, 0.25);
    project_find(test, "/twin.list");
    assert_same_uuid(project_uuid(test, "/Twin.list"), project_parse(GUID_B));
}

static void a_pack_follows_the_same_rules(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, DECOMPOSED "/Hero.png", 1);
    project_write(test, DECOMPOSED "/a.list", "Door");
    vela_uuid uuid = project_uuid(test, "/" COMPOSED "/hero.png");
    vela_cook_desc desc = {fixture_path(test, ".out/game.pack")};
    assert_true(vela_cook(test->assets, &desc, NULL, NULL));
    vela_assets_destroy(test->assets);
    test->assets = vela_assets_create(NULL, NULL);
    assert_true(vela_assets_mount(test->assets, desc.pack, NULL));
    vela_asset hero = project_find(test, "/" COMPOSED "/HERO.PNG");
    assert_same_uuid(vela_asset_uuid(test->assets, hero), uuid);
    assert_lists(vela_asset_list, "/", "/" DECOMPOSED " ");
    assert_lists(vela_asset_list, COMPOSED, "/" DECOMPOSED "/a.list /" DECOMPOSED "/Hero.png ");
    assert_lists(vela_assets_glob, COMPOSED "/h*", "/" DECOMPOSED "/Hero.png ");
    assert_false(vela_asset_move(test->assets, hero, "/x.png", NULL, &test->error));
    assert_error(test->error, VELA_ERROR_UNSUPPORTED, "in a pack");
}

static void a_symbolic_link_cannot_lead_out(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "inside-not/private.png", 1);
    project_shell(test, "mkdir inside && ln -s ../inside-not inside/folder && "
                        "ln -s ../inside-not/private.png inside/file.png");
    vela_assets_destroy(test->assets);
    test->assets = vela_assets_create(&(vela_assets_desc){fixture_path(test, "inside")}, NULL);
    assert_true(vela_default_importers_register(test->assets, NULL));
    const char *paths[] = {"/file.png", "/folder/private.png", "/FILE.png"};
    for (size_t i = 0; i < VELA_COUNT_OF(paths); i++)
        assert_refused(test, vela_asset_load(test->assets, paths[i], &test->error),
                       VELA_ERROR_UNSUPPORTED, "leads out of the asset folder");
    assert_int_equal(scan_links(test).counts[VELA_FINDING_SKIPPED], 2);
    assert_lists(vela_assets_glob, "**", "");
}

static void links_are_known_both_ways_and_only_changed_files_are_imported(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "t/wood.png", 1);
    project_write(test, "t/wood.png.meta", "guid: " GUID_A);
    project_write(test, "m/data.bin", "1");
    project_write(test, "m/a.list", ">gone.png\n>..\\T\\wood.png\n<data.bin\n>uuid:" GUID_B);
    project_write(test, "m/b.list", ">uuid:" GUID_A);
    findings found = scan_links(test);
    assert_int_equal(found.faults, 2);
    assert_says(found.text, "/m/a.list has a broken link to gone.png");
    assert_says(found.text, "/m/a.list has a broken link to uuid:" GUID_B);
    assert_true(vela_asset_release(test->assets, fixture_load(test, "/m/b.list"), NULL));
    assert_links(test, "/m/a.list", VELA_OUT, "/m/a.list-/t/wood.png /m/a.list-/m/data.bin ");
    assert_links(test, "/t", VELA_IN, "/m/a.list-/t/wood.png /m/b.list=/t/wood.png ");
    assert_links(test, "/m", VELA_IN, "");

    project_reopen(test, NULL);
    project_imports = 0;
    assert_int_equal(scan_links(test).faults, 2);
    assert_int_equal(project_imports, 0);
    project_write(test, "m/data.bin", "2");
    scan_links(test);
    assert_int_equal(project_imports, 2); /* Once more, to see past the first broken link. */
    project_write(test, "m/a.list", "");
    project_shell(test, "rm t/wood.png t/wood.png.meta && truncate -s 50 .vela/links");
    assert_says(scan_links(test).text, "/m/b.list has a broken link");
    assert_links(test, "/m", VELA_BOTH, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(accents_and_case_do_not_matter),
        project_test(a_uuid_is_found_with_nothing_loaded_and_whatever_the_index_says),
        project_test(a_missing_uuid_is_not_searched_for_again_until_something_changes),
        project_test(a_small_folder_shows_a_file_that_is_rewritten_at_once),
        project_test(later_mounts_win_in_lookups_lists_and_globs),
        project_test(a_uuid_that_was_asked_for_before_follows_its_file),
        project_test(a_patch_that_moves_a_file_takes_its_uuid_along),
        project_test(a_sidecar_in_another_case_counts_before_any_scan),
        project_test(a_pack_follows_the_same_rules),
        project_test(a_symbolic_link_cannot_lead_out),
        project_test(links_are_known_both_ways_and_only_changed_files_are_imported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
