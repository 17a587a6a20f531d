/* The scene: a graph of nodes, each with a transform.
 *
 * A node is a vertex of vela_scene_graph(), so paths, UUIDs, edges, cloning, components and queries
 * all work on it. Threads and stale handles are as in graph.h, except that threads may set the
 * position, rotation or scale of different nodes at once. */
#ifndef VELA_SCENE_H
#define VELA_SCENE_H

#include <vela/assets.h>
#include <vela/component.h>

VELA_BEGIN_DECLARATIONS

/* The visibility layer of a node that neither has nor inherits any. */
#define VELA_LAYER_DEFAULT 1u

typedef struct vela_scene vela_scene; /* Nodes, and the systems that run on them. */
typedef vela_vertex vela_node;        /* A handle. Its `id` is zero if it is null. */

typedef struct vela_scene_desc {
    vela_assets *assets; /* Borrowed. Optional, if no node has a mesh or a prefab. */
    vela_allocator allocator;
} vela_scene_desc;

/* Makes a node draw a mesh. */
typedef struct vela_mesh_instance {
    vela_asset mesh;
    vela_asset material; /* If not null, in place of each primitive's own. */
} vela_mesh_instance;

/* Makes a node the sky of views that name none. Of several that are enabled, the one with the
 * brightest colour counts. */
typedef struct vela_dome {
    vela_asset panorama; /* An equirectangular texture with -Z at its centre, or null for white. */
    vela_vec3 color;     /* Multiplies it. */
    vela_quat turn;      /* Of the panorama, within the node. */
} vela_dome;

/* The components that every scene has. */
typedef struct vela_scene_components {
    vela_component transform; /* vela_transform, dense: relative to the parent. */
    vela_component world;     /* vela_affine, dense: as of the last update. Only read it. */
    /* vela_mesh_instance. It also counts as changed when its layers or shadowing do. */
    vela_component mesh;
    vela_component camera;   /* vela_camera. */
    vela_component light;    /* vela_light. */
    vela_component dome;     /* vela_dome. */
    vela_component disabled; /* A tag on disabled nodes and all below them. Only read it. */
    vela_component terrain;  /* vela_terrain (terrain.h). */
    vela_component collider, character; /* vela_collider and vela_character (collision.h). */
    vela_component emitter;             /* vela_emitter (particles.h). */
    /* A tag on nodes that the engine makes and remakes from an ancestor's components. They are not
     * saved, measured or found by spatial queries. */
    vela_component generated;
    /* vela_sprite and vela_light_2d (sprite.h). Null until the scene has a renderer, or either. */
    vela_component sprite, light_2d;
} vela_scene_components;

/* The caller owns the scene, and destroys it before its assets, which both calls need to
 * themselves. `desc` may be NULL. */
vela_scene *vela_scene_create(const vela_scene_desc *desc, vela_error *error);
void vela_scene_destroy(vela_scene *scene);

/* The scene owns its graph and the list of its components, and borrows the assets. */
vela_graph *vela_scene_graph(const vela_scene *scene);
vela_assets *vela_scene_assets(const vela_scene *scene);
const vela_scene_components *vela_scene_builtins(const vela_scene *scene);

/* Brings the `world` and `disabled` components up to date, at a cost that follows what changed. It
 * is a structural change (component.h). `jobs` may be NULL. A frame does this for you. */
bool vela_scene_update(vela_scene *scene, vela_jobs *jobs, vela_error *error);

typedef struct vela_node_desc {
    const char *name;
    vela_node parent;
    vela_vec3 position;
    vela_quat rotation; /* All zero means none. */
    vela_vec3 scale;    /* All zero means one. */
    vela_asset mesh;
    vela_asset material;
    vela_asset prefab; /* Its nodes are made as children of this one, and follow its reloads. */
    const vela_camera *camera;
    const vela_light *light;
    vela_uuid uuid;
} vela_node_desc;

/* `desc` may be NULL. Assets may still be loading (loading.h), and are not freed while a node uses
 * them. Fails on one that has not been asked for, or is of the wrong type. */
vela_node vela_node_create(vela_scene *scene, const vela_node_desc *desc, vela_error *error);
/* The prefab that the node was created with, or null. */
vela_asset vela_node_prefab(const vela_scene *scene, vela_node node);
/* Copies a loaded prefab's nodes directly under `parent`, which may be null. Their meshes follow a
 * reload, but the tree does not. */
bool vela_scene_spawn(vela_scene *scene, vela_asset prefab, vela_node parent, vela_error *error);
/* Destroys the node and all below it. */
bool vela_node_destroy(vela_scene *scene, vela_node node, vela_error *error);
/* The node at a path such as "/Ship/Gun" (path.h), or null. */
vela_node vela_scene_find(const vela_scene *scene, const char *path);

/* The node's camera or light, to change, or NULL. It lasts as pointers do in component.h. */
vela_camera *vela_node_camera(vela_scene *scene, vela_node node);
vela_light *vela_node_light(vela_scene *scene, vela_node node);

