#include "render/frame/objects.h"

#include "scene/scene.h"

#include <math.h>
#include <string.h>

enum {
    NODES_AT_ONCE = 64
};

static const vela_allocator *allocator_of(const vela_objects *objects)
{
    return &objects->catalog->allocator;
}

static bool grow(vela_objects *objects)
{
    const vela_allocator *allocator = allocator_of(objects);
    size_t capacity = vela_grown_capacity(objects->capacity, 64);
    size_t old_blocks = vela_box_block_count(objects->capacity);
    size_t blocks = vela_box_block_count(capacity);
    size_t old_pages = (objects->capacity + VELA_PAGE_OBJECTS - 1) / VELA_PAGE_OBJECTS;
    size_t pages = (capacity + VELA_PAGE_OBJECTS - 1) / VELA_PAGE_OBJECTS;
    if (!vela_resize(allocator, &objects->page_stamps, pages, sizeof *objects->page_stamps) ||
        !vela_resize(allocator, &objects->items, capacity, sizeof *objects->items) ||
        !vela_resize(allocator, &objects->owners, capacity, sizeof *objects->owners) ||
        !vela_resize(allocator, &objects->boxes, blocks, sizeof *objects->boxes) ||
        !vela_bits_grow(allocator, &objects->taken, objects->capacity, capacity) ||
        !vela_bits_grow(allocator, &objects->regrouped, objects->capacity, capacity) ||
        !vela_bits_grow(allocator, &objects->moved, objects->capacity, capacity))
        return false;
    memset(objects->boxes + old_blocks, 0, (blocks - old_blocks) * sizeof *objects->boxes);
    memset(objects->page_stamps + old_pages, 0, (pages - old_pages) * sizeof *objects->page_stamps);
    objects->capacity = (uint32_t)capacity;
    return true;
}

/* The lowest that is vacant, so that `end` falls again as a scene empties. Zero if memory is short.
 */
static uint32_t take_object(vela_objects *objects)
{
    uint32_t number = vela_bits_find(objects->taken, false, objects->search_from, objects->end);
    if (number == objects->capacity && !grow(objects))
        return 0;
    vela_bits_set(objects->taken, number);
    objects->search_from = number + 1;
    objects->end = VELA_MAX(objects->end, number + 1);
    objects->count++;
    return number;
}

static void release_object(vela_objects *objects, uint32_t number)
{
    vela_objects_set_box(objects, number, vela_centered_box_of(vela_box_empty()));
    vela_bits_clear(objects->taken, number);
    vela_bits_clear(objects->moved, number);
    vela_bits_clear(objects->regrouped, number);
    objects->search_from = VELA_MIN(objects->search_from, number);
    while (!vela_bits_test(objects->taken, objects->end - 1))
        objects->end--;
    objects->count--;
}

static void remove_objects(vela_objects *objects, vela_node_objects *node)
{
    vela_catalog *catalog = objects->catalog;
    vela_poses_remove(objects, (uint32_t)(node - objects->nodes.items));
    for (uint32_t number = node->first; number; number = objects->items[number].next) {
        const vela_object *object = &objects->items[number];
        vela_roster_leave(objects, number);
        vela_statics_forget(&objects->statics, number);
        vela_catalog_leave_batch(catalog, object->bucket / 2);
        vela_catalog_leave_material(catalog, object->material);
        release_object(objects, number);
    }
    if (node->mesh)
        vela_catalog_mesh(catalog, node->mesh)->users--;
    *node = (vela_node_objects){0};
}

static void mesh_removed(void *user, vela_vertex vertex, const void *value)
{
    (void)value;
    vela_objects *objects = user;
    if (vela_vertex_index(vertex) < objects->nodes.count)
        remove_objects(objects, &objects->nodes.items[vela_vertex_index(vertex)]);
}

/* A node that is flattened on one axis still has a surface, and one that is flattened on two has
 * none. */
