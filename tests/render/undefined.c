#include "tests/render/undefined.h"

#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <string.h>

#define REAL(type, name) ((PFNGL##type##PROC)eglGetProcAddress("gl" #name))

/* Small enough, as an index or a count, to give a wrong picture and not a long wait. */
static const GLuint RUBBISH[] = {3, 3, 3, 3};
static const GLfloat LOUD[] = {0.9f, 0.1f, 0.8f, 0.6f};

static void spoil_buffer(GLuint buffer)
{
    REAL(CLEARNAMEDBUFFERDATA, ClearNamedBufferData)
    (buffer, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, RUBBISH);
}

static void make_buffer(GLuint buffer, GLsizeiptr size, const void *data, GLbitfield flags)
{
    REAL(NAMEDBUFFERSTORAGE, NamedBufferStorage)(buffer, size, data, flags);
    if (!data && size % 4 == 0 && !(flags & GL_MAP_WRITE_BIT))
        spoil_buffer(buffer);
}

static GLint texture_fact(GLuint texture, GLenum name)
{
    GLint fact = 0;
    REAL(GETTEXTURELEVELPARAMETERIV, GetTextureLevelParameteriv)(texture, 0, name, &fact);
    return fact;
}

static void spoil_texture(GLuint texture, GLint level)
{
    PFNGLCLEARTEXIMAGEPROC clear = REAL(CLEARTEXIMAGE, ClearTexImage);
    if (texture_fact(texture, GL_TEXTURE_DEPTH_SIZE))
        clear(texture, level, GL_DEPTH_COMPONENT, GL_FLOAT, LOUD);
    else if (texture_fact(texture, GL_TEXTURE_RED_TYPE) == GL_UNSIGNED_INT)
        clear(texture, level, GL_RGBA_INTEGER, GL_UNSIGNED_INT, RUBBISH);
    else if (texture_fact(texture, GL_TEXTURE_WIDTH) &&
             !texture_fact(texture, GL_TEXTURE_COMPRESSED))
        clear(texture, level, GL_RGBA, GL_FLOAT, LOUD);
}

static void make_texture(GLuint texture, GLsizei levels, GLenum format, GLsizei width,
                         GLsizei height)
{
    REAL(TEXTURESTORAGE2D, TextureStorage2D)(texture, levels, format, width, height);
    for (GLint level = 0; level < levels; level++)
        spoil_texture(texture, level);
}

static void make_multisampled(GLuint texture, GLsizei samples, GLenum format, GLsizei width,
                              GLsizei height, GLboolean fixed)
{
    REAL(TEXTURESTORAGE2DMULTISAMPLE, TextureStorage2DMultisample)
    (texture, samples, format, width, height, fixed);
    spoil_texture(texture, 0);
}

/* A layer or a face is left alone, since the others must keep their contents. */
static void discard_attachments(GLenum target, GLsizei count, const GLenum *attachments)
{
    PFNGLGETFRAMEBUFFERATTACHMENTPARAMETERIVPROC ask =
        REAL(GETFRAMEBUFFERATTACHMENTPARAMETERIV, GetFramebufferAttachmentParameteriv);
    for (GLsizei i = 0; i < count; i++) {
        GLint texture, level, kind;
        ask(target, attachments[i], GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &texture);
        if (!texture)
            continue;
        ask(target, attachments[i], GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, &level);
        REAL(GETTEXTUREPARAMETERIV, GetTextureParameteriv)
        ((GLuint)texture, GL_TEXTURE_TARGET, &kind);
        if (kind == GL_TEXTURE_2D || kind == GL_TEXTURE_2D_MULTISAMPLE)
            spoil_texture((GLuint)texture, level);
    }
}

void *load_strict_function(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } replaced[] = {
        {"glNamedBufferStorage", make_buffer},
        {"glTextureStorage2D", make_texture},
        {"glTextureStorage2DMultisample", make_multisampled},
        {"glInvalidateFramebuffer", discard_attachments},
    };
    for (size_t i = 0; i < sizeof replaced / sizeof *replaced; i++)
        if (!strcmp(name, replaced[i].name))
            return replaced[i].function;
    return (void *)eglGetProcAddress(name);
}
