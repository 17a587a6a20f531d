/* A catalog: all that lies in one asset folder, with UUIDs, settings and content hashes. Its stored
 * form is the index, thanks to which a file that has not changed is not read again.
 *
 * One thread at a time may scan; any number may read. */
#ifndef VELA_ASSETS_IDENTITY_SCAN_CATALOG_H
#define VELA_ASSETS_IDENTITY_SCAN_CATALOG_H

#include "assets/identity/path.h"
#include "base/containers/array.h"
#include "base/containers/hash_index.h"
#include "base/containers/text.h"

#include <vela/project.h>

/* Vela's own folder, at the top of an asset folder. */
#define VELA_STATE_FOLDER "/.vela"

/* Where an entry's UUID comes from. */
typedef enum vela_standing {
    VELA_STANDING_SETTLED, /* Its own sidecar. */
    VELA_STANDING_NEW,     /* It has no sidecar, so its path. */
    VELA_STANDING_MOVED,   /* The sidecar that it left behind, which is `other`. */
    VELA_STANDING_COPY,    /* Its sidecar is a copy of that of `other`, so its path. */
    VELA_STANDING_CLASH,   /* None: `other` has the same, and either may be the copy. */
    VELA_STANDING_DAMAGED, /* None: its sidecar cannot be read. */
    /* The rest are not assets. */
    VELA_STANDING_ORPHAN,   /* A sidecar without a file. */
    VELA_STANDING_CLAIMED,  /* The same, and `other` is MOVED. */
    VELA_STANDING_LEFTOVER, /* A second name for the sidecar of `other`, from a move cut short. */
    VELA_STANDING_SKIPPED,  /* A link to a folder, a device and the like. */
} vela_standing;

/* Texts are positions in the catalog's text. Zero is the empty one. */
typedef struct vela_catalog_entry {
    vela_uuid uuid;     /* Null if it has none. */
    vela_uuid declared; /* What its sidecar says, or last said. */
    /* The hash of a file's bytes, or of the UUIDs in a folder. An orphan keeps that of its file.
     * The root's is the digest. Null if unknown. */
    vela_uuid content;
    uint64_t size;
    uint64_t stamp, sidecar_stamp; /* They change when the files do. Zero: do not trust. */
    uint32_t parent, first_child, child_count;
    uint32_t other;           /* As the standing says. */
    uint32_t twin;            /* An asset whose name has the same key, or zero. */
    uint32_t path, name, key; /* Texts: a clean asset path, its last name, and that name's key. */
    uint32_t sidecar;         /* Text: the name of its sidecar. */
    uint32_t settings;        /* Text, for vela_settings_get. */
    uint32_t fault;           /* Text: why it or its sidecar cannot be read, with the path. */
    uint16_t kind;            /* A vela_entry; none for what is not an asset. */
    uint16_t standing;
} vela_catalog_entry;

/* Start one as (vela_catalog){.text.allocator = ...}. */
typedef struct vela_catalog {
    /* The root first. A folder's children lie together, after it, in the order of their keys. */
    VELA_ARRAY(vela_catalog_entry) entries;
    vela_text text;
    vela_hash_index by_uuid;
    /* Of every file's path, UUID, content and settings, and of where links to folders lead. */
    vela_uuid digest;
    bool stored;          /* The index that was last asked for holds just this. */
    uint64_t fresh_until; /* By uv_hrtime: see vela_catalog_is_fresh. */
} vela_catalog;

typedef struct vela_catalog_desc {
    const char *folder; /* A real path of the system. */
    /* Optional: a file to keep the index in, in place of the folder's own. Its folder must exist.
     * A scan in VELA_SCAN_READ mode writes this and nothing else. */
    const char *index;
    bool hashes;     /* Whether the content of every file must be known. */
    vela_jobs *jobs; /* Optional. */
    vela_scan_desc scan;
} vela_catalog_desc;

/* Brings a catalog up to date, and reports findings to `scan.report`, if there is one. Faults of
 * single files do not fail it: see vela_catalog_check. */
bool vela_catalog_scan(vela_catalog *catalog, const vela_catalog_desc *desc, vela_error *error);
/* Whether a lookup that finds nothing may do without a scan: the folder is large, was scanned
 * lately, and no name has come or gone since. A file may have been rewritten where it lies. */
bool vela_catalog_is_fresh(const vela_catalog *catalog, const char *folder);
/* Fills an empty catalog from the folder's index, if that is sound, without looking further. */
void vela_catalog_recall(vela_catalog *catalog, const char *folder);
void vela_catalog_free(vela_catalog *catalog);

static inline const char *vela_catalog_text(const vela_catalog *catalog, uint32_t position)
{
    return catalog->text.bytes + position;
}

/* Fails, naming the path and the cause, if an asset has no UUID, cannot be read, or has a twin. */
bool vela_catalog_check(const vela_catalog *catalog, const vela_catalog_entry *entry,
                        vela_error *error);

/* The asset at a clean path, by the case rule; or NULL. */
const vela_catalog_entry *vela_catalog_find(const vela_catalog *catalog, const char *path);
/* The asset that has this UUID; else one of those that clash over it or last had it; else NULL. */
const vela_catalog_entry *vela_catalog_find_uuid(const vela_catalog *catalog, vela_uuid uuid);

#endif
