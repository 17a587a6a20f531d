/* fuzzer --target=NAME --seeds=FOLDER [--sow=CORPUS] [LIBFUZZER ARGUMENTS...]
 *
 * With no target, it lists them for tools/fuzz. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/random.h"

#include <stdlib.h>
#include <time.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

enum {
    MOST_CPU_SECONDS = 10 /* For one input. libFuzzer's own limit goes by the clock on the wall. */
};

static fuzz_session session;

static const char *option(char **arguments, const char *prefix)
{
    for (; *arguments; arguments++)
        if (strncmp(*arguments, prefix, strlen(prefix)) == 0)
            return *arguments + strlen(prefix);
    return NULL;
}

static void end_session(void)
{
    fuzz_session_end(&session);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count;
    const char *name = option(*arguments, "--target="), *seeds = option(*arguments, "--seeds=");
    const fuzz_target *target = fuzz_targets;
    while (target->name && !(name && seeds && strcmp(target->name, name) == 0))
        target++;
    if (!target->name) {
        for (target = fuzz_targets; target->name; target++)
            printf("%s %u %s\n", target->name, target->minutes, target->sources);
        exit(name ? 2 : 0);
    }
    fuzz_session_start(&session, target, seeds);
    atexit(end_session);
    const char *corpus = option(*arguments, "--sow=");
    for (uint32_t i = 0; corpus && i < session.seed_count; i++) {
        char file[32];
        snprintf(file, sizeof file, "seed%u", i);
        fuzz_write(corpus, file, session.seeds[i].bytes, session.seeds[i].length);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    clock_t start = clock();
    fuzz_session_run(&session, bytes, size, NULL);
    if (clock() - start > MOST_CPU_SECONDS * CLOCKS_PER_SEC)
        fuzz_fault("time is in proportion to the input", "");
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    uint64_t random = seed;
    if (random_below(&random, 3))
        return fuzz_mutate(&session, bytes, size, capacity, &random);
    bool keeps_size = session.target->has_offsets && size && random_below(&random, 4);
    return LLVMFuzzerMutate(bytes, size, keeps_size ? VELA_MIN(size, capacity) : capacity);
}
