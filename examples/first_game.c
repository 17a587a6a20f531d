/* Steer the ball into the ring with W, A, S and D. The camera, sun and sky are the defaults. */
#include <stdlib.h>
#include <vela/vela.h>

static void update(const vela_frame *frame, void *user)
{
    vela_node *nodes = user, ball = nodes[0], ring = nodes[1];
    vela_vec3 way = {vela_key_axis(frame->input, VELA_KEY_A, VELA_KEY_D), 0,
                     vela_key_axis(frame->input, VELA_KEY_W, VELA_KEY_S)};
    vela_node_translate(frame->scene, ball, vela_vec3_scale(way, 6 * frame->dt));
    if (vela_vec3_length(vela_vec3_subtract(vela_node_world_position(frame->scene, ball),
                                            vela_node_world_position(frame->scene, ring))) < 1)
        vela_node_set_position(frame->scene, ring, (vela_vec3){rand() % 9 - 4, 0, rand() % 9 - 4});
}

int main(void)
{
    vela_error error = {0};
    vela_app *app = vela_app_create(&(vela_app_desc){.title = "First game"}, &error);
    if (!app)
        return vela_error_print(&error);

    vela_assets *assets = vela_app_assets(app);
    vela_material red = vela_material_default();
    red.base_color = (vela_vec4){0.8f, 0.05f, 0.03f, 1};
    vela_asset paint = vela_material_create(assets, &red, &error);
    vela_node_desc things[] = {
        {.mesh = vela_mesh_sphere(assets, 0.5f, &error), .material = paint, .position = {3, 0, 3}},
        {.mesh = vela_mesh_torus(assets, 0.7f, 0.15f, &error), .material = paint},
        {.mesh = vela_mesh_box(assets, 10, 0.2f, 10, &error), .position = {0, -0.6f, 0}}};
    vela_node nodes[3];
    for (int i = 0; i < 3; i++)
        nodes[i] = vela_node_create(vela_app_scene(app), &things[i], &error);

    bool ok = !error.code && vela_app_run(app, update, nodes, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
