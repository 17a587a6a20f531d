#include "render/executor/hardware.h"

#include <vela/asset_type.h>

#include "render/gl/egl.h"

bool vela_hardware_start(vela_hardware *hardware, const vela_renderer_desc *desc,
                         const vela_device_facts *drawing, const vela_catalog *catalog,
                         vela_error *error)
{
    *hardware =
        (vela_hardware){desc->allocator, desc->logger, vela_scene_assets(desc->scene), catalog};
    vela_device_facts facts = *drawing;
    facts.handle = vela_egl_current_device();
    return vela_executors_start(&hardware->executors, &facts, desc->jobs, desc->allocator, error) &&
           (!hardware->assets || vela_executors_importer_register(hardware->assets, error));
}

void vela_hardware_free(vela_hardware *hardware)
{
    vela_bakes_free(hardware);
    vela_executors_free(&hardware->executors);
}

static const vela_executor_file *content_of(const vela_hardware *hardware, vela_asset file)
{
    if (!hardware->assets)
        return NULL;
    return vela_asset_content(hardware->assets, file,
                              vela_asset_type_find(hardware->assets, VELA_EXECUTORS_TYPE));
}

static uint64_t file_revision(const vela_hardware *hardware)
{
    return hardware->file.id ? vela_asset_revision(hardware->assets, hardware->file) : 0;
}

/* The queues can wait: whatever uses them makes a survey first. */
static void follow_file(vela_hardware *hardware)
{
    vela_executors_settle(&hardware->executors, content_of(hardware, hardware->file));
    hardware->file_revision = file_revision(hardware);
}

void vela_hardware_update(vela_hardware *hardware)
{
    vela_bakes_deliver(hardware);
    if (hardware->file_revision != file_revision(hardware))
        follow_file(hardware);
}

static bool search(vela_hardware *hardware, vela_error *error)
{
    vela_executors *executors = &hardware->executors;
    vela_device_facts found[VELA_MOST_DEVICES];
    uint32_t count =
        vela_egl_find_devices(vela_executors_device(executors, executors->main_queue)->handle,
                              found, hardware->allocator, hardware->logger);
    for (uint32_t i = 0; i < count; i++)
        if (!vela_executors_add_device(executors, &found[i], error))
            return false;
    return hardware->searched = true;
}

bool vela_hardware_survey(vela_hardware *hardware, vela_error *error)
{
    return (hardware->searched || search(hardware, error)) &&
           vela_executors_configure(&hardware->executors, content_of(hardware, hardware->file),
                                    error) &&
           vela_executors_follow_pool(&hardware->executors, error);
}

const vela_graph *vela_renderer_executors(vela_renderer *renderer, vela_error *error)
{
    vela_hardware *hardware = vela_renderer_hardware(renderer);
    return vela_hardware_survey(hardware, error) ? hardware->executors.graph : NULL;
}

bool vela_renderer_use_executor_file(vela_renderer *renderer, vela_asset file, vela_error *error)
{
    vela_hardware *hardware = vela_renderer_hardware(renderer);
    if (file.id && !content_of(hardware, file))
        return vela_fail(error, VELA_ERROR_HANDLE, "the asset is not a loaded .executors file");
    hardware->file = file;
    follow_file(hardware);
    return true;
}

vela_tier vela_renderer_tier(const vela_renderer *renderer)
{
    const vela_executors *executors = &vela_renderer_hardware(renderer)->executors;
    return vela_executors_device(executors, executors->main_queue)->device.tier;
}

bool vela_renderer_is_software(const vela_renderer *renderer)
{
    const vela_executors *executors = &vela_renderer_hardware(renderer)->executors;
    return vela_executors_device(executors, executors->main_queue)->device.software;
}

bool vela_renderer_set_tier(vela_renderer *renderer, vela_tier tier, vela_error *error)
{
    vela_hardware *hardware = vela_renderer_hardware(renderer);
    if (!vela_tier_name(tier))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "there is no tier %d", tier);
    hardware->executors.chosen_tier = tier;
    follow_file(hardware);
    return true;
}

bool vela_renderer_set_upload_budget(vela_renderer *renderer, uint64_t bytes, vela_error *error)
{
    vela_hardware *hardware = vela_renderer_hardware(renderer);
    if (bytes < VELA_LEAST_UPLOAD_BUDGET)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "an upload budget must be at least %d bytes",
                         VELA_LEAST_UPLOAD_BUDGET);
    hardware->executors.chosen_budget = bytes;
    follow_file(hardware);
    return true;
}

const char *vela_renderer_residence(const vela_renderer *renderer, vela_asset asset)
{
    const vela_hardware *hardware = vela_renderer_hardware(renderer);
    const vela_bake *bake = vela_bake_of(hardware, asset);
    if (!hardware->assets || !vela_asset_revision(hardware->assets, asset))
        return NULL;
    if (bake && bake->work)
        return bake->executor;
    return vela_catalog_is_current(hardware->catalog, asset) ? "/gpu0/main" : "/cpu";
}
