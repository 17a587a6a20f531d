#include "jobs/tasks/task_graph.h"

#include <string.h>
#include <vela/edge.h>
#include <vela/graphviz.h>

vela_task_graph *vela_task_graph_create(vela_jobs *jobs, vela_error *error)
{
    if (!jobs) {
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "a task graph needs a pool, if only one with VELA_NO_WORKERS");
        return NULL;
    }
    vela_task_graph *tasks = vela_allocate_zeroed(&jobs->allocator, 1, sizeof *tasks);
    if (!tasks) {
        vela_fail_memory(error);
        return NULL;
    }
    tasks->jobs = jobs;
    tasks->allocator = jobs->allocator;
    tasks->graph = vela_graph_create(&(vela_graph_desc){.allocator = jobs->allocator}, error);
    if (tasks->graph)
        return tasks;
    vela_task_graph_destroy(tasks);
    return NULL;
}

void vela_task_graph_destroy(vela_task_graph *tasks)
{
    if (!tasks)
        return;
    vela_graph_destroy(tasks->graph);
    const vela_allocator allocator = tasks->allocator;
    void *blocks[] = {tasks->steps,   tasks->details, tasks->roots.items,      tasks->arrived,
                      tasks->skipped, tasks->ready,   tasks->ready_for_caller, tasks->lane_tasks,
                      tasks};
    for (size_t i = 0; i < VELA_COUNT_OF(blocks); i++)
        vela_free(&allocator, blocks[i]);
}

void vela_task_graph_clear(vela_task_graph *tasks)
{
    if (tasks->running)
        return;
    vela_graph_clear(tasks->graph);
    tasks->count = 0;
    tasks->planned = tasks->may_cycle = false;
}

vela_jobs *vela_task_graph_jobs(const vela_task_graph *tasks)
{
    return tasks->jobs;
}

const vela_graph *vela_task_graph_graph(const vela_task_graph *tasks)
{
    return tasks->graph;
}

bool vela_task_graph_check_idle(const vela_task_graph *tasks, vela_error *error)
{
    return VELA_LIKELY(!tasks->running) ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "the task graph is running");
}

static bool grow_column(vela_task_graph *tasks, void *column, size_t capacity, size_t item_size)
{
    if (!vela_resize(&tasks->jobs->allocator, column, capacity, item_size))
        return false;
    char *items;
    memcpy(&items, column, sizeof items);
    memset(items + tasks->capacity * item_size, 0, (capacity - tasks->capacity) * item_size);
    return true;
}

static bool grow(vela_task_graph *tasks, uint32_t total, vela_error *error)
{
    size_t capacity = vela_grown_capacity(tasks->capacity, total);
    if (!grow_column(tasks, &tasks->steps, capacity, sizeof *tasks->steps) ||
        !grow_column(tasks, &tasks->details, capacity, sizeof *tasks->details) ||
        !grow_column(tasks, &tasks->arrived, capacity, sizeof *tasks->arrived) ||
        !grow_column(tasks, &tasks->skipped, capacity, sizeof *tasks->skipped) ||
        !grow_column(tasks, &tasks->ready, capacity, sizeof *tasks->ready) ||
        !grow_column(tasks, &tasks->ready_for_caller, capacity, sizeof *tasks->ready_for_caller) ||
        !grow_column(tasks, &tasks->lane_tasks, capacity, sizeof *tasks->lane_tasks))
        return vela_fail_memory(error);
    tasks->capacity = (uint32_t)capacity;
    return true;
}

static bool check_desc(const vela_task_graph *tasks, const vela_task_desc *desc, vela_error *error)
{
    if (!desc)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a task needs a description");
    if (desc->lane && desc->on_caller)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a task cannot run both on the caller and on lane '%s'",
                         desc->lane->desc.name);
    if (desc->lane && desc->lane->jobs != tasks->jobs)
        return vela_fail(error, VELA_ERROR_HANDLE, "lane '%s' belongs to another pool",
                         desc->lane->desc.name);
    return true;
}

vela_task vela_task_add(vela_task_graph *tasks, const vela_task_desc *desc, vela_error *error)
{
    if (!vela_task_graph_check_idle(tasks, error) || !check_desc(tasks, desc, error))
        return (vela_task){0};
    tasks->planned = false;
    vela_task task = vela_vertex_add(tasks->graph, NULL, error);
    if (!task.id)
        return task;
    uint32_t index = vela_vertex_index(task);
    if ((index >= tasks->capacity && !grow(tasks, index + 1, error)) ||
        (desc->after.id && !vela_edge_add(tasks->graph, desc->after, task, 0, NULL, error))) {
        vela_vertex_remove(tasks->graph, task, NULL);
        return (vela_task){0};
    }
    tasks->steps[index] = (vela_task_step){.run = desc->run,
                                           .user = desc->user,
                                           .predecessor_count = desc->after.id != 0,
                                           .placed = desc->on_caller || desc->lane};
    tasks->details[index] = (vela_task_details){desc->name, desc->lane, tasks->count++};
    tasks->may_cycle |= desc->after.id == task.id; /* A foreign handle, by rare chance. */
    return task;
}

bool vela_task_order(vela_task_graph *tasks, vela_task first, vela_task second, vela_error *error)
{
    if (!vela_task_graph_check_idle(tasks, error))
        return false;
    tasks->planned = false; /* Even a failure may move the edges. */
    if (!vela_edge_add(tasks->graph, first, second, 0, NULL, error))
        return false;
    uint32_t from = vela_vertex_index(first), to = vela_vertex_index(second);
    tasks->steps[to].predecessor_count++;
    tasks->may_cycle |= tasks->details[from].number >= tasks->details[to].number;
    return true;
}

const char *vela_task_name(const vela_task_graph *tasks, vela_task task)
{
    if (!vela_vertex_exists(tasks->graph, task))
        return NULL;
    const char *name = tasks->details[vela_vertex_index(task)].name;
    return name ? name : "";
}

double vela_task_seconds(const vela_task_graph *tasks, vela_task task)
{
    bool exists = vela_vertex_exists(tasks->graph, task);
    return exists ? tasks->details[vela_vertex_index(task)].seconds : 0;
}

static void describe(void *user, vela_vertex task, char *text, size_t size)
{
    const vela_task_graph *tasks = user;
    uint32_t index = vela_vertex_index(task);
    const vela_task_details *details = &tasks->details[index];
    bool placed = tasks->steps[index].placed;
    const char *place = details->lane ? details->lane->desc.name : placed ? "the caller" : "";
    char time[32] = "";
    if (details->seconds > 0)
        snprintf(time, sizeof time, "\n%.3f ms", details->seconds * 1e3);
    snprintf(text, size, "%s%s%s%s", vela_task_label(tasks, index), placed ? "\non " : "", place,
             time);
}

bool vela_task_graph_show(const vela_task_graph *tasks, vela_graph_viewer viewer, vela_error *error)
{
    vela_graph_legend legend = {.title = "Task graph", .describe = describe, .user = (void *)tasks};
    return vela_graph_show(tasks->graph, &legend, viewer, error);
}
