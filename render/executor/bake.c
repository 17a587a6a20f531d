/* Runs a renderer of its own on another queue, and brings what it makes back through memory. The
 * two threads share only the `work`, which is the lane's from its start until its scope is idle. */
#include <vela/path.h>

#include "assets/store.h"
#include "render/gl/egl.h"
#include "render/renderer.h"

typedef struct vela_bake_work {
    vela_allocator allocator;
    vela_logger logger;
    vela_scope *scope;
    vela_bake_desc desc;
    vela_arena text; /* What `desc` points to. */
    vela_device_facts device;
    vela_bake_stage stage;
    vela_view view;
    vela_texture result;
} vela_bake_work;

/* On the lane */

static bool draw_frame(const vela_bake_stage *stage, vela_jobs *jobs, vela_error *error)
{
    vela_task_graph *tasks = vela_task_graph_create(jobs, error);
    bool ok =
        tasks && vela_scene_update(stage->scene, jobs, error) &&
        vela_renderer_schedule(stage->renderer, tasks, (vela_task){0}, stage->view, error).id &&
        vela_task_graph_run(tasks, error);
    vela_task_graph_destroy(tasks);
    return ok;
}

static void *make_result(vela_bake_work *work, vela_texture shape, vela_error *error)
{
    void *pixels = vela_allocate(&work->allocator, vela_texture_size(&shape), 1);
    work->result = shape;
    work->result.pixels = pixels;
    if (!pixels)
        vela_fail_memory(error);
    return pixels;
}

/* With a pool that has no workers, so that it takes none from the frames. */
static bool take_picture(vela_bake_work *work, vela_error *error)
{
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){VELA_NO_WORKERS, work->allocator}, error);
    bool drawn = jobs && draw_frame(&work->stage, jobs, error);
    vela_jobs_destroy(jobs);
    vela_texture shape = {work->view.width, work->view.height, VELA_PIXELS_RGBA8};
    void *pixels = drawn ? make_result(work, shape, error) : NULL;
    return pixels && vela_renderer_read_pixels(work->stage.renderer, pixels,
                                               vela_texture_size(&shape), error);
}

/* OpenGL does not decode sRGB when it reads a texture back, so such a one goes on as bytes. */
static void narrow_to_bytes(vela_texture *texture, void *pixels)
{
    for (size_t i = 0; i < (size_t)texture->width * texture->height * 4; i++)
        ((uint8_t *)pixels)[i] = (uint8_t)(((const float *)pixels)[i] * 255 + 0.5f);
    texture->format = VELA_PIXELS_RGBA8;
}

static bool run_flow(vela_bake_work *work, vela_error *error)
{
    vela_renderer *renderer = work->stage.renderer;
    const char *name = work->desc.resource;
    const vela_resource *resource = vela_renderer_run_flow(renderer, work->desc.flow, error)
                                        ? vela_renderer_plain_texture(renderer, name, error)
                                        : NULL;
    if (!resource)
        return false;
    if (!resource->writes)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the flow '%s' does not write '%s'",
                         work->desc.flow, name);
    bool srgb = resource->shape.format == VELA_FORMAT_SRGB8_ALPHA8;
    vela_texture shape = {resource->shape.width, resource->shape.height, VELA_PIXELS_RGBA32F};
    void *pixels = make_result(work, shape, error);
    if (!pixels ||
        !vela_renderer_read_resource(renderer, name, pixels, vela_texture_size(&shape), error))
        return false;
    if (srgb)
        narrow_to_bytes(&work->result, pixels);
    return true;
}

static bool use_pipeline(const vela_bake_stage *stage, const char *path, vela_error *error)
{
    vela_asset pipeline = vela_asset_load(stage->assets, path, error);
    return pipeline.id && vela_renderer_use_pipeline(stage->renderer, pipeline, error);
}

