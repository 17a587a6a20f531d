/* Brings a stage up to date with its layers' edits.
 *
 * Values are read from the layers, so an edit to one only has to be announced. An edit to the root
 * stack, at a path that no link leads to, can change only the prims at and below that path, which
 * are composed again. Any other composes the whole stage, which sharing makes cheap. All that can
 * fail is done before any prim changes. */
#include "assets/usd/compose/list.h"
#include "assets/usd/compose/stage/stage.h"

#include <stdlib.h>

enum {
    RECOMPOSE = 1, /* The prim and all below it. */
    REARRANGE = 2, /* Its list of children. */
    RELIST = 4,    /* With REARRANGE: more than one of its children has changed. */
    APPEND = 8,    /* In place of REARRANGE: one new child follows the last. */
    LEAST_GARBAGE = 1 << 20
};

typedef struct vela_stage_job {
    uint32_t index;
    uint8_t kind;
    vela_form *form;
    const vela_family *family;
    /* Of a REARRANGE: the change to a child that asked for it, if one did. */
    const vela_usd_layer *layer;
    vela_usd_change change;
    uint32_t last; /* Of an APPEND. */
} job;

/* An edit that every prim with this spec among its opinions must hear of. */
typedef struct vela_stage_news {
    const vela_usd_layer *layer;
    vela_usd_spec spec;
    vela_usd_token property;
    uint32_t index; /* The only such prim, or zero if there may be any. */
} news;

typedef struct update {
    vela_stage *stage;
    vela_composer *composer;
    bool is_whole;
    uint32_t removed, added, wide; /* At most. */
} update;

bool vela_stage_may_change(const vela_stage *stage, vela_error *error)
{
    return !stage->is_notifying ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "a stage's listener may not change the stage");
}

static bool is_only_local(const vela_composer *composer, uint32_t source)
{
    bool is_local = false;
    for (uint32_t root = 0; root < composer->stacks.count; root++) {
        const vela_layer_stack *stack = composer->stacks.items[root];
        for (uint32_t i = 0; stack && i < stack->count; i++) {
            if (stack->layers[i].source == source && root)
                return false;
            is_local |= stack->layers[i].source == source;
        }
    }
    return is_local;
}

static bool is_linked_to(const vela_composer *composer, vela_usd_path path)
{
    for (; path; path = vela_usd_path_step(composer->names, path)->parent)
        if (vela_path_mark(&composer->targets, path) & VELA_IS_TARGET)
            return true;
    return false;
}

static void add_job(update *work, job task)
{
    vela_prim_record *record = vela_stage_record(work->stage, task.index);
    if (!task.index)
        return;
    if (record->pending & task.kind)
        record->pending |= task.kind == REARRANGE ? RELIST : 0;
    else if (vela_composer_push(work->composer, &work->stage->jobs, task))
        record->pending |= task.kind;
}

static void plan(update *work, vela_usd_path path, job task)
{
    if (is_linked_to(work->composer, path) ||
        (task.kind == RECOMPOSE && vela_path_mark(&work->composer->targets, path)))
        work->is_whole = true;
    if (work->is_whole)
        return;
    task.index = vela_stage_record_at(work->stage, path);
    add_job(work, task);
}

static bool shapes_stack(vela_usd_token key)
{
    return key == VELA_USD_KEY_SUB_LAYERS || key == VELA_USD_KEY_DEFAULT_PRIM ||
           key == VELA_USD_KEY_TIME_CODES_PER_SECOND || key == VELA_USD_KEY_FRAMES_PER_SECOND ||
           key == VELA_USD_KEY_RELOCATES || key == VELA_USD_KEY_EXPRESSION_VARIABLES;
}

