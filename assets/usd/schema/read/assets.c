/* Assets for a reader: making them, linking to files, and reading those that a scene saved. */
#include "assets/pack/decode.h"
#include "assets/usd/links/mentions.h"
#include "assets/usd/schema/files.h"
#include "assets/usd/schema/read/reader.h"

#include <zstd.h>

enum {
    DEEPEST_LINKS = 8 /* A mesh, its material, a texture: no more, unless they form a ring. */
};

static vela_asset hold(vela_usd_reader *reader, vela_asset asset)
{
    if (!asset.id ||
        vela_usd_need(reader, vela_array_push(&reader->import->allocator, &reader->held, asset)))
        return asset;
    vela_asset_release(reader->assets, asset, NULL);
    return (vela_asset){0};
}

vela_asset vela_usd_add(vela_usd_reader *reader, vela_asset_type type, vela_prim prim,
                        const char *name, void *content)
{
    if (!content || vela_usd_failed(reader))
        return (vela_asset){0};
    vela_error cause;
    vela_asset asset = reader->assets
                           ? hold(reader, vela_asset_make(reader->assets, type, content, &cause))
                           : vela_usd_add_part(reader, type, name, content, &cause);
    if (!asset.id && !vela_usd_failed(reader)) {
        char what[32];
        snprintf(what, sizeof what, "its %s", vela_asset_type_name(type));
        vela_usd_blame(reader, prim, what, &cause);
    }
    return asset;
}

static bool locate(vela_usd_reader *reader, const vela_usd_layer *layer, const char *link,
                   size_t length, vela_path *path)
{
    vela_import *import = reader->import;
    vela_path written, joined;
    vela_location found;
    path->text[0] = 0;
    return vela_path_format(&written, NULL, "%.*s", (int)length, link) &&
           vela_stage_resolve(reader->stage, layer, written.text, joined.text, sizeof joined.text) <
               sizeof joined.text &&
           vela_usd_clean_path(import->mounts, import->path, joined.text, path, NULL) &&
           vela_mounts_locate(import->mounts, path->text, &found, NULL) &&
           found.entry == VELA_ENTRY_FILE;
}

/* A saved game outlives moves, as nothing rewrites it. */
static bool locate_by_uuid(vela_usd_reader *reader, vela_opinion source, const char *link,
                           vela_path *path)
{
    vela_usd_value notes =
        vela_usd_spec_get(source.layer, source.spec, "customData", VELA_USD_EXPLICIT);
    vela_uuid uuid;
    vela_location found;
    const char *pin = vela_usd_text(vela_usd_lookup(vela_usd_lookup(notes, VELA_USD_PINS), link), 0,
                                    ""),
               *part;
    if (!vela_path_parse_uuid(pin, &uuid, &part) ||
        !vela_mounts_locate_uuid(reader->import->mounts, uuid, &found, NULL))
        return false;
    *path = found.path;
    return true;
}

/* A file that is missing keeps the path where it should be, so that its arrival is noticed. */
bool vela_usd_file(vela_usd_reader *reader, vela_prim prim, const char *name, uint32_t index,
                   vela_path *path, const char **part)
{
    vela_property property = vela_prim_property(reader->stage, prim, name);
    const char *link = vela_usd_text(property.value, index, "");
    *part = NULL;
    if (!*link || locate(reader, property.source.layer, link, strlen(link), path))
        return *link;
    const char *mark = link;
    while ((mark = strchr(mark + 1, '#')) &&
           !vela_type_named(reader->import->types, mark + 1, strcspn(mark + 1, "/"))) {
    }
    *part = mark ? mark + 1 : NULL;
    if (!mark || !locate(reader, property.source.layer, link, (size_t)(mark - link), path))
        locate_by_uuid(reader, property.source, link, path);
    if (!path->text[0])
        vela_usd_warn(reader, prim, "%s leads out of the asset folder, and is left out", link);
    return path->text[0];
}

/* For a link that may have failed because the marks of its part have changed. */
static vela_asset find_stand_in(vela_usd_reader *reader, vela_prim prim, const char *path,
                                const char *part, const vela_error *cause)
{
    vela_assets *assets = reader->assets;
    vela_asset other = {0};
    if (!assets || cause->code != VELA_ERROR_NOT_FOUND || !part || !vela_mark_count(part) ||
        !vela_has_extension(path, VELA_USD_EXTENSIONS))
        return other;
    vela_asset file = hold(reader, vela_asset_load(assets, path, NULL));
    if (file.id)
        vela_usd_need(reader, vela_stand_in_find(&reader->stand_ins, assets, vela_vertex_of(file),
                                                 part, &other));
    if (other.id)
        vela_usd_warn(reader, prim, "%s stands in for %s",
                      vela_vertex_name(vela_assets_graph(assets), vela_vertex_of(other)), part);
    return other;
}

