#include "render/run/resources.h"

#include <inttypes.h>
#include <math.h>
#include <vela/component.h>

static void release(void *user, void *value)
{
    const vela_resources *resources = user;
    const vela_resource *resource = value;
    if (resource->gl_name && resource->shape.lifetime != VELA_IMPORTED)
        resources->release(resources->user, resource);
}

static vela_component add_kind(vela_resources *resources, const char *name, vela_error *error)
{
    vela_component_desc desc = {name, sizeof(vela_resource), VELA_STORAGE_KIND, .destroy = release,
                                .user = resources};
    return vela_component_register(resources->graph, &desc, error);
}

bool vela_resources_start(vela_resources *resources, vela_allocator allocator, vela_error *error)
{
    vela_graph_desc desc = {VELA_TRAITS_TREE | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
                            .allocator = allocator};
    bool ok = (resources->graph = vela_graph_create(&desc, error)) &&
              (resources->texture_kind = add_kind(resources, "texture", error)).id &&
              (resources->buffer_kind = add_kind(resources, "buffer", error)).id;
    for (int i = 0; ok && i <= VELA_IMPORTED; i++) {
        vela_vertex_desc folder = {vela_lifetime_names[i]};
        ok = (resources->folders[i] = vela_vertex_add(resources->graph, &folder, error)).id;
    }
    return ok;
}

void vela_resources_free(vela_resources *resources)
{
    vela_graph_destroy(resources->graph);
}

vela_resource *vela_resource_at(const vela_resources *resources, vela_vertex vertex)
{
    vela_graph *graph = resources->graph;
    return vela_component_edit(graph, vertex, vela_vertex_kind(graph, vertex));
}

static uint32_t scaled(uint32_t side, float scale)
{
    return VELA_MAX((uint32_t)ceilf((float)side * scale), 1);
}

static vela_resource resource_for(const vela_resource_desc *desc, vela_claimant claimant)
{
    vela_resource resource = {*desc, desc->multisampled ? claimant.samples : 1};
    vela_resource_desc *shape = &resource.shape;
    if (!desc->width && !desc->bytes) {
        shape->width = scaled(claimant.width, desc->scale);
        shape->height = scaled(claimant.height, desc->scale);
        resource.camera = claimant.camera;
    }
    if (desc->square) {
        uint32_t side = VELA_SMALLEST_SQUARE;
        while (side < desc->square && side < VELA_MAX(shape->width, shape->height))
            side += VELA_MIN(side, 1024);
        shape->width = shape->height = side;
    }
    shape->name = NULL;
    shape->scale = 1;
    shape->multisampled = resource.samples > 1;
    return resource;
}

static bool fits(const vela_resource *resource, const vela_resource *wanted)
{
    return vela_same_shape(&resource->shape, &wanted->shape) &&
           resource->samples == wanted->samples;
}

static vela_vertex find(const vela_resources *resources, const char *name,
                        const vela_resource *wanted)
{
    const vela_graph *graph = resources->graph;
    vela_vertex at = vela_vertex_first_child(graph, resources->folders[wanted->shape.lifetime]);
    for (; at.id; at = vela_vertex_next_sibling(graph, at)) {
        const vela_resource *resource = vela_resource_at(resources, at);
        if (wanted->shape.lifetime
                ? resource->camera == wanted->camera && !strcmp(vela_vertex_name(graph, at), name)
                : resource->claim != resources->claim && fits(resource, wanted))
            break;
    }
    return at;
}

vela_vertex vela_resources_take(vela_resources *resources, const vela_resource_desc *desc,
                                vela_claimant claimant, vela_error *error)
{
    vela_resource wanted = resource_for(desc, claimant);
    vela_vertex old = find(resources, desc->name, &wanted);
    vela_resource *found = vela_resource_at(resources, old);
    if (found && fits(found, &wanted)) {
        found->claim = resources->claim;
        return old;
    }
    wanted.claim = resources->claim;
    wanted.serial = ++resources->serial;
    wanted.shown = found ? found->shown : (vela_asset){0};
    vela_vertex_desc vertex = {desc->name, resources->folders[desc->lifetime], .value = &wanted,
                               .kind =
                                   desc->bytes ? resources->buffer_kind : resources->texture_kind};
    vela_vertex added = vela_vertex_add(resources->graph, &vertex, error);
    if (added.id && old.id)
        vela_vertex_remove(resources->graph, old, NULL);
    return added;
}

/* One that materials show stays as an empty vertex, which hands them on if it is declared again. */
static void drop(vela_resources *resources, vela_vertex vertex)
{
    vela_resource *resource = vela_resource_at(resources, vertex);
    if (!resource->shown.id) {
        vela_vertex_remove(resources->graph, vertex, NULL);
        return;
    }
    release(resources, resource);
    *resource = (vela_resource){.shape.lifetime = VELA_PERSISTENT, .shown = resource->shown};
}

void vela_resources_sweep(vela_resources *resources, const vela_pipeline *pipeline,
                          uint32_t first_claim, uint32_t camera_count)
{
    vela_graph *graph = resources->graph;
    for (vela_lifetime lifetime = 0; lifetime <= VELA_IMPORTED; lifetime++) {
        vela_vertex at = vela_vertex_first_child(graph, resources->folders[lifetime]);
        while (at.id) {
            vela_vertex next = vela_vertex_next_sibling(graph, at);
            const vela_resource *resource = vela_resource_at(resources, at);
            const vela_declared_resource *declared =
                vela_pipeline_resource(pipeline, vela_vertex_name(graph, at));
            bool wanted = lifetime ? declared && declared->desc.lifetime == lifetime &&
                                         resource->camera < camera_count
                                   : resource->claim >= first_claim;
            if (!wanted)
                drop(resources, at);
            at = next;
        }
    }
}

uint32_t vela_resources_shown_by(const vela_resources *resources, vela_asset asset)
{
    const vela_graph *graph = resources->graph;
    for (vela_vertex at = vela_vertex_first_child(graph, resources->folders[VELA_PERSISTENT]);
         at.id; at = vela_vertex_next_sibling(graph, at)) {
        const vela_resource *resource = vela_resource_at(resources, at);
        const vela_resource_desc *shape = &resource->shape;
        if (resource->shown.id == asset.id) /* A reload may have made it something else. */
            return shape->bytes || shape->layers || shape->cube ? 0 : resource->gl_name;
    }
    return 0;
}

static void describe(void *user, vela_vertex vertex, char *text, size_t size)
{
    const vela_resource *resource = vela_resource_at(user, vertex);
    char extent[96];
    if (!resource) {
        snprintf(text, size, "%s", "");
        return;
    }
    const vela_resource_desc *shape = &resource->shape;
    if (shape->bytes)
        snprintf(extent, sizeof extent, "%u bytes", shape->bytes);
    else
        snprintf(extent, sizeof extent, "%ux%u %s\nsamples: %u", shape->width, shape->height,
                 vela_format_names[shape->format], resource->samples);
    snprintf(text, size, "%s\nwrites: %" PRIu64 "%s%s", extent, resource->writes,
             resource->unsettled ? "\nawaits a barrier" : "",
             resource->shown.id ? "\nshown by materials" : "");
}

bool vela_resources_show(const vela_resources *resources, vela_graph_viewer viewer,
                         vela_error *error)
{
    vela_graph_legend legend = {"resource", describe, (void *)resources};
    return vela_graph_show(resources->graph, &legend, viewer, error);
}
