#include "assets/cook/content/shelf.h"

#include "assets/pack/decode.h"
#include "assets/pack/encode.h"

enum {
    SMALLEST_SOURCE = 4096 /* Bytes. A smaller one is cooked about as soon as a file is written. */
};

/* Exactly, so that a pack is the same whether its parts were found or made. */
static vela_text record_of(const vela_shelf *shelf, const void *content)
{
    vela_text record = {shelf->cache->allocator};
    vela_encode(&record, shelf->schema, content, false);
    return record;
}

static void *read_entry(vela_shelf *shelf)
{
    const vela_allocator *allocator = &shelf->cache->allocator;
    vela_import lender = {.allocator = *allocator,
                          .budget = &(vela_import_budget){.read = shelf->entry.size},
                          .memory.arena.allocator = *allocator};
    void *content = vela_decode(&lender, shelf->schema, shelf->entry, NULL);
    shelf->memory = lender.memory;
    return content;
}

void *vela_shelf_find(vela_shelf *shelf, vela_asset_type type, const void *source,
                      vela_uuid choices)
{
    shelf->schema = vela_schema_of(type);
    vela_text record = record_of(shelf, source);
    if (!record.failed && record.length >= SMALLEST_SOURCE) {
        vela_uuid key = vela_key_add(vela_key_add(shelf->versions, type), choices);
        shelf->key = vela_key_extend(key, record.bytes, record.length);
        shelf->entry = vela_cache_get(shelf->cache, shelf->key);
    }
    vela_text_free(&record);
    return shelf->entry.bytes ? read_entry(shelf) : NULL;
}

void vela_shelf_put(const vela_shelf *shelf, const void *cooked)
{
    if (vela_uuid_is_null(shelf->key))
        return;
    vela_text record = record_of(shelf, cooked);
    if (!record.failed)
        vela_cache_put(shelf->cache, shelf->key, record.bytes, record.length, NULL);
    vela_text_free(&record);
}

void vela_shelf_clear(vela_shelf *shelf)
{
    vela_content_memory_free(&shelf->memory);
    vela_cache_release(shelf->cache, shelf->entry);
    *shelf = (vela_shelf){shelf->cache, shelf->versions};
}