static bool has_area(const vela_affine *world)
{
    for (int axis = 0; axis < 3; axis++) {
        vela_vec3 normal = vela_vec3_cross(vela_affine_column(world, axis),
                                           vela_affine_column(world, (axis + 1) % 3));
        if (normal.x != 0 || normal.y != 0 || normal.z != 0)
            return true;
    }
    return false;
}

bool vela_world_is_drawn(const vela_affine *world)
{
    float determinant = vela_affine_determinant(world);
    return isfinite(determinant) && (determinant != 0 || has_area(world));
}

/* Rounding must not turn a flattened node over. worlds.glsl has the same rule for normals. */
bool vela_world_is_mirrored(const vela_affine *world)
{
    float determinant = vela_affine_determinant(world), flat = -1e-6f;
    for (int axis = 0; determinant < 0 && axis < 3; axis++)
        flat *= vela_vec3_length(vela_affine_column(world, axis));
    return determinant < flat;
}

/* Threads may place different nodes at once. */
static void place_objects(vela_objects *objects, vela_node vertex, const vela_affine *world)
{
    vela_node_objects node = objects->nodes.items[vela_vertex_index(vertex)];
    if (!node.first)
        return;
    const vela_node_values *own =
        node.has_bounds
            ? vela_component_get(vela_scene_graph(objects->scene), vertex, objects->node_values)
            : NULL;
    bool drawn = vela_world_is_drawn(world), mirrored = vela_world_is_mirrored(world);
    for (uint32_t number = node.first; number; number = objects->items[number].next) {
        vela_statics_note_move(&objects->statics, number);
        vela_box bounds = own ? own->bounds : vela_objects_batch(objects, number)->bounds;
        vela_centered_box box = vela_centered_box_transform(vela_centered_box_of(bounds), world);
        box.center.x = drawn ? box.center.x : NAN;
        vela_objects_place(objects, number, box, mirrored);
    }
}

/* Marking an object as moved takes a locked instruction, which waits for every store before it. So
 * it is done first, a word at a time, and then the boxes are fetched. */
static void mark_as_moved(vela_objects *objects, const vela_node *nodes, uint32_t count)
{
    uint64_t bits = 0;
    for (uint32_t i = 0, word = 0; i <= count; i++) {
        uint32_t number = i < count ? objects->nodes.items[vela_vertex_index(nodes[i])].first : 0;
        if (bits && (i == count || (number && number / 64 != word))) {
            __atomic_fetch_or(&objects->moved[word], bits, __ATOMIC_RELAXED);
            bits = 0;
        }
        if (!number)
            continue;
        word = number / 64;
        bits |= UINT64_C(1) << number % 64;
    }
}

/* Moved nodes come in short runs that lie far apart. Taking many a step at a time lets their reads
 * from memory overlap. */
typedef struct moved_nodes {
    const vela_node *nodes[NODES_AT_ONCE];
    const vela_affine *worlds[NODES_AT_ONCE];
    uint32_t count;
} moved_nodes;

static void place_moved(vela_objects *objects, moved_nodes *moved)
{
    vela_node nodes[NODES_AT_ONCE];
    for (uint32_t i = 0; i < moved->count; i++) {
        nodes[i] = *moved->nodes[i];
        __builtin_prefetch(&objects->nodes.items[vela_vertex_index(nodes[i])]);
    }
    mark_as_moved(objects, nodes, moved->count);
    for (uint32_t i = 0, block = UINT32_MAX; i < moved->count; i++) {
        uint32_t number = objects->nodes.items[vela_vertex_index(nodes[i])].first;
        if (number / VELA_BLOCK_BOXES != block)
            vela_objects_prefetch_box(objects, number);
        block = number / VELA_BLOCK_BOXES;
        __builtin_prefetch(&objects->items[number]);
        __builtin_prefetch(&moved->worlds[i]->m[2][3]);
    }
    for (uint32_t i = 0; i < moved->count; i++)
        place_objects(objects, nodes[i], moved->worlds[i]);
    if (objects->poses.count)
        vela_poses_note_moves(&objects->poses, nodes, moved->count);
    moved->count = 0;
}

