/* Reading and writing the transforms of single nodes. */
#include "graph/identity/label.h"
#include "graph/prefetch.h"
#include "scene/scene.h"

static uint8_t *form_at(const vela_scene *scene, uint32_t row)
{
    return vela_store_value(scene->forms, row);
}

/* The node's transform, marked as changed; or NULL. */
VELA_ALWAYS_INLINE vela_transform *edit(vela_scene *scene, vela_node node)
{
    uint32_t row = vela_row_of(scene->graph, node);
    if (VELA_UNLIKELY(!row))
        return NULL;
    vela_transform *local = vela_scene_transform_at(scene, row);
    if (VELA_LIKELY(scene->transforms->watches.count == 1))
        vela_watch_mark(scene->dirty, row);
    else
        vela_store_changed(scene->transforms, row);
    return local;
}

vela_transform vela_node_transform(const vela_scene *scene, vela_node node)
{
    return *vela_scene_transform_at(scene, vela_row_of(scene->graph, node));
}

bool vela_node_set_transform(vela_scene *scene, vela_node node, const vela_transform *transform)
{
    vela_transform *local = edit(scene, node);
    if (!local)
        return false;
    *local = *transform;
    *form_at(scene, vela_row_of(scene->graph, node)) &= (uint8_t)~VELA_FORM_SHEARED;
    return true;
}

bool vela_node_set_position(vela_scene *scene, vela_node node, vela_vec3 position)
{
    vela_transform *local = edit(scene, node);
    if (local)
        local->position = position;
    return local;
}

bool vela_node_set_rotation(vela_scene *scene, vela_node node, vela_quat rotation)
{
    vela_transform *local = edit(scene, node);
    if (local)
        local->rotation = rotation;
    return local;
}

/* Fetches the slots of nodes far ahead, and through those the transforms of nearer ones. */
VELA_ALWAYS_INLINE void prefetch_edits(const vela_scene *scene, const vela_node *nodes,
                                       size_t count)
{
    enum {
        NEAR = 2 * VELA_PREFETCH_STAGE,
        FAR = 2 * NEAR
    };
    if (count <= FAR)
        return;
    uint32_t row = vela_row_of(scene->graph, nodes[NEAR]);
    vela_prefetch_slot(scene->graph, nodes[FAR]);
    __builtin_prefetch(vela_scene_transform_at(scene, row), 1);
    __builtin_prefetch(&vela_scene_transform_at(scene, row)->rotation.w, 1);
}

bool vela_nodes_set_positions(vela_scene *scene, const vela_node *nodes, const vela_vec3 *positions,
                              size_t count)
{
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        prefetch_edits(scene, nodes + i, count - i);
        all &= vela_node_set_position(scene, nodes[i], positions[i]);
    }
    return all;
}

bool vela_nodes_set_rotations(vela_scene *scene, const vela_node *nodes, const vela_quat *rotations,
                              size_t count)
{
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        prefetch_edits(scene, nodes + i, count - i);
        all &= vela_node_set_rotation(scene, nodes[i], rotations[i]);
    }
    return all;
}

bool vela_node_set_scale(vela_scene *scene, vela_node node, vela_vec3 scale)
{
    vela_transform *local = edit(scene, node);
    if (local)
        local->scale = scale;
    return local;
}

bool vela_node_translate(vela_scene *scene, vela_node node, vela_vec3 offset)
{
    vela_transform *local = edit(scene, node);
    if (local)
        local->position = vela_vec3_add(local->position, offset);
    return local;
}

bool vela_node_rotate(vela_scene *scene, vela_node node, vela_vec3 axis, float radians)
{
    vela_transform *local = edit(scene, node);
    if (local) /* Normalised, or turning every frame would slowly change the node's size. */
        local->rotation = vela_quat_normalize(
            vela_quat_multiply(vela_quat_axis_angle(axis, radians), local->rotation));
    return local;
}

static void set_form(vela_scene *scene, uint32_t row, vela_form form, bool wanted)
{
    *form_at(scene, row) =
        (uint8_t)(wanted ? *form_at(scene, row) | form : *form_at(scene, row) & ~form);
    scene->has_forms |= wanted;
    vela_store_changed(scene->transforms, row);
}

uint32_t vela_scene_space_row(const vela_scene *scene, uint32_t row)
{
    return *form_at(scene, row) & VELA_FORM_IGNORES_PARENT ? 0 : scene->graph->tree.parents[row];
}

vela_affine vela_scene_local_matrix(const vela_scene *scene, uint32_t row)
{
    vela_affine local = vela_affine_from_transform(vela_scene_transform_at(scene, row));
    const vela_affine *remainder =
        *form_at(scene, row) & VELA_FORM_SHEARED
            ? vela_component_get(scene->graph, scene->graph->vertices[row], scene->shears->id)
            : NULL;
    return remainder ? vela_affine_multiply(&local, remainder) : local;
}

