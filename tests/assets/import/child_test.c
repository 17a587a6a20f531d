#include "assets/import/child/child.h"
#include "tests/assets/import/models.h"

#include <errno.h>
#include <sys/wait.h>
#include <vela/loading.h>

#ifdef __SANITIZE_THREAD__
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

/* libuv closes descriptors by a bare system call, which ThreadSanitizer does not see. It would then
 * take a number that another thread is given afresh for one that the two share. */
long syscall(long number, ...)
{
    long words[6];
    va_list list;
    va_start(list, number);
    for (size_t i = 0; i < VELA_COUNT_OF(words); i++)
        words[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_close)
        return close((int)words[0]);
    long (*real)(long, ...);
    *(void **)&real = dlsym(RTLD_NEXT, "syscall");
    return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
#endif

static void *import_with(void *desc, vela_import *import, vela_source *file, vela_error *error)
{
    return vela_child_import(desc, import, file, error);
}

static void a_faulty_child_fails_one_import(void **state)
{
    static const struct {
        const char *path;
        vela_error_code code;
        const char *words;
    } faults[] = {
        {"/crash.model", VELA_ERROR_FORMAT, "/crash.model: the converter crashed"},
        {"/quit.model", VELA_ERROR_IO, "status 127 and no result: a library is missing"},
        {"/hang.model", VELA_ERROR_TIMEOUT, "was stopped"},
        {"/greedy.model", VELA_ERROR_LIMIT, "over 64 MiB"},
        {"/babble.model", VELA_ERROR_FORMAT, "makes no sense"},
        {"/huge.model", VELA_ERROR_LIMIT, "expands to more"},
        {"/lie.model", VELA_ERROR_FORMAT, "nodes[0].mesh"},
        {"/absent.model", VELA_ERROR_IO, "cannot run"},
    };
    static const char more_than_a_pipe_holds[1 << 20];
    fixture *test = *state;
    vela_child_desc desc;
    vela_importer importer = {"model", VELA_ASSET_PREFAB, import_with, &desc};
    assert_true(vela_importer_register(test->assets, &importer, NULL));
    for (size_t i = 0; i < VELA_COUNT_OF(faults); i++) {
        const char *path = faults[i].path;
        desc = (vela_child_desc){strstr(path, "absent") ? FAULTY_CHILD "-absent" : FAULTY_CHILD,
                                 .seconds = strstr(path, "hang") ? 0.1 : 60, .mib = 64};
        fixture_write(test, path + 1, more_than_a_pipe_holds, sizeof more_than_a_pipe_holds);
        assert_refused(test, vela_asset_load(test->assets, path, &test->error), faults[i].code,
                       faults[i].words);
        assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    }
}

static void write_model(fixture *test, const char *name)
{
    model_write_json(test, "m.mtl", "newmtl a\nmap_Kd a.png\n");
    fixture_write_png(test, "a.png", 1);
    model_write_json(test, name, "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
}

static void children_run_side_by_side(void **state)
{
    enum {
        COUNT = 8
    };
    fixture *test = *state;
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){.workers = 3}, NULL);
    char paths[COUNT][20];
    for (int i = 0; i < COUNT; i++) {
        snprintf(paths[i], sizeof *paths, "/%d.obj", i);
        write_model(test, paths[i] + 1);
    }
    fixture_reopen(test, jobs);
    for (int i = 0; i < COUNT; i++)
        assert_true(vela_asset_request(test->assets, paths[i], 0, NULL).id);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(vela_asset_prefab(test->assets, fixture_load(test, paths[i]))->node_count,
                         1);
    fixture_reopen(test, NULL);
    vela_jobs_destroy(jobs);
}

static void a_lack_of_memory_is_never_taken_for_a_missing_file(void **state)
{
    fixture *test = *state;
    write_model(test, "m.obj");
    for (long step = 1, failed = true; failed; step++) {
        fixture_reopen(test, NULL);
        test->memory.fail_at = test->memory.allocations + step;
        vela_asset prefab = vela_asset_load(test->assets, "/m.obj", &test->error);
        failed = test_memory_failed(&test->memory);
        assert_true(prefab.id || test->error.code == VELA_ERROR_MEMORY);
        assert_string_equal(test->warning, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_faulty_child_fails_one_import),
        fixture_test(children_run_side_by_side),
        fixture_test(a_lack_of_memory_is_never_taken_for_a_missing_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
