#include "render/shader/builtin.h"

#include "tests/support/test.h"

static const char vertex_modules[] =
    "#pragma module vertex\n"
    "#include \"shared.glsl\"\n"
    "void place(in vec3 position, out vec4 clip_position, out vec3 place_value, out uint id) {}\n"
    "#pragma module vertex\r\n"
    "void idle(in vec3 missing,\r\n out float unused) {}\r\n"
    "#pragma module vertex WIND !CALM\n"
    "#include \"shared.glsl\"\n"
    "void sway(inout vec4 clip_position) {}\n";

/* Wires `vertex_modules` and then `text`, and generates both stages. */
static bool build(const char *text, uint32_t features, vela_text sources[VELA_STAGE_COUNT],
                  vela_error *error)
{
    const vela_shader_file files[] = {
        {"vertex.glsl", vertex_modules}, {"shared.glsl", "SHARED\n"}, {"user.glsl", text}, {0}};
    const vela_attribute attributes[] = {
        {"vec3", "position", 0}, {"vec4", "color", 3}, {"vec2", "uv0", 4}, {0}};
    vela_shader_library library = {files, attributes, (const char *[]){"WIND", "CALM", NULL}};
    vela_shader_desc desc = {&library, (const char *[]){"vertex.glsl", "user.glsl", NULL},
                             features};
    vela_shader shader;
    bool ok = vela_shader_wire(&shader, &desc, error);
    for (vela_stage stage = 0; stage < VELA_STAGE_COUNT; stage++) {
        vela_text_free(&sources[stage]);
        ok = ok && vela_shader_generate(&shader, stage, &sources[stage], error);
    }
    vela_shader_free(&shader);
    return ok;
}

static int occurrences(const vela_text *source, const char *words)
{
    int count = 0;
    for (const char *at = source->bytes; at && (at = strstr(at, words)); at++)
        count++;
    return count;
}

static void open_inputs_become_varyings_and_attributes(void **state)
{
    (void)state;
    const char *text = "#pragma module fragment\n"
                       "void tint(inout vec4 color, in uint id) {}\n"
                       "#pragma module fragment\n"
                       "void ignored(in vec2 uv0, in vec3 place_value, out float unused) {}\n"
                       "#pragma module fragment\n"
                       "void finish(in vec4 color, in uint id, out vec4 fragment_color) {}\n";
    vela_text sources[VELA_STAGE_COUNT] = {0}, *vertex = &sources[0], *fragment = &sources[1];
    for (uint32_t features = 0; features < 4; features++) {
        assert_true(build(text, features, sources, NULL));
        assert_int_equal(occurrences(vertex, "    sway(clip_position);"), features == 1);
        assert_int_equal(occurrences(fragment, "#define CALM"), features >> 1);
        assert_int_equal(occurrences(vertex, "SHARED"), 1);
    }
    assert_int_equal(occurrences(vertex, "layout(location = 3) in vec4 attribute_color;"), 1);
    assert_int_equal(occurrences(vertex, "varying_color = color;"), 1);
    assert_int_equal(occurrences(vertex, "flat out uint varying_id;"), 1);
    assert_int_equal(occurrences(fragment, "flat in uint varying_id;"), 1);
    assert_int_equal(
        occurrences(fragment, "tint(color, id);\n    vec4 fragment_color;\n    finish("), 1);
    for (vela_stage stage = 0; stage < VELA_STAGE_COUNT; stage++) {
        assert_int_equal(occurrences(&sources[stage], "unused") +
                             occurrences(&sources[stage], "uv0") +
                             occurrences(&sources[stage], "varying_place_value"),
                         0);
        vela_text_free(&sources[stage]);
    }
}

#define MODULE "#pragma module fragment\n"

static void each_fault_is_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {MODULE "void a(in float fog, out vec4 fragment_color)",
         "nothing produces 'fog' for module a"},
        {MODULE "void a(out vec4 fragment_color)\n" MODULE "void b(out vec4 fragment_color)",
         "modules a and b both produce 'fragment_color'"},
        {MODULE "void a(in vec3 color, out vec4 fragment_color)",
         "takes 'color' as vec3, but color gives vec4"},
        {MODULE "void a(out vec4 other)", "no module produces 'fragment_color'"},
        {MODULE "#include \"lost.glsl\"\nvoid a(out vec4 fragment_color)", "named lost.glsl"},
        {MODULE "\nvoid a(vec4 fragment_color)", "user.glsl:3: expected 'in', 'out' or 'inout'"},
        {MODULE "void a(out vec4 fragment_color[2])", "user.glsl:2: expected ',' or ')'"},
        {MODULE MODULE "void a(out vec4 fragment_color)", "user.glsl:1: expected a void function"},
        {"#pragma module fragment RAIN\n", "user.glsl:1: expected the name of a feature"},
        {"#pragma module fragment", "expected the name of a feature"},
        {"#pragma module pixel\n", "expected 'vertex' or 'fragment'"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_text sources[VELA_STAGE_COUNT] = {0};
        vela_error error = {0};
        assert_false(build(cases[i][0], 0, sources, &error));
        assert_error(error, error.code, cases[i][1]);
        vela_text_free(&sources[0]);
        vela_text_free(&sources[1]);
    }
}

/* -1 if the variant cannot be wired. */
static int count_varyings(uint32_t features)
{
    vela_shader_desc desc =
        vela_builtin_shader_desc(VELA_SHADER_SURFACE, features, (vela_allocator){0});
    vela_shader shader;
    vela_text source = {0};
    bool ok = vela_shader_wire(&shader, &desc, NULL) &&
              vela_shader_generate(&shader, VELA_STAGE_FRAGMENT, &source, NULL);
    int count = ok ? occurrences(&source, " = varying_") : -1;
    vela_text_free(&source);
    vela_shader_free(&shader);
    return count;
}

static void the_surface_shader_passes_only_what_a_variant_needs(void **state)
{
    (void)state;
    assert_int_equal(count_varyings(VELA_FEATURE_NORMALS | VELA_FEATURE_UNLIT), 1);
    assert_int_equal(count_varyings(VELA_FEATURE_NORMALS | VELA_FEATURE_MATTE), 2);
    assert_int_equal(count_varyings(VELA_FEATURE_NORMALS), 3);
    uint64_t random = 3;
    for (int i = 0; i < 200; i++) {
        uint32_t features = random_below(&random, VELA_FEATURE_MULTISAMPLED);
        features |= features & VELA_FEATURE_TANGENTS ? VELA_FEATURE_NORMALS : 0;
        assert_true(count_varyings(features) > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_inputs_become_varyings_and_attributes),
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(the_surface_shader_passes_only_what_a_variant_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
