/* Working on an asset folder as a whole: scanning it, searching it, following its links, and moving
 * its files. docs/asset-identity.md has the rules.
 *
 * Every function needs the vela_assets to itself, blocks until it is done, and calls back on the
 * calling thread. A callback must not change the vela_assets, and the text that it is given lasts
 * for the call. Only those functions that say so write to the disk. */
#ifndef VELA_PROJECT_H
#define VELA_PROJECT_H

#include <vela/assets.h>
#include <vela/edge.h>

VELA_BEGIN_DECLARATIONS

/* Lays a folder or a pack over all that is mounted: where both have a path, it wins. What is loaded
 * already stays as it is. Fails if it is missing, or is a pack that is damaged or newer. */
bool vela_assets_mount(vela_assets *assets, const char *folder, vela_error *error);

typedef enum vela_finding_kind {
    /* What was done. */
    VELA_FINDING_CREATED,    /* A sidecar was written for what had none. */
    VELA_FINDING_FOLLOWED,   /* A sidecar was brought along after its file. */
    VELA_FINDING_RENUMBERED, /* A copy was given a UUID of its own. */
    VELA_FINDING_DELETED,    /* An asset was put in the trash. */
    VELA_FINDING_RELINKED,   /* A file was given the new path of what it refers to. */
    /* Warnings. */
    VELA_FINDING_PENDING, /* A copy or a move waits for a scan that writes. */
    VELA_FINDING_ORPHAN,  /* A sidecar has no file. */
    VELA_FINDING_SKIPPED, /* It is no asset: a link to a folder, say. */
    /* Faults. */
    VELA_FINDING_CLASH,       /* Two assets have one UUID, or names that differ only in case. */
    VELA_FINDING_UNREADABLE,  /* A file, a folder or a sidecar cannot be read or understood. */
    VELA_FINDING_UNWRITABLE,  /* A sidecar or the index cannot be written. */
    VELA_FINDING_BROKEN_LINK, /* The asset refers to what is not there. */
} vela_finding_kind;

typedef struct vela_finding {
    vela_finding_kind kind;
    vela_log_level level; /* By the three groups above. */
    const char *path;     /* Of the asset. */
    const char *message;  /* Complete, with the paths and UUIDs in it. */
} vela_finding;

/* Is told of each thing that a scan finds. */
typedef void vela_finding_function(void *user, const vela_finding *finding);

typedef enum vela_scan_mode {
    VELA_SCAN_READ,  /* Writes nothing, but see `remember_links`. */
    VELA_SCAN_WRITE, /* Brings the sidecars and the index up to date. */
    /* Also settles what cannot be proved: of assets that share a UUID, `keep` or else the one with
     * the oldest sidecar keeps it. A sidecar that has no guid is given one. USD layers get the
     * new paths of files that were moved behind our back. */
    VELA_SCAN_REPAIR,
} vela_scan_mode;

typedef struct vela_scan_desc {
    vela_scan_mode mode;
    const char *keep; /* Optional, for a repair: the path of a file or a folder. */
    /* Also puts every file, part and link in the graph, and reports broken links. This runs the
     * importer of each file that has changed, but for textures and raw files. */
    bool links;
    bool remember_links; /* Lets a scan that only reads add those to an index that exists. */
    vela_finding_function *report; /* NULL sends findings to the logger. */
    void *report_user;
    void (*progress)(void *user, uint32_t done, uint32_t total); /* Optional. */
    void *progress_user;
    /* Optional: asked between files, with `progress_user`, on any of the pool's threads. Once it
     * says true it must keep to that, and the scan fails with VELA_ERROR_CANCELLED. */
    bool (*is_cancelled)(void *user);
} vela_scan_desc;

/* Looks at every mounted folder, and gives the handles that are out their paths and UUIDs of now.
 * `desc` may be NULL. A fault of one file is a finding, and does not fail it. It fails if a whole
 * folder cannot be read or is past a limit; sidecars that it has written by then stay. */
