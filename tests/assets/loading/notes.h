/* An asset type and an importer of the tests' own, with a record of what was imported and logged.
 *
 * A note is words with spaces between: a number is its value, ">a.note" links, "<side" reads a file
 * and adds its number, "+Name" makes a part, "gate" waits for `open`, and "bad" fails. The setting
 * `add` is added too. */
#ifndef VELA_TESTS_ASSETS_LOADING_NOTES_H
#define VELA_TESTS_ASSETS_LOADING_NOTES_H

#include "tests/assets/fixture.h"

#include <vela/importer.h>
#include <vela/loading.h>

typedef struct note {
    long value;
    vela_asset links[4];
} note;

typedef struct notes {
    fixture *files;
    vela_assets *assets;
    vela_jobs *jobs;
    vela_asset_type type;
    vela_error error;

    atomic_int imports, at_gate, gave_up;
    atomic_bool open;
    long order[64]; /* The first values imported, before side files. */
    int errors, warnings;
    char logged[1024];
} notes;

enum {
    NO_POOL = -2
};

int notes_set_up(void **state);
int notes_tear_down(void **state);
#define notes_test(test) cmocka_unit_test_setup_teardown(test, notes_set_up, notes_tear_down)

/* Starts again, with nothing loaded or recorded. */
void notes_reopen(notes *test, int workers);

/* In place, as most editors do. */
void save(notes *test, const char *name, const char *format, ...) VELA_PRINTF(3, 4);
void move(notes *test, const char *from, const char *to);
vela_asset request(notes *test, const char *path, int priority);
/* -1 unless it is ready. */
long value_of(const notes *test, vela_asset asset);
vela_asset link_of(const notes *test, vela_asset asset, int position);

/* One update, and a short sleep. */
void frame(notes *test);
/* Frames until nothing is loading. */
void finish_loading(notes *test);
/* The same, after enough of them for any change to have settled. */
void settle(notes *test);

#define frames_until(test, condition)                                                              \
    for (int frames_left = 20000; !(condition); frame(test))                                       \
    assert_true(frames_left--)

#define assert_state(test, asset, state)                                                           \
    assert_int_equal(vela_asset_state((test)->assets, asset), state)

#endif
