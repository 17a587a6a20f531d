/* Strings cameras and flows together as a frame's tasks.
 *
 * Tasks are added before the game's update has run, so they are a forecast. If the update changes
 * the flows or the cameras, they do nothing, and the last one does all the work instead. */
#include "base/containers/hash.h"
#include "render/flat/flat.h"
#include "render/renderer.h"
#include "render/shader/builtin.h"

#include <math.h>

static bool check_size(const vela_renderer *renderer, uint32_t width, uint32_t height,
                       vela_error *error)
{
    uint32_t limit = vela_gl_device_limits(renderer->gl).texture_size;
    if (!width || !height)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a view of %ux%u has no pixels", width,
                         height);
    return VELA_MAX(width, height) <= limit ||
           vela_fail(error, VELA_ERROR_LIMIT,
                     "a view of %ux%u passes this device's limit of %u on each side", width, height,
                     limit);
}

static bool is_sound(const vela_fog *fog)
{
    vela_vec3 color = fog->color.color;
    return fog->density >= 0 && fog->start >= 0 &&
           isfinite(fog->density + fog->start + fog->height + fog->falloff + color.x + color.y +
                    color.z);
}

static bool accept_view(vela_renderer *renderer, vela_error *error)
{
    vela_view view = *renderer->requested_view;
    if (!check_size(renderer, view.width, view.height, error))
        return false;
    if (view.tone_mapping > VELA_TONE_MAPPING_REINHARD)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the view's tone mapping is unknown");
    if (!isfinite(view.exposure + view.bloom + view.pixel_scale) || view.bloom < 0)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "the view's exposure, bloom and pixel scale must be finite, and its bloom "
                         "not negative");
    if (view.culling > VELA_CULLING_GPU || view.occlusion > VELA_OCCLUSION_ALWAYS)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the view's culling or occlusion is unknown");
    if (!(view.detail_error >= 0 && isfinite(view.detail_error)))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "the view's detail_error is not a number of pixels, from zero up");
    if (!(view.shadow_distance >= 0))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "the view's shadow distance is negative, or no number");
    if (!is_sound(&view.fog))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "the view's fog must be finite, and its density and start not negative");
    uint32_t tier_samples = vela_tier_settings_of(vela_renderer_tier(renderer))->samples;
    view.samples = VELA_MIN(view.samples ? view.samples : tier_samples,
                            vela_gl_device_limits(renderer->gl).samples);
    view.pixel_scale = view.pixel_scale > 0 ? view.pixel_scale : 1;
    renderer->view = view;
    renderer->scene_conditions =
        (renderer->scene_conditions & VELA_WHEN_TRANSMISSION) |
        vela_shadow_conditions(renderer->light_query, &view) |
        (vela_lights_any_local(renderer->light_query) ? VELA_WHEN_LOCAL_LIGHTS : 0);
    return true;
}

static bool find_features(vela_renderer *renderer, vela_shot *shot, vela_error *error)
{
    static const char *const curves[] = {[VELA_TONE_MAPPING_ACES] = "ACES",
                                         [VELA_TONE_MAPPING_AGX] = "AGX",
                                         [VELA_TONE_MAPPING_REINHARD] = "REINHARD"};
    const vela_view *view = &shot->view;
    const char *curve = curves[view->tone_mapping];
    uint64_t named = curve ? vela_shading_feature(renderer->catalog.shading, curve, error) : 0;
    bool foggy = view->fog.density > 0 && !shot->camera.no_post;
    uint64_t fog = foggy ? vela_shading_feature(renderer->catalog.shading, "FOG", error) : 0;
    shot->features =
        named | fog | (view->ambient.enabled ? VELA_FEATURE_FLAT_AMBIENT : 0) |
        (view->background.enabled || shot->overlay ? VELA_FEATURE_FLAT_BACKGROUND : 0) |
        (view->samples > 1 ? VELA_FEATURE_MULTISAMPLED : 0) |
        (view->tone_mapping != VELA_TONE_MAPPING_NONE ? VELA_FEATURE_TONE_MAPPED : 0);
    return (named || !curve) && (fog || !foggy);
}

