#include "render/cull/menu.h"

/* Each entry takes a thread and room for a command in every view, so only so many instances are
 * split into clusters. The rest are drawn whole. */
enum {
    CLUSTER_ENTRIES_OF_BATCH = 1 << 14,
    CLUSTER_ENTRIES = 1 << 18,
    MOST_SPLIT_INSTANCES = 64,
};

enum {
    LOOK_AHEAD = 8
};

typedef struct writing {
    vela_menu *menu;
    const vela_catalog *catalog;
    const vela_roster *roster;
    vela_queues *queues;
    uint32_t cluster_entries, last_effect;
    bool last_sets_depth;
} writing;

static bool sets_its_own_depth(writing *w, uint32_t effect)
{
    if (w->last_effect != effect)
        w->last_sets_depth = vela_program_mentions(
            &vela_shading_effect(w->catalog->shading, effect)->current.program, "gl_FragDepth");
    w->last_effect = effect;
    return w->last_sets_depth;
}

static uint32_t rules_of(writing *w, const vela_batch *batch)
{
    const vela_draw_state *state = &batch->key.state;
    bool rigid = vela_state_keeps_shape(w->catalog, state);
    bool occluded = vela_state_is_solid(state) && (rigid || !sets_its_own_depth(w, state->effect));
    return (occluded ? VELA_RULE_OCCLUDED : 0) | (rigid ? 0 : VELA_RULE_IF_BOUNDED) |
           (state->topology == VELA_TRIANGLES ? VELA_RULE_TRIANGLES : 0) |
           (batch->key.mesh ? 0 : VELA_RULE_MEMBERS) |
           (state->raster.cull == VELA_CULL_BACK ? VELA_RULE_FRONT_ONLY : 0);
}

static vela_level level_of(const vela_batch *batch, uint32_t level)
{
    vela_level found = vela_batch_level(batch, level);
    return batch->part.index_count ? found : (vela_level){.error = found.error};
}

