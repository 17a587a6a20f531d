/* Keeps the nodes below each terrain in step with the squares that are chosen. */
#include "render/terrain/terrain.h"

#include "base/containers/hash.h"
#include "render/effect/node_values.h"
#include "scene/scene.h"

/* A component of terrains. Its material is kept by the chunks that use it. */
typedef struct chunk_set {
    vela_quadtree tree;
    vela_asset material;
    vela_node root;
    uint64_t shape, source; /* Hashes of what its gaps, and all of it, were made from. */
} chunk_set;

typedef struct fitting {
    vela_scene *scene;
    vela_jobs *jobs;
    vela_terrain_drawing *drawing;
    vela_component values;
    chunk_set *set;
    bool changed;
    vela_error *error;
} fitting;

static void free_set(void *graph, void *value)
{
    vela_free(&((vela_graph *)graph)->allocator, ((chunk_set *)value)->tree.quadrants);
}

/* A clone starts afresh. */
static bool copy_set(void *graph, void *to, const void *from)
{
    (void)graph, (void)from;
    *(chunk_set *)to = (chunk_set){0};
    return true;
}

static void forget_children(const vela_quadtree *tree, vela_square square)
{
    for (uint32_t corner = 0; corner < 4 && square.tier > VELA_CHUNK_TIER; corner++) {
        vela_square child = vela_square_child(square, corner);
        if (vela_relief_has(tree->relief, child) && vela_quadtree_at(tree, child)->node.id) {
            vela_quadtree_at(tree, child)->node = (vela_node){0};
            vela_quadtree_at(tree, child)->fitted = false;
            forget_children(tree, child);
        }
    }
}

/* Those that a user has put there stay. */
static bool destroy_generated_children(vela_scene *scene, vela_node parent, vela_error *error)
{
    for (vela_node child = vela_vertex_first_child(scene->graph, parent), next; child.id;
         child = next) {
        next = vela_vertex_next_sibling(scene->graph, child);
        if (vela_component_get(scene->graph, child, scene->builtins.generated) &&
            !vela_node_destroy(scene, child, error))
            return false;
    }
    return true;
}

static bool make_chunk(const fitting *self, const vela_quadrant *quadrant, vela_square square)
{
    vela_scene *scene = self->scene;
    vela_box bounds = vela_relief_box(self->set->tree.relief, square);
    float step = (float)(1u << (square.tier - VELA_CHUNK_TIER));
    vela_node_values values = {
        1,
        {{"terrain_chunk", 4, {bounds.min.x, bounds.min.z, step, quadrant->seams}}},
        true,
        bounds};
    vela_mesh_instance look = {self->drawing->grids[quadrant->grain], self->set->material};
    forget_children(&self->set->tree, square);
    return destroy_generated_children(scene, quadrant->node, self->error) &&
           vela_component_set(scene->graph, quadrant->node, self->values, &values, self->error) &&
           vela_component_set(scene->graph, quadrant->node, scene->builtins.mesh, &look,
                              self->error);
}

static bool fit(fitting *self, vela_node parent, vela_square square)
{
    vela_scene *scene = self->scene;
    const vela_quadtree *tree = &self->set->tree;
    vela_quadrant *quadrant = vela_quadtree_at(tree, square);
    if (vela_vertex_parent(scene->graph, quadrant->node).id != parent.id) {
        vela_node_destroy(scene, quadrant->node, NULL);
        quadrant->fitted = false;
        quadrant->node = vela_node_create(scene, &(vela_node_desc){.parent = parent}, self->error);
        if (!quadrant->node.id)
            return false;
    }
    vela_grain grain = vela_quadtree_grain(tree, quadrant);
    bool is_split = grain == VELA_GRAIN_SPLIT;
    uint32_t seams = is_split ? 0 : vela_quadtree_seams(tree, square);
    if (!quadrant->fitted || grain != quadrant->grain || seams != quadrant->seams) {
        self->changed = true;
        quadrant->grain = (uint8_t)grain;
        quadrant->seams = (uint8_t)seams;
        quadrant->fitted = vela_component_set(scene->graph, quadrant->node,
                                              scene->builtins.generated, NULL, self->error) &&
                           (is_split ? vela_component_remove(scene->graph, quadrant->node,
                                                             scene->builtins.mesh, self->error)
                                     : make_chunk(self, quadrant, square));
        if (!quadrant->fitted)
            return false;
    }
    for (uint32_t corner = 0; is_split && corner < 4; corner++)
        if (vela_relief_has(tree->relief, vela_square_child(square, corner)) &&
            !fit(self, quadrant->node, vela_square_child(square, corner)))
            return false;
    return true;
}

