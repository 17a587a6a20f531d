/* Hot reload: keeping what files depend on under watch, and redoing what a change touches. */
#include "assets/identity/tree.h"
#include "assets/loading/drafts.h"
#include "assets/loading/loader.h"
#include "graph/graph.h"

#include <time.h>
#include <vela/project.h>

/* A folder that is missing or closed to us is no news; running out of watches is said once. */
static void report(vela_assets *assets, const vela_error *error)
{
    if ((error->code != VELA_ERROR_LIMIT && error->code != VELA_ERROR_MEMORY) ||
        assets->loader->watch_failed)
        return;
    assets->loader->watch_failed = true;
    vela_log(&assets->logger, VELA_LOG_ERROR, "hot reload will miss changes: %s", error->message);
}

/* Watches the nearest folder above a path that exists, and for that folder to be replaced. */
static void watch_around(vela_assets *assets, vela_path path)
{
    vela_watcher *watcher = assets->loader->watcher;
    vela_error error = {VELA_ERROR_NOT_FOUND};
    for (char *slash; error.code == VELA_ERROR_NOT_FOUND && (slash = strrchr(path.text, '/'));) {
        *slash = 0;
        if (!vela_watcher_add_folder(watcher, path.text, &error))
            continue;
        if (vela_watcher_add_entry(watcher, path.text, path.text, &error))
            return;
        break;
    }
    report(assets, &error);
}

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* Notes a change that came after `since`, by uv_hrtime, but perhaps before its folder's watch. */
static void catch_up(vela_assets *assets, const char *path, uint64_t since)
{
    struct stat status;
    struct timespec now;
    if (stat(path, &status) != 0 || !timespec_get(&now, TIME_UTC))
        return;
    /* A time in the future wraps round, and does not count. */
    if (nanoseconds(now) - nanoseconds(status.st_ctim) < uv_hrtime() - since)
        vela_watcher_note(assets->loader->watcher, path);
}

static void watch_file(vela_assets *assets, vela_vertex file, uint64_t since)
{
    vela_path path, system, other;
    vela_location location;
    vela_error error;
    if (!vela_mounts_locate(assets->mounts, vela_tree_path(assets, file, &path), &location, NULL))
        location = (vela_location){path};
    if (location.packed.path || (!location.mount && !vela_path_root_length(path.text)) ||
        !vela_location_system_path(&location, &system, NULL))
        return;
    watch_around(assets, system);
    if (vela_disk_real_path(system.text, &other, NULL) && strcmp(other.text, system.text) != 0 &&
        !vela_watcher_add_entry(assets->loader->watcher, other.text, system.text, &error))
        report(assets, &error);
    catch_up(assets, system.text, since);
    if (vela_path_format(&other, NULL, "%s" VELA_SIDECAR_SUFFIX, system.text))
        catch_up(assets, other.text, since);
}

/* Whether a file that the last import looked for in vain is there now. Mounted folders are watched
 * whole; elsewhere, this also watches where it would be. */
static bool look_for_missed(vela_assets *assets, vela_vertex file)
{
    vela_text missed = vela_status_of(assets, file)->missed;
    for (size_t at = 0; at < missed.length; at += strlen(missed.bytes + at) + 1) {
        vela_path from;
        vela_location wanted = {0};
        vela_tree_path(assets, file, &from);
        if (vela_path_root_length(from.text) &&
            vela_path_resolve(from.text, missed.bytes + at, &wanted.path, NULL)) {
            vela_path system;
            vela_location_system_path(&wanted, &system, NULL);
            watch_around(assets, system);
        }
        if (vela_mounts_resolve(assets->mounts, from.text, missed.bytes + at, &wanted, NULL))
            return true;
    }
    return false;
}

void vela_reload_before(vela_assets *assets, vela_vertex file)
{
    if (!assets->loader->watcher)
        return;
    watch_file(assets, file, uv_hrtime());
    vela_watcher_poll(assets->loader->watcher);
}

void vela_reload_after(vela_assets *assets, vela_vertex file)
{
    vela_loader *loader = assets->loader;
    if (!loader->watcher)
        return;
    const vela_status *status = vela_status_of(assets, file);
    watch_file(assets, file, status->started);
    for (vela_edge edge = vela_edges(assets->graph, file, VELA_OUT); vela_edge_next(&edge);)
        if (edge.kind == VELA_ASSET_READS)
            watch_file(assets, edge.to, status->started);
    /* It may have come since the import looked, and its event have been and gone. */
    loader->seeks_missed |= look_for_missed(assets, file);
}

static bool is_wanted_file(const vela_assets *assets, vela_vertex vertex)
{
    return vela_tree_role(assets, vertex) == VELA_ROLE_FILE &&
           vela_asset_state(assets, vela_asset_of(vertex)) != VELA_UNLOADED;
}

