/* The OpenGL objects of the resource graph, and the framebuffers of the render graph. */
#include "base/math/srgb.h"
#include "render/gl/gl.h"

#include <string.h>

GLenum vela_gl_resource_format(const vela_resource *resource)
{
    static const GLenum formats[VELA_FORMAT_COUNT] = {[VELA_FORMAT_RGBA16F] = GL_RGBA16F,
                                                      [VELA_FORMAT_RGBA32F] = GL_RGBA32F,
                                                      [VELA_FORMAT_RGBA8] = GL_RGBA8,
                                                      [VELA_FORMAT_SRGB8_ALPHA8] = GL_SRGB8_ALPHA8,
                                                      [VELA_FORMAT_R11G11B10F] = GL_R11F_G11F_B10F,
                                                      [VELA_FORMAT_RG16F] = GL_RG16F,
                                                      [VELA_FORMAT_R8] = GL_R8,
                                                      [VELA_FORMAT_R16F] = GL_R16F,
                                                      [VELA_FORMAT_R32F] = GL_R32F,
                                                      [VELA_FORMAT_RGB10A2] = GL_RGB10_A2,
                                                      [VELA_FORMAT_R32UI] = GL_R32UI,
                                                      [VELA_FORMAT_RG32UI] = GL_RG32UI,
                                                      [VELA_FORMAT_RGBA32UI] = GL_RGBA32UI,
                                                      [VELA_FORMAT_DEPTH32F] =
                                                          GL_DEPTH_COMPONENT32F};
    return formats[resource->shape.format];
}

static GLenum texture_kind(const vela_resource_desc *shape)
{
    return shape->multisampled ? GL_TEXTURE_2D_MULTISAMPLE
           : shape->cube       ? GL_TEXTURE_CUBE_MAP
           : shape->layers     ? GL_TEXTURE_2D_ARRAY
                               : GL_TEXTURE_2D;
}

static GLsizei levels_of(const vela_resource_desc *shape)
{
    return shape->mipmaps ? (GLsizei)vela_level_count(shape->width, shape->height) : 1;
}

GLint vela_gl_level(const vela_resource *resource, vela_use use)
{
    return VELA_MIN((GLint)use.level, levels_of(&resource->shape) - 1);
}

static GLsizei layers_of(const vela_resource_desc *shape)
{
    return (GLsizei)vela_layer_count(shape);
}

static bool is_depth(const vela_resource *resource)
{
    return resource->shape.format == VELA_FORMAT_DEPTH32F;
}

/* How its texels are given and taken: four bytes for each channel. */
static GLenum channels_of(const vela_resource *resource)
{
    return is_depth(resource)                             ? GL_DEPTH_COMPONENT
           : vela_format_is_whole(resource->shape.format) ? GL_RGBA_INTEGER
                                                          : GL_RGBA;
}

static GLenum number_of(const vela_resource *resource)
{
    return vela_format_is_whole(resource->shape.format) ? GL_UNSIGNED_INT : GL_FLOAT;
}

static GLuint make_texture(const GladGLContext *api, const vela_resource *resource)
{
    const vela_resource_desc *shape = &resource->shape;
    GLsizei width = (GLsizei)shape->width, height = (GLsizei)shape->height;
    GLenum format = vela_gl_resource_format(resource);
    GLuint texture;
    api->CreateTextures(texture_kind(shape), 1, &texture);
    if (shape->multisampled) {
        api->TextureStorage2DMultisample(texture, (GLsizei)resource->samples, format, width, height,
                                         GL_TRUE);
        return texture;
    }
    if (shape->layers)
        api->TextureStorage3D(texture, levels_of(shape), format, width, height, layers_of(shape));
    else
        api->TextureStorage2D(texture, levels_of(shape), format, width, height);
    GLint filter = vela_format_is_whole(shape->format) ? GL_NEAREST : GL_LINEAR;
    api->TextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
    api->TextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                           shape->mipmaps ? GL_LINEAR_MIPMAP_LINEAR : filter);
    api->TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    api->TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

