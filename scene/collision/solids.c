/* Keeps the solids in step with their scene. */
#include "assets/store.h"
#include "base/containers/bitset.h"
#include "scene/collision/collision.h"
#include "scene/scene.h"

#include <math.h>

static const void *get(const vela_collision *self, vela_node node, vela_component component)
{
    return vela_component_get(self->scene->graph, node, component);
}

vela_solid *vela_solid_of(const vela_collision *collision, vela_node node)
{
    uint32_t index = vela_vertex_index(node);
    vela_solid *solids = collision->solids.items;
    vela_solid *solid =
        &solids[index < collision->numbers.count ? collision->numbers.items[index] : 0];
    return solid->body.node.id == node.id ? solid : solids;
}

static bool has_own_solid(const vela_collision *self, vela_node node)
{
    const vela_scene_components *builtins = &self->scene->builtins;
    return get(self, node, builtins->character) || get(self, node, builtins->collider);
}

/* The nearest node, from this one upwards, with a collider or a character; or null. */
static vela_node owner_of(const vela_collision *self, vela_node node)
{
    while (node.id && !has_own_solid(self, node))
        node =
            self->covers_subtrees ? vela_vertex_parent(self->scene->graph, node) : (vela_node){0};
    return node;
}

static bool is_covering(const vela_collider *collider)
{
    return collider && collider->type == VELA_COLLIDER_MESH && !collider->mesh.id;
}

/* Spheres and capsules stay round, by the greatest scale across them. */
static void place_hull(vela_solid *solid)
{
    const vela_affine *world = &solid->body.world;
    const vela_hull *local = &solid->local;
    vela_hull *hull = &solid->hull;
    *hull = *local;
    if (solid->role == VELA_ROLE_CHARACTER) {
        hull->center = vela_vec3_add(local->center, vela_affine_column(world, 3));
        return;
    }
    hull->center = vela_affine_point(world, local->center);
    if (local->type == VELA_HULL_BOX) {
        for (int i = 0; i < 3; i++)
            hull->arms[i] = vela_affine_direction(world, local->arms[i]);
        return;
    }
    if (solid->is_sphere) {
        hull->radius *= vela_affine_largest_scale(world);
        return;
    }
    vela_vec3 up = vela_affine_column(world, 1);
    float to_tip = (local->arms[0].y + local->radius) * vela_vec3_length(up);
    float across[] = {vela_vec3_length(vela_affine_column(world, 0)),
                      vela_vec3_length(vela_affine_column(world, 2))};
    hull->radius *= VELA_MAX(across[0], across[1]);
    hull->arms[0] = vela_vec3_scale(vela_vec3_normalize(up), VELA_MAX(to_tip - hull->radius, 0));
}

static vela_box bounds_of(const vela_collision *self, const vela_solid *solid)
{
    if (solid->form == VELA_SOLID_HULL)
        return vela_hull_bounds(&solid->hull);
    const vela_relief *relief =
        solid->form == VELA_SOLID_TERRAIN ? vela_node_relief(self->scene, solid->body.node) : NULL;
    return vela_box_transform(relief ? vela_relief_box(relief, (vela_square){relief->top})
                                     : self->shapes.all.items[solid->body.shape].bounds,
                              &solid->body.world);
}

/* An obstacle's box also holds where it came from, so that the characters in its way find it. */
VELA_ALWAYS_INLINE vela_box box_of(const vela_collision *self, const vela_solid *solid)
{
    vela_box box = bounds_of(self, solid);
    if (!vela_solid_has_moved(self, solid))
        return box;
    vela_vec3 way = vela_vec3_subtract(solid->previous_bounds.min, box.min);
    return vela_vec3_dot(way, way) <= 4 * VELA_LONGEST_PUSH * VELA_LONGEST_PUSH
               ? vela_box_union(box, solid->previous_bounds)
               : box;
}

static vela_bounds_item describe_solid(const void *user, uint32_t number)
{
    const vela_collision *self = user;
    const vela_solid *solid = &self->solids.items[number < self->solids.count ? number : 0];
    return (vela_bounds_item){box_of(self, solid), solid->body.layers, number};
}

