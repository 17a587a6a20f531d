/* Learning the parts and references of files by running their importers, without loading them, and
 * remembering that for as long as the files stay the same. */
#include "assets/identity/project/project.h"
#include "assets/loading/loader.h"
#include "base/containers/hash.h"

#include <stdlib.h>

#define LINKS VELA_STATE_FOLDER "/links"

enum {
    FILES_BETWEEN_PROGRESS = 256
};

/* Kept in the order of their keys. */
typedef struct record {
    vela_uuid key; /* Of the file and its importer. */
    uint64_t references;
    uint64_t notes; /* A position in the text. */
} record;

static const vela_stored_format format = {"VelaLink", 1, sizeof(record)};

typedef struct result {
    record record;   /* Its key is null if the file has no importer. */
    const char *old; /* The notes, if those of the last survey hold. */
    vela_text notes;
    bool passing; /* It failed for a reason that is not in the file. */
} result;

typedef struct survey {
    vela_assets *assets;
    vela_inventory *inventory;
    const vela_scan_desc *desc;
    const vela_mount *mount;
    result *results; /* One for each item. */
    uint32_t start;
} survey;

static void ignore(void *user, vela_log_level level, const char *message)
{
    (void)user, (void)level, (void)message;
}

static void run_importer(vela_import *import, vela_text *notes)
{
    vela_import_budget budget = {0};
    import->budget = &budget;
    import->survey = notes;
    import->logger = (vela_logger){ignore};
    vela_import_run(import);
    import->budget = NULL;
}

bool vela_survey_parts(vela_assets *assets, vela_vertex file, vela_error *error)
{
    vela_import import;
    vela_text notes = {.allocator = assets->allocator};
    bool ok =
        vela_import_prepare(assets, file, VELA_ASSET_NONE, &import) || vela_fail_memory(error);
    import.trusts_links = true;
    if (ok)
        run_importer(&import, &notes);
    ok = ok && (import.content || vela_fail(error, import.error.code, "%s", import.error.message));
    for (uint32_t i = 0; ok && i < import.items.count; i++)
        ok = import.items.items[i].role != VELA_ITEM_PART ||
             vela_tree_add_part(assets, file, import.items.items[i].name, error).id;
    vela_import_free(&import);
    vela_text_free(&notes);
    return ok;
}

/* Of what the files that were read hold, and of whether those that were linked to exist. */
static uint64_t hash_references(const survey *work, const vela_item *item, const char *notes)
{
    uint64_t hash = 0;
    for (const char *note = notes; *note; note = vela_note_after(note)) {
        vela_location found;
        vela_path system;
        vela_uuid content = {0};
        const char *part;
        if (*note != VELA_NOTE_READ && *note != VELA_NOTE_LINK)
            continue;
        if (*note == VELA_NOTE_LINK) {
            content.low =
                vela_path_parse_uuid(note + 1, &content, &part)
                    ? vela_graph_find_uuid(work->assets->graph, content).id != 0
                    : vela_mounts_resolve(work->assets->mounts, item->path, note + 1, &found, NULL);
        } else if (vela_mounts_resolve(work->assets->mounts, item->path, note + 1, &found, NULL)) {
            const vela_item *read = vela_inventory_find(work->inventory, found.path.text);
            if (read)
                content = read->mount->folder ? read->fingerprint : read->uuid;
            else if (!found.packed.path && vela_location_system_path(&found, &system, NULL))
                vela_disk_hash(system.text, &content, NULL);
        }
        hash = vela_hash_bytes_128(&content, sizeof content, hash).low;
    }
    return hash;
}

static int compare_records(const void *left, const void *right)
{
    const record *a = left, *b = right;
    return memcmp(&a->key, &b->key, sizeof a->key);
}

static const char *recall(const survey *work, const vela_item *item, record *wanted)
{
    const vela_stored *last = &work->mount->survey;
    const record *found =
        last->count ? bsearch(wanted, last->records, last->count, sizeof *wanted, compare_records)
                    : NULL;
    if (!found || found->notes >= last->text.length)
        return NULL;
    const char *notes = last->text.bytes + found->notes;
    wanted->references = found->references;
    return hash_references(work, item, notes) == found->references ? notes : NULL;
}

static void take_notes(const survey *work, const vela_item *item, vela_import *import, result *out)
{
    run_importer(import, &out->notes);
    bool failed = !import->content, missed = import->missed.length;
    vela_error cause = import->error;
    if (failed && missed) {
        vela_import_free(import);
        vela_text_free(&out->notes);
        out->notes.failed = !vela_import_prepare(work->assets, item->vertex, 0, import);
        import->trusts_links = true;
        if (!out->notes.failed)
            run_importer(import, &out->notes);
    }
    for (uint32_t i = 0; import->content && i < import->items.count; i++)
        if (import->items.items[i].role == VELA_ITEM_PART)
            vela_text_printf(&out->notes, "%c%s%c", VELA_NOTE_PART, import->items.items[i].name, 0);
    if (failed) {
        vela_text_printf(&out->notes, "%c%s%c", VELA_NOTE_FAILURE, cause.message, 0);
        out->notes.failed |=
            cause.code == VELA_ERROR_MEMORY || import->error.code == VELA_ERROR_MEMORY;
        out->passing = !missed && cause.code != VELA_ERROR_FORMAT && cause.code != VELA_ERROR_LIMIT;
    }
    if (out->notes.bytes && !out->notes.failed)
        out->record.references = hash_references(work, item, out->notes.bytes);
}

