/* Looking things up in a catalog, and keeping it in a file. */
#include "assets/identity/scan/scan.h"
#include "assets/identity/scan/stored.h"
#include "base/containers/hash.h"

static const vela_stored_format format = {"VelaIndx", 1, sizeof(vela_catalog_entry)};

void vela_catalog_free(vela_catalog *catalog)
{
    vela_allocator allocator = catalog->text.allocator;
    vela_array_free(&allocator, &catalog->entries);
    vela_hash_index_free(&allocator, &catalog->by_uuid);
    vela_text_free(&catalog->text);
    *catalog = (vela_catalog){.text.allocator = allocator};
}

uint32_t vela_catalog_add_text(vela_text *text, const char *bytes, size_t size)
{
    size_t position = text->length;
    text->failed |= position + size >= UINT32_MAX;
    vela_text_append_bytes(text, bytes, size);
    vela_text_append_bytes(text, "", 1);
    return text->failed ? 0 : (uint32_t)position;
}

bool vela_catalog_sidecar_path(const vela_catalog *catalog, const vela_catalog_entry *entry,
                               const char *folder, vela_path *path, vela_error *error)
{
    return vela_path_format(path, error, "%s%s/%s", folder,
                            vela_catalog_text(catalog, catalog->entries.items[entry->parent].path),
                            vela_catalog_text(catalog, entry->sidecar));
}

const vela_catalog_entry *vela_catalog_child(const vela_catalog *catalog,
                                             const vela_catalog_entry *folder, const char *name)
{
    vela_path key;
    vela_path_key(name, &key);
    const vela_catalog_entry *at = catalog->entries.items + folder->first_child;
    const vela_catalog_entry *end = at + folder->child_count, *alike = NULL;
    for (size_t count = folder->child_count; count;) {
        size_t half = count / 2;
        bool after = strcmp(vela_catalog_text(catalog, at[half].key), key.text) < 0;
        at += after ? half + 1 : 0;
        count = after ? count - half - 1 : half;
    }
    for (; at < end && strcmp(vela_catalog_text(catalog, at->key), key.text) == 0; at++) {
        if (strcmp(vela_catalog_text(catalog, at->name), name) == 0)
            return at;
        if (at->kind && !at->twin)
            alike = at;
    }
    return alike;
}

const vela_catalog_entry *vela_catalog_find(const vela_catalog *catalog, const char *path)
{
    vela_path names;
    if (!catalog->entries.count || (path[0] && path[0] != '/') ||
        !vela_path_format(&names, NULL, "%s", path))
        return NULL;
    const vela_catalog_entry *at = catalog->entries.items;
    for (char *rest = path[0] ? names.text + 1 : NULL; at && rest;)
        at = vela_catalog_child(catalog, at, strsep(&rest, "/"));
    return at && at->kind ? at : NULL;
}

static uint32_t hash_uuid(vela_uuid uuid)
{
    return vela_hash_integer(uuid.high * 31 + uuid.low);
}

static vela_uuid known_as(const vela_catalog_entry *entry)
{
    return vela_uuid_is_null(entry->uuid) ? entry->declared : entry->uuid;
}

void vela_catalog_enter_uuid(vela_catalog *catalog, uint32_t index)
{
    const vela_catalog_entry *entry = &catalog->entries.items[index];
    vela_uuid uuid = known_as(entry);
    /* One of many claimants is enough, and all of them would make lookups slow. */
    if (!vela_uuid_is_null(entry->uuid) ||
        (!vela_uuid_is_null(uuid) && !vela_catalog_find_uuid(catalog, uuid)))
        vela_hash_index_insert(&catalog->by_uuid, hash_uuid(uuid), index + 1);
}

