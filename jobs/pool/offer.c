#include "jobs/pool/pool.h"

/* A slot's state. It is zero while the slot is free. */
enum {
    TAKEN = 1,
    OPEN = 2,
    HELPER = 4 /* Times the number inside. */
};

static vela_slot *take_slot(vela_jobs *jobs)
{
    for (unsigned i = 0; i < VELA_SLOTS; i++) {
        vela_slot *slot = &jobs->slots[i];
        if (!atomic_compare_exchange_strong(&slot->state, &(unsigned){0}, TAKEN))
            continue;
        for (unsigned used = jobs->slots_used; used <= i;)
            atomic_compare_exchange_weak(&jobs->slots_used, &used, i + 1);
        return slot;
    }
    return NULL;
}

void vela_offer_open(vela_offer *offer, vela_slot *spare, uint64_t count, uint64_t joinable_at)
{
    vela_slot *slot = take_slot(offer->jobs);
    offer->slot = slot = slot ? slot : spare;
    offer->group = (vela_work_group){.parent = vela_enter_group(offer->jobs, &offer->group)};
    slot->offer = offer;
    atomic_store_explicit(&slot->joinable_at, joinable_at, memory_order_relaxed);
    atomic_store_explicit(&slot->next, 0, memory_order_relaxed);
    atomic_store_explicit(&slot->end, count, memory_order_relaxed);
    slot->state = TAKEN | OPEN;
    if (count > 1)
        vela_wake_helpers(offer->jobs, count - 1);
}

static vela_progress poll_helpers(void *user)
{
    const vela_slot *slot = user;
    return slot->state == TAKEN ? VELA_PROGRESS_FINISHED : VELA_PROGRESS_NONE;
}

void vela_offer_close(vela_offer *offer)
{
    vela_slot *slot = offer->slot;
    if (atomic_fetch_sub(&slot->state, OPEN) >= HELPER)
        vela_wait(offer->jobs, &offer->group, poll_helpers, slot);
    atomic_store_explicit(&slot->state, 0, memory_order_release);
    vela_enter_group(offer->jobs, offer->group.parent);
}

static uint64_t unclaimed(vela_slot *slot)
{
    if (!(slot->state & OPEN))
        return 0;
    uint64_t next = slot->next, end = slot->end;
    return next < end ? end - next : 0;
}

static bool enter(vela_slot *slot)
{
    for (unsigned state = slot->state; state & OPEN;)
        if (atomic_compare_exchange_weak(&slot->state, &state, state + HELPER))
            return true;
    return false;
}

static void leave(vela_jobs *jobs, vela_slot *slot)
{
    if (atomic_fetch_sub(&slot->state, HELPER) == TAKEN + HELPER)
        vela_wake_waiters(jobs);
}

static bool is_below(const vela_work_group *group, const vela_work_group *ancestor)
{
    do
        group = group->parent;
    while (group && group != ancestor);
    return group != NULL;
}

static bool help(vela_jobs *jobs, vela_slot *slot, const vela_work_group *awaited)
{
    if (!enter(slot))
        return false;
    vela_offer *offer = slot->offer;
    bool wanted = !awaited || is_below(&offer->group, awaited);
    if (wanted) {
        uint64_t count = unclaimed(slot);
        if (count > 1)
            vela_wake_workers(jobs, count - 1);
        vela_work_group *outer = vela_enter_group(jobs, &offer->group);
        offer->help(offer);
        vela_enter_group(jobs, outer);
    }
    leave(jobs, slot);
    return wanted;
}

bool vela_offers_help(vela_jobs *jobs, const vela_work_group *awaited, uint64_t now,
                      vela_outlook *outlook)
{
    *outlook = (vela_outlook){0};
    for (unsigned i = 0, used = jobs->slots_used; i < used; i++) {
        vela_slot *slot = &jobs->slots[i];
        bool has_work = unclaimed(slot);
        uint64_t joinable_at = atomic_load_explicit(&slot->joinable_at, memory_order_relaxed);
        outlook->latest = VELA_MAX(outlook->latest, joinable_at);
        if (has_work && now < joinable_at)
            outlook->pending = true;
        else if (has_work && help(jobs, slot, awaited))
            return true;
    }
    return false;
}

bool vela_offers_have_work(vela_jobs *jobs)
{
    for (unsigned i = 0, used = jobs->slots_used; i < used; i++)
        if (unclaimed(&jobs->slots[i]))
            return true;
    return false;
}
