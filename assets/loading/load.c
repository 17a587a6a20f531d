/* The life of one attempt at a file. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"

#include <limits.h>

static void unpin_links(vela_assets *assets, vela_load *load)
{
    while (load->links.count) {
        vela_vertex unit = load->links.items[--load->links.count];
        vela_status *status = vela_status_of(assets, unit);
        if (status && !--status->pins)
            vela_suspect(assets, unit);
    }
}

void vela_load_free(vela_assets *assets, vela_load *load)
{
    vela_import *import = &load->entry.import;
    unpin_links(assets, load);
    if (import->budget && !--import->budget->users)
        vela_free(&assets->allocator, import->budget);
    vela_import_free(import);
    vela_array_free(&assets->allocator, &load->links);
    vela_free(&assets->allocator, load);
}

void vela_load_cancel(vela_assets *assets, vela_load *load)
{
    vela_import_queue_cancel(&assets->loader->queue, &load->entry);
    vela_status_of(assets, load->file)->load = NULL;
    unpin_links(assets, load);
}

/* A link takes the turn and the budget of its cause: models then finish one after another, and
 * linking to many files does not multiply the limit. */
static bool enqueue(vela_assets *assets, vela_load *load, const vela_load *cause)
{
    vela_loader *loader = assets->loader;
    vela_import *import = &load->entry.import;
    if (!vela_import_prepare(assets, load->file, vela_status_of(assets, load->file)->expected,
                             import))
        return false;
    import->drafts.allocator = assets->allocator;
    if (assets->drafts.length)
        vela_text_append_bytes(&import->drafts, assets->drafts.bytes, assets->drafts.length);
    if (import->drafts.failed)
        return false;
    import->is_reload = vela_has_content(assets, load->file);
    import->budget = cause ? cause->entry.import.budget
                           : vela_allocate_zeroed(&assets->allocator, 1, sizeof *import->budget);
    if (!import->budget)
        return false;
    import->budget->users++;
    load->entry.turn = cause ? cause->entry.turn : ++loader->turns;
    return vela_array_reserve(&assets->allocator, &loader->loads, loader->loads.count + 1) &&
           vela_import_queue_push(&loader->queue, &load->entry);
}

static bool begin(vela_assets *assets, vela_vertex file, int priority, const vela_load *cause,
                  vela_error *error)
{
    vela_loader *loader = assets->loader;
    vela_load *load = vela_allocate_zeroed(&assets->allocator, 1, sizeof *load);
    if (!load)
        return vela_fail_memory(error);
    load->file = file;
    load->entry.priority = priority;
    vela_reload_before(assets, file);
    uint64_t started = uv_hrtime();
    if (!enqueue(assets, load, cause)) {
        vela_load_free(assets, load);
        return vela_fail_memory(error);
    }
    if (loader->progress.finished == loader->progress.total)
        loader->progress = (vela_load_progress){0};
    loader->progress.total++;
    load->place = loader->loads.count;
    loader->loads.items[loader->loads.count++] = load;

    vela_status *status = vela_status_of(assets, file);
    if (status->load)
        vela_load_cancel(assets, status->load);
    vela_status_set_failure(assets, status, NULL);
    status->load = load;
    status->started = started;
    status->expected = load->entry.import.expected;
    return true;
}

bool vela_load_begin(vela_assets *assets, vela_vertex file, int priority, vela_error *error)
{
    return begin(assets, file, priority, NULL, error);
}

void vela_load_set_priority(vela_assets *assets, vela_vertex unit, int priority)
{
    const vela_status *status = vela_status_of(assets, unit);
    if (!status || !status->load)
        return;
    /* Links are only ever raised, as others may be waiting for them too. That also ends a cycle. */
    vela_load *load = status->load;
    vela_import_queue_reorder(&assets->loader->queue, &load->entry, priority);
    for (uint32_t i = 0; i < load->links.count; i++) {
        const vela_status *linked = vela_status_of(assets, load->links.items[i]);
        if (linked && linked->load && linked->load->entry.priority < priority)
            vela_load_set_priority(assets, load->links.items[i], priority);
    }
}

