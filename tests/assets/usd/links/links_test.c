/* Layers in an asset folder, whose files move. */
#include "assets/importer.h"
#include "assets/usd/links/links.h"
#include "tests/assets/identity/project.h"
#include "tests/assets/usd/layer/layers.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define LEVEL(door, wood)                                                                          \
    "\xef\xbb\xbf#usda 1.0\r\n# Not @props/door.usda@\r\ndef  'A' (references=[ @" door            \
    "@</D>  ]\r\n"                                                                                 \
    "doc = \"@props/door.usda@\") { asset a = @" wood "@; asset b = @https://example.com/c@ }"
#define DOOR(wood) "#usda 1.0\ndef \"D\" { asset a = @" wood "@ }\n"

static void make_project(fixture *test)
{
    project_write(test, "level.usda", LEVEL("props\\door.usda", "/wood.png"));
    project_write(test, "props/door.usda", DOOR("../wood.png"));
    project_write(test, "wood.png", "wood");
}

static findings move(fixture *test, const char *from, const char *to)
{
    findings found = {0};
    project_reopen(test, NULL);
    if (!vela_asset_move(test->assets, project_find(test, from), to,
                         &(vela_edit_desc){.report = project_keep_finding, .user = &found},
                         &test->error))
        fail_msg("%s", test->error.message);
    return found;
}

static findings check(fixture *test)
{
    findings found = {0};
    project_reopen(test, NULL);
    assert_true(vela_assets_scan(
        test->assets,
        &(vela_scan_desc){.links = true, .report = project_keep_finding, .report_user = &found},
        NULL));
    return found;
}

static void list_link(void *user, const vela_link *link)
{
    fixture *test = user;
    size_t used = strlen(test->warning);
    snprintf(test->warning + used, sizeof test->warning - used, "%s%s ", link->is_hard ? "=" : "",
             project_path(test, link->to));
}

static void assert_links(fixture *test, const char *path, const char *expected)
{
    check(test);
    test->warning[0] = 0;
    assert_true(
        vela_asset_links(test->assets, project_find(test, path), VELA_OUT, list_link, test, NULL));
    assert_string_equal(test->warning, expected);
}

static void a_move_rewrites_just_the_paths(void **state)
{
    fixture *test = *state;
    make_project(test);
    assert_links(test, "/props/door.usda", "/wood.png ");
    assert_int_equal(move(test, "/wood.png", "/art/oak@2x.png").counts[VELA_FINDING_RELINKED], 2);
    assert_string_equal(project_read(test, "level.usda"),
                        LEVEL("props\\door.usda", "@@/art/oak@2x.png@@"));
    move(test, "/art/oak@2x.png", "/props/wood.png");
    assert_string_equal(project_read(test, "props/door.usda"), DOOR("./wood.png"));
    assert_int_equal(move(test, "/props", "/a/b").counts[VELA_FINDING_RELINKED], 2);
    assert_string_equal(project_read(test, "a/b/door.usda"), DOOR("./wood.png"));
    move(test, "/a/b/wood.png", "/a/b/Wood.png");
    assert_string_equal(project_read(test, "level.usda"),
                        LEVEL("./a/b/door.usda", "/a/b/Wood.png"));
    /* A namesake in the new folder must not take the link. */
    project_write(test, "ab/Wood.png", "another");
    assert_int_equal(move(test, "/a/b/door.usda", "/ab/door.usda").faults, 0);
    assert_string_equal(project_read(test, "ab/door.usda"), DOOR("../a/b/Wood.png"));
    assert_int_equal(check(test).total, 0);
    assert_false(vela_asset_delete(test->assets, project_find(test, "/ab"), NULL, &test->error));
    assert_says(test->error.message, "/level.usda would break");
}

static void a_link_to_a_part_keeps_the_part(void **state)
{
    fixture *test = *state;
    project_write(test, "take#one/ship.raw", "");
    project_write(test, "door.usda", DOOR("./take#one/ship.raw#mesh/Hull#2"));
    assert_links(test, "/door.usda", "/take#one/ship.raw ");
    move(test, "/take#one/ship.raw", "/boat.raw");
    assert_string_equal(project_read(test, "door.usda"), DOOR("./boat.raw#mesh/Hull#2"));
}

