/* Work on a second context, beside the frames. */
#include <sched.h>
#include <vela/executor.h>
#include <vela/lane.h>
#include <vela/path.h>
#include <vela/project.h>
#include <vela/shapes.h>

#include "tests/assets/fixture.h"
#include "tests/render/stage.h"

typedef struct order {
    vela_vec3 color;
    atomic_bool held, begun;
    vela_jobs *jobs;
    bool was_on_its_lane;
} order;

static bool paint(const vela_bake_stage *oven, void *user, vela_error *error)
{
    order *o = user;
    o->begun = true;
    while (o->held)
        sched_yield();
    o->was_on_its_lane =
        o->jobs && vela_lane_is_current(vela_lane_find(o->jobs, "gpu0-background"));
    oven->view->background = (vela_optional_color){true, o->color};
    oven->view->tone_mapping = VELA_TONE_MAPPING_NONE;
    oven->view->samples = 1;
    return o->color.x >= 0 || vela_fail(error, VELA_ERROR_ARGUMENT, "no such paint");
}

static vela_asset bake(stage *s, order *o, vela_asset texture, vela_error *error)
{
    vela_bake_desc desc = {"/gpu0/background", .width = 8, .height = 8,
                           .prepare = paint,   .user = o,  .texture = texture};
    return vela_renderer_bake(s->renderer, &desc, error);
}

static void show_texture(stage *s, vela_asset texture)
{
    vela_material material = unlit(1, 1, 1, 1);
    material.slots[VELA_SLOT_BASE_COLOR].texture = texture;
    show(s, square(), material);
}

static void draw_until_baked(stage *s, vela_asset texture)
{
    while (vela_renderer_bake_state(s->renderer, texture) == VELA_LOADING)
        draw(s);
}

static void frames_go_on_while_a_texture_bakes(void **state)
{
    stage *s = *state;
    order o = {{0, 0.5f, 1}, .held = true, .jobs = s->jobs};
    vela_error error;
    vela_asset texture = bake(s, &o, (vela_asset){0}, NULL);
    show_texture(s, texture);
    while (!o.begun)
        draw(s);
    draw(s);
    assert_grey(s, 0, 0, 0.216f);
    assert_string_equal(vela_renderer_residence(s->renderer, texture), "/gpu0/background");
    assert_false(bake(s, &o, texture, &error).id);
    assert_error(error, VELA_ERROR_EXISTS, "/gpu0/background");

    o.held = false;
    draw_until_baked(s, texture);
    assert_true(o.was_on_its_lane);
    assert_color(s, 0, 0, 0, 0.5f, 1);
    assert_string_equal(vela_renderer_residence(s->renderer, texture), "/gpu0/main");

    o.color = (vela_vec3){1, 0, 0};
    assert_int_equal(bake(s, &o, texture, NULL).id, texture.id);
    assert_true(vela_renderer_wait_for_bake(s->renderer, texture, NULL));
    assert_string_equal(vela_renderer_residence(s->renderer, texture), "/cpu");
    draw(s);
    assert_color(s, 0, 0, 1, 0, 0);
}

