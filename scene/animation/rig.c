/* Registers animation's components, and binds clips and skins to nodes. */
#include "scene/scene.h"

/* The values of rigs, skins and weights all start with the one array that they own. */
static void free_array(void *scene, void *value)
{
    vela_free(&((vela_scene *)scene)->graph->allocator, *(void **)value);
}

static bool duplicate(vela_scene *scene, void *pointer, size_t size)
{
    void **block = pointer;
    void *copy = *block ? vela_allocate(&scene->graph->allocator, size, 1) : NULL;
    if (copy)
        *block = memcpy(copy, *block, size);
    return copy || !*block;
}

static bool copy_rig(void *scene, void *to, const void *from)
{
    vela_rig *rig = memcpy(to, from, sizeof *rig);
    return duplicate(scene, &rig->bones, rig->count * sizeof *rig->bones);
}

static bool copy_skin(void *scene, void *to, const void *from)
{
    vela_node_skin *skin = memcpy(to, from, sizeof *skin);
    return duplicate(scene, &skin->joints, skin->count * sizeof *skin->joints);
}

static bool copy_weights(void *scene, void *to, const void *from)
{
    vela_morph_weights *weights = memcpy(to, from, sizeof *weights);
    return duplicate(scene, &weights->values, 2 * sizeof(float) * weights->count);
}

static bool copy_player(void *scene, void *to, const void *from)
{
    vela_player *player = memcpy(to, from, sizeof *player);
    return !player->request || duplicate(scene, &player->request,
                                         sizeof(vela_request) + strlen(player->request->name) + 1);
}

static void free_player(void *scene, void *value)
{
    free_array(scene, &((vela_player *)value)->request);
}

/* A node that was not cloned stays with the first rig, as two must not write to it. */
static void relink_rig(void *value, vela_vertex (*replace)(void *, vela_vertex), void *user)
{
    const vela_rig *rig = value;
    for (vela_bone *bone = rig->bones; bone < rig->bones + rig->count; bone++) {
        vela_node copy = replace(user, bone->node);
        bone->node = copy.id == bone->node.id ? (vela_node){0} : copy;
    }
}

static void relink_skin(void *value, vela_vertex (*replace)(void *, vela_vertex), void *user)
{
    const vela_node_skin *skin = value;
    for (uint32_t i = 0; i < skin->count; i++)
        skin->joints[i] = replace(user, skin->joints[i]);
}

static vela_store *add_store(vela_scene *scene, vela_component_desc desc, vela_field asset,
                             vela_error *error)
{
    desc.user = scene;
    desc.fields = &asset;
    desc.field_count = asset.name != NULL;
    return vela_store_of(&scene->graph->components,
                         vela_component_register(scene->graph, &desc, error));
}

bool vela_animation_start(vela_scene *scene, vela_error *error)
{
#define OWNING(name, type, free, duplicate)                                                        \
    (vela_component_desc){name, sizeof(type), .destroy = (free), .copy = (duplicate)}
#define ASSETS(type, member, count)                                                                \
    (vela_field)                                                                                   \
    {                                                                                              \
#member, VELA_FIELD_ASSET, offsetof(type, member), count                                   \
    }
    vela_animation_stores *stores = &scene->animation;
    if (!(stores->rigs = add_store(scene, OWNING("vela.rig", vela_rig, free_array, copy_rig),
                                   ASSETS(vela_rig, prefab, 1), error)) ||
        !(stores->players =
              add_store(scene, OWNING("vela.player", vela_player, free_player, copy_player),
                        ASSETS(vela_player, clips, VELA_MAX_PLAYING), error)) ||
        !(stores->skins =
              add_store(scene, OWNING(VELA_SKIN_COMPONENT, vela_node_skin, free_array, copy_skin),
                        ASSETS(vela_node_skin, skin, 1), error)) ||
        !(stores->weights = add_store(
              scene, OWNING(VELA_WEIGHTS_COMPONENT, vela_morph_weights, free_array, copy_weights),
              (vela_field){0}, error)))
        return false;
    stores->rigs->relink = relink_rig;
    stores->skins->relink = relink_skin;
    return true;
}

