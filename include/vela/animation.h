/* Clips that move nodes and morph targets, and skins that bend a mesh with them. None of it needs a
 * renderer.
 *
 * A node that is made from a prefab with clips is a rig, and plays them by name. Functions that
 * take a scene which is not const need it to themselves, unless they say otherwise. */
#ifndef VELA_ANIMATION_H
#define VELA_ANIMATION_H

#include <vela/scene.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_PLAYING 16 /* Clips on one rig at once, those that are fading out included. */

/* Zero gives the default for each field. */
typedef struct vela_play_desc {
    const char *name; /* One of the prefab's clips. Default: its first. */
    vela_asset clip;  /* In place of a name: any clip whose tracks count the rig's nodes. */
    bool loop;        /* Otherwise it holds its last pose. */
    bool paused;
    bool restart; /* Otherwise a clip that is already under way carries on from where it is. */
    bool mix;     /* Leaves other clips playing. Otherwise they fade out as this one fades in. */
    float fade;   /* Seconds. */
    float speed;  /* Default: one. Below zero it plays backwards, by default from its end. */
    float time;   /* Seconds into the clip at which it starts. */
    float weight; /* Default: one. */
} vela_play_desc;

/* The pose shows after the next step. If the node's prefab is still loading, the last request waits
 * for it. Fails on a node that is no rig, on a name that it lacks, on a number that is not finite,
 * and past VELA_MAX_PLAYING. `desc` may be NULL. */
bool vela_animation_play(vela_scene *scene, vela_node rig, const vela_play_desc *desc,
                         vela_error *error);
/* Fades every clip out, which returns the nodes to rest. False on a stale handle or a bad fade. */
bool vela_animation_stop(vela_scene *scene, vela_node rig, float fade);

/* These change the playing clip of that name, or for NULL the one last played. They return false if
 * there is none, or on a number that is not finite. Threads may change different rigs at once. */
bool vela_animation_seek(vela_scene *scene, vela_node rig, const char *name, float time);
bool vela_animation_set_paused(vela_scene *scene, vela_node rig, const char *name, bool paused);
bool vela_animation_set_speed(vela_scene *scene, vela_node rig, const char *name, float speed);
/* Reaches `weight`, which is not negative, in `fade` seconds. */
bool vela_animation_set_weight(vela_scene *scene, vela_node rig, const char *name, float weight,
                               float fade);

typedef struct vela_playback {
    vela_asset clip; /* Null if it is not playing. */
    float time, duration, speed, weight;
    bool loop, paused;
    bool finished; /* It does not loop, and has reached its end. */
} vela_playback;

/* Of the named clip, or with NULL of the one last played. */
vela_playback vela_animation_state(const vela_scene *scene, vela_node rig, const char *name);

/* Moves every enabled rig on by `dt` seconds and writes its pose, sharing the rigs among the pool.
 * A step or a frame does this for you, before its systems. `jobs` may be NULL. */
void vela_scene_animate(vela_scene *scene, vela_jobs *jobs, float dt);

/* Clips */

/* Those of a rig's prefab, which owns the array. None if the node is no such rig. */
const vela_asset *vela_animation_clips(const vela_scene *scene, vela_node rig, uint32_t *count);
/* The assets own the name. It is empty for a clip that was made at run time. */
const char *vela_clip_name(const vela_assets *assets, vela_asset clip);
/* Writes the track's `width` floats at a time, which is clamped to its keys. Any thread. */
void vela_track_sample(const vela_track *track, float time, float *value);
/* A new clip, with one reference, that does to the nodes of the prefab `to` what `clip` does to
 * their namesakes in `from`. Fails unless all three are loaded, and if no track finds a node. */
vela_asset vela_clip_retarget(vela_assets *assets, vela_asset clip, vela_asset from, vela_asset to,
                              vela_error *error);

/* Rigs and skins made by hand. A prefab's nodes have theirs already. */

/* Makes `rig` play clips whose tracks count `nodes`, which is copied, and may hold nulls. Where
 * those nodes are now is their rest. No node may be moved by two rigs. Fails on a stale handle. */
bool vela_node_set_rig(vela_scene *scene, vela_node rig, const vela_node *nodes, uint32_t count,
                       vela_error *error);
/* Bends the node's mesh with a skin whose joints count `nodes`, which is copied. The joints then
 * place the mesh, and the node's own transform does not. A null skin takes it away. Fails on a skin
 * that is not loaded, or has a joint that is not among `nodes`. */
bool vela_node_set_skin(vela_scene *scene, vela_node node, vela_asset skin, const vela_node *nodes,
                        uint32_t count, vela_error *error);

/* Morph targets */

/* Copies the weights of the targets of the node's mesh; those left out are zero. With none, the
 * mesh's own apply again. Fails on one that is not finite. */
bool vela_node_set_weights(vela_scene *scene, vela_node node, const float *weights, uint32_t count,
                           vela_error *error);
/* Those that apply now, or NULL. The scene or the mesh owns them, until they are next set. */
const float *vela_node_weights(const vela_scene *scene, vela_node node, uint32_t *count);

/* As vela_node_measure, with the vertices where skins and morph targets now put them. */
vela_scene_measure vela_node_measure_posed(const vela_scene *scene, vela_node top);

VELA_END_DECLARATIONS

#endif
