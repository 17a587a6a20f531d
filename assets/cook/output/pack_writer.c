#include "assets/cook/output/pack_writer.h"

#include "assets/identity/disk.h"
#include "assets/identity/sidecar.h"

#include <errno.h>
#include <unistd.h>

static bool check(int status, const char *path, vela_error *error)
{
    return !status || vela_disk_fail(status, error) ||
           vela_error_prefix(error, "cannot write %s", path);
}

static void append(vela_pack_writer *writer, const void *bytes, size_t size)
{
    vela_replacement_write(&writer->output, bytes, size);
    writer->position += size;
}

bool vela_pack_writer_open(vela_pack_writer *writer, const vela_allocator *allocator,
                           const char *path, vela_error *error)
{
    *writer = (vela_pack_writer){.texts.allocator = *allocator};
    if (!check(vela_replacement_begin(&writer->output, path, VELA_TURNS_LOCKED), path, error))
        return false;
    append(writer, &(vela_pack_header){0}, sizeof(vela_pack_header));
    return true;
}

static uint64_t align(vela_pack_writer *writer)
{
    append(writer, (const char[VELA_PACK_ALIGNMENT]){0}, -writer->position % VELA_PACK_ALIGNMENT);
    return writer->position;
}

vela_pack_blob vela_pack_writer_put(vela_pack_writer *writer, const void *bytes, size_t size,
                                    uint64_t full_size)
{
    const vela_allocator *allocator = &writer->texts.allocator;
    vela_uuid hash = vela_hash_bytes_128(bytes, size, 0);
    vela_hash_probe probe = vela_hash_index_probe(&writer->blobs_by_hash, (uint32_t)hash.low);
    for (uint32_t id; (id = vela_hash_index_next(&writer->blobs_by_hash, &probe));)
        if (vela_uuid_equal(writer->blobs.items[id - 1].hash, hash))
            return (vela_pack_blob){writer->blobs.items[id - 1].span, full_size};
    vela_written_blob written = {{align(writer), size, vela_hash_bytes(bytes, size)}, hash};
    append(writer, bytes, size);
    if (vela_hash_index_reserve(allocator, &writer->blobs_by_hash, 1) &&
        vela_array_push(allocator, &writer->blobs, written))
        vela_hash_index_insert(&writer->blobs_by_hash, (uint32_t)hash.low, writer->blobs.count);
    else
        writer->texts.failed = true;
    return (vela_pack_blob){written.span, full_size};
}

uint32_t vela_pack_writer_add(vela_pack_writer *writer, const vela_pack_entry *entry)
{
    vela_text *texts = &writer->texts;
    vela_path buffer;
    const char *key = entry->kind == VELA_PACK_PART ? "" : vela_path_key(entry->path, &buffer);
    size_t first = texts->length;
    vela_text_append_bytes(texts, entry->path, strlen(entry->path) + 1);
    vela_text_append_bytes(texts, key, strlen(key) + 1);
    vela_text_printf(texts, "%s%c", entry->type ? entry->type : "", 0);
    vela_text_append_bytes(texts, entry->settings, vela_settings_size(entry->settings));
    vela_text_append_bytes(texts, "", 1);
    if (texts->failed)
        return 0;
    size_t size = texts->length - first;
    vela_pack_row row = {
        .uuid = entry->uuid,
        .kind = entry->kind,
        .parent = entry->parent,
        .texts = {first, size, vela_hash_bytes(texts->bytes + first, size)},
        .cooked = entry->cooked,
        .source = entry->source,
    };
    if (!vela_array_push(&texts->allocator, &writer->rows, row))
        return 0;
    if (row.parent && !writer->rows.items[row.parent - 1].child_count++)
        writer->rows.items[row.parent - 1].first_child = writer->rows.count;
    return writer->rows.count;
}

static void insert(vela_pack_slot *table, uint64_t count, uint64_t hash, uint32_t number)
{
    while (table[hash & (count - 1)].number)
        hash++;
    table[hash & (count - 1)].number = number;
}

static bool write_tables(vela_pack_writer *writer, vela_pack_header *header)
{
    uint64_t count = 2;
    while (count < 2 * (uint64_t)writer->rows.count)
        count *= 2;
    vela_pack_slot *slots =
        vela_allocate_zeroed(&writer->texts.allocator, 2 * count, sizeof *slots);
    if (!slots)
        return false;
    for (uint32_t i = 0; i < writer->rows.count; i++) {
        const vela_pack_row *row = &writer->rows.items[i];
        const char *path = writer->texts.bytes + row->texts.offset, *key = path + strlen(path) + 1;
        insert(slots, count, vela_hash_bytes(&row->uuid, sizeof row->uuid), i + 1);
        if (row->kind != VELA_PACK_PART)
            insert(slots + count, count, vela_hash_bytes(key, strlen(key)), i + 1);
    }
    header->slot_count = count;
    header->uuid_slots = align(writer);
    header->path_slots = header->uuid_slots + count * sizeof *slots;
    for (uint64_t i = 0; i < 2 * count; i++)
        slots[i].seal = vela_pack_seal(header->uuid_slots + i * sizeof *slots, slots[i].number);
    append(writer, slots, 2 * count * sizeof *slots);
    vela_free(&writer->texts.allocator, slots);
    return true;
}

static void write_rows(vela_pack_writer *writer, vela_pack_header *header)
{
    uint64_t texts = writer->position;
    append(writer, writer->texts.bytes, writer->texts.length);
    header->rows = align(writer);
    header->row_count = writer->rows.count;
    header->row_size = sizeof(vela_pack_row);
    for (uint32_t i = 0; i < writer->rows.count; i++) {
        vela_pack_row *row = &writer->rows.items[i];
        row->texts.offset += texts;
        row->checksum = vela_pack_row_checksum(row, sizeof *row, i + 1);
    }
    append(writer, writer->rows.items, writer->rows.count * sizeof(vela_pack_row));
}

static void free_index(vela_pack_writer *writer)
{
    vela_array_free(&writer->texts.allocator, &writer->rows);
    vela_array_free(&writer->texts.allocator, &writer->blobs);
    vela_hash_index_free(&writer->texts.allocator, &writer->blobs_by_hash);
    vela_text_free(&writer->texts);
}

bool vela_pack_writer_commit(vela_pack_writer *writer, vela_error *error)
{
    vela_pack_header header = {VELA_PACK_MAGIC, VELA_PACK_VERSION, sizeof header};
    if (!write_tables(writer, &header)) {
        vela_pack_writer_abandon(writer);
        return vela_fail_memory(error);
    }
    write_rows(writer, &header);
    free_index(writer);
    header.file_size = writer->position;
    header.checksum = vela_pack_header_checksum(&header, sizeof header);
    if (!writer->output.status && lseek(writer->output.file, 0, SEEK_SET) != 0)
        writer->output.status = -errno;
    append(writer, &header, sizeof header);
    return check(vela_replacement_end(&writer->output, true), writer->output.path, error);
}

void vela_pack_writer_abandon(vela_pack_writer *writer)
{
    free_index(writer);
    writer->output.status = -ECANCELED;
    vela_replacement_end(&writer->output, false);
}
