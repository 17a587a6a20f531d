/* Loading: import a file and all that it links to, away from the graph; then publish them all. */
#include "assets/importer.h"
#include "assets/tree.h"
#include "base/hash.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>
#include <vela/edge.h>
#include <vela/path.h>

typedef struct pending_file {
    vela_import import;
    vela_vertex vertex;
    uint32_t linked_from; /* The position of the first file that asked for it. */
} pending_file;

typedef struct loading {
    vela_assets *assets;
    VELA_ARRAY(pending_file) files;
    vela_hash_index by_vertex;
    vela_import_budget budget;
    vela_error *error;
} loading;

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

static bool fail_no_importer(const vela_assets *assets, const char *path, vela_error *error)
{
    vela_text known = {.allocator = assets->allocator};
    for (uint32_t i = 0; i < assets->importers.count; i++)
        vela_text_printf(&known, " %s", assets->importers.items[i].extensions);
    vela_error_set(error, VELA_ERROR_UNSUPPORTED,
                   "%s: no importer reads this kind of file; those registered read:%s",
                   vela_path_shown(path), known.bytes ? known.bytes : " nothing");
    vela_text_free(&known);
    return false;
}

/* The type that a file has, or will have when this load is done. */
static vela_asset_type coming_type(const loading *load, vela_vertex file)
{
    vela_hash_probe probe = vela_hash_index_probe(&load->by_vertex, vela_hash_integer(file.id));
    for (uint32_t id; (id = vela_hash_index_next(&load->by_vertex, &probe));)
        if (load->files.items[id - 1].vertex.id == file.id)
            return load->files.items[id - 1].import.importer.type;
    return vela_asset_type_of(load->assets, vela_asset_of(file));
}

static bool enqueue(loading *load, vela_vertex file, vela_asset_type wanted, uint32_t linked_from)
{
    vela_assets *assets = load->assets;
    vela_path path;
    vela_asset_path(assets, vela_asset_of(file), path.text, sizeof path.text);
    vela_importer importer = choose_importer(assets, path.text, wanted);
    if (!importer.run)
        return fail_no_importer(assets, path.text, load->error);
    vela_import import = {
        .importer = importer,
        .path = vela_copy_string(&assets->allocator, path.text),
        .folder = assets->folder,
        .allocator = assets->allocator,
        .logger = assets->logger,
        .jobs = assets->jobs,
        .types = &assets->types,
        .budget = &load->budget,
    };
    if (!import.path || !vela_hash_index_reserve(&assets->allocator, &load->by_vertex, 1) ||
        !vela_array_push(&assets->allocator, &load->files,
                         (pending_file){import, file, linked_from})) {
        vela_import_free(&import);
        return vela_fail_memory(load->error);
    }
    vela_hash_index_insert(&load->by_vertex, vela_hash_integer(file.id), load->files.count);
    return true;
}

/* Names a file, and the chain of links that led to it, before the error. */
static bool blame(const loading *load, uint32_t position)
{
    for (;; position = load->files.items[position].linked_from) {
        const char *path = load->files.items[position].import.path;
        vela_error_prefix(load->error, "%s", vela_path_shown(path));
        if (position == 0)
            return false;
    }
}

static bool follow_link(loading *load, const vela_import_item *link, uint32_t from)
{
    if (coming_type(load, link->vertex) == VELA_ASSET_NONE &&
        !enqueue(load, link->vertex, link->type, from))
        return false;
    return coming_type(load, link->vertex) == link->type ||
           vela_fail(load->error, VELA_ERROR_FORMAT, "%s is not a %s", vela_path_shown(link->name),
                     load->assets->types.items[link->type].name);
}

/* Finds the other files that an import named, and queues those that must load too. */
static bool follow_files(loading *load, uint32_t position)
{
    const vela_import *import = &load->files.items[position].import;
    if (!import->content)
        return vela_fail(load->error, import->error.code, "%s", import->error.message);
    /* Queueing moves the imports, but not their items. */
    vela_import_item *items = import->items.items;
    for (uint32_t i = 0, count = import->items.count; i < count; i++) {
        if (items[i].role == VELA_ITEM_PART)
            continue;
        items[i].vertex = vela_tree_add(load->assets, items[i].name, VELA_ENTRY_FILE, load->error);
        if (!items[i].vertex.id ||
            (items[i].role == VELA_ITEM_LINK && !follow_link(load, &items[i], position)))
            return false;
    }
    return true;
}

static void run_imports(void *files, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        vela_import_run(&((pending_file *)files)[i].import);
}

