/* The journal holds the text of each layer that has unsaved edits, and is replaced whole:
 *
 *     vela journal 1
 *     STAMP SIZE PATH       for each layer: the stamp of the file that was edited, in hex
 *     ...SIZE bytes...      a sheet is the same, with "sheet " before its path
 *     end
 *
 * Editors that have one scene open each take a slot of their own, which a lock holds for as long as
 * the process lives. */
#include "editor_stub/document/state.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#define HEADER "vela journal 1\n"
#define SHEET "sheet "
#define FOOTER "end\n"

enum {
    SLOTS = 8,
    REST = 20, /* Making the text takes one part in this many of the thread's time, at most. */
};

static bool name_slot(const vela_document *document, int slot, const char *extension,
                      vela_document_path *file)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const char *path = vela_stage_layer_at(document->stage, 0).path; *path; path++)
        hash = (hash ^ (uint8_t)*path) * UINT64_C(0x100000001b3);
    char name[64];
    snprintf(name, sizeof name, "/.vela/journal/%016" PRIx64 "-%d.%s", hash, slot, extension);
    return vela_document_join(file, document->folder.text, name, NULL);
}

static bool take_slot(vela_document *document, int slot, bool must_have_edits)
{
    vela_journal *journal = &document->journal;
    vela_document_path lock;
    if (!name_slot(document, slot, "journal", &journal->file) ||
        !name_slot(document, slot, "lock", &lock) ||
        (must_have_edits && access(journal->file.text, F_OK) != 0))
        return false;
    vela_document_make_folders(document, &lock);
    if ((journal->lock = open(lock.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0)
        return false;
    if (flock(journal->lock, LOCK_EX | LOCK_NB) != 0) {
        close(journal->lock);
        return false;
    }
    journal->is_waiting = access(journal->file.text, F_OK) == 0;
    return true;
}

void vela_journal_open(vela_document *document)
{
    for (int attempt = 0; attempt < 2 * SLOTS; attempt++)
        if (take_slot(document, attempt % SLOTS, attempt < SLOTS))
            return;
    document->journal.file.text[0] = 0;
    vela_log(&document->desc.logger, VELA_LOG_WARNING,
             "%s/.vela/journal: %s; edits cannot be recovered after a crash", document->folder.text,
             strerror(errno));
}

/* A journal whose lock is held is that of a running editor, such as this one. */
static void name_if_left(const vela_document *document, int folder, const char *name)
{
    const char *dot = strrchr(name, '.');
    if (!dot || strcmp(dot, ".journal") != 0)
        return;
    char text[1024] = "";
    snprintf(text, sizeof text, "%.*s.lock", (int)(dot - name), name);
    int lock = openat(folder, text, O_RDONLY | O_CLOEXEC);
    bool is_held = lock >= 0 && flock(lock, LOCK_SH | LOCK_NB) != 0;
    if (lock >= 0)
        close(lock);
    int file = is_held ? -1 : openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = 0;
    const char *path = strchr(text, '/');
    if (path)
        vela_log(&document->desc.logger, VELA_LOG_WARNING,
                 "an earlier run left edits of %.*s in .vela/journal/%s: open the scene that it "
                 "had open to recover them",
                 (int)strcspn(path, "\n"), path, name);
}

void vela_journal_name_others(const vela_document *document)
{
    vela_document_path path;
    DIR *folder = vela_document_join(&path, document->folder.text, "/.vela/journal", NULL)
                      ? opendir(path.text)
                      : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        name_if_left(document, dirfd(folder), entry->d_name);
    closedir(folder);
}

/* Says so once, and tries again after a while. */
static void note_failure(vela_document *document, const vela_error *error)
{
    vela_journal *journal = &document->journal;
    if (!journal->has_failed)
        vela_log(&document->desc.logger, VELA_LOG_WARNING,
                 "edits cannot be recovered after a crash: %s", error->message);
    journal->has_failed = journal->is_behind = true;
    journal->next_write = vela_document_clock() + 5;
}

static void drop_text(vela_journal *journal)
{
    free(journal->bytes.bytes);
    free(journal->fresh);
    free(journal->pieces);
    journal->bytes = (vela_buffer){0};
    journal->fresh = NULL;
    journal->pieces = NULL;
    journal->piece_count = journal->piece_capacity = 0;
}

void vela_journal_settle(vela_document *document)
{
    vela_journal *journal = &document->journal;
    vela_error error = {0};
    if (!journal->pieces && !journal->fresh)
        return;
    if (vela_scope_wait(journal->scope, &error))
        journal->has_failed = false;
    else
        note_failure(document, &error);
    vela_scope_reset(journal->scope, NULL);
    drop_text(journal);
}

/* What the layers have not edited is only pointed to here, and is copied in the background. */
typedef struct printing {
    vela_journal *journal;
    FILE *fresh;
    size_t length; /* Of all pieces so far. */
    bool failed;
} printing;

static void put_piece(void *user, const char *text, size_t length, bool is_source)
{
    printing *out = user;
    vela_journal *journal = out->journal;
    out->failed = out->failed ||
                  !vela_document_reserve(&journal->pieces, &journal->piece_capacity,
                                         journal->piece_count + 1, sizeof *journal->pieces, NULL);
    if (out->failed)
        return;
    journal->pieces[journal->piece_count++] = (vela_journal_piece){
        is_source ? text : NULL, is_source ? 0 : (size_t)ftell(out->fresh), length};
    out->failed = !is_source && fwrite(text, 1, length, out->fresh) != length;
    out->length += length;
}

/* Either a layer or a sheet. The size comes first in the file, but is known last. */
static void put_entry(printing *out, uint64_t base, const char *path, const vela_usd_layer *layer,
                      const vela_sheet_status *sheet)
{
    size_t place = out->journal->piece_count, start = out->length;
    put_piece(out, "", 0, false);
    if (sheet)
        put_piece(out, sheet->text, sheet->size, false);
    else if (!vela_usd_layer_print_pieces(layer, put_piece, out, NULL))
        out->failed = true;
    size_t at = (size_t)ftell(out->fresh);
    int length = fprintf(out->fresh, "%" PRIx64 " %zu %s%s\n", base, out->length - start,
                         sheet ? SHEET : "", path);
    out->failed |= length < 0;
    if (!out->failed)
        out->journal->pieces[place] = (vela_journal_piece){NULL, at, (size_t)length};
}

static bool print_journal(vela_document *document)
{
    size_t size;
    printing out = {&document->journal, open_memstream(&document->journal.fresh, &size)};
    if (!out.fresh)
        return false;
    put_piece(&out, HEADER, strlen(HEADER), false);
    for (uint32_t i = 0; i < document->file_count; i++) {
        vela_stage_layer open = vela_stage_layer_at(document->stage, i);
        if (vela_document_is_unsaved(document, i))
            put_entry(&out, document->files[i].base, open.path, open.layer, NULL);
    }
    vela_sheet_status sheet;
    for (uint32_t i = 0; (sheet = vela_document_sheet_at(document, i)).path; i++)
        if (sheet.is_edited)
            put_entry(&out, vela_sheet_file(vela_sheet_find(document, sheet.path))->base,
                      sheet.path, NULL, &sheet);
    put_piece(&out, FOOTER, strlen(FOOTER), false);
    return fclose(out.fresh) == 0 && !out.failed && document->journal.fresh;
}

static bool join_pieces(void *user, vela_error *error)
{
    vela_journal *journal = user;
    const vela_journal_piece *piece, *end = journal->pieces + journal->piece_count;
    for (piece = journal->pieces; piece < end; piece++)
        journal->bytes.size += piece->length;
    char *at = journal->bytes.bytes = malloc(journal->bytes.size);
    for (piece = journal->pieces; at && piece < end; piece++)
        at = mempcpy(at, piece->source ? piece->source : journal->fresh + piece->start,
                     piece->length);
    return at || vela_document_lacks_memory(error);
}

static void begin_write(vela_document *document)
{
    vela_journal *journal = &document->journal;
    if (!journal->is_behind || journal->is_waiting || !*journal->file.text)
        return;
    journal->is_behind = false;
    if (!vela_document_describe(document).is_edited) {
        unlink(journal->file.text);
        return;
    }
    vela_error error = {0};
    double start = vela_document_clock();
    bool ok =
        (print_journal(document) || vela_document_lacks_memory(&error)) &&
        vela_scope_start(journal->scope,
                         VELA_SEQUENCE(vela_job_call("journal", join_pieces, journal),
                                       vela_job_write_file(journal->file.text, &journal->bytes)),
                         &error);
    journal->next_write = start + REST * (vela_document_clock() - start);
    if (!ok) {
        drop_text(journal);
        note_failure(document, &error);
    }
}

void vela_journal_update(vela_document *document)
{
    vela_journal *journal = &document->journal;
    if (!vela_scope_is_idle(journal->scope))
        return;
    vela_journal_settle(document);
    if (!document->history.gesture_step && vela_document_clock() >= journal->next_write)
        begin_write(document);
}

void vela_journal_flush(vela_document *document)
{
    vela_journal_settle(document);
    begin_write(document);
    vela_journal_settle(document);
}

void vela_journal_close(vela_document *document, bool keep)
{
    vela_journal *journal = &document->journal;
    journal->is_behind &= keep;
    vela_journal_flush(document);
    if (*journal->file.text) {
        if (!keep)
            unlink(journal->file.text);
        close(journal->lock);
    }
    *journal = (vela_journal){.scope = journal->scope};
}

static bool damaged(vela_error *error)
{
    return vela_error_set(error, VELA_ERROR_FORMAT, "it is damaged, or from a newer editor");
}

/* Takes the entry at `*at`, and moves on. */
static bool take_entry(vela_document *document, char **at, const char *end, vela_error *error)
{
    char *path, *line_end = strchr(*at, '\n');
    uint64_t base = strtoull(*at, &path, 16), size = strtoull(path, &path, 10);
    if (!line_end || path >= line_end || size >= (uint64_t)(end - line_end))
        return damaged(error);
    *line_end = 0;
    *at = line_end + 1 + size;
    if (!strncmp(++path, SHEET, strlen(SHEET)))
        return vela_sheet_recover(document, path + strlen(SHEET), line_end + 1, size, base, error);
    uint32_t index;
    if (*path != '/' || strstr(path, "/../"))
        return damaged(error);
    if (!vela_document_find_layer(document, path, &index, NULL))
        return vela_document_write_beside(document, path, "recovered", line_end + 1, size, error);
    vela_usd_layer *layer = vela_stage_layer_at(document->stage, index).layer;
    vela_usd_layer *model =
        vela_usd_layer_parse(&(vela_usd_layer_desc){.name = path}, line_end + 1, size, error);
    bool ok = model && vela_layer_conform(layer, model, error);
    vela_usd_layer_destroy(model);
    if (ok && vela_usd_layer_is_edited(layer))
        vela_layer_file_recover(&document->files[index], base);
    return ok;
}

static bool take_journal(vela_document *document, vela_error *error)
{
    vela_buffer buffer = {0};
    vela_jobs *jobs = document->desc.jobs;
    if (!vela_jobs_run(jobs, vela_job_read_file(document->journal.file.text, &buffer), error))
        return false;
    char *at = buffer.bytes, *end = at + buffer.size;
    bool ok = strncmp(at, HEADER, strlen(HEADER)) == 0 || damaged(error);
    at += ok ? strlen(HEADER) : 0;
    while (ok && strcmp(at, FOOTER) != 0)
        ok = take_entry(document, &at, end, error);
    vela_buffer_free(jobs, &buffer);
    return ok || vela_error_prefix(error, "%s", document->journal.file.text);
}

bool vela_document_recover(vela_document *document, bool wanted, vela_error *error)
{
    vela_journal *journal = &document->journal;
    if (!journal->is_waiting)
        return vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is nothing to recover");
    journal->is_waiting = false;
    if (wanted && !(vela_document_begin_edit(document, error) &&
                    vela_document_end_edit(document, take_journal(document, error), "Recover", true,
                                           error))) {
        journal->is_waiting = true;
        return false;
    }
    journal->is_behind = true;
    vela_journal_flush(document);
    return true;
}
