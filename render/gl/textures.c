/* Textures of assets, and their samplers. */
#include "render/gl/gl.h"

#include "assets/content.h"
#include "base/math/srgb.h"

#include <math.h>

enum {
    ANISOTROPY = 8
};

/* OpenGL has no 16-bit sRGB, and decoding after filtering would darken every blend. */
static void convert_16(uint16_t pixel[4], bool premultiply)
{
    float scale = premultiply ? (float)pixel[3] : UINT16_MAX;
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint16_t)lrintf(vela_srgb_decode((float)pixel[i] / UINT16_MAX) * scale);
}

static void premultiply_8(uint8_t pixel[4])
{
    for (int i = 0; i < 3 && pixel[3] < 255; i++) {
        float light =
            pixel[3] ? vela_srgb_decode((float)pixel[i] / 255) * (float)pixel[3] / 255 : 0;
        pixel[i] = (uint8_t)lrintf(vela_srgb_encode(light) * 255);
    }
}

static void premultiply_floats(float pixel[4])
{
    for (int i = 0; i < 3; i++)
        pixel[i] *= pixel[3];
}

static bool needs_converting(vela_pixel_format format, vela_texture_form form)
{
    return form == VELA_TEXTURE_PREMULTIPLIED
               ? !vela_pixels_are_blocks(format)
               : form == VELA_TEXTURE_COLOR && format == VELA_PIXELS_RGBA16;
}

/* The caller frees the copy. */
static void *convert(const vela_gl *gl, const void *pixels, size_t size, vela_pixel_format format,
                     vela_texture_form form)
{
    uint8_t *copy = vela_allocate(&gl->allocator, size, 1);
    if (!copy)
        return NULL;
    memcpy(copy, pixels, size);
    for (size_t at = 0; at < size; at += vela_pixel_size(format)) {
        void *pixel = copy + at;
        if (format == VELA_PIXELS_RGBA8)
            premultiply_8(pixel);
        else if (format == VELA_PIXELS_RGBA16)
            convert_16(pixel, form == VELA_TEXTURE_PREMULTIPLIED);
        else
            premultiply_floats(pixel);
    }
    return copy;
}

static const struct {
    GLenum linear, srgb, type, red;
} formats[VELA_PIXEL_FORMAT_COUNT] = {
    [VELA_PIXELS_RGBA8] = {GL_RGBA8, GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE, GL_R8},
    [VELA_PIXELS_RGBA16] = {GL_RGBA16, GL_RGBA16, GL_UNSIGNED_SHORT, GL_R16},
    [VELA_PIXELS_RGBA32F] = {GL_RGBA32F, GL_RGBA32F, GL_FLOAT, GL_R32F},
    [VELA_PIXELS_BC1] = {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_S3TC_DXT1_EXT},
    [VELA_PIXELS_BC4] = {GL_COMPRESSED_RED_RGTC1, GL_COMPRESSED_RED_RGTC1},
    [VELA_PIXELS_BC5] = {GL_COMPRESSED_RG_RGTC2, GL_COMPRESSED_RG_RGTC2},
    [VELA_PIXELS_BC7] = {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM},
};

static GLenum format_of(const vela_texture *source, vela_texture_form form)
{
    if (form == VELA_TEXTURE_HEIGHTS && formats[source->format].red)
        return formats[source->format].red;
    return vela_form_is_color(form) ? formats[source->format].srgb : formats[source->format].linear;
}

static bool lacks_mipmaps(const vela_texture *source)
{
    return !source->mip_count && !vela_pixels_are_blocks(source->format);
}

GLuint vela_gl_make_texture(vela_gl *gl, const vela_texture *source, vela_texture_form form,
                            vela_error *error)
{
    if (source->format == VELA_PIXELS_BC1 && !gl->api.EXT_texture_compression_s3tc)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                         "a texture is BC1, but the driver lacks EXT_texture_compression_s3tc");
    uint32_t levels = 1 + (lacks_mipmaps(source) ? vela_full_mip_count(source) : source->mip_count);
    GLuint texture;
    gl->api.CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl->api.TextureStorage2D(texture, (GLsizei)levels, format_of(source, form),
                             (GLsizei)source->width, (GLsizei)source->height);
    if (!vela_gl_check_room(gl, "a texture", error)) {
        gl->api.DeleteTextures(1, &texture);
        return 0;
    }
    /* For those who use no sampler object. */
    gl->api.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->api.TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->api.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (source->format == VELA_PIXELS_BC4)
        gl->api.TextureParameteriv(texture, GL_TEXTURE_SWIZZLE_RGBA,
                                   (const GLint[]){GL_RED, GL_RED, GL_RED, GL_ONE});
    return texture;
}

