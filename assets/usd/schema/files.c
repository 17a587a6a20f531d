#include "assets/usd/schema/files.h"

#include "assets/pack/cooked.h"
#include "assets/usd/links/links.h"
#include "assets/usd/schema/conventions.h"
#include "assets/usd/schema/write/writer.h"

#include <vela/usd_assets.h>

bool vela_usd_clean_path(vela_mount *mounts, const char *root, const char *path, vela_path *clean,
                         vela_error *error)
{
    size_t scheme = vela_path_root_length(path);
    vela_location found;
    bool mounted = !scheme && vela_path_resolve("/", path, clean, error);
    if (!scheme && (!vela_path_root_length(root) ||
                    (mounted && vela_mounts_locate(mounts, clean->text, &found, NULL))))
        return mounted;
    return vela_path_resolve(VELA_FILE_SYSTEM_ROOT "/", path + scheme, clean, error);
}

static bool depend_on_reads(vela_import *outer, const vela_import *inner, vela_error *error)
{
    for (uint32_t i = 0; i < inner->items.count; i++)
        if (inner->items.items[i].role == VELA_ITEM_READ &&
            !vela_import_read_at(outer, inner->items.items[i].name, error))
            return false;
    return true;
}

bool vela_import_within(vela_import *outer, const char *path, vela_asset_type type,
                        vela_import *inner, vela_error *error)
{
    *inner = (vela_import){
        .importer = vela_import_importer_of(outer, path),
        .path = vela_copy_string(&outer->allocator, path),
        .mounts = outer->mounts,
        .allocator = outer->allocator,
        .logger = outer->logger,
        .jobs = outer->jobs,
        .types = outer->types,
        .budget = outer->budget,
        .expected = type,
        .is_reload = outer->is_reload,
        .skips_images = type == VELA_ASSET_PREFAB,
        .missed.allocator = outer->allocator,
    };
    if (!inner->path)
        return vela_fail_memory(error);
    if (!inner->importer.run || inner->importer.type != type)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED, "no importer reads %s as a %s",
                         vela_path_shown(path), vela_asset_type_name(type));
    if (inner->importer.run != vela_cooked_import && !vela_import_read_at(outer, path, error))
        return false;
    vela_import_run(inner);
    return depend_on_reads(outer, inner, error) &&
           (inner->content || vela_fail(error, inner->error.code, "%s: %s", vela_path_shown(path),
                                        inner->error.message));
}

static uint32_t little_endian(const uint8_t *bytes, size_t size)
{
    uint32_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

vela_source vela_usdz_find(const vela_source *package, const char *name)
{
    enum {
        METHOD = 8,
        SIZE = 18,
        NAME_LENGTH = 26,
        EXTRA_LENGTH = 28,
        HEADER = 30
    };
    for (size_t at = 0;
         package->size - at >= HEADER && !memcmp(package->bytes + at, "PK\3\4", 4);) {
        const uint8_t *header = package->bytes + at;
        size_t length = little_endian(header + NAME_LENGTH, 2);
        size_t start = at + HEADER + length + little_endian(header + EXTRA_LENGTH, 2);
        if ((at = start + little_endian(header + SIZE, 4)) > package->size)
            break;
        if (length == strlen(name) && memcmp(header + HEADER, name, length) == 0 &&
            !little_endian(header + METHOD, 2))
            return (vela_source){package->bytes + start, at - start};
    }
    return (vela_source){0};
}

static void name_loaded_part(void *assets, vela_asset part, vela_path *name)
{
    vela_asset_path(assets, part, name->text, sizeof name->text);
}

static vela_usd_layer *open_model(vela_assets *assets, const char *path,
                                  const vela_usd_layer_desc *desc, vela_error *error)
{
    vela_asset model = vela_asset_load(assets, path, error);
    const vela_prefab *prefab = vela_asset_prefab(assets, model);
    if (model.id && !prefab)
        vela_error_set(error, VELA_ERROR_UNSUPPORTED, "%s is neither a layer nor a model",
                       vela_path_shown(path));
    vela_usd_layer *layer =
        prefab ? vela_usd_model_layer(&(vela_usd_model){path, prefab, name_loaded_part, assets},
                                      desc, &assets->allocator, error)
               : NULL;
    if (model.id)
        vela_asset_release(assets, model, NULL);
    return layer;
}

vela_usd_layer *vela_assets_open_file_layer(void *assets, const char *file,
                                            const vela_usd_layer_desc *desc, vela_error *error)
{
    vela_path path;
    bool is_model =
        vela_usd_path_of_file(assets, file, &path, NULL) &&
        !vela_has_extension(path.text, VELA_USD_EXTENSIONS) &&
        vela_importer_choose(assets, path.text, VELA_ASSET_NONE).type == VELA_ASSET_PREFAB;
    return is_model ? open_model(assets, path.text, desc, error)
                    : vela_usd_layer_open(desc, file, error);
}

static vela_usd_layer *open_located(vela_assets *assets, const vela_location *found,
                                    const vela_usd_layer_desc *desc, vela_error *error)
{
    vela_path system;
    vela_source source;
    if (!found->packed.path)
        return vela_location_system_path(found, &system, error)
                   ? vela_usd_layer_open(desc, system.text, error)
                   : NULL;
    if (!vela_location_read(&assets->allocator, found, &source, error)) {
        vela_error_prefix(error, "%s", found->path.text);
        return NULL;
    }
    vela_usd_layer *layer = vela_usd_layer_parse(desc, source.bytes, source.size, error);
    vela_free(&assets->allocator, (void *)source.bytes);
    return layer;
}

static vela_usd_layer *open_from(vela_assets *assets, const char *root, const char *path,
                                 const vela_usd_layer_desc *desc, vela_error *error)
{
    vela_path clean;
    vela_location found;
    if (!vela_usd_clean_path(assets->mounts, root, path, &clean, error) ||
        !vela_mounts_locate(assets->mounts, clean.text, &found, error)) {
        vela_error_prefix(error, "%s", vela_path_shown(path));
        return NULL;
    }
    if (!vela_has_extension(found.path.text, VELA_USD_EXTENSIONS))
        return open_model(assets, found.path.text, desc, error);
    vela_import import;
    vela_usd_layer *layer = NULL;
    vela_usd_layer_desc named = *desc;
    named.name = desc->name ? vela_path_shown(desc->name) : NULL;
    if (vela_import_start(assets, found.path.text, (vela_importer){0}, &import) ||
        vela_fail_memory(error))
        layer = vela_usd_links_follow(&import, found.path.text,
                                      open_located(assets, &found, &named, error), &named, error);
    vela_import_free(&import);
    return layer;
}

vela_usd_layer *vela_assets_open_mounted_layer(void *assets, const char *path,
                                               const vela_usd_layer_desc *desc, vela_error *error)
{
    return open_from(assets, "/", path, desc, error);
}

static vela_usd_layer *open_outside(void *assets, const char *path, const vela_usd_layer_desc *desc,
                                    vela_error *error)
{
    return open_from(assets, VELA_FILE_SYSTEM_ROOT, path, desc, error);
}

vela_stage *vela_assets_open_stage(vela_assets *assets, const vela_stage_desc *desc,
                                   vela_error *error)
{
    if (!desc || !desc->path || desc->path[vela_path_root_length(desc->path)] != '/') {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a stage needs a path such as /levels/a.usda");
        return NULL;
    }
    vela_stage_desc opening = *desc;
    opening.allocator = assets->allocator;
    opening.open =
        vela_path_root_length(desc->path) ? open_outside : vela_assets_open_mounted_layer;
    opening.user = assets;
    return vela_stage_open(&opening, error);
}
