/* Nothing is lost of a graph, and no fault in one stops the editor. */
#include "tests/editor/ui/user.h"

#include <sys/stat.h>

#include "editor_stub/document/sheets.h"

static const char FIRST[] = "version: 1\nnodes:\n  go: {kind: on_start}\n";
static const char MINE[] = "version: 1\nnodes:\n  mine: {kind: on_start}\n";
static const char THEIRS[] = "version: 1\nnodes:\n  theirs: {kind: on_update}\n";

static void open_graph(user *self, const char *path)
{
    snprintf(self->editor->workspace.open_graph, sizeof self->editor->workspace.open_graph, "%s",
             path);
    user_wait(self, 3);
}

static void start_edited(user *self)
{
    user_write(self, "a.trigger", FIRST);
    user_launch(self);
    open_graph(self, "/a.trigger");
    assert_true(vela_document_write_sheet(self->editor->workspace.document, "/a.trigger", MINE,
                                          strlen(MINE), "Rename", NULL));
    user_find(self, "card mine");
}

static void quitting_asks_and_a_kill_is_recovered(void **state)
{
    user *self = *state;
    start_edited(self);
    user_press(self, VELA_KEY_Q, true);
    assert_true(!self->has_quit && user_sees(self, "Save all"));
    user_launch(self);
    user_click(self, "Recover them");
    assert_string_equal(user_read(self, "a.trigger"), FIRST);
    user_press(self, VELA_KEY_Q, true);
    user_click(self, "Save all");
    assert_true(self->has_quit);
    assert_string_equal(user_read(self, "a.trigger"), MINE);
}

static void their_changes_are_not_overwritten_unasked(void **state)
{
    user *self = *state;
    start_edited(self);
    vela_document *document = self->editor->workspace.document;
    user_write(self, "a.trigger", THEIRS);
    vela_error error;
    assert_false(vela_document_save_all(document, &error));
    assert_error(error, VELA_ERROR_EXISTS, "someone else");
    user_launch(self);
    document = self->editor->workspace.document;
    user_click(self, "Recover them");
    user_click(self, "Keep mine");
    assert_false(vela_document_save_all(document, NULL));
    assert_string_equal(user_read(self, "a.trigger"), THEIRS);
    assert_int_equal(chmod(fixture_path(self->files, "a.trigger"), 0444), 0);
    assert_false(vela_document_save(document, "/a.trigger", true, &error));
    assert_error(error, VELA_ERROR_IO, "read-only");
    assert_int_equal(chmod(fixture_path(self->files, "a.trigger"), 0644), 0);
    assert_true(vela_document_save(document, "/a.trigger", true, NULL));
    assert_string_equal(user_read(self, "a.trigger"), MINE);
    user_write(self, "a.trigger", THEIRS);
    open_graph(self, "/a.trigger");
    user_click(self, "Reload");
    user_find(self, "card theirs");
    assert_false(vela_document_create_sheet(document, "/A.trigger", FIRST, NULL));
    assert_false(vela_document_create_sheet(document, "/../a.trigger", FIRST, NULL));
}

static bool sees_part(const user *self, const char *part)
{
    for (int i = 0; i < self->widget_count; i++)
        if (strstr(self->widgets[i].label, part))
            return true;
    return false;
}

static void faults_are_shown_and_their_files_left_alone(void **state)
{
    user *self = *state;
    const char damaged[] = "version: 1\nnodes:\n  a: {kind: sparrow}\n";
    user_write(self, "a.trigger", damaged);
    user_write(self, "bad.glsl",
               "#pragma module fragment\nvoid bad(inout vec4 base_color) { wren(); }\n");
    user_write(self, "a.shader",
               "version: 1\ndefines: [UNLIT]\nmodules: [vela/surface.shader, bad.glsl, "
               "vela/output.glsl]\n");
    user_launch(self);
    open_graph(self, "/a.trigger");
    assert_true(sees_part(self, "sparrow"));
    assert_null(vela_document_sheet(self->editor->workspace.document, "/a.trigger").path);
    assert_string_equal(user_read(self, "a.trigger"), damaged);

    open_graph(self, "/a.shader");
    user_click(self, "card bad.glsl");
    user_wait(self, 10);
    int shown = 0;
    for (int i = 0; i < self->widget_count; i++)
        shown += strstr(self->widgets[i].label, "bad.glsl:2") != NULL;
    assert_int_equal(shown, 2); /* In the status bar, and as the node's. */
}

/* How much more red than blue the viewport shows at the origin. */
static int redness(user *self)
{
    vela_vec2 at = user_point_of(self, (vela_vec3){0});
    const vela_texture *picture = vela_app_read_pixels(self->app, NULL);
    const uint8_t *pixel = (const uint8_t *)picture->pixels +
                           4 * ((size_t)(at.y + 8) * picture->width + (size_t)at.x + 3);
    return pixel[0] - pixel[2];
}

static void an_unsaved_shader_shows_on_the_scenes_own_material(void **state)
{
    user *self = *state;
#define TINTED(color)                                                                              \
    "version: 1\ndefines: [UNLIT]\nvalues: {tint_color: " color "}\n"                              \
    "modules: [vela/wave.glsl, vela/surface.shader, vela/tint.glsl, vela/output.glsl]\n"
    const char red[] = TINTED("[1, 0, 0, 1]"), blue[] = TINTED("[0, 0, 1, 1]");
    user_write(self, "a.shader", red);
    user_write(self, "a.material", "version: 1\neffect: a.shader\n");
    user_write(self, "main.usda",
               "#usda 1.0\ndef Cube \"Box\" {\nasset vela:mesh:material = @./a.material@\n}\n");
    user_launch(self);
    assert_true(redness(self) > 100);
    vela_document *document = self->editor->workspace.document;
    assert_true(vela_document_open_sheet(document, "/a.shader", NULL) &&
                vela_document_write_sheet(document, "/a.shader", blue, strlen(blue), "Set", NULL));
    for (int frame = 0; frame < 100 && redness(self) > -100; frame++)
        user_wait(self, 1);
    assert_true(redness(self) <= -100);
    assert_string_equal(user_read(self, "a.shader"), red);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        user_test(quitting_asks_and_a_kill_is_recovered),
        user_test(their_changes_are_not_overwritten_unasked),
        user_test(an_unsaved_shader_shows_on_the_scenes_own_material),
        user_test(faults_are_shown_and_their_files_left_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
