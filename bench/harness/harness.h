/* What the suites share: options, interleaved timing, checksums and the report. */
#ifndef VELA_BENCH_HARNESS_H
#define VELA_BENCH_HARNESS_H

#include <vela/error.h>

#include "tests/support/random.h"

VELA_BEGIN_DECLARATIONS

#define BENCH_MAX_CONTENDERS 8

typedef struct bench_suite {
    bool json;        /* --json */
    const char *only; /* --only A,B: just the rows whose id starts with one of these. */
    uint32_t size;    /* --n N: this size in place of the usual ones. */
    int rounds;       /* --rounds N: in place of each row's own number. */
    int rows;
    bool failed;
} bench_suite;

/* One implementation of a workload. Only `run` is timed, and all else may be NULL. */
typedef struct bench_contender {
    const char *name;
    void *(*create)(const void *input);
    void (*prepare)(void *state);    /* Before each run. */
    void (*run)(void *state);        /* NULL reports the contender as missing. */
    double (*checksum)(void *state); /* After the last run; it must agree with Vela's. */
    void (*destroy)(void *state);
} bench_contender;

typedef struct bench_row {
    const char *id;
    uint32_t size;
    const char *unit;  /* "ns", "us" or "ms". */
    double per;        /* What each run's time is divided by. Zero means one. */
    int rounds;        /* Zero means 15. */
    double tolerance;  /* Of checksums, relative. Zero asks for equality. */
    const void *input; /* For `create`; the state itself of a contender without one. */
    /* Vela first. Several ways to use one peer may share its name; the fastest is reported. */
    bench_contender contenders[BENCH_MAX_CONTENDERS];
    const char *worst_id; /* Optional: a second row, of the slowest run over the median. */
    bool cold_heap; /* Gives freed memory back before each run, so that all pay for what they touch.
                     */
} bench_row;

typedef struct bench_figure {
    const char *name;
    double value; /* NAN if the contender is missing. */
} bench_figure;

/* Reads the options above, and exits with 2 on any other. */
bench_suite bench_begin(int argc, char **argv);
/* Returns the exit status: 1 if a checksum differed. */
int bench_end(bench_suite *suite);

bool bench_wants(const bench_suite *suite, const char *id);

/* Runs the contenders in turn, for one round of warming and then `rounds` more, and reports the
 * median of each. */
void bench_measure(bench_suite *suite, const bench_row *row);
/* Reports figures that were measured some other way, Vela's first. */
void bench_report(bench_suite *suite, const char *id, uint32_t size, const char *unit,
                  const bench_figure *figures, int count);

double bench_seconds(void);
/* Sorts `values`. */
double bench_median(double *values, size_t count);
double bench_resident_bytes(void);
/* Prints the error and exits, unless `ok`. */
void bench_require(bool ok, const vela_error *error);
/* Zeroed memory, or an exit. */
void *bench_allocate(size_t count, size_t size);
/* With all that is in it. */
void bench_remove_folder(const char *folder);

VELA_END_DECLARATIONS

#endif
