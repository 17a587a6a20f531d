/* Chooses, edits and reloads a renderer's pipeline, and binds its plan. */
#include "base/containers/hash.h"
#include "render/plan/file.h"
#include "render/renderer.h"

#include <vela/loading.h>

bool vela_renderer_require_idle(const vela_renderer *renderer, vela_error *error)
{
    return !renderer->drawing ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "this cannot be done while a frame is drawn");
}

static void forget_plans(vela_renderer *renderer)
{
    vela_live_pipeline *live = &renderer->pipeline;
    if (renderer->graph.graph)
        vela_render_graph_clear(&renderer->graph);
    while (live->plans.count)
        vela_plan_free(&live->plans.items[--live->plans.count]);
}

/* Lets go of the programs of the entries before `end`. */
static void release_programs(vela_assets *assets, const vela_pipeline *pipeline, uint32_t end)
{
    for (uint32_t i = 0; i < end; i++)
        if (pipeline->entries.items[i].pass.program.id)
            vela_asset_release(assets, pipeline->entries.items[i].pass.program, NULL);
}

static bool hold_programs(vela_assets *assets, const vela_pipeline *pipeline, vela_error *error)
{
    for (uint32_t i = 0; i < pipeline->entries.count; i++) {
        vela_asset program = pipeline->entries.items[i].pass.program;
        if (program.id && !vela_asset_acquire(assets, program, 0, error)) {
            release_programs(assets, pipeline, i);
            return false;
        }
    }
    return true;
}

static void drop_declared(vela_renderer *renderer)
{
    vela_pipeline *declared = &renderer->pipeline.declared;
    forget_plans(renderer);
    release_programs(vela_scene_assets(renderer->scene), declared, declared->entries.count);
    vela_pipeline_free(declared);
}

/* Takes over a reference to the asset, which may be null. */
static void follow(vela_renderer *renderer, vela_asset asset)
{
    vela_assets *assets = vela_scene_assets(renderer->scene);
    vela_live_pipeline *live = &renderer->pipeline;
    if (live->asset.id)
        vela_asset_release(assets, live->asset, NULL);
    live->asset = asset;
    live->revision = asset.id ? vela_asset_revision(assets, asset) : 0;
    live->refusal = 0;
    live->done_once.count = 0;
}

void vela_renderer_free_pipeline(vela_renderer *renderer)
{
    drop_declared(renderer);
    follow(renderer, (vela_asset){0});
    vela_array_free(&renderer->allocator, &renderer->pipeline.plans);
    vela_array_free(&renderer->allocator, &renderer->pipeline.done_once);
}

static bool declares_queue(const vela_pipeline *pipeline, const char *path)
{
    for (uint32_t i = 0; i < pipeline->queues.count; i++)
        if (vela_queue_is_within(pipeline->queues.items[i].path, path))
            return true;
    return false;
}

/* What only a renderer can tell: whether the queues exist, and the programs fit their passes. */
static bool check_passes(vela_renderer *renderer, const vela_pipeline *pipeline, vela_error *error)
{
    for (uint32_t i = 0; i < pipeline->entries.count; i++) {
        const vela_pass_entry *entry = &pipeline->entries.items[i];
        const char *queue = entry->pass.queue;
        if ((queue && !declares_queue(pipeline, queue) &&
             !vela_queues_branch(&renderer->queues, queue, error).id) ||
            !vela_gl_check_program(renderer->gl, &entry->pass, renderer->shots.list.items->features,
                                   error))
            return vela_entry_blame(entry, error);
    }
    return true;
}

/* Takes `candidate` over if it was `made` and is sound, and otherwise frees it. */
static bool adopt_checked(vela_renderer *renderer, vela_pipeline *candidate, bool made,
                          vela_error *error)
{
    vela_shading_reconsider(renderer->catalog.shading);
    vela_gl_set_pipeline(renderer->gl, candidate, true);
    bool ok = made && vela_renderer_require_idle(renderer, error) &&
              check_passes(renderer, candidate, error);
    vela_gl_set_pipeline(renderer->gl, &renderer->pipeline.declared, false);
    for (uint32_t i = 0; ok && i < candidate->queues.count; i++)
        ok = vela_queues_add(&renderer->queues, &candidate->queues.items[i], error);
    if (!ok || !hold_programs(vela_scene_assets(renderer->scene), candidate, error)) {
        vela_pipeline_free(candidate);
        return false;
    }
    drop_declared(renderer);
    renderer->pipeline.declared = *candidate;
    return true;
}

