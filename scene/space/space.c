/* Keeps a space in step with its scene. */
#include "scene/space/space.h"

#include "base/containers/bitset.h"
#include "scene/scene.h"

enum {
    BODIES_AHEAD = 12,
};

static void remove_body(void *user, vela_vertex node, const void *mesh)
{
    (void)mesh;
    vela_space *space = user;
    uint32_t index = vela_vertex_index(node);
    if (index >= space->bodies.count || !space->bodies.items[index].shape)
        return;
    vela_bounds_remove(&space->placement.tree, index);
    space->shapes.all.items[space->bodies.items[index].shape].users--;
    space->bodies.items[index].shape = 0;
}

static bool cover_nodes(vela_space *space)
{
    uint32_t limit = vela_graph_index_limit(space->scene->graph), old = space->bodies.count;
    if (limit <= old)
        return true;
    const vela_allocator *allocator = &space->allocator;
    if (!vela_array_reserve(allocator, &space->bodies, limit) ||
        !vela_placement_cover(allocator, &space->placement, space->bodies.capacity))
        return false;
    memset(space->bodies.items + old, 0, (limit - old) * sizeof(vela_body));
    space->bodies.count = limit;
    return true;
}

static vela_bounds_item describe_body(const void *user, uint32_t index)
{
    const vela_space *space = user;
    if (index >= space->bodies.count)
        return (vela_bounds_item){vela_box_empty()};
    const vela_body *body = &space->bodies.items[index];
    return (vela_bounds_item){vela_body_bounds(space, body), body->layers, index};
}

static void move_bodies(void *user, const vela_run *run)
{
    vela_space *space = user;
    const vela_affine *worlds = run->columns[0];
    for (uint32_t i = 0, ahead = 0; i < run->count; i++) {
        for (; ahead < VELA_MIN(i + BODIES_AHEAD, run->count); ahead++) {
            __builtin_prefetch(&space->bodies.items[vela_vertex_index(run->vertices[ahead])].shape);
            vela_bounds_prefetch(&space->placement.tree, vela_vertex_index(run->vertices[ahead]));
        }
        uint32_t index = vela_vertex_index(run->vertices[i]);
        vela_body *body = &space->bodies.items[index];
        if (!body->shape)
            continue;
        body->world = worlds[i];
        vela_placement_move(&space->placement, index, describe_body(space, index).box);
    }
}

static bool remake_body(vela_space *space, vela_node node, vela_asset mesh, vela_affine world)
{
    remove_body(space, node, NULL);
    uint32_t layers = vela_node_visible_layers(space->scene, node), index = vela_vertex_index(node);
    if (!layers || !mesh.id)
        return true;
    uint32_t shape =
        vela_shapes_find(&space->allocator, &space->shapes, space->scene->assets, mesh);
    if (!shape)
        return false;
    space->shapes.all.items[shape].users++;
    space->bodies.items[index] = (vela_body){world, node, shape, layers};
    vela_bits_set(space->placement.unplaced, index);
    return true;
}

static bool is_replaced(const vela_space *space, vela_node node)
{
    return space->shapes.all.items[space->bodies.items[vela_vertex_index(node)].shape].replaced;
}

static bool remake_bodies(vela_space *space, vela_query *query, bool only_replaced)
{
    for (vela_run run = vela_query_begin(query); vela_run_next(&run);) {
        const vela_mesh_instance *instances = run.columns[0];
        const vela_affine *worlds = run.columns[1];
        for (uint32_t i = 0; i < run.count; i++)
            if ((!only_replaced || is_replaced(space, run.vertices[i])) &&
                !remake_body(space, run.vertices[i], instances[i].mesh, worlds[i]))
                return false;
    }
    return true;
}

static bool place_bodies(vela_space *space, vela_jobs *jobs)
{
    for (bool any_replaced = true; any_replaced;)
        if (!vela_shapes_follow(&space->allocator, &space->shapes, space->scene->assets, jobs,
                                &any_replaced) ||
            (any_replaced && !remake_bodies(space, space->all_meshes, true)))
            return false;
    return vela_placement_settle(&space->allocator, &space->placement, describe_body, space);
}

const vela_relief *vela_node_relief(const vela_scene *scene, vela_node node)
{
    return vela_terrain_relief(scene,
                               vela_component_get(scene->graph, node, scene->builtins.terrain));
}

const vela_relief *vela_body_fit_relief(const vela_scene *scene, vela_body *body, vela_cells cells)
{
    const vela_relief *relief = vela_node_relief(scene, body->node);
    for (int row = 0; relief && row < 3; row++) {
        body->world.m[row][0] *= (float)cells.columns / (float)relief->columns;
        body->world.m[row][2] *= (float)cells.rows / (float)relief->rows;
    }
    return relief;
}

static bool list_terrains(vela_space *space)
{
    space->terrains.count = 0;
    for (vela_run run = vela_query_begin(space->scene->terrains.all); vela_run_next(&run);)
        for (uint32_t i = 0; i < run.count; i++) {
            const vela_terrain *terrain = (const vela_terrain *)run.columns[0] + i;
            const vela_relief *relief = vela_terrain_relief(space->scene, terrain);
            vela_node node = run.vertices[i];
            if (!relief)
                continue;
            vela_land land = {{vela_terrain_world(space->scene, node, terrain, relief), node,
                               .layers = vela_node_visible_layers(space->scene, node)},
                              vela_cells_of(relief)};
            if (!vela_array_push(&space->allocator, &space->terrains, land))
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
    space->interrupted = !remake_bodies(space, space->changed_meshes, false) ||
                         (afresh && !remake_bodies(space, space->all_meshes, false)) ||
                         !place_bodies(space, jobs) || !list_terrains(space);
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
                          .find = VELA_KERNEL_FOR(vela_bounds_find, vela_simd_best())};
    vela_query_desc moved = {.terms = {{scene->builtins.world, .changed = true}},
                             .ungrouped = true};
    if ((vela_shapes_start(&space->allocator, &space->shapes) || vela_fail_memory(error)) &&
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
    vela_shapes_free(&allocator, &space->shapes);
    vela_placement_free(&allocator, &space->placement);
    vela_array_free(&allocator, &space->bodies);
    vela_array_free(&allocator, &space->terrains);
    vela_free(&allocator, space);
}
