#include "cli/model.h"

#include <vela/import.h>

vela_asset cli_model_spawn(vela_scene *scene, const char *file, vela_error *error)
{
    vela_assets *assets = vela_scene_assets(scene);
    vela_asset prefab = vela_asset_load_file(assets, file, error);
    if (!prefab.id)
        return prefab;
    if (!vela_asset_prefab(assets, prefab))
        vela_error_set(error, VELA_ERROR_UNSUPPORTED, "it is not a model");
    else if (vela_scene_spawn(scene, prefab, (vela_node){0}, error))
        return prefab;
    vela_error_prefix(error, "%s", file);
    return (vela_asset){0};
}

bool cli_model_open(cli_model *model, const char *file, vela_error *error)
{
    *model = (cli_model){.jobs = vela_jobs_create(NULL, error)};
    if (!model->jobs)
        return false;
    model->assets = vela_assets_create(&(vela_assets_desc){.jobs = model->jobs}, error);
    if (!model->assets || !vela_import_register_defaults(model->assets, error))
        return false;
    model->scene = vela_scene_create(&(vela_scene_desc){.assets = model->assets}, error);
    if (!model->scene || !file)
        return model->scene;
    model->prefab = cli_model_spawn(model->scene, file, error);
    return model->prefab.id && vela_scene_update(model->scene, model->jobs, error);
}

void cli_model_close(cli_model *model)
{
    vela_scene_destroy(model->scene);
    vela_assets_destroy(model->assets);
    vela_jobs_destroy(model->jobs);
}
