/* The executor graph: lanes, devices and their queues as a tree, with links between them. It knows
 * nothing of OpenGL, and is told what devices there are. */
#ifndef VELA_RENDER_EXECUTORS_H
#define VELA_RENDER_EXECUTORS_H

#include <vela/executor.h>
#include <vela/lane.h>

#include "base/memory.h"

/* What a driver says of a device. */
typedef struct vela_device_facts {
    char name[128];
    bool software;
    uint32_t samples;
    uint64_t memory; /* Bytes of its own, or zero if it does not say. */
    void *handle;    /* EGL's, or NULL. */
} vela_device_facts;

typedef struct vela_device {
    vela_device_facts facts;
    vela_tier tier;
} vela_device;

typedef struct vela_tier_settings {
    uint32_t samples;
    uint64_t upload_budget;
} vela_tier_settings;

typedef enum vela_executor_link {
    VELA_LINK_TRANSFER, /* Between the processor and a queue. It carries the bytes for one frame. */
    VELA_LINK_SYNC,     /* From a queue to the lane that feeds it and waits on its fences. */
} vela_executor_link;

typedef struct vela_executors {
    vela_allocator allocator;
    vela_graph *graph;
    vela_component processor_kind, lane_kind, device_kind, queue_kind;
    vela_vertex processor, main_queue;
} vela_executors;

/* Makes /cpu, and /gpu0 for the device that draws. `executors` is freed even if this fails. */
bool vela_executors_start(vela_executors *executors, const vela_device_facts *drawing,
                          vela_allocator allocator, vela_error *error);
void vela_executors_free(vela_executors *executors);

vela_tier vela_tier_of(const vela_device_facts *facts);
const vela_tier_settings *vela_tier_settings_of(vela_tier tier);

/* The device that a queue belongs to. */
const vela_device *vela_executors_device(const vela_executors *executors, vela_vertex queue);
/* Also gives each of the device's queues the tier's upload budget. */
void vela_executors_set_tier(vela_executors *executors, vela_vertex device, vela_tier tier);
/* On the link from the processor to a queue. It may be written. */
uint64_t *vela_executors_upload_budget(const vela_executors *executors, vela_vertex queue);

#endif
