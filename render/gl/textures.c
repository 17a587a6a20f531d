/* The textures that surfaces sample: those of materials, and the sky's. */
#include "render/gl/gl.h"

#include "assets/content.h"

#include <math.h>

enum {
    ANISOTROPY = 8
};

static GLuint make_texture(vela_gl *gl, GLenum kind, GLenum format, uint32_t levels, uint32_t width,
                           uint32_t height, vela_error *error)
{
    GLuint texture;
    gl->api.CreateTextures(kind, 1, &texture);
    gl->api.TextureStorage2D(texture, (GLsizei)levels, format, (GLsizei)width, (GLsizei)height);
    if (vela_gl_check_room(gl, "a texture", error))
        return texture;
    gl->api.DeleteTextures(1, &texture);
    return 0;
}

/* OpenGL has no 16-bit sRGB, and decoding after filtering would darken every blend. */
static uint16_t *decode_srgb16(const vela_gl *gl, const vela_texture *source)
{
    size_t count = vela_texture_size(source) / sizeof(uint16_t);
    const uint16_t *encoded = source->pixels;
    uint16_t *linear = vela_allocate(&gl->allocator, count, sizeof *linear);
    for (size_t i = 0; linear && i < count; i++) {
        float value = (float)encoded[i] / UINT16_MAX;
        if (i % 4 != 3)
            value = value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
        linear[i] = (uint16_t)lrintf(value * UINT16_MAX);
    }
    return linear;
}

static void upload_levels(vela_gl *gl, GLuint texture, const vela_texture *source, GLenum format,
                          GLenum type, const uint8_t *pixels)
{
    for (uint32_t level = 0; level <= source->mip_count; level++) {
        GLsizei width = (GLsizei)vela_level_side(source->width, level);
        GLsizei height = (GLsizei)vela_level_side(source->height, level);
        size_t size = vela_texture_level_size(source, level);
        if (vela_pixels_are_blocks(source->format))
            gl->api.CompressedTextureSubImage2D(texture, (GLint)level, 0, 0, width, height, format,
                                                (GLsizei)size, pixels);
        else
            gl->api.TextureSubImage2D(texture, (GLint)level, 0, 0, width, height, GL_RGBA, type,
                                      pixels);
        pixels += size;
    }
    if (source->format == VELA_PIXELS_BC4)
        gl->api.TextureParameteriv(texture, GL_TEXTURE_SWIZZLE_RGBA,
                                   (const GLint[]){GL_RED, GL_RED, GL_RED, GL_ONE});
}

static GLuint upload_texture(vela_gl *gl, const vela_texture *source, bool srgb, vela_error *error)
{
    static const struct {
        GLenum linear, srgb, type;
    } formats[VELA_PIXEL_FORMAT_COUNT] = {
        [VELA_PIXELS_RGBA8] = {GL_RGBA8, GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE},
        [VELA_PIXELS_RGBA16] = {GL_RGBA16, GL_RGBA16, GL_UNSIGNED_SHORT},
        [VELA_PIXELS_RGBA32F] = {GL_RGBA32F, GL_RGBA32F, GL_FLOAT},
        [VELA_PIXELS_BC1] = {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_S3TC_DXT1_EXT},
        [VELA_PIXELS_BC4] = {GL_COMPRESSED_RED_RGTC1, GL_COMPRESSED_RED_RGTC1},
        [VELA_PIXELS_BC5] = {GL_COMPRESSED_RG_RGTC2, GL_COMPRESSED_RG_RGTC2},
        [VELA_PIXELS_BC7] = {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM},
    };
    if (source->format == VELA_PIXELS_BC1 && !gl->api.EXT_texture_compression_s3tc)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                         "a texture is BC1, but the driver lacks EXT_texture_compression_s3tc");
    uint16_t *decoded = NULL;
    if (srgb && source->format == VELA_PIXELS_RGBA16 && !(decoded = decode_srgb16(gl, source)))
        return vela_fail_memory(error);
    bool generate = !source->mip_count && !vela_pixels_are_blocks(source->format);
    uint32_t levels = 1 + (generate ? vela_full_mip_count(source) : source->mip_count);
    GLenum format = srgb ? formats[source->format].srgb : formats[source->format].linear;
    GLuint texture =
        make_texture(gl, GL_TEXTURE_2D, format, levels, source->width, source->height, error);
    if (texture)
        upload_levels(gl, texture, source, format, formats[source->format].type,
                      decoded ? (const void *)decoded : source->pixels);
    if (texture && generate)
        gl->api.GenerateTextureMipmap(texture);
    vela_free(&gl->allocator, decoded);
    return texture;
}

