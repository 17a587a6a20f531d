/* What a scan makes of copies, moves and the litter of real folders. */
#include "tests/assets/identity/project.h"

static void a_first_scan_keeps_the_uuids_that_paths_gave(void **state)
{
    fixture *test = *state;
    project_write(test, "模型/A b.PNG", "a");
    project_write(test, "模型.meta", "guid: " GUID_A);
    vela_uuid before = project_uuid(test, "/模型/A b.PNG");
    assert_int_equal(project_scan(test, VELA_SCAN_READ).total, 0);
    assert_false(project_has(test, "模型/A b.PNG.meta") || project_has(test, ".vela"));
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).counts[VELA_FINDING_CREATED], 1);
    assert_says(project_read(test, "模型/A b.PNG.meta"), vela_uuid_format(before).digits);

    project_shell(test, "mv 模型 b");
    project_write(test, "模型/A b.PNG", "another");
    project_reopen(test, NULL);
    assert_false(vela_uuid_equal(project_uuid(test, "/模型/A b.PNG"), before));
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).faults, 0);
    assert_string_equal(project_locate(test, before), "/b/A b.PNG");
    assert_false(vela_uuid_equal(project_uuid(test, "/模型/A b.PNG"), before));
}

static void a_copied_folder_gets_new_uuids_although_it_sorts_first(void **state)
{
    fixture *test = *state;
    project_write(test, "enemy/orc.png", "orc");
    project_scan(test, VELA_SCAN_WRITE);
    vela_uuid orc = project_uuid(test, "/enemy/orc.png"), folder = project_uuid(test, "/enemy");
    project_shell(test, "cp -a enemy a_enemy && cp enemy.meta a_enemy.meta && "
                        "echo more >>a_enemy/orc.png");
    project_reopen(test, NULL); /* A game that runs before the next scan. */
    vela_uuid copy = project_uuid(test, "/a_enemy/orc.png");
    assert_string_equal(project_locate(test, orc), "/enemy/orc.png");
    assert_int_equal(project_scan(test, VELA_SCAN_READ).counts[VELA_FINDING_PENDING], 2);
    findings found = project_scan(test, VELA_SCAN_WRITE);
    assert_int_equal(found.total, 2);
    assert_says(found.text, "/a_enemy/orc.png is a copy of /enemy/orc.png");
    assert_says(found.text, vela_uuid_format(orc).digits);
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).total, 0);
    assert_string_equal(project_locate(test, orc), "/enemy/orc.png");
    assert_string_equal(project_locate(test, folder), "/enemy");
    assert_string_equal(project_locate(test, copy), "/a_enemy/orc.png");
}

static void with_no_record_a_clash_waits_for_a_repair(void **state)
{
    fixture *test = *state;
    const char *keeps[][2] = {{NULL, "/c/x.png"}, {"B", "/b/x.png"}, {"/a/x.png", "/a/x.png"}};
    for (size_t i = 0; i < VELA_COUNT_OF(keeps); i++) {
        project_shell(test, "rm -rf .vela a b c && mkdir a && touch a/x.png && "
                            "echo guid: " GUID_A " >a/x.png.meta && cp -r a b && cp -r a c && "
                            "touch -d 2001-01-01 c/x.png.meta");
        for (int round = 0; round < 2; round++) {
            findings found = project_scan(test, VELA_SCAN_WRITE);
            assert_int_equal(found.counts[VELA_FINDING_CLASH], 2);
            assert_says(found.text, "/b/x.png and /a/x.png have the same UUID");
            assert_says(found.text, "vela assets repair");
            assert_says(project_locate(test, project_parse(GUID_A)), "same UUID");
            assert_says(project_read(test, "b/x.png.meta"), GUID_A);
        }
        vela_scan_desc repair = {VELA_SCAN_REPAIR, keeps[i][0]};
        assert_true(vela_assets_scan(test->assets, &repair, NULL));
        assert_int_equal(project_scan(test, VELA_SCAN_WRITE).total, 0);
        assert_string_equal(project_locate(test, project_parse(GUID_A)), keeps[i][1]);
    }
}