static bool run_in_context(void *user, vela_error *error)
{
    vela_bake_work *work = user;
    vela_bake_stage *stage = &work->stage;
    stage->scene = vela_scene_create(&(vela_scene_desc){stage->assets, work->allocator}, error);
    vela_renderer_desc desc = {stage->scene, vela_egl_load_function, work->allocator, work->logger};
    bool ok = stage->scene && (stage->renderer = vela_renderer_create(&desc, error)) &&
              vela_renderer_set_tier(stage->renderer, work->device.device.tier, error) &&
              (!work->desc.pipeline || use_pipeline(stage, work->desc.pipeline, error)) &&
              (!work->desc.prepare || work->desc.prepare(stage, work->desc.user, error)) &&
              (work->desc.flow ? run_flow : take_picture)(work, error);
    vela_renderer_destroy(stage->renderer);
    vela_scene_destroy(stage->scene);
    return ok;
}

static bool run_on_lane(void *user, vela_error *error)
{
    vela_bake_work *work = user;
    bool ok =
        vela_egl_run(work->device.handle, work->device.debugging, run_in_context, work, error);
    vela_assets_destroy(work->stage.assets);
    work->stage.assets = NULL;
    return ok;
}

/* On the renderer's thread */

static void free_work(vela_bake_work *work)
{
    if (!work)
        return;
    vela_allocator allocator = work->allocator;
    vela_scope_close(work->scope, NULL);
    vela_assets_destroy(work->stage.assets);
    vela_arena_free(&work->text);
    vela_free(&allocator, (void *)work->result.pixels);
    vela_free(&allocator, work);
}

static bool keep(vela_bake_work *work, const char **text)
{
    return !*text || (*text = vela_arena_copy_text(&work->text, *text, strlen(*text)));
}

static bool start_work(vela_hardware *hardware, vela_bake *bake, const vela_bake_desc *desc,
                       vela_vertex queue, vela_error *error)
{
    vela_executors *executors = &hardware->executors;
    vela_bake_work *work = bake->work = vela_allocate(&hardware->allocator, 1, sizeof *work);
    if (!work)
        return vela_fail_memory(error);
    *work = (vela_bake_work){.allocator = hardware->allocator,
                             .logger = hardware->logger,
                             .desc = *desc,
                             .text.allocator = hardware->allocator,
                             .device = *vela_executors_device(executors, queue),
                             .stage.view = &work->view,
                             .view = {desc->width, desc->height}};
    if (!keep(work, &work->desc.pipeline) || !keep(work, &work->desc.flow) ||
        !keep(work, &work->desc.resource))
        return vela_fail_memory(error);
    work->device.debugging = vela_executors_device(executors, executors->main_queue)->debugging;
    vela_vertex_path(executors->graph, queue, bake->executor, sizeof bake->executor);
    vela_lane *lane = vela_executors_lane(executors, queue, error);
    return lane && (work->stage.assets = vela_assets_create_sibling(hardware->assets, error)) &&
           (work->scope = vela_scope_open(executors->jobs, error)) &&
           vela_scope_start(work->scope, VELA_ON(lane, vela_job_call("bake", run_on_lane, work)),
                            error);
}

vela_bake *vela_bake_of(const vela_hardware *hardware, vela_asset texture)
{
    for (uint32_t i = 0; i < hardware->bakes.count; i++)
        if (hardware->bakes.items[i].texture.id == texture.id)
            return &hardware->bakes.items[i];
    return NULL;
}

static bool check_desc(const vela_hardware *hardware, const vela_bake_desc *desc, vela_error *error)
{
    if (!hardware->assets || !hardware->executors.jobs)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "to bake, a renderer needs `jobs`, and a scene that has assets");
    if (!desc || (desc->flow || desc->resource
                      ? !desc->flow || !desc->resource || desc->width || desc->height
                      : !desc->width || !desc->height))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a bake needs either a flow and a resource, or a width and a height");
    if (desc->texture.id && (!vela_asset_texture(hardware->assets, desc->texture) ||
                             vela_asset_path(hardware->assets, desc->texture, NULL, 0)))
        return vela_fail(error, VELA_ERROR_HANDLE, "the asset is not a texture made at run time");
    const vela_bake *earlier = vela_bake_of(hardware, desc->texture);
    return !earlier || !earlier->work ||
           vela_fail(error, VELA_ERROR_EXISTS, "the texture is being baked on %s",
                     earlier->executor);
}

