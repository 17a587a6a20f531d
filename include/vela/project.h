/* Working on an asset folder as a whole: scanning it, searching it, following its links, and moving
 * its files. docs/asset-identity.md has the rules.
 *
 * Every function needs the vela_assets to itself, blocks until it is done, and calls back on the
 * calling thread. A callback must not change the vela_assets, and the text that it is given lasts
 * for the call. Only those functions that say so write to the disk. */
#ifndef VELA_PROJECT_H
#define VELA_PROJECT_H

#include <vela/assets.h>

VELA_BEGIN_DECLARATIONS

/* Lays a folder over all that is mounted: where both have a path, it wins. What is loaded already
 * stays as it is. Fails if the folder is missing. */
bool vela_assets_mount(vela_assets *assets, const char *folder, vela_error *error);

typedef enum vela_finding_kind {
    /* What was done. */
    VELA_FINDING_CREATED,    /* A sidecar was written for what had none. */
    VELA_FINDING_FOLLOWED,   /* A sidecar was brought along after its file. */
    VELA_FINDING_RENUMBERED, /* A copy was given a UUID of its own. */
    /* Warnings. */
    VELA_FINDING_PENDING, /* One of the last two is for a scan that writes to do. */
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

typedef enum vela_scan_mode {
    VELA_SCAN_READ,  /* Writes nothing. */
    VELA_SCAN_WRITE, /* Brings the sidecars and the index up to date. */
    /* Also settles what cannot be proved: of assets that share a UUID, `keep` or else the one with
     * the oldest sidecar keeps it. A sidecar that has no guid is given one. */
    VELA_SCAN_REPAIR,
} vela_scan_mode;

typedef struct vela_scan_desc {
    vela_scan_mode mode;
    const char *keep; /* Optional, for a repair: the path of a file or a folder. */
    void (*report)(void *user, const vela_finding *finding);
    void (*progress)(void *user, uint32_t done, uint32_t total);
    void *user;
} vela_scan_desc;

VELA_END_DECLARATIONS

#endif
