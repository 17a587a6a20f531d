/* Moving, copying and deleting. */
#include "tests/assets/identity/project.h"

static void write_models(fixture *test)
{
    fixture_write_png(test, "t/wood.png", 1);
    project_write(test, "t/wood.png.meta", "guid: " GUID_A);
    project_write(test, "hard.list", "Door\n>uuid:" GUID_A);
    project_write(test, "soft.list", ">t/wood.png\n>never.png");
}

static void a_move_keeps_handles_and_hard_links_and_names_the_soft_ones(void **state)
{
    fixture *test = *state;
    write_models(test);
    vela_asset door = fixture_load(test, "/hard.list#material/Door");
    vela_asset wood = project_find(test, "/t/wood.png"), folder = project_find(test, "/t");
    vela_uuid door_uuid = vela_asset_uuid(test->assets, door),
              folder_uuid = project_uuid(test, "/t");
    findings found = {0};
    vela_edit_desc desc = {.report = project_keep_finding, .user = &found};
    assert_true(vela_asset_move(test->assets, folder, "Art/new/textures", &desc, NULL));
    assert_string_equal(found.text,
                        "/soft.list refers to t/wood.png by path, which now leads nowhere\n");
    assert_string_equal(project_path(test, wood), "/Art/new/textures/wood.png");
    assert_true(
        vela_asset_move(test->assets, project_find(test, "/hard.list"), "/art/H.list", 0, 0));
    assert_true(
        vela_asset_move(test->assets, project_find(test, "/art/h.list"), "/art/h.list", 0, 0));
    assert_string_equal(project_path(test, door), "/Art/h.list#material/Door");
    assert_non_null(vela_asset_material(test->assets, door));

    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).total, 0);
    assert_string_equal(project_locate(test, folder_uuid), "/Art/new/textures");
    assert_string_equal(project_locate(test, door_uuid), "/Art/h.list#material/Door");
    fixture_load(test, "/Art/h.list");
}

static void a_move_that_would_harm_is_refused(void **state)
{
    fixture *test = *state;
    write_models(test);
    project_write(test, "orphan.meta", "guid: " GUID_B);
    project_scan(test, VELA_SCAN_WRITE);
    project_shell(test, "find . -name '[!.]*' -not -path './.vela/*' | sort >.before");
    const char *cases[][3] = {
        {"/hard.list", "/SOFT.list", "/soft.list exists"},
        {"/hard.list", "/hard.list", "exists"},
        {"/hard.list", "/", "exists"},
        {"/hard.list", "/soft.list/x", "exists"},
        {"/hard.list", "/orphan", "/orphan.meta is in the way"},
        {"/hard.list", "/../x", "out of the asset folder"},
        {"/hard.list", "/new/.git/x", "no asset"},
        {"/hard.list", "/x.meta", "no asset"},
        {"/t", "/T/u/v", "inside itself"},
        {"/", "/x", "only a file or a folder"},
        {"/hard.list#material/Door", "/x", "only a file or a folder"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_asset asset = project_find(test, cases[i][0]);
        assert_false(vela_asset_move(test->assets, asset, cases[i][1], NULL, &test->error));
        assert_says(test->error.message, cases[i][2]);
        assert_false(vela_asset_copy(test->assets, asset, cases[i][1], NULL, &test->error).id);
        assert_says(test->error.message, cases[i][2]);
    }
    project_shell(test, "find . -name '[!.]*' -not -path './.vela/*' | sort | cmp - .before");
}

static void a_copy_has_the_settings_and_new_uuids(void **state)
{
    fixture *test = *state;
    project_write(test, "z/in/a.list", "");
    project_write(test, "z/in/a.list.meta", "guid: " GUID_A "\nvela: {roughness: 0.5}");
    vela_asset original = project_find(test, "/z");
    vela_uuid uuid = vela_asset_uuid(test->assets, original);
    vela_asset copy = vela_asset_copy(test->assets, original, "/a/b", NULL, NULL);
    assert_string_equal(project_path(test, copy), "/a/b");
    vela_uuid copy_uuid = vela_asset_uuid(test->assets, copy);
    project_shell(test, "rm -r .vela");
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).total, 0);
    assert_string_equal(project_locate(test, uuid), "/z");
    assert_string_equal(project_locate(test, copy_uuid), "/a/b");
    assert_string_equal(project_locate(test, project_parse(GUID_A)), "/z/in/a.list");
    vela_asset inner = fixture_load(test, "/a/b/in/a.list");
    assert_near(vela_asset_material(test->assets, inner)->roughness, 0.5);
}

