/* Nodes made from a prefab, which get its nodes when it has loaded and follow its reloads. */
#include "assets/loading/use/client.h"
#include "scene/scene.h"

#include <vela/loading.h>

typedef struct instance {
    vela_asset prefab;
    uint64_t revision;  /* Of the version whose nodes it has, or zero. */
    vela_node stand_in; /* Draws the placeholder, while it has none. */
} instance;

/* The revision of one that was not made by vela_scene_instantiate, and has its nodes already. */
#define UNKNOWN_REVISION UINT64_MAX

static instance *instance_of(vela_scene *scene, vela_node node)
{
    return vela_component_edit(scene->graph, node, scene->instances->id);
}

/* The stand-in's mesh is the prefab itself, which shows the placeholder mesh for its state. */
static bool show_placeholder(vela_scene *scene, vela_node node, vela_error *error)
{
    instance had = *instance_of(scene, node);
    if (!vela_asset_shown(scene->assets, had.prefab, VELA_ASSET_MESH).content) {
        vela_node_destroy(scene, had.stand_in, NULL);
        return true;
    }
    if (vela_vertex_exists(scene->graph, had.stand_in))
        return true;
    vela_node stand_in =
        vela_vertex_add(scene->graph, &(vela_vertex_desc){"Placeholder", node}, error);
    instance_of(scene, node)->stand_in = stand_in;
    if (stand_in.id && vela_component_set(scene->graph, stand_in, scene->builtins.mesh,
                                          &(vela_mesh_instance){had.prefab}, error))
        return true;
    vela_node_destroy(scene, stand_in, NULL);
    return false;
}

static bool follow_prefab(vela_scene *scene, vela_node node, vela_error *error)
{
    instance had = *instance_of(scene, node);
    const vela_prefab *prefab = vela_asset_prefab(scene->assets, had.prefab);
    uint64_t revision = prefab ? vela_asset_revision(scene->assets, had.prefab) : 0;
    if (!prefab && had.revision == UNKNOWN_REVISION)
        return true;
    if (prefab && !had.revision) {
        if (!vela_scene_spawn(scene, had.prefab, node, error))
            return false;
        vela_node_destroy(scene, had.stand_in, NULL);
        *instance_of(scene, node) = (instance){had.prefab, revision};
    } else if (revision != had.revision) {
        /* First, as a merge that stopped half way must not add its nodes a second time. */
        instance_of(scene, node)->revision = revision;
        const vela_prefab *old = vela_assets_retired_prefab(scene->assets, had.revision);
        if (old && !vela_scene_merge(scene, node, old, prefab ? prefab : &(vela_prefab){0}, error))
            return false;
    }
    return prefab || show_placeholder(scene, node, error);
}

static bool follow_assets(void *user, vela_error *error)
{
    vela_scene *scene = user;
    const vela_store *instances = scene->instances;
    /* Backwards, so that none is missed if a merge removes one. */
    for (uint32_t at = instances->end; at-- > 1;)
        if (at < instances->end && !follow_prefab(scene, instances->owners[at], error))
            return vela_error_prefix(error, "cannot make the nodes of a prefab");
    return true;
}

bool vela_scene_instantiate(vela_scene *scene, vela_node node, vela_asset prefab, vela_error *error)
{
    if (!scene->assets || !vela_asset_can_be(scene->assets, prefab, VELA_ASSET_PREFAB))
        return vela_fail(error, VELA_ERROR_HANDLE,
                         "`prefab` is not a prefab of the scene's assets");
    return vela_component_set(scene->graph, node, scene->instances->id, &(instance){prefab},
                              error) &&
           follow_prefab(scene, node, error);
}

bool vela_scene_awaits_prefab(const vela_scene *scene, vela_node node)
{
    const instance *held = vela_component_get(scene->graph, node, scene->instances->id);
    return held && !held->revision;
}

void vela_scene_adopt(vela_scene *scene, vela_node node)
{
    instance *held = instance_of(scene, node);
    if (held && vela_asset_prefab(scene->assets, held->prefab))
        held->revision = vela_asset_revision(scene->assets, held->prefab);
}

vela_asset vela_node_prefab(const vela_scene *scene, vela_node node)
{
    const instance *held = vela_component_get(scene->graph, node, scene->instances->id);
    return held ? held->prefab : (vela_asset){0};
}

bool vela_scene_join_assets(vela_scene *scene, vela_error *error)
{
    static const vela_field fields[] = {
        {"prefab", VELA_FIELD_ASSET, offsetof(instance, prefab)},
        {"stand_in", VELA_FIELD_VERTEX, offsetof(instance, stand_in)},
    };
    vela_component_desc desc = {"vela.prefab", sizeof(instance),
                                .initial = &(instance){.revision = UNKNOWN_REVISION},
                                .fields = fields, .field_count = VELA_COUNT_OF(fields)};
    scene->instances = vela_store_of(&scene->graph->components,
                                     vela_component_register(scene->graph, &desc, error));
    vela_asset_client client = {scene->graph, follow_assets, scene};
    return scene->instances && (!scene->assets || vela_assets_attach(scene->assets, client, error));
}