typedef enum vela_keep {
    VELA_KEEP_LOCAL, /* The node moves with its new parent's space. */
    VELA_KEEP_WORLD, /* It stays where it is. Fails if the new parent is scaled to nothing. */
} vela_keep;

/* A null `parent` detaches it. Fails with VELA_ERROR_CYCLE if `parent` is `node` or below it. */
bool vela_node_set_parent(vela_scene *scene, vela_node node, vela_node parent, vela_keep keep,
                          vela_error *error);

/* The local transform, relative to the parent. The setters fail only on a stale handle, for which
 * the getter gives the identity. */
vela_transform vela_node_transform(const vela_scene *scene, vela_node node);
bool vela_node_set_transform(vela_scene *scene, vela_node node, const vela_transform *transform);
bool vela_node_set_position(vela_scene *scene, vela_node node, vela_vec3 position);
bool vela_node_set_rotation(vela_scene *scene, vela_node node, vela_quat rotation);
bool vela_node_set_scale(vela_scene *scene, vela_node node, vela_vec3 scale);
/* The same for many nodes, and faster, as it overlaps their trips to memory. It skips stale
 * handles, and returns false if there were any. */
bool vela_nodes_set_positions(vela_scene *scene, const vela_node *nodes, const vela_vec3 *positions,
                              size_t count);
bool vela_nodes_set_rotations(vela_scene *scene, const vela_node *nodes, const vela_quat *rotations,
                              size_t count);
/* `offset` and `axis` are in the parent's space. */
bool vela_node_translate(vela_scene *scene, vela_node node, vela_vec3 offset);
bool vela_node_rotate(vela_scene *scene, vela_node node, vela_vec3 axis, float radians);
/* Turns the node's -Z towards a point in world space, with +Y upwards. */
bool vela_node_look_at(vela_scene *scene, vela_node node, vela_vec3 target);

/* The local transform as a matrix. One with shear is kept as the nearest transform, which can still
 * be edited, and a remainder that is applied first; setting the whole transform, or a matrix
 * without shear, drops that. */
vela_affine vela_node_matrix(const vela_scene *scene, vela_node node);
bool vela_node_set_matrix(vela_scene *scene, vela_node node, const vela_affine *matrix,
                          vela_error *error);
/* Makes the local transform relative to the world, whatever the parent does. */
bool vela_node_ignore_parent(vela_scene *scene, vela_node node, bool ignore, vela_error *error);

/* Always current: after an edit, and until the next update, it is worked out from the ancestors. */
vela_affine vela_node_world(const vela_scene *scene, vela_node node);
vela_vec3 vela_node_world_position(const vela_scene *scene, vela_node node);
/* The same for many nodes, in any order. It works out each ancestor once, so a deep chain costs its
 * length and not the square of that. A stale handle gives the identity. Fails if memory is short,
 * with `worlds` as they were. */
bool vela_nodes_world(const vela_scene *scene, const vela_node *nodes, vela_affine *worlds,
                      size_t count, vela_error *error);

/* A disabled node and all below it are not drawn, give no light, and are skipped by systems. */
bool vela_node_set_enabled(vela_scene *scene, vela_node node, bool enabled, vela_error *error);
/* False if the node or any ancestor is disabled. */
bool vela_node_is_enabled(const vela_scene *scene, vela_node node);
/* Puts a node, and those below it that have none of their own, in up to 32 visibility layers. Zero
 * makes it inherit again. A camera draws the nodes that share a layer with it. */
bool vela_node_set_layers(vela_scene *scene, vela_node node, uint32_t layers, vela_error *error);
/* Its own or inherited layers, or zero if it is disabled. */
uint32_t vela_node_visible_layers(const vela_scene *scene, vela_node node);

/* Whether a node throws shadows, and whether they fall on it. */
typedef struct vela_shadowing {
    bool casts, receives;
} vela_shadowing;

/* Nodes cast and receive shadows, unless that is turned off for them or for an ancestor. The setter
 * fails on a stale handle, and if memory is short. */
bool vela_node_set_shadowing(vela_scene *scene, vela_node node, vela_shadowing shadowing,
                             vela_error *error);
vela_shadowing vela_node_shadowing(const vela_scene *scene, vela_node node);

typedef struct vela_scene_measure {
    uint64_t triangles;
    vela_box bounds; /* Of the vertices in world space, before skinning or morphing. */
} vela_scene_measure;

/* Measures the enabled meshes at and below `top`, or in the whole scene if it is null. It reads
 * every vertex, so it is for tools and loading rather than for each frame. */
vela_scene_measure vela_node_measure(const vela_scene *scene, vela_node top);
/* The same for all that is in any of these visibility layers. */
vela_scene_measure vela_scene_measure_layers(const vela_scene *scene, uint32_t layers);

VELA_END_DECLARATIONS

#endif
