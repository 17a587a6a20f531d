#include "assets/identity/project/relink.h"
#include "assets/identity/project/project.h"
#include "assets/identity/write.h"
#include "assets/importer.h"

#include <sys/stat.h>
#include <vela/edge.h>

struct vela_relink {
    const vela_transfer *transfer;
    vela_path before, after; /* Where the file was, and is. */
    vela_text targets;       /* For each file whose link is at stake: its old key, and new path. */
    vela_text answer, changes, output;
};

/* Returns whether the transfer took the path along. */
static bool follow(const vela_transfer *transfer, const char *before, vela_path *after)
{
    if (vela_path_is_within(before, transfer->from) &&
        vela_path_format(after, NULL, "%s%s", transfer->to.text, before + strlen(transfer->from)))
        return true;
    vela_path_format(after, NULL, "%s", before);
    return false;
}

static const char *next_text(const char *text)
{
    return text + strlen(text) + 1;
}

static const char *find_target(const vela_relink *relink, const char *path)
{
    vela_path key;
    vela_path_key(path, &key);
    const char *end = relink->targets.bytes + relink->targets.length;
    for (const char *at = relink->targets.bytes; at < end; at = next_text(next_text(at)))
        if (strcmp(at, key.text) == 0)
            return next_text(at);
    return NULL;
}

const char *vela_relink_path(vela_relink *relink, const char *path)
{
    vela_path led, leads;
    const char *target = vela_path_resolve(relink->before.text, path, &led, NULL)
                             ? find_target(relink, led.text)
                             : NULL;
    if (!target || (vela_path_resolve(relink->after.text, path, &leads, NULL) &&
                    vela_paths_match(leads.text, target)))
        return NULL;
    vela_text *answer = &relink->answer;
    answer->length = 0;
    if (*path == '/' || *path == '\\')
        vela_text_append(answer, target);
    else /* A colon would make it look like "uuid:..." or a URL. */
        vela_path_append_relative(answer, relink->after.text, target,
                                  strncmp(path, "./", 2) == 0 || strchr(target, ':'));
    /* No path can name a file with a backslash in its name. */
    if (answer->failed || strchr(answer->bytes, '\\'))
        return NULL;
    vela_text_printf(&relink->changes, "%s is now %s%c", path, answer->bytes, 0);
    return answer->bytes;
}

void vela_relink_write(vela_relink *relink, const void *bytes, size_t size)
{
    vela_text_append_bytes(&relink->output, bytes, size);
}

const vela_allocator *vela_relink_allocator(const vela_relink *relink)
{
    return &relink->output.allocator;
}

static bool require_plain_file(const char *file, vela_error *error)
{
    struct stat status;
    if (lstat(file, &status) != 0)
        return vela_disk_fail_errno(error);
    /* Paths that suit the link's place would not suit that of the file it leads to. */
    if (S_ISLNK(status.st_mode))
        return vela_fail(error, VELA_ERROR_UNSUPPORTED, "it is a symbolic link");
    return true;
}

static bool rewrite(vela_relink *relink, const vela_importer *importer, const char *folder,
                    vela_error *error)
{
    vela_path file;
    vela_source source = {0};
    int lock = vela_disk_lock(folder, true, error);
    bool ok = lock >= 0 && vela_path_format(&file, error, "%s%s", folder, relink->after.text) &&
              vela_disk_read(vela_relink_allocator(relink), file.text, VELA_MAX_FILE_SIZE, &source,
                             error) &&
              importer->relink(importer->user, relink, &source, error) &&
              (!(relink->targets.failed || relink->answer.failed || relink->changes.failed ||
                 relink->output.failed) ||
               vela_fail_memory(error));
    if (ok && relink->changes.length)
        ok = require_plain_file(file.text, error) && vela_disk_check_writable(file.text, error) &&
             vela_disk_write(file.text, &(vela_bytes){relink->output.bytes, relink->output.length},
                             1, VELA_WRITE_SOURCE, error);
    if (lock >= 0)
        vela_disk_unlock(lock);
    vela_free(vela_relink_allocator(relink), (void *)source.bytes);
    return ok;
}

static void list_targets(const vela_assets *assets, vela_vertex file, vela_relink *relink)
{
    vela_path before, after, key;
    bool has_moved =
        follow(relink->transfer, vela_tree_path(assets, file, &relink->before), &relink->after);
    if (!has_moved && relink->transfer->kind == VELA_TRANSFER_COPY)
        return;
    for (vela_edge edge = vela_edges(assets->graph, file, VELA_OUT); vela_edge_next(&edge);)
        if (edge.kind == VELA_ASSET_SOFT_LINK &&
            (follow(relink->transfer, vela_tree_path(assets, edge.to, &before), &after) ||
             has_moved))
            vela_text_printf(&relink->targets, "%s%c%s%c", vela_path_key(before.text, &key), 0,
                             after.text, 0);
}

static bool relink_file(const vela_assets *assets, vela_relink *relink)
{
    const vela_scan_desc *scan = &relink->transfer->scan;
    const char *path = relink->after.text;
    vela_importer importer = vela_importer_choose(assets, relink->before.text, VELA_ASSET_NONE);
    vela_location found;
    vela_error cause;
    if (!importer.relink || !vela_mounts_locate(assets->mounts, path, &found, NULL) ||
        !found.mount->folder)
        return false;
    relink->after = found.path;
    if (!rewrite(relink, &importer, found.mount->folder, &cause)) {
        vela_scan_report(scan, VELA_FINDING_UNWRITABLE, path, "cannot give %s the new paths: %s",
                         path, cause.message);
        return false;
    }
    const vela_text *changes = &relink->changes;
    for (size_t at = 0; at < changes->length; at += strlen(changes->bytes + at) + 1)
        vela_scan_report(scan, VELA_FINDING_RELINKED, path, "in %s, %s", path, changes->bytes + at);
    return changes->length;
}

bool vela_relink_files(vela_assets *assets, const vela_transfer *transfer)
{
    bool any_has_changed = false;
    const vela_text empty = {assets->allocator};
    vela_relink relink = {transfer, .targets = empty, empty, empty, empty};
    vela_vertex root = vela_tree_root(assets);
    for (vela_vertex at = root; at.id; at = vela_vertex_next_within(assets->graph, root, at)) {
        if (vela_tree_role(assets, at) != VELA_ROLE_FILE)
            continue;
        list_targets(assets, at, &relink);
        any_has_changed |= relink.targets.length && relink_file(assets, &relink);
        vela_text *texts[] = {&relink.targets, &relink.answer, &relink.changes, &relink.output};
        for (size_t i = 0; i < VELA_COUNT_OF(texts); i++) {
            vela_text_free(texts[i]);
            *texts[i] = empty;
        }
    }
    return any_has_changed;
}