static void move_nodes(void *user, uint32_t first, uint32_t end)
{
    vela_objects *objects = user;
    moved_nodes moved;
    moved.count = 0;
    for (uint32_t part = first; part < end; part++)
        for (vela_run run = vela_query_part(objects->moved_nodes, part); vela_run_next(&run);) {
            const vela_affine *worlds = run.columns[0];
            __builtin_prefetch(run.vertices);
            __builtin_prefetch(worlds);
            for (uint32_t i = 0; i < run.count; i++) {
                moved.nodes[moved.count] = &run.vertices[i];
                moved.worlds[moved.count++] = &worlds[i];
                if (moved.count == NODES_AT_ONCE)
                    place_moved(objects, &moved);
            }
        }
    place_moved(objects, &moved);
}

static bool add_object(vela_objects *objects, vela_node_objects *node, uint32_t primitive,
                       vela_asset material_asset, const vela_node_values *values, uint32_t layers,
                       uint64_t features, vela_error *error)
{
    vela_catalog *catalog = objects->catalog;
    uint32_t number = take_object(objects);
    if (!number)
        return vela_fail_memory(error);
    uint32_t material = vela_catalog_find_material(catalog, material_asset, error);
    if (material && values && values->count)
        material = vela_catalog_copy_material(catalog, material, number, values, error);
    uint32_t batch = 0;
    if (material) {
        vela_catalog_material(catalog, material)->users++;
        if (!(batch = vela_catalog_join_batch(catalog, node->mesh, primitive, material, features,
                                              error)))
            vela_catalog_leave_material(catalog, material);
    }
    if (!batch) {
        release_object(objects, number);
        return false;
    }
    objects->items[number] = (vela_object){0, layers, material, node->first};
    vela_objects_set_bucket(objects, number, 2 * batch);
    vela_bits_set(objects->moved, number);
    objects->revision++;
    objects->owners[number] = (uint32_t)(node - objects->nodes.items);
    node->first = number;
    return true;
}

static bool remake_objects(vela_objects *objects, vela_node vertex, vela_mesh_instance instance,
                           const vela_affine *world, vela_error *error)
{
    vela_catalog *catalog = objects->catalog;
    vela_node_objects *node = &objects->nodes.items[vela_vertex_index(vertex)];
    remove_objects(objects, node);
    uint32_t layers = vela_node_visible_layers(objects->scene, vertex);
    if (!layers)
        return true;
    node->mesh = vela_catalog_find_mesh(catalog, instance.mesh, error);
    if (!node->mesh)
        return false;
    vela_catalog_mesh(catalog, node->mesh)->users++;

    const vela_node_values *values =
        vela_component_get(vela_scene_graph(objects->scene), vertex, objects->node_values);
    vela_shadowing shadowing = vela_node_shadowing(objects->scene, vertex);
    uint64_t features = (shadowing.casts ? 0 : VELA_FEATURE_CASTS_NO_SHADOW) |
                        (shadowing.receives ? 0 : VELA_FEATURE_UNSHADOWED);
    vela_mesh_version mesh = vela_catalog_mesh(catalog, node->mesh)->drawn;
    bool posed = false;
    for (uint32_t i = 0; i < mesh.piece_count; i++) {
        uint64_t bent = vela_poses_features(objects, vertex, &mesh.pieces[i]);
        posed |= bent != 0;
        vela_asset material =
            instance.material.id
                ? instance.material
                : vela_catalog_piece_material(catalog, node->mesh, instance.mesh, i);
        if (!add_object(objects, node, i, material, values, layers, features | bent, error))
            return false;
    }
    node->has_bounds = values && values->has_bounds;
    place_objects(objects, vertex, world);
    return posed ? vela_poses_add(objects, vertex, error)
                 : vela_statics_add(objects, vertex, error);
}

