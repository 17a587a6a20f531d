/* Makes and destroys a renderer, and answers questions about it. */
#include "render/renderer.h"

#include "render/flat/flat.h"

#include <string.h>

static vela_query *query_enabled(vela_scene *scene, vela_component component, vela_error *error)
{
    const vela_scene_components *builtins = vela_scene_builtins(scene);
    vela_query_desc desc = {
        .terms = {{component}, {builtins->world}, {builtins->disabled, VELA_WITHOUT}},
        .ungrouped = true};
    return vela_query_create(vela_scene_graph(scene), &desc, error);
}

static bool start_graphs(vela_renderer *renderer, vela_error *error)
{
    vela_assets *assets = vela_scene_assets(renderer->scene);
    renderer->view = (vela_view){.width = 1, .height = 1, .samples = 1};
    vela_shot first = {.view = renderer->view};
    if (!vela_array_push(&renderer->allocator, &renderer->shots.list, first))
        return vela_fail_memory(error);
    renderer->resources =
        (vela_resources){.release = vela_gl_release_resource, .user = renderer->gl};
    renderer->graph = (vela_render_graph){.resources = &renderer->resources,
                                          .queues = &renderer->queues,
                                          .release = vela_gl_release_step,
                                          .user = renderer->gl};
    return vela_resources_start(&renderer->resources, renderer->allocator, error) &&
           vela_render_graph_start(&renderer->graph, renderer->allocator, error) &&
           (!assets || (vela_effect_importers_register(assets, error) &&
                        vela_2d_importers_register(assets, error) &&
                        vela_pipeline_importer_register(assets, error))) &&
           vela_renderer_use_builtin_pipeline(renderer, "forward", error);
}

static bool start(vela_renderer *renderer, const vela_renderer_desc *desc, vela_error *error)
{
    renderer->allocator = desc->allocator;
    renderer->logger = desc->logger;
    renderer->scene = desc->scene;
    if (!(renderer->gl = vela_gl_create(desc, error)))
        return false;
    vela_device_facts facts = vela_gl_device_facts(renderer->gl);
    renderer->software = facts.device.software;
    if (!vela_hardware_start(&renderer->hardware, desc, &facts, &renderer->catalog, error) ||
        !vela_catalog_start(&renderer->catalog, vela_gl_shading(renderer->gl),
                            vela_gl_device_limits(renderer->gl).texture_size, error))
        return false;
    const vela_scene_components *builtins = vela_scene_builtins(desc->scene);
    vela_query_desc cameras = {{{builtins->camera}}, .ungrouped = true};
    return vela_2d_components_register(desc->scene, error) &&
           vela_objects_start(&renderer->objects, desc->scene, &renderer->catalog, error) &&
           vela_terrain_drawing_start(&renderer->terrains, desc->scene, error) &&
           vela_queues_start(&renderer->queues, desc->allocator, error) &&
           (renderer->camera_query =
                vela_query_create(vela_scene_graph(desc->scene), &cameras, error)) &&
           (renderer->light_query = query_enabled(desc->scene, builtins->light, error)) &&
           start_graphs(renderer, error);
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
    vela_flat_destroy(renderer->flat);
    vela_hardware_free(&renderer->hardware);
    vela_renderer_free_pipeline(renderer);
    vela_render_graph_free(&renderer->graph);
    vela_resources_free(&renderer->resources);
    vela_gl_destroy(renderer->gl);
    vela_array_free(&allocator, &renderer->events.subscriptions);
    vela_array_free(&allocator, &renderer->scheduled);
    vela_array_free(&allocator, &renderer->needed);
    vela_array_free(&allocator, &renderer->shots.list);
    vela_array_free(&allocator, &renderer->lights.values);
    vela_side_views_free(&allocator, &renderer->shadows.side);
    vela_menu_free(&allocator, &renderer->culler.menu);
    vela_swarm_free(&allocator, &renderer->swarm);
    vela_queues_free(&renderer->queues);
    vela_visible_free(&allocator, &renderer->visible);
    vela_terrain_drawing_free(&renderer->terrains);
    vela_objects_free(&renderer->objects);
    vela_level_orders_free(&renderer->level_orders, &renderer->catalog);
    vela_catalog_end(&renderer->catalog);
    vela_query_destroy(renderer->camera_query);
    vela_query_destroy(renderer->light_query);
    vela_free(&allocator, renderer);
}

