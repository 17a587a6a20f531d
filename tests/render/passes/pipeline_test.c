/* Draws with pipelines that are edited, loaded and reloaded. */
#include <vela/pipeline.h>

#include "tests/render/stage.h"

#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <unistd.h>
#include <vela/executor.h>
#include <vela/loading.h>

#define gl(name, NAME) ((PFNGL##NAME##PROC)eglGetProcAddress("gl" #name))

static const vela_place at_end = {.within = "post"};

static vela_pass_desc filling(const char *name, const char *resource, vela_vec4 color)
{
    return (vela_pass_desc){name, .colors = {{resource, VELA_LOAD_CLEAR, .clear = color}}};
}

static vela_pass_desc copying(const char *name, const char *from, const char *to)
{
    return (vela_pass_desc){name, VELA_PASS_COPY, .reads = {{from}}, .writes = {{to}}};
}

static void add(stage *s, vela_pass_desc pass, vela_place place)
{
    must(add_pass, &pass, place);
}

static void declare(stage *s, vela_resource_desc resource)
{
    must(add_resource, &resource);
}

/* Writes the file the first time, and then replaces and reloads it. */
static vela_asset save(stage *s, const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && !fclose(file));
    vela_error error;
    vela_asset asset = vela_asset_load_file(s->assets, path, &error);
    if (!asset.id)
        fail_msg("%s", error.message);
    assert_true(vela_asset_reload(s->assets, asset, NULL));
    vela_asset_wait(s->assets, asset, NULL);
    unlink(path);
    return asset;
}

static void passes_are_added_moved_and_removed(void **state)
{
    stage *s = *state;
    show(s, square(), unlit(0, 0, 1, 1));
    add(s, filling("red", "picture", (vela_vec4){1, 0, 0, 1}), at_end);
    add(s, filling("green", "picture", (vela_vec4){0, 1, 0, 1}), (vela_place){.after = "red"});
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
    must(move_pass, "green", (vela_place){.before = "red"});
    draw(s);
    assert_color(s, 0, 0, 1, 0, 0);
    must(remove_pass, "red");
    must(remove_pass, "green");

    vela_pass_desc orphan = copying("orphan", "light", "nowhere");
    must_fail(VELA_ERROR_NOT_FOUND, "'nowhere'", add_pass, &orphan, at_end);
    must_fail(VELA_ERROR_NOT_FOUND, "reads 'light'", remove_pass, "main");
    must_fail(VELA_ERROR_CYCLE, "later flow", move_pass, "post", (vela_place){.before = "main"});
    must_fail(VELA_ERROR_NOT_FOUND, "'red'", remove_pass, "red");
    must_fail(VELA_ERROR_NOT_FOUND, "/decals", add_pass,
              &((vela_pass_desc){"d", .queue = "/decals"}), (vela_place){.after = "solid"});
    draw(s);
    assert_color(s, 0, 0, 0, 0, 1);
    must(remove_pass, "solid");
    draw(s);
    assert_color(s, 0, 0, 0, 0, 0);
}

/* Leaves a mess behind, which later passes must not notice. */
static bool paint_left(const vela_pass_context *context, void *user, vela_error *error)
{
    stage *s = user;
    assert_false(vela_renderer_remove_pass(s->renderer, "mine", error));
    assert_int_equal(context->camera.id, s->view.camera.id);
    gl(Enable, ENABLE)(GL_SCISSOR_TEST);
    gl(Scissor, SCISSOR)(0, 0, (GLsizei)context->width / 2, (GLsizei)context->height);
    gl(ClearBufferfv, CLEARBUFFERFV)(GL_COLOR, 0, (float[]){1, 0, 0, 1});
    gl(ColorMask, COLORMASK)(0, 0, 0, 0);
    gl(BindBuffer, BINDBUFFER)(GL_DRAW_INDIRECT_BUFFER, 0);
    gl(BindBuffersBase, BINDBUFFERSBASE)(GL_SHADER_STORAGE_BUFFER, 0, 8, NULL);
    gl(BindBuffersBase, BINDBUFFERSBASE)(GL_UNIFORM_BUFFER, 0, 8, NULL);
    gl(BindFramebuffer, BINDFRAMEBUFFER)(GL_FRAMEBUFFER, 0);
    return true;
}