static void a_sidecar_follows_the_one_file_that_has_its_content(void **state)
{
    fixture *test = *state;
    const char *sidecar = "guid: " GUID_A "\nvela: {roughness: 0.5}\n";
    project_write(test, "a/rock.list", "rock");
    project_write(test, "a/rock.list.meta", sidecar);
    project_write(test, "b/old.list", "rock");
    project_scan(test, VELA_SCAN_WRITE);
    project_shell(test, "mv a/rock.list .away");
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).counts[VELA_FINDING_ORPHAN], 1);
    project_shell(test, "mv .away b/rock.list && echo other >b/new.list");
    project_reopen(test, NULL);
    vela_asset rock = fixture_load(test, "uuid:" GUID_A);
    assert_near(vela_asset_material(test->assets, rock)->roughness, 0.5);
    assert_says(project_scan(test, VELA_SCAN_WRITE).text, "/b/rock.list, which keeps its UUID");
    assert_string_equal(project_read(test, "b/rock.list.meta"), sidecar);
    assert_false(project_has(test, "a/rock.list.meta"));

    vela_uuid folder = project_uuid(test, "/b");
    project_shell(test, "mv b c");
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).counts[VELA_FINDING_FOLLOWED], 1);
    assert_string_equal(project_locate(test, folder), "/c");
}

static void between_two_such_files_nothing_is_guessed(void **state)
{
    fixture *test = *state;
    project_write(test, "a/rock.png", "rock");
    project_write(test, "a/rock.png.meta", "guid: " GUID_A);
    project_write(test, "hard.list", ">uuid:" GUID_A);
    project_write(test, "soft.list", ">a/ROCK.png");
    project_scan(test, VELA_SCAN_WRITE);
    project_shell(test, "cp a/rock.png one.png && mv a/rock.png two.png");
    findings found = project_scan(test, VELA_SCAN_WRITE);
    assert_says(found.text, "/a/rock.png.meta is an orphan");
    assert_says(found.text, "/hard.list refers to uuid:" GUID_A);
    assert_says(found.text, "/soft.list refers to a/ROCK.png");
    assert_string_equal(project_read(test, "a/rock.png.meta"), "guid: " GUID_A);
    assert_says(project_locate(test, project_parse(GUID_A)), "no asset has this UUID");
}

static void a_change_of_case_keeps_the_uuid_and_the_handle(void **state)
{
    fixture *test = *state;
    project_write(test, "Hero.png", "hero");
    project_scan(test, VELA_SCAN_WRITE);
    vela_asset hero = project_find(test, "/Hero.png");
    vela_uuid uuid = vela_asset_uuid(test->assets, hero);
    project_shell(test, "mv Hero.png hero.png && mv Hero.png.meta hero.png.meta");
    assert_true(vela_assets_scan(test->assets, &(vela_scan_desc){VELA_SCAN_WRITE}, NULL));
    assert_string_equal(project_path(test, hero), "/hero.png");
    assert_int_equal(project_find(test, "/Hero.png").id, hero.id);
    assert_int_equal(project_find(test, "/hero.png").id, hero.id);

    project_shell(test, "mv hero.png HERO.png && echo changed >HERO.png");
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).counts[VELA_FINDING_FOLLOWED], 1);
    assert_string_equal(project_locate(test, uuid), "/HERO.png");

    project_write(test, "hero.png", "twin");
    findings found = project_scan(test, VELA_SCAN_WRITE);
    assert_int_equal(found.faults, 1);
    assert_says(found.text, "/hero.png and /HERO.png differ only in letter case");
    assert_same_uuid(project_uuid(test, "/HERO.png"), uuid);
    assert_false(vela_asset_find(test->assets, "/Hero.png", NULL).id);
}

static void write_late_sidecar(void *user, uint32_t done, uint32_t total)
{
    if (done == total && !project_has(user, "tree.glb.meta"))
        project_write(user, "tree.glb.meta", "guid: " GUID_A);
}

static void a_sidecar_that_arrives_during_or_after_a_scan_wins(void **state)
{
    fixture *test = *state;
    project_write(test, "tree.glb", "tree");
    vela_asset tree = project_find(test, "/tree.glb");
    vela_scan_desc desc = {VELA_SCAN_WRITE, .progress = write_late_sidecar, .progress_user = test};
    assert_true(vela_assets_scan(test->assets, &desc, NULL));
    assert_string_equal(project_read(test, "tree.glb.meta"), "guid: " GUID_A);
    assert_same_uuid(vela_asset_uuid(test->assets, tree), project_parse(GUID_A));
    project_write(test, "tree.glb.meta", "guid: " GUID_B);
    assert_int_equal(vela_asset_find_uuid(test->assets, project_parse(GUID_B), NULL).id, tree.id);
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).total, 0);
    assert_string_equal(project_read(test, "tree.glb.meta"), "guid: " GUID_B);
}

