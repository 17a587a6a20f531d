/* All that is flat is a list of quads, which one program draws. The quads stay where they were
 * written; an order says which are drawn when, and cuts them into batches. */
#ifndef VELA_RENDER_FLAT_QUADS_H
#define VELA_RENDER_FLAT_QUADS_H

#include <vela/canvas.h>
#include <vela/sort.h>

#include "base/containers/array.h"

enum {
    VELA_QUAD_PAGE = 256,    /* Quads that are uploaded together. */
    VELA_BATCH_TEXTURES = 8, /* As in quads.frag. */
};

/* These, and the two structs that follow, are also in quads.glsl. */
typedef enum vela_quad_flag {
    VELA_QUAD_GLYPH = 1 << 0,
    VELA_QUAD_LINE = 1 << 1, /* From `origin` to `across`; `down.x` is its width. */
    VELA_QUAD_ON_TOP = 1 << 2,
    VELA_QUAD_PIXELATED = 1 << 3,
    VELA_QUAD_ADDITIVE = 1 << 4,
    VELA_QUAD_LIT = 1 << 5,
    /* `origin` is the pivot; `across` and `down` each hold a length, and then how far the corner
     * lies from the pivot. */
    VELA_QUAD_BILLBOARD = 1 << 6,
    VELA_QUAD_TRIANGLE = 1 << 7, /* Only the half that touches `origin`. */
    VELA_QUAD_DETAIL = 1 << 8,   /* Times one more than its detail's position, if it has one. */
} vela_quad_flag;

typedef struct vela_flat_quad {
    vela_vec3 origin;   /* The top left corner. */
    uint32_t red_green; /* Half floats. */
    vela_vec3 across;
    uint32_t blue_alpha;
    vela_vec3 down;
    uint32_t flags;
    vela_rect source; /* In texels. A negative side flips it. */
} vela_flat_quad;

#define VELA_UNCLIPPED                                                                             \
    {                                                                                              \
        -1e30f, -1e30f, 1e30f, 1e30f                                                               \
    }

/* What few quads need. Neighbours may share one. */
typedef struct vela_quad_detail {
    vela_vec4 clip, round_clip; /* Left, top, right and bottom, in the list's space. */
    vela_vec4 radii, border_color;
    vela_vec4 slices; /* In texels. */
    vela_vec2 size;   /* In its own units, as is the rest. Zero if it is only clipped. */
    float margin;     /* By which the quad is larger on each side, for a soft edge. */
    float border, blur, slice_scale;
    float clip_radius;
    float padding;
} vela_quad_detail;

/* What ordering and batching need to know of a quad. It has no padding. */
typedef struct vela_quad_look {
    vela_asset texture, normals;
    int32_t order;
    uint32_t layers; /* Zero if it is not drawn. */
} vela_quad_look;

/* Which parts of the program a batch needs. */
typedef enum vela_batch_need {
    VELA_BATCH_DETAILS = 1 << 0, /* Also for glyphs and lines. */
    VELA_BATCH_LIGHTS = 1 << 1,
    VELA_BATCH_MANY_TEXTURES = 1 << 2,
    VELA_BATCH_NEED_COUNT = 3,
} vela_batch_need;

typedef struct vela_quad_batch {
    uint32_t end; /* Among the order's entries. */
    uint32_t needs, texture_count;
    vela_asset textures[VELA_BATCH_TEXTURES];
    bool linear[VELA_BATCH_TEXTURES]; /* It holds normals. */
} vela_quad_batch;

/* The back end's copy of an array. */
typedef struct vela_flat_buffer {
    uint32_t name;
    size_t size;
    bool current;
} vela_flat_buffer;

typedef struct vela_quad_order {
    /* A quad's position; from bit 24, one more than the place of its texture in the batch, or zero;
     * and from bit 28 the same for its normals. */
    vela_indices entries;
    VELA_ARRAY(vela_quad_batch) batches;
    vela_flat_buffer buffer;
    bool current; /* For the two that follow. */
    vela_vec3 back;
    uint32_t layers;
} vela_quad_order;

typedef struct vela_quads {
    VELA_ARRAY(vela_flat_quad) quads;
    VELA_ARRAY(vela_quad_look) looks; /* One for each. */
    VELA_ARRAY(vela_quad_detail) details;
    VELA_ARRAY(uint8_t) changed; /* For each page, until it is uploaded. */
    vela_flat_buffer quad_buffer, detail_buffer;
} vela_quads;

typedef VELA_ARRAY(vela_sort_item) vela_sort_items;

/* Makes room for `more`. Fails past VELA_MAX_QUADS. */
bool vela_quads_reserve(const vela_allocator *allocator, vela_quads *list, size_t more,
                        vela_error *error);
/* Gives the flags that refer to a detail, or zero if memory is short. */
uint32_t vela_quads_add_detail(const vela_allocator *allocator, vela_quads *list,
                               const vela_quad_detail *detail);
void vela_quads_clear(vela_quads *list);
/* These leave the buffers to the back end. */
void vela_quads_free(const vela_allocator *allocator, vela_quads *list);
void vela_quad_order_free(const vela_allocator *allocator, vela_quad_order *order);

/* Threads may call it at once. */
static inline void vela_quads_mark(const vela_quads *list, uint32_t position)
{
    uint8_t *mark = &list->changed.items[position / VELA_QUAD_PAGE];
    if (!__atomic_load_n(mark, __ATOMIC_RELAXED))
        __atomic_store_n(mark, 1, __ATOMIC_RELAXED);
}

/* Needs room. */
static inline void vela_quads_add(vela_quads *list, const vela_flat_quad *quad, vela_quad_look look)
{
    list->changed.items[list->quads.count / VELA_QUAD_PAGE] = 1;
    list->quads.items[list->quads.count++] = *quad;
    list->looks.items[list->looks.count++] = look;
}

void vela_quad_set_color(vela_flat_quad *quad, vela_vec4 color);

static inline vela_vec4 vela_color_or_white(vela_vec4 color)
{
    bool given = color.x != 0 || color.y != 0 || color.z != 0 || color.w != 0;
    return given ? color : (vela_vec4){1, 1, 1, 1};
}

static inline vela_vec3 vela_quad_middle(const vela_flat_quad *quad)
{
    vela_vec3 diagonal = vela_vec3_add(quad->across, quad->down);
    return quad->flags & VELA_QUAD_BILLBOARD
               ? quad->origin
               : vela_vec3_add(quad->origin, vela_vec3_scale(diagonal, 0.5f));
}

/* Lower keys are drawn first. `back` points at the viewer, and is zero where depth plays no part.
 */
uint64_t vela_quad_key(int32_t order, vela_vec3 position, vela_vec3 back);
/* That of the quad at `position`. It goes by the quad's middle. */
uint64_t vela_quads_key(const vela_quads *list, uint32_t position, vela_vec3 back);

/* Orders the quads that are in `order->layers` by key, and equal ones by position. */
bool vela_quads_sort(const vela_allocator *allocator, const vela_quads *list,
                     vela_quad_order *order, vela_sort_items *scratch, vela_error *error);
/* How many of the order's entries have a key that is not above this one. */
uint32_t vela_quads_count_up_to(const vela_quads *list, const vela_quad_order *order, uint64_t key);

#endif
