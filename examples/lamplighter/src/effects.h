/* What is heard and seen when something happens. None of it affects the rules. */
#ifndef EFFECTS_H
#define EFFECTS_H

#include <vela/vela.h>

typedef struct game game;

typedef enum effect {
    EFFECT_STEP,
    EFFECT_JUMP,
    EFFECT_LAND,
    EFFECT_SPRING,
    EFFECT_EMBER,
    EFFECT_HEART,
    EFFECT_HURT,
    EFFECT_SPLASH,
    EFFECT_NOTICE,
    EFFECT_STOMP,
    EFFECT_BEACON,
    EFFECT_DENY,
    EFFECT_WIN,
    EFFECT_LOSE,
    EFFECT_MENU_MOVE,
    EFFECT_MENU_SELECT,
    EFFECT_COUNT,
} effect;

enum {
    MOST_TAKES = 3
};

typedef struct effects {
    vela_asset sounds[EFFECT_COUNT][MOST_TAKES], music, waves;
    uint32_t played[EFFECT_COUNT];
} effects;

bool effects_create(game *g, vela_error *error);
void effects_play(game *g, effect which, vela_vec3 place, vela_error *error);
void effects_set_music(game *g, bool playing, vela_error *error);

#endif
