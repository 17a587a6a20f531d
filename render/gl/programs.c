/* Compiles shaders, and keeps each variant. */
#include "render/gl/gl.h"

static bool attach_stage(vela_gl *gl, GLuint program, GLenum kind, const char *source,
                         vela_error *error)
{
    GLuint stage = gl->api.CreateShader(kind);
    GLint compiled;
    gl->api.ShaderSource(stage, 1, &source, NULL);
    gl->api.CompileShader(stage);
    gl->api.GetShaderiv(stage, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        gl->api.AttachShader(program, stage);
    } else {
        char log[sizeof error->message];
        gl->api.GetShaderInfoLog(stage, sizeof log, NULL, log);
        vela_error_set(error, VELA_ERROR_UNSUPPORTED, "a shader did not compile: %s", log);
    }
    gl->api.DeleteShader(stage);
    return compiled;
}

/* Returns the program if its stages were `attached` and it links. Otherwise deletes it. */
static GLuint link_program(vela_gl *gl, GLuint program, bool attached, vela_error *error)
{
    if (attached) {
        GLint linked;
        gl->api.LinkProgram(program);
        gl->api.GetProgramiv(program, GL_LINK_STATUS, &linked);
        if (linked)
            return program;
        char log[sizeof error->message];
        gl->api.GetProgramInfoLog(program, sizeof log, NULL, log);
        vela_error_set(error, VELA_ERROR_UNSUPPORTED, "a shader did not link: %s", log);
    }
    gl->api.DeleteProgram(program);
    return 0;
}

static GLuint compile_variant(vela_gl *gl, const vela_shader_desc *desc, vela_error *error)
{
    static const GLenum kinds[VELA_STAGE_COUNT] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    GLuint program = gl->api.CreateProgram();
    vela_shader shader;
    bool ok = vela_shader_wire(&shader, desc, error);
    for (vela_stage stage = 0; ok && stage < VELA_STAGE_COUNT; stage++) {
        vela_text source = {.allocator = gl->allocator};
        ok = vela_shader_generate(&shader, stage, &source, error) &&
             attach_stage(gl, program, kinds[stage], source.bytes, error);
        vela_text_free(&source);
    }
    vela_shader_free(&shader);
    return link_program(gl, program, ok, error);
}

bool vela_gl_use_shader(vela_gl *gl, vela_builtin_shader shader, uint32_t features,
                        vela_error *error)
{
    vela_gl_program key = {shader, features};
    uint32_t number = vela_table_find(&gl->programs, &key);
    if (!number && !(number = vela_table_add(&gl->allocator, &gl->programs, &key)))
        return vela_fail_memory(error);
    vela_gl_program *program = vela_table_at(&gl->programs, number);
    if (!program->name) {
        vela_shader_desc desc = vela_builtin_shader_desc(shader, features, gl->allocator);
        program->name = compile_variant(gl, &desc, error);
    }
    gl->api.UseProgram(program->name);
    return program->name;
}

bool vela_gl_use_scatter(vela_gl *gl, vela_error *error)
{
    if (!gl->scatter) {
        GLuint program = gl->api.CreateProgram();
        vela_text source = {.allocator = gl->allocator};
        bool ok = vela_shader_expand(&vela_builtin_library, "scatter.glsl", &source, error) &&
                  attach_stage(gl, program, GL_COMPUTE_SHADER, source.bytes, error);
        vela_text_free(&source);
        gl->scatter = link_program(gl, program, ok, error);
    }
    gl->api.UseProgram(gl->scatter);
    return gl->scatter;
}
