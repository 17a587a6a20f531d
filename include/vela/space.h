/* Spatial queries: what a ray hits, and what lies in a sphere, a box or a frustum.
 *
 * They see the enabled nodes that have a loaded mesh, in its resting shape, or a terrain. */
#ifndef VELA_SPACE_H
#define VELA_SPACE_H

#include <vela/frustum.h>
#include <vela/scene.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_space vela_space; /* A tree of the bounds of a scene's nodes. */

/* Brings the scene and its bounds tree up to date, at a cost that follows what changed, and returns
 * the tree. The first call makes it, and the scene owns it. Like vela_scene_update it is a
 * structural change. `jobs` may be NULL. NULL if memory is short; a later call catches up.
 *
 * Queries see the scene as of the last call, less any nodes destroyed since, and with the latest
 * height maps. They allocate nothing, find nothing in a NULL space, and may run on many threads
 * between structural changes. */
const vela_space *vela_scene_space(vela_scene *scene, vela_jobs *jobs, vela_error *error);

typedef struct vela_ray {
    vela_vec3 origin;
    vela_vec3 direction; /* Of any length but zero. */
    float length;        /* Metres. Zero means no limit. */
    uint32_t layers;     /* The visibility layers that it can hit. Zero means all. */
    vela_node ignore;    /* It passes through this node and those below it. */
    bool any;            /* Any hit will do, as for a line of sight, and not only the nearest. */
} vela_ray;

typedef struct vela_hit {
    vela_node node; /* Null, with all else zero, if nothing was hit. */
    float distance;
    vela_vec3 point;
    vela_vec3 normal; /* Of the triangle, on the side that the ray came from. */
    uint32_t primitive, triangle;
    vela_vec2 weights; /* Of the triangle's second and third corners. */
} vela_hit;

/* Hits triangles from either side, and never slips between two that share an edge. */
vela_hit vela_space_cast(const vela_space *space, const vela_ray *ray);
/* A hit for each ray. `jobs` may be NULL. */
void vela_space_cast_many(const vela_space *space, vela_jobs *jobs, const vela_ray *rays,
                          uint32_t count, vela_hit *hits);

/* The shape of a vela_region. */
typedef enum vela_region_type {
    VELA_REGION_SPHERE,
    VELA_REGION_BOX,
    VELA_REGION_FRUSTUM,
} vela_region_type;

/* Only the fields of its type count. */
typedef struct vela_region {
    vela_region_type type;
    vela_vec3 center; /* With `radius`, the sphere. */
    float radius;
    vela_box box;
    const vela_frustum *frustum;
    uint32_t layers; /* Zero means all. */
} vela_region;

/* Counts the nodes whose bounding boxes in world space touch a region, and writes up to `capacity`
 * of them, in no set order. A box touches a frustum unless it lies wholly behind one plane. */
uint32_t vela_space_find(const vela_space *space, const vela_region *region, vela_node *nodes,
                         uint32_t capacity);
/* The same for each region: number i fills `counts[i]`, and `nodes` from i * `capacity` on. */
void vela_space_find_many(const vela_space *space, vela_jobs *jobs, const vela_region *regions,
                          uint32_t count, vela_node *nodes, uint32_t capacity, uint32_t *counts);

VELA_END_DECLARATIONS

#endif
