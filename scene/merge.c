/* Bringing the nodes that one version of a prefab made up to the next.
 *
 * It is a three-way merge: what the game has changed since differs from the old version, and stays.
 * Nodes are known by their path of names, so spawning and cloning need keep no record of them. */
#include "base/containers/hash.h"
#include "scene/prefab/values.h"

typedef struct old_node {
    vela_node node;    /* Null if the game has destroyed, moved or renamed it. */
    int32_t namesake;  /* The next sibling of the same name, or -1. */
    int32_t unclaimed; /* For the first of a name: the next to hand out, or -1. */
    bool survives;
} old_node;

typedef struct new_node {
    vela_node node;
    int32_t old; /* Its position in the old version, or NO_MATCH. */
} new_node;

enum {
    NO_MATCH = -2 /* As a parent, -1 is the top. */
};

typedef struct merging {
    vela_scene *scene;
    vela_node top;
    const vela_prefab *old, *next;
    old_node *olds;
    new_node *news;
    vela_hash_index firsts; /* From a parent and a name to one more than the first such node. */
    vela_arena memory, scratch;
} merging;

typedef struct version {
    const vela_prefab *prefab;
    vela_node_properties properties;
    vela_node *nodes;
} version;

static const char *name_at(const vela_prefab *prefab, uint32_t position)
{
    return prefab->names[position] ? prefab->names[position] : "";
}

static uint32_t hash_place(int32_t parent, const char *name)
{
    return vela_hash_integer(vela_hash_bytes(name, strlen(name)) + (uint64_t)parent);
}

static old_node *find_first(const merging *work, int32_t parent, const char *name)
{
    vela_hash_probe probe = vela_hash_index_probe(&work->firsts, hash_place(parent, name));
    for (uint32_t after; (after = vela_hash_index_next(&work->firsts, &probe));)
        if (work->old->parents[after - 1] == parent &&
            strcmp(name_at(work->old, after - 1), name) == 0)
            return &work->olds[after - 1];
    return NULL;
}

static void index_old_nodes(merging *work)
{
    for (int32_t i = 0; i < (int32_t)work->old->node_count; i++) {
        const char *name = name_at(work->old, (uint32_t)i);
        old_node *first = find_first(work, work->old->parents[i], name);
        work->olds[i] = (old_node){.namesake = -1, .unclaimed = i};
        if (!first) {
            vela_hash_index_insert(&work->firsts, hash_place(work->old->parents[i], name),
                                   (uint32_t)i + 1);
            continue;
        }
        /* Until claiming starts, `unclaimed` is the end of the chain. */
        work->olds[first->unclaimed].namesake = i;
        first->unclaimed = i;
    }
}

static void start_claiming(merging *work)
{
    for (int32_t i = 0; i < (int32_t)work->old->node_count; i++)
        work->olds[i].unclaimed = i;
}

/* Siblings of one name are handed out in order. */
static int32_t claim(merging *work, int32_t parent, const char *name)
{
    old_node *first = find_first(work, parent, name);
    if (!first || first->unclaimed < 0)
        return NO_MATCH;
    int32_t position = first->unclaimed;
    first->unclaimed = work->olds[position].namesake;
    return position;
}

static void find_spawned_nodes(merging *work)
{
    const vela_graph *graph = work->scene->graph;
    start_claiming(work);
    for (int32_t i = -1; i < (int32_t)work->old->node_count; i++) {
        vela_node parent = i < 0 ? work->top : work->olds[i].node;
        for (vela_node child = parent.id ? vela_vertex_first_child(graph, parent) : parent;
             child.id; child = vela_vertex_next_sibling(graph, child)) {
            int32_t position = claim(work, i, vela_vertex_name(graph, child));
            if (position != NO_MATCH)
                work->olds[position].node = child;
        }
    }
}

