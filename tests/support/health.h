/* A game's component, with a field of each kind. */
#ifndef VELA_TESTS_SUPPORT_HEALTH_H
#define VELA_TESTS_SUPPORT_HEALTH_H

#include <vela/scene.h>

typedef struct health {
    float points;
    int32_t lives;
    uint64_t seed;
    vela_quat aim;
    vela_node friends[2];
    vela_asset badge;
    vela_uuid id;
    double history[3];
    char title[8];
} health;

static inline vela_component register_health(vela_scene *scene)
{
    static const vela_field fields[] = {
        {"points", VELA_FIELD_FLOAT, offsetof(health, points)},
        {"lives", VELA_FIELD_INT32, offsetof(health, lives)},
        {"seed", VELA_FIELD_UINT64, offsetof(health, seed)},
        {"aim", VELA_FIELD_QUAT, offsetof(health, aim)},
        {"friends", VELA_FIELD_VERTEX, offsetof(health, friends), 2},
        {"badge", VELA_FIELD_ASSET, offsetof(health, badge)},
        {"id", VELA_FIELD_UUID, offsetof(health, id)},
        {"history", VELA_FIELD_DOUBLE, offsetof(health, history), 3},
        {"title", VELA_FIELD_TEXT, offsetof(health, title), 8},
    };
    vela_component_desc desc = {"health", sizeof(health), .initial = &(health){.lives = 3},
                                .fields = fields, .field_count = sizeof fields / sizeof *fields};
    return vela_component_register(vela_scene_graph(scene), &desc, NULL);
}

#endif
