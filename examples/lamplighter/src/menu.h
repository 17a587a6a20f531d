/* The menus of the title, the pause and the two endings. */
#ifndef MENU_H
#define MENU_H

#include "widgets.h"

typedef struct game game;

typedef enum menu_page {
    PAGE_MAIN,
    PAGE_SETTINGS,
    PAGE_CONTROLS
} menu_page;

typedef struct menu {
    menu_page page;
    widgets rows;
    bool listening; /* For a control to bind, as of the last frame. */
} menu;

void menu_open(menu *self, menu_page page);
void menu_update(game *g, const vela_frame *frame);

#endif