static bool differ(const vela_affine *a, const vela_affine *b)
{
    bool any = false;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            any |= a->m[row][column] != b->m[row][column];
    return any;
}

static void move_solid(vela_collision *self, vela_solid *solid, const vela_affine *world)
{
    if (solid->role == VELA_ROLE_OBSTACLE && solid->moved_before != self->step &&
        differ(&solid->body.world, world)) {
        solid->previous = solid->body.world;
        solid->previous_bounds = bounds_of(self, solid);
        solid->moved_before = self->step;
        if (self->obstacle_moved_before != self->step)
            self->obstacle_moved_before = self->step;
    }
    solid->body.world = *world;
    if (solid->form == VELA_SOLID_HULL)
        place_hull(solid);
    uint32_t number = (uint32_t)(solid - self->solids.items);
    vela_placement_move(&self->placement, number, box_of(self, solid));
}

static void move_solids(void *user, const vela_run *run)
{
    vela_collision *self = user;
    for (uint32_t i = 0; i < run->count; i++) {
        vela_node node = run->vertices[i];
        vela_solid *solid = vela_solid_of(self, node);
        if (solid->form && solid->form != VELA_SOLID_TERRAIN)
            move_solid(self, solid, (const vela_affine *)run->columns[0] + i);
        /* A mesh may have been moved into or out of a subtree that a collider covers. */
        if (!self->covers_subtrees || solid->owner.id == node.id ||
            !get(self, node, self->scene->builtins.mesh))
            continue;
        vela_node owner = owner_of(self, node);
        if (solid->form ? owner.id != solid->owner.id
                        : is_covering(get(self, owner, self->scene->builtins.collider)))
            vela_bits_set_shared(self->stale_nodes, vela_vertex_index(node));
    }
}

static void drop_solid(vela_collision *self, vela_node node)
{
    vela_solid *solid = vela_solid_of(self, node);
    if (!solid->form)
        return;
    uint32_t number = (uint32_t)(solid - self->solids.items);
    vela_bounds_remove(&self->placement.tree, number);
    vela_bits_clear(self->sensors, number);
    self->shapes.all.items[solid->body.shape].users -= solid->body.shape != 0;
    self->trigger_count -= solid->role == VELA_ROLE_TRIGGER;
    *solid = (vela_solid){.next_vacant = self->first_vacant};
    self->first_vacant = number;
    self->numbers.items[vela_vertex_index(node)] = 0;
}

static bool add_solid(vela_collision *self, vela_solid *solid)
{
    const vela_allocator *allocator = &self->allocator;
    uint32_t number = self->first_vacant ? self->first_vacant : self->solids.count;
    if (!vela_array_reserve(allocator, &self->solids, number + 1) ||
        (self->solids.capacity > self->placement.limit &&
         !vela_bits_grow(allocator, &self->sensors, self->placement.limit,
                         self->solids.capacity)) ||
        !vela_placement_cover(allocator, &self->placement, self->solids.capacity))
        return false;
    if (self->first_vacant)
        self->first_vacant = self->solids.items[number].next_vacant;
    else
        self->solids.count++;
    place_hull(solid);
    self->solids.items[number] = *solid;
    self->numbers.items[vela_vertex_index(solid->body.node)] = number;
    self->shapes.all.items[solid->body.shape].users += solid->body.shape != 0;
    self->trigger_count += solid->role == VELA_ROLE_TRIGGER;
    vela_bits_assign(self->sensors, number, solid->senses);
    vela_bits_set(self->placement.unplaced, number);
    return true;
}

static void design_character(const vela_collision *self, const vela_character *given,
                             vela_solid *solid)
{
    vela_character character;
    vela_error fault;
    if (!vela_character_resolve(given, &character, &fault)) {
        vela_scene_warn(self->scene, solid->owner, &fault);
        return;
    }
    solid->form = VELA_SOLID_HULL;
    solid->role = VELA_ROLE_CHARACTER;
    solid->body.layers = character.layers;
    solid->local = vela_round_hull((vela_vec3){0, character.height / 2, 0}, character.radius,
                                   character.height);
}

