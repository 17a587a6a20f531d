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

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(every_spelling_gives_the_guid_and_is_left_alone),
        project_test(a_fault_names_its_line_and_no_uuid_is_invented),
        project_test(deep_and_huge_ones_are_refused),
        project_test(settings_reach_the_importer),
        project_test(only_the_guid_of_a_copy_changes),
        project_test(a_repair_gives_a_guid_to_one_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
