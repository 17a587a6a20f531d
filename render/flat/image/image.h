/* Works out which texels a vela_image means. */
#ifndef VELA_RENDER_FLAT_IMAGE_H
#define VELA_RENDER_FLAT_IMAGE_H

#include "render/flat/quads.h"

#define VELA_IMAGE_TYPE "image"

/* The content of an atlas's image. */
typedef struct vela_atlas_part {
    const char *name;
    vela_asset texture, normals;
    vela_rect region; /* Of the first frame. */
    vela_vec4 borders;
    uint32_t frames, columns;
} vela_atlas_part;

/* Remembers the last asset that it looked up, until the assets change. */
typedef struct vela_image_finder {
    const vela_assets *assets; /* May be NULL. */
    vela_asset_type part_type;
    vela_asset last;
    uint64_t revision;
    vela_atlas_part part; /* Its texture is null if there is nothing to show. */
} vela_image_finder;

typedef struct vela_found_image {
    vela_asset texture, normals;
    vela_rect source; /* These two are flipped already. */
    vela_vec4 borders;
    vela_vec2 size; /* In pixels. */
    uint32_t flags;
} vela_found_image;

vela_image_finder vela_image_finder_start(const vela_assets *assets);
/* False if it has nothing to show. */
bool vela_image_find(vela_image_finder *finder, const vela_image *image, vela_found_image *found);
/* Fails on an asset that can never be shown. */
bool vela_image_check(const vela_assets *assets, const vela_image *image, vela_error *error);

static inline bool vela_vec4_any(vela_vec4 v)
{
    return v.x > 0 || v.y > 0 || v.z > 0 || v.w > 0;
}

/* `wanted`, with the sides that are zero filled in from the image's pixels times `scale`. */
static inline vela_vec2 vela_image_fit(vela_vec2 pixels, vela_vec2 wanted, float scale)
{
    if (wanted.x != 0 && wanted.y != 0)
        return wanted;
    scale = wanted.x != 0 ? wanted.x / pixels.x : wanted.y != 0 ? wanted.y / pixels.y : scale;
    return (vela_vec2){pixels.x * scale, pixels.y * scale};
}

#endif
