#include "tests/assets/cook/cooking.h"

#include <ftw.h>

vela_cook_counts cook_into(fixture *test, const char *name)
{
    vela_cook_counts counts;
    if (!vela_cook(test->assets, &(vela_cook_desc){fixture_path(test, name)}, &counts,
                   &test->error))
        fail_msg("%s", test->error.message);
    return counts;
}

vela_assets *open_pack(fixture *test, const char *name)
{
    vela_assets_desc desc = {fixture_path(test, name), .allocator = test_allocator(&test->memory)};
    vela_assets *assets = vela_assets_create(&desc, &test->error);
    if (!assets)
        fail_msg("%s", test->error.message);
    return assets;
}

vela_asset must_load(vela_assets *assets, const char *path)
{
    vela_error error;
    vela_asset asset = vela_asset_load(assets, path, &error);
    if (!asset.id)
        fail_msg("%s", error.message);
    return asset;
}

vela_text read_file(fixture *test, const char *name)
{
    vela_text text = {0};
    char piece[4096];
    FILE *file = fopen(fixture_path(test, name), "rb");
    assert_non_null(file);
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        vela_text_append_bytes(&text, piece, size);
    fclose(file);
    return text;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void remove_tree(fixture *test, const char *name)
{
    assert_int_equal(nftw(fixture_path(test, name), remove_one, 16, FTW_DEPTH | FTW_PHYS), 0);
}

void write_everything(fixture *test)
{
    vela_text glb = model_of_everything();
    fixture_write(test, "m.glb", glb.bytes, glb.length);
    fixture_write_png(test, "side.png", 77);
    vela_text_free(&glb);
}

void write_sidecar(fixture *test, const char *name, unsigned number, const char *settings)
{
    char path[128], text[256];
    snprintf(path, sizeof path, "%s.meta", name);
    int length =
        snprintf(text, sizeof text, "guid: %032x\nvela:\n  version: 1\n  %s\n", number, settings);
    fixture_write(test, path, text, (size_t)length);
}
