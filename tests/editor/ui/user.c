#include "tests/editor/ui/user.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static const char BASE[] = "#usda 1.0\n"
                           "def Xform \"Crate\" {\n"
                           "    float userProperties:health:points = 7\n"
                           "}\n"
                           "def Xform \"Lamp\" {}\n";
static const char MAIN[] = "#usda 1.0\n(\n    subLayers = [@./base.usda@]\n)\n";
/* A level triangle around the origin: (-1, 0, 1), (1, 0, 1) and (0, 0, -1). */
static const char TILE[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
    "\"nodes\":[{\"name\":\"Face\",\"mesh\":0}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\","
    "\"min\":[-1,0,-1],\"max\":[1,0,1]}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
    "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:application/octet-stream;base64,"
    "AACAvwAAAAAAAIA/AACAPwAAAAAAAIA/AAAAAAAAAAAAAIC/\"}]}";

int user_set_up(void **state)
{
    user *self = calloc(1, sizeof *self);
    void *files;
    fixture_set_up(&files);
    self->files = files;
    user_write(self, "base.usda", BASE);
    user_write(self, "main.usda", MAIN);
    user_write(self, "tile.gltf", TILE);
    *state = self;
    return 0;
}

int user_tear_down(void **state)
{
    user *self = *state;
    if (self->editor)
        vela_editor_destroy(self->editor);
    else
        vela_app_destroy(self->app);
    void *files = self->files;
    free(self);
    return fixture_tear_down(&files);
}

bool register_health(void *unused, vela_app *app, vela_error *error)
{
    (void)unused;
    static const vela_field fields[] = {{"points", VELA_FIELD_FLOAT},
                                        {"title", VELA_FIELD_TEXT, sizeof(float), 28}};
    vela_component_desc desc = {"health", 32, .fields = fields, .field_count = 2};
    return vela_component_register(vela_scene_graph(vela_app_scene(app)), &desc, error).id;
}

static void see(void *data, const char *label, vela_rect rect)
{
    user *self = data;
    assert_true(self->widget_count < MOST_WIDGETS);
    snprintf(self->widgets[self->widget_count].label, sizeof self->widgets->label, "%s", label);
    self->widgets[self->widget_count++].rect = rect;
}

void user_watch(user *self, vela_app *app, vela_gui *gui)
{
    self->app = app;
    vela_gui_observe(gui, see, self);
    /* Drawing in software is most of these tests' time. */
    vela_view *view = vela_app_view(app);
    view->samples = 1;
    view->no_shadows = view->background.enabled = view->ambient.enabled = true;
    user_wait(self, 2);
}

void user_launch(user *self)
{
    vela_editor_destroy(self->editor);
    vela_editor_desc desc = {{"Editor under test", 900, 560, !self->has_window, true, 0.1f,
                              self->files->folder, .workers = 1},
                             .prepare = register_health};
    self->editor = vela_editor_create(&desc, &self->files->error);
    assert_string_equal(self->files->error.message, "");
    assert_non_null(self->editor);
    self->has_quit = false;
    user_watch(self, self->editor->workspace.app, self->editor->gui);
    vela_document_wait(self->editor->workspace.document, NULL);
    user_wait(self, 2);
}

void user_write(user *self, const char *name, const char *text)
{
    fixture_write(self->files, name, text, strlen(text));
}

const char *user_read(user *self, const char *name)
{
    static char text[8192];
    FILE *file = fopen(fixture_path(self->files, name), "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return text;
}

vela_node user_node(const user *self, const char *path)
{
    return vela_scene_find(vela_app_scene(self->app), path);
}

void user_wait(user *self, int frames)
{
    while (frames-- && !self->has_quit) {
        vela_error error = {0};
        self->widget_count = 0;
        self->has_quit = self->editor ? !vela_editor_step(self->editor, &error)
                                      : !vela_app_step(self->app, NULL, NULL, &error);
        if (error.code || (self->editor && self->editor->failed_frames))
            fail_msg("a frame failed: %s", error.message);
    }
}

static const vela_rect *rect_of(const user *self, const char *label)
{
    for (int i = 0; i < self->widget_count; i++)
        if (!strcmp(self->widgets[i].label, label))
            return &self->widgets[i].rect;
    return NULL;
}

bool user_sees(const user *self, const char *label)
{
    return rect_of(self, label);
}

vela_vec2 user_find(user *self, const char *label)
{
    for (int i = 0; i < 150; i++) {
        const vela_rect *rect = rect_of(self, label);
        if (rect)
            return (vela_vec2){rect->x + fminf(rect->width / 2, 20), rect->y + rect->height / 2};
        user_wait(self, 1);
    }
    fail_msg("'%s' never showed", label);
    return (vela_vec2){0};
}

vela_vec2 user_point_of(const user *self, vela_vec3 place)
{
    vela_vec2 pixel;
    const vela_view *view = vela_app_view(self->app);
    assert_true(vela_camera_pixel_of(vela_app_scene(self->app), view->camera, view, place, &pixel));
    return pixel;
}

vela_vec2 user_handle(const user *self, vela_vec3 pivot, vela_vec3 axis)
{
    vela_vec2 a = user_point_of(self, pivot),
              b = user_point_of(self, vela_vec3_add(pivot, vela_vec3_scale(axis, 0.05f)));
    float share = 55 / hypotf(b.x - a.x, b.y - a.y);
    return (vela_vec2){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

static VELA_PRINTF(1, 2) void xdotool(const char *format, ...)
{
    char line[256], *words[16] = {"xdotool"}, *rest = line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (int i = 1; rest; i++)
        words[i] = strsep(&rest, " ");
    pid_t child;
    int status = -1;
    assert_int_equal(posix_spawnp(&child, *words, NULL, NULL, words, environ), 0);
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void move(user *self, vela_vec2 to)
{
    vela_input *input = vela_app_input(self->app);
    vela_vec2 from = vela_mouse_position(input);
    if (self->has_window)
        xdotool("search --name Editor.under.test windowfocus mousemove --window %%1 %d %d",
                (int)to.x, (int)to.y);
    else
        vela_input_inject_motion(input, to, (vela_vec2){to.x - from.x, to.y - from.y});
    user_wait(self, 1);
}

static void button(user *self, bool down)
{
    if (self->has_window)
        xdotool("%s 1", down ? "mousedown" : "mouseup");
    else
        vela_input_inject_mouse_button(vela_app_input(self->app), VELA_MOUSE_LEFT, down);
}

/* Both within one frame, as a quick click is when frames are slow. */
void user_click_at(user *self, vela_vec2 point)
{
    move(self, point);
    button(self, true);
    button(self, false);
    user_wait(self, 4);
}

void user_click(user *self, const char *label)
{
    user_click_at(self, user_find(self, label));
}

void user_drag(user *self, vela_vec2 from, vela_vec2 to)
{
    move(self, from);
    button(self, true);
    user_wait(self, 1);
    move(self, (vela_vec2){(from.x + to.x) / 2, (from.y + to.y) / 2});
    move(self, to);
    user_wait(self, 2);
    button(self, false);
    user_wait(self, 3);
}

void user_press(user *self, vela_key key, bool control)
{
    vela_input *input = vela_app_input(self->app);
    if (self->has_window && control) {
        xdotool("key ctrl+%c", 'a' + (key - VELA_KEY_A));
    } else if (self->has_window) {
        assert_true(key == VELA_KEY_ENTER || key == VELA_KEY_DELETE);
        xdotool("key %s", key == VELA_KEY_ENTER ? "Return" : "Delete");
    } else {
        vela_input_inject_key(input, VELA_KEY_LEFT_CONTROL, control);
        vela_input_inject_key(input, key, true);
        vela_input_inject_key(input, key, false);
        vela_input_inject_key(input, VELA_KEY_LEFT_CONTROL, false);
    }
    user_wait(self, 3);
}

void user_type(user *self, const char *text)
{
    if (self->has_window)
        xdotool("type %s", text);
    else
        vela_input_inject_text(vela_app_input(self->app), text);
    user_wait(self, self->has_window ? (int)strlen(text) : 1);
    user_press(self, VELA_KEY_ENTER, false);
}

pid_t user_start_display(void)
{
    int ends[2];
    char descriptor[16], display[16] = ":";
    assert_true(pipe(ends) == 0);
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    char *words[] = {"Xvfb",    "-displayfd", descriptor,    "-terminate", "10",
                     "-screen", "0",          "1000x600x24", NULL};
    pid_t server;
    assert_int_equal(posix_spawnp(&server, *words, NULL, NULL, words, environ), 0);
    close(ends[1]);
    for (char *at = display + 1; at < display + 8 && read(ends[0], at, 1) == 1 && *at != '\n';)
        at++;
    close(ends[0]);
    display[strcspn(display, "\n")] = 0;
    assert_true(display[1]);
    setenv("DISPLAY", display, true);
    setenv("SDL_VIDEODRIVER", "x11", true);
    return server;
}
