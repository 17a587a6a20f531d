/* Inside a document. */
#ifndef VELA_EDITOR_DOCUMENT_STATE_H
#define VELA_EDITOR_DOCUMENT_STATE_H

#include "editor_stub/document/sheets.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    VELA_DOCUMENT_PATH = 4096
};

typedef struct vela_document_path {
    char text[VELA_DOCUMENT_PATH];
} vela_document_path;

/* What one step did to one layer. The changes of a step are neighbours, and share its number. */
typedef struct vela_layer_change {
    vela_usd_layer *layer;
    vela_usd_mark before, after;
    uint64_t step;
    const char *label;
    bool changes_tree;
    size_t file_step; /* In place of a layer: one more than a place in `file_steps`. */
} vela_layer_change;

/* With a `key`, a setting of `path` and its values, or NULL for none. Otherwise a move's paths. */
typedef struct vela_file_step {
    char *path, *key, *before, *after;
} vela_file_step;

typedef enum vela_direction_of_step {
    VELA_DOING,
    VELA_UNDOING,
    VELA_REDOING,
} vela_direction_of_step;

typedef struct vela_history {
    vela_layer_change *changes;
    size_t count, capacity, applied;
    vela_file_step *file_steps;
    size_t file_step_count, file_step_capacity;
    uint64_t steps;
    bool in_gesture;
    uint64_t gesture_step; /* Zero until the gesture's first edit. */
} vela_history;

/* One of the stage's layers, by its index there. A stamp stands for a file's size, time and inode,
 * and is zero for none. */
typedef struct vela_layer_file {
    vela_usd_mark mark;      /* When the edit that is under way began. */
    uint64_t base;           /* The stamp of the file that the layer's edits were made to. */
    uint64_t seen;           /* Its stamp when it was last looked at. */
    bool is_outdated;        /* And nobody has answered that. */
    vela_asset model;        /* That the layer was made from, if it has no file, */
    uint64_t model_revision; /* and as it then was. */
    bool is_forked;          /* Its edits were recovered, and the file had changed meanwhile. */
} vela_layer_file;

/* Part of the journal's next text: of a layer's source, or else of the journal's `fresh`. */
typedef struct vela_journal_piece {
    const char *source;
    size_t start, length;
} vela_journal_piece;

typedef struct vela_journal {
    vela_document_path file; /* Empty if there is none to be had. */
    int lock;
    vela_scope *scope;
    /* Being written. */
    vela_journal_piece *pieces;
    size_t piece_count, piece_capacity;
    char *fresh;
    vela_buffer bytes;
    bool is_behind, is_waiting, has_failed;
    double next_write;
} vela_journal;

typedef struct vela_document_task {
    const char *name; /* NULL if there is none. */
    /* On the document's own thread, and then, if that went well, on the owner's. */
    bool (*run)(vela_document *document, vela_error *error);
    bool (*finish)(vela_document *document, vela_error *error);
    vela_document_path path;
    vela_assets *assets; /* Its own, until `run` returns. */
    vela_stage *stage;
    vela_live_stage *live; /* Whose nodes are being made. `finish` is called until it is gone. */
    /* By layer: the stamp of a file that was found to be as it was read, or else zero. */
    uint64_t *stamps;
    size_t stamp_count, stamp_capacity;
    size_t file_step;
    vela_direction_of_step direction;
    bool changes_files;
    bool reopens; /* After a move: `scene` is being opened, or is about to be. */
    vela_document_path scene, target;
    vela_node parent;
    vela_vec3 position;
    vela_asset *held; /* Models, until their nodes hold them. */
    size_t held_count, held_capacity;
    bool gathers;      /* Models are only asked for, so that all load at once, */
    bool has_put_off;  /* and the stage lacks one that had not loaded. */
    uint64_t requests; /* Messages that `run` has had answered. */
    _Atomic float progress;
    atomic_bool is_cancelled;
} vela_document_task;

typedef struct vela_sheet vela_sheet;

struct vela_document {
    vela_document_desc desc;
    vela_document_path folder;
    vela_assets *assets;
    vela_graph *graph;
    vela_active *active;

    vela_live_stage *live;
    vela_stage *stage;
    vela_history history;
    vela_layer_file *files;
    size_t file_count, file_capacity;
    double next_look;
    vela_journal journal;
    vela_sheet *sheets, *focus;
    uint64_t sheet_revision;
    vela_node newest;
    uint64_t revision, tree_revision, files_revision, openings;
    vela_node *before_play; /* By index. NULL unless playing. */
    uint32_t before_play_count;