static void read_change(update *work, const vela_usd_layer *layer, bool is_local,
                        vela_usd_change change)
{
    vela_composer *composer = work->composer;
    bool is_property = vela_usd_is_property(change.kind);
    bool is_told = (is_property || change.key) && work->stage->subscribers.count;
    bool is_structural = !is_property && (!change.key || vela_composing_field(change.key) ||
                                          change.key == VELA_USD_KEY_NAME_CHILDREN);
    work->is_whole |= change.spec == VELA_USD_ROOT && shapes_stack(change.key);
    work->is_whole |= is_structural && !is_local;
    if (!is_told && !is_structural)
        return;

    vela_usd_spec owner = is_property || !change.key ? change.parent : change.spec;
    vela_usd_path path = vela_usd_path_of_spec(layer, owner);
    if (!vela_composer_check(composer, path))
        return;
    path = vela_composer_strip(composer, path);
    if (is_told) {
        bool is_single = is_local && !is_linked_to(composer, path);
        news item = {layer, owner, is_property ? change.name : 0,
                     is_single ? vela_stage_record_at(work->stage, path) : 0};
        if (item.index || !is_single)
            vela_composer_push(composer, &work->stage->news, item);
    }
    if (!is_structural)
        return;
    if (!change.key && change.kind == VELA_USD_PRIM) {
        plan(work, path, (job){.kind = REARRANGE, .layer = layer, change});
        path = vela_composer_append(composer, path, VELA_USD_PRIM, change.name);
    }
    plan(work, path,
         (job){.kind = change.key == VELA_USD_KEY_NAME_CHILDREN ? REARRANGE : RECOMPOSE});
}

static bool is_same_change(vela_usd_change a, vela_usd_change b)
{
    return a.spec == b.spec && a.parent == b.parent && a.name == b.name && a.key == b.key &&
           a.kind == b.kind;
}

static void read_changes(update *work)
{
    const vela_layer_sources *sources = &work->stage->sources;
    for (uint32_t source = 0; source < sources->all.count; source++) {
        const vela_usd_layer *layer = sources->all.items[source].layer;
        if (!layer || !layer->changes.count)
            continue;
        bool is_local = is_only_local(work->composer, source);
        const vela_usd_change *changes = layer->changes.items;
        for (uint32_t i = 0; i < layer->changes.count; i++)
            if (!i || !is_same_change(changes[i - 1], changes[i]))
                read_change(work, layer, is_local, changes[i]);
    }
}

static int compare_specs(const news *a, const news *b)
{
    if (a->layer != b->layer)
        return (uintptr_t)a->layer < (uintptr_t)b->layer ? -1 : 1;
    return (a->spec > b->spec) - (a->spec < b->spec);
}

static int compare_news(const void *first, const void *second)
{
    const news *a = first, *b = second;
    int order = compare_specs(a, b);
    return order ? order : (a->property > b->property) - (a->property < b->property);
}

static const news *find_news(const vela_stage *stage, const vela_form_opinion *opinion)
{
    const news *items = stage->news.items, sought = {opinion->layer, opinion->spec};
    for (uint32_t count = stage->news.count; count;) {
        uint32_t half = count / 2;
        bool is_later = compare_specs(&items[half], &sought) < 0;
        items += is_later ? half + 1 : 0;
        count = is_later ? count - half - 1 : half;
    }
    return items;
}

static void tell(update *work, uint32_t index)
{
    vela_stage *stage = work->stage;
    const vela_form *form = vela_stage_record(stage, index)->form;
    const news *end = stage->news.items + stage->news.count;
    for (uint32_t i = 0; form && i < form->opinion_count; i++) {
        const vela_form_opinion *opinion = &form->opinions[i];
        for (const news *first = find_news(stage, opinion), *item = first;
             item < end && item->layer == opinion->layer && item->spec == opinion->spec; item++) {
            if (item > first && item->property == item[-1].property)
                continue;
            vela_stage_change change = {VELA_PRIM_CHANGED, vela_stage_handle(stage, index)};
            if (item->property)
                change = (vela_stage_change){VELA_PROPERTY_CHANGED, change.prim,
                                             vela_usd_token_text(stage->names, item->property)};
            vela_composer_push(work->composer, &stage->changes, change);
        }
    }
}

/* By the old forms, which is enough: a prim that gets other opinions is told so anyway. */
static void spread_news(update *work)
{
    vela_stage *stage = work->stage;
    if (!stage->news.count)
        return;
    qsort(stage->news.items, stage->news.count, sizeof(news), compare_news);
    stage->list.count = 0;
    for (uint32_t i = 0; i < stage->news.count; i++) {
        if (!stage->news.items[i].index) {
            work->composer->edit.count = 0;
            for (uint32_t index = VELA_ROOT_RECORD; index < stage->records.count; index++)
                tell(work, index);
            return;
        }
        vela_composer_push(work->composer, &work->composer->edit, stage->news.items[i].index);
    }
    vela_list_edit(work->composer, &stage->list, VELA_USD_EXPLICIT);
    for (uint32_t i = 0; i < stage->list.count; i++)
        tell(work, stage->list.items[i]);
}

