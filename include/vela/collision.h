/* Collision: colliders, queries against them, triggers, and characters that walk among them. There
 * are no rigid bodies. Threads are as in scene.h, and lengths are in metres. */
#ifndef VELA_COLLISION_H
#define VELA_COLLISION_H

#include <vela/space.h>

VELA_BEGIN_DECLARATIONS

typedef enum vela_collider_type {
    /* The triangles of `mesh`. Without one, those of the meshes and terrains at and below the node,
     * down to the next node with a collider or a character. */
    VELA_COLLIDER_MESH,
    VELA_COLLIDER_BOX,
    VELA_COLLIDER_SPHERE,
    VELA_COLLIDER_CAPSULE, /* Along Y. */
    VELA_COLLIDER_NONE,    /* Leaves this subtree out of a mesh collider above it. */
} vela_collider_type;

/* The `collider` component. It moves, turns and scales with its node. */
typedef struct vela_collider {
    vela_collider_type type;
    vela_vec3 size;   /* Of a box. Default: 1 on each axis. */
    float radius;     /* Of a sphere or capsule. Default: 0.5. */
    float height;     /* Of a capsule, from tip to tip. Default: 2. */
    vela_vec3 center; /* Of a box, sphere or capsule, in the node's space. */
    vela_asset mesh;
    uint32_t layers; /* Its collision layers, which are not those of visibility. Default: 1. */
    bool trigger;    /* It blocks nothing, and reports what touches it. Not for a mesh. */
    /* The layers of the characters and colliders that a trigger reports. Zero means every
     * character, and nothing else. */
    uint32_t senses;
} vela_collider;

/* Gives a node a collider, or changes it; NULL takes it away. Fails on a stale handle, a number
 * that is negative or not finite, an asset that is no mesh, and a trigger that is a mesh. */
bool vela_node_set_collider(vela_scene *scene, vela_node node, const vela_collider *collider,
                            vela_error *error);
/* The node's collider, to change, or NULL. It lasts as pointers do in component.h. */
vela_collider *vela_node_collider(vela_scene *scene, vela_node node);

/* The `character` component: an upright capsule with its feet at its node, whatever the node's
 * rotation and scale. It takes the place of a collider on the same node, and passes through those
 * below it. */
typedef struct vela_character {
    float radius;      /* Default: 0.4. */
    float height;      /* Default: 1.8. */
    float step_height; /* The highest ledge that it walks onto. Default: 0.35. Negative: none. */
    float slope_limit; /* The steepest ground that it stands on, in radians. Default: 50 degrees. */
    float gravity;     /* Default: 9.81. Negative: none. */
    uint32_t layers;   /* Its own collision layers. Default: 1. */
    uint32_t blocked_by; /* The layers that stop it. Zero means all. */

    /* You steer it with these, in metres a second and in world space. */
    vela_vec3 walk; /* It holds until you change it. Y is not used. */
    /* Momentum, which adds to `walk`: set Y to jump. Gravity and what it hits change it, and
     * standing on the ground ends it. */
    vela_vec3 velocity;

    /* Each step writes these. */
    bool grounded;
    bool hit_ceiling;
    bool crushed;            /* It is inside something, and has no way out. */
    vela_node ground, wall;  /* What it stands on, and what stood in its way; or null. */
    vela_vec3 ground_normal; /* Zero in the air. */
    vela_vec3 wall_normal;
    vela_vec3 motion; /* Its true velocity, less what carried or pushed it. */
    float turn;       /* How far its ground turned it about Y, in radians. */
} vela_character;

/* Makes a node a character, or replaces that; NULL takes it away. Fails on a stale handle, a number
 * that is not finite, a radius under a centimetre, a height under twice the radius, and a slope
 * limit of over 85 degrees. */
bool vela_node_set_character(vela_scene *scene, vela_node node, const vela_character *character,
                             vela_error *error);
/* To read and write until the next structural change (component.h). NULL if it has none. */
vela_character *vela_node_character(vela_scene *scene, vela_node node);

