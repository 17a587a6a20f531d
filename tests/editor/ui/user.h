/* Works the panels as a user would, finding widgets by their labels. */
#ifndef VELA_TESTS_EDITOR_UI_USER_H
#define VELA_TESTS_EDITOR_UI_USER_H

#include "tests/assets/fixture.h"

#include <sys/types.h>
#include <vela/vela.h>

#include "editor_stub/shell/editor.h"

enum {
    MOST_WIDGETS = 400
};

typedef struct user {
    fixture *files;
    vela_editor *editor; /* Or NULL, for an app with an overlay. */
    vela_app *app;
    bool has_window; /* Its events then come from the X server, and are otherwise injected. */
    bool has_quit;
    struct {
        char label[128];
        vela_rect rect;
    } widgets[MOST_WIDGETS];
    int widget_count;
} user;

/* A project: /main.usda over /base.usda, which has a lamp and a crate; and a model, /tile.gltf. */
int user_set_up(void **state);
int user_tear_down(void **state);
#define user_test(test) cmocka_unit_test_setup_teardown(test, user_set_up, user_tear_down)

/* Starts an X server of the test's own, and makes it the display. The caller ends it. */
pid_t user_start_display(void);

/* Registers "health", with the fields "points" and "title". */
bool register_health(void *unused, vela_app *app, vela_error *error);
/* Closes any editor, as a crash would, and starts one. */
void user_launch(user *self);
void user_watch(user *self, vela_app *app, vela_gui *gui);
void user_write(user *self, const char *name, const char *text);
/* Lasts until the next call. */
const char *user_read(user *self, const char *name);
vela_node user_node(const user *self, const char *path);

void user_wait(user *self, int frames);
bool user_sees(const user *self, const char *label);
/* Waits for the widget. The point is near its left, where the first of several numbers is. */
vela_vec2 user_find(user *self, const char *label);
/* Where a place of the world shows; and a point on the handle that leaves `pivot` along `axis`. */
vela_vec2 user_point_of(const user *self, vela_vec3 place);
vela_vec2 user_handle(const user *self, vela_vec3 pivot, vela_vec3 axis);
void user_click_at(user *self, vela_vec2 point);
void user_click(user *self, const char *label);
void user_drag(user *self, vela_vec2 from, vela_vec2 to);
void user_press(user *self, vela_key key, bool control);
/* Into the field that has the keys, followed by Enter. */
void user_type(user *self, const char *text);

#endif