static bool start_bake(vela_hardware *hardware, vela_bake *bake, const vela_bake_desc *desc,
                       vela_error *error)
{
    if (!check_desc(hardware, desc, error) || !vela_hardware_survey(hardware, error))
        return false;
    vela_vertex queue = vela_executors_place(&hardware->executors, desc->executor, error);
    if (!queue.id)
        return false;
    if (!vela_array_reserve(&hardware->allocator, &hardware->bakes, hardware->bakes.count + 1))
        return vela_fail_memory(error);
    vela_texture grey = {1, 1, VELA_PIXELS_RGBA8, (const uint8_t[]){128, 128, 128, 255}};
    bake->texture =
        desc->texture.id ? desc->texture : vela_texture_create(hardware->assets, &grey, error);
    if (!bake->texture.id || start_work(hardware, bake, desc, queue, error))
        return bake->texture.id;
    free_work(bake->work);
    if (!desc->texture.id)
        vela_asset_release(hardware->assets, bake->texture, NULL);
    return false;
}

vela_asset vela_renderer_bake(vela_renderer *renderer, const vela_bake_desc *desc,
                              vela_error *error)
{
    vela_hardware *hardware = vela_renderer_hardware(renderer);
    vela_bake bake = {0};
    if (!start_bake(hardware, &bake, desc, error))
        return (vela_asset){0};
    vela_bake *place = vela_bake_of(hardware, bake.texture);
    *(place ? place : &hardware->bakes.items[hardware->bakes.count++]) = bake;
    return bake.texture;
}

static void deliver(vela_hardware *hardware, vela_bake *bake)
{
    if (!vela_scope_wait(bake->work->scope, &bake->outcome) ||
        !vela_texture_replace(hardware->assets, bake->texture, &bake->work->result, &bake->outcome))
        vela_error_prefix(&bake->outcome, "%s", bake->executor);
    free_work(bake->work);
    bake->work = NULL;
}

void vela_bakes_deliver(vela_hardware *hardware)
{
    for (uint32_t i = hardware->bakes.count; i--;) {
        vela_bake *bake = &hardware->bakes.items[i];
        bool wanted = vela_asset_texture(hardware->assets, bake->texture);
        if (bake->work && !wanted)
            vela_scope_cancel(bake->work->scope);
        if (bake->work && vela_scope_is_idle(bake->work->scope)) {
            deliver(hardware, bake);
            if (bake->outcome.code && wanted)
                vela_log(&hardware->logger, VELA_LOG_ERROR, "%s", bake->outcome.message);
        }
        if (!bake->work && !wanted)
            *bake = hardware->bakes.items[--hardware->bakes.count];
    }
}

void vela_bakes_free(vela_hardware *hardware)
{
    for (uint32_t i = hardware->bakes.count; i--;)
        free_work(hardware->bakes.items[i].work);
    vela_array_free(&hardware->allocator, &hardware->bakes);
}

vela_load_state vela_renderer_bake_state(const vela_renderer *renderer, vela_asset texture)
{
    const vela_bake *bake = vela_bake_of(vela_renderer_hardware(renderer), texture);
    if (!bake)
        return VELA_UNLOADED;
    return bake->work ? VELA_LOADING : bake->outcome.code ? VELA_FAILED : VELA_READY;
}

bool vela_renderer_wait_for_bake(vela_renderer *renderer, vela_asset texture, vela_error *error)
{
    vela_hardware *hardware = vela_renderer_hardware(renderer);
    vela_bake *bake = vela_bake_of(hardware, texture);
    if (!bake)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "the texture has had no bake");
    if (bake->work)
        deliver(hardware, bake);
    return !bake->outcome.code || vela_fail(error, bake->outcome.code, "%s", bake->outcome.message);
}
