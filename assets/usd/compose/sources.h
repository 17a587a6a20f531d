/* The layers that a stage has asked for, by path. None is dropped until the stage is. */
#ifndef VELA_ASSETS_USD_COMPOSE_SOURCES_H
#define VELA_ASSETS_USD_COMPOSE_SOURCES_H

#include "assets/usd/layer/layer.h"

#include <vela/stage.h>

#define VELA_NO_SOURCE UINT32_MAX

typedef struct vela_layer_source {
    vela_usd_layer *layer; /* NULL if it could not be opened; then `failure` says why. */
    vela_stage_fault failure;
    vela_usd_token path;
    bool is_muted;
} vela_layer_source;

typedef struct vela_layer_sources {
    vela_usd_names *names;
    vela_stage_open_function *open;
    void *user;
    VELA_ARRAY(vela_layer_source) all; /* The root first. */
    vela_hash_index index;             /* By path. */
    uint64_t spec_count;               /* In all layers, when they were opened. */
} vela_layer_sources;

/* The path that `link` means in the layer at `from`. Works as snprintf does. */
size_t vela_link_resolve(const char *from, const char *link, char *path, size_t size);
/* The same, interned. VELA_USD_NO_TOKEN if memory is short. */
vela_usd_token vela_link_intern(vela_usd_names *names, const char *from, const char *link);

/* Opens a layer, without adding it. */
vela_usd_layer *vela_sources_open(vela_layer_sources *sources, vela_usd_token path,
                                  vela_error *error);
/* Takes `layer`, unless it fails for want of memory. */
bool vela_sources_add(vela_layer_sources *sources, vela_usd_token path, vela_usd_layer *layer);
/* These three give an index into `all`, or VELA_NO_SOURCE. The last opens what is not there yet,
 * remembers a failure to, and itself fails only for want of memory. */
uint32_t vela_sources_find(const vela_layer_sources *sources, vela_usd_token path);
uint32_t vela_sources_find_layer(const vela_layer_sources *sources, const vela_usd_layer *layer);
uint32_t vela_sources_require(vela_layer_sources *sources, vela_usd_token path);
void vela_sources_free(vela_layer_sources *sources);

static inline const char *vela_source_path(const vela_layer_sources *sources, uint32_t source)
{
    return vela_usd_token_text(sources->names, sources->all.items[source].path);
}

#endif
