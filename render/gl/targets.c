/* The textures and framebuffers of a plan, which last until it or the view's size changes. */
#include "render/gl/gl.h"

#include <string.h>

void vela_gl_free_targets(vela_gl *gl)
{
    vela_gl_targets *targets = &gl->targets;
    gl->api.DeleteFramebuffers((GLsizei)targets->framebuffers.count, targets->framebuffers.items);
    gl->api.DeleteTextures((GLsizei)targets->textures.count, targets->textures.items);
    vela_array_free(&gl->allocator, &targets->framebuffers);
    vela_array_free(&gl->allocator, &targets->textures);
    *targets = (vela_gl_targets){0};
}

static GLuint make_target(vela_gl *gl, const vela_target *target, const vela_view *view)
{
    static const GLenum formats[] = {[VELA_TARGET_LIGHT] = GL_RGBA16F,
                                     [VELA_TARGET_SRGB] = GL_SRGB8_ALPHA8,
                                     [VELA_TARGET_DEPTH] = GL_DEPTH_COMPONENT32F};
    if (target->format == VELA_TARGET_WINDOW)
        return 0;
    GLsizei width = (GLsizei)view->width, height = (GLsizei)view->height;
    GLuint texture;
    if (target->multisampled && view->samples > 1) {
        gl->api.CreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &texture);
        gl->api.TextureStorage2DMultisample(texture, (GLsizei)view->samples,
                                            formats[target->format], width, height, GL_TRUE);
    } else {
        gl->api.CreateTextures(GL_TEXTURE_2D, 1, &texture);
        gl->api.TextureStorage2D(texture, 1, formats[target->format], width, height);
    }
    return texture;
}

/* Steps that draw to the same targets share one, as switching makes some drivers flush. */
static GLuint make_framebuffer(vela_gl *gl, const vela_plan *plan, uint32_t position)
{
    const vela_step *step = &plan->steps.items[position];
    const GLuint *textures = gl->targets.textures.items;
    bool copy = step->pass.kind == VELA_STEP_COPY;
    if (position && !copy && !memcmp(step->writes, step[-1].writes, sizeof step->writes))
        return gl->targets.framebuffers.items[position - 1];
    GLuint framebuffer;
    gl->api.CreateFramebuffers(1, &framebuffer);
    gl->api.NamedFramebufferTexture(
        framebuffer, GL_COLOR_ATTACHMENT0,
        textures[copy ? step->reads[0] : step->writes[VELA_ATTACH_COLOR]], 0);
    gl->api.NamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT,
                                    textures[step->writes[VELA_ATTACH_DEPTH]], 0);
    return framebuffer;
}

static bool make_targets(vela_gl *gl, const vela_plan *plan, const vela_view *view,
                         vela_error *error)
{
    vela_gl_names *textures = &gl->targets.textures, *framebuffers = &gl->targets.framebuffers;
    if (!vela_array_push(&gl->allocator, textures, 0) ||
        !vela_array_reserve(&gl->allocator, textures, plan->targets.count + 1) ||
        !vela_array_reserve(&gl->allocator, framebuffers, plan->steps.count))
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < plan->targets.count; i++)
        textures->items[textures->count++] = make_target(gl, &plan->targets.items[i], view);
    if (!vela_gl_check_room(gl, "a picture of this size", error))
        return false;

    for (uint32_t i = 0; i < plan->steps.count; i++) {
        GLuint framebuffer = make_framebuffer(gl, plan, i);
        framebuffers->items[framebuffers->count++] = framebuffer;
        if (gl->api.CheckNamedFramebufferStatus(framebuffer, GL_FRAMEBUFFER) !=
            GL_FRAMEBUFFER_COMPLETE)
            return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                             "this device cannot draw pass %s at %ux%u with %u samples",
                             plan->steps.items[i].pass.name, view->width, view->height,
                             view->samples);
    }
    return true;
}

bool vela_gl_prepare_targets(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    vela_gl_targets *targets = &gl->targets;
    const vela_view *view = frame->view;
    if (targets->plan_number == frame->plan_number && targets->width == view->width &&
        targets->height == view->height && targets->samples == view->samples)
        return true;
    vela_gl_free_targets(gl);
    if (!make_targets(gl, frame->plan, view, error))
        return false;
    targets->plan_number = frame->plan_number;
    targets->width = view->width;
    targets->height = view->height;
    targets->samples = view->samples;
    return true;
}

static void swap_rows(uint8_t *a, uint8_t *b, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = a[i];
        a[i] = b[i];
        b[i] = byte;
    }
}

bool vela_gl_read_target(vela_gl *gl, uint32_t target, void *pixels, size_t size, vela_error *error)
{
    size_t height = gl->targets.height, row = (size_t)gl->targets.width * 4;
    if (!pixels || size < row * height)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a picture of %ux%zu needs %zu bytes, not %zu",
                         gl->targets.width, height, row * height, pixels ? size : 0);
    gl->api.GetTextureImage(gl->targets.textures.items[target], 0, GL_RGBA, GL_UNSIGNED_BYTE,
                            (GLsizei)VELA_MIN(row * height, INT32_MAX), pixels);
    for (size_t y = 0; y < height / 2; y++)
        swap_rows((uint8_t *)pixels + y * row, (uint8_t *)pixels + (height - 1 - y) * row, row);
    return true;
}
