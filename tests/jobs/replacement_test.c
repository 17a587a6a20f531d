/* Replacing a file, in each way of taking turns. */
#include "jobs/replacement.h"
#include "tests/support/test.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vela/jobs.h>

typedef struct place {
    char folder[32], path[48];
} place;

static place make_place(void)
{
    place at = {"/tmp/vela-test-XXXXXX"};
    assert_non_null(mkdtemp(at.folder));
    snprintf(at.path, sizeof at.path, "%s/file", at.folder);
    return at;
}

/* Removing the folder fails if a hidden file has been left in it. */
static void assert_holds_only(const place *at, const char *expected)
{
    char text[16] = "";
    FILE *file = fopen(at->path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(expected));
    fclose(file);
    assert_string_equal(text, expected);
    assert_int_equal(unlink(at->path), 0);
    assert_int_equal(rmdir(at->folder), 0);
}

static int replace(const place *at, vela_turns turns, const char *text, int failure)
{
    vela_replacement file;
    int status = vela_replacement_begin(&file, at->path, turns);
    if (status)
        return status;
    for (; *text; text++)
        vela_replacement_write(&file, text, 1);
    if (failure)
        file.status = failure;
    return vela_replacement_end(&file, false);
}

static void a_failure_leaves_the_old_file_and_nothing_else(void **state)
{
    (void)state;
    for (vela_turns turns = VELA_TURNS_NONE; turns <= VELA_TURNS_LOCKED; turns++) {
        place at = make_place();
        assert_int_equal(replace(&at, turns, "first", 0), 0);
        assert_int_equal(replace(&at, turns, "old", 0), 0);
        assert_int_equal(replace(&at, turns, "new", -ENOSPC), -ENOSPC);
        assert_holds_only(&at, "old");
    }
}

static void what_a_killed_writer_left_is_cleared_up(void **state)
{
    (void)state;
    for (vela_turns turns = VELA_TURNS_CALLERS; turns <= VELA_TURNS_LOCKED; turns++) {
        place at = make_place();
        vela_replacement killed;
        assert_int_equal(vela_replacement_begin(&killed, at.path, turns), 0);
        vela_replacement_write(&killed, "unfinished", 10);
        close(killed.file);
        assert_int_equal(replace(&at, turns, "new", 0), 0);
        assert_holds_only(&at, "new");
    }
}

typedef struct race {
    place at;
    vela_turns turns;
    _Atomic int failures;
} race;

static void replace_range(void *user, uint32_t first, uint32_t end)
{
    race *in = user;
    for (uint32_t i = first; i < end; i++)
        in->failures += replace(&in->at, in->turns, "whole", 0) != 0;
}

static void many_may_write_at_once(void **state)
{
    (void)state;
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){3}, NULL);
    for (int locked = 0; locked < 2; locked++) {
        race in = {make_place(), locked ? VELA_TURNS_LOCKED : VELA_TURNS_NONE};
        vela_parallel_for(jobs, 100, 1, replace_range, &in);
        assert_int_equal(in.failures, 0);
        assert_holds_only(&in.at, "whole");
    }
    vela_jobs_destroy(jobs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(what_a_killed_writer_left_is_cleared_up),
        cmocka_unit_test(many_may_write_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