static bool adopt(vela_renderer *renderer, vela_pipeline *candidate, bool made, vela_error *error)
{
    return adopt_checked(renderer, candidate, made && vela_pipeline_check(candidate, error), error);
}

bool vela_renderer_use_builtin_pipeline(vela_renderer *renderer, const char *name,
                                        vela_error *error)
{
    vela_pipeline candidate;
    bool made = vela_pipeline_start(&candidate, renderer->allocator, error) &&
                vela_pipeline_read_builtin(&candidate, name ? name : "", error) &&
                vela_pipeline_check_declarations(&candidate, error);
    if (!adopt_checked(renderer, &candidate, made, error))
        return false;
    follow(renderer, (vela_asset){0});
    return true;
}

static bool copy_asset(const vela_renderer *renderer, vela_asset asset, vela_pipeline *copy,
                       vela_error *error)
{
    const vela_assets *assets = vela_scene_assets(renderer->scene);
    const vela_pipeline *content = vela_asset_pipeline(assets, asset);
    if (!content)
        return vela_fail(error, VELA_ERROR_HANDLE, "the asset is not a pipeline that has loaded");
    char path[512];
    vela_asset_path(assets, asset, path, sizeof path);
    return vela_pipeline_copy(copy, content, path, renderer->allocator, error);
}

bool vela_renderer_use_pipeline(vela_renderer *renderer, vela_asset pipeline, vela_error *error)
{
    vela_pipeline candidate = {0};
    vela_assets *assets = vela_scene_assets(renderer->scene);
    bool held = copy_asset(renderer, pipeline, &candidate, error) &&
                vela_asset_acquire(assets, pipeline, 0, error);
    bool adopted = adopt(renderer, &candidate, held, error);
    if (adopted)
        follow(renderer, pipeline);
    else if (held)
        vela_asset_release(assets, pipeline, NULL);
    return adopted;
}

static bool begin_edit(const vela_renderer *renderer, vela_pipeline *copy, vela_error *error)
{
    return vela_pipeline_copy(copy, &renderer->pipeline.declared, NULL, renderer->allocator, error);
}

static uint64_t hash_of_programs(const vela_assets *assets, vela_asset asset)
{
    const vela_pipeline *pipeline = vela_asset_pipeline(assets, asset);
    uint64_t hash = 0;
    for (uint32_t i = 0; pipeline && i < pipeline->entries.count; i++)
        hash = vela_hash_integer(
            hash + vela_asset_revision(assets, pipeline->entries.items[i].pass.program));
    return hash;
}

/* Some faults, such as an import that has no object, show only when a pipeline is bound. It is
 * bound to the last view, and the one before it is put back if that fails. */
static bool adopt_if_it_binds(vela_renderer *renderer, vela_pipeline *candidate, bool made,
                              vela_error *error)
{
    vela_assets *assets = vela_scene_assets(renderer->scene);
    vela_pipeline previous = {0};
    bool was_bound = renderer->graph.realized;
    bool held =
        made && begin_edit(renderer, &previous, error) && hold_programs(assets, &previous, error);
    bool adopted = adopt(renderer, candidate, held, error);
    if (adopted && was_bound && !vela_renderer_bind(renderer, error)) {
        drop_declared(renderer);
        renderer->pipeline.declared = previous;
        return false;
    }
    release_programs(assets, &previous, held ? previous.entries.count : 0);
    vela_pipeline_free(&previous);
    return adopted;
}

static bool adopt_reloaded(vela_renderer *renderer, vela_error *error)
{
    vela_live_pipeline *live = &renderer->pipeline;
    vela_pipeline candidate = {0};
    bool made = copy_asset(renderer, live->asset, &candidate, error) &&
                vela_pipeline_repeat_edits(&candidate, &live->declared, error);
    if (!adopt_if_it_binds(renderer, &candidate, made, error))
        return false;
    live->done_once.count = 0;
    /* A surface may have lost something that its pass gave it. */
    vela_shading *shading = renderer->catalog.shading;
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));)
        vela_shading_effect(shading, number)->edited = true;
    return true;
}

/* A version that was refused is tried again when one of its programs changes. */
void vela_renderer_follow_reload(vela_renderer *renderer)
{
    vela_live_pipeline *live = &renderer->pipeline;
    const vela_assets *assets = vela_scene_assets(renderer->scene);
    uint64_t revision = live->asset.id ? vela_asset_revision(assets, live->asset) : 0;
    bool same = revision == live->revision;
    if (!revision || (same && (!live->refusal ||
                               live->refused_programs == hash_of_programs(assets, live->asset))))
        return;
    vela_error error = {0};
    uint64_t refusal = adopt_reloaded(renderer, &error)
                           ? 0
                           : vela_hash_bytes(error.message, strlen(error.message));
    if (refusal && !(same && refusal == live->refusal))
        vela_log(&renderer->logger, VELA_LOG_WARNING, "the last good pipeline stays: %s",
                 error.message);
    if (error.code == VELA_ERROR_MEMORY)
        return;
    live->revision = revision;
    live->refusal = refusal;
    live->refused_programs = hash_of_programs(assets, live->asset);
}

