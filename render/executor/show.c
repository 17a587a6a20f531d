/* Draws the executor graph, and the content graph with where each thing is. */
#include "render/executor/hardware.h"

#include <inttypes.h>
#include <vela/graphviz.h>

static void describe_executor(void *user, vela_vertex vertex, char *text, size_t size)
{
    static const char *const lane_kinds[] = {[VELA_LANE_SERIAL] = "on the pool",
                                             [VELA_LANE_THREAD] = "a thread of its own",
                                             [VELA_LANE_SERVED] = "on its owner's thread"};
    const vela_executors *executors = user;
    const vela_device *device =
        vela_component_get(executors->graph, vertex, executors->device_kind);
    const vela_lane_place *lane =
        vela_component_get(executors->graph, vertex, executors->lane_kind);
    if (device)
        snprintf(text, size, "%s\ntier: %s", device->name, vela_tier_name(device->tier));
    else if (lane)
        snprintf(text, size, "%s%s", lane_kinds[lane->kind],
                 lane->for_queues && !lane->started ? ", once used" : "");
    else if (vertex.id == executors->processor.id)
        snprintf(text, size, "workers: %u", vela_jobs_worker_count(executors->jobs));
    else if (vertex.id == executors->main_queue.id)
        snprintf(text, size, "uploads %" PRIu64 " KiB a frame",
                 vela_executors_upload_budget(executors) >> 10);
}

bool vela_hardware_show(vela_hardware *hardware, vela_graph_viewer viewer, vela_error *error)
{
    static const char *const links[] = {
        [VELA_LINK_TRANSFER] = "transfer", [VELA_LINK_SYNC] = "sync"};
    vela_graph_legend legend = {"executor", describe_executor, &hardware->executors, links,
                                VELA_COUNT_OF(links)};
    return vela_hardware_survey(hardware, error) &&
           vela_graph_show(hardware->executors.graph, &legend, viewer, error);
}

static const char *without_folders(const char *path)
{
    const char *name = path + strcspn(path, "#");
    while (name > path && name[-1] != '/')
        name--;
    return name;
}

static void describe_content(void *user, vela_vertex vertex, char *text, size_t size)
{
    const vela_hardware *hardware = user;
    const vela_content_item *item = vela_content_graph_item(&hardware->catalog->content, vertex);
    char path[4096] = "", bytes[64] = "", origin[128] = "";
    if (item->revision)
        vela_asset_path(hardware->assets, item->asset, path, sizeof path);
    const char *name = path[0]          ? without_folders(path)
                       : item->revision ? "made at run time"
                       : item->asset.id ? "no content"
                                        : "default";
    if (item->size)
        snprintf(bytes, sizeof bytes, "%" PRIu64 " of %" PRIu64 " bytes ", item->sent, item->size);
    const vela_bake *bake = vela_bake_of(hardware, item->asset);
    if (bake && !bake->outcome.code)
        snprintf(origin, sizeof origin, "\n%s on %s", bake->work ? "baking" : "baked",
                 bake->executor);
    snprintf(text, size, "%.500s\n%s%s /gpu0/main%s", name, bytes,
             item->waiting ? "bound for" : "on", origin);
}

bool vela_hardware_show_content(const vela_hardware *hardware, vela_graph_viewer viewer,
                                vela_error *error)
{
    vela_graph_legend legend = {"content", describe_content, (void *)hardware};
    return vela_graph_show(hardware->catalog->content.graph, &legend, viewer, error);
}
