/* The registered importers, and which of them reads a file. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"
#include "assets/pack/cooked.h"

#include <strings.h>

bool vela_importer_register(vela_assets *assets, const vela_importer *importer, vela_error *error)
{
    if (!importer->extensions || !importer->run ||
        !vela_type_has_content(&assets->types, importer->type))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "an importer needs extensions, a type of content and a function");
    return vela_array_push(&assets->allocator, &assets->importers, *importer) ||
           vela_fail_memory(error);
}

bool vela_has_extension(const char *path, const char *extensions)
{
    const char *slash = strrchr(path, '/'); /* A root has none. */
    const char *dot = slash ? strrchr(slash, '.') : NULL;
    for (const char *word = extensions; dot && *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (strlen(dot + 1) == length && strncasecmp(dot + 1, word, length) == 0)
            return true;
        word += length;
    }
    return false;
}

/* A link says what type it wants, so its file can do without a known extension. */
static vela_importer choose(const vela_importer *importers, uint32_t count, const char *path,
                            vela_asset_type wanted)
{
    vela_importer of_type = {0};
    for (uint32_t i = count; i--;) {
        const vela_importer *importer = &importers[i];
        if (vela_has_extension(path, importer->extensions))
            return *importer;
        if (importer->type == wanted)
            of_type = *importer;
    }
    return of_type;
}

vela_importer vela_importer_choose(const vela_assets *assets, const char *path,
                                   vela_asset_type wanted)
{
    return choose(assets->importers.items, assets->importers.count, path, wanted);
}

static vela_importer cooked_importer(const vela_types *types, const char *type)
{
    return (vela_importer){"", vela_type_named(types, type, strlen(type)), vela_cooked_import};
}

vela_importer vela_import_importer_of(const vela_import *import, const char *path)
{
    const char *cooked = vela_mounts_cooked_type(import->mounts, path);
    return cooked ? cooked_importer(import->types, cooked)
                  : choose(import->importers, import->importer_count, path, VELA_ASSET_NONE);
}

static bool copy_importers(const vela_assets *assets, vela_import *import)
{
    import->importer_count = assets->importers.count;
    import->importers =
        vela_allocate(&assets->allocator, import->importer_count, sizeof *import->importers);
    for (uint32_t i = 0; import->importers && i < import->importer_count; i++)
        import->importers[i] = assets->importers.items[i];
    return import->importers;
}

static void refuse(const vela_assets *assets, vela_error *error)
{
    vela_text known = {.allocator = assets->allocator};
    for (uint32_t i = 0; i < assets->importers.count; i++)
        vela_text_printf(&known, " %s", assets->importers.items[i].extensions);
    vela_error_set(error, VELA_ERROR_UNSUPPORTED,
                   "no importer reads this kind of file; those registered read:%s",
                   known.bytes ? known.bytes : " nothing");
    vela_text_free(&known);
}

bool vela_import_start(const vela_assets *assets, const char *path, vela_importer importer,
                       vela_import *import)
{
    *import = (vela_import){
        .importer = importer,
        .path = vela_copy_string(&assets->allocator, path),
        .mounts = assets->mounts,
        .allocator = assets->allocator,
        .logger = assets->logger,
        .jobs = assets->jobs,
        .types = &assets->types,
        .missed.allocator = assets->allocator,
    };
    import->expected = import->importer.type;
    if (import->path && (importer.type != VELA_ASSET_PREFAB || copy_importers(assets, import)))
        return true;
    vela_free(&assets->allocator, import->path);
    import->path = NULL;
    return false;
}

bool vela_import_prepare(vela_assets *assets, vela_vertex file, vela_asset_type wanted,
                         vela_import *import)
{
    vela_path path;
    vela_asset_path(assets, vela_asset_of(file), path.text, sizeof path.text);
    const char *cooked = vela_mounts_cooked_type(assets->mounts, path.text);
    vela_importer importer = cooked ? cooked_importer(&assets->types, cooked)
                                    : vela_importer_choose(assets, path.text, wanted);
    bool ok = vela_import_start(assets, path.text, importer, import);
    if (!importer.run)
        refuse(assets, &import->error);
    return ok;
}
