#include "assets/identity/mount.h"

#include <errno.h>

static vela_mount *push(vela_mount **top, const vela_allocator *allocator, vela_error *error)
{
    vela_mount *mount = vela_allocate(allocator, 1, sizeof *mount);
    if (mount)
        *mount = (vela_mount){*top, *allocator, .catalog.text.allocator = *allocator,
                              .listings = {*allocator}, .survey.text.allocator = *allocator};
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
        return vela_error_prefix(error, "the asset folder or pack %s", folder);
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
        vela_listings_free(&top->listings);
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
    return mount && vela_mounts_locate(top, path, &found, NULL) && found.packed.cooked.stored.offset
               ? found.packed.type
               : NULL;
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

static bool read_packed(const vela_allocator *allocator, const vela_pack *pack, vela_pack_blob blob,
                        vela_source *source, vela_error *error)
{
    if (!blob.stored.offset)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED, "its pack holds it only in cooked form");
    if (!vela_pack_bytes(pack, blob, error))
        return false;
    uint8_t *bytes = vela_allocate(allocator, blob.full_size, 1);
    bool ok = bytes ? vela_pack_expand(pack, blob, bytes, error) : vela_fail_memory(error);
    if (ok)
        *source = (vela_source){bytes, blob.full_size};
    else
        vela_free(allocator, bytes);
    return ok;
}

bool vela_location_read(const vela_allocator *allocator, const vela_location *location,
                        vela_source *source, vela_error *error)
{
    if (location->packed.path)
        return read_packed(allocator, location->mount->pack, location->packed.source, source,
                           error);
    vela_path system;
    return vela_location_system_path(location, &system, error) &&
           vela_disk_read(allocator, system.text, VELA_MAX_FILE_SIZE, source, error);
}
