/* The scene that an editor has open: a live stage, its history, and the files that keep it safe.
 *
 * The document is an active object whose lane is served by the thread that made it, in
 * vela_document_update. Call everything here on that thread, with the scene and its assets to
 * itself: between frames, or in a frame's update. Slow work runs on the pool meanwhile.
 *
 * Paths are those of assets ("/levels/farm.usda"). Text that is returned lasts until the next call
 * that takes the document as non-const. A call that fails changes nothing. */
#ifndef VELA_EDITOR_DOCUMENT_H
#define VELA_EDITOR_DOCUMENT_H

#include <vela/active.h>
#include <vela/usd_scene.h>

typedef struct vela_document vela_document;

typedef struct vela_document_desc {
    vela_scene *scene;  /* Borrowed. Its assets have `folder` as "/". */
    vela_jobs *jobs;    /* Borrowed. */
    const char *folder; /* The project. Copied. */
    vela_logger logger;
    /* Prepares the assets that background work uses, on another thread. The default is
     * vela_default_importers_register. */
    bool (*register_importers)(vela_assets *assets, vela_error *error);
} vela_document_desc;

/* It starts with no scene open. The caller owns it, and destroys it before the scene and pool. */
vela_document *vela_document_create(const vela_document_desc *desc, vela_error *error);
/* Cancels background work. Unsaved edits stay in the journal: to drop them, close first. */
void vela_document_destroy(vela_document *document);
/* Once a frame: takes in background work, keeps the journal, and notices outside changes. */
void vela_document_update(vela_document *document);
/* New assets on its project, with its importers, for the caller to own. Any thread. */
vela_assets *vela_document_open_assets(const vela_document *document, vela_error *error);

/* Background work, one piece at a time. These fail only if it cannot begin; how it ended is logged,
 * and is in the status. */

/* The scene that is open stays until the new one is whole, and stays for good if that fails. Its
 * unsaved edits then stay in its journal. A file that is not there opens as a new, empty scene. */
bool vela_document_open(vela_document *document, const char *path, vela_error *error);
/* Gives every file of the project a sidecar, and imports those that changed. */
bool vela_document_import(vela_document *document, vela_error *error);
/* Cooks the project, as saved, to `pack`, a file of the operating system. */
bool vela_document_cook(vela_document *document, const char *pack, vela_error *error);
/* These two are steps of the history, so undoing and redoing them is background work too. Edits are
 * refused meanwhile. A move needs all edits saved. If it reaches the open scene, that is opened
 * again, and its history keeps only such steps as these. A NULL `value` takes the setting away. */
bool vela_document_move_asset(vela_document *document, const char *from, const char *to,
                              vela_error *error);
bool vela_document_set_setting(vela_document *document, const char *path, const char *key,
                               const char *value, vela_error *error);
/* Does not wait. A change of files that has begun goes on to its end. */
void vela_document_cancel(vela_document *document);
/* Blocks until background work has ended, and fails as that did. For tests and scripts. */
bool vela_document_wait(vela_document *document, vela_error *error);

typedef struct vela_document_status {
    const char *path;          /* Of the open scene, or NULL. */
    const char *task;          /* Such as "Opening" or "Importing"; NULL if idle. */
    float progress;            /* Of the task, from 0 to 1. */
    const vela_error *failure; /* Of the last task, or NULL. */
    const char *undo, *redo;   /* What each would do, such as "Rename"; NULL if nothing. */
    bool is_edited;            /* Some layer has unsaved edits: ask before quitting. */
    bool is_playing;
    bool has_journal;     /* It is being written, so that unsaved edits outlast the document. */
    bool can_recover;     /* An earlier run left edits. Edits are refused until that is answered. */
    const char *outdated; /* The path of a layer that someone else has changed, or NULL. */
    const char *sheet;    /* The path of the one that has the focus (sheets.h), or NULL. */
    /* Changes with each edit, undo, open and stop; the second only if the tree or a name did. */
    uint64_t revision, tree_revision;
    uint64_t files_revision; /* Changes when the project's files are known to have. */
    uint64_t openings;       /* How many scenes have been opened, but for after a move. */
} vela_document_status;

vela_document_status vela_document_describe(const vela_document *document);
/* To read: edit only through the document. Both are NULL while no scene is open, and are others
 * after an open. */
vela_live_stage *vela_document_live(const vela_document *document);
vela_stage *vela_document_stage(const vela_document *document);

/* Edits. Each is one step of the history, and goes to the target layer. They are refused while
 * playing, and on a node that is no prim's. A null parent is the top of the scene. A name that a
 * sibling has is numbered. Renaming, reparenting and duplicating edit each of the scene's layers
 * that speaks of the node. A value that a stronger layer would hide is refused. */

vela_node vela_document_create_node(vela_document *document, vela_node parent, const char *name,
                                    vela_error *error);
/* A reference to a model or a layer, at a position in the parent's space. It blocks while the model
 * loads. */
