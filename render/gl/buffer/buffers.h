/* Buffers that grow as needed, up to what the device allows. */
#ifndef VELA_RENDER_GL_BUFFER_BUFFERS_H
#define VELA_RENDER_GL_BUFFER_BUFFERS_H

#include "render/gl/program/programs.h"

typedef struct vela_gl_buffer {
    GLuint name;
    size_t size;
} vela_gl_buffer;

typedef enum vela_gl_buffer_role {
    VELA_GL_GEOMETRY,
    VELA_GL_WORLDS,
    VELA_GL_POSES,
    VELA_GL_POSE_PLACES,

    VELA_GL_LIGHTS,
    VELA_GL_INSTANCES,
    VELA_GL_COMMANDS,
    VELA_GL_SHADOW_MAPS,
    VELA_GL_SIDE_INSTANCES,
    VELA_GL_SIDE_COMMANDS,

    VELA_GL_RECORDS,
    VELA_GL_SEATS,
    VELA_GL_BATCHES,
    VELA_GL_SPANS,
    VELA_GL_CLUSTERS,
    VELA_GL_MARKS,
    VELA_GL_PYRAMID,
    VELA_GL_TOTALS,

    VELA_GL_PARTICLE_STYLES,
    VELA_GL_PARTICLE_PUFFS,
    VELA_GL_PARTICLE_STARTS,
    VELA_GL_PARTICLES,
    VELA_GL_PARTICLE_ORDER,

    /* Only for vela_gl_grow: each list or camera has its own. */
    VELA_GL_QUADS,
    VELA_GL_ROUND,
    VELA_GL_HISTORY,
    VELA_GL_BUILT_INSTANCES,
    VELA_GL_BUILT_COMMANDS,

    VELA_GL_BUFFER_COUNT,
} vela_gl_buffer_role;

/* Keeps what the buffer holds, though its name may change. */
bool vela_gl_reserve(vela_gl *gl, vela_gl_buffer_role role, size_t size, vela_error *error);
/* The same for a buffer of the caller's. */
bool vela_gl_grow(vela_gl *gl, vela_gl_buffer *buffer, vela_gl_buffer_role role, size_t size,
                  vela_error *error);
/* Replaces all that the buffer holds. */
bool vela_gl_fill(vela_gl *gl, vela_gl_buffer_role role, const void *bytes, size_t size,
                  vela_error *error);
bool vela_gl_write(vela_gl *gl, GLuint buffer, size_t offset, const void *bytes, size_t size,
                   vela_error *error);
/* Writes the pieces of `bytes` that have a bit among the `words` of `unsent`, and clears those. */
bool vela_gl_write_unsent(vela_gl *gl, GLuint buffer, const void *bytes, size_t size, size_t piece,
                          uint64_t *unsent, uint32_t words, vela_error *error);
#define vela_gl_fill_from(gl, role, array, error)                                                  \
    vela_gl_fill(gl, role, (array).items, (array).count * sizeof *(array).items, error)
void vela_gl_bind_storage(vela_gl *gl, GLuint binding, vela_gl_buffer_role role);

#endif