static bool uses_replaced_asset(const vela_objects *objects, vela_node vertex)
{
    vela_node_objects node = objects->nodes.items[vela_vertex_index(vertex)];
    bool replaced = node.mesh && vela_catalog_mesh(objects->catalog, node.mesh)->replaced;
    for (uint32_t number = node.first; number; number = objects->items[number].next) {
        uint32_t material = objects->items[number].material;
        uint32_t base = vela_catalog_material(objects->catalog, material)->base;
        replaced |= vela_catalog_material(objects->catalog, base ? base : material)->replaced;
    }
    return replaced;
}

static bool remake_nodes(vela_objects *objects, vela_query *query, bool only_replaced,
                         vela_error *error)
{
    for (vela_run run = vela_query_begin(query); vela_run_next(&run);) {
        const vela_mesh_instance *instances = run.columns[0];
        const vela_affine *worlds = run.columns[1];
        for (uint32_t i = 0; i < run.count; i++)
            if ((!only_replaced || uses_replaced_asset(objects, run.vertices[i])) &&
                !remake_objects(objects, run.vertices[i], instances[i], &worlds[i], error))
                return false;
    }
    return true;
}

/* A node that has moved after all leaves its chunk for good. */
static bool unmerge_moved(vela_objects *objects, vela_error *error)
{
    const vela_graph *graph = vela_scene_graph(objects->scene);
    const vela_scene_components *builtins = vela_scene_builtins(objects->scene);
    vela_statics *statics = &objects->statics;
    for (uint32_t number = 0; statics->any_moved && number < objects->end; number++) {
        number = vela_bits_find(objects->moved, true, number, objects->end);
        if (!vela_statics_member(statics, number))
            continue;
        uint32_t owner = objects->owners[number];
        vela_node node = vela_graph_vertex_at(graph, owner);
        const vela_mesh_instance *instance = vela_component_get(graph, node, builtins->mesh);
        if (!remake_objects(objects, node, *instance,
                            vela_component_get(graph, node, builtins->world), error))
            return false;
        for (uint32_t at = objects->nodes.items[owner].first; at; at = objects->items[at].next)
            vela_statics_note_move(statics, at);
    }
    statics->any_moved = false;
    return true;
}

static bool cover_nodes(vela_objects *objects, vela_error *error)
{
    uint32_t limit = vela_graph_index_limit(vela_scene_graph(objects->scene));
    if (!vela_array_reserve(allocator_of(objects), &objects->nodes, limit))
        return vela_fail_memory(error);
    while (objects->nodes.count < limit)
        objects->nodes.items[objects->nodes.count++] = (vela_node_objects){0};
    return true;
}

/* What arrives has its objects made again, and those may need more. */
static bool follow_uploads(vela_objects *objects, vela_error *error)
{
    while (vela_catalog_plan(objects->catalog, error)) {
        if (!objects->catalog->replaced)
            return true;
        if (!remake_nodes(objects, objects->all_meshes, true, error))
            break;
        vela_catalog_forget_replaced(objects->catalog);
    }
    return false;
}

bool vela_objects_update(vela_objects *objects, vela_jobs *jobs, uint64_t upload_budget,
                         vela_error *error)
{
    bool afresh = objects->interrupted;

    objects->interrupted = true;
    if (!cover_nodes(objects, error))
        return false;
    /* Moves come first, so that a new node, which has no objects yet, is placed only once. */
    vela_parallel_for(jobs, vela_query_begin_parts(objects->moved_nodes), 1, move_nodes, objects);
    objects->interrupted =
        !vela_catalog_follow_effects(objects->catalog, error) ||
        !vela_content_graph_refresh(&objects->catalog->content, upload_budget, error) ||

        !unmerge_moved(objects, error) ||
        !remake_nodes(objects, objects->changed_meshes, false, error) ||
        (afresh && !remake_nodes(objects, objects->all_meshes, false, error)) ||
        !follow_uploads(objects, error) ||
        !vela_statics_update(objects, jobs, upload_budget, error);
    if (!objects->interrupted)
        vela_poses_update(objects, jobs);
    objects->stamp++;
    return !objects->interrupted;
}

static const vela_graph_slot *slot_of(const vela_objects *objects, uint32_t number)
{
    return &objects->scene->graph->slots[objects->owners[number]];
}