/* As vela_gl_fill_texture, for one level, from whose `pixels` the bytes are counted. */
static bool fill_level(vela_gl *gl, GLuint texture, const vela_texture *source,
                       vela_texture_form form, uint32_t level, const uint8_t *pixels, size_t first,
                       size_t end)
{
    bool blocks = vela_pixels_are_blocks(source->format);
    size_t height = vela_level_side(source->height, level), row_height = blocks ? 4 : 1;
    size_t row_size =
        vela_texture_level_size(source, level) / ((height + row_height - 1) / row_height);
    size_t first_row = (first + row_size - 1) / row_size, end_row = (end + row_size - 1) / row_size;
    if (first_row == end_row)
        return true;
    size_t size = (end_row - first_row) * row_size;
    const void *rows = pixels + first_row * row_size;
    void *converted = NULL;
    if (needs_converting(source->format, form) &&
        !(rows = converted = convert(gl, rows, size, source->format, form)))
        return false;

    GLsizei width = (GLsizei)vela_level_side(source->width, level);
    GLint top = (GLint)(first_row * row_height);
    GLsizei count = (GLsizei)VELA_MIN(end_row * row_height, height) - top;
    if (blocks)
        gl->api.CompressedTextureSubImage2D(texture, (GLint)level, 0, top, width, count,
                                            format_of(source, form), (GLsizei)size, rows);
    else
        gl->api.TextureSubImage2D(texture, (GLint)level, 0, top, width, count, GL_RGBA,
                                  formats[source->format].type, rows);
    vela_free(&gl->allocator, converted);
    return true;
}

bool vela_gl_fill_texture(vela_gl *gl, GLuint texture, const vela_texture *source,
                          vela_texture_form form, size_t first, size_t end, vela_error *error)
{
    size_t start = 0;
    for (uint32_t level = 0; start < end; level++) {
        size_t size = vela_texture_level_size(source, level);
        if (first < start + size &&
            !fill_level(gl, texture, source, form, level, (const uint8_t *)source->pixels + start,
                        VELA_MAX(first, start) - start, VELA_MIN(end - start, size)))
            return vela_fail_memory(error);
        start += size;
    }
    if (end == vela_texture_size(source) && lacks_mipmaps(source))
        gl->api.GenerateTextureMipmap(texture);
    return true;
}

static GLuint make_sampler(vela_gl *gl, vela_sampler desc)
{
    static const GLint wraps[4] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_REPEAT};
    /* By the filter between levels, and then that within one. */
    static const GLint filters[3][2] = {{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
                                        {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
                                        {GL_LINEAR, GL_NEAREST}};
    GLuint sampler;
    gl->api.CreateSamplers(1, &sampler);
    gl->api.SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[desc.wrap_u]);
    gl->api.SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[desc.wrap_v]);
    gl->api.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                              filters[VELA_MIN(desc.mipmap, VELA_FILTER_NONE)][desc.minify]);
    gl->api.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER,
                              filters[VELA_FILTER_NONE][desc.magnify]);
    bool smooth = desc.magnify == VELA_FILTER_LINEAR && desc.minify == VELA_FILTER_LINEAR &&
                  desc.mipmap == VELA_FILTER_LINEAR;
    /* llvmpipe's filter visits every texel under a pixel, even when the shader names a level, so a
     * sea that reaches the horizon can take a minute. */
    if (smooth && gl->api.EXT_texture_filter_anisotropic &&
        !vela_gl_device_facts(gl).device.software)
        gl->api.SamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY);
    return sampler;
}

void vela_gl_bind_sampler(vela_gl *gl, GLuint unit, uint8_t sampler)
{
    if (!gl->samplers[sampler])
        gl->samplers[sampler] = make_sampler(gl, vela_sampler_unpack(sampler));
    gl->api.BindSampler(unit, gl->samplers[sampler]);
}

void vela_gl_bind_texture(vela_gl *gl, GLuint unit, uint32_t record, uint8_t sampler)
{
    gl->api.BindTextureUnit(unit, gl->textures.items[record].name);
    vela_gl_bind_sampler(gl, unit, sampler);
}

GLuint vela_gl_image_name(const vela_gl *gl, const vela_gl_frame *frame, vela_asset asset,
                          vela_texture_form form)
{
    GLuint name = vela_resources_shown_by(frame->graph->resources, asset);
    uint32_t record =
        vela_table_find(&frame->objects->catalog->textures, &(vela_texture_record){asset, form});
    if (!name && record && record < gl->textures.count && record != frame->target_records[form] &&
        vela_catalog_texture_content(frame->objects->catalog, record))
        name = gl->textures.items[record].name;
    return name;
}

void vela_gl_bind_image(vela_gl *gl, GLuint unit, GLuint name)
{
    if (!name && !gl->blank) {
        gl->api.CreateTextures(GL_TEXTURE_2D, 1, &gl->blank);
        gl->api.TextureStorage2D(gl->blank, 1, GL_RGBA8, 1, 1);
        gl->api.ClearTexImage(gl->blank, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    gl->api.BindSampler(unit, 0);
    gl->api.BindTextureUnit(unit, name ? name : gl->blank);
}
