/* Strings the parts of the renderer together as a frame's tasks. */
#include "render/executor/hardware.h"
#include "render/gl/backend.h"
#include "render/plan/forward.h"

#include <string.h>

struct vela_renderer {
    vela_allocator allocator;
    vela_scene *scene;
    vela_query *camera_query, *light_query;
    vela_hardware hardware;
    vela_catalog catalog;
    vela_objects objects;
    vela_visible visible;
    vela_queues queues;
    vela_lights lights;
    vela_plan plan;
    uint32_t plan_options, plan_number;
    vela_gl *gl;
    bool has_drawn;

    /* Of the frame in hand, or else the last. */
    vela_jobs *jobs;
    const vela_view *requested_view;
    vela_view view;
    vela_viewpoint viewpoint;
    bool drawn;
};

static vela_query *query_enabled(vela_scene *scene, vela_component component, vela_error *error)
{
    const vela_scene_components *builtins = vela_scene_builtins(scene);
    vela_query_desc desc = {
        .terms = {{component}, {builtins->world}, {builtins->disabled, VELA_WITHOUT}},
        .ungrouped = true};
    return vela_query_create(vela_scene_graph(scene), &desc, error);
}

static bool use_plan(vela_renderer *renderer, uint32_t options, vela_error *error)
{
    if (renderer->plan_number && options == renderer->plan_options)
        return true;
    vela_plan plan;
    if (!vela_forward_compile(&plan, options, renderer->allocator, error)) {
        vela_plan_free(&plan);
        return false;
    }
    vela_plan_free(&renderer->plan);
    renderer->plan = plan;
    renderer->plan_options = options;
    renderer->plan_number++;
    renderer->drawn = false;
    return true;
}

static bool start(vela_renderer *renderer, const vela_renderer_desc *desc, vela_error *error)
{
    renderer->allocator = desc->allocator;
    renderer->scene = desc->scene;
    if (!(renderer->gl = vela_gl_create(desc, error)))
        return false;
    vela_device_facts facts = vela_gl_device_facts(renderer->gl);
    if (!vela_hardware_start(&renderer->hardware, desc, &facts, &renderer->catalog, error) ||
        !vela_catalog_start(&renderer->catalog, vela_scene_assets(desc->scene),
                            vela_gl_device_limits(renderer->gl).texture_size, desc->allocator,
                            desc->logger, error))
        return false;
    const vela_scene_components *builtins = vela_scene_builtins(desc->scene);
    return vela_objects_start(&renderer->objects, desc->scene, &renderer->catalog, error) &&
           vela_queues_start(&renderer->queues, desc->allocator, error) &&
           (renderer->camera_query = query_enabled(desc->scene, builtins->camera, error)) &&
           (renderer->light_query = query_enabled(desc->scene, builtins->light, error)) &&
           use_plan(renderer, VELA_FORWARD_SKY | VELA_FORWARD_RESOLVE, error);
}

vela_renderer *vela_renderer_create(const vela_renderer_desc *desc, vela_error *error)
{
    if (!desc || !desc->scene || !desc->load_function) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a renderer needs a scene and a load_function");
        return NULL;
    }
    vela_renderer *renderer = vela_allocate_zeroed(&desc->allocator, 1, sizeof *renderer);
    if (renderer ? start(renderer, desc, error) : vela_fail_memory(error))
        return renderer;
    vela_renderer_destroy(renderer);
    return NULL;
}

void vela_renderer_destroy(vela_renderer *renderer)
{
    if (!renderer)
        return;
    vela_allocator allocator = renderer->allocator;
    vela_hardware_free(&renderer->hardware);
    vela_gl_destroy(renderer->gl);
    vela_plan_free(&renderer->plan);
    vela_array_free(&allocator, &renderer->lights.values);
    vela_queues_free(&renderer->queues);
    vela_visible_free(&allocator, &renderer->visible);
    vela_objects_free(&renderer->objects);
    vela_catalog_end(&renderer->catalog);
    vela_query_destroy(renderer->camera_query);
    vela_query_destroy(renderer->light_query);
    vela_free(&allocator, renderer);
}

vela_hardware *vela_renderer_hardware(const vela_renderer *renderer)
{
    return (vela_hardware *)&renderer->hardware;
}

static bool accept_view(vela_renderer *renderer, vela_error *error)
{
    vela_view view = *renderer->requested_view;
    vela_gl_limits limits = vela_gl_device_limits(renderer->gl);
    if (!view.width || !view.height)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a view of %ux%u has no pixels", view.width,
                         view.height);
    if (VELA_MAX(view.width, view.height) > limits.texture_size)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "a view of %ux%u passes this device's limit of %u on each side",
                         view.width, view.height, limits.texture_size);
    uint32_t tier_samples = vela_tier_settings_of(vela_renderer_tier(renderer))->samples;
    view.samples = VELA_MIN(view.samples ? view.samples : tier_samples, limits.samples);
    renderer->view = view;
    return true;
}

static uint32_t plan_options(const vela_view *view)
{
    bool transparent = view->no_sky && !view->background.enabled;
    bool resolve = transparent || view->samples > 1 || view->tone_mapping != VELA_TONE_MAPPING_NONE;
    return (view->no_sky || view->background.enabled ? 0 : VELA_FORWARD_SKY) |
           (resolve ? VELA_FORWARD_RESOLVE : 0) | (view->present ? VELA_FORWARD_PRESENT : 0);
}