static void a_copy_leads_where_its_original_does(void **state)
{
    fixture *test = *state;
    make_project(test);
    project_write(test, "props/gate.usda", DOOR("./door.usda"));
    assert_true(
        vela_asset_copy(test->assets, project_find(test, "/props"), "/old/props", NULL, NULL).id);
    assert_string_equal(project_read(test, "old/props/door.usda"), DOOR("../../wood.png"));
    assert_string_equal(project_read(test, "old/props/gate.usda"), DOOR("./door.usda"));
    assert_string_equal(project_read(test, "props/door.usda"), DOOR("../wood.png"));
}

static void assert_loads_with(fixture *test, const char *path, const char *link)
{
    vela_import import;
    project_reopen(test, NULL);
    assert_true(vela_import_start(test->assets, path, (vela_importer){0}, &import));
    const char *text = project_read(test, path);
    vela_usd_layer *layer = vela_usd_links_follow(&import, path, layers_parse(text), NULL, NULL);
    assert_string_equal(layers_get(layer, "/D.a", "default").texts[0], link);
    vela_usd_layer_destroy(layer);
    vela_import_free(&import);
}

static void an_outside_move_is_followed_and_mended_when_asked(void **state)
{
    fixture *test = *state;
    make_project(test);
    project_scan(test, VELA_SCAN_WRITE);
    project_shell(test, "mv wood.png props/oak.png && echo '# Edited.' >>props/door.usda");
    assert_loads_with(test, "/props/door.usda", "./oak.png");
    assert_says(test->warning, "../wood.png, which is now /props/oak.png");
    for (int twice = 0; twice < 2; twice++)
        assert_int_equal(project_scan(test, VELA_SCAN_WRITE).counts[VELA_FINDING_PENDING], 2);
    assert_says(check(test).text, "'vela assets repair' mends the path");
    assert_links(test, "/props/door.usda", "/props/oak.png ");
    assert_string_equal(project_read(test, "props/door.usda"), DOOR("../wood.png") "# Edited.\n");
    project_shell(test, "mkdir far && mv props/door.usda* far");
    assert_int_equal(project_scan(test, VELA_SCAN_REPAIR).counts[VELA_FINDING_RELINKED], 3);
    assert_string_equal(project_read(test, "far/door.usda"),
                        DOOR("../props/oak.png") "# Edited.\n");
    assert_int_equal(check(test).total, 0);
    project_shell(test, "rm props/oak.png*");
    assert_says(check(test).text, "/far/door.usda has a broken link to ../props/oak.png");
}

static void a_saved_link_has_its_uuid(void **state)
{
    fixture *test = *state;
    project_write(test, "wood.png", "wood");
    project_write(test, "wood.png.meta", "guid: " GUID_A);
    project_write(test, "door.usda", "#usda 1.0\ndef \"Other\" { asset a = @wood.png@ }\n");
    vela_usd_layer *layer = vela_usd_layer_open(NULL, fixture_path(test, "door.usda"), NULL);
    assert_true(vela_usd_spec_set_attribute(
        layer, vela_usd_spec_ensure(layer, "/D", NULL), "a",
        vela_usd_single(VELA_USD_ASSET, &(const char *){"./wood.png"}), NULL));
#define PINNED(other, wood)                                                                        \
    "#usda 1.0\ndef \"Other\" { asset a = @" other "@ }\n\nover \"D\"\n{\n    asset a = @" wood    \
    "@ (\n"                                                                                        \
    "        customData = {\n            dictionary velaLinks = {\n"                               \
    "                string \"" wood "\" = \"uuid:" GUID_A                                         \
    "\"\n            }\n        }\n    )\n}\n"
    for (int twice = 0; twice < 2; twice++) {
        assert_true(
            vela_usd_layer_save(layer, &(vela_usd_save_desc){.assets = test->assets}, NULL));
        assert_string_equal(project_read(test, "door.usda"), PINNED("wood.png", "./wood.png"));
    }
    vela_usd_layer_destroy(layer);
    /* As in a fresh checkout, there is no index. */
    project_shell(test, "mv wood.png oak.png && mv wood.png.meta oak.png.meta");
    assert_loads_with(test, "/door.usda", "./oak.png");
    assert_links(test, "/door.usda", "=/oak.png ");
    project_scan(test, VELA_SCAN_REPAIR);
    assert_string_equal(project_read(test, "door.usda"), PINNED("wood.png", "./oak.png"));
    /* Other tools know only the path, so that comes first. */
    project_shell(test, "mv oak.png ash.png && mv oak.png.meta ash.png.meta && echo new >oak.png");
    assert_links(test, "/door.usda", "/oak.png ");
}