bool vela_gl_upload_textures(vela_gl *gl, vela_catalog *catalog, vela_error *error)
{
    while (gl->textures.count <= catalog->textures.last)
        if (!vela_array_push(&gl->allocator, &gl->textures, 0))
            return vela_fail_memory(error);
    for (vela_indices *changed = &catalog->changed_textures; changed->count; changed->count--) {
        uint32_t number = changed->items[changed->count - 1];
        const vela_texture_record *record = vela_table_at(&catalog->textures, number);
        const vela_texture *source = vela_catalog_texture_content(catalog, number);
        GLuint *texture = &gl->textures.items[number];
        gl->api.DeleteTextures(1, texture);
        *texture = source ? upload_texture(gl, source, record->srgb, error) : 0;
        if (source && !*texture)
            return false;
    }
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
    if (smooth && gl->api.EXT_texture_filter_anisotropic)
        gl->api.SamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY);
    return sampler;
}

void vela_gl_bind_slots(vela_gl *gl, const vela_draw_state *state)
{
    for (GLuint slot = 0; slot < VELA_SLOT_COUNT; slot++) {
        if (!state->textures[slot])
            continue;
        gl->api.BindTextureUnit(VELA_SLOT_TEXTURES + slot,
                                gl->textures.items[state->textures[slot]]);
        GLuint *sampler = &gl->samplers[state->samplers[slot]];
        if (!*sampler)
            *sampler = make_sampler(gl, vela_sampler_unpack(state->samplers[slot]));
        gl->api.BindSampler(VELA_SLOT_TEXTURES + slot, *sampler);
    }
}

static GLuint make_table(vela_gl *gl, GLenum kind, GLenum format, uint32_t levels, uint32_t size,
                         vela_error *error)
{
    GLuint texture = make_texture(gl, kind, format, levels, size, size, error);
    if (texture) {
        gl->api.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        gl->api.TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl->api.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    return texture;
}

/* `texels` has room for the sharpest level of the sky. */
static bool make_sky(vela_gl *gl, void *texels, vela_error *error)
{
    if (!gl->response)
        gl->response = make_table(gl, GL_TEXTURE_2D, GL_RG16F, 1, VELA_RESPONSE_SIZE, error);
    if (!gl->response)
        return false;
    vela_specular_response(texels);
    gl->api.TextureSubImage2D(gl->response, 0, 0, 0, VELA_RESPONSE_SIZE, VELA_RESPONSE_SIZE, GL_RG,
                              GL_FLOAT, texels);

    gl->sky =
        make_table(gl, GL_TEXTURE_CUBE_MAP, GL_RGBA16F, VELA_SKY_LEVELS, VELA_SKY_SIZE, error);
    for (int level = 0; gl->sky && level < VELA_SKY_LEVELS; level++) {
        GLsizei size = VELA_SKY_SIZE >> level;
        vela_sky_level(level, texels);
        gl->api.TextureSubImage3D(gl->sky, level, 0, 0, 0, size, size, 6, GL_RGB, GL_FLOAT, texels);
    }
    vela_sky_harmonics(gl->sky_harmonics);
    return gl->sky;
}

bool vela_gl_bind_sky(vela_gl *gl, vela_error *error)
{
    if (!gl->sky) {
        void *texels =
            vela_allocate(&gl->allocator, 6 * VELA_SKY_SIZE * VELA_SKY_SIZE, sizeof(vela_vec3));
        bool made = texels ? make_sky(gl, texels, error) : vela_fail_memory(error);
        vela_free(&gl->allocator, texels);
        if (!made)
            return false;
    }
    gl->api.BindTextureUnit(VELA_SKY_TEXTURE, gl->sky);
    gl->api.BindTextureUnit(VELA_RESPONSE_TEXTURE, gl->response);
    return true;
}
