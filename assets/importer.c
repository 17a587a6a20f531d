#include "assets/importer.h"
#include "assets/loading/drafts.h"
#include "assets/pack/cooked.h"
#include "base/containers/hash.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

vela_jobs *vela_import_jobs(const vela_import *import)
{
    return import->jobs;
}

const vela_allocator *vela_import_allocator(const vela_import *import)
{
    return &import->allocator;
}

bool vela_import_cancelled(const vela_import *import)
{
    return import->cancelled;
}

void vela_import_warn(const vela_import *import, const char *format, ...)
{
    char message[sizeof import->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    vela_log(&import->logger, VELA_LOG_WARNING, "%s: %s", vela_path_shown(import->path), message);
}

void vela_import_name_error(vela_error *error, const char *name)
{
    size_t length = strlen(name);
    if (strncmp(error->message, name, length) != 0 || error->message[length] != ':')
        vela_error_prefix(error, "%s", name);
}

bool vela_import_spend(vela_import *import, size_t count, size_t size, vela_error *error)
{
    if (import->cancelled)
        return vela_fail(error, VELA_ERROR_CANCELLED, "the load was cancelled");
    uint64_t bytes, read = import->budget->read;
    uint64_t allowed = VELA_MIN(VELA_IMPORT_BUDGET_BASE + read * VELA_IMPORT_BUDGET_PER_BYTE,
                                VELA_IMPORT_BUDGET_CAP);
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes <= allowed &&
        atomic_fetch_add(&import->budget->spent, bytes) + bytes <= allowed)
        return true;
    return vela_fail(error, VELA_ERROR_LIMIT,
                     "it expands to more than %" PRIu64 " MiB, the limit for %" PRIu64
                     " bytes of files",
                     allowed >> 20, read);
}

void *vela_import_allocate(vela_import *import, size_t count, size_t size, vela_error *error)
{
    if (!vela_import_spend(import, count, size, error))
        return NULL;
    void *block = vela_arena_allocate(&import->memory.arena, count, size);
    if (!block)
        vela_fail_memory(error);
    return block;
}

static uint32_t hash_name(const char *name, const char *part)
{
    return (uint32_t)(vela_hash_bytes(name, strlen(name)) +
                      (part ? vela_hash_bytes(part, strlen(part)) : 0));
}

/* The local handle of an item, or zero. */
static uint32_t find_item(const vela_import *import, vela_item_role role, const char *name,
                          const char *part)
{
    vela_hash_probe probe = vela_hash_index_probe(&import->by_name, hash_name(name, part));
    for (uint32_t id; (id = vela_hash_index_next(&import->by_name, &probe));) {
        const vela_import_item *item = &import->items.items[id - 1];
        if (item->role == role && strcmp(item->name, name) == 0 &&
            (part && item->part ? strcmp(item->part, part) == 0 : part == item->part))
            return id;
    }
    return 0;
}

static uint32_t add_item(vela_import *import, vela_import_item item, vela_error *error)
{
    if (!item.name || !vela_hash_index_reserve(&import->allocator, &import->by_name, 1) ||
        !vela_array_push(&import->allocator, &import->items, item))
        return vela_fail_memory(error);
    vela_hash_index_insert(&import->by_name, hash_name(item.name, item.part), import->items.count);
    return import->items.count;
}

typedef struct reference_check {
    const vela_import *import;
    vela_error *error;
} reference_check;

static bool check_local_reference(void *user, vela_asset *reference, vela_asset_type type)
{
    const reference_check *check = user;
    if (type && !vela_type_require(check->import->types, type, check->error))
        return false;
    vela_asset_type has = reference->id <= check->import->items.count
                              ? check->import->items.items[reference->id - 1].type
                              : VELA_ASSET_NONE;
    return (has && (has == type || !type)) ||
           vela_fail(check->error, VELA_ERROR_HANDLE, "a handle is not that of an imported %s",
                     check->import->types->items[type].name);
}

static bool check_content(const vela_import *import, vela_asset_type type, void *content,
                          vela_error *error)
{
    if (vela_type_check(import->types, type, content, error))
        return vela_type_visit(import->types, type, content, check_local_reference,
                               &(reference_check){import, error});
    if (error && error->code == VELA_ERROR_ARGUMENT) /* The data came from a file. */
        error->code = VELA_ERROR_FORMAT;
    return false;
}

static char *name_part(vela_import *import, vela_asset_type type, const char *name,
                       vela_error *error)
{
    name = name && name[0] ? name : "unnamed";
    size_t size = strlen(name) + VELA_MAX_TYPE_NAME + sizeof "/~4294967295";
    char *full = vela_import_allocate(import, size, 1, error);
    if (!full)
        return NULL;
    size_t length =
        (size_t)(stpcpy(stpcpy(stpcpy(full, import->types->items[type].name), "/"), name) - full);
    uint32_t first = find_item(import, VELA_ITEM_PART, full, NULL);
    for (bool taken = first; taken; taken = find_item(import, VELA_ITEM_PART, full, NULL))
        snprintf(full + length, size - length, "~%u", ++import->items.items[first - 1].repeats + 1);
    return full;
}

