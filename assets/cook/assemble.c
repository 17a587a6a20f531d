/* Puts the pack together from the cache, one file at a time. */
#include "assets/cook/cooker.h"
#include "assets/cook/output/compress.h"
#include "assets/cook/output/pack_writer.h"

typedef struct assembly {
    vela_cooker *cooker;
    vela_pack_writer writer;
    vela_indices sources; /* The catalog's entry for each of the pack's, but for parts. */
    /* For each file, the names of its parts and then an empty one. They wait until all files have
     * been added, because the children of a folder must be consecutive. */
    vela_text parts;
    vela_error *error;
} assembly;

static bool put_cooked(assembly *work, uint32_t number, vela_pack_blob *blob)
{
    const vela_cooker *cooker = work->cooker;
    vela_tagged cooked = vela_cache_get(&cooker->cache, cooker->files[number].key);
    if (!cooked.bytes)
        return vela_fail(work->error, VELA_ERROR_IO, "%s cannot be read back from the cache",
                         vela_cooker_path(cooker, number));
    vela_tagged stored = vela_field_find(cooked, VELA_CACHED_BLOB);
    vela_tagged parts = vela_field_find(cooked, VELA_CACHED_PARTS);
    uint64_t full_size = 0;
    vela_field_value(vela_field_find(cooked, VELA_CACHED_FULL_SIZE), &full_size, sizeof full_size);
    *blob = vela_pack_writer_put(&work->writer, stored.bytes, stored.size, full_size);
    if (vela_field_text(parts))
        vela_text_append_bytes(&work->parts, (const char *)parts.bytes, parts.size);
    vela_cache_release(&cooker->cache, cooked);
    return true;
}

/* Makes a kept source's entry of the cache: its full size, and then its stored form. */
static bool compress_source(const vela_cooker *cooker, uint32_t number, vela_text *entry,
                            vela_error *error)
{
    const char *path = vela_cooker_path(cooker, number);
    vela_location location;
    vela_source source;
    if (!vela_mounts_locate(cooker->mount, path, &location, error) ||
        !vela_location_read(cooker->allocator, &location, &source, error)) {
        vela_error_prefix(error, "%s", path);
        return false;
    }
    uint64_t full_size = source.size;
    vela_text_append_bytes(entry, (const char *)&full_size, sizeof full_size);
    vela_compress(entry, source.bytes, source.size);
    vela_free(cooker->allocator, (void *)source.bytes);
    return ((entry->bytes && !entry->failed) || vela_fail_memory(error)) &&
           vela_cook_require_unchanged(cooker, number, error);
}

static vela_pack_blob put_compressed(assembly *work, const void *entry, size_t size)
{
    uint64_t full_size;
    memcpy(&full_size, entry, sizeof full_size);
    return vela_pack_writer_put(&work->writer, (const char *)entry + sizeof full_size,
                                size - sizeof full_size, full_size);
}

static bool put_source(assembly *work, uint32_t number, vela_pack_blob *blob)
{
    const vela_cooker *cooker = work->cooker;
    vela_uuid key = vela_key_add(vela_key_add(cooker->types_key, "source"),
                                 cooker->catalog.entries.items[number].content);
    vela_tagged cached = vela_cache_get(&cooker->cache, key);
    bool ok = cached.size >= sizeof(uint64_t);
    if (ok)
        *blob = put_compressed(work, cached.bytes, cached.size);
    vela_cache_release(&cooker->cache, cached);
    if (ok)
        return true;
    vela_text entry = {*cooker->allocator};
    ok = compress_source(cooker, number, &entry, work->error) &&
         vela_cache_put(&cooker->cache, key, entry.bytes, entry.length, work->error);
    if (ok)
        *blob = put_compressed(work, entry.bytes, entry.length);
    vela_text_free(&entry);
    return ok;
}

static bool add(assembly *work, uint32_t number, uint32_t parent)
{
    const vela_cooker *cooker = work->cooker;
    const vela_catalog_entry *source = &cooker->catalog.entries.items[number];
    const vela_cook_file *file = &cooker->files[number];
    bool folder = source->kind == VELA_ENTRY_FOLDER;
    bool made = file->state == VELA_COOK_CACHED || file->state == VELA_COOK_COOKED;
    bool cooked = made && !file->uncooked;
    if (!made && (file->state != VELA_COOK_UNUSED || !(folder || file->keep_source)))
        return true;
    vela_pack_entry entry = {
        .kind = folder ? VELA_PACK_FOLDER : VELA_PACK_FILE,
        .parent = parent,
        .uuid = source->uuid,
        .path = vela_cooker_path(cooker, number),
        .type = cooked ? cooker->assets->types.items[file->importer.type].name : "",
        .settings = cooked || folder ? "" : vela_catalog_text(&cooker->catalog, source->settings),
    };
    if ((cooked && !put_cooked(work, number, &entry.cooked)) ||
        (file->keep_source && !put_source(work, number, &entry.source)))
        return false;
    vela_text_append_bytes(&work->parts, "", 1);
    return (!work->parts.failed && vela_pack_writer_add(&work->writer, &entry) &&
            vela_array_push(cooker->allocator, &work->sources, number)) ||
           vela_fail_memory(work->error);
}

/* Breadth first, so that the order depends on nothing but the names. */
static bool add_tree(assembly *work)
{
    bool ok = add(work, 0, 0);
    for (uint32_t i = 0; ok && i < work->sources.count; i++) {
        const vela_catalog_entry *folder =
            &work->cooker->catalog.entries.items[work->sources.items[i]];
        for (uint32_t child = 0; ok && child < folder->child_count; child++)
            ok = work->writer.output.status || add(work, folder->first_child + child, i + 1);
    }
    return ok;
}

static bool add_parts(assembly *work)
{
    const vela_cooker *cooker = work->cooker;
    vela_text path = {*cooker->allocator};
    const char *name = work->parts.bytes;
    bool ok = true;
    for (uint32_t i = 0; ok && i < work->sources.count; i++, name++) {
        uint32_t number = work->sources.items[i];
        for (; ok && *name; name += strlen(name) + 1) {
            path.length = 0;
            vela_text_printf(&path, "%s#%s", vela_cooker_path(cooker, number), name);
            vela_pack_entry part = {
                .kind = VELA_PACK_PART,
                .parent = i + 1,
                .uuid = vela_uuid_derive(cooker->catalog.entries.items[number].uuid, name),
                .path = path.bytes,
            };
            ok = !path.failed && vela_pack_writer_add(&work->writer, &part);
        }
    }
    vela_text_free(&path);
    return ok || vela_fail_memory(work->error);
}

bool vela_cook_assemble(vela_cooker *cooker, vela_error *error)
{
    assembly work = {cooker, .parts.allocator = *cooker->allocator, .error = error};
    if (!vela_pack_writer_open(&work.writer, cooker->allocator, cooker->pack.text, error))
        return false;
    bool ok = add_tree(&work) && add_parts(&work);
    vela_array_free(cooker->allocator, &work.sources);
    vela_text_free(&work.parts);
    if (ok)
        return vela_pack_writer_commit(&work.writer, error);
    vela_pack_writer_abandon(&work.writer);
    return false;
}