vela_hardware *vela_renderer_hardware(const vela_renderer *renderer)
{
    return (vela_hardware *)&renderer->hardware;
}

void vela_renderer_finish(vela_renderer *renderer)
{
    vela_gl_finish(renderer->gl);
    vela_gl_receive_totals(renderer->gl, &renderer->culler);
}

bool vela_renderer_read_pixels(vela_renderer *renderer, void *pixels, size_t size,
                               vela_error *error)
{
    const vela_resource *picture = vela_resource_at(&renderer->resources, renderer->picture);
    if (!picture)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no picture: no frame was drawn");
    if (!vela_gl_read_picture(renderer->gl, picture, vela_view_is_transparent(&renderer->view),
                              pixels, size, error))
        return false;
    vela_renderer_finish(renderer);
    return true;
}

vela_render_statistics vela_renderer_statistics(const vela_renderer *renderer)
{
    vela_render_statistics statistics = renderer->statistics;
    if (statistics.culled_on_gpu) {
        const vela_cull_totals *totals = &renderer->culler.totals;
        statistics.visible_objects += totals->objects;
        statistics.hidden_objects = totals->hidden_objects;
        statistics.shadow_casters += totals->casters;
        statistics.triangles += totals->triangles;
        statistics.shadow_triangles += totals->shadow_triangles;
    }
    statistics.uploaded_bytes = renderer->catalog.content.spent;
    statistics.waiting_uploads = renderer->catalog.content.waiting.count;
    vela_gl_count_programs(renderer->gl, &statistics);
    return statistics;
}

bool vela_renderer_set_value(vela_renderer *renderer, const char *path, const float *numbers,
                             uint32_t count, vela_error *error)
{
    return vela_values_check(path, numbers, count, error) &&
           vela_values_set(&renderer->catalog.shading->values, path, numbers, count, 0, error);
}

uint32_t vela_renderer_value(const vela_renderer *renderer, const char *path, float *numbers,
                             uint32_t capacity)
{
    uint32_t count = 0;
    const float *found =
        path ? vela_values_get(&renderer->catalog.shading->values, path, &count) : NULL;
    for (uint32_t i = 0; found && i < VELA_MIN(count, capacity); i++)
        numbers[i] = found[i];
    return count;
}

bool vela_renderer_use_values(vela_renderer *renderer, vela_asset values, vela_error *error)
{
    return vela_shading_use_values(renderer->catalog.shading, values, error);
}

bool vela_renderer_try_effect(vela_renderer *renderer, vela_asset effect, vela_error *error)
{
    return vela_shading_try_effect(renderer->catalog.shading, effect, error);
}

bool vela_renderer_show_graph(const vela_renderer *renderer, const char *kind,
                              vela_graph_viewer viewer, vela_error *error)
{
    if (!strcmp(kind, "render-queue"))
        return vela_queues_show(&renderer->queues, viewer, error);
    if (!strcmp(kind, "render-dependency"))
        return vela_renderer_show_plan(renderer, viewer, error);
    if (!strcmp(kind, "render"))
        return vela_render_graph_show(&renderer->graph, viewer, error);
    if (!strcmp(kind, "resource"))
        return vela_resources_show(&renderer->resources, viewer, error);
    if (!strcmp(kind, "executor"))
        return vela_hardware_show(vela_renderer_hardware(renderer), viewer, error);
    if (!strcmp(kind, "content"))
        return vela_hardware_show_content(&renderer->hardware, viewer, error);
    if (!strcmp(kind, "shader"))
        return vela_gl_show_shader(renderer->gl, viewer, error);
    const vela_shading *shading = renderer->catalog.shading;
    if (!strcmp(kind, "root-signature"))
        return vela_signature_show(&shading->signature, viewer, error);
    if (!strcmp(kind, "value"))
        return vela_values_show(&shading->values, &shading->signature, viewer, error);
    return vela_fail(
        error, VELA_ERROR_NOT_FOUND,
        "the renderer has no graph '%s': try executor, content, render, resource, render-queue, "
        "render-dependency, shader, root-signature or value",
        kind);
}

const char *vela_renderer_graph_kind(uint32_t position)
{
    static const char *const kinds[] = {"executor",          "content",      "shader",
                                        "root-signature",    "value",        "resource",
                                        "render-dependency", "render-queue", "render"};
    return position < VELA_COUNT_OF(kinds) ? kinds[position] : NULL;
}
