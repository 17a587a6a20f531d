/* Finding where the links of all layers lead. */
#include "assets/importer.h"
#include "assets/usd/links/mentions.h"
#include "assets/usd/links/project.h"
#include "assets/usd/links/targets.h"
#include "assets/usd/text/text.h"

bool vela_path_is_layer(const char *path)
{
    return *path && vela_has_extension(path, "usda usd usdc");
}

bool vela_item_is_layer(const vela_item *item)
{
    return item->entry == VELA_ENTRY_FILE && item->mount->folder && vela_path_is_layer(item->path);
}

bool vela_layer_read(const vela_item *layer, vela_path *file, vela_text *text, vela_error *error)
{
    vela_source source;
    if (!vela_path_format(file, error, "%s%s", layer->mount->folder, layer->path) ||
        !vela_disk_read(&text->allocator, file->text, VELA_USD_SIZE_LIMIT, &source, error))
        return false;
    /* Appending nothing makes room for the zero. */
    *text = (vela_text){text->allocator, (char *)source.bytes, source.size, source.size};
    vela_text_append(text, "");
    return !text->failed || vela_fail_memory(error);
}

static bool add_link(vela_layer_links *self, const vela_item *from, const char *text, vela_uuid pin)
{
    vela_layer_link link = {from, .text = vela_arena_copy_text(&self->memory, text, strlen(text)),
                            .pin = pin};
    return link.text && vela_array_push(&self->memory.allocator, &self->links, link);
}

/* One that cannot be read gives no link at all, so that it is tried again. The scan names it. */
static bool add_from_file(vela_layer_links *self, const vela_item *layer)
{
    vela_path file;
    vela_error cause;
    vela_text bytes = {self->memory.allocator}, converted = bytes;
    vela_mentions mentions = {.memory.allocator = self->memory.allocator};
    uint32_t before = self->links.count;
    bool is_read = vela_layer_read(layer, &file, &bytes, &cause) &&
                   (!vela_usd_is_binary(bytes.bytes, bytes.length) ||
                    vela_usd_convert(bytes.bytes, bytes.length, &converted, &cause));
    bool ok = is_read
                  ? vela_mentions_find(&mentions, converted.bytes ? converted.bytes : bytes.bytes)
                  : cause.code != VELA_ERROR_MEMORY;
    for (uint32_t i = 0; ok && i < mentions.paths.count; i++) {
        const vela_mention *mention = &mentions.paths.items[i];
        ok = !mention->is_link || add_link(self, layer, mention->text, mention->pin);
    }
    if (ok && is_read && self->links.count == before)
        ok = add_link(self, layer, "", (vela_uuid){0});
    vela_mentions_free(&mentions);
    vela_text_free(&bytes);
    vela_text_free(&converted);
    return ok;
}

static bool add_layer(vela_layer_links *self, const vela_item *layer, const vela_stored *targets)
{
    const vela_target *known = vela_targets_seek(targets, layer->uuid, "");
    /* One that cannot be read just now has no fingerprint, and keeps what is known of it. */
    if (!known || vela_uuid_is_null(layer->uuid) ||
        (!vela_uuid_is_null(layer->fingerprint) &&
         !vela_uuid_equal(known->fingerprint, layer->fingerprint)))
        return add_from_file(self, layer);
    bool ok = true;
    for (const vela_target *end = (const vela_target *)targets->records + targets->count;
         ok && known < end && vela_uuid_equal(known->layer, layer->uuid); known++)
        ok = add_link(self, layer, vela_target_text(targets, known), known->pin);
    return ok;
}

static bool index_uuids(vela_layer_links *self)
{
    uint32_t count = self->inventory->items.count;
    if (self->by_uuid.groups)
        return true;
    if (!vela_hash_index_reserve(&self->memory.allocator, &self->by_uuid, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const vela_item *item = &self->inventory->items.items[i];
        if (item->entry == VELA_ENTRY_FILE && !vela_uuid_is_null(item->uuid))
            vela_hash_index_insert(&self->by_uuid,
                                   vela_hash_integer(item->uuid.low ^ item->uuid.high), i + 1);
    }
    return true;
}

static const vela_item *find_uuid(const vela_layer_links *self, vela_uuid uuid)
{
    vela_hash_probe probe =
        vela_hash_index_probe(&self->by_uuid, vela_hash_integer(uuid.low ^ uuid.high));
    for (uint32_t id; (id = vela_hash_index_next(&self->by_uuid, &probe));)
        if (vela_uuid_equal(self->inventory->items.items[id - 1].uuid, uuid))
            return &self->inventory->items.items[id - 1];
    return NULL;
}

/* False if memory is short. */
static bool resolve(vela_layer_links *self, vela_mount *mounts, vela_layer_link *link,
                    const vela_stored *targets)
{
    vela_location found;
    const vela_target *known = vela_targets_find(targets, link->from->uuid, link->text);
    link->target = known ? known->target : (vela_uuid){0};
    link->is_held =
        known && known->is_held && vela_uuid_equal(known->fingerprint, link->from->fingerprint);
    /* The disk is asked only about the rare rest: "uuid:", and paths through links to folders. */
    if (vela_path_resolve(link->from->path, link->text, &found.path, NULL))
        link->to = vela_inventory_find(self->inventory, found.path.text);
    else
        found.path.text[0] = 0;
    vela_path spelled = found.path;
    if (!link->to && vela_mounts_resolve(mounts, link->from->path, link->text, &found, NULL)) {
        link->to = vela_inventory_find(self->inventory, found.path.text);
        spelled = found.path;
    }
    link->to = link->to && link->to->entry == VELA_ENTRY_FILE ? link->to : NULL;

    if (!link->to || link->is_held) {
        if (!index_uuids(self))
            return false;
        const vela_item *moved = find_uuid(self, link->target);
        moved = moved || link->to ? moved : find_uuid(self, link->pin);
        /* Other tools mind the case of a name, so a move that changes only that counts too. */
        link->is_astray = moved && strcmp(moved->path, spelled.text) != 0;
        link->to = moved ? moved : link->to;
    }
    link->is_held &= link->is_astray;
    if (link->to) {
        link->target = link->to->uuid;
        link->is_hard = !vela_uuid_is_null(link->pin) && vela_uuid_equal(link->pin, link->target);
    }
    return true;
}

bool vela_layer_links_gather(const vela_assets *assets, const vela_inventory *inventory,
                             vela_layer_links *links, vela_error *error)
{
    *links = (vela_layer_links){{.allocator = assets->allocator}, inventory};
    const vela_mount *mount = NULL;
    vela_stored targets = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < inventory->items.count; i++) {
        const vela_item *item = &inventory->items.items[i];
        if (!vela_item_is_layer(item))
            continue;
        if (item->mount != mount) {
            vela_stored_free(&targets);
            ok = vela_targets_read(mount = item->mount, &targets);
        }
        uint32_t next = links->links.count;
        for (ok = ok && add_layer(links, item, &targets); ok && next < links->links.count; next++)
            ok = !*links->links.items[next].text ||
                 resolve(links, assets->mounts, &links->links.items[next], &targets);
    }
    vela_stored_free(&targets);
    return ok || vela_fail_memory(error);
}

void vela_layer_links_free(vela_layer_links *links)
{
    vela_array_free(&links->memory.allocator, &links->links);
    vela_hash_index_free(&links->memory.allocator, &links->by_uuid);
    vela_arena_free(&links->memory);
}
