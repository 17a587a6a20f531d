/* A test's game with the UI. */
#ifndef VELA_TESTS_SCRIPT_UI_UI_GAME_H
#define VELA_TESTS_SCRIPT_UI_UI_GAME_H

#include "tests/script/game.h"

/* Its assets are a copy of a folder of the source tree, beside the SDK's npm packages; with no
 * folder, a pack. The UI's own memory is counted in `memory`. */
test_game *ui_game_create(const char *folder, const char *pack, test_memory *memory);
void ui_game_copy(const char *from, const char *to);
/* A small file, with a zero after it. It lasts until the next call. */
char *ui_game_read(const char *folder, const char *name, size_t *size);

#endif
