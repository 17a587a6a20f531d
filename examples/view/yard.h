/* What these examples share: a yard to look at, in a window or, given OUT.png, for one frame. */
#ifndef EXAMPLES_VIEW_YARD_H
#define EXAMPLES_VIEW_YARD_H

#include <vela/vela.h>

static vela_node put(vela_app *app, vela_asset mesh, vela_material material, vela_vec3 position,
                     vela_error *error)
{
    vela_node_desc desc = {.position = position,
                           .mesh = mesh,
                           .material =
                               vela_material_create(vela_app_assets(app), &material, error)};
    return vela_node_create(vela_app_scene(app), &desc, error);
}

static vela_node add_camera(vela_app *app, vela_camera camera, vela_vec3 position, vela_vec3 target,
                            vela_error *error)
{
    vela_quat rotation = vela_quat_look(vela_vec3_subtract(target, position), (vela_vec3){0, 1, 0});
    vela_node_desc desc = {.position = position, .rotation = rotation, .camera = &camera};
    return vela_node_create(vela_app_scene(app), &desc, error);
}

/* Five balls, from a mirror to clay. */
static void build_yard(vela_app *app, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){0.2f, 0.2f, 0.22f, 1};
    put(app, vela_mesh_cylinder(assets, 4, 0.2f, error), material, (vela_vec3){0, -0.1f, 0}, error);
    vela_asset ball = vela_mesh_sphere(assets, 0.5f, error);
    for (int i = 0; i < 5; i++) {
        material.base_color =
            i < 3 ? (vela_vec4){1, 0.85f, 0.6f, 1} : (vela_vec4){0.7f, 0.1f, 0.08f, 1};
        material.metallic = (float)(i < 3);
        material.roughness = (float[]){0, 0.25f, 0.5f, 0.15f, 1}[i];
        put(app, ball, material, (vela_vec3){1.2f * (float)(i - 2), 0.5f, 0}, error);
    }
    add_camera(app, (vela_camera){vela_radians(36)}, (vela_vec3){0, 1.5f, 6}, (vela_vec3){0, 1, 0},
               error);
}

typedef void set_up_function(vela_app *app, void *user, vela_error *error);

static int show_yard(set_up_function *set_up, vela_update_function *update, void *user,
                     const char *png)
{
    vela_error error = {0};
    vela_app *app = vela_app_create(&(vela_app_desc){.headless = png}, &error);
    if (!app)
        return vela_error_print(&error);
    build_yard(app, &error);
    set_up(app, user, &error);
    const vela_texture *picture;
    if (!error.code && !png)
        vela_app_run(app, update, user, &error);
    else if (!error.code && vela_app_step(app, update, user, &error) &&
             (picture = vela_app_read_pixels(app, &error)))
        vela_texture_write_png(picture, png, &error);
    vela_app_destroy(app);
    return error.code ? vela_error_print(&error) : 0;
}

#endif
