/* Bringing the nodes that one version of a prefab made up to the next.
 *
 * It is a three-way merge: what the game has changed since differs from the old version, and stays.
 * Nodes are known by their path of names, so spawning and cloning need keep no record of them. */
#include "base/hash.h"
#include "scene/scene.h"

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
} merging;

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

/* Any of the values may be NULL, for a node that lacks the component. */
static bool merge_component(vela_graph *graph, vela_node node, vela_component component,
                            const void *old, const void *next, vela_error *error)
{
    size_t size = vela_component_describe(graph, component)->size;
    if (same(old, next, size) || !same(old, vela_component_get(graph, node, component), size))
        return true;
    return next ? vela_component_set(graph, node, component, next, error) != NULL
                : vela_component_remove(graph, node, component, error);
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
    const vela_affine *shear = vela_component_get(scene->graph, node, scene->shears->id);
    return !same(shear, old_shear, sizeof *shear) ||
           vela_scene_set_shear(scene, vela_row_of(scene->graph, node), new_shear, error);
}

/* A material that the game has put on the node stays, if a mesh does. */
static bool merge_mesh(vela_scene *scene, vela_node node, vela_asset old, vela_asset next,
                       vela_error *error)
{
    const vela_mesh_instance *now = vela_component_get(scene->graph, node, scene->builtins.mesh);
    vela_asset material = now ? now->material : (vela_asset){0};
    return merge_component(scene->graph, node, scene->builtins.mesh,
                           old.id ? &(vela_mesh_instance){old, material} : NULL,
                           next.id ? &(vela_mesh_instance){next, material} : NULL, error);
}

static bool merge_node(merging *work, vela_node node, uint32_t from, uint32_t to, vela_error *error)
{
    vela_scene *scene = work->scene;
    const vela_prefab_node *old = &work->old->nodes[from], *next = &work->next->nodes[to];
    return merge_pose(work, node, from, to, error) &&
           merge_mesh(scene, node, old->mesh, next->mesh, error) &&
           merge_component(scene->graph, node, scene->builtins.camera, old->camera, next->camera,
                           error) &&
           merge_component(scene->graph, node, scene->builtins.light, old->light, next->light,
                           error);
}

static bool add_node(merging *work, vela_node parent, uint32_t position, vela_error *error)
{
    vela_scene *scene = work->scene;
    vela_vertex_desc desc = {name_at(work->next, position), parent};
    vela_node node = work->news[position].node = vela_vertex_add(scene->graph, &desc, error);
    return vela_node_set_transform(scene, node, &work->next->transforms[position]) &&
           vela_scene_furnish(scene, vela_row_of(scene->graph, node), &work->next->nodes[position],
                              error);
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
        if (node.id && !merge_node(work, node, (uint32_t)old, i, error))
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

static bool rebind_rig(const merging *work, vela_error *error)
{
    vela_scene *scene = work->scene;
    vela_node *nodes =
        vela_allocate(&scene->graph->allocator, work->next->node_count, sizeof *nodes);
    if (!nodes)
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < work->next->node_count; i++)
        nodes[i] = work->news[i].node;
    bool ok = vela_rig_furnish(scene, work->top, vela_node_prefab(scene, work->top), work->old,
                               work->next, nodes, error);
    vela_free(&scene->graph->allocator, nodes);
    return ok;
}

bool vela_scene_merge(vela_scene *scene, vela_node top, const vela_prefab *old,
                      const vela_prefab *next, vela_error *error)
{
    const vela_allocator *allocator = &scene->graph->allocator;
    merging work = {scene,
                    top,
                    old,
                    next,
                    vela_allocate(allocator, old->node_count, sizeof *work.olds),
                    vela_allocate(allocator, next->node_count, sizeof *work.news)};
    bool ok = (work.olds && work.news &&
               vela_hash_index_reserve(allocator, &work.firsts, old->node_count)) ||
              vela_fail_memory(error);
    if (ok) {
        vela_rig_rest(scene, top);
        index_old_nodes(&work);
        find_spawned_nodes(&work);
        ok = apply_new_nodes(&work, error) && remove_old_nodes(&work, error) &&
             rebind_rig(&work, error);
    }
    vela_hash_index_free(allocator, &work.firsts);
    vela_free(allocator, work.news);
    vela_free(allocator, work.olds);
    return ok;
}
