/* Four cameras: the main one, a monitor's, a map in a corner, and an overlay of fixed design. */
#include "examples/view/yard.h"

enum {
    OVERLAY = 2 /* A layer, which only the camera that names it sees. */
};

static void set_up(vela_app *app, void *user, vela_error *error)
{
    (void)user;
    vela_assets *assets = vela_app_assets(app);
    vela_scene *scene = vela_app_scene(app);
    vela_material screen = vela_material_default(), paint = vela_material_default();
    screen.unlit = paint.unlit = true;

    vela_asset feed = vela_texture_create_target(assets, 384, 216, error);
    add_camera(app, (vela_camera){.target = feed}, (vela_vec3){3.8f, 1, 1.4f},
               (vela_vec3){0, 0.2f, 0}, error);
    screen.slots[VELA_SLOT_BASE_COLOR].texture = feed;
    put(app, vela_mesh_box(assets, 2.56f, 1.44f, 0.05f, error), screen, (vela_vec3){-1, 2, -2},
        error);

    vela_camera map = {.orthographic_height = 8.4f,
                       .priority = 1,
                       .clear = VELA_CLEAR_COLOR,
                       .clear_color = {0.01f, 0.02f, 0.05f},
                       .viewport = {0.78f, 0.04f, 0.2f, 0.35f}};
    add_camera(app, map, (vela_vec3){0, 20, 2}, (vela_vec3){0}, error);

    /* Its units are those of a 640 by 360 design, whatever the window's size. */
    vela_camera overlay = {.layers = OVERLAY,
                           .priority = 2,
                           .clear = VELA_CLEAR_DEPTH,
                           .design_size = {640, 360},
                           .no_post = true};
    vela_node eye = vela_node_create(scene, &(vela_node_desc){.camera = &overlay}, error);
    paint.base_color = (vela_vec4){0.1f, 1, 0.3f, 0.8f};
    paint.alpha_mode = VELA_ALPHA_BLEND;
    vela_node bar = put(app, vela_mesh_box(assets, 200, 12, 1, error), paint,
                        (vela_vec3){-200, -160, 0}, error);
    if (eye.id && bar.id)
        vela_node_set_layers(scene, bar, OVERLAY, error);
}

int main(int argc, char **argv)
{
    return show_yard(set_up, NULL, NULL, argc > 1 ? argv[1] : NULL);
}
