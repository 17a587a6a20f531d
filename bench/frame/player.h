/* A player draws the workload, one way or another. Each begins with this struct. */
#ifndef VELA_BENCH_FRAME_PLAYER_H
#define VELA_BENCH_FRAME_PLAYER_H

#include "bench/frame/workload.h"

VELA_BEGIN_DECLARATIONS

typedef struct frame_order {
    bool spin;     /* Set the spinning branches to `angle` first. Otherwise nothing moves. */
    float angle;   /* Radians about +Y. */
    bool finish;   /* End the frame with glFinish. */
    uint8_t *rgba; /* If not NULL, receives the picture: sRGB, top row first. */
} frame_order;

typedef struct frame_player frame_player;
struct frame_player {
    /* A player with a drawing thread may return while that thread still works. */
    void (*draw)(frame_player *player, const frame_order *order);
    /* Returns when every frame is complete, on the GPU too, with the context ready for the next. */
    void (*wait)(frame_player *player);
    void (*destroy)(frame_player *player);
    uint64_t triangles; /* Of a recent frame. Only Vela counts them. */
};

/* They exit if they fail. The workload is borrowed. */
typedef frame_player *frame_player_create(const frame_workload *workload);
frame_player_create frame_vela_create, frame_hand_create;
/* OpenSceneGraph with vertex array objects or display lists, and with or without a drawing thread.
 */
frame_player_create frame_osg_buffers_create, frame_osg_lists_create,
    frame_osg_threaded_buffers_create, frame_osg_threaded_lists_create;

VELA_END_DECLARATIONS

#endif
