/* Asking for assets, waiting for them, and the sync point. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"

static bool add_reference(vela_assets *assets, vela_vertex unit, int priority, vela_error *error)
{
    if (vela_tree_role(assets, unit) == VELA_ROLE_FOLDER) {
        vela_path path;
        vela_asset_path(assets, vela_asset_of(unit), path.text, sizeof path.text);
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s: it is a folder, not a file",
                         vela_path_shown(path.text));
    }
    if (!vela_load_demand(assets, unit, priority, error))
        return false;
    vela_status *status = vela_status_of(assets, unit);
    status->references++;
    status->kept_for_fix = false;
    return true;
}

bool vela_asset_acquire(vela_assets *assets, vela_asset asset, int priority, vela_error *error)
{
    if (!vela_assets_require(assets, asset, error) ||
        !add_reference(assets, vela_unit_of(assets, vela_vertex_of(asset)), priority, error))
        return false;
    vela_import_queue_dispatch(&assets->loader->queue);
    return true;
}

static vela_asset find_or_promise(vela_assets *assets, const char *path, vela_error *error)
{
    const char *part = NULL;
    vela_vertex file = vela_tree_find(assets, path, &part, error);
    return vela_asset_of(file.id && part ? vela_tree_add_part(assets, file, part, error) : file);
}

vela_asset vela_asset_request(vela_assets *assets, const char *path, int priority,
                              vela_error *error)
{
    vela_asset asset = find_or_promise(assets, path, error);
    return asset.id && vela_asset_acquire(assets, asset, priority, error) ? asset : (vela_asset){0};
}

void vela_asset_set_priority(vela_assets *assets, vela_asset asset, int priority)
{
    vela_load_set_priority(assets, vela_unit_of(assets, vela_vertex_of(asset)), priority);
}

static bool require_requested(const vela_assets *assets, vela_asset asset, vela_error *error)
{
    return vela_assets_require(assets, asset, error) &&
           (vela_asset_state(assets, asset) != VELA_UNLOADED ||
            vela_fail(error, VELA_ERROR_ARGUMENT, "the asset has not been asked for"));
}

bool vela_asset_reload(vela_assets *assets, vela_asset asset, vela_error *error)
{
    vela_vertex unit = vela_unit_of(assets, vela_vertex_of(asset));
    if (!require_requested(assets, asset, error))
        return false;
    if (vela_tree_role(assets, unit) != VELA_ROLE_FILE)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the asset was made at run time");
    if (!vela_load_begin(assets, unit, 0, error))
        return false;
    vela_import_queue_dispatch(&assets->loader->queue);
    return true;
}

/* Walks to all that a unit needs, and says whether any is loading. Without `reloads`, what has
 * content counts as done: its step has no load, so that it is not published. */
static bool walk_needs(vela_assets *assets, vela_vertex unit, bool reloads)
{
    vela_loader *loader = assets->loader;
    bool loading = false;
    vela_walk_begin(assets, unit);
    for (uint32_t i = 0; i < loader->steps.count; i++) {
        vela_walk_step *step = &loader->steps.items[i];
        if (!reloads && vela_has_content(assets, step->unit))
            step->load = NULL;
        loading |= step->load != NULL;
        if (!step->load)
            vela_walk_spread(assets, i, VELA_OUT, NULL);
        for (uint32_t link = 0; step->load && link < step->load->links.count; link++)
            vela_walk_reach(assets, step->load->links.items[link], i);
    }
    return loading;
}

static void help_with_steps(void *user, uint32_t first, uint32_t end)
{
    vela_loader *loader = user;
    for (uint32_t i = first; i < end; i++)
        if (loader->steps.items[i].load)
            vela_import_queue_help(&loader->queue, &loader->steps.items[i].load->entry);
}

static bool all_are_followed(const vela_loader *loader)
{
    for (uint32_t i = 0; i < loader->steps.count; i++)
        if (loader->steps.items[i].load && !loader->steps.items[i].load->followed)
            return false;
    return true;
}

/* In waves: the file, then all that it links to at once, and so on. An import never waits for
 * another, so one that a worker has begun is sure to end. */
static void finish_needs(vela_assets *assets, vela_vertex unit, bool reloads)
{
    vela_loader *loader = assets->loader;
    while (loader->loads.count && walk_needs(assets, unit, reloads)) {
        if (all_are_followed(loader)) {
            vela_loads_finish_steps(assets);
            continue;
        }
        vela_parallel_for(assets->jobs, loader->steps.count, 1, help_with_steps, loader);
        for (uint32_t i = 0; i < loader->steps.count; i++)
            if (loader->steps.items[i].load)
                vela_import_queue_wait(&loader->queue, &loader->steps.items[i].load->entry);
        vela_loads_follow_steps(assets);
    }
}

/* Fails as the nearest failure among what a unit needs did, after the chain that leads there. */
static bool require_sound(vela_assets *assets, vela_vertex unit, bool reloads, vela_error *error)
{
    vela_loader *loader = assets->loader;
    if (!loader->failures)
        return true;
    walk_needs(assets, unit, reloads);
    const vela_walk_step *steps = loader->steps.items;
    for (uint32_t i = 0; i < loader->steps.count; i++) {
        if ((!reloads && vela_has_content(assets, steps[i].unit)) ||
            !vela_asset_failure(assets, vela_asset_of(steps[i].unit), error))
            continue;
        for (vela_path path; i;) {
            i = steps[i].from;
            if (vela_asset_path(assets, vela_asset_of(steps[i].unit), path.text, sizeof path.text))
                vela_error_prefix(error, "%s", vela_path_shown(path.text));
        }
        return false;
    }
    return true;
}

