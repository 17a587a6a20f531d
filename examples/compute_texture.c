/* A compute pass of marble.pipeline makes a texture, which a material shows. */
#include "examples/pipelines/show.h"

static bool set_up(vela_app *app, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_renderer *renderer = vela_app_renderer(app);
    vela_asset pipeline = vela_asset_load(assets, "/marble.pipeline", error);
    if (!pipeline.id || !vela_renderer_use_pipeline(renderer, pipeline, error))
        return false;

    vela_material stone = vela_material_default();
    stone.metallic = 0;
    stone.roughness = 0.25f;
    stone.slots[VELA_SLOT_BASE_COLOR].texture =
        vela_renderer_resource_texture(renderer, "marble", error);
    vela_node_desc ring = {.mesh = vela_mesh_torus(assets, 1, 0.45f, error),
                           .material = vela_material_create(assets, &stone, error)};
    return !error->code && vela_node_create(vela_app_scene(app), &ring, error).id;
}

int main(int argc, char **argv)
{
    return show(set_up, argc > 1 ? argv[1] : NULL);
}
