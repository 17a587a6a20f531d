/* Counting the triangles of a subtree, and finding its exact bounds. */
#include "scene/scene.h"

#include <math.h>

static bool box_contains(vela_box outer, vela_box inner)
{
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

static void add_primitive(vela_scene_measure *measure, const vela_primitive *primitive,
                          const vela_affine *world)
{
    uint32_t count = primitive->indices ? primitive->index_count : primitive->vertex_count;
    vela_box loose = vela_box_transform(primitive->bounds, world);
    /* What has no finite place is not drawn, and what lies inside the bounds cannot widen them. */
    if (!isfinite(vela_vec3_length(loose.min) + vela_vec3_length(loose.max)) ||
        box_contains(measure->bounds, loose))
        return;
    for (uint32_t i = 0; i < count; i++) {
        vela_vec3 position = primitive->positions[primitive->indices ? primitive->indices[i] : i];
        measure->bounds = vela_box_add_point(measure->bounds, vela_affine_point(world, position));
    }
}

static void add_posed_primitive(vela_scene_measure *measure, const vela_primitive *primitive,
                                const vela_deformer *deformer)
{
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        vela_vec3 place = vela_deformer_place(deformer, primitive,
                                              primitive->indices ? primitive->indices[i] : i);
        if (isfinite(place.x + place.y + place.z))
            measure->bounds = vela_box_add_point(measure->bounds, place);
    }
}

static void add_terrain(vela_scene_measure *measure, const vela_scene *scene, vela_node node,
                        uint32_t layers)
{
    const vela_terrain *terrain = vela_component_get(scene->graph, node, scene->builtins.terrain);
    const vela_relief *relief = vela_terrain_relief(scene, terrain);
    if (!relief || !(vela_node_visible_layers(scene, node) & layers))
        return;
    vela_affine world = vela_terrain_world(scene, node, terrain, relief);
    vela_box box = vela_box_transform(vela_relief_box(relief, (vela_square){relief->top}), &world);
    measure->triangles += (uint64_t)2 * relief->columns * relief->rows;
    if (isfinite(vela_vec3_length(box.min) + vela_vec3_length(box.max)))
        measure->bounds = vela_box_union(measure->bounds, box);
}

static vela_scene_measure measure_nodes(const vela_scene *scene, vela_node top, uint32_t layers,
                                        bool posed)
{
    vela_scene_measure measure = {.bounds = vela_box_empty()};
    vela_node node = top.id ? top : vela_vertex_first_child(scene->graph, top);
    for (; node.id && scene->assets; node = vela_vertex_next_within(scene->graph, top, node)) {
        add_terrain(&measure, scene, node, layers);
        const vela_mesh_instance *instance =
            vela_component_get(scene->graph, node, scene->builtins.mesh);
        const vela_mesh *mesh = instance ? vela_asset_mesh(scene->assets, instance->mesh) : NULL;
        if (!mesh || !(vela_node_visible_layers(scene, node) & layers) ||
            vela_component_get(scene->graph, node, scene->builtins.generated))
            continue;
        vela_deformer deformer;
        bool deformed = vela_deformer_start(&deformer, scene, node, mesh) && posed;
        for (uint32_t i = 0; i < mesh->primitive_count; i++) {
            const vela_primitive *primitive = &mesh->primitives[i];
            if (primitive->topology == VELA_TRIANGLES)
                measure.triangles += primitive->index_count / 3;
            if (deformed)
                add_posed_primitive(&measure, primitive, &deformer);
            else
                add_primitive(&measure, primitive, &deformer.world);
        }
    }
    return measure;
}

vela_scene_measure vela_node_measure(const vela_scene *scene, vela_node top)
{
    return measure_nodes(scene, top, UINT32_MAX, false);
}

vela_scene_measure vela_scene_measure_layers(const vela_scene *scene, uint32_t layers)
{
    return measure_nodes(scene, (vela_node){0}, layers, false);
}

vela_scene_measure vela_node_measure_posed(const vela_scene *scene, vela_node top)
{
    return measure_nodes(scene, top, UINT32_MAX, true);
}
