#include "assets/pack/packed.h"

/* A part is given as its file, with the part's name. */
static bool describe(const vela_pack *pack, vela_pack_entry entry, vela_packed *found,
                     vela_error *error)
{
    const char *whole = entry.path, *part = NULL;
    if (entry.kind == VELA_PACK_PART) {
        if (!vela_pack_entry_at(pack, entry.parent, &entry, error))
            return false;
        if (entry.kind != VELA_PACK_FILE)
            return vela_fail(error, VELA_ERROR_FORMAT, "the pack is damaged: a part has no file");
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
    };
    return true;
}

bool vela_packed_find(const vela_pack *pack, const char *path, vela_packed *found,
                      vela_error *error)
{
    vela_pack_entry entry;
    vela_path key;
    return vela_pack_find_path(pack, vela_path_key(path, &key), &entry, error) &&
           describe(pack, entry, found, error);
}

bool vela_packed_find_uuid(const vela_pack *pack, vela_uuid uuid, vela_packed *found,
                           vela_error *error)
{
    vela_pack_entry entry;
    return vela_pack_find_uuid(pack, uuid, &entry, error) && describe(pack, entry, found, error);
}

/* Parts come after all files and folders. */
bool vela_packed_at(const vela_pack *pack, uint32_t index, vela_packed *found, vela_error *error)
{
    vela_pack_entry entry = {VELA_PACK_PART};
    if (index < vela_pack_entry_count(pack) && !vela_pack_entry_at(pack, index + 1, &entry, error))
        return false;
    return entry.kind != VELA_PACK_PART
               ? describe(pack, entry, found, error)
               : vela_fail(error, VELA_ERROR_NOT_FOUND, "the pack has no more files");
}
