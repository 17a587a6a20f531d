/* Compares generated layouts and bindings with what OpenGL itself makes of the same GLSL. */
#include "render/gl/gl.h"
#include "render/renderer.h"

#include "tests/render/stage.h"

enum {
    MEMBERS = 12
};

static GLint ask(const vela_gl *gl, GLuint program, GLenum interface, const char *name, GLenum what)
{
    GLint answer;
    GLuint index = gl->api.GetProgramResourceIndex(program, interface, name);
    if (index == GL_INVALID_INDEX)
        fail_msg("the program has no %s", name);
    gl->api.GetProgramResourceiv(program, interface, index, 1, &what, 1, NULL, &answer);
    return answer;
}

/* The generated offsets are taken out, so that OpenGL has to work them out. */
static GLuint compile_stage(const vela_gl *gl, GLenum kind, char *source)
{
    for (char *at = source; (at = strstr(at, "layout(offset"));)
        memset(at, ' ', strcspn(at, ")") + 1);
    GLuint program = gl->api.CreateShaderProgramv(kind, 1, (const char *[]){source});
    char log[1024] = "";
    GLint linked;
    gl->api.GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->api.GetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        fail_msg("%s", log);
    return program;
}

/* Returns the number of values compared. */
static int compare_block(const vela_gl *gl, GLuint program, const vela_block *block)
{
    bool rows = block->rate == VELA_RATE_MATERIAL;
    GLenum interface = rows ? GL_BUFFER_VARIABLE : GL_UNIFORM;
    char name[128];
    int compared = 0;
    for (uint32_t i = 0; i < block->entries.count; i++) {
        const vela_block_entry *entry = &block->entries.items[i];
        if (entry->uniform.kind != VELA_UNIFORM_VALUE)
            continue;
        snprintf(name, sizeof name, "%s%s", rows ? "vela_rows[0]." : "", entry->uniform.name);
        assert_int_equal(ask(gl, program, interface, name, GL_OFFSET), entry->placement.offset);
        if (entry->uniform.items)
            assert_int_equal(ask(gl, program, interface, name, GL_ARRAY_STRIDE),
                             entry->placement.item_stride);
        if (entry->uniform.columns > 1)
            assert_int_equal(ask(gl, program, interface, name, GL_MATRIX_STRIDE),
                             entry->placement.column_stride);
        if (rows)
            assert_int_equal(ask(gl, program, interface, name, GL_TOP_LEVEL_ARRAY_STRIDE),
                             block->size);
        compared++;
    }
    snprintf(name, sizeof name, "vela_%s_block", vela_rate_name(block->rate));
    assert_int_equal(ask(gl, program, rows ? GL_SHADER_STORAGE_BLOCK : GL_UNIFORM_BLOCK, name,
                         GL_BUFFER_BINDING),
                     block->binding);
    return compared;
}

static void write_random_program(uint64_t *random, vela_text *text)
{
    static const char *const types[] = {"float", "vec2", "vec3",   "vec4",   "int",    "ivec2",
                                        "ivec3", "uint", "uvec4",  "bool",   "bvec3",  "mat2",
                                        "mat3",  "mat4", "mat2x3", "mat3x2", "mat4x2", "mat2x4"};
    vela_text sum = {0};
    for (int i = 0; i < VELA_RATE_COUNT * MEMBERS; i++) {
        const char *type = types[random_below(random, VELA_COUNT_OF(types))];
        bool array = !random_below(random, 3);
        vela_text_printf(text, "%s uniform %s v%d", vela_rate_name(i % VELA_RATE_COUNT), type, i);
        vela_text_printf(text, array ? "[%u];\n" : ";\n", 1 + random_below(random, 3));
        vela_text_printf(&sum, " + float(v%d%s)", i, array ? "[0]" : "");
    }
    vela_text_printf(text, "out vec4 color;\nvoid main() { color = vec4(0.0%s); }\n", sum.bytes);
    vela_text_free(&sum);
}

static void random_layouts_are_those_of_opengl(void **state)
{
    stage *s = *state;
    const vela_gl *gl = s->renderer->gl;
    uint64_t random = 11;
    for (int round = 0; round < 12; round++) {
        vela_text text = {0};
        write_random_program(&random, &text);
        vela_effect_name name = {
            vela_effect_create(s->assets, &(vela_effect_desc){.vertex = "", text.bytes}, NULL)};
        vela_shading shading;
        vela_stage_source sources[VELA_STAGE_COUNT];
        assert_true(
            vela_shading_start(&shading, s->assets, (vela_allocator){0}, (vela_logger){0}, NULL));
        vela_variant variant = {vela_shading_find_effect(&shading, &name, NULL),
                                vela_signature_pass(&shading.signature, "main", NULL)};
        const vela_effect_version *version =
            &vela_shading_effect(&shading, variant.effect)->current;
        assert_true(vela_shading_generate(&shading, &version->program, variant, sources, NULL));

        GLuint program =
            compile_stage(gl, GL_FRAGMENT_SHADER, sources[VELA_STAGE_FRAGMENT].text.bytes);
        const vela_block *blocks = shading.signature.blocks.items;
        assert_true(compare_block(gl, program, &blocks[VELA_FRAME_BLOCK]) > MEMBERS);
        assert_int_equal(compare_block(gl, program, &blocks[variant.pass]), MEMBERS);
        assert_int_equal(compare_block(gl, program, &blocks[version->materials]), 2 * MEMBERS);
        gl->api.DeleteProgram(program);
        for (vela_shader_stage i = 0; i < VELA_STAGE_COUNT; i++)
            vela_stage_source_free(&sources[i]);
        vela_shading_free(&shading);
        vela_text_free(&text);
    }
}