static bool refuse(const vela_pass_context *context, void *user, vela_error *error)
{
    (void)context, (void)user;
    return vela_error_set(error, VELA_ERROR_IO, "not today");
}

static void a_pass_issues_its_own_opengl(void **state)
{
    stage *s = *state;
    show(s, square(), unlit(0, 0, 1, 1));
    add(s, (vela_pass_desc){"mine", .run = paint_left, .user = s}, (vela_place){.before = "solid"});
    draw(s);
    assert_color(s, -1.5f, 0, 1, 0, 0);
    assert_color(s, 0.5f, 0, 0, 0, 1);
    assert_color(s, 1.5f, 0, 0, 0, 0);

    vela_error error;
    add(s, (vela_pass_desc){"bad", VELA_PASS_COMPUTE, .always = true, .run = refuse}, at_end);
    assert_false(try_to_draw(s, &error));
    assert_error(error, VELA_ERROR_IO, "pass 'bad': not today");
    must(remove_pass, "bad");
    draw(s);
}

static void resources_carry_over_between_frames(void **state)
{
    stage *s = *state;
    declare(s, (vela_resource_desc){"last", .lifetime = VELA_PERSISTENT});
    declare(s, (vela_resource_desc){"held"});
    add(s, copying("hold", "picture", "held"), at_end);
    add(s, copying("remember", "held", "last"), at_end);
    add(s, copying("show", "last", "picture"), (vela_place){.after = "hold"});
    for (int frame = 0; frame < 4; frame++) {
        s->view.background.color.x = 0.25f * (float)(frame + 1);
        s->view.samples = frame % 2 ? 4 : 1; /* Which binds the plan again. */
        draw(s);
        assert_color(s, 0, 0, 0.25f * (float)frame, 0, 0);
    }
}

