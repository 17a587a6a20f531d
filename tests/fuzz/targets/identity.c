/* Sidecars, and the files in .vela that remember a scan. */
#include "tests/fuzz/targets/targets.h"

#include "assets/identity/scan/stored.h"
#include "assets/identity/sidecar.h"
#include "base/containers/hash.h"

#include <limits.h>
#include <vela/project.h>

static const char *const stored_files[] = {".vela/index", ".vela/links", ".vela/targets"};

static bool scan(fuzz_run *run, vela_scan_mode mode)
{
    vela_scan_desc desc = {mode, .links = true};
    return fuzz_check(run, vela_assets_scan(run->assets, &desc, &run->error));
}

/* Giving a sidecar another UUID changes nothing else in it. */
static void renumber(fuzz_run *run, const char *path, const vela_sidecar *before)
{
    const vela_uuid uuid = {0x1234567890123456, 0x7890123456789012};
    vela_text text = {run->allocator};
    if (fuzz_check(run, vela_sidecar_compose(&text, path, before->uuid, uuid, &run->error))) {
        vela_sidecar after = {0};
        fuzz_write(run->folder, run->files.items[0].name, text.bytes, text.length);
        if (fuzz_expect(run, vela_sidecar_read(&run->allocator, path, "", &after, &run->error),
                        "a renumbered sidecar reads")) {
            fuzz_require(vela_uuid_equal(after.uuid, uuid));
            fuzz_require(vela_settings_hash(after.settings.bytes) ==
                         vela_settings_hash(before->settings.bytes));
            vela_text_free(&after.settings);
        }
    }
    vela_text_free(&text);
}

/* It may refuse a sidecar of an odd shape, and checks what it gives by itself. */
static void amend(fuzz_run *run, const char *path, const char *key, const char *value)
{
    vela_text text = {run->allocator};
    fuzz_check(run, vela_sidecar_amend(&text, path, key, value, &run->error));
    vela_text_free(&text);
}

bool fuzz_sidecar(fuzz_run *run)
{
    const fuzz_file *file = &run->files.items[0];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", run->folder, file->name);
    fuzz_write(run->folder, file->name, file->bytes, file->size);
    vela_sidecar sidecar = {0};
    if (!fuzz_check(run, vela_sidecar_read(&run->allocator, path, "", &sidecar, &run->error)))
        return false;
    amend(run, path, "use", "color");
    amend(run, path, "added", "needs: \"quotes\"");
    amend(run, path, sidecar.settings.bytes ? sidecar.settings.bytes : "use", NULL);
    renumber(run, path, &sidecar);
    vela_text_free(&sidecar.settings);
    /* A scan takes a hundred times as long, so one input in sixteen gets it. */
    if (fuzz_hash(run) % 16 == 0 && fuzz_may_scan_to_write(run) && fuzz_mount_files(run)) {
        scan(run, VELA_SCAN_REPAIR);
        fuzz_cook(run);
    }
    return true;
}

/* Mends the sizes and checksums of a stored file. */
static void seal(const fuzz_file *file)
{
    vela_stored_header header;
    if (file->size < sizeof header)
        return;
    memcpy(&header, file->bytes, sizeof header);
    const uint8_t *records = file->bytes + sizeof header;
    size_t size = (size_t)header.count * header.format.record_size;
    if (size > file->size - sizeof header)
        return;
    header.text_size = (uint32_t)(file->size - sizeof header - size);
    header.records_hash = vela_hash_bytes(records, size);
    header.text_hash = vela_hash_bytes(records + size, header.text_size);
    memcpy(file->bytes, &header, sizeof header);
}

bool fuzz_index(fuzz_run *run)
{
    for (uint32_t i = 0; i < run->files.count; i++)
        if (strncmp(run->files.items[i].name, ".vela/", strlen(".vela/")) == 0)
            seal(&run->files.items[i]);
    if (!fuzz_mount_files(run))
        return false;
    bool ok = true;
    for (const char *const *path =
             (const char *const[]){"uuid:9f1c6e0b7a2d4c58b3e1f04a6d7c2e95", "/level.usda", NULL};
         *path; path++)
        ok &= fuzz_check(run, vela_asset_load(run->assets, *path, &run->error).id);
    return scan(run, VELA_SCAN_READ) && ok;
}

void fuzz_make_index(fuzz_run *run, vela_text *input)
{
    fuzz_expect(run, fuzz_mount_files(run) && scan(run, VELA_SCAN_WRITE), "a seed scans");
    for (size_t i = 0; i < VELA_COUNT_OF(stored_files); i++)
        fuzz_append_file(run->folder, stored_files[i], input);
    for (uint32_t i = 0; i < run->files.count; i++)
        fuzz_append_file(run->folder, run->files.items[i].name, input);
}
