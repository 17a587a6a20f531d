/* Keeps a space in step with its scene. */
#include "scene/space/space.h"

#include "base/bitset.h"
#include "base/hash.h"
#include "scene/scene.h"

#include <math.h>
#include <stdatomic.h>

enum {
    FEW = 64,
    BODIES_AHEAD = 12,
};

static uint32_t find_shape(vela_space *space, vela_asset mesh)
{
    uint32_t hash = vela_hash_integer(mesh.id), number;
    vela_hash_probe probe = vela_hash_index_probe(&space->shapes_by_mesh, hash);
    while ((number = vela_hash_index_next(&space->shapes_by_mesh, &probe)))
        if (space->shapes.items[number].mesh.id == mesh.id)
            return number;

    number = space->first_vacant_shape;
    while (number < space->shapes.count && space->shapes.items[number].mesh.id)
        number++;
    if (!vela_hash_index_reserve(&space->allocator, &space->shapes_by_mesh, 1) ||
        !vela_array_reserve(&space->allocator, &space->shapes, number + 1))
        return 0;
    space->shapes.items[number] = (vela_shape){mesh, .is_new = true, .bounds = vela_box_empty()};
    space->shapes.count = VELA_MAX(space->shapes.count, number + 1);
    space->first_vacant_shape = number + 1;
    space->has_new_shapes = true;
    vela_hash_index_insert(&space->shapes_by_mesh, hash, number);
    return number;
}

static void remove_body(void *user, vela_vertex node, const void *mesh)
{
    (void)mesh;
    vela_space *space = user;
    uint32_t index = vela_vertex_index(node);
    if (index >= space->bodies.count || !space->bodies.items[index].shape)
        return;
    vela_bounds_remove(&space->tree, index);
    space->shapes.items[space->bodies.items[index].shape].users--;
    space->bodies.items[index].shape = 0;
}

static bool cover_nodes(vela_space *space)
{
    uint32_t limit = vela_graph_index_limit(space->scene->graph), old = space->bodies.count;
    if (limit <= old)
        return true;
    const vela_allocator *allocator = &space->allocator;
    if (!vela_array_reserve(allocator, &space->bodies, limit) ||
        !vela_bits_grow(allocator, &space->unplaced, old, limit) ||
        !vela_resize(allocator, &space->tree.places, space->bodies.capacity, sizeof(uint32_t)))
        return false;
    memset(space->bodies.items + old, 0, (limit - old) * sizeof(vela_body));
    memset(space->tree.places + old, 0, (limit - old) * sizeof(uint32_t));
    space->bodies.count = limit;
    return true;
}

/* False if it has nothing to find: no geometry, or no finite place. */
static bool find_box(const vela_space *space, const vela_body *body, vela_box *box)
{
    *box = vela_box_transform(space->shapes.items[body->shape].bounds, &body->world);
    vela_vec3 size = vela_vec3_subtract(box->max, box->min);
    return isfinite(size.x + size.y + size.z);
}

static void move_bodies(void *user, const vela_run *run)
{
    vela_space *space = user;
    const vela_affine *worlds = run->columns[0];
    for (uint32_t i = 0, ahead = 0; i < run->count; i++) {
        for (; ahead < VELA_MIN(i + BODIES_AHEAD, run->count); ahead++) {
            __builtin_prefetch(&space->bodies.items[vela_vertex_index(run->vertices[ahead])].shape);
            vela_bounds_prefetch(&space->tree, vela_vertex_index(run->vertices[ahead]));
        }
        uint32_t index = vela_vertex_index(run->vertices[i]);
        vela_body *body = &space->bodies.items[index];
        if (!body->shape)
            continue;
        body->world = worlds[i];
        vela_box box;
        bool findable = find_box(space, body, &box), placed = space->tree.places[index];
        if (findable && placed)
            vela_bounds_move(&space->tree, index, box);
        else if (findable || placed)
            vela_bits_set_shared(space->unplaced, index);
    }
}

static bool remake_bodies(vela_space *space, vela_query *query)
{
    for (vela_run run = vela_query_begin(query); vela_run_next(&run);) {
        const vela_mesh_instance *instances = run.columns[0];
        const vela_affine *worlds = run.columns[1];
        for (uint32_t i = 0; i < run.count; i++) {
            vela_node node = run.vertices[i];
            remove_body(space, node, NULL);
            uint32_t layers = vela_node_visible_layers(space->scene, node);
            if (!layers || !instances[i].mesh.id)
                continue;
            uint32_t shape = find_shape(space, instances[i].mesh), index = vela_vertex_index(node);
            if (!shape)
                return false;
            space->shapes.items[shape].users++;
            space->bodies.items[index] = (vela_body){worlds[i], node, shape, layers};
            vela_bits_set(space->unplaced, index);
        }
    }
    return true;
}

