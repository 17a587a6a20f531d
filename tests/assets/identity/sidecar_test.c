/* Sidecars as people and Unity save them. */
#include "tests/assets/identity/project.h"

#define UNITY "fileFormatVersion: 2\nguid: " GUID_A "\n"

static void every_spelling_gives_the_guid_and_is_left_alone(void **state)
{
    fixture *test = *state;
    static const char *const cases[][2] = {
        {"guid: " GUID_A},
        {"GUID: " GUID_A},
        {"\xef\xbb\xbfguid: " GUID_A "\r\nvela:\r\n  version: 1\r\n"},
        {"# mine\n---\nvela:\nguid:   \"0123456789ABCDEF0123456789ABCDEF\"  # so\n\n"},
        {"{guid: 01234567-89ab-cdef-0123-456789abcdef}"},
        {UNITY "TextureImporter:\n  externalObjects: {}\n  remap: {fileID: 1, guid: " GUID_B "}\n"},
        {UNITY "PluginImporter:\n  platformData:\n  - first:\n      : Any\n    second: {}\n"},
        {"guid: 00000000000000001000000000000000\n", "00000000000000001000000000000000"},
        {"guid: 1234567890123456789012345678e901\n", "1234567890123456789012345678e901"},
    };
    project_write(test, "a.png", "");
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_uuid uuid = project_parse(cases[i][1] ? cases[i][1] : GUID_A);
        project_write(test, "a.png.meta", cases[i][0]);
        project_reopen(test, NULL);
        assert_same_uuid(project_uuid(test, "/a.png"), uuid);
        assert_int_equal(project_scan(test, VELA_SCAN_REPAIR).total, 0);
        assert_string_equal(project_locate(test, uuid), "/a.png");
        assert_string_equal(project_read(test, "a.png.meta"), cases[i][0]);
    }
}

static void a_fault_names_its_line_and_no_uuid_is_invented(void **state)
{
    fixture *test = *state;
    static const char *const cases[][2] = {
        {"fileFormatVersion: 2\n<<<<<<< HEAD\nguid: " GUID_A "\n=======\nguid: " GUID_B
         "\n>>>>>>> theirs\n",
         "/a.list.meta:2: there is a merge conflict"},
        {UNITY "A:\n  b: 1\n<<<<<<< HEAD\n", "/a.list.meta:5: there is a merge conflict"},
        {UNITY "guid: " GUID_B "\n", "/a.list.meta:3: there is a guid on line 2"},
        {UNITY "A:\n  : x\nguid: " GUID_B "\n", "/a.list.meta:4: it is not valid YAML"},
        {UNITY "A:\n  : x\nvela: {roughness: 0}\n", "/a.list.meta:4: it is not valid YAML"},
        {"\nguid: 0123\n", "/a.list.meta:2: the guid must be 32 hex digits"},
        {"guid: 00000000000000000000000000000000", "not all zero"},
        {"", "/a.list.meta:1: there is no guid"},
        {"guid:\u00a0" GUID_A "\nvela:\n", "no-break space"},
        {UNITY "vela:\n\ta: 1\n", "indented with a tab"},
        {"just words\n", "/a.list.meta:1: expected a line"},
        {"a: b\n\n\xff\n", "/a.list.meta:3: it is not valid YAML"},
        {UNITY "vela:\n  version: 2\n", "/a.list.meta:4: version 2 is from a newer Vela"},
        {UNITY "vela:\n  a: 1\n  a: 2\n", "/a.list.meta:5: a is set twice"},
        {UNITY "vela:\n  a: [1]\n", "/a.list.meta:4: a setting must be one value"},
    };
    project_write(test, "a.list", "");
    project_write(test, "b.list", "");
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        project_write(test, "a.list.meta", cases[i][0]);
        findings found = project_scan(test, VELA_SCAN_WRITE);
        assert_int_equal(found.faults, 1);
        assert_says(found.text, cases[i][1]);
        assert_string_equal(project_read(test, "a.list.meta"), cases[i][0]);
        assert_false(vela_asset_find(test->assets, "/a.list", &test->error).id);
        assert_says(test->error.message, cases[i][1]);
        assert_false(vela_asset_load(test->assets, "/a.list", &test->error).id);
        assert_says(test->error.message, cases[i][1]);
        fixture_load(test, "/b.list");
    }
    project_write(test, "a.list.meta", UNITY);
    assert_same_uuid(project_uuid(test, "/a.list"), project_parse(GUID_A));
}

static void deep_and_huge_ones_are_refused(void **state)
{
    fixture *test = *state;
    char text[20000] = "a: ";
    memset(text + 3, '[', sizeof text - 4);
    project_write(test, "a.png", "");
    project_write(test, "a.png.meta", text);
    project_shell(test, "touch b.png && truncate -s 1G b.png.meta && truncate -s 5G c.png");
    findings found = project_scan(test, VELA_SCAN_WRITE);
    assert_says(found.text, "/a.png.meta:1: it nests more than 64 deep");
    assert_says(found.text, "/b.png.meta: the file is past the limit of 64 MiB");
    assert_says(found.text, "/c.png: the file is past the limit of 4 GiB");
}

static void settings_reach_the_importer(void **state)
{
    fixture *test = *state;
    project_write(test, "a.list", "");
    project_write(test, "a.list.meta", UNITY "vela:\n  version: 1\n  x: ''\n  roughness: 0.25\n");
    assert_near(vela_asset_material(test->assets, fixture_load(test, "/a.list"))->roughness, 0.25);
    vela_asset file = vela_asset_load_file(test->assets, fixture_path(test, "a.list"), NULL);
    assert_near(vela_asset_material(test->assets, file)->roughness, 0.25);
}

