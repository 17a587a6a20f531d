/* What the pipeline examples share: they open a window or, given OUT.png, write one frame. */
#ifndef EXAMPLES_PIPELINES_SHOW_H
#define EXAMPLES_PIPELINES_SHOW_H

#include <vela/vela.h>

static bool write_frame(vela_app *app, const char *path, vela_error *error)
{
    const vela_texture *picture =
        vela_app_step(app, NULL, NULL, error) ? vela_app_read_pixels(app, error) : NULL;
    return picture && vela_texture_write_png(picture, path, error);
}

static int show(bool (*set_up)(vela_app *, vela_error *), const char *png)
{
    vela_error error = {0};
    vela_app *app = vela_app_create(&(vela_app_desc){.headless = png, .assets = FOLDER}, &error);
    bool ok = app && set_up(app, &error) &&
              (png ? write_frame(app, png, &error) : vela_app_run(app, NULL, NULL, &error));
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}

#endif
