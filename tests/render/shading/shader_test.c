/* Reading, wiring and generating programs, with no OpenGL. */
#include "render/effect/shading.h"

#include "tests/support/test.h"

typedef struct bench {
    vela_assets *assets;
    test_memory memory;
    vela_shading shading;
    vela_stage_source sources[VELA_STAGE_COUNT];
    const vela_program *program;
    vela_error error;
} bench;

static void free_sources(bench *b)
{
    for (vela_shader_stage stage = 0; stage < VELA_STAGE_COUNT; stage++)
        vela_stage_source_free(&b->sources[stage]);
}

static int start(void **state)
{
    bench *b = *state = calloc(1, sizeof *b);
    assert_non_null(b);
    b->assets = vela_assets_create(NULL, NULL);
    return !vela_shading_start(&b->shading, b->assets, test_allocator(&b->memory), (vela_logger){0},
                               NULL);
}

static int end(void **state)
{
    bench *b = *state;
    free_sources(b);
    vela_shading_free(&b->shading);
    vela_assets_destroy(b->assets);
    bool leaked = b->memory.live_blocks;
    free(b);
    return leaked;
}

static bool generate(bench *b, vela_effect_name name, uint64_t features)
{
    free_sources(b);
    vela_variant variant = {vela_shading_find_effect(&b->shading, &name, &b->error), 0, features};
    if (!variant.effect ||
        !(variant.pass = vela_signature_pass(&b->shading.signature, "main", &b->error)))
        return false;
    b->program = &vela_shading_effect(&b->shading, variant.effect)->current.program;
    return vela_shading_generate(&b->shading, b->program, variant, b->sources, &b->error);
}

static bool build(bench *b, vela_effect_desc desc, uint64_t features)
{
    vela_asset effect = vela_effect_create(b->assets, &desc, &b->error);
    return effect.id && generate(b, (vela_effect_name){effect}, features);
}

static const char vertex_modules[] =
    "#pragma module vertex\n"
    "#include \"shared.glsl\"\n"
    "void place(in vec3 position, out vec4 clip_position, out vec3 place_value, out uint id) {}\n"
    "#pragma module vertex\r\n"
    "void idle(in vec3 missing,\r\n out float unused) {}\r\n"
    "#pragma module vertex WIND !CALM\n"
    "#include \"shared.glsl\"\n"
    "void sway(inout vec4 clip_position) {}\n";

static bool build_modules(bench *b, const char *text, uint64_t features)
{
    const vela_shader_file files[] = {
        {"vertex.glsl", vertex_modules}, {"shared.glsl", "SHARED;\n"}, {"user.glsl", text}, {0}};
    return build(b, (vela_effect_desc){.settings = "modules: [vertex.glsl, user.glsl]", files},
                 features);
}

static int occurrences(const vela_stage_source *source, const char *words)
{
    int count = 0;
    for (const char *at = source->text.bytes; at && (at = strstr(at, words)); at++)
        count++;
    return count;
}

#define MODULE "#pragma module fragment\n"

static void open_inputs_become_varyings_and_attributes(void **state)
{
    bench *b = *state;
    const char *text =
        MODULE "void helper(float[2] pair) {}\n"
               "void tint(inout vec4 color, in uint id) {}\n" MODULE
               "void ignored(in vec2 uv0, in vec3 place_value, out float unused) {}\n" MODULE
               "void finish(vec4 color, in uint id, out vec4 fragment_color) {}\n";
    const vela_stage_source *vertex = &b->sources[0], *fragment = &b->sources[1];
    uint64_t wind = vela_shading_feature(&b->shading, "WIND", NULL);
    uint64_t calm = vela_shading_feature(&b->shading, "CALM", NULL);
    for (int i = 0; i < 4; i++) {
        assert_true(build_modules(b, text, (i & 1 ? wind : 0) | (i & 2 ? calm : 0)));
        assert_int_equal(occurrences(vertex, "    module_sway(clip_position);"), i == 1);
        assert_int_equal(occurrences(fragment, "#define CALM"), i >> 1);
        assert_int_equal(occurrences(vertex, "SHARED"), 1);
    }
    assert_int_equal(occurrences(vertex, "vec4 color = vela_color;"), 1);
    assert_int_equal(occurrences(vertex, "varying_color = color;"), 1);
    assert_int_equal(occurrences(vertex, "flat out uint varying_id;"), 1);
    assert_int_equal(occurrences(fragment, "flat in uint varying_id;"), 1);
    assert_int_equal(occurrences(fragment, "tint(color, id);\n    vec4 fragment_color;\n"), 1);
    for (const vela_stage_source *source = vertex; source <= fragment; source++)
        assert_int_equal(occurrences(source, "unused") + occurrences(source, "varying_uv0") +
                             occurrences(source, "varying_place_value"),
                         0);
}

