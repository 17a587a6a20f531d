/* Records what ran on which thread, for Perfetto (ui.perfetto.dev) or chrome://tracing.
 *
 * Tasks, jobs and parallel loops record themselves. Any thread may call these functions. */
#ifndef VELA_TRACE_H
#define VELA_TRACE_H

#include <stdio.h>
#include <vela/jobs.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_TRACE_SPANS (1u << 22) /* In one trace. */

/* Forgets the last trace and starts recording. */
void vela_trace_begin(vela_jobs *jobs);
void vela_trace_end(vela_jobs *jobs);

/* Writes what has been recorded as Trace Event JSON. Fails if a write does, and writes nothing if
 * spans were lost to a lack of memory or to VELA_MAX_TRACE_SPANS. */
bool vela_trace_write(vela_jobs *jobs, FILE *file, vela_error *error);

/* A span of your own code, begun and ended on one thread. Outside a trace it costs one load. */
typedef struct vela_span {
    vela_jobs *jobs; /* NULL if it is not being recorded. */
    const char *name;
    uint64_t start;
} vela_span;

/* `name` is UTF-8, and must last until the span ends. `jobs` may be NULL. */
vela_span vela_span_begin(vela_jobs *jobs, const char *name);
/* Returns its length in seconds, or zero if it was not recorded. */
double vela_span_end(vela_span span);

VELA_END_DECLARATIONS

#endif
