/* Opening a stage, and choosing which of its layers and payloads take part. */
#include "assets/usd/compose/stage/stage.h"

static vela_form *empty_form(vela_stage *stage)
{
    return vela_allocate_zeroed(&stage->allocator, 1, sizeof(vela_form));
}

static bool add_root_layer(vela_stage *stage, const vela_stage_desc *desc, vela_error *error)
{
    vela_usd_token path = vela_link_intern(stage->names, "", desc->path ? desc->path : "untitled");
    if (path == VELA_USD_NO_TOKEN)
        return vela_fail_memory(error);
    vela_usd_layer_desc empty = {.names = stage->names,
                                 .name = vela_usd_token_text(stage->names, path)};
    vela_usd_layer *layer = desc->path && !desc->is_new
                                ? vela_sources_open(&stage->sources, path, error)
                                : vela_usd_layer_create(&empty, error);
    if (!layer)
        return false;
    if (vela_sources_add(&stage->sources, path, layer))
        return true;
    vela_usd_layer_destroy(layer);
    return vela_fail_memory(error);
}

static bool start(vela_stage *stage, const vela_stage_desc *desc, vela_error *error)
{
    stage->allocator = desc->allocator;
    stage->max_prims = VELA_MIN(desc->max_prims ? desc->max_prims : VELA_MAX_STAGE_PRIMS, 1u << 30);
    for (int answer = 0; answer < VELA_ANSWER_COUNT; answer++)
        stage->answers[answer].allocator = desc->allocator;
    stage->op_order = vela_usd_intern(stage->names, "xformOpOrder", strlen("xformOpOrder"));
    if (stage->op_order == VELA_USD_NO_TOKEN ||
        !vela_path_marks_cover(&stage->loading, stage->names) ||
        !vela_array_reserve(&stage->allocator, &stage->records, 2))
        return vela_fail_memory(error);
    stage->records.items[0] = (vela_prim_record){empty_form(stage)};
    stage->records.items[VELA_ROOT_RECORD] = (vela_prim_record){.generation = 1};
    stage->records.count = 2;
    if (!stage->records.items[0].form)
        return vela_fail_memory(error);
    stage->loading.items[VELA_USD_ROOT_PATH] =
        VELA_HAS_LOAD_RULE | (desc->unloaded ? 0 : VELA_LOADS_ITSELF | VELA_LOADS_BELOW);
    return add_root_layer(stage, desc, error) && vela_stage_refresh(stage, true, 0, error);
}

vela_stage *vela_stage_open(const vela_stage_desc *desc, vela_error *error)
{
    desc = desc ? desc : &(vela_stage_desc){0};
    vela_usd_names *names = vela_usd_names_create(&desc->allocator, error);
    vela_stage *stage = names ? vela_allocate_zeroed(&desc->allocator, 1, sizeof *stage) : NULL;
    if (!stage) {
        if (names)
            vela_usd_names_release(names);
        vela_fail_memory(error);
        return NULL;
    }
    stage->names = names;
    stage->sources = (vela_layer_sources){names, desc->open, desc->user};
    if (start(stage, desc, error))
        return stage;
    vela_stage_destroy(stage);
    return NULL;
}

void vela_stage_destroy(vela_stage *stage)
{
    if (!stage)
        return;
    vela_allocator allocator = stage->allocator;
    vela_composer_destroy(stage->composer);
    vela_sources_free(&stage->sources);
    if (stage->records.count)
        vela_free(&allocator, stage->records.items[0].form);
    vela_array_free(&allocator, &stage->records);
    vela_array_free(&allocator, &stage->loading);
    vela_hash_index_free(&allocator, &stage->child_index);
    vela_array_free(&allocator, &stage->by_name);
    vela_array_free(&allocator, &stage->subscribers);
    vela_array_free(&allocator, &stage->changes);
    vela_array_free(&allocator, &stage->jobs);
    vela_array_free(&allocator, &stage->news);
    vela_array_free(&allocator, &stage->list);
    for (int answer = 0; answer < VELA_ANSWER_COUNT; answer++)
        vela_arena_free(&stage->answers[answer]);
    vela_free(&allocator, stage);
}

const vela_stage_fault *vela_stage_faults(const vela_stage *stage, uint32_t *count)
{
    *count = stage->composer->faults.count;
    return stage->composer->faults.items;
}

vela_stage_layer vela_stage_layer_at(const vela_stage *stage, uint32_t index)
{
    if (index >= stage->sources.all.count)
        return (vela_stage_layer){0};
    const vela_layer_source *source = &stage->sources.all.items[index];
    return (vela_stage_layer){source->layer, vela_source_path(&stage->sources, index),
                              source->is_muted};
}

