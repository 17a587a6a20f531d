/* Loading in the background: states, priorities, cancelling, counts and types of one's own. */
#include "tests/assets/loading/notes.h"

static const int POOLS[] = {NO_POOL, VELA_NO_WORKERS, 1, 2, 8};

static vela_asset find(notes *test, const char *path)
{
    return vela_asset_find(test->assets, path, NULL);
}

static void many_files_that_share_one_load_it_once_on_any_pool(void **state)
{
    notes *test = *state;
    vela_asset models[40];
    char path[32];
    save(test, "shared.note", "1000");
    for (size_t pool = 0; pool < VELA_COUNT_OF(POOLS); pool++) {
        notes_reopen(test, POOLS[pool]);
        for (int i = 0; i < 40; i++) {
            snprintf(path, sizeof path, "/%d.note", i);
            if (!pool)
                save(test, path + 1, "%d >shared.note", i);
            models[i] = request(test, path, i % 3);
            assert_state(test, models[i], VELA_LOADING);
        }
        assert_int_equal(vela_asset_load(test->assets, "/39.note", NULL).id, models[39].id);
        assert_state(test, models[0], VELA_LOADING);
        finish_loading(test);
        for (int i = 0; i < 40; i++) {
            assert_int_equal(value_of(test, models[i]), i);
            assert_int_equal(value_of(test, link_of(test, models[i], 0)), 1000);
        }
        assert_int_equal(test->imports, 41);
        assert_int_equal(vela_assets_progress(test->assets).total, 41);
    }
}

static void a_file_is_ready_only_with_what_it_links_to(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1 >quick.note >slow.note +Part");
    save(test, "quick.note", "2");
    save(test, "slow.note", "3 gate");
    vela_asset part = request(test, "/a.note#note/Part", 0), quick = find(test, "/quick.note");
    assert_int_equal(vela_asset_expected_type(test->assets, part), test->type);
    assert_near(vela_asset_progress(test->assets, part), 0);
    frames_until(test, value_of(test, quick) == 2);
    assert_state(test, part, VELA_LOADING);
    assert_near(vela_asset_progress(test->assets, part), 0.5);
    test->open = true;
    assert_true(vela_asset_wait(test->assets, part, NULL));
    assert_int_equal(value_of(test, link_of(test, part, 1)), 3);
    assert_near(vela_asset_progress(test->assets, part), 1);

    vela_asset absent = request(test, "/a.note#note/Absent", 0);
    assert_state(test, absent, VELA_FAILED);
    assert_true(vela_asset_failure(test->assets, absent, &test->error));
    assert_error(test->error, VELA_ERROR_NOT_FOUND, "/a.note#note/Absent: the file has no such");
}

static void an_update_with_no_time_publishes_one_file_with_its_links(void **state)
{
    notes *test = *state;
    notes_reopen(test, NO_POOL);
    save(test, "ring.note", "7 >back.note");
    save(test, "back.note", "8 >ring.note");
    vela_asset files[6];
    for (int i = 0; i < 6; i++) {
        char path[32];
        snprintf(path, sizeof path, "/%d.note", i);
        save(test, path + 1, "%d >ring.note", i);
        files[i] = request(test, path, 0);
    }
    /* Two rounds import all but the ring's second file, so nothing can be published yet. */
    vela_assets_set_budget(test->assets, INFINITY);
    frame(test);
    frame(test);
    assert_int_equal(vela_assets_progress(test->assets).finished, 0);

    vela_assets_set_budget(test->assets, 0);
    vela_asset_set_priority(test->assets, files[4], 1);
    const int order[] = {4, 0, 1, 2, 3, 5};
    for (int i = 0; i < 6; i++) {
        frame(test);
        assert_int_equal(vela_assets_progress(test->assets).finished, i + 3);
        assert_int_equal(value_of(test, link_of(test, link_of(test, files[order[i]], 0), 0)), 8);
    }
}

