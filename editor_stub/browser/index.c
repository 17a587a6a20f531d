#include "editor_stub/browser/index.h"

#include <string.h>

static void free_catalogue(vela_catalogue *catalogue)
{
    vela_assets_destroy(catalogue->assets);
    free(catalogue->paths);
    *catalogue = (vela_catalogue){0};
}

bool vela_asset_index_start(vela_asset_index *index, const vela_workspace *workspace,
                            vela_error *error)
{
    vela_jobs *jobs = vela_app_jobs(workspace->app);
    index->document = workspace->document;
    index->lane = vela_lane_create(jobs, &(vela_lane_desc){"asset index", VELA_LANE_THREAD}, error);
    index->scope = index->lane ? vela_scope_open(jobs, error) : NULL;
    return index->scope;
}

void vela_asset_index_free(vela_asset_index *index)
{
    index->is_cancelled = true;
    vela_scope_close(index->scope, NULL);
    vela_lane_destroy(index->lane);
    free_catalogue(&index->shown);
    free_catalogue(&index->next);
}

static bool is_cancelled(void *index)
{
    return ((vela_asset_index *)index)->is_cancelled;
}

/* Importing reports them. Here they would be logged again at each scan. */
static void ignore(void *user, const vela_finding *finding)
{
    (void)user, (void)finding;
}

typedef struct listing {
    const vela_assets *assets;
    FILE *out;
} listing;

static bool add_path(void *user, vela_asset asset)
{
    const listing *list = user;
    char path[VELA_ASSET_PATH_SIZE];
    size_t length = vela_asset_path(list->assets, asset, path, sizeof path);
    return length <= 1 || length >= sizeof path - 1 ||
           fprintf(list->out, "%s%s%c", path, vela_asset_is_folder(list->assets, asset) ? "/" : "",
                   0) > 0;
}

static bool scan(void *user, vela_error *error)
{
    vela_asset_index *index = user;
    vela_catalogue *next = &index->next;
    vela_scan_desc desc = {.links = true,
                           .remember_links = true,
                           .report = ignore,
                           .progress_user = index,
                           .is_cancelled = is_cancelled};
    if (!(next->assets = vela_document_open_assets(index->document, error)) ||
        !vela_assets_scan(next->assets, &desc, error))
        return false;
    listing list = {next->assets, open_memstream(&next->paths, &next->size)};
    bool listed = list.out && vela_assets_glob(next->assets, "/**", add_path, &list, error);
    bool written = list.out && !ferror(list.out);
    written &= list.out && fclose(list.out) == 0;
    return written ? listed : vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
}

void vela_asset_index_update(vela_asset_index *index, const vela_workspace *workspace)
{
    bool is_wanted = index->is_wanted;
    index->is_wanted = false;
    vela_document_status status = vela_document_describe(index->document);
    vela_error error = {0};
    if (!index->is_scanning) {
        if (is_wanted && !status.task && index->revision != status.files_revision + 1) {
            index->revision = status.files_revision + 1;
            index->is_scanning = vela_report(
                workspace,
                vela_scope_start(index->scope,
                                 VELA_ON(index->lane, vela_job_call("index", scan, index)), &error),
                &error);
        }
        return;
    }
    if (!vela_scope_is_idle(index->scope))
        return;
    bool is_new = vela_report(workspace, vela_scope_wait(index->scope, &error), &error);
    vela_scope_reset(index->scope, NULL);
    index->is_scanning = false;
    free_catalogue(is_new ? &index->shown : &index->next);
    if (is_new)
        index->shown = index->next;
    index->next = (vela_catalogue){0};
    index->scans += is_new;
}