static uint32_t view_features(const vela_renderer *renderer)
{
    const vela_view *view = &renderer->view;
    return (renderer->lights.any_local ? VELA_FEATURE_LOCAL_LIGHTS : 0) |
           (view->ambient.enabled ? VELA_FEATURE_FLAT_AMBIENT : 0) |
           (view->samples > 1 ? VELA_FEATURE_MULTISAMPLED : 0) |
           (view->tone_mapping != VELA_TONE_MAPPING_NONE ? VELA_FEATURE_TONE_MAPPED : 0);
}

static uint64_t upload_budget(const vela_renderer *renderer)
{
    bool complete = renderer->view.complete || !renderer->has_drawn;
    return complete ? UINT64_MAX : vela_executors_upload_budget(&renderer->hardware.executors);
}

static bool gather(void *user, vela_error *error)
{
    vela_renderer *renderer = user;
    const vela_view *view = &renderer->view;
    return accept_view(renderer, error) &&
           vela_viewpoint_find(renderer->scene, renderer->camera_query, view, &renderer->viewpoint,
                               error) &&
           use_plan(renderer, plan_options(view), error) &&
           vela_lights_gather(&renderer->allocator, &renderer->lights, renderer->light_query,
                              &renderer->viewpoint, !view->no_default_sun, error) &&
           vela_objects_update(&renderer->objects, renderer->jobs, upload_budget(renderer), error);
}

static bool cull(void *user, vela_error *error)
{
    vela_renderer *renderer = user;
    return vela_visible_find(&renderer->visible, &renderer->objects, &renderer->viewpoint,
                             renderer->jobs, error);
}

static bool sort(void *user, vela_error *error)
{
    vela_renderer *renderer = user;
    return vela_queues_fill(&renderer->queues, &renderer->visible, &renderer->objects,
                            &renderer->viewpoint, error);
}

static bool submit(void *user, vela_error *error)
{
    vela_renderer *renderer = user;
    vela_gl_frame frame = {.jobs = renderer->jobs,
                           .view = &renderer->view,
                           .viewpoint = &renderer->viewpoint,
                           .lights = &renderer->lights,
                           .visible = &renderer->visible,
                           .queues = &renderer->queues,
                           .plan = &renderer->plan,
                           .plan_number = renderer->plan_number,
                           .features = view_features(renderer),
                           .objects = &renderer->objects};
    renderer->drawn = vela_gl_draw(renderer->gl, &frame, error);
    renderer->has_drawn |= renderer->drawn;
    return renderer->drawn;
}

vela_task vela_renderer_schedule(vela_renderer *renderer, vela_task_graph *tasks, vela_task after,
                                 const vela_view *view, vela_error *error)
{
    if (!view) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a frame needs a view");
        return (vela_task){0};
    }
    vela_hardware_update(&renderer->hardware);
    renderer->jobs = vela_task_graph_jobs(tasks);
    renderer->requested_view = view;
    vela_task_desc steps[] = {
        {"gather", gather}, {"cull", cull}, {"sort", sort}, {"submit", submit, .on_caller = true}};
    for (size_t i = 0; i < VELA_COUNT_OF(steps); i++) {
        steps[i].user = renderer;
        steps[i].after = after;
        after = vela_task_add(tasks, &steps[i], error);
        if (!after.id)
            break;
    }
    return after;
}

void vela_renderer_finish(vela_renderer *renderer)
{
    vela_gl_finish(renderer->gl);
}

bool vela_renderer_read_pixels(vela_renderer *renderer, void *pixels, size_t size,
                               vela_error *error)
{
    if (!renderer->drawn)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no picture: no frame was drawn");
    return vela_gl_read_target(renderer->gl, vela_plan_find_target(&renderer->plan, VELA_PICTURE),
                               pixels, size, error);
}

vela_render_statistics vela_renderer_statistics(const vela_renderer *renderer)
{
    vela_render_statistics statistics = renderer->queues.statistics;
    statistics.uploaded_bytes = renderer->catalog.content.spent;
    statistics.waiting_uploads = renderer->catalog.content.waiting.count;
    return statistics;
}

/* The variant with the most features, of those that the scene's objects use. */
static bool write_shader_graphviz(const vela_renderer *renderer, FILE *file, vela_error *error)
{
    const vela_catalog *catalog = &renderer->catalog;
    uint32_t features = 0;
    for (uint32_t number = 0; (number = vela_table_next(&catalog->batches, number));) {
        uint32_t used = vela_catalog_batch(catalog, number)->key.state.features;
        if (__builtin_popcount(used) > __builtin_popcount(features))
            features = used;
    }
    vela_shader_desc desc = vela_builtin_shader_desc(
        VELA_SHADER_SURFACE, features | view_features(renderer), renderer->allocator);
    vela_shader shader;
    bool ok =
        vela_shader_wire(&shader, &desc, error) && vela_shader_write_graphviz(&shader, file, error);
    vela_shader_free(&shader);
    return ok;
}

bool vela_renderer_write_graphviz(const vela_renderer *renderer, const char *kind, FILE *file,
                                  vela_error *error)
{
    if (!strcmp(kind, "render-queue"))
        return vela_queues_write_graphviz(&renderer->queues, file, error);
    if (!strcmp(kind, "render-dependency"))
        return vela_plan_write_graphviz(&renderer->plan, file, error);
    if (!strcmp(kind, "executor"))
        return vela_hardware_write_graphviz(vela_renderer_hardware(renderer), file, error);
    if (!strcmp(kind, "content"))
        return vela_hardware_write_content_graphviz(&renderer->hardware, file, error);
    if (!strcmp(kind, "shader"))
        return write_shader_graphviz(renderer, file, error);
    return vela_fail(error, VELA_ERROR_NOT_FOUND,
                     "the renderer has no graph '%s': try executor, content, render-queue, "
                     "render-dependency or shader",
                     kind);
}
