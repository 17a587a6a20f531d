/* The skins and morph weights of nodes. */
#include "scene/scene.h"

#include <math.h>

/* So that the renderer makes the node's objects again. */
static bool mesh_changed(vela_scene *scene, vela_node node)
{
    vela_component_edit(scene->graph, node, scene->builtins.mesh);
    return true;
}

static bool replace(vela_scene *scene, vela_node node, const vela_store *store, const void *value,
                    void *owned, vela_error *error)
{
    if (vela_component_set(scene->graph, node, store->id, value, error))
        return mesh_changed(scene, node);
    vela_free(&scene->graph->allocator, owned);
    return false;
}

static bool take_away(vela_scene *scene, vela_node node, const vela_store *store, vela_error *error)
{
    return vela_component_remove(scene->graph, node, store->id, error) && mesh_changed(scene, node);
}

bool vela_node_set_skin(vela_scene *scene, vela_node node, vela_asset skin, const vela_node *nodes,
                        uint32_t count, vela_error *error)
{
    if (!skin.id)
        return take_away(scene, node, scene->animation.skins, error);
    const vela_skin *content = scene->assets ? vela_asset_skin(scene->assets, skin) : NULL;
    if (!content)
        return vela_fail(error, VELA_ERROR_HANDLE,
                         "`skin` is not a loaded skin of the scene's assets");
    for (uint32_t i = 0; i < content->joint_count; i++)
        if (!nodes || content->joints[i] >= count)
            return vela_fail(error, VELA_ERROR_ARGUMENT,
                             "joint %u of the skin is node %u, but there are %u nodes", i,
                             content->joints[i], nodes ? count : 0);
    vela_node *joints =
        vela_allocate(&scene->graph->allocator, content->joint_count, sizeof *joints);
    if (!joints)
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < content->joint_count; i++)
        joints[i] = nodes[content->joints[i]];
    return replace(scene, node, scene->animation.skins,
                   &(vela_node_skin){joints, content->joint_count, skin}, joints, error);
}

static bool give_weights(vela_scene *scene, vela_node node, const float *weights, uint32_t given,
                         uint32_t count, vela_error *error)
{
    float *values = vela_allocate_zeroed(&scene->graph->allocator, count, 2 * sizeof *values);
    if (!values)
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < VELA_MIN(given, count); i++)
        values[i] = values[count + i] = weights[i];
    return replace(scene, node, scene->animation.weights, &(vela_morph_weights){values, count},
                   values, error);
}

bool vela_node_set_weights(vela_scene *scene, vela_node node, const float *weights, uint32_t count,
                           vela_error *error)
{
    if (!count)
        return take_away(scene, node, scene->animation.weights, error);
    for (uint32_t i = 0; i < count; i++)
        if (!weights || !isfinite(weights[i]))
            return vela_fail(error, VELA_ERROR_ARGUMENT, "weight %u is not a finite number", i);
    vela_morph_weights *held =
        vela_component_edit(scene->graph, node, scene->animation.weights->id);
    if (!held || held->count != count)
        return give_weights(scene, node, weights, count, count, error);
    memmove(held->values, weights, count * sizeof *weights);
    memcpy(held->values + count, held->values, count * sizeof *weights);
    return true;
}

bool vela_node_need_weights(vela_scene *scene, vela_node node, uint32_t count, vela_error *error)
{
    const vela_morph_weights *held =
        vela_component_get(scene->graph, node, scene->animation.weights->id);
    if (held && held->count >= count)
        return true;
    uint32_t given;
    const float *weights = vela_node_weights(scene, node, &given);
    return give_weights(scene, node, weights, given, count, error);
}

const float *vela_node_weights(const vela_scene *scene, vela_node node, uint32_t *count)
{
    const vela_morph_weights *held =
        vela_component_get(scene->graph, node, scene->animation.weights->id);
    if (held) {
        *count = held->count;
        return held->values;
    }
    const vela_mesh_instance *instance =
        vela_component_get(scene->graph, node, scene->builtins.mesh);
    const vela_mesh *mesh =
        instance && scene->assets ? vela_asset_mesh(scene->assets, instance->mesh) : NULL;
    *count = mesh && mesh->weights ? mesh->target_count : 0;
    return *count ? mesh->weights : NULL;
}

void vela_skin_palette(const vela_scene *scene, const vela_node *joints,
                       const vela_affine *inverse_binds, uint32_t count, vela_affine *palette)
{
    typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = vela_row_of(scene->graph, joints[i]);
        const quad *bind = (const quad *)inverse_binds[i].m;
        for (int axis = 0; row && axis < 3; axis++) {
            const float *world = vela_scene_world_at(scene, row)->m[axis];
            *(quad *)palette[i].m[axis] = world[0] * bind[0] + world[1] * bind[1] +
                                          world[2] * bind[2] + (quad){0, 0, 0, world[3]};
        }
    }
}

bool vela_deformer_start(vela_deformer *deformer, const vela_scene *scene, vela_node node,
                         const vela_mesh *mesh)
{
    const vela_node_skin *binding =
        vela_component_get(scene->graph, node, scene->animation.skins->id);
    const vela_skin *skin = binding ? vela_asset_skin(scene->assets, binding->skin) : NULL;
    *deformer =
        (vela_deformer){scene, skin ? binding : NULL, skin, .world = vela_node_world(scene, node)};
    deformer->weights = vela_node_weights(scene, node, &deformer->weight_count);
    deformer->weight_count = VELA_MIN(deformer->weight_count, mesh->target_count);
    return skin || deformer->weight_count;
}

vela_vec3 vela_deformer_place(const vela_deformer *deformer, const vela_primitive *primitive,
                              uint32_t vertex)
{
    vela_vec3 point = primitive->positions[vertex], sum = {0};
    for (uint32_t i = 0; i < deformer->weight_count; i++)
        if (deformer->weights[i] != 0 && primitive->targets[i].positions)
            point = vela_vec3_add(point, vela_vec3_scale(primitive->targets[i].positions[vertex],
                                                         deformer->weights[i]));
    if (!deformer->binding || !primitive->influence_count)
        return vela_affine_point(&deformer->world, point);
    uint32_t last = VELA_MIN(deformer->binding->count, deformer->skin->joint_count) - 1;
    size_t first = (size_t)vertex * primitive->influence_count;
    float total = 0;
    for (uint32_t i = 0; i < primitive->influence_count; i++) {
        float weight = vela_influence(primitive->weights + first, i);
        if (weight == 0)
            continue;
        uint32_t joint = VELA_MIN(primitive->joints[first + i], last);
        vela_affine world = vela_node_world(deformer->scene, deformer->binding->joints[joint]);
        vela_vec3 bound = vela_affine_point(&deformer->skin->inverse_binds[joint], point);
        sum = vela_vec3_add(sum, vela_vec3_scale(vela_affine_point(&world, bound), weight));
        total += weight;
    }
    return vela_vec3_scale(sum, 1 / total);
}