vela_node vela_document_place(vela_document *document, vela_node parent, const char *path,
                              vela_vec3 position, vela_error *error);
/* The same as background work, for a window that must keep drawing. */
bool vela_document_place_later(vela_document *document, vela_node parent, const char *path,
                               vela_vec3 position, vela_error *error);
/* The node that the last creation, placing or duplicate made, for selecting it. */
vela_node vela_document_newest(const vela_document *document);
vela_node vela_document_duplicate(vela_document *document, vela_node node, vela_error *error);
/* These two give the node's handle from now on, which may be another, as may those below it. They
 * are refused for a node that comes from inside a prefab. Reparenting keeps its place in the world.
 */
vela_node vela_document_rename(vela_document *document, vela_node node, const char *name,
                               vela_error *error);
vela_node vela_document_reparent(vela_document *document, vela_node node, vela_node parent,
                                 vela_error *error);
/* What another layer defines is deactivated instead. */
bool vela_document_delete(vela_document *document, vela_node node, vela_error *error);

bool vela_document_set_transform(vela_document *document, vela_node node,
                                 const vela_transform *transform, vela_error *error);
bool vela_document_set_enabled(vela_document *document, vela_node node, bool enabled,
                               vela_error *error);
/* `value` holds all the items of the field `name`; for a text, it is any string that fits. */
bool vela_document_set_field(vela_document *document, vela_node node, vela_component component,
                             const char *name, const void *value, vela_error *error);
/* `value` may be NULL, for the initial one. */
bool vela_document_add_component(vela_document *document, vela_node node, vela_component component,
                                 const void *value, vela_error *error);
bool vela_document_remove_component(vela_document *document, vela_node node,
                                    vela_component component, vela_error *error);
/* Takes away what the target says of a field or, if that is NULL, of the whole component. */
bool vela_document_revert(vela_document *document, vela_node node, vela_component component,
                          const char *field, vela_error *error);
bool vela_document_select_variant(vela_document *document, vela_node node, const char *set,
                                  const char *variant, vela_error *error);

/* Makes a node, or with null none, what a reference to the scene gives. It edits the scene's own
 * layer. */
bool vela_document_set_default(vela_document *document, vela_node node, vela_error *error);

/* All edits between these two are one step: a drag, or one command on many nodes. A second begin
 * and a spare end are ignored. Undoing, saving and playing end it too. */
void vela_document_begin_gesture(vela_document *document);
void vela_document_end_gesture(vela_document *document);

/* A node that these bring back has a new handle. They fail if there is no such step. */
bool vela_document_undo(vela_document *document, vela_error *error);
bool vela_document_redo(vela_document *document, vela_error *error);

/* Where a value comes from. */
typedef struct vela_provenance {
    const char *layer; /* The path of the strongest layer that sets it; NULL for a default. */
    vela_arc_kind arc;
    bool can_revert; /* The target sets it. */
} vela_provenance;

/* Of a field or, if that is NULL, of any part of the component. */
vela_provenance vela_document_provenance(const vela_document *document, vela_node node,
                                         vela_component component, const char *field);

/* Layers: list them with vela_stage_layer_at and vela_stage_local_layer. */

/* The scene's own layer or one of its sublayers. */
bool vela_document_set_target(vela_document *document, const char *path, vela_error *error);
/* Writes the layer at `path`, or if that is NULL the target. Fails with VELA_ERROR_EXISTS if
 * someone else has changed its file, unless `overwrite`. */
bool vela_document_save(vela_document *document, const char *path, bool overwrite,
                        vela_error *error);
/* Writes each layer that has edits, and overwrites nobody's. Goes on after a failure. */
bool vela_document_save_all(vela_document *document, vela_error *error);
/* Writes a layer or a sheet as it is now to a new file beside its own, such as "farm-mine-1.usda".
 * It still counts as unsaved. */
bool vela_document_save_copy(vela_document *document, const char *path, vela_error *error);
/* The two answers to `outdated`. Reloading loses that layer's unsaved edits, and the history.
 * Keeping only ends the question: a save must still be told to overwrite. */
bool vela_document_reload(vela_document *document, const char *path, vela_error *error);
void vela_document_keep(vela_document *document, const char *path);
/* The answer to `can_recover`: takes the journal's edits as one step, or else drops them. Those of
 * a layer that has left the scene go to a new file, such as "farm-recovered-1.usda". */
bool vela_document_recover(vela_document *document, bool wanted, vela_error *error);
/* Closes the scene, and drops its unsaved edits with their journal. */
void vela_document_close(vela_document *document);
/* The same, but they stay in the journal. Not while a move is under way. */
void vela_document_put_away(vela_document *document);

/* While playing, the game may do anything to the scene. Stopping destroys all particles and every
 * node that was made meanwhile, and makes the document's nodes anew, with new handles. */
bool vela_document_play(vela_document *document, vela_error *error);
bool vela_document_stop(vela_document *document, vela_error *error);

#endif
