/* Shrinks a depth texture, level by level, to the farthest depths that occlusion.glsl tests. */
#include "render/gl/gl.h"

enum {
    PYRAMID_GROUP = 8,
    LAST_SIDE = 4, /* A test reads as many texels as that anyway. */
};

static uint32_t side_at(uint32_t pixels, uint32_t halvings)
{
    return ((pixels - 1) >> halvings) + 1;
}

/* Returns how many texels it has. */
static uint32_t lay_out(vela_gl_round *round, uint32_t width, uint32_t height)
{
    uint32_t texels = 0, level = 0;
    do {
        round->pyramid_starts[level++] = texels;
        texels += side_at(width, level) * side_at(height, level);
    } while (side_at(VELA_MAX(width, height), level) > LAST_SIDE);
    round->pyramid_levels = level;
    round->picture_size[0] = width;
    round->picture_size[1] = height;
    return texels;
}

bool vela_gl_make_pyramid(vela_gl *gl, const vela_resource *depth, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    vela_gl_round *round = &gl->culling.round;
    uint32_t width = depth->shape.width, height = depth->shape.height;
    GLuint unit;
    if (!vela_gl_reserve(gl, VELA_GL_PYRAMID, lay_out(round, width, height) * sizeof(float),
                         error) ||
        !vela_gl_use_culling(gl, "pyramid",
                             depth->shape.multisampled ? VELA_FEATURE_MULTISAMPLED : 0,
                             &gl->culling.lists[VELA_GL_LATE_LIST], error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_TEXTURE, "depth", &unit, error))
        return false;
    api->BindSampler(unit, 0);
    api->BindTextureUnit(unit, depth->gl_name);
    for (uint32_t level = 0; level < round->pyramid_levels; level++) {
        api->Uniform2i(0, (GLint)side_at(width, level), (GLint)side_at(height, level));
        api->Uniform2i(1, level ? (GLint)round->pyramid_starts[level - 1] : -1,
                       (GLint)round->pyramid_starts[level]);
        api->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        api->DispatchCompute((side_at(width, level + 1) + PYRAMID_GROUP - 1) / PYRAMID_GROUP,
                             (side_at(height, level + 1) + PYRAMID_GROUP - 1) / PYRAMID_GROUP, 1);
    }
    /* It is about to be drawn to again. */
    api->BindTextureUnit(unit, 0);
    return true;
}
