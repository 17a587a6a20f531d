/* The inside of a gallery: gallery.c draws its views, and verdict.c compares a draft with them. */
#ifndef VELA_ASSETS_DETAIL_GALLERY_VIEWS_H
#define VELA_ASSETS_DETAIL_GALLERY_VIEWS_H

#include "assets/detail/judging/gallery.h"
#include "assets/detail/judging/poses.h"

enum {
    VIEWS = 8,
    LONGEST_SIDE = 128,
    FEWEST_PIXELS = 512, /* That a primitive covers in a view, on average. */
};

#define TEXTURE_CONTRAST 0.8f /* What a pixel changes by if it shows another part of a texture. */
#define SWATCH 0.0625f        /* UVs this far apart have nothing in common, even in a palette. */

/* A vela_finish, over two. */
enum {
    BARE,
    TEXTURED,
    PATTERNED,
    TEXTURINGS
};

/* How a pixel of a draft differs. Those before ASTRAY have signs, and so may cancel. */
enum {
    COVER,
    TURN,
    TINT = TURN + 3,
    ASTRAY = TINT + 4,
    SLIDE,          /* In pixels. */
    PATTERN_ASTRAY, /* ASTRAY, if the texture is a fine pattern. */
    HOLE,           /* ASTRAY, with no texture. */
    GLEAM,
    SQUARE, /* Of the whole change. */
    FAULT_COUNT
};

typedef struct faults {
    float of[FAULT_COUNT];
} faults;

typedef struct view {
    vela_vec3 right, up, back;
    vela_vec2 origin; /* Of its first pixel, along those. */
    vela_sketch full;
    vela_vec3 *normals; /* By pixel. */
    float covered;      /* Pixels that show something. */
    /* Those where a draft covers what was bare or the reverse, and where it shows the wrong colour.
     */
    float flipped, wrong[TEXTURINGS];
    faults *sums; /* Of all pixels above and to the left of each corner of a pixel. */
} view;

struct vela_gallery {
    const vela_primitive *primitive;
    uint32_t target_count;
    vela_trial_pose poses[VELA_TRIAL_POSES];
    float pixel, covered; /* Its size, and how many the views have in all that show something. */
    float uv_pixels[VELA_UV_SETS];     /* How far a unit of UV reaches over the surface. */
    float pictorial, texture_contrast; /* The first is zero for a palette, and one for a picture. */
    float room;                        /* `covered`, or more if the primitive is sparse. */
    view views[VIEWS];
    vela_vec3 *points, *normals; /* By vertex, as last posed and seen. */
    vela_sketch_pixel *pixels;   /* Of a draft. */
    uint16_t *distances;
    vela_match *matches;
};

vela_sketch vela_gallery_draw(vela_gallery *g, const view *v, const vela_draft *draft,
                              vela_sketch_pixel *pixels);
/* Of what was last drawn. */
vela_vec3 vela_gallery_normal(const vela_gallery *g, const vela_spot *at);

#endif
