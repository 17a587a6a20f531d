/* Two thousand lanterns drift between pillars, in mist, through the deferred pipeline.
 *
 *     lights [PICTURE.png] */
#include <vela/vela.h>

#include "examples/lighting/show.h"

#include <math.h>

enum {
    LANTERNS = 2000,
    PILLARS = 24 /* Along each side. */
};

static void drift(const vela_frame *frame, void *swarm)
{
    vela_node_rotate(frame->scene, *(vela_node *)swarm, (vela_vec3){0, 1, 0}, 0.02f * frame->dt);
}

static void add_hall(vela_scene *scene, vela_assets *assets, vela_error *error)
{
    vela_material stone = vela_material_default();
    stone.base_color = (vela_vec4){0.5f, 0.5f, 0.5f, 1};
    stone.roughness = 0.35f;
    vela_node_desc desc = {.mesh = vela_mesh_plane(assets, 400, 400, error),
                           .material = vela_material_create(assets, &stone, error)};
    vela_node_create(scene, &desc, error);
    desc.mesh = vela_mesh_cylinder(assets, 0.35f, 3, error);
    for (int row = 0; row < PILLARS; row++) {
        for (int column = 0; column < PILLARS; column++) {
            desc.position = (vela_vec3){4 * (float)column - 46, 1.5f, 4 * (float)row - 46};
            vela_node_create(scene, &desc, error);
        }
    }
    vela_node_desc eye = {.position = {9, 7, 50}, .camera = &(vela_camera){vela_radians(30)}};
    vela_node_look_at(scene, vela_node_create(scene, &eye, error), (vela_vec3){2, 0, 24});
}

static vela_node add_lanterns(vela_scene *scene, vela_error *error)
{
    vela_node swarm = vela_node_create(scene, &(vela_node_desc){.name = "swarm"}, error);
    for (int i = 0; i < LANTERNS; i++) {
        float angle = 2.4f * (float)i, radius = 1.2f * sqrtf((float)i), hue = (float)i;
        vela_vec3 color = {1 + cosf(hue), 1 + cosf(hue + 2.1f), 1 + cosf(hue + 4.2f)};
        vela_node_desc desc = {
            .parent = swarm,
            .position = {radius * cosf(angle), 0.6f, radius * sinf(angle)},
            .light = &(vela_light){VELA_LIGHT_POINT, color, .intensity = 1, .range = 3}};
        vela_node_create(scene, &desc, error);
    }
    return swarm;
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    vela_app *app =
        vela_app_create(&(vela_app_desc){"Lights", 1080, 360, .headless = argc > 1}, &error);
    if (!app)
        return vela_error_print(&error);
    add_hall(vela_app_scene(app), vela_app_assets(app), &error);
    vela_node swarm = add_lanterns(vela_app_scene(app), &error);

    vela_view *view = vela_app_view(app);
    view->no_default_sun = true;
    view->ambient = view->background = (vela_optional_color){true, {0.06f, 0.07f, 0.11f}};
    view->fog = (vela_fog){.density = 0.08f, .start = 15, .falloff = 0.3f};
    bool ok = !error.code &&
              vela_renderer_use_builtin_pipeline(vela_app_renderer(app), "deferred", &error) &&
              show_or_save(app, argv[1], drift, &swarm, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
