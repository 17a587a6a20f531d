/* Keeps a buffer for the values of each block of the root signature. */
#include "render/gl/gl.h"

static bool grow(vela_gl *gl, vela_gl_block *held, vela_block *block, vela_error *error)
{
    size_t size = block->bytes.count, limit = gl->limits.storage_bytes;
    if (size > limit)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "the materials take %zu bytes, and this device's storage buffers hold %zu",
                         size, limit);
    gl->api.DeleteBuffers(1, &held->buffer);
    *held = (vela_gl_block){0};
    gl->api.CreateBuffers(1, &held->buffer);
    size_t room = VELA_MIN(block->bytes.capacity, limit);
    gl->api.NamedBufferStorage(held->buffer, (GLsizeiptr)room, NULL,
                               block->rate == VELA_RATE_MATERIAL ? 0 : GL_DYNAMIC_STORAGE_BIT);
    if (!vela_gl_check_room(gl, "the values of shaders", error))
        return false;
    held->size = room;
    memset(block->unsent.items, 0xff, block->unsent.count * sizeof *block->unsent.items);
    return true;
}

bool vela_gl_bind_block(vela_gl *gl, uint32_t number, vela_error *error)
{
    vela_shading *shading = gl->shading;
    vela_block *block = vela_signature_block(&shading->signature, number);
    bool rows = block->rate == VELA_RATE_MATERIAL;
    if (!rows &&
        !vela_values_fill(&shading->values, &shading->signature, number, &gl->logger, error))
        return false;
    if (!block->bytes.count)
        return true;
    while (gl->programs.blocks.count <= number)
        if (!vela_array_push(&gl->allocator, &gl->programs.blocks, (vela_gl_block){0}))
            return vela_fail_memory(error);
    vela_gl_block *held = &gl->programs.blocks.items[number];
    if (block->bytes.count > held->size && !grow(gl, held, block, error))
        return false;
    if (rows) {
        if (!vela_gl_write_unsent(gl, held->buffer, block->bytes.items, block->bytes.count,
                                  VELA_BLOCK_PIECE, block->unsent.items, block->unsent.count,
                                  error))
            return false;
    } else if (block->unsent.items[0]) {
        /* Uniforms change between draws, where drivers are made for this call and a copy would
         * stall. */
        gl->api.NamedBufferSubData(held->buffer, 0, block->bytes.count, block->bytes.items);
        block->unsent.items[0] = 0;
    }
    gl->api.BindBufferBase(rows ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER, block->binding,
                           held->buffer);
    return true;
}