void vela_gl_zero_resource(vela_gl *gl, const vela_resource *resource)
{
    if (resource->shape.bytes)
        gl->api.ClearNamedBufferData(resource->gl_name, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                                     NULL);
    else
        for (GLint level = 0; level < levels_of(&resource->shape); level++)
            gl->api.ClearTexImage(resource->gl_name, level, channels_of(resource),
                                  number_of(resource), NULL);
}

bool vela_gl_make_resource(vela_gl *gl, vela_resource *resource, vela_error *error)
{
    const vela_resource_desc *shape = &resource->shape;
    if (resource->gl_name || shape->lifetime == VELA_IMPORTED)
        return true;
    if (VELA_MAX(shape->width, shape->height) > gl->limits.texture_size ||
        shape->bytes > gl->limits.storage_bytes)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "a resource passes this device's limit of %u on each side, or %zu bytes",
                         gl->limits.texture_size, gl->limits.storage_bytes);
    if (shape->bytes) {
        gl->api.CreateBuffers(1, &resource->gl_name);
        gl->api.NamedBufferStorage(resource->gl_name, shape->bytes, NULL, GL_DYNAMIC_STORAGE_BIT);
    } else {
        resource->gl_name = make_texture(&gl->api, resource);
    }
    if (!vela_gl_check_room(gl, "a resource of this size", error)) {
        vela_gl_release_resource(gl, resource);
        resource->gl_name = 0;
        return false;
    }
    if (shape->lifetime == VELA_PERSISTENT)
        vela_gl_zero_resource(gl, resource);
    return true;
}

void vela_gl_release_resource(void *gl, const vela_resource *resource)
{
    const GladGLContext *api = &((vela_gl *)gl)->api;
    (resource->shape.bytes ? api->DeleteBuffers : api->DeleteTextures)(1, &resource->gl_name);
}

static GLint texture_fact(const vela_gl *gl, GLuint texture, GLenum fact)
{
    GLint value = 0;
    gl->api.GetTextureLevelParameteriv(texture, 0, fact, &value);
    return value;
}

bool vela_gl_object_fits(const vela_gl *gl, uint32_t name, const vela_resource *resource)
{
    const vela_resource_desc *shape = &resource->shape;
    GLint64 size = 0;
    GLint kind = 0;
    if (shape->bytes && gl->api.IsBuffer(name))
        gl->api.GetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &size);
    if (shape->bytes || !gl->api.IsTexture(name))
        return shape->bytes && size == shape->bytes;
    gl->api.GetTextureParameteriv(name, GL_TEXTURE_TARGET, &kind);
    return (GLenum)kind == texture_kind(shape) &&
           texture_fact(gl, name, GL_TEXTURE_WIDTH) == (GLint)shape->width &&
           texture_fact(gl, name, GL_TEXTURE_HEIGHT) == (GLint)shape->height &&
           (!shape->layers || texture_fact(gl, name, GL_TEXTURE_DEPTH) == layers_of(shape)) &&
           (GLenum)texture_fact(gl, name, GL_TEXTURE_INTERNAL_FORMAT) ==
               vela_gl_resource_format(resource);
}

static bool make_framebuffer(vela_gl *gl, vela_bound_step *bound, const vela_step_links *links,
                             vela_error *error)
{
    const GladGLContext *api = &gl->api;
    GLenum outputs[VELA_MAX_PASS_COLORS] = {GL_NONE};
    api->CreateFramebuffers(1, &bound->framebuffer);
    for (uint32_t port = 0; port <= VELA_PORT_DEPTH; port++) {
        const vela_resource *resource = links->resources[port];
        vela_use use = bound->step->uses[port];
        if (!resource)
            continue;
        if (port < VELA_PORT_DEPTH)
            outputs[port] = vela_gl_attachment(port);
        if (resource->shape.layers || resource->shape.cube)
            api->NamedFramebufferTextureLayer(bound->framebuffer, vela_gl_attachment(port),
                                              resource->gl_name, vela_gl_level(resource, use),
                                              (GLint)use.layer);
        else
            api->NamedFramebufferTexture(bound->framebuffer, vela_gl_attachment(port),
                                         resource->gl_name, vela_gl_level(resource, use));
    }
    api->NamedFramebufferDrawBuffers(bound->framebuffer, VELA_MAX_PASS_COLORS, outputs);
    return api->CheckNamedFramebufferStatus(bound->framebuffer, GL_FRAMEBUFFER) ==
               GL_FRAMEBUFFER_COMPLETE ||
           vela_fail(error, VELA_ERROR_UNSUPPORTED,
                     "this device cannot draw to its attachments at this size and these samples");
}