/* Edits */

static bool require_desc(const void *desc, vela_error *error)
{
    return desc || vela_fail(error, VELA_ERROR_ARGUMENT, "the descriptor is NULL");
}

bool vela_renderer_add_resource(vela_renderer *renderer, const vela_resource_desc *desc,
                                vela_error *error)
{
    vela_pipeline copy;
    bool made = begin_edit(renderer, &copy, error) && require_desc(desc, error) &&
                vela_pipeline_add_resource(&copy, &(vela_declared_resource){*desc}, error);
    return adopt(renderer, &copy, made, error);
}

bool vela_renderer_add_flow(vela_renderer *renderer, const char *name, vela_cadence cadence,
                            vela_place place, vela_error *error)
{
    vela_pipeline copy;
    bool made =
        begin_edit(renderer, &copy, error) &&
        vela_pipeline_add(&copy, &(vela_pass_entry){{name}, .cadence = cadence}, place, error);
    return adopt(renderer, &copy, made, error);
}

bool vela_renderer_add_pass(vela_renderer *renderer, const vela_pass_desc *desc, vela_place place,
                            vela_error *error)
{
    vela_pipeline copy;
    bool made =
        begin_edit(renderer, &copy, error) && require_desc(desc, error) &&
        vela_pipeline_add(&copy, &(vela_pass_entry){*desc, .rank = VELA_RANK_PASS}, place, error);
    return adopt(renderer, &copy, made, error);
}

bool vela_renderer_move_pass(vela_renderer *renderer, const char *name, vela_place place,
                             vela_error *error)
{
    vela_pipeline copy;
    bool made = begin_edit(renderer, &copy, error) && vela_pipeline_move(&copy, name, place, error);
    return adopt(renderer, &copy, made, error);
}

bool vela_renderer_remove_pass(vela_renderer *renderer, const char *name, vela_error *error)
{
    vela_pipeline copy;
    bool made = begin_edit(renderer, &copy, error) && vela_pipeline_remove(&copy, name, error);
    return adopt(renderer, &copy, made, error);
}

bool vela_renderer_add_queue(vela_renderer *renderer, const vela_queue_desc *desc,
                             vela_error *error)
{
    vela_shading_reconsider(renderer->catalog.shading);
    return vela_renderer_require_idle(renderer, error) && require_desc(desc, error) &&
           vela_queue_check(desc, error) && vela_queues_add(&renderer->queues, desc, error);
}

bool vela_renderer_set_switch(vela_renderer *renderer, const char *name, bool on, vela_error *error)
{
    vela_switch *found = vela_pipeline_switch(&renderer->pipeline.declared, name);
    if (!found)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "the pipeline has no switch named '%s'",
                         name ? name : "");
    *found = (vela_switch){found->name, on, true};
    return true;
}

/* Binding */

static uint32_t conditions_of(const vela_renderer *renderer, const vela_shot *shot)
{
    const vela_view *view = &shot->view;
    const vela_pipeline *pipeline = &renderer->pipeline.declared;
    bool plain = view->samples == 1 && view->tone_mapping == VELA_TONE_MAPPING_NONE &&
                 view->exposure == 0 && view->bloom == 0;
    uint32_t conditions =
        (view->no_sky || view->background.enabled ? 0 : VELA_WHEN_SKY) |
        renderer->scene_conditions | (view->present ? VELA_WHEN_PRESENT : 0) |
        (plain ? VELA_WHEN_PLAIN : 0) | (shot->camera.no_post ? 0 : VELA_WHEN_POST) |
        (view->bloom > 0 ? VELA_WHEN_BLOOM : 0) | (view->fxaa ? VELA_WHEN_FXAA : 0) |
        (view->samples > 1 ? VELA_WHEN_MULTISAMPLED : 0) | (renderer->flat ? VELA_WHEN_FLAT : 0) |
        VELA_WHEN_LOW << vela_renderer_tier(renderer);
    if (shot->camera.no_post)
        conditions &= ~(uint32_t)(VELA_WHEN_SUN_SHADOWS | VELA_WHEN_LOCAL_SHADOWS);
    return (conditions | vela_pipeline_switched(pipeline)) & vela_pipeline_asked(pipeline);
}