static bool find_shots(vela_renderer *renderer, vela_error *error)
{
    bool ok = vela_shots_find(&renderer->shots, &renderer->allocator, &renderer->logger,
                              renderer->scene, renderer->camera_query, &renderer->view, error);
    for (uint32_t i = 0; ok && i < renderer->shots.list.count; i++)
        ok = find_features(renderer, &renderer->shots.list.items[i], error);
    return ok;
}

static vela_gl_frame frame_for(vela_renderer *renderer, uint32_t camera)
{
    const vela_shot *shot = &renderer->shots.list.items[camera];
    vela_gl_frame frame = {
        .jobs = renderer->jobs,
        .shot = shot,
        .view = &shot->view,
        .viewpoint = &shot->viewpoint,
        .lights = &renderer->lights,
        .shadows = &renderer->shadows,
        .visible = &renderer->visible,
        .queues = &renderer->queues,
        .swarm = &renderer->swarm,
        .graph = &renderer->graph,
        .camera = camera,
        .features =
            shot->features |
            (renderer->scene_conditions & VELA_WHEN_LOCAL_LIGHTS ? VELA_FEATURE_LOCAL_LIGHTS : 0),
        .flat = renderer->flat,
        .objects = &renderer->objects,
        .menu = renderer->queues.built ? &renderer->culler.menu : NULL,
        .occludes = renderer->culler.occludes};
    for (uint64_t form = 0; shot->camera.target.id && form < VELA_TEXTURE_FORM_COUNT; form++)
        frame.target_records[form] = vela_table_find(
            &renderer->catalog.textures, &(vela_texture_record){shot->camera.target, form});
    return frame;
}

static void send(vela_renderer *renderer, vela_render_event_kind kind, vela_node camera)
{
    vela_events_send(&renderer->events, &(vela_render_event){kind, renderer, camera});
}

static bool run_bound_flow(vela_renderer *renderer, uint32_t camera, vela_vertex flow,
                           vela_error *error)
{
    vela_gl_frame frame = frame_for(renderer, camera);
    if (renderer->camera_in_hand != camera && !vela_gl_upload_view(renderer->gl, &frame, error))
        return false;
    renderer->camera_in_hand = camera;
    return vela_gl_run_flow(renderer->gl, &frame, flow, error);
}

/* Changes when a flow's passes, programs or lasting resources do. */
static uint64_t hash_of_flow(const vela_renderer *renderer, vela_vertex flow)
{
    const vela_render_graph *graph = &renderer->graph;
    uint64_t hash = 0;
    for (vela_vertex at = vela_vertex_first_child(graph->graph, flow); at.id;
         at = vela_vertex_next_sibling(graph->graph, at)) {
        const vela_pass_desc *pass = &vela_render_graph_step(graph, at)->step->work->pass;
        vela_step_links links = vela_render_graph_links(graph, at);
        uint64_t facts[VELA_PORT_COUNT + 3] = {hash,
                                               vela_hash_bytes(pass->name, strlen(pass->name))};
        if (pass->program.id)
            facts[2] = vela_asset_revision(vela_scene_assets(renderer->scene), pass->program);
        for (uint32_t port = 0; port < VELA_PORT_COUNT; port++)
            if (links.resources[port] && links.resources[port]->shape.lifetime)
                facts[port + 3] = links.resources[port]->serial;
        hash = vela_hash_bytes(facts, sizeof facts);
    }
    return hash;
}

