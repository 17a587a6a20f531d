/* Finds devices through EGL, and makes contexts on them that have no window. */
#ifndef VELA_RENDER_GL_EGL_H
#define VELA_RENDER_GL_EGL_H

#include "render/executor/executors.h"

/* The device of this thread's context. NULL if EGL did not make that, or cannot say. */
void *vela_egl_current_device(void);
/* Tries each device but `known`, and lists those that give OpenGL 4.5. The rest are logged. */
uint32_t vela_egl_find_devices(const void *known, vela_device_facts found[VELA_MOST_DEVICES],
                               vela_allocator allocator, vela_logger logger);

/* Calls `run` with a new context current, on a thread that has none. Fails as it does. */
bool vela_egl_run(void *device, bool debugging, vela_task_function *run, void *user,
                  vela_error *error);
void *vela_egl_load_function(const char *name);

#endif