/* Returns the mesh that it needs, if any. */
static vela_asset design_collider(const vela_collision *self, vela_solid *solid)
{
    const vela_scene *scene = self->scene;
    vela_node node = solid->body.node;
    const vela_collider *given = get(self, solid->owner, scene->builtins.collider);
    bool is_own = solid->owner.id == node.id;
    vela_collider collider;
    vela_error fault;
    if (!given || !(is_own || is_covering(given)))
        return (vela_asset){0};
    if (!vela_collider_resolve(scene, given, &collider, &fault)) {
        if (is_own)
            vela_scene_warn(scene, node, &fault);
        return (vela_asset){0};
    }
    solid->role = collider.trigger ? VELA_ROLE_TRIGGER : VELA_ROLE_OBSTACLE;
    solid->senses = collider.trigger ? collider.senses : 0;
    solid->body.layers = collider.layers;
    if (collider.type != VELA_COLLIDER_MESH) {
        solid->form = collider.type == VELA_COLLIDER_NONE ? VELA_SOLID_VACANT : VELA_SOLID_HULL;
        solid->is_sphere = collider.type == VELA_COLLIDER_SPHERE;
        solid->local = collider.type == VELA_COLLIDER_BOX
                           ? vela_box_hull(collider.center, collider.size)
                           : vela_round_hull(collider.center, collider.radius, collider.height);
        return (vela_asset){0};
    }
    const vela_relief *relief = collider.mesh.id ? NULL : vela_node_relief(scene, node);
    if (relief) {
        solid->form = VELA_SOLID_TERRAIN;
        solid->cells = vela_cells_of(relief);
        solid->body.world =
            vela_terrain_world(scene, node, get(self, node, scene->builtins.terrain), relief);
        return (vela_asset){0};
    }
    const vela_mesh_instance *shown = get(self, node, scene->builtins.mesh);
    vela_asset mesh = collider.mesh.id || !shown ? collider.mesh : shown->mesh;
    solid->form = mesh.id ? VELA_SOLID_MESH : VELA_SOLID_VACANT;
    return mesh;
}

/* Gives a node the solid that it should have. One that only changes size keeps its history. */
static bool remake_solid(vela_collision *self, vela_node node)
{
    const vela_scene_components *builtins = &self->scene->builtins;
    const vela_affine *world = get(self, node, builtins->world);
    vela_solid wanted = {.owner = owner_of(self, node), .body = {*world, node}};
    if (wanted.owner.id && !get(self, node, builtins->disabled) &&
        !get(self, node, builtins->generated)) {
        const vela_character *character = get(self, wanted.owner, builtins->character);
        vela_asset mesh = character ? (vela_asset){0} : design_collider(self, &wanted);
        if (character && wanted.owner.id == node.id)
            design_character(self, character, &wanted);
        if (mesh.id && !(wanted.body.shape = vela_shapes_find(&self->allocator, &self->shapes,
                                                              self->scene->assets, mesh)))
            return false;
    }
    vela_solid *solid = vela_solid_of(self, node);
    if (!solid->form || solid->form != wanted.form || solid->role != wanted.role ||
        solid->senses != wanted.senses || solid->body.shape != wanted.body.shape ||
        solid->body.layers != wanted.body.layers || solid->cells.columns != wanted.cells.columns ||
        solid->cells.rows != wanted.cells.rows) {
        drop_solid(self, node);
        return !wanted.form || add_solid(self, &wanted);
    }
    solid->owner = wanted.owner;
    solid->local = wanted.local;
    solid->is_sphere = wanted.is_sphere;
    move_solid(self, solid, &wanted.body.world);
    return true;
}

