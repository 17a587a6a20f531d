#include "assets/identity/mount.h"

#include <errno.h>
#include <limits.h>

static vela_mount *push(vela_mount **top, const vela_allocator *allocator, vela_error *error)
{
    vela_mount *mount = vela_allocate(allocator, 1, sizeof *mount);
    if (mount)
        *mount = (vela_mount){*top, *allocator, .catalog.text.allocator = *allocator,
                              .survey.text.allocator = *allocator};
    if (mount && uv_mutex_init(&mount->lock) == 0)
        return *top = mount;
    vela_free(allocator, mount);
    vela_fail_memory(error);
    return NULL;
}

bool vela_mount_folder(vela_mount **top, const vela_allocator *allocator, const char *folder,
                       vela_error *error)
{
    char *real = vela_disk_real_folder(allocator, folder, error);
    if (!real || !push(top, allocator, error)) {
        vela_free(allocator, real);
        return vela_error_prefix(error, "the asset folder %s", folder);
    }
    (*top)->folder = real;
    return true;
}

bool vela_mount_pack(vela_mount **top, const vela_allocator *allocator, const char *file,
                     vela_error *error)
{
    vela_pack *pack = vela_pack_open(allocator, file, error);
    if (!pack || !push(top, allocator, error)) {
        vela_pack_close(pack);
        return false;
    }
    (*top)->pack = pack;
    return true;
}

void vela_mounts_free(vela_mount *top, const vela_mount *kept)
{
    for (vela_mount *below; top != kept; top = below) {
        vela_allocator allocator = top->allocator;
        below = top->below;
        vela_pack_close(top->pack);
        vela_catalog_free(&top->catalog);
        vela_stored_free(&top->survey);
        uv_mutex_destroy(&top->lock);
        vela_free(&allocator, top->folder);
        vela_free(&allocator, top);
    }
}

bool vela_location_system_path(const vela_location *location, vela_path *system, vela_error *error)
{
    const char *path = location->path.text + vela_path_root_length(location->path.text);
    return vela_path_format(system, error, "%s%s", location->mount ? location->mount->folder : "",
                            path[0] ? path : "/");
}

typedef struct respelling {
    vela_path key, name;
    int matches;
} respelling;

static bool compare_name(void *user, const char *name, vela_entry entry)
{
    (void)entry;
    respelling *search = user;
    vela_path key;
    if (strcmp(vela_path_key(name, &key), search->key.text) == 0 && search->matches++ == 0)
        vela_path_format(&search->name, NULL, "%s", name);
    return true;
}

/* Gives the last name of a path, which the disk does not have, the spelling that it does. */
static bool respell(vela_location *at, vela_error *error)
{
    respelling search;
    vela_path system;
    char *slash = strrchr(at->path.text, '/');
    search.matches = 0;
    vela_path_key(slash + 1, &search.key);
    *slash = 0;
    if (!vela_location_system_path(at, &system, error))
        return false;
    vela_disk_list(system.text, compare_name, &search, NULL);
    if (search.matches > 1)
        return vela_fail(error, VELA_ERROR_NOT_FOUND,
                         "no such file, and several names differ from it only in letter case");
    return search.matches
               ? vela_path_append(&at->path, search.name.text, strlen(search.name.text), error)
               : vela_disk_fail(UV_ENOENT, error);
}

/* Looks at the last name of `at->path`, all before which are known to be folders. */
static bool take_step(vela_location *at, vela_error *error)
{
    vela_path system, target;
    struct stat status = {0};
    if (!vela_location_system_path(at, &system, error))
        return false;
    if (lstat(system.text, &status) != 0) {
        if (errno != ENOENT)
            return vela_disk_fail_errno(error);
        if (!respell(at, error) || !vela_location_system_path(at, &system, error))
            return false;
        if (lstat(system.text, &status) != 0)
            return vela_disk_fail_errno(error);
    }
    if (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))
        at->entry = S_ISDIR(status.st_mode) ? VELA_ENTRY_FOLDER : VELA_ENTRY_FILE;
    else if (!S_ISLNK(status.st_mode) || !at->mount)
        at->entry = vela_disk_look(system.text, error);
    else if ((at->entry = vela_disk_follow(at->mount->folder, system.text, &target, error)) ==
             VELA_ENTRY_FOLDER)
        at->path = target;
    return at->entry != VELA_ENTRY_NONE;
}

bool vela_mount_locate(vela_mount *mount, const char *path, vela_location *found, vela_error *error)
{
    size_t root = vela_path_root_length(path);
    vela_path_format(&found->path, NULL, "%.*s", (int)root, path);
    found->entry = VELA_ENTRY_FOLDER;
    found->mount = mount;
    found->packed = (vela_packed){0};
    if (mount && mount->pack && path[0]) {
        if (!vela_packed_find(mount->pack, path, &found->packed, error))
            return false;
        found->entry = found->packed.entry;
        return vela_path_format(&found->path, error, "%s", found->packed.path);
    }
    for (const char *slash = path + root; *slash;) {
        size_t length = strcspn(slash + 1, "/");
        if (!vela_path_append(&found->path, slash + 1, length, error) || !take_step(found, error))
            return false;
        slash += length + 1;
    }
    return true;
}