static bool run_once(vela_renderer *renderer, uint32_t position, vela_vertex flow,
                     vela_error *error)
{
    vela_live_pipeline *live = &renderer->pipeline;
    uint32_t number = 0;
    for (uint32_t i = 0; i < position; i++)
        number += live->declared.entries.items[i].cadence == VELA_ONCE;
    while (live->done_once.count <= number)
        if (!vela_array_push(&renderer->allocator, &live->done_once, 0))
            return vela_fail_memory(error);
    uint64_t hash = hash_of_flow(renderer, flow);
    if (live->done_once.items[number] != hash && !run_bound_flow(renderer, 0, flow, error))
        return false;
    live->done_once.items[number] = hash;
    return true;
}

/* Chores */

static bool run_flow(vela_renderer *renderer, const vela_chore *chore, vela_error *error)
{
    const vela_pass_entry *flow = &renderer->pipeline.declared.entries.items[chore->flow];
    vela_vertex bound = vela_render_graph_flow(&renderer->graph, chore->camera, flow);
    if (!bound.id)
        return true;
    return flow->cadence == VELA_ONCE ? run_once(renderer, chore->flow, bound, error)
                                      : run_bound_flow(renderer, chore->camera, bound, error);
}

static bool gather(vela_renderer *renderer, const vela_chore *chore, vela_error *error)
{
    (void)chore;
    bool complete = renderer->view.complete || !renderer->has_drawn;
    uint64_t budget =
        complete ? UINT64_MAX : vela_executors_upload_budget(&renderer->hardware.executors);
    vela_patience patience = renderer->view.complete ? VELA_WAIT_FOR_ALL
                             : complete              ? VELA_WAIT_FOR_SMALL
                                                     : VELA_WAIT_FOR_NONE;
    vela_cull_device device = {vela_gl_device_limits(renderer->gl).counts_draws,
                               !renderer->software &&
                                   vela_renderer_tier(renderer) != VELA_TIER_LOW};
    renderer->queues.built = NULL;
    bool ok = vela_objects_update(&renderer->objects, renderer->jobs, budget, error) &&
              (renderer->view.full_detail ||
               vela_level_orders_update(&renderer->level_orders, &renderer->catalog, renderer->jobs,
                                        patience, error)) &&
              vela_culler_follow(&renderer->culler, &renderer->objects, &renderer->queues,
                                 &renderer->view, device, error);
    renderer->statistics = (vela_render_statistics){.objects = renderer->objects.count,
                                                    .culled_on_gpu = renderer->queues.built};
    return ok;
}

static bool update_sky(vela_renderer *renderer, vela_error *error)
{
    const vela_view *view = &renderer->view;
    vela_gl_frame frame = frame_for(renderer, 0);
    bool needed = !view->ambient.enabled || !(view->no_sky || view->background.enabled);
    if (needed)
        vela_sky_source_follow(&renderer->sky, renderer->scene, renderer->light_query, view,
                               vela_gl_device_limits(renderer->gl).texture_size, &renderer->logger);
    return vela_gl_update_sky(renderer->gl, &frame, view, needed ? &renderer->sky : NULL, error);
}

/* What the surfaces need is known only once they are gathered, which is after the plan is bound. */
static bool follow_transmission(vela_renderer *renderer, vela_error *error)
{
    const vela_catalog *catalog = &renderer->catalog;
    if (renderer->transmission_revision == catalog->revision)
        return true;
    renderer->transmission_revision = catalog->revision;
    uint32_t number = 0;
    do
        number = vela_table_next(&catalog->batches, number);
    while (number && !vela_catalog_batch(catalog, number)->key.state.transmits);
    if (!number == !(renderer->scene_conditions & VELA_WHEN_TRANSMISSION))
        return true;
    renderer->scene_conditions ^= VELA_WHEN_TRANSMISSION;
    return vela_renderer_bind(renderer, error);
}

static bool upload(vela_renderer *renderer, const vela_chore *chore, vela_error *error)
{
    if (!follow_transmission(renderer, error))
        return false;
    vela_gl_frame frame = frame_for(renderer, chore->camera);
    return vela_gl_upload_scene(renderer->gl, &frame, error) && update_sky(renderer, error);
}

