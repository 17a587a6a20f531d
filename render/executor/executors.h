/* The executor graph: lanes, devices and their queues as a tree, with links between them. It knows
 * nothing of OpenGL, and is told what devices there are. */
#ifndef VELA_RENDER_EXECUTORS_H
#define VELA_RENDER_EXECUTORS_H

#include <vela/lane.h>

#include "base/memory.h"
#include "render/executor/file.h"

/* The value of a device. */
typedef struct vela_device_facts {
    vela_device device; /* First, as users see only this. */
    uint32_t samples;
    bool debugging;
    void *handle; /* EGL's. NULL while it is not known, and then no context can be made. */
} vela_device_facts;

/* The value of a lane. */
typedef struct vela_lane_place {
    bool for_queues;
    vela_lane *started; /* A lane for queues has no thread until it has work. */
    vela_lane_kind kind;
} vela_lane_place;

typedef struct vela_tier_settings {
    uint32_t samples;
    uint64_t upload_budget;
} vela_tier_settings;

typedef struct vela_executors {
    vela_jobs *jobs; /* May be NULL. */
    vela_graph *graph;
    vela_component processor_kind, lane_kind, device_kind, queue_kind;
    vela_vertex processor, caller, main_queue;
    /* What the game has set: VELA_TIER_COUNT and zero until it does. */
    vela_tier chosen_tier;
    uint64_t chosen_budget;
} vela_executors;

/* Makes /cpu, and /gpu0 for the device that draws. `executors` is freed even if this fails. */
bool vela_executors_start(vela_executors *executors, const vela_device_facts *drawing,
                          vela_jobs *jobs, vela_allocator allocator, vela_error *error);
/* Waits for the work on its lanes. */
void vela_executors_free(vela_executors *executors);

/* Adds a device, unless it is known, or is the one that draws. It has no queues until configured.
 */
bool vela_executors_add_device(vela_executors *executors, const vela_device_facts *facts,
                               vela_error *error);
/* Works out tiers and the budget from the facts, a file, which may be NULL, and what was chosen. */
void vela_executors_settle(vela_executors *executors, const vela_executor_file *file);
/* Does that, and makes the queues afresh. Work on those that go runs to its end. */
bool vela_executors_configure(vela_executors *executors, const vela_executor_file *file,
                              vela_error *error);
/* Lists the lanes that the pool has now. */
bool vela_executors_follow_pool(vela_executors *executors, vela_error *error);

const vela_tier_settings *vela_tier_settings_of(vela_tier tier);
/* The device that a queue belongs to. */
const vela_device_facts *vela_executors_device(const vela_executors *executors, vela_vertex queue);
/* What the link from the processor to the main queue may carry in one frame. */
uint64_t vela_executors_upload_budget(const vela_executors *executors);

/* The queue at `path` or, if that is NULL, the best, for work that is to run beside the frames. */
vela_vertex vela_executors_place(const vela_executors *executors, const char *path,
                                 vela_error *error);
/* The lane that feeds such a queue. It lasts as long as `executors`. */
vela_lane *vela_executors_lane(vela_executors *executors, vela_vertex queue, vela_error *error);

#endif
