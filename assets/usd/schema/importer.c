/* A layer as an asset: the prefab that its stage flattens to. */
#include <vela/usd_assets.h>

#include "assets/usd/links/links.h"
#include "assets/usd/schema/files.h"
#include "assets/usd/schema/read/reader.h"
#include "assets/usd/schema/write/writer.h"

typedef struct importing {
    vela_import *import;
    const vela_source *root;
    vela_error unreadable; /* The first layer that could not be opened. */
} importing;

static void name_imported_part(void *user, vela_asset part, vela_path *name)
{
    const vela_import *model = user;
    const vela_import_item *item = &model->items.items[part.id - 1];
    const char *within = item->role == VELA_ITEM_PART ? item->name : item->part;
    vela_path_format(name, NULL, "%s%s%s", item->role == VELA_ITEM_PART ? model->path : item->name,
                     within ? "#" : "", within ? within : "");
}

static vela_usd_layer *open_model(vela_import *import, const char *path,
                                  const vela_usd_layer_desc *desc, vela_error *error)
{
    vela_import model;
    vela_usd_layer *layer =
        vela_import_within(import, path, VELA_ASSET_PREFAB, &model, error)
            ? vela_usd_model_layer(
                  &(vela_usd_model){path, model.content, name_imported_part, &model}, desc,
                  &import->allocator, error)
            : NULL;
    vela_import_free(&model);
    return layer;
}

static vela_usd_layer *open_file(const importing *work, const char *path,
                                 const vela_usd_layer_desc *desc, vela_error *error)
{
    vela_import *import = work->import;
    vela_path clean;
    const vela_source *source = work->root;
    if (!vela_usd_clean_path(import->mounts, import->path, path, &clean, error)) {
        vela_error_prefix(error, "%s", vela_path_shown(path));
        return NULL;
    }
    if (strcmp(clean.text, import->path) != 0) {
        if (!vela_has_extension(clean.text, VELA_USD_EXTENSIONS))
            return open_model(import, clean.text, desc, error);
        source = vela_import_read_at(import, clean.text, error);
    }
    vela_usd_layer_desc named = *desc;
    named.name = vela_path_shown(clean.text);
    vela_usd_layer *layer =
        source ? vela_usd_layer_parse(&named, source->bytes, source->size, error) : NULL;
    return vela_usd_links_follow(import, clean.text, layer, &named, error);
}

static vela_usd_layer *open_layer(void *user, const char *path, const vela_usd_layer_desc *desc,
                                  vela_error *error)
{
    importing *work = user;
    vela_error cause;
    vela_usd_layer *layer = open_file(work, path, desc, &cause);
    if (layer)
        return layer;
    if (!work->unreadable.code || cause.code == VELA_ERROR_CANCELLED)
        work->unreadable = cause;
    vela_error_set(error, cause.code, "%s", cause.message);
    return NULL;
}

/* A layer that was caught half saved is not to replace a whole one. */
static bool tolerate(const importing *work, vela_error *error)
{
    const vela_error *cause = &work->unreadable;
    bool is_cooking = vela_usd_is_cooking(work->import);
    bool fatal = cause->code == VELA_ERROR_CANCELLED || cause->code == VELA_ERROR_MEMORY ||
                 cause->code == VELA_ERROR_LIMIT || (cause->code && is_cooking) ||
                 (cause->code == VELA_ERROR_FORMAT && work->import->is_reload);
    return !fatal || vela_fail(error, cause->code, "%s", cause->message);
}

static void *import_layer(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    importing work = {import, file};
    import->marks_parts = true;
    vela_stage *stage = vela_stage_open(
        &(vela_stage_desc){import->allocator, import->path, .open = open_layer, .user = &work},
        error);
    vela_prefab *prefab = NULL;
    if (stage && tolerate(&work, error)) {
        vela_usd_reader reader;
        vela_usd_reader_start(&reader, stage, import, NULL);
        vela_usd_warn_of_faults(&reader);
        prefab = vela_usd_read_prefab(&reader);
        vela_usd_add_unmarked_parts(&reader);
        if (!vela_usd_reader_verdict(&reader, error))
            prefab = NULL;
        vela_usd_reader_free(&reader);
    }
    vela_stage_destroy(stage);
    return prefab;
}

bool vela_usd_importer_register(vela_assets *assets, vela_error *error)
{
    static const vela_importer importer = {VELA_USD_EXTENSIONS, VELA_ASSET_PREFAB, import_layer,
                                           .version = 6};
    return vela_importer_register(assets, &importer, error);
}
