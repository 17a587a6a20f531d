#include "assets/pack/mount.h"

/* A part is given as its file, with the part's name. */
static bool describe(const vela_pack *pack, vela_pack_entry entry, vela_packed *found,
                     vela_error *error)
{
    const char *whole = entry.path, *part = NULL;
    if (entry.kind == VELA_PACK_PART) {
        if (!vela_pack_entry_at(pack, entry.parent, &entry, error))
            return false;
        part = whole + strnlen(whole, strlen(entry.path) + 1);
    }
    *found = (vela_packed){
        .path = entry.path,
        .uuid = entry.uuid,
        .entry = entry.kind == VELA_PACK_FOLDER ? VELA_ENTRY_FOLDER : VELA_ENTRY_FILE,
        .type = entry.type,
        .settings = entry.settings,
        .cooked = entry.cooked,
        .source = entry.source,
        .part = part,
        .index = entry.number - 1,
    };
    return true;
}

static bool find(void *pack, const char *key, vela_packed *found, vela_error *error)
{
    vela_pack_entry entry;
    return vela_pack_find_path(pack, key, &entry, error) && describe(pack, entry, found, error);
}

static bool find_uuid(void *pack, vela_uuid uuid, vela_packed *found, vela_error *error)
{
    vela_pack_entry entry;
    return vela_pack_find_uuid(pack, uuid, &entry, error) && describe(pack, entry, found, error);
}

/* Parts come after all files and folders. */
static bool at(void *pack, uint32_t index, vela_packed *found, vela_error *error)
{
    vela_pack_entry entry = {VELA_PACK_PART};
    if (index < vela_pack_entry_count(pack) && !vela_pack_entry_at(pack, index + 1, &entry, error))
        return false;
    return entry.kind != VELA_PACK_PART
               ? describe(pack, entry, found, error)
               : vela_fail(error, VELA_ERROR_NOT_FOUND, "the pack has no more files");
}

static void close_pack(void *pack)
{
    vela_pack_close(pack);
}

bool vela_mount_pack_file(vela_mount **top, const vela_allocator *allocator, const char *file,
                          vela_error *error)
{
    static const vela_pack_functions functions = {find, find_uuid, at, close_pack};
    vela_pack *pack = vela_pack_open(allocator, file, error);
    if (pack && vela_mount_pack(top, allocator, &functions, pack, error))
        return true;
    vela_pack_close(pack);
    return false;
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