static void litter_gets_no_sidecar_and_links_do_not_mislead(void **state)
{
    fixture *test = *state;
    project_shell(test, "mkdir .git a __MACOSX && touch .git/config .DS_Store a/._x.png a/x.png "
                        "a/x.png~ a/x.png.BAK a/x.png.meta.orig '#x#' Thumbs.db x.blend1 x.tmp && "
                        "ln -s .. a/loop && ln -s self self && ln -s a/x.png same.png && "
                        "ln -s nowhere dangling && mkfifo pipe");
    findings found = project_scan(test, VELA_SCAN_WRITE);
    assert_int_equal(found.faults, 0);
    assert_int_equal(found.counts[VELA_FINDING_SKIPPED], 4);
    assert_says(found.text, "/a/loop: it is a symbolic link to the folder /");
    assert_says(found.text, "/self: it is a symbolic link that leads nowhere");
    project_shell(test, "test \"$(find . -name '*.meta' | sort | xargs)\" = "
                        "'./a.meta ./a/x.png.meta ./same.png.meta'");
    assert_string_equal(project_path(test, project_find(test, "/a/loop/a/loop/a/x.png")),
                        "/a/x.png");
    assert_string_equal(project_read(test, ".vela/.gitignore"), "*\n");
}

static void limits_are_named(void **state)
{
    fixture *test = *state;
    project_shell(test, "mkdir -p $(printf 'd/%.0s' $(seq 140)) && touch $(printf %0253d 0)");
    findings found = project_scan(test, VELA_SCAN_WRITE);
    assert_int_equal(found.faults, 2);
    assert_says(found.text, "folders nest more than 128 deep");
    assert_says(found.text, "too long to have a sidecar");
}

static void note_walk(void *walked, uint32_t done, uint32_t total)
{
    (void)done, (void)total;
    *(bool *)walked = true;
}

static bool rescan_walks(fixture *test)
{
    bool walked = false;
    project_rest();
    project_reopen(test, NULL);
    vela_scan_desc desc = {VELA_SCAN_WRITE, .progress = note_walk, .progress_user = &walked};
    assert_true(vela_assets_scan(test->assets, &desc, NULL));
    return walked;
}

static void the_index_spares_the_walk_until_anything_changes(void **state)
{
    fixture *test = *state;
    static const char *const changes[] = {
        "mkdir -p a/b && echo 1 >a/b/c.png && ln -s none a/link",
        "touch -r a/b/c.png .date && echo 2 >a/b/c.png && touch -r .date a/b/c.png",
        ("echo guid: " GUID_A " >a/b/c.png.meta"),
        "touch a/b/new.png",
        "rm a/b/c.png.meta",
        "truncate -s 100 .vela/index",
        "printf x | dd of=.vela/index bs=1 seek=60 conv=notrunc status=none",
        "printf x | dd of=.vela/index bs=1 seek=8 conv=notrunc status=none",
    };
    for (size_t i = 0; i < VELA_COUNT_OF(changes); i++) {
        project_shell(test, changes[i]);
        assert_true(rescan_walks(test));
        rescan_walks(test); /* What the scan itself wrote was too fresh to be trusted. */
        assert_false(rescan_walks(test));
    }
    assert_string_equal(project_locate(test, project_parse(GUID_A)), "/a/b/c.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(a_first_scan_keeps_the_uuids_that_paths_gave),
        project_test(a_copied_folder_gets_new_uuids_although_it_sorts_first),
        project_test(with_no_record_a_clash_waits_for_a_repair),
        project_test(a_sidecar_follows_the_one_file_that_has_its_content),
        project_test(between_two_such_files_nothing_is_guessed),
        project_test(a_change_of_case_keeps_the_uuid_and_the_handle),
        project_test(a_sidecar_that_arrives_during_or_after_a_scan_wins),
        project_test(litter_gets_no_sidecar_and_links_do_not_mislead),
        project_test(limits_are_named),
        project_test(the_index_spares_the_walk_until_anything_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
