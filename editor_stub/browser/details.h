/* What the browser shows of the chosen asset: its path, UUID, import settings and links. */
#ifndef VELA_EDITOR_DETAILS_H
#define VELA_EDITOR_DETAILS_H

#include "editor_stub/browser/index.h"

enum {
    VELA_MOST_SETTINGS = 32,
    VELA_MOST_LINKS = 200 /* That are listed, each way. */
};

typedef struct vela_asset_links_list {
    vela_asset assets[VELA_MOST_LINKS]; /* The catalogue's. */
    uint32_t count;                     /* Of all. */
} vela_asset_links_list;

typedef struct vela_asset_details {
    char path[VELA_ASSET_PATH_SIZE]; /* Empty for none. */
    vela_uuid uuid;
    bool is_folder;
    vela_error fault; /* Of its sidecar. */
    struct {
        char key[64], value[256];
        bool is_set;
        const char *choices; /* With spaces between; or NULL, if any text will do. */
    } settings[VELA_MOST_SETTINGS];
    uint32_t setting_count;
    vela_asset_links_list uses, users;
} vela_asset_details;

/* What the user has asked for. Each is empty, or a path. */
typedef struct vela_asset_wishes {
    char move_to[VELA_ASSET_PATH_SIZE], show[VELA_ASSET_PATH_SIZE];
} vela_asset_wishes;

/* Read them again when the catalogue is another. `asset` is one of `assets`. */
void vela_asset_details_read(vela_asset_details *details, vela_assets *assets, vela_asset asset,
                             const vela_catalogue *catalogue);
void vela_asset_details_draw(const vela_asset_details *details, vela_workspace *workspace,
                             const vela_asset_index *index, vela_asset_wishes *wishes);

bool vela_path_has_extension(const char *path, const char *extensions);

#endif
