#include "base/containers/bitset.h"
#include "render/gl/gl.h"

enum {
    BRIDGED_BYTES = 16 << 10, /* Sending these again costs less than starting another copy. */
    SMALLEST_BUFFER = 4096,
};

static const struct {
    const char *contents;
    bool storage;
} roles[VELA_GL_BUFFER_COUNT] = {
    [VELA_GL_GEOMETRY] = {"the meshes", false},
    [VELA_GL_WORLDS] = {"the objects' transforms", true},
    [VELA_GL_LIGHTS] = {"the lights", true},
    [VELA_GL_POSES] = {"the poses", true},
    [VELA_GL_POSE_PLACES] = {"the places of poses", true},
    [VELA_GL_INSTANCES] = {"the visible objects", false},
    [VELA_GL_SHADOW_MAPS] = {"the shadow maps", false},
    [VELA_GL_SIDE_INSTANCES] = {"the shadow casters", false},
    [VELA_GL_SIDE_COMMANDS] = {"the casters' draw commands", false},
    [VELA_GL_COMMANDS] = {"the draw commands", false},
    [VELA_GL_QUADS] = {"the sprites and shapes", true},
    [VELA_GL_RECORDS] = {"the objects' bounds", true},
    [VELA_GL_SEATS] = {"the objects of each batch", true},
    [VELA_GL_BATCHES] = {"the batches", true},
    [VELA_GL_SPANS] = {"the batches' levels", true},
    [VELA_GL_CLUSTERS] = {"the clusters", true},
    [VELA_GL_MARKS] = {"the results of culling", true},
    [VELA_GL_PYRAMID] = {"the depths that hide objects", true},
    [VELA_GL_TOTALS] = {"the statistics", true},
    [VELA_GL_PARTICLE_STYLES] = {"the emitters' settings", true},
    [VELA_GL_PARTICLE_PUFFS] = {"the particles' births", true},
    [VELA_GL_PARTICLE_STARTS] = {"the particles' numbers", true},
    [VELA_GL_PARTICLES] = {"the particles", true},
    [VELA_GL_PARTICLE_ORDER] = {"the particles' order", true},
    [VELA_GL_ROUND] = {"the views to cull", true},
    [VELA_GL_HISTORY] = {"the objects' levels", true},
    [VELA_GL_BUILT_INSTANCES] = {"the visible objects", true},
    [VELA_GL_BUILT_COMMANDS] = {"the draw commands", true},
};

bool vela_gl_reserve(vela_gl *gl, vela_gl_buffer_role role, size_t size, vela_error *error)
{
    return vela_gl_grow(gl, &gl->buffers[role], role, size, error);
}

bool vela_gl_grow(vela_gl *gl, vela_gl_buffer *buffer, vela_gl_buffer_role role, size_t size,
                  vela_error *error)
{
    if (buffer->name && size <= buffer->size)
        return true;
    size_t limit = roles[role].storage ? gl->limits.storage_bytes : PTRDIFF_MAX;
    if (size > limit)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "%s take %zu bytes, and this device's storage buffers hold %zu",
                         roles[role].contents, size, limit);

    size_t roomy = VELA_MAX(size + size / 2, SMALLEST_BUFFER);
    vela_gl_buffer grown = {.size = VELA_MIN(roomy, limit)};
    gl->api.CreateBuffers(1, &grown.name);
    gl->api.NamedBufferStorage(grown.name, (GLsizeiptr)grown.size, NULL, 0);
    if (!vela_gl_check_room(gl, roles[role].contents, error)) {
        gl->api.DeleteBuffers(1, &grown.name);
        return false;
    }
    if (buffer->name) {
        gl->api.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        gl->api.CopyNamedBufferSubData(buffer->name, grown.name, 0, 0, (GLsizeiptr)buffer->size);
    }
    gl->api.DeleteBuffers(1, &buffer->name);
    *buffer = grown;
    return true;
}

bool vela_gl_write(vela_gl *gl, GLuint buffer, size_t offset, const void *bytes, size_t size,
                   vela_error *error)
{
    return vela_staging_write(&gl->api, &gl->staging, buffer, offset, bytes, size, error);
}

bool vela_gl_write_unsent(vela_gl *gl, GLuint buffer, const void *bytes, size_t size, size_t piece,
                          uint64_t *unsent, uint32_t words, vela_error *error)
{
    uint32_t pieces = (uint32_t)VELA_MIN((size_t)64 * words, (size + piece - 1) / piece);
    for (uint32_t first = vela_bits_find(unsent, true, 0, pieces), end, next; first < pieces;
         first = next) {
        next = first;
        do {
            end = vela_bits_find(unsent, false, next, pieces);
            next = vela_bits_find(unsent, true, end, pieces);
        } while (next < pieces && (next - end) * piece <= BRIDGED_BYTES);
        if (!vela_gl_write(gl, buffer, first * piece, (const char *)bytes + first * piece,
                           VELA_MIN(end * piece, size) - first * piece, error))
            return false;
    }
    for (uint32_t word = 0; word < words; word++)
        unsent[word] = 0;
    return true;
}

bool vela_gl_fill(vela_gl *gl, vela_gl_buffer_role role, const void *bytes, size_t size,
                  vela_error *error)
{
    return vela_gl_reserve(gl, role, size, error) &&
           vela_gl_write(gl, gl->buffers[role].name, 0, bytes, size, error);
}

void vela_gl_bind_storage(vela_gl *gl, GLuint binding, vela_gl_buffer_role role)
{
    gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, gl->buffers[role].name);
}
