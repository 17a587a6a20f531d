/* An avenue under a low sun, with a lamp that casts shadows too, and a ball that casts none. */
#include "examples/pipelines/show.h"

static bool add_lights(vela_scene *scene, vela_error *error)
{
    vela_light sun = {VELA_LIGHT_DIRECTIONAL, {1, 0.9f, 0.8f}, 3};
    vela_light lamp = {VELA_LIGHT_POINT, {1, 0.4f, 0.1f}, 25, 12, .shadow = VELA_SHADOW_ON};
    vela_quat slant = vela_quat_look((vela_vec3){1, -0.6f, 0.4f}, (vela_vec3){0, 1, 0});
    return vela_node_create(scene, &(vela_node_desc){.rotation = slant, .light = &sun}, error).id &&
           vela_node_create(scene, &(vela_node_desc){.position = {1.2f, 1.6f, -1}, .light = &lamp},
                            error)
               .id;
}

static bool set_up(vela_app *app, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_scene *scene = vela_app_scene(app);
    vela_app_view(app)->ambient = (vela_optional_color){true, {0.08f, 0.11f, 0.18f}};
    vela_node_desc ground = {.mesh = vela_mesh_plane(assets, 400, 400, error)};
    vela_node_desc pillar = {.mesh = vela_mesh_cylinder(assets, 0.25f, 3, error)};
    vela_node_desc ring = {.position = {0, 0.6f, 1},
                           .mesh = vela_mesh_torus(assets, 0.7f, 0.15f, error)};
    vela_node_desc ball = {.position = {-1, 0.4f, -3},
                           .mesh = vela_mesh_sphere(assets, 0.4f, error)};
    bool ok = ground.mesh.id && pillar.mesh.id && ring.mesh.id && ball.mesh.id &&
              vela_node_create(scene, &ground, error).id &&
              vela_node_create(scene, &ring, error).id;
    for (int row = 0; ok && row < 50; row++)
        for (int side = -1; ok && side <= 1; side += 2) {
            pillar.position = (vela_vec3){3 * (float)side, 1.5f, 2 - 3 * (float)row};
            ok = vela_node_create(scene, &pillar, error).id;
        }
    vela_node_desc camera = {.position = {-1, 2.5f, 6.5f}, .camera = &(vela_camera){0}};
    camera.rotation = vela_quat_look((vela_vec3){0.12f, -0.28f, -1}, (vela_vec3){0, 1, 0});
    ok = ok && vela_node_create(scene, &camera, error).id;
    vela_node ghost = ok ? vela_node_create(scene, &ball, error) : (vela_node){0};
    return ghost.id &&
           vela_node_set_shadowing(scene, ghost, (vela_shadowing){.receives = true}, error) &&
           add_lights(scene, error);
}

int main(int argc, char **argv)
{
    return show(set_up, argc > 1 ? argv[1] : NULL);
}