static void only_the_guid_of_a_copy_changes(void **state)
{
    fixture *test = *state;
    project_write(test, "a.png", "");
    project_write(test, "a.png.meta",
                  "\xef\xbb\xbf# was " GUID_A "\r\nguid: " GUID_A "\r\nX: é\r\n");
    project_scan(test, VELA_SCAN_WRITE);
    project_shell(test, "cp a.png b.png && ln a.png.meta b.png.meta");
    project_scan(test, VELA_SCAN_WRITE);
    char expected[128];
    snprintf(expected, sizeof expected, "\xef\xbb\xbf# was " GUID_A "\r\nguid: %s\r\nX: é\r\n",
             vela_uuid_format(project_uuid(test, "/b.png")).digits);
    assert_string_equal(project_read(test, "b.png.meta"), expected);
    assert_says(project_read(test, "a.png.meta"), "guid: " GUID_A);
}

static void a_repair_gives_a_guid_to_one_without(void **state)
{
    fixture *test = *state;
    project_write(test, "a.list", "");
    project_write(test, "a.list.meta", "vela:\n  roughness: 0.5");
    assert_int_equal(project_scan(test, VELA_SCAN_REPAIR).faults, 0);
    assert_near(vela_asset_material(test->assets, fixture_load(test, "/a.list"))->roughness, 0.5);
}

static void list_setting(void *list, const char *key, const char *value)
{
    sprintf(strchr(list, 0), "%s=%s;", key, value);
}

static void one_setting_changes_and_no_other_byte(void **state)
{
#define HEAD "guid: " GUID_A
    static const struct {
        const char *before, *value, *after; /* Refused if there is no `after`. */
    } cases[] = {
        {HEAD, "a", HEAD "\nvela:\n  version: 1\n  use: a\n"},
        {HEAD "\r\nvela:\r\nx: 1", "a", HEAD "\r\nvela:\r\n  use: a\r\nx: 1"},
        {HEAD "\nvela:\n    b: 2 # é\nx: 1\n", "-1.5",
         HEAD "\nvela:\n    b: 2 # é\n    use: -1.5\nx: 1\n"},
        {"\xef\xbb\xbf" HEAD "\nvela:\n  use: \"é\" # Why.\n", "it's: #",
         "\xef\xbb\xbf" HEAD "\nvela:\n  use: 'it''s: #' # Why.\n"},
        {HEAD "\nvela:\n  use:\n  b: 2", "", HEAD "\nvela:\n  use: ''\n  b: 2"},
        {HEAD "\nvela:\n  use: a\n  b: 2\n", NULL, HEAD "\nvela:\n  b: 2\n"},
        {HEAD "\nvela: {é: 1, use: a}\n", "b", HEAD "\nvela: {é: 1, use: b}\n"},
        {HEAD "\nvela: {b: 2, use: a}\n", NULL},
        {HEAD "\nvela: {b: 2}\n", "a"},
        {HEAD "\n", "two\nlines"},
    };
    fixture *test = *state;
    project_write(test, "a.list", "");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        project_write(test, "a.list.meta", cases[i].before);
        assert_int_equal(vela_asset_set_setting(test->assets, project_find(test, "/a.list"), "use",
                                                cases[i].value, NULL),
                         cases[i].after != NULL);
        assert_string_equal(project_read(test, "a.list.meta"),
                            cases[i].after ? cases[i].after : cases[i].before);
    }
    project_write(test, "b.list", "");
    vela_asset bare = project_find(test, "/b.list");
    vela_uuid uuid = vela_asset_uuid(test->assets, bare);
    char list[64] = "";
    assert_false(vela_asset_set_setting(test->assets, bare, "a: b", "1", NULL));
    assert_true(vela_asset_set_setting(test->assets, bare, "roughness", "0.5", NULL) &&
                vela_asset_settings(test->assets, bare, list_setting, list, NULL));
    assert_string_equal(list, "roughness=0.5;");
    assert_says(project_read(test, "b.list.meta"), vela_uuid_format(uuid).digits);
}

static bool count_down(void *left)
{
    return --*(int *)left < 0;
}

static void a_scan_can_be_cancelled_at_any_file(void **state)
{
    fixture *test = *state;
    project_write(test, "a.list", "");
    project_write(test, "b/c.list", "<../a.list");
    int patience = 0;
    for (;; patience++) {
        int left = patience;
        project_shell(test, "rm -rf .vela *.meta b/*.meta");
        project_reopen(test, NULL);
        vela_scan_desc desc = {VELA_SCAN_WRITE, .links = true, .progress_user = &left,
                               .is_cancelled = count_down};
        bool done = vela_assets_scan(test->assets, &desc, &test->error);
        assert_int_equal(done, left >= 0);
        if (done)
            break;
        assert_error(test->error, VELA_ERROR_CANCELLED, "cancelled");
        assert_int_equal(project_scan(test, VELA_SCAN_WRITE).faults, 0);
        assert_true(project_has(test, "b/c.list.meta"));
    }
    assert_true(patience > 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(every_spelling_gives_the_guid_and_is_left_alone),
        project_test(a_fault_names_its_line_and_no_uuid_is_invented),
        project_test(deep_and_huge_ones_are_refused),
        project_test(settings_reach_the_importer),
        project_test(one_setting_changes_and_no_other_byte),
        project_test(a_scan_can_be_cancelled_at_any_file),
        project_test(only_the_guid_of_a_copy_changes),
        project_test(a_repair_gives_a_guid_to_one_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
