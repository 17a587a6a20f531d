/* The row pack-open: mounts a pack that is in the system's cache, and loads one asset by its UUID.
 * It has no peer. Its time must not grow with the pack, so it runs at several sizes. */
#include "bench/content/content.h"

#include <stdlib.h>
#include <string.h>
#include <vela/cook.h>
#include <vela/importer.h>

typedef struct state {
    char folder[64], pack[80];
    vela_uuid *uuids;
    uint32_t count, wanted;
    uint64_t random;
    vela_assets *assets;
    vela_asset loaded;
} state;

static void *import_paint(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user, (void)file;
    vela_material *paint = vela_import_allocate(import, 1, sizeof *paint, error);
    if (paint)
        *paint = vela_material_default();
    return paint;
}

static void make_pack(state *ours)
{
    vela_error error = {VELA_ERROR_IO, "cannot write a temporary file"};
    bench_require(mkdtemp(ours->folder), &error);
    vela_assets *assets = vela_assets_create(&(vela_assets_desc){ours->folder}, &error);
    vela_importer importer = {"paint", VELA_ASSET_MATERIAL, import_paint};
    bench_require(assets && vela_importer_register(assets, &importer, &error), &error);
    for (uint32_t i = 0; i < ours->count; i++) {
        char path[96];
        snprintf(path, sizeof path, "%s/%u.paint", ours->folder, i);
        FILE *file = fopen(path, "w");
        bench_require(file && fclose(file) == 0, &error);
        vela_asset found = vela_asset_find(assets, strrchr(path, '/'), &error);
        bench_require(found.id, &error);
        ours->uuids[i] = vela_asset_uuid(assets, found);
    }
    snprintf(ours->pack, sizeof ours->pack, "%s/.all.pack", ours->folder);
    bench_require(vela_cook(assets, &(vela_cook_desc){ours->pack}, NULL, &error), &error);
    vela_assets_destroy(assets);
}

static void prepare(void *user)
{
    state *ours = user;
    vela_assets_destroy(ours->assets);
    ours->wanted = random_below(&ours->random, ours->count);
}

static void run(void *user)
{
    state *ours = user;
    vela_error error;
    char path[48];
    snprintf(path, sizeof path, "uuid:%s", vela_uuid_format(ours->uuids[ours->wanted]).digits);
    ours->assets = vela_assets_create(&(vela_assets_desc){ours->pack}, &error);
    bench_require(ours->assets, &error);
    ours->loaded = vela_asset_load(ours->assets, path, &error);
    bench_require(vela_asset_material(ours->assets, ours->loaded), &error);
}

void content_remove_folder(const char *folder)
{
    bench_remove_folder(folder);
}

static void measure(bench_suite *suite, uint32_t count)
{
    state ours = {P_tmpdir "/vela-bench-XXXXXX", .count = count};
    ours.uuids = bench_allocate(count, sizeof *ours.uuids);
    make_pack(&ours);
    bench_row row = {"pack-open", count, "ms", .rounds = 101, .input = &ours};
    row.contenders[0] = (bench_contender){"vela", .prepare = prepare, .run = run};
    bench_measure(suite, &row);
    vela_assets_destroy(ours.assets);
    content_remove_folder(ours.folder);
    free(ours.uuids);
}

void content_measure_pack_open(bench_suite *suite)
{
    if (!bench_wants(suite, "pack-open"))
        return;
    if (!suite->size)
        measure(suite, 100);
    measure(suite, suite->size ? suite->size : 100000);
}
