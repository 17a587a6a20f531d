#include "jobs/pool/pool.h"

enum {
    DEFAULT_RANGES = 256,
    /* A thread claims this fraction of its share of what is left, so claims are few at first and
     * fine at the end. */
    CLAIMS_PER_SHARE = 4
};

typedef struct loop {
    vela_offer offer;
    uint64_t count, grain, ranges;
    vela_range_function *run;
    void *user;
} loop;

static void run_ranges(const loop *self, uint64_t first, uint64_t end)
{
    for (uint64_t range = first; range < end; range++)
        self->run(self->user, (uint32_t)(range * self->grain),
                  (uint32_t)VELA_MIN((range + 1) * self->grain, self->count));
}

static void claim_ranges(vela_offer *offer)
{
    const loop *self = VELA_CONTAINER(offer, loop, offer);
    uint64_t claims = (offer->jobs->worker_count + 1) * CLAIMS_PER_SHARE;
    vela_span span = vela_span_begin(offer->jobs, "parallel for");
    for (uint64_t next; (next = offer->slot->next) < self->ranges;) {
        uint64_t size = VELA_MAX((self->ranges - next) / claims, 1);
        uint64_t first = atomic_fetch_add(&offer->slot->next, size);
        run_ranges(self, first, VELA_MIN(first + size, self->ranges));
    }
    vela_span_end(span);
}

void vela_parallel_for(vela_jobs *jobs, uint32_t count, uint32_t grain, vela_range_function *run,
                       void *user)
{
    if (!count)
        return;
    loop self = {.offer = {.jobs = jobs, .help = claim_ranges}, count, .run = run, .user = user};
    self.grain = grain ? grain : (count - 1) / DEFAULT_RANGES + 1;
    self.ranges = (count - 1) / self.grain + 1;
    if (self.ranges == 1 || !vela_jobs_worker_count(jobs)) {
        run_ranges(&self, 0, self.ranges);
        return;
    }
    vela_slot spare;
    vela_offer_open(&self.offer, &spare, self.ranges, 0);
    claim_ranges(&self.offer);
    vela_offer_close(&self.offer);
}