typedef struct vela_collision vela_collision; /* A scene's colliders and characters, for queries. */

/* Brings the scene and its colliders up to date, at a cost that follows what changed, and returns
 * them. The first call makes them, and the scene owns them. It is a structural change. `jobs` may
 * be NULL. NULL if memory is short; a later call catches up.
 *
 * Queries see the enabled colliders and characters as of the last call or step, less any destroyed
 * since, and name the node that has the component. They allocate nothing, find nothing in NULL, and
 * may run on many threads between structural changes. */
const vela_collision *vela_scene_collision(vela_scene *scene, vela_jobs *jobs, vela_error *error);

/* The same, and also moves every character by `dt` seconds, on the pool, and then finds what
 * touches the triggers. Call it once in each fixed update, after moving platforms. Also fails on a
 * `dt` that is negative or not finite. If memory is short the characters may have moved, and the
 * next step has the events. */
const vela_collision *vela_collision_step(vela_scene *scene, vela_jobs *jobs, float dt,
                                          vela_error *error);

typedef enum vela_touch_phase {
    VELA_TOUCH_ENTER,
    VELA_TOUCH_STAY,
    VELA_TOUCH_LEAVE, /* Also when either was disabled or destroyed, so a handle may be stale. */
} vela_touch_phase;

/* A trigger, and the character or collider that touches it. */
typedef struct vela_touch {
    vela_touch_phase phase;
    vela_node trigger, other;
} vela_touch;

/* A list of them, which the scene owns. */
typedef struct vela_touches {
    const vela_touch *items;
    uint32_t count;
} vela_touches;

/* The events of the last step, in an order that is the same on every run. They last until the next
 * step, so nodes may be destroyed while they are read. */
vela_touches vela_collision_touches(const vela_collision *collision);

/* A ray's `layers` are collision layers here. It passes through triggers, and out of a box, sphere
 * or capsule that it starts in. */
vela_hit vela_collision_cast(const vela_collision *collision, const vela_ray *ray);

/* A shape to ask with: a box if it has a `size`, otherwise a capsule if it has a `height`,
 * otherwise a sphere. One with a number that is negative or not finite finds nothing. */
typedef struct vela_probe {
    vela_vec3 center;
    float radius;
    float height; /* From tip to tip, along Y. */
    vela_vec3 size;
    vela_quat rotation; /* All zero means none. */
    uint32_t layers;    /* Zero means all. */
    vela_node ignore;   /* It passes through this node and those below it. */
    bool triggers;      /* It finds triggers too. */
} vela_probe;

/* The first thing that the probe hits as it moves by `motion`. `distance` is how far it got, and
 * `normal` points back at it. What it already touches stops it at once, unless it is moving out. */
vela_hit vela_collision_sweep(const vela_collision *collision, const vela_probe *probe,
                              vela_vec3 motion);
/* Writes the nodes that the probe touches, each once and in no set order, and returns how many. It
 * stops at `capacity`. Meshes and terrains are surfaces, with no inside. */
uint32_t vela_collision_overlap(const vela_collision *collision, const vela_probe *probe,
                                vela_node *nodes, uint32_t capacity);

/* The same for many, on the pool. `jobs` may be NULL. Overlap number i fills `counts[i]`, and
 * `nodes` from i * `capacity` on. */
void vela_collision_cast_many(const vela_collision *collision, vela_jobs *jobs,
                              const vela_ray *rays, uint32_t count, vela_hit *hits);
void vela_collision_sweep_many(const vela_collision *collision, vela_jobs *jobs,
                               const vela_probe *probes, const vela_vec3 *motions, uint32_t count,
                               vela_hit *hits);
void vela_collision_overlap_many(const vela_collision *collision, vela_jobs *jobs,
                                 const vela_probe *probes, uint32_t count, vela_node *nodes,
                                 uint32_t capacity, uint32_t *counts);

VELA_END_DECLARATIONS

#endif
