/* What passes between a game and the resources and timers of its pipeline. */
#include "render/renderer.h"

static vela_resource *take(vela_renderer *renderer, const char *name, vela_lifetime lifetime,
                           vela_error *error)
{
    const vela_pipeline *pipeline = &renderer->pipeline.declared;
    const vela_declared_resource *declared = vela_pipeline_resource(pipeline, name);
    if (!declared || declared->desc.lifetime != lifetime ||
        declared == &pipeline->resources.items[VELA_WINDOW]) {
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "the pipeline has no %s resource named '%s'",
                       vela_lifetime_names[lifetime], name ? name : "");
        return NULL;
    }
    const vela_view *view = &renderer->shots.list.items->view;
    vela_claimant main = {0, view->width, view->height, 1};
    uint32_t serial = renderer->resources.serial;
    vela_vertex vertex = vela_resources_take(&renderer->resources, &declared->desc, main, error);
    /* It may have replaced one of another size, which the graph would still lead to. */
    if (serial != renderer->resources.serial && !renderer->drawing)
        vela_render_graph_clear(&renderer->graph);
    return vela_resource_at(&renderer->resources, vertex);
}

static vela_resource *persistent(vela_renderer *renderer, const char *name, vela_error *error)
{
    vela_resource *resource = take(renderer, name, VELA_PERSISTENT, error);
    return resource && vela_gl_make_resource(renderer->gl, resource, error) ? resource : NULL;
}

vela_resource *vela_renderer_plain_texture(vela_renderer *renderer, const char *name,
                                           vela_error *error)
{
    const vela_declared_resource *found =
        vela_pipeline_resource(&renderer->pipeline.declared, name);
    const vela_resource_desc *desc = found ? &found->desc : NULL;
    if (!desc ||
        (desc->width && !desc->layers && !desc->cube && desc->format != VELA_FORMAT_DEPTH32F))
        return persistent(renderer, name, error);
    vela_error_set(error, VELA_ERROR_ARGUMENT,
                   "'%s' is not a single colour texture of a fixed size", name);
    return NULL;
}

bool vela_renderer_import(vela_renderer *renderer, const char *name, uint32_t gl_name,
                          vela_error *error)
{
    vela_resource *resource = vela_renderer_require_idle(renderer, error)
                                  ? take(renderer, name, VELA_IMPORTED, error)
                                  : NULL;
    if (!resource || resource->gl_name == gl_name)
        return resource;
    if (gl_name && !vela_gl_object_fits(renderer->gl, gl_name, resource))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "object %u is not of the kind, size and format that '%s' declares",
                         gl_name, name);
    resource->gl_name = gl_name;
    resource->serial = ++renderer->resources.serial;
    vela_render_graph_clear(&renderer->graph);
    return true;
}

uint32_t vela_renderer_export(vela_renderer *renderer, const char *name, vela_error *error)
{
    vela_resource *resource = persistent(renderer, name, error);
    if (!resource)
        return 0;
    vela_gl_settle(renderer->gl, resource);
    return resource->gl_name;
}

bool vela_renderer_read_resource(vela_renderer *renderer, const char *name, void *bytes,
                                 size_t size, vela_error *error)
{
    vela_resource *resource = persistent(renderer, name, error);
    return resource && (vela_gl_read_resource(renderer->gl, resource, bytes, size, error) ||
                        vela_error_prefix(error, "resource '%s'", name));
}

vela_asset vela_renderer_resource_texture(vela_renderer *renderer, const char *name,
                                          vela_error *error)
{
    vela_assets *assets = vela_scene_assets(renderer->scene);
    if (!assets) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "the renderer's scene has no assets");
        return (vela_asset){0};
    }
    vela_resource *resource = vela_renderer_require_idle(renderer, error)
                                  ? vela_renderer_plain_texture(renderer, name, error)
                                  : NULL;
    if (!resource)
        return (vela_asset){0};
    vela_texture stand_in = {1, 1, VELA_PIXELS_RGBA8, (const uint8_t[]){0, 0, 0, 255}};
    if (!vela_asset_texture(assets, resource->shown))
        resource->shown = vela_texture_create(assets, &stand_in, error);
    renderer->resources.any_shown = true;
    return resource->shown;
}

uint32_t vela_renderer_pass_times(vela_renderer *renderer, vela_pass_time *times, uint32_t capacity)
{
    const vela_render_graph *graph = &renderer->graph;
    uint32_t count = 0;
    for (uint32_t camera = 0; camera < graph->cameras.count; camera++) {
        vela_vertex top = graph->cameras.items[camera].vertex;
        for (vela_vertex at = top; at.id; at = vela_vertex_next_within(graph->graph, top, at)) {
            vela_bound_step *bound = vela_render_graph_step(graph, at);
            /* A copy that the compiler added is not a pass. */
            if (!bound || bound->step->kind != bound->step->work->pass.kind || count++ >= capacity)
                continue;
            vela_gl_poll_timer(renderer->gl, &bound->timer);
            times[count - 1] =
                (vela_pass_time){bound->step->flow->pass.name, bound->step->work->pass.name, camera,
                                 bound->timer.seconds};
        }
    }
    return vela_gl_culling_times(renderer->gl, times, count, capacity);
}
