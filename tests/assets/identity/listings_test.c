/* Sidecars in another letter case, in folders that change. */
#include "tests/assets/identity/project.h"

#include "assets/identity/listings.h"

#include <sys/inotify.h>
#include <unistd.h>

enum {
    LARGE = 2500
};

static void find_in_large(fixture *test, int number, bool is_new)
{
    char path[64];
    snprintf(path, sizeof path, "/large/%d.list", is_new ? LARGE + 1 + number : number);
    if (is_new)
        project_write(test, path + 1, "");
    project_find(test, path);
}

static void make_large_folder(fixture *test)
{
    project_shell(test, "mkdir large && cd large && seq -f %g.list 2500 | xargs touch");
}

static void assert_sees_new_sidecar(fixture *test, const char *folder, const char *guid)
{
    char name[64], text[64];
    snprintf(name, sizeof name, "%s/Hero%c.list.meta", folder, guid[0]);
    snprintf(text, sizeof text, "guid: %s", guid);
    project_write(test, name, text);
    snprintf(name, sizeof name, "/%s/hero%c.list", folder, guid[0]);
    project_write(test, name + 1, "");
    assert_same_uuid(vela_asset_uuid(test->assets, project_find(test, name)), project_parse(guid));
}

static void a_new_sidecar_counts_at_once(void **state)
{
    fixture *test = *state;
    make_large_folder(test);
    project_write(test, "small/first.list", "");
    project_find(test, "/small/first.list");
    assert_sees_new_sidecar(test, "small", "cccccccccccccccccccccccccccccccc");
    project_find(test, "/large/1.list");
    assert_sees_new_sidecar(test, "large", GUID_A);
    assert_sees_new_sidecar(test, "large", GUID_B);
}

static void a_folder_that_is_replaced_is_listed_anew(void **state)
{
    static const char *const removals[] = {"mv large old", "rm -r large"};
    static const char *const guids[] = {GUID_A, GUID_B};
    fixture *test = *state;
    make_large_folder(test);
    for (int i = 0; i < 2; i++) {
        for (int file = 2 * i; file < 2 * i + 2; file++)
            find_in_large(test, file, true);
        project_shell(test, removals[i]);
        make_large_folder(test);
        assert_sees_new_sidecar(test, "large", guids[i]);
    }
}

/* How often the watched folder itself has been opened since the last call. */
static int count_listings(int watch)
{
    _Alignas(struct inotify_event) char events[4096];
    int count = 0;
    for (ssize_t size; (size = read(watch, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            count += (event->mask & IN_OPEN) && !event->len;
            at += sizeof *event + event->len;
        }
    }
    return count;
}

static void a_large_folder_is_seldom_listed(void **state)
{
    fixture *test = *state;
    make_large_folder(test);
    project_rest();
    int watch = inotify_init1(IN_NONBLOCK);
    /* Without the closings between them, openings would be merged. */
    assert_true(inotify_add_watch(watch, fixture_path(test, "large"), IN_OPEN | IN_CLOSE) >= 0);
    for (int i = 1; i <= LARGE; i += 10)
        find_in_large(test, i, false);
    assert_int_equal(count_listings(watch), 1);
    for (int i = 0; i < 300; i++)
        find_in_large(test, i, true);
    assert_int_equal(count_listings(watch), 1);
    close(watch);
}

static void a_listing_goes_with_its_folder(void **state)
{
    fixture *test = *state;
    vela_listings listings = {test_allocator(&test->memory)};
    project_shell(test, "mkdir $(seq 200)"); /* At once, so that none takes over another's inode. */
    for (int i = 1; i <= 200; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        const char *folder = fixture_path(test, name);
        assert_false(vela_listings_may_have(&listings, folder, "a.meta", &test->error));
        assert_int_equal(test->error.code, VELA_ERROR_NOT_FOUND);
        assert_int_equal(rmdir(folder), 0);
        assert_in_range(listings.folders.count, 1, 16);
    }
    vela_listings_free(&listings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(a_new_sidecar_counts_at_once),
        project_test(a_folder_that_is_replaced_is_listed_anew),
        project_test(a_large_folder_is_seldom_listed),
        project_test(a_listing_goes_with_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
