#include "render/cull/menu.h"

/* Each entry takes a thread and room for a command in every view, so only so many instances are
 * split into clusters. The rest are drawn whole. */
enum {
    CLUSTER_ENTRIES_OF_BATCH = 1 << 14,
    CLUSTER_ENTRIES = 1 << 18,
    MOST_SPLIT_INSTANCES = 64,
};

typedef struct writing {
    vela_menu *menu;
    const vela_catalog *catalog;
    const vela_roster *roster;
    vela_queues *queues;
    uint32_t cluster_entries;
} writing;

/* A game's effect may put its vertices, or its depth, anywhere. */
static bool keeps_its_shape(const writing *w, const vela_draw_state *state)
{
    return !vela_shading_effect(w->catalog->shading, state->effect)->name.asset.id;
}

static uint32_t rules_of(const writing *w, const vela_batch *batch)
{
    const vela_draw_state *state = &batch->key.state;
    return (keeps_its_shape(w, state) && vela_state_is_solid(state) ? VELA_RULE_OCCLUDED : 0) |
           (state->topology == VELA_TRIANGLES ? VELA_RULE_TRIANGLES : 0) |
           (batch->key.mesh ? 0 : VELA_RULE_MEMBERS) |
           (state->raster.cull == VELA_CULL_BACK ? VELA_RULE_FRONT_ONLY : 0);
}

static vela_level level_of(const vela_batch *batch, uint32_t level)
{
    vela_level found = batch->level_count
                           ? batch->levels[level]
                           : (vela_level){batch->part.first_index, batch->part.index_count};
    return batch->part.index_count ? found : (vela_level){.error = found.error};
}

/* A batch always has room for one instance, whose entries take less than its clusters do. */
static uint32_t split_instances(writing *w, const vela_batch *batch, uint32_t seats)
{
    const vela_draw_state *state = &batch->key.state;
    uint32_t clusters = batch->cluster_count;
    if (!clusters || !level_of(batch, 0).index_count || !keeps_its_shape(w, state) ||
        state->features & (VELA_FEATURE_SKINNED | VELA_FEATURE_MORPHED))
        return 0;
    uint32_t room = w->cluster_entries < CLUSTER_ENTRIES ? CLUSTER_ENTRIES_OF_BATCH / clusters : 0;
    uint32_t count = VELA_MIN(VELA_MIN(seats, MOST_SPLIT_INSTANCES), VELA_MAX(room, 1));
    w->cluster_entries += count * clusters;
    return count;
}

static bool describe_batch(writing *w, uint32_t number)
{
    vela_menu *menu = w->menu;
    const vela_batch *batch = vela_catalog_batch(w->catalog, number);
    uint32_t seats = w->roster->sections.items[number].capacity, rules = rules_of(w, batch);
    vela_batch_rules *described = &menu->batches.items[number];
    *described = (vela_batch_rules){VELA_MAX(batch->level_count, 1), rules,
                                    split_instances(w, batch, seats), menu->clusters.count};
    described->rules |= described->split_instances == seats ? VELA_RULE_SINGLY : 0;
    for (uint32_t i = 0; i < described->level_count; i++) {
        described->errors[i] = level_of(batch, i).error;
        described->triangles[i] = level_of(batch, i).index_count / 3;
    }
    menu->kind_count = VELA_MAX(menu->kind_count, 2 * described->level_count);
    for (uint32_t i = 0; described->split_instances && i < batch->cluster_count; i++)
        if (!vela_array_push(&w->catalog->allocator, &menu->clusters, batch->clusters[i]))
            return false;
    return true;
}

static bool add_spans(writing *w, uint32_t bucket)
{
    vela_menu *menu = w->menu;
    const vela_batch *batch = vela_catalog_batch(w->catalog, bucket / 2);
    const vela_section *section = &w->roster->sections.items[bucket / 2];
    const vela_batch_rules *described = &menu->batches.items[bucket / 2];
    vela_draw_call *call = &menu->calls.items[menu->calls.count - 1];
    for (uint32_t i = 0; i < described->level_count; i++) {
        vela_level level = level_of(batch, i);
        vela_menu_span span = {.first_entry = menu->entry_count,
                               .rules = described->rules,
                               .call = menu->calls.count - 1,
                               .call_first_entry = call->first_command,
                               .first_seat = section->first,
                               .end_seat = section->first + section->capacity,
                               .kind = 2 * i + (bucket & 1),
                               .first_index = level.first_index,
                               .index_count = level.index_count,
                               .first_vertex = batch->part.first_vertex,
                               .first_cluster = described->first_cluster,
                               .cluster_count = batch->cluster_count,
                               .split_instances = i ? 0 : described->split_instances};
        if (!vela_array_push(&w->catalog->allocator, &menu->spans, span))
            return false;
        menu->entry_count += span.rules & VELA_RULE_MEMBERS
                                 ? section->capacity
                                 : span.split_instances * span.cluster_count + 1;
    }
    call->command_count = menu->entry_count - call->first_command;
    return true;
}

