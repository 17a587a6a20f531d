/* The default sky follows a sun that rises and sets. Space swaps it for a panorama made here. */
#include "examples/view/yard.h"

#include <math.h>

enum {
    HEIGHT = 128,
    WIDTH = 2 * HEIGHT,
};

typedef struct weather {
    vela_node sun;
    vela_asset aurora;
} weather;

static void set_up(vela_app *app, void *user, vela_error *error)
{
    static vela_vec4 texels[HEIGHT][WIDTH];
    weather *w = user;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            float off = ((float)y - 50 - 6 * sinf((float)x * 10 * VELA_PI / WIDTH)) / 6;
            float glow = expf(-off * off);
            texels[y][x] = (vela_vec4){0.01f + 0.1f * glow, 0.02f + glow, 0.06f + 0.4f * glow, 1};
        }
    vela_texture panorama = {WIDTH, HEIGHT, VELA_PIXELS_RGBA32F, texels};
    w->aurora = vela_texture_create(vela_app_assets(app), &panorama, error);
    vela_light light = {VELA_LIGHT_DIRECTIONAL, {1, 0.75f, 0.5f}, 2};
    w->sun = vela_node_create(vela_app_scene(app), &(vela_node_desc){.light = &light}, error);
}

static void update(const vela_frame *frame, void *user)
{
    const weather *w = user;
    vela_view *view = vela_app_view(frame->app);
    if (vela_key_pressed(frame->input, VELA_KEY_SPACE))
        view->sky = view->sky.id ? (vela_asset){0} : w->aurora;
    float hour = 0.1f + 0.15f * (float)frame->time;
    vela_vec3 shining = {-0.35f, -sinf(hour), cosf(hour)};
    vela_node_set_rotation(frame->scene, w->sun, vela_quat_look(shining, (vela_vec3){0, 1, 0}));
}

int main(int argc, char **argv)
{
    return show_yard(set_up, update, &(weather){0}, argc > 1 ? argv[1] : NULL);
}
