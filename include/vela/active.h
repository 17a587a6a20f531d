/* Active objects: data that is reached only through messages, which run one at a time, in the order
 * sent, on a lane of its own. Any thread may call these functions. */
#ifndef VELA_ACTIVE_H
#define VELA_ACTIVE_H

#include <vela/async.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_active vela_active; /* Data that only its messages reach. */

typedef struct vela_active_desc {
    vela_lane_desc lane;
    void *data; /* Stays the caller's, who leaves it alone until the object is destroyed. */
} vela_active_desc;

/* The caller owns the object, and destroys it before the pool. Fails as vela_lane_create does. */
vela_active *vela_active_create(vela_jobs *jobs, const vela_active_desc *desc, vela_error *error);
/* Handles the messages sent so far, then frees it. Ignores NULL, and a call from one of them. */
void vela_active_destroy(vela_active *active);

/* Queues `handle` with a copy of the `size` bytes at `message`, or with the pointer itself if
 * `size` is zero. Fails without `handle`, and when memory is short. */
bool vela_active_send(vela_active *active, vela_message_function *handle, const void *message,
                      size_t size, vela_error *error);
/* Waits until no sent message is left. Fails with the first of them to fail since the last flush,
 * and with VELA_ERROR_CYCLE from inside one. */
bool vela_active_flush(vela_active *active, vela_error *error);

/* A message as a job, whose outcome is the handler's. The handler may answer in `message`. */
vela_job vela_active_job(vela_active *active, vela_message_function *handle, void *message);
/* Sends that job and waits for it. */
bool vela_active_call(vela_active *active, vela_message_function *handle, void *message,
                      vela_error *error);

/* Tasks and jobs on this lane may use the data too. The object owns it. */
vela_lane *vela_active_lane(const vela_active *active);

VELA_END_DECLARATIONS

#endif
