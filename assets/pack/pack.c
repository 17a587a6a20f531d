#include "assets/pack/pack.h"

#include "assets/identity/disk.h"

#include <errno.h>
#include <sys/mman.h>
#include <uv.h>
#include <vela/pack.h>
#include <zstd.h>
#include <zstd_errors.h>

struct vela_pack {
    vela_allocator allocator;
    const uint8_t *bytes;
    size_t size;
    vela_pack_header header;
    char name[];
};

static bool damaged(const vela_pack *pack, const char *cause, vela_error *error)
{
    return vela_fail(error, VELA_ERROR_FORMAT, "%s: the pack is damaged: %s", pack->name, cause);
}

static bool holds(const vela_pack *pack, uint64_t offset, uint64_t count, uint64_t size)
{
    return offset <= pack->size && count <= (pack->size - offset) / size;
}

static bool map_open_file(vela_pack *pack, uv_file file, vela_error *error)
{
    uv_fs_t request;
    int status = uv_fs_fstat(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    if (status < 0)
        return vela_disk_fail(status, error);
    if (!S_ISREG(request.statbuf.st_mode) || request.statbuf.st_size < sizeof pack->header)
        return vela_fail(error, VELA_ERROR_FORMAT, "it is not a pack");
    void *bytes = mmap(NULL, request.statbuf.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return vela_disk_fail(uv_translate_sys_error(errno), error);
    pack->bytes = bytes;
    pack->size = request.statbuf.st_size;
    return true;
}

static bool map_file(vela_pack *pack, vela_error *error)
{
    uv_fs_t request;
    uv_file file =
        uv_fs_open(NULL, &request, pack->name, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0, NULL);
    uv_fs_req_cleanup(&request);
    bool ok = file >= 0 ? map_open_file(pack, file, error) : vela_disk_fail(file, error);
    if (file >= 0) {
        uv_fs_close(NULL, &request, file, NULL);
        uv_fs_req_cleanup(&request);
    }
    return ok || vela_error_prefix(error, "%s", pack->name);
}

static bool read_header(vela_pack *pack, vela_error *error)
{
    vela_pack_header *header = &pack->header;
    memcpy(header, pack->bytes, sizeof *header);
    if (memcmp(header->magic, VELA_PACK_MAGIC, sizeof header->magic) != 0)
        return vela_fail(error, VELA_ERROR_FORMAT, "%s: it is not a pack", pack->name);
    if (header->version > VELA_PACK_VERSION)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                         "%s: the pack is of version %u, which is newer than this Vela's %d",
                         pack->name, header->version, VELA_PACK_VERSION);
    if (!header->version || header->header_size < sizeof *header ||
        header->header_size > pack->size ||
        header->checksum != vela_pack_header_checksum(pack->bytes, header->header_size))
        return damaged(pack, "its header does not match its checksum", error);
    if (header->file_size != pack->size)
        return damaged(pack, "it has been cut short or added to", error);
    bool sound = header->row_count && header->row_size >= sizeof(vela_pack_row) &&
                 holds(pack, header->rows, header->row_count, header->row_size) &&
                 __builtin_popcountll(header->slot_count) == 1 &&
                 holds(pack, header->uuid_slots, header->slot_count, sizeof(vela_pack_slot)) &&
                 holds(pack, header->path_slots, header->slot_count, sizeof(vela_pack_slot));
    return sound || damaged(pack, "its index does not lie within it", error);
}

vela_pack *vela_pack_open(const vela_allocator *allocator, const char *file, vela_error *error)
{
    size_t name_size = strlen(file) + 1;
    vela_pack *pack = vela_allocate_zeroed(allocator, 1, sizeof *pack + name_size);
    if (!pack) {
        vela_fail_memory(error);
        return NULL;
    }
    pack->allocator = *allocator;
    memcpy(pack->name, file, name_size);
    if (map_file(pack, error) && read_header(pack, error))
        return pack;
    vela_pack_close(pack);
    return NULL;
}

void vela_pack_close(vela_pack *pack)
{
    if (!pack)
        return;
    if (pack->bytes)
        munmap((void *)pack->bytes, pack->size);
    vela_allocator allocator = pack->allocator;
    vela_free(&allocator, pack);
}

uint32_t vela_pack_entry_count(const vela_pack *pack)
{
    return pack->header.row_count;
}

static bool span_is_sound(const vela_pack *pack, vela_pack_span span)
{
    return holds(pack, span.offset, span.size, 1) &&
           vela_hash_bytes(pack->bytes + span.offset, span.size) == span.checksum;
}

const uint8_t *vela_pack_bytes(const vela_pack *pack, vela_pack_blob blob, vela_error *error)
{
    vela_pack_span span = blob.stored;
    if (span.offset % VELA_PACK_ALIGNMENT != 0 || !span_is_sound(pack, span))
        damaged(pack, "the bytes of an asset do not match their checksum", error);
    else if (blob.full_size < span.size || blob.full_size > span.size * VELA_PACK_MOST_EXPANSION)
        damaged(pack, "the size of an asset is out of bounds", error);
    else
        return pack->bytes + span.offset;
    return NULL;
}

bool vela_pack_expand(const vela_pack *pack, vela_pack_blob blob, void *bytes, vela_error *error)
{
    const uint8_t *stored = pack->bytes + blob.stored.offset;
    if (blob.stored.size == blob.full_size) {
        memcpy(bytes, stored, blob.full_size);
        return true;
    }
    /* The library would also take its own obsolete formats, which no pack holds. */
    const uint32_t magic = ZSTD_MAGICNUMBER;
    if (blob.stored.size < sizeof magic || memcmp(stored, &magic, sizeof magic) != 0)
        return damaged(pack, "an asset is compressed in no known way", error);
    size_t size = ZSTD_findFrameCompressedSize(stored, blob.stored.size);
    if (!ZSTD_isError(size))
        size = ZSTD_decompress(bytes, blob.full_size, stored, size);
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation)
        return vela_fail_memory(error);
    return size == blob.full_size || damaged(pack, "an asset does not expand to its size", error);
}

