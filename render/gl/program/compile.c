/* Turns a variant into an OpenGL program: from the cache on disk, or else from its GLSL. The cache
 * only saves time, so whatever goes wrong with it is a miss. */
#include "render/gl/gl.h"

#include "assets/identity/write.h"
#include "base/containers/hash.h"

#include <uv.h>

enum {
    CACHE_VERSION = 1,
    CACHE_FILES = 4096, /* A key picks one, so the folder cannot grow for ever. */
    LARGEST_BINARY = 64 << 20,
};

typedef struct cache_header {
    uint32_t version, format;
    vela_uuid key;
    uint64_t checksum;
} cache_header;

/* Binaries are good for one driver on one device. */
static vela_uuid key_of(const vela_gl *gl, const vela_stage_source *sources)
{
    const char *parts[] = {(const char *)gl->api.GetString(GL_VERSION),
                           (const char *)gl->api.GetString(GL_RENDERER), sources[0].text.bytes,
                           sources[1].text.bytes, sources[2].text.bytes};
    vela_uuid hashes[VELA_COUNT_OF(parts)];
    for (size_t i = 0; i < VELA_COUNT_OF(parts); i++)
        hashes[i] = vela_hash_bytes_128(parts[i], parts[i] ? strlen(parts[i]) : 0, 0);
    return vela_hash_bytes_128(hashes, sizeof hashes, 0);
}

static bool cache_path(const vela_gl *gl, vela_uuid key, vela_path *path)
{
    GLint formats = 0;
    gl->api.GetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    return formats && gl->programs.cache_folder &&
           vela_path_format(path, NULL, "%s/%03x.program", gl->programs.cache_folder,
                            (unsigned)(vela_hash_bytes(&key, sizeof key) % CACHE_FILES));
}

static bool is_linked(const vela_gl *gl, GLuint program)
{
    GLint linked;
    gl->api.GetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked;
}

static bool load_binary(const vela_gl *gl, GLuint program, vela_uuid key, const char *path)
{
    vela_source file;
    cache_header header = {0};
    if (!vela_disk_read(&gl->allocator, path, LARGEST_BINARY, &file, NULL))
        return false;
    if (file.size > sizeof header)
        memcpy(&header, file.bytes, sizeof header);
    size_t size = file.size - sizeof header;
    bool sound =
        header.version == CACHE_VERSION && !memcmp(&header.key, &key, sizeof key) &&
        header.checksum == vela_hash_bytes(file.bytes + sizeof header, size) + header.format;
    if (sound)
        gl->api.ProgramBinary(program, header.format, file.bytes + sizeof header, (GLsizei)size);
    vela_free(&gl->allocator, (void *)file.bytes);
    return sound && is_linked(gl, program);
}

static void make_folders_for(vela_path path)
{
    for (char *slash = path.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        uv_fs_t request;
        *slash = 0;
        uv_fs_mkdir(NULL, &request, path.text, 0700, NULL);
        uv_fs_req_cleanup(&request);
    }
}

static void save_binary(const vela_gl *gl, GLuint program, vela_uuid key, const vela_path *path)
{
    GLint size = 0;
    gl->api.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
    void *binary = size ? vela_allocate(&gl->allocator, (size_t)size, 1) : NULL;
    if (!binary)
        return;
    cache_header header = {CACHE_VERSION, .key = key};
    gl->api.GetProgramBinary(program, size, &size, &header.format, binary);
    header.checksum = vela_hash_bytes(binary, (size_t)size) + header.format;
    make_folders_for(*path);
    vela_bytes pieces[] = {{&header, sizeof header}, {binary, (size_t)size}};
    vela_disk_write(path->text, pieces, VELA_COUNT_OF(pieces), VELA_WRITE_SHARED, NULL);
    vela_free(&gl->allocator, binary);
}

static bool attach_stage(vela_gl *gl, GLuint name, const vela_program *program,
                         vela_shader_stage stage, const vela_stage_source *source,
                         vela_error *error)
{
    static const GLenum kinds[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER};
    GLuint shader = gl->api.CreateShader(kinds[stage]);
    GLint compiled;
    gl->api.ShaderSource(shader, 1, (const char *[]){source->text.bytes}, NULL);
    gl->api.CompileShader(shader);
    gl->api.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        gl->api.AttachShader(name, shader);
    } else {
        char log[8192] = "";
        gl->api.GetShaderInfoLog(shader, sizeof log, NULL, log);
        vela_fail_with_log(program, source, log, error);
    }
    gl->api.DeleteShader(shader);
    if (compiled && source->lacks_main)
        return vela_fail(error, VELA_ERROR_FORMAT, "%s: it has no function 'main'",
                         program->stages[stage]->shown);
    return compiled;
}

static bool compile_and_link(vela_gl *gl, GLuint name, const vela_program *program,
                             const vela_stage_source *sources, vela_error *error)
{
    for (vela_shader_stage stage = 0; stage < VELA_STAGE_COUNT; stage++)
        if (sources[stage].text.bytes &&
            !attach_stage(gl, name, program, stage, &sources[stage], error))
            return false;
    gl->api.LinkProgram(name);
    if (is_linked(gl, name))
        return true;
    char log[8192] = "";
    gl->api.GetProgramInfoLog(name, sizeof log, NULL, log);
    return vela_fail_with_log(program, &(vela_stage_source){0}, log, error);
}

/* The compiler's own debug messages have the generated lines in them, and say nothing more. */
static void let_compiler_speak(const vela_gl *gl, bool enabled)
{
    gl->api.DebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE,
                                0, NULL, enabled);
}

static bool build(vela_gl *gl, GLuint name, const vela_program *program,
                  const vela_stage_source *sources, vela_error *error)
{
    vela_path path;
    vela_uuid key = key_of(gl, sources);
    bool cached = cache_path(gl, key, &path);
    if (cached && load_binary(gl, name, key, path.text)) {
        gl->programs.loaded++;
        return true;
    }
    gl->programs.compiled++;
    gl->api.ProgramParameteri(name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, cached);
    let_compiler_speak(gl, false);
    bool ok = compile_and_link(gl, name, program, sources, error);
    let_compiler_speak(gl, true);
    if (ok && cached)
        save_binary(gl, name, key, &path);
    return ok;
}

GLuint vela_gl_compile(vela_gl *gl, const vela_program *program, vela_variant variant,
                       vela_error *error)
{
    GLuint name = gl->api.CreateProgram();
    vela_stage_source sources[VELA_STAGE_COUNT];
    bool ok = vela_shading_generate(gl->shading, program, variant, sources, error) &&
              build(gl, name, program, sources, error);
    for (vela_shader_stage stage = 0; stage < VELA_STAGE_COUNT; stage++)
        vela_stage_source_free(&sources[stage]);
    if (ok)
        return name;
    gl->api.DeleteProgram(name);
    return 0;
}