bool vela_mounts_locate(vela_mount *top, const char *path, vela_location *found, vela_error *error)
{
    if (vela_path_root_length(path))
        return vela_mount_locate(NULL, path, found, error);
    vela_error cause = {VELA_ERROR_NOT_FOUND, "there is no asset folder"};
    for (vela_mount *mount = top; mount && cause.code == VELA_ERROR_NOT_FOUND; mount = mount->below)
        if (vela_mount_locate(mount, path, found, &cause))
            return true;
    return vela_fail(error, cause.code, "%s", cause.message);
}

const char *vela_mounts_cooked_type(vela_mount *top, const char *path)
{
    const vela_mount *mount = top;
    while (mount && !mount->pack)
        mount = mount->below;
    vela_location found;
    return mount && vela_mounts_locate(top, path, &found, NULL) && found.packed.cooked.offset
               ? found.packed.type
               : NULL;
}

/* Reads the sidecar beside a file. One tool may have saved its name in NFC, and another in NFD. */
static bool read_sidecar(const vela_allocator *allocator, const vela_location *location,
                         vela_sidecar *sidecar, vela_error *error)
{
    vela_path system, path, shown, normal;
    if (!vela_location_system_path(location, &system, error) ||
        !vela_path_format(&shown, error, "%s" VELA_SIDECAR_SUFFIX,
                          vela_path_shown(location->path.text)))
        return false;
    const char *name = strrchr(system.text, '/') + 1;
    for (int form = 0; form < 3; form++) {
        const char *spelled = form ? vela_path_normalize(name, form == 1, &normal) : name;
        if (form && strcmp(spelled, name) == 0)
            continue;
        if (!vela_path_format(&path, error, "%.*s%s" VELA_SIDECAR_SUFFIX, (int)(name - system.text),
                              system.text, spelled))
            return false;
        if (strlen(strrchr(path.text, '/')) > NAME_MAX + 1)
            return vela_disk_fail(UV_ENOENT, error);
        if (vela_sidecar_read(allocator, path.text, shown.text, sidecar, error))
            return true;
        if (error->code != VELA_ERROR_NOT_FOUND)
            break;
    }
    return false;
}

static bool has_sidecar_saying(const vela_location *location, vela_uuid uuid)
{
    vela_sidecar sidecar;
    vela_error ignored;
    if (!read_sidecar(&location->mount->allocator, location, &sidecar, &ignored))
        return false;
    vela_text_free(&sidecar.settings);
    return vela_uuid_equal(sidecar.uuid, uuid);
}

static bool fail_unknown(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_NOT_FOUND, "no asset has this UUID");
}

bool vela_location_check(const vela_location *location, vela_error *error)
{
    vela_mount *mount = location->mount;
    if (!mount)
        return true;
    uv_mutex_lock(&mount->lock);
    const vela_catalog_entry *entry = vela_catalog_find(&mount->catalog, location->path.text);
    bool ok = !entry || entry->standing != VELA_STANDING_CLASH ||
              !has_sidecar_saying(location, entry->declared) ||
              vela_catalog_check(&mount->catalog, entry, error);
    uv_mutex_unlock(&mount->lock);
    return ok;
}

/* The index is believed where the sidecar that it leads to agrees. */
static bool search_catalog(vela_mount *mount, vela_uuid uuid, vela_location *found,
                           vela_error *error)
{
    vela_catalog *catalog = &mount->catalog;
    if (!catalog->entries.count)
        vela_catalog_recall(catalog, mount->folder);
    const vela_catalog_entry *entry = vela_catalog_find_uuid(catalog, uuid);
    if (entry && vela_uuid_equal(entry->uuid, uuid) &&
        vela_mount_locate(mount, vela_catalog_text(catalog, entry->path), found, NULL) &&
        has_sidecar_saying(found, uuid))
        return true;
    if (!vela_catalog_scan(catalog, &(vela_catalog_desc){mount->folder}, error))
        return false;
    entry = vela_catalog_find_uuid(catalog, uuid);
    if (!entry || !entry->kind)
        return fail_unknown(error);
    return (vela_uuid_equal(entry->uuid, uuid) || vela_catalog_check(catalog, entry, error)) &&
           vela_mount_locate(mount, vela_catalog_text(catalog, entry->path), found, error);
}

