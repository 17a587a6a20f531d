/* An asset folder that is changed from outside, as people and their tools do. */
#ifndef VELA_TESTS_ASSETS_IDENTITY_PROJECT_H
#define VELA_TESTS_ASSETS_IDENTITY_PROJECT_H

#include "tests/assets/fixture.h"

#include <vela/project.h>

#define GUID_A "0123456789abcdef0123456789abcdef"
#define GUID_B "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"

typedef struct findings {
    int counts[VELA_FINDING_BROKEN_LINK + 1], faults, total;
    char text[16384];
} findings;

void project_keep_finding(void *kept, const vela_finding *finding);

/* Starts again, as a new process would, with an importer of "*.list". Those are materials, whose
 * lines are ">" and a texture to link to, "<" and a file to read, or the name of a part. The
 * setting "roughness" is obeyed. */
void project_reopen(fixture *test, vela_jobs *jobs);
/* How often that importer has run. */
extern atomic_int project_imports;
int project_set_up(void **state);
#define project_test(test) cmocka_unit_test_setup_teardown(test, project_set_up, fixture_tear_down)

void project_write(fixture *test, const char *name, const char *text);
/* Valid until the next call. Empty if there is no such file. */
const char *project_read(fixture *test, const char *name);
bool project_has(const fixture *test, const char *name);
/* Runs a command of the shell in the folder. */
void project_shell(const fixture *test, const char *command);
/* Waits until the files are old enough for their dates to be trusted. */
void project_rest(void);

/* Scans, in a new vela_assets. */
findings project_scan(fixture *test, vela_scan_mode mode);
/* Fails the test if there is no such asset. */
vela_asset project_find(fixture *test, const char *path);
vela_uuid project_uuid(fixture *test, const char *path);
/* Valid until the next call. */
const char *project_path(const fixture *test, vela_asset asset);
/* The path of a UUID, or the error's message. */
const char *project_locate(fixture *test, vela_uuid uuid);
vela_uuid project_parse(const char *digits);

#define assert_same_uuid(a, b) assert_true(vela_uuid_equal(a, b))
#define assert_says(text, words)                                                                   \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!strstr(text_, words))                                                                 \
            fail_msg("expected \"%s\" in: %s", words, text_);                                      \
    } while (0)

#endif
