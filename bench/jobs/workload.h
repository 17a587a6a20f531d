/* The work that every contender of the suite does. */
#ifndef VELA_BENCH_JOBS_WORKLOAD_H
#define VELA_BENCH_JOBS_WORKLOAD_H

#include "bench/harness/harness.h"

VELA_BEGIN_DECLARATIONS

typedef struct workload_edge {
    uint32_t from, to;
} workload_edge;

typedef struct workload {
    int threads;
    uint32_t count; /* Tasks, or items of a loop. */
    const workload_edge *edges;
    uint32_t edge_count;
    uint32_t repeats;    /* Of the graph or the loop, in one timed run. */
    bool rebuild;        /* Build the graph again for each. */
    double task_seconds; /* Zero makes tasks that only count themselves. */
} workload;

/* On a cache line of its own, so that counting is not what is measured. */
typedef struct workload_task {
    uint64_t runs;
    double seconds;
    char padding[48];
} workload_task;

/* Both are freed with free. */
workload_task *workload_tasks(const workload *work);
float *workload_items(const workload *work);

void workload_run_task(workload_task *task);
void workload_run_items(float *items, uint32_t first, uint32_t end);

double workload_task_checksum(const workload *work, const workload_task *tasks);
double workload_item_checksum(const workload *work, const float *items);

extern const bench_contender with_vela_graph, with_vela_loop;
extern const bench_contender with_taskflow_graph, with_taskflow_loop;
extern const bench_contender with_tbb_graph, with_tbb_lightweight_graph, with_tbb_loop;

/* Items to a range, for every contender. */
#define WORKLOAD_GRAIN 1024

VELA_END_DECLARATIONS

#endif