static void priorities_order_what_has_not_begun(void **state)
{
    notes *test = *state;
    notes_reopen(test, 1);
    save(test, "gate.note", "0 gate");
    request(test, "/gate.note", 0);
    frames_until(test, test->at_gate);
    const int priorities[] = {0, 5, -3, 5, 0, 9, 1};
    vela_asset files[VELA_COUNT_OF(priorities)];
    for (int i = 0; i < 7; i++) {
        char path[32];
        snprintf(path, sizeof path, "/%d.note", i);
        save(test, path + 1, "%d", i);
        files[i] = request(test, path, priorities[i]);
    }
    vela_asset_set_priority(test->assets, files[5], -9);
    request(test, "/4.note", 7);
    assert_true(vela_asset_release(test->assets, files[6], NULL));
    test->open = true;
    finish_loading(test);
    assert_int_equal(test->imports, 7);
    assert_memory_equal(test->order + 1, ((long[]){4, 1, 3, 0, 2, 5}), 6 * sizeof(long));
    assert_state(test, files[6], VELA_UNLOADED);
}

static void releasing_cancels_a_running_import_but_not_a_shared_one(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1 >own.note >shared.note");
    save(test, "b.note", "2 >shared.note");
    save(test, "own.note", "3 gate");
    save(test, "shared.note", "4 gate");
    notes_reopen(test, 4);
    vela_asset a = request(test, "/a.note", 0), b = request(test, "/b.note", 0);
    frames_until(test, test->at_gate == 2 && vela_asset_progress(test->assets, b) > 0);
    assert_true(vela_asset_release(test->assets, a, NULL));
    frames_until(test, test->gave_up);
    test->open = true;
    finish_loading(test);
    assert_state(test, a, VELA_UNLOADED);
    assert_state(test, find(test, "/own.note"), VELA_UNLOADED);
    assert_int_equal(value_of(test, link_of(test, b, 0)), 4);
    assert_int_equal(test->gave_up, 1);
    assert_int_equal(test->errors, 0);

    test->open = false;
    request(test, "/own.note", 0);
    frames_until(test, test->at_gate == 3); /* Destroying the assets must end it. */
}

static void one_bad_file_fails_alone_and_is_tried_once(void **state)
{
    notes *test = *state;
    save(test, "a.note", "1 >b.note >good.note");
    save(test, "b.note", "2 >bad.note");
    save(test, "bad.note", "-1");
    save(test, "good.note", "3");
    vela_asset a = request(test, "/a.note", 0), bad = find(test, "/bad.note");
    finish_loading(test);
    assert_int_equal(value_of(test, link_of(test, a, 1)), 3);
    assert_state(test, bad, VELA_FAILED);
    assert_int_equal(vela_assets_progress(test->assets).failed, 1);
    assert_false(vela_asset_load(test->assets, "/a.note", &test->error).id);
    assert_error(test->error, VELA_ERROR_FORMAT, "/a.note: /b.note: /bad.note: it is negative");
    assert_int_equal(test->imports, 4);
    assert_int_equal(test->errors, 1);

    save(test, "bad.note", "4");
    assert_true(vela_asset_reload(test->assets, bad, NULL));
    assert_true(vela_asset_wait(test->assets, a, NULL));
    assert_int_equal(value_of(test, bad), 4);
}

enum {
    FILES = 10
};

static void mark_reachable(int links[][2], int file, bool *reached)
{
    if (file < 0 || reached[file])
        return;
    reached[file] = true;
    mark_reachable(links, links[file][0], reached);
    mark_reachable(links, links[file][1], reached);
}

static void save_links(notes *test, uint64_t *random, int file, int *links)
{
    char name[32], words[2][32] = {"0", "0"};
    for (int i = 0; i < 2; i++) {
        links[i] = random_below(random, 2) ? (int)random_below(random, FILES) : -1;
        if (links[i] >= 0)
            snprintf(words[i], sizeof words[i], ">%d.note", links[i]);
    }
    snprintf(name, sizeof name, "%d.note", file);
    save(test, "saving", "%d %s %s", file, words[0], words[1]);
    move(test, "saving", name);
}

