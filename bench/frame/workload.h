/* The scene that every contender draws: trees of 100 ellipsoids on a square grid.
 *
 * Objects are worked out on demand, so that the description takes none of the memory measured. */
#ifndef VELA_BENCH_FRAME_WORKLOAD_H
#define VELA_BENCH_FRAME_WORKLOAD_H

#include <vela/math.h>

VELA_BEGIN_DECLARATIONS

enum {
    FRAME_WIDTH = 1280,
    FRAME_HEIGHT = 720,
    FRAME_MESHES = 64,
    FRAME_MATERIALS = 32,
    FRAME_MOST_VERTICES = 256,
    FRAME_MOST_TRIANGLES = 512,

    /* A tree is its root, nine leaves, then nine branches that are each followed by nine leaves. */
    FRAME_TREE_OBJECTS = 100,
    FRAME_BRANCH_OBJECTS = 10,
    FRAME_SPINNING_BRANCH = 10,
};

typedef struct frame_mesh {
    uint32_t vertex_count, index_count;
    vela_vec3 positions[FRAME_MOST_VERTICES], normals[FRAME_MOST_VERTICES];
    uint32_t indices[3 * FRAME_MOST_TRIANGLES];
    float radius;
} frame_mesh;

typedef struct frame_object {
    int parent;         /* Its place in the tree, or -1. */
    vela_vec3 position; /* Relative to the parent. */
    uint32_t mesh, material;
} frame_object;

typedef struct frame_workload {
    uint32_t tree_count;
    frame_mesh meshes[FRAME_MESHES];
    vela_vec3 colors[FRAME_MATERIALS]; /* Linear. */

    bool levels; /* Vela may use levels of detail. */
    vela_vec3 eye, target;
    float field_of_view, near_distance, far_distance;
    vela_mat4 view, projection;

    /* A surface shows its colour times (ambient + sun * cosine), over a black background. */
    vela_vec3 to_sun;
    float sun, ambient;
} frame_workload;

/* Rounds up to whole trees. The caller frees it. */
frame_workload *frame_workload_create(uint32_t object_count);
/* Puts the camera 2 m above the centre, facing the horizon, with all the grid within its reach. */
void frame_workload_go_to_street(frame_workload *workload);
frame_object frame_workload_object(const frame_workload *workload, uint32_t tree, int place);
/* The planes of the view, facing inwards, with normals of length one. */
void frame_workload_planes(const frame_workload *workload, vela_vec4 planes[6]);

VELA_END_DECLARATIONS

#endif
