#include "tests/assets/import/models.h"

#include <fcntl.h>
#include <stb_image_write.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vela/png.h>

static const vela_texture *load_texture(fixture *test, const char *path)
{
    return vela_asset_texture(test->assets, fixture_load(test, path));
}

static void pictures_come_back_as_written(void **state)
{
    fixture *test = *state;
    uint8_t pixels[5 * 3 * 4];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_bits(&seed);
    vela_texture texture = {5, 3, VELA_PIXELS_RGBA8, pixels};
    assert_true(vela_texture_write_png(&texture, fixture_path(test, "a.png"), NULL));
    const vela_texture *read = load_texture(test, "/a.png");
    assert_true(read->width == 5 && read->height == 3 && read->format == VELA_PIXELS_RGBA8);
    assert_memory_equal(read->pixels, pixels, sizeof pixels);

    assert_true(stbi_write_jpg(fixture_path(test, "b.JPG"), 5, 3, 1, memset(pixels, 128, 15), 100));
    assert_memory_equal(load_texture(test, "/b.JPG")->pixels, "\x80\x80\x80\xff", 4);
}

static void writing_replaces_only_regular_files(void **state)
{
    fixture *test = *state;
    struct stat status;
    assert_int_equal(mkfifo(fixture_path(test, "pipe"), 0600), 0);
    int reader = open(test->path, O_RDONLY | O_NONBLOCK);
    fixture_write_png(test, "pipe", 1);
    char start[4];
    assert_int_equal(read(reader, start, 4), 4);
    assert_memory_equal(start, "\x89PNG", 4);
    assert_true(lstat(test->path, &status) == 0 && S_ISFIFO(status.st_mode));
    close(reader);

    fixture_write_png(test, "real.png", 1);
    assert_int_equal(symlink("real.png", fixture_path(test, "link.png")), 0);
    fixture_write_png(test, "link.png", 2);
    assert_true(lstat(test->path, &status) == 0 && S_ISLNK(status.st_mode));
    const vela_texture *texture = load_texture(test, "/real.png");
    assert_int_equal(*(const uint8_t *)texture->pixels, 2);

    char path[100];
    int stream = open(fixture_path(test, "stream"), O_RDWR | O_CREAT, 0600);
    snprintf(path, sizeof path, "/dev/fd/%d", stream);
    assert_true(vela_texture_write_png(texture, path, NULL));
    assert_int_equal(read(stream, start, 4), 4);
    close(stream);

    snprintf(path, sizeof path, "%s/absent/a.png", test->folder);
    assert_false(vela_texture_write_png(texture, path, &test->error));
    assert_error(test->error, VELA_ERROR_NOT_FOUND, "absent/a.png: no such");
}

static void the_images_of_a_model_decode_on_the_pool(void **state)
{
    enum {
        COUNT = 40
    };
    fixture *test = *state;
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){.workers = 3}, NULL);
    fixture_reopen(test, jobs);
    model build = {0};
    vela_text json = {0};
    char name[64];
    vela_text_append(&json, "'images':[");
    for (int i = 0; i < COUNT; i++) {
        model_png(&build, (uint8_t)i);
        snprintf(name, sizeof name, "%d.png", i);
        fixture_write_png(test, name, (uint8_t)(100 + i));
        vela_text_printf(&json, "{'bufferView':%d,'name':'%d'},{'uri':'%s'},", i, i, name);
    }
    vela_text_append(&json, "{}],'textures':[");
    for (int i = 0; i < 2 * COUNT; i++)
        vela_text_printf(&json, "{'source':%d},", i);
    vela_text_append(&json, "{}]");
    assert_non_null(model_load(test, &build, json.bytes));
    uint64_t revision = vela_assets_revision(test->assets);
    for (int i = 0; i < COUNT; i++) {
        snprintf(name, sizeof name, "/m.glb#texture/%d", i);
        assert_int_equal(*(const uint8_t *)load_texture(test, name)->pixels, i);
        snprintf(name, sizeof name, "/%d.png", i);
        assert_int_equal(*(const uint8_t *)load_texture(test, name)->pixels, 100 + i);
    }
    assert_int_equal(vela_assets_revision(test->assets), revision);
    vela_text_free(&json);
    fixture_reopen(test, NULL);
    vela_jobs_destroy(jobs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(pictures_come_back_as_written),
        fixture_test(writing_replaces_only_regular_files),
        fixture_test(the_images_of_a_model_decode_on_the_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