static const vela_affine *world_of(const vela_objects *objects, uint32_t number)
{
    return vela_scene_world_at(objects->scene, slot_of(objects, number)->row);
}

void vela_objects_prefetch(const vela_objects *objects, vela_range range, uint32_t step)
{
    for (uint32_t number = range.first; number < range.first + range.count; number++) {
        if (step == 0) {
            __builtin_prefetch(&objects->owners[number]);
        } else if (step == 1) {
            __builtin_prefetch(slot_of(objects, number));
            __builtin_prefetch(&objects->items[number]);
            if (number == range.first || number % VELA_BLOCK_BOXES == 0)
                vela_objects_prefetch_box(objects, number);
        } else {
            __builtin_prefetch(world_of(objects, number));
            __builtin_prefetch(&world_of(objects, number)->m[2][3]);
        }
    }
}

void vela_objects_read_worlds(const vela_objects *objects, vela_range range, void *to,
                              size_t stride)
{
    for (uint32_t i = 0; i < range.count; i++) {
        const vela_member *member = vela_statics_member(&objects->statics, range.first + i);
        if (member) {
            vela_vec3 at = member->origin;
            vela_affine moved = {{{1, 0, 0, at.x}, {0, 1, 0, at.y}, {0, 0, 1, at.z}}};
            memcpy((char *)to + i * stride, &moved, sizeof moved);
            continue;
        }
        memcpy((char *)to + i * stride, world_of(objects, range.first + i), sizeof(vela_affine));
    }
}

static vela_query *query_meshes(vela_scene *scene, bool changed, vela_error *error)
{
    const vela_scene_components *builtins = vela_scene_builtins(scene);
    vela_query_desc desc = {.terms = {{builtins->mesh, .changed = changed}, {builtins->world}},
                            .ungrouped = true};
    return vela_query_create(vela_scene_graph(scene), &desc, error);
}

bool vela_objects_start(vela_objects *objects, vela_scene *scene, vela_catalog *catalog,
                        vela_error *error)
{
    *objects = (vela_objects){.scene = scene, .catalog = catalog, .end = 1};
    if (!grow(objects))
        return vela_fail_memory(error);
    objects->items[0] = (vela_object){0};
    vela_bits_set(objects->taken, 0);

    vela_graph *graph = vela_scene_graph(scene);
    const vela_scene_components *builtins = vela_scene_builtins(scene);
    /* With no term for the mesh, runs are as long as the subtrees that moved. */
    vela_query_desc moved = {.terms = {{builtins->world, .changed = true}}, .ungrouped = true};
    return (objects->node_values = vela_node_values_component(scene, error)).id &&
           (objects->moved_nodes = vela_query_create(graph, &moved, error)) &&
           (objects->changed_meshes = query_meshes(scene, true, error)) &&
           (objects->all_meshes = query_meshes(scene, false, error)) &&
           vela_poses_start(objects, error) &&
           (objects->statics.tag = vela_static_component(scene, error)).id &&
           vela_component_observe(graph, builtins->mesh, mesh_removed, objects, error);
}

void vela_objects_free(vela_objects *objects)
{
    if (!objects->scene)
        return;
    vela_component_unobserve(vela_scene_graph(objects->scene),
                             vela_scene_builtins(objects->scene)->mesh, mesh_removed, objects);
    vela_poses_free(objects);
    vela_query_destroy(objects->moved_nodes);
    vela_query_destroy(objects->changed_meshes);
    vela_query_destroy(objects->all_meshes);
    const vela_allocator *allocator = allocator_of(objects);
    vela_statics_free(allocator, &objects->statics);
    vela_array_free(allocator, &objects->nodes);
    vela_free(allocator, objects->items);
    vela_free(allocator, objects->boxes);
    vela_free(allocator, objects->owners);
    vela_free(allocator, objects->taken);
    vela_free(allocator, objects->moved);
    vela_free(allocator, objects->regrouped);
    vela_free(allocator, objects->page_stamps);
    vela_roster_free(allocator, &objects->roster);
}