/* Imports in waves: the file, then all that it links to at once, and so on. */
static bool import_all(loading *load)
{
    for (uint32_t first = 0, end; first < load->files.count; first = end) {
        end = load->files.count;
        vela_parallel_for(load->assets->jobs, end - first, 1, run_imports,
                          load->files.items + first);
        for (uint32_t i = first; i < end; i++)
            if (!follow_files(load, i))
                return blame(load, i);
    }
    return true;
}

static bool make_reference_real(void *import, vela_asset *reference, vela_asset_type type)
{
    (void)type;
    *reference = vela_asset_of(((vela_import *)import)->items.items[reference->id - 1].vertex);
    return true;
}

/* Parts are matched by name, so a file that is loaded again keeps its handles. */
static bool publish(vela_assets *assets, vela_vertex file, vela_import *import, vela_error *error)
{
    for (uint32_t i = 0; i < import->items.count; i++) {
        vela_import_item *item = &import->items.items[i];
        if (item->role == VELA_ITEM_READ &&
            !vela_edge_add(assets->graph, file, item->vertex, VELA_ASSET_READS, NULL, error))
            return false;
        if (item->role != VELA_ITEM_PART)
            continue;
        /* A part can refer only to earlier items, which have their vertices by now. */
        vela_type_visit(&assets->types, item->type, item->content, make_reference_real, import);
        item->vertex = vela_tree_add_part(assets, file, item->name, error);
        if (!item->vertex.id ||
            !vela_assets_store(assets, item->vertex, item->type, item->content, NULL, error))
            return false;
    }
    vela_asset_type type = import->importer.type;
    vela_type_visit(&assets->types, type, import->content, make_reference_real, import);
    return vela_assets_store(assets, file, type, import->content, &import->memory, error);
}

static bool publish_all(loading *load)
{
    pending_file *files = load->files.items;
    for (uint32_t i = 0; i < load->files.count; i++) {
        if (publish(load->assets, files[i].vertex, &files[i].import, load->error))
            continue;
        for (uint32_t undone = 0; undone <= i; undone++)
            vela_assets_unload(load->assets, files[undone].vertex);
        return blame(load, i);
    }
    return true;
}

static bool load_file(vela_assets *assets, vela_vertex file, vela_error *error)
{
    loading load = {.assets = assets, .error = error};
    bool ok = enqueue(&load, file, VELA_ASSET_NONE, 0) && import_all(&load) && publish_all(&load);
    for (uint32_t i = 0; i < load.files.count; i++)
        vela_import_free(&load.files.items[i].import);
    vela_array_free(&assets->allocator, &load.files);
    vela_hash_index_free(&assets->allocator, &load.by_vertex);
    return ok;
}

vela_asset vela_asset_load(vela_assets *assets, const char *path, vela_error *error)
{
    const char *name = NULL;
    vela_vertex file = vela_tree_find(assets, path, &name, error);
    if (!file.id)
        return (vela_asset){0};
    vela_asset_type had = vela_asset_type_of(assets, vela_asset_of(file));
    if (had == VELA_ASSET_FOLDER) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "%s: it is a folder, not a file",
                       vela_path_shown(path));
        return (vela_asset){0};
    }
    if (had == VELA_ASSET_NONE && !load_file(assets, file, error))
        return (vela_asset){0};
    if (!name)
        return vela_asset_of(file);
    vela_asset part =
        vela_asset_of(vela_vertex_find_child(assets->graph, file, name, strlen(name)));
    if (vela_asset_type_of(assets, part) != VELA_ASSET_NONE)
        return part;
    if (had == VELA_ASSET_NONE)
        vela_asset_release(assets, vela_asset_of(file), NULL);
    vela_error_set(error, VELA_ERROR_NOT_FOUND, "%s: the file has no such part",
                   vela_path_shown(path));
    return (vela_asset){0};
}

vela_asset vela_asset_load_file(vela_assets *assets, const char *file, vela_error *error)
{
    if (!file)
        return vela_asset_load(assets, NULL, error);
    /* The folder is resolved, so that ".." in the file means what it does to the system. The name
     * is not, so that a link to a model finds what lies beside the link. */
    const char *slash = strrchr(file, '/'), *name = slash ? slash + 1 : file;
    vela_path given;
    snprintf(given.text, sizeof given.text, "%.*s.", (int)(name - file), file);
    char *folder = vela_disk_real_folder(&assets->allocator, given.text, error);
    if (!folder)
        return (vela_asset){vela_error_prefix(error, "%s", file)};
    vela_text path = {.allocator = assets->allocator};
    vela_text_printf(&path, VELA_FILE_SYSTEM_ROOT "%s/%s", folder[1] ? folder : "", name);
    vela_asset asset = path.failed ? (vela_asset){vela_fail_memory(error)}
                                   : vela_asset_load(assets, path.bytes, error);
    vela_text_free(&path);
    vela_free(&assets->allocator, folder);
    return asset;
}
