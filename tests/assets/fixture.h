/* A temporary asset folder, and a vela_assets on it with the usual importers. */
#ifndef VELA_TESTS_ASSETS_FIXTURE_H
#define VELA_TESTS_ASSETS_FIXTURE_H

#include "tests/support/test.h"

#include <math.h>
#include <vela/import.h>

typedef struct fixture {
    char folder[64];
    char path[256];
    test_memory memory;
    vela_assets *assets;
    vela_error error;
    char warning[1024]; /* The last one. */
} fixture;

int fixture_set_up(void **state);
/* Also checks that all memory was given back. */
int fixture_tear_down(void **state);
#define fixture_test(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

/* Starts again with nothing loaded. `jobs` may be NULL. */
void fixture_reopen(fixture *test, vela_jobs *jobs);

/* The system's path of `name`, valid until the next call. Its folders are made. */
const char *fixture_path(fixture *test, const char *name);
void fixture_write(fixture *test, const char *name, const void *bytes, size_t size);
/* An image of one colour. */
void fixture_write_png(fixture *test, const char *name, uint8_t red);

/* Fails the test, with the message, if the asset does not load. */
vela_asset fixture_load(fixture *test, const char *path);

#define assert_near(a, b) assert_true(fabs((double)(a) - (double)(b)) < 1e-5)
#define assert_vec3(v, to_x, to_y, to_z)                                                           \
    assert_near(vela_vec3_length(vela_vec3_subtract(v, (vela_vec3){to_x, to_y, to_z})), 0)

/* Checks that a call gives a null asset, and this error in `test->error`. */
#define assert_refused(test, call, code, words)                                                    \
    do {                                                                                           \
        assert_false((call).id);                                                                   \
        assert_error((test)->error, code, words);                                                  \
    } while (0)

#endif