    vela_lane *background;
    vela_scope *scope;
    vela_document_task task;
    vela_error failure;
};

/* document.c */

double vela_document_clock(void);
void vela_document_nap(void);
bool vela_document_lacks_memory(vela_error *error);
/* Makes room for `count` items in the array that `items` points to. */
bool vela_document_reserve(void *items, size_t *capacity, size_t count, size_t size,
                           vela_error *error);
bool vela_document_join(vela_document_path *path, const char *first, const char *second,
                        vela_error *error);
/* Fails unless a scene is open and may be edited. */
bool vela_document_require_editable(const vela_document *document, vela_error *error);
void vela_document_note_change(vela_document *document, bool changes_tree);

/* history.c. Whatever is done to the layers between these two is one step, or is undone. */

bool vela_document_begin_edit(vela_document *document, vela_error *error);
bool vela_document_end_edit(vela_document *document, bool done, const char *label,
                            bool changes_tree, vela_error *error);

/* opening.c */
bool vela_document_is_opening(const vela_document *document);

/* project.c */

/* Begins the background work of a step that changes files. */
bool vela_document_take_file_step(vela_document *document, size_t number,
                                  vela_direction_of_step direction, vela_error *error);
void vela_history_free(vela_history *history);

/* files.c */

uint64_t vela_file_stamp(const char *file);
/* Records a look at a file, which `differs` if it is not what was last read or saved. */
void vela_document_note_file(vela_document *document, vela_layer_file *file, uint64_t stamp,
                             bool differs);
/* For edits that were recovered, and had been made to a file with the stamp `base`. */
void vela_layer_file_recover(vela_layer_file *file, uint64_t base);
/* Gives a record to each layer that the stage has gained. */
bool vela_document_track_files(vela_document *document, vela_error *error);
/* In the background, for the task's stage: spares the above from reading each file again. */
bool vela_document_check_files(vela_document_task *task, vela_error *error);
void vela_document_look_at_files(vela_document *document);
bool vela_document_is_unsaved(const vela_document *document, uint32_t index);
/* The index of the open layer at `path`. */
bool vela_document_find_layer(const vela_document *document, const char *path, uint32_t *index,
                              vela_error *error);
/* Writes a new file beside the asset `path`, named after it and `word`, and logs that. */
bool vela_document_write_beside(vela_document *document, const char *path, const char *word,
                                const char *text, size_t size, vela_error *error);
/* Makes the folders above a file in the project. A failure shows when the file is written. */
void vela_document_make_folders(const vela_document *document, vela_document_path *file);

/* sheets.c */

/* NULL if none is open at `path`, or that is NULL. */
vela_sheet *vela_sheet_find(const vela_document *document, const char *path);
vela_layer_file *vela_sheet_file(vela_sheet *sheet);
void vela_sheets_look_at_files(vela_document *document);
void vela_sheets_describe(const vela_document *document, vela_document_status *status);
/* Undoes or redoes in the one that has the focus. */
bool vela_sheet_travel(vela_document *document, bool forward, vela_error *error);
bool vela_sheet_save(vela_document *document, vela_sheet *sheet, bool overwrite, vela_error *error);
bool vela_sheet_reload(vela_document *document, vela_sheet *sheet, vela_error *error);
bool vela_sheet_recover(vela_document *document, const char *path, const char *text, size_t size,
                        uint64_t base, vela_error *error);

/* journal.c */

void vela_journal_open(vela_document *document);
/* Warns of the edits that earlier runs left in other scenes. */
void vela_journal_name_others(const vela_document *document);
void vela_journal_update(vela_document *document);
/* Brings it up to date, and waits for the disk. */
void vela_journal_flush(vela_document *document);
/* Waits for a write that is under way, which reads the layers' sources. */
void vela_journal_settle(vela_document *document);
void vela_journal_close(vela_document *document, bool keep);

/* conform.c: edits a layer to say what another does, and leaves the text of the rest as it is. */
bool vela_layer_conform(vela_usd_layer *layer, const vela_usd_layer *model, vela_error *error);

/* tasks.c */

bool vela_document_start(vela_document *document, const char *name, const char *path,
                         bool (*run)(vela_document *, vela_error *),
                         bool (*finish)(vela_document *, vela_error *), vela_error *error);
bool vela_document_require_idle(const vela_document *document, vela_error *error);
void vela_document_follow_task(vela_document *document);
/* These two are for `run`. The first gives the task its assets, and the second fails if cancelled.
 */
bool vela_document_open_project(vela_document *document, vela_error *error);
bool vela_document_go_on(vela_document *document, vela_error *error);

#endif
