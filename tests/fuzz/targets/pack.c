/* Packs, with every checksum mended first, so that damage reaches the checks behind them. */
#include "tests/fuzz/targets/targets.h"

#include "assets/pack/pack.h"

#include <limits.h>
#include <vela/pack.h>
#include <vela/project.h>

enum {
    MOST_ENTRIES = 64
};

static bool holds(const fuzz_file *file, uint64_t offset, uint64_t size)
{
    return offset <= file->size && size <= file->size - offset;
}

static void seal_span(const fuzz_file *file, vela_pack_span *span)
{
    if (holds(file, span->offset, span->size))
        span->checksum = vela_hash_bytes(file->bytes + span->offset, span->size);
}

static void seal_slots(const fuzz_file *file, uint64_t offset, uint64_t count)
{
    for (vela_pack_slot slot; count-- && holds(file, offset, sizeof slot); offset += sizeof slot) {
        memcpy(&slot, file->bytes + offset, sizeof slot);
        slot.seal = vela_pack_seal(offset, slot.number);
        memcpy(file->bytes + offset, &slot, sizeof slot);
    }
}

static void seal(const fuzz_file *file)
{
    vela_pack_header header;
    vela_pack_row row;
    if (file->size < sizeof header)
        return;
    memcpy(&header, file->bytes, sizeof header);
    seal_slots(file, header.uuid_slots, header.slot_count);
    seal_slots(file, header.path_slots, header.slot_count);
    uint64_t offset = header.rows;
    for (uint32_t i = 0; i < header.row_count; i++, offset += header.row_size) {
        if (header.row_size < sizeof row || !holds(file, offset, header.row_size))
            break;
        memcpy(&row, file->bytes + offset, sizeof row);
        seal_span(file, &row.texts);
        seal_span(file, &row.cooked.stored);
        seal_span(file, &row.source.stored);
        memcpy(file->bytes + offset, &row, sizeof row);
        row.checksum = vela_pack_row_checksum(file->bytes + offset, header.row_size, i + 1);
        memcpy(file->bytes + offset, &row, sizeof row);
    }
    header.file_size = file->size;
    memcpy(file->bytes, &header, sizeof header);
    if (header.header_size >= sizeof header && header.header_size <= file->size)
        header.checksum = vela_pack_header_checksum(file->bytes, header.header_size);
    memcpy(file->bytes, &header, sizeof header);
}

static bool go_on(void *user, vela_asset asset)
{
    (void)user, (void)asset;
    return true;
}

static bool load_entry(fuzz_run *run, const vela_pack *pack, uint32_t number)
{
    vela_pack_entry entry;
    if (!fuzz_check(run, vela_pack_entry_at(pack, number, &entry, &run->error)))
        return false;
    fuzz_check(run, vela_asset_find_uuid(run->assets, entry.uuid, &run->error).id);
    if (entry.kind == VELA_PACK_FOLDER)
        return true;
    vela_asset asset = vela_asset_load(run->assets, entry.path, &run->error);
    if (fuzz_check(run, asset.id))
        fuzz_spawn(run, asset);
    /* A source may be there only for another file to read. */
    return asset.id || !entry.cooked.stored.offset;
}

bool fuzz_pack(fuzz_run *run)
{
    const fuzz_file *file = &run->files.items[0];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/game.pack", run->folder);
    seal(file);
    fuzz_write(run->folder, "game.pack", file->bytes, file->size);
    bool ok = fuzz_check(run, vela_pack_verify(path, &run->allocator, &run->error));
    vela_pack *pack = vela_pack_open(&run->allocator, path, NULL);
    if (pack && fuzz_mount(run, path)) {
        for (uint32_t i = 0; i < VELA_MIN(vela_pack_entry_count(pack), MOST_ENTRIES); i++)
            ok &= load_entry(run, pack, i + 1);
        fuzz_read_content(run);
        fuzz_check(run, vela_assets_glob(run->assets, "/**", go_on, NULL, &run->error));
    }
    vela_pack_close(pack);
    return ok;
}

void fuzz_make_pack(fuzz_run *run, vela_text *input)
{
    fuzz_expect(run, fuzz_mount_files(run) && fuzz_cook(run), "a seed cooks");
    vela_text_append(input, FUZZ_FILE_MARK "game.pack\n");
    fuzz_require(fuzz_read(run->folder, FUZZ_PACK, input));
}
