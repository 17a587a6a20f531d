/* Queued work, and the record of who is waiting for whose. All of it needs the pool's lock. */
#ifndef VELA_JOBS_POOL_QUEUE_H
#define VELA_JOBS_POOL_QUEUE_H

#include <stdatomic.h>
#include <uv.h>
#include <vela/lane.h>

#include "jobs/pool/list.h"

enum {
    VELA_RANK_HIGH,
    VELA_RANK_NORMAL,
    VELA_RANK_LOW,
    VELA_RANKS
};

/* Workers take turns among the queues that are listed as ready, the highest rank first. */
typedef struct vela_queue {
    vela_link link;
    vela_list work;
    vela_lane *lane; /* NULL for a group's queue. */
    int rank;
    bool listed;
} vela_queue;

/* What a thread can wait for: a loop, a run of a task graph, or a scope. */
typedef struct vela_work_group {
    struct vela_work_group
        *parent;             /* Whose work is blocked in this. Fixed, so read without the lock. */
    vela_list needs;         /* The vela_need of each other group that waits for this. */
    vela_queue queue;        /* Its work that has no lane. */
    atomic_bool reaches_out; /* It has needed a lane or another group, itself or by a child. */
    uint64_t search;         /* The last search to come by, */
    struct vela_work_group *next_to_search; /* and where that goes next. */
} vela_work_group;

typedef struct vela_need {
    vela_link link;
    vela_work_group *waiting;
} vela_need;

typedef struct vela_work {
    vela_link link;
    vela_queue *queue; /* NULL unless it is queued. */
    vela_work_group *group;
    /* Called with the pool locked. It unlocks it around anything slow, and may free the work. */
    void (*run)(vela_jobs *jobs, struct vela_work *work);
} vela_work;

struct vela_lane {
    vela_link link;
    vela_jobs *jobs;
    vela_lane_desc desc;
    vela_queue queue;
    uv_thread_t thread; /* The one that serves it; of a serial lane, the one in it now. */
    uint32_t depth;     /* Pieces of its work that are running, one inside the other. */
    bool owned_by_pool;
    void (*wake)(vela_lane *lane); /* Tells a thread of its own that work has come. */
};

void vela_queue_set_rank(vela_jobs *jobs, vela_queue *queue, int rank);

/* `lane` may be NULL. */
void vela_work_push(vela_jobs *jobs, vela_work *work, vela_lane *lane);
void vela_work_remove(vela_jobs *jobs, vela_work *work);
/* Takes queued work out of its queue and runs it. */
void vela_work_run(vela_jobs *jobs, vela_work *work);

static inline vela_work *vela_queue_first(const vela_queue *queue)
{
    return queue->work.first ? VELA_CONTAINER(queue->work.first, vela_work, link) : NULL;
}

/* What a worker should run next, or NULL. */
vela_work *vela_work_next(vela_jobs *jobs);
/* What this thread, waiting for `awaited`, should run next, or NULL. */
vela_work *vela_work_next_for(vela_jobs *jobs, vela_work_group *awaited);

/* Whether `awaited` cannot finish before `group` has. */
bool vela_group_holds_up(vela_jobs *jobs, vela_work_group *group, const vela_work_group *awaited);
/* Notes that `need->waiting` waits for `group`, until the need is taken out of `group->needs`. */
void vela_group_add_need(vela_jobs *jobs, vela_work_group *group, vela_need *need);

#endif
