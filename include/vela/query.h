/* Queries: loops over the vertices that hold some components, as runs of plain arrays.
 *
 *     for (vela_run run = vela_query_begin(query); vela_run_next(&run);) {
 *         vela_vec3 *position = run.columns[0];
 *         const vela_vec3 *velocity = run.columns[1];
 *         for (uint32_t i = 0; i < run.count; i++)
 *             position[i].x += velocity[i].x * dt;
 *     }
 *
 * No structural change (component.h) may happen during a loop: queue those in a vela_edits.
 * Different queries may run at once if neither writes a component that the other uses. */
#ifndef VELA_QUERY_H
#define VELA_QUERY_H

#include <vela/component.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_TERMS 12 /* Of one query. */

typedef struct vela_query vela_query; /* The vertices that hold some components. */
typedef struct vela_edits vela_edits; /* Structural changes, queued for later (edits.h). */

typedef enum vela_access {
    VELA_READ = 1, /* Also what zero means. */
    VELA_WRITE,    /* Every value handed out counts as changed. */
    VELA_WITHOUT,  /* Only vertices that do not hold it. Its column is NULL. */
} vela_access;

typedef struct vela_term {
    vela_component component;
    vela_access access;
    /* Only vertices where this was added or written, by others, since the query last began, or that
     * have come to match its other terms since; the first time, all. If several terms ask for it, a
     * change to any one is enough. */
    bool changed;
} vela_term;

typedef struct vela_query_desc {
    vela_term terms[VELA_MAX_TERMS]; /* Up to the first with a null component. */
    /* So that its runs are long, a query keeps its sparse components in the same order, as a group,
     * and near that of its dense ones; adding and removing them costs a little more. A component
     * serves one group: later queries that overlap it look values up. Set this to leave the order
     * to a later, hotter query. */
    bool ungrouped;
} vela_query_desc;

typedef struct vela_run {
    uint32_t count;
    const vela_vertex *vertices;
    void *columns[VELA_MAX_TERMS]; /* An array of `count` values for each term. */
    vela_edits *edits; /* Set only in a parallel query or a system: where to queue changes. */

    struct {
        vela_query *query;
        uint32_t position, end;
    } cursor; /* Private. */
} vela_run;

/* The graph owns the query, which may be destroyed sooner. Both need the graph to themselves. */
vela_query *vela_query_create(vela_graph *graph, const vela_query_desc *desc, vela_error *error);
void vela_query_destroy(vela_query *query);

/* The loop at the top of this file. Begin stands before the first run, and next gives false after
 * the last. */
vela_run vela_query_begin(vela_query *query);
bool vela_run_next(vela_run *run);

/* Begins the query as a number of parts, for threads to share; vela_parallel_query does it for you.
 * The parts depend on the graph alone, so results need not depend on the number of threads. */
uint32_t vela_query_begin_parts(vela_query *query);
vela_run vela_query_part(vela_query *query, uint32_t part);

VELA_END_DECLARATIONS

#endif