static vela_asset link_file(vela_usd_reader *reader, const char *path, const char *part,
                            vela_asset_type wanted, vela_error *error)
{
    vela_import *import = reader->import;
    vela_asset_type type = part ? vela_type_named(import->types, part, strcspn(part, "/"))
                                : vela_import_importer_of(import, path).type;
    vela_path whole;
    if (!type || (wanted && type != wanted)) {
        vela_error_set(error, VELA_ERROR_UNSUPPORTED, "no importer reads %s as a %s",
                       vela_path_shown(path), vela_asset_type_name(wanted));
        return (vela_asset){0};
    }
    if (!reader->assets)
        return vela_import_link_at(import, type, path, part, error);
    return vela_path_format(&whole, error, "%s%s%s", path, part ? "#" : "", part ? part : "")
               ? hold(reader, vela_asset_load(reader->assets, whole.text, error))
               : (vela_asset){0};
}

vela_asset vela_usd_link(vela_usd_reader *reader, vela_prim prim, const char *name, uint32_t index,
                         vela_asset_type type)
{
    vela_property property = vela_prim_property(reader->stage, prim, name);
    const char *link = vela_usd_text(property.value, index, ""), *part;
    vela_usd_memory memory = {
        vela_usd_key((vela_uuid){type, (uintptr_t)property.source.layer}, link, strlen(link))};
    const vela_usd_memory *known = vela_usd_recall(&reader->seen, memory.key);
    if (known || vela_usd_failed(reader))
        return known ? known->look.asset : (vela_asset){0};
    vela_path path;
    vela_error cause;
    if (vela_usd_file(reader, prim, name, index, &path, &part) &&
        !(memory.look.asset = link_file(reader, path.text, part, type, &cause)).id &&
        !vela_usd_failed(reader) &&
        !(memory.look.asset = find_stand_in(reader, prim, path.text, part, &cause)).id)
        vela_usd_blame(reader, prim, name, &cause);
    vela_usd_remember(reader, &reader->seen, memory);
    return memory.look.asset;
}

bool vela_usd_is_saved(const vela_usd_reader *reader, vela_prim prim)
{
    const char *above =
        vela_prim_describe(reader->stage, vela_prim_parent(reader->stage, prim)).name;
    return above && strcmp(above, VELA_USD_LIBRARY) == 0;
}

typedef struct relinking {
    vela_usd_reader *reader;
    vela_prim prim;
} relinking;

static bool relink(void *user, vela_asset *reference, vela_asset_type type)
{
    const relinking *work = user;
    char name[32];
    snprintf(name, sizeof name, VELA_USD_LINK, (unsigned)reference->id);
    vela_prim target = vela_usd_target(work->reader, work->prim, name, NULL);
    *reference = target.id ? vela_usd_read_saved(work->reader, target, type)
                           : vela_usd_link(work->reader, work->prim, name, 0, type);
    return true;
}

static void *decode(vela_usd_reader *reader, vela_asset_type type, vela_usd_value words,
                    vela_error *error)
{
    size_t size = ZSTD_findFrameCompressedSize(words.data, words.count * sizeof(uint64_t));
    unsigned long long full = ZSTD_isError(size) ? 0 : ZSTD_getFrameContentSize(words.data, size);
    bool sound = full && full < ZSTD_CONTENTSIZE_ERROR;
    uint8_t *bytes = sound ? vela_import_allocate(reader->import, full, 1, error) : NULL;
    if (bytes && ZSTD_decompress(bytes, full, words.data, size) == full)
        return vela_decode(reader->import, vela_schema_of(type), (vela_tagged){bytes, full}, error);
    if (bytes || !sound)
        vela_error_set(error, VELA_ERROR_FORMAT, "it is damaged");
    return NULL;
}

static vela_asset read_content(vela_usd_reader *reader, vela_prim prim, vela_asset_type type)
{
    vela_usd_value words = vela_usd_get(reader, prim, VELA_USD_CONTENT);
    if (words.type != VELA_USD_UINT64)
        return type == VELA_ASSET_MESH
                   ? vela_usd_read_mesh(reader, prim, vela_usd_bound_material(reader, prim)).mesh
               : type == VELA_ASSET_MATERIAL
                   ? vela_usd_read_look(reader, (vela_prim){0}, prim, false).asset
                   : (vela_asset){0};
    vela_error cause;
    void *content = decode(reader, type, words, &cause);
    if (content)
        vela_content_visit(type, content, relink, &(relinking){reader, prim});
    else
        vela_usd_blame(reader, prim, VELA_USD_CONTENT, &cause);
    return vela_usd_add(reader, type, prim, vela_usd_part_name(reader, NULL), content);
}

vela_asset vela_usd_read_saved(vela_usd_reader *reader, vela_prim prim, vela_asset_type wanted)
{
    const char *label = vela_usd_token(reader, prim, VELA_USD_KIND, "");
    vela_asset_type type = vela_type_named(reader->import->types, label, strlen(label));
    if (!vela_schema_of(type) || (wanted && type != wanted) || reader->nesting == DEEPEST_LINKS)
        return (vela_asset){0};
    vela_usd_memory memory = {
        vela_usd_key((vela_uuid){0, prim.id}, VELA_USD_KIND, sizeof VELA_USD_KIND)};
    const vela_usd_memory *known = vela_usd_recall(&reader->seen, memory.key);
    if (known)
        return known->look.asset;
    vela_usd_origin origin;
    reader->nesting++;
    vela_usd_origin_begin(reader, &origin, prim);
    memory.look.asset = read_content(reader, prim, type);
    vela_usd_origin_end(reader);
    reader->nesting--;
    vela_usd_remember(reader, &reader->seen, memory);
    return memory.look.asset;
}
