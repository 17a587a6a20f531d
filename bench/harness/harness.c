#include "bench/harness/harness.h"

#include <ftw.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bench_suite bench_begin(int argc, char **argv)
{
    bench_suite suite = {.only = ""};
    for (int i = 1; i < argc; i++) {
        bool has_value = i + 1 < argc;
        if (strcmp(argv[i], "--json") == 0) {
            suite.json = true;
        } else if (has_value && strcmp(argv[i], "--only") == 0) {
            suite.only = argv[++i];
        } else if (has_value && strcmp(argv[i], "--n") == 0) {
            suite.size = (uint32_t)strtoul(argv[++i], NULL, 10);
        } else if (has_value && strcmp(argv[i], "--rounds") == 0) {
            suite.rounds = (int)strtol(argv[++i], NULL, 10);
        } else {
            fprintf(stderr, "usage: %s [--json] [--only ID] [--n SIZE] [--rounds N]\n", argv[0]);
            exit(2);
        }
    }
    if (suite.json)
        printf("[");
    return suite;
}

int bench_end(bench_suite *suite)
{
    if (suite->json)
        printf("]\n");
    return suite->failed;
}

bool bench_wants(const bench_suite *suite, const char *id)
{
    for (const char *start = suite->only;; start += strcspn(start, ",") + 1) {
        if (strncmp(id, start, strcspn(start, ",")) == 0)
            return true;
        if (!strchr(start, ','))
            return false;
    }
}

double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double bench_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double bench_resident_bytes(void)
{
    unsigned long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    bool read = file && fscanf(file, "%*s %lu", &pages) == 1;
    bench_require(read, &(vela_error){VELA_ERROR_IO, "cannot read /proc/self/statm"});
    fclose(file);
    return (double)pages * (double)sysconf(_SC_PAGESIZE);
}

void bench_require(bool ok, const vela_error *error)
{
    if (!ok)
        exit(vela_error_print(error));
}

void *bench_allocate(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block)
        exit(vela_error_print(&(vela_error){VELA_ERROR_MEMORY, "out of memory"}));
    return block;
}

static void report_json(const char *id, uint32_t size, const char *unit,
                        const bench_figure *figures, int count)
{
    printf("{\"id\": \"%s\", \"n\": %u, \"unit\": \"%s\", \"vela\": %.4g, \"peers\": {", id, size,
           unit, figures[0].value);
    for (int i = 1, printed = 0; i < count; i++) {
        if (isnan(figures[i].value))
            fprintf(stderr, "%s: %s is missing\n", id, figures[i].name);
        else
            printf("%s\"%s\": %.4g", printed++ ? ", " : "", figures[i].name, figures[i].value);
    }
    printf("}}");
}

static void report_text(const char *id, uint32_t size, const char *unit,
                        const bench_figure *figures, int count)
{
    printf("%-20s %8u %-3s vela %-9.4g", id, size, unit, figures[0].value);
    for (int i = 1; i < count; i++) {
        if (isnan(figures[i].value))
            printf("  %s missing", figures[i].name);
        else
            printf("  %s %.4g (%.2fx)", figures[i].name, figures[i].value,
                   figures[i].value / figures[0].value);
    }
    printf("\n");
}

void bench_report(bench_suite *suite, const char *id, uint32_t size, const char *unit,
                  const bench_figure *figures, int count)
{
    if (suite->json && suite->rows++)
        printf(",\n ");
    (suite->json ? report_json : report_text)(id, size, unit, figures, count);
    fflush(stdout);
}

/* Adds a figure, or improves the one of that name. Returns the new count. */
static int keep_best(bench_figure *figures, int count, bench_figure figure)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(figures[i].name, figure.name) == 0) {
            figures[i].value = fmin(figures[i].value, figure.value);
            return count;
        }
    }
    figures[count] = figure;
    return count + 1;
}

static void compare_checksums(bench_suite *suite, const bench_row *row, void **states, int count)
{
    double expected = NAN;
    for (int i = 0; i < count; i++) {
        const bench_contender *contender = &row->contenders[i];
        if (!contender->run || !contender->checksum)
            continue;
        double sum = contender->checksum(states[i]);
        expected = i == 0 ? sum : expected;
        if (!(fabs(sum - expected) <= row->tolerance * fabs(expected))) {
            fprintf(stderr, "%s: the checksum of %s is %.17g, but Vela's is %.17g\n", row->id,
                    contender->name, sum, expected);
            suite->failed = true;
        }
    }
}

void bench_measure(bench_suite *suite, const bench_row *row)
{
    if (!bench_wants(suite, row->id))
        return;
    int count = 0, rounds = suite->rounds > 0 ? suite->rounds : row->rounds ? row->rounds : 15;
    void *states[BENCH_MAX_CONTENDERS];
    for (; count < BENCH_MAX_CONTENDERS && row->contenders[count].name; count++) {
        const bench_contender *contender = &row->contenders[count];
        states[count] = contender->create ? contender->create(row->input) : (void *)row->input;
    }

    double *times = bench_allocate((size_t)count * (size_t)rounds, sizeof *times);
    for (int round = -1; round < rounds; round++) {
        for (int i = 0; i < count; i++) {
            const bench_contender *contender = &row->contenders[i];
            if (!contender->run)
                continue;
            if (contender->prepare)
                contender->prepare(states[i]);
            if (row->cold_heap)
                malloc_trim(0);
            double start = bench_seconds();
            contender->run(states[i]);
            if (round >= 0)
                times[i * rounds + round] = bench_seconds() - start;
        }
    }
    compare_checksums(suite, row, states, count);

    double scale = row->unit[0] == 'n' ? 1e9 : row->unit[0] == 'u' ? 1e6 : 1e3;
    scale /= row->per > 0 ? row->per : 1;
    bench_figure figures[BENCH_MAX_CONTENDERS] = {{0}}, worst[BENCH_MAX_CONTENDERS] = {{0}};
    int figure_count = 0;
    for (int i = 0; i < count; i++) {
        const bench_contender *contender = &row->contenders[i];
        double median = contender->run ? bench_median(times + i * rounds, (size_t)rounds) : NAN;
        keep_best(worst, figure_count,
                  (bench_figure){contender->name, times[(i + 1) * rounds - 1] / median});
        figure_count =
            keep_best(figures, figure_count, (bench_figure){contender->name, median * scale});
        if (contender->destroy)
            contender->destroy(states[i]);
    }
    bench_report(suite, row->id, row->size, row->unit, figures, figure_count);
    if (row->worst_id)
        bench_report(suite, row->worst_id, row->size, "x", worst, figure_count);
    free(times);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void bench_remove_folder(const char *folder)
{
    bench_require(nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0,
                  &(vela_error){VELA_ERROR_IO, "a temporary folder cannot be removed"});
}
