/* The inside of loading. It deals in units: a unit is a file with its parts, or an asset made at
 * run time, and is what is counted, loaded and freed. Only the queue is shared between threads. */
#ifndef VELA_ASSETS_LOADING_LOADER_H
#define VELA_ASSETS_LOADING_LOADER_H

#include "assets/loading/queue.h"
#include "assets/loading/reload/watcher.h"
#include "assets/loading/use/client.h"

#include <vela/edge.h>
#include <vela/loading.h>

typedef VELA_ARRAY(vela_vertex) vela_units;

/* One attempt at a file: queued, imported, waiting for its links, and then published. */
typedef struct vela_load {
    vela_queued_import entry;
    vela_vertex file;
    vela_units links; /* The units that it links to, each of which it pins. */
    uint32_t place;   /* In the loader's list. */
    bool followed;    /* The import is over, and `links` is filled. */
    bool blocked;
} vela_load;

/* A component of each unit that has been asked for. */
typedef struct vela_status {
    uint64_t references;
    uint32_t pins;
    bool kept_for_fix;  /* A blocking load failed while watching, and is not to be repeated. */
    bool suspect, held; /* Whether it is in those lists of the loader. */
    vela_asset_type expected;
    vela_load *load;
    vela_error_code failure;
    char *message;     /* Of the failure; NULL if there was no memory for it. */
    vela_text missed;  /* As in the last import. */
    uint64_t walk;     /* The last walk to come by. */
    uint64_t started;  /* When the last attempt began, by uv_hrtime. */
    uint64_t settings; /* The hash of those of the last attempt. */
} vela_status;

/* A unit that a walk has reached. */
typedef struct vela_walk_step {
    vela_vertex unit;
    uint32_t from; /* The position of the step that led here. */
    vela_load *load;
} vela_walk_step;

/* Where a client's graph was last seen to use an asset. */
typedef struct vela_witness {
    vela_asset asset;
    const vela_graph *graph;
    vela_component component;
    vela_vertex vertex;
    size_t offset;
} vela_witness;

/* What a reload replaced, kept until the clients have compared it with the new. */
typedef struct vela_retired {
    uint64_t revision;
    const vela_prefab *prefab;
    vela_content_memory memory;
} vela_retired;

typedef struct vela_loader {
    vela_component status;
    vela_import_queue queue;
    VELA_ARRAY(vela_load *) loads; /* In the order begun, with NULL for some that have ended. */
    uint32_t gaps;
    uint64_t budget; /* Of an update, in nanoseconds. */
    uint64_t turns;
    vela_load_progress progress;
    uint32_t failures; /* Statuses that have one. */

    /* These three always have room for every unit, so that releasing needs no memory. */
    vela_units suspects;           /* They may have lost their last user. */
    VELA_ARRAY(vela_witness) held; /* For the units that only clients use. */
    VELA_ARRAY(vela_walk_step) steps;
    uint32_t next_held;
    uint64_t walk;
    vela_vertex doubtful[64]; /* A ring of files and folders that may have been deleted. */
    uint32_t doubts;

    VELA_ARRAY(vela_asset_client) clients;
    VELA_ARRAY(vela_retired) retired;
    bool has_news; /* For the clients. */

    vela_watcher *watcher; /* NULL unless hot reload is on. */
    const vela_mount *watched_mounts;
    uint32_t change_count, next_change; /* Settled changes, which may take several updates. */
    uint64_t heard_changes;
    bool watch_failed, seeks_missed;

    vela_asset placeholders[2][VELA_ASSET_TYPE_LIMIT]; /* While loading, and once failed. */
    vela_material failed_material;
} vela_loader;

/* loader.c */
bool vela_loader_create(vela_assets *assets, vela_error *error);
/* Before the graph is destroyed. */
void vela_loader_destroy(vela_assets *assets);
/* The unit that an asset belongs to. */
vela_vertex vela_unit_of(const vela_assets *assets, vela_vertex vertex);
/* Valid until another is added or a vertex removed. NULL if the unit has none. */
vela_status *vela_status_of(const vela_assets *assets, vela_vertex unit);
/* Gives the unit one if it has none. */
vela_status *vela_status_add(vela_assets *assets, vela_vertex unit, vela_error *error);
/* NULL takes the failure away. */
void vela_status_set_failure(vela_assets *assets, vela_status *status, const vela_error *failure);
/* Tells renderers and clients that what an asset shows has changed. */
void vela_loader_announce(vela_assets *assets);
/* Makes `unit` the only step. */
void vela_walk_begin(vela_assets *assets, vela_vertex unit);
/* Adds the unit of `vertex`, unless it has been reached or has no status. Returns its status
 * if it was added. */
