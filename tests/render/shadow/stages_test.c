/* What a stage can say of the surfaces that it draws, which shadows and G-buffers are made of. */
#include <vela/effect.h>
#include <vela/loading.h>
#include <vela/pipeline.h>
#include <vela/project.h>

#include "tests/assets/fixture.h"
#include "tests/render/stage.h"

#define FLOW(resources, stages)                                                                    \
    "version: 1\nresources: {z: {format: depth32f}" resources "}\n"                                \
    "flows: [{name: main, stages: [" stages "]}]"

static fixture *files;

static int start(void **state)
{
    if (fixture_set_up((void **)&files) || start_stage(state))
        return 1;
    return !vela_assets_mount(((stage *)*state)->assets, files->folder, NULL);
}

static int end(void **state)
{
    return end_stage(state) | fixture_tear_down((void **)&files);
}

static void write_text(const char *name, const char *text)
{
    fixture_write(files, name, text, strlen(text));
}

static vela_asset load(stage *s, const char *text, vela_error *error)
{
    static int count;
    char path[32];
    snprintf(path, sizeof path, "/%d.pipeline", count++);
    write_text(path + 1, text);
    return vela_asset_load(s->assets, path, error);
}

static void use(stage *s, const char *text)
{
    vela_error error = {0};
    vela_asset pipeline = load(s, text, &error);
    if (!pipeline.id)
        fail_msg("%s", error.message);
    must(use_pipeline, pipeline);
    draw(s);
}

static void add_square(stage *s, vela_vec3 position, vela_material material)
{
    add_node(s, (vela_node_desc){.position = position,
                                 .mesh = make_mesh(s, square()),
                                 .material = make_material(s, material)});
}

/* Red, unless the stage defines SPLIT: it is then green, and gives a number too. */
static vela_material splitting(stage *s)
{
    const vela_shader_file modules[] = {
        {"split.glsl",
         "#pragma module fragment !SPLIT\n"
         "void red(out vec4 fragment_color) { fragment_color = vec4(1, 0, 0, 1); }\n"
         "#pragma module fragment SPLIT\n"
         "void both(out vec4 fragment_color, out uvec4 fragment_color1)\n"
         "{ fragment_color = vec4(0, 1, 0, 1); fragment_color1 = uvec4(4000000001u); }"},
        {"split.shader", "version: 1\nmodules: [vela/vertices.glsl, split.glsl]"},
        {0}};
    vela_material material = matte(1);
    material.effect = vela_effect_create(
        s->assets, &(vela_effect_desc){.settings = "program: split.shader", .files = modules},
        NULL);
    assert_true(material.effect.id);
    return material;
}

static void surfaces_are_shared_out_by_what_they_support(void **state)
{
    stage *s = *state;
    add_square(s, (vela_vec3){-1, 0, 0}, splitting(s));
    add_square(s, (vela_vec3){1, 0, 0}, unlit(0, 0, 1, 1));
    use(s, FLOW(", ids: {format: r32ui, lifetime: persistent}",
                "{name: a, queue: /solid, defines: [SPLIT], only: supports SPLIT, color: [picture, "
                "{resource: ids, clear: 7}]},"
                "{name: b, queue: /solid, except: supports SPLIT, color: picture}"));
    assert_color(s, -1, 0, 0, 1, 0);
    assert_color(s, 1, 0, 0, 0, 1);
    static uint32_t ids[SIDE][SIDE][4];
    must(read_resource, "ids", ids, sizeof ids);
    assert_int_equal(ids[SIDE / 2][SIDE / 4][0], 4000000001u);
    assert_int_equal(ids[SIDE / 2][3 * SIDE / 4][0], 7);

    use(s, FLOW("", "{name: a, queue: /solid, only: not UNLIT and not MASK, color: picture}"));
    assert_color(s, -1, 0, 1, 0, 0);
    assert_color(s, 1, 0, 0, 0, 0);
}