static uint32_t built_calls(const vela_renderer *renderer, uint32_t camera, vela_grouping by)
{
    uint32_t layers = renderer->shots.list.items[camera].viewpoint.layers;
    return renderer->objects.roster.layers & layers ? renderer->culler.menu.calls[by].count : 0;
}

/* It borrows the camera's lists, so it comes before they are made. */
static bool cull_casters(vela_renderer *renderer, uint32_t camera, vela_error *error)
{
    const vela_shot *shot = &renderer->shots.list.items[camera];
    const vela_side_views *side = &renderer->shadows.side;
    vela_side_work work = {&renderer->visible, &renderer->queues, &renderer->objects,
                           &shot->viewpoint,   renderer->jobs,    !shot->view.no_culling};
    if (!vela_shadows_prepare(&renderer->shadows, &renderer->lights, &renderer->graph, camera,
                              &shot->view, vela_renderer_tier(renderer) == VELA_TIER_LOW, &work,
                              error))
        return false;
    renderer->statistics.shadow_maps += side->views.count;
    renderer->statistics.shadow_casters += side->object_count;
    renderer->statistics.shadow_triangles += side->triangle_count;
    renderer->statistics.shadow_draw_calls +=
        side->calls.count + side->views.count * built_calls(renderer, camera, VELA_BY_DEPTH);
    return true;
}

static bool cull(vela_renderer *renderer, const vela_chore *chore, vela_error *error)
{
    const vela_viewpoint *viewpoint = &renderer->shots.list.items[chore->camera].viewpoint;
    vela_sight sight = {renderer->view.no_culling ? NULL : &viewpoint->frustum,
                        .layers = viewpoint->layers, .gauge = &viewpoint->gauge};
    return vela_lights_gather(&renderer->allocator, &renderer->lights, renderer->light_query,
                              viewpoint, !renderer->view.no_default_sun, error) &&
           cull_casters(renderer, chore->camera, error) &&
           vela_visible_find(&renderer->visible, &renderer->objects, sight, renderer->jobs, error);
}

static bool sort(vela_renderer *renderer, const vela_chore *chore, vela_error *error)
{
    const vela_viewpoint *viewpoint = &renderer->shots.list.items[chore->camera].viewpoint;
    vela_swarm *swarm = &renderer->swarm;
    if (!vela_swarm_cull(swarm, renderer->scene, &renderer->catalog, viewpoint,
                         !renderer->view.no_culling, error))
        return false;
    renderer->queues.guests = (vela_guests){swarm->keys.items, swarm->keys.count};
    if (!vela_queues_fill(&renderer->queues, &renderer->visible, &renderer->objects, viewpoint,
                          error))
        return false;
    vela_swarm_gather(swarm, renderer->scene, &renderer->catalog, viewpoint, &renderer->queues,
                      renderer->jobs);
    renderer->statistics.particles += swarm->count;
    renderer->statistics.cameras++;
    renderer->statistics.visible_objects += renderer->queues.statistics.visible_objects;
    renderer->statistics.draw_calls += renderer->queues.statistics.draw_calls +
                                       built_calls(renderer, chore->camera, VELA_BY_STATE);
    renderer->statistics.triangles += renderer->queues.statistics.triangles;
    return true;
}

static bool begin_camera(vela_renderer *renderer, const vela_chore *chore, vela_error *error)
{
    send(renderer, VELA_CAMERA_BEGIN, renderer->shots.list.items[chore->camera].viewpoint.node);
    vela_gl_frame frame = frame_for(renderer, chore->camera);
    renderer->camera_in_hand = VELA_NO_CAMERA;
    return vela_gl_upload_visible(renderer->gl, &frame, error);
}

static bool clear_picture(vela_renderer *renderer, const vela_chore *chore, vela_error *error)
{
    (void)error;
    vela_gl_frame frame = frame_for(renderer, chore->camera);
    vela_gl_clear_picture(renderer->gl, &frame);
    return true;
}

