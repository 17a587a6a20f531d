#include "game.h"

int main(int argc, char **argv)
{
    vela_error error = {0};
    game g = {0};
    bool ok = game_create(&g, argc, argv, &error) && vela_app_run(g.app, game_update, &g, &error);
    vela_app_destroy(g.app);
    return ok ? 0 : vela_error_print(&error);
}
