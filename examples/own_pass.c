/* A hand-written pass draws the black bars of a film with OpenGL of its own. */
#include "examples/pipelines/show.h"

/* A game would use its OpenGL loader. These few are spelled out, so that this needs none. */
enum {
    GL_SCISSOR_TEST = 0x0C11,
    GL_COLOR = 0x1800,
};

static bool draw_bars(const vela_pass_context *pass, void *user, vela_error *error)
{
    (void)user, (void)error;
    void (*enable)(unsigned) = pass->load_function("glEnable");
    void (*scissor)(int, int, int, int) = pass->load_function("glScissor");
    void (*clear)(unsigned, int, const float *) = pass->load_function("glClearBufferfv");

    int width = (int)pass->width, height = (int)pass->height, bar = height / 8;
    enable(GL_SCISSOR_TEST);
    for (int top = 0; top < 2; top++) {
        scissor(0, top * (height - bar), width, bar);
        clear(GL_COLOR, 0, (const float[]){0, 0, 0, 1});
    }
    return true;
}

static bool set_up(vela_app *app, vela_error *error)
{
    vela_pass_desc bars = {.name = "bars", .run = draw_bars, .colors = {{"picture"}}};
    vela_node_desc ball = {.mesh = vela_mesh_sphere(vela_app_assets(app), 1, error)};
    return ball.mesh.id && vela_node_create(vela_app_scene(app), &ball, error).id &&
           vela_renderer_add_pass(vela_app_renderer(app), &bars, (vela_place){.after = "resolve"},
                                  error);
}

int main(int argc, char **argv)
{
    return show(set_up, argc > 1 ? argv[1] : NULL);
}
