/* The images of a material. USD takes any channel of any image for each input, where a Vela
 * material wants some side by side; those that are not are gathered into a new texture. */
#include "assets/usd/schema/files.h"
#include "assets/usd/schema/read/reader.h"

#include <stdio.h>

/* An image that is packed in with its layer, or NULL. */
static vela_texture *read_packaged(vela_usd_reader *reader, const vela_usd_channel *channel)
{
    vela_import *import = reader->import;
    vela_property file = vela_prim_property(reader->stage, channel->prim, channel->attribute);
    const char *layer = vela_stage_layer_path(reader->stage, file.source.layer);
    vela_path package, name;
    if (!layer || !vela_has_extension(layer, "usdz") ||
        !vela_usd_clean_path(import->mounts, import->path, layer, &package, NULL) ||
        !vela_path_resolve("/", vela_usd_text(file.value, 0, ""), &name, NULL) || !name.text[0])
        return NULL;
    vela_error cause;
    vela_importer importer = vela_import_importer_of(import, name.text);
    const vela_source *whole = vela_import_read_at(import, package.text, &cause);
    vela_source image = whole ? vela_usdz_find(whole, name.text + 1) : (vela_source){0};
    if (whole && (!image.bytes || importer.type != VELA_ASSET_TEXTURE))
        return NULL;
    /* The copy is aligned, and lasts in case the importer points into it. */
    image.bytes = whole ? vela_usd_keep(reader, image.bytes, image.size, 1) : NULL;
    vela_texture *texture =
        image.bytes ? importer.run(importer.user, import, &image, &cause) : NULL;
    if (!texture && !vela_usd_failed(reader))
        vela_usd_blame(reader, channel->prim, name.text + 1, &cause);
    return texture;
}

/* `inner` holds the pixels, for the caller to free. */
static const vela_texture *read_pixels(vela_usd_reader *reader, const vela_usd_channel *channel,
                                       vela_import *inner)
{
    const vela_texture *texture = read_packaged(reader, channel);
    vela_path path;
    const char *part;
    vela_error cause = {VELA_ERROR_UNSUPPORTED,
                        "its channels cannot be rearranged once it is cooked"};
    if (texture || !vela_usd_file(reader, channel->prim, channel->attribute, 0, &path, &part))
        return texture;
    if (vela_import_within(reader->import, path.text, VELA_ASSET_TEXTURE, inner, &cause) &&
        !vela_pixels_are_blocks(((const vela_texture *)inner->content)->format))
        return inner->content;
    vela_usd_blame(reader, channel->prim, channel->attribute, &cause);
    return NULL;
}

static uint8_t sample(const vela_texture *image, size_t at)
{
    if (image->format == VELA_PIXELS_RGBA8)
        return ((const uint8_t *)image->pixels)[at];
    if (image->format == VELA_PIXELS_RGBA16)
        return (uint8_t)(((const uint16_t *)image->pixels)[at] >> 8);
    return (uint8_t)(fminf(fmaxf(((const float *)image->pixels)[at], 0), 1) * 255 + 0.5f);
}

static void copy_channel(const vela_texture *from, int channel, const vela_texture *to,
                         uint8_t *out)
{
    uint64_t step = ((uint64_t)from->width << 32) / to->width;
    for (size_t y = 0; y < to->height; y++) {
        size_t row = y * from->height / to->height * from->width;
        for (uint64_t x = 0; x < to->width; x++, out += 4)
            *out = sample(from, (row + ((x * step + step / 2) >> 32)) * 4 + (size_t)channel);
    }
}

static vela_texture *gather(vela_usd_reader *reader, const vela_usd_channel channels[4],
                            const vela_uuid files[4])
{
    vela_import inner[4] = {0};
    const vela_texture *images[4] = {0};
    vela_texture whole = {0};
    for (int i = 0; i < 4; i++) {
        if (!channels[i].prim.id)
            continue;
        images[i] = i && vela_uuid_equal(files[i], files[i - 1])
                        ? images[i - 1]
                        : read_pixels(reader, &channels[i], &inner[i]);
        whole.width = VELA_MAX(whole.width, images[i] ? images[i]->width : 0);
        whole.height = VELA_MAX(whole.height, images[i] ? images[i]->height : 0);
    }
    size_t size = (size_t)whole.width * whole.height * 4;
    uint8_t *pixels = size ? vela_usd_keep(reader, NULL, size, 1) : NULL;
    if (pixels)
        whole.pixels = memset(pixels, UINT8_MAX, size);
    for (int i = 0; pixels && i < 4; i++)
        if (images[i])
            copy_channel(images[i], channels[i].index, &whole, pixels + i);
    for (int i = 0; i < 4; i++)
        vela_import_free(&inner[i]);
    return pixels ? vela_usd_keep(reader, &whole, 1, sizeof whole) : NULL;
}

static vela_uuid key_of_file(vela_usd_reader *reader, const vela_usd_channel *channel)
{
    vela_property file = vela_prim_property(reader->stage, channel->prim, channel->attribute);
    const char *layer = vela_stage_layer_path(reader->stage, file.source.layer);
    return vela_usd_key_value(
        reader, vela_usd_key((vela_uuid){0}, layer, layer ? strlen(layer) : 0), file.value);
}

vela_asset vela_usd_read_texture(vela_usd_reader *reader, const vela_usd_channel channels[4])
{
    vela_uuid files[4] = {0};
    vela_usd_memory memory = {{VELA_ASSET_TEXTURE}};
    const vela_usd_channel *first = NULL;
    bool in_place = true;
    for (int i = 0; i < 4; i++) {
        if (!channels[i].prim.id)
            continue;
        first = first ? first : &channels[i];
        files[i] = key_of_file(reader, &channels[i]);
        in_place &= channels[i].index == i && !channels[i].is_alone &&
                    vela_uuid_equal(files[i], files[first - channels]);
        memory.key.low += 4 * (uint64_t)i + (uint64_t)channels[i].index;
        memory.key = vela_usd_key(memory.key, &files[i], sizeof files[i]);
    }
    if (!first)
        return (vela_asset){0};
    if (in_place)
        memory.key = files[first - channels];
    const vela_usd_memory *known = vela_usd_recall_asset(reader, memory.key);
    if (known)
        return known->look.asset;
    vela_texture *texture =
        in_place ? read_packaged(reader, first) : gather(reader, channels, files);
    if (in_place && !texture)
        return vela_usd_link(reader, first->prim, first->attribute, 0, VELA_ASSET_TEXTURE);
    /* Any number of shaders may use it, so it is named for its images alone. */
    const char *file =
        vela_usd_text(vela_prim_get(reader->stage, first->prim, first->attribute), 0, "");
    const char *slash = strrchr(file, '/');
    char name[96];
    snprintf(name, sizeof name, "%.80s.%08x", slash ? slash + 1 : file, (unsigned)memory.key.low);
    memory.look.asset = vela_usd_add(reader, VELA_ASSET_TEXTURE, first->prim, name, texture);
    vela_usd_remember(reader, &reader->made, memory);
    return memory.look.asset;
}
