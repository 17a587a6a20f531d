/* Counts the lines of the files that it is given, all at once, and gives up after five seconds. */
#include <stdlib.h>
#include <vela/active.h>

typedef struct counter {
    vela_jobs *jobs;
    vela_active *total;
    const char *path;
    vela_buffer text;
    size_t lines;
} counter;

/* Runs on the active object's lane, so the total needs no lock. */
static bool add_lines(void *total, void *lines, vela_error *error)
{
    (void)error;
    *(size_t *)total += *(const size_t *)lines;
    return true;
}

/* No thread is held while this waits. */
static bool count_lines(vela_routine *routine, void *user, vela_error *error)
{
    counter *self = user;
    VELA_ROUTINE(routine, error)
    {
        VELA_AWAIT(vela_job_read_file(self->path, &self->text));
        for (size_t i = 0; i < self->text.size; i++)
            self->lines += ((const char *)self->text.bytes)[i] == '\n';
        VELA_AWAIT(vela_active_job(self->total, add_lines, &self->lines));
        printf("%8zu %s\n", self->lines, self->path);
    }
    return true;
}

/* Runs however the counting ends: done, failed or cancelled. */
static void free_text(void *user, const vela_error *outcome)
{
    (void)outcome;
    counter *self = user;
    vela_buffer_free(self->jobs, &self->text);
}

int main(int argc, char **argv)
{
    vela_error error = {VELA_ERROR_MEMORY, "out of memory"};
    size_t lines = 0;
    counter *counters = calloc((size_t)argc, sizeof *counters);
    vela_jobs *jobs = counters ? vela_jobs_create(NULL, &error) : NULL;
    vela_active_desc desc = {.lane.name = "total", .data = &lines};
    vela_active *total = jobs ? vela_active_create(jobs, &desc, &error) : NULL;
    vela_scope *scope = total ? vela_scope_open(jobs, &error) : NULL;

    bool ok = scope != NULL;
    for (int i = 1; ok && i < argc; i++) {
        counters[i] = (counter){jobs, total, argv[i]};
        vela_job count = VELA_TIMEOUT(5, vela_job_routine("count", count_lines, &counters[i]));
        ok = vela_scope_start(scope, VELA_FINALLY(free_text, &counters[i], count), &error);
    }
    ok = ok && vela_scope_wait(scope, &error);

    vela_scope_close(scope, NULL); /* From here on, nothing uses the counters. */
    vela_active_destroy(total);
    vela_jobs_destroy(jobs);
    free(counters);
    printf("%8zu in all\n", lines);
    return ok ? 0 : vela_error_print(&error);
}
