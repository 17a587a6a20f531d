#include "render/flat/image/image.h"

#include "assets/loading/use/client.h"
#include "base/math/srgb.h"

#include <math.h>
#include <vela/asset_type.h>
#include <vela/loading.h>

static float decode_srgb(uint32_t byte)
{
    return vela_srgb_decode((float)(byte & 0xff) / 255);
}

vela_vec4 vela_rgba(uint32_t code)
{
    return (vela_vec4){decode_srgb(code >> 24), decode_srgb(code >> 16), decode_srgb(code >> 8),
                       (float)(code & 0xff) / 255};
}

vela_image_finder vela_image_finder_start(const vela_assets *assets)
{
    return (vela_image_finder){assets, assets ? vela_asset_type_find(assets, VELA_IMAGE_TYPE)
                                              : VELA_ASSET_NONE};
}

static vela_atlas_part look_up(const vela_image_finder *finder, vela_asset asset)
{
    const vela_atlas_part *listed =
        finder->part_type ? vela_asset_content(finder->assets, asset, finder->part_type) : NULL;
    vela_atlas_part part = listed ? *listed : (vela_atlas_part){.texture = asset};
    const vela_texture *texture = vela_asset_texture(finder->assets, part.texture);
    if (!texture)
        return (vela_atlas_part){0};
    if (!listed)
        part.region = (vela_rect){0, 0, (float)texture->width, (float)texture->height};
    return part;
}

static void flip(float *start, float *length, float *first_border, float *last_border)
{
    float border = *first_border;
    *first_border = *last_border;
    *last_border = border;
    *start += *length;
    *length = -*length;
}

bool vela_image_find(vela_image_finder *finder, const vela_image *image, vela_found_image *found)
{
    *found = (vela_found_image){.size = {1, 1},
                                .flags = (image->pixelated ? VELA_QUAD_PIXELATED : 0) |
                                         (image->additive ? VELA_QUAD_ADDITIVE : 0)};
    if (!image->asset.id)
        return true;
    if (!finder->assets)
        return false;
    uint64_t revision = vela_assets_revision(finder->assets);
    if (image->asset.id != finder->last.id || revision != finder->revision)
        finder->part = look_up(finder, image->asset);
    finder->revision = revision;
    finder->last = image->asset;
    const vela_atlas_part *part = &finder->part;
    if (!part->texture.id)
        return false;

    vela_rect source = part->region;
    if (part->frames > 1) {
        uint32_t frame = image->frame % part->frames, row = frame / part->columns;
        source.x += source.width * (float)(frame % part->columns);
        source.y += source.height * (float)row;
    } else if (!part->frames && image->region.width > 0 && image->region.height > 0) {
        source = image->region;
    }
    vela_vec4 borders = vela_vec4_any(image->borders) ? image->borders : part->borders;
    found->size = (vela_vec2){source.width, source.height};
    if (image->flip_x)
        flip(&source.x, &source.width, &borders.x, &borders.z);
    if (image->flip_y)
        flip(&source.y, &source.height, &borders.y, &borders.w);
    found->source = source;
    found->borders = borders;
    found->texture = part->texture;
    found->normals = image->normals.id ? image->normals : part->normals;
    return true;
}

vela_vec2 vela_image_size(const vela_assets *assets, const vela_image *image)
{
    vela_image_finder finder = vela_image_finder_start(assets);
    vela_found_image found;
    return image && vela_image_find(&finder, image, &found) ? found.size : (vela_vec2){0};
}

bool vela_image_check(const vela_assets *assets, const vela_image *image, vela_error *error)
{
    vela_asset asset = image->asset;
    if (asset.id && !(assets && (vela_asset_can_be(assets, asset, VELA_ASSET_TEXTURE) ||
                                 vela_asset_can_be(assets, asset,
                                                   vela_asset_type_find(assets, VELA_IMAGE_TYPE)))))
        return vela_fail(error, VELA_ERROR_HANDLE,
                         "the image's asset is neither a texture nor an image of an atlas");
    return !image->normals.id ||
           (assets && vela_asset_can_be(assets, image->normals, VELA_ASSET_TEXTURE)) ||
           vela_fail(error, VELA_ERROR_HANDLE, "the image's normals are not a texture");
}