#define FINISH "void a(out vec4 fragment_color) {}\n"

static void each_fault_of_glsl_is_named(void **state)
{
    bench *b = *state;
    const char *const cases[][2] = {
        {MODULE "void a(in float fog, out vec4 fragment_color)",
         "user.glsl:2: nothing before a produces 'fog'"},
        {MODULE FINISH MODULE "void b(out vec4 fragment_color)",
         "user.glsl:4: 'fragment_color' has two producers, b and a (user.glsl:2)"},
        {MODULE "void a(in vec3 color, out vec4 fragment_color)",
         "takes 'color' as vec3, but the mesh gives vec4"},
        {MODULE "void a(in int id, out vec4 fragment_color)",
         "but place (vertex.glsl:3) gives uint"},
        {MODULE "void a(out vec4 other)", "no module produces 'fragment_color'"},
        {MODULE "#include \"lost.glsl\"\n" FINISH,
         "user.glsl:2: there is no shader file named lost.glsl"},
        {MODULE "#include lost.glsl\n", "user.glsl:2: expected a file's name in quotes"},
        {MODULE "#include <vela/lost.glsl>\n", "no file named vela/lost.glsl comes with Vela"},
        {MODULE "void a(out vec4 fragment_color[2])", "user.glsl:2: a module ends with a void"},
        {MODULE MODULE FINISH, "user.glsl:1: a module ends with a void function"},
        {"#pragma module fragment A&B\n", "user.glsl:1: expected conditions"},
        {"#pragma module pixel\n", "expected 'vertex' or 'fragment'"},
        {"#pragma module\nfragment", "user.glsl:1: expected 'vertex' or 'fragment'"},
        {FINISH, "user.glsl has no line '#pragma module'"},
        {"/* a\n b */ \n/* c", "user.glsl:3: this comment never ends"},
        {"uniform float a;\n\nuniform vec2 a;",
         "user.glsl:3: 'a' is a material vec2 here, but a material float at user.glsl:1"},
        {"uniform float a\nuniform float b;", "user.glsl:1: expected ';'"},
        {"uniform float a = sin(1.0);", "expected a default of plain numbers"},
        {"uniform vec3 a = vec3(1.0, 2.0);", "expected a default of plain numbers"},
        {"uniform float a[2] = float[](1.0);", "plain numbers for each item"},
        {"uniform float a[2] = float[3](1.0, 2.0);", "plain numbers for each item"},
        {"uniform float a[2] = {1.0, 2.0, 3.0};", "plain numbers for each item"},
        {"uniform vec4 a[5] = {vec4(1.0)};", "a default may have 16 numbers: make 'a' const"},
        {"uniform float a[N];", "expected an array's length"},
        {"uniform Fog fog;", "not 'Fog'"},
        {"uniform sampler2D a, b;", "expected one name"},
        {"layout(binding = 2) uniform sampler2D a;", "bindings are given out by name"},
        {"material uniform samplerCube a;", "only values and sampler2D"},
        {"// é\nuniform\xc2\xa0"
         "float a;\nfloat é;",
         "user.glsl:3: outside comments, GLSL has only ASCII"},
        {"buffer B { float a;", "never ends"},
        {"frame uniform sampler2D a;\n" MODULE FINISH, "user.glsl:1: no frame has a texture 'a'"},
        {"frame uniform mat4 a[1000];\n" MODULE FINISH, "the values of a frame pass 16384 bytes"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        assert_false(build_modules(b, cases[i][0], 0));
        assert_error(b->error, b->error.code, cases[i][1]);
    }
}

static void each_fault_of_settings_is_named(void **state)
{
    bench *b = *state;
    const vela_shader_file files[] = {{"loop.shader", "version: 1\nprogram: loop.shader"},
                                      {"new.shader", "version: 2"},
                                      {"old.shader", "modules: []"},
                                      {"a.frag", "uniform float a;"},
                                      {0}};
#define TOON "program: vela/toon.shader\n"
    const char *const cases[][2] = {
        {"", "needs just one of"},
        {TOON "compute: a.frag", "needs just one of"},
        {TOON "blend: over", "effect.effect: line 2: blend is 'over', but must be one of"},
        {TOON "colour: 1", "line 2: 'colour' is not a key"},
        {TOON "cull: none\ncull: back", "line 3: 'cull' is on line 2 already"},
        {TOON "queue: glass", "a queue is a path"},
        {TOON "defines: [1A]", "is no define"},
        {TOON "values: {bands: 2}", "no uniform 'bands'"},
        {TOON "values: {toon_bands: [2, 3]}", "has 2 numbers, but is a float"},
        {TOON "values: {toon_bands: '2,5'}", "must be a number such as 0.5"},
        {TOON "values: {metallic: 1}", "for a material to set"},
        {TOON "cull:\xc2\xa0none\nblend: add", "a no-break space"},
        {TOON "values: [", "not valid YAML"},
        {"program: &a a.frag\nqueue: *a", "aliases are not read"},
        {"program: a.frag\nblend: add", "are for surfaces"},
        {"program: loop.shader", "names itself"},
        {"program: new.shader", "new.shader: line 1: version 2 is from a newer Vela"},
        {"program: old.shader", "needs a line 'version: 1'"},
        {"program: a.txt", "is not an .effect"},
        {"modules: [vela/pbr.shader, vela/output.glsl]", "vela/output.glsl is listed twice"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        assert_false(build(b, (vela_effect_desc){.settings = cases[i][0], files}, 0));
        assert_error(b->error, b->error.code, cases[i][1]);
    }
}

static uint32_t line_of(const vela_stage_source *source, const char *words)
{
    uint32_t line = 1;
    const char *found = strstr(source->text.bytes, words);
    assert_non_null(found);
    for (const char *at = source->text.bytes; at < found; at++)
        line += *at == '\n';
    return line;
}

static void each_drivers_log_shows_the_users_lines(void **state)
{
    bench *b = *state;
    const vela_shader_file files[] = {{"lib/a.glsl", "#include \"..\\b.glsl\"\r\rIN_A"},
                                      {"b.glsl", "/* two\nlines */ IN_B;\n#include \"lib/a.glsl\""},
                                      {0}};
    assert_true(
        build(b,
              (vela_effect_desc){"blur", .files = files,
                                 .fragment = "\xef\xbb\xbf#version 330\r\nuniform float a,\r\n "
                                             "b;\r\nuniform\r\nsampler2D c; IN_FIRST;\r\n"
                                             "#include \"./lib/a.glsl\"\r\nIN_LAST"},
              0));
    const vela_stage_source *source = &b->sources[VELA_STAGE_FRAGMENT];
    const char *const places[][2] = {{"IN_FIRST", "blur.frag:5: "},
                                     {"IN_A", "lib/a.glsl:3: "},
                                     {"IN_B", "b.glsl:2: "},
                                     {"IN_LAST", "blur.frag:7: "}};
    const char *const forms[][3] = {
        {"0:1(1): warning: unused\n0:", "(12): error: no\n", "error: no"},
        {"0(", ") : error C1503: undefined variable \"x\"\r\n",
         "error C1503: undefined variable \"x\""},
        {"ERROR: 0:", ": 'x' : undeclared\n", "'x' : undeclared"}};
    for (size_t i = 0; i < VELA_COUNT_OF(places) * VELA_COUNT_OF(forms); i++) {
        const char *const *place = places[i / VELA_COUNT_OF(forms)],
                          *const *form = forms[i % VELA_COUNT_OF(forms)];
        char log[128], expected[128];
        snprintf(log, sizeof log, "%s%u%s", form[0], line_of(source, place[0]), form[1]);
        snprintf(expected, sizeof expected, "%s%s", place[1], form[2]);
        assert_false(vela_fail_with_log(b->program, source, log, &b->error));
        assert_string_equal(b->error.message, expected);
    }
}

static void the_library_wires_in_any_variant(void **state)
{
    bench *b = *state;
    static const vela_effect_name names[] = {{.builtin = "vela/pbr.shader"},
                                             {.builtin = "vela/toon.shader"},
                                             {.builtin = "vela/unlit.shader"},
                                             {.builtin = "vela/layered.shader"}};
    static const char *const named[] = {
        "CLEARCOAT", "CLEARCOAT_NORMAL_MAP", "SHEEN", "TRANSMISSION", "FOG", "NO_COVER", "GBUFFER",
        "LIT_LATER"};
    uint64_t random = 5;
    for (int i = 0; i < 300; i++) {
        uint64_t features = random_below(&random, 2 * VELA_FEATURE_TONE_MAPPED);
        if (!(features & VELA_FEATURE_NORMALS))
            features &= ~(uint64_t)VELA_FEATURE_TANGENTS;
        for (size_t name = 0; name < VELA_COUNT_OF(named); name++)
            if (random_below(&random, 2))
                features |= vela_shading_feature(&b->shading, named[name], NULL);
        if (!generate(b, names[i % 4], features))
            fail_msg("%s", b->error.message);
    }
    assert_true(generate(b, names[2], VELA_FEATURE_NORMALS));
    assert_int_equal(occurrences(&b->sources[1], " varying_"), 0);
    assert_true(generate(b, names[0], VELA_FEATURE_NORMALS | VELA_FEATURE_MATTE));
    assert_int_equal(occurrences(&b->sources[1], "= varying_"), 2); /* Its normal and place. */
}

static void programs_share_what_they_declare_alike(void **state)
{
    bench *b = *state;
    const char *vertex =
        "uniform vec3 tint; frame uniform float fog; pass uniform sampler2D depth;";
    assert_true(build(b, (vela_effect_desc){"one", vertex, ""}, 0));
    char *first = strdup(b->sources[0].text.bytes);
    uint32_t blocks = b->shading.signature.blocks.count;
    uint32_t size = vela_signature_block(&b->shading.signature, VELA_FRAME_BLOCK)->size;

    assert_true(
        build(b,
              (vela_effect_desc){"two", vertex,
                                 "pass uniform sampler2D noise; frame uniform float rain, fog;"},
              0));
    assert_int_equal(b->shading.signature.blocks.count, blocks);
    assert_int_equal(vela_signature_block(&b->shading.signature, VELA_FRAME_BLOCK)->size, size + 4);
    assert_int_equal(
        occurrences(&b->sources[1], "layout(binding = 17)\n     uniform sampler2D noise"), 1);

    assert_true(build(b, (vela_effect_desc){"one", vertex, ""}, 0));
    assert_string_equal(b->sources[0].text.bytes, first);
    free(first);
}

static void lack_of_memory_is_an_error(void **state)
{
    bench *b = *state;
    for (long left = 1;; left++) {
        b->memory.fail_at = b->memory.allocations + left;
        if (generate(b, (vela_effect_name){.builtin = "vela/toon.shader"}, VELA_FEATURE_NORMALS))
            break;
        assert_error(b->error, VELA_ERROR_MEMORY, "memory");
    }
}

int main(void)
{
#define bench_test(function) cmocka_unit_test_setup_teardown(function, start, end)
    const struct CMUnitTest tests[] = {
        bench_test(open_inputs_become_varyings_and_attributes),
        bench_test(each_fault_of_glsl_is_named),
        bench_test(each_fault_of_settings_is_named),
        bench_test(each_drivers_log_shows_the_users_lines),
        bench_test(the_library_wires_in_any_variant),
        bench_test(programs_share_what_they_declare_alike),
        bench_test(lack_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
