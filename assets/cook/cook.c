/* A cook from start to end: scan, stop if nothing has changed, cook, report, and write the pack. */
#include "assets/cook/cooker.h"
#include "assets/cook/output/compress.h"
#include "assets/pack/pack.h"

#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>

/* A slip of the hand must not put a pack in place of a source. */
static bool may_replace(const vela_cooker *cooker, vela_error *error)
{
    const char *path = cooker->pack.text, *extension = strrchr(path, '.');
    if (vela_disk_look(path, NULL) != VELA_ENTRY_FILE)
        return vela_fail(error, VELA_ERROR_IO, "it is not a regular file");
    struct stat status;
    if ((extension && strcasecmp(extension, ".pack") == 0) ||
        (stat(path, &status) == 0 && !status.st_size))
        return true;
    vela_pack *pack = vela_pack_open(cooker->allocator, path, NULL);
    vela_pack_close(pack);
    return pack || vela_fail(error, VELA_ERROR_EXISTS, "there is a file there that is no pack");
}

/* A link is followed, never replaced. */
static bool place_pack(vela_cooker *cooker, vela_error *error)
{
    const char *given = cooker->desc->pack, *slash = strrchr(given, '/');
    const char *name = slash ? slash + 1 : given;
    vela_path folder, real;
    if (vela_disk_real_path(given, &cooker->pack, NULL))
        return may_replace(cooker, error);
    return vela_path_format(&folder, error, "%.*s.", (int)(name - given), given) &&
           vela_disk_real_path(folder.text, &real, error) &&
           vela_path_format(&cooker->pack, error, "%s/%s", real.text[1] ? real.text : "", name);
}

static bool open_cache(vela_cooker *cooker, vela_error *error)
{
    const char *pack = cooker->pack.text, *given = cooker->desc->cache;
    vela_path usual;
    if (!given && !vela_path_format(&usual, error, "%.*s/.vela-cache",
                                    (int)(strrchr(pack, '/') - pack), pack))
        return false;
    return vela_cache_open(&cooker->cache, cooker->allocator, given ? given : usual.text, error);
}

static void log_warning(void *assets, const vela_finding *finding)
{
    if (finding->level == VELA_LOG_WARNING)
        vela_log(&((vela_assets *)assets)->logger, VELA_LOG_WARNING, "%s", finding->message);
}

static bool scan(vela_cooker *cooker, vela_error *error)
{
    const char *folder = cooker->mount->folder;
    vela_path index;
    vela_catalog_desc desc = {
        .folder = folder,
        .index = index.text,
        .hashes = true,
        .jobs = cooker->assets->jobs,
        .scan = {VELA_SCAN_READ, .report = log_warning, .report_user = cooker->assets},
    };
    return vela_path_format(&index, error, "%s/%016" PRIx64 ".index", cooker->cache.folder.text,
                            vela_hash_bytes(folder, strlen(folder))) &&
           vela_catalog_scan(&cooker->catalog, &desc, error);
}

static vela_uuid key_of_types(const vela_types *types)
{
    const uint32_t versions[] = {VELA_COOK_VERSION, vela_compress_version()};
    vela_uuid key = vela_key_add((vela_uuid){0}, versions);
    for (uint32_t i = VELA_ASSET_TYPE_COUNT; i < types->count; i++) {
        const vela_asset_type_desc *type = &types->items[i];
        const uint32_t form[] = {type->write != NULL, type->version};
        key = vela_key_add(vela_key_extend(key, type->name, strlen(type->name)), form);
    }
    return key;
}

/* A receipt says that this very file is the pack of these sources, by these importers. It holds the
 * number of sources. */
static bool key_of_receipt(const vela_cooker *cooker, vela_uuid *key)
{
    struct stat pack;
    if (stat(cooker->pack.text, &pack) != 0)
        return false;
    const uint64_t facts[] = {pack.st_ino,          pack.st_size,        pack.st_mtim.tv_sec,
                              pack.st_mtim.tv_nsec, pack.st_ctim.tv_sec, pack.st_ctim.tv_nsec};
    *key = vela_key_add(vela_key_add(cooker->types_key, cooker->catalog.digest), facts);
    if (cooker->desc->keep)
        *key = vela_key_extend(*key, cooker->desc->keep, strlen(cooker->desc->keep));
    for (uint32_t i = 0; i < cooker->assets->importers.count; i++) {
        const vela_importer *importer = &cooker->assets->importers.items[i];
        const uint32_t numbers[] = {importer->type, importer->version};
        *key = vela_key_extend(*key, importer->extensions, strlen(importer->extensions));
        *key = vela_key_add(*key, numbers);
    }
    return true;
}

static bool is_up_to_date(const vela_cooker *cooker, vela_cook_counts *counts)
{
    vela_uuid key;
    if (!key_of_receipt(cooker, &key))
        return false;
    vela_tagged receipt = vela_cache_get(&cooker->cache, key);
    bool found = vela_field_value(receipt, &counts->cached, sizeof counts->cached);
    vela_cache_release(&cooker->cache, receipt);
    return found;
}

