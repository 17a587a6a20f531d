#include "jobs/async/operation.h"

vela_outcome vela_outcome_keep(vela_jobs *jobs, const vela_error *error)
{
    vela_outcome outcome = {error->code, vela_allocate(&jobs->allocator, 1, sizeof *error)};
    if (outcome.error)
        *outcome.error = *error;
    return outcome;
}

vela_outcome vela_outcome_copy(vela_jobs *jobs, vela_outcome outcome)
{
    return outcome.error ? vela_outcome_keep(jobs, outcome.error) : outcome;
}

vela_outcome vela_outcome_take(vela_outcome *outcome)
{
    vela_outcome taken = *outcome;
    *outcome = (vela_outcome){VELA_OK};
    return taken;
}

void vela_outcome_drop(vela_jobs *jobs, vela_outcome *outcome)
{
    vela_free(&jobs->allocator, vela_outcome_take(outcome).error);
}

bool vela_outcome_report(vela_outcome outcome, vela_error *error)
{
    if (outcome.code == VELA_OK)
        return true;
    const char *message = outcome.error ? outcome.error->message
                          : outcome.code == VELA_ERROR_CANCELLED
                              ? "cancelled"
                              : "a job failed, and there was no memory to say why";
    return vela_fail(error, outcome.code, "%s", message);
}