const vela_catalog_entry *vela_catalog_find_uuid(const vela_catalog *catalog, vela_uuid uuid)
{
    const vela_catalog_entry *claimant = NULL;
    vela_hash_probe probe = vela_hash_index_probe(&catalog->by_uuid, hash_uuid(uuid));
    for (uint32_t id; (id = vela_hash_index_next(&catalog->by_uuid, &probe));) {
        const vela_catalog_entry *entry = &catalog->entries.items[id - 1];
        if (vela_uuid_equal(entry->uuid, uuid) && !vela_uuid_is_null(uuid))
            return entry;
        if (vela_uuid_equal(known_as(entry), uuid))
            claimant = entry;
    }
    return claimant;
}

vela_uuid vela_catalog_spare_uuid(const vela_catalog *catalog, const vela_catalog *before,
                                  const char *path)
{
    vela_uuid uuid = vela_path_uuid(path);
    while (vela_catalog_find_uuid(catalog, uuid) ||
           (before && vela_catalog_find_uuid(before, uuid)))
        uuid = vela_uuid_next(uuid);
    return uuid;
}

bool vela_catalog_check(const vela_catalog *catalog, const vela_catalog_entry *entry,
                        vela_error *error)
{
    const vela_catalog_entry *entries = catalog->entries.items;
    const char *path = vela_catalog_text(catalog, entry->path);
    if (entry->fault)
        return vela_fail(
            error, entry->standing == VELA_STANDING_DAMAGED ? VELA_ERROR_FORMAT : VELA_ERROR_IO,
            "%s", vela_catalog_text(catalog, entry->fault));
    if (entry->standing == VELA_STANDING_CLASH)
        return vela_fail(error, VELA_ERROR_EXISTS,
                         "%s and %s have the same UUID, %s, and nothing shows which came first; "
                         "run 'vela assets repair DIR PATH' with the path of the original",
                         path, vela_catalog_text(catalog, entries[entry->other].path),
                         vela_uuid_format(entry->declared).digits);
    return !entry->twin ||
           vela_fail(error, VELA_ERROR_EXISTS,
                     "%s and %s differ only in letter case or in how accents are encoded; rename "
                     "one of them",
                     path, vela_catalog_text(catalog, entries[entry->twin].path));
}

/* A sound checksum does not show that Vela wrote the file. */
static bool is_in_bounds(const vela_catalog *catalog, uint32_t index)
{
    const vela_catalog_entry *entry = &catalog->entries.items[index];
    uint32_t count = catalog->entries.count, last_text = 0;
    const uint32_t texts[] = {entry->path,    entry->name,     entry->key,
                              entry->sidecar, entry->settings, entry->fault};
    for (size_t i = 0; i < VELA_COUNT_OF(texts); i++)
        last_text = VELA_MAX(last_text, texts[i]);
    return last_text < catalog->text.length && entry->parent < VELA_MAX(index, 1) &&
           entry->other < count && entry->twin < count &&
           (uint64_t)entry->first_child + entry->child_count <= count;
}

bool vela_catalog_load(vela_catalog *catalog, const char *file)
{
    vela_stored stored = {.text.allocator = catalog->text.allocator};
    if (!vela_stored_read(&format, file, &stored))
        return false;
    catalog->entries.items = stored.records;
    catalog->entries.count = catalog->entries.capacity = stored.count;
    catalog->text = stored.text;
    bool ok = stored.count && stored.text.length && !stored.text.bytes[stored.text.length - 1] &&
              vela_hash_index_reserve(&stored.text.allocator, &catalog->by_uuid, stored.count);
    for (uint32_t i = 0; ok && i < stored.count; i++) {
        ok = is_in_bounds(catalog, i);
        vela_catalog_enter_uuid(catalog, i);
    }
    if (ok)
        catalog->digest = catalog->entries.items[0].content;
    else
        vela_catalog_free(catalog);
    return ok;
}

bool vela_catalog_save(const vela_catalog *catalog, const char *file, vela_error *error)
{
    vela_stored stored = {catalog->entries.items, catalog->entries.count, catalog->text};
    return vela_stored_write(&format, file, &stored, error);
}