typedef struct shape_work {
    vela_space *space;
    atomic_bool failed;
} shape_work;

static void build_shapes(void *user, uint32_t first, uint32_t end)
{
    shape_work *work = user;
    const vela_assets *assets = work->space->scene->assets;
    for (uint32_t number = first; number < end; number++) {
        vela_shape *shape = &work->space->shapes.items[number];
        uint64_t revision = shape->mesh.id ? vela_asset_revision(assets, shape->mesh) : 0;
        shape->replaced = revision != shape->revision;
        if (!shape->replaced)
            continue;
        vela_shape_empty(&work->space->allocator, shape);
        const vela_mesh *mesh = vela_asset_mesh(assets, shape->mesh);
        bool built = !mesh || vela_shape_build(&work->space->allocator, shape, mesh);
        shape->revision = built ? revision : 0;
        if (!built)
            work->failed = true;
    }
}

/* A shape stays until its mesh is freed, so that a mesh which comes and goes is built once. */
static void forget_shape(vela_space *space, uint32_t number)
{
    vela_shape *shape = &space->shapes.items[number];
    vela_hash_index_remove(&space->shapes_by_mesh, vela_hash_integer(shape->mesh.id), number);
    shape->mesh = (vela_asset){0};
    space->first_vacant_shape = VELA_MIN(space->first_vacant_shape, number);
}

static bool follow_meshes(vela_space *space, vela_jobs *jobs)
{
    uint64_t revision = space->scene->assets ? vela_assets_revision(space->scene->assets) : 0;
    if (!space->has_new_shapes && revision == space->assets_revision)
        return true;
    shape_work work = {space};
    vela_parallel_for(jobs, space->shapes.count, 0, build_shapes, &work);
    if (work.failed)
        return false;
    bool any_replaced = false;
    for (uint32_t number = 1; number < space->shapes.count; number++) {
        vela_shape *shape = &space->shapes.items[number];
        any_replaced |= shape->replaced && shape->users && !shape->is_new;
        shape->is_new = false;
        if (shape->mesh.id && !shape->users && !shape->revision)
            forget_shape(space, number);
    }
    for (uint32_t index = 0; any_replaced && index < space->bodies.count; index++)
        if (space->shapes.items[space->bodies.items[index].shape].replaced)
            vela_bits_set(space->unplaced, index);
    space->assets_revision = revision;
    space->has_new_shapes = false;
    return true;
}

static bool rebuild(vela_space *space)
{
    vela_bounds_item *items = vela_allocate(&space->allocator, space->bodies.count, sizeof *items);
    if (!items)
        return false;
    memset(space->unplaced, 0, vela_bits_words(space->bodies.count) * sizeof *space->unplaced);
    uint32_t count = 0;
    for (uint32_t index = 0; index < space->bodies.count; index++) {
        const vela_body *body = &space->bodies.items[index];
        space->tree.places[index] = 0;
        items[count] = (vela_bounds_item){.layers = body->layers, .number = index};
        count += find_box(space, body, &items[count].box);
    }
    bool built = vela_bounds_build(&space->allocator, &space->tree, items, count);
    vela_free(&space->allocator, items);
    return built;
}

static uint32_t next_unplaced(const vela_space *space, uint32_t after)
{
    uint32_t index = vela_bits_find(space->unplaced, true, after + 1, space->bodies.count);
    return index < space->bodies.count ? index : 0;
}

static bool place_bodies(vela_space *space)
{
    vela_bounds_tree *tree = &space->tree;
    for (uint32_t index = 0; (index = next_unplaced(space, index));)
        vela_bounds_remove(tree, index);
    vela_bounds_refit(tree, space->unplaced);
    uint32_t count = 0, nodes = tree->nodes.count - tree->free_count;
    for (uint32_t index = 0; (index = next_unplaced(space, index));)
        count++;
    /* Inserting one costs as much as building several. A tree that has lost most of its items is
     * built again too. */
    if (count > FEW + tree->item_count / 4 || nodes > FEW + (tree->item_count + count) / 2)
        return rebuild(space);
    for (uint32_t index = 0; count--;) {
        index = next_unplaced(space, index);
        vela_bits_clear(space->unplaced, index);
        const vela_body *body = &space->bodies.items[index];
        vela_bounds_item item = {.layers = body->layers, .number = index};
        if (tree->height == VELA_BOUNDS_HEIGHT)
            return rebuild(space);
        if (find_box(space, body, &item.box) && !vela_bounds_insert(&space->allocator, tree, &item))
            return false;
    }
    return true;
}

