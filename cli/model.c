#include "cli/model.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <vela/effect.h>
#include <vela/executor.h>
#include <vela/image.h>
#include <vela/import.h>
#include <vela/pack.h>
#include <vela/pipeline.h>
#include <vela/project.h>
#include <vela/script_trigger.h>

/* A path may go on into a pack as it would into a folder: "game.pack/models/ship.glb". */
vela_asset cli_load(vela_assets *assets, const char *file, vela_error *error)
{
    for (const char *slash = file; (slash = strchr(slash, '/')); slash++) {
        char pack[PATH_MAX];
        struct stat status;
        snprintf(pack, sizeof pack, "%.*s", (int)(slash - file), file);
        if (stat(pack, &status) == 0 && S_ISREG(status.st_mode))
            return vela_assets_mount(assets, pack, error) ? vela_asset_load(assets, slash, error)
                                                          : (vela_asset){0};
    }
    const char *extension = strrchr(file, '.');
    if (!extension || strcmp(extension, ".pack") != 0)
        return vela_asset_load_file(assets, file, error);
    if (vela_pack_verify(file, NULL, error))
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "%s is a sound pack; name a model in it, as %s/PATH", file, file);
    return (vela_asset){0};
}

vela_asset cli_model_load(vela_assets *assets, const char *file, vela_error *error)
{
    vela_asset prefab = cli_load(assets, file, error);
    if (!prefab.id || vela_asset_prefab(assets, prefab))
        return prefab;
    vela_error_set(error, VELA_ERROR_UNSUPPORTED, "%s: it is not a model", file);
    return (vela_asset){0};
}

bool cli_model_open(cli_model *model, const char *file, vela_error *error)
{
    *model = (cli_model){.jobs = vela_jobs_create(NULL, error)};
    if (!model->jobs)
        return false;
    model->assets = vela_assets_create(&(vela_assets_desc){.jobs = model->jobs}, error);
    if (!model->assets || !cli_register_importers(model->assets, error))
        return false;
    model->scene = vela_scene_create(&(vela_scene_desc){.assets = model->assets}, error);
    if (!model->scene || !file)
        return model->scene;
    model->prefab = cli_model_load(model->assets, file, error);
    return model->prefab.id &&
           vela_scene_spawn(model->scene, model->prefab, (vela_node){0}, error) &&
           vela_scene_update(model->scene, model->jobs, error);
}

void cli_model_close(cli_model *model)
{
    vela_scene_destroy(model->scene);
    vela_assets_destroy(model->assets);
    vela_jobs_destroy(model->jobs);
}

bool cli_register_importers(vela_assets *assets, vela_error *error)
{
#ifdef CLI_HAS_SCRIPTS
    if (!vela_script_importer_register(assets, error) ||
        !vela_trigger_importer_register(assets, error))
        return false;
#endif
    return vela_default_importers_register(assets, error) &&
           vela_effect_importers_register(assets, error) &&
           vela_pipeline_importer_register(assets, error) &&
           vela_2d_importers_register(assets, error) &&
           vela_executors_importer_register(assets, error);
}
