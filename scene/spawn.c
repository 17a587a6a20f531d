/* Making a prefab's nodes. They become consecutive rows, so their transforms are one copy. */
#include "graph/stencil.h"
#include "scene/prefab/values.h"

enum {
    MOULDS = 256,
    LARGEST_MOULD = 1 << 16, /* Nodes. Anything larger is a level, and not worth the memory. */
};

/* What a prefab's second spawn leaves for the later ones. */
typedef struct vela_mould {
    uint64_t revision; /* Of the prefab that was last spawned, among those that share this place. */
    vela_stencil stencil;
    vela_mesh_instance
        *meshes; /* Of the nodes that have nothing else. One block with `positions`. */
    /* Of those nodes, from the start; and of the nodes that have more, from the end. */
    uint32_t *positions;
    uint32_t mesh_count, other_count;
    bool is_rigged;
} mould;

static bool furnish(vela_scene *scene, uint32_t row, const vela_prefab_node *source,
                    vela_error *error)
{
    vela_graph *graph = scene->graph;
    vela_node node = graph->vertices[row];
    vela_affine remainder;
    if (source->shear &&
        vela_split_shear(source->shear, vela_scene_transform_at(scene, row), &remainder) &&
        !vela_scene_set_shear(scene, row, &remainder, error))
        return false;
    return (!source->ignores_parent || vela_node_ignore_parent(scene, node, true, error)) &&
           (!source->mesh.id || vela_component_set(graph, node, scene->builtins.mesh,
                                                   &(vela_mesh_instance){source->mesh}, error)) &&
           (!source->camera ||
            vela_component_set(graph, node, scene->builtins.camera, source->camera, error)) &&
           (!source->light ||
            vela_component_set(graph, node, scene->builtins.light, source->light, error));
}

static void empty_mould(vela_scene *scene, mould *old)
{
    vela_stencil_free(scene->graph, &old->stencil);
    vela_free(&scene->graph->allocator, old->meshes);
    *old = (mould){0};
}

void vela_scene_free_moulds(vela_scene *scene)
{
    for (uint32_t i = 0; scene->moulds && i < MOULDS; i++)
        empty_mould(scene, &scene->moulds[i]);
    vela_free(&scene->graph->allocator, scene->moulds);
}

static bool make_mould(vela_scene *scene, const vela_prefab *prefab, uint32_t first, mould *made)
{
    uint32_t count = prefab->node_count;
    uint64_t revision = made->revision;
    empty_mould(scene, made);
    made->revision = revision;
    if (!(made->meshes = vela_allocate(&scene->graph->allocator, count,
                                       sizeof *made->meshes + sizeof *made->positions)))
        return false;
    made->positions = (uint32_t *)(made->meshes + count);
    made->is_rigged = prefab->clip_count;
    for (uint32_t i = 0; i < count; i++) {
        const vela_prefab_node *node = &prefab->nodes[i];
        made->is_rigged |= node->skin.id || node->weights;
        if (node->shear || node->ignores_parent || node->camera || node->light) {
            made->positions[count - ++made->other_count] = i;
        } else if (node->mesh.id) {
            made->positions[made->mesh_count] = i;
            made->meshes[made->mesh_count++] = (vela_mesh_instance){node->mesh};
        }
    }
    return vela_stencil_cut(scene->graph, first, &made->stencil);
}

static bool furnish_all(vela_scene *scene, const vela_prefab *prefab, const mould *from,
                        uint32_t first, vela_error *error)
{
    vela_graph *graph = scene->graph;
    uint32_t count = prefab->node_count;
    if (from &&
        !vela_store_insert_rows(graph, vela_store_of(&graph->components, scene->builtins.mesh),
                                first, from->positions, from->meshes, from->mesh_count))
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < (from ? from->other_count : count); i++) {
        uint32_t position = from ? from->positions[count - 1 - i] : i;
        if (!furnish(scene, first + position, &prefab->nodes[position], error))
            return false;
    }
    return true;
}

/* `from` may be NULL, or a mould that has yet to be made. */
static bool copy(vela_scene *scene, vela_asset asset, const vela_prefab *prefab, mould *from,
                 vela_node parent, vela_error *error)
{
    vela_graph *graph = scene->graph;
    uint32_t first = graph->row_count, count = prefab->node_count;
    bool is_ready = from && from->stencil.vertices;
    const vela_node *nodes =
        is_ready ? vela_stencil_add(graph, &from->stencil, parent, scene->transforms, error)
                 : vela_vertices_add(
                       graph, &(vela_vertices_desc){count, parent, prefab->parents, prefab->names},
                       error);
    if (!nodes)
        return false;
    if (count)
        memcpy(vela_scene_transform_at(scene, first), prefab->transforms,
               count * sizeof *prefab->transforms);
    if ((!from || is_ready || make_mould(scene, prefab, first, from) || vela_fail_memory(error)) &&
        furnish_all(scene, prefab, from, first, error) &&
        (!prefab->column_count || vela_scene_give_columns(scene, prefab, nodes, error)) &&
        (!prefab->model_count || vela_scene_furnish_models(scene, prefab, nodes, false, error)) &&
        ((from && !from->is_rigged && !vela_node_prefab(scene, parent).id) ||
         vela_rig_spawn(scene, parent, asset, prefab, nodes, error)))
        return true;
    vela_graph_truncate(graph, first);
    return false;
}

bool vela_scene_copy_prefab(vela_scene *scene, const vela_prefab *prefab, vela_node parent,
                            vela_error *error)
{
    return copy(scene, (vela_asset){0}, prefab, NULL, parent, error);
}

bool vela_scene_spawn(vela_scene *scene, vela_asset prefab, vela_node parent, vela_error *error)
{
    const vela_prefab *source = scene->assets ? vela_asset_prefab(scene->assets, prefab) : NULL;
    if (!source)
        return vela_fail(error, VELA_ERROR_HANDLE,
                         "`prefab` is not a loaded prefab of the scene's assets");
    if (!scene->moulds &&
        !(scene->moulds = vela_allocate_zeroed(&scene->graph->allocator, MOULDS, sizeof(mould))))
        return vela_fail_memory(error);
    mould *own = &scene->moulds[vela_hash_integer(prefab.id) % MOULDS];
    uint64_t revision = vela_asset_revision(scene->assets, prefab);
    bool is_repeat = own->revision == revision && source->node_count <= LARGEST_MOULD;
    if (own->revision != revision)
        empty_mould(scene, own);
    own->revision = revision;
    return copy(scene, prefab, source, is_repeat ? own : NULL, parent, error);
}
