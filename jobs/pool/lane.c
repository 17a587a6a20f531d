#include "jobs/pool/lane.h"

#include <string.h>

typedef struct user_lane {
    vela_lane lane;
    uv_cond_t alarm; /* Of its own thread, if it has one. */
    bool ended;
    char name[];
} user_lane;

/* The last work of a lane: once it has run, so has all before it. */
typedef struct farewell {
    vela_work work;
    user_lane *lane;
    atomic_bool said;
} farewell;

void vela_lane_attach(vela_lane *lane)
{
    lane->queue = (vela_queue){.lane = lane, .rank = VELA_RANK_NORMAL};
    vela_list_append(&lane->jobs->lanes, &lane->link);
}

static void wake_thread(vela_lane *lane)
{
    uv_cond_signal(&VELA_CONTAINER(lane, user_lane, lane)->alarm);
}

static void run_thread(void *user)
{
    user_lane *self = user;
    vela_jobs *jobs = self->lane.jobs;
    uv_key_set(&jobs->thread_name, self->name);
    uv_mutex_lock(&jobs->lock);
    while (!self->ended) {
        vela_work *work = vela_queue_first(&self->lane.queue);
        if (work)
            vela_work_run(jobs, work);
        else
            uv_cond_wait(&self->alarm, &jobs->lock);
    }
    uv_mutex_unlock(&jobs->lock);
}

static void free_lane(user_lane *self)
{
    uv_cond_destroy(&self->alarm);
    vela_free(&self->lane.jobs->allocator, self);
}

static bool start(user_lane *self, vela_error *error)
{
    vela_lane *lane = &self->lane;
    int status = 0;
    uv_mutex_lock(&lane->jobs->lock);
    if (lane->desc.kind == VELA_LANE_THREAD) {
        lane->wake = wake_thread;
        status = uv_thread_create(&lane->thread, run_thread, self);
    }
    if (!status)
        vela_lane_attach(lane);
    uv_mutex_unlock(&lane->jobs->lock);
    return !status || vela_fail_system(error, status, "cannot start a lane's thread");
}

vela_lane *vela_lane_create(vela_jobs *jobs, const vela_lane_desc *desc, vela_error *error)
{
    if (!jobs || !desc || !desc->name || (unsigned)desc->kind > VELA_LANE_SERVED) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a lane needs a pool, a name and a valid kind");
        return NULL;
    }
    size_t name_size = strlen(desc->name) + 1;
    user_lane *self = vela_allocate_zeroed(&jobs->allocator, 1, sizeof *self + name_size);
    if (!self) {
        vela_fail_memory(error);
        return NULL;
    }
    memcpy(self->name, desc->name, name_size);
    self->lane =
        (vela_lane){.jobs = jobs, .desc = {self->name, desc->kind}, .thread = uv_thread_self()};
    uv_cond_init(&self->alarm);
    if (start(self, error))
        return &self->lane;
    free_lane(self);
    return NULL;
}

static void say_farewell(vela_jobs *jobs, vela_work *work)
{
    farewell *last = VELA_CONTAINER(work, farewell, work);
    last->lane->ended = true;
    last->said = true;
    vela_wake_waiters(jobs);
}

static vela_progress poll_farewell(void *user)
{
    const farewell *last = user;
    return last->said ? VELA_PROGRESS_FINISHED : VELA_PROGRESS_NONE;
}

void vela_lane_destroy(vela_lane *lane)
{
    if (!lane || lane->owned_by_pool || vela_lane_is_current(lane))
        return;
    vela_jobs *jobs = lane->jobs;
    vela_work_group group = {0};
    farewell last = {.work = {.group = &group, .run = say_farewell},
                     .lane = VELA_CONTAINER(lane, user_lane, lane)};
    uv_mutex_lock(&jobs->lock);
    if (lane->desc.kind == VELA_LANE_SERVED && !lane->depth)
        lane->thread = uv_thread_self(); /* The thread that made it may be gone. */
    vela_work_push(jobs, &last.work, lane);
    uv_mutex_unlock(&jobs->lock);

    vela_wait(jobs, &group, poll_farewell, &last);

    uv_mutex_lock(&jobs->lock);
    vela_list_remove(&jobs->lanes, &lane->link);
    uv_mutex_unlock(&jobs->lock);
    if (lane->desc.kind == VELA_LANE_THREAD)
        uv_thread_join(&lane->thread);
    free_lane(last.lane);
}

const vela_lane_desc *vela_lane_describe(const vela_lane *lane)
{
    return &lane->desc;
}

/* The lane at `position` among those that are called `name`, or among all if that is NULL. */
static vela_lane *search(vela_jobs *jobs, const char *name, uint32_t position)
{
    vela_lane *found = NULL;
    uv_mutex_lock(&jobs->lock);
    for (vela_link *link = jobs->lanes.first; link && !found; link = link->next) {
        vela_lane *lane = VELA_CONTAINER(link, vela_lane, link);
        if ((!name || strcmp(name, lane->desc.name) == 0) && position-- == 0)
            found = lane;
    }
    uv_mutex_unlock(&jobs->lock);
    return found;
}

vela_lane *vela_lane_at(vela_jobs *jobs, uint32_t position)
{
    return search(jobs, NULL, position);
}

vela_lane *vela_lane_find(vela_jobs *jobs, const char *name)
{
    return name ? search(jobs, name, 0) : NULL;
}

bool vela_lane_is_current(vela_lane *lane)
{
    uv_mutex_lock(&lane->jobs->lock);
    bool current = lane->depth && vela_is_this_thread(lane->thread);
    uv_mutex_unlock(&lane->jobs->lock);
    return current;
}

bool vela_lane_serve(vela_lane *lane, double seconds, vela_error *error)
{
    vela_jobs *jobs = lane->jobs;
    uint64_t start_time = uv_hrtime();
    uv_mutex_lock(&jobs->lock);
    const char *fault = lane->desc.kind != VELA_LANE_SERVED  ? "is not a VELA_LANE_SERVED"
                        : !vela_is_this_thread(lane->thread) ? "belongs to another thread"
                        : lane->depth                        ? "is being served already"
                                                             : NULL;
    for (vela_work *work; !fault && (work = vela_queue_first(&lane->queue));) {
        vela_work_run(jobs, work);
        if ((double)(uv_hrtime() - start_time) >= seconds * 1e9)
            break;
    }
    uv_mutex_unlock(&jobs->lock);
    return !fault || vela_fail(error, VELA_ERROR_ARGUMENT, "lane '%s' %s", lane->desc.name, fault);
}
