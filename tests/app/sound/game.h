/* A headless app on a fixture's folder. */
#ifndef VELA_TESTS_APP_SOUND_GAME_H
#define VELA_TESTS_APP_SOUND_GAME_H

#include "app/app.h"
#include "tests/assets/sound/tones.h"

#define DT 0.0625f

/* Its warnings go where the fixture's do. With `pack`, it has no importers. */
vela_app *open_game(fixture *test, const char *pack);
/* Frames of DT, without the drawing. */
void run_frames(vela_app *app, int count);
/* Writes a file and loads it. */
vela_asset add_tone(fixture *test, vela_app *app, const char *path, tone wanted);

#endif