static void mark_subtree(vela_collision *self, vela_node node)
{
    const vela_graph *graph = self->scene->graph;
    for (uint32_t top = vela_row_of(graph, node), row = top; row;) {
        bool is_apart = row != top && has_own_solid(self, graph->vertices[row]);
        if (!is_apart)
            vela_bits_set(self->stale_nodes, vela_vertex_index(graph->vertices[row]));
        row = is_apart ? vela_tree_skip(&graph->tree, top, row)
                       : vela_tree_next(&graph->tree, top, row);
    }
}

static void mark_changes(vela_collision *self, int watch)
{
    for (vela_run run = vela_query_begin(self->changes[watch]); vela_run_next(&run);)
        for (uint32_t i = 0; i < run.count; i++) {
            vela_node node = run.vertices[i];
            bool is_collider = watch == VELA_CHANGED_COLLIDERS;
            bool is_new_character = watch == VELA_CHANGED_CHARACTERS &&
                                    vela_solid_of(self, node)->role != VELA_ROLE_CHARACTER;
            if (is_collider)
                self->covers_subtrees |= is_covering((const vela_collider *)run.columns[0] + i);
            vela_bits_set(is_collider || is_new_character ? self->stale_subtrees
                                                          : self->stale_nodes,
                          vela_vertex_index(node));
        }
}

/* Takes the next node out of a set. Null at the end. */
static vela_node take_next(const vela_collision *self, uint64_t *bits, uint32_t *index)
{
    uint32_t end = self->numbers.count;
    while ((*index = vela_bits_find(bits, true, *index, end)) < end) {
        vela_bits_clear(bits, *index);
        vela_node node = vela_graph_vertex_at(self->scene->graph, *index);
        if (node.id)
            return node;
    }
    return (vela_node){0};
}

static bool remake_solids(vela_collision *self)
{
    vela_node node;
    for (uint32_t index = 1; (node = take_next(self, self->stale_subtrees, &index)).id;)
        if (self->covers_subtrees)
            mark_subtree(self, node);
        else
            vela_bits_set(self->stale_nodes, index);
    /* Terrains are few, and their height maps change unannounced. */
    for (vela_run run = vela_query_begin(self->scene->terrains.all); vela_run_next(&run);)
        for (uint32_t i = 0; i < run.count; i++)
            vela_bits_set(self->stale_nodes, vela_vertex_index(run.vertices[i]));
    for (uint32_t index = 1; (node = take_next(self, self->stale_nodes, &index)).id;)
        if (!remake_solid(self, node))
            return false;
    return true;
}

static bool cover_nodes(vela_collision *self)
{
    uint32_t limit = vela_graph_index_limit(self->scene->graph), old = self->numbers.count;
    if (limit <= old)
        return true;
    if (!vela_array_reserve(&self->allocator, &self->numbers, limit) ||
        !vela_bits_grow(&self->allocator, &self->stale_nodes, old, limit) ||
        !vela_bits_grow(&self->allocator, &self->stale_subtrees, old, limit))
        return false;
    memset(self->numbers.items + old, 0, (limit - old) * sizeof(uint32_t));
    self->numbers.count = limit;
    return true;
}

static bool update(vela_collision *self, vela_jobs *jobs)
{
    if (!cover_nodes(self))
        return false;
    for (int watch = VELA_CHANGED_WORLDS + 1; watch < VELA_COLLISION_WATCHES; watch++)
        mark_changes(self, watch);
    vela_parallel_query(jobs, self->changes[VELA_CHANGED_WORLDS], NULL, move_solids, self);
    bool afresh = self->interrupted;
    for (uint32_t index = 1; afresh && index < self->numbers.count; index++)
        vela_bits_set(self->stale_nodes, index);
    self->interrupted = true;
    for (bool any_replaced = true; any_replaced;) {
        if (!remake_solids(self) || !vela_shapes_follow(&self->allocator, &self->shapes,
                                                        self->scene->assets, jobs, &any_replaced))
            return false;
        for (uint32_t number = 1; (afresh || any_replaced) && number < self->solids.count;
             number++) {
            const vela_body *body = &self->solids.items[number].body;
            bool replaced = any_replaced && self->shapes.all.items[body->shape].replaced;
            if (afresh || replaced)
                vela_bits_set(self->placement.unplaced, number);
            if (replaced)
                vela_bits_set(self->stale_nodes, vela_vertex_index(body->node));
        }
    }
    self->interrupted =
        !vela_placement_settle(&self->allocator, &self->placement, describe_solid, self);
    return !self->interrupted;
}

