/* Times an import on one thread, from a file in the system's cache to content that is ready to use.
 * Freeing it is not timed, for Vela or its peer. */
#include "bench/content/content.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vela/import.h>

typedef struct state {
    const char *path;
    vela_assets *assets;
    vela_asset model;
} state;

static void *create(const void *path)
{
    state *ours = bench_allocate(1, sizeof *ours);
    ours->path = path;
    return ours;
}

static void release(void *user)
{
    state *ours = user;
    vela_assets_destroy(ours->assets);
    ours->assets = NULL;
}

static void run(void *user)
{
    state *ours = user;
    vela_error error;
    ours->assets = vela_assets_create(NULL, &error);
    bench_require(ours->assets && vela_default_importers_register(ours->assets, &error), &error);
    ours->model = vela_asset_load_file(ours->assets, ours->path, &error);
    bench_require(ours->model.id, &error);
}

static double weigh(vela_vec3 point)
{
    return content_weigh(point.x, point.y, point.z);
}

static double checksum(void *user)
{
    const state *ours = user;
    const vela_prefab *prefab = vela_asset_prefab(ours->assets, ours->model);
    double sum = 0;
    for (uint32_t node = 0; node < prefab->node_count; node++) {
        sum += weigh(prefab->transforms[node].position);
        const vela_mesh *mesh = vela_asset_mesh(ours->assets, prefab->nodes[node].mesh);
        const vela_primitive *shape = mesh ? mesh->primitives : NULL;
        for (uint32_t i = 0; shape && i < shape->index_count; i++)
            sum += weigh(shape->positions[shape->indices ? shape->indices[i] : i]);
    }
    return sum;
}

static void destroy(void *user)
{
    release(user);
    free(user);
}

static void measure(bench_suite *suite, const char *id, uint32_t size, const char *extension,
                    void (*write_model)(FILE *, uint32_t))
{
    if (!bench_wants(suite, id))
        return;
    size = suite->size ? suite->size : size;
    char path[64];
    snprintf(path, sizeof path, P_tmpdir "/vela-bench-XXXXXX%s", extension);
    FILE *file = fdopen(mkstemps(path, (int)strlen(extension)), "wb");
    vela_error error = {VELA_ERROR_IO, "cannot write a temporary file"};
    bench_require(file, &error);
    write_model(file, size);
    bench_require(fclose(file) == 0, &error);

    bench_row row = {id, size, "ms", .tolerance = 1e-9, .input = path};
    row.contenders[0] = (bench_contender){"vela", create, release, run, checksum, destroy};
#ifdef BENCH_HAS_ASSIMP
    row.contenders[1] = content_assimp;
#else
    row.contenders[1] = (bench_contender){"assimp"};
#endif
    bench_measure(suite, &row);
    unlink(path);
}

int main(int argc, char **argv)
{
    bench_suite suite = bench_begin(argc, argv);
    measure(&suite, "gltf-geometry", 1000000, ".glb", content_write_geometry);
    measure(&suite, "gltf-nodes", 40000, ".gltf", content_write_nodes);
    content_measure_prefab_spawn(&suite);
    content_measure_asset_rescan(&suite);
    content_measure_pack_open(&suite);
    content_measure_usd(&suite);
    return bench_end(&suite);
}
