/* A task graph is a vela_graph, a side table of what each vertex runs, and a plan derived from the
 * two. The table and the plan are indexed by vela_vertex_index, which is never zero. */
#ifndef VELA_JOBS_TASKS_TASK_GRAPH_H
#define VELA_JOBS_TASKS_TASK_GRAPH_H

#include <vela/task_graph.h>

#include "jobs/pool/pool.h"

/* What the scheduler reads for every task: two to a cache line. */
typedef struct vela_task_step {
    vela_task_function *run;
    void *user;
    uint32_t first_successor, successor_count;
    uint32_t predecessor_count;
    bool placed; /* It must run on the caller or on a lane. */
} vela_task_step;

typedef struct vela_task_details {
    const char *name;
    vela_lane *lane;
    uint32_t number; /* How many were added before it. */
    float seconds;
} vela_task_details;

typedef struct vela_lane_task {
    vela_work work;
    struct vela_task_run *run;
} vela_lane_task;

struct vela_task_graph {
    vela_jobs *jobs;
    vela_allocator allocator; /* The pool's, kept so that the graph can be destroyed after it. */
    vela_graph *graph;
    uint32_t count, capacity;
    bool running;
    bool planned;
    bool may_cycle; /* An edge leads to a task that was not added later. */

    vela_task_step *steps;
    vela_task_details *details;
    const uint32_t *successors; /* The graph's own pool of edges. */
    vela_indices roots;

    /* The state of a run. Between runs, all of it but `lane_tasks` is zero. */
    atomic_uint *arrived; /* Predecessors that have finished. */
    atomic_bool *skipped;
    atomic_uint *ready, *ready_for_caller; /* Tasks in the order in which they became ready. */
    vela_lane_task *lane_tasks;
};

/* Derives the plan from the graph's edges. Fails on a cycle. */
bool vela_task_graph_plan(vela_task_graph *tasks, vela_error *error);

/* Fails if the graph is running. */
bool vela_task_graph_check_idle(const vela_task_graph *tasks, vela_error *error);

static inline const char *vela_task_label(const vela_task_graph *tasks, uint32_t index)
{
    const char *name = tasks->details[index].name;
    return name && *name ? name : "unnamed";
}

#endif
