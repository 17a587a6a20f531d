/* A game in a temporary folder, whose scripts are written by the test. */
#ifndef VELA_TESTS_SCRIPT_GAME_H
#define VELA_TESTS_SCRIPT_GAME_H

#include <pthread.h>
#include <vela/vela.h>

#include "tests/support/test.h"

#define GAME_DT 0.1f

typedef struct test_game {
    char top[64];    /* Holds `folder`, and what is to lie outside it. */
    char folder[80]; /* The assets. */
    vela_app *app;   /* NULL unless it was asked for. */
    vela_jobs *jobs;
    vela_assets *assets;
    vela_scene *scene;
    vela_graph *graph;
    vela_scripts *scripts;
    vela_error error;
    pthread_mutex_t lock;
    char log[16384]; /* Each message, and a newline. */
} test_game;

typedef struct test_game_desc {
    bool with_app, watch;
    int workers;
    double time_limit;
    const char *pack; /* In place of the folder. */
} test_game_desc;

test_game *game_create(test_game_desc desc);
void game_destroy(test_game *game);
vela_logger game_logger(test_game *game);

/* `name` is relative to the assets. Folders are made. */
void game_write(test_game *game, const char *name, const char *text);
/* Loads a script, and attaches it to a new node of that name. */
vela_node game_attach(test_game *game, const char *name, const char *path);
/* Writes the script as NODE.ts first. */
vela_node game_run(test_game *game, const char *node, const char *text);
/* Writes a file, and waits until `path` has been imported again, well or not. */
void game_edit(test_game *game, const char *name, const char *text, const char *path);
void game_step(test_game *game, int frames);
/* The value of the code, or "thrown: " and its error. It lasts until the next call. */
const char *game_evaluate(test_game *game, const char *code);

#define assert_evaluates(game, code, expected)                                                     \
    assert_string_equal(game_evaluate(game, code), expected)
#define assert_holds(text, words)                                                                  \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!strstr(text_, words))                                                                 \
            fail_msg("expected \"%s\" in: %s", words, text_);                                      \
    } while (0)
#define assert_throws(game, code, words)                                                           \
    do {                                                                                           \
        assert_holds(game_evaluate(game, code), "thrown: ");                                       \
        assert_holds((game)->error.message, words);                                                \
    } while (0)
/* Checks all that was logged since the last check. */
#define assert_logged(game, expected)                                                              \
    (assert_string_equal((game)->log, expected), (game)->log[0] = 0)

#endif