/* Without one the next cook is only slower. */
static void leave_receipt(const vela_cooker *cooker, const vela_cook_counts *counts)
{
    uint32_t sources = counts->cooked + counts->cached;
    vela_uuid key;
    if (!cooker->looked_outside && key_of_receipt(cooker, &key))
        vela_cache_put(&cooker->cache, key, &sources, sizeof sources, NULL);
}

static void report(const vela_cooker *cooker, vela_cook_counts *counts)
{
    for (uint32_t i = 0; cooker->files && i < cooker->catalog.entries.count; i++) {
        const vela_cook_file *file = &cooker->files[i];
        counts->cooked += file->state == VELA_COOK_COOKED;
        counts->cached += file->state == VELA_COOK_CACHED;
        counts->failed += file->state == VELA_COOK_FAILED;
        if (file->fault)
            vela_log(&cooker->assets->logger, VELA_LOG_ERROR, "%s", file->fault);
    }
}

static void warn_of_left_out(const vela_cooker *cooker)
{
    uint32_t count = 0, example = 0;
    for (uint32_t i = cooker->catalog.entries.count; i--;) {
        const vela_cook_file *file = &cooker->files[i];
        if (cooker->catalog.entries.items[i].kind == VELA_ENTRY_FILE &&
            file->state == VELA_COOK_UNUSED && !file->keep_source && !file->needed) {
            count++;
            example = i;
        }
    }
    if (count)
        vela_log(&cooker->assets->logger, VELA_LOG_WARNING,
                 "files left out, as no importer reads them: %u, such as %s", count,
                 vela_cooker_path(cooker, example));
}

static bool run(vela_cooker *cooker, vela_cook_counts *counts, vela_error *error)
{
    const vela_cook_desc *desc = cooker->desc;
    if (strcmp(cooker->cache.folder.text, cooker->mount->folder) == 0)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the cache cannot be the asset folder itself");
    if (!scan(cooker, error))
        return false;
    if (is_up_to_date(cooker, counts))
        return true;
    bool ok = vela_cook_waves(cooker, error);
    report(cooker, counts);
    if (!ok || ((!counts->failed || desc->partial) && !vela_cook_assemble(cooker, error)))
        return false;
    if (counts->failed)
        return vela_fail(error, VELA_ERROR_FORMAT, "%u %s could not be cooked, so %s %s",
                         counts->failed, counts->failed == 1 ? "file" : "files", desc->pack,
                         desc->partial ? "is incomplete" : "was not written");
    warn_of_left_out(cooker);
    leave_receipt(cooker, counts);
    return true;
}

static bool may_have_added(const vela_cooker *cooker)
{
    for (uint32_t i = 0; cooker->files && i < cooker->catalog.entries.count; i++)
        if (cooker->files[i].state == VELA_COOK_COOKED || cooker->files[i].keep_source)
            return true;
    return false;
}

static void free_cooker(vela_cooker *cooker)
{
    for (uint32_t i = 0; cooker->files && i < cooker->catalog.entries.count; i++) {
        vela_free(cooker->allocator, (void *)cooker->files[i].needs.bytes);
        vela_free(cooker->allocator, cooker->files[i].fault);
    }
    vela_free(cooker->allocator, cooker->files);
    vela_array_free(cooker->allocator, &cooker->wave);
    vela_catalog_free(&cooker->catalog);
}

bool vela_cook(vela_assets *assets, const vela_cook_desc *desc, vela_cook_counts *counts,
               vela_error *error)
{
    vela_cook_counts unwanted;
    counts = counts ? counts : &unwanted;
    *counts = (vela_cook_counts){0};
    if (!desc || !desc->pack || !desc->pack[0])
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a cook needs the name of a pack");
    if (!assets->mounts || !assets->mounts->folder)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "only a folder can be cooked");
    vela_cooker cooker = {
        .assets = assets,
        .allocator = &assets->allocator,
        .desc = desc,
        .mount = assets->mounts,
        .types_key = key_of_types(&assets->types),
        .catalog.text.allocator = assets->allocator,
    };
    if (!place_pack(&cooker, error))
        return vela_error_prefix(error, "cannot write %s", desc->pack);
    if (!open_cache(&cooker, error))
        return false;
    bool ok = run(&cooker, counts, error);
    /* Only a cook that adds makes the cache grow, and only a whole one has used all it needs. */
    if (may_have_added(&cooker) && !cooker.halted)
        vela_cache_prune(&cooker.cache,
                         desc->cache_limit ? desc->cache_limit : VELA_DEFAULT_CACHE_LIMIT);
    vela_cache_close(&cooker.cache);
    free_cooker(&cooker);
    return ok;
}
