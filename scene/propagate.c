/* Bringing world transforms up to date: which rows, in which order, and on which threads. */
#include "scene/scene.h"

enum {
    PAGE_WORDS = VELA_PAGE_ROWS / 64,
    ROWS_PER_TASK = 4096,
    ROWS_WORTH_SHARING = 2 * ROWS_PER_TASK,
    /* Passes that have cost this many times the scene are given up for a sort, after which one pass
     * is enough. It takes a long chain with every child before its parent. */
    WASTE_LIMIT = 8,
};

typedef struct pass {
    const vela_scene *scene;
    vela_world_columns columns;
    const uint64_t *rows;
} pass;

static void compute_words(void *user, uint32_t first, uint32_t end)
{
    const pass *work = user;
    const vela_store *worlds = work->scene->worlds;
    work->scene->compute_worlds(&work->columns, work->rows, first, end);
    for (uint32_t i = 0; i < worlds->watches.count; i++)
        for (uint32_t word = first; word < end; word++)
            if (work->rows[word])
                vela_watch_mark_word(worlds->watches.items[i], word, work->rows[word]);
}

static void compute_pass(vela_scene *scene, vela_jobs *jobs)
{
    uint32_t words = (uint32_t)vela_bits_words(scene->graph->row_count);
    vela_spread *spread = &scene->spread;
    pass work = {
        .scene = scene,
        .columns =
            {
                .transforms = vela_scene_transform_at(scene, 0),
                .parents = scene->graph->tree.parents,
                .worlds = vela_scene_world_at(scene, 0),
                .forms = scene->has_forms ? vela_store_value(scene->forms, 0) : NULL,
                .sheared = vela_scene_local_matrix,
                .scene = scene,
            },
        .rows = spread->reached,
    };
    if (!jobs || !vela_jobs_worker_count(jobs) || spread->reached_count < ROWS_WORTH_SHARING) {
        compute_words(&work, 0, words);
        return;
    }
    vela_spread_split(scene->graph, spread);
    work.rows = spread->shared;
    compute_words(&work, 0, words);
    work.rows = spread->reached;
    uint32_t pages =
        (uint32_t)((uint64_t)words / PAGE_WORDS * ROWS_PER_TASK / spread->reached_count) + 1;
    vela_parallel_for(jobs, words, pages * PAGE_WORDS, compute_words, &work);
}

/* Turns work that cannot be finished now back into marks. */
static void postpone(vela_scene *scene, bool reached_too)
{
    vela_spread *spread = &scene->spread;
    for (uint32_t word = 0; word < vela_bits_words(scene->graph->row_count); word++) {
        vela_watch_mark_word(scene->dirty, word,
                             spread->seeds[word] | (reached_too ? spread->reached[word] : 0));
        spread->seeds[word] = 0;
    }
}

bool vela_scene_propagate(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    vela_graph *graph = scene->graph;
    vela_spread *spread = &scene->spread;
    if (!scene->dirty->any)
        return true;
    if (!vela_tree_tidy(graph, spread->strays_met, error))
        return false;
    spread->strays_met = 0;
    spread->has_seeds = vela_watch_collect(graph, scene->dirty, spread->seeds);

    for (uint64_t cost = 0; spread->has_seeds;) {
        if (cost > (uint64_t)graph->row_count * WASTE_LIMIT) {
            postpone(scene, false);
            if (!vela_graph_sort(graph, error))
                return false;
            vela_watch_collect(graph, scene->dirty, spread->seeds);
        }
        if (!vela_spread_pass(graph, spread)) {
            postpone(scene, true);
            return vela_fail_memory(error);
        }
        compute_pass(scene, jobs);
        cost += spread->reached_count + graph->row_count / 128;
    }
    return true;
}
