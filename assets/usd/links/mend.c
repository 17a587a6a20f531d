/* Giving layers the new paths of what they refer to, and storing where their links lead.
 *
 * A move holds its links first, then renames, then replaces each layer in one step. Wherever that
 * is cut short, each layer is either mended or still has its links held. */
#include "assets/usd/links/mentions.h"
#include "assets/usd/links/project.h"
#include "assets/usd/links/targets.h"
#include "assets/usd/text/text.h"

typedef struct mending {
    vela_assets *assets;
    const vela_scan_desc *desc;
    vela_uuid digest; /* Of all the mounted folders. */
    vela_inventory inventory;
    vela_layer_links all;
    vela_error *error;
} mending;

/* Sets the digest, and tells whether there is any layer. */
static bool look(mending *self)
{
    bool has_layers = false;
    self->digest = (vela_uuid){0};
    for (vela_mount *mount = self->assets->mounts; mount; mount = mount->below) {
        const vela_catalog *catalog = &mount->catalog;
        uv_mutex_lock(&mount->lock);
        self->digest =
            vela_hash_bytes_128(&catalog->digest, sizeof catalog->digest, self->digest.low);
        for (uint32_t i = 0; !has_layers && i < catalog->entries.count; i++)
            has_layers =
                vela_path_is_layer(vela_catalog_text(catalog, catalog->entries.items[i].path));
        uv_mutex_unlock(&mount->lock);
    }
    return has_layers;
}

static bool is_settled(const mending *self)
{
    bool is = true;
    for (vela_mount *mount = self->assets->mounts; is && mount; mount = mount->below) {
        vela_stored targets;
        vela_targets_read(mount, &targets);
        const vela_target *summary = vela_targets_seek(&targets, (vela_uuid){0}, "");
        is = !mount->folder || (summary && vela_uuid_equal(summary->fingerprint, self->digest));
        vela_stored_free(&targets);
    }
    return is;
}

static void forget(mending *self)
{
    vela_layer_links_free(&self->all);
    vela_inventory_free(&self->inventory);
}

static bool gather(mending *self)
{
    forget(self);
    look(self);
    return vela_inventory_take(self->assets, &self->inventory, self->error) &&
           vela_layer_links_gather(self->assets, &self->inventory, &self->all, self->error);
}

static bool store(const mending *self, const vela_mount *mount, vela_error *error)
{
    vela_stored targets = {.text.allocator = mount->allocator};
    vela_target *records = targets.records =
        vela_allocate(&mount->allocator, (size_t)self->all.links.count + 1, sizeof *records);
    bool is_well = true;
    for (uint32_t i = 0; records && i < self->all.links.count; i++) {
        const vela_layer_link *link = &self->all.links.items[i];
        is_well &= !link->is_astray && !link->is_held;
        if (link->from->mount == mount && !vela_uuid_is_null(link->from->uuid))
            records[targets.count++] =
                (vela_target){link->from->uuid,
                              link->from->fingerprint,
                              link->target,
                              link->pin,
                              vela_catalog_add_text(&targets.text, link->text, strlen(link->text)),
                              link->is_held};
    }
    if (records && is_well)
        records[targets.count++] = (vela_target){.fingerprint = self->digest};
    int lock = (records && !targets.text.failed) || vela_fail_memory(error)
                   ? vela_disk_lock(mount->folder, true, error)
                   : -1;
    bool ok = lock >= 0 && vela_targets_write(mount, &targets, error);
    if (lock >= 0)
        vela_disk_unlock(lock);
    vela_stored_free(&targets);
    return ok;
}

bool vela_layer_links_hold(vela_assets *assets, vela_transfer *move, vela_error *error)
{
    mending self = {assets, &move->scan, .error = error};
    if (!look(&self))
        return true;
    /* The UUIDs that are held must be those that the move keeps. */
    vela_scan_desc changes = vela_scan_desc_of_changes(&move->scan);
    bool ok = vela_mount_scan(assets, move->mount, true, &changes, error) && gather(&self);
    for (vela_mount *mount = assets->mounts; ok && mount; mount = mount->below) {
        bool holds = false;
        for (uint32_t i = 0; i < self.all.links.count; i++) {
            vela_layer_link *link = &self.all.links.items[i];
            if (link->from->mount == mount && link->to &&
                (vela_path_is_within(link->from->path, move->from) ||
                 vela_path_is_within(link->to->path, move->from)))
                holds = link->is_held = true;
        }
        /* A folder that was only read until now is not the move's to depend on. */
        ok = !holds || store(&self, mount, error) || mount != move->mount;
    }
    forget(&self);
    return ok;
}

/* A copy's links that leave it are to lead where the original's do. */
static void hold_copied(mending *self, const vela_transfer *copy)
{
    for (uint32_t i = 0; i < self->all.links.count; i++) {
        vela_layer_link *link = &self->all.links.items[i];
        vela_path original, path;
        if (!*link->text || !vela_path_is_within(link->from->path, copy->to.text) ||
            !vela_path_format(&original, NULL, "%s%s", copy->from,
                              link->from->path + strlen(copy->to.text)) ||
            !vela_path_resolve(original.text, link->text, &path, NULL))
            continue;
        const vela_item *to = vela_inventory_find(&self->inventory, path.text);
        if (to && vela_path_is_within(to->path, copy->from))
            to = vela_path_format(&path, NULL, "%s%s", copy->to.text, to->path + strlen(copy->from))
                     ? vela_inventory_find(&self->inventory, path.text)
                     : NULL;
        if (to && to->entry == VELA_ENTRY_FILE && to != link->to) {
            link->to = to;
            link->is_held = link->is_astray = true;
        }
    }
}

