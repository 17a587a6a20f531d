/* Counts OpenGL's objects. The linker sends the app here for its functions. */
#include "tests/soak/soak.h"

#include <GL/glcorearb.h>

void *real_function(const char *name) __asm__("__real_SDL_GL_GetProcAddress");
void *counting_function(const char *name) __asm__("__wrap_SDL_GL_GetProcAddress");

#define REAL(type, name) ((PFNGL##type##PROC)real_function("gl" #name))

static bool skipping;
static reading live;
static GLuint highest[GAUGE_COUNT]; /* Name. */

static void count(gauge kind, int change, GLsizei size, const GLuint *names)
{
    for (GLsizei i = 0; i < size; i++) {
        live.of[kind] += names[i] ? change : 0;
        highest[kind] = VELA_MAX(highest[kind], names[i]);
    }
}

#define COUNT_DELETING(Kind, kind)                                                                 \
    static void Delete##Kind(GLsizei size, const GLuint *names)                                    \
    {                                                                                              \
        count(kind, -1, size, names);                                                              \
        REAL(DELETEBUFFERS, Delete##Kind)(size, names);                                            \
    }
#define COUNT_PLAIN(Kind, kind)                                                                    \
    COUNT_DELETING(Kind, kind)                                                                     \
    static void Create##Kind(GLsizei size, GLuint *names)                                          \
    {                                                                                              \
        REAL(CREATEBUFFERS, Create##Kind)(size, names);                                            \
        count(kind, 1, size, names);                                                               \
    }
#define COUNT_TARGETED(Kind, kind)                                                                 \
    COUNT_DELETING(Kind, kind)                                                                     \
    static void Create##Kind(GLenum target, GLsizei size, GLuint *names)                           \
    {                                                                                              \
        REAL(CREATETEXTURES, Create##Kind)(target, size, names);                                   \
        count(kind, 1, size, names);                                                               \
    }

COUNT_PLAIN(Buffers, GAUGE_BUFFERS)
COUNT_PLAIN(Framebuffers, GAUGE_FRAMEBUFFERS)
COUNT_PLAIN(Samplers, GAUGE_OTHER_OBJECTS)
COUNT_PLAIN(VertexArrays, GAUGE_OTHER_OBJECTS)
COUNT_TARGETED(Textures, GAUGE_TEXTURES)
COUNT_TARGETED(Queries, GAUGE_OTHER_OBJECTS)

static GLuint CreateProgram(void)
{
    live.of[GAUGE_PROGRAMS]++;
    return REAL(CREATEPROGRAM, CreateProgram)();
}

static void DeleteProgram(GLuint name)
{
    count(GAUGE_PROGRAMS, -1, 1, &name);
    REAL(DELETEPROGRAM, DeleteProgram)(name);
}

static GLuint CreateShader(GLenum type)
{
    live.of[GAUGE_OTHER_OBJECTS]++;
    return REAL(CREATESHADER, CreateShader)(type);
}

static void DeleteShader(GLuint name)
{
    count(GAUGE_OTHER_OBJECTS, -1, 1, &name);
    REAL(DELETESHADER, DeleteShader)(name);
}

static GLsync FenceSync(GLenum condition, GLbitfield flags)
{
    live.of[GAUGE_FENCES]++;
    return REAL(FENCESYNC, FenceSync)(condition, flags);
}

static void DeleteSync(GLsync fence)
{
    live.of[GAUGE_FENCES] -= fence != NULL;
    REAL(DELETESYNC, DeleteSync)(fence);
}

void skip_drawing(bool skip)
{
    skipping = skip;
}

static void do_nothing(void)
{
}

#define ENTRY(name)                                                                                \
    {                                                                                              \
        "gl" #name, name                                                                           \
    }
#define BOTH(Kind) ENTRY(Create##Kind), ENTRY(Delete##Kind)

void *counting_function(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } counted[] = {BOTH(Buffers),    BOTH(Framebuffers), BOTH(Samplers), BOTH(VertexArrays),
                   BOTH(Textures),   BOTH(Queries),      BOTH(Program),  BOTH(Shader),
                   ENTRY(FenceSync), ENTRY(DeleteSync)};
    for (size_t i = 0; i < VELA_COUNT_OF(counted); i++)
        if (!strcmp(name, counted[i].name))
            return counted[i].function;
    bool draws = strstr(name, "DrawArrays") || strstr(name, "DrawElements") ||
                 strstr(name, "Dispatch") || strstr(name, "Blit") ||
                 strstr(name, "GenerateTexture");
    return skipping && draws ? (void *)do_nothing : real_function(name);
}

/* Of its first level. */
static long texture_bytes(GLuint texture)
{
    static const GLenum channels[] = {GL_TEXTURE_RED_SIZE, GL_TEXTURE_GREEN_SIZE,
                                      GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_ALPHA_SIZE,
                                      GL_TEXTURE_DEPTH_SIZE};
    static const GLenum sides[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH};
    PFNGLGETTEXTURELEVELPARAMETERIVPROC ask =
        REAL(GETTEXTURELEVELPARAMETERIV, GetTextureLevelParameteriv);
    long bits = 0;
    GLint fact;
    for (size_t i = 0; i < VELA_COUNT_OF(channels); i++) {
        ask(texture, 0, channels[i], &fact);
        bits += fact;
    }
    for (size_t i = 0; i < VELA_COUNT_OF(sides); i++) {
        ask(texture, 0, sides[i], &fact);
        bits *= fact;
    }
    return bits / 8;
}

void read_gl_gauges(vela_app *app, reading *into)
{
    for (gauge g = GAUGE_BUFFERS; g < GAUGE_COUNT; g++)
        into->of[g] = live.of[g];
    if (!app)
        return;
    vela_app_renderer(app);
    PFNGLISBUFFERPROC is_buffer = REAL(ISBUFFER, IsBuffer), is_texture = REAL(ISTEXTURE, IsTexture);
    PFNGLGETNAMEDBUFFERPARAMETERIVPROC describe_buffer =
        REAL(GETNAMEDBUFFERPARAMETERIV, GetNamedBufferParameteriv);
    for (GLuint name = 1; name <= highest[GAUGE_BUFFERS]; name++) {
        if (!is_buffer(name))
            continue;
        GLint size, flags;
        describe_buffer(name, GL_BUFFER_SIZE, &size);
        describe_buffer(name, GL_BUFFER_STORAGE_FLAGS, &flags);
        /* Pages for uploads are added whenever the driver lags. They count as buffers only. */
        into->of[GAUGE_BUFFER_BYTES] += flags & GL_CLIENT_STORAGE_BIT ? 0 : size;
    }
    for (GLuint name = 1; name <= highest[GAUGE_TEXTURES]; name++)
        if (is_texture(name))
            into->of[GAUGE_TEXTURE_BYTES] += texture_bytes(name);
}