typedef struct household {
    const vela_stage *stage;
    uint32_t parent;
} household;

static vela_form *known_child(void *user, vela_usd_token name)
{
    const household *home = user;
    uint32_t child = vela_stage_child(home->stage, home->parent, name);
    return child ? vela_stage_record(home->stage, child)->form : NULL;
}

static bool is_covered(const vela_stage *stage, const job *task)
{
    uint32_t index = task->index;
    if (task->kind == RECOMPOSE)
        index = vela_stage_record(stage, index)->parent;
    for (; index; index = vela_stage_record(stage, index)->parent)
        if (vela_stage_record(stage, index)->pending & RECOMPOSE)
            return true;
    return false;
}

/* The last child of a wide family, if all that happened is that a new one follows it. Listing the
 * family again for each would make filling it quadratic. */
static uint32_t child_before_new(const update *work, const job *task, uint32_t depth)
{
    const vela_stage *stage = work->stage;
    const vela_prim_record *record = vela_stage_record(stage, task->index);
    vela_usd_change change = task->change;
    if (!task->layer || !record->is_wide || record->pending & RELIST ||
        vela_usd_child(task->layer, change.parent, VELA_USD_PRIM, change.name) != change.spec ||
        vela_stage_child(stage, task->index, change.name))
        return 0;
    vela_usd_token name = vela_family_predecessor(work->composer, depth, task->layer, change.spec);
    uint32_t before = name ? vela_stage_child(stage, task->index, name) : 0;
    return vela_stage_record(stage, before)->next_sibling ? 0 : before;
}

/* Faults are listed for the stage as a whole, so a part that had or gets one is not done alone. */
static void prepare_job(update *work, job *task)
{
    vela_stage *stage = work->stage;
    vela_composer *composer = work->composer;
    const vela_prim_record *record = vela_stage_record(stage, task->index);
    if (is_covered(stage, task) || (task->kind == REARRANGE && !record->form->is_active)) {
        task->kind = 0;
        return;
    }
    uint32_t top = task->kind == RECOMPOSE ? record->parent : task->index;
    if (!vela_sites_seek(composer, vela_stage_path_of(stage, top)))
        return;
    uint32_t depth = vela_path_prim_depth(stage->names, vela_stage_path_of(stage, top));
    uint32_t hits = composer->fault_hits;
    if ((task->last = child_before_new(work, task, depth))) {
        task->kind = APPEND;
        if (vela_sites_descend(composer, depth, task->change.name))
            task->form = vela_form_compose(composer, depth + 1, hits);
        task->family = task->form ? task->form->children : NULL;
        work->wide++;
    } else if (task->kind == REARRANGE) {
        task->family =
            vela_family_compose(composer, depth, known_child, &(household){stage, task->index});
    } else if (vela_sites_descend(composer, depth, record->name)) {
        task->form = vela_form_compose(composer, depth + 1, hits);
        task->family = task->form ? task->form->children : NULL;
        for (uint32_t at = task->index; at; at = vela_stage_next(stage, at, task->index, true)) {
            work->is_whole |= vela_stage_record(stage, at)->form->has_faults;
            work->removed++;
        }
    }
    work->is_whole |= composer->fault_hits != hits;
    uint64_t added = (uint64_t)work->added + 1 + (task->family ? task->family->total : 0);
    work->wide += task->family ? task->family->wide_total : 0;
    work->added = (uint32_t)added;
    /* Near the limit, only composing everything gives the exact count. */
    work->is_whole |= stage->prim_count + added > stage->max_prims;
}

static void commit_jobs(vela_stage *stage)
{
    /* A prim that has no opinions left is removed when its parent is rearranged. */
    for (const job *task = stage->jobs.items; task < stage->jobs.items + stage->jobs.count; task++)
        if (task->kind == RECOMPOSE && task->form->opinion_count)
            vela_stage_apply(stage, task->index, task->form);
    for (const job *task = stage->jobs.items; task < stage->jobs.items + stage->jobs.count; task++)
        if (task->kind == REARRANGE)
            vela_stage_arrange(stage, task->index, task->family);
        else if (task->kind == APPEND)
            vela_stage_append(stage, task->last, task->form);
}