static uint64_t hash_of_source(const vela_assets *assets, const vela_terrain *terrain)
{
    uint64_t facts[3 + VELA_TERRAIN_LAYERS] = {
        vela_hash_bytes(terrain, offsetof(vela_terrain, pixel_error)),
        vela_asset_revision(assets, terrain->heights),
        vela_asset_revision(assets, terrain->paint) != 0};
    for (int i = 0; i < VELA_TERRAIN_LAYERS; i++)
        facts[3 + i] = vela_asset_revision(assets, terrain->layers[i].material);
    return vela_hash_bytes(facts, sizeof facts);
}

/* Measuring reads the whole map for each tier, so it is not repeated for a change of materials. */
static bool renew_tree(const fitting *self, const vela_terrain *terrain)
{
    chunk_set *set = self->set;
    const vela_relief *relief = set->tree.relief;
    uint64_t shape =
        vela_hash_bytes((uint64_t[]){terrain->heights.id,
                                     vela_asset_revision(self->scene->assets, terrain->heights),
                                     vela_hash_bytes(&terrain->size, sizeof terrain->size)},
                        3 * sizeof(uint64_t));
    uint32_t count = relief ? relief->starts[relief->top + 1] - relief->starts[VELA_CHUNK_TIER] : 0;
    if (relief && set->shape == shape) {
        for (vela_quadrant *at = set->tree.quadrants; at < set->tree.quadrants + count; at++)
            *at = (vela_quadrant){.gaps = {at->gaps[0], at->gaps[1]}};
        *set = (chunk_set){set->tree, .shape = shape};
        return true;
    }
    free_set(self->scene->graph, set);
    *set = (chunk_set){.tree.relief = relief};
    if (!relief)
        return true;
    set->tree.quadrants =
        vela_allocate_zeroed(&self->scene->graph->allocator, count, sizeof *set->tree.quadrants);
    if (!set->tree.quadrants)
        return vela_fail_memory(self->error);
    vela_quadtree_measure(&set->tree, vela_terrain_placement(terrain, relief).scale, self->jobs);
    set->shape = shape;
    return true;
}

static bool start_afresh(const fitting *self, vela_node node, const vela_terrain *terrain)
{
    vela_scene *scene = self->scene;
    chunk_set *set = self->set;
    if (!destroy_generated_children(scene, node, self->error) || !renew_tree(self, terrain))
        return false;
    if (!set->tree.relief)
        return true;

    set->material = vela_terrain_make_material(scene->assets, terrain, self->error);
    vela_asset_release(scene->assets, set->material, NULL);
    set->source = set->material.id ? hash_of_source(scene->assets, terrain) : 0;
    return set->material.id;
}

static bool prepare_chunks(fitting *self)
{
    vela_asset *grids = self->drawing->grids;
    for (vela_grain grain = 0; grain < VELA_GRIDS; grain++)
        if (!grids[grain].id &&
            !(grids[grain] = vela_terrain_make_grid(self->scene->assets, grain, self->error)).id)
            return false;
    return (self->values = vela_node_values_component(self->scene, self->error)).id;
}

