/* A second context paints a portrait, on a thread of its own, while the first draws a turning box.
 * The box is grey until the portrait arrives. Given OUT.png, it writes that frame and ends. */
#include <stdio.h>
#include <vela/vela.h>

/* On the bake's thread, with a scene and assets that are the bake's alone. */
static bool pose(const vela_bake_stage *stage, void *user, vela_error *error)
{
    (void)user;
    vela_material gold = vela_material_default();
    gold.base_color = (vela_vec4){1, 0.7f, 0.25f, 1};
    gold.metallic = 1;
    gold.roughness = 0.3f;
    vela_node_desc ring = {.mesh = vela_mesh_torus(stage->assets, 2, 0.8f, error),
                           .material = vela_material_create(stage->assets, &gold, error),
                           .rotation = vela_quat_axis_angle((vela_vec3){1, 0, 0}, 0.7f)};
    stage->view->background = (vela_optional_color){true, {0.02f, 0.05f, 0.2f}};
    return !error->code && vela_node_create(stage->scene, &ring, error).id;
}

static void turn(const vela_frame *frame, void *user)
{
    vela_node_rotate(frame->scene, *(vela_node *)user, (vela_vec3){0, 1, 0}, frame->dt / 2);
}

static bool write_result(vela_app *app, vela_asset portrait, const char *path, vela_error *error)
{
    vela_renderer *renderer = vela_app_renderer(app);
    int frames = 0;
    for (; vela_renderer_bake_state(renderer, portrait) == VELA_LOADING; frames++)
        if (!vela_app_step(app, NULL, NULL, error))
            return false;
    if (!vela_renderer_wait_for_bake(renderer, portrait, error))
        return false;
    printf("on %s after %d frames\n", vela_renderer_residence(renderer, portrait), frames);
    const vela_texture *picture = vela_app_read_pixels(app, error);
    return picture && vela_texture_write_png(picture, path, error);
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    vela_app *app = vela_app_create(&(vela_app_desc){"Bake", .headless = argc > 1}, &error);
    if (!app)
        return vela_error_print(&error);

    vela_bake_desc bake = {.width = 512, .height = 512, .prepare = pose};
    vela_asset portrait = vela_renderer_bake(vela_app_renderer(app), &bake, &error);
    if (portrait.id)
        printf("baking on %s\n", vela_renderer_residence(vela_app_renderer(app), portrait));

    vela_assets *assets = vela_app_assets(app);
    vela_material canvas = vela_material_default();
    canvas.slots[VELA_SLOT_BASE_COLOR].texture = portrait;
    vela_node_desc desc = {.mesh = vela_mesh_box(assets, 1, 1, 1, &error),
                           .material = vela_material_create(assets, &canvas, &error)};
    vela_node box = vela_node_create(vela_app_scene(app), &desc, &error);

    bool ok = !error.code && (argc > 1 ? write_result(app, portrait, argv[1], &error)
                                       : vela_app_run(app, turn, &box, &error));
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
