/* A small scene for graphs to run in, and what those in graphs/ must log there. */
#ifndef VELA_TESTS_TRIGGER_WORLD_H
#define VELA_TESTS_TRIGGER_WORLD_H

#include <vela/trigger.h>

#include "base/containers/text.h"

#define FLOW_LOG                                                                                   \
    "on 0\non 2\n1098\ntotal 27\n?\?/ \"*/\xe2\x80\xa8!!\n"                                        \
    "woke 0.75\nleft\nheard 7\nheard 8\nslid\nwoke 1.25\n"
#define SCENE_LOG "health 8\nWall\nMade\n"
#define SCENE_FAULT "node 'move': the scene's node has been destroyed"
#define ENDLESS_FAULT "node 'spin': stopped as endless, after 1000000 steps in a frame"
#define WORLD_DT 0.25f
#define WORLD_FRAMES 6

typedef struct world {
    vela_assets *assets;
    vela_scene *scene;
    vela_node owner; /* With the children A and B, and ten points of "health". */
    vela_text log, faults;
    vela_triggers_desc desc;
} world;

/* `source` is a folder, a pack or NULL. */
void world_open(world *place, const char *source);
void world_close(world *place);

vela_trigger_function trigger_shout;

#endif
