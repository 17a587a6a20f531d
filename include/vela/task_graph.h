/* A frame's work as a graph of tasks, cheap enough to build anew each frame.
 *
 * One thread at a time builds and runs a graph, and its tasks must not change it. Once it has held
 * a frame, clearing, building and running another like it allocates nothing. */
#ifndef VELA_TASK_GRAPH_H
#define VELA_TASK_GRAPH_H

#include <stdio.h>
#include <vela/graphviz.h>
#include <vela/lane.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_task_graph vela_task_graph; /* Tasks, and which must end before which begin. */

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
    vela_lane *lane; /* Or run on this lane, of the same pool. */
} vela_task_desc;

/* The caller owns the graph, and destroys it before the pool, which must not be NULL. */
vela_task_graph *vela_task_graph_create(vela_jobs *jobs, vela_error *error);
void vela_task_graph_destroy(vela_task_graph *tasks);
/* Removes every task; their handles go stale. */
void vela_task_graph_clear(vela_task_graph *tasks);
vela_jobs *vela_task_graph_jobs(const vela_task_graph *tasks);
/* The tasks as vertices and their order as edges, for algorithm.h and for viewers. */
const vela_graph *vela_task_graph_graph(const vela_task_graph *tasks);

/* Both fail on a task that is stale or from another graph, and while the graph is running. */
vela_task vela_task_add(vela_task_graph *tasks, const vela_task_desc *desc, vela_error *error);
/* `second` starts only after `first` has finished. */
bool vela_task_order(vela_task_graph *tasks, vela_task first, vela_task second, vela_error *error);

/* Runs every task once, helping on this thread, and returns when all have finished. It may be run
 * again. If tasks fail, those that depend on them are skipped, all others still run, and the error
 * is that of the one added first. A cycle fails with VELA_ERROR_CYCLE before any task has run. */
bool vela_task_graph_run(vela_task_graph *tasks, vela_error *error);

/* "" if it has none, and NULL if it does not exist. */
const char *vela_task_name(const vela_task_graph *tasks, vela_task task);
/* How long the task took when it last ran during a trace (trace.h); zero if it never has. */
double vela_task_seconds(const vela_task_graph *tasks, vela_task task);
/* Shows the tasks with their names, lanes and traced times. Fails if the viewer does. */
bool vela_task_graph_show(const vela_task_graph *tasks, vela_graph_viewer viewer,
                          vela_error *error);

VELA_END_DECLARATIONS

#endif