/* The node may be going too, or only the component. */
static void hear_of_removal(void *user, vela_vertex node, const void *value)
{
    (void)value;
    vela_collision *self = user;
    drop_solid(self, node);
    if (vela_vertex_index(node) < self->numbers.count)
        vela_bits_set(self->stale_subtrees, vela_vertex_index(node));
}

#define OBSERVED(builtins)                                                                         \
    {                                                                                              \
        (builtins).collider, (builtins).character, (builtins).mesh, (builtins).terrain,            \
            (builtins).disabled                                                                    \
    }

static vela_collision *create(vela_scene *scene, vela_error *error)
{
    vela_collision *self = vela_allocate(&scene->graph->allocator, 1, sizeof *self);
    if (!self) {
        vela_fail_memory(error);
        return NULL;
    }
    *self = (vela_collision){scene->graph->allocator, scene,
                             VELA_KERNEL_FOR(vela_bounds_cast, vela_simd_best()), .step = 1};
    const vela_component observed[] = OBSERVED(scene->builtins);
    const vela_component watched[VELA_COLLISION_WATCHES] = {
        [VELA_CHANGED_WORLDS] = scene->builtins.world,
        [VELA_CHANGED_COLLIDERS] = scene->builtins.collider,
        [VELA_CHANGED_CHARACTERS] = scene->builtins.character,
        [VELA_CHANGED_MESHES] = scene->builtins.mesh,
        [VELA_CHANGED_DISABLED] = scene->builtins.disabled,
    };
    bool ok = (vela_shapes_start(&self->allocator, &self->shapes) &&
               vela_array_push(&self->allocator, &self->solids, (vela_solid){0})) ||
              vela_fail_memory(error);
    for (int i = 0; ok && i < VELA_COLLISION_WATCHES; i++) {
        vela_query_desc desc = {{{watched[i], .changed = true}}, .ungrouped = true};
        self->changes[i] = vela_query_create(scene->graph, &desc, error);
        ok = self->changes[i];
    }
    for (size_t i = 0; ok && i < VELA_COUNT_OF(observed); i++)
        ok = vela_component_observe(scene->graph, observed[i], hear_of_removal, self, error);
    if (ok)
        return self;
    vela_collision_destroy(self);
    return NULL;
}

const vela_collision *vela_scene_collision(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    if (!scene->collision)
        scene->collision = create(scene, error);
    bool current = scene->collision && vela_scene_update(scene, jobs, error) &&
                   (update(scene->collision, jobs) || vela_fail_memory(error));
    return current ? scene->collision : NULL;
}

void vela_collision_destroy(vela_collision *collision)
{
    if (!collision)
        return;
    vela_allocator allocator = collision->allocator;
    const vela_component observed[] = OBSERVED(collision->scene->builtins);
    for (size_t i = 0; i < VELA_COUNT_OF(observed); i++)
        vela_component_unobserve(collision->scene->graph, observed[i], hear_of_removal, collision);
    for (int i = 0; i < VELA_COLLISION_WATCHES; i++)
        vela_query_destroy(collision->changes[i]);
    vela_shapes_free(&allocator, &collision->shapes);
    vela_placement_free(&allocator, &collision->placement);
    void *blocks[] = {
        collision->numbers.items, collision->stale_nodes,       collision->stale_subtrees,
        collision->solids.items,  collision->sensors,           collision->movers.items,
        collision->seekers.items, collision->found.items,       collision->order.items,
        collision->touches.items, collision->old_touches.items, collision};
    for (size_t i = 0; i < VELA_COUNT_OF(blocks); i++)
        vela_free(&allocator, blocks[i]);
}
