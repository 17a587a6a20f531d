/* Each kind of graph is edited in a window, with the X server's own mouse and keyboard events. */
#include "tests/editor/ui/user.h"

#include <signal.h>
#include <sys/wait.h>

#include "editor_stub/document/sheets.h"

static void create(user *self, const char *name)
{
    self->has_window = true;
    user_launch(self);
    vela_vec2 bar = user_find(self, "bottom splitter");
    user_drag(self, bar, (vela_vec2){bar.x, bar.y + 150});
    user_click(self, "Graphs");
    user_click(self, "New graph");
    user_type(self, name);
}

static void add(user *self, const char *sought)
{
    user_click(self, "Add a node");
    user_type(self, sought);
    user_click(self, "Arrange");
}

static bool holds(const user *self, const char *part)
{
    return strstr(vela_document_sheet_at(self->editor->workspace.document, 0).text, part);
}

static void save_and_reopen(user *self, const char *path)
{
    char *text = strdup(vela_document_sheet_at(self->editor->workspace.document, 0).text);
    user_press(self, VELA_KEY_S, true);
    user_press(self, VELA_KEY_Q, true);
    assert_true(self->has_quit);
    assert_string_equal(user_read(self, path + 1), text);
    free(text);
    user_launch(self);
    snprintf(self->editor->workspace.open_graph, sizeof self->editor->workspace.open_graph, "%s",
             path);
}

static void a_trigger_graph_is_made_wired_undone_and_saved(void **state)
{
    user *self = *state;
    create(self, "a.trigger");
    add(self, "delay");
    user_drag(self, user_find(self, "on_start out next"), user_find(self, "delay in in"));
    assert_true(holds(self, "then: {next: delay"));
    vela_vec2 label = user_find(self, "seconds");
    user_click_at(self, (vela_vec2){label.x + 120, label.y});
    user_type(self, "7");
    vela_vec2 card = user_find(self, "card delay");
    user_drag(self, card, (vela_vec2){card.x, card.y + 40});
    assert_near(user_find(self, "card delay").y, card.y + 40);
    user_press(self, VELA_KEY_DELETE, false);
    assert_false(holds(self, "delay"));
    user_press(self, VELA_KEY_Z, true);
    user_press(self, VELA_KEY_Z, true);
    assert_near(user_find(self, "card delay").y, card.y);
    user_press(self, VELA_KEY_Y, true);
    save_and_reopen(self, "/a.trigger");
    user_find(self, "card delay");
    assert_true(holds(self, "seconds: 7") && holds(self, "then: {next: delay"));
}

/* Waits until the middle of the preview has so much more red than blue. */
static void await_redness(user *self, int least, int most)
{
    for (int i = 0, redness; i < 30; i++) {
        vela_vec2 at = user_find(self, "Preview");
        for (int widget = 0; widget < self->widget_count; widget++)
            if (!strcmp(self->widgets[widget].label, "Preview"))
                at.x = self->widgets[widget].rect.x + self->widgets[widget].rect.width / 2;
        const vela_texture *picture = vela_app_read_pixels(self->app, NULL);
        const uint8_t *pixel =
            (const uint8_t *)picture->pixels + 4 * ((size_t)at.y * picture->width + (size_t)at.x);
        if ((redness = pixel[0] - pixel[2]) >= least && redness <= most)
            return;
        user_wait(self, 1);
    }
    fail_msg("the preview never had a redness of %d to %d", least, most);
}

static void a_shader_graph_is_made_previewed_and_saved(void **state)
{
    user *self = *state;
    create(self, "a.shader");
    add(self, "tint");
    await_redness(self, 40, 255);
    user_click(self, "tint_color 0");
    user_type(self, "0");
    await_redness(self, -255, -20);
    vela_vec2 pin = user_find(self, "vela/tint.glsl in base_color");
    user_drag(self, pin, (vela_vec2){pin.x, pin.y - 60});
    assert_true(holds(self, "wires: {base_color: 0}"));
    user_drag(self, user_find(self, "vela/surface.shader out base_color"),
              user_find(self, "vela/tint.glsl in base_color"));
    assert_false(holds(self, "wires"));
    save_and_reopen(self, "/a.shader");
    await_redness(self, -255, -20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {user_test(a_trigger_graph_is_made_wired_undone_and_saved),
                                       user_test(a_shader_graph_is_made_previewed_and_saved)};
    pid_t server = user_start_display();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    return failed;
}
