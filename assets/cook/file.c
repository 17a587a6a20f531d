/* Cooks one source file, or finds it in the cache. */
#include "assets/cook/content/content.h"
#include "assets/cook/needs.h"
#include "assets/cook/output/compress.h"
#include "assets/pack/encode.h"

static void halt(vela_cooker *cooker, const vela_error *cause)
{
    if (!atomic_exchange(&cooker->halted, true))
        cooker->cause = *cause;
}

void vela_cook_blame(vela_cooker *cooker, uint32_t number, const vela_error *cause)
{
    vela_cook_file *file = &cooker->files[number];
    vela_error shortage;
    file->state = VELA_COOK_FAILED;
    if (cause->code == VELA_ERROR_MEMORY)
        halt(cooker, cause);
    else if (!(file->fault = vela_copy_string(cooker->allocator, cause->message)) &&
             !vela_fail_memory(&shortage))
        halt(cooker, &shortage);
}

static void finish(vela_cooker *cooker)
{
    uint32_t done = ++cooker->done;
    if (cooker->desc->progress)
        cooker->desc->progress(cooker->desc->user, done, cooker->total);
    if (cooker->desc->is_cancelled && cooker->desc->is_cancelled(cooker->desc->user))
        halt(cooker, &(vela_error){VELA_ERROR_CANCELLED, "the cook was cancelled"});
}

static const char *settings_of(const vela_cooker *cooker, uint32_t number)
{
    return vela_catalog_text(&cooker->catalog, cooker->catalog.entries.items[number].settings);
}

/* The whole key of a file that needs no other, which therefore holds when the file is moved. */
static vela_uuid own_key(const vela_cooker *cooker, uint32_t number)
{
    const vela_cook_file *file = &cooker->files[number];
    const char *extension = strrchr(strrchr(vela_cooker_path(cooker, number), '/'), '.');
    const char *type = cooker->assets->types.items[file->importer.type].name;
    uint64_t settings = vela_settings_hash(settings_of(cooker, number));
    vela_uuid key = vela_key_add(cooker->types_key, cooker->catalog.entries.items[number].content);
    key = vela_key_add(vela_key_add(key, settings), file->use);
    key = vela_key_extend(key, extension, extension ? strlen(extension) : 0);
    key = vela_key_extend(key, file->importer.extensions, strlen(file->importer.extensions));
    return vela_key_add(vela_key_extend(key, type, strlen(type)), file->importer.version);
}

/* What a file refers to depends on where it is. */
static vela_uuid key_of_needs(const vela_cooker *cooker, uint32_t number, vela_uuid own)
{
    const char *path = vela_cooker_path(cooker, number);
    return vela_key_extend(own, path, strlen(path));
}

static bool is_cached(const vela_cooker *cooker, vela_cook_file *file, vela_uuid key)
{
    vela_tagged entry = vela_cache_get(&cooker->cache, key);
    vela_cache_release(&cooker->cache, entry);
    file->key = key;
    file->uncooked = !entry.size;
    return entry.bytes;
}

static bool is_cached_with_needs(vela_cooker *cooker, vela_cook_file *file, vela_uuid key)
{
    vela_tagged needs = vela_cache_get(&cooker->cache, key);
    void *copy = needs.bytes && vela_needs_hold(cooker, needs) &&
                         is_cached(cooker, file, vela_needs_key(cooker, key, needs))
                     ? vela_allocate(cooker->allocator, needs.size, 1)
                     : NULL;
    if (copy)
        file->needs = (vela_tagged){memcpy(copy, needs.bytes, needs.size), needs.size};
    vela_cache_release(&cooker->cache, needs);
    return copy;
}

void vela_cook_look_up(vela_cooker *cooker, uint32_t number)
{
    vela_cook_file *file = &cooker->files[number];
    vela_uuid own = own_key(cooker, number);
    if (is_cached_with_needs(cooker, file, key_of_needs(cooker, number, own)) ||
        is_cached(cooker, file, own)) {
        file->state = VELA_COOK_CACHED;
        finish(cooker);
    }
}