static bool make_resources(vela_gl *gl, const vela_plan *plan, const vela_step *step,
                           const vela_step_links *links, vela_error *error)
{
    for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
        vela_resource *resource = links->resources[port];
        if (!resource)
            continue;
        const vela_target *target = vela_plan_target(plan, step->uses[port]);
        if (!vela_gl_make_resource(gl, resource, error))
            return vela_error_prefix(error, "'%s'", target->desc.name);
        if (!resource->gl_name && target->resource != VELA_WINDOW)
            return vela_fail(error, VELA_ERROR_NOT_FOUND,
                             "'%s' is imported, and has not been given an object",
                             target->desc.name);
    }
    return true;
}

bool vela_gl_realize_flow(vela_gl *gl, const vela_render_graph *graph, vela_vertex flow,
                          vela_error *error)
{
    const vela_bound_step *last = NULL;
    for (vela_vertex at = vela_vertex_first_child(graph->graph, flow); at.id;
         at = vela_vertex_next_sibling(graph->graph, at)) {
        vela_bound_step *bound = vela_render_graph_step(graph, at);
        const vela_step *step = bound->step;
        vela_step_links links = vela_render_graph_links(graph, at);
        if (!make_resources(gl, bound->plan, step, &links, error))
            return vela_entry_blame(step->work, error);
        if (step->kind != VELA_PASS_RASTER || bound->framebuffer)
            continue;
        /* Switching makes some drivers flush. */
        bound->shares_framebuffer = last && last->step->pass == step->pass;
        if (bound->shares_framebuffer)
            bound->framebuffer = last->framebuffer;
        else if (!make_framebuffer(gl, bound, &links, error))
            return vela_entry_blame(step->work, error);
        last = bound;
    }
    return true;
}

void vela_gl_release_step(void *gl, const vela_bound_step *step)
{
    const GladGLContext *api = &((vela_gl *)gl)->api;
    if (!step->shares_framebuffer)
        api->DeleteFramebuffers(1, &step->framebuffer);
    for (int i = 0; i < VELA_TIMER_DEPTH; i++)
        api->DeleteQueries(2, step->timer.queries[i]);
}

void vela_gl_settle(vela_gl *gl, vela_resource *resource)
{
    if (resource->unsettled)
        gl->api.MemoryBarrier(GL_ALL_BARRIER_BITS);
    resource->unsettled = false;
}

GLuint vela_gl_attach(vela_gl *gl, int side, GLenum attachment, GLuint texture)
{
    if (!gl->copy_framebuffers[side])
        gl->api.CreateFramebuffers(1, &gl->copy_framebuffers[side]);
    gl->api.NamedFramebufferTexture(gl->copy_framebuffers[side], attachment, texture, 0);
    return gl->copy_framebuffers[side];
}

void vela_gl_blit(vela_gl *gl, const vela_resource *from, const vela_resource *to,
                  vela_gl_corners corners)
{
    const GladGLContext *api = &gl->api;
    GLenum attachment = is_depth(from) ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    GLint width = (GLint)from->shape.width, height = (GLint)from->shape.height;
    bool stretched = corners.x1 - corners.x0 != width || corners.y1 - corners.y0 != height;
    vela_gl_attach(gl, 0, attachment, from->gl_name);
    vela_gl_attach(gl, 1, attachment, to->gl_name);
    /* The window is given sRGB bytes as they are, whatever it says that it holds. */
    (to->gl_name ? api->Enable : api->Disable)(GL_FRAMEBUFFER_SRGB);
    /* Mesa resizes a window's buffers only while they are bound. */
    api->BindFramebuffer(GL_FRAMEBUFFER, 0);
    api->BlitNamedFramebuffer(gl->copy_framebuffers[0], to->gl_name ? gl->copy_framebuffers[1] : 0,
                              0, 0, width, height, corners.x0, corners.y0, corners.x1, corners.y1,
                              is_depth(from) ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                              stretched && !is_depth(from) ? GL_LINEAR : GL_NEAREST);
    api->Disable(GL_FRAMEBUFFER_SRGB);
    vela_gl_attach(gl, 0, attachment, 0);
    vela_gl_attach(gl, 1, attachment, 0);
}

