#include "assets/pack/cooked.h"

#include "assets/importer.h"
#include "assets/pack/decode.h"

typedef struct reading {
    vela_import *import;
    vela_asset *handles; /* What each item so far is to the import. */
    size_t count;
    vela_error *error;
} reading;

static vela_asset_type read_type(const reading *read, vela_tagged record)
{
    const char *name = vela_field_text(vela_field_find(record, VELA_TAG_TYPE));
    if (!name)
        return vela_fail_malformed(read->error);
    vela_asset_type type = vela_type_named(read->import->types, name, strlen(name));
    if (vela_type_has_content(read->import->types, type))
        return type;
    return vela_fail(read->error, VELA_ERROR_UNSUPPORTED, "the asset type '%s' is not registered",
                     name);
}

static void *read_users_content(const reading *read, const vela_asset_type_desc *type,
                                vela_tagged record, vela_tagged content)
{
    uint32_t version = 0;
    vela_field_value(vela_field_find(record, VELA_TAG_TYPE_VERSION), &version, sizeof version);
    if ((uintptr_t)content.bytes % 16)
        vela_fail_malformed(read->error);
    else if (!type->read || version != type->version)
        vela_error_set(
            read->error, VELA_ERROR_UNSUPPORTED,
            "it holds a %s in version %u of its cooked form, which this game does not read",
            type->name, version);
    else
        return type->read(type->user, read->import, content.bytes, content.size, read->error);
    return NULL;
}

static bool translate_handle(void *user, vela_asset *reference, vela_asset_type type)
{
    (void)type;
    const reading *read = user;
    if (reference->id > read->count)
        return vela_fail_malformed(read->error);
    *reference = read->handles[reference->id - 1];
    return true;
}

static void *read_content(const reading *read, vela_tagged record, vela_asset_type type)
{
    const vela_types *types = read->import->types;
    const vela_schema *schema = vela_schema_of(type);
    vela_tagged field = vela_field_find(record, VELA_TAG_CONTENT);
    if (!field.bytes && !vela_fail_malformed(read->error))
        return NULL;
    void *content = schema ? vela_decode(read->import, schema, field, read->error)
                           : read_users_content(read, &types->items[type], record, field);
    bool ok = content && (schema || vela_type_check(types, type, content, read->error)) &&
              vela_type_visit(types, type, content, translate_handle, (void *)read);
    return ok ? content : NULL;
}

static vela_asset link_to(const reading *read, vela_tagged record, vela_asset_type type,
                          const char *path, vela_error *error)
{
    const char *part = vela_field_text(vela_field_find(record, VELA_TAG_NAME));
    return part ? vela_import_link_part(read->import, path, part, error)
                : vela_import_link(read->import, type, path, error);
}

/* By UUID, so that a patch may move the file; else by path, so that a mod may supply it. */
static vela_asset read_link(const reading *read, vela_tagged record, vela_asset_type type)
{
    vela_uuid uuid;
    const char *path = vela_field_text(vela_field_find(record, VELA_TAG_LINK_PATH));
    if (!path || !vela_field_value(vela_field_find(record, VELA_TAG_LINK_UUID), &uuid, sizeof uuid))
        return (vela_asset){vela_fail_malformed(read->error)};
    char reference[sizeof VELA_UUID_SCHEME + sizeof(vela_uuid_text)];
    snprintf(reference, sizeof reference, VELA_UUID_SCHEME "%s", vela_uuid_format(uuid).digits);
    vela_error cause;
    vela_asset link = link_to(read, record, type, reference, &cause);
    if (!link.id && cause.code == VELA_ERROR_NOT_FOUND)
        return link_to(read, record, type, path, read->error);
    if (!link.id)
        vela_error_set(read->error, cause.code, "%s", cause.message);
    return link;
}

