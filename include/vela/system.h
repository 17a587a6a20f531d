/* Systems: game logic that joins the frame's task graph by declaring what it reads and writes.
 *
 * Two systems conflict if one writes a component that the other uses. Those run in the order in
 * which they were added; all others may run at once. Then their queued edits are applied, in that
 * order too, and the scene is updated. These functions need the scene to themselves. */
#ifndef VELA_SYSTEM_H
#define VELA_SYSTEM_H

#include <vela/edits.h>
#include <vela/scene.h>
#include <vela/task_graph.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_system vela_system; /* A query and a function, run in each frame or step. */

/* Gets one run of the system's query. Structural changes go in `run->edits`. */
typedef void vela_system_function(const vela_run *run, float dt, void *user);

typedef struct vela_system_desc {
    const char *name;                /* Copied. Shown in traces and drawings. */
    vela_term terms[VELA_MAX_TERMS]; /* Its query. */
    vela_term also[VELA_MAX_TERMS];  /* What it reads or writes on other nodes, by handle. */
    vela_system_function *run;
    void *user;
    bool serial;           /* One run at a time, in order, rather than shared among the workers. */
    bool include_disabled; /* Visit disabled nodes too. */
    bool fixed;            /* Run in each fixed step, rather than in each frame. */
} vela_system_desc;

/* The scene owns the system, which may be removed sooner. */
vela_system *vela_system_add(vela_scene *scene, const vela_system_desc *desc, vela_error *error);
void vela_system_remove(vela_system *system);

/* Runs every system once, the fixed ones first, and updates the scene: a whole frame, for a server
 * or a test. `jobs` may be NULL. */
bool vela_scene_step(vela_scene *scene, vela_jobs *jobs, float dt, vela_error *error);

/* Adds the same work, but for the fixed systems, to a task graph, after `after`, which may be null.
 * Returns the last task. Tasks up to `after` may remove systems, and add ones that run from the
 * next frame. */
vela_task vela_scene_schedule(vela_scene *scene, vela_task_graph *tasks, vela_task after, float dt,
                              vela_error *error);

/* Fixed steps. An app makes the next three calls for you (docs/time.md). `jobs` may be NULL. */

/* Whether any system was added with `fixed`. */
bool vela_scene_has_fixed_systems(const vela_scene *scene);
/* Puts nodes back where the last fixed step left them, and updates the scene. Then it calls
 * `update`, if that is not NULL, and runs the fixed systems. Fails if one of those does, or memory
 * is short. Not between vela_scene_schedule and the end of its tasks. */
bool vela_scene_step_fixed(vela_scene *scene, vela_jobs *jobs, float dt, vela_task_function *update,
                           void *user, vela_error *error);
/* Sets each transform that the last fixed step changed to a point on its way, from 0 to 1. A
 * position, rotation or scale that has been set since that step stays as it was set. */
void vela_scene_interpolate(vela_scene *scene, vela_jobs *jobs, float amount);

/* vela_node_set_position, for a jump: the node is not shown on its way there. */
bool vela_node_teleport(vela_scene *scene, vela_node node, vela_vec3 position);

VELA_END_DECLARATIONS

#endif
