/* Scenes as prefabs. Skins and clips count nodes as their prefab does, so each scene has its own.
 */
#include "assets/import/gltf/gltf.h"

#include <stdio.h>

typedef struct scene {
    vela_gltf *gltf;
    const vela_json *json; /* NULL for the one that stands in when the file has none. */
    const char *name;
    uint32_t number; /* One for the file's own prefab. */
    vela_gltf_node **order;
    uint32_t placed; /* Nodes in `order`. */
    uint32_t shown;  /* The first of them; the rest are there only to be joints. */
    size_t size;     /* Nodes of the prefab, instances included. */
} scene;

static void place_tree(scene *build, vela_gltf_node *root, bool shown)
{
    for (vela_gltf_node *node = root; node; node = vela_gltf_next_node(node)) {
        node->scene = build->number;
        node->position = (uint32_t)build->size; /* If this overflows, the budget refuses. */
        build->size += 1 + (shown ? (size_t)node->instance_count : 0);
        build->order[build->placed++] = node;
    }
}

static void place_roots(scene *build)
{
    vela_gltf *gltf = build->gltf;
    for (uint32_t i = 0; !build->json && i < gltf->nodes.count; i++)
        if (!gltf->nodes.items[i].parent)
            place_tree(build, &gltf->nodes.items[i], true);
    vela_gltf_list roots = vela_gltf_array(gltf, build->json, "nodes", VELA_JSON_NUMBER);
    for (uint32_t i = 0; i < roots.count; i++) {
        uint32_t index = vela_gltf_as_index(gltf, &roots.items[i], gltf->nodes.count);
        vela_gltf_node *root = index == VELA_GLTF_NONE ? NULL : &gltf->nodes.items[index];
        if (root && root->parent)
            (void)vela_gltf_fail(gltf, &roots.items[i],
                                 "node %u is a child of node %td, not a root", index,
                                 root->parent - gltf->nodes.items);
        else if (root && root->scene == build->number)
            (void)vela_gltf_fail(gltf, &roots.items[i], "node %u is listed twice", index);
        else if (root)
            place_tree(build, root, true);
    }
    build->shown = build->placed;
}

/* "NAME@SCENE" in any scene but the file's own. */
static const char *name_in_scene(scene *build, const char *name)
{
    if (build->number == 1)
        return name;
    const char *own = name && name[0] ? name : "unnamed";
    const char *of = build->name && build->name[0] ? build->name : "unnamed";
    size_t size = strlen(own) + strlen(of) + 2;
    char *joined = vela_gltf_scratch(build->gltf, build->json, size, 1);
    if (joined)
        snprintf(joined, size, "%s@%s", own, of);
    return joined;
}

/* Exporters do leave a skeleton out of the scene, against the rules; it is brought along. */
static void add_skin(scene *build, vela_gltf_skin *skin)
{
    vela_gltf *gltf = build->gltf;
    vela_skin content = skin->content;
    uint32_t *joints = vela_gltf_allocate(gltf, skin->json, content.joint_count, sizeof *joints);
    if (!joints || !vela_gltf_spend(gltf, skin->json, content.joint_count, sizeof(vela_affine)))
        return;
    for (uint32_t i = 0; i < content.joint_count; i++) {
        vela_gltf_node *joint = &gltf->nodes.items[content.joints[i]], *root = joint;
        if (joint->scene != build->number) {
            while (root->parent)
                root = root->parent;
            place_tree(build, root, false);
        }
        joints[i] = joint->position;
    }
    content.joints = joints;
    skin->scene = build->number;
    skin->asset = vela_gltf_add(gltf, skin->json, VELA_ASSET_SKIN, name_in_scene(build, skin->name),
                                &content, sizeof content);
}

static void fill_nodes(scene *build, vela_prefab *prefab)
{
    vela_gltf *gltf = build->gltf;
    int32_t *parents = vela_gltf_allocate(gltf, build->json, build->size, sizeof *parents);
    const char **names = vela_gltf_allocate(gltf, build->json, build->size, sizeof *names);
    vela_transform *transforms =
        vela_gltf_allocate(gltf, build->json, build->size, sizeof *transforms);
    vela_prefab_node *nodes = vela_gltf_allocate(gltf, build->json, build->size, sizeof *nodes);
    if (!parents || !names || !transforms || !nodes)
        return;
    *prefab = (vela_prefab){(uint32_t)build->size, parents, names, transforms, nodes};
    for (uint32_t i = 0; i < build->placed; i++) {
        const vela_gltf_node *node = build->order[i];
        uint32_t at = node->position;
        parents[at] = node->parent ? (int32_t)node->parent->position : -1;
        names[at] = node->name;
        transforms[at] = node->transform;
        nodes[at] = (vela_prefab_node){.shear = node->content.shear};
        if (i >= build->shown)
            continue;
        /* Instances are the node's first children, and draw its mesh in its place. */
        vela_prefab_node drawn = {node->content.mesh, .weights = node->content.weights,
                                  .weight_count = node->content.weight_count};
        drawn.skin = node->skin ? node->skin->asset : (vela_asset){0};
        for (uint32_t copy = 0; copy < node->instance_count; copy++) {
            parents[at + 1 + copy] = (int32_t)at;
            names[at + 1 + copy] = NULL;
            transforms[at + 1 + copy] = node->instances[copy];
            nodes[at + 1 + copy] = drawn;
        }
        if (!node->instance_count)
            nodes[at] = drawn;
        nodes[at].shear = node->content.shear;
        nodes[at].camera = node->content.camera;
        nodes[at].light = node->content.light;
    }
}