static bool end_camera(vela_renderer *renderer, const vela_chore *chore, vela_error *error)
{
    vela_gl_frame frame = frame_for(renderer, chore->camera);
    if (chore->camera && !vela_gl_deliver(renderer->gl, &frame, error))
        return false;
    send(renderer, VELA_CAMERA_END, renderer->shots.list.items[chore->camera].viewpoint.node);
    return true;
}

/* Lists of chores */

typedef struct lister {
    vela_renderer *renderer;
    vela_chores *chores;
    bool failed;
} lister;

static void list(lister *l, const char *name, vela_chore chore)
{
    if (!vela_array_reserve(&l->renderer->allocator, l->chores, l->chores->count + 1)) {
        l->failed = true;
        return;
    }
    vela_chore *added = &l->chores->items[l->chores->count++];
    *added = chore;
    added->renderer = l->renderer;
    snprintf(added->name, sizeof added->name, chore.camera ? "%s %u" : "%s", name, chore.camera);
}

static void list_camera(lister *l, uint32_t camera)
{
    const vela_pipeline *pipeline = &l->renderer->pipeline.declared;
    list(l, "cull", (vela_chore){.run = cull, .camera = camera});
    list(l, "sort", (vela_chore){.run = sort, .camera = camera});
    list(l, "begin camera", (vela_chore){NULL, begin_camera, true, camera});
    for (uint32_t i = 0; i < pipeline->entries.count; i++) {
        const vela_pass_entry *flow = &pipeline->entries.items[i];
        if (!flow->rank && flow->cadence == VELA_EACH_CAMERA)
            list(l, flow->pass.name, (vela_chore){NULL, run_flow, true, camera, i});
    }
    list(l, "end camera", (vela_chore){NULL, end_camera, true, camera});
}

/* Before a frame has run, these are the last one's cameras, or else just one. */
static void list_cameras(lister *l)
{
    const vela_shots *shots = &l->renderer->shots;
    for (uint32_t turn = 0; turn < shots->list.count; turn++) {
        uint32_t camera = vela_shot_in_turn(shots->target_count, turn);
        if (shots->list.items[camera].blank)
            list(l, "clear picture", (vela_chore){NULL, clear_picture, true});
        else
            list_camera(l, camera);
    }
}

static bool list_chores(vela_renderer *renderer, vela_chores *chores, vela_error *error)
{
    const vela_pipeline *pipeline = &renderer->pipeline.declared;
    lister l = {renderer, chores};
    bool cameras_listed = false;
    chores->count = 0;
    list(&l, "gather", (vela_chore){.run = gather});
    list(&l, "upload", (vela_chore){NULL, upload, true});
    for (uint32_t i = 0; i < pipeline->entries.count; i++) {
        const vela_pass_entry *flow = &pipeline->entries.items[i];
        if (flow->rank || flow->cadence == VELA_ON_REQUEST)
            continue;
        if (flow->cadence != VELA_EACH_CAMERA)
            list(&l, flow->pass.name, (vela_chore){NULL, run_flow, true, 0, i});
        else if (!cameras_listed)
            list_cameras(&l);
        cameras_listed |= flow->cadence == VELA_EACH_CAMERA;
    }
    return !l.failed || vela_fail_memory(error);
}

static bool same_chores(const vela_chores *a, const vela_chores *b)
{
    bool same = a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = a->items[i].run == b->items[i].run && a->items[i].camera == b->items[i].camera &&
               a->items[i].flow == b->items[i].flow;
    return same;
}

/* Tasks */

