#include "tests/assets/fixture.h"

#include <ftw.h>
#include <sys/stat.h>
#include <vela/png.h>

static void keep_warning(void *user, vela_log_level level, const char *message)
{
    fixture *test = user;
    if (level == VELA_LOG_WARNING)
        snprintf(test->warning, sizeof test->warning, "%s", message);
}

void fixture_reopen(fixture *test, vela_jobs *jobs)
{
    vela_assets_destroy(test->assets);
    test->memory.fail_at = 0;
    vela_assets_desc desc = {
        test->folder, jobs, test_allocator(&test->memory), {keep_warning, test}};
    test->assets = vela_assets_create(&desc, NULL);
    assert_non_null(test->assets);
    assert_true(vela_default_importers_register(test->assets, NULL));
}

int fixture_set_up(void **state)
{
    fixture *test = *state = calloc(1, sizeof *test);
    assert_non_null(test);
    snprintf(test->folder, sizeof test->folder, P_tmpdir "/vela-test-XXXXXX");
    assert_non_null(mkdtemp(test->folder));
    fixture_reopen(test, NULL);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int fixture_tear_down(void **state)
{
    fixture *test = *state;
    vela_assets_destroy(test->assets);
    bool failed = nftw(test->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 ||
                  test->memory.live_blocks != 0;
    free(test);
    return -failed;
}

const char *fixture_path(fixture *test, const char *name)
{
    snprintf(test->path, sizeof test->path, "%s/%s", test->folder, name);
    for (char *slash = test->path + strlen(test->folder); (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(test->path, 0777);
        *slash = '/';
    }
    return test->path;
}

void fixture_write(fixture *test, const char *name, const void *bytes, size_t size)
{
    remove(fixture_path(test, name)); /* Some file systems flush a file that is truncated. */
    FILE *file = fopen(test->path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void fixture_write_png(fixture *test, const char *name, uint8_t red)
{
    vela_texture texture = {1, 1, VELA_PIXELS_RGBA8, (uint8_t[]){red, 0, 0, 255}};
    assert_true(vela_texture_write_png(&texture, fixture_path(test, name), NULL));
}

vela_asset fixture_load(fixture *test, const char *path)
{
    vela_asset asset = vela_asset_load(test->assets, path, &test->error);
    if (!asset.id)
        fail_msg("%s", test->error.message);
    return asset;
}
