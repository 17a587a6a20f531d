/* Scans that overlap with one another, with loads, and with the watcher. */
#include "tests/assets/identity/project.h"

#include <unistd.h>
#include <vela/loading.h>

enum {
    FILES = 200,
    SCANS = 3,
};

typedef struct race {
    const char *folder;
    vela_jobs *jobs;
    findings found[SCANS];
    atomic_int done;
} race;

static void write_lists(fixture *test)
{
    fixture_write_png(test, "wood.png", 1);
    project_write(test, "wood.png.meta", "guid: " GUID_A);
    for (int i = 0; i < FILES; i++) {
        char name[32];
        snprintf(name, sizeof name, "%d/%d.list", i % 4, i);
        project_write(test, name, ">uuid:" GUID_A);
    }
}

static void scan_once(void *user, uint32_t first, uint32_t end)
{
    (void)end;
    race *run = user;
    vela_assets *assets = vela_assets_create(&(vela_assets_desc){run->folder, run->jobs}, NULL);
    vela_scan_desc desc = {VELA_SCAN_WRITE, .report = project_keep_finding,
                           .report_user = &run->found[first]};
    run->done += assets && vela_assets_scan(assets, &desc, NULL);
    vela_assets_destroy(assets);
}

static void scans_at_once_write_each_sidecar_once(void **state)
{
    fixture *test = *state;
    write_lists(test);
    race run = {test->folder, vela_jobs_create(&(vela_jobs_desc){SCANS}, NULL)};
    vela_parallel_for(run.jobs, SCANS, 1, scan_once, &run);
    vela_jobs_destroy(run.jobs);
    int total = 0;
    for (int i = 0; i < SCANS; i++)
        total += run.found[i].total;
    assert_int_equal(run.done, SCANS);
    assert_int_equal(total, FILES + 4);
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).total, 0);
}

static void loads_follow_hard_links_while_a_scan_runs(void **state)
{
    fixture *test = *state;
    write_lists(test);
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){3}, NULL);
    project_reopen(test, jobs);
    char path[32];
    for (int i = 0; i < FILES; i++) {
        snprintf(path, sizeof path, "/%d/%d.list", i % 4, i);
        assert_true(vela_asset_request(test->assets, path, 0, NULL).id);
        if (i % 50 == 9)
            assert_true(vela_assets_scan(test->assets,
                                         &(vela_scan_desc){VELA_SCAN_WRITE, .links = true}, NULL));
    }
    const vela_material *last = vela_asset_material(test->assets, fixture_load(test, path));
    assert_string_equal(project_path(test, last->slots[0].texture), "/wood.png");
    project_reopen(test, NULL);
    vela_jobs_destroy(jobs);
}

static void update_for(fixture *test, int milliseconds)
{
    for (int waited = 0; waited < milliseconds; waited += 10) {
        assert_true(vela_assets_update(test->assets, NULL));
        usleep(10000);
    }
}

static void a_sidecar_that_a_pull_brings_late_wins_under_the_watcher(void **state)
{
    fixture *test = *state;
    project_scan(test, VELA_SCAN_WRITE);
    assert_true(vela_assets_watch(test->assets, NULL));
    project_write(test, "wall.list", ">uuid:" GUID_A);
    fixture_write_png(test, "tree.png", 1);
    vela_asset tree = fixture_load(test, "/tree.png");
    vela_asset wall = vela_asset_request(test->assets, "/wall.list", 0, NULL);
    update_for(test, 2000);
    assert_false(project_has(test, "tree.png.meta"));
    assert_int_equal(vela_asset_state(test->assets, wall), VELA_FAILED);
    project_write(test, "tree.png.meta", "guid: " GUID_A);
    for (int i = 0; i < 1000 && vela_asset_state(test->assets, wall) != VELA_READY; i++)
        update_for(test, 10);
    assert_int_equal(vela_asset_state(test->assets, wall), VELA_READY);
    assert_int_equal(vela_asset_material(test->assets, wall)->slots[0].texture.id, tree.id);
    assert_same_uuid(vela_asset_uuid(test->assets, tree), project_parse(GUID_A));
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).faults, 0);
    assert_string_equal(project_read(test, "tree.png.meta"), "guid: " GUID_A);
}

static void the_pool_gives_each_of_many_files_its_own_sidecar(void **state)
{
    fixture *test = *state;
    project_shell(test,
                  "mkdir a b && seq -f a/%g 4000 | xargs touch && seq -f b/%g 300 | xargs touch");
    vela_uuid foreseen = project_uuid(test, "/b/99");
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){3}, NULL);
    project_reopen(test, jobs);
    findings found = {0};
    vela_scan_desc desc = {VELA_SCAN_WRITE, .report = project_keep_finding, .report_user = &found};
    assert_true(vela_assets_scan(test->assets, &desc, NULL));
    assert_true(found.counts[VELA_FINDING_CREATED] == 4302 && found.total == 4302);
    assert_non_null(strstr(project_read(test, "b/99.meta"), vela_uuid_format(foreseen).digits));
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).total, 0);
    vela_jobs_destroy(jobs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(the_pool_gives_each_of_many_files_its_own_sidecar),
        project_test(scans_at_once_write_each_sidecar_once),
        project_test(loads_follow_hard_links_while_a_scan_runs),
        project_test(a_sidecar_that_a_pull_brings_late_wins_under_the_watcher),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