static void survey_range(void *user, uint32_t first, uint32_t end)
{
    const survey *work = user;
    for (uint32_t i = work->start + first; i < work->start + end; i++) {
        const vela_item *item = &work->inventory->items.items[i];
        result *out = &work->results[i];
        vela_import import;
        if (item->mount != work->mount || vela_uuid_is_null(item->fingerprint))
            continue;
        out->notes.allocator = work->assets->allocator;
        if ((out->notes.failed = !vela_scan_may_go_on(work->desc, NULL)))
            continue;
        out->notes.failed = !vela_import_prepare(work->assets, item->vertex, 0, &import);
        /* Images and raw files have neither parts nor links, and reading them all would take long.
         */
        const vela_importer *importer = &import.importer;
        if (!out->notes.failed && importer->run && importer->type != VELA_ASSET_TEXTURE &&
            importer->type != VELA_ASSET_RAW) {
            vela_uuid key = vela_uuid_derive(item->fingerprint, importer->extensions);
            key.low += importer->version;
            out->record.key = vela_uuid_derive(key, item->path);
            if (!(out->old = recall(work, item, &out->record)))
                take_notes(work, item, &import, out);
        }
        vela_import_free(&import);
    }
}

/* Moves the results into `next`. `changed` is set if an importer had to run. */
static bool gather(survey *work, vela_stored *next, bool *changed)
{
    uint32_t count = work->inventory->items.count;
    record *records = next->records = vela_allocate(&next->text.allocator, count, sizeof *records);
    bool ok = records;
    for (uint32_t i = 0; i < count; i++) {
        result *out = &work->results[i];
        ok = ok && !out->notes.failed;
        if (ok && !vela_uuid_is_null(out->record.key)) {
            const char *notes = out->old ? out->old : out->notes.bytes ? out->notes.bytes : "";
            const char *end = notes;
            while (*end)
                end = vela_note_after(end);
            out->record.notes = vela_catalog_add_text(&next->text, notes, (size_t)(end - notes));
            if (!out->passing)
                records[next->count++] = out->record;
            *changed |= !out->old && !out->passing;
        }
        vela_text_free(&out->notes);
    }
    if (ok)
        qsort(records, next->count, sizeof *records, compare_records);
    return ok && !next->text.failed;
}

static bool survey_mount(survey *work, vela_mount *mount)
{
    const vela_scan_desc *desc = work->desc;
    vela_inventory *inventory = work->inventory;
    vela_path file;
    vela_path_format(&file, NULL, "%s" LINKS, mount->folder);
    if (!mount->survey.records)
        vela_stored_read(&format, file.text, &mount->survey);
    memset(work->results, 0, inventory->items.count * sizeof *work->results);
    work->mount = mount;
    for (work->start = 0; work->start < inventory->items.count;) {
        uint32_t count = VELA_MIN(inventory->items.count - work->start, FILES_BETWEEN_PROGRESS);
        vela_parallel_for(work->assets->jobs, count, 1, survey_range, work);
        work->start += count;
        if (desc->progress)
            desc->progress(desc->progress_user, work->start, inventory->items.count);
    }
    vela_stored next = {.text.allocator = mount->allocator};
    bool ok = gather(work, &next, &mount->survey_changed);
    vela_stored_free(ok ? &mount->survey : &next);
    if (!ok)
        return false;
    mount->survey = next;
    for (uint32_t i = 0; i < inventory->items.count; i++)
        if (!vela_uuid_is_null(work->results[i].record.key))
            inventory->items.items[i].notes = next.text.bytes + work->results[i].record.notes;
    /* It only saves time, so where there is no folder for it, or no room, it is done without. */
    if (mount->survey_changed && (desc->mode != VELA_SCAN_READ || desc->remember_links))
        mount->survey_changed = !vela_stored_write(&format, file.text, &next, NULL);
    return true;
}

bool vela_survey_all(vela_assets *assets, vela_inventory *inventory, const vela_scan_desc *desc,
                     vela_error *error)
{
    survey work = {assets, inventory, desc};
    work.results = vela_allocate(&assets->allocator, inventory->items.count, sizeof(result));
    bool ok = work.results;
    for (vela_mount *mount = assets->mounts; ok && mount; mount = mount->below)
        ok = !mount->folder || survey_mount(&work, mount);
    vela_free(&assets->allocator, work.results);
    return ok || (vela_scan_may_go_on(desc, error) && vela_fail_memory(error));
}