static vela_asset read_twin(const reading *read, vela_tagged field, vela_asset_type type,
                            const char *name)
{
    size_t count = field.size / sizeof(vela_asset);
    if (!count || field.size % sizeof(vela_asset) || field.encoding != VELA_ENCODING_PLAIN)
        return (vela_asset){vela_fail_malformed(read->error)};
    vela_asset *handles = vela_import_allocate(read->import, count, sizeof *handles, read->error);
    if (!handles)
        return (vela_asset){0};
    memcpy(handles, field.bytes, field.size);
    for (size_t i = 0; i < count; i++)
        if (handles[i].id && !translate_handle((void *)read, &handles[i], VELA_ASSET_NONE))
            return (vela_asset){0};
    const vela_import_item *original =
        handles->id ? &read->import->items.items[handles->id - 1] : NULL;
    bool is_mesh = type == VELA_ASSET_MESH;
    if (!original || original->role != VELA_ITEM_PART || original->type != type ||
        count - 1 != (is_mesh ? vela_mesh_total(original->content) : 0))
        return (vela_asset){vela_fail_malformed(read->error)};
    return vela_import_add_twin(read->import, name, *handles, is_mesh ? handles + 1 : NULL,
                                read->error);
}

static vela_asset read_part(const reading *read, vela_tagged record, vela_asset_type type)
{
    const char *name = vela_field_text(vela_field_find(record, VELA_TAG_NAME));
    if (!name || !strchr(name, '/'))
        return (vela_asset){vela_fail_malformed(read->error)};
    vela_tagged twin = vela_field_find(record, VELA_TAG_TWIN);
    if (twin.bytes)
        return read_twin(read, twin, type, strchr(name, '/') + 1);
    void *content = read_content(read, record, type);
    return content
               ? vela_import_add(read->import, type, strchr(name, '/') + 1, content, read->error)
               : (vela_asset){0};
}

static bool read_item(reading *read, vela_tagged record)
{
    vela_asset handle = {0};
    if (!vela_record_check(record, VELA_TAG_TWIN, read->error))
        return false;
    if (vela_field_find(record, VELA_TAG_TYPE).bytes) {
        vela_asset_type type = read_type(read, record);
        if (type)
            handle = vela_field_find(record, VELA_TAG_LINK_UUID).bytes
                         ? read_link(read, record, type)
                         : read_part(read, record, type);
        if (!handle.id)
            return false;
    }
    read->handles[read->count++] = handle;
    return true;
}

vela_source *vela_cooked_source(vela_import *import, vela_error *error)
{
    vela_location found;
    vela_source *source = vela_import_allocate(import, 1, sizeof *source, error);
    if (!source || !vela_mounts_locate(import->mounts, import->path, &found, error) ||
        !vela_location_identify(&import->allocator, &found, &import->identity, error))
        return NULL;
    vela_pack_blob blob = found.packed.cooked;
    if (!blob.stored.offset) {
        vela_error_set(error, VELA_ERROR_IO, "a file has been laid over it while it was loading");
        return NULL;
    }
    *source = (vela_source){vela_pack_bytes(found.mount->pack, blob, error), blob.full_size};
    if (!source->bytes)
        return NULL;
    import->budget->read += blob.stored.size;
    if (blob.stored.size == blob.full_size)
        return source;
    uint8_t *expanded = vela_import_allocate(import, blob.full_size, 1, error);
    source->bytes = expanded;
    return expanded && vela_pack_expand(found.mount->pack, blob, expanded, error) ? source : NULL;
}

void *vela_cooked_import(void *user, vela_import *import, vela_source *source, vela_error *error)
{
    (void)user;
    vela_tagged file = {source->bytes, source->size}, item;
    size_t count = 0;
    for (vela_tagged rest = file; vela_field_next_tagged(&rest, VELA_TAG_ITEM, &item);)
        count++;
    reading read = {import, .error = error};
    vela_asset_type type =
        vela_record_check(file, 0, error) ? read_type(&read, file) : VELA_ASSET_NONE;
    if (!type || !(type == import->importer.type || vela_fail_malformed(error)) ||
        !(read.handles = vela_import_allocate(import, count, sizeof *read.handles, error)))
        return NULL;
    for (vela_tagged rest = file; vela_field_next_tagged(&rest, VELA_TAG_ITEM, &item);)
        if (!read_item(&read, item))
            return NULL;
    return read_content(&read, file, type);
}
