/* A pipeline and its effects depend on each other, and are saved one at a time, in any order. */
#include <vela/effect.h>
#include <vela/loading.h>
#include <vela/pipeline.h>
#include <vela/project.h>

#include "tests/assets/fixture.h"
#include "tests/render/stage.h"

#define PIPELINE(keys) "version: 1\nextends: forward\n" keys
#define POST(reads)                                                                                \
    "stages: [{name: mine, after: resolve, program: post.frag, color: picture, reads: " reads "}]"
#define SWIZZLE(name, order)                                                                       \
    "uniform sampler2D " name ";\nin vec2 uv;\nout vec4 color;\n"                                  \
    "void main() { color = texture(" name ", uv)." order "; }"
#define EFFECT(keys) "version: 1\nvertex: a.vert\nfragment: a.frag\n" keys
#define PAINT(rgb) "out vec4 color;\nvoid main() { color = vec4(" rgb ", 1.0); }"
#define LENS "pass uniform sampler2D behind;\n" PAINT("0.0, 1.0, texture(behind, vec2(0.5)).r")
#define GLASS(reads)                                                                               \
    "queues: {/glass: {}}\nstages: [{name: glass, after: resolve, queue: /glass, color: "          \
    "picture" reads "}]"

typedef struct project {
    stage *s;
    fixture *files;
} project;

static void write_text(const project *p, const char *path, const char *text)
{
    fixture_write(p->files, path + 1, text, strlen(text));
}

/* A red square. */
static int start(void **state)
{
    project *p = *state = calloc(1, sizeof *p);
    assert_non_null(p);
    if (fixture_set_up((void **)&p->files) || start_stage((void **)&p->s))
        return 1;
    stage *s = p->s;
    write_text(p, "/a.vert", "void main() { gl_Position = vela_mvp * vec4(vela_position, 1.0); }");
    write_text(p, "/a.frag", PAINT("1.0, 0.0, 0.0"));
    write_text(p, "/a.effect", EFFECT(""));
    write_text(p, "/a.material", "version: 1\neffect: a.effect");
    write_text(p, "/post.frag", SWIZZLE("old", "rgba"));
    write_text(p, "/a.pipeline", PIPELINE(POST("{old: picture}")));
    assert_true(vela_assets_mount(s->assets, p->files->folder, NULL));
    must(use_pipeline, vela_asset_load(s->assets, "/a.pipeline", NULL));
    add_node(s, (vela_node_desc){.mesh = make_mesh(s, square()),
                                 .material = vela_asset_load(s->assets, "/a.material", NULL)});
    draw(s);
    assert_color(s, 0, 0, 1, 0, 0);
    return 0;
}

static int end(void **state)
{
    project *p = *state;
    int failed = end_stage((void **)&p->s) || fixture_tear_down((void **)&p->files);
    free(p);
    return failed;
}

/* Saves an asset's file, and expects so many messages from the frames that follow. */
static void save(const project *p, const char *path, const char *text, int messages)
{
    write_text(p, path, text);
    vela_asset asset = vela_asset_find(p->s->assets, path, NULL);
    assert_true(vela_asset_reload(p->s->assets, asset, NULL));
    assert_true(vela_asset_wait(p->s->assets, asset, NULL));
    for (int frame = 0; frame < 3; frame++)
        draw(p->s);
    assert_int_equal(p->s->warnings, messages);
    p->s->warnings = 0;
}

static void a_read_is_renamed_in_either_file_first(void **state)
{
    const project *p = *state;
    save(p, "/post.frag", SWIZZLE("next", "grba"), 1);
    assert_color(p->s, 0, 0, 1, 0, 0);
    save(p, "/a.pipeline", PIPELINE(POST("{next: picture}")), 0);
    assert_color(p->s, 0, 0, 0, 1, 0);

    save(p, "/a.pipeline", PIPELINE(POST("{last: picture}")), 1);
    assert_color(p->s, 0, 0, 0, 1, 0);
    save(p, "/post.frag", SWIZZLE("last", "gbra"), 0);
    assert_color(p->s, 0, 0, 0, 0, 1);
}

static void a_refused_pipeline_takes_no_program_with_it(void **state)
{
    const project *p = *state;
    save(p, "/post.frag", SWIZZLE("next", "grba"), 1);
    save(p, "/a.pipeline",
         PIPELINE(POST("{next: picture}") "\nflows: [{name: late, before: display, stages: "
                                          "[{name: lost, queue: /lost, color: picture}]}]"),
         1);
    assert_color(p->s, 0, 0, 1, 0, 0);
}

