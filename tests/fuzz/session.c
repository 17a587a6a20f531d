/* Reads a target's seeds, and runs inputs under the promises that hold for every parser. */
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_MEMORY = 48 << 20
};

void fuzz_fault(const char *promise, const char *detail)
{
    fprintf(stderr, "BROKEN PROMISE: %s\n%s\n", promise, detail);
    abort();
}

static void check_message(const char *message)
{
    /* Only at the end: libFuzzer learns what is compared, and messages quote their input. */
    static const char unexplained[] = ": the importer failed without saying why";
    const char *cause = strrchr(message, ':');
    if (!message[0] || (cause && strcmp(cause, unexplained) == 0))
        fuzz_fault("a failure says why", message);
    for (const char *at = message; *at; at += vela_character_length(at))
        if (!vela_character_length(at))
            fuzz_fault("a message is UTF-8", message);
}

bool fuzz_check(fuzz_run *run, bool ok)
{
    if (!ok) {
        fuzz_require(run->error.code != VELA_OK);
        check_message(run->error.message);
    }
    return ok;
}

bool fuzz_expect(fuzz_run *run, bool ok, const char *promise)
{
    if (!ok && run->error.code != VELA_ERROR_MEMORY)
        fuzz_fault(promise, run->error.message);
    return ok;
}

/* Reads the message to its end, for the sanitizer to see. */
static void log_to_sink(void *sink, vela_log_level level, const char *message)
{
    (void)level;
    fputs(message, sink);
}

static void *reallocate(void *user, void *block, size_t size)
{
    fuzz_run *run = user;
    if (size && (size > MOST_MEMORY || run->live_bytes + size > MOST_MEMORY)) {
        if (!run->target->expands)
            fuzz_fault("memory is in proportion to the input", "");
        return NULL;
    }
    run->live_bytes -= malloc_usable_size(block);
    if (!size) {
        free(block);
        return NULL;
    }
    block = realloc(block, size);
    fuzz_require(block);
    run->live_bytes += malloc_usable_size(block);
    return block;
}

static bool begin_run(const fuzz_session *session, fuzz_run *run, const void *bytes, size_t size)
{
    *run = (fuzz_run){session->target,
                      .stock = &session->stock,
                      .folder = session->folder,
                      .sink = session->sink,
                      .allocator = {reallocate, run},
                      .logger = {log_to_sink, session->sink}};
    fuzz_files_split(&run->files, bytes, size);
    return run->files.count;
}

static void end_run(fuzz_run *run)
{
    vela_assets_destroy(run->assets);
    fuzz_files_free(&run->files);
    fuzz_empty_folder(run->folder);
    if (run->live_bytes)
        fuzz_fault("all memory is given back", "");
}

bool fuzz_session_run(fuzz_session *session, const void *bytes, size_t size, vela_error *error)
{
    fuzz_run run;
    bool accepted = begin_run(session, &run, bytes, size) && session->target->accepts(&run);
    if (error)
        *error = run.error;
    end_run(&run);
    return accepted;
}

/* Seeds are text, in which "%7f" is a byte, and a line that ends with "%" goes on in the next. */
static vela_text read_seed(const char *folder, const char *name)
{
    vela_text text = {0}, seed = {0};
    fuzz_require(fuzz_read(folder, name, &text) && text.bytes);
    for (const char *at = text.bytes; *at; at++) {
        char byte = *at;
        if (byte == '%' && at[1] == '\n') {
            at++;
            continue;
        }
        if (byte == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        }
        vela_text_append_bytes(&seed, &byte, 1);
    }
    vela_text_free(&text);
    return seed;
}

static void add_seed(fuzz_session *session, vela_text seed)
{
    if (session->target->convert) {
        fuzz_run run;
        fuzz_require(begin_run(session, &run, seed.bytes, seed.length));
        seed.length = 0;
        session->target->convert(&run, &seed);
        end_run(&run);
    }
    fuzz_require(!seed.failed && seed.length && seed.length <= FUZZ_MOST_BYTES);
    fuzz_require(session->seed_count < VELA_COUNT_OF(session->seeds));
    session->seeds[session->seed_count++] = seed;
}

void fuzz_session_start(fuzz_session *session, const fuzz_target *target, const char *seeds)
{
    *session = (fuzz_session){target, .sink = fopen("/dev/null", "w")};
    const char *temporary = getenv("TMPDIR");
    snprintf(session->folder, sizeof session->folder, "%s/vela-fuzz-XXXXXX",
             temporary ? temporary : "/tmp");
    fuzz_require(session->sink && mkdtemp(session->folder));

    vela_text stock = read_seed(seeds, "stock.seed");
    fuzz_files_split(&session->stock, (const uint8_t *)stock.bytes, stock.length);
    vela_text_free(&stock);

    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/{%s}/*.seed", seeds, target->seeds);
    glob_t found;
    fuzz_require(glob(pattern, GLOB_BRACE, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_seed(session, read_seed(seeds, found.gl_pathv[i] + strlen(seeds)));
    globfree(&found);
}

void fuzz_session_end(fuzz_session *session)
{
    for (uint32_t i = 0; i < session->seed_count; i++)
        vela_text_free(&session->seeds[i]);
    fuzz_files_free(&session->stock);
    fclose(session->sink);
    rmdir(session->folder);
}
