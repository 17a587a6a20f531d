/* What the lighting examples share. */
#ifndef EXAMPLES_LIGHTING_SHOW_H
#define EXAMPLES_LIGHTING_SHOW_H

#include <vela/vela.h>

/* Runs the app or, given the path of a PNG, writes one frame there. */
static bool show_or_save(vela_app *app, const char *png, vela_update_function *update, void *user,
                         vela_error *error)
{
    if (!png)
        return vela_app_run(app, update, user, error);
    const vela_texture *picture;
    return vela_app_step(app, update, user, error) &&
           (picture = vela_app_read_pixels(app, error)) &&
           vela_texture_write_png(picture, png, error);
}

#endif