static bool same(const void *a, const void *b, size_t size)
{
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

static void merge_value(void *value, const void *old, const void *next, size_t size)
{
    if (same(value, old, size))
        memcpy(value, next, size);
}

/* Returns `remainder` if the node is sheared, and otherwise NULL. */
static const vela_affine *pose_at(const vela_prefab *prefab, uint32_t position,
                                  vela_transform *transform, vela_affine *remainder)
{
    const vela_affine *shear = prefab->nodes[position].shear;
    *transform = prefab->transforms[position];
    return shear && vela_split_shear(shear, transform, remainder) ? remainder : NULL;
}

static bool merge_pose(merging *work, vela_node node, uint32_t from, uint32_t to, vela_error *error)
{
    vela_scene *scene = work->scene;
    vela_transform old, next, now = vela_node_transform(scene, node);
    vela_affine remainders[2];
    const vela_affine *old_shear = pose_at(work->old, from, &old, &remainders[0]);
    const vela_affine *new_shear = pose_at(work->next, to, &next, &remainders[1]);
    merge_value(&now.position, &old.position, &next.position, sizeof now.position);
    merge_value(&now.rotation, &old.rotation, &next.rotation, sizeof now.rotation);
    merge_value(&now.scale, &old.scale, &next.scale, sizeof now.scale);
    vela_node_set_transform(scene, node, &now);
    bool ignores_parent = work->next->nodes[to].ignores_parent;
    if (work->old->nodes[from].ignores_parent != ignores_parent)
        vela_node_ignore_parent(scene, node, ignores_parent, NULL);
    const vela_affine *shear = vela_component_get(scene->graph, node, scene->shears->id);
    return !same(shear, old_shear, sizeof *shear) ||
           vela_scene_set_shear(scene, vela_row_of(scene->graph, node), new_shear, error);
}

static bool make_state(merging *work, const version *of, uint32_t position, vela_node blamed,
                       vela_node_state *state)
{
    const size_t *starts = of->properties.starts + position;
    vela_state_source source = {&of->prefab->nodes[position], of->properties.items + starts[0],
                                starts[1] - starts[0], of->nodes, blamed};
    return vela_state_make(work->scene, &work->scratch, &source, state);
}

/* Once all nodes are there, as a value may link to any of them. */
static bool merge_components(merging *work, const version *old, const version *next,
                             vela_error *error)
{
    for (uint32_t i = 0; i < work->next->node_count; i++) {
        new_node now = work->news[i];
        vela_node_state had = {0}, has;
        if (!now.node.id)
            continue;
        vela_arena_reset(&work->scratch);
        if (!make_state(work, next, i, now.node, &has) ||
            (now.old != NO_MATCH &&
             !make_state(work, old, (uint32_t)now.old, (vela_node){0}, &had)))
            return vela_fail_memory(error);
        if (!vela_state_merge(work->scene, now.node, &had, &has, error))
            return false;
    }
    return true;
}

static bool add_node(merging *work, vela_node parent, uint32_t position, vela_error *error)
{
    vela_scene *scene = work->scene;
    const vela_prefab_node *source = &work->next->nodes[position];
    vela_vertex_desc desc = {name_at(work->next, position), parent};
    vela_node node = work->news[position].node = vela_vertex_add(scene->graph, &desc, error);
    return vela_node_set_transform(scene, node, &work->next->transforms[position]) &&
           (!source->shear || vela_node_set_matrix(scene, node, source->shear, error)) &&
           vela_node_ignore_parent(scene, node, source->ignores_parent, error);
}

static bool apply_new_nodes(merging *work, vela_error *error)
{
    start_claiming(work);
    for (uint32_t i = 0; i < work->next->node_count; i++) {
        int32_t above = work->next->parents[i];
        new_node parent = above < 0 ? (new_node){work->top, -1} : work->news[above];
        int32_t old = claim(work, parent.old, name_at(work->next, i));
        work->news[i] = (new_node){.old = old};
        if (old == NO_MATCH) {
            if (parent.node.id && !add_node(work, parent.node, i, error))
                return false;
            continue;
        }
        work->olds[old].survives = true;
        vela_node node = work->news[i].node = work->olds[old].node;
        if (node.id && !merge_pose(work, node, (uint32_t)old, i, error))
            return false;
    }
    return true;
}

/* From the leaves up, so that any children which a node still has are the game's. */
static bool remove_old_nodes(merging *work, vela_error *error)
{
    vela_scene *scene = work->scene;
    for (uint32_t i = work->old->node_count; i--;) {
        vela_node node = work->olds[i].node;
        if (!node.id || work->olds[i].survives)
            continue;
        vela_node parent = vela_vertex_parent(scene->graph, node);
        for (vela_node child; (child = vela_vertex_first_child(scene->graph, node)).id;)
            if (!vela_node_set_parent(scene, child, parent, VELA_KEEP_WORLD, NULL) &&
                !vela_node_set_parent(scene, child, parent, VELA_KEEP_LOCAL, error))
                return false;
        vela_node_destroy(scene, node, NULL);
    }
    return true;
}

static bool start_version(merging *work, version *of)
{
    of->nodes = vela_arena_allocate(&work->memory, of->prefab->node_count, sizeof *of->nodes);
    return of->nodes && vela_properties_by_node(&work->memory, of->prefab, &of->properties);
}

static bool merge(merging *work, version *old, version *next, vela_error *error)
{
    vela_scene *scene = work->scene;
    vela_rig_rest(scene, work->top);
    index_old_nodes(work);
    find_spawned_nodes(work);
    for (uint32_t i = 0; i < work->old->node_count; i++)
        old->nodes[i] = work->olds[i].node;
    for (uint32_t i = 0; i < work->old->model_count; i++)
        vela_rig_rest(scene, old->nodes[work->old->models[i].top]);
    if (!apply_new_nodes(work, error))
        return false;
    for (uint32_t i = 0; i < work->next->node_count; i++)
        next->nodes[i] = work->news[i].node;
    return merge_components(work, old, next, error) && remove_old_nodes(work, error) &&
           vela_rig_furnish(scene, work->top, vela_node_prefab(scene, work->top), work->old,
                            work->next, next->nodes, error) &&
           vela_scene_furnish_models(scene, work->next, next->nodes, true, error);
}

bool vela_scene_merge(vela_scene *scene, vela_node top, const vela_prefab *old,
                      const vela_prefab *next, vela_error *error)
{
    const vela_allocator *allocator = &scene->graph->allocator;
    merging work = {scene, top, old, next, .memory = {*allocator}, .scratch = {*allocator}};
    work.olds = vela_arena_allocate(&work.memory, old->node_count, sizeof *work.olds);
    work.news = vela_arena_allocate(&work.memory, next->node_count, sizeof *work.news);
    version before = {old}, after = {next};
    bool ok = work.olds && work.news && start_version(&work, &before) &&
                      start_version(&work, &after) &&
                      vela_hash_index_reserve(allocator, &work.firsts, old->node_count)
                  ? merge(&work, &before, &after, error)
                  : vela_fail_memory(error);
    vela_hash_index_free(allocator, &work.firsts);
    vela_arena_free(&work.scratch);
    vela_arena_free(&work.memory);
    return ok;
}