void vela_gl_copy_resource(vela_gl *gl, const vela_resource *from, const vela_resource *to)
{
    const vela_resource_desc *shape = &to->shape;
    GLenum kind = texture_kind(shape);
    if (shape->bytes)
        gl->api.CopyNamedBufferSubData(from->gl_name, to->gl_name, 0, 0, shape->bytes);
    else if (!to->gl_name || !vela_same_shape(&from->shape, shape))
        vela_gl_blit(gl, from, to, (vela_gl_corners){0, 0, (int)shape->width, (int)shape->height});
    else
        for (GLint level = 0; level < levels_of(shape); level++)
            gl->api.CopyImageSubData(from->gl_name, kind, level, 0, 0, 0, to->gl_name, kind, level,
                                     0, 0, 0, (GLsizei)VELA_MAX(shape->width >> level, 1),
                                     (GLsizei)VELA_MAX(shape->height >> level, 1),
                                     layers_of(shape));
}

void vela_gl_make_mipmaps(vela_gl *gl, vela_resource *resource)
{
    vela_gl_settle(gl, resource);
    gl->api.GenerateTextureMipmap(resource->gl_name);
}

static bool check_size(size_t needed, const void *bytes, size_t size, vela_error *error)
{
    if (needed > INT32_MAX)
        return vela_fail(error, VELA_ERROR_LIMIT, "OpenGL cannot read 2 GiB at once");
    return (bytes && size >= needed) ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "it needs %zu bytes, not %zu", needed,
                     bytes ? size : 0);
}

bool vela_gl_read_resource(vela_gl *gl, vela_resource *resource, void *bytes, size_t size,
                           vela_error *error)
{
    const vela_resource_desc *shape = &resource->shape;
    size_t texels = (size_t)shape->width * shape->height * (size_t)layers_of(shape);
    size_t needed = shape->bytes + texels * sizeof(vela_vec4);
    if (!check_size(needed, bytes, size, error))
        return false;
    vela_gl_settle(gl, resource);
    if (shape->bytes)
        gl->api.GetNamedBufferSubData(resource->gl_name, 0, shape->bytes, bytes);
    else
        gl->api.GetTextureImage(resource->gl_name, 0, channels_of(resource), number_of(resource),
                                (GLsizei)needed, bytes);
    for (size_t i = is_depth(resource) ? texels : 0; i--;)
        ((vela_vec4 *)bytes)[i] = (vela_vec4){((float *)bytes)[i], 0, 0, 1};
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

static void settle_alpha(uint8_t *pixels, size_t size, bool transparent)
{
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4) {
        pixel[3] = transparent ? pixel[3] : UINT8_MAX;
        for (int i = 0; pixel[3] < UINT8_MAX && i < 3; i++) {
            float light = pixel[3] ? vela_srgb_decode((float)pixel[i] / 255) * 255 / pixel[3] : 0;
            pixel[i] = (uint8_t)lrintf(vela_srgb_encode(fminf(light, 1)) * 255);
        }
    }
}

bool vela_gl_read_picture(vela_gl *gl, const vela_resource *picture, bool transparent, void *pixels,
                          size_t size, vela_error *error)
{
    size_t height = picture->shape.height, row = (size_t)picture->shape.width * 4;
    if (!check_size(row * height, pixels, size, error))
        return vela_error_prefix(error, "a picture of %zux%zu", row / 4, height);
    gl->api.GetTextureImage(picture->gl_name, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLsizei)(row * height),
                            pixels);
    for (size_t y = 0; y < height / 2; y++)
        swap_rows((uint8_t *)pixels + y * row, (uint8_t *)pixels + (height - 1 - y) * row, row);
    settle_alpha(pixels, row * height, transparent);
    return true;
}