static bool compose_whole(vela_stage *stage, vela_error *error)
{
    vela_composer *composer =
        vela_composer_create(&stage->sources, &stage->loading, stage->max_prims);
    if (!composer)
        return vela_fail_memory(error);
    composer->records_faults = true;
    vela_form *root =
        vela_sites_seek(composer, VELA_USD_ROOT_PATH) ? vela_form_compose(composer, 0, 0) : NULL;
    composer->records_faults = false;
    const vela_family *all = root ? root->children : NULL;
    if (root)
        vela_composer_check(composer,
                            vela_stage_reserve(stage, stage->prim_count, all ? all->total : 0,
                                               all ? all->wide_total : 0));
    if (!vela_composer_end(composer, error)) {
        vela_composer_destroy(composer);
        return false;
    }
    vela_stage_apply(stage, VELA_ROOT_RECORD, root);
    vela_composer_destroy(stage->composer);
    stage->composer = composer;
    stage->composed_bytes = composer->arena_bytes;
    return true;
}

/* Leaves `is_whole` set, and the prims as they were, if a part will not do. */
static bool compose_parts(update *work, uint32_t also, vela_error *error)
{
    vela_stage *stage = work->stage;
    vela_composer *composer = work->composer;
    vela_composer_begin(composer);
    read_changes(work);
    spread_news(work);
    work->is_whole |= also == VELA_ROOT_RECORD;
    add_job(work, (job){also, RECOMPOSE});
    if (stage->jobs.count) {
        composer->level_count = 0;
        work->is_whole |= composer->arena_bytes > 2 * stage->composed_bytes + LEAST_GARBAGE;
    }
    for (uint32_t i = 0; i < stage->jobs.count && !work->is_whole && !composer->failed; i++)
        prepare_job(work, &stage->jobs.items[i]);
    for (uint32_t i = 0; i < stage->jobs.count; i++)
        vela_stage_record(stage, stage->jobs.items[i].index)->pending = 0;

    bool has_jobs = stage->jobs.count && !work->is_whole && !composer->failed;
    if (has_jobs && vela_composer_check(composer, vela_stage_reserve(stage, work->removed,
                                                                     work->added, work->wide)))
        commit_jobs(stage);
    return vela_composer_end(composer, error);
}

static void notify(vela_stage *stage)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < stage->changes.count; i++) {
        vela_stage_change change = stage->changes.items[i];
        if (change.kind == VELA_PRIM_REMOVED || vela_stage_index(stage, change.prim))
            stage->changes.items[count++] = change;
    }
    stage->is_notifying = true;
    for (uint32_t i = 0, listening = stage->subscribers.count; count && i < listening; i++) {
        vela_stage_subscriber subscriber = stage->subscribers.items[i];
        if (subscriber.listener)
            subscriber.listener(subscriber.user, stage, stage->changes.items, count);
    }
    stage->is_notifying = false;
    vela_stage_stop_listening(stage, NULL, NULL);
}

bool vela_stage_refresh(vela_stage *stage, bool everything, uint32_t also, vela_error *error)
{
    update work = {stage, stage->composer, everything};
    stage->changes.count = stage->jobs.count = stage->news.count = 0;
    bool done = (!stage->composer || compose_parts(&work, also, error)) &&
                (!work.is_whole || compose_whole(stage, error));
    if (!done)
        return false;
    for (uint32_t source = 0; source < stage->sources.all.count; source++)
        if (stage->sources.all.items[source].layer)
            stage->sources.all.items[source].layer->changes.count = 0;
    notify(stage);
    return true;
}

bool vela_stage_update(vela_stage *stage, vela_error *error)
{
    return vela_stage_may_change(stage, error) && vela_stage_refresh(stage, false, 0, error);
}

bool vela_stage_listen(vela_stage *stage, vela_stage_listener *listener, void *user,
                       vela_error *error)
{
    if (!listener)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the listener is NULL");
    return vela_array_push(&stage->allocator, &stage->subscribers,
                           (vela_stage_subscriber){listener, user}) ||
           vela_fail_memory(error);
}

/* A listener may stop itself or another, so places are given up only once all have been called. */
void vela_stage_stop_listening(vela_stage *stage, vela_stage_listener *listener, void *user)
{
    for (uint32_t i = stage->subscribers.count; i--;) {
        vela_stage_subscriber *subscriber = &stage->subscribers.items[i];
        if (subscriber->listener == listener && subscriber->user == user)
            subscriber->listener = NULL;
        if (!subscriber->listener && !stage->is_notifying)
            vela_array_remove(&stage->subscribers, i);
    }
}
