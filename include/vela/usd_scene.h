/* Scenes as USD layers: saving one, loading it back, and keeping one in step with a stage.
 * docs/saving.md has the rules. Calls that take a scene or a live stage as non-const need the scene
 * and its assets to themselves. All need a scene that has assets. */
#ifndef VELA_USD_SCENE_H
#define VELA_USD_SCENE_H

#include <vela/scene.h>
#include <vela/usd_assets.h>

VELA_BEGIN_DECLARATIONS

/* Writes the nodes below `top`, or all if it is null, to a .usda `file` of the operating system.
 * One that is there is replaced whole or, on failure, not at all. Fails on a prefab that is still
 * loading, and on a text that is not UTF-8. */
bool vela_scene_save(const vela_scene *scene, vela_node top, const char *file, vela_error *error);

/* Makes the nodes of any layer under `parent`, which may be null, and loads what they use. It
 * blocks. The file does not become an asset: its own meshes and materials are made as at run time,
 * and are freed with the last node that uses them. Register components first. Fails if the layer,
 * or one that it needs, is missing or damaged; any other file that is missing is logged. */
bool vela_scene_load(vela_scene *scene, const char *file, vela_node parent, vela_error *error);

/* A stage whose prims are nodes of a scene, as an editor needs. */
typedef struct vela_live_stage vela_live_stage;

/* Opens a stage as vela_assets_open_stage does, and makes its nodes under `parent`, which may be
 * null. The caller owns it, and destroys it before the scene. */
vela_live_stage *vela_live_stage_open(vela_scene *scene, vela_node parent,
                                      const vela_stage_desc *desc, vela_error *error);
/* The same for a stage that is open already, perhaps by another thread, and whose paths are those
 * of assets. The stage is the live stage's from now on, and is destroyed if this fails. */
vela_live_stage *vela_live_stage_adopt(vela_scene *scene, vela_node parent, vela_stage *stage,
                                       vela_error *error);
/* The same, but it makes no nodes yet, for a window that must keep drawing. */
vela_live_stage *vela_live_stage_begin(vela_scene *scene, vela_node parent, vela_stage *stage,
                                       vela_error *error);
/* Does the next `steps` of making them, of which a prim needs two, and sets `progress`, which is 1
 * only once all is done. Leave the stage and its nodes alone until then; a sync does all that is
 * left. It is a structural change, and fails as a sync does. */
bool vela_live_stage_build(vela_live_stage *live, uint32_t steps, float *progress,
                           vela_error *error);
/* Destroys the stage and its nodes, with all below them. NULL is ignored. */
void vela_live_stage_destroy(vela_live_stage *live);

/* To read and edit. The live stage owns it. */
vela_stage *vela_live_stage_stage(const vela_live_stage *live);
/* Null for a prim that has no node, and for a node that is no prim's. The instances of a
 * PointInstancer give that. */
vela_node vela_live_stage_node(const vela_live_stage *live, vela_prim prim);
vela_prim vela_live_stage_prim(const vela_live_stage *live, vela_node node);

/* Updates the stage, and then the nodes of the prims that changed, which lose what was done to
 * them and not written. It is a structural change (component.h), and costs nothing if no prim did.
 * If it fails, what is left is tried again by the next call. */
bool vela_live_stage_sync(vela_live_stage *live, vela_error *error);
/* The time code that transforms are read at, from the next sync on. At first VELA_DEFAULT_TIME. */
void vela_live_stage_set_time(vela_live_stage *live, double time);

/* Writes to the stage's edit target just what differs between a node and its prim: transform, mesh,
 * material and components. A node that is no prim's gets one, if its parent is. Names and parents
 * are not written. Fails, and writes nothing, on an asset that was made at run time, and where the
 * stage refuses an override. Sync before you change the node, if the stage has changed. */
bool vela_live_stage_write(vela_live_stage *live, vela_node node, vela_error *error);
/* Syncs, and has the node lose what was done to it and not written, as if its prim had changed. */
bool vela_live_stage_discard(vela_live_stage *live, vela_node node, vela_error *error);
/* Takes the nodes to be just what the stage gives, which spares later resets most of their work. */
void vela_live_stage_mark(vela_live_stage *live);
/* Makes the stage's nodes anew, and destroys all others below them. A node stays, with its handle,
 * if it is as it was at the mark and holds no more than a transform, visibility, tags, a mesh, a
 * light and a collider that is no trigger. Fails as a sync does. */
bool vela_live_stage_reset(vela_live_stage *live, vela_error *error);

/* Editing the tree. These calls sync, and on failure leave the layers as they were. A null parent
 * is the top. A name may be any text, and is numbered ("Tree_2") if a sibling has it. */

/* A new node in the edit target. `prefab` is NULL, or the path of a model or a layer for it to
 * reference, which is loaded. Fails if that is missing or damaged, or would hold itself. */
vela_node vela_live_stage_create(vela_live_stage *live, vela_node parent, const char *name,
                                 const char *prefab, vela_error *error);
/* The next two edit each local layer that has a spec of the prim, whatever the target is, and
 * refuse a prim that comes from inside a reference or a variant. */

/* Gives a node a parent and a name, and returns its new handle; those below it get new ones too.
 * Its prim's transform stays as it is. Paths in local layers that led to it or into it follow. */
vela_node vela_live_stage_move(vela_live_stage *live, vela_node node, vela_node parent,
                               const char *name, vela_error *error);
vela_node vela_live_stage_duplicate(vela_live_stage *live, vela_node node, vela_error *error);
/* Removes the prim from the edit target or, if it would still be there, deactivates it. */
bool vela_live_stage_remove(vela_live_stage *live, vela_node node, vela_error *error);

/* The strongest opinion on a component's field or, if that is NULL, on any part of the component.
 * Only those of `layer` count, unless that is NULL. The opinion has no layer if there is none. */
vela_opinion vela_live_stage_opinion(const vela_live_stage *live, vela_node node,
                                     vela_component component, const char *field,
                                     const vela_usd_layer *layer);
/* Takes those opinions out of the edit target, and syncs. On failure the layer is as it was. */
bool vela_live_stage_revert(vela_live_stage *live, vela_node node, vela_component component,
                            const char *field, vela_error *error);

VELA_END_DECLARATIONS

#endif
