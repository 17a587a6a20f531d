/* Nothing is lost: to a kill, to another writer, or to a damaged file. */
#include "tests/editor/document/desk.h"

#include <glob.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static bool find_journal(fixture *test, char *file, size_t size)
{
    char pattern[256];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/.vela/journal/*.journal", test->folder);
    bool is_there = glob(pattern, 0, NULL, &found) == 0;
    if (is_there)
        snprintf(file, size, "%s", found.gl_pathv[0]);
    globfree(&found);
    return is_there;
}

static void add(fixture *test, const desk *d, const char *name)
{
    OK(vela_document_create_node(d->document, (vela_node){0}, name, &test->error).id);
}

/* A child process edits both layers, runs frames, and is killed. */
static void edit_and_die(fixture *test)
{
    pid_t child = fork();
    if (!child) {
        desk d = sit_down(test);
        add(test, &d, "Barn");
        OK(vela_document_rename(d.document, at(d.scene, "/Farm/Oak"), "Elm", &test->error).id);
        char file[256];
        for (int frame = 0; frame < 20000 && !find_journal(test, file, sizeof file); frame++) {
            vela_document_update(d.document);
            usleep(1000);
        }
        raise(SIGKILL);
    }
    int status;
    assert_true(waitpid(child, &status, 0) == child && WTERMSIG(status) == SIGKILL);
}

static void edits_survive_a_kill(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    write_project(test);
    edit_and_die(test);
    desk d = sit_down(test);
    REFUSED(vela_document_delete(d.document, at(d.scene, "/Farm"), error), VELA_ERROR_ARGUMENT,
            "recover");
    vela_document_close(d.document); /* With no answer, the journal stays. */
    open_scene(test, &d, "/main.usda");
    OK(vela_document_recover(d.document, true, error));
    at(d.scene, "/Barn");
    assert_int_equal(health_at(d.scene, "/Farm/Elm")->lives, 9);
    OK(vela_document_save(d.document, NULL, false, error));
    assert_true(file_has(test, "main.usda", "Barn") && file_has(test, "main.usda", "# The top."));
    assert_false(file_has(test, "layout.usda", "Elm"));
    assert_true(vela_document_describe(d.document).is_edited);
    OK(vela_document_save_all(d.document, error));
    assert_true(file_has(test, "layout.usda", "Elm") && file_has(test, "layout.usda", "# Mind"));
    char file[256];
    assert_false(find_journal(test, file, sizeof file));
    leave(&d);
}

static void recovered_edits_do_not_overwrite_newer_work(void **state)
{
    fixture *test = *state;
    write_project(test);
    edit_and_die(test);
    write_layer(test, "main.usda", "(subLayers = [@./layout.usda@])\ndef Xform 'Theirs' {}\n");
    desk d = sit_down(test);
    OK(vela_document_recover(d.document, true, &test->error));
    assert_string_equal(vela_document_describe(d.document).outdated, "/main.usda");
    REFUSED(vela_document_save_all(d.document, &test->error), VELA_ERROR_EXISTS, "someone else");
    assert_true(file_has(test, "main.usda", "Theirs"));
    OK(vela_document_undo(d.document, &test->error));
    at(d.scene, "/Theirs");
    leave(&d);
}

static void edits_of_a_layer_that_has_gone_get_a_file(void **state)
{
    fixture *test = *state;
    write_project(test);
    edit_and_die(test);
    write_layer(test, "main.usda", "def Xform 'Theirs' {}\n");
    write_layer(test, "layout-recovered-1.usda", "def Xform 'Older' {}\n");
    desk d = sit_down(test);
    OK(vela_document_recover(d.document, true, &test->error));
    at(d.scene, "/Barn");
    assert_true(file_has(test, "layout-recovered-1.usda", "Older"));
    assert_true(file_has(test, "layout-recovered-2.usda", "Elm"));
    leave(&d);
}

static void count_reminders(void *count, vela_log_level level, const char *message)
{
    *(int *)count += level == VELA_LOG_WARNING && strstr(message, "left edits of /main.usda");
}

static void edits_left_in_another_scene_are_named(void **state)
{
    fixture *test = *state;
    write_project(test);
    edit_and_die(test);
    for (int expected = 0; expected < 2; expected++) {
        int count = 0;
        desk first = sit_down(test), second = first;
        if (expected)
            vela_document_close(first.document);
        second.document = vela_document_create(
            &(vela_document_desc){first.scene, first.jobs, test->folder, {count_reminders, &count}},
            NULL);
        open_scene(test, &second, "/other.usda");
        assert_int_equal(count, expected);
        vela_document_destroy(second.document);
        leave(&first);
    }
}

static void a_damaged_journal_is_kept_until_it_is_dropped(void **state)
{
    fixture *test = *state;
    write_project(test);
    edit_and_die(test);
    char file[256];
    assert_true(find_journal(test, file, sizeof file));
    desk d = sit_down(test);
    char *before = picture(&d, true);
    for (off_t size = 400; size >= 0; size -= 10) {
        assert_int_equal(truncate(file, size), 0);
        REFUSED(vela_document_recover(d.document, true, &test->error), VELA_ERROR_FORMAT, file);
        assert_picture(&d, true, before);
    }
    free(before);
    OK(vela_document_recover(d.document, false, &test->error));
    assert_false(find_journal(test, file, sizeof file));
    leave(&d);
}

static void two_editors_keep_out_of_each_others_way(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    write_project(test);
    desk mine = sit_down(test);
    add(test, &mine, "Mine");
    OK(vela_document_play(mine.document, error) && vela_document_stop(mine.document, error));
    desk theirs = sit_down(test);
    assert_false(vela_document_describe(theirs.document).can_recover);
    add(test, &theirs, "Theirs");
    OK(vela_document_save(theirs.document, NULL, false, error));
    char file[256];
    assert_true(find_journal(test, file, sizeof file));

    REFUSED(vela_document_save(mine.document, NULL, false, error), VELA_ERROR_EXISTS, "someone");
    for (int frame = 0; frame < 5000 && !vela_document_describe(mine.document).outdated; frame++) {
        vela_document_update(mine.document);
        usleep(1000);
    }
    assert_string_equal(vela_document_describe(mine.document).outdated, "/main.usda");
    vela_document_keep(mine.document, "/main.usda");
    assert_null(vela_document_describe(mine.document).outdated);
    REFUSED(vela_document_save_all(mine.document, error), VELA_ERROR_EXISTS, "someone");
    OK(vela_document_save(mine.document, NULL, true, error));
    OK(vela_document_reload(theirs.document, "/main.usda", error));
    at(theirs.scene, "/Mine");
    assert_null(vela_document_describe(theirs.document).undo);
    leave(&theirs);
    leave(&mine);
}

static void a_scene_that_fails_to_open_is_left_as_it_is(void **state)
{
    fixture *test = *state;
    write_project(test);
    write_layer(test, "torn.usda", "def Xform 'A' {\n<<<<<<< HEAD\n");
    desk d = sit_down(test);
    add(test, &d, "Barn");
    OK(vela_document_open(d.document, "/torn.usda", &test->error));
    REFUSED(vela_document_wait(d.document, &test->error), VELA_ERROR_FORMAT, "/torn.usda:3");
    assert_non_null(vela_document_describe(d.document).failure);
    OK(vela_document_save(d.document, NULL, false, &test->error));
    assert_true(file_has(test, "main.usda", "Barn") && file_has(test, "torn.usda", "<<<<<<<"));

    open_scene(test, &d, "/new levels/caf\xc3\xa9.usda");
    OK(vela_document_place(d.document, (vela_node){0}, "/ship.gltf", (vela_vec3){0}, &test->error)
           .id);
    open_scene(test, &d, "/new levels/caf\xc3\xa9.usda");
    OK(vela_document_recover(d.document, true, &test->error));
    OK(vela_document_save(d.document, NULL, false, &test->error));
    assert_true(file_has(test, "new levels/caf\xc3\xa9.usda", "@../ship.gltf@"));
    leave(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(edits_survive_a_kill),
        fixture_test(recovered_edits_do_not_overwrite_newer_work),
        fixture_test(edits_of_a_layer_that_has_gone_get_a_file),
        fixture_test(edits_left_in_another_scene_are_named),
        fixture_test(a_damaged_journal_is_kept_until_it_is_dropped),
        fixture_test(two_editors_keep_out_of_each_others_way),
        fixture_test(a_scene_that_fails_to_open_is_left_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