bool vela_assets_scan(vela_assets *assets, const vela_scan_desc *desc, vela_error *error);
/* Grows as hot reload hears of changes in the mounted folders, so that a tool knows when to list or
 * scan again. Zero while hot reload is off. */
uint64_t vela_assets_heard_changes(const vela_assets *assets);

/* False also for a stale handle. Any number of threads may call this one at once. */
bool vela_asset_is_folder(const vela_assets *assets, vela_asset asset);

/* Returns whether to go on. */
typedef bool vela_asset_function(void *user, vela_asset asset);

/* Visits the files and folders in a folder, from every mount, in the order of their names. Fails
 * if the path is no folder. */
bool vela_asset_list(vela_assets *assets, const char *folder, vela_asset_function *visit,
                     void *user, vela_error *error);
/* Visits the files and folders that match a pattern, as for vela_graph_glob but in any letter case,
 * in the order of their paths. It scans the mounted folders, without writing. */
bool vela_assets_glob(vela_assets *assets, const char *pattern, vela_asset_function *visit,
                      void *user, vela_error *error);

typedef struct vela_link {
    vela_asset from, to;
    bool is_hard; /* By UUID, so that it survives a move; otherwise by path. */
} vela_link;

/* Is told of one link. */
typedef void vela_link_function(void *user, const vela_link *link);

/* Visits the links that leave an asset, or for VELA_IN reach it, as of the last scan with `links`.
 * A folder stands for all that is in it, and a part for its file. Any number of threads may call
 * this one at once. Fails on a stale handle. */
bool vela_asset_links(const vela_assets *assets, vela_asset asset, vela_direction direction,
                      vela_link_function *visit, void *user, vela_error *error);

/* Is told of one setting, as text. */
typedef void vela_setting_function(void *user, const char *key, const char *value);

/* Visits the import settings in a file's sidecar. Fails on a folder, a part, what is in a pack, and
 * a sidecar that is damaged. */
bool vela_asset_settings(vela_assets *assets, vela_asset asset, vela_setting_function *visit,
                         void *user, vela_error *error);
/* Scans as VELA_SCAN_WRITE does, and then writes one setting or, if `value` is NULL, takes it away.
 * No other line changes. It does not reload the file. It fails as the last does, and unless the
 * settings are plain "name: value" lines and the name is of a to z, digits and "_". */
bool vela_asset_set_setting(vela_assets *assets, vela_asset asset, const char *key,
                            const char *value, vela_error *error);

typedef struct vela_edit_desc {
    bool force;                    /* Delete even what others refer to. */
    vela_finding_function *report; /* NULL sends findings to the logger. */
    void *user;
} vela_edit_desc;

/* These three write: they scan the asset's folder as VELA_SCAN_WRITE does, and then change a file
 * or a folder with its sidecar, wholly or not at all, even if they are killed. `desc` may be NULL.
 * `to` is the whole new path, whose folders are made. They fail if it is taken, in any letter case,
 * and on a part or what is in a pack. */

/* Handles and UUIDs hold. Then USD layers, and files whose importer has `relink`, get the new
 * paths, one file at a time. If it is killed first, the next scan that writes does that for layers,
 * and moving it back mends the others. Each link by path that stays broken is reported. */
bool vela_asset_move(vela_assets *assets, vela_asset asset, const char *to,
                     const vela_edit_desc *desc, vela_error *error);
/* The copy has the same settings and new UUIDs. Its paths are mended and reported as in a move, so
 * that they lead where they did, or to the copy of that. If memory runs out at the very end, this
 * fails although the copy is there. */
vela_asset vela_asset_copy(vela_assets *assets, vela_asset asset, const char *to,
                           const vela_edit_desc *desc, vela_error *error);
/* Reports each file that would break and, if there is one, fails unless forced. The asset goes to
 * the folder's .vela/trash. What is loaded stays so. */
bool vela_asset_delete(vela_assets *assets, vela_asset asset, const vela_edit_desc *desc,
                       vela_error *error);

VELA_END_DECLARATIONS

#endif
