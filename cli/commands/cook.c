#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vela/cook.h>
#include <vela/project.h>

#include "cli/command.h"
#include "cli/model.h"

static void show_progress(void *user, uint32_t done, uint32_t total)
{
    (void)user;
    if (total < 1000 || done % 100 == 0)
        fprintf(stderr, "Cooking: %u of %u\r", done, total);
}

static void print_counts(vela_cook_counts counts, bool json)
{
    if (json)
        printf("{\"cooked\": %u, \"cached\": %u, \"failed\": %u}\n", counts.cooked, counts.cached,
               counts.failed);
    else
        printf("%u cooked, %u cached, %u failed\n", counts.cooked, counts.cached, counts.failed);
}

static int read_workers(const char *threads)
{
    unsigned count = 0;
    int length = 0;
    if (!threads)
        return 0;
    sscanf(threads, "%4u%n", &count, &length);
    if (threads[length] || count - 1 > VELA_MAX_WORKERS)
        cli_misuse(&cli_cook, "--threads takes a number from 1 to %d, not '%s'",
                   VELA_MAX_WORKERS + 1, threads);
    return count == 1 ? VELA_NO_WORKERS : (int)count - 1;
}

static uint64_t read_cache_limit(const char *mebibytes)
{
    if (!mebibytes)
        return 0;
    size_t digits = strspn(mebibytes, "0123456789");
    if (!digits || digits > 9 || mebibytes[digits])
        cli_misuse(&cli_cook, "--cache-limit takes a whole number of MiB, not '%s'", mebibytes);
    uint64_t bytes = (uint64_t)strtoul(mebibytes, NULL, 10) << 20;
    return bytes ? bytes : 1; /* Zero would ask for the default. */
}

static bool run(int argc, char **argv, vela_error *error)
{
    vela_cook_desc desc = {.progress = isatty(STDERR_FILENO) ? show_progress : NULL};
    const char *json = NULL, *partial = NULL, *base = NULL, *threads = NULL, *limit = NULL;
    cli_syntax syntax = {
        .command = &cli_cook,
        .least_operands = 1,
        .most_operands = 1,
        .options = {{"output", "OUT.pack", "the pack to write", &desc.pack, 'o'},
                    {"cache", "DIR", "the cache; default: .vela-cache beside the pack",
                     &desc.cache},
                    {"cache-limit", "MIB", "prune the cache to this; default: 4096", &limit},
                    {"over", "PACK|DIR", "what this will be mounted over, and may link to", &base},
                    {"keep", "'EXT...'", "also pack files with these extensions, as they are",
                     &desc.keep},
                    {"partial", NULL, "write the pack even if files fail, without them", &partial},
                    {"threads", "N", "default: one for each core", &threads},
                    {"json", NULL, "print the counts as JSON", &json}},
    };
    const char *folder = cli_parse(&syntax, argc, argv)[0];
    if (!desc.pack)
        cli_misuse(&cli_cook, "-o OUT.pack is missing");
    desc.partial = partial;
    desc.cache_limit = read_cache_limit(limit);

    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){read_workers(threads)}, error);
    vela_assets *assets =
        jobs ? vela_assets_create(&(vela_assets_desc){.folder = base, .jobs = jobs}, error) : NULL;
    bool done =
        assets && vela_assets_mount(assets, folder, error) && cli_register_importers(assets, error);
    if (done) {
        vela_cook_counts counts;
        done = vela_cook(assets, &desc, &counts, error);
        if (desc.progress)
            fputs("\033[K", stderr);
        print_counts(counts, json);
    }
    vela_assets_destroy(assets);
    vela_jobs_destroy(jobs);
    return done;
}

const cli_command cli_cook = {
    .name = "cook",
    .synopsis = "DIR -o OUT.pack [OPTION...]",
    .summary = "cook an asset folder into a pack",
    .details =
        "Cooks what has changed in an asset folder, and writes it all as one pack. It changes\n"
        "nothing in DIR. If a file fails, the others are still cooked, any earlier pack is\n"
        "kept, and the exit status is 1.",
    .run = run,
};
