/* Nothing is lost to a kill, a full disk, a closed folder or a lack of memory. */
#include "tests/assets/identity/project.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FILES = 6,
    NOBODY = 65534,
};

static void ignore(void *user, const vela_finding *finding)
{
    (void)user, (void)finding;
}

static _Noreturn void shuffle_for_ever(fixture *test, const vela_uuid *uuids, int round)
{
    vela_edit_desc desc = {.report = ignore};
    for (int step = 0;; step++) {
        char to[64];
        int file = (round + step) % (FILES + 1);
        vela_asset asset = vela_asset_find_uuid(test->assets, uuids[file], NULL);
        snprintf(to, sizeof to, "/in%d/%d-%d", step % 2, round, step);
        if (step % 5 == 1 ? !vela_asset_copy(test->assets, asset, to, &desc, NULL).id
                          : !vela_asset_move(test->assets, asset, to, &desc, NULL))
            _exit(1);
    }
}

static void a_kill_at_random_loses_nothing(void **state)
{
    fixture *test = *state;
    vela_uuid uuids[FILES + 1];
    char name[32], digits[FILES][33];
    for (int i = 0; i < FILES; i++) {
        /* With UUIDs that no path gives, one that is lost cannot come back by luck. */
        uuids[i] = (vela_uuid){7, (uint64_t)i};
        snprintf(digits[i], sizeof digits[i], "%s", vela_uuid_format(uuids[i]).digits);
        char text[64];
        snprintf(name, sizeof name, "folder/%d", i);
        project_write(test, name, digits[i]);
        snprintf(name, sizeof name, "folder/%d.meta", i);
        snprintf(text, sizeof text, "guid: %s", vela_uuid_format(uuids[i]).digits);
        project_write(test, name, text);
    }
    project_write(test, "folder.meta", "guid: " GUID_A);
    uuids[FILES] = project_parse(GUID_A);
    uint64_t random = 3;
    for (int round = 0; round < 80; round++) {
        project_reopen(test, NULL);
        pid_t child = fork();
        if (child == 0)
            shuffle_for_ever(test, uuids, round);
        int status = 0;
        usleep(random_below(&random, 25000));
        assert_int_equal(kill(child, SIGKILL), 0);
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status));
        /* Before anything has been repaired. */
        for (int i = 0; i < FILES; i++)
            assert_string_equal(project_read(test, project_locate(test, uuids[i])), digits[i]);
        findings found = project_scan(test, VELA_SCAN_WRITE);
        assert_int_equal(found.faults + found.counts[VELA_FINDING_ORPHAN], 0);
        assert_int_equal(project_locate(test, uuids[FILES])[0], '/');
    }
}

static void a_move_stopped_after_each_of_its_steps_is_cleared_up(void **state)
{
    fixture *test = *state;
    const char *steps[][3] = {{"ln a.meta b.meta", "/a", "b.meta"},
                              {"ln a.meta b.meta && mv a b", "/b", "a.meta"}};
    project_write(test, "a", "");
    project_write(test, "a.meta", "guid: " GUID_A);
    for (size_t i = 0; i < VELA_COUNT_OF(steps); i++) {
        project_shell(test, steps[i][0]);
        project_reopen(test, NULL);
        assert_string_equal(project_locate(test, project_parse(GUID_A)), steps[i][1]);
        assert_says(project_scan(test, VELA_SCAN_WRITE).text, "which a move left behind");
        assert_false(project_has(test, steps[i][2]));
    }
    project_shell(test, "cp b.meta c.meta");
    assert_int_equal(project_scan(test, VELA_SCAN_REPAIR).counts[VELA_FINDING_ORPHAN], 1);
    assert_true(project_has(test, "c.meta"));
}

