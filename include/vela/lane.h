/* Lanes: named places where tasks and jobs run one at a time, in the order in which they arrive.
 *
 * Work on a lane that blocks on later work of the same lane runs that work itself, as a recursive
 * mutex would let it; two lanes that block on each other deadlock, as mutexes do. Any thread may
 * call these functions, unless a comment says otherwise. */
#ifndef VELA_LANE_H
#define VELA_LANE_H

#include <vela/jobs.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_lane vela_lane; /* A place where jobs run one at a time. */

typedef enum vela_lane_kind {
    VELA_LANE_SERIAL, /* On any thread of the pool. It guards data without a lock or a thread. */
    VELA_LANE_THREAD, /* On a thread of its own, for a GL context or a script engine. */
    /* On the thread that made it: in vela_lane_serve, and while it waits for something that needs
     * the lane. */
    VELA_LANE_SERVED,
} vela_lane_kind;

typedef struct vela_lane_desc {
    const char *name; /* Copied. Required, and need not be unique. */
    vela_lane_kind kind;
} vela_lane_desc;

/* The caller owns the lane, and destroys it before the pool. Fails without a name, or if the system
 * refuses a thread. */
vela_lane *vela_lane_create(vela_jobs *jobs, const vela_lane_desc *desc, vela_error *error);
/* Runs what is queued, then frees the lane. Nothing may be sent to it afterwards. Ignores NULL,
 * the pool's own I/O lane, and a call from the lane itself. */
void vela_lane_destroy(vela_lane *lane);

/* Valid as long as the lane. */
const vela_lane_desc *vela_lane_describe(const vela_lane *lane);
/* The pool's lanes in the order made; NULL from the last on. */
vela_lane *vela_lane_at(vela_jobs *jobs, uint32_t position);
/* The first lane with this name, or NULL. */
vela_lane *vela_lane_find(vela_jobs *jobs, const char *name);
/* Whether the caller is running as work of this lane. */
bool vela_lane_is_current(vela_lane *lane);

/* Runs queued work until there is none or `seconds` have passed, and always one piece if there is
 * any. Fails unless the lane is VELA_LANE_SERVED, made by this thread, and not running already. */
bool vela_lane_serve(vela_lane *lane, double seconds, vela_error *error);

VELA_END_DECLARATIONS

#endif
