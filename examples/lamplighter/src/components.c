#include "components.h"

static const vela_field HERO[] = {
    {"hearts", VELA_FIELD_INT32, offsetof(hero, hearts)},
    {"most_hearts", VELA_FIELD_INT32, offsetof(hero, most_hearts)},
    {"embers", VELA_FIELD_INT32, offsetof(hero, embers)},
    {"speed", VELA_FIELD_FLOAT, offsetof(hero, speed)},
    {"jump_height", VELA_FIELD_FLOAT, offsetof(hero, jump_height)},
    {"heading", VELA_FIELD_FLOAT, offsetof(hero, heading)},
    {"seconds_played", VELA_FIELD_FLOAT, offsetof(hero, seconds_played)},
    {"safe_place", VELA_FIELD_VEC3, offsetof(hero, safe_place)},
};

static const vela_field GLOOMLING[] = {
    {"patrol", VELA_FIELD_VEC3, offsetof(gloomling, patrol)},
    {"speed", VELA_FIELD_FLOAT, offsetof(gloomling, speed)},
    {"chase_speed", VELA_FIELD_FLOAT, offsetof(gloomling, chase_speed)},
    {"sight", VELA_FIELD_FLOAT, offsetof(gloomling, sight)},
    {"toughness", VELA_FIELD_INT32, offsetof(gloomling, toughness)},
    {"home", VELA_FIELD_VEC3, offsetof(gloomling, home)},
    {"has_home", VELA_FIELD_BOOL, offsetof(gloomling, has_home)},
    {"returning", VELA_FIELD_BOOL, offsetof(gloomling, returning)},
    {"beaten", VELA_FIELD_BOOL, offsetof(gloomling, beaten)},
    {"heading", VELA_FIELD_FLOAT, offsetof(gloomling, heading)},
};

static const vela_field FERRY[] = {
    {"travel", VELA_FIELD_VEC3, offsetof(ferry, travel)},
    {"period", VELA_FIELD_FLOAT, offsetof(ferry, period)},
    {"phase", VELA_FIELD_FLOAT, offsetof(ferry, phase)},
    {"spin", VELA_FIELD_FLOAT, offsetof(ferry, spin)},
    {"sink", VELA_FIELD_FLOAT, offsetof(ferry, sink)},
    {"sunk", VELA_FIELD_FLOAT, offsetof(ferry, sunk)},
};

static const vela_field SPRING[] = {
    {"height", VELA_FIELD_FLOAT, offsetof(spring, height)},
};

static const vela_field PICKUP[] = {
    {"embers", VELA_FIELD_INT32, offsetof(pickup, embers)},
    {"hearts", VELA_FIELD_INT32, offsetof(pickup, hearts)},
};

static const vela_field BEACON[] = {
    {"cost", VELA_FIELD_INT32, offsetof(beacon, cost)},
    {"lit", VELA_FIELD_BOOL, offsetof(beacon, lit)},
    {"last", VELA_FIELD_BOOL, offsetof(beacon, last)},
    {"fire", VELA_FIELD_VERTEX, offsetof(beacon, fire)},
    {"glow", VELA_FIELD_VERTEX, offsetof(beacon, glow)},
    {"guard", VELA_FIELD_VERTEX, offsetof(beacon, guard)},
};

#define DESCRIBE(type, members)                                                                    \
    &(vela_component_desc)                                                                         \
    {                                                                                              \
#type, sizeof(type), .fields = (members), .field_count = COUNT_OF(members)                 \
    }

bool components_register(components *types, vela_scene *scene, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(scene);
    types->hero = vela_component_register(graph, DESCRIBE(hero, HERO), error);
    types->gloomling = vela_component_register(graph, DESCRIBE(gloomling, GLOOMLING), error);
    types->ferry = vela_component_register(graph, DESCRIBE(ferry, FERRY), error);
    types->spring = vela_component_register(graph, DESCRIBE(spring, SPRING), error);
    types->pickup = vela_component_register(graph, DESCRIBE(pickup, PICKUP), error);
    types->beacon = vela_component_register(graph, DESCRIBE(beacon, BEACON), error);
    types->thorns = vela_component_register(graph, &(vela_component_desc){"thorns"}, error);
    return !error->code;
}
