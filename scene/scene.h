/* Inside the scene. Everything that a node has is a component of the graph, so a node that is
 * added, moved or cloned through the graph's own functions is as good as any other. */
#ifndef VELA_SCENE_SCENE_H
#define VELA_SCENE_SCENE_H

#include <vela/system.h>

#include "graph/tree/spread.h"
#include "scene/animation/rig.h"
#include "scene/terrain/terrain.h"
#include "scene/world_kernel.h"

#define VELA_DESCRIBE_FIELD(type, name, member, kind)                                              \
    {                                                                                              \
        name, VELA_FIELD_##kind, offsetof(type, member)                                            \
    }

/* An enumeration, with the names of its values. */
#define VELA_DESCRIBE_CHOICE(type, name, member, names)                                            \
    {                                                                                              \
        name, VELA_FIELD_INT32, offsetof(type, member), 1, names                                   \
    }

/* A node's own settings, held only by nodes that have any. */
typedef struct vela_visibility {
    uint32_t layers; /* Zero to inherit. */
    bool disabled, casts_no_shadow, unshadowed;
} vela_visibility;

typedef struct vela_smoothing vela_smoothing;

struct vela_scene {
    vela_graph *graph;
    vela_assets *assets;
    vela_scene_components builtins;

    vela_store *transforms, *worlds;
    vela_store *forms;  /* Dense: vela_form flags. */
    vela_store *shears; /* vela_affine, applied before the transform. */
    vela_watch *dirty;  /* Rows whose world transform is out of date, with all below them. */
    vela_spread spread;
    vela_world_kernel *compute_worlds;
    bool has_forms; /* Whether any node has ever had one. */

    vela_store *visibilities;
    vela_store *layers; /* vela_visibility, derived: where it has layers or rules for shadows. */
    vela_watch *moved;  /* Rows that may inherit differently. */

    vela_store *instances; /* On nodes made from a prefab. */
    vela_terrains terrains;
    vela_store *extras;
    struct vela_mould *moulds;        /* Of prefabs that are spawned again and again; or NULL. */
    struct vela_space *space;         /* NULL until it is first asked for. */
    struct vela_collision *collision; /* Likewise. */
    struct vela_particles *particles; /* NULL until there is an emitter or a burst. */
    vela_animation_stores animation;

    VELA_ARRAY(vela_system *) systems;
    uint32_t ordered_systems;    /* How many know which others they wait for. */
    vela_task_graph *step_tasks; /* For vela_scene_step. */
    vela_jobs *no_workers;       /* For vela_scene_step without a pool. */
    vela_smoothing *smoothing;   /* NULL until the first fixed step. */
    float dt;
    vela_jobs *jobs; /* Of the frame that is scheduled. */
};

/* propagate.c */
bool vela_scene_propagate(vela_scene *scene, vela_jobs *jobs, vela_error *error);

/* visibility.c: brings the derived components up to date for nodes that were added or moved. */
bool vela_scene_inherit(vela_scene *scene, vela_error *error);
/* For whoever sets `visibilities` as a plain component. */
bool vela_scene_watch_visibility(vela_scene *scene, vela_error *error);

/* transform.c */
/* The row in whose space a row's local transform is. Row 0 is the world. */
uint32_t vela_scene_space_row(const vela_scene *scene, uint32_t row);
vela_affine vela_scene_local_matrix(const vela_scene *scene, uint32_t row);
/* Splits a matrix into a transform and, if it returns true, a remainder. */
bool vela_split_shear(const vela_affine *matrix, vela_transform *transform, vela_affine *remainder);
/* Gives a row a remainder; NULL takes it away, which cannot fail. */
bool vela_scene_set_shear(vela_scene *scene, uint32_t row, const vela_affine *remainder,
                          vela_error *error);

/* spawn.c: makes the nodes of a prefab, as consecutive rows. */
bool vela_scene_copy_prefab(vela_scene *scene, const vela_prefab *prefab, vela_node parent,
                            vela_error *error);

void vela_scene_free_moulds(vela_scene *scene);

/* instance.c */
/* Has the assets keep what the scene uses, and tell it of what loads. */
bool vela_scene_join_assets(vela_scene *scene, vela_error *error);
/* Makes a new node an instance of a prefab, which may be loading. */
bool vela_scene_instantiate(vela_scene *scene, vela_node node, vela_asset prefab,
                            vela_error *error);
/* Whether a node was made from a prefab whose nodes it has yet to get. */
bool vela_scene_awaits_prefab(const vela_scene *scene, vela_node node);
/* Has a node that was saved with the nodes of its prefab follow that prefab from now on. */
void vela_scene_adopt(vela_scene *scene, vela_node node);

/* merge.c: changes the nodes that `old` made under `top` into those of `next`. */
bool vela_scene_merge(vela_scene *scene, vela_node top, const vela_prefab *old,
                      const vela_prefab *next, vela_error *error);

/* smoothing.c: what moves between these two is what vela_scene_interpolate shows. */
bool vela_smoothing_begin_step(vela_scene *scene, vela_jobs *jobs, vela_error *error);
bool vela_smoothing_end_step(vela_scene *scene, vela_jobs *jobs, vela_error *error);
void vela_smoothing_destroy(vela_scene *scene);

/* system.c */
void vela_scene_free_systems(vela_scene *scene);

/* scene.c: logs the fault of a component that was set without the checks of its setter, as a layer
 * or an editor does. */
void vela_scene_warn(const vela_scene *scene, vela_node node, const vela_error *fault);

static inline vela_transform *vela_scene_transform_at(const vela_scene *scene, uint32_t row)
{
    return (vela_transform *)scene->transforms->values + row;
}

static inline vela_affine *vela_scene_world_at(const vela_scene *scene, uint32_t row)
{
    return (vela_affine *)scene->worlds->values + row;
}

#endif
