/* What the 2D examples share: they open a window or, given OUT.png, write one frame. */
#ifndef EXAMPLES_2D_RUN_H
#define EXAMPLES_2D_RUN_H

#include <vela/vela.h>

static int run(bool (*set_up)(vela_app *, vela_error *), vela_update_function *update,
               const char *png)
{
    vela_error error = {0};
    vela_app_desc desc = {.width = 800, .height = 450, .headless = png, .assets = FOLDER};
    vela_app *app = vela_app_create(&desc, &error);
    bool ok = app && set_up(app, &error) && (png || vela_app_run(app, update, NULL, &error));
    for (int i = 0; ok && png && i < 60; i++)
        ok = vela_app_step(app, update, NULL, &error);
    const vela_texture *picture = ok && png ? vela_app_read_pixels(app, &error) : NULL;
    ok = ok && (!png || (picture && vela_texture_write_png(picture, png, &error)));
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}

#endif
