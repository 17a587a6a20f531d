/* Where joints and morph targets can take a primitive, so that its bounds follow a pose without a
 * look at its vertices. A skinned vertex is a weighted mean of where each of its joints would put
 * it, and so lies within the bounds of those places. */
#ifndef VELA_RENDER_REACH_H
#define VELA_RENDER_REACH_H

#include <vela/allocator.h>
#include <vela/content.h>

typedef struct vela_joint_reach {
    uint32_t joint;
    vela_box box; /* Of the vertices that it moves, in the mesh's space. */
} vela_joint_reach;

typedef struct vela_reach {
    uint32_t joint_count, target_count;
    vela_box *targets;         /* Of each one's offsets. */
    vela_joint_reach joints[]; /* Only those that move something. */
} vela_reach;

/* For `count` primitives together. One block, which the caller frees. NULL if memory is short. */
vela_reach *vela_reach_create(const vela_allocator *allocator, const vela_primitive *primitives,
                              uint32_t count, uint32_t target_count);

/* Holds every vertex's offset under these weights. */
vela_box vela_reach_offsets(const vela_reach *reach, const float *weights, uint32_t count);
/* Holds every point of `box` moved by any of `offsets`. */
vela_box vela_box_offset(vela_box box, vela_box offsets);
/* In world space. Joints past the palette's last are taken to be that one. */
vela_box vela_reach_skinned(const vela_reach *reach, vela_box offsets, const vela_affine *palette,
                            uint32_t count);

#endif