/* Settings come in pairs and end with an empty key. */
static bool read_texts(const vela_pack *pack, vela_pack_span span, vela_pack_entry *entry)
{
    if (!span.size || !span_is_sound(pack, span) || pack->bytes[span.offset + span.size - 1])
        return false;
    const char *at = (const char *)pack->bytes + span.offset, *end = at + span.size;
    const char **firsts[] = {&entry->path, &entry->key, &entry->type, &entry->settings};
    for (size_t count = 0; at < end; count++, at += strlen(at) + 1) {
        if (count < VELA_COUNT_OF(firsts))
            *firsts[count] = at;
        if (count >= 3 && count % 2 == 1 && !*at)
            return true;
    }
    return false;
}

/* Parents come first and children later, so no walk of the tree can loop. */
static bool is_in_place(const vela_pack *pack, const vela_pack_entry *row)
{
    uint32_t number = row->number;
    bool root = number == 1;
    return row->path[0] == (root ? 0 : '/') &&
           (row->kind == VELA_PACK_PART || vela_path_is_clean(row->path)) &&
           row->kind <= (root ? VELA_PACK_FOLDER : VELA_PACK_PART) && row->parent < number &&
           !row->parent == root &&
           (!row->child_count ||
            (row->first_child > number &&
             (uint64_t)row->first_child + row->child_count - 1 <= pack->header.row_count));
}

bool vela_pack_entry_at(const vela_pack *pack, uint32_t number, vela_pack_entry *entry,
                        vela_error *error)
{
    const vela_pack_header *header = &pack->header;
    if (number - 1 >= header->row_count)
        return damaged(pack, "its index names an entry that is not there", error);
    const uint8_t *bytes = pack->bytes + header->rows + (uint64_t)(number - 1) * header->row_size;
    vela_pack_row row;
    memcpy(&row, bytes, sizeof row);
    if (row.checksum != vela_pack_row_checksum(bytes, header->row_size, number))
        return damaged(pack, "an entry of its index does not match its checksum", error);
    *entry = (vela_pack_entry){
        .kind = row.kind,
        .number = number,
        .parent = row.parent,
        .first_child = row.first_child,
        .child_count = row.child_count,
        .uuid = row.uuid,
        .cooked = row.cooked,
        .source = row.source,
    };
    return (read_texts(pack, row.texts, entry) && is_in_place(pack, entry)) ||
           damaged(pack, "an entry of its index is not sound", error);
}

static bool read_slot(const vela_pack *pack, uint64_t table, uint64_t position, uint32_t *number,
                      vela_error *error)
{
    vela_pack_slot slot;
    uint64_t offset = table + (position & (pack->header.slot_count - 1)) * sizeof slot;
    memcpy(&slot, pack->bytes + offset, sizeof slot);
    *number = slot.number;
    return slot.seal == vela_pack_seal(offset, slot.number) ||
           damaged(pack, "a slot of its index does not match its checksum", error);
}

/* By `key`, or by `uuid` if that is NULL. */
static bool find(const vela_pack *pack, const char *key, vela_uuid uuid, vela_pack_entry *entry,
                 vela_error *error)
{
    uint64_t table = key ? pack->header.path_slots : pack->header.uuid_slots;
    uint64_t home = key ? vela_hash_bytes(key, strlen(key)) : vela_hash_bytes(&uuid, sizeof uuid);
    for (uint64_t step = 0; step < pack->header.slot_count; step++) {
        uint32_t number;
        if (!read_slot(pack, table, home + step, &number, error))
            return false;
        if (!number)
            break;
        if (!vela_pack_entry_at(pack, number, entry, error))
            return false;
        if (key ? strcmp(entry->key, key) == 0 : vela_uuid_equal(entry->uuid, uuid))
            return true;
    }
    return vela_fail(error, VELA_ERROR_NOT_FOUND, "no such file or directory");
}

bool vela_pack_find_path(const vela_pack *pack, const char *key, vela_pack_entry *entry,
                         vela_error *error)
{
    return find(pack, key, (vela_uuid){0}, entry, error);
}

bool vela_pack_find_uuid(const vela_pack *pack, vela_uuid uuid, vela_pack_entry *entry,
                         vela_error *error)
{
    return find(pack, NULL, uuid, entry, error);
}

static bool verify(const vela_pack *pack, vela_error *error)
{
    for (uint32_t i = 0; i < pack->header.row_count; i++) {
        vela_pack_entry entry;
        if (!vela_pack_entry_at(pack, i + 1, &entry, error))
            return false;
        if ((entry.cooked.stored.offset && !vela_pack_bytes(pack, entry.cooked, error)) ||
            (entry.source.stored.offset && !vela_pack_bytes(pack, entry.source, error)))
            return vela_error_prefix(error, "%s", entry.path);
    }
    for (uint64_t position = 0; position < pack->header.slot_count; position++) {
        uint32_t number;
        if (!read_slot(pack, pack->header.uuid_slots, position, &number, error) ||
            !read_slot(pack, pack->header.path_slots, position, &number, error))
            return false;
    }
    return true;
}

bool vela_pack_verify(const char *file, const vela_allocator *allocator, vela_error *error)
{
    if (!file)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the name of the pack is NULL");
    vela_pack *pack = vela_pack_open(allocator ? allocator : &(vela_allocator){0}, file, error);
    bool ok = pack && verify(pack, error);
    vela_pack_close(pack);
    return ok;
}
