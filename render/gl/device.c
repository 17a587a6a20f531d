/* Starts and ends the back end, on a context that someone else made. */
#include "render/gl/gl.h"

static GLADapiproc load_function(void *user, const char *name)
{
    const vela_renderer_desc *desc = user;
    return (GLADapiproc)desc->load_function(name);
}

static bool load_api(vela_gl *gl, const vela_renderer_desc *desc, vela_error *error)
{
    if (!gladLoadGLContextUserPtr(&gl->api, load_function, (void *)desc))
        return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                         "Vela needs OpenGL 4.5, and found no current context");
    if (!gl->api.VERSION_4_5)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED, "Vela needs OpenGL 4.5, and found %s on %s",
                         gl->api.GetString(GL_VERSION), gl->api.GetString(GL_RENDERER));
    return true;
}

static GLint64 integer(const vela_gl *gl, GLenum name)
{
    GLint64 value = 0;
    gl->api.GetInteger64v(name, &value);
    return value;
}

static void GLAD_API_PTR log_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                     GLsizei length, const GLchar *message, const void *user)
{
    (void)source, (void)id, (void)length;
    bool remark = severity == GL_DEBUG_SEVERITY_NOTIFICATION || type == GL_DEBUG_TYPE_PERFORMANCE;
    vela_log_level level = type == GL_DEBUG_TYPE_ERROR ? VELA_LOG_ERROR
                           : remark                    ? VELA_LOG_INFO
                                                       : VELA_LOG_WARNING;
    vela_log(user, level, "OpenGL: %s", message);
}

static void follow_debug_output(vela_gl *gl)
{
    gl->debugging = integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_DEBUG_BIT;
    if (!gl->debugging)
        return;
    gl->api.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    gl->api.DebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0, NULL,
                                GL_FALSE);
    gl->api.DebugMessageCallback(log_message, &gl->logger);
}

vela_gl *vela_gl_create(const vela_renderer_desc *desc, vela_error *error)
{
    vela_gl *gl = vela_allocate_zeroed(&desc->allocator, 1, sizeof *gl);
    if (!gl) {
        vela_fail_memory(error);
        return NULL;
    }
    if (!load_api(gl, desc, error)) {
        vela_free(&desc->allocator, gl);
        return NULL;
    }
    gl->allocator = desc->allocator;
    gl->logger = desc->logger;
    gl->load_function = desc->load_function;

    gl->limits =
        (vela_gl_limits){.texture_size = (uint32_t)integer(gl, GL_MAX_TEXTURE_SIZE),
                         .samples = (uint32_t)VELA_MIN(integer(gl, GL_MAX_COLOR_TEXTURE_SAMPLES),
                                                       integer(gl, GL_MAX_DEPTH_TEXTURE_SAMPLES)),
                         .storage_bytes = (size_t)integer(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE)};
    GLint groups = 0;
    gl->api.GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0, &groups);
    gl->limits.groups = (uint32_t)groups;
    gl->limits.counts_draws = gl->api.ARB_indirect_parameters;
    follow_debug_output(gl);
    gl->api.CreateVertexArrays(1, &gl->mesh_array);
    gl->api.CreateVertexArrays(1, &gl->empty_array);
    if (vela_gl_start_programs(gl, desc, error))
        return gl;
    vela_gl_destroy(gl);
    return NULL;
}

void vela_gl_destroy(vela_gl *gl)
{
    if (!gl)
        return;
    const GladGLContext *api = &gl->api;
    api->DeleteFramebuffers(2, gl->copy_framebuffers);
    vela_gl_free_content(gl);
    for (int role = 0; role < VELA_GL_BUFFER_COUNT; role++)
        api->DeleteBuffers(1, &gl->buffers[role].name);
    vela_staging_free(api, &gl->staging);
    vela_gl_free_programs(gl);
    vela_gl_free_culling(gl);
    api->DeleteBuffers(1, &gl->moves.buffer);
    api->DeleteSync(gl->moves.read);
    api->DeleteVertexArrays(2, (GLuint[]){gl->mesh_array, gl->empty_array});
    vela_gl_free_sky(gl);
    api->DeleteTextures(2, (GLuint[]){gl->blank, gl->particle_noise});
    api->DeleteSamplers(1, &gl->comparison);
    api->DeleteSamplers(VELA_COUNT_OF(gl->samplers), gl->samplers);
    if (gl->debugging)
        api->DebugMessageCallback(NULL, NULL);

    vela_allocator allocator = gl->allocator;

    vela_array_free(&allocator, &gl->moves.runs);
    vela_free(&allocator, gl);
}

vela_gl_limits vela_gl_device_limits(const vela_gl *gl)
{
    return gl->limits;
}

vela_device_facts vela_gl_device_facts(const vela_gl *gl)
{
    vela_device_facts facts = {.samples = gl->limits.samples, .debugging = gl->debugging};
    vela_device *device = &facts.device;
    snprintf(device->name, sizeof device->name, "%s", gl->api.GetString(GL_RENDERER));
    device->software = strstr(device->name, "llvmpipe");
    if (gl->api.NVX_gpu_memory_info && !device->software)
        device->memory = (uint64_t)integer(gl, GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX) << 10;
    return facts;
}

bool vela_gl_check_room(vela_gl *gl, const char *what, vela_error *error)
{
    return gl->api.GetError() != GL_OUT_OF_MEMORY ||
           vela_fail(error, VELA_ERROR_MEMORY, "the graphics device has no room for %s", what);
}

void vela_gl_finish(vela_gl *gl)
{
    gl->api.Finish();
}