const vela_status *vela_walk_reach(vela_assets *assets, vela_vertex vertex, uint32_t from);
/* Reaches what the unit at a position uses, or for VELA_IN, what uses it. Stops, and returns true,
 * at one that satisfies `goal`, which may be NULL. */
bool vela_walk_spread(vela_assets *assets, uint32_t position, vela_direction direction,
                      bool (*goal)(const vela_status *status));

static inline bool vela_has_content(const vela_assets *assets, vela_vertex vertex)
{
    return vela_asset_type_of(assets, vela_asset_of(vertex)) > VELA_ASSET_FOLDER;
}

/* choose.c: fills in all that an import of `file` is given but its budget. If no importer suits,
 * the import has none, and has its error. False if memory is short. */
bool vela_import_prepare(vela_assets *assets, vela_vertex file, vela_asset_type wanted,
                         vela_import *import);

/* load.c */
/* Begins an attempt at a file that has a status, in place of any other. */
bool vela_load_begin(vela_assets *assets, vela_vertex file, int priority, vela_error *error);
/* Gives a unit a status, and begins to load it if it is unloaded. */
bool vela_load_demand(vela_assets *assets, vela_vertex unit, int priority, vela_error *error);
void vela_load_cancel(vela_assets *assets, vela_load *load);
void vela_load_free(vela_assets *assets, vela_load *load);
void vela_load_set_priority(vela_assets *assets, vela_vertex unit, int priority);
/* Follows the links of finished imports, and publishes those that wait for nothing. Returns false
 * if the time ran out. */
bool vela_loads_advance(vela_assets *assets, uint64_t nanoseconds);
/* The same two stages for the loads of the last walk, whose imports must be over. They can be
 * finished once all have been followed, and their failures are not logged. */
void vela_loads_follow_steps(vela_assets *assets);
void vela_loads_finish_steps(vela_assets *assets);

/* publish.c */
/* Puts an import's content in the graph. On failure the file may have lost what it had. */
bool vela_publish(vela_assets *assets, vela_vertex file, vela_import *import, vela_error *error);
/* Adds an edge to each file that an import read. */
bool vela_publish_reads(vela_assets *assets, vela_vertex file, const vela_import *import,
                        vela_error *error);

/* collect.c */
/* Notes that an asset may have lost its last user. */
void vela_suspect(vela_assets *assets, vela_vertex vertex);
/* Frees the suspects that nothing uses, for about `budget` nanoseconds. The rest stay suspects. */
void vela_collect(vela_assets *assets, uint64_t budget);

/* forget.c: notes a file or a folder, to be removed later if it is then deleted and unused. It may
 * remove one that was noted earlier. */
void vela_forget_later(vela_assets *assets, vela_vertex vertex);

/* reload.c */
/* For when an attempt begins and when it ends. They do nothing unless hot reload is on. */
void vela_reload_before(vela_assets *assets, vela_vertex file);
void vela_reload_after(vela_assets *assets, vela_vertex file);
/* Begins to reload for the changes that have settled, or for all with `hurry`. */
void vela_reload_changed(vela_assets *assets, bool hurry);

/* client.c */
typedef void vela_witness_function(vela_assets *assets, const vela_witness *witness, void *user);
/* Shows each asset that the clients use, at least once. */
void vela_clients_list(vela_assets *assets, vela_witness_function *see, void *user);
bool vela_witness_holds(const vela_witness *witness);
/* Keeps a file's prefabs and memory from being freed by its next publishing. */
bool vela_clients_retire(vela_assets *assets, vela_vertex file, vela_error *error);
void vela_clients_free_retired(vela_assets *assets);
bool vela_clients_follow(vela_assets *assets, vela_error *error);

#endif
