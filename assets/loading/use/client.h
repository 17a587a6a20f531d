/* Graphs that use assets, such as scenes. An asset in a VELA_FIELD_ASSET of any of a client's
 * components is in use. Nothing is counted as values come and go: the graph is searched when an
 * asset has no other user left. */
#ifndef VELA_ASSETS_LOADING_USE_CLIENT_H
#define VELA_ASSETS_LOADING_USE_CLIENT_H

#include <vela/assets.h>

typedef struct vela_asset_client {
    const vela_graph *graph;
    /* Called by a vela_assets_update after which some asset shows something else. */
    bool (*follow)(void *user, vela_error *error);
    void *user;
} vela_asset_client;

bool vela_assets_attach(vela_assets *assets, vela_asset_client client, vela_error *error);
/* A graph that is not attached is ignored. */
void vela_assets_detach(vela_assets *assets, const vela_graph *graph);

/* Whether an asset has been asked for, and is of this type as far as is known yet. */
bool vela_asset_can_be(const vela_assets *assets, vela_asset asset, vela_asset_type type);

/* For `follow`: the prefab that had this revision, if it was replaced since the last call. */
const vela_prefab *vela_assets_retired_prefab(const vela_assets *assets, uint64_t revision);

#endif
