/* A second context paints a portrait and then carves marble, on a thread of its own, while the
 * first draws. Each is grey until it arrives. Given OUT.png, it writes the frame that has both, and
 * ends. */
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

/* A box that shows what is being baked. */
static vela_asset exhibit(vela_app *app, vela_bake_desc bake, vela_node parent, float x,
                          vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_asset texture = vela_renderer_bake(vela_app_renderer(app), &bake, error);
    if (!texture.id)
        return texture;
    printf("baking on %s\n", vela_renderer_residence(vela_app_renderer(app), texture));
    vela_material material = vela_material_default();
    material.slots[VELA_SLOT_BASE_COLOR].texture = texture;
    vela_node_desc box = {.parent = parent,
                          .position = {x, 0, 0},
                          .mesh = vela_mesh_box(assets, 1, 1, 1, error),
                          .material = vela_material_create(assets, &material, error)};
    vela_node_create(vela_app_scene(app), &box, error);
    return texture;
}

static bool draw_until_baked(vela_app *app, vela_asset texture, vela_error *error)
{
    while (vela_renderer_bake_state(vela_app_renderer(app), texture) == VELA_LOADING)
        if (!vela_app_step(app, NULL, NULL, error))
            return false;
    return vela_renderer_wait_for_bake(vela_app_renderer(app), texture, error);
}

static bool write_picture(vela_app *app, const char *path, vela_error *error)
{
    const vela_texture *picture = vela_app_read_pixels(app, error);
    return picture && vela_texture_write_png(picture, path, error);
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    vela_app *app =
        vela_app_create(&(vela_app_desc){"Bake", .headless = argc > 1, .assets = FOLDER}, &error);
    if (!app)
        return vela_error_print(&error);

    vela_node table = vela_node_create(vela_app_scene(app), &(vela_node_desc){0}, &error);
    vela_bake_desc painting = {.width = 512, .height = 512, .prepare = pose};
    vela_bake_desc carving = {
        .pipeline = "/marble.pipeline", .flow = "generate", .resource = "marble"};
    vela_asset portrait = exhibit(app, painting, table, -0.7f, &error);
    vela_asset marble = exhibit(app, carving, table, 0.7f, &error);

    bool ok = !error.code && (argc > 1 ? draw_until_baked(app, portrait, &error) &&
                                             draw_until_baked(app, marble, &error) &&
                                             write_picture(app, argv[1], &error)
                                       : vela_app_run(app, turn, &table, &error));
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