static void a_pipeline_that_cannot_be_bound_is_refused(void **state)
{
    const project *p = *state;
    save(p, "/post.frag", SWIZZLE("old", "grba"), 0);
    save(p, "/a.pipeline",
         PIPELINE("resources: {given: {lifetime: imported, size: [4, 4]}}\n" POST("{old: given}")),
         1);
    assert_color(p->s, 0, 0, 0, 1, 0);
    save(p, "/a.pipeline", PIPELINE(""), 0);
    assert_color(p->s, 0, 0, 1, 0, 0);
}

#define SAMPLE_LIGHT(order)                                                                        \
    "#ifdef MULTISAMPLED\nuniform sampler2DMS light;\n#else\nuniform sampler2D light;\n#endif\n"   \
    "out vec4 color;\nvoid main() { color = texelFetch(light, ivec2(gl_FragCoord.xy), 0)." order   \
    "; }"

static void a_program_with_a_variant_for_other_samples_reloads(void **state)
{
    const project *p = *state;
    save(p, "/post.frag", SAMPLE_LIGHT("grba"), 1);
    save(p, "/a.pipeline", PIPELINE(POST("light")), 0);
    p->s->view.samples = 4;
    draw(p->s);
    save(p, "/post.frag", SAMPLE_LIGHT("gbra"), 0);
    assert_color(p->s, 0, 0, 0, 0, 1);
}

#define MADE(keys)                                                                                 \
    "resources: {made: {size: [4, 4], lifetime: persistent" keys "}}\n"                            \
    "flows: [{name: make, run: once, before: main, stages: "                                       \
    "[{name: fill, color: {resource: made, load: clear, clear: [0, 1, 0, 1]}}]}]"

static void a_material_shows_a_resource_that_comes_back(void **state)
{
    const project *p = *state;
    stage *s = p->s;
    save(p, "/a.pipeline", PIPELINE(MADE("")), 0);
    vela_material screen = unlit(1, 1, 1, 1);
    screen.slots[VELA_SLOT_BASE_COLOR].texture =
        vela_renderer_resource_texture(s->renderer, "made", NULL);
    vela_node_translate(s->scene, show(s, square(), screen), (vela_vec3){0, 0, 1});
    const char *const others[] = {PIPELINE(""), PIPELINE(MADE(", cube: true"))};
    for (size_t i = 0; i < VELA_COUNT_OF(others); i++) {
        save(p, "/a.pipeline", others[i], 0);
        assert_grey(s, 0, 0, 0);
        save(p, "/a.pipeline", PIPELINE(MADE("")), 0);
        assert_color(s, 0, 0, 0, 1, 0);
    }
}

static void a_stage_appears_once_its_program_is_mended(void **state)
{
    const project *p = *state;
    write_text(p, "/new.frag", PAINT("lost"));
    save(p, "/a.pipeline",
         PIPELINE("stages: [{name: new, after: resolve, program: new.frag, color: picture}]"), 1);
    assert_color(p->s, 0, 0, 1, 0, 0);
    save(p, "/new.frag", PAINT("0.0, 0.0, 1.0"), 0);
    assert_color(p->s, 0, 0, 0, 0, 1);
}

static void a_surface_waits_for_its_queue_and_its_read(void **state)
{
    const project *p = *state;
    write_text(p, "/a.frag", LENS);
    save(p, "/a.effect", EFFECT(""), 1);
    save(p, "/a.effect", EFFECT("queue: /glass"), 1);
    save(p, "/a.pipeline", PIPELINE(GLASS("")), 1);
    assert_color(p->s, 0, 0, 1, 0, 0);
    save(p, "/a.pipeline", PIPELINE(GLASS(", reads: {behind: picture}")), 0);
    assert_color(p->s, 0, 0, 0, 1, 0);

    save(p, "/a.pipeline", PIPELINE(GLASS("")), 1);
    assert_color(p->s, 0, 0, 1, 0, 1);
}

static void a_material_may_be_given_an_effect_that_has_no_queue(void **state)
{
    const project *p = *state;
    write_text(p, "/b.effect", EFFECT("queue: /lost"));
    save(p, "/a.material", "version: 1\neffect: b.effect", 1);
    assert_color(p->s, 0, 0, 1, 0, 0);
}

int main(void)
{
#define project_test(function) cmocka_unit_test_setup_teardown(function, start, end)
    const struct CMUnitTest tests[] = {
        project_test(a_read_is_renamed_in_either_file_first),
        project_test(a_refused_pipeline_takes_no_program_with_it),
        project_test(a_pipeline_that_cannot_be_bound_is_refused),
        project_test(a_program_with_a_variant_for_other_samples_reloads),
        project_test(a_material_shows_a_resource_that_comes_back),
        project_test(a_stage_appears_once_its_program_is_mended),
        project_test(a_surface_waits_for_its_queue_and_its_read),
        project_test(a_material_may_be_given_an_effect_that_has_no_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
