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
    const char *dot = strrchr(strrchr(path, '/'), '.');
    for (const char *word = extensions; dot && *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (strlen(dot + 1) == length && strncasecmp(dot + 1, word, length) == 0)
            return true;
        word += length;
    }
    return false;
}

/* A link says what type it wants, so its file can do without a known extension. */
vela_importer vela_importer_choose(const vela_assets *assets, const char *path,
                                   vela_asset_type wanted)
{
    vela_importer of_type = {0};
    for (uint32_t i = assets->importers.count; i--;) {
        const vela_importer *importer = &assets->importers.items[i];
        if (vela_has_extension(path, importer->extensions))
            return *importer;
        if (importer->type == wanted)
            of_type = *importer;
    }
    return of_type;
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
    return import->path;
}

bool vela_import_prepare(vela_assets *assets, vela_vertex file, vela_asset_type wanted,
                         vela_import *import)
{
    vela_path path;
    vela_asset_path(assets, vela_asset_of(file), path.text, sizeof path.text);
    const char *cooked = vela_mounts_cooked_type(assets->mounts, path.text);
    vela_importer importer =
        cooked ? (vela_importer){"", vela_asset_type_find(assets, cooked), vela_cooked_import}
               : vela_importer_choose(assets, path.text, wanted);
    bool ok = vela_import_start(assets, path.text, importer, import);
    if (!importer.run)
        refuse(assets, &import->error);
    return ok;
}