static bool wait_for(vela_assets *assets, vela_asset asset, bool reloads, vela_error *error)
{
    vela_vertex unit = vela_unit_of(assets, vela_vertex_of(asset));
    finish_needs(assets, unit, reloads);
    return require_sound(assets, unit, reloads, error) &&
           (vela_has_content(assets, vela_vertex_of(asset)) ||
            !vela_asset_failure(assets, asset, error));
}

bool vela_asset_wait(vela_assets *assets, vela_asset asset, vela_error *error)
{
    return require_requested(assets, asset, error) && wait_for(assets, asset, true, error);
}

/* Tries again the failures that the last walk reached. */
static void retry_steps(vela_assets *assets)
{
    for (uint32_t i = 0; i < assets->loader->steps.count; i++) {
        vela_vertex unit = assets->loader->steps.items[i].unit;
        if (vela_asset_state(assets, vela_asset_of(unit)) == VELA_FAILED)
            vela_load_begin(assets, unit, 0, NULL);
    }
}

/* A failure may be an old one, whose fix has not yet settled; or with no watcher, one that nobody
 * holds, and that is left only because scenes put freeing off. */
static bool wait_afresh(vela_assets *assets, vela_asset asset, bool is_new, vela_error *error)
{
    vela_vertex unit = vela_unit_of(assets, vela_vertex_of(asset));
    /* A part that the last good version lacks may be in the one that is on its way. */
    bool reloads =
        vela_has_content(assets, unit) && !vela_has_content(assets, vela_vertex_of(asset));
    if (wait_for(assets, asset, reloads, error))
        return true;
    if (assets->loader->watcher)
        vela_reload_changed(assets, true);
    else if (!is_new && assets->loader->failures && vela_status_of(assets, unit)->references == 1)
        retry_steps(assets);
    else
        return false;
    return wait_for(assets, asset, true, error);
}

vela_asset vela_asset_load(vela_assets *assets, const char *path, vela_error *error)
{
    vela_asset asset = find_or_promise(assets, path, error);
    vela_vertex unit = vela_unit_of(assets, vela_vertex_of(asset));
    bool is_new = vela_asset_state(assets, asset) == VELA_UNLOADED;
    if (!asset.id || !add_reference(assets, unit, 0, error))
        return (vela_asset){0};
    vela_error cause;
    if (wait_afresh(assets, asset, is_new, &cause))
        return asset;
    vela_status_of(assets, unit)->kept_for_fix =
        assets->loader->watcher && cause.code != VELA_ERROR_MEMORY;
    vela_asset_release(assets, asset, NULL);
    return (vela_asset){vela_fail(error, cause.code, "%s", cause.message)};
}

vela_asset vela_asset_load_file(vela_assets *assets, const char *file, vela_error *error)
{
    if (!file)
        return vela_asset_load(assets, NULL, error);
    /* The folder is resolved, so that ".." in the file means what it does to the system. The name
     * is not, so that a link to a model finds what lies beside the link. */
    const char *slash = strrchr(file, '/'), *name = slash ? slash + 1 : file;
    vela_path given;
    snprintf(given.text, sizeof given.text, "%.*s.", (int)(name - file), file);
    char *folder = vela_disk_real_folder(&assets->allocator, given.text, error);
    if (!folder)
        return (vela_asset){vela_error_prefix(error, "%s", file)};
    vela_text path = {.allocator = assets->allocator};
    vela_text_printf(&path, VELA_FILE_SYSTEM_ROOT "%s/%s", folder[1] ? folder : "", name);
    vela_asset asset = path.failed ? (vela_asset){vela_fail_memory(error)}
                                   : vela_asset_load(assets, path.bytes, error);
    vela_text_free(&path);
    vela_free(&assets->allocator, folder);
    return asset;
}

void vela_assets_set_budget(vela_assets *assets, double seconds)
{
    const double day = 86400; /* As good as none, and sums of it cannot overflow. */
    assets->loader->budget = seconds > 0 ? (uint64_t)(VELA_MIN(seconds, day) * 1e9) : 0;
}

bool vela_assets_update(vela_assets *assets, vela_error *error)
{
    vela_loader *loader = assets->loader;
    vela_import_queue *queue = &loader->queue;
    vela_collect(assets, loader->budget);
    if (loader->watcher)
        vela_reload_changed(assets, false);
    if (loader->loads.count && !vela_import_queue_dispatch(queue)) {
        uint64_t end = uv_hrtime() + loader->budget;
        while (vela_import_queue_run_next(queue) && uv_hrtime() < end) {
        }
    }
    if (loader->loads.count && atomic_exchange(&queue->stirred, false)) {
        if (!vela_loads_advance(assets, loader->budget))
            queue->stirred = true;
        vela_import_queue_dispatch(queue);
    }
    return vela_clients_follow(assets, error);
}