static void a_read_only_layer_is_named_and_still_loads(void **state)
{
    fixture *test = *state;
    make_project(test);
    project_shell(test, "chmod 444 props/door.usda");
    assert_says(move(test, "/wood.png", "/oak.png").text,
                "cannot give /props/door.usda the new path of /oak.png: the file is read-only");
    assert_loads_with(test, "/props/door.usda", "../oak.png");
    project_shell(test, "chmod 644 props/door.usda");
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).counts[VELA_FINDING_RELINKED], 1);
    assert_string_equal(project_read(test, "props/door.usda"), DOOR("../oak.png"));
}

static void a_move_that_lacks_memory_is_undone_or_finished_later(void **state)
{
    fixture *test = *state;
    make_project(test);
    project_scan(test, VELA_SCAN_WRITE);
    for (long fail_after = 1, done = false; !done; fail_after++) {
        findings found = {0};
        bool is_wood = project_has(test, "wood.png");
        project_reopen(test, NULL);
        vela_asset image = project_find(test, is_wood ? "/wood.png" : "/oak.png");
        test->memory.fail_at = test->memory.allocations + fail_after;
        is_wood ^= vela_asset_move(
            test->assets, image, is_wood ? "/oak.png" : "/wood.png",
            &(vela_edit_desc){.report = project_keep_finding, .user = &found}, NULL);
        done = !test_memory_failed(&test->memory);
        test->memory.fail_at = 0;
        assert_int_equal(project_scan(test, VELA_SCAN_WRITE).faults, 0);
        assert_string_equal(project_read(test, "props/door.usda"),
                            is_wood ? DOOR("../wood.png") : DOOR("../oak.png"));
    }
}

enum {
    LAYERS = 4
};

static _Noreturn void shuffle_for_ever(fixture *test, const vela_uuid *uuids, uint64_t random)
{
    for (findings found = {0};; found = (findings){0}) {
        char to[32];
        uint32_t layer = random_below(&random, LAYERS);
        snprintf(to, sizeof to, "/%u/%u.usda", random_below(&random, 3), random_below(&random, 2));
        vela_asset_move(test->assets, vela_asset_find_uuid(test->assets, uuids[layer], NULL), to,
                        &(vela_edit_desc){.report = project_keep_finding, .user = &found}, NULL);
    }
}

/* The layers form a ring, and have so few names that a stale path often leads to the wrong one. */
static void a_kill_at_random_leaves_no_link_wrong(void **state)
{
    fixture *test = *state;
    vela_uuid uuids[LAYERS];
    char name[32], text[80];
    for (int i = 0; i < LAYERS; i++) {
        snprintf(name, sizeof name, "/%d.usda", i);
        snprintf(text, sizeof text, DOOR("./%d.usda"), (i + 1) % LAYERS);
        project_write(test, name, text);
        uuids[i] = project_uuid(test, name);
    }
    project_scan(test, VELA_SCAN_WRITE);
    uint64_t random = 4;
    for (int round = 0; round < 60; round++) {
        project_reopen(test, NULL);
        pid_t child = fork();
        if (child == 0)
            shuffle_for_ever(test, uuids, random);
        usleep(random_below(&random, 60000));
        assert_int_equal(kill(child, SIGKILL), 0);
        assert_int_equal(waitpid(child, NULL, 0), child);
        assert_int_equal(project_scan(test, VELA_SCAN_WRITE).faults, 0);
        assert_int_equal(check(test).total, 0);
        for (int i = 0; i < LAYERS; i++) {
            snprintf(text, sizeof text, "%s ", project_locate(test, uuids[(i + 1) % LAYERS]));
            snprintf(name, sizeof name, "%s", project_locate(test, uuids[i]));
            assert_links(test, name, text);
        }
    }
    assert_false(project_has(test, "0.usda"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(a_move_rewrites_just_the_paths),
        project_test(a_link_to_a_part_keeps_the_part),
        project_test(a_copy_leads_where_its_original_does),
        project_test(an_outside_move_is_followed_and_mended_when_asked),
        project_test(a_saved_link_has_its_uuid),
        project_test(a_read_only_layer_is_named_and_still_loads),
        project_test(a_move_that_lacks_memory_is_undone_or_finished_later),
        project_test(a_kill_at_random_leaves_no_link_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