static GLint unit_of(const vela_gl *gl, GLuint program, const char *name)
{
    GLint unit = -1;
    gl->api.GetUniformiv(program, gl->api.GetUniformLocation(program, name), &unit);
    return unit;
}

static void a_pass_is_told_the_bindings_that_a_program_uses(void **state)
{
    stage *s = *state;
    vela_gl *gl = s->renderer->gl;
    vela_effect_desc desc = {
        .compute = "layout(local_size_x = 4, local_size_y = 2) in;\n"
                   "uniform sampler2D unused;\n"
                   "uniform sampler2D source;\n"
                   "layout(rgba8) writeonly uniform image2D target;\n"
                   "layout(std140) uniform Weights { vec4 weight; };\n"
                   "buffer Sums { vec4 sums[]; } all;\n"
                   "void main() { all.sums[0] = weight;\n"
                   "imageStore(target, ivec2(0), texelFetch(source, ivec2(0), 0)); }"};
    vela_effect_name name = {vela_effect_create(s->assets, &desc, NULL)};
    assert_true(vela_gl_enter_pass(gl, "sum", NULL).id);
    const vela_gl_program *program = vela_gl_use_effect(gl, name, 0, NULL);
    assert_non_null(program);
    assert_int_equal(program->group_size[1], 2);
    assert_int_equal(program->bindings.count, 4);
    const GLint expected[] = {
        unit_of(gl, program->name, "source"), unit_of(gl, program->name, "target"),
        ask(gl, program->name, GL_UNIFORM_BLOCK, "Weights", GL_BUFFER_BINDING),
        ask(gl, program->name, GL_SHADER_STORAGE_BLOCK, "Sums", GL_BUFFER_BINDING)};
    for (uint32_t i = 0; i < program->bindings.count; i++) {
        assert_int_equal(program->bindings.items[i].kind, i);
        assert_int_equal(program->bindings.items[i].number, expected[i]);
    }
}

/* These two are filled in bulk from C structs. */
static void the_structs_of_buffers_match_their_glsl(void **state)
{
    stage *s = *state;
    vela_gl *gl = s->renderer->gl;
    vela_effect_desc desc = {
        .fragment = "#include <vela/lights.glsl>\nout vec3 color;\n"
                    "void main() { LightWalk walk = walk_lights(vec3(0.0), vec3(1.0));\n"
                    "next_light(walk); color = walk.light; }"};
    assert_true(vela_gl_enter_pass(gl, "lights", NULL).id);
    const vela_gl_program *program = vela_gl_use_effect(
        gl, (vela_effect_name){vela_effect_create(s->assets, &desc, NULL)}, 0, NULL);
    assert_non_null(program);
#define assert_member(array, type, member)                                                         \
    assert_int_equal(ask(gl, program->name, GL_BUFFER_VARIABLE, array "[0]." #member, GL_OFFSET),  \
                     offsetof(type, member));                                                      \
    assert_int_equal(ask(gl, program->name, GL_BUFFER_VARIABLE, array "[0]." #member,              \
                         GL_TOP_LEVEL_ARRAY_STRIDE),                                               \
                     sizeof(type))
    assert_member("vela_lights", vela_light_values, position);
    assert_member("vela_lights", vela_light_values, inverse_range_squared);
    assert_member("vela_lights", vela_light_values, back);
    assert_member("vela_lights", vela_light_values, cone_scale);
    assert_member("vela_lights", vela_light_values, color);
    assert_member("vela_lights", vela_light_values, cone_offset);
    assert_true(vela_gl_enter_pass(gl, "culling", NULL).id);
    program =
        vela_gl_use_effect(gl, (vela_effect_name){.builtin = "vela/cull_objects.comp"}, 0, NULL);
    assert_non_null(program);
    assert_member("records", vela_gl_record, half_size);
    assert_member("records", vela_gl_record, material);
    assert_member("records", vela_gl_record, object);
    assert_member("batches", vela_batch_rules, rules);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(random_layouts_are_those_of_opengl),
        picture_test(a_pass_is_told_the_bindings_that_a_program_uses),
        picture_test(the_structs_of_buffers_match_their_glsl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
