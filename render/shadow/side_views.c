#include "render/shadow/side_views.h"

#include <string.h>

void vela_side_views_clear(vela_side_views *side)
{
    side->views.count = side->instances.count = side->commands.count = side->calls.count = 0;
    side->triangle_count = side->object_count = 0;
    memset(side->sources, 0, sizeof side->sources);
}

/* Adds what the queues hold to the lists. */
static bool keep(vela_side_views *side, vela_side_view *view, const vela_side_work *work)
{
    const vela_queues *queues = work->queues;
    const vela_allocator *allocator = &queues->allocator;
    uint32_t instances = work->visible->instances.count, commands = queues->commands.count;
    if (!commands)
        return true;
    if (!vela_array_reserve(allocator, &side->instances,
                            (size_t)side->instances.count + instances) ||
        !vela_array_reserve(allocator, &side->commands, (size_t)side->commands.count + commands) ||
        !vela_array_reserve(allocator, &side->calls, (size_t)side->calls.count + commands))
        return false;

    side->triangle_count += queues->statistics.triangles;
    for (uint32_t leaf = 0; leaf < queues->by_number.count; leaf++) {
        const vela_queue *queue =
            vela_component_get(queues->graph, queues->by_number.items[leaf], queues->leaf);
        side->object_count += queue->object_count;
        for (uint32_t i = 0; i < queue->calls.count; i++) {
            vela_draw_call *call = &side->calls.items[side->calls.count++];
            *call = queue->calls.items[i];
            call->first_command += side->commands.count;
        }
    }
    for (uint32_t i = 0; i < commands; i++) {
        vela_draw_command *command = &side->commands.items[side->commands.count++];
        *command = queues->commands.items[i];
        command->first_instance += side->instances.count;
    }
    memcpy(side->instances.items + side->instances.count, work->visible->instances.items,
           instances * sizeof *side->instances.items);
    side->instances.count += instances;
    view->calls.count = side->calls.count - view->calls.first;
    return true;
}

static bool shortlist_within(vela_side_views *side, vela_box box, const vela_side_work *work,
                             vela_error *error)
{
    vela_frustum sides = {{{1, 0, 0, -box.min.x},
                           {0, 1, 0, -box.min.y},
                           {0, 0, 1, -box.min.z},
                           {-1, 0, 0, box.max.x},
                           {0, -1, 0, box.max.y},
                           {0, 0, -1, box.max.z}}};
    vela_sight sight = {&sides, .layers = work->camera->layers, .gauge = &work->camera->gauge};
    return vela_visible_find(work->visible, work->objects, sight, work->jobs, error) &&
           vela_shortlist_fill(&side->shortlist, work->visible, work->objects, error);
}

bool vela_side_views_fill(vela_side_views *side, vela_pass_source source, vela_vertex top,
                          const vela_side_work *work, vela_error *error)
{
    vela_side_view *first = side->views.items + side->sources[source].first;
    vela_side_view *end = first + side->sources[source].count;
    vela_box bounds = vela_box_empty();
    for (const vela_side_view *view = first; view < end; view++)
        bounds = vela_box_union(bounds, view->bounds);
    bool bounded = work->culls && !vela_box_is_empty(bounds);
    if ((bounded && !shortlist_within(side, bounds, work, error)) ||
        !vela_queues_prepare(work->queues, work->visible, work->objects, error))
        return false;

    for (vela_side_view *view = first; view < end; view++) {
        vela_sight sight = {work->culls ? &view->frustum : NULL, work->culls ? &view->hull : NULL,
                            work->camera->layers, &work->camera->gauge};
        sight.sieve = work->culls && source == VELA_FROM_SUN ? &view->sieve : NULL;
        if (bounded)
            vela_shortlist_find(&side->shortlist, work->visible, work->objects, sight);
        else if (!vela_visible_find(work->visible, work->objects, sight, work->jobs, error))
            return false;
        vela_queues_fill_branch(work->queues, top, work->visible, work->objects, view->back);
        view->calls = (vela_range){side->calls.count};
        if (!keep(side, view, work))
            return vela_fail_memory(error);
    }
    return true;
}

void vela_side_views_free(const vela_allocator *allocator, vela_side_views *side)
{
    vela_shortlist_free(allocator, &side->shortlist);
    vela_page_survey_free(allocator, &side->survey);
    vela_array_free(allocator, &side->views);
    vela_array_free(allocator, &side->instances);
    vela_array_free(allocator, &side->commands);
    vela_array_free(allocator, &side->calls);
}
