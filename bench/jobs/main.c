/* The suite `jobs`. BENCH_THREADS sets the threads of each contender (2), and BENCH_BUSY the number
 * of other threads that keep a core busy meanwhile (0). */
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "bench/jobs/workload.h"

#ifndef BENCH_HAS_TASKFLOW
const bench_contender with_taskflow_graph = {"taskflow"}, with_taskflow_loop = {"taskflow"};
#endif
#ifndef BENCH_HAS_TBB
const bench_contender with_tbb_graph = {"tbb"}, with_tbb_lightweight_graph = {"tbb"},
                      with_tbb_loop = {"tbb"};
#endif

enum {
    FRAME_TASKS = 64,
    FRAME_STAGES = 3,
    STAGE_WIDTH = 20
};

static int setting(const char *name, int least, int usual)
{
    const char *text = getenv(name);
    char *end = "";
    long value = text ? strtol(text, &end, 10) : usual;
    vela_error error;
    vela_error_set(&error, VELA_ERROR_ARGUMENT, "%s must be from %d to 1024", name, least);
    bench_require(!*end && value >= least && value <= 1024, &error);
    return (int)value;
}

static void *keep_busy(void *user)
{
    while (bench_seconds() > 0) {
    }
    return user;
}

/* Lets the workers of the contender before stop spinning and fall asleep. */
static void let_threads_sleep(void *state)
{
    (void)state;
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

static void measure(bench_suite *suite, bench_row row)
{
    for (bench_contender *contender = row.contenders; contender->name; contender++)
        contender->prepare = let_threads_sleep;
    bench_measure(suite, &row);
}

static uint32_t join_in_a_line(workload_edge *edges, uint32_t tasks)
{
    for (uint32_t i = 1; i < tasks; i++)
        edges[i - 1] = (workload_edge){i - 1, i};
    return tasks - 1;
}

/* From task `start` to the `width` tasks after it, and from those to the next. */
static uint32_t fan_out_and_in(workload_edge *edges, uint32_t start, uint32_t width)
{
    for (uint32_t i = 1; i <= width; i++) {
        *edges++ = (workload_edge){start, start + i};
        *edges++ = (workload_edge){start + i, start + width + 1};
    }
    return 2 * width;
}

static void measure_graph(bench_suite *suite, const char *id, workload work)
{
    bench_row row = {id,
                     work.count,
                     work.rebuild ? "us" : "ns",
                     (double)work.repeats * (work.rebuild ? 1 : work.count),
                     .input = &work,
                     .contenders = {with_vela_graph, with_taskflow_graph, with_tbb_graph}};
    /* Lightweight nodes call one another, so a long line of them would overflow the stack. */
    if (work.edge_count > work.count)
        row.contenders[3] = with_tbb_lightweight_graph;
    measure(suite, row);
}

static void measure_graphs(bench_suite *suite, int threads)
{
    uint32_t count = suite->size > 2 ? suite->size : 10000, repeats = 400000 / count + 1;
    workload_edge *edges = bench_allocate(2 * ((size_t)count + FRAME_TASKS), sizeof *edges);
    measure_graph(suite, "task-chain",
                  (workload){threads, count, edges, join_in_a_line(edges, count), repeats});
    measure_graph(suite, "task-fan",
                  (workload){threads, count, edges, fan_out_and_in(edges, 0, count - 2), repeats});

    workload frame = {threads, FRAME_TASKS, edges, .repeats = 2000, .rebuild = true};
    for (uint32_t stage = 0; stage < FRAME_STAGES; stage++)
        frame.edge_count +=
            fan_out_and_in(edges + frame.edge_count, stage * (STAGE_WIDTH + 1), STAGE_WIDTH);
    measure_graph(suite, "task-frame", frame);
    frame.repeats = 50;
    frame.task_seconds = 10e-6;
    measure_graph(suite, "task-work", frame);
    free(edges);
}

static void *create_serial(const void *input)
{
    static workload alone;
    alone = *(const workload *)input;
    alone.threads = 1;
    return with_vela_loop.create(&alone);
}

/* The ratio to "serial", the same loop on one thread, is the scaling. */
static void measure_loop(bench_suite *suite, int threads, uint32_t count)
{
    bench_contender serial = with_vela_loop;
    serial.name = "serial";
    serial.create = create_serial;
    workload work = {threads, count, .repeats = 4000000 / count + 1};
    measure(suite,
            (bench_row){"parallel-for", count, "us", work.repeats, .input = &work,
                        .contenders = {with_vela_loop, with_taskflow_loop, with_tbb_loop, serial}});
}

int main(int argc, char **argv)
{
    int threads = setting("BENCH_THREADS", 1, 2), busy = setting("BENCH_BUSY", 0, 0);
    bench_suite suite = bench_begin(argc, argv);
    for (pthread_t thread; busy--;)
        bench_require(pthread_create(&thread, NULL, keep_busy, NULL) == 0,
                      &(vela_error){VELA_ERROR_IO, "cannot start a busy thread"});
    measure_graphs(&suite, threads);
    if (!suite.size)
        measure_loop(&suite, threads, 20000);
    measure_loop(&suite, threads, suite.size ? suite.size : 1000000);
    return bench_end(&suite);
}