static bool demand(vela_assets *assets, vela_vertex unit, vela_asset_type wanted, int priority,
                   const vela_load *cause, vela_error *error)
{
    vela_status *status = vela_status_add(assets, unit, error);
    if (!status)
        return false;
    if (status->load && status->load->entry.priority < priority)
        vela_load_set_priority(assets, unit, priority);
    /* A lack of memory is no fault of the file's, so that is tried again. */
    if (status->load || vela_has_content(assets, unit) ||
        (status->failure && status->failure != VELA_ERROR_MEMORY))
        return true;
    status->expected = wanted;
    return begin(assets, unit, priority, cause, error);
}

bool vela_load_demand(vela_assets *assets, vela_vertex unit, int priority, vela_error *error)
{
    return demand(assets, unit, VELA_ASSET_NONE, priority, NULL, error);
}

static bool follow_link(vela_assets *assets, vela_load *load, const vela_import_item *link,
                        vela_error *error)
{
    vela_vertex unit = vela_unit_of(assets, link->vertex);
    if (!vela_array_reserve(&assets->allocator, &load->links, load->links.count + 1))
        return vela_fail_memory(error);
    vela_asset_type wanted = unit.id == link->vertex.id ? link->type : VELA_ASSET_NONE;
    if (!demand(assets, unit, wanted, load->entry.priority, load, error))
        return false;
    load->links.items[load->links.count++] = unit;
    vela_status_of(assets, unit)->pins++;
    vela_asset_type type = vela_asset_expected_type(assets, vela_asset_of(link->vertex));
    return !type || type == link->type ||
           vela_fail(error, VELA_ERROR_FORMAT, "%s is not a %s", vela_path_shown(link->name),
                     assets->types.items[link->type].name);
}

/* Finds the other files that an import named, and begins those that must load too. A failure here
 * becomes the import's. */
static void follow(vela_assets *assets, vela_load *load)
{
    vela_import *import = &load->entry.import;
    load->followed = true;
    for (uint32_t i = 0; i < import->items.count; i++) {
        vela_import_item *item = &import->items.items[i];
        if (item->role == VELA_ITEM_PART || (item->role == VELA_ITEM_LINK && !import->content))
            continue;
        vela_error *error = import->content ? &import->error : NULL;
        item->vertex = vela_tree_add(assets, item->name, VELA_ENTRY_FILE, error);
        if (item->vertex.id && item->part)
            item->vertex = vela_tree_add_part(assets, item->vertex, item->part, error);
        if (!item->vertex.id ||
            (item->role == VELA_ITEM_LINK && !follow_link(assets, load, item, error)))
            import->content = NULL;
    }
    if (!import->content)
        unpin_links(assets, load);
}

static bool waits_for_link(const vela_assets *assets, const vela_load *load)
{
    for (uint32_t i = 0; i < load->links.count; i++) {
        const vela_status *status = vela_status_of(assets, load->links.items[i]);
        if (status && status->load && status->load->blocked &&
            !vela_has_content(assets, load->links.items[i]))
            return true;
    }
    return false;
}

/* Blocks each load from which links lead to an import that is not over. Files that link to one
 * another are thus published together. Links come later in the list, so few rounds are needed. */
static void find_blocked(vela_assets *assets)
{
    vela_loader *loader = assets->loader;
    for (uint32_t i = 0; i < loader->loads.count; i++)
        loader->loads.items[i]->blocked = !loader->loads.items[i]->followed;
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (uint32_t i = loader->loads.count; i--;) {
            vela_load *load = loader->loads.items[i];
            if (!load->blocked && waits_for_link(assets, load))
                load->blocked = spreading = true;
        }
    }
}

static void fail(vela_assets *assets, vela_load *load, bool quietly)
{
    vela_import *import = &load->entry.import;
    vela_import_name_error(&import->error, vela_path_shown(import->path));
    vela_status_set_failure(assets, vela_status_of(assets, load->file), &import->error);
    /* The fault may be in a side file, whose change must then bring another attempt. */
    vela_publish_reads(assets, load->file, import, NULL);
    assets->loader->progress.failed++;
    if (quietly)
        return;
    if (vela_has_content(assets, load->file))
        vela_log(&assets->logger, VELA_LOG_WARNING, "%s (the last good version stays)",
                 import->error.message);
    else
        vela_log(&assets->logger, VELA_LOG_ERROR, "%s", import->error.message);
}

