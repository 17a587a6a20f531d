/* Effects, materials and values as files: loaded, reloaded and packed; and the cache of programs.
 */
#include <vela/cook.h>
#include <vela/effect.h>
#include <vela/loading.h>
#include <vela/project.h>

#include "tests/assets/fixture.h"
#include "tests/render/stage.h"

#include <EGL/egl.h>
#include <glob.h>
#include <stdio.h>

typedef struct project {
    stage *s;
    fixture *files;
} project;

static void write_text(const project *p, const char *name, const char *text)
{
    fixture_write(p->files, name, text, strlen(text));
}

static int start(void **state)
{
    project *p = *state = calloc(1, sizeof *p);
    assert_non_null(p);
    if (fixture_set_up((void **)&p->files) || start_stage((void **)&p->s))
        return 1;
    write_text(p, "fx/a.vert",
               "void main() { gl_Position = vela_mvp * vec4(vela_position, 1.0); }");
    write_text(
        p, "fx/a.frag",
        "#include \"../lib/Ünï code.glsl\"\nout vec4 result;\nvoid main() { result = paint(); }");
    write_text(p, "lib/Ünï code.glsl",
               "\xef\xbb\xbf// Größe\r\nuniform sampler2D dye;\r\nuniform float green, gain;\r\n"
               "frame uniform float sea_blue;\r\nvec4 paint() {\r\n"
               "return vec4(texture(dye, vec2(0.5)).r, green * gain, sea_blue, 1.0); }");
    write_text(p, "fx/a.shader", "version: 1\nvertex: a.vert\nfragment: a.frag\nvalues: {gain: 8}");
    write_text(p, "a.effect", "version: 1\nprogram: fx/a.shader\nvalues: {gain: 2}");
    write_text(p, "a.material",
               "version: 1\neffect: a.effect\nvalues: {green: 0.25}\ntextures: {dye: red.png}");
    write_text(
        p, "toon.material",
        "version: 1\neffect: vela/toon.shader\nemissive: [0, 0.5, 0]\nvalues: {toon_rim: 0}");
    write_text(p, "a.values", "version: 1\nvalues:\n  sea: {blue: 0.25}\n  spare: [true, 2]");
    fixture_write_png(p->files, "red.png", 255);
    return !vela_default_importers_register(p->s->assets, NULL) ||
           !vela_effect_importers_register(p->files->assets, NULL);
}

static int end(void **state)
{
    project *p = *state;
    int failed = end_stage((void **)&p->s) || fixture_tear_down((void **)&p->files);
    free(p);
    return failed;
}

static vela_asset load(const project *p, const char *path)
{
    vela_error error;
    vela_asset asset = vela_asset_load(p->s->assets, path, &error);
    if (!asset.id)
        fail_msg("%s", error.message);
    return asset;
}

static void show_and_check(const project *p, const char *mounted)
{
    stage *s = p->s;
    assert_true(vela_assets_mount(s->assets, mounted, NULL));
    vela_asset mesh = make_mesh(s, square());
    add_node(s, (vela_node_desc){.mesh = mesh, .material = load(p, "/a.material")});
    add_node(s, (vela_node_desc){
                    .position = {1, 0, 0}, .mesh = mesh, .material = load(p, "/toon.material")});
    assert_true(vela_renderer_use_values(s->renderer, load(p, "/a.values"), NULL));
    draw(s);
    assert_color(s, 0, 0, 1, 0.5f, 0.25f);
    assert_color(s, 1, 0, 0, 0.5f, 0);
}

static void edit_and_reload(const project *p, const char *file, const char *text, const char *path)
{
    write_text(p, file, text);
    vela_asset asset = vela_asset_find(p->s->assets, path, NULL);
    assert_true(vela_asset_reload(p->s->assets, asset, NULL));
    vela_asset_wait(p->s->assets, asset, NULL);
    draw(p->s);
    draw(p->s);
}

static void files_reload_and_faulty_ones_change_nothing(void **state)
{
    const project *p = *state;
    stage *s = p->s;
    show_and_check(p, p->files->folder);
    edit_and_reload(p, "lib/Ünï code.glsl", "vec4 paint() {\nreturn lost; }\nuniform float gain;",
                    "/a.effect");
    assert_int_equal(s->warnings--, 1);
    edit_and_reload(p, "a.material", "version: 1\nvalues: {green", "/a.material");
    edit_and_reload(p, "a.values", "version: 1\nvalues: {sea: {blue: deep}}", "/a.values");
    assert_color(s, 0, 0, 1, 0.5f, 0.25f);

    edit_and_reload(p, "a.values", "version: 1\nvalues: {sea_blue: 1}", "/a.values");
    assert_color(s, 0, 0, 1, 0.5f, 1);
    assert_int_equal(vela_renderer_value(s->renderer, "/spare", NULL, 0), 0);
    edit_and_reload(
        p, "lib/Ünï code.glsl",
        "uniform float green, gain; uniform sampler2D dye;\nvec4 paint() { return vec4(green); }",
        "/a.effect");
    assert_grey(s, 0, 0, 0.25f);
}