static bool locate_uuid_in(vela_mount *mount, vela_uuid uuid, vela_location *found,
                           vela_error *error)
{
    if (mount->pack) {
        if (!vela_packed_find_uuid(mount->pack, uuid, &found->packed, error))
            return false;
        found->mount = mount;
        found->entry = found->packed.entry;
        return vela_path_format(&found->path, error, "%s", found->packed.path);
    }
    uv_mutex_lock(&mount->lock);
    bool ok = search_catalog(mount, uuid, found, error);
    uv_mutex_unlock(&mount->lock);
    return ok;
}

bool vela_mounts_locate_uuid(vela_mount *top, vela_uuid uuid, vela_location *found,
                             vela_error *error)
{
    vela_error cause;
    for (vela_mount *mount = top; mount; mount = mount->below) {
        if (locate_uuid_in(mount, uuid, found, &cause)) {
            if (mount == top)
                return true;
            const char *part = found->packed.part;
            vela_path path = found->path;
            bool ok = vela_mounts_locate(top, path.text, found, error);
            found->packed.part = part;
            return ok;
        }
        if (cause.code != VELA_ERROR_NOT_FOUND)
            return vela_fail(error, cause.code, "%s", cause.message);
    }
    return fail_unknown(error);
}

bool vela_mounts_resolve(vela_mount *top, const char *from, const char *reference,
                         vela_location *found, vela_error *error)
{
    vela_path path;
    vela_uuid uuid;
    const char *part;
    bool ok = vela_path_parse_uuid(reference, &uuid, &part) && !part
                  ? vela_mounts_locate_uuid(top, uuid, found, error)
                  : vela_path_resolve(from, reference, &path, error) &&
                        vela_mounts_locate(top, path.text, found, error);
    return ok && (found->entry == VELA_ENTRY_FILE ||
                  vela_fail(error, VELA_ERROR_IO, "it is a folder, not a file"));
}

bool vela_location_read(const vela_allocator *allocator, const vela_location *location,
                        vela_source *source, vela_error *error)
{
    const vela_packed *packed = &location->packed;
    if (packed->path) {
        vela_pack_span span = packed->source;
        if (!span.offset)
            return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                             "its pack holds it only in cooked form");
        const uint8_t *mapped = vela_pack_bytes(location->mount->pack, span, error);
        uint8_t *bytes = mapped ? vela_allocate(allocator, span.size, 1) : NULL;
        if (!bytes)
            return mapped && vela_fail_memory(error);
        *source = (vela_source){memcpy(bytes, mapped, span.size), span.size};
        return true;
    }
    vela_path system;
    return vela_location_system_path(location, &system, error) &&
           vela_disk_read(allocator, system.text, VELA_MAX_FILE_SIZE, source, error);
}

/* A scan knows what a sidecar alone cannot say: that it is a copy, or was left behind. */
static bool ask_catalog(const vela_location *location, bool has_sidecar, vela_sidecar *identity,
                        vela_error *error)
{
    const vela_catalog *catalog = &location->mount->catalog;
    uv_mutex_lock(&location->mount->lock);
    const vela_catalog_entry *entry = vela_catalog_find(catalog, location->path.text);
    bool applies = entry &&
                   strcmp(vela_catalog_text(catalog, entry->path), location->path.text) == 0 &&
                   (!has_sidecar || vela_uuid_equal(entry->declared, identity->uuid));
    if (applies && !vela_uuid_is_null(entry->uuid)) {
        const char *settings = vela_catalog_text(catalog, entry->settings);
        identity->uuid = entry->uuid;
        if (!has_sidecar && settings[0])
            vela_text_append_bytes(&identity->settings, settings, vela_settings_size(settings));
    }
    uv_mutex_unlock(&location->mount->lock);
    return !identity->settings.failed || vela_fail_memory(error);
}

bool vela_location_identify(const vela_allocator *allocator, const vela_location *location,
                            vela_sidecar *identity, vela_error *error)
{
    const char *path = location->path.text;
    vela_uuid derived = vela_path_uuid(path);
    *identity = (vela_sidecar){location->packed.path ? location->packed.uuid : derived,
                               {.allocator = *allocator}};
    const char *settings = location->packed.settings;
    if (settings && settings[0])
        vela_text_append_bytes(&identity->settings, settings, vela_settings_size(settings));
    if (location->packed.path || !strchr(path, '/'))
        return !identity->settings.failed || vela_fail_memory(error);
    vela_error cause;
    bool has_sidecar = read_sidecar(allocator, location, identity, &cause);
    /* Outside an asset folder, NAME.meta may well belong to another program. */
    if (!has_sidecar && cause.code != VELA_ERROR_NOT_FOUND &&
        (location->mount || cause.code == VELA_ERROR_MEMORY))
        return vela_fail(error, cause.code, "%s", cause.message);
    if (location->mount)
        return ask_catalog(location, has_sidecar, identity, error);
    /* The same file may be mounted too, and a UUID can name only one of the two. */
    identity->uuid = derived;
    return true;
}
