/* A village in which no two meshes are the same, so that none can be instanced. Marking it static
 * merges its 1,800 parts into a few chunks. */
#include <stdlib.h>
#include <vela/batching.h>

#include "examples/pipelines/show.h"

enum {
    SIDE = 30
};

static float between(float low, float high)
{
    return low + (high - low) * (float)(rand() % 1000) / 1000;
}

static vela_asset paint(vela_assets *assets, vela_vec4 color, vela_error *error)
{
    vela_material material = vela_material_default();
    material.base_color = color;
    return vela_material_create(assets, &material, error);
}

static bool set_up(vela_app *app, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_scene *scene = vela_app_scene(app);
    vela_asset plaster = paint(assets, (vela_vec4){0.7f, 0.62f, 0.5f, 1}, error);
    vela_asset tiles = paint(assets, (vela_vec4){0.45f, 0.1f, 0.05f, 1}, error);
    vela_node_desc ground = {.mesh = vela_mesh_plane(assets, 6 * SIDE, 6 * SIDE, error),
                             .material = paint(assets, (vela_vec4){0.12f, 0.2f, 0.06f, 1}, error)};
    vela_node village = vela_node_create(scene, &ground, error);
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            float width = between(2, 3.5f), height = between(2, 6), peak = between(1.5f, 3);
            vela_node_desc house = {.parent = village,
                                    .position = {6 * (float)column - 3 * SIDE + 3, height / 2,
                                                 6 * (float)row - 3 * SIDE + 3},
                                    .mesh = vela_mesh_box(assets, width, height, width, error),
                                    .material = plaster};
            vela_node_desc roof = {.parent = vela_node_create(scene, &house, error),
                                   .position.y = (height + peak) / 2,
                                   .mesh = vela_mesh_cone(assets, 0.8f * width, peak, error),
                                   .material = tiles};
            vela_node_create(scene, &roof, error);
        }
    }
    vela_node_desc camera = {.position = {30, 28, 75}, .camera = &(vela_camera){0}};
    vela_node_look_at(scene, vela_node_create(scene, &camera, error), (vela_vec3){0, 0, 20});
    return !error->code && vela_node_set_static(scene, village, true, error);
}

int main(int argc, char **argv)
{
    return show(set_up, argc > 1 ? argv[1] : NULL);
}