static void depth_can_be_laid_first_and_compared(void **state)
{
    stage *s = *state;
    add_square(s, (vela_vec3){0, 0, 1}, unlit(1, 0, 0, 1));
    add_square(s, (vela_vec3){0.5f, 0, 0}, unlit(0, 1, 0, 1));
#define AFTER_DEPTH(keys)                                                                          \
    FLOW("", "{name: a, queue: /solid, depth: z}, {name: b, color: picture, " keys "}")
    use(s, AFTER_DEPTH("queue: /solid, depth: z, depth_test: equal, depth_write: false"));
    assert_color(s, 0.25f, 0, 1, 0, 0);
    assert_color(s, 0.75f, 0, 0, 1, 0);
    use(s, AFTER_DEPTH("queue: /solid, depth: z, depth_test: farther, depth_write: false"));
    assert_color(s, 0.25f, 0, 0, 1, 0);
    assert_color(s, 0.75f, 0, 0, 0, 0);

    write_text("near.frag", "uniform sampler2DShadow z;\nin vec2 uv;\nout vec4 color;\n"
                            "void main() { color = vec4(texture(z, vec3(uv, 0.9905))); }");
    use(s, AFTER_DEPTH("program: near.frag, reads: z"));
    assert_grey(s, 0, 0, 0);
    assert_grey(s, 0.75f, 0, 1);
}

static void a_file_extends_another_in_its_own_folder(void **state)
{
    stage *s = *state;
    write_text("base/paint.frag",
               "out vec4 color;\nvoid main() {\n#ifdef GIVEN\ncolor = vec4(0, 1, 0, 1);\n"
               "#else\ncolor = vec4(1, 0, 0, 1);\n#endif\n}");
    write_text(
        "base/base.pipeline",
        FLOW("", "{name: a, depth: z, when: early}, {name: b, program: paint.frag, color: picture, "
                 "reads: [{resource: z, define: GIVEN}]}") "\nswitches: {early: true}");
    use(s, "version: 1\nextends: base/base.pipeline");
    assert_color(s, 0, 0, 0, 1, 0);
    use(s, "version: 1\nextends: base/base.pipeline\nswitches: {early: false}");
    assert_color(s, 0, 0, 1, 0, 0);
}

static void faults_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"version: 1\nextends: loop.pipeline", "extends itself"},
        {"version: 1\nextends: lost.pipeline", "lost.pipeline"},
        {FLOW("", "{name: a, queue: /solid, color: picture, only: A or B}"), "not a selection"},
        {FLOW("", "{name: a, queue: /solid, color: picture, defines: [A=1]}"), "list of names"},
        {FLOW("", "{name: a, color: picture, only: A}"), "among the surfaces"},
        {FLOW("", "{name: a, queue: /solid, from: sun, depth: z}"), "must be square"},
        {FLOW(", m: {square: 600}", "{name: a, color: picture}"), "power of two"},
        {FLOW(", t: {}", "{name: w, color: t, when: not a}, {name: x, color: t, when: not "
                         "h}, {name: y, color: t, when: i},"
                         "{name: r, program: sky, reads: t, color: picture},"
                         "{name: s, color: picture, when: b and c and d and e and f and "
                         "g}") "\nswitches: {a: false, b: true, c: true, d: true, e: "
                               "true, f: true, g: true, h: false, i: true}",
         "when a and h and not i"},
    };
    write_text("loop.pipeline", cases[0][0]);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        vela_error error = {0};
        assert_false(load(*state, cases[i][0], &error).id);
        assert_error(error, error.code, cases[i][1]);
    }
    ((stage *)*state)->warnings = 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(surfaces_are_shared_out_by_what_they_support, start, end),
        cmocka_unit_test_setup_teardown(depth_can_be_laid_first_and_compared, start, end),
        cmocka_unit_test_setup_teardown(a_file_extends_another_in_its_own_folder, start, end),
        cmocka_unit_test_setup_teardown(faults_are_named, start, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