/* An attempt that began after the change was heard has seen it. */
static void redo(vela_assets *assets, vela_vertex file, uint64_t heard)
{
    if (!is_wanted_file(assets, file))
        return;
    const vela_status *status = vela_status_of(assets, file);
    vela_error error;
    if (status->started > heard)
        vela_reload_after(assets, file);
    else if (!vela_load_begin(assets, file, status->load ? status->load->entry.priority : 0,
                              &error))
        report(assets, &error);
}

/* A file, or all in a folder, and those that read them. What only links to one needs nothing. */
static void redo_within(vela_assets *assets, vela_vertex top, uint64_t heard)
{
    const vela_graph *graph = assets->graph;
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(graph, top, at)) {
        redo(assets, at, heard);
        for (vela_edge edge = vela_edges(graph, at, VELA_IN); vela_edge_next(&edge);)
            if (edge.kind == VELA_ASSET_READS)
                redo(assets, edge.from, heard);
    }
}

bool vela_assets_set_draft(vela_assets *assets, const char *path, const void *bytes, size_t size,
                           vela_error *error)
{
    vela_path clean;
    vela_location found;
    if (!vela_path_resolve("/", path, &clean, error))
        return false;
    bool exists = vela_mounts_locate(assets->mounts, clean.text, &found, bytes ? error : NULL);
    if (!exists && bytes)
        return vela_error_prefix(error, "%s", path);
    path = exists ? found.path.text : clean.text;
    vela_text *old = &assets->drafts, drafts = {assets->allocator};
    vela_draft was = vela_draft_find(old, path);
    if (!was.bytes && !bytes)
        return true;
    size_t start = was.bytes ? (size_t)(was.start - old->bytes) : old->length;
    size_t end = was.bytes ? (size_t)(was.bytes + was.size - old->bytes) : old->length;
    if (old->length) {
        vela_text_append_bytes(&drafts, old->bytes, start);
        vela_text_append_bytes(&drafts, old->bytes + end, old->length - end);
    }
    if (bytes) {
        vela_text_append_bytes(&drafts, path, strlen(path) + 1);
        vela_text_append_bytes(&drafts, (const char *)&size, sizeof size);
        vela_text_append_bytes(&drafts, bytes, size);
    }
    if (drafts.failed) {
        vela_text_free(&drafts);
        return vela_fail_memory(error);
    }
    vela_text_free(old);
    *old = drafts;
    redo_within(assets, vela_tree_find_known(assets, path), UINT64_MAX);
    return true;
}

/* A sidecar that brings only a UUID, as a scan's does, gives the same content. */
static void follow_sidecar(vela_assets *assets, vela_vertex owner, const vela_location *location,
                           uint64_t heard)
{
    vela_tree_refresh(assets, owner, NULL);
    if (!is_wanted_file(assets, owner))
        return;
    const vela_status *status = vela_status_of(assets, owner);
    vela_sidecar identity = {0};
    if (status->load || status->failure ||
        !vela_location_identify(&assets->allocator, location, &identity, NULL) ||
        vela_settings_hash(identity.settings.bytes) != status->settings)
        redo(assets, owner, heard);
    vela_text_free(&identity.settings);
}

static bool go_on(void *user, vela_asset asset)
{
    (void)user, (void)asset;
    return true;
}

/* What came into a folder before that was watched has no event of its own. Listing adds it. */
static void add_contents(vela_assets *assets, vela_vertex top)
{
    vela_path path;
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(assets->graph, top, at))
        if (vela_tree_role(assets, at) == VELA_ROLE_FOLDER)
            vela_asset_list(assets, vela_tree_path(assets, at, &path), go_on, NULL, NULL);
}

/* Takes a change at an asset path if the file is there, or if it is not, as `present` says. */
static void follow_path(vela_assets *assets, vela_path path, uint64_t heard, bool present)
{
    const char *slash = strrchr(path.text, '/');
    bool sidecar = slash && vela_name_is_sidecar(slash + 1);
    if (sidecar)
        path.text[strlen(path.text) - strlen(VELA_SIDECAR_SUFFIX)] = 0;
    vela_vertex vertex = vela_tree_find_known(assets, path.text);
    bool may_be_new =
        !vela_path_root_length(path.text) && !(slash && vela_name_is_ignored(slash + 1));
    vela_location found;
    if ((!vertex.id && !may_be_new) ||
        vela_mounts_locate(assets->mounts, path.text, &found, NULL) != present ||
        (present && found.packed.path && found.entry == VELA_ENTRY_FILE))
        return;
    assets->loader->heard_changes += may_be_new;
    /* Adding it finds out whether it is a known asset that was moved here. */
    if (present && !vertex.id)
        vertex = vela_tree_add(assets, found.path.text, found.entry, NULL);
    if (present && may_be_new && !sidecar && found.entry == VELA_ENTRY_FOLDER)
        add_contents(assets, vertex);
    if (!sidecar)
        redo_within(assets, vertex, heard);
    else if (present && vertex.id)
        follow_sidecar(assets, vertex, &found, heard);
    if (!present && !sidecar && vertex.id)
        vela_forget_later(assets, vertex);
}