static vela_affine current_world(const vela_scene *scene, uint32_t row)
{
    uint32_t highest_dirty = 0;
    for (uint32_t up = vela_watch_any(scene->dirty) ? row : 0; up;
         up = vela_scene_space_row(scene, up))
        highest_dirty = scene->dirty->marks[up] ? up : highest_dirty;
    if (!highest_dirty)
        return *vela_scene_world_at(scene, row);

    vela_affine world = vela_scene_local_matrix(scene, row);
    while (row != highest_dirty) {
        row = vela_scene_space_row(scene, row);
        vela_affine local = vela_scene_local_matrix(scene, row);
        world = vela_affine_multiply(&local, &world);
    }
    return vela_affine_multiply(vela_scene_world_at(scene, vela_scene_space_row(scene, row)),
                                &world);
}

vela_affine vela_node_world(const vela_scene *scene, vela_node node)
{
    return current_world(scene, vela_row_of(scene->graph, node));
}

vela_vec3 vela_node_world_position(const vela_scene *scene, vela_node node)
{
    vela_affine world = vela_node_world(scene, node);
    return vela_affine_column(&world, 3);
}

bool vela_node_look_at(vela_scene *scene, vela_node node, vela_vec3 target)
{
    vela_transform *local = edit(scene, node);
    if (!local)
        return false;
    vela_affine space =
        current_world(scene, vela_scene_space_row(scene, vela_row_of(scene->graph, node)));
    if (vela_affine_invert(&space, &space))
        local->rotation =
            vela_quat_look(vela_vec3_subtract(vela_affine_point(&space, target), local->position),
                           vela_affine_column(&space, 1));
    return true;
}

vela_affine vela_node_matrix(const vela_scene *scene, vela_node node)
{
    return vela_scene_local_matrix(scene, vela_row_of(scene->graph, node));
}

bool vela_split_shear(const vela_affine *matrix, vela_transform *transform, vela_affine *remainder)
{
    if (vela_affine_to_transform(matrix, transform))
        return false;
    vela_affine nearest = vela_affine_from_transform(transform);
    if (!vela_affine_invert(&nearest, &nearest)) { /* Then the remainder does the scaling too. */
        transform->scale = (vela_vec3){1, 1, 1};
        nearest = vela_affine_from_transform(transform);
        vela_affine_invert(&nearest, &nearest);
    }
    *remainder = vela_affine_multiply(&nearest, matrix);
    for (int row = 0; row < 3; row++) /* The transform has all of the translation. */
        remainder->m[row][3] = 0;
    return true;
}

bool vela_scene_set_shear(vela_scene *scene, uint32_t row, const vela_affine *remainder,
                          vela_error *error)
{
    vela_node node = scene->graph->vertices[row];
    if (!remainder)
        vela_component_remove(scene->graph, node, scene->shears->id, NULL);
    else if (!vela_component_set(scene->graph, node, scene->shears->id, remainder, error))
        return false;
    set_form(scene, row, VELA_FORM_SHEARED, remainder);
    return true;
}

bool vela_node_set_matrix(vela_scene *scene, vela_node node, const vela_affine *matrix,
                          vela_error *error)
{
    uint32_t row = vela_require_row(scene->graph, node, error);
    vela_transform transform;
    vela_affine remainder;
    bool sheared = vela_split_shear(matrix, &transform, &remainder);
    if (!row || !vela_scene_set_shear(scene, row, sheared ? &remainder : NULL, error))
        return false;
    *vela_scene_transform_at(scene, row) = transform;
    return true;
}

bool vela_node_ignore_parent(vela_scene *scene, vela_node node, bool ignore, vela_error *error)
{
    uint32_t row = vela_require_row(scene->graph, node, error);
    if (row)
        set_form(scene, row, VELA_FORM_IGNORES_PARENT, ignore);
    return row;
}

static bool move_keeping_world(vela_scene *scene, vela_node node, vela_node parent,
                               vela_error *error)
{
    vela_graph *graph = scene->graph;
    vela_affine world = vela_node_world(scene, node), space = vela_node_world(scene, parent);
    if (!vela_affine_invert(&space, &space))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "%s cannot stay where it is under %s, which is scaled to nothing",
                         vela_label_of(graph, node).text, vela_label_of(graph, parent).text);
    vela_affine local = vela_affine_multiply(&space, &world);
    const void *none = NULL;
    if (!vela_store_reserve(graph, scene->shears, 1, &none)) /* So that the last step succeeds. */
        return vela_fail_memory(error);
    return vela_vertex_move(graph, node, parent, (vela_node){0}, error) &&
           vela_node_set_matrix(scene, node, &local, error);
}

bool vela_node_set_parent(vela_scene *scene, vela_node node, vela_node parent, vela_keep keep,
                          vela_error *error)
{
    if (keep == VELA_KEEP_WORLD &&
        !(*form_at(scene, vela_row_of(scene->graph, node)) & VELA_FORM_IGNORES_PARENT))
        return move_keeping_world(scene, node, parent, error);
    return vela_vertex_move(scene->graph, node, parent, (vela_node){0}, error);
}
