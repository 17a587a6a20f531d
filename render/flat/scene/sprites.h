/* Keeps a quad for each sprite of a scene, from its lists of changes. A sprite keeps its seat, and
 * seats are in the order that sprites came, which settles ties. */
#ifndef VELA_RENDER_FLAT_SPRITES_H
#define VELA_RENDER_FLAT_SPRITES_H

#include <vela/sprite.h>

#include "render/flat/quads.h"
#include "render/frame/camera.h"

typedef struct vela_sprite_seat {
    vela_node node; /* Null if it is vacant. */
    /* In the node's space, with Y up. */
    vela_vec2 corner, size;
    bool sliced;
    bool stale; /* Its component must be read again. */
} vela_sprite_seat;

enum {
    VELA_SPRITE_SIGNS = 2 /* The components that a node's visibility is derived into. */
};

typedef struct vela_sprites {
    vela_allocator allocator;
    vela_scene *scene; /* NULL until the first update. */
    vela_component component, signs[VELA_SPRITE_SIGNS];
    vela_query *moved, *edited, *signed_anew[VELA_SPRITE_SIGNS];
    vela_quads list;
    VELA_ARRAY(vela_sprite_seat) seats; /* One for each quad. */
    vela_indices seat_of;               /* By a node's index: one more than its seat, or zero. */
    vela_indices stale;                 /* It has room for every seat. */
    uint32_t vacant;
    uint64_t assets_revision;
    uint32_t changes;                   /* Since the orders were last told. */
    VELA_ARRAY(vela_quad_order) orders; /* By camera. */
} vela_sprites;

/* A zeroed one starts by itself, and must not move afterwards. */
bool vela_sprites_update(vela_sprites *sprites, vela_allocator allocator, vela_scene *scene,
                         vela_component component, vela_jobs *jobs, vela_error *error);
void vela_sprites_free(vela_sprites *sprites);
/* A camera's order, which may not be current. NULL if memory is short. */
vela_quad_order *vela_sprites_order(vela_sprites *sprites, uint32_t camera,
                                    const vela_viewpoint *viewpoint);

#endif
