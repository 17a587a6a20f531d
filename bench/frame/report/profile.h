/* Where a frame's time goes. */
#ifndef VELA_BENCH_FRAME_REPORT_PROFILE_H
#define VELA_BENCH_FRAME_REPORT_PROFILE_H

#include <vela/app.h>

/* With BENCH_PROFILE=1 in the environment, draws some more frames, and prints to stderr the median
 * time of each task on the CPU and of each pass on the GPU. `update` may be NULL. */
void frame_profile(vela_app *app, const char *title, vela_update_function *update, void *user);

#endif
