/* The core suite: the graph and the scene on one thread, beside the best of each kind of peer. */
#include "bench/core/contenders.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef BENCH_HAS_ENTT
#define ENTT(workload) with_entt_##workload
#else
#define ENTT(workload)                                                                             \
    {                                                                                              \
        "entt"                                                                                     \
    }
#endif
#ifdef BENCH_HAS_BOOST
#define BOOST(workload) with_boost_##workload
#else
#define BOOST(workload)                                                                            \
    {                                                                                              \
        "boost"                                                                                    \
    }
#endif
#ifdef BENCH_HAS_ABSL
#define ABSL(workload) with_absl_##workload
#else
#define ABSL(workload)                                                                             \
    {                                                                                              \
        "absl"                                                                                     \
    }
#endif
#ifdef BENCH_HAS_OSG
#define OSG(workload) with_osg_##workload
#else
#define OSG(workload)                                                                              \
    {                                                                                              \
        "osg"                                                                                      \
    }
#endif

enum {
    CHURN_FRAMES = 1000
};

static int rounds_for(uint32_t size)
{
    return size > 100000 ? 21 : 201;
}

/* In a process of its own, so that memory which others have freed is not reused. */
static bench_figure resident_bytes_per_node(bench_contender contender, const tree_input *tree)
{
    bench_figure figure = {contender.name, NAN};
    int ends[2];
    if (!contender.run || pipe(ends) != 0)
        return figure;
    if (fork() == 0) {
        double before = bench_resident_bytes();
        void *state = contender.create(tree);
        contender.run(state);
        contender.checksum(state);
        figure.value = (bench_resident_bytes() - before) / tree->count;
        _exit(write(ends[1], &figure.value, sizeof figure.value) < 0);
    }
    close(ends[1]);
    if (read(ends[0], &figure.value, sizeof figure.value) != sizeof figure.value)
        figure.value = NAN;
    close(ends[0]);
    wait(NULL);
    return figure;
}

static void measure_memory(bench_suite *suite, uint32_t size)
{
    if (!bench_wants(suite, "bytes-per-node"))
        return;
    tree_input tree = tree_create(size, false);
    const bench_contender contenders[] = {with_vela_build, ENTT(build)};
    bench_figure figures[] = {resident_bytes_per_node(contenders[0], &tree),
                              resident_bytes_per_node(contenders[1], &tree)};
    bench_report(suite, "bytes-per-node", size, "B", figures, 2);
    tree_free(&tree);
}

static void measure_frames(bench_suite *suite, const char *id, const tree_input *tree,
                           script_shape shape, int rounds)
{
    if (!bench_wants(suite, id))
        return;
    rounds = suite->rounds > 0 ? suite->rounds : rounds;
    script_input script = script_create(tree, shape, (uint32_t)rounds + 1);
    bench_row row = {
        id,     tree->count, "ns",    tree->count,
        rounds, 1e-4,        &script, {with_vela_frames, ENTT(scanning), ENTT(walking)}};
    if (shape.moves_root)
        row.contenders[3] = (bench_contender)ENTT(recomputing);
    if (strstr(id, "-batched"))
        row.contenders[0] = with_vela_batched_frames;
    /* No peer interpolates, so it is beside plain frames. */
    if (strstr(id, "fixed-step")) {
        row.contenders[0] = with_vela_stepped_frames;
        row.contenders[1] = with_vela_frames;
        row.contenders[1].name = "unstepped";
        row.contenders[2] = (bench_contender){0};
    }
    row.worst_id = strcmp(id, "churn") == 0 ? "churn-worst-frame" : NULL;
    bench_measure(suite, &row);
    script_free(&script);
}