bool vela_cook_require_unchanged(const vela_cooker *cooker, uint32_t number, vela_error *error)
{
    vela_path system;
    vela_uuid hash;
    const char *path = vela_cooker_path(cooker, number);
    return (vela_path_format(&system, NULL, "%s%s", cooker->mount->folder, path) &&
            vela_disk_hash(system.text, &hash, NULL) &&
            vela_uuid_equal(hash, cooker->catalog.entries.items[number].content)) ||
           vela_fail(error, VELA_ERROR_IO, "%s changed while it was being cooked", path);
}

/* A reference as vela_cooker_find takes it. NULL if it leads out of the folder. */
static const char *clean_reference(const vela_import *import, const char *reference,
                                   vela_path *path)
{
    const char *part;
    if (vela_path_parse_uuid(reference, &(vela_uuid){0}, &part))
        return reference;
    return vela_path_resolve(import->path, reference, path, NULL) ? path->text : NULL;
}

/* An importer may do without a file, and then do otherwise once that is there. */
static void list_missed(const vela_import *import, vela_text *needs)
{
    const vela_text *missed = &import->missed;
    for (size_t at = 0; at < missed->length; at += strlen(missed->bytes + at) + 1) {
        vela_path buffer;
        const char *path = clean_reference(import, missed->bytes + at, &buffer);
        /* What leads out of the folder might not from another place. */
        vela_need_put(needs, &(vela_need){path ? path : import->path});
    }
    needs->failed |= missed->failed;
}

/* A UUID, or a path through a link to a folder, can come to mean another file while the one that
 * it meant stays as it was. */
static void list_detours(const vela_import *import, vela_text *needs)
{
    const vela_text *routes = import->routes;
    needs->failed |= routes->failed;
    for (size_t at = 0; !routes->failed && at < routes->length;) {
        vela_path buffer;
        const char *reference = routes->bytes + at, *target = reference + strlen(reference) + 1;
        const char *path = clean_reference(import, reference, &buffer);
        if (path && strcmp(path, target) != 0)
            vela_need_put(needs, &(vela_need){path, .target = target});
        at += strlen(reference) + strlen(target) + 2;
    }
}

/* The key is of the files as they were scanned, so the import must have seen just those. */
static bool list_needs(vela_cooker *cooker, const vela_import *import, vela_item_context *contexts,
                       vela_text *needs, vela_error *error)
{
    for (uint32_t i = 0; i < import->items.count; i++) {
        const vela_import_item *item = &import->items.items[i];
        if (item->role == VELA_ITEM_PART)
            continue;
        vela_need need = {item->name, .use = contexts[i + 1].use};
        uint32_t other = vela_cooker_find(cooker, item->name);
        if (item->role == VELA_ITEM_LINK) {
            need.type = item->part ? "" : import->types->items[item->type].name;
            contexts[i + 1].uuid = vela_need_state(cooker, &need);
            if (!other && vela_uuid_is_null(contexts[i + 1].uuid))
                return vela_fail(error, VELA_ERROR_NOT_FOUND,
                                 "it links to %s, which is hidden or ignored, and so no asset",
                                 item->name);
        } else if (!item->content) {
            return vela_fail(error, VELA_ERROR_IO, "%s could not be read", item->name);
        } else if (other && !vela_cook_require_unchanged(cooker, other, error)) {
            return false;
        }
        vela_need_put(needs, &need);
    }
    list_missed(import, needs);
    list_detours(import, needs);
    return !needs->failed || vela_fail_memory(error);
}

/* Turns cooked bytes into their entry of the cache, so that they are compressed only once. */
static bool wrap(const vela_import *import, vela_text *cooked, vela_error *error)
{
    vela_text entry = {cooked->allocator};
    size_t begun = vela_field_begin(&entry, VELA_CACHED_PARTS, VELA_ENCODING_PLAIN);
    for (uint32_t i = 0; i < import->items.count; i++)
        if (import->items.items[i].role == VELA_ITEM_PART)
            vela_text_printf(&entry, "%s%c", import->items.items[i].name, 0);
    vela_field_end(&entry, begun);
    vela_field_put(&entry, VELA_CACHED_FULL_SIZE, &(uint64_t){cooked->length}, sizeof(uint64_t));
    begun = vela_field_begin(&entry, VELA_CACHED_BLOB, VELA_ENCODING_PLAIN);
    vela_compress(&entry, cooked->bytes, cooked->length);
    vela_field_end(&entry, begun);
    vela_text_free(cooked);
    *cooked = entry;
    return !entry.failed || vela_fail_memory(error);
}

