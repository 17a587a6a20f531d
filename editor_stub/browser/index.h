/* All that the project holds, and the links between its files. It is made on a thread of its own,
 * from assets of its own, and the last one serves until the next is whole. */
#ifndef VELA_EDITOR_INDEX_H
#define VELA_EDITOR_INDEX_H

#include <stdatomic.h>
#include <vela/project.h>

#include "editor_stub/document/document.h"
#include "editor_stub/panel.h"

#define VELA_ASSET_PATH_SIZE 1024

typedef struct vela_catalogue {
    vela_assets *assets; /* As of a scan with links. NULL until there has been one. */
    char *paths; /* Of all files, and of folders with a final slash. Each ends with a zero. */
    size_t size;
} vela_catalogue;

/* Zero to start with. */
typedef struct vela_asset_index {
    vela_catalogue shown, next;
    uint64_t scans;    /* That have ended well. Each gives another `shown`. */
    uint64_t revision; /* Of the document's files, when the last scan began; and one more. */
    bool is_wanted;    /* A panel sets this in each frame in which it needs `shown`. */
    bool is_scanning;
    const vela_document *document;
    vela_lane *lane;
    vela_scope *scope;
    atomic_bool is_cancelled;
} vela_asset_index;

/* Free it even if this fails. */
bool vela_asset_index_start(vela_asset_index *index, const vela_workspace *workspace,
                            vela_error *error);
void vela_asset_index_free(vela_asset_index *index);
/* Once a frame, before the panels: scans, if it `is_wanted` and out of date. */
void vela_asset_index_update(vela_asset_index *index, const vela_workspace *workspace);

#endif
