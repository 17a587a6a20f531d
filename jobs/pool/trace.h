/* The spans that a pool has recorded. */
#ifndef VELA_JOBS_POOL_TRACE_H
#define VELA_JOBS_POOL_TRACE_H

#include <uv.h>
#include <vela/trace.h>

#include "base/containers/arena.h"
#include "base/containers/array.h"

typedef struct vela_traced_span {
    const char *name;
    uint64_t start, end;
    uint32_t thread;
} vela_traced_span;

typedef struct vela_traced_thread {
    uv_thread_t id;
    const char *name;
} vela_traced_thread;

typedef struct vela_trace {
    uv_mutex_t lock; /* No other is taken while it is held. */
    uint64_t start;
    vela_arena names;
    VELA_ARRAY(vela_traced_span) spans;
    VELA_ARRAY(vela_traced_thread) threads;
    vela_error_code loss; /* Why spans are missing. */
} vela_trace;

void vela_trace_free(vela_trace *trace);

#endif