static bool add_bucket(writing *w, vela_queue *queue, uint32_t bucket)
{
    vela_menu *menu = w->menu;
    const vela_draw_state *state = &vela_catalog_batch(w->catalog, bucket / 2)->key.state;
    if (!queue->built.count ||
        !vela_call_serves(&menu->calls.items[menu->calls.count - 1], state, bucket & 1)) {
        vela_draw_call call = {state, bucket & 1, menu->entry_count, .queue = queue,
                               .counter = menu->calls.count + 1};
        if (!vela_array_push(&w->catalog->allocator, &menu->calls, call))
            return false;
        queue->built.count++;
    }
    return add_spans(w, bucket);
}

/* By the keys that the CPU sorts with, so that the two draw in one order. */
static bool add_queue(writing *w, vela_queue *queue)
{
    vela_menu *menu = w->menu;
    uint32_t count = 0;
    for (uint32_t number = 0; number < w->roster->sections.count; number++) {
        const vela_section *section = &w->roster->sections.items[number];
        if (!section->capacity || vela_catalog_batch(w->catalog, number)->queue != queue->number)
            continue;
        const vela_batch *batch = vela_catalog_batch(w->catalog, number);
        if (!describe_batch(w, number))
            return false;
        for (uint32_t mirrored = 0; mirrored <= section->mirrored; mirrored++)
            menu->keys.items[count++] =
                (vela_sort_item){batch->sort_key << 1 | mirrored, 2 * number + mirrored};
    }
    vela_sort(menu->keys.items, menu->keys.items + count, count);
    queue->built = (vela_range){menu->calls.count};
    for (uint32_t i = 0; i < count; i++)
        if (!add_bucket(w, queue, (uint32_t)menu->keys.items[i].payload))
            return false;
    return true;
}

static bool write_menu(writing *w)
{
    const vela_allocator *allocator = &w->catalog->allocator;
    vela_menu *menu = w->menu;
    size_t batch_count = w->roster->sections.count;
    menu->spans.count = menu->clusters.count = menu->calls.count = 0;
    menu->entry_count = menu->kind_count = 0;
    if (!vela_array_reserve(allocator, &menu->calls, 1) ||
        !vela_array_reserve(allocator, &menu->batches, batch_count) ||
        !vela_array_reserve(allocator, &menu->keys, 4 * batch_count))
        return false;
    menu->batches.count = (uint32_t)batch_count;
    memset(menu->batches.items, 0, batch_count * sizeof *menu->batches.items);
    for (uint32_t number = 0; number < w->queues->by_number.count; number++)
        if (!add_queue(w, vela_queues_at(w->queues, number)))
            return false;
    for (uint32_t i = 0; i < menu->spans.count; i++) {
        vela_menu_span *span = &menu->spans.items[i];
        span->call_end_entry = span->call_first_entry + menu->calls.items[span->call].command_count;
    }
    return true;
}

bool vela_menu_follow(vela_menu *menu, const vela_objects *objects, vela_queues *queues,
                      vela_error *error)
{
    const vela_roster *roster = &objects->roster;
    queues->built = NULL;
    if (menu->roster_revision != roster->revision || menu->queues_revision != queues->revision) {
        if (!write_menu(&(writing){menu, objects->catalog, roster, queues}))
            return vela_fail_memory(error);
        menu->roster_revision = roster->revision;
        menu->queues_revision = queues->revision;
        menu->revision++;
    }
    queues->built = menu->calls.items;
    return true;
}

void vela_menu_free(const vela_allocator *allocator, vela_menu *menu)
{
    vela_array_free(allocator, &menu->batches);
    vela_array_free(allocator, &menu->spans);
    vela_array_free(allocator, &menu->clusters);
    vela_array_free(allocator, &menu->calls);
    vela_array_free(allocator, &menu->keys);
}