static bool is_due(const mending *self, const vela_layer_link *link)
{
    return link->is_astray && (link->is_held || self->desc->mode == VELA_SCAN_REPAIR);
}

static bool redirect(const mending *self, vela_mentions *mentions, const vela_layer_link *link)
{
    for (uint32_t i = 0; is_due(self, link) && i < mentions->paths.count; i++)
        if (strcmp(mentions->paths.items[i].text, link->text) == 0)
            return vela_mention_redirect(mentions, &mentions->paths.items[i], link->from->path,
                                         link->to->path);
    return true;
}

/* The links from `first` to `end` are those of one layer. */
static bool rewrite(const mending *self, const vela_layer_link *first, const vela_layer_link *end,
                    vela_error *error)
{
    vela_path file;
    vela_text before = {self->assets->allocator}, after = before;
    vela_mentions mentions = {.memory.allocator = before.allocator};
    int lock = vela_disk_lock(first->from->mount->folder, true, error);
    bool ok = lock >= 0 && vela_layer_read(first->from, &file, &before, error) &&
              vela_disk_check_writable(file.text, error) &&
              (!vela_usd_is_binary(before.bytes, before.length) ||
               vela_fail(error, VELA_ERROR_UNSUPPORTED, "it is binary, and Vela writes only text"));
    if (ok) {
        ok = vela_mentions_find(&mentions, before.bytes);
        for (const vela_layer_link *link = first; ok && link < end; link++)
            ok = redirect(self, &mentions, link);
        vela_mentions_replace(&mentions, before.bytes, before.length, &after);
        ok = ok && !after.failed
                 ? vela_disk_write(file.text, &(vela_bytes){after.bytes, after.length}, 1,
                                   VELA_WRITE_SOURCE, error)
                 : vela_fail_memory(error);
    }
    if (lock >= 0)
        vela_disk_unlock(lock);
    vela_mentions_free(&mentions);
    vela_text_free(&before);
    vela_text_free(&after);
    return ok;
}

/* Returns whether the layer has changed. */
static bool mend_layer(const mending *self, const vela_layer_link *first,
                       const vela_layer_link *end)
{
    const char *path = first->from->path;
    const vela_layer_link *link = first;
    vela_error cause;
    while (link < end && !is_due(self, link))
        link++;
    if (link == end)
        return false;
    if (!rewrite(self, first, end, &cause)) {
        vela_scan_report(self->desc, VELA_FINDING_UNWRITABLE, path,
                         "cannot give %s the new path of %s: %s", path, link->to->path,
                         cause.message);
        return false;
    }
    for (; link < end; link++)
        if (is_due(self, link))
            vela_scan_report(self->desc, VELA_FINDING_RELINKED, path, "in %s, %s now leads to %s",
                             path, link->text, link->to->path);
    return true;
}

static bool mend(mending *self)
{
    const vela_layer_link *links = self->all.links.items;
    bool any_has_changed = false;
    for (vela_mount *mount = self->assets->mounts; mount; mount = mount->below) {
        bool has_changed = false;
        for (uint32_t first = 0, end = 0; first < self->all.links.count; first = end) {
            while (end < self->all.links.count && links[end].from == links[first].from)
                end++;
            has_changed |=
                links[first].from->mount == mount && mend_layer(self, links + first, links + end);
        }
        if (has_changed && !vela_mount_scan(self->assets, mount, true,
                                            &(vela_scan_desc){VELA_SCAN_WRITE}, self->error))
            return false;
        any_has_changed |= has_changed;
    }
    return !any_has_changed || gather(self);
}

void vela_layer_link_report_moved(const vela_scan_desc *desc, vela_finding_kind kind,
                                  const char *from, const char *text, const char *to)
{
    vela_scan_report(desc, kind, from,
                     "%s refers to %s, which is now %s. Vela follows it, but other tools do not; "
                     "'vela assets repair' mends the path",
                     from, text, to);
}

bool vela_layer_links_tend(vela_assets *assets, const vela_scan_desc *desc,
                           const vela_transfer *transfer, vela_error *error)
{
    mending self = {assets, desc, .error = error};
    if (!look(&self) || is_settled(&self))
        return true;
    bool ok = (!transfer || vela_mounts_refresh(assets, true, error)) && gather(&self);
    if (ok && transfer && transfer->kind == VELA_TRANSFER_COPY)
        hold_copied(&self, transfer);
    ok = ok && mend(&self);
    for (uint32_t i = 0; ok && !transfer && !desc->links && i < self.all.links.count; i++) {
        const vela_layer_link *link = &self.all.links.items[i];
        if (link->is_astray && !is_due(&self, link))
            vela_layer_link_report_moved(desc, VELA_FINDING_PENDING, link->from->path, link->text,
                                         link->to->path);
    }
    vela_error cause;
    for (vela_mount *mount = assets->mounts; ok && mount; mount = mount->below)
        if (mount->folder && (!transfer || mount == transfer->mount) &&
            !store(&self, mount, &cause))
            vela_scan_report(desc, VELA_FINDING_UNWRITABLE, "", "%s", cause.message);
    forget(&self);
    return ok;
}
