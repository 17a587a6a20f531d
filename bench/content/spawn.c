/* The row prefab-spawn: makes the nodes of a cooked prefab, in a scene that has held them before.
 */
#include "bench/content/content.h"

#include <stdlib.h>
#include <string.h>
#include <vela/cook.h>
#include <vela/import.h>
#include <vela/scene.h>

typedef struct state {
    content_spawn_input input; /* First, for the peer. */
    vela_scene *scene;
    vela_asset prefab;
} state;

static void prepare(void *user)
{
    vela_graph_clear(vela_scene_graph(((state *)user)->scene));
}

static void run(void *user)
{
    const state *ours = user;
    vela_error error;
    for (uint32_t i = 0; i < ours->input.copies; i++)
        bench_require(vela_scene_spawn(ours->scene, ours->prefab, (vela_node){0}, &error), &error);
}

static double checksum(void *user)
{
    const vela_scene *scene = ((state *)user)->scene;
    const vela_graph *graph = vela_scene_graph(scene);
    double sum = vela_component_count(graph, vela_scene_builtins(scene)->mesh);
    for (uint32_t i = 0; i < vela_graph_vertex_count(graph); i++) {
        vela_node node = vela_graph_vertices(graph)[i];
        sum += (double)vela_node_transform(scene, node).position.x *
                   (double)strlen(vela_vertex_name(graph, node)) +
               vela_node_transform(scene, vela_vertex_parent(graph, node)).position.y;
    }
    return sum;
}

static vela_assets *cook(const char *folder, uint32_t nodes)
{
    vela_error error = {VELA_ERROR_IO, "cannot write a temporary file"};
    char model[96], pack[96];
    snprintf(model, sizeof model, "%s/tree.gltf", folder);
    snprintf(pack, sizeof pack, "%s/.all.pack", folder);
    FILE *file = fopen(model, "w");
    bench_require(file, &error);
    content_write_nodes(file, nodes);
    bench_require(fclose(file) == 0, &error);
    vela_assets *assets = vela_assets_create(&(vela_assets_desc){folder}, &error);
    bench_require(assets && vela_default_importers_register(assets, &error) &&
                      vela_cook(assets, &(vela_cook_desc){pack}, NULL, &error),
                  &error);
    vela_assets_destroy(assets);
    bench_require((assets = vela_assets_create(&(vela_assets_desc){pack}, &error)), &error);
    return assets;
}

static void measure(bench_suite *suite, uint32_t nodes)
{
    char folder[] = P_tmpdir "/vela-bench-XXXXXX";
    vela_error error = {VELA_ERROR_IO, "cannot make a temporary folder"};
    bench_require(mkdtemp(folder), &error);
    vela_assets *assets = cook(folder, nodes);
    state ours = {.scene = vela_scene_create(&(vela_scene_desc){assets}, &error),
                  .prefab = vela_asset_load(assets, "/tree.gltf", &error)};
    bench_require(ours.scene && ours.prefab.id, &error);
    ours.input =
        (content_spawn_input){vela_asset_prefab(assets, ours.prefab), (20000 + nodes - 1) / nodes};
    bench_row row = {"prefab-spawn", nodes, "ns", (double)nodes * ours.input.copies, 51,
                     1e-9,           &ours};
    row.contenders[0] =
        (bench_contender){"vela", .prepare = prepare, .run = run, .checksum = checksum};
#ifdef BENCH_HAS_ENTT
    row.contenders[1] = content_entt;
#else
    row.contenders[1] = (bench_contender){"entt"};
#endif
    bench_measure(suite, &row);
    vela_scene_destroy(ours.scene);
    vela_assets_destroy(assets);
    content_remove_folder(folder);
}

void content_measure_prefab_spawn(bench_suite *suite)
{
    if (!bench_wants(suite, "prefab-spawn"))
        return;
    if (!suite->size)
        measure(suite, 10);
    measure(suite, suite->size ? suite->size : 1000);
}