static void a_delete_says_who_would_break(void **state)
{
    fixture *test = *state;
    write_models(test);
    findings found = {0};
    vela_edit_desc desc = {.report = project_keep_finding, .user = &found};
    vela_asset folder = project_find(test, "/t");
    assert_false(vela_asset_delete(test->assets, folder, &desc, &test->error));
    assert_error(test->error, VELA_ERROR_ARGUMENT, "/hard.list and more would break");
    assert_says(found.text, "/soft.list breaks without /t/wood.png");
    assert_true(project_has(test, "t/wood.png"));
    assert_true(vela_asset_delete(test->assets, project_find(test, "/soft.list"), &desc, NULL));
    desc.force = true;
    assert_true(vela_asset_delete(test->assets, folder, &desc, NULL));
    assert_false(project_has(test, "t") || project_has(test, "t.meta"));
    assert_says(project_read(test, ".vela/trash/2/t/wood.png.meta"), GUID_A);
    assert_says(project_locate(test, project_parse(GUID_A)), "no asset has this UUID");
    assert_false(vela_asset_find(test->assets, "/t/wood.png", NULL).id);
}

/* The model is the path that each UUID should have. */
static void uuids_survive_any_mix_of_moves_inside_and_outside(void **state)
{
    fixture *test = *state;
    struct {
        char path[32];
        vela_uuid uuid;
    } files[8];
    for (unsigned i = 0; i < VELA_COUNT_OF(files); i++) {
        snprintf(files[i].path, sizeof files[i].path, "/d0/f%u", i);
        project_write(test, files[i].path + 1, files[i].path);
        files[i].uuid = project_uuid(test, files[i].path);
    }
    project_scan(test, VELA_SCAN_WRITE);
    uint64_t random = 5;
    for (int step = 0; step < 120; step++) {
        char to[32], command[256];
        uint32_t how = random_below(&random, 4);
        char *from = files[random_below(&random, VELA_COUNT_OF(files))].path;
        snprintf(to, sizeof to, "/d%u/f%u", random_below(&random, 3), random_below(&random, 8));
        if (project_has(test, to))
            continue;
        fixture_path(test, to + 1);
        snprintf(command, sizeof command, "f=.%s t=.%s; %s", from, to,
                 how == 1   ? "mv $f $t"
                 : how == 2 ? "mv $f $t; mv $f.meta $t.meta"
                            : "cp $f $t.$$; cp $f.meta $t.$$.meta");
        if (how)
            project_shell(test, command);
        else
            assert_true(vela_asset_move(test->assets, project_find(test, from), to, NULL, NULL));
        if (how != 3)
            memcpy(from, to, sizeof to);
        assert_true(vela_assets_scan(test->assets, &(vela_scan_desc){VELA_SCAN_WRITE}, NULL));
        if (step % 10 == 0)
            project_reopen(test, NULL);
        for (unsigned i = 0; i < VELA_COUNT_OF(files); i++)
            assert_string_equal(project_locate(test, files[i].uuid), files[i].path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(a_move_keeps_handles_and_hard_links_and_names_the_soft_ones),
        project_test(a_move_that_would_harm_is_refused),
        project_test(a_copy_has_the_settings_and_new_uuids),
        project_test(a_delete_says_who_would_break),
        project_test(uuids_survive_any_mix_of_moves_inside_and_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