static void limit_file_size(rlim_t size)
{
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = VELA_MIN(size, limit.rlim_max);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

/* A limit on the size of files cuts writes short just as a full disk does. */
static void a_full_disk_leaves_the_last_good_state(void **state)
{
    fixture *test = *state;
    project_shell(test, "mkdir d && head -c 100000 /dev/zero >d/big && touch a");
    project_scan(test, VELA_SCAN_WRITE);
    vela_uuid uuid = project_uuid(test, "/a");
    const char *same = "find . -type f -not -name .sums | sort | xargs cksum | cmp - .sums";
    project_shell(test, "cp a 0 && cp a.meta 0.meta && touch d/new && "
                        "find . -type f -not -name .sums | sort | xargs cksum >.sums");
    vela_edit_desc desc = {.report = ignore};
    limit_file_size(20);
    findings found = project_scan(test, VELA_SCAN_WRITE);
    bool moved = vela_asset_move(test->assets, project_find(test, "/d/new"), "/e/f", &desc, NULL);
    limit_file_size(RLIM_INFINITY);
    assert_false(moved);
    assert_int_equal(found.counts[VELA_FINDING_UNWRITABLE], 3);
    project_shell(test, same);

    limit_file_size(50000);
    vela_asset copy = vela_asset_copy(test->assets, project_find(test, "/d"), "/e/f", &desc, NULL);
    limit_file_size(RLIM_INFINITY);
    assert_false(copy.id || project_has(test, "e") || project_has(test, ".vela/copy"));
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).total, 0);
    assert_string_equal(project_locate(test, uuid), "/a");
}

static void closed_folders_are_named_and_the_rest_goes_on(void **state)
{
    fixture *test = *state;
    project_shell(test,
                  "mkdir fixed closed open && touch fixed/a fixed/b closed/c open/d open/e && "
                  "chmod 777 . open && chmod 555 fixed && chmod 0 closed open/e");
    bool is_root = geteuid() == 0; /* To whom nothing is closed. */
    assert_true(!is_root || seteuid(NOBODY) == 0);
    findings found = project_scan(test, VELA_SCAN_WRITE);
    vela_uuid uuid = project_uuid(test, "/fixed/a");
    bool moved = vela_asset_move(test->assets, project_find(test, "/open/d"), "/fixed/d",
                                 &(vela_edit_desc){.report = ignore}, &test->error);
    assert_true(!is_root || seteuid(0) == 0);
    project_shell(test, "chmod -R u+rwx .");
    assert_false(moved);
    assert_says(test->error.message, "permission denied");
    assert_string_equal(found.text, "cannot write /fixed/a.meta: permission denied\n"
                                    "/closed: permission denied\n/open/e: permission denied\n");
    assert_true(project_has(test, "open/d") && project_has(test, "open/d.meta"));
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).faults, 0);
    assert_string_equal(project_locate(test, uuid), "/fixed/a");
}

static bool go_on(void *user, vela_asset asset)
{
    (void)user, (void)asset;
    return true;
}

static void any_allocation_may_fail(void **state)
{
    fixture *test = *state;
    project_write(test, "d/a.list", "Door\n>uuid:" GUID_B "\n<b");
    project_write(test, "d/b", "");
    project_write(test, "d/a.list.meta", "guid: " GUID_A "\nvela: {roughness: 0.5}");
    bool failed = true;
    for (long fail_at = 1; failed; fail_at++) {
        char to[32];
        snprintf(to, sizeof to, "/d/%ld.list", fail_at);
        project_reopen(test, NULL);
        test->memory.fail_at = test->memory.allocations + fail_at;
        vela_assets *assets = test->assets;
        vela_error *error = &test->error;
        vela_asset asset = vela_asset_find_uuid(assets, project_parse(GUID_A), error);
        if (!(asset.id && vela_assets_glob(assets, "**", go_on, NULL, error) &&
              vela_asset_list(assets, "/d", go_on, NULL, error) &&
              vela_asset_move(assets, asset, to, &(vela_edit_desc){.report = ignore}, error)))
            assert_error(test->error, VELA_ERROR_MEMORY, "out of memory");
        failed = test_memory_failed(&test->memory);
    }
    assert_int_equal(project_scan(test, VELA_SCAN_WRITE).total, 0);
    assert_says(project_locate(test, project_parse(GUID_A)), ".list");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(a_kill_at_random_loses_nothing),
        project_test(a_move_stopped_after_each_of_its_steps_is_cleared_up),
        project_test(a_full_disk_leaves_the_last_good_state),
        project_test(closed_folders_are_named_and_the_rest_goes_on),
        project_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