static void finish(vela_assets *assets, vela_load *load, bool quietly)
{
    vela_import *import = &load->entry.import;
    if (!import->content || !vela_publish(assets, load->file, import, &import->error))
        fail(assets, load, quietly);
    vela_status *status = vela_status_of(assets, load->file);
    status->load = NULL;
    vela_text_free(&status->missed);
    status->missed = import->missed;
    import->missed = (vela_text){0};
    status->settings = vela_settings_hash(import->identity.settings.bytes);
    vela_reload_after(assets, load->file);
    assets->loader->progress.finished++;
    vela_loader_announce(assets);
    assets->loader->loads.items[load->place] = NULL;
    assets->loader->gaps++;
    vela_load_free(assets, load);
}

/* Closes the gaps in the list, and frees the loads that were cancelled. */
static void sweep(vela_assets *assets)
{
    vela_loader *loader = assets->loader;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < loader->loads.count; i++) {
        vela_load *load = loader->loads.items[i];
        if (load && load->entry.import.cancelled && load->entry.phase == VELA_IMPORT_OVER) {
            loader->progress.total--;
            vela_load_free(assets, load);
        } else if (load) {
            load->place = kept;
            loader->loads.items[kept++] = load;
        }
    }
    loader->loads.count = kept;
    loader->gaps = 0;
}

static void finish_steps(vela_assets *assets, bool quietly)
{
    for (uint32_t i = 0; i < assets->loader->steps.count; i++)
        if (assets->loader->steps.items[i].load)
            finish(assets, assets->loader->steps.items[i].load, quietly);
}

void vela_loads_follow_steps(vela_assets *assets)
{
    for (uint32_t i = 0; i < assets->loader->steps.count; i++) {
        vela_load *load = assets->loader->steps.items[i].load;
        if (load && !load->followed)
            follow(assets, load);
    }
}

void vela_loads_finish_steps(vela_assets *assets)
{
    finish_steps(assets, true);
    /* Not every time, or waiting for each of many requests would cost their number squared. */
    if (assets->loader->gaps >= assets->loader->loads.count / 4)
        sweep(assets);
}

/* A file is never seen to be ready before what it links to. */
static void finish_with_links(vela_assets *assets, vela_load *first)
{
    vela_walk_begin(assets, first->file);
    for (uint32_t i = 0; i < assets->loader->steps.count; i++) {
        const vela_load *load = assets->loader->steps.items[i].load;
        for (uint32_t link = 0; link < load->links.count; link++) {
            const vela_status *status = vela_status_of(assets, load->links.items[link]);
            if (status && status->load && !status->load->blocked)
                vela_walk_reach(assets, load->links.items[link], i);
        }
    }
    finish_steps(assets, false);
}

/* Whether a load is ready for the next of its two stages. */
static bool is_due(const vela_load *load, bool to_finish)
{
    return load && load->entry.phase == VELA_IMPORT_OVER && !load->entry.import.cancelled &&
           (to_finish ? !load->blocked : !load->followed);
}

/* Takes at least one load through a stage, those of the highest priority first. Returns false if
 * the time ran out. Following adds loads, which are left for the next update. */
static bool run_stage(vela_assets *assets, bool to_finish, uint64_t deadline)
{
    vela_loader *loader = assets->loader;
    uint32_t count = loader->loads.count;
    int highest = INT_MIN;
    for (uint32_t i = 0; i < count; i++)
        if (is_due(loader->loads.items[i], to_finish))
            highest = VELA_MAX(highest, loader->loads.items[i]->entry.priority);
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < count; i++) {
            vela_load *load = loader->loads.items[i];
            if (!is_due(load, to_finish) || (!round && load->entry.priority < highest))
                continue;
            (to_finish ? finish_with_links : follow)(assets, load);
            if (uv_hrtime() >= deadline)
                return false;
        }
    }
    return true;
}

bool vela_loads_advance(vela_assets *assets, uint64_t nanoseconds)
{
    uint64_t start = uv_hrtime();
    bool followed = run_stage(assets, false, start + nanoseconds / 2);
    sweep(assets);
    find_blocked(assets);
    /* It has its half even if the above overran, or a long list would starve it. */
    bool finished =
        run_stage(assets, true, VELA_MAX(start + nanoseconds, uv_hrtime() + nanoseconds / 2));
    sweep(assets);
    return followed && finished;
}