/* It may move the other plans. */
static const vela_plan *find_plan(vela_renderer *renderer, uint32_t conditions, vela_error *error)
{
    vela_live_pipeline *live = &renderer->pipeline;
    for (uint32_t i = 0; i < live->plans.count; i++)
        if (live->plans.items[i].conditions == conditions)
            return &live->plans.items[i];
    vela_plan plan;
    if (vela_plan_compile(&plan, &live->declared, conditions, renderer->allocator, error) &&
        (vela_array_push(&renderer->allocator, &live->plans, plan) || vela_fail_memory(error)))
        return &live->plans.items[live->plans.count - 1];
    vela_plan_free(&plan);
    return NULL;
}

/* It is compiled afresh, as no frame may have needed it yet. */
bool vela_renderer_show_plan(const vela_renderer *renderer, vela_graph_viewer viewer,
                             vela_error *error)
{
    vela_plan plan;
    uint32_t conditions = conditions_of(renderer, renderer->shots.list.items);
    bool ok = vela_plan_compile(&plan, &renderer->pipeline.declared, conditions,
                                renderer->allocator, error) &&
              vela_plan_show(&plan, viewer, error);
    vela_plan_free(&plan);
    return ok;
}

static vela_claimant size_of(const vela_renderer *renderer, uint32_t camera)
{
    const vela_view *view = &renderer->shots.list.items[camera].view;
    return (vela_claimant){camera, view->width, view->height, view->samples};
}

static bool is_bound(const vela_renderer *renderer)
{
    bool same = renderer->graph.cameras.count == renderer->shots.list.count;
    for (uint32_t i = 0; same && i < renderer->shots.list.count; i++) {
        const vela_bound_camera *bound = &renderer->graph.cameras.items[i];
        const vela_shot *shot = &renderer->shots.list.items[i];
        vela_claimant size = size_of(renderer, i);
        same = !memcmp(&bound->size, &size, sizeof size) && bound->blank == shot->blank &&
               bound->plan->conditions == conditions_of(renderer, shot);
    }
    return same;
}

static bool bind_cameras(vela_renderer *renderer, vela_error *error)
{
    const vela_shot *shots = renderer->shots.list.items;
    uint32_t count = renderer->shots.list.count;
    vela_render_graph_clear(&renderer->graph);
    for (uint32_t i = 0; i < count; i++)
        if (!find_plan(renderer, conditions_of(renderer, &shots[i]), error))
            return false;
    for (uint32_t i = 0; i < count; i++) {
        vela_bound_camera camera = {find_plan(renderer, conditions_of(renderer, &shots[i]), error),
                                    size_of(renderer, i), shots[i].blank};
        if (!vela_render_graph_add_camera(&renderer->graph, camera, error))
            return false;
    }
    return vela_render_graph_bind(&renderer->graph, error);
}

/* Makes the objects of one flow, or if `only` is NULL of every flow that a frame may run. */
static bool realize(vela_renderer *renderer, const vela_pass_entry *only, vela_error *error)
{
    const vela_pipeline *pipeline = &renderer->pipeline.declared;
    vela_render_graph *graph = &renderer->graph;
    for (uint32_t camera = 0; camera < graph->cameras.count; camera++) {
        vela_resource *picture =
            vela_resource_at(&renderer->resources, graph->cameras.items[camera].picture);
        if (!vela_gl_make_resource(renderer->gl, picture, error))
            return false;
        for (uint32_t i = 0; i < pipeline->entries.count; i++) {
            const vela_pass_entry *flow = &pipeline->entries.items[i];
            if (flow->rank || (only ? flow != only : flow->cadence == VELA_ON_REQUEST))
                continue;
            vela_vertex bound = vela_render_graph_flow(graph, camera, flow);
            if (bound.id && !vela_gl_realize_flow(renderer->gl, graph, bound, error))
                return false;
        }
    }
    return true;
}

bool vela_renderer_bind_for(vela_renderer *renderer, const vela_pass_entry *flow, vela_error *error)
{
    vela_render_graph *graph = &renderer->graph;
    bool ok = is_bound(renderer) || bind_cameras(renderer, error);
    if (ok && (flow || !graph->realized))
        ok = realize(renderer, flow, error);
    graph->realized |= !flow;
    if (!ok)
        vela_render_graph_clear(graph);
    return ok;
}

bool vela_renderer_bind(vela_renderer *renderer, vela_error *error)
{
    return vela_renderer_bind_for(renderer, NULL, error);
}