/* A batch always has room for one instance, whose entries take less than its clusters do. */
static uint32_t split_instances(writing *w, const vela_batch *batch, uint32_t seats)
{
    const vela_draw_state *state = &batch->key.state;
    uint32_t clusters = batch->cluster_count;
    if (!clusters || !level_of(batch, 0).index_count ||
        !vela_state_keeps_shape(w->catalog, state) ||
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
    *described =
        (vela_batch_rules){VELA_MAX(batch->level_count, 1), rules, split_instances(w, batch, seats),
                           menu->clusters.count, batch->aliased_count};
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

static bool depth_follows_shape(const writing *w, const vela_draw_state *state)
{
    return vela_state_keeps_shape(w->catalog, state) && !(state->features & VELA_FEATURE_MASK);
}

static bool add_spans(writing *w, uint32_t bucket)
{
    vela_menu *menu = w->menu;
    const vela_batch *batch = vela_catalog_batch(w->catalog, bucket / 2);
    const vela_section *section = &w->roster->sections.items[bucket / 2];
    const vela_batch_rules *described = &menu->batches.items[bucket / 2];
    bool shaped = depth_follows_shape(w, &batch->key.state);
    for (uint32_t i = 0; i < described->level_count; i++) {
        vela_level level = level_of(batch, i);
        vela_menu_span span = {.first_entry = menu->entry_count,
                               .rules = described->rules,
                               .first_seat = section->first,
                               .end_seat = section->first + section->capacity,
                               .kind = 2 * i + (bucket & 1),
                               .first_indices = {level.first_index, shaped ? level.first_shape_index
                                                                           : level.first_index},
                               .index_count = level.index_count,
                               .first_vertex = level.first_vertex,
                               .first_cluster = described->first_cluster,
                               .cluster_count = batch->cluster_count,
                               .split_instances = i ? 0 : described->split_instances};
        if (!vela_array_push(&w->catalog->allocator, &menu->spans, span))
            return false;
        menu->entry_count += span.rules & VELA_RULE_MEMBERS
                                 ? section->capacity
                                 : span.split_instances * span.cluster_count + 1;
    }
    return true;
}

static bool has_same_depth(const writing *w, const vela_draw_state *a, const vela_draw_state *b)
{
    return depth_follows_shape(w, a) && a->effect == b->effect && a->features == b->features &&
           a->channels == b->channels && a->topology == b->topology &&
           !memcmp(&a->raster, &b->raster, sizeof a->raster);
}

static vela_draw_call *last_call(const vela_menu *menu, vela_grouping grouping)
{
    return &menu->calls[grouping].items[menu->calls[grouping].count - 1];
}

static bool add_call(writing *w, vela_grouping grouping, vela_draw_call call)
{
    call.counter = w->menu->calls[grouping].count + 1;
    return vela_array_push(&w->catalog->allocator, &w->menu->calls[grouping], call);
}

static bool add_bucket(writing *w, vela_queue *queue, uint32_t bucket)
{
    vela_menu *menu = w->menu;
    vela_draw_call call = {&vela_catalog_batch(w->catalog, bucket / 2)->key.state, bucket & 1,
                           menu->entry_count, .queue = queue};
    const vela_draw_call *last = queue->built.count ? last_call(menu, VELA_BY_STATE) : NULL;
    if (!last || !vela_call_serves(last, call.state, call.mirrored)) {
        bool joins =
            last && last->mirrored == call.mirrored && has_same_depth(w, last->state, call.state);
        if (!add_call(w, VELA_BY_STATE, call) || !(joins || add_call(w, VELA_BY_DEPTH, call)))
            return false;
        queue->built.count++;
    }
    if (!add_spans(w, bucket))
        return false;
    for (vela_grouping by = 0; by < VELA_GROUPING_COUNT; by++)
        last_call(menu, by)->command_count = menu->entry_count - last_call(menu, by)->first_command;
    return true;
}

/* Buckets are visited by key, and so all over memory. */
static void prefetch_bucket(const writing *w, uint32_t bucket)
{
    const char *batch = (const char *)vela_catalog_batch(w->catalog, bucket / 2);
    for (size_t at = 0; at < sizeof(vela_batch) + VELA_CACHE_LINE; at += VELA_CACHE_LINE)
        __builtin_prefetch(batch + at);
    __builtin_prefetch(&w->roster->sections.items[bucket / 2]);
    __builtin_prefetch(&w->menu->batches.items[bucket / 2]);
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
                (vela_sort_item){vela_bucket_key(batch, mirrored), 2 * number + mirrored};
    }
    vela_sort(menu->keys.items, menu->keys.items + count, count);
    queue->built = (vela_range){menu->calls[VELA_BY_STATE].count};
    for (uint32_t i = 0; i < count; i++) {
        prefetch_bucket(w, (uint32_t)menu->keys.items[VELA_MIN(i + LOOK_AHEAD, count - 1)].payload);
        if (!add_bucket(w, queue, (uint32_t)menu->keys.items[i].payload))
            return false;
    }
    return true;
}

/* `*number` is that of the call of the span before. */
static void find_call(const vela_menu *menu, vela_grouping by, uint32_t *number,
                      vela_menu_span *span)
{
    const vela_draw_call *call = &menu->calls[by].items[*number];
    call += span->first_entry == call->first_command + call->command_count;
    *number = span->calls[by].number = call->counter - 1;
    span->calls[by].first_entry = call->first_command;
    span->calls[by].end_entry = call->first_command + call->command_count;
}

static bool write_menu(writing *w)
{
    const vela_allocator *allocator = &w->catalog->allocator;
    vela_menu *menu = w->menu;
    size_t batch_count = w->roster->sections.count;
    menu->spans.count = menu->clusters.count = 0;
    menu->calls[VELA_BY_STATE].count = menu->calls[VELA_BY_DEPTH].count = 0;
    menu->entry_count = menu->kind_count = 0;
    if (!vela_array_reserve(allocator, &menu->calls[VELA_BY_STATE], 1) ||
        !vela_array_reserve(allocator, &menu->batches, batch_count) ||
        !vela_array_reserve(allocator, &menu->keys, 4 * batch_count))
        return false;
    menu->batches.count = (uint32_t)batch_count;
    memset(menu->batches.items, 0, batch_count * sizeof *menu->batches.items);
    for (uint32_t number = 0; number < w->queues->by_number.count; number++)
        if (!add_queue(w, vela_queues_at(w->queues, number)))
            return false;
    uint32_t numbers[VELA_GROUPING_COUNT] = {0};
    for (uint32_t i = 0; i < menu->spans.count; i++)
        for (vela_grouping by = 0; by < VELA_GROUPING_COUNT; by++)
            find_call(menu, by, &numbers[by], &menu->spans.items[i]);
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
    queues->built = menu->calls[VELA_BY_STATE].items;
    return true;
}

void vela_menu_free(const vela_allocator *allocator, vela_menu *menu)
{
    vela_array_free(allocator, &menu->batches);
    vela_array_free(allocator, &menu->spans);
    vela_array_free(allocator, &menu->clusters);
    vela_array_free(allocator, &menu->calls[VELA_BY_STATE]);
    vela_array_free(allocator, &menu->calls[VELA_BY_DEPTH]);
    vela_array_free(allocator, &menu->keys);
}
