#include "tests/assets/loading/notes.h"

#include <unistd.h>

static bool check_note(void *user, void *content, vela_error *error)
{
    (void)user;
    return ((note *)content)->value >= 0 || vela_fail(error, VELA_ERROR_FORMAT, "it is negative");
}

static bool visit_note(void *user, void *content, vela_reference_function *visit, void *visitor)
{
    note *own = content;
    for (size_t i = 0; i < VELA_COUNT_OF(own->links); i++)
        if (!visit(visitor, &own->links[i], ((notes *)user)->type))
            return false;
    return true;
}

static long number_in(const vela_source *source)
{
    char text[32];
    snprintf(text, sizeof text, "%.*s", (int)source->size, (const char *)source->bytes);
    return strtol(text, NULL, 10);
}

static bool pass_gate(notes *test, const vela_import *import, vela_error *error)
{
    test->at_gate++;
    while (!test->open && !vela_import_cancelled(import))
        usleep(200);
    test->gave_up += vela_import_cancelled(import);
    return !vela_import_cancelled(import) || vela_fail(error, VELA_ERROR_CANCELLED, "gave up");
}

static bool read_word(notes *test, vela_import *import, const char *word, note *own,
                      vela_error *error)
{
    if (word[0] == '>') {
        vela_asset *link = own->links;
        while (link->id)
            link++;
        return (*link = vela_import_link(import, test->type, word + 1, error)).id;
    }
    if (word[0] == '<') {
        const vela_source *side = vela_import_read(import, word + 1, error);
        own->value += side ? number_in(side) : 0;
        return side;
    }
    if (word[0] == '+') {
        note *part = vela_import_allocate(import, 1, sizeof *part, error);
        if (part)
            *part = *own;
        return part && vela_import_add(import, test->type, word + 1, part, error).id;
    }
    if (strcmp(word, "gate") == 0)
        return pass_gate(test, import, error);
    own->value += strtol(word, NULL, 10);
    return strcmp(word, "bad") != 0 || vela_fail(error, VELA_ERROR_FORMAT, "a bad word");
}

static void *import_note(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    notes *test = user;
    size_t turn = (size_t)test->imports++;
    if (turn < VELA_COUNT_OF(test->order))
        test->order[turn] = number_in(file);
    char text[256];
    snprintf(text, sizeof text, "%.*s", (int)file->size, (const char *)file->bytes);
    note *own = vela_import_allocate(import, 1, sizeof *own, error);
    if (!own)
        return NULL;
    const char *add = vela_import_setting(import, "add");
    *own = (note){add ? strtol(add, NULL, 10) : 0};
    for (char *rest = text; rest;)
        if (!read_word(test, import, strsep(&rest, " "), own, error))
            return NULL;
    return own;
}

static void record_message(void *user, vela_log_level level, const char *message)
{
    notes *test = user;
    test->errors += level == VELA_LOG_ERROR;
    test->warnings += level == VELA_LOG_WARNING;
    snprintf(test->logged, sizeof test->logged, "%s", message);
}

void notes_reopen(notes *test, int workers)
{
    fixture *files = test->files;
    vela_assets_destroy(test->assets);
    vela_jobs_destroy(test->jobs);
    files->memory.fail_at = 0;
    *test = (notes){files};
    if (workers != NO_POOL)
        assert_non_null(test->jobs = vela_jobs_create(&(vela_jobs_desc){workers}, NULL));
    vela_assets_desc desc = {
        files->folder, test->jobs, test_allocator(&files->memory), {record_message, test}};
    test->assets = vela_assets_create(&desc, NULL);
    assert_non_null(test->assets);
    vela_asset_type_desc type = {"note", check_note, visit_note, .user = test};
    test->type = vela_asset_type_register(test->assets, &type, NULL);
    vela_importer importer = {"note", test->type, import_note, test};
    assert_true(vela_default_importers_register(test->assets, NULL));
    assert_true(vela_importer_register(test->assets, &importer, NULL));
}

int notes_set_up(void **state)
{
    fixture_set_up(state);
    notes *test = calloc(1, sizeof *test);
    assert_non_null(test);
    test->files = *state;
    notes_reopen(test, 2);
    *state = test;
    return 0;
}

int notes_tear_down(void **state)
{
    notes *test = *state;
    vela_assets_destroy(test->assets);
    vela_jobs_destroy(test->jobs);
    *state = test->files;
    free(test);
    return fixture_tear_down(state);
}

void save(notes *test, const char *name, const char *format, ...)
{
    FILE *file = fopen(fixture_path(test->files, name), "w");
    assert_non_null(file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(file), 0);
}

void move(notes *test, const char *from, const char *to)
{
    char source[sizeof test->files->path];
    snprintf(source, sizeof source, "%s", fixture_path(test->files, from));
    assert_int_equal(rename(source, fixture_path(test->files, to)), 0);
}

vela_asset request(notes *test, const char *path, int priority)
{
    vela_asset asset = vela_asset_request(test->assets, path, priority, &test->error);
    if (!asset.id)
        fail_msg("%s", test->error.message);
    return asset;
}

long value_of(const notes *test, vela_asset asset)
{
    const note *own = vela_asset_content(test->assets, asset, test->type);
    return own ? own->value : -1;
}

vela_asset link_of(const notes *test, vela_asset asset, int position)
{
    const note *own = vela_asset_content(test->assets, asset, test->type);
    assert_non_null(own);
    return own->links[position];
}

void frame(notes *test)
{
    assert_true(vela_assets_update(test->assets, NULL));
    usleep(1000);
}

void finish_loading(notes *test)
{
    frames_until(test, vela_assets_progress(test->assets).finished ==
                           vela_assets_progress(test->assets).total);
}

void settle(notes *test)
{
    for (int i = 0; i < 70; i++)
        frame(test);
    finish_loading(test);
}
