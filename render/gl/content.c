/* Does the uploads that the content graph plans, and frees behind a fence what they replace. */
#include "render/gl/gl.h"

enum {
    LARGEST_SLICE = 1 << 18 /* Words. */
};

static bool upload_mesh(vela_gl *gl, const vela_catalog *catalog, vela_upload upload,
                        vela_error *error)
{
    const vela_mesh_record *record = vela_catalog_mesh(catalog, upload.record);
    const vela_mesh_version *version = record->staged ? &record->next : &record->drawn;
    const vela_mesh *mesh = vela_catalog_mesh_content(catalog, upload.record);
    uint32_t first = version->words.first + (uint32_t)(upload.first / sizeof(uint32_t));
    uint32_t end = version->words.first + (uint32_t)(upload.end / sizeof(uint32_t));
    size_t margin = vela_vertex_words(UINT32_MAX);
    uint32_t *room = vela_allocate_zeroed(
        &gl->allocator, VELA_MIN(end - first, LARGEST_SLICE) + 2 * margin, sizeof *room);
    if (!room)
        return vela_fail_memory(error);
    bool ok = true;
    for (; ok && first < end; first += LARGEST_SLICE) {
        uint32_t count = VELA_MIN(end - first, LARGEST_SLICE);
        for (uint32_t i = 0; i < version->piece_count; i++)
            vela_primitive_pack(&mesh->primitives[i], version->pieces[i].part, first, first + count,
                                room + margin);
        ok = vela_gl_write(gl, gl->buffers[VELA_GL_GEOMETRY].name, first * sizeof *room,
                           room + margin, count * sizeof *room, error);
    }
    vela_free(&gl->allocator, room);
    return ok;
}

static bool upload_chunks(vela_gl *gl, vela_catalog *catalog, vela_error *error)
{
    for (uint32_t i = 0; i < catalog->merged.count; i++) {
        vela_merged_words merged = catalog->merged.items[i];
        if (!vela_gl_write(gl, gl->buffers[VELA_GL_GEOMETRY].name,
                           merged.range.first * sizeof *merged.words, merged.words,
                           merged.range.count * sizeof *merged.words, error))
            return false;
    }
    while (catalog->merged.count)
        vela_free(&catalog->allocator, catalog->merged.items[--catalog->merged.count].words);
    return true;
}

static bool retire_texture(vela_gl *gl, GLuint *name, vela_error *error)
{
    if (*name && !vela_array_push(&gl->allocator, &gl->retired.textures, *name))
        return vela_fail_memory(error);
    *name = 0;
    return true;
}

static bool upload_texture(vela_gl *gl, const vela_catalog *catalog, vela_upload upload,
                           vela_error *error)
{
    const vela_texture *source = vela_catalog_texture_content(catalog, upload.record);
    vela_texture_form form = vela_catalog_texture(catalog, upload.record)->form;
    vela_gl_texture *texture = &gl->textures.items[upload.record];
    if (!upload.first && !retire_texture(gl, &texture->next, error))
        return false;
    if (source && !texture->next &&
        !(texture->next = vela_gl_make_texture(gl, source, form, error)))
        return false;
    if (source &&
        !vela_gl_fill_texture(gl, texture->next, source, form, upload.first, upload.end, error))
        return false;
    if (!upload.last)
        return true;
    if (!retire_texture(gl, &texture->name, error))
        return false;
    *texture = (vela_gl_texture){texture->next};
    return true;
}

#define forget_first(array, number)                                                                \
    ((array)->count -= (number), (number) ? memmove((array)->items, (array)->items + (number),     \
                                                    (array)->count * sizeof *(array)->items)       \
                                          : NULL)

static void free_behind_fence(vela_gl *gl, vela_catalog *catalog)
{
    vela_gl_retired *retired = &gl->retired;
    if (!retired->fence ||
        gl->api.ClientWaitSync(retired->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED)
        return;
    gl->api.DeleteSync(retired->fence);
    retired->fence = NULL;
    gl->api.DeleteTextures((GLsizei)retired->texture_count, retired->textures.items);
    for (uint32_t i = 0; i < retired->range_count; i++)
        vela_ranges_release(&catalog->geometry, catalog->retired.items[i]);
    forget_first(&retired->textures, retired->texture_count);
    forget_first(&catalog->retired, retired->range_count);
}

/* This frame draws with nothing that has been retired, so the fence need not follow it. */
static void place_fence(vela_gl *gl, const vela_catalog *catalog)
{
    vela_gl_retired *retired = &gl->retired;
    if (retired->fence || !(retired->textures.count + catalog->retired.count))
        return;
    retired->fence = gl->api.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    retired->texture_count = retired->textures.count;
    retired->range_count = catalog->retired.count;
}

bool vela_gl_upload_content(vela_gl *gl, vela_catalog *catalog, vela_error *error)
{
    free_behind_fence(gl, catalog);
    while (gl->textures.count <= catalog->textures.last)
        if (!vela_array_push(&gl->allocator, &gl->textures, (vela_gl_texture){0}))
            return vela_fail_memory(error);
    if (!vela_gl_reserve(gl, VELA_GL_GEOMETRY, catalog->geometry.end * sizeof(uint32_t), error) ||
        !upload_chunks(gl, catalog, error))
        return false;
    for (uint32_t i = 0; i < catalog->content.uploads.count; i++) {
        vela_upload upload = catalog->content.uploads.items[i];
        if (upload.kind == VELA_CONTENT_MESH && !upload_mesh(gl, catalog, upload, error))
            return false;
        if (upload.kind == VELA_CONTENT_TEXTURE && !upload_texture(gl, catalog, upload, error))
            return false;
    }
    catalog->content.uploads.count = 0;
    place_fence(gl, catalog);
    return true;
}

void vela_gl_free_content(vela_gl *gl)
{
    for (uint32_t i = 0; i < gl->textures.count; i++)
        gl->api.DeleteTextures(2,
                               (GLuint[]){gl->textures.items[i].name, gl->textures.items[i].next});
    gl->api.DeleteTextures((GLsizei)gl->retired.textures.count, gl->retired.textures.items);
    gl->api.DeleteSync(gl->retired.fence);
    vela_array_free(&gl->allocator, &gl->textures);
    vela_array_free(&gl->allocator, &gl->retired.textures);
}