static void a_texture_of_the_game_is_imported(void **state)
{
    stage *s = *state;
    GLuint texture;
    gl(CreateTextures, CREATETEXTURES)(GL_TEXTURE_2D, 1, &texture);
    gl(TextureStorage2D, TEXTURESTORAGE2D)(texture, 1, GL_RGBA16F, 2, 2);
    gl(ClearTexImage, CLEARTEXIMAGE)(texture, 0, GL_RGBA, GL_FLOAT, (float[]){0, 0.5f, 0, 1});
    declare(s, (vela_resource_desc){"video", VELA_FORMAT_RGBA16F, VELA_IMPORTED, 2, 2});
    declare(s, (vela_resource_desc){"wide", VELA_FORMAT_RGBA16F, VELA_IMPORTED, 4, 2});
    add(s, copying("show", "video", "picture"), at_end);
    vela_error error;
    assert_false(try_to_draw(s, &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "'video' is imported");
    must_fail(VELA_ERROR_ARGUMENT, "'wide' declares", import, "wide", texture);
    must(import, "video", texture);
    draw(s);
    assert_color(s, 0, 0, 0, 0.5f, 0);
    must(use_builtin_pipeline, "forward");
    draw(s);
    assert_true(gl(IsTexture, ISTEXTURE)(texture));
    gl(DeleteTextures, DELETETEXTURES)(1, &texture);
}

static bool count_run(const vela_pass_context *context, void *user, vela_error *error)
{
    (void)error;
    uint32_t *runs = user;
    ++*runs;
    gl(NamedBufferSubData, NAMEDBUFFERSUBDATA)(context->writes[0], 0, sizeof *runs, runs);
    return true;
}

static void flows_run_at_their_cadence(void **state)
{
    stage *s = *state;
    static const char *const flows[] = {"camera", "frame", "once", "request"};
    static const char *const passes[] = {"c", "f", "o", "r"};
    uint32_t runs[4] = {0}, seen = 0;
    for (vela_cadence i = 0; i <= VELA_ON_REQUEST; i++) {
        declare(s, (vela_resource_desc){flows[i], VELA_FORMAT_BUFFER, VELA_PERSISTENT, .bytes = 4});
        must(add_flow, flows[i], i, (vela_place){.before = "display"});
        add(s,
            (vela_pass_desc){passes[i], VELA_PASS_COMPUTE, .run = count_run, .user = &runs[i],
                             .writes = {{flows[i]}}},
            (vela_place){.within = flows[i]});
    }
    must(run_flow, "request");
    must_fail(VELA_ERROR_NOT_FOUND, "'frame'", run_flow, "frame");
    add_node(s, (vela_node_desc){.camera = &(vela_camera){.viewport = {0, 0, 0.2f, 0.2f}}});
    for (int frame = 0; frame < 3; frame++) {
        s->view.width = SIDE - (uint32_t)frame;
        draw(s);
    }
    assert_memory_equal(runs, ((uint32_t[]){6, 3, 1, 1}), sizeof runs);
    must(read_resource, "camera", &seen, sizeof seen);
    assert_int_equal(seen, 6);
    must_fail(VELA_ERROR_ARGUMENT, "needs 4 bytes", read_resource, "camera", &seen, 2);
    must_fail(VELA_ERROR_NOT_FOUND, "persistent", read_resource, "light", &seen, 4);
}

typedef struct diary {
    char text[64];
    vela_listener victim;
} diary;

static void note(const vela_render_event *event, void *user)
{
    diary *d = user;
    d->text[strlen(d->text)] = "[()]"[event->kind];
}

static void meddle(const vela_render_event *event, void *user)
{
    diary *d = user;
    assert_true(vela_renderer_off(event->renderer, d->victim));
    assert_true(vela_renderer_once(event->renderer, VELA_FRAME_END, note, d, NULL).id);
}

static void add_flow_late(const vela_render_event *event, void *user)
{
    stage *s = user;
    assert_ptr_equal(event->renderer, s->renderer);
    must(add_flow, "late", VELA_EACH_FRAME, (vela_place){0});
    add(s, filling("red", "picture", (vela_vec4){1, 0, 0, 1}), (vela_place){.within = "late"});
}

static void events_come_in_order(void **state)
{
    stage *s = *state;
    diary d = {0};
    vela_renderer_once(s->renderer, VELA_FRAME_END, meddle, &d, NULL);
    for (vela_render_event_kind kind = 0; kind <= VELA_FRAME_END; kind++)
        d.victim = vela_renderer_on(s->renderer, kind, note, &d, NULL);
    draw(s);
    add_node(s, (vela_node_desc){.camera = &(vela_camera){.viewport = {0, 0, 0.2f, 0.2f}}});
    draw(s);
    vela_renderer_once(s->renderer, VELA_FRAME_BEGIN, add_flow_late, s, NULL);
    draw(s);
    assert_string_equal(d.text, "[()[()()][()()");
    assert_color(s, 0, 0, 1, 0, 0);
    assert_false(vela_renderer_off(s->renderer, d.victim));
}

#define FILLED_WITH(color)                                                                         \
    "version: 1\nextends: forward\nswitches: {fill: true}\nstages:\n"                              \
    "- {name: fill, when: fill and not low, after: resolve, color: {resource: picture, "           \
    "clear: " color "}}\n"

static void a_file_reloads_and_keeps_its_last_good_version(void **state)
{
    stage *s = *state;
    char path[64];
    snprintf(path, sizeof path, "/tmp/vela-test-%d.pipeline", getpid());
    must(set_tier, VELA_TIER_HIGH);
    must(use_pipeline, save(s, path, FILLED_WITH("[1, 0, 0, 1]")));
    add(s, (vela_pass_desc){"mine", .run = paint_left, .user = s, .colors = {{"picture"}}}, at_end);
    must(remove_pass, "solid");
    show(s, square(), unlit(1, 1, 1, 1));
    save(s, path, FILLED_WITH("[0, 1, 0, 1]"));
    draw(s);
    assert_color(s, 1, 0, 0, 1, 0);
    assert_color(s, -1, 0, 1, 0, 0);

    save(s, path, FILLED_WITH("[0, 0, 1, 1]") "- {name: x, after: fill, copy: {from: y, to: z}}");
    draw(s);
    assert_color(s, 1, 0, 0, 1, 0);
    save(s, path, FILLED_WITH("[0, 0, 1, 1]") "- {name: x, after: sky, program: missing}");
    draw(s);
    draw(s);
    assert_color(s, 1, 0, 0, 1, 0);
    assert_int_equal(s->warnings, 1);
    s->warnings = 0;

    must(set_switch, "fill", false);
    save(s, path, FILLED_WITH("[0, 0, 1, 1]"));
    draw(s);
    assert_color(s, 0.5f, 0, 0, 0, 0);
    must(set_switch, "fill", true);
    draw(s);
    assert_color(s, 0.5f, 0, 0, 0, 1);
    must(set_tier, VELA_TIER_LOW);
    draw(s);
    assert_color(s, 0.5f, 0, 0, 0, 0);
}

static void passes_are_timed(void **state)
{
    stage *s = *state;
    vela_pass_time times[4];
    s->view.samples = 4;
    draw(s);
    assert_int_equal(vela_renderer_pass_times(s->renderer, times, 1), 3);
    assert_true(times[0].seconds < 0);
    s->view.time_passes = true;
    for (int frame = 0; frame < 6; frame++)
        draw(s);
    vela_renderer_finish(s->renderer);
    assert_int_equal(vela_renderer_pass_times(s->renderer, times, 4), 3);
    assert_string_equal(times[2].flow, "post");
    assert_string_equal(times[2].pass, "resolve");
    assert_true(times[2].seconds > 0 && times[2].seconds < 10);
}

static void APIENTRY note_group(GLenum source, GLenum type, GLuint id, GLenum severity,
                                GLsizei length, const GLchar *message, const void *user)
{
    (void)source, (void)id, (void)severity, (void)length;
    char *text = (char *)user;
    size_t used = strlen(text);
    snprintf(text + used, 128 - used, type == GL_DEBUG_TYPE_PUSH_GROUP ? "(%s" : ")", message);
}

static void passes_have_debug_groups(void **state)
{
    stage *s = *state;
    char text[128] = "";
    s->view.samples = 4;
    draw(s);
    gl(DebugMessageCallback, DEBUGMESSAGECALLBACK)(note_group, text);
    gl(DebugMessageControl, DEBUGMESSAGECONTROL)(GL_DEBUG_SOURCE_APPLICATION, GL_DONT_CARE,
                                                 GL_DONT_CARE, 0, NULL, GL_TRUE);
    draw(s);
    assert_string_equal(text, "(main(solid)(blend))(post(resolve))");
}

static void a_failed_allocation_changes_nothing(void **state)
{
    stage *s = *state;
    vela_pass_desc red = filling("red", "picture", (vela_vec4){1, 0, 0, 1});
    vela_error error = {0};
    draw(s);
    for (long step = 1;; step += 7) {
        s->memory.fail_at = s->memory.allocations + step;
        bool added = vela_renderer_add_pass(s->renderer, &red, at_end, &error);
        bool drawn = added && try_to_draw(s, &error);
        assert_true(drawn || error.code == VELA_ERROR_MEMORY);
        s->memory.fail_at = 0;
        draw(s);
        assert_color(s, 0, 0, added, 0, 0);
        if (drawn)
            break;
        if (added)
            must(remove_pass, "red");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(passes_are_added_moved_and_removed),
        picture_test(a_pass_issues_its_own_opengl),
        picture_test(resources_carry_over_between_frames),
        picture_test(a_texture_of_the_game_is_imported),
        picture_test(flows_run_at_their_cadence),
        picture_test(events_come_in_order),
        picture_test(a_file_reloads_and_keeps_its_last_good_version),
        picture_test(passes_are_timed),
        picture_test(passes_have_debug_groups),
        picture_test(a_failed_allocation_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