/* The asset path of a system path, if it lies in a mounted folder; or NULL. */
static const char *within(const vela_mount *mount, const char *path)
{
    size_t length = mount->folder ? strlen(mount->folder) : 0;
    bool inside = length && strncmp(path, mount->folder, length) == 0 &&
                  (!path[length] || path[length] == '/');
    return inside ? path + length : NULL;
}

static void follow_change(vela_assets *assets, const vela_change *change, bool present)
{
    vela_path path;
    if (vela_path_format(&path, NULL, VELA_FILE_SYSTEM_ROOT "%s", change->path))
        follow_path(assets, path, change->heard, present);
    for (const vela_mount *mount = assets->mounts; mount; mount = mount->below)
        if (within(mount, change->path) &&
            vela_path_format(&path, NULL, "%s", within(mount, change->path)))
            follow_path(assets, path, change->heard, present);
}

static void watch_anew(vela_assets *assets, const char *path)
{
    vela_watcher_forget(assets->loader->watcher, path);
    struct stat status;
    vela_error error;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return;
    for (const vela_mount *mount = assets->mounts; mount; mount = mount->below) {
        const char *inside = within(mount, path);
        if (inside && !(inside[0] && vela_name_is_ignored(strrchr(inside, '/') + 1)) &&
            !vela_watcher_add_tree(assets->loader->watcher, path, &error))
            report(assets, &error);
    }
}

static void visit_wanted_files(vela_assets *assets, void (*visit)(vela_assets *, vela_vertex))
{
    const vela_store *statuses = vela_store_of(&assets->graph->components, assets->loader->status);
    for (uint32_t at = 1; at < statuses->end; at++)
        if (is_wanted_file(assets, statuses->owners[at]))
            visit(assets, statuses->owners[at]);
}

static void redo_if_found(vela_assets *assets, vela_vertex file)
{
    if (look_for_missed(assets, file)) {
        vela_text_free(&vela_status_of(assets, file)->missed);
        redo(assets, file, UINT64_MAX);
    }
}

/* Watches the mounted folders, and makes up for what may have happened unwatched. */
static bool watch_everything(vela_assets *assets, vela_error *error)
{
    vela_loader *loader = assets->loader;
    loader->watched_mounts = assets->mounts;
    for (const vela_mount *mount = assets->mounts; mount; mount = mount->below) {
        if (!mount->folder)
            continue;
        if (!vela_watcher_add_tree(loader->watcher, mount->folder, error))
            return false;
        vela_watcher_add_entry(loader->watcher, mount->folder, mount->folder, NULL);
    }
    visit_wanted_files(assets, vela_reload_after);
    loader->heard_changes++;
    return true;
}

bool vela_assets_watch(vela_assets *assets, vela_error *error)
{
    vela_loader *loader = assets->loader;
    if (loader->watcher)
        return true;
    loader->watcher = vela_watcher_create(&assets->allocator, error);
    if (loader->watcher && watch_everything(assets, error))
        return true;
    vela_watcher_destroy(loader->watcher);
    loader->watcher = NULL;
    return false;
}

uint64_t vela_assets_heard_changes(const vela_assets *assets)
{
    return assets->loader->heard_changes;
}

/* Goes twice through the settled changes: what has arrived comes first, so that a file which was
 * moved is not reported as gone. Returns false if the time ran out. */
static bool follow_settled(vela_assets *assets, uint64_t deadline)
{
    vela_loader *loader = assets->loader;
    uint32_t count = loader->change_count;
    while (loader->next_change < 2 * count) {
        uint32_t i = loader->next_change++;
        vela_change change = vela_watcher_settled(loader->watcher, i % count);
        follow_change(assets, &change, i < count);
        if (loader->next_change < 2 * count && uv_hrtime() >= deadline)
            return false;
    }
    loader->seeks_missed |= count != 0;
    loader->change_count = loader->next_change = 0;
    return true;
}

void vela_reload_changed(vela_assets *assets, bool hurry)
{
    vela_loader *loader = assets->loader;
    vela_error error;
    vela_watcher_poll(loader->watcher);
    if ((vela_watcher_was_deaf(loader->watcher) || loader->watched_mounts != assets->mounts) &&
        !watch_everything(assets, &error))
        report(assets, &error);

    uint64_t deadline = hurry ? UINT64_MAX : uv_hrtime() + loader->budget;
    if (!follow_settled(assets, deadline))
        return;
    loader->change_count = vela_watcher_settle(loader->watcher, hurry);
    for (uint32_t i = 0; i < loader->change_count; i++)
        watch_anew(assets, vela_watcher_settled(loader->watcher, i).path);
    if (follow_settled(assets, deadline) && loader->seeks_missed) {
        loader->seeks_missed = false;
        visit_wanted_files(assets, redo_if_found);
    }
}
