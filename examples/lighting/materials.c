/* Lacquer, velvet, a tinted reflection, clear glass and frosted glass.
 *
 *     materials [PICTURE.png] */
#include <vela/vela.h>

#include "examples/lighting/show.h"

static vela_material paint(float red, float green, float blue, float roughness)
{
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){red, green, blue, 1};
    material.roughness = roughness;
    return material;
}

static void add_balls(vela_scene *scene, vela_assets *assets, vela_error *error)
{
    vela_material lacquer = paint(0.6f, 0.02f, 0.02f, 0.5f), velvet = paint(0.02f, 0.01f, 0.1f, 1);
    vela_material gem = paint(0.01f, 0.01f, 0.01f, 0.1f), clear = paint(1, 1, 1, 0);
    lacquer.metallic = lacquer.clearcoat = 1;
    velvet.sheen_color = (vela_vec3){0.7f, 0.4f, 1};
    velvet.sheen_roughness = 0.5f;
    gem.ior = 2.4f;
    gem.specular_color = (vela_vec3){0.3f, 1.5f, 0.8f};
    clear.transmission = 1;
    clear.thickness = 0.5f;
    vela_material frosted = clear;
    frosted.roughness = 0.3f;
    frosted.attenuation_color = (vela_vec3){1, 0.6f, 0.2f};
    frosted.attenuation_distance = 0.5f;

    const vela_material *materials[] = {&lacquer, &velvet, &gem, &clear, &frosted};
    vela_node_desc desc = {.mesh = vela_mesh_sphere(assets, 0.5f, error)};
    for (int i = 0; i < 5; i++) {
        desc.position = (vela_vec3){1.2f * (float)(i - 2), 0.5f, 0};
        desc.material = vela_material_create(assets, materials[i], error);
        vela_node_create(scene, &desc, error);
    }
}

static void add_floor_and_camera(vela_scene *scene, vela_assets *assets, vela_error *error)
{
    static const uint8_t squares[2][2][4] = {{{170, 170, 170}, {90, 90, 90}},
                                             {{90, 90, 90}, {170, 170, 170}}};
    vela_material tiles = paint(1, 1, 1, 1);
    tiles.slots[VELA_SLOT_BASE_COLOR] = (vela_texture_slot){
        vela_texture_create(assets, &(vela_texture){2, 2, .pixels = squares}, error),
        {.magnify = VELA_FILTER_NEAREST},
        .scale = {60, 60}};
    vela_node_desc floor = {.mesh = vela_mesh_plane(assets, 40, 40, error),
                            .material = vela_material_create(assets, &tiles, error)};
    vela_node_desc eye = {.position = {0, 3, 7}, .camera = &(vela_camera){vela_radians(17)}};
    vela_node_create(scene, &floor, error);
    vela_node_look_at(scene, vela_node_create(scene, &eye, error), (vela_vec3){0, 0.45f, 0});
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    vela_app *app =
        vela_app_create(&(vela_app_desc){"Materials", 1080, 360, .headless = argc > 1}, &error);
    if (!app)
        return vela_error_print(&error);
    add_balls(vela_app_scene(app), vela_app_assets(app), &error);
    add_floor_and_camera(vela_app_scene(app), vela_app_assets(app), &error);
    bool ok = !error.code && show_or_save(app, argv[1], NULL, NULL, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
