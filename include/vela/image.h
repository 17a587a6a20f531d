/* What sprites and canvases show: textures, parts of them, and atlases. Threads are as in assets.h.
 */
#ifndef VELA_IMAGE_H
#define VELA_IMAGE_H

#include <vela/assets.h>

VELA_BEGIN_DECLARATIONS

/* From its top left corner. */
typedef struct vela_rect {
    float x, y, width, height;
} vela_rect;

/* Zero gives the default for each field. Lengths are in pixels of the texture. */
typedef struct vela_image {
    /* A texture, or an image of an atlas. Null is plain white. Nothing is drawn while it loads. */
    vela_asset asset;
    uint32_t frame;   /* Of an atlas's image that has several. It wraps round. */
    vela_rect region; /* Of a texture. Default: all of it. */
    /* Left, top, right and bottom edges that keep their size while the middle stretches. Default:
     * the atlas's, or none. */
    vela_vec4 borders;
    vela_asset normals; /* For lit sprites: laid out as the texture, with +Y up. */
    bool flip_x, flip_y;
    bool pixelated; /* Magnified, it shows square pixels. */
    bool additive;  /* It adds its light to what is behind. */
} vela_image;

/* The linear colour for an sRGB one that is written 0xRRGGBBAA. */
vela_vec4 vela_rgba(uint32_t code);

/* Lets `assets` load, reload and cook atlases (".atlas") and fonts (".ttf", ".otf", ".ttc"). A
 * renderer does this for its own assets. It may be called again. Fails if memory is short. */
bool vela_2d_importers_register(vela_assets *assets, vela_error *error);

/* The image "ATLAS#image/NAME" of a loaded atlas, which owns it. Fails if it has no such image. */
vela_asset vela_atlas_image(const vela_assets *assets, vela_asset atlas, const char *name,
                            vela_error *error);

/* In pixels; zero while it is not loaded. */
vela_vec2 vela_image_size(const vela_assets *assets, const vela_image *image);

/* Copies `count` loaded RGBA8 textures into a new one, of which the caller gets a reference, and
 * writes the image that stands for each. Fails on another format, and if they do not fit within
 * VELA_MAX_TEXTURE_SIDE. */
vela_asset vela_atlas_pack(vela_assets *assets, const vela_asset *textures, uint32_t count,
                           vela_image *images, vela_error *error);

VELA_END_DECLARATIONS

#endif
