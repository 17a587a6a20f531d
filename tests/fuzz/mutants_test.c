/* Each target takes its seeds, and survives a fixed series of mutants of them. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/test.h"

enum {
    MUTANTS_PER_MINUTE = 50 /* Of a target's time in a campaign. */
};

static void test_target(void **state)
{
    static uint8_t mutant[FUZZ_MOST_BYTES];
    fuzz_session session;
    fuzz_session_start(&session, *state, SEEDS);
    fuzz_require(session.seed_count);
    for (uint32_t i = 0; i < session.seed_count; i++) {
        vela_error error;
        if (!fuzz_session_run(&session, session.seeds[i].bytes, session.seeds[i].length, &error))
            fail_msg("seed %u is refused: %s", i, error.message);
    }
    uint64_t random = 1;
    uint32_t count = session.target->minutes * MUTANTS_PER_MINUTE, accepted = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vela_text *seed = &session.seeds[i % session.seed_count];
        size_t size = seed->length;
        memcpy(mutant, seed->bytes, size);
        for (uint32_t changes = 1 + random_below(&random, 3); changes; changes--)
            size = fuzz_mutate(&session, mutant, size, sizeof mutant, &random);
        accepted += fuzz_session_run(&session, mutant, size, NULL);
    }
    fuzz_session_end(&session);
    /* Otherwise the mutants stop at the first check, or reach none. */
    assert_in_range(accepted, 1, count - 1);
}

int main(int count, char **arguments)
{
    struct CMUnitTest tests[32];
    size_t used = 0;
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        fuzz_require(used < VELA_COUNT_OF(tests));
        if (count < 2 || strcmp(arguments[1], target->name) == 0)
            tests[used++] =
                (struct CMUnitTest){target->name, test_target, .initial_state = (void *)target};
    }
    fuzz_require(used); /* A misspelt name would otherwise pass. */
    return _cmocka_run_group_tests("mutants", tests, used, NULL, NULL);
}
