/* Inside animation: the components that bind a prefab's clips and skins to the nodes it made. */
#ifndef VELA_SCENE_ANIMATION_RIG_H
#define VELA_SCENE_ANIMATION_RIG_H

#include <vela/animation.h>

#include "scene/animation/deform.h"

enum {
    VELA_TRACK_TARGETS = VELA_TRACK_WEIGHTS + 1
};

typedef struct vela_bone {
    vela_node node;
    vela_transform rest;
    float blended[VELA_TRACK_TARGETS]; /* The weight written so far. Zero between frames. */
    uint8_t driven;                    /* A bit for each target that a track has ever moved. */
} vela_bone;

typedef struct vela_rig {
    vela_bone *bones; /* Owned. By position in the prefab. */
    uint32_t count;
    vela_asset prefab; /* Null if it was made by hand. */
} vela_rig;

typedef struct vela_layer {
    double time; /* A float would stop advancing hours into a long clip. */
    float speed, weight, goal;
    float rate; /* Of the weight towards its goal, each second. */
    bool loop, paused;
    bool leaving; /* It goes once its weight is zero. */
    bool fresh;   /* Its time was set, and shows once before it moves on. */
} vela_layer;

/* Only on rigs that have been asked to play, so that the others cost a frame nothing. */
typedef struct vela_player {
    uint32_t count;
    bool outdated; /* The pose must be written even if no time has passed. */
    vela_asset clips[VELA_MAX_PLAYING];
    vela_layer layers[VELA_MAX_PLAYING]; /* The one last played is last. */
    struct vela_request *request;        /* Owned: what to play once the prefab has loaded. */
} vela_player;

typedef struct vela_request {
    vela_play_desc desc; /* Its name points nowhere, and only says whether there is one. */
    char name[];
} vela_request;

typedef struct vela_animation_stores {
    struct vela_store *rigs, *players, *skins, *weights;
} vela_animation_stores;

/* rig.c */

bool vela_animation_start(vela_scene *scene, vela_error *error);
/* Gives the nodes of a prefab, by position, their skins and weights, and makes `top` its clips'
 * rig. `old` is the version that they had, or NULL if they are new. Nodes may be null. */
bool vela_rig_furnish(vela_scene *scene, vela_node top, vela_asset asset, const vela_prefab *old,
                      const vela_prefab *prefab, const vela_node *nodes, vela_error *error);
/* The same for nodes that were just spawned. Unless `parent` was made for them, their rig is the
 * first of them. */
bool vela_rig_spawn(vela_scene *scene, vela_node parent, vela_asset asset,
                    const vela_prefab *prefab, const vela_node *nodes, vela_error *error);
/* Puts the nodes that `top` has animated at rest, so that a merge does not take their pose for the
 * game's own changes. */
void vela_rig_rest(vela_scene *scene, vela_node top);

/* animate.c */

void vela_bone_rest(vela_scene *scene, const vela_bone *bone, vela_track_target target);

/* play.c */

/* Has the player of a rig, if there is one, follow new bones and take up its request. */
bool vela_player_rebind(vela_scene *scene, vela_node rig, vela_error *error);
void vela_player_remove_layer(vela_player *player, uint32_t position);

/* deform.c: gives a node weights of its own, if it has not `count` already. */
bool vela_node_need_weights(vela_scene *scene, vela_node node, uint32_t count, vela_error *error);

#endif
