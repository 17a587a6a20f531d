/* How bytes reach a buffer: through mapped memory, from which the GPU copies them in its own time.
 * glBufferSubData may wait for a frame that still reads the buffer, and leads NVIDIA's driver to
 * move the buffer out of the card's memory. */
#ifndef VELA_RENDER_GL_BUFFER_STAGING_H
#define VELA_RENDER_GL_BUFFER_STAGING_H

#include <glad/gl.h>

#include "base/memory.h"

enum {
    VELA_STAGING_PAGE = 2 << 20,
    VELA_STAGING_PAGES = 24, /* They are made only while the GPU is behind. */
};

typedef struct vela_staging_page {
    GLuint buffer;
    uint8_t *mapped;
    GLsync read; /* Null for the page in hand. */
} vela_staging_page;

/* A zeroed one is empty. */
typedef struct vela_staging {
    vela_staging_page
        pages[VELA_STAGING_PAGES]; /* The one in hand is last, and the oldest first. */
    uint32_t count;
    size_t used; /* Of the one in hand. */
} vela_staging;

/* Replaces `*buffer`, which may be zero, with one that stays mapped. `flags` are GL_MAP_READ_BIT or
 * GL_MAP_WRITE_BIT, and perhaps GL_CLIENT_STORAGE_BIT. NULL if the device has no room. */
void *vela_gl_make_mapped(const GladGLContext *api, GLuint *buffer, size_t size, GLbitfield flags);

/* Commands that came earlier still see the old bytes. Fails if the device has no room. */
bool vela_staging_write(const GladGLContext *api, vela_staging *staging, GLuint buffer,
                        size_t offset, const void *bytes, size_t size, vela_error *error);
void vela_staging_free(const GladGLContext *api, vela_staging *staging);

#endif
