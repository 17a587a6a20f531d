/* The rows usd-compose, usd-compose-memory and usd-parse, on the files that the USD corpus's
 * make_city.py writes. */
#include "bench/content/content.h"
#include "bench/harness/corpus.h"

#include <math.h>
#include <stdlib.h>

#ifndef BENCH_USD_OPENUSD
#define BENCH_USD_OPENUSD NULL
#endif

enum {
    MOST_ROUNDS = 15
};

static const char *const programs[] = {BENCH_USD_VELA, BENCH_USD_OPENUSD};

/* Returns the checksum. */
static double run_contender(const char *program, const char *task, const char *folder,
                            const char *file, double *time, double *memory)
{
    char command[4096];
    snprintf(command, sizeof command, "'%s' %s %s/%s", program, task, folder, file);
    FILE *output = popen(command, "r");
    double checksum = 0;
    bool answered = output && fscanf(output, "%lf %lf %lf", time, memory, &checksum) == 3;
    bench_require(output && pclose(output) == 0 && answered,
                  &(vela_error){VELA_ERROR_IO, "a USD contender failed"});
    return checksum;
}

static void measure(bench_suite *suite, const char *id, const char *memory_id, uint32_t size,
                    const char *task, const char *folder, const char *file)
{
    int rounds = suite->rounds > MOST_ROUNDS ? MOST_ROUNDS : suite->rounds ? suite->rounds : 3;
    double times[2][MOST_ROUNDS], memory[2][MOST_ROUNDS], checksums[2] = {0};
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < 2 && programs[i]; i++)
            checksums[i] =
                run_contender(programs[i], task, folder, file, &times[i][round], &memory[i][round]);
    if (programs[1] && fabs(checksums[0] - checksums[1]) > 1e-6 * fabs(checksums[0])) {
        fprintf(stderr, "%s: the checksums differ: %.17g and %.17g\n", id, checksums[0],
                checksums[1]);
        suite->failed = true;
    }
    bench_figure figures[2] = {{"vela", NAN}, {"openusd", NAN}};
    for (int i = 0; i < 2 && programs[i]; i++)
        figures[i].value = bench_median(times[i], (size_t)rounds);
    bench_report(suite, id, size, "ms", figures, 2);
    for (int i = 0; i < 2 && programs[i]; i++)
        figures[i].value = bench_median(memory[i], (size_t)rounds);
    if (memory_id)
        bench_report(suite, memory_id, size, "MB", figures, 2);
}

void content_measure_usd(bench_suite *suite)
{
    bool composes = bench_wants(suite, "usd-compose"), parses = bench_wants(suite, "usd-parse");
    if (!composes && !parses)
        return;
    uint32_t prims = suite->size ? suite->size : 1000000;
    bench_path folder;
    if (!bench_make_city(prims, parses ? "--flat 30" : "", &folder))
        return;
    if (composes)
        measure(suite, "usd-compose", "usd-compose-memory", prims, "compose", folder.text,
                "city.usda");
    if (parses)
        measure(suite, "usd-parse", NULL, 30000000, "parse", folder.text, "flat.usda");
    bench_remove_city(&folder);
}