static void an_error_names_the_included_file(void **state)
{
    const project *p = *state;
    write_text(p, "lib/Ünï code.glsl",
               "uniform float gain, green; uniform sampler2D dye;\nvec4 paint() {\nreturn lost; }");
    assert_true(vela_assets_mount(p->s->assets, p->files->folder, NULL));
    add_node(p->s, (vela_node_desc){.mesh = make_mesh(p->s, square()),
                                    .material = load(p, "/a.material")});
    vela_error error;
    assert_false(try_to_draw(p->s, &error));
    assert_error(error, VELA_ERROR_FORMAT, "/lib/Ünï code.glsl:3: error");
}

static void faults_of_materials_and_values_are_named(void **state)
{
    const project *p = *state;
    const char *const cases[][3] = {
        {"/b.material", "colour: 1", "line 2: 'colour' is not a key"},
        {"/b.material", "base_color: [1, 2]", "a list of 3 to 4 numbers"},
        {"/b.material", "effect: red.png", "effect"},
        {"/b.material", "effect: vela/lost.shader", "line 2: no file named vela/lost.shader"},
        {"/b.material", "textures: {normal: {wrap: clamp}}", "normal needs the name of a file"},
        {"/b.material", "textures: {dye: {file: red.png, uv_set: 1}}", "'uv_set' is not a key"},
        {"/b.material", "values: {a-b: 1}", "'a-b' is not a name"},
        {"/b.values", "values: {a: {b: 1}, a_b: 2}", "would both be"},
        {"/b.values", "values: {a: {b: 1}, /a/b: 2}", "/a/b is set twice"},
        {"/b.values", "values: {a: []}", "a has no numbers"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        char text[128];
        snprintf(text, sizeof text, "version: 1\n%s", cases[i][1]);
        write_text(p, cases[i][0] + 1, text);
        fixture_reopen(p->files, NULL);
        assert_true(vela_effect_importers_register(p->files->assets, NULL));
        assert_false(vela_asset_load(p->files->assets, cases[i][0], &p->files->error).id);
        assert_error(p->files->error, p->files->error.code, cases[i][2]);
    }
}

static void a_pack_needs_no_sources(void **state)
{
    const project *p = *state;
    char pack[256];
    snprintf(pack, sizeof pack, "%s", fixture_path(p->files, ".out/game.pack"));
    if (!vela_cook(p->files->assets, &(vela_cook_desc){pack}, NULL, &p->files->error))
        fail_msg("%s", p->files->error.message);
    assert_int_equal(remove(fixture_path(p->files, "lib/Ünï code.glsl")), 0);
    show_and_check(p, pack);
}

static void *load_function(const char *name)
{
    return (void *)eglGetProcAddress(name);
}

static vela_render_statistics draw_afresh(const project *p, const char *cache)
{
    stage *s = p->s;
    vela_renderer_destroy(s->renderer);
    s->renderer =
        vela_renderer_create(&(vela_renderer_desc){s->scene, load_function,
                                                   .shader_cache = fixture_path(p->files, cache)},
                             NULL);
    assert_non_null(s->renderer);
    draw(s);
    assert_color(s, 0, 0, 1, 0, 0);
    return vela_renderer_statistics(s->renderer);
}

static void programs_come_from_the_disk_unless_it_is_damaged(void **state)
{
    const project *p = *state;
    int formats = 0;
    ((void (*)(unsigned, int *))load_function("glGetIntegerv"))(
        0x87FE /* GL_NUM_PROGRAM_BINARY_FORMATS */, &formats);
    show(p->s, square(), unlit(1, 0, 0, 1));
    assert_int_equal(draw_afresh(p, "a.values").compiled_programs, 1); /* It is no folder. */
    assert_int_equal(draw_afresh(p, "cache/programs").compiled_programs, 1);
    assert_int_equal(draw_afresh(p, "cache/programs").cached_programs, formats > 0);
    if (!formats)
        skip();

    glob_t found;
    assert_int_equal(glob(fixture_path(p->files, "cache/programs/*"), 0, NULL, &found), 0);
    FILE *file = fopen(found.gl_pathv[0], "r+");
    assert_true(file && !fseek(file, 100, SEEK_SET) && fputs("damage", file) > 0 && !fclose(file));
    globfree(&found);
    assert_int_equal(draw_afresh(p, "cache/programs").compiled_programs, 1);
    assert_int_equal(draw_afresh(p, "cache/programs").compiled_programs, 0);
}

int main(void)
{
#define project_test(function) cmocka_unit_test_setup_teardown(function, start, end)
    const struct CMUnitTest tests[] = {
        project_test(files_reload_and_faulty_ones_change_nothing),
        project_test(an_error_names_the_included_file),
        project_test(faults_of_materials_and_values_are_named),
        project_test(a_pack_needs_no_sources),
        project_test(programs_come_from_the_disk_unless_it_is_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
