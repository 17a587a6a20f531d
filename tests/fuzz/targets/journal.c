/* The editor's journal, recovered over the layers that follow it in the input. */
#include "tests/fuzz/targets/targets.h"

#include "editor_stub/document/document.h"

/* The first slot of "/main.usda". If its name changes, the seeds are refused. */
#define JOURNAL ".vela/journal/ddaf52914a8c8664-0.journal"

/* An entry of size zero is given that of the text up to the next one, or hardly any change to a
 * layer would get as far as being recovered. */
static void write_journal(const fuzz_run *run, const fuzz_file *file)
{
    static const char unsized[] = "\n0 0 /";
    vela_text text = {0};
    const char *at = (const char *)file->bytes, *end = at + file->size;
    for (const char *entry; (entry = memmem(at, (size_t)(end - at), unsized, strlen(unsized)));) {
        const char *body = memchr(entry + 1, '\n', (size_t)(end - entry - 1));
        if (!body)
            break;
        const char *next = memmem(body, (size_t)(end - body), unsized, strlen(unsized));
        vela_text_append_bytes(&text, at, (size_t)(entry - at));
        vela_text_printf(&text, "\n0 %td", (next ? next : end - strlen("\nend\n")) - body);
        at = entry + strlen("\n0 0");
    }
    vela_text_append_bytes(&text, at, (size_t)(end - at));
    fuzz_write(run->folder, JOURNAL, text.bytes, text.length);
    vela_text_free(&text);
}

bool fuzz_journal(fuzz_run *run)
{
    write_journal(run, &run->files.items[0]);
    vela_error *error = &run->error;
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){1}, NULL);
    vela_scene *scene = fuzz_mount_files(run) ? fuzz_create_scene(run) : NULL;
    fuzz_require(jobs && scene);
    vela_document *document =
        vela_document_create(&(vela_document_desc){scene, jobs, run->folder, run->logger}, error);
    bool ok = fuzz_check(run, document && vela_document_open(document, "/main.usda", error) &&
                                  vela_document_wait(document, error) &&
                                  vela_document_recover(document, true, error));
    if (ok && vela_document_describe(document).undo)
        fuzz_check(run, vela_document_undo(document, error) && vela_document_redo(document, error));
    vela_document_destroy(document);
    vela_scene_destroy(scene);
    vela_jobs_destroy(jobs);
    return ok;
}