/* The links are random, so there are cycles, and they change. */
static void exactly_what_references_reach_is_loaded(void **state)
{
    notes *test = *state;
    uint64_t random = 7;
    for (size_t pool = 0; pool < VELA_COUNT_OF(POOLS); pool++) {
        notes_reopen(test, POOLS[pool]);
        int links[FILES][2], references[FILES] = {0};
        vela_asset files[FILES];
        char paths[FILES][32];
        for (int i = 0; i < FILES; i++) {
            save_links(test, &random, i, links[i]);
            snprintf(paths[i], sizeof paths[i], "/%d.note", i);
            files[i] = find(test, paths[i]);
        }
        for (int step = 1; step <= 600; step++) {
            int i = (int)random_below(&random, FILES);
            uint32_t action = random_below(&random, 12);
            if (action < 2) {
                references[i] += request(test, paths[i], step % 4).id != 0;
            } else if (action == 2) {
                assert_true(vela_asset_load(test->assets, paths[i], NULL).id);
                references[i]++;
            } else if (action == 3) {
                save_links(test, &random, i, links[i]);
                vela_asset_reload(test->assets, files[i], NULL);
            } else if (action == 4) {
                assert_true(vela_assets_update(test->assets, NULL));
            } else {
                assert_int_equal(vela_asset_release(test->assets, files[i], NULL),
                                 references[i] > 0);
                references[i] -= references[i] > 0;
            }
            if (step % 20)
                continue;
            finish_loading(test);
            frame(test);
            bool reached[FILES] = {0};
            for (i = 0; i < FILES; i++)
                if (references[i])
                    mark_reachable(links, i, reached);
            for (i = 0; i < FILES; i++)
                assert_int_equal(value_of(test, files[i]), reached[i] ? i : -1);
        }
    }
}

static void running_out_of_memory_anywhere_is_an_error(void **state)
{
    notes *test = *state;
    test_memory *memory = &test->files->memory;
    save(test, "a.note", "1 <side >b.note +Part");
    save(test, "b.note", "2 >a.note");
    save(test, "side", "10");
    for (long spare = 1;; spare++) {
        notes_reopen(test, NO_POOL);
        memory->fail_at = memory->allocations + spare;
        vela_assets_watch(test->assets, NULL);
        vela_asset a = vela_asset_load(test->assets, "/a.note", &test->error);
        if (!a.id)
            assert_int_equal(test->error.code, VELA_ERROR_MEMORY);
        if (vela_asset_reload(test->assets, a, NULL))
            finish_loading(test);
        if (!test_memory_failed(memory))
            break;
        a = vela_asset_load(test->assets, "/a.note", NULL);
        assert_int_equal(value_of(test, a), 11);
        assert_int_equal(value_of(test, link_of(test, a, 0)), 2);
    }
}

static void types_need_a_name_of_their_own(void **state)
{
    notes *test = *state;
    vela_assets *assets = test->assets;
    assert_int_equal(vela_asset_type_find(assets, "note"), test->type);
    assert_int_equal(vela_asset_type_find(assets, "mesh"), VELA_ASSET_MESH);
    assert_false(vela_asset_type_register(assets, &(vela_asset_type_desc){"mesh"}, &test->error));
    assert_error(test->error, VELA_ERROR_EXISTS, "mesh");
    assert_false(vela_asset_type_register(assets, &(vela_asset_type_desc){"a/b"}, &test->error));
    assert_error(test->error, VELA_ERROR_ARGUMENT, "a/b");
    char names[VELA_ASSET_TYPE_LIMIT][16];
    /* The default importers add that one after ours. */
    for (int i = (int)vela_asset_type_find(assets, "sound") + 1; i < VELA_ASSET_TYPE_LIMIT; i++) {
        snprintf(names[i], sizeof names[i], "type%d", i);
        assert_int_equal(vela_asset_type_register(assets, &(vela_asset_type_desc){names[i]}, NULL),
                         i);
    }
    assert_false(vela_asset_type_register(assets, &(vela_asset_type_desc){"more"}, &test->error));
    assert_int_equal(test->error.code, VELA_ERROR_LIMIT);
    notes_reopen(test, NO_POOL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        notes_test(many_files_that_share_one_load_it_once_on_any_pool),
        notes_test(a_file_is_ready_only_with_what_it_links_to),
        notes_test(an_update_with_no_time_publishes_one_file_with_its_links),
        notes_test(priorities_order_what_has_not_begun),
        notes_test(releasing_cancels_a_running_import_but_not_a_shared_one),
        notes_test(one_bad_file_fails_alone_and_is_tried_once),
        notes_test(exactly_what_references_reach_is_loaded),
        notes_test(running_out_of_memory_anywhere_is_an_error),
        notes_test(types_need_a_name_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
