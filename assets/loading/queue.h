/* Imports that wait for a thread: the only part of loading that threads share.
 *
 * The pool is sent runners rather than imports, so that an import can be reordered, withdrawn or
 * taken by a thread that needs it up to the moment that it starts. All functions are for the thread
 * that has the vela_assets, but vela_import_queue_help. */
#ifndef VELA_ASSETS_LOADING_QUEUE_H
#define VELA_ASSETS_LOADING_QUEUE_H

#include "assets/importer.h"

#include <uv.h>
#include <vela/async.h>

typedef enum vela_import_phase {
    VELA_IMPORT_QUEUED,
    VELA_IMPORT_RUNNING,
    VELA_IMPORT_OVER, /* No other thread will touch it again. */
} vela_import_phase;

typedef struct vela_queued_import {
    vela_import import;
    int priority;
    uint64_t turn; /* Among equal priorities, the lowest goes first. */
    uint32_t place;
    _Atomic vela_import_phase phase;
} vela_queued_import;

typedef struct vela_import_queue {
    vela_allocator allocator;
    vela_jobs *jobs;
    vela_scope *scope;   /* NULL until a runner is needed. */
    atomic_bool stirred; /* Set whenever an import comes to be over. */

    uv_mutex_t lock; /* Of the rest, and of what is queued. Never held while calling the pool. */
    uv_cond_t over;
    VELA_ARRAY(vela_queued_import *) heap;
    uint32_t runners;
} vela_import_queue;

void vela_import_queue_open(vela_import_queue *queue, vela_allocator allocator, vela_jobs *jobs);
/* Waits for the imports that are running. */
void vela_import_queue_close(vela_import_queue *queue);

/* False if memory is short. */
bool vela_import_queue_push(vela_import_queue *queue, vela_queued_import *entry);
void vela_import_queue_reorder(vela_import_queue *queue, vela_queued_import *entry, int priority);
/* An import that has not begun is over at once; one that has is asked to stop. */
void vela_import_queue_cancel(vela_import_queue *queue, vela_queued_import *entry);

/* Puts workers on what is queued. False if there is work and no worker is on it. */
bool vela_import_queue_dispatch(vela_import_queue *queue);
/* Runs the most urgent import on this thread. False if there is none. */
bool vela_import_queue_run_next(vela_import_queue *queue);
/* Runs this import on the calling thread, which may be any, unless it has begun. */
void vela_import_queue_help(vela_import_queue *queue, vela_queued_import *entry);
/* Sleeps until an import that has begun is over. */
void vela_import_queue_wait(vela_import_queue *queue, const vela_queued_import *entry);

#endif
