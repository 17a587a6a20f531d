/* Inside collision. Like a space, it copies what queries need from the scene. */
#ifndef VELA_SCENE_COLLISION_COLLISION_H
#define VELA_SCENE_COLLISION_COLLISION_H

#include <vela/collision.h>
#include <vela/sort.h>

#include "scene/collision/hull.h"
#include "scene/space/space.h"

typedef enum vela_solid_form {
    VELA_SOLID_VACANT,
    VELA_SOLID_HULL,
    VELA_SOLID_MESH,
    VELA_SOLID_TERRAIN,
} vela_solid_form;

typedef enum vela_solid_role {
    VELA_ROLE_OBSTACLE = 1,
    VELA_ROLE_CHARACTER = 2,
    VELA_ROLE_TRIGGER = 4,
    VELA_ROLES_BLOCKING = VELA_ROLE_OBSTACLE | VELA_ROLE_CHARACTER,
} vela_solid_role;

/* What a character remembers of its last step. */
typedef struct vela_footing {
    vela_vec3 start, feet;
    vela_node floor; /* The node of the solid that it stood on. */
    float level;     /* How far above its feet that held it. */
    bool is_known;
    uint64_t rest; /* If that step changed nothing, a hash of all that it depended on. Else zero. */
} vela_footing;

/* All that one node gives to collision. */
typedef struct vela_solid {
    vela_solid_form form;
    vela_solid_role role;
    vela_node owner; /* It has the component: the body's node, or one above it. */
    vela_hull hull;  /* In world space. */
    vela_body body;

    uint32_t senses;
    uint32_t next_vacant;
    vela_hull local;
    bool is_sphere;        /* Not a capsule that is as wide as it is tall. */
    vela_cells cells;      /* Of a terrain. */
    uint64_t moved_before; /* The step before which it last moved, from `previous`. */
    union {
        struct {
            vela_affine previous;
            vela_box previous_bounds;
        };
        vela_footing footing; /* Of a character. */
    };
} vela_solid;

/* A character in the step that is under way. */
typedef struct vela_mover {
    uint32_t solid;
    vela_character *character;
    vela_footing footing;
    bool slept; /* Its component was not written. */
} vela_mover;

typedef VELA_ARRAY(vela_touch) vela_touch_list;

enum {
    VELA_CHANGED_WORLDS,
    VELA_CHANGED_COLLIDERS,
    VELA_CHANGED_CHARACTERS,
    VELA_CHANGED_MESHES,
    VELA_CHANGED_DISABLED,
    VELA_COLLISION_WATCHES,
};

struct vela_collision {
    vela_allocator allocator;
    vela_scene *scene;
    vela_bounds_cast_kernel *cast;
    vela_query *changes[VELA_COLLISION_WATCHES];
    bool interrupted;     /* An update failed, and so changes were missed. */
    bool covers_subtrees; /* There has been a mesh collider without a mesh. */

    /* By vela_vertex_index: each node's solid or zero, and bits for the nodes whose solids are to
     * be made again, alone and with all below them. */
    vela_indices numbers;
    uint64_t *stale_nodes, *stale_subtrees;

    VELA_ARRAY(vela_solid) solids; /* Solid zero stays vacant. */
    uint32_t first_vacant;
    uint64_t *sensors; /* A bit for each solid that is a trigger with `senses`. */
    uint32_t trigger_count;
    vela_placement placement;
    vela_shapes shapes;

    uint64_t step;                          /* The number of the next one, from one. */
    _Atomic uint64_t obstacle_moved_before; /* The latest of any. */
    VELA_ARRAY(vela_mover) movers;

    vela_indices seekers;  /* The solids that look for touches in this step. */
    vela_touch_list found; /* In no order, and with repeats. */
    VELA_ARRAY(vela_sort_item) order;
    vela_touch_list touches, old_touches;
};

/* components.c */
bool vela_collision_register(vela_scene *scene, vela_error *error);
/* Each gives a copy with its defaults filled in, or fails on a faulty one. */
bool vela_collider_resolve(const vela_scene *scene, const vela_collider *given,
                           vela_collider *collider, vela_error *error);
bool vela_character_resolve(const vela_character *given, vela_character *character,
                            vela_error *error);
/* A sphere or capsule along Y. */
vela_hull vela_round_hull(vela_vec3 center, float radius, float height);
vela_hull vela_box_hull(vela_vec3 center, vela_vec3 size);

/* solids.c */

/* A solid that moves further than this in a step has been put somewhere else, and pushed nothing on
 * the way. */
#define VELA_LONGEST_PUSH 2.0f

/* Solid zero if the node has none, or is gone. */
vela_solid *vela_solid_of(const vela_collision *collision, vela_node node);
/* For the scene, before it destroys its graph. NULL is ignored. */
void vela_collision_destroy(vela_collision *collision);

/* shift.c */
bool vela_solid_has_moved(const vela_collision *collision, const vela_solid *solid);
/* For one that has: how far a point that was fixed to it has gone, and its turn about Y unless
 * `turn` is NULL. */
vela_vec3 vela_solid_shift(const vela_solid *solid, vela_vec3 point, float *turn);

/* pieces.c */

/* A convex part of a solid. */
typedef struct vela_solid_piece {
    vela_hull hull;
    const vela_solid *solid;
    uint32_t primitive, triangle;
} vela_solid_piece;

/* Returns how far the search must still look. Below zero ends it. */
typedef float vela_piece_function(void *user, const vela_solid_piece *piece, float reach);

typedef struct vela_solid_filter {
    const vela_collision *collision;
    uint32_t layers; /* Zero means all. */
    uint32_t roles;
    vela_node ignore;
    const vela_solid *only; /* If not NULL, the rest does not count. */
    bool one_piece_each;    /* A visit that returns below zero ends only that solid's pieces. */
} vela_solid_filter;

bool vela_solid_passes(const vela_solid_filter *filter, const vela_solid *solid);
/* The way of a hull's bounds, with a margin for rounding. */
vela_course vela_course_of(const vela_hull *hull, vela_vec3 direction);
/* Visits the pieces near a course, roughly from near to far. */
void vela_visit_pieces(const vela_solid_filter *filter, const vela_course *way, float reach,
                       vela_piece_function *visit, void *user);

/* The first piece that a hull runs into, as pieces are offered to vela_impact_test. */
typedef struct vela_impact {
    vela_hull mover;
    vela_vec3 direction;
    const vela_solid *solid; /* NULL until something is hit. */
    vela_contact contact;
    uint32_t primitive, triangle;
} vela_impact;

vela_piece_function vela_impact_test;

/* character.c: moves one character, and writes only to the mover and its component. */
void vela_character_advance(const vela_collision *collision, vela_mover *mover, float dt);

/* touches.c: makes the events of a step. False, with none lost, if memory is short. */
bool vela_find_touches(vela_collision *collision, vela_jobs *jobs);

#endif
