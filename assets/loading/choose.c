/* The registered importers, and which of them reads a file. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"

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

static bool reads_extension(const vela_importer *importer, const char *path)
{
    const char *dot = strrchr(strrchr(path, '/'), '.');
    for (const char *word = importer->extensions; dot && *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (strlen(dot + 1) == length && strncasecmp(dot + 1, word, length) == 0)
            return true;
        word += length;
    }
    return false;
}

/* A link says what type it wants, so its file can do without a known extension. */
static vela_importer choose_importer(const vela_assets *assets, const char *path,
                                     vela_asset_type wanted)
{
    vela_importer of_type = {0};
    for (uint32_t i = assets->importers.count; i--;) {
        const vela_importer *importer = &assets->importers.items[i];
        if (reads_extension(importer, path))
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

bool vela_import_prepare(vela_assets *assets, vela_vertex file, vela_asset_type wanted,
                         vela_import *import)
{
    vela_path path;
    vela_asset_path(assets, vela_asset_of(file), path.text, sizeof path.text);
    *import = (vela_import){
        .importer = choose_importer(assets, path.text, wanted),
        .path = vela_copy_string(&assets->allocator, path.text),
        .mounts = assets->mounts,
        .allocator = assets->allocator,
        .logger = assets->logger,
        .jobs = assets->jobs,
        .types = &assets->types,
        .missed.allocator = assets->allocator,
    };
    import->expected = import->importer.type;
    if (!import->importer.run)
        refuse(assets, &import->error);
    return import->path;
}
