/* A terrain, with trees stood on its gentler slopes. */
#include "examples/pipelines/show.h"
#include "examples/terrain/landscape.h"

static bool set_up(vela_app *app, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_scene *scene = vela_app_scene(app);
    vela_node land = add_landscape(app, 1025, error);
    vela_node_desc tree = {.mesh = vela_mesh_cone(assets, 1.5f, 7, error),
                           .material = make_soil(assets, (vela_vec3){0.02f, 0.07f, 0.02f}, error)};
    for (int i = 0; i < 8000 && !error->code; i++) {
        vela_vec3 place = {1000 * lattice(i, 0) - 500, 0, 1000 * lattice(i, 1) - 500};
        vela_ground ground;
        if (vela_terrain_ground(scene, land, place, &ground) && ground.normal.y > 0.85f &&
            ground.point.y < 45) {
            tree.position = vela_vec3_add(ground.point, (vela_vec3){0, 3, 0});
            vela_node_create(scene, &tree, error);
        }
    }
    vela_node_desc camera = {.position = {60, vela_terrain_height(scene, land, 60, 400) + 70, 400},
                             .rotation = vela_quat_axis_angle((vela_vec3){1, 0, 0}, -0.25f),
                             .camera = &(vela_camera){0}};
    return !error->code && vela_node_create(scene, &camera, error).id;
}

int main(int argc, char **argv)
{
    return show(set_up, argc > 1 ? argv[1] : NULL);
}