static bool fit_terrain(fitting *self, vela_node node, const vela_shots *shots)
{
    vela_scene *scene = self->scene;
    chunk_set *set = self->set;
    const vela_terrain *held = vela_component_get(scene->graph, node, scene->builtins.terrain);
    const vela_terrain terrain = held ? *held : (vela_terrain){0};
    const vela_relief *relief = set->tree.relief = vela_terrain_relief(scene, held);
    bool current = relief ? set->source == hash_of_source(scene->assets, &terrain) &&
                                vela_asset_material(scene->assets, set->material)
                          : !set->tree.quadrants;
    self->changed |= !current;
    if (!current && !start_afresh(self, node, &terrain))
        return false;
    uint32_t layers = vela_node_visible_layers(scene, node);
    if (!relief || !layers)
        return true;
    if (!prepare_chunks(self))
        return false;

    vela_affine world = vela_terrain_world(scene, node, &terrain, relief);
    vela_affine own = vela_node_world(scene, node);
    vela_quadtree_choose(&set->tree, &world, terrain.size.y * vela_affine_largest_scale(&own),
                         shots, layers, terrain.pixel_error);
    vela_square top = {relief->top};
    bool fitted = fit(self, node, top);
    vela_node root = vela_quadtree_at(&set->tree, top)->node;
    if (root.id != set->root.id) {
        vela_transform placement = vela_terrain_placement(&terrain, relief);
        vela_node_set_transform(scene, set->root = root, &placement);
    }
    return fitted;
}

/* Each step changes the graph, so it begins the query again. Terrains are few. */
static vela_node nth_match(vela_query *query, uint32_t position)
{
    for (vela_run run = vela_query_begin(query); vela_run_next(&run); position -= run.count)
        if (position < run.count)
            return run.vertices[position];
    return (vela_node){0};
}

bool vela_terrain_drawing_update(vela_terrain_drawing *drawing, vela_scene *scene,
                                 const vela_shots *shots, vela_jobs *jobs, vela_error *error)
{
    for (vela_node node; (node = nth_match(drawing->new_terrains, 0)).id;)
        if (!vela_component_set(scene->graph, node, drawing->chunks, NULL, error))
            return false;
    fitting self = {scene, jobs, drawing, .error = error};
    vela_node node;
    for (uint32_t i = 0; (node = nth_match(drawing->chunked, i)).id; i++) {
        self.set = vela_component_edit(scene->graph, node, drawing->chunks);
        if (!fit_terrain(&self, node, shots))
            return false;
    }
    return !self.changed || vela_scene_update(scene, jobs, error);
}

bool vela_terrain_drawing_start(vela_terrain_drawing *drawing, vela_scene *scene, vela_error *error)
{
    vela_graph *graph = scene->graph;
    vela_component_desc desc = {"vela.terrain_chunks", sizeof(chunk_set), .destroy = free_set,
                                .copy = copy_set, .user = graph};
    drawing->assets = scene->assets;
    drawing->chunks = vela_component_find(graph, desc.name);
    if (!drawing->chunks.id && !(drawing->chunks = vela_component_register(graph, &desc, error)).id)
        return false;
    vela_query_desc without = {{{scene->builtins.terrain}, {drawing->chunks, VELA_WITHOUT}},
                               .ungrouped = true};
    vela_query_desc with = {{{drawing->chunks}}, .ungrouped = true};
    return (drawing->new_terrains = vela_query_create(graph, &without, error)) &&
           (drawing->chunked = vela_query_create(graph, &with, error));
}

void vela_terrain_drawing_free(vela_terrain_drawing *drawing)
{
    vela_query_destroy(drawing->new_terrains);
    vela_query_destroy(drawing->chunked);
    for (vela_grain grain = 0; grain < VELA_GRIDS && drawing->grids[grain].id; grain++)
        vela_asset_release(drawing->assets, drawing->grids[grain], NULL);
}
