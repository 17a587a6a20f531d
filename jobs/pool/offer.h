/* Offers: how a thread that is running a loop or a task graph lets others join in, with no lock.
 *
 * The offer lives with its owner. The counters that idle threads watch are in a slot of the pool,
 * so looking is always safe, and a helper that has entered the slot keeps the offer from ending. */
#ifndef VELA_JOBS_POOL_OFFER_H
#define VELA_JOBS_POOL_OFFER_H

#include "base/memory.h"
#include "jobs/pool/queue.h"

enum {
    VELA_SLOTS = 256
};

typedef struct vela_offer vela_offer;

typedef struct vela_slot {
    _Alignas(VELA_CACHE_LINE) _Atomic uint64_t next; /* There is work while this is below `end`. */
    _Atomic uint64_t end;
    _Atomic uint64_t joinable_at; /* By uv_hrtime. Work that ends sooner is faster left alone. */
    atomic_uint state;
    vela_offer *offer;
} vela_slot;

struct vela_offer {
    vela_work_group group;
    vela_jobs *jobs;
    vela_slot *slot;
    void (*help)(vela_offer *offer); /* Works until there is nothing to claim. */
};

/* Gives the offer, whose `jobs` and `help` are set, a slot with `count` pieces of work, and makes
 * it this thread's group. When the pool has no slot left it gets `spare`, and so no helpers. */
void vela_offer_open(vela_offer *offer, vela_slot *spare, uint64_t count, uint64_t joinable_at);
/* Returns once every helper has left. */
void vela_offer_close(vela_offer *offer);

/* What a look over the slots found, besides work. */
typedef struct vela_outlook {
    bool pending;    /* Work that may not be joined yet. */
    uint64_t latest; /* The greatest `joinable_at`, of past offers too. */
} vela_outlook;

/* Helps with one offer, if any has work: one made below `awaited`, or any if that is NULL. */
bool vela_offers_help(vela_jobs *jobs, const vela_work_group *awaited, uint64_t now,
                      vela_outlook *outlook);
bool vela_offers_have_work(vela_jobs *jobs);

#endif