/* The nodes of the prefab that a track drives: `count` of them, from the one returned. */
static uint32_t driven_nodes(const scene *build, const vela_prefab *prefab, const vela_track *track,
                             uint32_t *count)
{
    const vela_gltf_node *node = &build->gltf->nodes.items[track->node];
    *count = node->scene == build->number;
    if (!*count || track->target != VELA_TRACK_WEIGHTS || prefab->nodes[node->position].mesh.id)
        return node->position;
    bool shown =
        build->shown == build->placed || node->position < build->order[build->shown]->position;
    *count = shown ? node->instance_count : 0;
    return node->position + 1;
}

/* The file's own prefab has every clip, and the others those that move something in them. */
static vela_asset add_clip(scene *build, const vela_prefab *prefab,
                           const vela_gltf_animation *animation)
{
    vela_gltf *gltf = build->gltf;
    const vela_track *all = animation->content.tracks;
    size_t total = 0;
    for (uint32_t i = 0, count; i < animation->content.track_count; i++) {
        driven_nodes(build, prefab, &all[i], &count);
        total += count;
        /* Tracks may share their keys, but each is checked. */
        vela_gltf_spend(gltf, animation->json, 1 + (size_t)count * all[i].key_count,
                        all[i].width * sizeof(float));
    }
    vela_track *tracks = vela_gltf_allocate(gltf, animation->json, total, sizeof *tracks);
    if (!tracks || (!total && build->number > 1))
        return (vela_asset){0};
    vela_clip clip = {animation->content.duration, 0, tracks};
    for (uint32_t i = 0, count; i < animation->content.track_count; i++) {
        for (uint32_t node = driven_nodes(build, prefab, &all[i], &count); count--; node++) {
            tracks[clip.track_count] = all[i];
            tracks[clip.track_count++].node = node;
        }
    }
    return vela_gltf_add(gltf, animation->json, VELA_ASSET_CLIP,
                         name_in_scene(build, animation->name), &clip, sizeof clip);
}

static vela_prefab build_prefab(scene *build)
{
    vela_gltf *gltf = build->gltf;
    vela_prefab prefab = {0};
    place_roots(build);
    for (uint32_t i = 0; i < build->shown && !gltf->failed; i++)
        if (build->order[i]->skin && build->order[i]->skin->scene != build->number)
            add_skin(build, build->order[i]->skin);
    fill_nodes(build, &prefab);
    vela_gltf_read_extras(gltf, build->order, build->shown, &prefab);
    vela_asset *clips =
        vela_gltf_allocate(gltf, build->json, gltf->animations.count, sizeof *clips);
    for (uint32_t i = 0; clips && prefab.nodes && i < gltf->animations.count && !gltf->failed;
         i++) {
        clips[prefab.clip_count] = add_clip(build, &prefab, &gltf->animations.items[i]);
        prefab.clip_count += clips[prefab.clip_count].id != 0;
    }
    prefab.clips = clips;
    return prefab;
}

vela_prefab *vela_gltf_read_scenes(vela_gltf *gltf)
{
    vela_gltf_list list = vela_gltf_array(gltf, gltf->root, "scenes", VELA_JSON_OBJECT);
    /* Files without scenes often have "scene": 0 all the same. */
    uint32_t chosen = vela_gltf_index(gltf, gltf->root, "scene", VELA_MAX(list.count, 1));
    const vela_json *own = list.count ? &list.items[chosen == VELA_GLTF_NONE ? 0 : chosen] : NULL;
    vela_gltf_node **order = vela_gltf_scratch(gltf, NULL, gltf->nodes.count, sizeof *order);
    vela_prefab *result = vela_gltf_allocate(gltf, NULL, 1, sizeof *result);
    if (!order || !result)
        return NULL;
    *result = build_prefab(&(scene){gltf, own, NULL, 1, order});
    for (uint32_t i = 0; i < list.count && !gltf->failed; i++) {
        const vela_json *json = &list.items[i];
        if (json == own)
            continue;
        scene build = {gltf, json, vela_gltf_name(gltf, json), i + 2, order};
        vela_prefab prefab = build_prefab(&build);
        vela_gltf_add(gltf, json, VELA_ASSET_PREFAB, build.name, &prefab, sizeof prefab);
    }
    return result;
}