static void a_failed_bake_is_logged_once_and_leaves_the_texture(void **state)
{
    stage *s = *state;
    vela_error error;
    vela_asset texture = make_texture(s, 1, 1, (uint8_t[]){0, 255, 0, 255});
    order o = {{-1, 0, 0}};
    show_texture(s, texture);
    assert_false(vela_renderer_wait_for_bake(s->renderer, texture, &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "no bake");
    assert_true(bake(s, &o, texture, NULL).id);
    draw_until_baked(s, texture);
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
    assert_int_equal(vela_renderer_bake_state(s->renderer, texture), VELA_FAILED);
    assert_false(vela_renderer_wait_for_bake(s->renderer, texture, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "/gpu0/background: job 'bake': no such paint");
    assert_int_equal(s->warnings--, 1);

    assert_false(bake(s, &o, make_mesh(s, square()), &error).id);
    assert_error(error, VELA_ERROR_HANDLE, "not a texture");
    assert_false(vela_renderer_bake(s->renderer, NULL, &error).id);
    assert_error(error, VELA_ERROR_ARGUMENT, "a bake needs");
    vela_bake_desc astray = {"/gpu0/main", .width = 1, .height = 1};
    assert_false(vela_renderer_bake(s->renderer, &astray, &error).id);
    assert_error(error, VELA_ERROR_NOT_FOUND, "/gpu0/background");
}

static void a_bake_that_nobody_wants_is_dropped(void **state)
{
    stage *s = *state;
    order first = {.held = true}, second = {0};
    static order last; /* It is still under way when the renderer is destroyed. */
    vela_asset kept = bake(s, &first, (vela_asset){0}, NULL);
    vela_asset dropped = bake(s, &second, (vela_asset){0}, NULL);
    assert_true(vela_asset_unload(s->assets, dropped, NULL));
    draw(s);
    first.held = false;
    draw_until_baked(s, dropped);
    assert_true(vela_renderer_wait_for_bake(s->renderer, kept, NULL));
    assert_false(second.begun);
    assert_true(bake(s, &last, kept, NULL).id);
}

static void a_bake_short_of_memory_fails_cleanly(void **state)
{
    stage *s = *state;
    order o = {{1, 1, 1}};
    for (long fail_at = 1, done = false; !done; fail_at += 1 + fail_at / 3) {
        vela_error error = {0};
        s->memory.fail_at = s->memory.allocations + fail_at;
        vela_asset texture = bake(s, &o, (vela_asset){0}, &error);
        done = texture.id && vela_renderer_wait_for_bake(s->renderer, texture, &error);
        assert_int_equal(error.code, done ? VELA_OK : VELA_ERROR_MEMORY);
    }
}

static bool show_file(const vela_bake_stage *oven, void *user, vela_error *error)
{
    vela_material material = unlit(1, 1, 1, 1);
    material.slots[VELA_SLOT_BASE_COLOR].texture = vela_asset_load(oven->assets, user, error);
    oven->view->tone_mapping = VELA_TONE_MAPPING_NONE;
    vela_node_desc ball = {.mesh = vela_mesh_sphere(oven->assets, 3, error),
                           .material = vela_material_create(oven->assets, &material, error)};
    return !error->code && vela_node_create(oven->scene, &ball, error).id;
}

static void a_file_sets_the_tier_and_the_queues_as_it_reloads(void **state)
{
    stage *s = *state;
    fixture *files;
    fixture_set_up((void **)&files);
    fixture_write_png(files, "red.png", 255);
    const char *low = "version: 1\ndevices: [{tier: low, queues: [{name: oven}]}]";
    fixture_write(files, "game.executors", low, strlen(low));
    assert_true(vela_assets_mount(s->assets, files->folder, NULL) &&
                vela_default_importers_register(s->assets, NULL));
    vela_asset file = vela_asset_load(s->assets, "/game.executors", NULL);
    assert_false(vela_renderer_use_executor_file(s->renderer, make_mesh(s, square()), NULL));
    assert_true(vela_renderer_use_executor_file(s->renderer, file, NULL));

    vela_bake_desc desc = {"/gpu0/oven", .width = 8, .height = 8, .prepare = show_file,
                           .user = "/red.png"};
    vela_asset texture = vela_renderer_bake(s->renderer, &desc, NULL);
    show_texture(s, texture);
    /* The square's edge lies within a pixel, which is grey only if it has several samples. */
    vela_node_translate(s->scene, show(s, square(), unlit(1, 1, 1, 1)), (vela_vec3){2.55f, 0, 0});
    s->view.samples = 0;
    draw_until_baked(s, texture);
    assert_color(s, 0, 0, 1, 0, 0);
    assert_grey(s, 1.55f, 0, 1);

    const char *const versions[] = {"version: 1\ndevices: [{tier: high}]", "devices: ["};
    for (int broken = 0; broken < 2; broken++) {
        fixture_write(files, "game.executors", versions[broken], strlen(versions[broken]));
        assert_true(vela_asset_reload(s->assets, file, NULL));
        assert_int_equal(vela_asset_wait(s->assets, file, NULL), !broken);
        draw(s);
        assert_int_equal(vela_renderer_tier(s->renderer), VELA_TIER_HIGH);
        assert_grey(s, 1.55f, 0, 0.5f);
    }
    assert_false(
        vela_graph_find(vela_renderer_executors(s->renderer, NULL), (vela_vertex){0}, "/gpu0/oven")
            .id);
    fixture_tear_down((void **)&files);
}

static void a_flow_of_a_pipeline_file_runs_on_another_queue(void **state)
{
    stage *s = *state;
    fixture *files;
    fixture_set_up((void **)&files);
    const char *text =
        "version: 1\n"
        "resources:\n"
        "  linear: {format: rgba16f, lifetime: persistent, size: [4, 2]}\n"
        "  encoded: {format: srgb8_alpha8, lifetime: persistent, size: [4, 2]}\n"
        "  idle: {format: rgba8, lifetime: persistent, size: [4, 2]}\n"
        "flows:\n"
        "  - name: fill\n"
        "    run: on_request\n"
        "    stages:\n"
        "      - {name: a, compute: fill.comp, writes: linear}\n"
        "      - {name: b, color: {resource: encoded, load: clear, clear: [0.25, 0.5, 1, 1]}}\n";
    const char *program =
        "layout(local_size_x = 1) in;\n"
        "layout(rgba16f) writeonly uniform image2D linear;\n"
        "void main() { imageStore(linear, ivec2(gl_GlobalInvocationID), vec4(0.25, 0.5, 1, 1)); }";
    fixture_write(files, "fill.comp", program, strlen(program));
    fixture_write(files, "fill.pipeline", text, strlen(text));
    assert_true(vela_assets_mount(s->assets, files->folder, NULL));
    const char *const cases[][4] = {{"/fill.pipeline", "fill", "linear"},
                                    {"/fill.pipeline", "fill", "encoded"},
                                    {"/fill.pipeline", "fill", "idle", "does not write 'idle'"},
                                    {"/fill.pipeline", "fill", "lineal", "lineal"},
                                    {"/fill.pipeline", "fell", "linear", "fell"},
                                    {"/fell.pipeline", "fill", "linear", "fell.pipeline"}};
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_error error = {0};
        vela_bake_desc desc = {NULL, cases[i][0], cases[i][1], cases[i][2]};
        vela_asset texture = vela_renderer_bake(s->renderer, &desc, NULL);
        bool baked = vela_renderer_wait_for_bake(s->renderer, texture, &error);
        if (cases[i][3] ? baked || !strstr(error.message, cases[i][3]) : !baked)
            fail_msg("case %zu: %s", i, error.message);
        if (baked) {
            show_texture(s, texture);
            draw(s);
            assert_color(s, 0, 0, 0.25f, 0.5f, 1);
            vela_node_destroy(
                s->scene, vela_vertex_last_child(vela_scene_graph(s->scene), (vela_node){0}), NULL);
        }
    }
    fixture_tear_down((void **)&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(frames_go_on_while_a_texture_bakes),
        picture_test(a_flow_of_a_pipeline_file_runs_on_another_queue),
        picture_test(a_failed_bake_is_logged_once_and_leaves_the_texture),
        picture_test(a_bake_that_nobody_wants_is_dropped),
        picture_test(a_bake_short_of_memory_fails_cleanly),
        picture_test(a_file_sets_the_tier_and_the_queues_as_it_reloads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
