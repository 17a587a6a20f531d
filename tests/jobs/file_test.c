#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <vela/async.h>

#include "tests/jobs/support.h"

#define NAME "sauvé 存档.bin"

static vela_job write_text(const char *path, vela_buffer *buffer, const char *text)
{
    *buffer = (vela_buffer){(void *)text, strlen(text)};
    return vela_job_write_file(path, buffer);
}

static bool holds(vela_jobs *jobs, const char *path, const char *text)
{
    vela_buffer read = {0};
    bool same = vela_jobs_run(jobs, vela_job_read_file(path, &read), NULL) &&
                read.size == strlen(text) && strcmp(read.bytes, text) == 0;
    vela_buffer_free(jobs, &read);
    return same;
}

/* Empties the test's folder, and returns how many files were in it. */
static int sweep(void)
{
    int count = 0;
    DIR *folder = opendir(".");
    assert_non_null(folder);
    for (struct dirent *entry; (entry = readdir(folder));)
        count += unlink(entry->d_name) == 0;
    closedir(folder);
    return count;
}

static void files_are_written_read_and_copied(void **state)
{
    vela_buffer written = {malloc(9 << 20), 9 << 20}, middle = {0}, read = {0};
    uint64_t random = 1;
    for (size_t i = 0; i < written.size / 8; i++)
        ((uint64_t *)written.bytes)[i] = random_bits(&random);
    vela_job job =
        VELA_SEQUENCE(vela_job_write_file(NAME, &written), vela_job_read_file(NAME, &middle),
                      vela_job_write_file("./copy", &middle), vela_job_read_file("copy", &read));
    assert_true(vela_jobs_run(*state, job, NULL));
    assert_true(read.size == written.size && memcmp(read.bytes, written.bytes, read.size) == 0);
    free(written.bytes);
    vela_buffer_free(*state, &middle);
    vela_buffer_free(*state, &read);
    assert_true(vela_jobs_run(*state, vela_job_write_file(NAME, &read), NULL));
    assert_true(holds(*state, NAME, ""));
    assert_int_equal(sweep(), 2);
}

static void replacing_keeps_permissions_and_links(void **state)
{
    vela_buffer buffer;
    struct stat about;
    assert_true(vela_jobs_run(*state, write_text(NAME, &buffer, "old"), NULL));
    assert_true(chmod(NAME, 0762) == 0 && symlink(NAME, "link") == 0);
    assert_true(vela_jobs_run(*state, write_text("link", &buffer, "new"), NULL));
    assert_true(holds(*state, NAME, "new"));
    assert_true(stat(NAME, &about) == 0 && (about.st_mode & 0777) == 0762);
    assert_int_equal(sweep(), 2);
}

static void failures_name_the_file_and_lose_nothing(void **state)
{
    vela_buffer buffer = {0};
    vela_error error;
    assert_false(vela_jobs_run(*state, vela_job_read_file("absent", &buffer), &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "absent: no such file");
    assert_false(vela_jobs_run(*state, vela_job_read_file(".", &buffer), &error));
    assert_error(error, VELA_ERROR_IO, "directory");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_false(vela_jobs_run(*state, vela_job_read_file("pipe", &buffer), &error));
    assert_error(error, VELA_ERROR_IO, "pipe: inappropriate file type");
    assert_null(buffer.bytes);
    assert_false(vela_jobs_run(*state, write_text("absent/file", &buffer, "text"), &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "absent/file");

    assert_true(vela_jobs_run(*state, write_text(NAME, &buffer, "old"), NULL));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}); /* As a full disk would. */
    bool written = vela_jobs_run(*state, write_text(NAME, &buffer, "much too long"), &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_error(error, VELA_ERROR_IO, NAME ": file too large");
    assert_true(holds(*state, NAME, "old"));
    assert_int_equal(sweep(), 2);
}

static void cancelled_writes_leave_a_whole_file(void **state)
{
    vela_buffer old, new;
    assert_true(vela_jobs_run(*state, write_text(NAME, &old, "old"), NULL));
    vela_job write = write_text(NAME, &new, "newer");
    for (int round = 0; round < 20; round++) {
        vela_scope *scope = vela_scope_open(*state, NULL);
        for (int i = 0; i < 12; i++)
            assert_true(vela_scope_start(scope, write, NULL));
        usleep(round * 20);
        assert_true(vela_scope_close(scope, NULL));
        assert_true(holds(*state, NAME, "old") || holds(*state, NAME, "newer"));
    }
    assert_int_equal(sweep(), 1);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    for (long fail_at = 2, failed = true; failed; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        vela_jobs *jobs = make_pool(0, test_allocator(&memory));
        vela_buffer written, read = {0};
        vela_error error;
        vela_job job =
            VELA_SEQUENCE(write_text(NAME, &written, "text"), vela_job_read_file(NAME, &read));
        bool done = vela_jobs_run(jobs, job, &error);
        failed = test_memory_failed(&memory);
        assert_true(failed ? !done && error.code == VELA_ERROR_MEMORY && !read.bytes
                           : read.size == 4);
        vela_buffer_free(jobs, &read);
        vela_jobs_destroy(jobs);
        assert_true(memory.live_blocks == 0 && sweep() <= 1);
    }
}

int main(void)
{
    char folder[] = "/tmp/vela-file-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder))
        return 1;
    const struct CMUnitTest tests[] = {
        test_with_workers(files_are_written_read_and_copied, 0),
        test_with_workers(replacing_keeps_permissions_and_links, 1),
        test_with_workers(failures_name_the_file_and_lose_nothing, 1),
        test_with_workers(cancelled_writes_leave_a_whole_file, 2),
        cmocka_unit_test(each_allocation_may_fail),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