const vela_relief *vela_space_relief(const vela_space *space, vela_node node)
{
    const vela_scene *scene = space->scene;
    return vela_terrain_relief(scene,
                               vela_component_get(scene->graph, node, scene->builtins.terrain));
}

static bool list_terrains(vela_space *space)
{
    space->terrains.count = 0;
    for (vela_run run = vela_query_begin(space->scene->terrains.all); vela_run_next(&run);)
        for (uint32_t i = 0; i < run.count; i++) {
            const vela_terrain *terrain = (const vela_terrain *)run.columns[0] + i;
            const vela_relief *relief = vela_terrain_relief(space->scene, terrain);
            vela_node node = run.vertices[i];
            if (relief &&
                !vela_array_push(
                    &space->allocator, &space->terrains,
                    (vela_body){vela_terrain_world(space->scene, node, terrain, relief), node,
                                .layers = vela_node_visible_layers(space->scene, node)}))
                return false;
        }
    return true;
}

static bool update(vela_space *space, vela_jobs *jobs)
{
    bool afresh = space->interrupted;
    space->interrupted = true;
    if (!cover_nodes(space))
        return false;
    /* Moves come first, so that a new node, which has no body yet, is copied only once. */
    vela_parallel_query(jobs, space->moved_nodes, NULL, move_bodies, space);
    space->interrupted = !remake_bodies(space, space->changed_meshes) ||
                         (afresh && !remake_bodies(space, space->all_meshes)) ||
                         !follow_meshes(space, jobs) || !place_bodies(space) ||
                         !list_terrains(space);
    return !space->interrupted;
}

static vela_query *query_meshes(const vela_scene *scene, bool changed, vela_error *error)
{
    vela_query_desc desc = {.terms = {{scene->builtins.mesh, .changed = changed},
                                      {scene->builtins.world},
                                      {scene->builtins.generated, VELA_WITHOUT}},
                            .ungrouped = true};
    return vela_query_create(scene->graph, &desc, error);
}

static vela_space *create(vela_scene *scene, vela_error *error)
{
    vela_space *space = vela_allocate(&scene->graph->allocator, 1, sizeof *space);
    if (!space) {
        vela_fail_memory(error);
        return NULL;
    }
    *space = (vela_space){.allocator = scene->graph->allocator,
                          .scene = scene,
                          .cast = VELA_KERNEL_FOR(vela_bounds_cast, vela_simd_best()),
                          .find = VELA_KERNEL_FOR(vela_bounds_find, vela_simd_best()),
                          .first_vacant_shape = 1};
    vela_query_desc moved = {.terms = {{scene->builtins.world, .changed = true}},
                             .ungrouped = true};
    vela_shape none = {.bounds = vela_box_empty()};
    if ((vela_array_push(&space->allocator, &space->shapes, none) || vela_fail_memory(error)) &&
        (space->moved_nodes = vela_query_create(scene->graph, &moved, error)) &&
        (space->changed_meshes = query_meshes(scene, true, error)) &&
        (space->all_meshes = query_meshes(scene, false, error)) &&
        vela_component_observe(scene->graph, scene->builtins.mesh, remove_body, space, error))
        return space;
    vela_space_destroy(space);
    return NULL;
}

const vela_space *vela_scene_space(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    if (!scene->space)
        scene->space = create(scene, error);
    bool current = scene->space && vela_scene_update(scene, jobs, error) &&
                   (update(scene->space, jobs) || vela_fail_memory(error));
    return current ? scene->space : NULL;
}

void vela_space_destroy(vela_space *space)
{
    if (!space)
        return;
    vela_allocator allocator = space->allocator;
    vela_component_unobserve(space->scene->graph, space->scene->builtins.mesh, remove_body, space);
    vela_query_destroy(space->moved_nodes);
    vela_query_destroy(space->changed_meshes);
    vela_query_destroy(space->all_meshes);
    for (uint32_t number = 0; number < space->shapes.count; number++)
        vela_shape_empty(&allocator, &space->shapes.items[number]);
    vela_array_free(&allocator, &space->shapes);
    vela_hash_index_free(&allocator, &space->shapes_by_mesh);
    vela_bounds_free(&allocator, &space->tree);
    vela_free(&allocator, space->tree.places);
    vela_free(&allocator, space->unplaced);
    vela_array_free(&allocator, &space->bodies);
    vela_array_free(&allocator, &space->terrains);
    vela_free(&allocator, space);
}
