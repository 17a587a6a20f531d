/* A camera that follows the hero and keeps out of walls. The title and the win have fixed views. */
#ifndef CAMERA_H
#define CAMERA_H

#include <vela/vela.h>

typedef struct game game;

typedef struct camera {
    vela_node node, ears;
    vela_vec3 focus;
    float yaw, pitch, distance;
} camera;

bool camera_create(game *g, vela_error *error);
/* Puts it behind the hero at once. */
void camera_reset(game *g);
void camera_update(game *g, const vela_frame *frame);
/* The level direction in the world that a push of the stick means. */
vela_vec3 camera_to_world(const camera *self, vela_vec2 push);

#endif
