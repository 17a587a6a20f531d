/* The I/O lane: a thread with a libuv loop, for timers and for handing file work to libuv. */
#ifndef VELA_JOBS_ASYNC_IO_H
#define VELA_JOBS_ASYNC_IO_H

#include "jobs/async/operation.h"

/* Starts it on first use. The pool owns it, and must not be locked. */
vela_lane *vela_io_lane(vela_jobs *jobs, vela_error *error);
/* Only work that is running on the lane may use its loop. */
uv_loop_t *vela_io_loop(vela_lane *lane);

/* Room for the `request` of an operation on the lane. Completes it as failed if there is none. */
void *vela_io_allocate_request(vela_operation *operation, size_t size);

vela_external_function vela_delay_begin, vela_delay_cancel, vela_file_begin, vela_file_cancel;

#endif
