#include "render/gl/buffer/staging.h"

enum {
    ALIGNMENT = 256
};

void *vela_gl_make_mapped(const GladGLContext *api, GLuint *buffer, size_t size, GLbitfield flags)
{
    flags |= GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    api->DeleteBuffers(1, buffer);
    api->CreateBuffers(1, buffer);
    api->NamedBufferStorage(*buffer, (GLsizeiptr)size, NULL, flags);
    return api->MapNamedBufferRange(*buffer, 0, (GLsizeiptr)size, flags & ~GL_CLIENT_STORAGE_BIT);
}

static bool add_page(const GladGLContext *api, vela_staging *staging)
{
    vela_staging_page page = {0};
    page.mapped = vela_gl_make_mapped(api, &page.buffer, VELA_STAGING_PAGE,
                                      GL_MAP_WRITE_BIT | GL_CLIENT_STORAGE_BIT);
    if (page.mapped)
        staging->pages[staging->count++] = page;
    else
        api->DeleteBuffers(1, &page.buffer);
    return page.mapped;
}

static bool is_read(const GladGLContext *api, const vela_staging_page *page, GLuint64 patience)
{
    return api->ClientWaitSync(page->read, GL_SYNC_FLUSH_COMMANDS_BIT, patience) !=
           GL_TIMEOUT_EXPIRED;
}

/* Takes the oldest page if the GPU is done with it, or else a new one, or else waits for it. */
static bool turn_page(const GladGLContext *api, vela_staging *staging)
{
    vela_staging_page *pages = staging->pages;
    staging->used = 0;
    if (!staging->count)
        return add_page(api, staging);
    pages[staging->count - 1].read = api->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!is_read(api, &pages[0], 0) && staging->count < VELA_STAGING_PAGES &&
        add_page(api, staging))
        return true;
    is_read(api, &pages[0], UINT64_MAX);
    api->DeleteSync(pages[0].read);
    vela_staging_page oldest = {pages[0].buffer, pages[0].mapped};
    memmove(pages, pages + 1, (staging->count - 1) * sizeof *pages);
    pages[staging->count - 1] = oldest;
    return true;
}

bool vela_staging_write(const GladGLContext *api, vela_staging *staging, GLuint buffer,
                        size_t offset, const void *bytes, size_t size, vela_error *error)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        if ((!staging->count || staging->used == VELA_STAGING_PAGE) && !turn_page(api, staging))
            return vela_fail(error, VELA_ERROR_MEMORY,
                             "the graphics device has no room for uploads");
        const vela_staging_page *page = &staging->pages[staging->count - 1];
        piece = VELA_MIN(size - done, VELA_STAGING_PAGE - staging->used);
        memcpy(page->mapped + staging->used, (const uint8_t *)bytes + done, piece);
        api->CopyNamedBufferSubData(page->buffer, buffer, (GLintptr)staging->used,
                                    (GLintptr)(offset + done), (GLsizeiptr)piece);
        staging->used += (piece + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
    return true;
}

void vela_staging_free(const GladGLContext *api, vela_staging *staging)
{
    for (uint32_t i = 0; i < staging->count; i++) {
        api->DeleteSync(staging->pages[i].read);
        api->DeleteBuffers(1, &staging->pages[i].buffer);
    }
}
