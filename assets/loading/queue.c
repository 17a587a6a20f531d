#include "assets/loading/queue.h"

void vela_import_queue_open(vela_import_queue *queue, vela_allocator allocator, vela_jobs *jobs)
{
    *queue = (vela_import_queue){.allocator = allocator, .jobs = jobs};
    uv_mutex_init(&queue->lock);
    uv_cond_init(&queue->over);
}

void vela_import_queue_close(vela_import_queue *queue)
{
    vela_scope_close(queue->scope, NULL);
    vela_array_free(&queue->allocator, &queue->heap);
    uv_cond_destroy(&queue->over);
    uv_mutex_destroy(&queue->lock);
}

static bool goes_before(const vela_queued_import *a, const vela_queued_import *b)
{
    return a->priority != b->priority ? a->priority > b->priority : a->turn < b->turn;
}

static void put(vela_import_queue *queue, uint32_t place, vela_queued_import *entry)
{
    queue->heap.items[place] = entry;
    entry->place = place;
}

/* Fills the hole at `place` with `entry`, moving it up or down the heap to where it belongs. */
static void sift(vela_import_queue *queue, uint32_t place, vela_queued_import *entry)
{
    vela_queued_import **heap = queue->heap.items;
    for (; place && goes_before(entry, heap[(place - 1) / 2]); place = (place - 1) / 2)
        put(queue, place, heap[(place - 1) / 2]);
    for (uint32_t child; (child = 2 * place + 1) < queue->heap.count; place = child) {
        child += child + 1 < queue->heap.count && goes_before(heap[child + 1], heap[child]);
        if (!goes_before(heap[child], entry))
            break;
        put(queue, place, heap[child]);
    }
    put(queue, place, entry);
}

/* Takes `entry` if it is still queued, or the most urgent one if it is NULL. */
static vela_queued_import *claim(vela_import_queue *queue, vela_queued_import *entry)
{
    uv_mutex_lock(&queue->lock);
    if (!entry && queue->heap.count)
        entry = queue->heap.items[0];
    bool queued = entry && entry->phase == VELA_IMPORT_QUEUED;
    if (queued) {
        entry->phase = VELA_IMPORT_RUNNING;
        vela_queued_import *last = queue->heap.items[--queue->heap.count];
        if (last != entry)
            sift(queue, entry->place, last);
    }
    uv_mutex_unlock(&queue->lock);
    return queued ? entry : NULL;
}

static bool run_claimed(vela_import_queue *queue, vela_queued_import *entry)
{
    if (!entry)
        return false;
    if (!entry->import.cancelled)
        vela_import_run(&entry->import);
    uv_mutex_lock(&queue->lock);
    entry->phase = VELA_IMPORT_OVER;
    queue->stirred = true;
    uv_cond_signal(&queue->over);
    uv_mutex_unlock(&queue->lock);
    return true;
}

bool vela_import_queue_push(vela_import_queue *queue, vela_queued_import *entry)
{
    uv_mutex_lock(&queue->lock);
    bool ok = vela_array_push(&queue->allocator, &queue->heap, entry);
    if (ok)
        sift(queue, queue->heap.count - 1, entry);
    uv_mutex_unlock(&queue->lock);
    return ok;
}

void vela_import_queue_reorder(vela_import_queue *queue, vela_queued_import *entry, int priority)
{
    uv_mutex_lock(&queue->lock);
    entry->priority = priority;
    if (entry->phase == VELA_IMPORT_QUEUED)
        sift(queue, entry->place, entry);
    uv_mutex_unlock(&queue->lock);
}

void vela_import_queue_cancel(vela_import_queue *queue, vela_queued_import *entry)
{
    entry->import.cancelled = true;
    queue->stirred = true;
    vela_import_queue_help(queue, entry);
}

bool vela_import_queue_run_next(vela_import_queue *queue)
{
    return run_claimed(queue, claim(queue, NULL));
}

void vela_import_queue_help(vela_import_queue *queue, vela_queued_import *entry)
{
    run_claimed(queue, claim(queue, entry));
}

void vela_import_queue_wait(vela_import_queue *queue, const vela_queued_import *entry)
{
    uv_mutex_lock(&queue->lock);
    while (entry->phase != VELA_IMPORT_OVER)
        uv_cond_wait(&queue->over, &queue->lock);
    uv_mutex_unlock(&queue->lock);
}

static bool run_step(void *queue, vela_error *error)
{
    (void)error;
    vela_import_queue_run_next(queue);
    return true;
}

static bool retire_if_idle(void *user)
{
    vela_import_queue *queue = user;
    uv_mutex_lock(&queue->lock);
    bool idle = !queue->heap.count;
    queue->runners -= idle;
    uv_mutex_unlock(&queue->lock);
    return idle;
}

/* A runner goes back to the pool after each import, so that a frame's work comes first. */
static bool start_runner(vela_import_queue *queue)
{
    if (!queue->scope && (queue->scope = vela_scope_open(queue->jobs, NULL)))
        vela_scope_set_priority(queue->scope, VELA_PRIORITY_LOW);
    vela_job runner =
        VELA_REPEAT_UNTIL(retire_if_idle, queue, vela_job_call("import", run_step, queue));
    return queue->scope && vela_scope_start(queue->scope, runner, NULL);
}

bool vela_import_queue_dispatch(vela_import_queue *queue)
{
    uint32_t workers = vela_jobs_worker_count(queue->jobs);
    uv_mutex_lock(&queue->lock);
    for (uint32_t more = VELA_MIN(queue->heap.count, workers - queue->runners); more; more--) {
        queue->runners++;
        uv_mutex_unlock(&queue->lock);
        bool started = start_runner(queue);
        uv_mutex_lock(&queue->lock);
        queue->runners -= !started;
    }
    bool served = queue->runners || !queue->heap.count;
    uv_mutex_unlock(&queue->lock);
    return served;
}
