/* Harnesses that give a parser any bytes, for libFuzzer and for a short run among the tests
 * (docs/fuzzing.md). A broken promise aborts, which is how both learn of it. One thread. */
#ifndef VELA_TESTS_FUZZ_H
#define VELA_TESTS_FUZZ_H

#include "base/containers/text.h"

#include <stdatomic.h>
#include <stdio.h>
#include <vela/scene.h>

enum {
    FUZZ_MOST_FILES = 16,
    FUZZ_MOST_BYTES = 1 << 16,
};

/* An input is a folder: a line of this and a name starts each file. */
#define FUZZ_FILE_MARK "=== "

typedef struct fuzz_file {
    char name[48];
    uint8_t *bytes; /* A block of just this size, so that reading past it is caught. */
    size_t size;
} fuzz_file;

typedef struct fuzz_files {
    fuzz_file items[FUZZ_MOST_FILES];
    uint32_t count;
} fuzz_files;

typedef struct fuzz_target fuzz_target;

/* One input on its way through one target. */
typedef struct fuzz_run {
    const fuzz_target *target;
    fuzz_files files;        /* At least one. The first is the one to load. */
    const fuzz_files *stock; /* Sound files for inputs to link to. */
    const char *folder;      /* Empty, and the only place that a run may write to. */
    FILE *sink;
    vela_allocator allocator;
    vela_logger logger;
    vela_error error;
    vela_assets *assets; /* After fuzz_mount. The run destroys them. */
    atomic_size_t live_bytes;
} fuzz_run;

struct fuzz_target {
    const char *name;
    bool (*accepts)(fuzz_run *run);
    const char *seeds;   /* Folders of seeds/, with commas between. */
    const char *sources; /* A pattern for the paths of the code that it is meant to reach. */
    uint32_t minutes;    /* Of CPU, in a whole campaign. */
    /* A small file may rightly describe much, up to a stated limit. Past its share of memory, such
     * a target is refused more. For any other, that is a fault. */
    bool expands;
    bool has_offsets;                                 /* Mutations had better not move bytes. */
    void (*convert)(fuzz_run *run, vela_text *input); /* Optional: makes an input from a seed. */
};

/* targets/table.c. It ends with a NULL name. */
extern const fuzz_target fuzz_targets[];

/* files.c */

/* Leaves out a file whose name could lead out of a folder, or to another program's parser. */
void fuzz_files_split(fuzz_files *files, const uint8_t *bytes, size_t size);
void fuzz_files_free(fuzz_files *files);
void fuzz_write(const char *folder, const char *name, const void *bytes, size_t size);
/* Appends a file's bytes. False if it is missing. */
bool fuzz_read(const char *folder, const char *name, vela_text *text);
/* Appends a file of the folder to an input, if it is there. */
void fuzz_append_file(const char *folder, const char *name, vela_text *input);
void fuzz_empty_folder(const char *folder);

/* session.c */

typedef struct fuzz_session {
    const fuzz_target *target;
    char folder[256];
    FILE *sink;
    fuzz_files stock;
    vela_text seeds[32];
    uint32_t seed_count;
} fuzz_session;

void fuzz_session_start(fuzz_session *session, const fuzz_target *target, const char *seeds);
void fuzz_session_end(fuzz_session *session);
/* Whether the parser took the input. Otherwise `error`, which may be NULL, says why not. */
bool fuzz_session_run(fuzz_session *session, const void *bytes, size_t size, vela_error *error);

_Noreturn void fuzz_fault(const char *promise, const char *detail);
#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_fault(#condition, ""))
/* Returns `ok`. If it is false, the run's error must be a proper one. */
bool fuzz_check(fuzz_run *run, bool ok);
/* For a call that only a lack of memory may fail. */
bool fuzz_expect(fuzz_run *run, bool ok, const char *promise);

/* mutate.c */

/* Changes an input in place, with the words and lines of the seeds. Returns its new size. */
size_t fuzz_mutate(const fuzz_session *session, uint8_t *bytes, size_t size, size_t capacity,
                   uint64_t *random);

#endif