static bool bind(vela_scene *scene, vela_node holder, vela_asset prefab, const vela_node *nodes,
                 uint32_t count, vela_error *error)
{
    vela_bone *bones = vela_allocate(&scene->graph->allocator, count, sizeof *bones);
    if (!bones)
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < count; i++)
        bones[i] = (vela_bone){nodes[i], vela_node_transform(scene, nodes[i])};
    if (vela_component_set(scene->graph, holder, scene->animation.rigs->id,
                           &(vela_rig){bones, count, prefab}, error))
        return true;
    vela_free(&scene->graph->allocator, bones);
    return false;
}

bool vela_node_set_rig(vela_scene *scene, vela_node rig, const vela_node *nodes, uint32_t count,
                       vela_error *error)
{
    if (count && !nodes)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the rig lacks its array of nodes");
    for (uint32_t i = 0; i < count; i++)
        if (nodes[i].id && !vela_require_row(scene->graph, nodes[i], error))
            return vela_error_prefix(error, "node %u of the rig", i);
    return bind(scene, rig, (vela_asset){0}, nodes, count, error) &&
           vela_component_remove(scene->graph, rig, scene->animation.players->id, error);
}

/* Weights that the game has set stay through a reload, unless the model now gives its own. */
static bool furnish_node(vela_scene *scene, vela_node node, const vela_prefab_node *source,
                         const vela_prefab *prefab, const vela_node *nodes, vela_error *error)
{
    return (!source->skin.id ||
            vela_node_set_skin(scene, node, source->skin, nodes, prefab->node_count, error)) &&
           (!source->weights ||
            vela_node_set_weights(scene, node, source->weights, source->weight_count, error));
}

static bool has_skin(const vela_prefab *prefab, vela_asset skin)
{
    for (uint32_t i = 0; i < prefab->node_count; i++)
        if (prefab->nodes[i].skin.id == skin.id)
            return true;
    return false;
}

bool vela_rig_furnish(vela_scene *scene, vela_node top, vela_asset asset, const vela_prefab *old,
                      const vela_prefab *prefab, const vela_node *nodes, vela_error *error)
{
    vela_graph *graph = scene->graph;
    for (uint32_t i = 0; i < prefab->node_count; i++) {
        const vela_prefab_node *source = &prefab->nodes[i];
        const vela_node_skin *had =
            old ? vela_component_get(graph, nodes[i], scene->animation.skins->id) : NULL;
        if (had && !source->skin.id && has_skin(old, had->skin))
            vela_node_set_skin(scene, nodes[i], (vela_asset){0}, NULL, 0, NULL);
        if ((source->skin.id || source->weights) && nodes[i].id &&
            !furnish_node(scene, nodes[i], source, prefab, nodes, error))
            return false;
    }
    bool wanted =
        prefab->clip_count || (old && vela_component_get(graph, top, scene->animation.rigs->id));
    return !top.id || ((!wanted || bind(scene, top, asset, nodes, prefab->node_count, error)) &&
                       vela_player_rebind(scene, top, error));
}

bool vela_rig_spawn(vela_scene *scene, vela_node parent, vela_asset asset,
                    const vela_prefab *prefab, const vela_node *nodes, vela_error *error)
{
    bool own = vela_node_prefab(scene, parent).id == asset.id &&
               !vela_component_get(scene->graph, parent, scene->animation.rigs->id);
    return vela_rig_furnish(scene, own || !prefab->node_count ? parent : nodes[0], asset, NULL,
                            prefab, nodes, error);
}

void vela_rig_rest(vela_scene *scene, vela_node top)
{
    vela_graph *graph = scene->graph;
    const vela_rig *rig = vela_component_get(graph, top, scene->animation.rigs->id);
    if (!rig || !vela_component_get(graph, top, scene->animation.players->id))
        return;
    for (const vela_bone *bone = rig->bones; bone < rig->bones + rig->count; bone++)
        for (uint32_t target = 0; target < VELA_TRACK_TARGETS; target++)
            if (bone->driven >> target & 1)
                vela_bone_rest(scene, bone, target);
}