vela_asset vela_import_add(vela_import *import, vela_asset_type type, const char *name,
                           void *content, vela_error *error)
{
    if (!check_content(import, type, content, error))
        return (vela_asset){0};
    vela_import_item item = {VELA_ITEM_PART, type, name_part(import, type, name, error), content};
    return (vela_asset){item.name ? add_item(import, item, error) : 0};
}

vela_asset vela_import_original(const vela_import *import, vela_asset item)
{
    uint32_t original = item.id ? import->items.items[item.id - 1].original : 0;
    return original ? (vela_asset){original} : item;
}

bool vela_import_has_part(const vela_import *import, const char *name)
{
    return find_item(import, VELA_ITEM_PART, name, NULL);
}

/* The mesh itself if it has those materials, or else one with the same arrays. */
static vela_mesh *with_materials(vela_import *import, vela_mesh *mesh, const vela_asset *materials,
                                 vela_error *error)
{
    uint32_t count = vela_mesh_total(mesh), same = 0;
    while (same < count && mesh->primitives[same].material.id == materials[same].id)
        same++;
    if (same == count)
        return mesh;
    vela_mesh *copy = vela_import_allocate(import, 1, sizeof *copy, error);
    vela_primitive *primitives =
        copy ? vela_import_allocate(import, count, sizeof *primitives, error) : NULL;
    if (!primitives)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        primitives[i] = mesh->primitives[i];
        primitives[i].material = materials[i];
    }
    *copy = *mesh;
    copy->primitives = primitives;
    return vela_content_visit(VELA_ASSET_MESH, copy, check_local_reference,
                              &(reference_check){import, error})
               ? copy
               : NULL;
}

vela_asset vela_import_add_twin(vela_import *import, const char *name, vela_asset part,
                                const vela_asset *materials, vela_error *error)
{
    vela_import_item like = import->items.items[part.id - 1];
    void *content =
        materials ? with_materials(import, like.content, materials, error) : like.content;
    vela_import_item item = {VELA_ITEM_PART,
                             like.type,
                             content ? name_part(import, like.type, name, error) : NULL,
                             content,
                             .original = (uint32_t)vela_import_original(import, part).id,
                             .borrows = content == like.content};
    return (vela_asset){item.name ? add_item(import, item, error) : 0};
}

static uint32_t add_file(vela_import *import, const char *from, vela_item_role role,
                         vela_asset_type type, const char *reference, const char *part,
                         vela_error *error)
{
    vela_location found;
    const char *path = found.path.text;
    if (import->survey)
        vela_text_printf(import->survey, "%c%s%c", role == VELA_ITEM_LINK ? 'l' : 'r', reference,
                         0);
    if (import->trusts_links && role == VELA_ITEM_LINK) {
        path = reference;
    } else if (!vela_mounts_resolve(import->mounts, from, reference, &found, error)) {
        vela_text_append_bytes(&import->missed, reference, strlen(reference) + 1);
        return vela_error_prefix(error, "%s", reference);
    }
    if (import->routes)
        vela_text_printf(import->routes, "%s%c%s%c", reference, 0, path, 0);
    uint32_t known = find_item(import, role, path, part);
    if (known && import->items.items[known - 1].type == type)
        return known;
    char *name = vela_arena_copy_text(&import->memory.arena, path, strlen(path));
    if (part && !(part = vela_arena_copy_text(&import->memory.arena, part, strlen(part))))
        return vela_fail_memory(error);
    return add_item(import, (vela_import_item){role, type, name, .part = part}, error);
}

const char *vela_import_system_path(vela_import *import, vela_error *error)
{
    vela_location found;
    vela_path system, real;
    if (!vela_mounts_locate(import->mounts, import->path, &found, error))
        return NULL;
    if (found.packed.path) {
        vela_error_set(error, VELA_ERROR_UNSUPPORTED, "it must be cooked before it is packed");
        return NULL;
    }
    if (!vela_location_system_path(&found, &system, error) ||
        !vela_disk_real_path(system.text, &real, error))
        return NULL;
    const char *kept = vela_arena_copy_text(&import->memory.arena, real.text, strlen(real.text));
    if (!kept)
        vela_fail_memory(error);
    return kept;
}

void vela_import_forbid_caching(vela_import *import)
{
    import->forbids_caching = true;
}

const char *vela_import_setting(const vela_import *import, const char *key)
{
    return vela_settings_get(import->settings ? import->settings : import->identity.settings.bytes,
                             key);
}

