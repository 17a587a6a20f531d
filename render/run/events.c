#include "render/renderer.h"

static vela_listener subscribe(vela_renderer *renderer, vela_subscription subscription,
                               vela_error *error)
{
    vela_events *events = &renderer->events;
    subscription.id = events->last_id + 1;
    if (!subscription.handler || subscription.kind > VELA_FRAME_END)
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a listener needs a handler and a known event");
    else if (!vela_array_push(&renderer->allocator, &events->subscriptions, subscription))
        vela_fail_memory(error);
    else
        return (vela_listener){++events->last_id};
    return (vela_listener){0};
}

vela_listener vela_renderer_on(vela_renderer *renderer, vela_render_event_kind kind,
                               vela_render_handler *handler, void *user, vela_error *error)
{
    return subscribe(renderer, (vela_subscription){0, kind, handler, user}, error);
}

vela_listener vela_renderer_once(vela_renderer *renderer, vela_render_event_kind kind,
                                 vela_render_handler *handler, void *user, vela_error *error)
{
    return subscribe(renderer, (vela_subscription){0, kind, handler, user, true}, error);
}

static uint32_t first_from(const vela_events *events, uint64_t id)
{
    uint32_t position = 0;
    while (position < events->subscriptions.count && events->subscriptions.items[position].id < id)
        position++;
    return position;
}

bool vela_renderer_off(vela_renderer *renderer, vela_listener listener)
{
    vela_events *events = &renderer->events;
    uint32_t position = first_from(events, listener.id);
    if (position == events->subscriptions.count ||
        events->subscriptions.items[position].id != listener.id)
        return false;
    vela_array_remove(&events->subscriptions, position);
    return true;
}

/* A handler may add and remove any, so the place is found again by id after each. */
void vela_events_send(vela_events *events, const vela_render_event *event)
{
    uint64_t newest = events->last_id;
    for (uint32_t position = 0; position < events->subscriptions.count;) {
        vela_subscription heard = events->subscriptions.items[position++];
        if (heard.kind != event->kind || heard.id > newest)
            continue;
        if (heard.once)
            vela_array_remove(&events->subscriptions, position - 1);
        heard.handler(event, heard.user);
        position = first_from(events, heard.id + 1);
    }
}
