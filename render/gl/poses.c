/* Keeps the poses of skinned and morphed objects on the GPU. */
#include "render/gl/gl.h"

enum {
    LONGEST_GAP = 4 /* Pages that are sent again, unchanged, to save a call. */
};

static bool send(vela_gl *gl, vela_gl_buffer_role role, vela_mirror *mirror, vela_error *error)
{
    if (!mirror->any_changed)
        return true;
    if (!vela_gl_reserve(gl, role, mirror->page_count * VELA_MIRROR_PAGE, error))
        return false;
    for (size_t first = 0, end; first < mirror->page_count; first = end) {
        end = first + 1;
        if (!mirror->changed[first])
            continue;
        for (size_t page = end; page < mirror->page_count && page <= end + LONGEST_GAP; page++)
            end = mirror->changed[page] ? page + 1 : end;
        if (!vela_gl_write(gl, gl->buffers[role].name, first * VELA_MIRROR_PAGE,
                           mirror->bytes + first * VELA_MIRROR_PAGE,
                           (end - first) * VELA_MIRROR_PAGE, error))
            return false;
    }
    memset(mirror->changed, 0, mirror->page_count);
    mirror->any_changed = false;
    return true;
}

bool vela_gl_upload_poses(vela_gl *gl, vela_poses *poses, vela_error *error)
{
    size_t reach = poses->shapes_end * sizeof(uint32_t);
    if (reach > gl->limits.storage_bytes)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "morph targets lie %zu bytes into the meshes, and this device's shaders "
                         "reach %zu",
                         reach, gl->limits.storage_bytes);
    return send(gl, VELA_GL_POSES, &poses->values, error) &&
           send(gl, VELA_GL_POSE_PLACES, &poses->places, error);
}

void vela_gl_bind_poses(vela_gl *gl)
{
    const vela_gl_buffer *geometry = &gl->buffers[VELA_GL_GEOMETRY];
    const uint32_t *bindings = gl->shading->pose_bindings;
    if (!gl->buffers[VELA_GL_POSES].name)
        return;
    vela_gl_bind_storage(gl, bindings[0], VELA_GL_POSES);
    vela_gl_bind_storage(gl, bindings[1], VELA_GL_POSE_PLACES);
    size_t size = VELA_MIN(geometry->size, gl->limits.storage_bytes) & ~(size_t)15;
    gl->api.BindBufferRange(GL_SHADER_STORAGE_BUFFER, bindings[2], geometry->name, 0,
                            (GLsizeiptr)size);
}
