/* Executors: the hardware that a renderer works with, as a tree with paths.
 *
 *     /cpu                 the pool; below it, each lane by its name
 *     /gpu0                the device that draws; /gpu1 and so on are the others that EGL finds
 *     /gpu0/main           the queue of the renderer's own context
 *     /gpu0/background     a second context, with a thread of its own; each device has one
 *
 * Like the rest of a renderer, all this is for the thread with its context, between frames. */
#ifndef VELA_EXECUTOR_H
#define VELA_EXECUTOR_H

#include <vela/render.h>

VELA_BEGIN_DECLARATIONS

/* How much a device is asked to do. It picks a pipeline's settings, and the upload budget. */
typedef enum vela_tier {
    VELA_TIER_LOW,
    VELA_TIER_MEDIUM,
    VELA_TIER_HIGH,
    VELA_TIER_COUNT,
} vela_tier;

/* "low", "medium" or "high"; NULL for any other value. Any thread. */
const char *vela_tier_name(vela_tier tier);

/* Of the device that draws. */
vela_tier vela_renderer_tier(const vela_renderer *renderer);
/* From the next frame on. It also sets the upload budget to the tier's. Fails on an unknown tier.
 */
bool vela_renderer_set_tier(vela_renderer *renderer, vela_tier tier, vela_error *error);

VELA_END_DECLARATIONS

#endif
