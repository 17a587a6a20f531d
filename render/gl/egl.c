#include "render/gl/egl.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <uv.h>

#include "render/gl/backend.h"

typedef struct search {
    const void *known;
    vela_device_facts *found;
    uint32_t count;
    vela_renderer_desc desc;
} search;

void *vela_egl_load_function(const char *name)
{
    return (void *)eglGetProcAddress(name);
}

static bool can_list_devices(void)
{
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_EXT_device_base") &&
           strstr(extensions, "EGL_EXT_platform_device");
}

void *vela_egl_current_device(void)
{
    void *device = NULL;
    if (eglGetCurrentDisplay() && can_list_devices())
        ((PFNEGLQUERYDISPLAYATTRIBEXTPROC)eglGetProcAddress("eglQueryDisplayAttribEXT"))(
            eglGetCurrentDisplay(), EGL_DEVICE_EXT, (EGLAttrib *)&device);
    return device;
}

static bool fail_in_egl(vela_error *error, const char *what)
{
    return vela_fail(error, VELA_ERROR_UNSUPPORTED, "%s (EGL error 0x%x)", what, eglGetError());
}

/* The display is never terminated: a device has one for the whole process, and others use it. */
bool vela_egl_run(void *device, bool debugging, vela_task_function *run, void *user,
                  vela_error *error)
{
    /* clang-format off */
    const EGLint wishes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                             EGL_CONTEXT_OPENGL_DEBUG, debugging, EGL_NONE};
    /* clang-format on */
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    EGLContext context = EGL_NO_CONTEXT;
    bool ok;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        ok = fail_in_egl(error, "the device cannot be opened");
    else if (!(context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wishes)) ||
             !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        ok = fail_in_egl(error, "the device gives no OpenGL 4.5 context");
    else
        ok = run(user, error);
    if (context) {
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display, context);
    }
    eglReleaseThread();
    return ok;
}

static bool ask_driver(void *user, vela_error *error)
{
    search *s = user;
    vela_gl *gl = vela_gl_create(&s->desc, error);
    if (!gl)
        return false;
    s->found[s->count] = vela_gl_device_facts(gl);
    vela_gl_destroy(gl);
    return true;
}

static void try_devices(void *user)
{
    search *s = user;
    EGLDeviceEXT devices[VELA_MOST_DEVICES];
    EGLint count = 0;
    if (can_list_devices())
        ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(VELA_MOST_DEVICES,
                                                                             devices, &count);
    for (EGLint i = 0; i < count; i++) {
        vela_error error;
        if (devices[i] == s->known)
            continue;
        if (vela_egl_run(devices[i], false, ask_driver, s, &error))
            s->found[s->count++].handle = devices[i];
        else
            vela_log(&s->desc.logger, VELA_LOG_INFO, "EGL device %d is left out: %s", i,
                     error.message);
    }
    eglReleaseThread();
}

/* On a thread of its own, since the caller's context may be one that EGL could not put back. */
uint32_t vela_egl_find_devices(const void *known, vela_device_facts found[VELA_MOST_DEVICES],
                               vela_allocator allocator, vela_logger logger)
{
    search s = {known, found, .desc = {NULL, vela_egl_load_function, allocator, logger}};
    uv_thread_t thread;
    int status = uv_thread_create(&thread, try_devices, &s);
    if (status)
        vela_log(&logger, VELA_LOG_WARNING, "cannot look for devices: %s", uv_strerror(status));
    else
        uv_thread_join(&thread);
    return s.count;
}