static void measure_scenes(bench_suite *suite, uint32_t size)
{
    int rounds = rounds_for(size);
    tree_input tree = tree_create(size, false), chains = tree_create(size, true);
    bench_row build = {"build-named",    size, "ns",  size,
                       rounds / 2,       1e-4, &tree, {with_vela_build, ENTT(build)},
                       .cold_heap = true};
    bench_measure(suite, &build);
    build.id = "build-named-batched";
    build.contenders[0] = with_vela_bulk_build;
    bench_measure(suite, &build);
    measure_frames(suite, "propagate-all", &tree, (script_shape){.moves_root = true}, rounds);
    measure_frames(suite, "propagate-few", &tree, (script_shape){.moved = 0.01}, rounds);
    measure_frames(suite, "propagate-chains", &chains, (script_shape){.moved = 0.01}, rounds);
    measure_frames(suite, "fixed-step-few", &tree, (script_shape){.moved = 0.01}, rounds);
    measure_frames(suite, "fixed-step-many", &tree, (script_shape){.moved = 0.3}, rounds);
    measure_frames(suite, "reparent", &tree, (script_shape){.reparented = 0.01}, rounds);
    measure_frames(suite, "churn", &tree, (script_shape){0.001, 0.001, 0.1}, CHURN_FRAMES);
    measure_frames(suite, "reparent-batched", &tree, (script_shape){.reparented = 0.01}, rounds);
    measure_frames(suite, "churn-batched", &tree, (script_shape){0.001, 0.001, 0.1},
                   CHURN_FRAMES / 5);
    paths_input paths = paths_create(&tree, 100000);
    bench_measure(
        suite,
        &(bench_row){
            "path-lookup", size, "ns", paths.count, 7, 0, &paths, {with_vela_paths, OSG(paths)}});
    free(paths.paths);
    tree_free(&tree);
    tree_free(&chains);
}

static void measure_items(bench_suite *suite, uint32_t size)
{
    items_input items = items_create(size);
    double matches = 0, looped = (double)size * items.repeats;
    for (uint32_t i = 0; i < size; i++)
        matches += items.holds[i] == 7 ? items.repeats : 0;
    int rounds = rounds_for(size);
    const bench_row rows[] = {
        {"uuid-lookup",
         size,
         "ns",
         size,
         rounds,
         0,
         &items,
         {with_vela_uuids, ABSL(uuids), with_std_uuids}},
        {"uuid-lookup-batched",
         size,
         "ns",
         size,
         rounds,
         0,
         &items,
         {with_vela_uuid_batches, ABSL(uuids)}},
        {"iterate",
         size,
         "ns",
         looped,
         41,
         0,
         &items,
         {with_vela_iterate, with_hand_iterate, ENTT(iterate)}},
        {"query", size, "ns", matches, 41, 1e-6, &items, {with_vela_query, ENTT(query)}},
        {"add-remove",
         size,
         "ns",
         size,
         rounds,
         0,
         &items,
         {with_vela_add_remove, ENTT(add_remove)}},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        bench_measure(suite, &rows[i]);
    items_free(&items);
}

static void measure_algorithms(bench_suite *suite, uint32_t size)
{
    dag_input dag = dag_create(size);
    boxes_input boxes = boxes_create(size);
    uint32_t keys = size > 100000 && !suite->size ? 100000 : size;
    int rounds = rounds_for(size);
    const bench_row rows[] = {
        {"bfs", size, "ns", size, rounds / 2, 0, &dag, {with_vela_bfs, BOOST(bfs)}},
        {"toposort", size, "ns", size, rounds / 2, 0, &dag, {with_vela_toposort, BOOST(toposort)}},
        {"cull", size, "ns", size, rounds, 1e-4, &boxes, {with_vela_cull, with_cglm_cull}},
        {"sort-keys", keys, "ns", keys, 51, 0, &keys, {with_vela_sort, with_std_sort}},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        bench_measure(suite, &rows[i]);
    free(dag.edges);
    free(boxes.boxes);
}

int main(int argc, char **argv)
{
    bench_suite suite = bench_begin(argc, argv);
    bench_require(!suite.size || suite.size >= 1000,
                  &(vela_error){VELA_ERROR_ARGUMENT, "--n must be at least 1000"});
    const uint32_t sizes[] = {suite.size ? suite.size : 10000, suite.size ? 0 : 1000000, 0};
    for (const uint32_t *size = sizes; *size; size++)
        measure_memory(&suite, *size);
    for (const uint32_t *size = sizes; *size; size++) {
        measure_scenes(&suite, *size);
        measure_items(&suite, *size);
        measure_algorithms(&suite, *size);
    }
    return bench_end(&suite);
}
