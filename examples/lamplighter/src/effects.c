#include "bursts.h"
#include "game.h"

static const struct {
    const char *takes[MOST_TAKES]; /* Sounds, which are played in turn. */
    float pitch_spread;
    const vela_emitter *burst;
    uint32_t particles;
    vela_sound_group group; /* Those of the interface have no place. */
} EFFECTS[EFFECT_COUNT] = {
    [EFFECT_STEP] = {{"/sounds/step1.ogg", "/sounds/step2.ogg", "/sounds/step3.ogg"},
                     0.1f,
                     &BURST_DUST,
                     2},
    [EFFECT_JUMP] = {{"/sounds/jump.ogg"}, 0.06f, &BURST_DUST, 6},
    [EFFECT_LAND] = {{"/sounds/land.ogg"}, 0.1f, &BURST_DUST, 12},
    [EFFECT_SPRING] = {{"/sounds/spring.ogg"}, 0.12f, &BURST_SPARKS, 14},
    [EFFECT_EMBER] = {{"/sounds/ember.ogg"}, 0, &BURST_SPARKS, 30},
    [EFFECT_HEART] = {{"/sounds/heart.ogg"}, 0, &BURST_PETALS, 24},
    [EFFECT_HURT] = {{"/sounds/hurt.ogg"}, 0, &BURST_PETALS, 12},
    [EFFECT_SPLASH] = {{"/sounds/splash.ogg"}, 0, &BURST_SPRAY, 70},
    [EFFECT_NOTICE] = {{"/sounds/notice.ogg"}, 0.15f},
    [EFFECT_STOMP] = {{"/sounds/stomp.ogg"}, 0.1f, &BURST_GLOOM, 18},
    [EFFECT_BEACON] = {{"/sounds/beacon.ogg"}, 0, &BURST_FIREWORK, 260},
    [EFFECT_DENY] = {{"/sounds/deny.ogg"}},
    [EFFECT_WIN] = {{"/sounds/win.ogg"}, .group = VELA_SOUND_INTERFACE},
    [EFFECT_LOSE] = {{"/sounds/lose.ogg"}, .group = VELA_SOUND_INTERFACE},
    [EFFECT_MENU_MOVE] = {{"/sounds/menu_move.ogg"}, .group = VELA_SOUND_INTERFACE},
    [EFFECT_MENU_SELECT] = {{"/sounds/menu_select.ogg"}, .group = VELA_SOUND_INTERFACE},
};

bool effects_create(game *g, vela_error *error)
{
    effects *self = &g->effects;
    vela_assets *assets = vela_app_assets(g->app);
    for (int which = 0; which < EFFECT_COUNT; which++)
        for (int take = 0; take < MOST_TAKES && EFFECTS[which].takes[take]; take++)
            self->sounds[which][take] =
                vela_asset_request(assets, EFFECTS[which].takes[take], 0, error);
    self->music = vela_asset_request(assets, "/sounds/music.ogg", 0, error);
    self->waves = vela_asset_request(assets, "/sounds/waves.ogg", 0, error);
    vela_sound_desc surf = {.loop = true, .group = VELA_SOUND_AMBIENCE, .fade_in = 2};
    return !error->code && vela_sound_play(g->app, self->waves, &surf, error).id;
}

void effects_play(game *g, effect which, vela_vec3 place, vela_error *error)
{
    uint32_t turn = g->effects.played[which]++;
    const vela_asset *takes = g->effects.sounds[which];
    vela_asset sound = takes[turn % MOST_TAKES].id ? takes[turn % MOST_TAKES] : takes[0];
    vela_sound_desc desc = {
        .pitch = 1 + EFFECTS[which].pitch_spread * (turn * 3 % 5 / 2.0f - 1),
        .group = EFFECTS[which].group,
    };
    if (desc.group == VELA_SOUND_INTERFACE)
        vela_sound_play(g->app, sound, &desc, error);
    else
        vela_sound_play_at(g->app, sound, place, &desc, error);
    if (EFFECTS[which].burst)
        vela_particles_burst(g->scene, EFFECTS[which].burst, place, EFFECTS[which].particles,
                             error);
}

void effects_set_music(game *g, bool playing, vela_error *error)
{
    if (playing)
        vela_music_play(g->app, g->effects.music, &(vela_music_desc){.fade = 2}, error);
    else
        vela_music_stop(g->app, 0.5f);
}
