/* How an arc carries paths and times from the site that it leads to, back to the one that has it.
 */
#ifndef VELA_ASSETS_USD_COMPOSE_SITES_MAPPING_H
#define VELA_ASSETS_USD_COMPOSE_SITES_MAPPING_H

#include "assets/usd/layer/layer.h"

#include <vela/stage.h>

struct vela_composer;

enum {
    VELA_FROM,
    VELA_TO
};

/* A path goes by the pair with the longest start that it lies under, and only if it would come back
 * by the same pair. A pair that ends at zero stops it. Mappings are interned. */
typedef struct vela_mapping {
    vela_time_map time;
    uint32_t count;
    uint32_t keeps_others; /* Paths under no pair stay as they are, rather than stop. */
    vela_usd_path pairs[][2];
} vela_mapping;

extern const vela_mapping vela_same_mapping;

/* None of these returns NULL, even on failure. */
const vela_mapping *vela_mapping_create(struct vela_composer *composer, vela_usd_path from,
                                        vela_usd_path to, bool keeps_others, vela_time_map time);
const vela_mapping *vela_mapping_keep_others(struct vela_composer *composer,
                                             const vela_mapping *mapping);
/* Applies `inner`, then `outer`. */
const vela_mapping *vela_mapping_compose(struct vela_composer *composer, const vela_mapping *outer,
                                         const vela_mapping *inner);
const vela_mapping *vela_mapping_invert(struct vela_composer *composer,
                                        const vela_mapping *mapping);

/* Takes a path that is on the side `start`, VELA_FROM or VELA_TO, to the other. Zero if it stops.
 */
vela_usd_path vela_mapping_apply(struct vela_composer *composer, const vela_mapping *mapping,
                                 vela_usd_path path, int start);

#endif
