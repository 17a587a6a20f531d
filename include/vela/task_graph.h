/* A frame's work as a graph of tasks, cheap enough to build anew each frame. */
#ifndef VELA_TASK_GRAPH_H
#define VELA_TASK_GRAPH_H

#include <vela/jobs.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_task_graph vela_task_graph;

/* A vertex of the task graph. */
typedef vela_vertex vela_task;

/* Returns false, with `error` filled, to fail the run. Tasks after it are then skipped. */
typedef bool vela_task_function(void *user, vela_error *error);

typedef struct vela_task_desc {
    const char *name;        /* Not copied: it must last until the graph is cleared. */
    vela_task_function *run; /* NULL makes a task that only joins others. */
    void *user;
    vela_task after; /* Optional: the same as a call of vela_task_order. */
    bool on_caller;  /* Run on the thread that runs the graph, such as the one that has GL. */
} vela_task_desc;

/* The caller owns the graph, and builds and runs it on one thread at a time. */
vela_task_graph *vela_task_graph_create(vela_jobs *jobs, vela_error *error);
void vela_task_graph_destroy(vela_task_graph *tasks);
void vela_task_graph_clear(vela_task_graph *tasks);
vela_jobs *vela_task_graph_jobs(const vela_task_graph *tasks);

vela_task vela_task_add(vela_task_graph *tasks, const vela_task_desc *desc, vela_error *error);
/* `second` starts only after `first` has finished. */
bool vela_task_order(vela_task_graph *tasks, vela_task first, vela_task second, vela_error *error);

/* Runs every task once, helping on this thread, and returns when all have finished. */
bool vela_task_graph_run(vela_task_graph *tasks, vela_error *error);

VELA_END_DECLARATIONS

#endif