static bool cook_import(vela_cooker *cooker, uint32_t number, const vela_import *import,
                        vela_text *needs, vela_text *cooked, vela_error *error)
{
    vela_item_context *contexts =
        vela_allocate_zeroed(cooker->allocator, import->items.count + 1, sizeof *contexts);
    if (!contexts)
        return vela_fail_memory(error);
    contexts[0].use = cooker->files[number].use;
    vela_cook_find_uses(import, contexts);
    vela_shelf shelf = {&cooker->cache, cooker->types_key};
    bool ok =
        vela_cook_require_unchanged(cooker, number, error) &&
        list_needs(cooker, import, contexts, needs, error) &&
        vela_cook_content(import, contexts, settings_of(cooker, number), &shelf, cooked, error) &&
        (!cooked->length || wrap(import, cooked, error));
    vela_free(cooker->allocator, contexts);
    return ok;
}

static bool make(vela_cooker *cooker, uint32_t number, vela_text *needs, vela_text *cooked,
                 vela_error *error)
{
    vela_import_budget budget = {0};
    vela_import import;
    if (!vela_import_start(cooker->assets, vela_cooker_path(cooker, number),
                           cooker->files[number].importer, &import))
        return vela_fail_memory(error);
    vela_text routes = {*cooker->allocator};
    import.budget = &budget;
    import.routes = &routes;
    import.settings = settings_of(cooker, number);
    vela_import_run(&import);
    cooker->files[number].forbids_caching = import.forbids_caching;
    if (!import.content)
        *error = import.error;
    bool ok = import.content && cook_import(cooker, number, &import, needs, cooked, error);
    vela_import_free(&import);
    vela_text_free(&routes);
    return ok;
}

static bool store(vela_cooker *cooker, uint32_t number, const vela_text *cooked, vela_error *error)
{
    vela_cook_file *file = &cooker->files[number];
    file->key = own_key(cooker, number);
    file->uncooked = !cooked->length;
    if (file->forbids_caching) {
        /* The pack is assembled from the cache, so it goes there, under a key that no look-up
         * makes. */
        cooker->looked_outside = true;
        file->key = vela_key_add(file->key, file->forbids_caching);
        if (cooked->length)
            file->key = vela_key_extend(file->key, cooked->bytes, cooked->length);
    } else if (file->needs.size) {
        /* No receipt may vouch for a detour that a scan does not see, or that has just changed. */
        if (!vela_needs_hold(cooker, file->needs))
            cooker->looked_outside = true;
        vela_uuid key = key_of_needs(cooker, number, file->key);
        if (!vela_cache_put(&cooker->cache, key, file->needs.bytes, file->needs.size, error))
            return false;
        file->key = vela_needs_key(cooker, key, file->needs);
    }
    return vela_cache_put(&cooker->cache, file->key, cooked->bytes, cooked->length, error);
}

void vela_cook_afresh(vela_cooker *cooker, uint32_t number)
{
    vela_cook_file *file = &cooker->files[number];
    vela_text needs = {*cooker->allocator}, cooked = {*cooker->allocator};
    vela_error error;
    bool made = make(cooker, number, &needs, &cooked, &error);
    file->needs = (vela_tagged){(const uint8_t *)needs.bytes, made ? needs.length : 0};
    if (!made) {
        vela_import_name_error(&error, vela_cooker_path(cooker, number));
        vela_cook_blame(cooker, number, &error);
    } else if (store(cooker, number, &cooked, &error)) {
        file->state = VELA_COOK_COOKED;
    } else {
        halt(cooker, &error);
    }
    vela_text_free(&cooked);
    finish(cooker);
}
