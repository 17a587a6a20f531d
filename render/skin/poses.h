/* The poses of skinned and morphed nodes, as deform.glsl reads them, and the bounds that follow.
 * Nodes that have the same skin on the same joints share a skeleton, and so its matrices. Only
 * skeletons with a joint that moved, and nodes whose weights changed, are worked out again. */
#ifndef VELA_RENDER_POSES_H
#define VELA_RENDER_POSES_H

#include <vela/scene.h>

#include "render/content/catalog.h"
#include "render/skin/mirror.h"

typedef struct vela_objects vela_objects;

/* What hears of it when a node moves. */
typedef struct vela_listeners {
    uint32_t pose, first_link;
} vela_listeners;

/* One of the skeletons that a node is a joint of. */
typedef struct vela_joint_link {
    uint32_t skeleton, next;
} vela_joint_link;

/* A zeroed one is empty, and costs nothing until a node is added. */
typedef struct vela_poses {
    vela_component skins, weights;
    vela_query *changed_weights;
    vela_table poses, skeletons;
    uint32_t count;
    bool any_outdated;
    VELA_ARRAY(vela_listeners) listeners; /* By vela_vertex_index, as far as there are any. */
    VELA_ARRAY(vela_joint_link) links;    /* The first heads the list of those that are vacant. */

    vela_ranges ranges;  /* Of `values`, in units of 16 bytes. */
    vela_mirror values;  /* VelaPoses. */
    vela_mirror places;  /* VelaPosePlaces: by object, where its matrices and header are. */
    uint32_t shapes_end; /* Words of the geometry buffer that a shader may look up. */
} vela_poses;

bool vela_poses_start(vela_objects *objects, vela_error *error);
void vela_poses_free(vela_objects *objects);

/* The features that a piece of the node's mesh is drawn with. */
uint64_t vela_poses_features(const vela_objects *objects, vela_node node, const vela_piece *piece);
/* For a node whose objects have just been made, some of them with such features. */
bool vela_poses_add(vela_objects *objects, vela_node node, vela_error *error);
/* Takes a vela_vertex_index, which need not have a pose. */
void vela_poses_remove(vela_objects *objects, uint32_t node);

/* Threads may call it at once. */
void vela_poses_note_moves(vela_poses *poses, const vela_vertex *nodes, uint32_t count);
/* Writes the poses that changed, and places their objects. */
void vela_poses_update(vela_objects *objects, vela_jobs *jobs);

#endif
