/* Moving, copying and deleting an asset with its sidecar, in one mounted folder. Each takes effect
 * by one rename, and at every moment the asset has its sidecar beside it. */
#ifndef VELA_ASSETS_IDENTITY_PROJECT_TRANSFER_H
#define VELA_ASSETS_IDENTITY_PROJECT_TRANSFER_H

#include "assets/identity/mount.h"

typedef enum vela_transfer_kind {
    VELA_TRANSFER_MOVE,
    VELA_TRANSFER_COPY,
    VELA_TRANSFER_DELETE,
} vela_transfer_kind;

typedef struct vela_transfer {
    vela_transfer_kind kind;
    vela_mount *mount;
    vela_jobs *jobs;
    vela_scan_desc scan; /* For the scans before and after. */
    const char *from;    /* A clean path. */
    vela_path to;        /* A clean path, which is given the spelling of the folders that exist. */
} vela_transfer;

bool vela_transfer_run(vela_transfer *transfer, vela_error *error);

#endif
