#include "bench/jobs/workload.h"

#include <math.h>

workload_task *workload_tasks(const workload *work)
{
    workload_task *tasks = bench_allocate(work->count, sizeof *tasks);
    for (uint32_t i = 0; i < work->count; i++)
        tasks[i].seconds = work->task_seconds;
    return tasks;
}

float *workload_items(const workload *work)
{
    float *items = bench_allocate(work->count, sizeof *items);
    for (uint32_t i = 0; i < work->count; i++)
        items[i] = (float)(i % 1000);
    return items;
}

void workload_run_task(workload_task *task)
{
    task->runs++;
    if (task->seconds > 0)
        for (double end = bench_seconds() + task->seconds; bench_seconds() < end;) {
        }
}

/* Bound by arithmetic rather than memory, so that it can scale. */
void workload_run_items(float *items, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        float value = items[i];
        for (int step = 0; step < 8; step++)
            value = sqrtf(value * value + 1);
        items[i] = value;
    }
}

double workload_task_checksum(const workload *work, const workload_task *tasks)
{
    double sum = 0;
    for (uint32_t i = 0; i < work->count; i++)
        sum += (double)tasks[i].runs * (i + 1);
    return sum;
}

double workload_item_checksum(const workload *work, const float *items)
{
    double sum = 0;
    for (uint32_t i = 0; i < work->count; i++)
        sum += items[i];
    return sum;
}