vela_usd_layer *vela_stage_local_layer(const vela_stage *stage, uint32_t index)
{
    const vela_layer_stack *stack = stage->composer->stacks.items[VELA_STAGE_STACK];
    return index < stack->count ? stack->layers[index].layer : NULL;
}

const char *vela_stage_layer_path(const vela_stage *stage, const vela_usd_layer *layer)
{
    return vela_stage_layer_at(stage, vela_sources_find_layer(&stage->sources, layer)).path;
}

size_t vela_stage_resolve(const vela_stage *stage, const vela_usd_layer *layer, const char *link,
                          char *path, size_t size)
{
    const char *from = vela_stage_layer_path(stage, layer);
    return vela_link_resolve(from ? from : "", link, path, size);
}

double vela_stage_time_codes_per_second(const vela_stage *stage)
{
    return vela_layer_time_codes_per_second(stage->sources.all.items[0].layer);
}

/* Puts `changed` in the source's place, or leaves it if the stage cannot then be composed. */
static bool change_source(vela_stage *stage, uint32_t source, vela_layer_source changed,
                          vela_error *error)
{
    vela_layer_source before = stage->sources.all.items[source];
    stage->sources.all.items[source] = changed;
    if (vela_stage_refresh(stage, true, 0, error))
        return true;
    stage->sources.all.items[source] = before;
    return false;
}

bool vela_stage_reload(vela_stage *stage, const char *path, vela_error *error)
{
    if (!vela_stage_may_change(stage, error))
        return false;
    vela_usd_token token = vela_link_intern(stage->names, "", path ? path : "");
    if (token == VELA_USD_NO_TOKEN)
        return vela_fail_memory(error);
    uint32_t source = vela_sources_find(&stage->sources, token);
    if (source == VELA_NO_SOURCE)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "%s: the stage has no such layer",
                         vela_usd_token_text(stage->names, token));

    vela_layer_source changed = stage->sources.all.items[source];
    vela_usd_layer *old = changed.layer;
    changed.layer = vela_sources_open(&stage->sources, token, error);
    if (!changed.layer)
        return false;
    changed.layer->watchers++;
    bool done = change_source(stage, source, changed, error);
    vela_usd_layer_destroy(done ? old : changed.layer);
    return done;
}

bool vela_stage_mute(vela_stage *stage, const vela_usd_layer *layer, bool muted, vela_error *error)
{
    if (!vela_stage_may_change(stage, error))
        return false;
    uint32_t source = vela_sources_find_layer(&stage->sources, layer);
    if (source == 0 || source == VELA_NO_SOURCE)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "only a layer of the stage other than its root can be muted");
    vela_layer_source changed = stage->sources.all.items[source];
    changed.is_muted = muted;
    return change_source(stage, source, changed, error);
}

/* The rules above a path's are spelt out too, so that a prim without one has none below it. Returns
 * the highest prim that the change reaches. */
static uint32_t set_load_rule(vela_stage *stage, uint32_t index, vela_usd_path path, bool loaded)
{
    vela_path_marks *loading = &stage->loading;
    if (loading->items[path])
        for (vela_usd_path other = path + 1; other < loading->count; other++)
            if (loading->items[other] && vela_usd_path_has_prefix(stage->names, other, path))
                loading->items[other] = 0;
    loading->items[path] = VELA_HAS_LOAD_RULE | (loaded ? VELA_LOADS_ITSELF | VELA_LOADS_BELOW : 0);

    uint32_t highest = index;
    while ((index = vela_stage_record(stage, index)->parent)) {
        path = vela_usd_path_step(stage->names, path)->parent;
        loading->items[path] = VELA_HAS_LOAD_RULE | vela_load_rule(loading, stage->names, path) |
                               (loaded ? VELA_LOADS_ITSELF : 0);
        const vela_form *form = vela_stage_record(stage, index)->form;
        if (loaded && form->has_payload && !form->loads_payload)
            highest = index;
    }
    return highest;
}

bool vela_prim_load(vela_stage *stage, vela_prim prim, bool loaded, vela_error *error)
{
    uint32_t index = vela_stage_require(stage, prim, error);
    if (!index || !vela_stage_may_change(stage, error))
        return false;
    vela_composer_begin(stage->composer);
    vela_usd_path path = vela_stage_path_of(stage, index);
    vela_arena *arena = &stage->answers[VELA_ANSWER_EDIT];
    vela_arena_reset(arena);
    const uint8_t *before =
        path && vela_path_marks_cover(&stage->loading, stage->names)
            ? vela_arena_copy(arena, stage->loading.items, stage->loading.count, 1)
            : NULL;
    if (!before)
        return vela_fail_memory(error);
    if (vela_stage_refresh(stage, false, set_load_rule(stage, index, path, loaded), error))
        return true;
    memcpy(stage->loading.items, before, stage->loading.count);
    stage->composer->level_count = 0;
    return false;
}
