#include <vela/async.h>
#include <vela/trace.h>

#include "tests/jobs/support.h"

static int occurrences(const char *text, const char *words)
{
    int count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

static void a_trace_holds_what_ran_between_its_begin_and_end(void **state)
{
    atomic_int calls = 0;
    vela_job job = VELA_REPEAT(5, vela_job_call("step", count_call, &calls));
    vela_trace_begin(*state);
    vela_span_end(vela_span_begin(*state, "forgotten"));
    vela_trace_begin(*state);
    vela_span span = vela_span_begin(*state, "é\\\n\"");
    assert_true(vela_jobs_run(*state, job, NULL));
    assert_true(vela_span_end(span) > 0);
    vela_trace_end(*state);
    assert_true(vela_jobs_run(*state, job, NULL));

    char text[4096] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    assert_true(vela_trace_write(*state, file, NULL));
    fclose(file);
    assert_int_equal(occurrences(text, "\"ph\":\"X\""), 6);
    assert_int_equal(occurrences(text, "\"name\":\"step\""), 5);
    assert_int_equal(occurrences(text, "\"é\\u005c\\u000a\\u0022\""), 1);

    vela_error error;
    file = fmemopen(text, 16, "w");
    assert_false(vela_trace_write(*state, file, &error));
    assert_error(error, VELA_ERROR_IO, "cannot write the trace");
    fclose(file);
}

static void a_trace_that_lost_spans_is_not_written(void **state)
{
    (void)state;
    for (long fail_at = 2, failed = true; failed; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        vela_jobs *jobs = make_pool(0, test_allocator(&memory));
        vela_trace_begin(jobs);
        for (int i = 0; i < 100; i++)
            vela_span_end(vela_span_begin(jobs, "span"));
        failed = test_memory_failed(&memory);
        vela_error error;
        FILE *file = tmpfile();
        assert_true(vela_trace_write(jobs, file, &error) == !failed);
        assert_true(!failed || (error.code == VELA_ERROR_MEMORY && ftell(file) == 0));
        fclose(file);
        vela_jobs_destroy(jobs);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_pools(a_trace_holds_what_ran_between_its_begin_and_end),
        cmocka_unit_test(a_trace_that_lost_spans_is_not_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
