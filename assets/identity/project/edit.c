/* Moving, copying and deleting, as the user calls them: what would break, and the graph after. */
#include "assets/identity/project/project.h"
#include "assets/identity/project/relink.h"
#include "assets/usd/links/project.h"
#include "base/containers/hash.h"

typedef struct edit {
    vela_assets *assets;
    vela_location source;
    vela_transfer transfer;
    vela_hash_index broken; /* The links that were so before. */
    bool out_of_memory;
    uint32_t user_count;
    vela_asset first_user;
} edit;

static bool begin(edit *work, vela_asset asset, const char *to, const vela_edit_desc *desc,
                  vela_error *error)
{
    vela_assets *assets = work->assets;
    vela_edit_desc given = desc ? *desc : (vela_edit_desc){0};
    vela_scan_desc scan = {VELA_SCAN_WRITE, .report = given.report, .report_user = given.user};
    work->transfer.scan = vela_scan_desc_complete(assets, &scan);
    work->transfer.jobs = assets->jobs;
    work->transfer.from = work->source.path.text;
    if (!vela_assets_require(assets, asset, error))
        return false;
    vela_path path;
    vela_role role = vela_tree_role(assets, vela_vertex_of(asset));
    if (!to || (role != VELA_ROLE_FILE && role != VELA_ROLE_FOLDER) ||
        vela_tree_path(assets, vela_vertex_of(asset), &path)[0] != '/')
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         to ? "only a file or a folder inside an asset folder can be changed"
                            : "the path is NULL");
    if (!vela_mounts_locate(assets->mounts, path.text, &work->source, error))
        return vela_error_prefix(error, "%s", path.text);
    work->transfer.mount = work->source.mount;
    if (!work->source.mount->folder)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED, "%s: it is in a pack", path.text);
    return vela_path_resolve("/", to, &work->transfer.to, error) ||
           vela_error_prefix(error, "%s", to);
}

static bool update_links(edit *work, vela_broken_function *broken, vela_error *error)
{
    return vela_mounts_refresh(work->assets, true, error) &&
           vela_links_update(work->assets, &work->transfer.scan, broken, work, error) &&
           (!work->out_of_memory || vela_fail_memory(error));
}

/* A link is known by its file's vertex, which a move does not change, and its text. */
static vela_hash_entry identify(const vela_broken_link *link)
{
    vela_uuid hash =
        vela_hash_bytes_128(link->reference, strlen(link->reference), link->from->vertex.id);
    return (vela_hash_entry){(uint32_t)hash.high, (uint32_t)hash.low | 1};
}

static void remember_broken(void *user, const vela_broken_link *link)
{
    edit *work = user;
    work->out_of_memory |= !vela_hash_index_reserve(&work->assets->allocator, &work->broken, 1);
    if (link->reference && !work->out_of_memory)
        vela_hash_index_insert(&work->broken, identify(link).hash, identify(link).value);
}

static void report_newly_broken(void *user, const vela_broken_link *link)
{
    edit *work = user;
    if (link->reference &&
        !vela_hash_index_remove(&work->broken, identify(link).hash, identify(link).value))
        vela_scan_report(&work->transfer.scan, VELA_FINDING_BROKEN_LINK, link->from->path,
                         "%s refers to %s by path, which now leads nowhere", link->from->path,
                         link->reference);
}

static void mend_paths(edit *work)
{
    vela_error cause;
    vela_scan_desc *scan = &work->transfer.scan;
    if (vela_relink_files(work->assets, &work->transfer) &&
        !vela_mounts_refresh(work->assets, true, &cause))
        vela_scan_report(scan, VELA_FINDING_UNREADABLE, work->transfer.from,
                         "cannot scan the files that were given new paths: %s", cause.message);
    if (!vela_layer_links_tend(work->assets, scan, &work->transfer, &cause))
        vela_scan_report(scan, VELA_FINDING_UNWRITABLE, work->transfer.from,
                         "cannot give USD layers the new paths: %s", cause.message);
}

/* Once the disk has changed the call has succeeded, whatever becomes of the graph. */
static void catch_up(edit *work, vela_vertex moved, vela_broken_function *broken)
{
    vela_error cause;
    if ((moved.id && !vela_tree_move(work->assets, moved, work->transfer.to.text, &cause)) ||
        !vela_links_update(work->assets, &work->transfer.scan, broken, work, &cause))
        vela_scan_report(&work->transfer.scan, VELA_FINDING_UNREADABLE, work->transfer.from,
                         "cannot follow the links after the change: %s", cause.message);
}

bool vela_asset_move(vela_assets *assets, vela_asset asset, const char *to,
                     const vela_edit_desc *desc, vela_error *error)
{
    edit work = {assets, .transfer.kind = VELA_TRANSFER_MOVE};
    bool ok = begin(&work, asset, to, desc, error) && update_links(&work, remember_broken, error) &&
              ((vela_layer_links_hold(assets, &work.transfer, error) &&
                vela_transfer_run(&work.transfer, error)) ||
               vela_error_prefix(error, "cannot move %s to %s", work.transfer.from, to));
    if (ok) {
        mend_paths(&work);
        catch_up(&work, vela_vertex_of(asset), report_newly_broken);
    }
    vela_hash_index_free(&assets->allocator, &work.broken);
    return ok;
}

vela_asset vela_asset_copy(vela_assets *assets, vela_asset asset, const char *to,
                           const vela_edit_desc *desc, vela_error *error)
{
    edit work = {assets, .transfer.kind = VELA_TRANSFER_COPY};
    bool ok = begin(&work, asset, to, desc, error) && update_links(&work, remember_broken, error) &&
              (vela_transfer_run(&work.transfer, error) ||
               vela_error_prefix(error, "cannot copy %s to %s", work.transfer.from, to));
    if (ok) {
        mend_paths(&work);
        catch_up(&work, (vela_vertex){0}, report_newly_broken);
    }
    vela_hash_index_free(&assets->allocator, &work.broken);
    return ok ? vela_asset_find(assets, work.transfer.to.text, error) : (vela_asset){0};
}

static void report_user(void *user, const vela_link *link)
{
    edit *work = user;
    vela_path from, to;
    if (!work->user_count++)
        work->first_user = link->from;
    vela_tree_path(work->assets, vela_vertex_of(link->from), &from);
    vela_tree_path(work->assets, vela_vertex_of(link->to), &to);
    vela_scan_report(&work->transfer.scan, VELA_FINDING_BROKEN_LINK, from.text,
                     "%s breaks without %s", from.text, to.text);
}

bool vela_asset_delete(vela_assets *assets, vela_asset asset, const vela_edit_desc *desc,
                       vela_error *error)
{
    edit work = {assets, .transfer.kind = VELA_TRANSFER_DELETE};
    vela_path user;
    if (!begin(&work, asset, "", desc, error) || !update_links(&work, NULL, error) ||
        !vela_asset_links(assets, asset, VELA_IN, report_user, &work, error))
        return false;
    if (work.user_count && !(desc && desc->force))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "cannot delete %s: %s%s would break",
                         work.transfer.from,
                         vela_tree_path(assets, vela_vertex_of(work.first_user), &user),
                         work.user_count > 1 ? " and more" : "");
    if (!vela_transfer_run(&work.transfer, error))
        return vela_error_prefix(error, "cannot delete %s", work.transfer.from);
    vela_scan_report(&work.transfer.scan, VELA_FINDING_DELETED, work.transfer.from,
                     "deleted %s, which is kept as %s", work.transfer.from, work.transfer.to.text);
    catch_up(&work, (vela_vertex){0}, NULL);
    return true;
}