static bool begin_frame(void *user, vela_error *error)
{
    vela_renderer *renderer = user;
    vela_renderer_follow_reload(renderer);
    send(renderer, VELA_FRAME_BEGIN, (vela_node){0});
    renderer->latest_view = *renderer->requested_view;
    vela_flat_spend_canvases(renderer->flat);
    vela_gl_receive_totals(renderer->gl, &renderer->culler);
    if (!accept_view(renderer, error) || !find_shots(renderer, error) ||
        !vela_terrain_drawing_update(&renderer->terrains, renderer->scene, &renderer->shots,
                                     renderer->jobs, error) ||
        !vela_swarm_need_content(renderer->scene, &renderer->catalog, error) ||
        !vela_flat_begin_frame(renderer, error) || !vela_renderer_bind(renderer, error) ||
        !list_chores(renderer, &renderer->needed, error))
        return false;
    renderer->as_scheduled = same_chores(&renderer->needed, &renderer->scheduled);
    renderer->camera_in_hand = VELA_NO_CAMERA;
    renderer->picture = (vela_vertex){0};
    renderer->drawing = true;
    return true;
}

static bool do_chore(const vela_chore *chore, vela_error *error)
{
    return chore->renderer->drawing = chore->run(chore->renderer, chore, error);
}

static bool do_scheduled_chore(void *user, vela_error *error)
{
    const vela_chore *chore = user;
    return !chore->renderer->as_scheduled || do_chore(chore, error);
}

static bool end_frame(void *user, vela_error *error)
{
    vela_renderer *renderer = user;
    for (uint32_t i = 0; !renderer->as_scheduled && i < renderer->needed.count; i++)
        if (!do_chore(&renderer->needed.items[i], error))
            return false;
    if (renderer->queues.built && !vela_gl_send_totals(renderer->gl, error)) {
        renderer->drawing = false;
        return false;
    }
    renderer->picture = renderer->graph.cameras.items->picture;
    renderer->has_drawn = true;
    renderer->drawing = false;
    send(renderer, VELA_FRAME_END, (vela_node){0});
    return true;
}

vela_task vela_renderer_schedule(vela_renderer *renderer, vela_task_graph *tasks, vela_task after,
                                 const vela_view *view, vela_error *error)
{
    if (!view) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a frame needs a view");
        return (vela_task){0};
    }
    if (!vela_renderer_require_idle(renderer, error) ||
        !list_chores(renderer, &renderer->scheduled, error))
        return (vela_task){0};
    vela_hardware_update(&renderer->hardware);
    renderer->latest_view = *view;
    renderer->jobs = vela_task_graph_jobs(tasks);
    renderer->requested_view = view;
    vela_task_desc task = {"begin frame", begin_frame, renderer, after, .on_caller = true};
    for (uint32_t i = 0; i < renderer->scheduled.count; i++) {
        vela_chore *chore = &renderer->scheduled.items[i];
        if (!(after = vela_task_add(tasks, &task, error)).id)
            return after;
        task = (vela_task_desc){chore->name, do_scheduled_chore, chore, after, chore->on_caller};
    }
    after = vela_task_add(tasks, &task, error);
    task = (vela_task_desc){"end frame", end_frame, renderer, after, .on_caller = true};
    return after.id ? vela_task_add(tasks, &task, error) : after;
}

bool vela_renderer_run_flow(vela_renderer *renderer, const char *name, vela_error *error)
{
    if (!vela_renderer_require_idle(renderer, error))
        return false;
    vela_renderer_follow_reload(renderer);
    const vela_pass_entry *flow = vela_pipeline_entry(&renderer->pipeline.declared, name);
    if (!flow || flow->rank || flow->cadence < VELA_ONCE)
        return vela_fail(error, VELA_ERROR_NOT_FOUND,
                         "there is no flow named '%s' that runs once or on request",
                         name ? name : "");
    if (!vela_renderer_bind_for(renderer, flow, error))
        return false;
    vela_vertex bound = vela_render_graph_flow(&renderer->graph, 0, flow);
    renderer->camera_in_hand = VELA_NO_CAMERA;
    renderer->drawing = true;
    bool ok = !bound.id || ((renderer->has_drawn || update_sky(renderer, error)) &&
                            run_bound_flow(renderer, 0, bound, error));
    renderer->drawing = false;
    return ok;
}