static bool read_draft_or_file(const vela_import *import, const vela_location *file,
                               vela_source *source, vela_error *error)
{
    vela_draft draft = vela_draft_find(&import->drafts, file->path.text);
    if (!draft.bytes)
        return vela_location_read(&import->allocator, file, source, error);
    uint8_t *copy = vela_allocate(&import->allocator, draft.size, 1);
    if (!copy)
        return vela_fail_memory(error);
    *source = (vela_source){memcpy(copy, draft.bytes, draft.size), draft.size};
    return true;
}

/* Fills `identity` too, if there is one. */
static vela_source *read_source(vela_import *import, const char *path, vela_sidecar *identity,
                                vela_error *error)
{
    vela_location found;
    vela_source_list *item = vela_import_allocate(import, 1, sizeof *item, error);
    if (!item || !vela_mounts_locate(import->mounts, path, &found, error) ||
        (identity && !vela_location_identify(&import->allocator, &found, identity, error)) ||
        !read_draft_or_file(import, &found, &item->source, error))
        return NULL;
    item->next = import->memory.sources;
    import->memory.sources = item;
    import->budget->read += item->source.size;
    return vela_import_spend(import, item->source.size, 1, error) ? &item->source : NULL;
}

static vela_source *read_from(vela_import *import, const char *from, const char *path,
                              vela_error *error)
{
    uint32_t id = add_file(import, from, VELA_ITEM_READ, VELA_ASSET_NONE, path, NULL, error);
    if (!id)
        return NULL;
    vela_import_item *item = &import->items.items[id - 1];
    if (!item->content && !(item->content = read_source(import, item->name, NULL, error)))
        vela_error_prefix(error, "%s", path);
    return item->content;
}

vela_source *vela_import_read(vela_import *import, const char *path, vela_error *error)
{
    return read_from(import, import->path, path, error);
}

/* A clean path lies below its own root, which a reference from "/" takes from the file. */
vela_source *vela_import_read_at(vela_import *import, const char *path, vela_error *error)
{
    return read_from(import, path, path + vela_path_root_length(path), error);
}

vela_asset vela_import_link_at(vela_import *import, vela_asset_type type, const char *path,
                               const char *part, vela_error *error)
{
    return (vela_asset){add_file(import, path, VELA_ITEM_LINK, type,
                                 path + vela_path_root_length(path), part, error)};
}

vela_asset vela_import_link(vela_import *import, vela_asset_type type, const char *path,
                            vela_error *error)
{
    if (!vela_type_require(import->types, type, error))
        return (vela_asset){0};
    return (vela_asset){add_file(import, import->path, VELA_ITEM_LINK, type, path, NULL, error)};
}

vela_asset vela_import_link_part(vela_import *import, const char *path, const char *part,
                                 vela_error *error)
{
    vela_asset_type type = vela_type_named(import->types, part, strcspn(part, "/"));
    if (vela_type_has_content(import->types, type) && strchr(part, '/'))
        return (vela_asset){
            add_file(import, import->path, VELA_ITEM_LINK, type, path, part, error)};
    vela_error_set(error, VELA_ERROR_FORMAT, "'%s' does not name a part, as 'mesh/Door' does",
                   part);
    return (vela_asset){0};
}

void vela_import_run(vela_import *import)
{
    const vela_importer *importer = &import->importer;
    vela_error *error = &import->error;
    if (!importer->run)
        return;
    import->memory.arena.allocator = import->allocator;
    vela_error_set(error, VELA_ERROR_FORMAT, "the importer failed without saying why");
    vela_source *file = importer->run == vela_cooked_import
                            ? vela_cooked_source(import, error)
                            : read_source(import, import->path, &import->identity, error);
    /* Editors empty a file before they write it, and some formats would take that for content. */
    if (file && !file->size && import->is_reload) {
        vela_error_set(error, VELA_ERROR_FORMAT, "the file is empty");
        file = NULL;
    }
    void *content = file ? importer->run(importer->user, import, file, error) : NULL;
    if (content && check_content(import, importer->type, content, error))
        import->content = content;
    for (vela_source_list *item = import->memory.sources; item; item = item->next) {
        if (!item->source.keep) {
            vela_free(&import->allocator, (void *)item->source.bytes);
            item->source = (vela_source){0};
        }
    }
}

static void free_results(vela_import *import)
{
    vela_content_memory_free(&import->memory);
    vela_array_free(&import->allocator, &import->items);
    vela_hash_index_free(&import->allocator, &import->by_name);
    vela_text_free(&import->missed);
}

void vela_import_restart(vela_import *import)
{
    free_results(import);
    import->memory = (vela_content_memory){.arena.allocator = import->allocator};
    import->missed = (vela_text){import->allocator};
    import->budget->read = import->budget->spent = 0;
}

void vela_import_free(vela_import *import)
{
    free_results(import);
    vela_text_free(&import->identity.settings);
    vela_text_free(&import->drafts);
    vela_free(&import->allocator, import->importers);
    vela_free(&import->allocator, import->path);
}
