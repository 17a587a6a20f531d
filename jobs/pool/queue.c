#include "jobs/pool/pool.h"

static bool open_to_workers(const vela_queue *queue)
{
    const vela_lane *lane = queue->lane;
    return queue->work.first && (!lane || (lane->desc.kind == VELA_LANE_SERIAL && !lane->depth));
}

static void update_listing(vela_jobs *jobs, vela_queue *queue)
{
    if (open_to_workers(queue) == queue->listed)
        return;
    queue->listed = !queue->listed;
    (queue->listed ? vela_list_append : vela_list_remove)(&jobs->ready[queue->rank], &queue->link);
    jobs->ready_count += queue->listed ? 1 : -1;
}

static void announce(vela_jobs *jobs, vela_queue *queue)
{
    update_listing(jobs, queue);
    jobs->queue_version++;
    if (queue->listed)
        vela_wake_workers(jobs, 1);
    vela_wake_waiters(jobs);
}

void vela_queue_set_rank(vela_jobs *jobs, vela_queue *queue, int rank)
{
    if (queue->listed) {
        vela_list_remove(&jobs->ready[queue->rank], &queue->link);
        vela_list_append(&jobs->ready[rank], &queue->link);
    }
    queue->rank = rank;
}

static void reach_out(vela_work_group *group)
{
    for (; group && !group->reaches_out; group = group->parent)
        group->reaches_out = true;
}

void vela_work_push(vela_jobs *jobs, vela_work *work, vela_lane *lane)
{
    work->queue = lane ? &lane->queue : &work->group->queue;
    vela_list_append(&work->queue->work, &work->link);
    if (lane)
        reach_out(work->group);
    if (lane && lane->wake)
        lane->wake(lane);
    announce(jobs, work->queue);
}

void vela_work_remove(vela_jobs *jobs, vela_work *work)
{
    vela_list_remove(&work->queue->work, &work->link);
    update_listing(jobs, work->queue);
    work->queue = NULL;
}

void vela_work_run(vela_jobs *jobs, vela_work *work)
{
    vela_lane *lane = work->queue->lane;
    if (lane && lane->depth++ == 0 && lane->desc.kind == VELA_LANE_SERIAL)
        lane->thread = uv_thread_self();
    vela_work_remove(jobs, work);

    vela_work_group *outer = vela_enter_group(jobs, work->group);
    work->run(jobs, work);
    vela_enter_group(jobs, outer);

    if (lane && --lane->depth == 0 && lane->queue.work.first)
        announce(jobs, &lane->queue);
}

vela_work *vela_work_next(vela_jobs *jobs)
{
    for (vela_list *ready = jobs->ready; ready < jobs->ready + VELA_RANKS; ready++) {
        vela_link *link = ready->first;
        if (link) {
            vela_list_remove(ready, link);
            vela_list_append(ready, link);
            return vela_queue_first(VELA_CONTAINER(link, vela_queue, link));
        }
    }
    return NULL;
}

static void search_later(vela_jobs *jobs, vela_work_group **stack, vela_work_group *group)
{
    if (!group || group->search == jobs->search)
        return;
    group->search = jobs->search;
    group->next_to_search = *stack;
    *stack = group;
}

bool vela_group_holds_up(vela_jobs *jobs, vela_work_group *group, const vela_work_group *awaited)
{
    vela_work_group *stack = NULL;
    jobs->search++;
    search_later(jobs, &stack, group);
    while (stack && stack != awaited) {
        group = stack;
        stack = group->next_to_search;
        search_later(jobs, &stack, group->parent);
        for (vela_link *link = group->needs.first; link; link = link->next)
            search_later(jobs, &stack, VELA_CONTAINER(link, vela_need, link)->waiting);
    }
    return stack != NULL;
}

void vela_group_add_need(vela_jobs *jobs, vela_work_group *group, vela_need *need)
{
    vela_list_append(&group->needs, &need->link);
    reach_out(need->waiting);
    jobs->queue_version++;
    vela_wake_waiters(jobs);
}

/* A lane keeps its order, so whatever stands before the needed work runs first. But from inside the
 * lane, only the needed work may cut in. */
static vela_work *next_on_lane(vela_jobs *jobs, vela_lane *lane, const vela_work_group *awaited)
{
    bool unclaimed = lane->desc.kind == VELA_LANE_SERIAL && !lane->depth;
    if (!lane->queue.work.first || !(unclaimed || vela_is_this_thread(lane->thread)))
        return NULL;
    /* From outside any needed work will do, and the last to be pushed is the likeliest. */
    vela_link *link = lane->depth ? lane->queue.work.first : lane->queue.work.last;
    for (; link; link = lane->depth ? link->next : link->previous) {
        vela_work *work = VELA_CONTAINER(link, vela_work, link);
        if (vela_group_holds_up(jobs, work->group, awaited))
            return lane->depth ? work : vela_queue_first(&lane->queue);
    }
    return NULL;
}

static vela_work *next_in_other_group(vela_jobs *jobs, const vela_work_group *awaited)
{
    for (int rank = 0; rank < VELA_RANKS; rank++) {
        for (vela_link *link = jobs->ready[rank].first; link; link = link->next) {
            vela_queue *queue = VELA_CONTAINER(link, vela_queue, link);
            vela_work *work = vela_queue_first(queue);
            if (!queue->lane && vela_group_holds_up(jobs, work->group, awaited))
                return work;
        }
    }
    return NULL;
}

vela_work *vela_work_next_for(vela_jobs *jobs, vela_work_group *awaited)
{
    if (!awaited->reaches_out)
        return vela_queue_first(&awaited->queue);
    /* Lanes come first, as this may be the only thread that can serve them. */
    vela_work *work = NULL;
    for (vela_link *link = jobs->lanes.first; link && !work; link = link->next)
        work = next_on_lane(jobs, VELA_CONTAINER(link, vela_lane, link), awaited);
    if (!work)
        work = vela_queue_first(&awaited->queue);
    return work ? work : next_in_other_group(jobs, awaited);
}
