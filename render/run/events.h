/* Those who listen to a renderer's frames and cameras. */
#ifndef VELA_RENDER_EVENTS_H
#define VELA_RENDER_EVENTS_H

#include <vela/pipeline.h>

#include "base/containers/array.h"

typedef struct vela_subscription {
    uint64_t id;
    vela_render_event_kind kind;
    vela_render_handler *handler;
    void *user;
    bool once;
} vela_subscription;

/* A zeroed one is empty. */
typedef struct vela_events {
    VELA_ARRAY(vela_subscription) subscriptions; /* By rising id. */
    uint64_t last_id;
} vela_events;

void vela_events_send(vela_events *events, const vela_render_event *event);

#endif
