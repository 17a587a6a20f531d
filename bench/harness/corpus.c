#include "bench/harness/corpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/harness/harness.h"

bool bench_corpus_file(const char *name, bench_path *path)
{
    const char *folder = getenv("VELA_CORPUS");
    snprintf(path->text, sizeof path->text, "%s/%s", folder ? folder : BENCH_USUAL_CORPUS, name);
    if (access(path->text, R_OK) == 0)
        return true;
    fprintf(stderr, "%s is missing, so its rows were not run. Set VELA_CORPUS.\n", path->text);
    return false;
}

/* Paths go through the environment, so that the shell takes them as they are. */
static void run_on_city(const char *command, const bench_path *folder)
{
    bench_require(setenv("CITY", folder->text, 1) == 0 && system(command) == 0,
                  &(vela_error){VELA_ERROR_IO, "cannot write or remove the city"});
}

bool bench_make_city(uint32_t prims, const char *options, bench_path *folder)
{
    bench_path script;
    if (!bench_corpus_file("usd/make_city.py", &script))
        return false;
    *folder = (bench_path){P_tmpdir "/vela-bench-XXXXXX"};
    bench_require(mkdtemp(folder->text) && setenv("SCRIPT", script.text, 1) == 0,
                  &(vela_error){VELA_ERROR_IO, "cannot make a folder for the city"});
    char command[256];
    snprintf(command, sizeof command, "python3 \"$SCRIPT\" \"$CITY\" %u %s >/dev/null", prims,
             options);
    run_on_city(command, folder);
    return true;
}

void bench_remove_city(const bench_path *folder)
{
    run_on_city("rm -r \"$CITY\"", folder);
}
