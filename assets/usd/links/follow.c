/* Loading a layer whose links lead to what has moved. Nothing is written. */
#include "assets/importer.h"
#include "assets/usd/layer/layer.h"
#include "assets/usd/links/links.h"
#include "assets/usd/links/mentions.h"
#include "assets/usd/links/targets.h"

typedef struct following {
    vela_import *import;
    const char *path;
    vela_mentions mentions;
    /* These are looked up at the first link that needs them. */
    bool has_recalled;
    vela_uuid layer;
    vela_stored targets;
    bool has_moved;
} following;

static vela_uuid recall(following *self, const char *text)
{
    vela_location own;
    vela_sidecar identity = {0};
    if (!self->has_recalled && vela_mounts_locate(self->import->mounts, self->path, &own, NULL) &&
        own.mount && vela_location_identify(&self->import->allocator, &own, &identity, NULL)) {
        self->layer = identity.uuid;
        vela_text_free(&identity.settings);
        vela_targets_read(own.mount, &self->targets);
    }
    self->has_recalled = true;
    const vela_target *known = vela_targets_find(&self->targets, self->layer, text);
    return known ? known->target : (vela_uuid){0};
}

static bool locate(following *self, vela_uuid uuid, vela_location *found)
{
    return !vela_uuid_is_null(uuid) &&
           vela_mounts_locate_uuid(self->import->mounts, uuid, found, NULL) &&
           found->entry == VELA_ENTRY_FILE;
}

static bool follow(following *self, vela_mention *mention)
{
    vela_location found;
    if (!mention->is_link ||
        vela_mounts_resolve(self->import->mounts, self->path, mention->text, &found, NULL) ||
        (!locate(self, recall(self, mention->text), &found) && !locate(self, mention->pin, &found)))
        return true;
    vela_import_warn(self->import,
                     "%s refers to %s, which is now %s; 'vela assets repair' mends that",
                     self->path, mention->text, found.path.text);
    self->has_moved = true;
    return vela_mention_redirect(&self->mentions, mention, self->path, found.path.text);
}

/* It stands for the same file, so that a save may replace that. */
static vela_usd_layer *parse_again(vela_usd_layer *old, const vela_text *text,
                                   const vela_usd_layer_desc *desc, vela_error *error)
{
    vela_usd_layer *layer = vela_usd_layer_parse(desc, text->bytes, text->length, error);
    if (layer) {
        layer->file = old->file;
        layer->file_hash = old->file_hash;
        layer->is_binary = old->is_binary;
        old->file = NULL;
    }
    return layer;
}

vela_usd_layer *vela_usd_links_follow(vela_import *import, const char *path, vela_usd_layer *layer,
                                      const vela_usd_layer_desc *desc, vela_error *error)
{
    if (!layer || vela_path_root_length(path))
        return layer;
    following self = {import, path, {.memory.allocator = import->allocator}};
    vela_text text = {import->allocator};
    bool ok = vela_mentions_find(&self.mentions, layer->source);
    for (uint32_t i = 0; ok && i < self.mentions.paths.count; i++)
        ok = follow(&self, &self.mentions.paths.items[i]) && !self.targets.lacks_memory;
    if (ok && self.has_moved)
        vela_mentions_replace(&self.mentions, layer->source, layer->source_size, &text);
    if (!ok || self.has_moved) {
        vela_usd_layer *old = layer;
        layer = (ok && !text.failed) || vela_fail_memory(error)
                    ? parse_again(old, &text, desc, error)
                    : NULL;
        vela_usd_layer_destroy(old);
    }
    vela_text_free(&text);
    vela_stored_free(&self.targets);
    vela_mentions_free(&self.mentions);
    return layer;
}
